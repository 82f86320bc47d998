package catalog

import (
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The IDs that PostgreSQL gives to what a new cluster has.
const (
	DefaultDatabase types.OID = 5
	SystemSchema    types.OID = 11
	PublicSchema    types.OID = 2200
	// FirstUserOID is the least ID of an object that a user made.
	FirstUserOID types.OID = 16384
)

// Object is anything that a catalog holds. A new kind is a struct with JSON
// tags, these two methods and a line in objectKinds.
type Object interface {
	Identity() Identity
	// Dependencies lists the objects that this one cannot exist without. It may repeat some.
	Dependencies() []types.OID
}

// Identity is the two ways to find an object, each unique in its database.
type Identity struct {
	ID   types.OID
	Name Name
}

// Name is an object's name, with the scope in which no other may have it.
type Name struct {
	Space NameSpace
	// Parent is the object that holds this one, usually a schema, or 0.
	Parent types.OID
	Text   string
}

// NameSpace is a group of kinds whose names must differ from each other.
type NameSpace byte

// The name spaces.
const (
	SchemaNames   NameSpace = 'n'
	RelationNames NameSpace = 'r'
	TypeNames     NameSpace = 't'
	FunctionNames NameSpace = 'f'
	RoleNames     NameSpace = 'u'
	DatabaseNames NameSpace = 'D'
	AccessNames   NameSpace = 'a'
	SecretNames   NameSpace = 'k'
)

// Taken returns the error for a second object with the name.
func (n Name) Taken() *pgerr.Error {
	switch n.Space {
	case SchemaNames:
		return pgerr.New(pgerr.DuplicateSchema, `schema "%s" already exists`, n.Text)
	case TypeNames:
		return pgerr.New(pgerr.DuplicateObject, `type "%s" already exists`, n.Text)
	case FunctionNames:
		name, _, _ := strings.Cut(n.Text, overloadMark)
		return pgerr.New(pgerr.DuplicateFunction, `function "%s" already exists with same argument types`, name)
	case CollationNames:
		return pgerr.New(pgerr.DuplicateObject, `collation "%s" already exists`, n.Text)
	case RoleNames:
		return pgerr.New(pgerr.DuplicateObject, `role "%s" already exists`, n.Text)
	case DatabaseNames:
		return pgerr.New(pgerr.DuplicateDatabase, `database "%s" already exists`, n.Text)
	case RelationNames:
		return pgerr.New(pgerr.DuplicateTable, `relation "%s" already exists`, n.Text)
	}
	return pgerr.New(pgerr.DuplicateObject, `object "%s" already exists`, n.Text)
}

// Schema is a named group of objects.
type Schema struct {
	ID   types.OID `json:"id"`
	Name string    `json:"name"`
	// Temporary keeps the schema, its objects and their rows from outliving the process.
	Temporary bool `json:"-"`
	// Internal marks a schema that the server made for itself. Clients can neither list it nor create in it.
	Internal bool `json:"internal,omitempty"`
}

// Identity implements Object.
func (s *Schema) Identity() Identity {
	return Identity{ID: s.ID, Name: Name{Space: SchemaNames, Text: s.Name}}
}

// Dependencies implements Object.
func (s *Schema) Dependencies() []types.OID { return nil }
