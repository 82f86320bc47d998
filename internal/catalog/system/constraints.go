package system

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// constraint is a row of pg_constraint. One of check, key, foreign and trigger is set.
type constraint struct {
	id      types.OID
	name    string
	table   *catalog.Relation
	columns []catalog.ColumnID

	check   *catalog.Check
	key     *catalog.Key
	foreign *catalog.ForeignKey
	trigger *catalog.Trigger
}

func (c constraint) letter() byte {
	switch {
	case c.check != nil:
		return 'c'
	case c.foreign != nil:
		return 'f'
	case c.trigger != nil:
		return 't'
	case c.key.IsExclusion():
		return 'x'
	}
	return either[byte](c.key.Primary, 'p', 'u')
}

func (c constraint) deferral() catalog.Deferral {
	switch {
	case c.foreign != nil:
		return catalog.Deferral{Deferrable: c.foreign.Deferrable, InitiallyDeferred: c.foreign.InitiallyDeferred}
	case c.trigger != nil:
		return c.trigger.Constraint.Deferral
	case c.key != nil:
		return c.key.Deferral
	}
	return catalog.Deferral{}
}

func (c constraint) isOfDomain() bool { return c.table.Kind == catalog.DomainRelation }

func (c constraint) isValid() bool {
	return (c.check == nil || !c.check.NotValid) && (c.foreign == nil || !c.foreign.NotValid)
}

func (c constraint) subject() catalog.Subject {
	return catalog.Subject{Object: either(c.key != nil, c.id, c.table.ID), Constraint: c.id}
}

func constraintsOf(table *catalog.Relation) (list []constraint) {
	for _, check := range table.Checks {
		list = append(list, constraint{
			id: check.ID, name: check.Name, table: table, columns: check.Condition.OwnerColumns(), check: check,
		})
	}
	for _, key := range table.EnforcingKeys() {
		if !key.IndexOnly {
			// An expression shows as 0.
			columns := each(key.Terms(), func(id catalog.ColumnID) catalog.ColumnID { return max(id, 0) })
			list = append(list, constraint{id: key.ID, name: key.Name, table: table, columns: columns, key: key})
		}
	}
	for _, t := range table.Triggers {
		if t.Constraint.ID != 0 {
			list = append(list, constraint{id: t.Constraint.ID, name: t.Constraint.Name, table: table, trigger: t})
		}
	}
	for _, key := range table.ForeignKeys {
		list = append(list, constraint{id: key.ID, name: key.Name, table: table, columns: key.Columns, foreign: key})
	}
	return list
}

// ConstraintSubject returns what a comment on a table's constraint is about.
func ConstraintSubject(table *catalog.Relation, name string) (subject catalog.Subject, found bool) {
	for _, c := range constraintsOf(table) {
		if c.name == name {
			return c.subject(), true
		}
	}
	return subject, false
}

// constrained returns a table, or the stand-in of a domain, and nil for any other object.
func constrained(object catalog.Object) *catalog.Relation {
	if domain, ok := object.(*catalog.Domain); ok {
		return domain.AsTable()
	}
	table, _ := object.(*catalog.Relation)
	return table
}

// ownerOfPart returns the table or domain that a constraint, an index, a default or an array type belongs to, or nil.
func (n Namer) ownerOfPart(id types.OID) catalog.Object {
	if index, ok := n.Catalog.Object(id).(*catalog.Index); ok {
		return n.tableOf(index)
	}
	return n.Catalog.OwnerOf(id)
}

func (n Namer) constraintByID(id types.OID) (_ constraint, found bool) {
	if table := constrained(n.ownerOfPart(id)); table != nil {
		for _, c := range constraintsOf(table) {
			if c.id == id {
				return c, true
			}
		}
	}
	return constraint{}, false
}

// constraints returns those of the tables, and then those of the domains.
func (t *table) constraints() (list []constraint) {
	for table := range subjects[*catalog.Relation](t) {
		list = append(list, constraintsOf(table)...)
	}
	for domain := range subjects[*catalog.Domain](t) {
		list = append(list, constraintsOf(domain.AsTable())...)
	}
	return list
}

