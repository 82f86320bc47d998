// Package storage keeps tables and the catalog in a data folder, under transactions.
//
//	store, _ := storage.Open(dir, storage.Options{})
//	tx := store.Begin(storage.ReadCommitted)
//	statement := tx.Statement()          // a snapshot of catalog and rows
//	statement.Append(ctx, table, batch)  // or Update, Put, Table(table).Scan(...)
//	statement.Finish()                   // or Discard
//	tx.Commit()                          // or Rollback
//
// All that is committed is one immutable state. A reader pins a state, and never
// waits. A writer builds a private table.Layer for each table, under row and key
// locks, and its commit adds those to the latest state and writes them as one
// batch of the recordstore. docs/storage.md describes the folder.
//
// The design notes are on snapshot, Transaction.commit, commitLog, compaction, upgrade, disk.File and lock.Manager.
//
// Mutexes are taken in this order, and any may be skipped:
//
//  1. Transaction.mu, or Store.placement and then Store.compacting, or counters.mu and then a counter's mu.
//     These three do not nest with each other.
//  2. commitLog.mu, or the lock manager's mutex. A commit awaits its sync, and a request its lock, outside them.
//  3. snapshots.mu.
package storage

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/recordstore"
	"qserver/internal/storage/segment"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// Options configures a Store. The zero value is good.
type Options struct {
	Logger *zap.Logger
	// InMemory keeps the folder in memory, for tests.
	InMemory bool
	// Temporary spares a folder that will never be opened again all waiting for the disk.
	Temporary bool
	// FS stands in for the file system, so that tests can cut its power.
	FS vfs.FS
	// SegmentRows makes segments smaller, so that tests reach their edges with few rows.
	SegmentRows int
	// BufferBytes is what the write buffers of all statements share. Zero sets no bound.
	BufferBytes int64
	// ManualCompaction leaves compaction to Vacuum and Checkpoint.
	ManualCompaction bool
	// Interrupt ends an upgrade from format 1 early, and so fails Open. It may be nil.
	Interrupt context.Context
	// Respell brings the SQL in an earlier release's catalog up to date.
	Respell catalog.Respell
}

// Store is an open data folder. Its methods may be called from any goroutine.
type Store struct {
	folder  *disk.Folder
	records recordstore.Writable
	logger  *zap.Logger
	limits  table.Limits
	respell catalog.Respell

	bufferPool bufferPool
	lastOID    atomic.Uint32
	locks      lock.Manager
	snapshots  snapshots
	log        commitLog
	counters   counters
	frontiers  frontiers

	// compacting lets one compaction run at a time.
	compacting sync.Mutex
	// placement is held to move files between packs, and for reading by a backup, which needs them to stay.
	placement sync.RWMutex
	// changed wakes the background compactor.
	changed    chan struct{}
	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open opens a data folder, and makes it if there is none. It refuses one that may lack
// an acknowledged commit, and then leaves it as it was.
func Open(path string, options Options) (*Store, error) {
	s, err := openStore(path, options)
	if err != nil {
		return nil, err
	}
	u := upgrade{Store: s, stepBytes: upgradeStepBytes}
	if err := u.run(cmp.Or(options.Interrupt, context.Background())); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.folder.HoldBallast()
	if !options.ManualCompaction {
		var ctx context.Context
		ctx, s.stop = context.WithCancel(context.Background())
		s.background.Go(func() { s.compactInBackground(ctx) })
		s.background.Go(func() { s.tendFiles(ctx) })
	}
	return s, nil
}

// openStore reads a folder, and starts no work on it.
func openStore(path string, options Options) (*Store, error) {
	filesystem := cmp.Or(options.FS, vfs.Default)
	if options.InMemory {
		filesystem = vfs.NewMem()
	} else if options.Temporary {
		filesystem = disk.WithoutSyncs(filesystem)
	}
	folder, err := disk.Open(filesystem, path)
	if err != nil {
		return nil, withRemedies(err, path)
	}
	s := &Store{
		respell: options.Respell,
		folder:  folder, logger: cmp.Or(options.Logger, zap.NewNop()), limits: table.DefaultLimits,
		changed: make(chan struct{}, 1), stop: func() {},
	}
	s.bufferPool.bytes = options.BufferBytes
	s.limits.Rows = min(cmp.Or(options.SegmentRows, s.limits.Rows), segment.MaxRows)
	if err := s.recover(); err != nil {
		return nil, errors.Join(withRemedies(err, path), folder.Close())
	}
	return s, nil
}

// withRemedies tells the operator what to do about a folder that is refused as damaged.
func withRemedies(err error, path string) error {
	if !pgerr.Is(err, pgerr.DataCorrupted) {
		return err
	}
	return pgerr.From(err).WithHint(`Nothing was changed. Put the file back, or restore a backup. `+
		`"qserver check %[1]s" lists all damage, and "qserver salvage %[1]s NEW" copies what is left.`, path)
}

// Subfolders returns the places of the folders inside the data folder.
func (s *Store) Subfolders() []string { return s.folder.Subfolders() }

// CreateScratch makes a file for rows that do not fit in memory. It is on a real disk even if the store is not.
func (s *Store) CreateScratch() (*disk.Scratch, error) {
	if _, inMemory := s.folder.FS.(*vfs.MemFS); inMemory {
		return disk.CreateSystemScratch()
	}
	return s.folder.CreateScratch()
}

// Close closes the folder. Transactions that are still open can no longer commit.
func (s *Store) Close() error {
	s.stop()
	s.background.Wait()
	s.compacting.Lock()
	defer s.compacting.Unlock()
	s.saveCounters()
	wasOpen := s.log.close()
	if !wasOpen {
		return nil
	}
	s.snapshots.close()
	return errors.Join(s.records.Close(), s.folder.Close())
}

// NewOID returns an ID that no object has.
func (s *Store) NewOID() types.OID { return types.OID(s.lastOID.Add(1)) }

// Health returns why a write would be refused: the store is closed, its records have failed, or the disk is full.
// It waits for no commit.
func (s *Store) Health() error { return cmp.Or(s.usable(), s.folder.Full()) }

// LockWaiters returns the number of transactions that are waiting for a lock.
func (s *Store) LockWaiters() int { return s.locks.Waiters() }

// DamageError returns XX001 if a recovered panic is a fault in a mapped file, and otherwise nil.
// A goroutine that reads scanned vectors calls debug.SetPanicOnFault, and passes its panics here.
func DamageError(recovered any) error { return disk.DamageError(recovered) }
