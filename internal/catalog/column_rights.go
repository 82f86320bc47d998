package catalog

import (
	"slices"

	"qserver/internal/catalog/privilege"
	"qserver/internal/types"
)

// HeldOnColumn returns the role's privileges on one column, with those that it has on the whole relation.
func (r *Rights) HeldOnColumn(relation *Relation, column ColumnID) privilege.Set {
	held := r.Held(relation) | r.granted(r.AccessTo(relation).Columns[column])
	if r.isOlder(relation.ID) {
		held &= r.snapshot.HeldOnColumn(relation, column)
	}
	return held
}

// HeldOnAnyColumn returns the privileges that the role has on the relation, or on at least one of its columns.
func (r *Rights) HeldOnAnyColumn(relation *Relation) privilege.Set {
	held := r.Held(relation)
	for column := range r.AccessTo(relation).Columns {
		held |= r.HeldOnColumn(relation, column)
	}
	return held
}

// HoldsOnColumns reports whether the role has one privilege on each of some columns. With none listed, any will do.
func (r *Rights) HoldsOnColumns(relation *Relation, one privilege.Set, columns []ColumnID) bool {
	if len(columns) == 0 {
		return r.HeldOnAnyColumn(relation)&one != 0
	}
	return !slices.ContainsFunc(columns, func(id ColumnID) bool { return r.HeldOnColumn(relation, id)&one == 0 })
}

// ColumnGrantor is Grantor for privileges on one column, which an option on the whole relation serves for too.
func (r *Rights) ColumnGrantor(relation *Relation, column ColumnID, wanted privilege.Set) (types.OID, privilege.Set) {
	access := r.AccessTo(relation)
	return r.grantorIn(access.Owner, slices.Concat(access.Grants, access.Columns[column]), wanted)
}
