package statement

import (
	"errors"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/settings"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// authorize fails unless a statement has the privileges that it needs. No plan
// is optimized without it, and none is kept past a change of the role or of the grants that it read.
func (snap *Snapshot) authorize(statement *plan.Statement) error {
	for _, access := range statement.Accesses {
		rights := snap.Names.Rights()
		if access.Through != nil {
			rights = snap.Names.RightsOf(snap.OwnerOf(access.Through.Relation))
		}
		if !permits(rights, access) {
			return catalog.Denied(access.Relation)
		}
		if snap.hasOldPolicies(rights, access.Relation) {
			return snap.Storage.Outdated()
		}
	}
	return statement.Denial
}

// OwnerOf returns the role with whose rights an object's SQL runs. One that is being created, or has been dropped since
// the snapshot, has the current role's: it must not pass for the first superuser's, as objects with no record do.
func (snap *Snapshot) OwnerOf(object catalog.Object) types.OID {
	if snap.privileges().Object(object.Identity().ID) == nil {
		return snap.Names.Role
	}
	return snap.Names.Rights().AccessTo(object).Owner
}

// permits reports whether a role has each privilege of a use, on the relation or else on the columns that it is for.
func permits(rights *catalog.Rights, access *plan.Access) bool {
	for _, one := range (access.Privileges &^ rights.Held(access.Relation)).Each() {
		columns, takesColumns := map[privilege.Set][]catalog.ColumnID{
			privilege.Select: access.Read, privilege.Insert: access.Inserted, privilege.Update: access.Updated,
		}[one]
		if !takesColumns || !rights.HoldsOnColumns(access.Relation, one, columns) {
			return false
		}
	}
	return true
}

// hasOldPolicies reports whether the snapshot is older than a change to the row security that a role has on a table.
// The new policies hold at once, and may name what the snapshot lacks.
func (snap *Snapshot) hasOldPolicies(rights *catalog.Rights, table *catalog.Relation) bool {
	if snap.Names.Latest == nil {
		return false
	}
	latest := snap.Names.Latest.RelationByID(table.ID)
	return latest != nil && !latest.Security.Same(table.Security) &&
		(rights.IsUnderPolicies(latest) || rights.IsUnderPolicies(table))
}

// authority implements secure.Authority.
type authority struct{ *Snapshot }

func (a authority) RightsOver(owned catalog.Object) *catalog.Rights {
	if owned == nil {
		return a.Rights
	}
	return a.Names.RightsOf(a.OwnerOf(owned))
}

func (a authority) IsUnderPolicies(rights *catalog.Rights, table *catalog.Relation) (bool, error) {
	// A hypertable passes for a plain table, so its chunks are no way around its policies.
	if parent := a.Names.Catalog.Parent(table); parent != nil && parent.IsHypertable() && !rights.SeesAllRows(parent) {
		return false, catalog.Denied(table)
	}
	if applies := rights.IsUnderPolicies(table); !applies || a.Values.Text("row_security") != "off" {
		return applies, nil
	}
	err := pgerr.New(pgerr.InsufficientPrivilege,
		`query would be affected by row-level security policy for table "%s"`, table.Name)
	if rights.Owns(table) {
		err = err.WithHint("To disable the policy for the table's owner, use ALTER TABLE NO FORCE ROW LEVEL SECURITY.")
	}
	return false, err
}

func (a authority) Builtin(entry *function.Function) catalog.Object {
	return system.Namer{Catalog: a.Names.Catalog}.Builtin(entry)
}

// ActAsOwnerOf makes the owner of an object the current role, until restore is called. That also takes back any
// change of settings, by which the owner's functions could otherwise steer the rest of an administrator's session.
func (snap *Snapshot) ActAsOwnerOf(object catalog.Object) (restore func(), _ error) {
	override := &settings.Override{Role: snap.OwnerOf(object)}
	entered, err := snap.runner.Settings.Enter(override)
	if err != nil {
		return nil, err
	}
	values, role, rights := snap.Values, snap.Names.Role, snap.Rights
	snap.Values, snap.Names.Role = snap.runner.Settings.Current(), override.Role
	snap.Rights = snap.Names.Rights()
	wasRestricted := snap.runner.isRestricted
	snap.runner.isRestricted = true
	return func() {
		snap.runner.isRestricted = wasRestricted
		snap.runner.Settings.Restore(entered.Mark)
		snap.Values, snap.Names.Role, snap.Rights = values, role, rights
	}, nil
}

// IsRestricted reports whether the session is acting as the owner of an object that it maintains.
func (r *Runner) IsRestricted() bool { return r.isRestricted }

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
	if table := snap.Names.Relation(violation.Schema, violation.Table); violation.Table != "" &&
		snap.mayRead(table) && snap.Rights.SeesAllRows(table) {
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
