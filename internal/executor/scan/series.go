package scan

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/pipeline"
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// listsSeries reports whether an ordered scan may give the series of its index in place of rows.
func (s *tableScan) listsSeries() bool {
	series := s.node.Path.Columns[:s.node.Path.Order.Series]
	return s.node.Path.Order.Lists && s.isExact &&
		!slices.ContainsFunc(s.stored, func(id catalog.ColumnID) bool { return !slices.Contains(series, id) })
}

// seriesReader gives a row for each series that some stored tables may have.
type seriesReader struct {
	scan *tableScan
	// leaves is nil once all has their series.
	leaves []*catalog.Relation
	all    vector.Batch
	left   pipeline.RowRange
	picker vector.Picker
}

func (r *seriesReader) Next() (*vector.Batch, error) {
	if r.leaves != nil {
		if err := r.list(); err != nil {
			return nil, err
		}
	}
	start, end := r.left.Take(r.scan.Run.BatchRows)
	if start == end {
		return nil, nil
	}
	return r.picker.Slice(&r.all, start, end), nil
}

func (r *seriesReader) list() error {
	s := r.scan
	var lister storage.SeriesLister
	for _, leaf := range r.leaves {
		view, options := s.viewFor(leaf, s.stored)
		options.Interrupt = s.Run.Check
		if err := lister.Add(view, options, indexOrder(s.node, leaf, 1)); err != nil {
			return err
		}
	}
	r.leaves = nil
	if series := lister.Series(); series != nil {
		r.all.Rows, r.left.End = series[0].Len(), series[0].Len()
		for _, id := range s.stored {
			r.all.Columns = append(r.all.Columns, series[slices.Index(s.node.Path.Columns, id)])
		}
	}
	return nil
}
