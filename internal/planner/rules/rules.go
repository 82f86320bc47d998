// Package rules holds the rewrites of a plan, one a file. Each keeps the
// answer, and none depends on another for that, so any may be switched off.
package rules

import (
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
)

// Rule is a named rewrite of a whole plan.
type Rule struct {
	Name    string
	rewrite func(*Context, plan.Node) plan.Node
}

// Sequence has the rules in the order in which they are applied.
var Sequence []Rule

// Context is a statement being rewritten.
type Context struct {
	Statement *plan.Statement
	Functions *function.Context
	Registry  *function.Registry
	Estimator *estimate.Estimator

	err error
}

// Apply rewrites the statement with a rule.
func (c *Context) Apply(rule Rule) error {
	c.Statement.Root = rule.rewrite(c, c.Statement.Root)
	return c.err
}
