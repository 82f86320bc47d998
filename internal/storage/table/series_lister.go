package table

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// SeriesLister lists the series of an index over several tables, such as the partitions of one. It reads no row,
// and takes from each segment only what the one before lacks, so a partition with no new series costs next to nothing.
// The list may have series whose rows are all deleted, or fail a predicate on another column.
type SeriesLister struct {
	lists []*segment.SeriesList
	// last is a segment whose series have been listed, by an index with the columns of key.
	last *segment.Segment
	key  []catalog.ColumnID
}

// Add lists the series of a table. The predicates on their columns are the same for all tables.
func (l *SeriesLister) Add(v *View, options ScanOptions, order IndexOrder) error {
	if !slices.Equal(l.key, order.Key) {
		l.last, l.key = nil, order.Key
	}
	s, err := v.indexScanAfter(l.last, options, order)
	if err != nil {
		return err
	}
	if l.last = s.listed; s.count > 0 {
		l.lists = append(l.lists, s.series)
	}
	return nil
}

// Series returns the values of each column of the series, in ascending order, or nil if there are none.
func (l *SeriesLister) Series() []*vector.Vector {
	if len(l.lists) == 0 {
		return nil
	}
	return segment.MergeSeries(l.lists).Values
}
