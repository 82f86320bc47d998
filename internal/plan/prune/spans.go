package prune

import (
	"qserver/internal/catalog/partition"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// within returns the values of the key for which a call of a function with Spans is true.
func (a keyAnalysis) within(call *plan.Call) partition.Set {
	t := a.order
	if a.Context == nil || !a.isKey(call.Args[0]) {
		return partition.Anything(t)
	}
	set, err := call.Function.Spans(a.Context)
	if err != nil {
		return partition.Anything(t)
	}
	parts := []partition.Set{partition.Nothing(t)}
	for _, each := range set.Spans {
		parts = append(parts, partition.Intersection(
			partition.Where(t, types.GreaterOrEqual, types.IntValue(each.Low)),
			partition.Where(t, types.LessOrEqual, types.IntValue(each.High))))
	}
	if set.Null {
		parts = append(parts, partition.Where(t, types.NotDistinct, types.Null()))
	}
	return partition.Union(parts...)
}
