package storage

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func TestFolderIsRefused(t *testing.T) {
	path := t.TempDir()
	store := open(t, path, Options{})
	_, err := Open(path, Options{})
	wantCode(t, err, pgerr.ObjectInUse)
	check(t, store.Close())

	check(t, os.WriteFile(filepath.Join(path, "FORMAT"), []byte("qserver data format 99\n"), 0o600))
	if _, err = Open(path, Options{}); err == nil || !strings.Contains(err.Error(), "format version 99") {
		t.Fatalf("a newer format gave %v", err)
	}
	check(t, os.Remove(filepath.Join(path, "FORMAT")))
	_, err = Open(path, Options{})
	wantCode(t, err, pgerr.ObjectNotInPrerequisiteState)
}

const sampleRows = 300

// sampleValue defines a table that has every kind of lane.
func sampleValue(row, column int) types.Value {
	switch {
	case column == 0:
		return types.IntValue(int64(row))
	case row%7 == column:
		return types.Null()
	}
	return []types.Value{
		types.FloatValue(float64(row) / 8),
		{Word: int64(row) * 1000, High: int64(row % 3)},
		types.IntervalValue(int32(row%2), 1, int64(row)),
		types.TextValue(fmt.Sprint("unique ", row)),
		types.TextValue(fmt.Sprint("group ", row%5)),
	}[column-1]
}

func createSample(t *testing.T, store *Store) *catalog.Relation {
	relation := create(t, store, keyed(store, newTable(store, "sample", testTypes...)))
	insert(t, store, relation, generate(relation, sampleRows, sampleValue))
	return relation
}

// readEveryWay reads all of a table by scan, by filter and by key.
func readEveryWay(store *Store, relation *catalog.Relation) (rows [][]types.Value, err error) {
	err = autocommit(store, func(s *Statement) error {
		view, all := s.Table(relation), columnIDs(relation)
		grouped := filter.Predicate{Column: 6, Op: types.Equal, Value: types.TextValue("group 1")}
		filtered, filterErr := readRows(view, ScanOptions{Columns: all[:1], Predicates: []filter.Predicate{grouped}})
		scanned, scanErr := readRows(view, ScanOptions{Columns: all})
		matches, lookupErr := view.Lookup(all[:1], counting(relation, 0, sampleRows).Columns[:1], false)
		rows = slices.Concat(filtered, scanned, [][]types.Value{{types.IntValue(int64(len(matches)))}})
		return errors.Join(filterErr, scanErr, lookupErr)
	})
	return rows, err
}

func TestFlippedByteNeverGivesWrongAnswer(t *testing.T) {
	filesystem := vfs.NewCrashableMem()
	store := open(t, folderName, Options{FS: filesystem, SegmentRows: 1000})
	relation := createSample(t, store)
	want := must(readEveryWay(store, relation))(t)
	check(t, store.Close())
	path, random, caught := segmentFiles(t, filesystem, folderName)[0], rand.New(rand.NewPCG(1, 1)), 0
	for range 150 {
		damaged := filesystem.CrashClone(vfs.CrashCloneCfg{})
		data := must(damaged.UnsafeGetFileDataBuffer(path))(t)
		data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		store := open(t, folderName, Options{FS: damaged, ManualCompaction: true})
		got, err := readEveryWay(store, relation)
		switch {
		case pgerr.Is(err, pgerr.DataCorrupted) && strings.Contains(err.Error(), path):
			caught++
		case err != nil || !slices.EqualFunc(got, want, slices.Equal):
			t.Fatalf("got a wrong answer, or the wrong error: %v", err)
		}
		check(t, store.Close())
	}
	if caught < 100 {
		t.Fatalf("only %d flips were in data", caught)
	}
}

func TestLostFileSpoilsOnlyItsTable(t *testing.T) {
	for name, damage := range map[string]func(string) error{"removed": os.Remove, "cut short": func(path string) error { return os.Truncate(path, 100) }} {
		t.Run(name, func(t *testing.T) {
			path := t.TempDir()
			store := open(t, path, Options{SegmentRows: 1000})
			relation := createSample(t, store)
			check(t, store.Close())
			check(t, damage(segmentFiles(t, vfs.Default, path)[0]))
			store = open(t, path, Options{})
			_, err := readEveryWay(store, relation)
			wantCode(t, err, pgerr.DataCorrupted)
			check(t, autocommit(store, func(s *Statement) error { return s.Drop(t.Context(), relation.ID) }))
		})
	}
}

