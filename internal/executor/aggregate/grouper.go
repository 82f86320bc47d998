package aggregate

import (
	"cmp"
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/sort"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
	"qserver/internal/vector/radix"
)

// groupTable has some groups, and the state of each call for each of them.
type groupTable struct {
	// groups is nil where there are no keys, and so always one group.
	groups       *hashtable.Groups
	accumulators []function.Accumulator
	// memory holds the bytes, counted in reserved, that the table took while it could still spill.
	// growth holds what it has taken since, which fails at the memory limit.
	memory, growth memory.Reservation
	reserved       int
	picker         vector.Picker
}

func (a *aggregation) newGroupTable() *groupTable {
	t := &groupTable{memory: a.Run.Account.Reserve(), growth: a.Run.Account.Reserve()}
	if len(a.node.Keys) > 0 {
		t.groups = hashtable.NewGroups(eval.TypesOf(plan.Assigned(a.node.Keys)))
	}
	for _, call := range a.node.Calls {
		t.accumulators = append(t.accumulators, call.Function.NewAccumulator(callSite(a.Scope, call)))
	}
	t.reset()
	return t
}

func callSite(scope *pipeline.Scope, call plan.AggregateCall) *function.Call {
	site := scope.Eval.CallOf(call.Args, call.Output.DataType)
	for _, key := range call.OrderBy {
		site.Order = append(site.Order, key.Direction)
	}
	return site
}

func (t *groupTable) len() int {
	if t.groups == nil {
		return 1
	}
	return t.groups.Len()
}

func (t *groupTable) reset() {
	if t.groups != nil {
		t.groups.Reset()
	}
	for _, accumulator := range t.accumulators {
		accumulator.Reset()
		accumulator.Grow(t.len())
	}
	t.reserveAnyway(0)
}

// reserveAnyway records the hash table's size, even past the memory limit.
func (t *groupTable) reserveAnyway(bytes int) {
	t.reserved = bytes
	t.memory.Set(bytes)
	t.growth.Release()
}

// assign returns the group of each row, or nil if there are no keys.
func (t *groupTable) assign(keys *vector.Batch) []int32 {
	if t.groups == nil {
		return nil
	}
	ids := t.groups.Assign(keys)
	for _, accumulator := range t.accumulators {
		accumulator.Grow(t.groups.Len())
	}
	return ids
}

func (t *groupTable) size() (bytes int) {
	if t.groups != nil {
		bytes = t.groups.Size()
	}
	// A state is copied when it grows and when it is put out, which matters where the groups are few and huge.
	states := t.stateSize()
	return bytes + states + states/max(t.len(), 1)
}

func (t *groupTable) stateSize() (bytes int) {
	for _, accumulator := range t.accumulators {
		bytes += accumulator.Size()
	}
	return bytes
}

// account brings the reservation up to date, where spilling would not help.
func (t *groupTable) account() error {
	if err := pipeline.CheckRowCount(t.len()); err != nil {
		return err
	}
	return t.growth.Resize(max(t.size()-t.reserved, 0))
}

// merge adds some of the groups of another table, which it only reads.
func (t *groupTable) merge(other *groupTable, groups []int32) error {
	for from := range slices.Chunk(groups, vector.BatchRows) {
		to := from
		if t.groups != nil {
			to = t.assign(t.picker.Pick(other.groups.Keys(), from))
		}
		for i, accumulator := range t.accumulators {
			if err := accumulator.Merge(other.accumulators[i], from, to); err != nil {
				return err
			}
		}
	}
	return t.account()
}

// results puts the keys and the calls' results of some groups in out.
func (t *groupTable) results(start, end int, out *vector.Batch) error {
	keys := len(out.Columns) - len(t.accumulators)
	out.Rows = end - start
	for i, key := range out.Columns[:keys] {
		key.Slice(t.groups.Keys().Columns[i], start, end)
	}
	for i, result := range out.Columns[keys:] {
		result.Reset(out.Rows)
		if err := t.accumulators[i].Result(start, result); err != nil {
			return err
		}
	}
	return nil
}

// grouper feeds one worker's batches to its table.
type grouper struct {
	aggregation *aggregation
	table       *groupTable
	// values computes the keys, and the arguments of the calls that have no FILTER: width columns in all.
	values *pipeline.Projector
	width  int
	keys   *pipeline.ColumnChoice
	feeds  []*callFeed
	// filters is set if a call has a FILTER, and so reads the input's own columns.
	filters bool

	// overflow is nil until the table is full. level is how many times its rows have been partitioned.
	overflow *overflow
	level    int
	spilled  vector.Batch
	pickers  [3]vector.Picker
}

