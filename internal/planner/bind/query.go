package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// query is a bound query: its rows, and the columns of them that it shows.
type query struct {
	node    plan.Node
	outputs []output
	order   rowOrder
	// returnsNothing is set for a write without RETURNING.
	returnsNothing bool
}

// output is a column that a query shows. No two share a column.
type output struct {
	name   string
	column *plan.Column
	at     int32
	// open is the unknown literal or parameter that the output consists of, where
	// the reader of the query is to choose its type. column then holds nothing.
	open plan.Expr
	// implicit keeps the output out of *.
	implicit bool
}

// operand returns the output as its reader should convert it.
func (o output) operand() operand {
	if o.open != nil {
		return operand{Expr: o.open, At: o.at}
	}
	return operand{Expr: o.column, At: o.at}
}

func (q *query) arm() plan.Arm {
	arm := plan.Arm{Input: q.node, From: make([]*plan.Column, len(q.outputs))}
	for i, out := range q.outputs {
		arm.From[i] = out.column
	}
	return arm
}

// item returns the query as something in FROM.
func (q *query) item(name string) *item {
	it := &item{name: name, attributes: make([]attribute, len(q.outputs))}
	for i, out := range q.outputs {
		it.attributes[i] = attribute{name: out.name, column: out.column, implicit: out.implicit}
	}
	return it
}

// unknowns says what becomes of an output that is an unknown literal or parameter.
type unknowns bool

const (
	unknownsAreText  unknowns = false
	unknownsStayOpen unknowns = true
)

func (b *Binder) query(stmt *pg.SelectStmt, outer *scope) (*query, error) {
	return b.queryWith(stmt, outer, unknownsAreText)
}

func (b *Binder) queryWith(stmt *pg.SelectStmt, outer *scope, mode unknowns) (*query, error) {
	if stmt.IntoClause != nil && !b.mayHaveInto(stmt) {
		return nil, pgerr.New(pgerr.SyntaxError, "SELECT ... INTO is not allowed here").At(stmt.IntoClause.Rel.Location)
	}
	if err := checkLockable(stmt); err != nil {
		return nil, err
	}
	return b.withCTEs(stmt.WithClause, outer, func() (*query, error) {
		switch {
		case tree.IsSetOperation(stmt):
			return b.setOperation(stmt, outer)
		case len(stmt.ValuesLists) > 0:
			return b.values(stmt, outer)
		}
		return b.selectBlock(stmt, outer, mode)
	})
}

// mayHaveInto reports whether stmt is the statement's own query, or its leftmost arm.
func (b *Binder) mayHaveInto(stmt *pg.SelectStmt) bool {
	for allowed := b.outermost; allowed != nil; allowed = allowed.Larg {
		if allowed == stmt {
			return true
		}
	}
	return false
}

func (b *Binder) values(stmt *pg.SelectStmt, outer *scope) (*query, error) {
	s := NewScope(outer, InValues)
	rows, err := tree.ValueRows(stmt.ValuesLists, func(row []*pg.Node) ([]operand, error) {
		return b.spreadOperands(row, s)
	})
	if err != nil {
		return nil, err
	}
	node := &plan.Values{Rows: make([][]plan.Expr, len(rows))}
	q := &query{node: node, order: givenOrder}
	cells := make([]operand, len(rows))
	for i, first := range rows[0] {
		for r, row := range rows {
			cells[r] = row[i]
		}
		unified, t, err := b.coercer().Unify("VALUES", cells)
		if err != nil {
			return nil, err
		}
		for r, cell := range unified {
			node.Rows[r] = append(node.Rows[r], cell)
		}
		column := b.columns.New(tree.Numbered("column", i), t)
		column.Table = "*VALUES*"
		node.Output, q.outputs = append(node.Output, column),
			append(q.outputs, output{name: column.Name, column: column, at: first.At})
	}
	return b.finishResult(stmt, q, q.item("*VALUES*"), outer)
}

// limit applies OFFSET, LIMIT and FETCH. order is the query's ORDER BY.
func (b *Binder) limit(input plan.Node, stmt *pg.SelectStmt, order []plan.SortKey, s *scope) (plan.Node, error) {
	if stmt.LimitCount == nil && stmt.LimitOffset == nil {
		return input, nil
	}
	limit := &plan.Limit{Input: input}
	var err error
	if limit.Offset, err = b.fixedValue(stmt.LimitOffset, types.Int8, s, inOffset, "OFFSET"); err != nil {
		return nil, err
	}
	if limit.Count, err = b.fixedValue(stmt.LimitCount, types.Int8, s, inLimit, "LIMIT"); err != nil {
		return nil, err
	}
	if stmt.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES {
		if stmt.LimitCount.GetAConst().GetIsnull() {
			return nil, pgerr.New(pgerr.InvalidRowCountInLimitClause,
				"row count cannot be null in FETCH FIRST ... WITH TIES clause")
		}
		for _, key := range order {
			limit.Ties = append(limit.Ties, key.Value)
		}
	}
	return limit, nil
}

// fixedValue binds an optional argument that is the same for all rows of a level.
func (b *Binder) fixedValue(node *pg.Node, t *types.Type, s *scope, in *clause, keyword string) (plan.Expr, error) {
	if node == nil {
		return nil, nil
	}
	defer s.Enter(in)()
	value, err := b.operand(node, s)
	if err != nil {
		return nil, err
	}
	return b.fixedArgument(keyword, value, t, s)
}

func (b *Binder) fixedArgument(keyword string, value operand, t *types.Type, s *scope) (plan.Expr, error) {
	e, err := b.coercer().ArgumentOf(keyword, value, t)
	if err == nil && b.readsLevel(e, s) {
		err = pgerr.New(pgerr.InvalidColumnReference, "argument of %s must not contain variables", keyword).At(value.At)
	}
	return e, err
}

func (b *Binder) projected(input plan.Node, exprs []plan.Expr) plan.Arm {
	return b.builder().Projected(input, exprs)
}
