// The race detector has a sync.Pool drop some of what it is given, so decoders allocate under it.

//go:build !race

package storage

import (
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
)

func TestScanAllocatesNothingPerBatch(t *testing.T) {
	store := open(t, folderName, Options{InMemory: true, ManualCompaction: true})
	relation := create(t, store, newTable(store, "t", testTypes...))
	insert(t, store, relation, generate(relation, 20_000, sampleValue))
	check(t, autocommit(store, func(s *Statement) error { return s.Delete(t.Context(), relation, []int64{5, 9000}) }))
	check(t, autocommit(store, func(s *Statement) error {
		return s.Update(t.Context(), relation, []int64{3000}, []catalog.ColumnID{1}, oneWord(1))
	}))
	tx := store.Begin(ReadCommitted)
	defer tx.Rollback()
	reader := tx.Statement().Table(relation).Scan(ScanOptions{Columns: columnIDs(relation), Predicates: []filter.Predicate{
		{Column: 1, Op: types.Greater, Value: types.IntValue(100)},
		{Column: 2, Op: types.Less, Value: types.FloatValue(2400)},
		{Column: 5, Op: types.NotEqual, Value: types.TextValue("unique 500")},
	}}).NewReader()
	readAll := func() {
		for reader.Start(0); ; {
			if batch, err := reader.Next(); batch == nil || err != nil {
				return
			}
		}
	}
	readAll()
	// The count is that of the whole process. Background work can only add to it, so the least is the scan's own.
	allocations := testing.AllocsPerRun(3, readAll)
	for range 20 {
		allocations = min(allocations, testing.AllocsPerRun(3, readAll))
	}
	if allocations > 0 {
		t.Fatalf("a morsel takes %v allocations", allocations)
	}
}
