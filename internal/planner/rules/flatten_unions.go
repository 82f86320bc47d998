package rules

import (
	"slices"

	"qserver/internal/plan"
)

// flattenUnions makes one union of a chain of them:
//
//	(a UNION b) UNION c   =>   SELECT DISTINCT * FROM (a UNION ALL b UNION ALL c)
//
// Each row then passes through one operator, and is hashed once, however long the chain.
func flattenUnions(_ *Context, root plan.Node) plan.Node { return flatten(root) }

func flatten(n plan.Node) plan.Node {
	if union, ok := n.(*plan.Append); ok {
		return flatUnion(union, false)
	}
	if distinct, union := asDistinctUnion(n); union != nil {
		return withInput(distinct, flatUnion(union, true))
	}
	return plan.MapInputs(n, flatten)
}

// asDistinctUnion recognises a UNION without ALL.
func asDistinctUnion(n plan.Node) (*plan.Aggregate, *plan.Append) {
	distinct, ok := n.(*plan.Aggregate)
	if !ok || len(distinct.Calls) > 0 || len(distinct.Keys) == 0 {
		return nil, nil
	}
	union, ok := distinct.Input.(*plan.Append)
	if !ok || !all(distinct.Keys, func(key plan.Assignment) bool { return is[*plan.Column](key.Value) }) {
		return nil, nil
	}
	return distinct, union
}

func flatUnion(n *plan.Append, distinct bool) plan.Node {
	union := *n
	union.Arms = nil
	for _, arm := range n.Arms {
		union.Arms = appendArms(union.Arms, arm, distinct)
	}
	return &union
}

// appendArms adds an arm, or those of the union that it is. distinct says that duplicates are dropped above.
func appendArms(arms []plan.Arm, arm plan.Arm, distinct bool) []plan.Arm {
	switch n := arm.Input.(type) {
	case *plan.Project:
		if _, union := asDistinctUnion(n.Input); union != nil || isAppend(n.Input) {
			if from, ok := sourcesOf(arm.From, n.Assignments); ok && len(from) >= len(n.Assignments) {
				return appendArms(arms, plan.Arm{Input: n.Input, From: from}, distinct)
			}
		}
	case *plan.Aggregate:
		if _, union := asDistinctUnion(n); union != nil && distinct {
			if from, ok := sourcesOf(arm.From, n.Keys); ok {
				return appendArms(arms, plan.Arm{Input: union, From: from}, distinct)
			}
		}
	case *plan.Append:
		positions := mapEach(arm.From, func(column *plan.Column) int { return slices.Index(n.Output, column) })
		for _, inner := range n.Arms {
			arms = appendArms(arms, plan.Arm{Input: inner.Input, From: pick(inner.From, positions)}, distinct)
		}
		return arms
	}
	return append(arms, plan.Arm{Input: flatten(arm.Input), From: arm.From})
}

func isAppend(n plan.Node) bool {
	_, ok := n.(*plan.Append)
	return ok
}

// sourcesOf returns the input columns that some assignments rename to columns, if renaming is all that they do.
func sourcesOf(columns []*plan.Column, assignments []plan.Assignment) ([]*plan.Column, bool) {
	if !all(assignments, func(a plan.Assignment) bool {
		return is[*plan.Column](a.Value) && a.Value.Type().Is(a.Column.DataType)
	}) {
		return nil, false
	}
	defined := definitionsOf(assignments)
	sources := columnsAmong(mapEach(plan.AsExprs(columns), defined.into))
	return sources, len(sources) == len(columns)
}
