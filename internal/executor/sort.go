package executor

import (
	"sort"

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
	// dealing is nil where it is not tried.
	dealing *dealing
	// together is the number of leading keys whose equal values share a morsel, unless rows are spilled.
	together int

	started bool
	memory  memory.Reservation
	rows    *vector.Batch
	// morsels have the order of rows, unless those were dealt or spilled.
	morsels [][]int32
	dealt   *dealtRows
	readers perWorker[sortedReader]

	file *spill.File
	// merge is nil unless rows were spilled.
	merge *merge
}

func (b *builder) sort(n *plan.Sort, wanted demand) *sorter {
	var exprs exprList
	output := add(&exprs, wanted.columns...)
	keys := addSortKeys(&exprs, n.Keys)
	beneath := demand{filters: wanted.filters}
	if wanted.firstRows != nil && len(n.Keys) > 0 {
		beneath.leading = leadingRowsOf(n.Input, n.Keys[0], wanted.firstRows)
	}
	s := b.newSorter(b.withMayStop(false).computed(n.Input, beneath, exprs), eval.TypesOf(exprs), keys, output)
	if s.firstRows = wanted.firstRows; !b.repeated && len(n.Keys) > 0 {
		s.dealing = newDealing(s.types, keys, 1)
	}
	return s
}

func (s *sorter) keepTogether(leadingKeys int) {
	if s.together = leadingKeys; s.dealing != nil {
		s.dealing = newDealing(s.types, s.keys, leadingKeys)
	}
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
	workers := newPerWorker(s.builder, func() *leaders {
		l := &leaders{sorter: s, keep: keep, list: s.newRowList(sorting.BytesPerRow)}
		if s.dealing != nil && keep == mostRows {
			l.dealer = s.newDealer()
		}
		return l
	})
	err = s.drain(s.input, func(w *worker, position int, batch *vector.Batch) error { return workers.get(w).add(position, batch) })
	if err != nil {
		return 0, err
	}
	return s.finish(workers.made(), keep)
}

// finish returns the number of morsels.
func (s *sorter) finish(workers []*leaders, keep int) (int, error) {
	var dealers []*dealer
	for _, l := range workers {
		if l.dealer != nil {
			dealers = append(dealers, l.dealer)
		}
	}
	if len(dealers) > 0 && len(dealers) == len(workers) {
		if s.dealt = s.gatherPiles(dealers); s.dealt != nil {
			return len(s.dealt.morsels), nil
		}
	}
	if len(dealers) > 0 {
		if err := s.parallel(len(workers), func(_ *worker, i int) error { return workers[i].stopDealing() }); err != nil {
			return 0, err
		}
	}
	var lists []*rowList
	for _, l := range workers {
		if len(l.runs) > 0 {
			return s.mergeRuns(workers)
		}
		lists = append(lists, l.list)
	}
	rows, order, err := s.keys.sortLists(s.types, lists, &s.memory, s.forEach)
	if err != nil {
		return 0, err
	}
	rows.Measure()
	for s.rows, order = rows, order[:min(keep, len(order))]; len(order) > 0; {
		end := s.morselEnd(order)
		s.morsels, order = append(s.morsels, order[:end]), order[end:]
	}
	return len(s.morsels), nil
}

// partitionMorselRows is the size at which a morsel takes no more partitions.
func (s *sorter) partitionMorselRows() int { return 8 * s.run.BatchRows }

// morselEnd returns how many of some sorted rows make the next morsel.
func (s *sorter) morselEnd(order []int32) int {
	if s.together == 0 {
		return min(vector.TaskRows, len(order))
	}
	last := min(s.partitionMorselRows(), len(order)) - 1
	return last + sort.Search(len(order)-last, func(i int) bool {
		var differs [1]bool
		for _, position := range s.keys.positions[:s.together] {
			key := s.rows.Columns[position]
			vector.MarkDistinct(key, order[last:last+1], key, order[last+i:last+i+1], differs[:])
		}
		return differs[0]
	})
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
	s.started, s.rows, s.morsels, s.dealt, s.merge = false, nil, nil, nil, nil
	clear(s.readers.values)
}

type sortedReader struct {
	sorter *sorter
	morsel int
	// rows is nil until the morsel's first batch is asked for. Then order has the morsel's rows, or is nil for all as they are.
	rows  *vector.Batch
	order []int32
	rowRange

	merger merger
	loader pileLoader
	output *columnChoice
	picker vector.Picker
}

func (r *sortedReader) load() (err error) {
	switch s := r.sorter; {
	case s.merge != nil:
		r.rows, r.order, err = r.merger.load(s.merge, r.morsel)
	case s.dealt != nil:
		r.rows, r.order = r.loader.load(s.dealing, s.dealt.keys, s.dealt.morsels[r.morsel])
	default:
		r.rows, r.order = s.rows, s.morsels[r.morsel]
	}
	if r.rowRange = (rowRange{end: len(r.order)}); r.order == nil && err == nil {
		r.end = r.rows.Rows
	}
	return err
}

func (r *sortedReader) next() (*vector.Batch, error) {
	if m := r.sorter.merge; m != nil && m.wide != nil {
		rows, err := m.wide.next()
		if rows == nil {
			return nil, err
		}
		return r.output.of(rows), nil
	}
	if r.rows == nil {
		if err := r.load(); err != nil {
			return nil, err
		}
	}
	switch start, end := r.take(r.sorter.run.BatchRows); {
	case start == end:
		return nil, nil
	case r.order == nil:
		return r.picker.Slice(r.output.of(r.rows), start, end), nil
	default:
		return r.picker.Pick(r.output.of(r.rows), r.order[start:end]), nil
	}
}
