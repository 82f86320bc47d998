package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// dropParts drops the targets, and under CASCADE all that depends on them.
func (c *Context) dropParts(behavior pg.DropBehavior, targets ...depend.Part) error {
	cascade := behavior == pg.DropBehavior_DROP_CASCADE
	dropped, err := depend.Build(c.Names.Catalog).Cascade(c.Ctx, targets)
	if err != nil {
		return err
	}
	var lines []string
	for _, each := range slices.Backward(dropped) {
		switch {
		case each.IsAutomatic:
		case cascade:
			lines = append(lines, "drop cascades to "+c.describe().part(each.Part))
		default:
			lines = append(lines, c.describe().part(each.Part)+" depends on "+c.describe().cause(each))
		}
	}
	if len(lines) > 0 && !cascade {
		return c.describe().dependentsError(targets).WithDetail("%s", depend.Summarize(lines)).
			WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	}
	if err := c.remove(dropped); err != nil {
		return err
	}
	switch {
	case len(lines) == 1:
		c.notice("%s", lines[0])
	case len(lines) > 1:
		c.Session.Notify(pgerr.Remark(
			"drop cascades to %d other objects", len(lines)).WithDetail("%s", depend.Summarize(lines)))
	}
	return nil
}

// dropQuietly drops the targets and all that depends on them, and tells the client nothing.
func (c *Context) dropQuietly(targets ...depend.Part) error {
	if len(targets) == 0 {
		return nil
	}
	dropped, err := depend.Build(c.Names.Catalog).Cascade(c.Ctx, targets)
	if err != nil {
		return err
	}
	return c.remove(dropped)
}

// remove drops the parts of a cascade. It saves each surviving table once, after all its changes, so that none is
// stored with a constraint on a column that it has lost.
func (c *Context) remove(dropped []*depend.Dropped) error {
	// A cascade may change the tables of other roles.
	defer c.onBehalfOf(c.Names.Role)()
	var changed []*catalog.Relation
	byID := map[types.OID]*catalog.Relation{}
	edit := func(id types.OID) *catalog.Relation {
		if byID[id] == nil {
			byID[id] = c.relation(id).Clone()
			changed = append(changed, byID[id])
		}
		return byID[id]
	}
	for _, each := range dropped {
		if err := requireDroppable(c, each.Part); err != nil {
			return err
		}
		if domain, ok := c.Names.Catalog.Object(each.Object).(*catalog.Domain); ok && !each.IsWhole() {
			if err := c.removeDomainPart(domain, each.Part); err != nil {
				return err
			}
		} else if !each.IsWhole() {
			each.RemoveFrom(edit(each.Object))
		} else if index, ok := c.Names.Catalog.Object(each.Object).(*catalog.Index); ok {
			depend.Part{Constraint: index.ID}.RemoveFrom(edit(index.Table))
		}
	}
	for _, each := range dropped {
		if each.IsWhole() {
			if err := c.erase(each.Object); err != nil {
				return err
			}
		}
	}
	for _, table := range changed {
		if c.relation(table.ID) != nil {
			if err := c.save(table); err != nil {
				return err
			}
		}
	}
	return nil
}
