package executor

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// sortUnlessInOrder is the source of a Sort that ExpectsOrder. A row can be passed on only once it is known that
// none before it is still to come, so each run begins by finding that out, in the cheapest way that tells:
//
//  1. Storage knows whether a column ascends through a whole table, and then it does through any of its rows.
//  2. Otherwise the keys alone are read, up to the first that is out of order. This sees through filters,
//     updates, deletes and computed keys, and holds no rows.
//
// If neither shows the rows to be in order, they are sorted.
func (b *builder) sortUnlessInOrder(n *plan.Sort, wanted demand) source {
	keys := make([]plan.Expr, len(n.Keys))
	for i, key := range n.Keys {
		keys[i] = key.Value
	}
	scan, column := storedOrigin(n.Input, keys[0])
	var keyRows source
	isInOrder := func() bool {
		if scan != nil && len(keys) == 1 && b.ascendsInStorage(scan.Table, column) {
			return true
		}
		if keyRows == nil && isRepeatable(n) {
			keyRows = b.computed(n.Input, demand{}, keys)
		}
		return keyRows != nil && b.ascends(keyRows, eval.TypesOf(keys))
	}
	sorted := func() source { return b.sort(n, wanted) }
	return &eitherSource{usual: b.buildFor(n.Input, wanted), useUsual: isInOrder, newOther: sorted}
}

// storedOrigin returns the scan whose order n keeps and the stored column that key is, or nil.
func storedOrigin(n plan.Node, key plan.Expr) (*plan.Scan, catalog.ColumnID) {
	for ; n != nil; n = plan.KeepsOrder(n) {
		switch n := n.(type) {
		case *plan.Project:
			if i := slices.Index(plan.AsExprs(n.Columns()), key); i >= 0 {
				key = plan.Bare(n.Assignments[i].Value)
			}
		case *plan.GapFill:
			return nil, 0
		case *plan.Scan:
			if id, ok := storedColumn(n, key); ok && n.Table.Partitioning == nil && vector.IsPlainInt(key.Type()) {
				return n, id
			}
		}
	}
	return nil, 0
}

func (b *builder) ascendsInStorage(table *catalog.Relation, column catalog.ColumnID) bool {
	b.run.storageMu.Lock()
	view := b.run.Storage.Table(table)
	b.run.storageMu.Unlock()
	return view.Ascends(column, b.run.check)
}

// isRepeatable reports whether a sort's input can be read twice, with the same rows in the same order and no effect.
func isRepeatable(n *plan.Sort) bool {
	leaf := n.Input
	for plan.KeepsOrder(leaf) != nil {
		leaf = plan.KeepsOrder(leaf)
	}
	locks := false
	plan.Walk(n, func(n plan.Node) {
		_, isLock := n.(*plan.Lock)
		locks = locks || isLock
	})
	switch leaf.(type) {
	case *plan.Scan, *plan.SharedScan:
		return !locks && !plan.IsVolatile(n)
	}
	return false
}

var errOutOfOrder = errors.New("the rows are out of order")

// ascends reports whether the rows of a source are in order. If reading them fails, it says no, and the sort
// then meets the same error.
func (b *builder) ascends(keys source, keyTypes []*types.Type) bool {
	checkers := newPerWorker(b, func() *orderChecker { return &orderChecker{types: keyTypes} })
	err := b.drain(keys, func(w *worker, position int, batch *vector.Batch) error {
		return checkers.get(w).add(position, batch)
	})
	if err != nil {
		return false
	}
	var runs []orderedRun
	for _, c := range checkers.made() {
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
		order := vector.Bit(a[i].Null) - vector.Bit(b[i].Null)
		if !a[i].Null && !b[i].Null {
			order = t.Compare(a[i], b[i])
		}
		if order != 0 {
			return order
		}
	}
	return 0
}
