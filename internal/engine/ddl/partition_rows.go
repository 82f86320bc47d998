package ddl

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// claimFromDefault deals with the rows of the default partition that now belong in a new one: it moves them there, or
// else fails.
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
	return c.validate().ScanRouted(c.relation(rest.ID), parent, added,
		func(leaf *catalog.Relation, rows *vector.Batch, routed []int32) error {
			switch child, _ := outsideReferrer(c.Names.Catalog, []*catalog.Relation{leaf}); {
			case len(routed) == 0:
				return nil
			case !move:
				return c.validate().Violation(leaf, "", pgerr.CheckViolation,
					`updated partition constraint for default partition "%s" would be violated by some row`, leaf.Name)
			case child != nil && slices.ContainsFunc(child.ForeignKeys, func(key *catalog.ForeignKey) bool {
				return key.Table == leaf.ID
			}):
				return pgerr.Unsupported(`moving rows out of partition "%s", to which table "%s" refers,`,
					leaf.Name, child.Name)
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
