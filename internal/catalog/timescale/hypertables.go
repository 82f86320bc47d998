package timescale

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// dimensionType is what by_range and by_hash give. The width is text, and NULL for the default.
var dimensionType = record("strategy text", "column_name name", "width text")

type dimension struct {
	isHash        bool
	column, width string
}

func registerHypertables(r *function.Registry) {
	const set, scalar = function.SetReturning, function.Scalar
	define(r, "by_range", scalar, dimensionType, describeDimension("range"),
		"column_name name", "partition_interval any null", "partition_func regproc null")
	define(r, "by_hash", scalar, dimensionType, describeDimension("hash"),
		"column_name name", "number_partitions int4", "partition_func regproc null")
	administering(define(r, "create_hypertable", set, record("hypertable_id int4", "created bool"), createHypertable,
		"relation regclass", "dimension dimension", "create_default_indexes bool true", "if_not_exists bool false",
		"migrate_data bool false"))
	administering(define(r, "create_hypertable", set,
		record("hypertable_id int4", "schema_name name", "table_name name", "created bool"), createHypertable,
		"relation regclass", "time_column_name name", "partitioning_column name null", "number_partitions int4 null",
		"associated_schema_name name null", "associated_table_prefix name null", "chunk_time_interval any null",
		"create_default_indexes bool true", "if_not_exists bool false", "partitioning_func regproc null",
		"migrate_data bool false", "chunk_target_size text null", "chunk_sizing_func regproc null",
		"time_partitioning_func regproc null"))
	administering(define(r, "add_dimension", set, record("dimension_id int4", "created bool"), addDimension,
		"hypertable regclass", "dimension dimension", "if_not_exists bool false"))
	administering(define(r, "add_dimension", set,
		record("dimension_id int4", "schema_name name", "table_name name", "column_name name", "created bool"),
		addDimension,
		"hypertable regclass", "column_name name", "number_partitions int4 null", "chunk_time_interval any null",
		"partitioning_func regproc null", "if_not_exists bool false"))
	administering(define(r, "set_chunk_time_interval", scalar, types.Void, setChunkInterval,
		"hypertable regclass", "chunk_time_interval any", "dimension_name name null"))
	define(r, "hypertable_size", scalar, types.Int8, hypertableSize, "hypertable regclass")
}

// text returns an argument of any type in a form that no setting changes, or "" for NULL.
func (in invocation) text(name string) string {
	if in.arg(name).Null {
		return ""
	}
	return in.typeOf(name).FormatText(in.arg(name), types.DefaultEnv())
}

func describeDimension(strategy string) body {
	return func(in invocation) ([]types.Value, error) {
		if strategy == "range" && !in.arg("partition_func").Null {
			return nil, in.refuse("partition_func")
		}
		fields := []types.Value{
			types.TextValue(strategy), in.arg("column_name"), types.TextValue(in.text("partition_interval")),
		}
		return []types.Value{types.RecordValue(fields)}, nil
	}
}

// dimension reads the second argument, which is a dimensionType or, in the older forms, a column.
func (in invocation) dimension() (dimension, error) {
	if in.args[1].Null {
		return dimension{}, pgerr.New(pgerr.InvalidParameterValue, "%s cannot be NULL", in.entry.ArgNames[1])
	}
	if !in.Args[1].IsRecord() {
		isHash := in.entry.Name == "add_dimension" && !in.arg("number_partitions").Null
		return dimension{isHash, in.args[1].Bytes, in.text("chunk_time_interval")}, in.refuse("time_partitioning_func")
	}
	if !in.Args[1].Equal(dimensionType) {
		return dimension{}, pgerr.New(pgerr.DatatypeMismatch, "a dimension comes from by_range or by_hash")
	}
	fields := types.DecodeRecord(nil, in.args[1])
	return dimension{fields[0].Bytes == "hash", fields[1].Bytes, fields[2].Bytes}, nil
}

// unit returns the value of auto_partition for a width of chunks, which for a time may be a number of microseconds.
func unit(width string, column *catalog.Column) (string, error) {
	micros, notNumber := strconv.ParseInt(width, 10, 64)
	switch {
	case column.Type.IsInteger():
		return cmp.Or(width, "1000000"), nil
	case !partition.IsTime(column.Type):
		return "", pgerr.New(pgerr.InvalidParameterValue, `invalid type for dimension "%s"`, column.Name).
			WithHint("Use an integer, timestamp, or date type.")
	case notNumber == nil:
		return types.Interval.FormatText(types.IntervalValue(0, 0, micros), types.DefaultEnv()), nil
	}
	return cmp.Or(width, "7 days"), nil
}

// report returns the row that a function gives about a table, in whichever form was called.
func (in invocation) report(table *catalog.Relation, column string, created bool) (row []types.Value) {
	values := map[string]types.Value{
		"hypertable_id": idOf(table), "dimension_id": idOf(table), "created": types.BoolValue(created),
		"schema_name": types.TextValue(in.Catalog().SchemaByID(table.Schema).Name),
		"table_name":  types.TextValue(table.Name), "column_name": types.TextValue(column),
	}
	for _, field := range in.entry.Result.Fields {
		row = append(row, values[field.Name])
	}
	return row
}

