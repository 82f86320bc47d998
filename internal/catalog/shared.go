package catalog

import (
	"slices"

	"qserver/internal/catalog/privilege"
	"qserver/internal/types"
	"qserver/internal/types/locale"
)

// Roles and databases belong to the whole data folder. Storage keeps one record
// of each, and puts it in the catalog of every database, so that they are
// found, locked and versioned as any other object is.

// The roles that every data folder has, with PostgreSQL's IDs.
const (
	// FirstSuperuser owns whatever has no Access of its own.
	FirstSuperuser types.OID = 10
	// DatabaseOwner has one member, the owner of the current database.
	DatabaseOwner   types.OID = 6171
	ReadAllData     types.OID = 6181
	WriteAllData    types.OID = 6182
	ReadAllStats    types.OID = 3375
	ReadAllSettings types.OID = 3374
	Monitor         types.OID = 3373
	SignalBackend   types.OID = 4200
	RunCheckpoint   types.OID = 4544
	MaintainAllData types.OID = 6337
)

// NoLimit is the ConnectionLimit that allows any number.
const NoLimit = -1

// Role is a user, or a group of roles.
type Role struct {
	ID         types.OID `json:"id"`
	Name       string    `json:"name"`
	Superuser  bool      `json:"superuser,omitempty"`
	CreateDB   bool      `json:"createDB,omitempty"`
	CreateRole bool      `json:"createRole,omitempty"`
	Login      bool      `json:"login,omitempty"`
	// Inherit is the default for the role's new memberships.
	Inherit bool `json:"inherit,omitempty"`
	// Replication is kept to be shown. BypassRLS exempts the role from row security.
	Replication     bool `json:"replication,omitempty"`
	BypassRLS       bool `json:"bypassRLS,omitempty"`
	ConnectionLimit int  `json:"connectionLimit"`
	// Verifier is what SCRAM-SHA-256 keeps in place of a password, in PostgreSQL's text form.
	Verifier string `json:"verifier,omitempty"`
	// ValidUntil is the timestamptz at which the password expires.
	ValidUntil *int64       `json:"validUntil,omitempty"`
	MemberOf   []Membership `json:"memberOf,omitempty"`
	// Settings are those that the role's connections start with, each as name=value.
	Settings []string `json:"settings,omitempty"`
	Comment  string   `json:"comment,omitempty"`
}

// Identity implements Object.
func (r *Role) Identity() Identity {
	return Identity{ID: r.ID, Name: Name{Space: RoleNames, Text: r.Name}}
}

// Dependencies implements Object.
func (r *Role) Dependencies() (ids []types.OID) {
	for _, membership := range r.MemberOf {
		ids = append(ids, membership.Group, membership.Grantor)
	}
	return droppable(ids)
}

// droppable leaves out the built-in roles, which need no lock to keep them.
func droppable(roles []types.OID) []types.OID {
	return slices.DeleteFunc(roles, func(id types.OID) bool { return id < FirstUserOID })
}

// Clone returns a copy whose fields and lists may be changed.
func (r *Role) Clone() *Role {
	clone := *r
	clone.MemberOf, clone.Settings = slices.Clone(r.MemberOf), slices.Clone(r.Settings)
	return &clone
}

// Database is a catalog's name and the rules for connecting to it.
type Database struct {
	ID   types.OID `json:"id"`
	Name string    `json:"name"`
	// IsTemplate marks template0 and template1, which stand for an empty database and have no catalog.
	IsTemplate         bool          `json:"template,omitempty"`
	RefusesConnections bool          `json:"refusesConnections,omitempty"`
	ConnectionLimit    int           `json:"connectionLimit"`
	Locale             locale.Locale `json:"locale,omitzero"`
	// Settings are those that connections start with, each as name=value.
	Settings []string `json:"settings,omitempty"`
	Comment  string   `json:"comment,omitempty"`
}

// Identity implements Object.
func (d *Database) Identity() Identity {
	return Identity{ID: d.ID, Name: Name{Space: DatabaseNames, Text: d.Name}}
}

// Dependencies implements Object.
func (d *Database) Dependencies() []types.OID { return nil }

// LoginSecret is a random key from which the SCRAM salts of users that do not exist are derived. It is stored so
// that those salts outlive a restart, as real ones do. No catalog shows it.
type LoginSecret struct {
	ID  types.OID `json:"id"`
	Key string    `json:"key"`
}

// Identity implements Object.
func (s *LoginSecret) Identity() Identity { return Identity{ID: s.ID, Name: Name{Space: SecretNames}} }

// Dependencies implements Object.
func (s *LoginSecret) Dependencies() []types.OID { return nil }

// BuiltIn returns the shared objects of a new data folder. They have no records until they are changed.
func BuiltIn() *Catalog {
	c := Of(
		&Role{
			ID: FirstSuperuser, Name: "postgres", Superuser: true,
			CreateDB: true, CreateRole: true, Login: true, Inherit: true,
			Replication: true, BypassRLS: true, ConnectionLimit: NoLimit,
		},
		&Role{ID: Monitor, Name: "pg_monitor", Inherit: true, ConnectionLimit: NoLimit, MemberOf: []Membership{
			{ID: 10226, Group: ReadAllSettings, Grantor: FirstSuperuser, Inherit: true, Set: true},
			{ID: 10227, Group: ReadAllStats, Grantor: FirstSuperuser, Inherit: true, Set: true},
		}},
		&Database{ID: 1, Name: "template1", IsTemplate: true, RefusesConnections: true, ConnectionLimit: NoLimit},
		&Database{ID: 4, Name: "template0", IsTemplate: true, RefusesConnections: true, ConnectionLimit: NoLimit},
		&Database{ID: DefaultDatabase, Name: "postgres", ConnectionLimit: NoLimit},
	)
	for id, name := range map[types.OID]string{
		DatabaseOwner: "pg_database_owner", ReadAllData: "pg_read_all_data",
		WriteAllData: "pg_write_all_data", ReadAllStats: "pg_read_all_stats",
		SignalBackend: "pg_signal_backend", RunCheckpoint: "pg_checkpoint", MaintainAllData: "pg_maintain",
		ReadAllSettings: "pg_read_all_settings",
	} {
		c = c.With(&Role{ID: id, Name: name, Inherit: true, ConnectionLimit: NoLimit})
	}
	return c
}

// IsShared reports whether an object belongs to the whole data folder.
func IsShared(object Object) bool {
	switch o := object.(type) {
	case *Role, *Database, *LoginSecret:
		return true
	case *Access:
		return o.Class == privilege.Database
	}
	return false
}

// SharedWith returns a catalog for another database, which has only the shared objects.
func (c *Catalog) SharedWith(database types.OID) *Catalog {
	other := Of()
	other.database = database
	for object := range All[Object](c) {
		if IsShared(object) {
			other = other.With(object)
		}
	}
	return other
}

// DatabaseID returns the database whose catalog this is.
func (c *Catalog) DatabaseID() types.OID { return c.database }

// Database returns the database with a name, or nil.
func (c *Catalog) Database(name string) *Database {
	database, _ := c.Named(Name{Space: DatabaseNames, Text: name}).(*Database)
	return database
}

// Role returns the role with a name, or nil.
func (c *Catalog) Role(name string) *Role {
	role, _ := c.Named(Name{Space: RoleNames, Text: name}).(*Role)
	return role
}

// RoleByID returns the role with an ID, or nil.
func (c *Catalog) RoleByID(id types.OID) *Role {
	role, _ := c.Object(id).(*Role)
	return role
}
