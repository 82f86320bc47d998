package storage

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
)

// powerCut is what a disk held at some moment, and the models that it may open as.
type powerCut struct {
	filesystem *vfs.MemFS
	allowed    []model
}

// cutter cuts the power of a copy of a disk before writes chosen at random.
type cutter struct {
	filesystem *vfs.MemFS
	random     *rand.Rand
	// odds is the number of writes to one cut.
	odds int

	mu sync.Mutex
	// allowed has the last acknowledged model, and then one that is being committed, if any.
	allowed []model
	cuts    []powerCut
}

func (c *cutter) beforeOperation(op errorfs.Op) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if op.Kind.ReadOrWrite() == errorfs.OpIsWrite && c.allowed != nil && c.random.IntN(c.odds) == 0 {
		survivors := vfs.CrashCloneCfg{UnsyncedDataPercent: pick(c.random, 0, 0, 50, 100), RNG: c.random}
		c.cuts = append(c.cuts, powerCut{c.filesystem.CrashClone(survivors), c.allowed})
	}
	return nil
}

func (c *cutter) committing(next *model) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if next != nil {
		c.allowed = append(c.allowed[:len(c.allowed):len(c.allowed)], *next)
	} else {
		c.allowed = c.allowed[len(c.allowed)-1:]
	}
}

func (cut powerCut) verify(t *testing.T) {
	store := open(t, folderName, Options{FS: cut.filesystem, ManualCompaction: true})
	defer store.Close()
	tx := store.Begin(ReadCommitted)
	defer tx.Rollback()
	s := tx.Statement()
	relation := s.Catalog().RelationByID(cut.allowed[0].relation.ID)
	named := map[string]bool{}
	for _, file := range s.snapshot.version(relation.ID).layer.Files() {
		named[file.Path()] = true
	}
	if len(named) != len(segmentFiles(t, cut.filesystem, folderName)) {
		t.Errorf("files were left that no commit names")
	}
	err := fmt.Errorf("columns are %v", columnIDs(relation))
	for _, m := range cut.allowed {
		if err != nil && fmt.Sprint(columnIDs(m.relation)) == fmt.Sprint(columnIDs(relation)) {
			err = m.differs(s.Table(relation), ScanOptions{Columns: columnIDs(relation)})
			if err == nil {
				err = model{relation, m.rows}.differsByIndex(s.Table(relation), s.Catalog())
			}
		}
	}
	check(t, err)
}

func TestPowerCuts(t *testing.T) {
	for seed, left := uint64(1000), int(runs(t, "QSERVER_POWER_CUTS", 40)); left > 0 && !t.Failed(); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := &cutter{filesystem: vfs.NewCrashableMem(), random: rand.New(rand.NewPCG(seed, 1)), odds: 25}
			h := newHistory(t, seed, errorfs.Wrap(c.filesystem, errorfs.InjectorFunc(c.beforeOperation)))
			h.committing = c.committing
			c.committing(new(h.committed))
			h.run(12)
			check(t, h.store.Close())
			for _, cut := range c.cuts {
				cut.verify(t)
			}
			left -= len(c.cuts)
		})
	}
}

func TestPowerCutWhileCreatingFolder(t *testing.T) {
	filesystem := vfs.NewCrashableMem()
	var mu sync.Mutex
	var cuts []*vfs.MemFS
	random := rand.New(rand.NewPCG(1, 1))
	watched := errorfs.Wrap(filesystem, errorfs.InjectorFunc(func(errorfs.Op) error {
		mu.Lock()
		defer mu.Unlock()
		for _, percent := range []int{0, 50, 50} {
			cuts = append(cuts, filesystem.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: percent, RNG: random}))
		}
		return nil
	}))
	check(t, open(t, "nested/data", Options{FS: watched}).Close())
	for _, cut := range cuts {
		store := open(t, "nested/data", Options{FS: cut})
		if store.Catalog().Schema("public") == nil {
			t.Fatal("schema public is missing")
		}
		check(t, store.Close())
	}
}

