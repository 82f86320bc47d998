package validate

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// ScanRouted visits the rows that a table stores, or its partitions do. Each batch has the
// parent's columns and then the row IDs, and comes with those of its rows that parent routes to child.
func (c *Context) ScanRouted(
	table, parent, child *catalog.Relation,
	visit func(leaf *catalog.Relation, rows *vector.Batch, routed []int32) error,
) error {
	binder := c.Binder()
	row := binder.Row(parent)
	exprs, err := binder.PartitionKeys(parent, row)
	if err != nil {
		return err
	}
	keysOf := c.evaluator().NewProjection(exprs, append(row, &plan.Column{DataType: types.Int8}))
	partitions, key := partition.Of(c.Names.Catalog, parent), make([]types.Value, len(exprs))
	for _, leaf := range c.Names.Catalog.Leaves(table) {
		var columns []catalog.ColumnID
		for _, column := range parent.Columns {
			columns = append(columns, parent.Counterpart(column.ID, leaf))
		}
		err := c.scan(leaf, append(columns, catalog.RowIDColumn), func(rows *vector.Batch) error {
			keys, err := keysOf.Eval(rows)
			if err != nil {
				return err
			}
			var routed []int32
			for i := range rows.Rows {
				if found := partitions.Route(keys.Row(i, key)); found != nil && found.ID == child.ID {
					routed = append(routed, int32(i))
				}
			}
			return visit(leaf, rows, routed)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Attached fails unless each row of a table that has become a partition would be routed to it.
func (c *Context) Attached(table *catalog.Relation) error {
	for child := table; child.Bound != nil; child = c.Names.Catalog.Parent(child) {
		err := c.ScanRouted(table, c.Names.Catalog.Parent(child), child,
			func(leaf *catalog.Relation, rows *vector.Batch, routed []int32) error {
				if len(routed) < rows.Rows {
					return c.Violation(leaf, "", pgerr.CheckViolation,
						`partition constraint of relation "%s" is violated by some row`, leaf.Name)
				}
				return nil
			})
		if err != nil {
			return err
		}
	}
	return nil
}

// Unreferenced fails if a row refers to one in a partition, by a foreign key to a table above it.
func (c *Context) Unreferenced(table *catalog.Relation) error {
	for child, key := range c.Names.Catalog.Referrers(table.ID) {
		if key.Table == table.ID || child.Partitioning != nil {
			continue
		}
		err := c.scanReferences(child, key, table, true, func([]types.Value) error {
			return c.Violation(child, key.Name, pgerr.ForeignKeyViolation,
				`removing partition "%s" violates foreign key constraint "%s"`, table.Name, key.Name)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