func (a *aggregation) newGrouper() *grouper {
	g := &grouper{aggregation: a, table: a.newGroupTable()}
	var exprs pipeline.ExprList
	var keys []int
	for _, key := range a.node.Keys {
		keys = append(keys, pipeline.AddExprs(&exprs, key.Value)...)
	}
	for i, call := range a.node.Calls {
		g.feeds = append(g.feeds, a.newCallFeed(call, g.table.accumulators[i], &exprs))
		g.filters = g.filters || call.Filter != nil
	}
	g.values, g.width, g.keys = a.NewProjector(exprs, a.columns), len(exprs), pipeline.Choose(keys)
	return g
}

func (g *grouper) add(in *vector.Batch) error {
	if err := g.values.Push(in); err != nil {
		return err
	}
	for {
		values, err := g.values.Next()
		if values == nil {
			return err
		}
		if err := g.addValues(g.values.SourceOf(values, &g.pickers[2]), values); err != nil {
			return err
		}
		if err := g.aggregation.Run.Check(); err != nil {
			return err
		}
	}
}

func (g *grouper) addValues(in, values *vector.Batch) error {
	if g.overflow != nil {
		return g.divert(in, values)
	}
	t := g.table
	if err := g.feed(in, values, t.assign(g.keys.Of(values))); err != nil {
		return err
	}
	if t.groups == nil {
		return t.account()
	}
	// What the calls hold apart from the table grows with its groups, so it counts towards closing it.
	size, apart := t.size(), 0
	for _, feed := range g.feeds {
		apart += feed.size()
	}
	if t.reserveAnyway(size); !t.memory.HasRoomBeside(apart) || t.len() > pipeline.MostRows/2 {
		g.overflow = newOverflow(g.aggregation.Run, t.groups, g.aggregation.file, g.level)
		t.reserveAnyway(t.size())
	}
	return nil
}

func (g *grouper) feed(in, values *vector.Batch, groups []int32) error {
	for _, feed := range g.feeds {
		if err := feed.add(in, values, groups); err != nil {
			return err
		}
	}
	return nil
}

func (g *grouper) finish() error {
	g.values.Release()
	for _, feed := range g.feeds {
		if err := feed.finish(); err != nil {
			return err
		}
	}
	return g.table.account()
}

func (g *grouper) reset() {
	g.table.reset()
	g.overflow = nil
	for _, feed := range g.feeds {
		feed.reset()
	}
}

// callFeed takes rows to the accumulator of one call, through its FILTER, its
// strictness, its DISTINCT and its ORDER BY.
type callFeed struct {
	*pipeline.Scope
	accumulator function.Accumulator
	strict      bool
	// filter is nil without FILTER. With it, filtered computes the call's values for just the rows that pass.
	filter   *eval.Predicate
	filtered *eval.Projection
	// values picks the arguments, of which there are so many, and then the sort keys.
	values    *pipeline.ColumnChoice
	arguments int

	// seen has the groups and arguments so far, for DISTINCT.
	seen   *hashtable.Groups
	memory memory.Reservation
	// unseen is nil until seen is full, and then takes its rows, which have been partitioned level times, to file.
	unseen *overflow
	level  int
	file   *spill.File
	// held has the rows that wait to be sorted. These and seen's rows are tagged: their group comes first.
	held        *pipeline.RowList
	order       sort.Keys
	taggedTypes []*types.Type
	tagged      vector.Batch

	groups, complete []int32
	pickers          [3]vector.Picker
}

func (a *aggregation) newCallFeed(
	call plan.AggregateCall, accumulator function.Accumulator, shared *pipeline.ExprList,
) *callFeed {
	f := &callFeed{
		Scope: a.Scope, file: a.file, accumulator: accumulator, strict: !call.Function.SeesNulls,
		arguments: len(call.Args), memory: a.Run.Account.Reserve(),
	}
	exprs := slices.Clone(call.Args)
	f.order = sort.Keys{Positions: []int{0}, Directions: []function.Direction{{}}}
	for _, key := range sortKeysOf(call) {
		exprs = append(exprs, key.Value)
		f.order.Positions = append(f.order.Positions, len(exprs))
		f.order.Directions = append(f.order.Directions, key.Direction)
	}
	f.taggedTypes = append([]*types.Type{types.Int4}, eval.TypesOf(exprs)...)
	if len(exprs) > f.arguments {
		f.held = a.NewRowList(radix.BytesPerRow)
	}
	if call.Distinct {
		f.seen = hashtable.NewGroups(f.taggedTypes[:1+f.arguments])
	}
	if call.Filter == nil {
		f.values = pipeline.Choose(pipeline.AddExprs(shared, exprs...))
		return f
	}
	var own pipeline.ExprList
	f.values = pipeline.Choose(pipeline.AddExprs(&own, exprs...))
	f.filter, f.filtered = a.Eval.NewPredicate(call.Filter, a.columns), a.Eval.NewProjection(own, a.columns)
	return f
}

