package ddl

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// scanRouted visits the rows that a table stores, or its partitions do. Each batch has the
// parent's columns and then the row IDs, and comes with those of its rows that parent routes to child.
func (c *Context) scanRouted(table, parent, child *catalog.Relation, visit func(leaf *catalog.Relation, rows *vector.Batch, routed []int32) error) error {
	binder := c.Session.Binder()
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

// validateAttached fails unless each row of a table that has become a partition would be routed to it.
func (c *Context) validateAttached(table *catalog.Relation) error {
	for child := table; child.Bound != nil; child = c.Names.Catalog.Parent(child) {
		err := c.scanRouted(table, c.Names.Catalog.Parent(child), child, func(leaf *catalog.Relation, rows *vector.Batch, routed []int32) error {
			if len(routed) < rows.Rows {
				return c.violation(leaf, "", pgerr.CheckViolation, `partition constraint of relation "%s" is violated by some row`, leaf.Name)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// claimFromDefault deals with the rows of the default partition that now belong in a new one: it moves them there, or else fails.
func (c *Context) claimFromDefault(added *catalog.Relation, move bool) error {
	parent := c.Names.Catalog.Parent(added)
	rest := partition.Of(c.Names.Catalog, parent).Default
	if rest == nil || added.Bound.Default {
		return nil
	}
	if err := c.saveFamily(rest); err != nil {
		return err
	}
	store, err := c.appender(added)
	if err != nil {
		return err
	}
	var picker vector.Picker
	return c.scanRouted(c.relation(rest.ID), parent, added, func(leaf *catalog.Relation, rows *vector.Batch, routed []int32) error {
		switch child, _ := outsideReferrer(c.Names.Catalog, []*catalog.Relation{leaf}); {
		case len(routed) == 0:
			return nil
		case !move:
			return c.violation(leaf, "", pgerr.CheckViolation, `updated partition constraint for default partition "%s" would be violated by some row`, leaf.Name)
		case child != nil && slices.ContainsFunc(child.ForeignKeys, func(key *catalog.ForeignKey) bool { return key.Table == leaf.ID }):
			return pgerr.Unsupported(`moving rows out of partition "%s", to which table "%s" refers,`, leaf.Name, child.Name)
		}
		if err := c.Storage.RequireUnchanged(leaf); err != nil {
			return err
		}
		moved, last := picker.Pick(rows, routed).Flatten(), len(rows.Columns)-1
		if err := c.Storage.Delete(c.Ctx, leaf, moved.Columns[last].Words); err != nil {
			return err
		}
		return store(&vector.Batch{Columns: moved.Columns[:last], Rows: moved.Rows})
	})
}
