package engine

import (
	"cmp"
	"context"

	pg "github.com/pganalyze/pg_query_go/v6"
	"go.uber.org/zap"

	"qserver/internal/engine/ddl"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/storage"
)

// definition is the command of a statement that package ddl runs.
func definition(run ddl.Runner, parsed *parser.Statement) command {
	start := func(s *Session, p *portal) (outcome result, err error) {
		name := statementName(parsed)
		if err := s.checkWritable(name); err != nil {
			return outcome, err
		}
		err = s.inSnapshot(func(snap *snapshot) (err error) {
			if !storesQuery(parsed.Node) {
				snap = snap.withCatalog(snap.storage.CatalogAtStart())
			}
			outcome.tag, err = run(snap.definitionContext(parsed, p))
			if isAboutObjects(err) && snap.storage.WasOvertaken() {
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

func (snap *snapshot) definitionContext(parsed *parser.Statement, p *portal) *ddl.Context {
	return &ddl.Context{
		Ctx: snap.kernels.Ctx, Parsed: parsed, Names: &snap.names, Kernels: &snap.kernels,
		Store: snap.session.engine.store, Storage: snap.storage, Session: definer{snap, p},
	}
}

// tidy changes the session's temporary objects, if it has any, for no statement of the client's.
func (s *Session) tidy(change func(*ddl.Context) error) error {
	if s.tx.storage.Catalog().Schema(s.temporarySchema) == nil {
		return nil
	}
	return s.inSnapshot(func(snap *snapshot) error {
		return change(snap.withCatalog(snap.storage.CatalogAtStart()).definitionContext(nil, nil))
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
	*snapshot
	portal *portal
}

func (d definer) ExpectCommitActions() { d.session.hasCommitActions = true }

func (d definer) Binder() *bind.Binder { return d.binder(d.portal.statement.parsed, nil, false) }

func (d definer) BindQuery(query *pg.Node) (*plan.Statement, error) {
	return resolving(d.snapshot, func(snap *snapshot) (*plan.Statement, error) {
		return snap.binder(d.portal.statement.parsed, d.portal.statement.params, false).Statement(query)
	})
}

func (d definer) Write(statement *plan.Statement) (int64, error) {
	optimized, err := d.optimize(statement)
	if err != nil {
		return 0, err
	}
	return d.write(optimized, inputs{arguments: d.portal.arguments})
}
