package storage

import (
	"sync"
	"sync/atomic"

	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
)

// statisticsCache keeps the statistics of a table's columns, across its versions, until a tenth of it has changed.
type statisticsCache struct {
	// touched counts the changes since the cache was made. The commit log's mutex guards it.
	touched int64
	// columns maps a catalog.ColumnID to its catalog.ColumnStatistics.
	columns sync.Map
	// totals is set for a table with many partitions, once a statement has added them up.
	totals atomic.Pointer[partitionTotals]
}

// after returns the cache for the version that a commit makes.
func (c *statisticsCache) after(touched, rows int64) *statisticsCache {
	c.touched += touched
	if 10*c.touched > rows {
		return new(statisticsCache)
	}
	return c
}

// RowCount implements catalog.Statistics. It is exact, but for a table with many partitions.
func (s *Statement) RowCount(relation *catalog.Relation) int64 {
	if relation.Partitioning == nil {
		return s.view(relation).RowCount()
	}
	return s.totalsOf(relation).rows
}

// Size returns the bytes that the rows of a stored table take.
func (s *Statement) Size(relation *catalog.Relation) int64 { return s.view(relation).Size() }

// Pages returns a number that is above the page of every ctid that a stored table has committed.
func (s *Statement) Pages(relation *catalog.Relation) int64 { return s.view(relation).Pages() }

// Usage is the room that a part of a table takes, and how it is encoded.
type Usage = segment.Usage

// Footprint returns the Usage of each part of a stored table.
func (s *Statement) Footprint(relation *catalog.Relation) segment.Footprint {
	return s.view(relation).Footprint()
}

// RowSize returns about how many bytes a row takes in the part of a table, or of its partitions, where they are widest.
func (s *Statement) RowSize(relation *catalog.Relation) (bytes int) {
	if relation.Partitioning == nil {
		return s.view(relation).RowSize()
	}
	for id := range s.start.tables.all() {
		if written := s.catalog.RelationByID(id); written != nil && written.Bound != nil {
			bytes = max(bytes, s.view(written).RowSize())
		}
	}
	return max(bytes, s.totalsOf(relation).rowSize)
}

// ColumnStatistics implements catalog.Statistics.
func (s *Statement) ColumnStatistics(relation *catalog.Relation, column catalog.ColumnID) catalog.ColumnStatistics {
	switch {
	case column == catalog.TableColumn:
		return catalog.ColumnStatistics{Min: types.Null(), Max: types.Null()}
	case relation.Partitioning != nil:
		return s.partitionedStatistics(relation, column)
	}
	committed, own := s.snapshot.version(relation.ID), s.start.tables.get(relation.ID)
	// Only what every transaction would find may be shared.
	if committed != s.began.tables.get(relation.ID) ||
		s.committed().RelationByID(relation.ID) != relation || own.replaced || !own.layer.IsEmpty() {
		return s.view(relation).Statistics(column)
	}
	cached, found := committed.statistics.columns.Load(column)
	if !found {
		cached = s.view(relation).Statistics(column)
		committed.statistics.columns.Store(column, cached)
	}
	return cached.(catalog.ColumnStatistics)
}
