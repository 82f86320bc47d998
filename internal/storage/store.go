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
// Pebble batch. docs/storage.md describes the folder.
package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/zap"

	"qserver/internal/storage/disk"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/segment"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// The types that read a table.
type (
	View        = table.View
	Scan        = table.Scan
	ScanOptions = table.ScanOptions
	Reader      = table.Reader
	Match       = table.Match
)

// Options configures a Store. The zero value is good.
type Options struct {
	Logger *zap.Logger
	// InMemory keeps the folder in memory, for tests.
	InMemory bool
	// FS stands in for the file system, so that tests can cut its power.
	FS vfs.FS
	// SegmentRows makes segments smaller, so that tests reach their edges with few rows.
	SegmentRows int
	// ManualCompaction leaves compaction to Vacuum and Checkpoint.
	ManualCompaction bool
}

// Store is an open data folder. Its methods may be called from any goroutine.
type Store struct {
	folder  *disk.Folder
	records *pebble.DB
	logger  *zap.Logger
	limits  table.Limits

	lastOID   atomic.Uint32
	locks     lock.Manager
	snapshots snapshots
	log       commitLog
	counters  counters

	// compacting lets one compaction run at a time.
	compacting sync.Mutex
	// changed wakes the background compactor.
	changed    chan struct{}
	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open opens a data folder, and makes it if there is none.
func Open(path string, options Options) (*Store, error) {
	filesystem := cmp.Or(options.FS, vfs.Default)
	if options.InMemory {
		filesystem = vfs.NewMem()
	}
	folder, err := disk.Open(filesystem, path)
	if err != nil {
		return nil, err
	}
	s := &Store{folder: folder, logger: cmp.Or(options.Logger, zap.NewNop()), limits: table.DefaultLimits, changed: make(chan struct{}, 1)}
	s.limits.Rows = min(cmp.Or(options.SegmentRows, s.limits.Rows), segment.MaxRows)
	if s.records, err = s.openRecords(folder.RecordsPath()); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	if err := s.recover(); err != nil {
		return nil, errors.Join(err, s.records.Close(), folder.Close())
	}
	ctx, stop := context.WithCancel(context.Background())
	if s.stop = stop; !options.ManualCompaction {
		s.background.Go(func() { s.compactInBackground(ctx) })
	}
	return s, nil
}

// CreateScratch makes a file for rows that do not fit in memory. It is on a real disk even if the store is not.
func (s *Store) CreateScratch() (*disk.Scratch, error) {
	if _, inMemory := s.folder.FS.(*vfs.MemFS); inMemory {
		return disk.CreateSystemScratch()
	}
	return s.folder.CreateScratch()
}

func (s *Store) openRecords(path string) (*pebble.DB, error) {
	records, err := pebble.Open(path, &pebble.Options{
		FS:     s.folder.RecordsFS(),
		Logger: pebbleLogger{s.logger.Sugar()},
		// This version tells a damaged log from one that a power cut left unfinished.
		FormatMajorVersion: pebble.FormatWALSyncChunks,
		// Records are read only at the start.
		CacheSize: 1 << 20,
	})
	return records, disk.Failure(err, "open records in", path)
}

type pebbleLogger struct{ *zap.SugaredLogger }

func (l pebbleLogger) Infof(format string, args ...any) { l.Debugf(format, args...) }

// Fatalf panics, so that a failed commit can be told to its client.
func (l pebbleLogger) Fatalf(format string, args ...any) { panic(fmt.Errorf(format, args...)) }

// Close closes the folder. Transactions that are still open can no longer commit.
func (s *Store) Close() error {
	s.stop()
	s.background.Wait()
	s.compacting.Lock()
	defer s.compacting.Unlock()
	s.saveCounters()
	wasOpen, failure := s.log.close()
	if !wasOpen {
		return nil
	}
	if failure != nil {
		// Pebble may have panicked with its locks held, so it cannot be closed.
		return errors.Join(failure, s.folder.Close())
	}
	return errors.Join(s.records.Close(), s.snapshots.close(), s.folder.Close())
}

// NewOID returns an ID that no object has.
func (s *Store) NewOID() types.OID { return types.OID(s.lastOID.Add(1)) }

// CanCommit is false once the store is closed, or has failed to write its log.
func (s *Store) CanCommit() bool {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.usable() == nil
}

// LockWaiters returns the number of transactions that are waiting for a lock.
func (s *Store) LockWaiters() int { return s.locks.Waiters() }

// DamageError returns XX001 if a recovered panic is a fault in a mapped file, and otherwise nil.
// A goroutine that reads scanned vectors calls debug.SetPanicOnFault, and passes its panics here.
func DamageError(recovered any) error { return disk.DamageError(recovered) }
