package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// IndexOrder is an order in which an index gives rows.
type IndexOrder struct {
	// Key is all the index's columns. Any columns will do, but an index that is not stored must be made first.
	Key []catalog.ColumnID
	// Series is the number of leading columns whose values make a series. Series come in ascending order, with NULLs
	// last. With 0 there is one. They are listed in memory, so they should be few, or fixed by the predicates.
	Series int
	// SeriesDescending reverses the order of the series in an IndexScan.
	SeriesDescending bool
	// Within a series, rows are ordered by the rest of Key and then by row ID, all ascending or all descending.
	Descending bool
	// NullsFirst places the NULLs of the first column after Series that no = fixes. Later columns have NULLs greatest.
	NullsFirst bool
	// Limit, unless 0, is the most rows of each series, counted after the predicates.
	Limit int64
	// From, unless nil, is a frontier of the view in this order, for no more predicates than the search has.
	From *Frontier
}

// indexSearch is what the readers of one index of a view share.
//
// An index is not one tree. Each segment has its own, a run, so the rows of a series are a range of ranks in each run,
// and a seriesWalk merges those. Runs are immutable and have the values as stored. So a row whose key has been assigned
// since is displaced: its place in its segment's run is passed over, and it is put in a run made for this search.
//
// The key's columns fall into three parts: the series, then those that an = fixes, and then the ordering column and
// the rest. The predicates that a search settles are not tested again.
type indexSearch struct {
	view    *View
	options ScanOptions
	order   IndexOrder
	key     []*catalog.Column

	fixed []types.Value
	// ordering is the place of the ordering column, or the length of the key if there is none.
	ordering int
	bounds   []bound
	// wantsNulls and wantsValues say which rows of the ordering column may pass.
	wantsNulls, wantsValues bool
	// byWords says that the ordering column's words are its values, so that the runs' bounds tell where their rows
	// fall.
	byWords  bool
	residual []filter.Predicate

	// runs are in the order of their segments, with those of displaced rows last. queue has them as a walk opens them.
	runs      []run
	queue     []int32
	displaced *roaring64.Bitmap
}

// bound is "column op value", for an inequality and a value that is not NULL.
type bound struct {
	op    types.CompareOp
	value types.Value
}

// run is a segment whose index is searched.
type run struct {
	*segment.Segment
	// number is the segment's place in the view, or displacedRun.
	number int
	// leading and ordering describe the key's first column and the ordering column.
	leading, ordering extent
}

const displacedRun = -1

// extent is what a segment's record says of a column of plain integers, or else rules nothing out.
type extent struct {
	low, high int64
	hasNulls  bool
}

func extentOf(s *segment.Segment, key []*catalog.Column, place int) extent {
	if place < len(key) && vector.IsPlainInt(key[place].Type) {
		if column := s.Column(key[place].ID); column != nil {
			low, high := column.Bounds()
			return extent{low, high, column.Nulls() > 0}
		}
	}
	return extent{math.MinInt64, math.MaxInt64, true}
}

func (e extent) mayHold(value types.Value) bool {
	if value.Null {
		return e.hasNulls
	}
	return e.low <= value.Word && value.Word <= e.high
}

func (v *View) newIndexSearch(options ScanOptions, order IndexOrder) *indexSearch {
	options.BatchRows = min(cmp.Or(options.BatchRows, vector.BatchRows), vector.BatchRows)
	s := &indexSearch{
		view: v, options: options, order: order, key: columnsOf(v.relation, order.Key),
		wantsNulls: true, wantsValues: true, residual: slices.Clone(options.Predicates),
	}
	for s.ordering = order.Series; s.ordering < len(s.key); s.ordering++ {
		i := slices.IndexFunc(s.residual, func(p filter.Predicate) bool { return fixes(&p, order.Key[s.ordering]) })
		if i < 0 {
			s.byWords = vector.IsPlainInt(s.key[s.ordering].Type)
			s.residual = slices.DeleteFunc(s.residual, s.settle)
			break
		}
		s.fixed, s.residual = append(s.fixed, s.residual[i].Value), slices.Delete(s.residual, i, i+1)
	}
	return s
}

