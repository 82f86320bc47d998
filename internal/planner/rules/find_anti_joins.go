package rules

import (
	"slices"

	"qserver/internal/plan"
)

// findAntiJoins recognises the outer join that is written to find rows with no match:
//
//	a LEFT JOIN b ON a.k = b.k WHERE b.k IS NULL   =>   a ANTI JOIN b ON a.k = b.k
//
// The tested column cannot be NULL in a match, because the condition rejects
// that or the column is NOT NULL. So only the padded rows pass.
func findAntiJoins(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		filter, ok := n.(*plan.Filter)
		if !ok {
			return n
		}
		join, ok := filter.Input.(*plan.Join)
		if !ok || (join.Kind != plan.LeftJoin && join.Kind != plan.RightJoin) {
			return n
		}
		join = asLeftJoin(join)
		tests, rest := partition(plan.Conjuncts(filter.Condition), func(term plan.Expr) bool {
			return holdsOnlyIfPadded(term, join)
		})
		if len(tests) == 0 {
			return n
		}
		return filtered(c.antiJoin(join), rest...)
	})
}

func holdsOnlyIfPadded(term plan.Expr, join *plan.Join) bool {
	test, ok := term.(*plan.IsNull)
	if !ok {
		return false
	}
	column, ok := test.Arg.(*plan.Column)
	return ok && slices.Contains(join.Right.Columns(), column) &&
		((&nullSide{columns: setOf(column)}).rejects(join.Condition) || isNeverNull(join.Right, column))
}

// antiJoin returns the padded rows of a left join. A projection takes over the
// right side's columns, as NULLs, so that side gets fresh ones.
func (c *Context) antiJoin(n *plan.Join) plan.Node {
	padded := n.Right.Columns()
	right := plan.Clone(plan.Arm{Input: n.Right, From: padded}, &c.statement.Source)
	anti := withInputs(n, n.Left, right.Input)
	anti.Kind, anti.Condition = plan.AntiJoin, armDefinitions(padded, right).into(n.Condition)
	return extended(anti, mapEach(padded, func(column *plan.Column) plan.Assignment {
		return plan.Assignment{Column: column, Value: plan.NullConst(column.DataType)}
	})...)
}
