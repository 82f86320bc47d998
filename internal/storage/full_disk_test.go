package storage

import (
	"maps"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// smallDisk reports as free what its segment files leave of its size.
type smallDisk struct {
	vfs.FS
	size int64
}

func (d smallDisk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	names, _ := d.List("data/segments")
	free := d.size
	for _, name := range names {
		if info, err := d.Stat(d.PathJoin("data/segments", name)); err == nil {
			free -= info.Size()
		}
	}
	return vfs.DiskUsage{AvailBytes: uint64(max(free, 0)), TotalBytes: uint64(d.size)}, nil
}

func TestDeleteClearsFullDisk(t *testing.T) {
	const rows = 20_000
	filesystem := smallDisk{vfs.NewMem(), 48 << 20}
	store := open(t, folderName, Options{FS: filesystem, SegmentRows: rows, ManualCompaction: true})
	relation := create(t, store, newTable(store, "t", types.Int8, types.Int8, types.Int8, types.Int8))
	// Values that compressed would take very many rows to fill the disk.
	random := rand.New(rand.NewPCG(1, 2))
	batch := generate(relation, rows, func(int, int) types.Value { return types.IntValue(random.Int64()) })
	add := func(rows *vector.Batch) error {
		return autocommit(store, func(s *Statement) error { return s.Append(t.Context(), relation, rows) })
	}
	check(t, store.Health())
	var err error
	for err == nil {
		err = add(batch)
	}
	wantCode(t, err, pgerr.DiskFull)
	wantCode(t, store.Health(), pgerr.DiskFull)
	store.postpone(relation.ID, err)

	// No segment is emptied, and what is left of them all does not fit in the reserve.
	var deleted, kept []int64
	for _, id := range committedWords(t, store, relation, catalog.RowIDColumn) {
		if id%3 == 0 {
			deleted = append(deleted, id)
		} else {
			kept = append(kept, id)
		}
	}
	check(t, autocommit(store, func(s *Statement) error { return s.Delete(t.Context(), relation, deleted) }))
	// These are the rounds while the table is written, and once it rests.
	store.compactRound(t.Context())
	store.compactRound(t.Context())
	check(t, store.Health())
	wantWords(t, committedWords(t, store, relation, catalog.RowIDColumn), kept...)
	check(t, add(batch))
}

func TestOnlyDeleteUsesReserve(t *testing.T) {
	filesystem := vfs.NewMem()
	store := open(t, folderName, Options{FS: filesystem})
	relation := create(t, store, newTable(store, "t", types.Int8))
	insert(t, store, relation, counting(relation, 1, 3))
	filesystem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: disk.Reserve - 1, TotalBytes: 1 << 30})
	wantCode(t, store.Health(), pgerr.DiskFull)
	check(t, autocommit(store, func(s *Statement) error { return s.Delete(t.Context(), relation, []int64{1}) }))
	wantCode(t, autocommit(store, func(s *Statement) error {
		check(t, s.Delete(t.Context(), relation, []int64{2}))
		return s.Append(t.Context(), relation, oneWord(4))
	}), pgerr.DiskFull)
	wantWords(t, committedWords(t, store, relation, 1), 2, 3)
}

func TestStartWithNoBytesFree(t *testing.T) {
	images, want := stoppedFolders(t)
	filesystem := images["kill"].mount(t)
	filesystem.TestingSetDiskUsage(vfs.DiskUsage{TotalBytes: 1 << 30})
	_, err := Open(folderName, Options{FS: filesystem})
	wantCode(t, err, pgerr.DiskFull)
	if !maps.Equal(imageOf(t, filesystem, folderName), images["kill"]) {
		t.Fatal("the folder was changed")
	}

	// A quota fails writes while the disk seems to have room.
	for writes, started := int64(0), false; !started; writes++ {
		var writesLeft atomic.Int64
		filesystem := images["kill"].mount(t)
		limited := failing(filesystem, "records", &writesLeft)
		writesLeft.Store(writes)
		store, err := Open(folderName, Options{FS: limited, ManualCompaction: true})
		started = err == nil
		if started {
			_ = store.Close()
		} else {
			wantCode(t, err, pgerr.DiskFull)
		}
		wantWholeOrNamed(t, imageOf(t, filesystem, folderName), "nothing", want["kill"])
	}
}

func TestFailedManifestWriteStopsCommits(t *testing.T) {
	var full atomic.Bool
	filesystem := vfs.NewCrashableMem()
	options := Options{SegmentRows: 1000, ManualCompaction: true}
	options.FS = errorfs.Wrap(filesystem, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if full.Load() && op.Kind == errorfs.OpFileWrite && strings.Contains(op.Path, "MANIFEST") {
			return syscall.ENOSPC
		}
		return nil
	}))
	store := open(t, folderName, options)
	work(t, store, "first")
	want := must(contents(store))(t)
	full.Store(true)
	wantCode(t, store.Checkpoint(t.Context()), pgerr.DiskFull)
	wantCode(t, store.Health(), pgerr.DiskFull)
	wantCode(t, store.Close(), pgerr.DiskFull)
	wantWholeOrNamed(t, killed(t, filesystem), "nothing", want)
}
