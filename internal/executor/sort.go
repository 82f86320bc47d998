package executor

import (
	"math"
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/sorting"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// sortKeys says which columns of a batch order it.
type sortKeys struct {
	positions  []int
	directions []function.Direction
}

// addSortKeys adds keys to a list of expressions.
func addSortKeys(list *exprList, keys []plan.SortKey) sortKeys {
	var s sortKeys
	for _, key := range keys {
		s.positions, s.directions = append(s.positions, add(list, key.Value)...), append(s.directions, key.Direction)
	}
	return s
}

// order returns the rows of a flat batch in order. It takes sorting.BytesPerRow meanwhile.
func (k sortKeys) order(rows *vector.Batch, forEach vector.ForEach) []int32 {
	return sorting.Order(choose(k.positions).of(rows).Columns, k.directions, rows.Rows, forEach)
}

// sortLists empties some lists into one batch, which it returns with the order of its rows, and adds their size to held.
func (k sortKeys) sortLists(columns []*types.Type, lists []*rowList, held *memory.Reservation, forEach vector.ForEach) (*vector.Batch, []int32, error) {
	rows, err := concat(columns, lists, held, forEach)
	if err != nil {
		return nil, nil, err
	}
	const orderBytes = 4
	held.Add(sorting.BytesPerRow * rows.Rows)
	defer held.Add((orderBytes - sorting.BytesPerRow) * rows.Rows)
	return rows, k.order(rows, forEach), nil
}

// sorter is the source of a Sort. It orders the numbers of the rows, and puts out views through them.
// A worker whose rows do not fit writes them as a sorted run, and then the output is a merge of runs.
type sorter struct {
	*builder
	input     source
	types     []*types.Type
	keys      sortKeys
	firstRows *int

	started bool
	memory  memory.Reservation
	rows    *vector.Batch
	order   []int32
	readers perWorker[sortedReader]

	file *spill.File
	// merge is nil unless rows were spilled.
	merge *merge
}

func (b *builder) sort(n *plan.Sort, wanted demand) source {
	var exprs exprList
	output := add(&exprs, wanted.columns...)
	keys := addSortKeys(&exprs, n.Keys)
	s := b.newSorter(b.computed(n.Input, demand{filters: wanted.filters}, exprs), eval.TypesOf(exprs), keys, output)
	s.firstRows = wanted.firstRows
	return s
}

// newSorter returns a source of the input's columns at the positions in output.
func (b *builder) newSorter(input source, columns []*types.Type, keys sortKeys, output []int) *sorter {
	s := &sorter{builder: b, input: input, types: columns, keys: keys, memory: b.run.account.Reserve(), file: b.run.files.NewFile()}
	s.readers = newPerWorker(b, func() *sortedReader { return &sortedReader{sorter: s, output: choose(output)} })
	return s
}

func (s *sorter) advance() (_ int, err error) {
	if s.started {
		return 0, nil
	}
	s.started = true
	keep := mostRows
	if s.firstRows != nil && *s.firstRows > 0 {
		keep = min(*s.firstRows, keep)
	}
	workers := newPerWorker(s.builder, func() *leaders { return &leaders{sorter: s, keep: keep, list: s.newRowList(sorting.BytesPerRow)} })
	err = s.drain(s.input, func(w *worker, position int, batch *vector.Batch) error { return workers.get(w).add(position, batch) })
	if err != nil {
		return 0, err
	}
	var lists []*rowList
	for _, l := range workers.made() {
		if len(l.runs) > 0 {
			return s.mergeRuns(workers.made())
		}
		lists = append(lists, l.list)
	}
	s.rows, s.order, err = s.keys.sortLists(s.types, lists, &s.memory, s.forEach)
	s.order = s.order[:min(keep, len(s.order))]
	return vector.Tasks(len(s.order)), err
}

func (s *sorter) open(w *worker, morsel int) reader {
	r := s.readers.get(w)
	r.morsel, r.rows = morsel, nil
	return r
}

func (s *sorter) rewind() {
	s.input.rewind()
	s.memory.Release()
	s.file.Clear()
	s.started, s.rows, s.order, s.merge = false, nil, nil, nil
	clear(s.readers.values)
}

type sortedReader struct {
	sorter *sorter
	morsel int
	// rows is nil until the morsel's first batch is asked for. Then order has what is left of the morsel.
	rows   *vector.Batch
	order  []int32
	merger merger
	output *columnChoice
	picker vector.Picker
}

func (r *sortedReader) next() (_ *vector.Batch, err error) {
	s := r.sorter
	switch {
	case r.rows != nil:
	case s.merge == nil:
		start, end := vector.TaskRange(r.morsel, len(s.order))
		r.rows, r.order = s.rows, s.order[start:end]
	default:
		if r.rows, r.order, err = r.merger.load(s.merge, r.morsel); err != nil {
			return nil, err
		}
	}
	rows := r.order[:min(len(r.order), s.run.BatchRows)]
	if r.order = r.order[len(rows):]; len(rows) == 0 {
		return nil, nil
	}
	return r.picker.Pick(r.output.of(r.rows), rows), nil
}

// leaders holds one worker's rows that may be among the first keep in order.
// Whenever it has twice that many it drops the rest, and from then on it turns
// away the rows whose first key is past that of the last one kept.
type leaders struct {
	sorter *sorter
	keep   int
	list   *rowList
	// runs have the rows that did not fit, of which there were so many.
	runs    []sortedRun
	spilled int

	// bound is a constant with that last key, or nil.
	bound    *vector.Vector
	comparer vector.Comparer
	passed   []int32
	picker   vector.Picker

	words      []int64
	best       []int32
	bestPicker vector.Picker
}

func (l *leaders) add(position int, batch *vector.Batch) error {
	if batch = l.contenders(batch); batch.Rows == 0 {
		return nil
	}
	l.list.add(position, l.bestOf(batch))
	if l.list.rows >= max(2*l.keep, l.sorter.run.BatchRows/2) {
		if err := l.trim(); err != nil {
			return err
		}
	}
	if l.list.fits() {
		return nil
	}
	return l.spill()
}

func (l *leaders) contenders(batch *vector.Batch) *vector.Batch {
	if l.bound == nil {
		return batch
	}
	keys := l.sorter.keys
	key := batch.Columns[keys.positions[0]].Flatten()
	if keys.directions[0].NullsFirst && slices.Contains(key.Nulls, true) {
		return batch
	}
	// With one key, a row that ties with the bound loses for having come later.
	op := types.LessOrEqual
	if len(keys.positions) == 1 {
		op = types.Less
	}
	if keys.directions[0].Descending {
		op = op.Flipped()
	}
	bound := vector.Vector{Type: key.Type}
	bound.Slice(l.bound, 0, batch.Rows)
	return l.picker.Select(batch, l.comparer.Select(op, key, &bound, vector.AllRows(batch.Rows), vector.Sized(&l.passed, batch.Rows)))
}

// bestOf drops the rows that keep neighbouring rows of their own batch all beat.
// In input that runs against the order, as when the latest rows are wanted, every
// batch passes the bound, and this leaves just the ends of them to be copied.
func (l *leaders) bestOf(batch *vector.Batch) *vector.Batch {
	if batch.Rows < 4*l.keep {
		return batch
	}
	key := batch.Columns[l.sorter.keys.positions[0]].Flatten()
	words := key.OrderedWords(&l.words)
	if words == nil || slices.Contains(key.Nulls, true) {
		return batch
	}
	invert, bound := -int64(vector.Bit(l.sorter.keys.directions[0].Descending)), int64(math.MaxInt64)
	for end := len(words); end >= l.keep; end -= l.keep {
		worst := int64(math.MinInt64)
		for _, word := range words[end-l.keep : end] {
			worst = max(worst, word^invert)
		}
		bound = min(bound, worst)
	}
	best, n := vector.Sized(&l.best, len(words)), 0
	for row, word := range words {
		best[n] = int32(row)
		n += vector.Bit(word^invert <= bound)
	}
	return l.bestPicker.Select(batch, best[:n])
}

// trim keeps the leading rows, in the order and under the morsels that they came in.
func (l *leaders) trim() error {
	s, chunks := l.sorter, l.list.chunks
	held := s.run.account.Reserve()
	defer held.Release()
	rows, order, err := s.keys.sortLists(s.types, []*rowList{l.list}, &held, vector.Serially)
	if err != nil {
		return err
	}
	order = order[:l.keep]
	if key := rows.Columns[s.keys.positions[0]]; !key.IsNull(int(order[l.keep-1])) {
		l.bound = vector.New(key.Type)
		l.bound.SetConstant(key.Value(int(order[l.keep-1])), vector.BatchRows)
	}
	slices.Sort(order)
	end := int32(0)
	for _, chunk := range chunks {
		end += int32(chunk.Rows)
		kept, _ := slices.BinarySearch(order, end)
		if kept > 0 {
			l.list.add(chunk.position, l.picker.Pick(rows, order[:kept]))
		}
		order = order[kept:]
	}
	return nil
}
