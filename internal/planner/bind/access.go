package bind

import (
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
func (b *Binder) readNamed(access *plan.Access, alias string) (*query, error) {
	relation := access.Relation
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
	// named is that of the relation, and access that of the table that stores the rows.
	named, access *plan.Access
	// beneath has each view on the way, and uses has the use of the relation that it reads.
	beneath []ViewLevel
	uses    []*plan.Access
}

// Target lists a write's relation and each one beneath it, down to its table, as yet with no privileges.
func (q *Queries) Target(relation, table *catalog.Relation) (*Target, error) {
	b := q.Binder
	t := &Target{access: b.need(relation, b.through, 0)}
	for t.named = t.access; t.access.Relation != table; {
		level, err := b.viewLevel(t.access.Relation)
		if err != nil {
			return nil, err
		}
		t.access = b.need(level.Base, t.access, 0)
		for _, pin := range t.access.Through.Relation.Query.Relations {
			if pin.ID == level.Base.ID {
				t.access.Read = append(t.access.Read, pin.UsedColumns()...)
			}
		}
		t.beneath, t.uses = append(t.beneath, level), append(t.uses, t.access)
	}
	b.targets = append(b.targets, t)
	return t, nil
}

// Need adds to the privileges that a write needs on its target.
func (q *Queries) Need(t *Target, privileges privilege.Set) {
	q.Binder.needBeneath(t.access, privileges)
}

// Assign lists a column of the relation, by its position, as one that needs INSERT or UPDATE.
func (t *Target) Assign(needed privilege.Set, position int) {
	for i, access := 0, t.named; ; i++ {
		list := &access.Inserted
		if needed == privilege.Update {
			list = &access.Updated
		}
		if *list = append(*list, access.Relation.Columns[position].ID); i == len(t.beneath) {
			return
		}
		access, position = t.uses[i], t.beneath[i].BasePosition(t.beneath[i].Values[position])
	}
}

// Read lists a column of the relation, by its position, that the write reads though it does not name it.
func (t *Target) Read(position int) {
	t.named.Read = append(t.named.Read, t.named.Relation.Columns[position].ID)
}

// IsRead reports whether the write has read a column of its target, and so needs SELECT.
func (t *Target) IsRead() bool { return len(t.named.Read) > 0 }

// answerable returns the use of the view whose owner's rights a use has, or nil for the current role's.
func (s *shared) answerable(access *plan.Access) *plan.Access {
	if access.Through != nil && access.Through.Relation.SecurityInvoker {
		return s.invoker
	}
	return access.Through
}

// neededAccesses returns the whole list.
func (b *Binder) neededAccesses() []*plan.Access {
	for _, access := range b.accesses {
		access.Through = b.answerable(access)
	}
	return b.accesses
}
