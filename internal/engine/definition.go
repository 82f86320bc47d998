package engine

import (
	"cmp"
	"context"

	pg "github.com/pganalyze/pg_query_go/v6"
	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl"
	"qserver/internal/engine/statement"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// definition is the command of a statement that package ddl runs.
func definition(run ddl.Runner, parsed *parser.Statement) command {
	start := func(s *Session, p *portal) (outcome result, err error) {
		name := statementName(parsed)
		if err := s.runner.CheckWritable(name); err != nil {
			return outcome, err
		}
		err = s.runner.InSnapshot(func(snap *statement.Snapshot) (err error) {
			if !storesQuery(parsed.Node) {
				snap = snap.WithCatalog(snap.Storage.CatalogAtStart())
			}
			d := definer{session: s, snap: snap, parsed: parsed, params: p.statement.Params, arguments: p.arguments}
			d.variables = p.statement.Variables
			outcome.tag, err = run(d.context())
			if isAboutObjects(err) && snap.Storage.WasOvertaken() {
				// The statement may fare otherwise with the newer catalog, as IF NOT EXISTS and OR REPLACE will.
				return storage.ErrRestart
			}
			return err
		})
		outcome.tag = cmp.Or(outcome.tag, name)
		return outcome, err
	}
	return command{query: ddl.TableFromQuery(parsed.Node).GetQuery(), start: start}
}

// isAboutObjects reports whether an error is of the classes for missing, duplicate, unsuitable and depended-on objects.
func isAboutObjects(err error) bool {
	if err == nil {
		return false
	}
	class := pgerr.From(err).Code[:2]
	return class == "42" || class == "2B"
}

// storesQuery reports whether a statement stores the rows of a query. It then works on the snapshot's catalog, which
// goes with those rows. Other DDL works on the latest, as in PostgreSQL, so that it overlooks no object.
func storesQuery(node *pg.Node) bool {
	return ddl.TableFromQuery(node) != nil || node.GetCreateTableAsStmt() != nil || node.GetRefreshMatViewStmt() != nil
}

// tidy changes the session's temporary objects, if it has any, for no statement of the client's.
func (s *Session) tidy(change func(*ddl.Context) error) error {
	if s.tx.storage.Catalog().Schema(s.temporarySchema) == nil {
		return nil
	}
	return s.runner.InSnapshot(func(snap *statement.Snapshot) error {
		return change(definer{session: s, snap: snap.WithCatalog(snap.Storage.CatalogAtStart())}.context())
	})
}

// dropTemporarySchema runs as the session ends, whatever interrupted it.
func (s *Session) dropTemporarySchema() {
	if s.engine.store.CatalogOf(s.databaseID).Schema(s.temporarySchema) == nil {
		return
	}
	s.begin()
	err := s.tidy(func(c *ddl.Context) error {
		c.Ctx = context.WithoutCancel(c.Ctx)
		return c.DropTemporarySchema()
	})
	if err == nil {
		err = s.tx.storage.Commit()
	}
	if s.rollback(); err != nil {
		s.engine.log.Warn("temporary objects stay until the next start", zap.Int32("pid", s.id), zap.Error(err))
	}
}

// definer implements ddl.Session.
type definer struct {
	session *Session
	snap    *statement.Snapshot
	// The rest is unset for DDL that no statement spells out, such as that for an AUTO partition.
	parsed    *parser.Statement
	params    []*types.Type
	arguments []types.Value
	variables statement.Variables
}

func (d definer) context() *ddl.Context {
	return &ddl.Context{
		Ctx: d.snap.Kernels.Ctx, Parsed: d.parsed, Names: &d.snap.Names, Kernels: &d.snap.Kernels,
		Store: d.session.engine.store, Storage: d.snap.Storage, Session: d,
	}
}

func (d definer) Notify(notice *pgerr.Error) { d.session.runner.Notify(notice) }

func (d definer) ExpectCommitActions() { d.session.hasCommitActions = true }

func (d definer) ForbidBlock(what string) error { return d.session.forbidBlock(what) }

func (d definer) Binder() *bind.Binder { return d.snap.Binder(d.parsed) }

func (d definer) BindQuery(query *pg.Node) (*plan.Statement, error) {
	return d.snap.Bind(&statement.Prepared{Parsed: d.parsed, Query: query, Params: d.params, Variables: d.variables})
}

func (d definer) Write(stmt *plan.Statement) (int64, error) {
	// A materialized view stores what its owner sees, whoever refreshes it, and a policy may ask who that is.
	if write, ok := stmt.Root.(*plan.Write); ok && write.Table.Kind == catalog.MaterializedView {
		restore, err := d.snap.ActAsOwnerOf(write.Table)
		if err != nil {
			return 0, err
		}
		defer restore()
	}
	optimized, err := d.snap.Optimize(stmt)
	if err != nil {
		return 0, err
	}
	return d.snap.Write(optimized, statement.Inputs{Arguments: d.arguments})
}

func (d definer) AsOwnerOf(object catalog.Object, work func() error) error {
	restore, err := d.snap.ActAsOwnerOf(object)
	if err != nil {
		return err
	}
	defer restore()
	return work()
}

func (d definer) IsRestricted() bool { return d.session.runner.IsRestricted() }

func (d definer) Rewriting(table *catalog.Relation) (end func()) { return d.snap.Rewriting(table) }
