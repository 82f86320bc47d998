package storage

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// meter is a file system that counts the bytes written to it.
type meter struct {
	vfs.FS
	written atomic.Int64
}

type meteredFile struct {
	vfs.File
	meter *meter
}

func (m *meter) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := m.FS.Create(name, category)
	return meteredFile{file, m}, err
}

func (m *meter) ReuseForWrite(old, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := m.FS.ReuseForWrite(old, name, category)
	return meteredFile{file, m}, err
}

func (f meteredFile) Write(data []byte) (int, error) {
	f.meter.written.Add(int64(len(data)))
	return f.File.Write(data)
}

// settle runs the background compactor's rounds until it has nothing left to do.
func settle(t testing.TB, store *Store) {
	for more := true; more; {
		more = store.compactRound(t.Context())
	}
}

func TestUpdateWritesOnlyItsColumn(t *testing.T) {
	const rows = 150_000
	filesystem := &meter{FS: vfs.NewMem()}
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	relation := create(t, store, newTable(store, "wide", slices.Repeat([]*types.Type{types.Int4}, 40)...))
	batch := generate(relation, rows, func(row, column int) types.Value { return types.IntValue(int64(row * (column + 1) % 1000)) })
	insert(t, store, relation, batch)
	settle(t, store)
	loaded := filesystem.written.Swap(0)
	check(t, autocommit(store, func(s *Statement) error {
		ids := must(readWords(s.Table(relation), catalog.RowIDColumn))(t)
		return s.Update(t.Context(), relation, ids, []catalog.ColumnID{7}, &vector.Batch{Rows: rows, Columns: batch.Columns[:1]})
	}))
	settle(t, store)
	if updated := filesystem.written.Load(); updated*10 > loaded {
		t.Errorf("the update and its compaction wrote %d bytes, and the load %d", updated, loaded)
	}
	wantWords(t, committedWords(t, store, relation, 7), batch.Columns[0].Words...)
}

func TestSmallWritesEndInFewPieces(t *testing.T) {
	const rows = 5000
	filesystem := vfs.NewMem()
	store := open(t, folderName, Options{FS: filesystem, SegmentRows: 4096, ManualCompaction: true})
	b := &bank{t, store, create(t, store, keyed(store, newTable(store, "t", types.Int8, types.Int8)))}
	want := make([]int64, rows)
	for key := range int64(rows) {
		check(t, autocommit(store, b.insert(key, ConflictFails)))
		check(t, autocommit(store, b.add(key/2, 1)))
		want[key], want[key/2] = key, want[key/2]+1
		if key%500 == 0 {
			store.compactRound(t.Context())
		}
	}
	settle(t, store)
	b.wantBalances(want...)
	if files, log := segmentFiles(t, filesystem, folderName), store.log.tables[b.accounts.ID]; len(files) > 8 || log.laterBytes > minLogBytes {
		t.Fatalf("%d files and %d bytes of records are left", len(files), log.laterBytes)
	}
}

func TestSpaceComesBackAfterLastSnapshot(t *testing.T) {
	filesystem := vfs.NewMem()
	store := open(t, folderName, Options{FS: filesystem, SegmentRows: 1000, ManualCompaction: true})
	relation := create(t, store, newTable(store, "t", types.Int8))
	insert(t, store, relation, counting(relation, 0, 4000))
	reader := store.Begin(RepeatableRead)
	ids := wordsIn(t, reader, relation, catalog.RowIDColumn)
	check(t, autocommit(store, func(s *Statement) error { return s.Delete(t.Context(), relation, ids[:3900]) }))
	settle(t, store)
	wantWords(t, wordsIn(t, reader, relation, catalog.RowIDColumn), ids...)
	reader.Rollback()
	wantWords(t, committedWords(t, store, relation, catalog.RowIDColumn), ids[3900:]...)
	if files := segmentFiles(t, filesystem, folderName); len(files) != 1 {
		t.Fatalf("files are %v", files)
	}
}

func TestAddingKeyToFilledTable(t *testing.T) {
	store := open(t, folderName, Options{InMemory: true, SegmentRows: 1000, ManualCompaction: true})
	relation := create(t, store, newTable(store, "t", types.Int8))
	insert(t, store, relation, counting(relation, 0, 3000))
	insert(t, store, relation, oneWord(1234))
	altered := keyed(store, relation.Clone())
	check(t, autocommit(store, func(s *Statement) error {
		check(t, s.Put(t.Context(), altered))
		duplicate := must(must(s.Current(altered))(t).FindDuplicate(t.Context(), altered.Keys[0]))(t)
		wantWords(t, []int64{duplicate[0].Word}, 1234)
		check(t, s.Update(t.Context(), altered, []int64{1235}, []catalog.ColumnID{1}, oneWord(-1)))
		if duplicate := must(must(s.Current(altered))(t).FindDuplicate(t.Context(), altered.Keys[0]))(t); duplicate != nil {
			t.Fatalf("%v is still a duplicate", duplicate)
		}
		return nil
	}))
	settle(t, store)
	check(t, autocommit(store, func(s *Statement) error {
		wantWords(t, must(readWords(s.Table(altered), catalog.RowIDColumn, keyIs(-1)))(t), 1235)
		return nil
	}))
}

func TestStatistics(t *testing.T) {
	store := open(t, folderName, Options{InMemory: true, SegmentRows: 5000})
	relation := create(t, store, newTable(store, "t", types.Int8, types.Float8))
	insert(t, store, relation, generate(relation, 20_100, func(row, column int) types.Value {
		if row%10 == 0 {
			return types.Null()
		}
		return []types.Value{types.IntValue(int64(row%10_000) * 3), types.FloatValue(float64(row%10) - 4.5)}[column]
	}))
	check(t, autocommit(store, func(s *Statement) error {
		integers, floats := s.ColumnStatistics(relation, 1), s.ColumnStatistics(relation, 2)
		wantWords(t, []int64{s.RowCount(relation), integers.Nulls, integers.Min.Word, integers.Max.Word, floats.Distinct}, 20_100, 2010, 3, 29_997, 9)
		if integers.Distinct < 8000 || integers.Distinct > 10_000 || floats.Min.Float() != -3.5 || floats.Max.Float() != 4.5 {
			t.Errorf("got %+v and %+v", integers, floats)
		}
		return nil
	}))
}
