package rules

import (
	"math"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// pushLimits has fewer rows computed for a LIMIT. It moves beneath a projection,
// which it also lifts over a sort, and is copied to the inputs of which each row gives at least one:
//
//	SELECT f(x) FROM t ORDER BY y LIMIT 5   =>   SELECT f(x) FROM (SELECT x FROM t ORDER BY y LIMIT 5)
//	a LEFT JOIN b LIMIT 5 OFFSET 2          =>   (a LIMIT 7) LEFT JOIN b LIMIT 5 OFFSET 2
//
// It passes nothing else: FILL and windows look at the rows beyond it.
func pushLimits(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		if limit, ok := n.(*plan.Limit); ok && limit.Ties == nil && limit.Count != nil {
			return c.pushLimit(limit)
		}
		return n
	})
}

func (c *Context) pushLimit(limit *plan.Limit) plan.Node {
	over := func(input plan.Node) plan.Node { return c.pushLimit(withInput(limit, input).(*plan.Limit)) }
	switch n := limit.Input.(type) {
	case *plan.Project:
		// A volatile call is made for the skipped rows too.
		if limit.Offset == nil || !c.callsVolatile(n) {
			return withInput(n, over(n.Input))
		}
	case *plan.Barrier:
		return withInput(n, over(n.Input))
	case *plan.Sort:
		if project, ok := n.Input.(*plan.Project); ok && !c.callsVolatile(project) {
			return deferProjection(limit, n, project)
		}
	case *plan.Append:
		return withInput(limit, plan.MapInputs(n, func(arm plan.Node) plan.Node { return c.limitedFor(limit, arm) }))
	case *plan.Join:
		if n.Kind == plan.LeftJoin {
			return withInput(limit, withInputs(n, c.limitedFor(limit, n.Left), n.Right))
		}
	}
	return limit
}

// limitedFor returns as many rows of input as a limit above it can read.
func (c *Context) limitedFor(limit *plan.Limit, input plan.Node) plan.Node {
	count, known := rowCount(limit.Count)
	offset, skips := rowCount(limit.Offset)
	if !known || (limit.Offset != nil && !skips) || count > math.MaxInt64-offset || hasAtMostOneRow(input) {
		return input
	}
	return c.pushLimit(&plan.Limit{Input: input, Count: int8Const(count + offset)})
}

func int8Const(n int64) *plan.Const {
	return &plan.Const{Value: types.IntValue(n), DataType: types.Int8}
}

// deferProjection computes what the sort does not read after the limit.
func deferProjection(limit *plan.Limit, sort *plan.Sort, project *plan.Project) plan.Node {
	var keys columnSet
	for _, key := range sort.Keys {
		keys.add(plan.FreeColumns(key.Value)...)
	}
	early, late := partition(project.Assignments, func(a plan.Assignment) bool {
		return keys.has(a.Column) || isTrivial(a.Value)
	})
	if len(late) == 0 {
		return limit
	}
	above := append(plan.PassOn(plan.Assigned(early)), late...)
	values := mapEach(late, func(a plan.Assignment) plan.Expr { return a.Value })
	beneath := passingOn(&plan.Project{Input: project.Input, Assignments: early}, values)
	return &plan.Project{Input: withInput(limit, withInput(sort, beneath)), Assignments: above}
}

// passingOn returns a projection that also puts out the input columns that some expressions read.
func passingOn(project *plan.Project, readers []plan.Expr) *plan.Project {
	input, output := outputOf(project.Input), outputOf(project)
	wider := &plan.Project{Input: project.Input, Assignments: append([]plan.Assignment(nil), project.Assignments...)}
	for _, reader := range readers {
		for _, column := range input.among(plan.FreeColumns(reader)) {
			if !output.has(column) {
				output.add(column)
				wider.Assignments = append(wider.Assignments, plan.Assignment{Column: column, Value: column})
			}
		}
	}
	return wider
}
