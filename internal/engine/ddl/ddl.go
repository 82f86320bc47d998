// Package ddl runs the statements that change the catalog.
//
// Each is a method of Context in a file of its own, and a line of Command. It
// checks the statement against the catalog as the statement began, and then
// puts or drops whole objects. Storage locks them, and undoes all if it fails.
package ddl

import (
	"context"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/names"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// Context is what a statement runs in.
type Context struct {
	Ctx     context.Context
	Parsed  *parser.Statement
	Names   *names.Scope
	Storage *storage.Statement
	Session Session
}

// Session is the connection, as these statements see it.
type Session interface {
	NewOID() types.OID
	Notify(notice *pgerr.Error)
	// Binder returns a new binder for the parts of the statement. It takes no parameters.
	Binder() *bind.Binder
	// BindQuery binds a query, which may use the statement's parameters.
	BindQuery(query *pg.Node) (*plan.Statement, error)
	// Write optimizes and runs a plan, and returns how many rows it wrote.
	Write(statement *plan.Statement) (int64, error)
}

// Runner runs a statement. It returns the command tag if that is not just the statement's name.
type Runner func(*Context) (tag string, err error)

// Command returns the runner of a statement, or nil if it is not one of this package's.
func Command(node *pg.Node) Runner {
	switch n := node.Node.(type) {
	case *pg.Node_CreateStmt:
		return untagged((*Context).createTable, n.CreateStmt)
	case *pg.Node_ViewStmt:
		return untagged((*Context).createView, n.ViewStmt)
	case *pg.Node_CreateSchemaStmt:
		return untagged((*Context).createSchema, n.CreateSchemaStmt)
	case *pg.Node_DropStmt:
		if _, found := dropKinds[n.DropStmt.RemoveType]; found {
			return untagged((*Context).drop, n.DropStmt)
		}
	}
	if create := TableFromQuery(node); create != nil {
		return func(c *Context) (string, error) { return c.createTableAs(create) }
	}
	return nil
}

func untagged[T any](run func(*Context, T) error, statement T) Runner {
	return func(c *Context) (string, error) { return "", run(c, statement) }
}

// skip tells the client that IF EXISTS or IF NOT EXISTS has spared it an error.
func (c *Context) skip(code pgerr.Code, reason error) {
	c.Session.Notify(pgerr.Notice(pgerr.SeverityNotice, code, "%s, skipping", reason))
}
