package storage

import (
	"cmp"
	"context"
	"errors"

	"github.com/cockroachdb/pebble/v2"

	"qserver/internal/storage/disk"
)

// Backup copies all that is committed to a folder that is absent or empty, while
// transactions go on. The copy opens as a data folder, unless it was cut short.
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
	pinned, err := s.copyRecords(ctx, target)
	if pinned != nil {
		defer s.snapshots.unpin(pinned)
	}
	if err != nil {
		return err
	}
	for id, version := range pinned.tables.all() {
		if objects := pinned.catalogWith(id); objects.IsTemporary(objects.Object(id)) {
			continue
		}
		for _, file := range version.layer.Files() {
			if err := target.Add(ctx, file); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyRecords copies the records of the latest commit, and returns its state, pinned.
func (s *Store) copyRecords(ctx context.Context, folder *disk.Copy) (*state, error) {
	// This keeps Close from closing Pebble meanwhile.
	s.compacting.Lock()
	defer s.compacting.Unlock()
	pinned, source, err := s.pinRecords()
	if err != nil {
		return pinned, err
	}
	defer source.Close()
	path := folder.RecordsPath()
	if err := folder.RequireSpace(int(s.records.Metrics().DiskSpaceUsage())); err != nil {
		return pinned, err
	}
	target, err := s.openRecords(path)
	if err != nil {
		return pinned, err
	}
	batch := target.NewBatch()
	for valid := source.First(); valid && err == nil; valid = source.Next() {
		err = cmp.Or(batch.Set(source.Key(), source.Value(), nil), ctx.Err())
	}
	if err = cmp.Or(err, source.Error()); err != nil {
		return pinned, errors.Join(err, target.Close())
	}
	if err = writeBatch(target, batch); err == nil {
		err = cmp.Or(batch.SyncWait(), target.Close())
	}
	return pinned, disk.Failure(err, "write records in", path)
}

// pinRecords returns the head, and an iterator over the records as they are in it.
func (s *Store) pinRecords() (*state, *pebble.Iterator, error) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	if err := s.log.usable(); err != nil {
		return nil, nil, err
	}
	source, err := s.records.NewIter(nil)
	return s.snapshots.pinState(s.log.head), source, err
}
