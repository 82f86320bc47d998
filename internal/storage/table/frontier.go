package table

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Frontier is the place in an index at which the waiting jobs of a queue begin. A scan that starts there does not
// walk over the finished ones, which an index keeps: until compaction if they are deleted, and else for good.
//
// It holds for one view: each live row that passes the queue's predicates is at or after first, or is a straggler.
// Stragglers are the few jobs that others have overtaken, such as one that a slow worker has locked, and which would
// otherwise hold the frontier back. A Frontier never changes. Follow carries it over to another view.
type Frontier struct {
	*Queue
	// first is nil past the end of the index.
	first *indexEntry
	// stragglers are in order, and all before first.
	stragglers []indexEntry
	// finished counts the changed rows that were found not to pass since the frontier last moved on.
	finished int
}

// Queue is the rows that pass some predicates, in the order of an index.
type Queue struct {
	Predicates []filter.Predicate
	Order      IndexOrder

	key []*catalog.Column
	// ordering is as in indexSearch.
	ordering int
}

// indexEntry is a row's values in an index's key, and its ID.
type indexEntry struct {
	key []types.Value
	id  int64
}

const (
	mostStragglers = 256
	// A frontier moves on after so many jobs, which are few enough to walk over.
	jobsPerAdvance = 32
)

// QueueOf returns a queue that has all the rows of a scan, or nil. It leaves out inequalities,
// such as "due <= now()", whose operands change from one scan to the next.
func (v *View) QueueOf(predicates []filter.Predicate, order IndexOrder) *Queue {
	search := v.newIndexSearch(ScanOptions{Predicates: predicates}, order)
	q := &Queue{Order: order, key: search.key, ordering: search.ordering}
	q.Order.Limit, q.Order.From = 0, nil
	q.Predicates = slices.DeleteFunc(lastingPredicates(predicates), func(p filter.Predicate) bool {
		return p.Kind == filter.Compare && isInequality(p.Op)
	})
	// A queue without an = that the scan has would place the NULLs of another column.
	if v.newIndexSearch(ScanOptions{Predicates: q.Predicates}, order).ordering != q.ordering {
		return nil
	}
	return q
}

// compare orders a row, whose key is given column by column, and an entry.
func (q *Queue) compare(value func(column int) types.Value, id func() int64, entry *indexEntry) (order int) {
	for column := 0; column < len(q.key) && order == 0; column++ {
		a, b := value(column), entry.key[column]
		switch order = q.key[column].Type.CompareNullsLast(a, b); {
		case order != 0 && column < q.Order.Series:
			return reversedIf(q.Order.SeriesDescending, order)
		case column == q.ordering && a.Null != b.Null:
			return reversedIf(q.Order.NullsFirst, order)
		}
	}
	if order == 0 {
		order = cmp.Compare(id(), entry.id)
	}
	return reversedIf(q.Order.Descending, order)
}

func reversedIf(reversed bool, order int) int {
	if reversed {
		return -order
	}
	return order
}

func (q *Queue) compareEntries(a, b indexEntry) int {
	return q.compare(func(column int) types.Value { return a.key[column] }, func() int64 { return a.id }, &b)
}

func newEntry(key []*vector.Vector, row int, id int64) indexEntry {
	entry := indexEntry{key: make([]types.Value, len(key)), id: id}
	for i, values := range key {
		entry.key[i] = values.Value(row)
		entry.key[i].Bytes = strings.Clone(entry.key[i].Bytes)
	}
	return entry
}

// FindFrontier walks a queue from its start to its first job.
func (v *View) FindFrontier(q *Queue, interrupt func() error) (*Frontier, error) {
	jobs, err := v.firstJobs(q, nil, 1, interrupt)
	if len(jobs) == 0 {
		return &Frontier{Queue: q}, err
	}
	return &Frontier{Queue: q, first: &jobs[0]}, err
}

