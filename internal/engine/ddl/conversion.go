package ddl

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/engine/ddl/trigger"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// conversion turns a plain table into one with AUTO range partitions. It keeps its ID, and so its views, grants,
// keys and roll-ups.
type conversion struct{ *Context }

// partition gives a clone of a table its scheme, and moves its rows into the partitions that they need.
func (c conversion) partition(table *catalog.Relation, scheme *catalog.Partitioning) error {
	plain := c.relation(table.ID)
	table.Kind, table.Partitioning, table.ExpressionKeys = catalog.PartitionedTable, scheme, nil
	if err := cmp.Or(c.check(table), c.Storage.LockTable(c.Ctx, plain, lock.AccessExclusive, lock.Wait)); err != nil {
		return err
	}
	key := partition.RangeColumn(table)
	if scheme.Hypertable {
		if err := cmp.Or(c.makeChunkSchema(), c.validate().NotNull(plain, []*catalog.Column{key})); err != nil {
			return err
		}
		key.NotNull = true
	} else if err := c.markClustered(plain, nil); err != nil {
		return err
	}
	rows, err := c.Storage.Current(plain)
	if err != nil {
		return err
	}
	if err := c.Storage.Overwrite(c.Ctx, c.relation(table.ID)); err != nil {
		return err
	}
	for _, column := range table.Columns {
		column.Missing = nil
	}
	if err := c.save(table); err != nil {
		return err
	}
	mover := rowMover{conversion: c, table: c.relation(table.ID), key: slices.Index(table.Columns, key)}
	ids := lists.Map(table.Columns, func(column *catalog.Column) catalog.ColumnID { return column.ID })
	return c.validate().ScanView(rows, ids, mover.move)
}

func (c conversion) check(table *catalog.Relation) error {
	key := table.ColumnByID(table.Partitioning.Keys[0].Column)
	switch {
	case table.Bound != nil:
		return pgerr.Unsupported("partitioning a table that is a partition")
	case table.IsHypertable() && c.isTemporary(table):
		return pgerr.Unsupported("a temporary hypertable")
	case key.Generated != nil:
		return pgerr.New(pgerr.InvalidObjectDefinition, "cannot use generated column in partition key")
	}
	for _, index := range c.Names.Catalog.Indexes(table.ID) {
		if err := checkKeyCoversPartitioning(table,
			indexDefinition{Index: index, key: table.EnforcingKey(index.ID)}); err != nil {
			return pgerr.From(err).WithHint("Add column \"%s\" to the key \"%s\" first.", key.Name, index.Name)
		}
	}
	return cmp.Or(checkAuto(table), trigger.CheckPartitionable(table), requireIdle(c.Context, table, "ALTER TABLE"))
}

var errInternalSchema = pgerr.New(pgerr.InsufficientPrivilege, "permission denied for schema %s", catalog.ChunkSchema).
	WithDetail("It holds the chunks of hypertables.")

func (c conversion) makeChunkSchema() error {
	if c.Names.Catalog.Schema(catalog.ChunkSchema) != nil {
		return nil
	}
	return c.write(&catalog.Schema{ID: c.Store.NewOID(), Name: catalog.ChunkSchema, Internal: true})
}

// rowMover stores the rows of a table that has just been partitioned.
type rowMover struct {
	conversion
	table *catalog.Relation
	// key is the position of the partition column.
	key       int
	router    partition.Router
	picker    vector.Picker
	appenders map[types.OID]func(*vector.Batch) error
}

func (m *rowMover) move(rows *vector.Batch) error {
	partitions, groups := partition.Of(m.Names.Catalog, m.table), map[types.OID][]int32{}
	for row := range rows.Rows {
		key := []types.Value{rows.Columns[m.key].Value(row)}
		home := m.router.Route(partitions, key)
		if home == nil {
			var err error
			if home, err = m.addPartition(partitions, key[0]); err != nil {
				return err
			}
			partitions = partition.Of(m.Names.Catalog, m.table)
		}
		groups[home.ID] = append(groups[home.ID], int32(row))
	}
	for id, group := range groups {
		if err := m.appenders[id](m.picker.Pick(rows, group).Flatten()); err != nil {
			return err
		}
	}
	return nil
}

func (m *rowMover) addPartition(partitions *partition.Map, key types.Value) (*catalog.Relation, error) {
	bound, err := partitions.AutoBound(key)
	if bound == nil {
		return nil, cmp.Or[error](err, m.validate().Violation(m.table, "", pgerr.CheckViolation,
			`no partition of relation "%s" found for row`, m.table.Name).
			WithDetail(`Column "%s" of some row is NULL or infinite.`, m.table.Columns[m.key].Name))
	}
	if err := partitions.CheckNew(bound.Name, bound, m.Kernels.Env); err != nil {
		return nil, err
	}
	added, err := m.AutoPartition(m.table, bound)
	if err != nil {
		return nil, err
	}
	if m.appenders == nil {
		m.appenders = map[types.OID]func(*vector.Batch) error{}
	}
	m.appenders[added.ID] = m.ownersAppender(added, m.table)
	return added, nil
}
