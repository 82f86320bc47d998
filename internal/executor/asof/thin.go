package asof

import (
	"math"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// fewRows is the source of left rows that are read before the right ones. It has one morsel: the rows that it holds,
// and then any that were too many.
type fewRows struct {
	*spec
	input *pipeline.Cursor
	held  *pipeline.RowList
	// table has the held rows' series and times. It is nil unless those are all the rows.
	table  *table
	memory memory.Reservation
	// failure is the input's error, which waits until the rows before it have been read.
	failure  error
	sent     int
	advanced bool
}

func (s *spec) newFewRows(input pipeline.Source) *fewRows {
	return &fewRows{
		spec: s, input: s.NewCursor(input), held: s.NewRowList(gapBytes * s.Workers), memory: s.Run.Account.Reserve(),
	}
}

func (f *fewRows) read() (err error) {
	c := f.newCollector(&f.left)
	defer c.release()
	for f.held.Rows <= f.node.FewLeft && f.held.Fits() && c.fits() {
		var batch *vector.Batch
		if batch, f.failure = f.input.Next(); batch == nil {
			f.table, err = f.newTable(&f.left, []*collector{c}, &f.memory)
			return err
		}
		f.held.Add(0, batch)
		c.add(0, batch)
	}
	return nil
}

func (f *fewRows) isEmpty() bool { return f.table != nil && f.held.Rows == 0 && f.failure == nil }

func (f *fewRows) Advance() (int, error) {
	morsels := vector.Bit(!f.advanced)
	f.advanced = true
	return morsels, nil
}

func (f *fewRows) Open(*pipeline.Worker, int) pipeline.Reader { return f }

func (f *fewRows) Next() (*vector.Batch, error) {
	switch {
	case f.sent < len(f.held.Chunks):
		f.sent++
		return f.held.Chunks[f.sent-1].Batch, nil
	case f.table != nil:
		return nil, f.failure
	}
	return f.input.Next()
}

func (f *fewRows) Rewind() {
	f.input.Rewind()
	f.held.Clear()
	f.memory.Release()
	f.table, f.failure, f.sent, f.advanced = nil, nil, 0, false
}

// filters returns what the scans of the right side can skip: other series, and times past those of all left rows.
func (f *fewRows) filters() (filters []pipeline.ColumnFilter) {
	add := func(value plan.Expr, predicates predicatesFunc) {
		if column, ok := plan.Bare(value).(*plan.Column); ok {
			filters = append(filters, pipeline.ColumnFilter{Column: column, Keys: predicates})
		}
	}
	for i, key := range f.node.Keys {
		if key.Op.Strict() {
			add(key.Right, func(column catalog.ColumnID) []filter.Predicate { return f.keyPredicates(column, i) })
		}
	}
	if vector.IsPlainInt(f.node.Time.Right.Type()) {
		add(f.node.Time.Right, f.timePredicates)
	}
	return filters
}

// predicatesFunc is a pipeline.KeySet.
type predicatesFunc func(catalog.ColumnID) []filter.Predicate

func (f predicatesFunc) Predicates(column catalog.ColumnID, _ int64) []filter.Predicate {
	return f(column)
}

func (f *fewRows) keyPredicates(column catalog.ColumnID, key int) []filter.Predicate {
	// A longer list would cost the scan about what it costs the join to drop the same rows.
	const mostListed = 256
	if f.table == nil || f.table.keys.Rows == 0 || f.table.keys.Rows > mostListed {
		return nil
	}
	values := make([]types.Value, f.table.keys.Rows)
	for series := range values {
		values[series] = f.table.keys.Columns[key].Value(series)
	}
	return []filter.Predicate{{Column: column, Kind: filter.In, Values: values}}
}

func (f *fewRows) timePredicates(column catalog.ColumnID) []filter.Predicate {
	if f.table == nil || len(f.table.entries) == 0 {
		return nil
	}
	least := int64(math.MaxInt64)
	for _, start := range f.table.starts[:len(f.table.starts)-1] {
		least = min(least, f.table.entries[start].rank)
	}
	bound := types.IntValue(least ^ f.inversion())
	return []filter.Predicate{{Column: column, Kind: filter.Compare, Op: f.node.Time.Op.Flipped(), Value: bound}}
}

// thinner passes on to a collector only those right rows that may be nearest to a left row.
//
// The left rows of a series cut its time into gaps. Of the right rows in one gap, the nearest is at least as good for
// every left row as the others are. So the thinner keeps the best that it has seen in each gap, and writes a better one
// over it. It passes those on at the end of each morsel, so that ties are settled as if no row had been dropped.
type thinner struct {
	*spec
	lefts *table
	out   *collector
	// gaps has the one that begins at each entry of lefts.
	gaps []gap
	// current has the gap in which the last row of each series fell, as the next mostly does too.
	current []currentGap
	// kept are the rows that wait to be passed on, from the morsel at position, in so many used slots.
	kept     *vector.Batch
	used     int32
	position int
	// round counts the times that kept has been empty, from 1.
	round int32

	prober              hashtable.Prober
	keys                *pipeline.ColumnChoice
	picker              vector.Picker
	rows, better, slots []int32
	words               []int64
}

// gap has the rank of its best row so far, and where in kept that was put in which round. The round is 0 for no row.
type gap struct {
	rank        int64
	slot, round int32
}

// currentGap is a gap with its ranks, from first to last, and its number. That is -1 where no left row is served.
type currentGap struct {
	gap
	first, last int64
	number      int32
}

// gapBytes is what a thinner takes for a left row, if each is a series.
const gapBytes = 16 + 40

func (s *spec) newThinner(lefts *table, out *collector) *thinner {
	return &thinner{
		spec: s, lefts: lefts, out: out, gaps: make([]gap, len(lefts.entries)), kept: vector.NewBatch(s.right.types),
		current: slices.Repeat([]currentGap{{first: 1, number: -1}}, len(lefts.starts)-1), round: 1,
		keys: pipeline.Choose(s.right.keys),
	}
}

func (t *thinner) add(position int, batch *vector.Batch) {
	if position != t.position || t.kept.Rows >= vector.TaskRows || t.keptText() > vector.BatchBytes {
		t.finish()
		t.position = position
	}
	better, slots := t.improve(batch)
	if len(better) == 0 {
		return
	}
	for i, column := range t.picker.Select(batch, better).Columns {
		t.kept.Columns[i].Grow(int(t.used) - t.kept.Rows)
		t.kept.Columns[i].Scatter(slots, column)
	}
	t.kept.Rows = int(t.used)
}

// keptText counts the strings that have been written over too.
func (t *thinner) keptText() (bytes int) {
	for _, column := range t.kept.Columns {
		bytes += len(column.Heap)
	}
	return bytes
}

// improve returns the rows of a batch that are the best so far in their gaps, with the place of each in kept.
func (t *thinner) improve(batch *vector.Batch) (better, slots []int32) {
	rows := t.matchable(&t.right, batch, &t.rows)
	found, series := t.prober.Find(t.lefts.index, t.keys.Of(batch).Columns, rows)
	words, inversion := batch.Columns[t.right.time].OrderedWords(&t.words), t.inversion()
	better, slots = vector.Sized(&t.better, len(found)), vector.Sized(&t.slots, len(found))
	count, round := 0, t.round
	for i, row := range found {
		rank, c := words[row]^inversion, &t.current[series[i]]
		if rank < c.first || rank > c.last {
			t.move(c, series[i], rank)
		}
		if c.number < 0 || (c.round > 0 && c.rank <= rank) {
			continue
		}
		if c.round != round {
			c.round, c.slot = round, t.used
			t.used++
		}
		c.rank, better[count], slots[count] = rank, row, c.slot
		count++
	}
	return better[:count], slots[:count]
}

// move puts a series' current gap back among the others, and takes out the one that has a rank.
func (t *thinner) move(c *currentGap, series int32, rank int64) {
	start := t.lefts.starts[series]
	lefts := t.lefts.entries[start:t.lefts.starts[series+1]]
	if c.number >= 0 {
		t.gaps[c.number] = c.gap
	}
	// served counts the left rows that the rank is far enough for. Under a strict inequality their own is not.
	served, margin := len(lefts), int64(vector.Bit(!t.node.Time.Op.Holds(0)))
	if margin == 1 || rank < math.MaxInt64 {
		served = firstFrom(lefts, rank+1-margin, int(max(c.number-start, 0)))
	}
	*c = currentGap{first: math.MinInt64, last: math.MaxInt64, number: -1}
	if served > 0 {
		c.first, c.number = lefts[served-1].rank+margin, start+int32(served)-1
		c.gap = t.gaps[c.number]
	}
	if served < len(lefts) {
		c.last = lefts[served].rank - 1 + margin
	}
}

// finish passes on the rows that wait.
func (t *thinner) finish() {
	var picker vector.Picker
	for start := 0; start < t.kept.Rows; start += vector.BatchRows {
		t.out.add(t.position, picker.Slice(t.kept, start, min(start+vector.BatchRows, t.kept.Rows)))
	}
	t.kept.Reset(0)
	t.used, t.round = 0, t.round+1
}
