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
	dropped := depend.Build(c.Names.Catalog).Cascade(targets)
	var lines []string
	for _, each := range slices.Backward(dropped) {
		switch {
		case each.IsAutomatic:
		case cascade:
			lines = append(lines, "drop cascades to "+c.describe(each.Part))
		default:
			lines = append(lines, c.describe(each.Part)+" depends on "+c.describeCause(each))
		}
	}
	if len(lines) > 0 && !cascade {
		return c.hasDependents(targets).WithDetail("%s", depend.Summarize(lines)).
			WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	}
	if err := c.remove(dropped); err != nil {
		return err
	}
	switch {
	case len(lines) == 1:
		c.notice("%s", lines[0])
	case len(lines) > 1:
		c.Session.Notify(pgerr.Notice(pgerr.SeverityNotice, pgerr.SuccessfulCompletion,
			"drop cascades to %d other objects", len(lines)).WithDetail("%s", depend.Summarize(lines)))
	}
	return nil
}

// dropQuietly drops the targets and all that depends on them, and tells the client nothing.
func (c *Context) dropQuietly(targets ...depend.Part) error {
	if len(targets) == 0 {
		return nil
	}
	return c.remove(depend.Build(c.Names.Catalog).Cascade(targets))
}

// remove drops the parts of a cascade. It saves each surviving table once, after all its changes, so that none is
// stored with a constraint on a column that it has lost.
func (c *Context) remove(dropped []*depend.Dropped) error {
	// A cascade may change the tables of other roles.
	defer c.onBehalfOf(c.Names.Role)()
	var changed []*catalog.Relation
	edit := func(id types.OID) *catalog.Relation {
		i := slices.IndexFunc(changed, func(table *catalog.Relation) bool { return table.ID == id })
		if i < 0 {
			i, changed = len(changed), append(changed, c.relation(id).Clone())
		}
		return changed[i]
	}
	for _, each := range dropped {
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

func (c *Context) hasDependents(targets []depend.Part) *pgerr.Error {
	if len(targets) > 1 {
		return pgerr.New(pgerr.DependentObjectsStillExist,
			"cannot drop desired object(s) because other objects depend on them")
	}
	return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop %s because other objects depend on it",
		c.describe(targets[0].AsConstraint(c.Names.Catalog)))
}

func (c *Context) describeCause(each *depend.Dropped) string {
	if each.Kind == depend.OnType {
		return c.describeType(c.Names.Catalog.Object(each.Cause.Object))
	}
	return c.describe(each.Cause)
}

// describe names a part with its kind, as messages do.
func (c *Context) describe(p depend.Part) string {
	object := c.Names.Catalog.Object(p.Object)
	relation := catalog.AsRelation(object)
	switch o := object.(type) {
	case *catalog.Schema:
		return "schema " + o.Name
	case *catalog.Database:
		return "database " + o.Name
	case *catalog.Function:
		return "function " + c.spellFunction(o)
	case *catalog.Domain:
		if !p.IsWhole() {
			relation = o.AsTable()
		}
	}
	if relation == nil || relation.Kind == catalog.CompositeType && p.IsWhole() {
		return c.describeType(object)
	}
	described := relation.Kind.String() + " " + c.Names.Spell(relation)
	if p.Column != 0 {
		described = "column " + relation.ColumnByID(p.Column).Name + " of " + described
	}
	if p.IsDefault {
		return "default value for " + described
	}
	for name, id := range constraints(relation) {
		if id == p.Constraint {
			return "constraint " + name + " on " + described
		}
	}
	return described
}