// sortKeysOf returns the order in which a call gets its rows, if that is not the
// input's. PostgreSQL sorts for DISTINCT, and array_agg(DISTINCT x) is relied on to show it.
func sortKeysOf(call plan.AggregateCall) []plan.SortKey {
	keys := slices.Clip(call.OrderBy)
	if call.Distinct && call.Function.IsOrderSensitive {
		for _, arg := range call.Args {
			keys = append(keys, plan.SortKey{Value: arg})
		}
	}
	return keys
}

func (f *callFeed) add(in, values *vector.Batch, groups []int32) error {
	if f.filter == nil {
		return f.addPassed(values, groups)
	}
	rows, err := f.filter.Select(in)
	for len(rows) > 0 && err == nil {
		if values, err = f.filtered.EvalFirst(in, rows); err != nil {
			return err
		}
		err = cmp.Or(f.addPassed(values, f.groupsOf(groups, rows[:values.Rows])), f.Run.Check())
		rows = rows[values.Rows:]
	}
	return err
}

// addPassed takes the values of rows that passed the FILTER.
func (f *callFeed) addPassed(values *vector.Batch, groups []int32) error {
	values = f.values.Of(values).Flatten()
	if f.strict {
		rows := vector.SelectNotNull(values.Columns[:f.arguments], vector.AllRows(values.Rows), &f.complete)
		if len(rows) < values.Rows {
			values, groups = f.pickers[0].Pick(values, rows).Flatten(), f.groupsOf(groups, rows)
		}
	}
	switch {
	case values.Rows == 0:
		return nil
	case f.seen == nil && f.held == nil:
		return f.accumulator.Update(groups, values.Columns, values.Rows)
	}
	return f.addTagged(f.tag(values, groups))
}

func (f *callFeed) groupsOf(groups, rows []int32) []int32 {
	if groups == nil {
		return nil
	}
	return vector.Gather(&f.groups, groups, rows)
}

func (f *callFeed) tag(values *vector.Batch, groups []int32) *vector.Batch {
	if f.tagged.Columns == nil {
		f.tagged.Columns = []*vector.Vector{vector.New(types.Int4)}
	}
	f.tagged.Rows, f.tagged.Columns = values.Rows, append(f.tagged.Columns[:1], values.Columns...)
	tags := f.tagged.Columns[0]
	tags.Reset(values.Rows)
	clear(tags.Words)
	for row, group := range groups {
		tags.Words[row] = int64(group)
	}
	return &f.tagged
}

func (f *callFeed) addTagged(tagged *vector.Batch) error {
	if f.seen != nil {
		keys := &vector.Batch{Columns: tagged.Columns[:1+f.arguments], Rows: tagged.Rows}
		if f.unseen != nil {
			_, _, err := f.unseen.divert(keys, tagged)
			return err
		}
		f.seen.Assign(keys)
		tagged = f.pickers[1].Select(tagged, f.seen.Fresh())
		if !f.memory.Fits(f.seen.Size()) || f.seen.Len() > pipeline.MostRows/2 {
			f.unseen = newOverflow(f.Run, f.seen, f.file, f.level)
		}
		if tagged.Rows == 0 {
			return nil
		}
	}
	if f.held != nil {
		f.held.Add(0, tagged)
		return f.held.Reserve()
	}
	return f.update(tagged)
}

func (f *callFeed) update(tagged *vector.Batch) error {
	groups := vector.Sized(&f.groups, tagged.Rows)
	for row, group := range tagged.Flatten().Columns[0].Words {
		groups[row] = int32(group)
	}
	return f.accumulator.Update(groups, tagged.Columns[1:1+f.arguments], tagged.Rows)
}

// finish sorts and feeds the rows that were held.
func (f *callFeed) finish() error {
	defer f.reset()
	if err := f.addUnseen(); err != nil || f.held == nil {
		return err
	}
	rows, order, err := f.order.SortLists(f.taggedTypes, []*pipeline.RowList{f.held}, &f.memory, f.ForEach)
	for ; len(order) > 0 && err == nil; order = order[min(len(order), f.Run.BatchRows):] {
		if err = f.Run.Check(); err == nil {
			err = f.update(f.pickers[2].Pick(rows, order[:min(len(order), f.Run.BatchRows)]))
		}
	}
	return err
}

// size returns the bytes that the feed has reserved.
func (f *callFeed) size() (bytes int) {
	if f.seen != nil {
		bytes = f.seen.Size()
	}
	if f.held != nil {
		bytes += f.held.Bytes
	}
	return bytes
}

func (f *callFeed) reset() {
	if f.seen != nil {
		f.seen.Reset()
		f.unseen, f.level = nil, 0
	}
	if f.held != nil {
		f.held.Clear()
	}
	f.memory.Release()
}
