package asof

import (
	"math"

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
	// kept are the rows that wait to be passed on, from the morsel at position. owners has the gap of each.
	kept     *vector.Batch
	owners   []int32
	position int

	prober              hashtable.Prober
	keys                *pipeline.ColumnChoice
	picker              vector.Picker
	rows, better, slots []int32
	words               []int64
}

// gap has the rank of its best row so far, and that row's place in kept if it is still there.
type gap struct {
	rank   int64
	slot   int32
	hasRow bool
}

const gapBytes = 16

func (s *spec) newThinner(lefts *table, out *collector) *thinner {
	return &thinner{
		spec: s, lefts: lefts, out: out, gaps: make([]gap, len(lefts.entries)), kept: vector.NewBatch(s.right.types),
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
		t.kept.Columns[i].Grow(len(t.owners) - t.kept.Rows)
		t.kept.Columns[i].Scatter(slots, column)
	}
	t.kept.Rows = len(t.owners)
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
	words, inversion, isStrict := batch.Columns[t.right.time].OrderedWords(&t.words), t.inversion(), !t.node.Time.Op.Holds(0)
	better, slots = t.better[:0], t.slots[:0]
	for i, row := range found {
		start, rank := t.lefts.starts[series[i]], words[row]^inversion
		entries, served := t.lefts.entries[start:t.lefts.starts[series[i]+1]], 0
		if isStrict {
			served = firstFrom(entries, rank)
		} else {
			served = firstPast(entries, rank)
		}
		if served == 0 {
			continue
		}
		number := start + int32(served) - 1
		g := &t.gaps[number]
		if g.hasRow && g.rank <= rank {
			continue
		}
		if int(g.slot) >= len(t.owners) || t.owners[g.slot] != number {
			g.slot, t.owners = int32(len(t.owners)), append(t.owners, number)
		}
		g.rank, g.hasRow = rank, true
		better, slots = append(better, row), append(slots, g.slot)
	}
	t.better, t.slots = better, slots
	return better, slots
}

// finish passes on the rows that wait.
func (t *thinner) finish() {
	var picker vector.Picker
	for start := 0; start < t.kept.Rows; start += vector.BatchRows {
		t.out.add(t.position, picker.Slice(t.kept, start, min(start+vector.BatchRows, t.kept.Rows)))
	}
	t.kept.Reset(0)
	t.owners = t.owners[:0]
}
