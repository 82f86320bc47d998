package sort

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/scan"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// UnlessInOrder is the source of a Sort that ExpectsOrder. A row can be passed on only once it is known that
// none before it is still to come, so each run begins by finding that out, in the cheapest way that tells:
//
//  1. Storage knows whether a column ascends through a whole table, and then it does through any of its rows.
//  2. Otherwise the keys alone are read, up to the first that is out of order. This sees through filters,
//     updates, deletes and computed keys, and holds no rows.
//
// If neither shows the rows to be in order, they are sorted.
func UnlessInOrder(scope *pipeline.Scope, n *plan.Sort, wanted pipeline.Demand) pipeline.Source {
	keys := lists.Map(n.Keys, func(key plan.SortKey) plan.Expr { return key.Value })
	var keyRows pipeline.Source
	isInOrder := func() bool {
		if len(keys) == 1 && scan.AscendsInStorage(scope.Run, n.Input, keys[0]) {
			return true
		}
		if keyRows == nil && isRepeatable(n) {
			keyRows = scope.Inputs.ComputedInFull(n.Input, pipeline.Demand{}, keys)
		}
		return keyRows != nil && ascends(scope, keyRows, eval.TypesOf(keys))
	}
	sorted := func() pipeline.Source { return New(scope, n, wanted) }
	return &pipeline.Either{Usual: scope.Inputs.BuildFor(n.Input, wanted), UseUsual: isInOrder, NewOther: sorted}
}

// isRepeatable reports whether a sort's input can be read twice, with the same rows in the same order and no effect.
func isRepeatable(n *plan.Sort) bool {
	leaf := n.Input
	for plan.KeepsOrder(leaf) != nil {
		leaf = plan.KeepsOrder(leaf)
	}
	switch leaf.(type) {
	case *plan.Scan, *plan.SharedScan:
		return !plan.WritesOrLocks(n) && !plan.IsVolatile(n)
	}
	return false
}

var errOutOfOrder = errors.New("the rows are out of order")

// ascends reports whether the rows of a source are in order. If reading them fails, it says no, and the sort
// then meets the same error.
func ascends(scope *pipeline.Scope, keys pipeline.Source, keyTypes []*types.Type) bool {
	checkers := pipeline.NewPerWorker(scope, func() *orderChecker { return &orderChecker{types: keyTypes} })
	err := scope.Drain(keys, func(w *pipeline.Worker, position int, batch *vector.Batch) error {
		return checkers.Get(w).add(position, batch)
	})
	if err != nil {
		return false
	}
	var runs []orderedRun
	for _, c := range checkers.Made() {
		runs = append(runs, c.runs...)
	}
	slices.SortFunc(runs, func(a, b orderedRun) int { return cmp.Compare(a.position, b.position) })
	for i := 1; i < len(runs); i++ {
		if compareKeys(keyTypes, runs[i-1].last, runs[i].first) > 0 {
			return false
		}
	}
	return true
}

// orderedRun is a morsel whose rows are in order, with the keys at its ends.
type orderedRun struct {
	position    int
	first, last []types.Value
}

// orderChecker checks the order within each morsel that one worker reads.
type orderChecker struct {
	types       []*types.Type
	runs        []orderedRun
	words       []int64
	left, right []types.Value
}

func (c *orderChecker) add(position int, batch *vector.Batch) error {
	batch.Flatten()
	if len(c.runs) == 0 || c.runs[len(c.runs)-1].position != position {
		first := keptRow(batch, 0)
		c.runs = append(c.runs, orderedRun{position: position, first: first, last: first})
	}
	run := &c.runs[len(c.runs)-1]
	c.right = batch.Row(0, c.right)
	if compareKeys(c.types, run.last, c.right) > 0 || !c.isInOrder(batch) {
		return errOutOfOrder
	}
	run.last = keptRow(batch, batch.Rows-1)
	return nil
}

func (c *orderChecker) isInOrder(batch *vector.Batch) bool {
	var words []int64
	if leading := batch.Columns[0]; leading.Nulls == nil {
		words = leading.OrderedWords(&c.words)
	}
	if words != nil && len(c.types) == 1 {
		return slices.IsSorted(words)
	}
	for row := 1; row < batch.Rows; row++ {
		if words != nil && words[row-1] < words[row] {
			continue
		}
		c.left, c.right = batch.Row(row-1, c.left), batch.Row(row, c.right)
		if compareKeys(c.types, c.left, c.right) > 0 {
			return false
		}
	}
	return true
}

// keptRow returns the values of a row, which outlive its batch.
func keptRow(batch *vector.Batch, row int) []types.Value {
	values := batch.Row(row, nil)
	for i := range values {
		values[i].Bytes = strings.Clone(values[i].Bytes)
	}
	return values
}

// compareKeys orders two rows by ascending keys, with NULLs last.
func compareKeys(keyTypes []*types.Type, a, b []types.Value) int {
	for i, t := range keyTypes {
		if order := t.CompareNullsLast(a[i], b[i]); order != 0 {
			return order
		}
	}
	return 0
}
