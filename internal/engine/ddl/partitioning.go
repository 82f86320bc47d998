package ddl

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/engine/ddl/collation"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
)

var strategies = map[pg.PartitionStrategy]catalog.Strategy{
	pg.PartitionStrategy_PARTITION_STRATEGY_LIST:  catalog.ByList,
	pg.PartitionStrategy_PARTITION_STRATEGY_RANGE: catalog.ByRange,
	pg.PartitionStrategy_PARTITION_STRATEGY_HASH:  catalog.ByHash,
}

// readPartitioning applies PARTITION BY to a table that has all of its columns, and takes AUTO from its options.
func (c *Context) readPartitioning(table *catalog.Relation, create *pg.CreateStmt, options tableOptions) error {
	spec := create.Partspec
	if spec == nil {
		return nil
	}
	scheme := &catalog.Partitioning{Strategy: strategies[spec.Strategy]}
	switch {
	case len(spec.PartParams) > maxIndexColumns:
		return pgerr.New(pgerr.TooManyColumns, "cannot partition using more than %d columns", maxIndexColumns)
	case scheme.Strategy == catalog.ByList && len(spec.PartParams) > 1:
		return pgerr.New(pgerr.InvalidObjectDefinition,
			`cannot use "list" partition strategy with more than one column`)
	}
	if options.has(autoOption) {
		if err := readAuto(scheme, options.given[autoOption]); err != nil {
			return err
		}
		delete(options.given, autoOption)
	}
	clauses := c.Parsed.TableClauses(create)
	scheme.Auto = scheme.Auto || (clauses != nil && clauses.Auto)
	for _, node := range spec.PartParams {
		element := node.GetPartitionElem()
		if scheme.Auto && scheme.Strategy == catalog.ByRange && scheme.Unit == "" {
			element, scheme.Unit = truncatedColumn(element)
		}
		key, err := c.partitionKey(table, element, scheme.Strategy)
		if err != nil {
			return err
		}
		scheme.Keys = append(scheme.Keys, key)
	}
	table.Kind, table.Partitioning = catalog.PartitionedTable, scheme
	return checkAuto(table)
}

// truncatedColumn reads date_trunc of a column, with its arguments in either order. An
// AUTO range table is partitioned by the column itself, so that filters on it prune.
func truncatedColumn(element *pg.PartitionElem) (column *pg.PartitionElem, unit string) {
	call := element.Expr.GetFuncCall()
	if len(call.GetArgs()) != 2 || !slices.Equal(names.Strings(call.Funcname), []string{"date_trunc"}) {
		return element, ""
	}
	for i, arg := range call.Args {
		if text := call.Args[1-i].GetAConst().GetSval(); text != nil && arg.GetColumnRef() != nil {
			return &pg.PartitionElem{Expr: arg, Location: element.Location}, strings.ToLower(text.Sval)
		}
	}
	return element, ""
}

func checkAuto(table *catalog.Relation) error {
	switch scheme := table.Partitioning; {
	case !scheme.Auto, scheme.Strategy == catalog.ByList:
		return nil
	case scheme.Strategy == catalog.ByHash:
		return pgerr.New(pgerr.InvalidObjectDefinition, "a hash-partitioned table cannot be AUTO")
	case len(scheme.Keys) > 1 || scheme.Keys[0].Expression != nil || scheme.Unit == "":
		return pgerr.New(pgerr.InvalidObjectDefinition,
			"AUTO PARTITION BY RANGE takes one key, of the form date_trunc(column, 'unit')")
	case !partition.IsAutoUnit(scheme.Unit, table.PartitionKeyTypes()[0]):
		return pgerr.New(pgerr.InvalidParameterValue,
			`AUTO cannot partition type %s by unit "%s"`, table.PartitionKeyTypes()[0], scheme.Unit).
			WithHint("A timestamp takes year, quarter, month, week, day, hour, minute, second or an interval such as " +
				"'6 hours'. A date takes those of whole days, and an integer a number.")
	}
	return nil
}

func (c *Context) partitionKey(
	table *catalog.Relation, element *pg.PartitionElem, strategy catalog.Strategy,
) (key catalog.PartitionKey, err error) {
	if len(element.Opclass) > 0 {
		return key, pgerr.Unsupported("an operator class in a partition key").At(element.Location)
	}
	name := element.Name
	if fields := element.Expr.GetColumnRef().GetFields(); len(fields) == 1 {
		name = names.Strings(fields)[0]
	}
	var value *catalog.Column
	read := []catalog.ColumnID{}
	switch column := table.Column(name); {
	case column != nil:
		key.Column, value, read = column.ID, column, append(read, column.ID)
	case slices.Contains(catalog.SystemColumnNames, name):
		return key, pgerr.New(pgerr.InvalidObjectDefinition, `cannot use system column "%s" in partition key`, name).
			At(element.Location)
	case element.Expr == nil:
		return key, pgerr.New(pgerr.UndefinedColumn, `column "%s" named in partition key does not exist`, name).
			At(element.Location)
	default:
		if key.Expression, value, err = c.definer().StorePartitionKey(element.Expr, table); err != nil {
			return key, err
		}
		key.Type, read = value.Type.OID, key.Expression.OwnerColumns()
	}
	switch {
	case slices.ContainsFunc(read, func(id catalog.ColumnID) bool { return table.ColumnByID(id).Generated != nil }):
		return key, pgerr.New(pgerr.InvalidObjectDefinition, "cannot use generated column in partition key").
			At(element.Location)
	case !value.Type.Ordered():
		return key, pgerr.New(pgerr.UndefinedObject,
			`data type %s has no default operator class for access method "btree"`, value.Type)
	case len(element.Collation) > 0:
		clause := &pg.CollateClause{Collname: element.Collation, Location: element.Location}
		key.Collation, err = c.Session.Binder().Collation(clause, value.Type)
		if key.Collation == value.EffectiveCollation() {
			key.Collation = ""
		}
	}
	if err == nil && strategy == catalog.ByRange {
		key.Locale, err = collation.OfRangeKey(c.Edit(), value.Type, cmp.Or(key.Collation, value.Collation))
	}
	return key, err
}

// checkKeyCoversPartitioning refuses a key that rows in two partitions could share, since each enforces it alone.
func checkKeyCoversPartitioning(table *catalog.Relation, d indexDefinition) error {
	if table.Partitioning == nil || d.key == nil {
		return nil
	}
	kind := "UNIQUE"
	if d.key.Primary {
		kind = "PRIMARY KEY"
	} else if d.key.IsExclusion() {
		kind = "EXCLUDE"
	}
	for _, key := range table.Partitioning.Keys {
		if key.Expression != nil {
			return pgerr.New(pgerr.FeatureNotSupported,
				"unsupported %s constraint with partition key definition", kind).
				WithDetail("%s constraints cannot be used when partition keys include expressions.", kind)
		}
		i := slices.IndexFunc(d.Terms, func(term catalog.IndexTerm) bool { return term.Column == key.Column })
		if i >= 0 && d.key.IsExclusion() && d.key.Operators[i] != "=" {
			return pgerr.New(pgerr.FeatureNotSupported,
				`cannot match partition key to index on column "%s" using non-equal operator "%s"`,
				table.ColumnByID(key.Column).Name, d.key.Operators[i])
		}
		if i < 0 {
			return pgerr.New(pgerr.FeatureNotSupported,
				"unique constraint on partitioned table must include all partitioning columns").
				WithDetail(`%s constraint on table "%s" lacks column "%s" which is part of the partition key.`,
					kind, table.Name, table.ColumnByID(key.Column).Name)
		}
	}
	return nil
}
