package trigger

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/pgerr"
)

// cloneFor returns a partition's copy of its parent's trigger, with no ID yet.
func cloneFor(child, parent *catalog.Relation, t *catalog.Trigger) *catalog.Trigger {
	clone := *t
	clone.Parent, clone.Constraint.ID = t.ID, 0
	clone.Columns, clone.Condition = parent.Counterparts(t.Columns, child), t.Condition.Rehomed(parent, child)
	return &clone
}

// Inherit gives the clone of a table that has just become a partition the row triggers of its parent.
func Inherit(c *edit.Context, table *catalog.Relation) error {
	for _, own := range table.Triggers {
		if own.ForEachRow && own.HasTransitions() {
			return pgerr.New(pgerr.FeatureNotSupported,
				`trigger "%s" prevents table "%s" from becoming a partition`, own.Name, table.Name).
				WithDetail("ROW triggers with transition tables are not supported on partitions.")
		}
	}
	parent := c.Names.Catalog.Parent(table)
	for _, t := range parent.Triggers {
		if !t.ForEachRow || !parent.ShowsPartitions() {
			continue
		}
		if err := add(c, table, cloneFor(table, parent, t), false); err != nil {
			return err
		}
	}
	return nil
}

// Disinherit drops the clones from a partition that is about to be detached.
func Disinherit(c *edit.Context, table *catalog.Relation) error {
	for _, t := range table.Triggers {
		if t.Parent == 0 {
			continue
		}
		if err := c.Drop(pg.DropBehavior_DROP_RESTRICT, partOf(table, t)); err != nil {
			return err
		}
	}
	return nil
}

func dropClones(c *edit.Context, table *catalog.Relation, t *catalog.Trigger) error {
	return eachPartition(c, table, func(child *catalog.Relation) error {
		return c.Drop(pg.DropBehavior_DROP_RESTRICT, partOf(child, child.CloneOf(t)))
	})
}

// CheckPartitionable refuses to partition a table whose triggers a partitioned one could not have.
func CheckPartitionable(table *catalog.Relation) error {
	for _, t := range table.Triggers {
		if t.ForEachRow && t.HasTransitions() && table.ShowsPartitions() {
			return pgerr.New(pgerr.FeatureNotSupported,
				`trigger "%s" prevents table "%s" from being partitioned`, t.Name, table.Name).
				WithDetail("ROW triggers with transition tables are not supported on partitioned tables.")
		}
	}
	return nil
}
