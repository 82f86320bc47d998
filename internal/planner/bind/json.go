package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/plan"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/sqljson"
)

// jsonTableSource binds JSON_TABLE, which like a function is LATERAL, said or not.
func (b *Binder) jsonTableSource(e *pg.JsonTable, s *scope) (*source, error) {
	leave := s.Enter(inFromFunction)
	s.lateral = true
	call, deferred, err := b.json(s).Table(e)
	s.lateral = false
	leave()
	if err != nil {
		return nil, err
	}
	rows, err := b.expandedSource([]overload.TableCall{
		{Operand: operand{Expr: call, At: e.Location}, Name: "json_table"},
	},
		e.Alias, false)
	if err != nil || len(deferred) == 0 {
		return rows, err
	}
	assignments := plan.PassOn(rows.node.Columns())
	for i := range assignments {
		if query, defers := deferred[i]; defers {
			asked := assignments[i].Column
			settled := b.columns.New(asked.Name, query.Result)
			settled.Table, rows.items[0].attributes[i].column = asked.Table, settled
			assignments[i] = plan.Assignment{Column: settled, Value: query.Settle(asked)}
		}
	}
	rows.node = &plan.Project{Input: rows.node, Assignments: assignments}
	return rows, nil
}

func (b *Binder) json(s *scope) sqljson.Binder {
	return sqljson.Binder{Resolver: b.resolver(), Level: jsonLevel{b, s}}
}

// jsonLevel implements sqljson.Level.
type jsonLevel struct {
	b *Binder
	s *scope
}

func (l jsonLevel) Operand(node *pg.Node) (operand, error)       { return l.b.operand(node, l.s) }
func (l jsonLevel) Subquery(link *pg.SubLink) (plan.Expr, error) { return l.b.subquery(link, l.s) }

func (l jsonLevel) EnterAggregate() (leave func()) {
	was := l.s.inAggregate
	l.s.inAggregate = true
	return func() { l.s.inAggregate = was }
}

func (l jsonLevel) Aggregate(clauses *pg.FuncCall, site *callSite, resolved *plan.Call) (plan.Expr, error) {
	return l.b.aggregateOrWindow(clauses, site, resolved, l.s)
}
