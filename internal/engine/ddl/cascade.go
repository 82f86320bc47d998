package ddl

import (
	"fmt"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// dropParts drops the targets, and under CASCADE all that depends on them.
func (c *Context) dropParts(behavior pg.DropBehavior, targets ...part) error {
	cascade := behavior == pg.DropBehavior_DROP_CASCADE
	casualties := findNeeds(c.Names.Catalog).casualties(targets)
	var lines []string
	for _, each := range slices.Backward(casualties) {
		switch {
		case each.isExpected:
		case cascade:
			lines = append(lines, "drop cascades to "+c.describe(each.part))
		default:
			lines = append(lines, c.describe(each.part)+" depends on "+c.describeCause(each))
		}
	}
	if len(lines) > 0 && !cascade {
		return c.stillNeeded(targets).WithDetail("%s", summarize(lines)).WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	}
	if err := c.remove(casualties); err != nil {
		return err
	}
	switch {
	case len(lines) == 1:
		c.notice("%s", lines[0])
	case len(lines) > 1:
		c.Session.Notify(pgerr.Notice(pgerr.SeverityNotice, pgerr.SuccessfulCompletion, "drop cascades to %d other objects", len(lines)).
			WithDetail("%s", summarize(lines)))
	}
	return nil
}

// dropQuietly drops the targets and all that depends on them, and tells the client nothing.
func (c *Context) dropQuietly(targets ...part) error {
	if len(targets) == 0 {
		return nil
	}
	return c.remove(findNeeds(c.Names.Catalog).casualties(targets))
}

// remove changes each table that stays just once, so that none is stored with a constraint on a column that it has lost.
func (c *Context) remove(casualties []*casualty) error {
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
	for _, each := range casualties {
		if domain, ok := c.Names.Catalog.Object(each.object).(*catalog.Domain); ok && !each.isWhole() {
			if err := c.removeDomainPart(domain, each.part); err != nil {
				return err
			}
		} else if !each.isWhole() {
			removePart(edit(each.object), each.part)
		} else if index, ok := c.Names.Catalog.Object(each.object).(*catalog.Index); ok {
			removePart(edit(index.Table), part{constraint: index.ID})
		}
	}
	for _, each := range casualties {
		if each.isWhole() {
			if err := c.erase(each.object); err != nil {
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

func removePart(table *catalog.Relation, p part) {
	switch {
	case p.isDefault:
		table.ColumnByID(p.column).Default = nil
	case p.column != 0:
		table.DropColumn(p.column)
	default:
		table.Checks = slices.DeleteFunc(table.Checks, func(check *catalog.Check) bool { return check.ID == p.constraint })
		table.ForeignKeys = slices.DeleteFunc(table.ForeignKeys, func(key *catalog.ForeignKey) bool { return key.ID == p.constraint })
		table.Keys = slices.DeleteFunc(table.Keys, func(key *catalog.Key) bool { return key.ID == p.constraint })
		table.Upsert = table.Upsert && table.PrimaryKey() != nil
	}
}

func (c *Context) stillNeeded(targets []part) *pgerr.Error {
	if len(targets) > 1 {
		return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop desired object(s) because other objects depend on them")
	}
	return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop %s because other objects depend on it", c.describe(c.asConstraint(targets[0])))
}

// asConstraint returns the constraint whose index a part is, or else the part.
func (c *Context) asConstraint(p part) part {
	if index, ok := c.Names.Catalog.Object(p.object).(*catalog.Index); ok {
		if key := c.relation(index.Table).KeyByID(index.ID); key != nil && !key.IndexOnly {
			return part{object: index.Table, constraint: key.ID}
		}
	}
	return p
}

func summarize(lines []string) string {
	const limit = 100
	if len(lines) > limit {
		lines = append(lines[:limit:limit], fmt.Sprintf("and %d other objects", len(lines)-limit))
	}
	return strings.Join(lines, "\n")
}

func (c *Context) describeCause(each *casualty) string {
	if each.kind == needsType {
		return c.describeType(c.Names.Catalog.Object(each.cause.object))
	}
	return c.describe(each.cause)
}

// describe names a part with its kind, as messages do.
func (c *Context) describe(p part) string {
	object := c.Names.Catalog.Object(p.object)
	relation := catalog.AsRelation(object)
	switch o := object.(type) {
	case *catalog.Schema:
		return "schema " + o.Name
	case *catalog.Database:
		return "database " + o.Name
	case *catalog.Function:
		return "function " + c.spellFunction(o)
	case *catalog.Domain:
		if !p.isWhole() {
			relation = o.AsTable()
		}
	}
	if relation == nil || relation.Kind == catalog.CompositeType && p.isWhole() {
		return c.describeType(object)
	}
	described := relation.Kind.String() + " " + c.Names.Spell(relation)
	if p.column != 0 {
		described = "column " + relation.ColumnByID(p.column).Name + " of " + described
	}
	if p.isDefault {
		return "default value for " + described
	}
	for name, id := range constraints(relation) {
		if id == p.constraint {
			return "constraint " + name + " on " + described
		}
	}
	return described
}
