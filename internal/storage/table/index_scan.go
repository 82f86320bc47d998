package table

import (
	"cmp"
	"slices"

	"qserver/internal/storage/disk"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// IndexScan is the rows of a view in the order of an index, cut into morsels of whole series.
// With a limit for each series it is a skip scan, which reads none of the rows in between.
type IndexScan struct {
	*indexSearch
	// series is nil if the order has none.
	series *segment.SeriesList
	// count is the number of series, and perMorsel how many a morsel has.
	count, perMorsel int
	// listed, unless nil, is a segment whose series need not be listed again.
	listed *segment.Segment
}

// IndexScan prepares a scan in the order of an index.
func (v *View) IndexScan(options ScanOptions, order IndexOrder) (*IndexScan, error) {
	return v.indexScanAfter(nil, options, order)
}

func (v *View) indexScanAfter(last *segment.Segment, options ScanOptions, order IndexOrder) (_ *IndexScan, err error) {
	s := &IndexScan{indexSearch: v.newIndexSearch(options, order), perMorsel: 1, listed: last}
	damage := disk.Guard(func() {
		err = s.findRuns()
		switch {
		case err != nil || len(s.runs) == 0:
		case order.Series == 0:
			s.count = 1
		default:
			err = s.listSeries()
		}
	})
	return s, cmp.Or(damage, err)
}

// listSeries finds the series that pass the predicates on their columns, which then need no testing row by row.
func (s *IndexScan) listSeries() (err error) {
	rowsEach := morselRows
	s.series = s.namedSeries()
	if s.series == nil {
		if s.series, err = s.storedSeries(); s.series == nil {
			return err
		}
		rowsEach = int(s.view.RowCount()) / s.series.Len()
	}
	passing := vector.Sequence(s.series.Len())
	for i, column := range s.key[:s.order.Series] {
		if predicates := predicatesOn(s.residual, column.ID); predicates != nil {
			condition, values := segment.NewCondition(column.Type, predicates), s.series.Values[i]
			passing = slices.DeleteFunc(passing, func(row int32) bool {
				return !condition.Passes(values.Value(int(row)))
			})
			s.residual = slices.DeleteFunc(s.residual, func(p filter.Predicate) bool { return p.Column == column.ID })
		}
	}
	if s.order.SeriesDescending {
		slices.Reverse(passing)
	}
	s.count = len(passing)
	if s.count < s.series.Len() || s.order.SeriesDescending {
		s.series = s.series.Only(passing)
	}
	if s.order.Limit > 0 && len(s.residual) == 0 {
		rowsEach = int(min(int64(rowsEach), s.order.Limit))
	}
	// Finding a series costs about as much as reading so many rows.
	const seekRows = 128
	s.perMorsel = max(2*morselRows/(rowsEach+seekRows), 1)
	return nil
}

// namedSeries returns the series that the predicates name, or nil if they leave any column open.
func (s *IndexScan) namedSeries() *segment.SeriesList {
	named := make([][]types.Value, s.order.Series)
	count := 1
	for i, column := range s.key[:s.order.Series] {
		values, isNamed := namedValues(column.Type, predicatesOn(s.residual, column.ID))
		count *= len(values)
		if !isNamed || count > morselRows {
			return nil
		}
		named[i] = values
	}
	return &segment.SeriesList{Values: combinations(s.key, named)}
}

// namedValues returns in order all the values that may pass some predicates on a column, if one of those lists them.
func namedValues(t *types.Type, predicates []*filter.Predicate) (values []types.Value, isNamed bool) {
	for _, p := range predicates {
		switch {
		case fixes(p, p.Column):
			return []types.Value{p.Value}, true
		case p.Kind == filter.IsNull:
			return []types.Value{types.Null()}, true
		case p.Kind == filter.In && (!isNamed || len(p.Values) < len(values)):
			values, isNamed = distinctValues(t, p.Values), true
		}
	}
	return values, isNamed
}

// storedSeries returns the series that the runs have: those of the first, and those that each later one adds.
// It returns nil if all of them have been listed.
func (s *IndexScan) storedSeries() (*segment.SeriesList, error) {
	var lists []*segment.SeriesList
	for _, r := range s.runs {
		if err := s.interrupted(); err != nil {
			return nil, err
		}
		if s.listed == nil {
			lists = append(lists, r.Series(s.key, s.order.Series))
		} else if added := r.SeriesNotIn(s.listed, s.key, s.order.Series); added.Len() > 0 {
			lists = append(lists, added)
		}
		// The small segments of the latest commits each lack many series, and are soon replaced.
		if s.listed == nil || 4*r.Rows >= s.listed.Rows {
			s.listed = r.Segment
		}
	}
	if len(lists) == 0 {
		return nil, nil
	}
	return segment.MergeSeries(lists), nil
}

// Morsels returns the number of morsels. The rows of each come before those of the next.
func (s *IndexScan) Morsels() int { return (s.count + s.perMorsel - 1) / s.perMorsel }

// IndexReader reads the morsels of an IndexScan for one goroutine.
type IndexReader struct {
	rows indexRows
	scan *IndexScan
	// The series from next up to end are left.
	next, end int
	// share is the part of the table's blocks that falls to the morsels read.
	share float64
}

// NewReader returns a reader that is at no morsel.
func (s *IndexScan) NewReader() *IndexReader {
	r := new(IndexReader)
	r.Attach(s)
	return r
}

// Attach gives a detached reader a scan of the same columns of the same relation.
func (r *IndexReader) Attach(s *IndexScan) {
	*r = IndexReader{rows: s.newRows(r.rows.gather.columns), scan: s}
	r.rows.nextSeries = r.nextSeries
	if s.order.Limit == 0 {
		r.rows.effort = firstEffort
	}
}

// Detach lets go of the scan and its rows, and keeps the decoders.
func (r *IndexReader) Detach() {
	columns := r.rows.gather.columns
	for _, column := range columns {
		column.detach()
	}
	*r = IndexReader{}
	r.rows.gather.columns = columns
}

// Start moves to the first row of a morsel.
func (r *IndexReader) Start(morsel int) {
	r.next, r.end = morsel*r.scan.perMorsel, min((morsel+1)*r.scan.perMorsel, r.scan.count)
	r.share += 1 / float64(r.scan.Morsels())
	r.rows.stop()
}

func (r *IndexReader) nextSeries() bool {
	if r.next >= r.end {
		return false
	}
	if r.scan.series != nil {
		r.scan.series.Row(r.next, r.rows.prefix)
	}
	r.next++
	r.rows.startSeries(nil)
	return true
}

// Next returns the morsel's next rows, at least one, or nil at its end. They are good until the next call.
func (r *IndexReader) Next() (*vector.Batch, error) { return r.rows.nextBatch(nil) }

// Blocks counts the blocks that rows were read from, and estimates those that a plain scan would have read besides.
func (r *IndexReader) Blocks() BlockCounts {
	all := int64(r.share*float64(r.scan.view.blocks()) + 0.5)
	return BlockCounts{Read: r.rows.blocks, Skipped: max(all-r.rows.blocks, 0)}
}

// Effort counts the rows looked at so far, and the seeks: those of them that did not lie beside the one before.
func (r *IndexReader) Effort() (rows, seeks int64) { return r.rows.tried, r.rows.seeks }
