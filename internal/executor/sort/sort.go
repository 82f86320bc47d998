// Package sort orders rows. Every sort here is stable, and takes one of these ways:
//
//   - in memory, by a radix sort of the rows' numbers (radix.go);
//   - as a top-N beneath a LIMIT, which keeps only the rows that can still be among the first (top_n.go);
//   - as a partitioned sort, where the leading keys have few values (partition.go and buckets.go);
//   - as an external merge sort, where the rows do not fit in memory (merge.go and merge_wide.go);
//   - not at all, where the plan expects the rows to be in order and they prove to be (presorted.go).
package sort

import (
	"sort"

	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/scan"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/radix"
)

// Keys says which columns of a batch order it.
type Keys struct {
	Positions  []int
	Directions []function.Direction
}

// addSortKeys adds keys to a list of expressions.
func addSortKeys(list *pipeline.ExprList, keys []plan.SortKey) Keys {
	var s Keys
	for _, key := range keys {
		s.Positions = append(s.Positions, pipeline.AddExprs(list, key.Value)...)
		s.Directions = append(s.Directions, key.Direction)
	}
	return s
}

// order returns the rows of a flat batch in order. It takes radix.BytesPerRow meanwhile.
func (k Keys) order(rows *vector.Batch, forEach vector.ForEach) []int32 {
	return radix.Order(pipeline.Choose(k.Positions).Of(rows).Columns, k.Directions, rows.Rows, forEach)
}

// SortLists empties some lists into one batch, which it returns with the order of its rows, and
// adds their size to held.
func (k Keys) SortLists(
	columns []*types.Type, lists []*pipeline.RowList, held *memory.Reservation, forEach vector.ForEach,
) (*vector.Batch, []int32, error) {
	rows, err := pipeline.Concat(columns, lists, held, forEach)
	if err != nil {
		return nil, nil, err
	}
	const orderBytes = 4
	held.Add(radix.BytesPerRow * rows.Rows)
	defer held.Add((orderBytes - radix.BytesPerRow) * rows.Rows)
	return rows, k.order(rows, forEach), nil
}

// Sorter is the source of a Sort. It orders the numbers of the rows, and puts out views through them.
// A worker whose rows do not fit writes them as a sorted run, and then the output is a merge of runs.
type Sorter struct {
	*pipeline.Scope
	input     pipeline.Source
	types     []*types.Type
	keys      Keys
	firstRows *int
	// partitioning is nil where it is not tried.
	partitioning *partitioning
	// together is the number of leading keys whose equal values share a morsel, unless rows are spilled.
	together int

	started bool
	memory  memory.Reservation
	rows    *vector.Batch
	// morsels have the order of rows, unless those were partitioned or spilled.
	morsels     [][]int32
	partitioned *partitionedRows
	readers     pipeline.PerWorker[sortedReader]

	file *spill.File
	// merge is nil unless rows were spilled.
	merge *merge
}

// New returns the source of the wanted columns of a Sort.
func New(scope *pipeline.Scope, n *plan.Sort, wanted pipeline.Demand) *Sorter {
	var exprs pipeline.ExprList
	output := pipeline.AddExprs(&exprs, wanted.Columns...)
	keys := addSortKeys(&exprs, n.Keys)
	beneath := pipeline.Demand{Filters: wanted.Filters}
	if wanted.FirstRows != nil && len(n.Keys) > 0 {
		beneath.Leading = scan.LeadingRowsOf(n.Input, n.Keys[0], wanted.FirstRows)
	}
	s := newSorter(scope, scope.Inputs.ComputedInFull(n.Input, beneath, exprs), eval.TypesOf(exprs), keys, output)
	if s.firstRows = wanted.FirstRows; !scope.Repeated && len(n.Keys) > 0 {
		s.partitioning = newPartitioning(s.types, keys, 1)
	}
	return s
}

// By sorts rows by some of their columns.
func By(scope *pipeline.Scope, input pipeline.Source, columns []*types.Type, keys Keys) pipeline.Source {
	return newSorter(scope, input, columns, keys, lists.Indexes(len(columns)))
}

// ByOrdinal sorts rows by their first column, and drops that column.
func ByOrdinal(scope *pipeline.Scope, input pipeline.Source, columns []*types.Type) pipeline.Source {
	output := make([]int, len(columns)-1)
	for i := range output {
		output[i] = i + 1
	}
	return newSorter(scope, input, columns, Keys{[]int{0}, []function.Direction{{}}}, output)
}

// HasSpilled reports, once the sort has advanced, whether its output is a merge of runs from disk.
func (s *Sorter) HasSpilled() bool { return s.merge != nil }

// KeepTogether has the rows that are equal in so many leading keys share a morsel, unless the sort spills.
func (s *Sorter) KeepTogether(leadingKeys int) {
	if s.together = leadingKeys; s.partitioning != nil {
		s.partitioning = newPartitioning(s.types, s.keys, leadingKeys)
	}
}

