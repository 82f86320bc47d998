package storage

import (
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/types"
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
func (s *Statement) RowCount(relation *catalog.Relation) (rows int64) {
	if relation.Partitioning == nil {
		return s.view(relation).RowCount()
	}
	for _, leaf := range s.catalog.Leaves(relation) {
		rows += s.view(leaf).RowCount()
	}
	return rows
}

// Size returns the bytes that the rows of a stored table take.
func (s *Statement) Size(relation *catalog.Relation) int64 { return s.view(relation).Size() }

// RowSize returns about how many bytes a row takes in the part of a table, or of its partitions, where they are widest.
func (s *Statement) RowSize(relation *catalog.Relation) (bytes int) {
	if relation.Partitioning == nil {
		return s.view(relation).RowSize()
	}
	for _, leaf := range s.catalog.Leaves(relation) {
		bytes = max(bytes, s.view(leaf).RowSize())
	}
	return bytes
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
	if committed != s.began.tables.get(relation.ID) || s.committed().RelationByID(relation.ID) != relation || own.replaced || !own.layer.IsEmpty() {
		return s.view(relation).Statistics(column)
	}
	cached, found := committed.statistics.columns.Load(column)
	if !found {
		cached = s.view(relation).Statistics(column)
		committed.statistics.columns.Store(column, cached)
	}
	return cached.(catalog.ColumnStatistics)
}

// partitionedStatistics combines those of the partitions. Their distinct values add up
// where they cannot recur: in a partition key, or in a column that hardly repeats one.
func (s *Statement) partitionedStatistics(relation *catalog.Relation, column catalog.ColumnID) catalog.ColumnStatistics {
	all := catalog.ColumnStatistics{Min: types.Null(), Max: types.Null()}
	for _, leaf := range s.catalog.Leaves(relation) {
		part := s.ColumnStatistics(leaf, relation.Counterpart(column, leaf))
		all.Nulls += part.Nulls
		if relation.IsInPartitionKey(column) || 2*part.Distinct > s.RowCount(leaf) {
			all.Distinct += part.Distinct
		} else {
			all.Distinct = max(all.Distinct, part.Distinct)
		}
		described := relation.ColumnByID(column)
		if described == nil || part.Min.Null || part.Max.Null {
			continue
		}
		if all.Min.Null || described.Type.Compare(part.Min, all.Min) < 0 {
			all.Min = part.Min
		}
		if all.Max.Null || described.Type.Compare(part.Max, all.Max) > 0 {
			all.Max = part.Max
		}
	}
	return all
}
