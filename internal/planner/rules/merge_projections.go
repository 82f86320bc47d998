package rules

import (
	"maps"
	"slices"

	"qserver/internal/plan"
)

// mergeProjections folds a projection into the projection or aggregate above it, and lifts one over a join:
//
//	(SELECT k, 1 / x AS y FROM a) JOIN b USING (k)   =>   SELECT k, 1 / x AS y, ... FROM a JOIN b USING (k)
//
// Joins that views and USING keys kept apart then form one tree that can be
// reordered. As in PostgreSQL, 1 / x is computed only for the rows that match.
func mergeProjections(c *Context, root plan.Node) plan.Node { return bottomUp(root, c.mergeInto) }

func (c *Context) mergeInto(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Project, *plan.Aggregate:
		project, ok := plan.Inputs(n)[0].(*plan.Project)
		if !ok || c.callsVolatile(project) {
			return n
		}
		defined := definitionsOf(project.Assignments)
		if !defined.canMoveInto(plan.Exprs(n)...) {
			return n
		}
		c.noteSubstitution(defined)
		return withInput(plan.MapExprs(n, defined.into), project.Input)
	case *plan.Join:
		return c.liftProjections(n)
	}
	return n
}

// noteSubstitution asks for another folding if more than columns are being put in place of columns.
func (c *Context) noteSubstitution(defined definitions) {
	for _, value := range defined {
		if !is[*plan.Column](value) {
			c.has |= substitutions
		}
	}
}

func (c *Context) liftProjections(n *plan.Join) plan.Node {
	lifted := definitions{}
	lift := func(input plan.Node, padded bool) plan.Node {
		project, ok := input.(*plan.Project)
		if !ok || !c.canLift(project, n, padded) {
			return input
		}
		maps.Copy(lifted, definitionsOf(project.Assignments))
		return project.Input
	}
	left := n.Left
	if !n.Lateral {
		left = lift(left, padsLeft(n.Kind))
	}
	right := lift(n.Right, padsRight(n.Kind))
	if left == n.Left && right == n.Right {
		return withoutOneRow(n)
	}
	c.noteSubstitution(lifted)
	join := plan.MapExprs(withInputs(n, left, right), lifted.into).(*plan.Join)
	return &plan.Project{
		Input: withoutOneRow(join), Assignments: mapEach(n.Columns(), func(column *plan.Column) plan.Assignment {
			return plan.Assignment{Column: column, Value: lifted.into(column)}
		}),
	}
}

func (c *Context) canLift(project *plan.Project, join *plan.Join, padded bool) bool {
	defined := definitionsOf(project.Assignments)
	if c.callsVolatile(project) || !defined.canCopyInto(plan.Exprs(join)...) {
		return false
	}
	_, overJoin := project.Input.(*plan.Join)
	input := outputOf(project.Input)
	return all(project.Assignments, func(a plan.Assignment) bool {
		// A join may repeat rows, so what is safe and in no one's way is best computed beneath it.
		worthwhile := isTrivial(a.Value) || overJoin || isOneRow(project.Input) || canFail(a.Value)
		return worthwhile && (!padded || isNullWhenPadded(a.Value, input))
	})
}

// isNullWhenPadded reports whether e gives NULL, and calls nothing, when its input is all NULLs.
func isNullWhenPadded(e plan.Expr, input columnSet) bool {
	switch e := e.(type) {
	case *plan.Column:
		return input.has(e)
	case *plan.Call:
		varying := keep(e.Args, func(arg plan.Expr) bool { return !isInvariant(arg) })
		return isStrict(e) && len(varying) > 0 &&
			all(varying, func(arg plan.Expr) bool { return isNullWhenPadded(arg, input) })
	}
	return false
}

// withoutOneRow drops the input that is left of a joined SELECT without FROM.
func withoutOneRow(n *plan.Join) plan.Node {
	if n.Kind != plan.InnerJoin {
		return n
	}
	inputs := plan.Inputs(n)
	if i := slices.IndexFunc(inputs, isOneRow); i >= 0 {
		return filtered(inputs[1-i], plan.Conjuncts(n.Condition)...)
	}
	return n
}
