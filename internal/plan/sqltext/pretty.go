package sqltext

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/plan"
)

// Whole returns an expression that is not part of another.
func (p *Printer) Whole(e plan.Expr) string { return p.operands(nil, []plan.Expr{e}, "") }

// operands joins those of parent, which is nil where commas or keywords already set them apart.
func (p *Printer) operands(parent plan.Expr, list []plan.Expr, separator string) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = p.Expr(e)
		if p.Pretty && needsNoParentheses(parent, e, i == 0) {
			texts[i] = texts[i][1 : len(texts[i])-1]
		}
	}
	return strings.Join(texts, separator)
}

// The levels at which operations bind, loosest first. An expression that prints no parentheses of its own has none.
const (
	noLevel = iota
	orLevel
	andLevel
	testLevel
	sumLevel
	productLevel
)

var arithmeticLevels = map[string]int{
	"+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "%": productLevel,
}

func levelOf(e plan.Expr) int {
	switch e := e.(type) {
	case *plan.Or:
		return orLevel
	case *plan.And:
		return andLevel
	case *plan.Compare, *plan.IsNull, *plan.In, *plan.Not:
		return testLevel
	case *plan.Let:
		return levelOf(e.Body)
	case *plan.AnyElement:
		return levelOf(e.Test)
	case *plan.Call:
		if e.Function.Kind == function.Operator && len(e.Args) == 2 {
			return max(testLevel, arithmeticLevels[e.Function.Name])
		}
	}
	return noLevel
}

func needsNoParentheses(parent, e plan.Expr, isFirst bool) bool {
	switch outer, inner := levelOf(parent), levelOf(e); {
	case inner == noLevel || outer == testLevel:
		return false
	case outer > testLevel:
		return inner > outer || (inner == outer && isFirst)
	default:
		return inner >= outer
	}
}
