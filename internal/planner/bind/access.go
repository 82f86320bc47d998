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

// Target is the use that a write makes of its relation.
type Target struct {
	// access is that of the table that stores the rows, and rows has each item by which the statement can read them.
	access *plan.Access
	rows   []*item
}

// Target lists a write's relation and each one beneath it, down to its table, as yet with no privileges.
func (q *Queries) Target(relation, table *catalog.Relation) (*Target, error) {
	b := q.Binder
	t := &Target{access: b.need(relation, b.through, 0)}
	for t.access.Relation != table {
		level, err := b.viewLevel(t.access.Relation)
		if err != nil {
			return nil, err
		}
		t.access = b.need(level.Base, t.access, 0)
	}
	b.targets = append(b.targets, t)
	return t, nil
}

// Need adds to the privileges that a write needs on its target.
func (q *Queries) Need(t *Target, privileges privilege.Set) {
	q.Binder.needBeneath(t.access, privileges)
}

// neededAccesses returns the whole list. A write needs SELECT only if it names a column of its target.
func (b *Binder) neededAccesses() []*plan.Access {
	isNamed := func(attr attribute) bool { return b.levels[attr.column] != nil }
	for _, t := range b.targets {
		if slices.ContainsFunc(t.rows, func(it *item) bool {
			return slices.ContainsFunc(it.attributes, isNamed) ||
				slices.ContainsFunc(it.system, func(column *plan.Column) bool { return b.levels[column] != nil })
		}) {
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
