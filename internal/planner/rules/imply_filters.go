package rules

import (
	"slices"

	"qserver/internal/plan"
)

// implyFilters adds to an OR over several tables what it implies for each alone:
//
//	(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)   =>   the same AND (a.x = 1 OR a.x = 3) AND (b.y = 2 OR b.y = 4)
//
// The new terms change nothing where they are, but can be pushed to the scans.
// They will meet rows that the OR did not, so they have no part that can fail.
func implyFilters(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		return mapConditions(n, func(condition plan.Expr) plan.Expr {
			var implied []plan.Expr
			for _, term := range plan.Conjuncts(condition) {
				if or, ok := term.(*plan.Or); ok {
					implied = append(implied, c.impliedBy(or, filterableInputs(n))...)
				}
			}
			if len(implied) == 0 {
				return condition
			}
			c.has |= derivedFilters
			return plan.AllOf(append(plan.Conjuncts(condition), implied...)...)
		})
	})
}

// filterableInputs returns the joined relations to which a term of n's condition could move.
func filterableInputs(n plan.Node) []plan.Node {
	var inputs []plan.Node
	switch n := n.(type) {
	case *plan.Filter:
		if _, ok := n.Input.(*plan.Join); ok {
			inputs = appendUnpadded(inputs, n.Input)
		}
	case *plan.Join:
		if dropsUnmatchedLeft(n.Kind) {
			inputs = appendUnpadded(inputs, n.Left)
		}
		if dropsUnmatchedRight(n.Kind) {
			inputs = appendUnpadded(inputs, n.Right)
		}
	}
	return inputs
}

func appendUnpadded(inputs []plan.Node, n plan.Node) []plan.Node {
	join, ok := n.(*plan.Join)
	if !ok {
		return append(inputs, n)
	}
	if !padsLeft(join.Kind) {
		inputs = appendUnpadded(inputs, join.Left)
	}
	if join.Kind == plan.InnerJoin || join.Kind == plan.RightJoin {
		inputs = appendUnpadded(inputs, join.Right)
	}
	return inputs
}

func (c *Context) impliedBy(or *plan.Or, inputs []plan.Node) []plan.Expr {
	if len(inputs) == 0 {
		return nil
	}
	arms, read := mapEach(or.Terms, c.termsOf), plan.FreeColumns(or)
	var implied []plan.Expr
	for _, input := range inputs {
		own := outputOf(input)
		if shared := len(own.among(read)); shared == 0 || shared == len(read) {
			continue
		}
		parts := mapEach(arms, func(arm []term) []term {
			return keep(arm, func(t term) bool {
				return t.isSafe() && len(t.columns) > 0 && len(own.among(t.columns)) == len(t.columns)
			})
		})
		if !slices.ContainsFunc(parts, func(part []term) bool { return len(part) == 0 }) {
			implied = append(implied,
				plan.AnyOf(mapEach(parts, func(part []term) plan.Expr { return plan.AllOf(exprsOf(part)...) })...))
		}
	}
	return implied
}
