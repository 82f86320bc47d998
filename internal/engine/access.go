package engine

import (
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
)

// authorizeLogin finds the role and the database of a new session, if the one may connect to the other.
func (s *Session) authorizeLogin(user string) (*catalog.Role, *catalog.Database, error) {
	shared := s.engine.store.Catalog()
	role, database := shared.Role(user), shared.Database(s.database)
	switch {
	case role == nil:
		return nil, nil, pgerr.New(pgerr.InvalidAuthorizationSpecification, `role "%s" does not exist`, user)
	case !role.Login:
		return nil, nil, pgerr.New(pgerr.InvalidAuthorizationSpecification,
			`role "%s" is not permitted to log in`, user)
	case database == nil:
		return nil, nil, names.NoSuchDatabase(s.database)
	case database.RefusesConnections:
		return nil, nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			`database "%s" is not currently accepting connections`, database.Name)
	case shared.RightsOf(role.ID).Held(database)&privilege.Connect == 0:
		return nil, nil, pgerr.New(pgerr.InsufficientPrivilege, `permission denied for database "%s"`, database.Name).
			WithDetail("User does not have CONNECT privilege.")
	}
	s.logIn(role, database)
	return role, database, nil
}

func (s *Session) logIn(role *catalog.Role, database *catalog.Database) {
	s.loginRole, s.databaseID, s.advisory = role.ID, database.ID, s.engine.store.NewAdvisoryLocks(s.id, database.ID)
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
	return a.permitted(name, "session authorization", func(id types.OID) bool {
		return id == a.loginRole || a.IsSuperuser(a.loginRole)
	})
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
	s.runner.Warn(pgerr.Warning, `permission denied to %s "%s", skipping it`, strings.ToLower(command), table.Name)
	return false
}