// newSorter returns a source of the input's columns at the positions in output.
func newSorter(scope *pipeline.Scope, input pipeline.Source, columns []*types.Type, keys Keys, output []int) *Sorter {
	s := &Sorter{
		Scope: scope, input: input, types: columns, keys: keys, memory: scope.Run.Account.Reserve(),
		file: scope.Run.Files.NewFile(),
	}
	s.readers = pipeline.NewPerWorker(scope, func() *sortedReader {
		return &sortedReader{sorter: s, output: pipeline.Choose(output)}
	})
	return s
}

func (s *Sorter) Advance() (_ int, err error) {
	if s.started {
		return 0, nil
	}
	s.started = true
	keep := pipeline.MostRows
	if s.firstRows != nil && *s.firstRows > 0 {
		keep = min(*s.firstRows, keep)
	}
	workers := pipeline.NewPerWorker(s.Scope, func() *topN {
		top := &topN{sorter: s, keep: keep, list: s.NewRowList(radix.BytesPerRow)}
		if s.partitioning != nil && keep == pipeline.MostRows {
			top.partitioner = s.newPartitioner()
		}
		return top
	})
	err = s.Drain(s.input, func(w *pipeline.Worker, position int, batch *vector.Batch) error {
		return workers.Get(w).add(position, batch)
	})
	if err != nil {
		return 0, err
	}
	return s.finish(workers.Made(), keep)
}

// finish sorts what the workers hold, and returns the number of morsels.
func (s *Sorter) finish(workers []*topN, keep int) (int, error) {
	var partitioners []*partitioner
	for _, top := range workers {
		if top.partitioner != nil {
			partitioners = append(partitioners, top.partitioner)
		}
	}
	if len(partitioners) > 0 && len(partitioners) == len(workers) {
		if s.partitioned = s.gatherBuckets(partitioners); s.partitioned != nil {
			return len(s.partitioned.morsels), nil
		}
	}
	if len(partitioners) > 0 {
		err := s.Parallel(len(workers), func(_ *pipeline.Worker, i int) error { return workers[i].stopPartitioning() })
		if err != nil {
			return 0, err
		}
	}
	var lists []*pipeline.RowList
	for _, top := range workers {
		if len(top.runs) > 0 {
			return s.mergeRuns(workers)
		}
		lists = append(lists, top.list)
	}
	rows, order, err := s.keys.SortLists(s.types, lists, &s.memory, s.ForEach)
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
func (s *Sorter) partitionMorselRows() int { return 8 * s.Run.BatchRows }

// morselEnd returns how many of some sorted rows make the next morsel.
func (s *Sorter) morselEnd(order []int32) int {
	if s.together == 0 {
		return min(vector.TaskRows, len(order))
	}
	last := min(s.partitionMorselRows(), len(order)) - 1
	return last + sort.Search(len(order)-last, func(i int) bool {
		var differs [1]bool
		for _, position := range s.keys.Positions[:s.together] {
			key := s.rows.Columns[position]
			vector.MarkDistinct(key, order[last:last+1], key, order[last+i:last+i+1], differs[:])
		}
		return differs[0]
	})
}

func (s *Sorter) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	r := s.readers.Get(w)
	r.morsel, r.rows = morsel, nil
	return r
}

func (s *Sorter) Rewind() {
	s.input.Rewind()
	s.memory.Release()
	s.file.Clear()
	s.started, s.rows, s.morsels, s.partitioned, s.merge = false, nil, nil, nil, nil
	s.readers.Clear()
}

type sortedReader struct {
	sorter *Sorter
	morsel int
	// rows is nil until the morsel's first batch is asked for. Then order has the morsel's rows, or
	// is nil for all as they are.
	rows  *vector.Batch
	order []int32
	pipeline.RowRange

	merger merger
	loader bucketLoader
	output *pipeline.ColumnChoice
	picker vector.Picker
}

func (r *sortedReader) load() (err error) {
	switch s := r.sorter; {
	case s.merge != nil:
		r.rows, r.order, err = r.merger.load(s.merge, r.morsel)
	case s.partitioned != nil:
		r.rows, r.order = r.loader.load(s.partitioning, s.partitioned.keys, s.partitioned.morsels[r.morsel])
	default:
		r.rows, r.order = s.rows, s.morsels[r.morsel]
	}
	if r.RowRange = (pipeline.RowRange{End: len(r.order)}); r.order == nil && err == nil {
		r.End = r.rows.Rows
	}
	return err
}

func (r *sortedReader) Next() (*vector.Batch, error) {
	if m := r.sorter.merge; m != nil && m.wide != nil {
		rows, err := m.wide.Next()
		if rows == nil {
			return nil, err
		}
		return r.output.Of(rows), nil
	}
	if r.rows == nil {
		if err := r.load(); err != nil {
			return nil, err
		}
	}
	switch start, end := r.Take(r.sorter.Run.BatchRows); {
	case start == end:
		return nil, nil
	case r.order == nil:
		return r.picker.Slice(r.output.Of(r.rows), start, end), nil
	default:
		return r.picker.Pick(r.output.Of(r.rows), r.order[start:end]), nil
	}
}
