package storage

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"go.uber.org/zap"

	"qserver/internal/storage/disk"
	"qserver/internal/storage/recordstore"
	"qserver/internal/types"
)

// copyBatchBytes is the size at which a copy of the records ends a batch.
const copyBatchBytes = 1 << 20

// Backup copies all that is committed to a folder that is absent or empty, while transactions go on. It
// fails with XX001 rather than copy damage. The copy opens as a data folder, unless it was cut short.
func (s *Store) Backup(ctx context.Context, path string) error {
	target, err := s.folder.StartCopy(path)
	if err != nil {
		return err
	}
	if err := s.copyTo(ctx, target); err != nil {
		return errors.Join(err, target.Abandon())
	}
	return target.Finish()
}

func (s *Store) copyTo(ctx context.Context, target *disk.Copy) error {
	s.placement.RLock()
	defer s.placement.RUnlock()
	pinned, err := s.copyLatestRecords(ctx, target)
	if pinned != nil {
		defer s.snapshots.unpin(pinned)
	}
	if err != nil {
		return err
	}
	if waiting := pinned.oldTables(); len(waiting) > 0 {
		return pinned.version(waiting[0]).requireUpgraded(pinned.catalogWith(waiting[0]).RelationByID(waiting[0]))
	}
	for _, file := range pinned.durableFiles() {
		if err := cmp.Or(ctx.Err(), file.Verify()); err != nil {
			return err
		}
		// The source may change, and the target's disk may fail, so the copy is verified too.
		copied, err := target.Add(file)
		if err == nil {
			err = copied.Verify()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// durableFiles yields the files of all tables but the temporary ones, each with its table.
func (s *state) durableFiles() iter.Seq2[types.OID, *disk.File] {
	return func(yield func(types.OID, *disk.File) bool) {
		for id, version := range s.tables.all() {
			if objects := s.catalogWith(id); objects.IsTemporary(objects.Object(id)) {
				continue
			}
			files := version.layer.Files()
			for _, number := range slices.Sorted(maps.Keys(files)) {
				if !yield(id, files[number]) {
					return
				}
			}
		}
	}
}

// copyLatestRecords copies the records of the latest commit, and returns its state, pinned.
func (s *Store) copyLatestRecords(ctx context.Context, target *disk.Copy) (*state, error) {
	// This keeps Close from closing the records meanwhile.
	s.compacting.Lock()
	defer s.compacting.Unlock()
	pinned, source, err := s.pinRecords()
	if err != nil {
		return pinned, err
	}
	defer source.Close()
	return pinned, copyRecords(ctx, source, target)
}

// pinRecords returns the head, and the records as they are in it.
func (s *Store) pinRecords() (*state, recordstore.Snapshot, error) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	if err := s.usable(); err != nil {
		return nil, nil, err
	}
	source, err := s.records.Snapshot()
	return s.snapshots.pinState(s.log.head), source, err
}

type recordSource interface {
	Each(visit func(key, value []byte) error) error
}

func copyRecords(ctx context.Context, source recordSource, target *disk.Copy) error {
	if err := target.RequireSpace(0); err != nil {
		return err
	}
	// A failure here is the client's to hear of. It is not one of the server's own records.
	records, err := recordstore.Create(target, zap.NewNop())
	if err != nil {
		return err
	}
	batch := records.NewBatch()
	write := func() error {
		full := batch
		batch = records.NewBatch()
		if err := cmp.Or(ctx.Err(), target.RequireSpace(2*full.Len())); err != nil {
			return err
		}
		if err := full.Apply(); err != nil {
			return err
		}
		return full.Wait()
	}
	err = source.Each(func(key, value []byte) error {
		if err := batch.Set(key, value); err != nil || batch.Len() < copyBatchBytes {
			return err
		}
		return write()
	})
	if err == nil {
		err = write()
	}
	err = cmp.Or(err, records.Close())
	if err != nil {
		return err
	}
	return recordstore.VerifyCopy(target)
}
