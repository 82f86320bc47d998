// Package access runs the statements on roles, privileges, ownership and databases. It also decides who may create
// an object, and which owner and grants a new one gets.
//
// It knows nothing of how tables, types or functions are defined. It reads the catalog through Context.Names, and
// changes it only through an Editor, which package ddl supplies.
package access

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/engine/names"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// Context is what a statement runs in.
type Context struct {
	Names *names.Scope
	// Env has the settings by which the timestamp of VALID UNTIL is read.
	Env     *types.Env
	Store   *storage.Store
	Session Session
	Editor  Editor
}

// Session is the connection, as these statements see it.
type Session interface {
	Notify(notice *pgerr.Error)
	// CloseDatabase keeps new connections out of a database until the statement has committed.
	// force also ends its open connections.
	CloseDatabase(database *catalog.Database, force bool) error
	// AwaitUnused waits briefly for a database's connections to end, and fails if any remains.
	AwaitUnused(database *catalog.Database) error
	// StoredSettings returns the settings of a role or a database, after a SET or RESET.
	StoredSettings(stored []string, set *pg.VariableSetStmt) ([]string, error)
	// HasServerPassword reports whether the first superuser's password was given to the server as it started.
	HasServerPassword() bool
}

// Editor changes the catalog within the statement. Each change shows in Context.Names at once. It checks no
// privileges: the caller has.
type Editor interface {
	// Write adds an object, or replaces the one with its ID.
	Write(object catalog.Object) error
	// Erase drops an object, whatever depends on it.
	Erase(id types.OID) error
	// Drop drops the targets as DROP does: their dependents go too under CASCADE, and are an error otherwise.
	Drop(behavior pg.DropBehavior, targets ...depend.Part) error
	// Find returns the schema, relation, type or function that a statement names, and nil for any other kind.
	Find(kind pg.ObjectType, name *pg.Node) (catalog.Object, error)
	// TypeID returns the OID of the type with a name.
	TypeID(name *pg.TypeName) (types.OID, error)
	// Describe names a part with its kind, as messages do.
	Describe(part depend.Part) string
}

// Command returns the function that runs a statement, or nil if it is not one of this package's. tag is the command
// tag, if that is not just the statement's name.
func Command(node *pg.Node) (run func(*Context) error, tag string) {
	switch n := node.Node.(type) {
	case *pg.Node_CreateRoleStmt:
		return runner((*Context).createRole, n.CreateRoleStmt), ""
	case *pg.Node_AlterRoleStmt:
		return runner((*Context).alterRole, n.AlterRoleStmt), ""
	case *pg.Node_AlterRoleSetStmt:
		return runner((*Context).alterRoleSettings, n.AlterRoleSetStmt), ""
	case *pg.Node_DropRoleStmt:
		return runner((*Context).dropRoles, n.DropRoleStmt), ""
	case *pg.Node_GrantRoleStmt:
		return runner((*Context).grantRoles, n.GrantRoleStmt), ""
	case *pg.Node_GrantStmt:
		return runner((*Context).grant, n.GrantStmt), ""
	case *pg.Node_AlterDefaultPrivilegesStmt:
		return runner((*Context).alterDefaultPrivileges, n.AlterDefaultPrivilegesStmt), ""
	case *pg.Node_AlterOwnerStmt:
		tag = "ALTER " + parser.ObjectName(n.AlterOwnerStmt.ObjectType)
		return runner((*Context).alterOwner, n.AlterOwnerStmt), tag
	case *pg.Node_CommentStmt:
		switch n.CommentStmt.Objtype {
		case pg.ObjectType_OBJECT_ROLE:
			return runner((*Context).commentOnRole, n.CommentStmt), ""
		case pg.ObjectType_OBJECT_DATABASE:
			return runner((*Context).commentOnDatabase, n.CommentStmt), ""
		default:
		}
	case *pg.Node_ReassignOwnedStmt:
		return runner((*Context).reassignOwned, n.ReassignOwnedStmt), ""
	case *pg.Node_DropOwnedStmt:
		return runner((*Context).dropOwned, n.DropOwnedStmt), ""
	case *pg.Node_CreatedbStmt:
		return runner((*Context).createDatabase, n.CreatedbStmt), ""
	case *pg.Node_AlterDatabaseStmt:
		return runner((*Context).alterDatabase, n.AlterDatabaseStmt), ""
	case *pg.Node_AlterDatabaseSetStmt:
		return runner((*Context).alterDatabaseSettings, n.AlterDatabaseSetStmt), ""
	case *pg.Node_DropdbStmt:
		return runner((*Context).dropDatabase, n.DropdbStmt), ""
	case *pg.Node_RenameStmt:
		switch n.RenameStmt.RenameType {
		case pg.ObjectType_OBJECT_ROLE:
			return runner((*Context).renameRole, n.RenameStmt), "ALTER ROLE"
		case pg.ObjectType_OBJECT_DATABASE:
			return runner((*Context).renameDatabase, n.RenameStmt), "ALTER DATABASE"
		default:
		}
	}
	return nil, ""
}

func runner[T any](run func(*Context, T) error, statement T) func(*Context) error {
	return func(c *Context) error { return run(c, statement) }
}

// skipOrFail returns the error for a missing object, or under IF EXISTS sends it as a notice.
func (c *Context) skipOrFail(missingOK bool, err error) error {
	if !missingOK {
		return err
	}
	c.notice("%s, skipping", err)
	return nil
}

func (c *Context) notice(format string, args ...any) {
	c.Session.Notify(pgerr.Remark(format, args...))
}

func (c *Context) warn(code pgerr.Code, format string, args ...any) {
	c.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, code, format, args...))
}
