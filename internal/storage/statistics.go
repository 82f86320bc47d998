package storage

import (
	"sync"

	"qserver/internal/catalog"
)

// statisticsCache keeps the statistics of a table's columns, across its versions, until a tenth of it has changed.
type statisticsCache struct {
	// touched counts the changes since the cache was made. The commit log's mutex guards it.
	touched int64
	// columns maps a catalog.ColumnID to its catalog.ColumnStatistics.
	columns sync.Map
}

// after returns the cache for the version that a commit makes.
func (c *statisticsCache) after(touched, rows int64) *statisticsCache {
	if c.touched += touched; 10*c.touched > rows {
		return new(statisticsCache)
	}
	return c
}

// RowCount implements catalog.Statistics.
func (s *Statement) RowCount(relation *catalog.Relation) int64 { return s.view(relation).RowCount() }

// ColumnStatistics implements catalog.Statistics.
func (s *Statement) ColumnStatistics(relation *catalog.Relation, column catalog.ColumnID) catalog.ColumnStatistics {
	committed, own := s.snapshot.version(relation.ID), s.start.tables.get(relation.ID)
	// Only what every transaction would find may be shared.
	if committed != s.began.tables.get(relation.ID) || s.began.catalog.RelationByID(relation.ID) != relation || own.replaced || !own.layer.IsEmpty() {
		return s.view(relation).Statistics(column)
	}
	cached, found := committed.statistics.columns.Load(column)
	if !found {
		cached = s.view(relation).Statistics(column)
		committed.statistics.columns.Store(column, cached)
	}
	return cached.(catalog.ColumnStatistics)
}
