package rules

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
)

// bottomUp passes each node of a query through f, inputs first. It does not enter subqueries.
func bottomUp(n plan.Node, f func(plan.Node) plan.Node) plan.Node {
	var visit func(plan.Node) plan.Node
	visit = func(n plan.Node) plan.Node { return f(plan.MapInputs(n, visit)) }
	return visit(n)
}

// mapSubqueries gives each subquery in n's own expressions the query that f returns.
func (c *Context) mapSubqueries(n plan.Node, f func(*plan.Subquery) plan.Node) plan.Node {
	if c.has&subqueries == 0 {
		return n
	}
	var visit func(plan.Expr) plan.Expr
	visit = func(e plan.Expr) plan.Expr {
		e = plan.MapArgs(e, visit)
		if s, ok := e.(*plan.Subquery); ok {
			return withQuery(s, f(s))
		}
		return e
	}
	return plan.MapExprs(n, func(e plan.Expr) plan.Expr {
		if !plan.HasSubquery(e) {
			return e
		}
		return visit(e)
	})
}

func withQuery(s *plan.Subquery, query plan.Node) *plan.Subquery {
	if query == s.Query {
		return s
	}
	return &plan.Subquery{Kind: s.Kind, Query: query, Value: s.Value, DataType: s.DataType}
}

func withInput(n, input plan.Node) plan.Node {
	return plan.MapInputs(n, func(plan.Node) plan.Node { return input })
}

func withInputs(n *plan.Join, left, right plan.Node) *plan.Join {
	join := *n
	join.Left, join.Right = left, right
	return &join
}

// mapConditions passes the condition of a filter or a join through f.
func mapConditions(n plan.Node, f func(plan.Expr) plan.Expr) plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		if condition := f(n.Condition); condition != n.Condition {
			return filtered(n.Input, plan.Conjuncts(condition)...)
		}
	case *plan.Join:
		if condition := f(n.Condition); condition != n.Condition {
			join := *n
			join.Condition = condition
			return &join
		}
	}
	return n
}

// filtered returns the rows of n that pass all the conditions.
func filtered(n plan.Node, conditions ...plan.Expr) plan.Node {
	if len(conditions) == 0 {
		return n
	}
	return &plan.Filter{Input: n, Condition: plan.AllOf(conditions...)}
}

// extended returns n with further columns.
func extended(n plan.Node, assignments ...plan.Assignment) plan.Node {
	return &plan.Project{Input: n, Assignments: append(plan.PassOn(n.Columns()), assignments...)}
}

// asLeftJoin turns a right join round, and returns any other as it is.
func asLeftJoin(n *plan.Join) *plan.Join {
	if n.Kind != plan.RightJoin {
		return n
	}
	join := withInputs(n, n.Right, n.Left)
	join.Kind = plan.LeftJoin
	return join
}

// padsLeft reports whether a join may put out NULLs in place of a left row.
func padsLeft(kind plan.JoinKind) bool { return kind == plan.RightJoin || kind == plan.FullJoin }

// padsRight reports whether a join may put out NULLs in place of a right row.
func padsRight(kind plan.JoinKind) bool {
	return kind == plan.LeftJoin || kind == plan.FullJoin || kind == plan.SingleJoin
}

// dropsUnmatchedLeft reports whether a left row that matches nothing has no effect on a join.
func dropsUnmatchedLeft(kind plan.JoinKind) bool {
	return kind == plan.InnerJoin || kind == plan.SemiJoin || kind == plan.RightJoin
}

// dropsUnmatchedRight reports whether a right row that matches nothing has no effect on a join.
func dropsUnmatchedRight(kind plan.JoinKind) bool { return !padsLeft(kind) }

// isOneRow reports whether n is what a SELECT without FROM reads.
func isOneRow(n plan.Node) bool {
	values, ok := n.(*plan.Values)
	return ok && len(values.Rows) == 1 && len(values.Output) == 0
}

// hasAtMostOneRow reports whether n cannot put out two rows.
func hasAtMostOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Values:
		return len(n.Rows) <= 1
	case *plan.Aggregate:
		return len(n.Keys) == 0
	case *plan.Limit:
		count, ok := rowCount(n.Count)
		return (ok && count <= 1 && n.Ties == nil) || hasAtMostOneRow(n.Input)
	case *plan.Filter, *plan.Barrier, *plan.Project, *plan.Sort:
		return hasAtMostOneRow(plan.Inputs(n)[0])
	}
	return false
}

// rowCount reads a LIMIT or OFFSET that is a valid constant.
func rowCount(e plan.Expr) (int64, bool) {
	count, ok := e.(*plan.Const)
	if !ok || count.Value.Null || count.Value.Word < 0 {
		return 0, false
	}
	return count.Value.Word, true
}

func isNeverTrue(e plan.Expr) bool {
	constant, ok := e.(*plan.Const)
	return ok && !constant.Value.Bool()
}

func is[T plan.Expr](e plan.Expr) bool {
	_, ok := e.(T)
	return ok
}

func (c *Context) isVolatile(e plan.Expr) bool {
	return c.has&volatiles != 0 && plan.VolatilityOf(e) == function.Volatile
}

// callsVolatile reports whether n's own expressions call a volatile function.
func (c *Context) callsVolatile(n plan.Node) bool {
	return c.has&volatiles != 0 && slices.ContainsFunc(plan.Exprs(n), c.isVolatile)
}

// hasEffects reports whether running the tree beneath n may be seen other than
// by its rows: it calls a volatile function, writes or locks.
func (c *Context) hasEffects(n plan.Node) bool {
	return plan.WritesOrLocks(n) || (c.has&volatiles != 0 && plan.IsVolatile(n))
}