// inheritedFrom returns the constraint of the table above a partition that one repeats, or 0.
func (n Namer) inheritedFrom(c constraint) types.OID {
	parent := n.Catalog.Parent(c.table)
	switch {
	case parent == nil || c.trigger != nil:
		return 0
	case c.key != nil:
		return parentOf(n.object(c.id))
	case c.foreign != nil:
		return c.foreign.Parent
	}
	if i := slices.IndexFunc(parent.Checks, func(check *catalog.Check) bool { return check.Name == c.name }); i >= 0 {
		return parent.Checks[i].ID
	}
	return 0
}

func constraintRows(in *Inspector, t *table) {
	for _, c := range t.constraints() {
		parent := in.inheritedFrom(c)
		r := row{
			"oid": number(c.id), "conname": text(c.name),
			"connamespace": number(c.table.Schema), "contype": number(c.letter()),
			"convalidated": flag(c.isValid()), "conrelid": number(c.table.ID),
			"conparentid": number(either(c.check != nil, 0, parent)),
			"confupdtype": number(' '), "confdeltype": number(' '), "confmatchtype": number(' '),
			"conislocal": flag(parent == 0), "coninhcount": flag(parent != 0),
			"connoinherit":  flag(c.check == nil && parent == 0 && (c.foreign == nil || c.table.Partitioning == nil)),
			"condeferrable": flag(c.deferral().Deferrable), "condeferred": flag(c.deferral().InitiallyDeferred),
			"conkey": array(c.columns, number), "conindid": number(either(c.key != nil, c.id, 0)),
			"conbin": when(c.check != nil, tree(checkTree, c.table.ID, c.id)),
		}
		if c.isOfDomain() {
			r.with(row{"conrelid": number(0), "contypid": number(c.table.ID), "conkey": null})
		}
		if c.letter() == 'x' {
			r["conexclop"] = array(exclusionOperators(c.table, c.key), number)
		}
		if key := c.foreign; key != nil {
			r.with(row{
				"conindid": number(key.Key), "confrelid": number(key.Table),
				"confupdtype": number(key.OnUpdate), "confdeltype": number(key.OnDelete),
				"confmatchtype": number(either(key.MatchFull, 'f', 's')),
				"confkey":       array(key.Referenced, number), "confdelsetcols": array(key.DeleteSets, number),
			})
		}
		t.add(r)
	}
}

var actionNames = map[catalog.Action]string{
	catalog.NoAction: "NO ACTION", catalog.Restrict: "RESTRICT", catalog.Cascade: "CASCADE",
	catalog.SetNull: "SET NULL", catalog.SetDefault: "SET DEFAULT",
}

func (in *Inspector) constraintDefinition(c constraint, pretty bool) (sql string, err error) {
	columns := func() string { return "(" + columnList(c.table, c.columns) + ")" }
	switch {
	case c.trigger != nil:
		sql = "TRIGGER"
	case c.letter() == 'x':
		sql, err = in.exclusionDefinition(c.table, c.key, pretty)
	case c.check != nil:
		sql, _, err = in.Server.Expression(c.check.Condition, c.table, nil, pretty)
		sql = "CHECK (" + sql + ")"
	case c.key != nil:
		sql = either(c.key.Primary, "PRIMARY KEY ", "UNIQUE ") +
			either(c.key.NullsNotDistinct, "NULLS NOT DISTINCT ", "") + columns() +
			includeClause(c.table, in.object(c.id).(*catalog.Index))
	default:
		key, target := c.foreign, in.relation(c.foreign.Table)
		sql = "FOREIGN KEY " + columns() + " REFERENCES " + in.Spell(target) +
			"(" + columnList(target, key.Referenced) + ")" +
			either(key.MatchFull, " MATCH FULL", "") +
			either(key.OnUpdate != catalog.NoAction, " ON UPDATE "+actionNames[key.OnUpdate], "") +
			either(key.OnDelete != catalog.NoAction, " ON DELETE "+actionNames[key.OnDelete], "") +
			either(len(key.DeleteSets) > 0, " ("+columnList(c.table, key.DeleteSets)+")", "")
	}
	sql += either(c.deferral().Deferrable, " DEFERRABLE", "") +
		either(c.deferral().InitiallyDeferred, " INITIALLY DEFERRED", "")
	return sql + either(c.isValid(), "", " NOT VALID"), err
}

// position returns the place of a column in a list, from 1.
func position(columns []catalog.ColumnID, id catalog.ColumnID) types.Value {
	return number(slices.Index(columns, id) + 1)
}