func fixes(p *filter.Predicate, column catalog.ColumnID) bool {
	return p.Column == column && p.Kind == filter.Compare && p.Op == types.Equal && !p.Value.Null
}

func isInequality(op types.CompareOp) bool {
	return op == types.Less || op == types.LessOrEqual || op == types.Greater || op == types.GreaterOrEqual
}

// settle narrows the search by a predicate on the ordering column, and reports whether that is all there is to it.
func (s *indexSearch) settle(p filter.Predicate) bool {
	column := s.key[s.ordering]
	if p.Column != column.ID {
		return false
	}
	if p.Kind == filter.IsNull {
		s.wantsValues = false
		return true
	}
	s.wantsNulls = false
	switch {
	case p.Kind == filter.Compare && p.Value.Null:
		s.wantsValues = false
		return true
	case p.Kind == filter.Compare && isInequality(p.Op):
		s.bounds = append(s.bounds, bound{p.Op, p.Value})
		return true
	case p.Kind == filter.In:
		if values := distinctValues(column.Type, p.Values); len(values) > 0 {
			low, high := bound{types.GreaterOrEqual, values[0]}, bound{types.LessOrEqual, values[len(values)-1]}
			s.bounds = append(s.bounds, low, high)
		}
	}
	return p.Kind == filter.IsNotNull
}

// distinctValues returns some values in order, each once and without NULL.
func distinctValues(t *types.Type, values []types.Value) []types.Value {
	values = slices.DeleteFunc(slices.Clone(values), func(v types.Value) bool { return v.Null })
	slices.SortFunc(values, t.Compare)
	return slices.CompactFunc(values, func(a, b types.Value) bool { return t.Compare(a, b) == 0 })
}

// findRuns lists the runs that may have a row that passes. It runs under disk.Guard.
func (s *indexSearch) findRuns() error {
	add := func(rows *segment.Segment, number int) {
		s.queue = append(s.queue, int32(len(s.runs)))
		s.runs = append(s.runs, run{rows, number, extentOf(rows, s.key, 0), extentOf(rows, s.key, s.ordering)})
	}
	mayPass := s.view.segmentTest(s.options.Predicates, s.order.Key)
	for number, rows := range s.view.layer.rows {
		if mayPass(rows) {
			add(rows, number)
		}
	}
	displaced, err := s.sortDisplaced()
	for _, rows := range displaced {
		add(rows, displacedRun)
	}
	if s.order.Descending {
		slices.Reverse(s.queue)
	}
	if s.byWords {
		slices.SortStableFunc(s.queue, func(a, b int32) int {
			if s.order.Descending {
				return cmp.Compare(s.runs[b].ordering.high, s.runs[a].ordering.high)
			}
			return cmp.Compare(s.runs[a].ordering.low, s.runs[b].ordering.low)
		})
	}
	return err
}

// segmentTest returns a test of whether a segment's record allows a row to pass some predicates. Records know nothing
// of patches, so a patched column counts only if it is in key, whose displaced rows the caller finds by other means.
func (v *View) segmentTest(predicates []filter.Predicate, key []catalog.ColumnID) func(*segment.Segment) bool {
	columns, bounds := make([]*catalog.Column, 0, len(predicates)), make([]segment.KeyBounds, 0, len(predicates))
	for i, p := range predicates {
		if len(v.layer.patches[p.Column]) == 0 || slices.Contains(key, p.Column) {
			column := v.column(p.Column)
			columns, bounds = append(columns, column),
				append(bounds, segment.BoundsOfComparison(column.Type, &predicates[i]))
		}
	}
	return func(s *segment.Segment) bool { return s.MayHold(columns, bounds) }
}

func (s *indexSearch) interrupted() error {
	if s.options.Interrupt == nil {
		return nil
	}
	return s.options.Interrupt()
}
