// Package edit is what the subpackages of ddl know of the statement that they run in, so that none imports ddl itself.
package edit

import (
	"context"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/names"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// Context is what a statement runs in. Each change that it makes shows in Names at once.
type Context struct {
	Ctx     context.Context
	Parsed  *parser.Statement
	Names   *names.Scope
	Kernels *function.Context
	Store   *storage.Store
	Storage *storage.Statement
	Session Session
	Editor
}

// Session is the connection, as these statements see it.
type Session interface {
	Notify(notice *pgerr.Error)
	// Binder returns a new binder for the parts of the statement. It takes no parameters.
	Binder() *bind.Binder
	// BindQuery binds a query, which may use the statement's parameters.
	BindQuery(query *pg.Node) (*plan.Statement, error)
	// Write optimizes and runs a plan, and returns how many rows it wrote.
	Write(statement *plan.Statement) (int64, error)
	// AsOwnerOf does some work with the rights of an object's owner, and then puts the settings back as they were.
	// Whoever maintains an object must not lend their rights to the functions that its owner has chosen.
	AsOwnerOf(object catalog.Object, work func() error) error
	// ForbidBlock fails if the statement is not alone in its transaction.
	ForbidBlock(what string) error
	// StoredSettings returns the settings that an object keeps, after a SET or RESET.
	StoredSettings(stored []string, set *pg.VariableSetStmt) ([]string, error)
}

// Editor finds and changes the catalog's objects, with the checks that every statement shares.
type Editor interface {
	// Put adds an object or replaces the one with its ID, if the role may. The object may not change afterwards.
	Put(object catalog.Object) error
	// Drop drops the targets as DROP does: their dependents go too under CASCADE, and are an error otherwise.
	Drop(behavior pg.DropBehavior, targets ...depend.Part) error
	// Detach makes a partition a table of its own, unless a foreign key refers to one of its rows.
	Detach(partition *catalog.Relation) error
	// Find returns the object that a statement names, and nil for a kind that cannot be dropped.
	Find(kind pg.ObjectType, name *pg.Node) (catalog.Object, error)
	// Describe names a part with its kind, as messages do.
	Describe(part depend.Part) string
	// Owned returns the relation of a name, if the role may act as its owner.
	Owned(name *pg.RangeVar) (*catalog.Relation, error)
	// Usable returns the relation of a name, if the role has a privilege on it.
	Usable(name *pg.RangeVar, needed privilege.Set) (*catalog.Relation, error)
	// CreationSchema returns the schema for a new object of a name, if the role may create it there.
	CreationSchema(name *pg.RangeVar) (*catalog.Schema, error)
	// ChooseName makes up a free name from those of a table and some columns, and a label.
	ChooseName(table string, columns []string, label string, isTaken func(string) bool) string
	// OnBehalfOf lifts Put's checks for work that follows from a permitted statement, and gives new objects to a role.
	OnBehalfOf(role types.OID) (restore func())
}

// Runner runs a statement. It returns the command tag if that is not just the statement's name.
type Runner func(*Context) (tag string, err error)

// Untagged returns the runner of a statement whose tag is its name.
func Untagged[T any](run func(*Context, T) error, statement T) Runner {
	return func(c *Context) (string, error) { return "", run(c, statement) }
}

// Finder returns the object that DROP or COMMENT names, or the error for its absence with missing set.
type Finder func(c *Context, name *pg.Node) (object catalog.Object, missing bool, err error)

// Notice sends a remark to the client.
func (c *Context) Notice(format string, args ...any) { c.Session.Notify(pgerr.Remark(format, args...)) }

// SkipOrFail returns an error, or sends it as a notice if the statement has IF EXISTS or IF NOT EXISTS.
func (c *Context) SkipOrFail(skips bool, code pgerr.Code, err error) error {
	if !skips {
		return err
	}
	c.Session.Notify(pgerr.Notice(pgerr.SeverityNotice, code, "%s, skipping", err))
	return nil
}
