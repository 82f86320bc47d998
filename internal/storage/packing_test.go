package storage

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// noiseRows take 8 KB however they are encoded.
const noiseRows = 1000

func noise(relation *catalog.Relation, rows int) *vector.Batch {
	random := rand.New(rand.NewPCG(uint64(relation.ID), uint64(rows)))
	return generate(relation, rows, func(int, int) types.Value { return types.IntValue(int64(random.Uint64())) })
}

func createTables(t testing.TB, store *Store, count int) (tables []*catalog.Relation, ids []types.OID) {
	check(t, autocommit(store, func(s *Statement) (err error) {
		for i := range count {
			tables = append(tables, newTable(store, fmt.Sprint("t", i), types.Int8))
			ids, err = append(ids, tables[i].ID), errors.Join(err, s.Put(t.Context(), tables[i]))
		}
		return err
	}))
	return tables, ids
}

// loadTogether fills some tables in one statement.
func loadTogether(t testing.TB, store *Store, tables []*catalog.Relation) {
	check(t, autocommit(store, func(s *Statement) (err error) {
		for _, relation := range tables {
			err = errors.Join(err, s.Append(t.Context(), relation, noise(relation, noiseRows)))
		}
		return err
	}))
}

func dropTables(t testing.TB, store *Store, tables []*catalog.Relation) {
	check(t, autocommit(store, func(s *Statement) (err error) {
		for _, relation := range tables {
			err = errors.Join(err, s.Drop(t.Context(), relation.ID))
		}
		return err
	}))
}

func stowable(store *Store) (bytes int) {
	for _, version := range store.snapshots.latest.Load().tables.all() {
		bytes += version.layer.Stowable()
	}
	return bytes
}

func wantPacks(t testing.TB, filesystem vfs.FS, count, tables int) {
	t.Helper()
	files, bytes := imageOf(t, filesystem, "data/segments"), 0
	for _, data := range files {
		bytes += len(data)
	}
	if rows := tables * noiseRows; len(files) != count || bytes < 8*rows || bytes > 10*rows {
		t.Fatalf("%d files have %d bytes, want %d files for %d rows", len(files), bytes, count, rows)
	}
}

func TestSmallTablesOfOneLoadShareFile(t *testing.T) {
	filesystem := vfs.NewMem()
	var opens atomic.Int64
	options := Options{ManualCompaction: true}
	options.FS = errorfs.Wrap(filesystem, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if strings.HasSuffix(op.Path, ".seg") {
			opens.Add(1)
		}
		return nil
	}))
	store := open(t, folderName, options)
	tables, _ := createTables(t, store, 100)
	loadTogether(t, store, tables)
	want := digests(t, store)
	wantPacks(t, filesystem, 1, 100)
	check(t, store.Close())

	opens.Store(0)
	store = open(t, folderName, options)
	(&compactor{Store: store}).round(t.Context())
	if opens.Load() > 0 || stowable(store) > 0 {
		t.Fatalf("the start used segment files %d times, and holds %d bytes of rows", opens.Load(), stowable(store))
	}
	if got := digests(t, store); !maps.Equal(got, want) {
		t.Fatal("the rows changed")
	}
}

func TestTablesAtRestLeaveMemory(t *testing.T) {
	filesystem := vfs.NewMem()
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	tables, _ := createTables(t, store, 600)
	rest := func() {
		c := &compactor{Store: store}
		maps.Copy(store.log.dirty, store.log.tables)
		c.round(t.Context())
		c.round(t.Context())
		for id, table := range c.resting.tables {
			c.resting.tables[id] = restingTable{time.Now().Add(-stowAfter), table.bytes}
		}
		c.round(t.Context())
	}
	for i, relation := range tables {
		insert(t, store, relation, noise(relation, noiseRows/2))
		insert(t, store, relation, noise(relation, noiseRows/2))
		if i == 100 {
			// A few small tables are best left in memory.
			rest()
			wantPacks(t, filesystem, 0, 0)
		}
	}
	want := digests(t, store)
	rest()
	wantPacks(t, filesystem, 3, len(tables))
	if left := stowable(store); left > 0 {
		t.Fatalf("%d bytes are left in memory", left)
	}
	check(t, store.Close())
	wantDigests(t, filesystem, want)
}

