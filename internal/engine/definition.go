package engine

import (
	"cmp"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/ddl"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// definition is the command of a statement that package ddl runs.
func definition(run ddl.Runner, parsed *parser.Statement) command {
	start := func(s *Session, p *portal) (outcome result, err error) {
		name := statementName(parsed)
		if err := s.checkWritable(name); err != nil {
			return outcome, err
		}
		err = s.inSnapshot(func(snap *snapshot) (err error) {
			outcome.tag, err = run(&ddl.Context{
				Ctx: snap.kernels.Ctx, Parsed: parsed, Names: &snap.names, Storage: snap.storage, Session: definer{snap, p},
			})
			return err
		})
		outcome.tag = cmp.Or(outcome.tag, name)
		return outcome, err
	}
	return command{query: ddl.TableFromQuery(parsed.Node).GetQuery(), start: start}
}

// definer implements ddl.Session.
type definer struct {
	*snapshot
	portal *portal
}

func (d definer) NewOID() types.OID { return d.session.engine.store.NewOID() }

func (d definer) Binder() *bind.Binder { return d.binder(d.portal.statement.parsed, nil, false) }

func (d definer) BindQuery(query *pg.Node) (*plan.Statement, error) {
	return d.binder(d.portal.statement.parsed, d.portal.statement.params, false).Statement(query)
}

func (d definer) Write(statement *plan.Statement) (int64, error) {
	optimized, err := d.optimize(statement)
	if err != nil {
		return 0, err
	}
	return d.write(optimized, inputs{arguments: d.portal.arguments})
}
