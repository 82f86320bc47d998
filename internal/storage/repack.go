package storage

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
)

const (
	repackPause = time.Second
	// unmapPause is how long a mapping that nothing reads is kept, at the least.
	unmapPause = 10 * time.Second
	// A pack is written again when this part of it is unused: a half, or for VACUUM an eighth.
	idleWaste, vacuumWaste = 2, 8
)

// tendFiles gives back the space in shared packs, and the memory of idle mappings.
func (s *Store) tendFiles(ctx context.Context) {
	repack, unmap := time.NewTicker(repackPause), time.NewTicker(unmapPause)
	defer repack.Stop()
	defer unmap.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-unmap.C:
			s.folder.UnmapIdle()
		case <-repack.C:
			if !s.folder.TakeChanged() {
				continue
			}
			if err := s.repack(ctx, idleWaste); err != nil && ctx.Err() == nil {
				s.logger.Warn("repacking failed", zap.Error(err))
			}
		}
	}
}

// repack moves the files of small and of wasteful packs to new ones, a pack's worth at a time, so that it works
// on a full disk too. It changes only the files' own records: no table, snapshot or compaction notices.
func (s *Store) repack(ctx context.Context, perWastedByte int) (err error) {
	defer catchPanic(&err)
	// A backup copies packs as its records have them, and may take long.
	if !s.placement.TryLock() {
		s.folder.KeepChanged()
		return nil
	}
	defer s.placement.Unlock()
	var group []*disk.File
	bytes := 0
	for _, files := range s.folder.Scattered(perWastedByte) {
		added := 0
		for _, file := range files {
			added += file.Size()
		}
		if bytes+added > disk.PackBytes {
			if err := cmp.Or(ctx.Err(), s.move(group)); err != nil {
				return err
			}
			group, bytes = nil, 0
		}
		group, bytes = append(group, files...), bytes+added
	}
	return s.move(group)
}

// requireSpaceToFree is for a write that lets a larger one be deleted.
func (s *Store) requireSpaceToFree(bytes int) error {
	return s.folder.RequireLastSpace(bytes + deleteRoom)
}

// move copies files to a new pack, commits their new places, and only then lets the old packs go.
func (s *Store) move(files []*disk.File) error {
	packer := s.folder.NewPacker(s.requireSpaceToFree)
	var originals, copies []*disk.File
	defer func() { s.removeUncommitted(copies) }()
	for _, file := range files {
		switch copied, err := packer.Copy(file); {
		case err == nil:
			originals, copies = append(originals, file), append(copies, copied)
		case !file.Recorded.Load():
			// It was dropped meanwhile.
		case pgerr.Is(err, pgerr.DataCorrupted):
			// It stays where it is, so that the operator can put its pack back.
			file.Strand()
			s.logger.Error("found a damaged file", zap.Error(err))
		default:
			return err
		}
	}
	if err := packer.Flush(); err != nil || len(copies) == 0 {
		return err
	}
	moved := map[*disk.File]*disk.File{}
	err := s.commit(func(d *draft) (err error) {
		d.freesSpace = true
		for i, file := range originals {
			if file.Recorded.Load() {
				moved[file], d.gained = copies[i], append(d.gained, copies[i])
				err = errors.Join(err, d.putFile(file.ID, copies[i]))
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	for file, copied := range moved {
		err = errors.Join(err, file.MoveTo(copied))
	}
	return err
}
