package rules

import (
	"cmp"
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// orderConditions tests the cheap terms of a condition first, and those that can fail after those that cannot:
//
//	1 / x > 0 AND x <> 0   =>   x <> 0 AND 1 / x > 0
//
// PostgreSQL also sorts terms by their number of calls, and keeps ties as they
// were written, so a guard that comes first there does so here.
func orderConditions(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		return mapConditions(n, func(condition plan.Expr) plan.Expr {
			if !is[*plan.And](condition) {
				return condition
			}
			return plan.AllOf(exprsOf(c.orderedTerms(condition))...)
		})
	})
}

func (c *Context) orderedTerms(condition plan.Expr) []term {
	type ranked struct {
		term
		class, calls int
	}
	terms := mapEach(c.termsOf(condition), func(t term) ranked { return ranked{t, t.class(), calls(t.expr)} })
	slices.SortStableFunc(terms, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.calls, b.calls))
	})
	return mapEach(terms, func(r ranked) term { return r.term })
}

func (t term) class() int {
	switch {
	case t.perRow:
		return 2
	case t.fallible || t.volatile:
		return 1
	}
	return 0
}

// calls counts the calls in e as PostgreSQL does: two for a cast through text, and half of an IN list.
func calls(e plan.Expr) int {
	count := 0
	plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Compare:
			if !e.Left.Type().Is(types.Bool) {
				count++
			}
		case *plan.In:
			count += (min(len(e.List), 4) + 1) / 2
		case *plan.Call:
			if e.Function.NewKernel == nil {
				break
			}
			count++
			if e.Function.Kind == function.Conversion && e.Args[0].Type().Category == types.CategoryString {
				count++
			}
		}
		return false
	})
	return count
}