func TestSequenceNeverRepeats(t *testing.T) {
	filesystem := vfs.NewCrashableMem()
	store := open(t, folderName, Options{FS: filesystem})
	sequence := create(t, store, &catalog.Sequence{
		ID: store.NewOID(), Schema: catalog.PublicSchema, Name: "s", Increment: 2, Min: 1, Max: 1000, Counter: store.NewOID(), First: 1,
	})
	for want := int64(1); want < 100; want += 2 {
		wantWords(t, []int64{must(store.NextValue(sequence))(t)}, want)
	}
	crashed := open(t, folderName, Options{FS: filesystem.CrashClone(vfs.CrashCloneCfg{})})
	if got := must(crashed.NextValue(sequence))(t); got < 101 {
		t.Fatalf("%d was given before the crash", got)
	}
	check(t, store.Close())
	store = open(t, folderName, Options{FS: filesystem})
	wantWords(t, []int64{must(store.NextValue(sequence))(t)}, 101)

	wantCode(t, store.SetPosition(sequence, Position{Last: 1001}), pgerr.NumericValueOutOfRange)
	check(t, store.SetPosition(sequence, Position{Last: 999}))
	wantWords(t, []int64{must(store.NextValue(sequence))(t), store.Position(sequence).Last}, 999, 999)
	_, err := store.NextValue(sequence)
	wantCode(t, err, pgerr.SequenceGeneratorLimitExceeded)
	cycling := *sequence
	cycling.Cycle = true
	wantWords(t, []int64{must(store.NextValue(&cycling))(t)}, 1)
}

func TestFullDiskFailsStatementAndCanBeCleared(t *testing.T) {
	filesystem := vfs.NewMem()
	store := open(t, folderName, Options{FS: filesystem, SegmentRows: 1000})
	kept, dropped := create(t, store, newTable(store, "kept", types.Int8)), create(t, store, newTable(store, "dropped", types.Int8))
	insert(t, store, kept, oneWord(1))
	insert(t, store, dropped, counting(dropped, 0, 3000))

	filesystem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: disk.Reserve - 1, TotalBytes: 1 << 30})
	for _, rows := range []int{1, 5000} {
		wantCode(t, autocommit(store, func(s *Statement) error { return s.Append(t.Context(), kept, counting(kept, 0, rows)) }), pgerr.DiskFull)
	}
	check(t, autocommit(store, func(s *Statement) error { return s.Drop(t.Context(), dropped.ID) }))
	if left := segmentFiles(t, filesystem, folderName); len(left) > 0 {
		t.Fatalf("files are left: %v", left)
	}
	filesystem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: 2 * disk.Reserve})
	insert(t, store, kept, oneWord(2))
	wantWords(t, committedWords(t, store, kept, 1), 1, 2)
}

// failing returns a file system whose n'th write from now, to a path with some text in it, and all after, fail.
func failing(filesystem vfs.FS, text string, n *atomic.Int64) vfs.FS {
	n.Store(1 << 40)
	return errorfs.Wrap(filesystem, errorfs.InjectorFunc(func(op errorfs.Op) error {
		isWrite := op.Kind.ReadOrWrite() == errorfs.OpIsWrite && op.Kind != errorfs.OpRemove
		if isWrite && strings.Contains(op.Path, text) && n.Add(-1) < 0 {
			return syscall.ENOSPC
		}
		return nil
	}))
}

func TestEachFailedSegmentWriteLosesNothing(t *testing.T) {
	var writesLeft atomic.Int64
	filesystem := failing(vfs.NewMem(), ".seg", &writesLeft)
	store := open(t, folderName, Options{FS: filesystem, SegmentRows: 1000, ManualCompaction: true})
	relation := create(t, store, newTable(store, "t", types.Int8))
	for n := int64(0); ; n++ {
		tx := store.Begin(ReadCommitted)
		check(t, attempt(tx, func(s *Statement) error { return s.Append(t.Context(), relation, oneWord(n)) }))
		writesLeft.Store(n)
		err := attempt(tx, func(s *Statement) error { return s.Append(t.Context(), relation, counting(relation, 0, 3500)) })
		if err == nil {
			tx.Rollback()
			break
		}
		wantCode(t, err, pgerr.DiskFull)
		check(t, tx.Commit())
		if got := committedWords(t, store, relation, 1); len(got) != int(n+1) || len(segmentFiles(t, filesystem, folderName)) > 0 {
			t.Fatalf("after failing write %d, the table has %d rows and files %v", n, len(got), segmentFiles(t, filesystem, folderName))
		}
	}
}

func TestFailedLogWriteLeavesStoreReadable(t *testing.T) {
	var writesLeft atomic.Int64
	filesystem := vfs.NewCrashableMem()
	store := open(t, folderName, Options{FS: failing(filesystem, ".log", &writesLeft)})
	relation := create(t, store, newTable(store, "t", types.Int8))
	insert(t, store, relation, oneWord(1))
	writesLeft.Store(0)
	for range 2 {
		wantCode(t, autocommit(store, func(s *Statement) error { return s.Append(t.Context(), relation, oneWord(2)) }), pgerr.DiskFull)
	}
	wantWords(t, committedWords(t, store, relation, 1), 1)
	restarted := open(t, folderName, Options{FS: filesystem.CrashClone(vfs.CrashCloneCfg{})})
	wantWords(t, committedWords(t, restarted, relation, 1), 1)
}
