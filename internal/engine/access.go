package engine

import (
	"errors"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/names"
	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
)

// admit finds the role and the database of a new session, if the one may connect to the other.
func (s *Session) admit(user string) (*catalog.Role, *catalog.Database, error) {
	shared := s.engine.store.Catalog()
	role, database := shared.Role(user), shared.Database(s.database)
	switch {
	case role == nil:
		return nil, nil, pgerr.New(pgerr.InvalidAuthorizationSpecification, `role "%s" does not exist`, user)
	case !role.Login:
		return nil, nil, pgerr.New(pgerr.InvalidAuthorizationSpecification, `role "%s" is not permitted to log in`, user)
	case database == nil:
		return nil, nil, names.NoSuchDatabase(s.database)
	case database.RefusesConnections:
		return nil, nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState, `database "%s" is not currently accepting connections`, database.Name)
	case shared.RightsOf(role.ID).Held(database)&privilege.Connect == 0:
		return nil, nil, pgerr.New(pgerr.InsufficientPrivilege, `permission denied for database "%s"`, database.Name).
			WithDetail("User does not have CONNECT privilege.")
	}
	s.loginRole, s.databaseID, s.advisory = role.ID, database.ID, s.engine.store.NewAdvisoryLocks(s.id, database.ID)
	return role, database, nil
}

// latestCatalog returns the catalog outside any snapshot, with the changes of the open transaction.
func (s *Session) latestCatalog() *catalog.Catalog {
	if s.tx.isActive() {
		return s.tx.storage.Catalog()
	}
	return s.engine.store.CatalogOf(s.databaseID)
}

// rights returns those of the current role, outside any snapshot.
func (s *Session) rights() *catalog.Rights {
	return s.latestCatalog().RightsOf(s.settings.Current().Role())
}

// authority implements settings.Authority.
type authority struct{ *Session }

func (a authority) SessionRole(name string) (types.OID, error) {
	return a.permitted(name, "session authorization", func(id types.OID) bool { return id == a.loginRole || a.IsSuperuser(a.loginRole) })
}

func (a authority) Role(name string, sessionRole types.OID) (types.OID, error) {
	return a.permitted(name, "role", a.latestCatalog().RightsOf(sessionRole).CanBecome)
}

func (a authority) permitted(name, setting string, allows func(types.OID) bool) (types.OID, error) {
	switch role := a.latestCatalog().Role(name); {
	case role == nil:
		return 0, pgerr.New(pgerr.InvalidParameterValue, `role "%s" does not exist`, name)
	case !allows(role.ID):
		return 0, pgerr.New(pgerr.InsufficientPrivilege, `permission denied to set %s "%s"`, setting, name)
	default:
		return role.ID, nil
	}
}

func (a authority) IsSuperuser(role types.OID) bool {
	return a.latestCatalog().RightsOf(role).Superuser
}

func (a authority) ReadsAllSettings(role types.OID) bool {
	return a.latestCatalog().RightsOf(role).Inherits(catalog.ReadAllSettings)
}

// authorize fails unless a statement has the privileges that it needs. No plan
// is optimized without it, and none is kept past a change of the catalog or the role.
func (snap *snapshot) authorize(statement *plan.Statement) error {
	for _, access := range statement.Accesses {
		rights := snap.names.Rights()
		if access.Through != nil {
			rights = snap.names.RightsOf(rights.AccessTo(access.Through.Relation).Owner)
		}
		if err := rights.Require(access.Relation, access.Privileges); err != nil {
			return err
		}
	}
	return nil
}

// FileRequest implements bind.FileAccess.
func (snap *snapshot) FileRequest() (fileformat.Request, error) {
	e := snap.session.engine
	if !snap.rights.Superuser {
		return fileformat.Request{}, pgerr.New(pgerr.InsufficientPrivilege, "must be superuser to read files")
	}
	return fileformat.Request{Files: e.files, Options: fileformat.Options{Spelling: e.spellOption}}, e.files.Check()
}

// mayDraw fails unless the statement may use a sequence. That of an identity column comes with the right to write its table.
func (snap *snapshot) mayDraw(sequence *catalog.Sequence) error {
	for _, access := range snap.accesses {
		if !sequence.IsIdentity || access.Privileges&(privilege.Insert|privilege.Update) == 0 {
			continue
		}
		for table := access.Relation; ; table = snap.names.Catalog.Parent(table) {
			if table.ID == sequence.Table {
				return nil
			}
			if table.Bound == nil {
				break
			}
		}
	}
	return snap.rights.RequireAny(sequence, privilege.Usage|privilege.Update)
}

// mayLock fails unless a role may do something to a relation that takes a lock of a mode, or a stronger one.
func mayLock(rights *catalog.Rights, relation *catalog.Relation, mode lock.Mode) error {
	enough := privilege.Maintain | privilege.Update | privilege.Delete | privilege.Truncate
	if mode <= lock.RowExclusive {
		enough |= privilege.Insert
	}
	if mode == lock.AccessShare {
		enough |= privilege.Select
	}
	return rights.RequireAny(relation, enough)
}

// mayMaintain reports whether the role may VACUUM or ANALYZE a table, and warns if not.
func (s *Session) mayMaintain(table *catalog.Relation, command string) bool {
	if rights := s.rights(); rights.Inherits(catalog.DatabaseOwner) || rights.Held(table)&privilege.Maintain != 0 {
		return true
	}
	s.warn(pgerr.Warning, `permission denied to %s "%s", skipping it`, strings.ToLower(command), table.Name)
	return false
}

// conceal takes the row or key out of a constraint's error, unless the role could have read it.
func (snap *snapshot) conceal(err error) error {
	var violation *pgerr.Error
	if snap.rights.Superuser || !errors.As(err, &violation) || violation.Code[:2] != "23" && violation.Code[:2] != "44" {
		return err
	}
	if violation.Table != "" && snap.mayRead(snap.names.Relation(violation.Schema, violation.Table)) {
		return err
	}
	concealed := *pgerr.From(err)
	concealed.Detail = ""
	return &concealed
}

// mayRead reports whether the role may select from a table, or from one that it is a partition of.
func (snap *snapshot) mayRead(table *catalog.Relation) bool {
	return table != nil && (snap.rights.Held(table)&privilege.Select != 0 || table.Bound != nil && snap.mayRead(snap.names.Catalog.Parent(table)))
}
