package rules

import (
	"qserver/internal/plan"
)

// term is one conjunct of a condition, with what decides where it may go.
type term struct {
	expr               plan.Expr
	columns            []*plan.Column
	volatile, fallible bool
	hasSubquery        bool
	// perRow says that it has a subquery that reads a column from outside.
	perRow bool
}

func (c *Context) newTerm(e plan.Expr) term {
	t := term{expr: e, columns: plan.FreeColumns(e), volatile: c.isVolatile(e), fallible: canFail(e)}
	t.hasSubquery = c.has&subqueries != 0 && plan.HasSubquery(e)
	t.perRow = t.hasSubquery && plan.Contains(e, func(e plan.Expr) bool {
		return is[*plan.Subquery](e) && len(plan.FreeColumns(e)) > 0
	})
	return t
}

func (c *Context) termsOf(condition plan.Expr) []term {
	return mapEach(plan.Conjuncts(condition), c.newTerm)
}

func exprsOf(terms []term) []plan.Expr {
	return mapEach(terms, func(t term) plan.Expr { return t.expr })
}

// isSafe reports whether a term may be tested on more rows than it was, or twice.
func (t term) isSafe() bool { return !t.volatile && !t.fallible && !t.hasSubquery }