// firstJobs returns so many jobs from a frontier on, or all.
func (v *View) firstJobs(q *Queue, from *Frontier, count int, interrupt func() error) (jobs []indexEntry, _ error) {
	order := q.Order
	order.From = from
	columns := append(slices.Clone(order.Key), catalog.RowIDColumn)
	scan, err := v.IndexScan(ScanOptions{Columns: columns, Predicates: q.Predicates, Interrupt: interrupt}, order)
	if err != nil {
		return nil, err
	}
	reader := scan.NewReader()
	for morsel := range scan.Morsels() {
		for reader.Start(morsel); len(jobs) < count; {
			batch, err := reader.Next()
			if err != nil {
				return nil, err
			}
			if batch == nil {
				break
			}
			key, ids := batch.Columns[:len(order.Key)], batch.Columns[len(order.Key)]
			for row := range min(batch.Rows, count-len(jobs)) {
				jobs = append(jobs, newEntry(key, row, ids.Value(row).Word))
			}
		}
	}
	return jobs, nil
}

// Follow returns the frontier of this view, given that of another in which only the changed rows are not the same.
func (v *View) Follow(known *Frontier, changed *roaring64.Bitmap) (*Frontier, error) {
	if changed.IsEmpty() {
		return known, nil
	}
	f := *known
	f.stragglers = slices.DeleteFunc(slices.Clone(f.stragglers), func(job indexEntry) bool {
		return changed.Contains(uint64(job.id))
	})
	columns := slices.Clone(f.Order.Key)
	for _, p := range f.Predicates {
		columns = append(columns, p.Column)
	}
	for ids := range inSteps(changed) {
		rows, err := v.rowsAmong(ids, columns)
		if err != nil {
			return nil, err
		}
		jobs := rows.passing(f.Predicates)
		f.finished += len(ids) - jobs.Len()
		for i := range jobs.Len() {
			key, row := rows.values.Columns[:len(f.key)], jobs.At(i)
			value := func(column int) types.Value { return key[column].Value(row) }
			id := func() int64 { return rows.ids[row] }
			if f.first == nil || f.compare(value, id, f.first) < 0 {
				f.stragglers = append(f.stragglers, newEntry(key, row, id()))
			}
		}
		// Many jobs before the frontier are no stragglers, and it falls back to the first of them.
		slices.SortFunc(f.stragglers, f.compareEntries)
		if len(f.stragglers) > mostStragglers {
			f.first, f.stragglers = new(f.stragglers[0]), nil
		}
	}
	return &f, nil
}

// Advance moves a frontier of this view over the jobs that are finished, if there may be enough of them.
func (v *View) Advance(known *Frontier, interrupt func() error) (*Frontier, error) {
	if known.finished < jobsPerAdvance || known.first == nil {
		return known, nil
	}
	f, bare := *known, &Frontier{Queue: known.Queue, first: known.first}
	jobs, err := v.firstJobs(f.Queue, bare, 1, interrupt)
	overtaken := 0
	if err == nil && len(jobs) > 0 && jobs[0].id == f.first.id {
		// The first job is still there after many others. So may the next be, in a number that is found by doubling.
		overtaken = min(len(f.stragglers)+1, mostStragglers-len(f.stragglers))
		jobs, err = v.firstJobs(f.Queue, bare, overtaken+1, interrupt)
	}
	overtaken = min(overtaken, len(jobs))
	f.first, f.finished, f.stragglers = nil, 0, slices.Concat(f.stragglers, jobs[:overtaken])
	if overtaken < len(jobs) {
		f.first = &jobs[overtaken]
	}
	return &f, err
}

// withStragglers adds those of a frontier, which may be nil, to some ascending IDs.
func (f *Frontier) withStragglers(ids []int64) []int64 {
	if f == nil || len(f.stragglers) == 0 {
		return ids
	}
	for _, job := range f.stragglers {
		ids = append(ids, job.id)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// skipFinished drops the rows of a cursor that are before the search's frontier. Stragglers are among the displaced.
func (w *seriesWalk) skipFinished(c *cursor) {
	f := w.order.From
	if f == nil || c.left.Len() == 0 || (c.number == displacedRun && len(f.stragglers) > 0) {
		return
	}
	isWaiting := func(offset int) bool {
		rank := w.rank(c, offset)
		value := func(column int) types.Value { return c.Value(column, rank) }
		return f.first != nil && f.compare(value, func() int64 { return c.ID(c.Position(rank)) }, f.first) >= 0
	}
	finished := c.left.Len()
	switch {
	case isWaiting(0):
		return
	case isWaiting(finished - 1):
		finished = sort.Search(finished, isWaiting)
	}
	if w.order.Descending {
		c.left.End -= finished
	} else {
		c.left.Start += finished
	}
}
