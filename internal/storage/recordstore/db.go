// Package recordstore keeps a data folder's records in Pebble, and proves at each start that none is lost.
//
// Pebble cannot prove that. It takes a damaged or cut log or manifest for one that a crash left unfinished, does not
// miss a log that is absent, and opens a shorter history with no word. Two things are added:
//
//   - The chain, inside Pebble, numbers the batches and shows a gap among them. See chain.go.
//   - The watermark, outside Pebble, has the number of the last batch that was acknowledged, and the length of the
//     manifest that is durable. See watermark.go.
//
// The invariants are:
//
//  1. The watermark is written after what it counts is synced. It is never ahead of the disk, so no crash or power
//     cut causes a refusal.
//  2. It is written before a batch is acknowledged. The system keeps a write when a process dies, so after a kill
//     each acknowledged batch is counted, with no second sync. Only a power cut can set it back, by a second at most.
//  3. Verify only reads, and Open needs its result. A refused folder stays as it was, and is refused again.
package recordstore

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/zap"

	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
)

// flushRoom is what a start or a stop writes beside the contents of the logs.
const flushRoom = 1 << 20

// DB implements Writable.
type DB struct {
	folder    *disk.Folder
	logger    *zap.Logger
	pebble    *pebble.DB
	watermark *watermarkFile
	// opened and last are the numbers of the last batch at the start, and now.
	opened, last uint64

	// failure is set for good once it is unknown what Pebble's files hold. From then on Pebble
	// is not called, since it may have panicked with its locks held, and it can change no file.
	failure atomic.Pointer[pgerr.Error]
	// trouble takes an error of Pebble's background work to the call that waits for that work.
	trouble chan error
}

// Open opens the records that were just verified and closed. It makes them in a new folder, and upgrades an old one.
func Open(folder *disk.Folder, verified *Reader, logger *zap.Logger) (Writable, error) {
	// Pebble writes the logs out as a table before it opens.
	if err := folder.RequireAnySpace(int(verified.logBytes) + flushRoom); err != nil {
		return nil, err
	}
	db, err := newDB(folder, verified, logger)
	if err != nil {
		return nil, err
	}
	if folder.Version != disk.FormatVersion {
		err = folder.WriteFormat()
	}
	if err == nil {
		err = folder.Prepare()
	}
	return db.start(err)
}

// Create makes empty records in a copy of a folder.
func Create(target *disk.Copy, logger *zap.Logger) (Writable, error) {
	db, err := newDB(target.Folder, new(Reader), logger)
	if err != nil {
		return nil, err
	}
	return db.start(nil)
}

func newDB(folder *disk.Folder, verified *Reader, logger *zap.Logger) (db *DB, err error) {
	db = &DB{folder: folder, logger: logger, opened: verified.last, last: verified.last, trouble: make(chan error, 1)}
	// What was read may be in the system's cache alone, so the watermark stays until Pebble has made that durable.
	mark := watermark{acknowledged: verified.acknowledged}
	if verified.manifest.name != "" {
		if err := syncFile(folder, verified.manifest.name); err != nil {
			return nil, err
		}
		mark.manifest = verified.manifest
	}
	db.watermark, err = openWatermark(folder, mark)
	return db, err
}

// start opens Pebble, unless an earlier step has failed.
func (db *DB) start(err error) (Writable, error) {
	compactions := newScheduler()
	if err == nil {
		err = db.await("open records in", func() (err error) {
			db.pebble, err = pebble.Open(db.folder.RecordsPath(), db.options(compactions))
			return err
		})
	}
	if err == nil && db.last == 0 {
		// With the first batch, the watermark tells these records from none.
		first := db.newBatch()
		if err = first.apply(); err == nil {
			err = first.Wait()
		}
	}
	if err == nil {
		err = cmp.Or(db.watermark.raise(db.last), db.watermark.sync())
	}
	if err != nil {
		db.failure.CompareAndSwap(nil, pgerr.From(err))
		return nil, errors.Join(err, db.watermark.close())
	}
	compactions.start(db.Failure)
	return db, nil
}

func newOptions(filesystem vfs.FS, logger pebble.Logger, listener *pebble.EventListener) *pebble.Options {
	return &pebble.Options{
		FS: filesystem, Logger: logger, EventListener: listener,
		// This version can tell some damage in a log from what a power cut left unfinished.
		FormatMajorVersion: pebble.FormatWALSyncChunks,
		// Records are read only at the start, and by a backup.
		CacheSize: 1 << 20,
	}
}

func (db *DB) options(compactions *scheduler) *pebble.Options {
	options := newOptions(watchedFS{unlockedFS{db.folder.FS}, db}, pebbleLogger{db.logger.Sugar(), db.fatal},
		&pebble.EventListener{BackgroundError: db.backgroundError, DataCorruption: db.corruption})
	options.Experimental.CompactionScheduler = compactions
	return options
}

// SyncWatermark makes the count of acknowledged batches outlast a power cut.
func (db *DB) SyncWatermark() error {
	if err := db.watermark.sync(); err != nil {
		return db.fail(err, "sync the watermark of")
	}
	return nil
}

// Snapshot returns the records as they are now. It must be closed before the DB is.
func (db *DB) Snapshot() (Snapshot, error) {
	records, err := db.pebble.NewIter(nil)
	return &snapshot{records, db}, err
}

// EachIn visits the records whose keys are from low up to high, in order.
func (db *DB) EachIn(low, high []byte, visit func(key, value []byte) error) error {
	if err := eachIn(db.pebble, low, high, visit); err != nil {
		return cmp.Or(db.Failure(), disk.Failure(err, "read records in", db.folder.RecordsPath()))
	}
	return nil
}

type snapshot struct {
	records *pebble.Iterator
	db      *DB
}

func (s *snapshot) Each(visit func(key, value []byte) error) error {
	err := each(s.records, visit)
	if err != nil && s.records.Error() != nil {
		return cmp.Or(s.db.Failure(), disk.Failure(err, "read records in", s.db.folder.RecordsPath()))
	}
	return err
}

func (s *snapshot) Close() { _ = s.records.Close() }

// Compact gives back the space of deleted records, if there is room to do so. It may not overlap Close.
func (db *DB) Compact(ctx context.Context) error {
	// This can wait, and Pebble must not be the one to fill the disk.
	if !db.folder.HasSpace(int(db.pebble.Metrics().DiskSpaceUsage())) {
		return nil
	}
	db.forgetTrouble()
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case err := <-db.trouble:
			cancel(err)
		case <-watched.Done():
		}
	}()
	var err error
	panicked := catch(func() error {
		err = db.pebble.Compact(watched, []byte{0}, []byte{0xff}, false)
		return nil
	})
	switch {
	case panicked != nil:
		return db.fail(panicked, "compact records in")
	case err == nil:
		return nil
	}
	err = disk.Failure(cmp.Or(context.Cause(watched), err), "compact records in", db.folder.RecordsPath())
	return cmp.Or(ctx.Err(), db.Failure(), err)
}

// Close writes the logs out as a table, so that a folder at rest does not depend on them, and closes the records.
func (db *DB) Close() error {
	err := db.Failure()
	if err == nil {
		err = db.await("close records in", func() error {
			if db.last > db.opened && db.folder.RequireAnySpace(int(db.pebble.Metrics().WAL.Size)+flushRoom) == nil {
				if err := db.pebble.Flush(); err != nil {
					return err
				}
			}
			return db.pebble.Close()
		})
	}
	return errors.Join(err, db.watermark.close())
}
