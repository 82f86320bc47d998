package bind

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
)

// The binder only lists the privileges that a statement needs. They are checked
// when it is to run, so that a view or a prepared statement can be made without them.

// need lists a use of a relation, by the client or by the view that is being expanded.
func (b *Binder) need(relation *catalog.Relation, through *plan.Access, privileges privilege.Set) *plan.Access {
	access := &plan.Access{Relation: relation, Through: through, Privileges: privileges}
	b.accesses = append(b.accesses, access)
	return access
}

// readNamed is readRelation for a name in FROM.
func (b *Binder) readNamed(relation *catalog.Relation, alias string) (*query, error) {
	access := b.need(relation, b.through, privilege.Select)
	if relation.Kind == catalog.View && !system.Holds(relation.ID) {
		return b.readView(access)
	}
	q, err := b.readRelation(relation, alias)
	if err == nil {
		b.scanned[q.node] = access
	}
	return q, err
}

// readView returns the rows of a view, behind a barrier if it may hide some.
func (b *Binder) readView(access *plan.Access) (*query, error) {
	q, err := b.expandView(access)
	if err == nil && (access.Relation.SecurityBarrier || build.MayHideRows(q.node)) {
		q.node = build.Barrier(access.Relation, q.node)
	}
	return q, err
}

// needBeneath adds privileges to a use of a table, and to that of each view between this text and it.
func (b *Binder) needBeneath(access *plan.Access, privileges privilege.Set) {
	for ; access != nil && access != b.through; access = access.Through {
		access.Privileges |= privileges
	}
}

// needTarget lists a write's target and each relation beneath it, as yet with no privileges.
func (b *Binder) needTarget(t *writeTarget) error {
	for t.access = b.need(t.relation, b.through, 0); t.access.Relation != t.table; {
		level, err := b.viewLevel(t.access.Relation)
		if err != nil {
			return err
		}
		t.access = b.need(level.base, t.access, 0)
	}
	b.targets = append(b.targets, t)
	return nil
}

var commandPrivileges = map[plan.Command]privilege.Set{plan.Insert: privilege.Insert, plan.Update: privilege.Update, plan.Delete: privilege.Delete}

// writePrivileges returns what a write needs, apart from reading. Replacing a row counts as updating or deleting it.
func writePrivileges(node *plan.Write) (needed privilege.Set) {
	for _, action := range node.Actions {
		needed |= commandPrivileges[action.Command]
	}
	if node.OnConflict != nil && node.OnConflict.Resolution != plan.SkipRow {
		needed |= privilege.Update
	}
	if node.Overwrite != nil {
		needed |= privilege.Delete
	}
	if needed == 0 {
		return privilege.Select
	}
	return needed
}

// neededAccesses returns the whole list. A write needs SELECT only if it names a column of its target.
func (b *Binder) neededAccesses() []*plan.Access {
	isNamed := func(attr attribute) bool { return b.levels[attr.column] != nil }
	for _, t := range b.targets {
		if slices.ContainsFunc(t.rows, func(it *item) bool { return b.levels[it.tableID] != nil || slices.ContainsFunc(it.attributes, isNamed) }) {
			b.needBeneath(t.access, privilege.Select)
		}
	}
	for _, access := range b.accesses {
		if access.Through != nil && access.Through.Relation.SecurityInvoker {
			access.Through = b.invoker
		}
	}
	return b.accesses
}
