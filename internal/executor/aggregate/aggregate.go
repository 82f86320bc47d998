// Package aggregate runs the operators that keep a hash table of groups: GROUP BY, DISTINCT, INTERSECT and EXCEPT.
//
// They spill in the same way. A table that is full takes no new key: rows of the groups that it has still update it,
// and the others go to partitions on disk, which are grouped later (overflow.go).
package aggregate

import (
	"math/bits"
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/scan"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// aggregation is the source of an Aggregate. Each worker groups its own rows.
// Few groups are then merged into one table. Many are divided into partitions,
// which are the morsels of the output: the worker that takes one merges it in a
// table that fits its cache, and puts it out at once.
type aggregation struct {
	*pipeline.Scope
	node    *plan.Aggregate
	input   pipeline.Source
	columns []*plan.Column
	started bool
	// bySeries says that each morsel of the input is grouped by itself; see series.go.
	bySeries bool
	// tally is nil unless block statistics may stand in for some of the input.
	tally *pipeline.Tally

	groupers pipeline.PerWorker[grouper]
	// tables are the workers' results. Without partitions there is one, and it is final.
	tables     []*groupTable
	partitions *hashtable.Partitions
	readers    pipeline.PerWorker[groupReader]

	file *spill.File
	// spilled is nil unless a table overflowed.
	spilled *spilledGroups
}

// New returns the source of all the columns of an Aggregate.
func New(scope *pipeline.Scope, n *plan.Aggregate, wanted pipeline.Demand) pipeline.Source {
	n = withoutSorts(scope, n)
	bySeries := n.IsBySeries()
	if inTwoSteps := deduplicateFirst(n); inTwoSteps != nil && !bySeries {
		n = inTwoSteps
	}
	a := &aggregation{
		Scope: scope, node: n, file: scope.Run.Files.NewFile(), tally: scan.TallyOf(n), bySeries: bySeries,
	}
	beneath := pipeline.Demand{Filters: pipeline.FiltersBeneath(n.Keys, wanted.Filters), Tally: a.tally}
	a.input, a.columns = scope.Inputs.Input(n.Input, beneath, plan.Exprs(n)...)
	if !bySeries && slices.ContainsFunc(n.Calls, isUnmergeable) {
		a.input = scope.InOrder(a.input)
	}
	a.groupers = pipeline.NewPerWorker(scope, a.newGrouper)
	a.readers = pipeline.NewPerWorker(scope, func() *groupReader {
		return &groupReader{aggregation: a, out: pipeline.NewBatch(n.Columns())}
	})
	return a
}

// withoutSorts returns the aggregate with those of its ordered-set calls that need no sort made plain ones.
func withoutSorts(scope *pipeline.Scope, n *plan.Aggregate) *plan.Aggregate {
	plain := *n
	plain.Calls = slices.Clone(n.Calls)
	for i, call := range n.Calls {
		if call.Function.NewUnsorted == nil || call.Function.NewUnsorted(callSite(scope, call)) == nil {
			continue
		}
		unsorted := *call.Function
		unsorted.IsOrderSensitive = false
		unsorted.NewAccumulator = func(*function.Call) function.Accumulator {
			return call.Function.NewUnsorted(callSite(scope, call))
		}
		plain.Calls[i].Function, plain.Calls[i].OrderBy = &unsorted, nil
	}
	return &plain
}

// isUnmergeable reports whether one accumulator must see all the rows of a call.
func isUnmergeable(call plan.AggregateCall) bool {
	return call.Distinct || len(call.OrderBy) > 0 || call.Function.IsOrderSensitive
}

// deduplicateFirst returns an aggregate that runs on all cores for one whose calls
// are all DISTINCT over the same arguments, and otherwise nil:
//
//	count(DISTINCT x) GROUP BY k   =>   count(x) GROUP BY k, over GROUP BY k, x
func deduplicateFirst(n *plan.Aggregate) *plan.Aggregate {
	if len(n.Calls) == 0 || slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool {
		return !call.Distinct || call.Filter != nil || len(call.OrderBy) > 0 || call.Function.IsOrderSensitive ||
			!slices.EqualFunc(call.Args, n.Calls[0].Args, plan.Equal) ||
			slices.ContainsFunc(call.Args, pipeline.IsVolatile)
	}) {
		return nil
	}
	inner := &plan.Aggregate{Input: n.Input, Keys: slices.Clone(n.Keys)}
	var args []plan.Expr
	for _, arg := range n.Calls[0].Args {
		column := &plan.Column{DataType: arg.Type()}
		inner.Keys, args = append(inner.Keys, plan.Assignment{Column: column, Value: arg}), append(args, column)
	}
	outer := &plan.Aggregate{Input: inner, Keys: plan.PassOn(plan.Assigned(n.Keys))}
	for _, call := range n.Calls {
		call.Distinct, call.Args = false, args
		outer.Calls = append(outer.Calls, call)
	}
	return outer
}

