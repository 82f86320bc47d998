// Package ddl runs the statements that change the catalog.
//
// Each is a method of Context in a file of its own, and a line of Command. It
// puts or drops whole objects, step by step, and each step sees those before it
// in Names. Storage locks the objects, and undoes all if the statement fails.
//
// The statements on roles, privileges, ownership and databases are in package
// access. Package validate tests stored rows against a new constraint. What a DROP
// takes with it comes from package catalog/depend.
package ddl

import (
	"cmp"
	"context"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/access"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/ddl/extension"
	"qserver/internal/engine/ddl/rollups"
	"qserver/internal/engine/ddl/validate"
	"qserver/internal/engine/names"
	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// Context is what a statement runs in.
type Context struct {
	Ctx     context.Context
	Parsed  *parser.Statement
	Names   *names.Scope
	Kernels *function.Context
	Store   *storage.Store
	Storage *storage.Statement
	Session Session

	// actingFor is the role that onBehalfOf has set, or 0. It owns new objects, and put checks no privileges.
	actingFor types.OID
	// isOnly says that the statement names its table with ONLY.
	isOnly bool
}

// Session is the connection, as these statements see it.
type Session interface {
	access.Session
	edit.Session
	// ExpectCommitActions asks for BeforeCommit to be called from now on.
	ExpectCommitActions()
	// Rewriting comes before a table's functions are called for rows that are being written again.
	Rewriting(table *catalog.Relation) (end func())
	// IsRestricted reports whether the statement runs within AsOwnerOf, or the refresh of a materialized view.
	IsRestricted() bool
	// AwaitedTables returns those for which the transaction has put off triggers, or the checks of keys.
	AwaitedTables() []types.OID
	// Truncating fires the TRUNCATE triggers of some tables around the work that empties them.
	Truncating(tables []*catalog.Relation, empty func() error) error
}

// Runner runs a statement. It returns the command tag if that is not just the statement's name.
type Runner func(*Context) (tag string, err error)

// Command returns the runner of a statement, or nil if it is not one of this package's.
func Command(node *pg.Node) Runner {
	if run, tag := access.Command(node); run != nil {
		return func(c *Context) (string, error) { return tag, run(c.access()) }
	}
	for _, command := range subpackageCommands {
		if run := command(node); run != nil {
			return func(c *Context) (string, error) { return run(c.Edit()) }
		}
	}
	switch n := node.Node.(type) {
	case *pg.Node_CreateStmt:
		return untagged((*Context).createTable, n.CreateStmt)
	case *pg.Node_ViewStmt:
		return untagged((*Context).createView, n.ViewStmt)
	case *pg.Node_CreateSchemaStmt:
		return untagged((*Context).createSchema, n.CreateSchemaStmt)
	case *pg.Node_CreateSeqStmt:
		return untagged((*Context).createSequence, n.CreateSeqStmt)
	case *pg.Node_AlterSeqStmt:
		return untagged((*Context).alterSequence, n.AlterSeqStmt)
	case *pg.Node_CommentStmt:
		return untagged((*Context).comment, n.CommentStmt)
	case *pg.Node_IndexStmt:
		return untagged((*Context).createIndex, n.IndexStmt)
	case *pg.Node_ClusterStmt:
		return untagged((*Context).cluster, n.ClusterStmt)
	case *pg.Node_ReindexStmt:
		return untagged((*Context).reindex, n.ReindexStmt)
	case *pg.Node_TruncateStmt:
		return tagged((*Context).truncate, n.TruncateStmt)
	case *pg.Node_AlterTableStmt:
		return untagged((*Context).alterTable, n.AlterTableStmt)
	case *pg.Node_RenameStmt:
		return tagged((*Context).rename, n.RenameStmt)
	case *pg.Node_AlterObjectSchemaStmt:
		return tagged((*Context).setSchema, n.AlterObjectSchemaStmt)
	case *pg.Node_RefreshMatViewStmt:
		return untagged((*Context).refresh, n.RefreshMatViewStmt)
	case *pg.Node_CreateTableAsStmt:
		if n.CreateTableAsStmt.Objtype == pg.ObjectType_OBJECT_MATVIEW {
			return tagged((*Context).createMaterializedView, n.CreateTableAsStmt)
		}
	case *pg.Node_CreateEnumStmt:
		return untagged((*Context).createEnum, n.CreateEnumStmt)
	case *pg.Node_CreateDomainStmt:
		return untagged((*Context).createDomain, n.CreateDomainStmt)
	case *pg.Node_AlterDomainStmt:
		return untagged((*Context).alterDomain, n.AlterDomainStmt)
	case *pg.Node_AlterEnumStmt:
		return untagged((*Context).alterEnum, n.AlterEnumStmt)
	case *pg.Node_CompositeTypeStmt:
		return untagged((*Context).createComposite, n.CompositeTypeStmt)
	case *pg.Node_DropStmt:
		if _, found := dropKinds[n.DropStmt.RemoveType]; found {
			return untagged((*Context).drop, n.DropStmt)
		}
	}
	if create := TableFromQuery(node); create != nil {
		return tagged((*Context).createTableAs, create)
	}
	return nil
}

func tagged[T any](run func(*Context, T) (string, error), statement T) Runner {
	return func(c *Context) (string, error) { return run(c, statement) }
}

func untagged[T any](run func(*Context, T) error, statement T) Runner {
	return func(c *Context) (string, error) { return "", run(c, statement) }
}

// validate returns the context in which stored rows are tested, for the same statement.
func (c *Context) validate() *validate.Context {
	return &validate.Context{
		Ctx: c.Ctx, Names: c.Names, Kernels: c.Kernels, Storage: c.Storage, Binder: c.Session.Binder,
	}
}

func (c *Context) definer() bind.Definer { return c.Session.Binder().Definer() }

func (c *Context) evaluator() *eval.Context { return &eval.Context{Function: c.Kernels} }

// skip tells the client that IF EXISTS or IF NOT EXISTS has turned an error into a notice.
func (c *Context) skip(code pgerr.Code, reason error) {
	c.Session.Notify(pgerr.Notice(pgerr.SeverityNotice, code, "%s, skipping", reason))
}

// skipOrFail returns an error, or sends it as a notice if the statement has IF EXISTS or IF NOT EXISTS.
func (c *Context) skipOrFail(skips bool, code pgerr.Code, err error) error {
	if !skips {
		return err
	}
	c.skip(code, err)
	return nil
}

func (c *Context) notice(format string, args ...any) {
	c.Session.Notify(pgerr.Remark(format, args...))
}

// put adds an object to the catalog, or replaces the one with its ID. The object may not change afterwards.
func (c *Context) put(object catalog.Object) error {
	if name := object.Identity().Name; name.Parent != 0 && system.Holds(name.Parent) {
		return pgerr.New(pgerr.InsufficientPrivilege,
			`permission denied to create "%s.%s"`, c.Names.Namer().SchemaName(name.Parent), name.Text).
			WithDetail("System catalog modifications are currently disallowed.")
	}
	old := c.Names.Catalog.Object(object.Identity().ID)
	err := cmp.Or(c.mayPut(object, old), checkTypeName(c.Names.Catalog, object), c.checkLifetimes(object),
		extension.CheckPut(c.Names.Catalog, object), rollups.CheckPut(c.Names.Catalog, object))
	if err != nil {
		return err
	}
	if err := c.write(object); err != nil {
		return err
	}
	if old != nil {
		return cmp.Or(c.access().ForgetDroppedColumns(old, object), c.refreshTypeDependents(old, object))
	}
	return c.access().ApplyDefaultPrivileges(object, cmp.Or(c.actingFor, c.Names.Role))
}
