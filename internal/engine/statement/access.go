package statement

import (
	"errors"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

// authorize fails unless a statement has the privileges that it needs. No plan
// is optimized without it, and none is kept past a change of the role or of the grants that it read.
func (snap *Snapshot) authorize(statement *plan.Statement) error {
	for _, access := range statement.Accesses {
		rights := snap.Names.Rights()
		if access.Through != nil {
			rights = snap.Names.RightsOf(rights.AccessTo(access.Through.Relation).Owner)
		}
		if err := rights.Require(access.Relation, access.Privileges); err != nil {
			return err
		}
	}
	return nil
}

// mayDraw fails unless the statement may use a sequence. That of an identity column comes
// with the right to write its table.
func (snap *Snapshot) mayDraw(sequence *catalog.Sequence) error {
	for _, access := range snap.accesses {
		if !sequence.IsIdentity || access.Privileges&(privilege.Insert|privilege.Update) == 0 {
			continue
		}
		for table := access.Relation; ; table = snap.Names.Catalog.Parent(table) {
			if table.ID == sequence.Table {
				return nil
			}
			if table.Bound == nil {
				break
			}
		}
	}
	return snap.Rights.RequireAny(sequence, privilege.Usage|privilege.Update)
}

// redactDetail takes the row or key out of a constraint's error, unless the role could have read it.
func (snap *Snapshot) redactDetail(err error) error {
	var violation *pgerr.Error
	if snap.Rights.Superuser || !errors.As(err, &violation) ||
		violation.Code[:2] != "23" && violation.Code[:2] != "44" {
		return err
	}
	if violation.Table != "" && snap.mayRead(snap.Names.Relation(violation.Schema, violation.Table)) {
		return err
	}
	redacted := *pgerr.From(err)
	redacted.Detail = ""
	return &redacted
}

// mayRead reports whether the role may select from a table, or from one that it is a partition of.
func (snap *Snapshot) mayRead(table *catalog.Relation) bool {
	return table != nil && (snap.Rights.Held(table)&privilege.Select != 0 ||
		table.Bound != nil && snap.mayRead(snap.Names.Catalog.Parent(table)))
}
