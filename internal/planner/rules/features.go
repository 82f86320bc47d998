package rules

import (
	"qserver/internal/function"
	"qserver/internal/plan"
)

// features says what a plan has in it, so that a simple query skips most rules.
type features uint32

const (
	filters features = 1 << iota
	joins
	outerJoins
	laterals
	asOfJoins
	sorts
	windows
	prefixTests
	limits
	appends
	withs
	barriers
	keyedSources
	seeds
	subqueries
	disjunctions
	volatiles
	storedExpressions
	// operations are expressions other than columns, constants and parameters.
	operations
	// falseConditions are conditions that are constant and not true.
	falseConditions

	// The rest are set by the rules that leave work for others.
	failedConstants
	substitutions
	unnested
	derivedFilters
)

func (c *Context) survey(n plan.Node) {
	switch n := n.(type) {
	case *plan.Filter:
		c.has |= filters
		c.noteCondition(n.Condition)
	case *plan.Join:
		c.has |= joins
		c.noteCondition(n.Condition)
		if n.Kind != plan.InnerJoin {
			c.has |= outerJoins
		}
		if n.Lateral {
			c.has |= laterals
		}
	case *plan.AsOfJoin:
		c.has |= joins | outerJoins | asOfJoins
	case *plan.SourceScan:
		if isKeyed(n) {
			c.has |= keyedSources
		}
	case *plan.Scan:
		if n.Expressions != nil {
			c.has |= storedExpressions
		}
	case *plan.Seeds:
		c.has |= seeds
	case *plan.Barrier:
		c.has |= barriers
	case *plan.Sort:
		c.has |= sorts
	case *plan.Window:
		c.has |= windows
	case *plan.Limit:
		c.has |= limits
	case *plan.Append:
		c.has |= appends
	case *plan.With:
		c.has |= withs
		c.lastShared = max(c.lastShared, n.ID)
	case *plan.Recursive:
		c.lastShared, c.recursions = max(c.lastShared, n.ID), append(c.recursions, n.ID)
	}
	plan.MapInputs(n, func(input plan.Node) plan.Node { c.survey(input); return input })
	surveyExpr := c.surveyExpr
	plan.MapExprs(n, func(e plan.Expr) plan.Expr { plan.Contains(e, surveyExpr); return e })
}

func (c *Context) noteCondition(condition plan.Expr) {
	if isNeverTrue(condition) {
		c.has |= falseConditions
	}
}

func (c *Context) surveyExpr(e plan.Expr) (stop bool) {
	switch e := e.(type) {
	case *plan.Column, *plan.Const, *plan.Param:
		return false
	case *plan.Or, *plan.Not:
		c.has |= disjunctions
	case *plan.Call:
		if e.Function.Volatility == function.Volatile {
			c.has |= volatiles
		}
		if e.Function.Prefix != nil {
			c.has |= prefixTests
		}
	case *plan.Subquery:
		c.has |= subqueries
		c.survey(e.Query)
	}
	c.has |= operations
	return false
}