func TestSharedFileShrinksAfterDrops(t *testing.T) {
	filesystem := vfs.NewMem()
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	tables, _ := createTables(t, store, 100)
	loadTogether(t, store, tables)
	dropTables(t, store, tables[:20])
	check(t, store.repack(t.Context(), idleWaste))
	wantPacks(t, filesystem, 1, 100)
	check(t, store.Vacuum(t.Context()))
	wantPacks(t, filesystem, 1, 80)

	// A snapshot still reads what is dropped, and so keeps the old pack.
	reader := store.Begin(RepeatableRead)
	dropped, kept := wordsIn(t, reader, tables[20], 1), wordsIn(t, reader, tables[99], 1)
	dropTables(t, store, tables[20:70])
	filesystem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: 12 << 20, TotalBytes: 1 << 30})
	check(t, store.repack(t.Context(), idleWaste))
	wantWords(t, wordsIn(t, reader, tables[20], 1), dropped...)
	wantWords(t, wordsIn(t, reader, tables[99], 1), kept...)
	reader.Rollback()
	wantPacks(t, filesystem, 1, 30)

	filesystem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: 1 << 30, TotalBytes: 1 << 30})
	want := digests(t, store)
	check(t, errors.Join(store.Backup(t.Context(), "backup"), store.Close()))
	wantDigests(t, filesystem, want)
	if got := digests(t, open(t, "backup", Options{FS: filesystem})); !maps.Equal(got, want) {
		t.Fatal("the backup has other rows")
	}
}

func TestDamageInSharedFileSpoilsOnlyItsTable(t *testing.T) {
	filesystem := vfs.NewCrashableMem()
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	tables, _ := createTables(t, store, 100)
	loadTogether(t, store, tables)
	dropTables(t, store, tables[1:90])
	whole := digests(t, store)
	check(t, store.Close())
	files := killed(t, filesystem)
	pack := files.matching("segments/*")[0]
	first := strings.Index(files[pack], fileBytes(t, files.mount(t), tables[0]))

	harmed := files.flipped(pack, first+4000, 0).mount(t)
	damage := must(Check(t.Context(), harmed, folderName))(t).Damage
	if len(damage) != 1 || damage[0].Table != "postgres.public.t0" {
		t.Fatalf("the check found %v", damage)
	}
	// The others move out, and the damaged one stays where it can be put back.
	store = open(t, folderName, Options{FS: harmed, ManualCompaction: true})
	check(t, errors.Join(store.repack(t.Context(), idleWaste), store.Close()))
	want := maps.Clone(whole)
	want["t0"] = pgerr.DataCorrupted
	after := wantDigests(t, harmed, want)
	if left := after.matching("segments/*"); len(left) != 2 {
		t.Fatalf("the files are %v", left)
	}
	wantDigests(t, after.with(pack, files[pack]).mount(t), whole)
}

// fileBytes returns what a table that has one file has in it.
func fileBytes(t *testing.T, filesystem vfs.FS, relation *catalog.Relation) (data string) {
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	for _, file := range store.snapshots.latest.Load().version(relation.ID).layer.Files() {
		data = string(file.Hold())
		file.Release()
	}
	return data
}

func TestPowerCutWhilePacking(t *testing.T) {
	c := &cutter{filesystem: vfs.NewCrashableMem(), random: rand.New(rand.NewPCG(1, 1)), odds: 1}
	filesystem := errorfs.Wrap(c.filesystem, errorfs.InjectorFunc(c.beforeOperation))
	store := open(t, folderName, Options{FS: filesystem, ManualCompaction: true})
	tables, ids := createTables(t, store, 60)
	// cutDuring cuts before each write of work that changes no answer.
	cutDuring := func(work func() error) {
		want := digests(t, store)
		c.mu.Lock()
		c.allowed = []model{}
		c.mu.Unlock()
		check(t, work())
		c.mu.Lock()
		cuts := c.cuts
		c.allowed, c.cuts = nil, nil
		c.mu.Unlock()
		for _, cut := range cuts {
			if left := wantDigests(t, cut.filesystem, want).matching("segments/*"); len(left) > 41 {
				t.Fatalf("%d files are left", len(left))
			}
		}
	}
	for i, relation := range tables {
		if insert(t, store, relation, noise(relation, noiseRows)); i < 40 {
			check(t, store.stow(t.Context(), ids[i:i+1]))
		}
	}
	cutDuring(func() error { return store.stow(t.Context(), ids[40:]) })
	wantPacks(t, c.filesystem, 41, 60)
	cutDuring(func() error { return store.repack(t.Context(), idleWaste) })
	wantPacks(t, c.filesystem, 1, 60)
	dropTables(t, store, tables[10:50])
	cutDuring(func() error { return store.repack(t.Context(), idleWaste) })
	wantPacks(t, c.filesystem, 1, 20)
}
