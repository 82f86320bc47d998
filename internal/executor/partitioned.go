package executor

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/sort"
	"qserver/internal/plan"
)

// byPartition is Serial for an operator that treats the rows with equal keys apart from all others.
// Over a sort or an index scan by those keys it runs on all cores: start is then called for each morsel, from any
// goroutine.
func (b *builder) byPartition(
	input plan.Node, columns []*plan.Column, keys []plan.Expr,
	start func(*pipeline.Stream) (pipeline.ReaderFunc, error),
) pipeline.Source {
	n, ok := input.(*plan.Sort)
	if !ok && len(keys) > 0 && plan.PropertiesOf(input).KeepsTogether(keys) {
		return b.SerialByMorsel(b.build(input, columns), func() bool { return false }, start)
	}
	if !ok || len(keys) == 0 {
		return b.Serial(b.build(input, columns), start)
	}
	leading := leadingKeys(n.Keys, keys)
	sorter := sort.New(&b.Scope, n, pipeline.Demand{Columns: columns})
	sorted := b.counted(n, sorter)
	if leading == 0 {
		return b.Serial(sorted, start)
	}
	sorter.KeepTogether(leading)
	return b.SerialByMorsel(sorted, sorter.HasSpilled, start)
}

// leadingKeys returns how many of the first sort keys are just the given expressions, in any order, or else 0.
func leadingKeys(sortKeys []plan.SortKey, keys []plan.Expr) int {
	missing := slices.Clone(keys)
	for i, key := range sortKeys {
		isKey := func(e plan.Expr) bool { return plan.Equal(e, key.Value) }
		if !slices.ContainsFunc(keys, isKey) {
			break
		}
		if missing = slices.DeleteFunc(missing, isKey); len(missing) == 0 {
			return i + 1
		}
	}
	return 0
}