func (a *aggregation) Advance() (int, error) {
	if a.bySeries {
		return a.input.Advance()
	}
	if a.started {
		return a.advanceSpilled(), nil
	}
	a.started = true
	err := a.Drain(a.input, func(w *pipeline.Worker, _ int, batch *vector.Batch) error {
		return a.groupers.Get(w).add(batch)
	})
	if err != nil {
		return 0, err
	}
	groups, bytes := 0, 0
	var overflows []*overflow
	if len(a.groupers.Made()) == 0 {
		a.groupers.Get(pipeline.FirstWorker)
	}
	for _, g := range a.groupers.Made() {
		if err := g.finish(); err != nil {
			return 0, err
		}
		a.tables, groups, bytes = append(a.tables, g.table), groups+g.table.len(), bytes+g.table.size()
		if g.overflow != nil {
			overflows = append(overflows, g.overflow)
		}
	}
	if len(overflows) > 0 {
		return a.startSpilled(overflows)
	}
	// Merging copies groups, so wide ones are merged a few at a time.
	const fewGroups, groupsPerPartition, bytesPerPartition = 1 << 14, 1 << 14, 8 * vector.BatchBytes
	if len(a.tables) == 1 || (groups < fewGroups && (bytes < bytesPerPartition || len(a.node.Keys) == 0)) {
		return 1, a.mergeIntoFirst()
	}
	return a.partition(max(groups/groupsPerPartition, bytes/bytesPerPartition, 4*a.Workers)), nil
}

func (a *aggregation) mergeIntoFirst() error {
	for _, table := range a.tables[1:] {
		if err := a.tables[0].merge(table, vector.AllRows(table.len())); err != nil {
			return err
		}
	}
	return nil
}

// partition divides the groups into at least so many parts, and returns how many.
func (a *aggregation) partition(parts int) int {
	const mostParts = 1 << 12
	parts = min(1<<bits.Len(uint(parts-1)), mostParts)
	groups := lists.Map(a.tables, func(table *groupTable) *hashtable.Groups { return table.groups })
	a.partitions = hashtable.Partition(groups, parts, a.ForEach)
	return parts
}

func (a *aggregation) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	r := a.readers.Get(w)
	r.worker, r.part, r.table, r.pending = w, morsel, nil, r.pending[:0]
	if a.spilled != nil && !a.spilled.waiting {
		r.pending = append(r.pending, a.spilled.parts[morsel])
	}
	return r
}

func (a *aggregation) Rewind() {
	a.input.Rewind()
	for _, g := range a.groupers.Made() {
		g.reset()
	}
	for _, r := range a.readers.Made() {
		if r.merged != nil {
			r.merged.reset()
		}
		if r.regrouper != nil {
			r.regrouper.reset()
		}
	}
	// A subplan that will run again keeps its compiled expressions, and its buffers with them.
	if !a.Repeated {
		a.groupers.Clear()
		a.readers.Clear()
	}
	if a.file.Clear(); a.tally != nil {
		a.tally.Counts = nil
	}
	a.started, a.tables, a.partitions, a.spilled = false, nil, nil, nil
}

// groupReader puts out the groups of one morsel.
type groupReader struct {
	aggregation *aggregation
	worker      *pipeline.Worker
	part        int
	// table has the morsel's groups, once the first is asked for. It is merged for a partition.
	table, merged *groupTable
	pipeline.RowRange
	// groupBytes is the mean size of a group's states in the table.
	groupBytes int
	out        *vector.Batch

	// pending is the rest of a morsel that was spilled, which regrouper takes a part at a time.
	pending   []groupPart
	regrouper *grouper
	blocks    pipeline.BlockReader
}

func (r *groupReader) load() error {
	if len(r.pending) > 0 {
		return r.loadSpilled()
	}
	a := r.aggregation
	if a.bySeries {
		return r.loadMorsel()
	}
	if r.table = a.tables[0]; a.partitions == nil {
		return nil
	}
	if r.merged == nil {
		r.merged = a.newGroupTable()
	}
	r.table = r.merged
	r.table.reset()
	for i, table := range a.tables {
		if err := r.table.merge(table, a.partitions.Groups(i, r.part)); err != nil {
			return err
		}
	}
	return nil
}

func (r *groupReader) Next() (*vector.Batch, error) {
	for r.table == nil || (r.Start == r.End && len(r.pending) > 0) {
		if err := r.load(); err != nil {
			return nil, err
		}
		r.RowRange, r.groupBytes = pipeline.RowRange{End: r.table.len()}, r.table.stateSize()/max(r.table.len(), 1)
	}
	start, end := r.Take(min(r.aggregation.Run.BatchRows, vector.BatchBytes/(r.groupBytes+1)+1))
	if start == end {
		return nil, nil
	}
	if err := r.table.results(start, end, r.out); err != nil {
		return nil, err
	}
	if tally := r.aggregation.tally; tally != nil {
		for i, count := range tally.Counts {
			if count > 0 {
				r.out.Columns[i].Flatten().Words[0] += count
			}
		}
	}
	return r.out, nil
}
