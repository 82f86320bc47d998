package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// carryFilters gives one side of a join the bounds that the other has on the key:
//
//	(a WHERE a.k < 5) JOIN b ON a.k = b.k   =>   (a WHERE a.k < 5) JOIN (b WHERE b.k < 5) ON a.k = b.k
//
// A row outside them can match nothing. Only comparisons are carried, since
// they hold for every equal value. It runs after the joins are ordered, so
// that the estimates do not count one filter twice.
func carryFilters(c *Context, root plan.Node) plan.Node {
	k := carrier{Context: c, bounds: map[*plan.Column][]plan.Expr{}}
	return bottomUp(root, func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *plan.Filter:
			k.learn(n)
		case *plan.GapFill:
			delete(k.bounds, n.Bucket)
		case *plan.Join:
			return k.across(n)
		case *plan.AsOfJoin:
			return k.acrossAsOf(n)
		default:
			if !n.Traits().KeepsValues {
				clear(k.bounds)
			}
		}
		return n
	})
}

type carrier struct {
	*Context
	// bounds has the terms that every value of a column has passed, unless it is NULL.
	bounds map[*plan.Column][]plan.Expr
}

// mostCarried bounds the terms that are carried for one column.
const mostCarried = 8

func (k *carrier) learn(n *plan.Filter) {
	for _, t := range k.termsOf(n.Condition) {
		if t.isSafe() && len(t.columns) == 1 && isBound(t.expr) && slices.Contains(n.Columns(), t.columns[0]) {
			k.remember(t.columns[0], t.expr)
		}
	}
}

func isBound(e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Compare:
		return e.Op.Strict() && e.Op != types.NotEqual &&
			is[*plan.Column](e.Left) && len(plan.FreeColumns(e.Right)) == 0
	case *plan.In:
		return is[*plan.Column](e.Arg) && all(e.List, isInvariant)
	}
	return false
}

// remember reports whether a bound is new.
func (k *carrier) remember(column *plan.Column, bound plan.Expr) bool {
	if len(k.bounds[column]) == mostCarried || containsTerm(k.bounds[column], bound) {
		return false
	}
	k.bounds[column] = append(k.bounds[column], bound)
	return true
}

// equalColumns reads a term that equates two columns.
func equalColumns(e plan.Expr) (a, b *plan.Column, ok bool) {
	if equality, isCompare := e.(*plan.Compare); isCompare && equality.Op == types.Equal {
		a, _ = equality.Left.(*plan.Column)
		b, _ = equality.Right.(*plan.Column)
	}
	return a, b, a != nil && b != nil
}

func (k *carrier) across(n *plan.Join) *plan.Join {
	for _, term := range plan.Conjuncts(n.Condition) {
		if a, b, ok := equalColumns(term); ok && !n.Lateral {
			n = k.carry(k.carry(n, a, b), b, a)
		}
	}
	return n
}

func (k *carrier) carry(n *plan.Join, from, to *plan.Column) *plan.Join {
	for _, bound := range k.bounds[from] {
		bound = (definitions{from: to}).into(bound)
		if containsTerm(k.bounds[to], bound) {
			continue
		}
		switch {
		case dropsUnmatchedLeft(n.Kind) && slices.Contains(n.Left.Columns(), to) && k.remember(to, bound):
			n = withInputs(n, k.restrict(n.Left, to, bound), n.Right)
		case dropsUnmatchedRight(n.Kind) && slices.Contains(n.Right.Columns(), to) && k.remember(to, bound):
			n = withInputs(n, n.Left, k.restrict(n.Right, to, bound))
		}
	}
	return n
}

// restrict filters n by a bound on one of its columns, and carries that across the joins within it.
func (k *carrier) restrict(n plan.Node, column *plan.Column, bound plan.Expr) plan.Node {
	if join, ok := n.(*plan.Join); ok {
		switch {
		case !padsLeft(join.Kind) && slices.Contains(join.Left.Columns(), column):
			return k.across(withInputs(join, k.restrict(join.Left, column, bound), join.Right))
		case !padsRight(join.Kind) && slices.Contains(join.Right.Columns(), column):
			return k.across(withInputs(join, join.Left, k.restrict(join.Right, column, bound)))
		}
	}
	k.has |= derivedFilters
	return filtered(n, bound)
}