func createHypertable(in invocation) (row []types.Value, err error) {
	by, err := in.dimension()
	if err != nil {
		return nil, err
	}
	if by.isHash {
		return nil, pgerr.New(pgerr.InvalidParameterValue,
			"cannot partition using a closed dimension on primary column").
			WithHint("Use by_range on the primary column.")
	}
	err = in.administer(func(admin Administrator, table *catalog.Relation) error {
		isAuto := partition.RangeColumn(table) != nil && table.Partitioning.Auto
		row = in.report(table, by.column, !isAuto)
		if isAuto {
			return in.skipOrFail("if_not_exists",
				pgerr.New(alreadyHypertable, `table "%s" is already a hypertable`, table.Name))
		}
		if err := in.convert(admin, table, by); err != nil || in.arg("partitioning_column").Null {
			return err
		}
		return in.indexBySpace(admin, admin.Catalog().RelationByID(table.ID), in.arg("partitioning_column").Bytes)
	})
	return row, err
}

func (in invocation) convert(admin Administrator, table *catalog.Relation, by dimension) error {
	if table.Kind != catalog.Table && table.Kind != catalog.PartitionedTable {
		return catalog.NotA(table, catalog.Table)
	}
	column, err := table.ExistingColumn(by.column)
	if err != nil {
		return err
	}
	width, err := unit(by.width, column)
	if err != nil {
		return err
	}
	switch hasRows, err := admin.HasRows(table); {
	case err != nil:
		return err
	case hasRows && !in.flag("migrate_data"):
		return pgerr.New(pgerr.FeatureNotSupported, `table "%s" is not empty`, table.Name).
			WithHint("You can migrate data by specifying 'migrate_data => true' when calling this function.")
	}
	return admin.Run(fmt.Sprintf(
		"ALTER TABLE %s SET (tsdb.hypertable, partition_column = %s, auto_partition = %s, tsdb.create_default_indexes = %t)",
		in.Qualified(table), parser.QuoteLiteral(column.Name),
		parser.QuoteLiteral(width), in.flag("create_default_indexes")))
}

// indexBySpace stands in for partitions by the hash of a column: the index keeps each of its values' rows together.
func (in invocation) indexBySpace(admin Administrator, table *catalog.Relation, name string) error {
	space, err := table.ExistingColumn(name)
	if err != nil || (!in.arg("create_default_indexes").Null && !in.flag("create_default_indexes")) {
		return err
	}
	time := partition.RangeColumn(table)
	if slices.ContainsFunc(admin.Catalog().SortKeys(table), func(key catalog.SortKey) bool {
		return slices.Equal(key.Columns, []catalog.ColumnID{space.ID, time.ID})
	}) {
		return nil
	}
	return admin.Run(fmt.Sprintf("CREATE INDEX ON %s (%s, %s DESC)",
		in.Qualified(table), parser.QuoteIdentifier(space.Name), parser.QuoteIdentifier(time.Name)))
}

func requireHypertable(table *catalog.Relation) error {
	if partition.RangeColumn(table) == nil {
		return pgerr.New(notHypertable, `table "%s" is not a hypertable`, table.Name)
	}
	return nil
}

// addDimension only checks. A second dimension spreads TimescaleDB's chunks over disks, and changes no answer.
func addDimension(in invocation) (row []types.Value, err error) {
	by, err := in.dimension()
	if err != nil {
		return nil, err
	}
	if !by.isHash {
		return nil, pgerr.Unsupported("a second range dimension")
	}
	err = in.administer(func(_ Administrator, table *catalog.Relation) error {
		_, err := table.ExistingColumn(by.column)
		row = in.report(table, by.column, true)
		return cmp.Or(requireHypertable(table), err)
	})
	return row, err
}

// setChunkInterval has nothing to do for a roll-up, which is not partitioned.
func setChunkInterval(in invocation) ([]types.Value, error) {
	return nil, in.administer(func(admin Administrator, table *catalog.Relation) error {
		if table.Rollup != nil {
			return nil
		}
		if err := requireHypertable(table); err != nil {
			return err
		}
		width, err := unit(in.text("chunk_time_interval"), partition.RangeColumn(table))
		if err != nil {
			return err
		}
		return admin.Run(fmt.Sprintf("ALTER TABLE %s SET (auto_partition = %s)",
			in.Qualified(table), parser.QuoteLiteral(width)))
	})
}

// hypertableSize is NULL for anything but a hypertable or a roll-up.
func hypertableSize(in invocation) ([]types.Value, error) {
	table := in.Catalog().RelationByID(types.OID(in.args[0].Word))
	if in.args[0].Null || table == nil || partition.TimeColumn(in.Catalog(), table) == nil {
		return []types.Value{types.Null()}, nil
	}
	_, bytes := in.Extent(table)
	return []types.Value{types.IntValue(bytes)}, nil
}
