package storage

import (
	"slices"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// partitionTotals sums up the partitions of a table, so that a statement about one need not visit them all. Like the
// statistics of a stored table, it is kept until a tenth of the rows have changed, or much wider ones come.
type partitionTotals struct {
	rows    int64
	rowSize int
	// columns maps a typedColumn to its catalog.ColumnStatistics.
	columns sync.Map
}

// typedColumn tells a column from what it was before its type was altered.
type typedColumn struct {
	id catalog.ColumnID
	t  *types.Type
}

// fewPartitions are summed up anew each time, so that their totals are exact.
const fewPartitions = 32

func (s *Statement) totalsOf(relation *catalog.Relation) *partitionTotals {
	committed := s.snapshot.version(relation.ID)
	kept := committed.statistics.totals.Load()
	if kept != nil && s.hasChangedLittle(kept.rows) {
		return kept
	}
	totals, leaves := new(partitionTotals), s.catalog.Leaves(relation)
	for _, leaf := range leaves {
		view := s.view(leaf)
		totals.rows, totals.rowSize = totals.rows+view.RowCount(), max(totals.rowSize, view.RowSize())
	}
	if len(leaves) > fewPartitions && committed != absent && s.hasChangedLittle(totals.rows) {
		committed.statistics.totals.Store(totals)
	}
	return totals
}

// isLittle reports whether some changes to a table of so many rows are too few to matter to an estimate.
func isLittle(changes, rows int64) bool { return changes <= rows/10+fewPartitions }

// hasChangedLittle reports whether the transaction sees any table of so many rows much as others do.
func (s *Statement) hasChangedLittle(rows int64) bool {
	var changes int64
	for _, w := range s.start.tables.all() {
		if changes += w.layer.Touched(); w.replaced {
			return false
		}
	}
	changesFilledTable := func(change objectChange) bool {
		return s.snapshot.version(change.id).layer.LiveRows() > 0
	}
	return isLittle(changes, rows) && !slices.ContainsFunc(s.start.objects, changesFilledTable)
}

// touchAncestors tells the tables above a partition that so many of its rows have changed. added has any new ones.
func (d *draft) touchAncestors(objects *catalog.Catalog, partition *catalog.Relation, rows int64, added table.Layer) {
	for above := objects.Parent(partition); above != nil && rows > 0; above = objects.Parent(above) {
		current := d.version(above.ID)
		if current == absent {
			continue
		}
		current.statistics.touched += rows
		totals := current.statistics.totals.Load()
		// Even with none kept, a statement with an older snapshot may be about to keep some.
		if totals == nil || !isLittle(current.statistics.touched, totals.rows) ||
			table.NewView(partition, added).RowSize() > 2*totals.rowSize+minRowSize {
			next := *current
			next.statistics = new(statisticsCache)
			d.tables.set(above.ID, &next)
		}
	}
}

// touchBothAncestries is touchAncestors for a table that DDL may have dropped, attached or detached.
func (d *draft) touchBothAncestries(before, after *catalog.Catalog, id types.OID) {
	old, now := before.RelationByID(id), after.RelationByID(id)
	if old == nil || (now != nil && now.Bound == old.Bound) {
		return
	}
	for _, leaf := range before.Leaves(old) {
		layer := d.version(leaf.ID).layer
		d.touchAncestors(before, old, layer.LiveRows(), table.Layer{})
		if now != nil {
			d.touchAncestors(after, now, layer.LiveRows(), layer)
		}
	}
}

// minRowSize is about what a segment of one short row takes.
const minRowSize = 1 << 10

func (s *Statement) partitionedStatistics(
	relation *catalog.Relation, column catalog.ColumnID,
) catalog.ColumnStatistics {
	totals, key := s.totalsOf(relation), typedColumn{id: column}
	if described := relation.ColumnByID(column); described != nil {
		key.t = described.Type
	}
	kept, found := totals.columns.Load(key)
	if !found {
		kept = s.combinedStatistics(relation, column)
		totals.columns.Store(key, kept)
	}
	return kept.(catalog.ColumnStatistics)
}

// combinedStatistics combines those of the partitions. Their distinct values add up
// where they cannot recur: in a partition key, or in a column that hardly repeats one.
func (s *Statement) combinedStatistics(relation *catalog.Relation, column catalog.ColumnID) catalog.ColumnStatistics {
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
