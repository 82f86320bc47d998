package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/inline"
)

func (b *Binder) setOperation(stmt *pg.SelectStmt, outer *scope) (*query, error) {
	left, err := b.queryWith(stmt.Larg, outer, unknownsStayOpen)
	if err != nil {
		return nil, err
	}
	right, err := b.queryWith(stmt.Rarg, outer, unknownsStayOpen)
	if err != nil {
		return nil, err
	}
	q, arms, err := b.unifyArms(stmt, left, right)
	if err != nil {
		return nil, err
	}
	q.node = setOperationNode(stmt, q.arm().From, arms)
	return b.finishResult(stmt, q, q.item(""), outer)
}

func setOperationNode(stmt *pg.SelectStmt, columns []*plan.Column, arms []plan.Arm) plan.Node {
	if stmt.Op != pg.SetOperation_SETOP_UNION {
		return &plan.SetOp{
			Output: columns, Left: arms[0], Right: arms[1],
			Except: stmt.Op == pg.SetOperation_SETOP_EXCEPT, All: stmt.All,
		}
	}
	all := &plan.Append{Output: columns}
	for _, arm := range arms {
		// A chain of UNION ALL is one node, however long.
		if nested, ok := arm.Input.(*plan.Append); ok && slices.Equal(nested.Output, arm.From) {
			all.Arms = append(all.Arms, nested.Arms...)
		} else {
			all.Arms = append(all.Arms, arm)
		}
	}
	switch {
	case stmt.All:
		return all
	case len(columns) == 0:
		return inline.FirstRow(all)
	}
	return &plan.Aggregate{Input: all, Keys: plan.PassOn(columns)}
}

// unifyArms converts two arms to their common types. The query that it returns has the outputs, and no node yet.
func (b *Binder) unifyArms(stmt *pg.SelectStmt, left, right *query) (*query, []plan.Arm, error) {
	keyword := strings.TrimPrefix(stmt.Op.String(), "SETOP_")
	if len(left.outputs) != len(right.outputs) {
		err := pgerr.New(pgerr.SyntaxError, "each %s query must have the same number of columns", keyword)
		if len(right.outputs) > 0 {
			err = err.At(right.outputs[0].at)
		}
		return nil, nil, err
	}
	q := &query{}
	var leftValues, rightValues []plan.Expr
	for i, out := range left.outputs {
		pair, t, err := b.coercer().Unify(keyword, []operand{out.operand(), right.outputs[i].operand()})
		if err == nil && (!stmt.All || stmt.Op != pg.SetOperation_SETOP_UNION) {
			err = checkGroupable(t, out.at)
		}
		if err != nil {
			return nil, nil, err
		}
		leftValues, rightValues = append(leftValues, pair[0]), append(rightValues, pair[1])
		q.outputs = append(q.outputs, output{name: out.name, column: b.columns.New(out.name, t), at: out.at})
	}
	return q, []plan.Arm{b.projected(left.node, leftValues), b.projected(right.node, rightValues)}, nil
}