func TestFaultInMappingNamesFile(t *testing.T) {
	path := t.TempDir()
	store := open(t, path, Options{SegmentRows: 1000})
	relation := createSample(t, store)
	check(t, store.Close())
	store, file := open(t, path, Options{}), segmentFiles(t, vfs.Default, path)[0]
	for _, mapped := range store.snapshots.latest.Load().version(relation.ID).layer.Files() {
		mapped.Hold()
		mapped.Release()
	}
	check(t, os.Truncate(file, 0))
	if _, err := readEveryWay(store, relation); !pgerr.Is(err, pgerr.DataCorrupted) || !strings.Contains(err.Error(), file) {
		t.Fatalf("got %v", err)
	}
}

func TestBackupIsConsistentAndLeavesOutTemporaryTables(t *testing.T) {
	path, copyPath := t.TempDir(), filepath.Join(t.TempDir(), "copy")
	store := open(t, path, Options{SegmentRows: 1000})
	relation := createSample(t, store)
	temporary := newTable(store, "scratch", types.Int8)
	temporary.Schema = create(t, store, &catalog.Schema{ID: store.NewOID(), Name: "pg_temp_1", Temporary: true}).ID
	insert(t, store, create(t, store, temporary), counting(temporary, 0, 2000))
	want := must(readEveryWay(store, relation))(t)

	uncommitted := store.Begin(ReadCommitted)
	check(t, attempt(uncommitted, func(s *Statement) error { return s.Truncate(t.Context(), relation) }))
	check(t, store.Backup(t.Context(), copyPath))
	wantCode(t, store.Backup(t.Context(), copyPath), pgerr.DuplicateFile)
	uncommitted.Rollback()
	check(t, store.Close())

	for _, path := range []string{copyPath, path} {
		store := open(t, path, Options{})
		if got := must(readEveryWay(store, relation))(t); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%s has other rows", path)
		}
		if store.Catalog().Object(temporary.ID) != nil || store.Catalog().Schema("pg_temp_1") != nil || len(segmentFiles(t, vfs.Default, path)) != 1 {
			t.Errorf("%s has something temporary", path)
		}
	}
}

var writeFixture = flag.Bool("write-fixture", false, "write the present format's folder in testdata anew")

func fixturePath(version int) string { return fmt.Sprint("testdata/format", version) }

// makeFixture writes a folder with a file, a row in a record, a patch, a delete and a sequence.
func makeFixture(t *testing.T) {
	store := open(t, t.TempDir(), Options{SegmentRows: 1000, ManualCompaction: true})
	relation := createSample(t, store)
	insert(t, store, relation, generate(relation, 1, func(_, column int) types.Value { return sampleValue(sampleRows, column) }))
	check(t, autocommit(store, func(s *Statement) error {
		patch := &vector.Batch{Rows: 1, Columns: []*vector.Vector{vector.Of(types.Text, types.TextValue("patched"))}}
		return errors.Join(s.Update(t.Context(), relation, []int64{11}, []catalog.ColumnID{5}, patch), s.Delete(t.Context(), relation, []int64{21}))
	}))
	sequence := &catalog.Sequence{ID: store.NewOID(), Schema: catalog.PublicSchema, Name: "s", Increment: 1, Max: 99, Counter: store.NewOID()}
	check(t, store.SetPosition(create(t, store, sequence), Position{Last: 41, Called: true}))
	check(t, os.RemoveAll(fixturePath(disk.FormatVersion)))
	check(t, store.Backup(t.Context(), fixturePath(disk.FormatVersion)))
}

// TestFixture keeps folders that users have readable. If it fails, the format has changed.
func TestFixture(t *testing.T) {
	if *writeFixture {
		makeFixture(t)
	}
	for version := 1; version <= disk.FormatVersion; version++ {
		path := t.TempDir()
		check(t, os.CopyFS(path, os.DirFS(fixturePath(version))))
		// The first start upgrades the folder.
		check(t, open(t, path, Options{}).Close())
		wantFixture(t, open(t, path, Options{}))
	}
}

func wantFixture(t *testing.T, store *Store) {
	m := model{relation: store.Catalog().Relation(catalog.PublicSchema, "sample")}
	for row := range sampleRows + 1 {
		m.rows = append(m.rows, modelRow{})
		for i, column := range m.relation.Columns {
			m.rows[row][column.ID] = sampleValue(row, i)
		}
	}
	m.rows[10][5] = types.TextValue("patched")
	m.rows = slices.Delete(m.rows, 20, 21)
	check(t, autocommit(store, func(s *Statement) error {
		view, all := s.Table(m.relation), columnIDs(m.relation)
		return errors.Join(m.differs(view, ScanOptions{Columns: all}), m.differs(view, ScanOptions{Columns: all, Predicates: []filter.Predicate{keyIs(123)}}))
	}))
	sequence := store.Catalog().Named(catalog.Name{Space: catalog.RelationNames, Parent: catalog.PublicSchema, Text: "s"})
	wantWords(t, []int64{must(store.NextValue(sequence.(*catalog.Sequence)))(t)}, 42)
}
