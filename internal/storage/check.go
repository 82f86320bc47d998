package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/recordstore"
	"qserver/internal/types"
)

// Damage is one fault of a data folder.
type Damage struct {
	// Err names the file.
	Err *pgerr.Error
	// Table is database.schema.table, if the file is known to be a table's.
	Table string
}

// Report is what a look at a closed data folder found.
type Report struct {
	Damage []Damage
	// Files counts the segment files that were read.
	Files int
	// HasWatermark says that the folder records which commits were acknowledged.
	HasWatermark bool
	// LostCommits counts the acknowledged commits that are gone, if there is a watermark and the records can be read.
	LostCommits uint64
	// LostRows counts the rows of format 1 that Salvage left out, because their files are damaged.
	LostRows int64
}

// add adds the errors that were joined in one, each once.
func (r *Report) add(err error, table string) {
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
		for _, part := range joined.Unwrap() {
			r.add(part, table)
		}
		return
	}
	isSame := func(d Damage) bool { return d.Table == table && d.Err.Message == err.Error() }
	if err != nil && !slices.ContainsFunc(r.Damage, isSame) {
		r.Damage = append(r.Damage, Damage{pgerr.From(err), table})
	}
}

// examination is a closed folder, read as far as its damage allows.
type examination struct {
	Report
	folder *disk.Folder
	// records is nil if none can be read. loaded is their state.
	records *recordstore.Reader
	loaded  *recovery
	// hasOldDamage says that some table of format 1 cannot be upgraded whole.
	hasOldDamage bool
}

func examine(filesystem vfs.FS, path string) (*examination, error) {
	folder, err := disk.OpenReadOnly(cmp.Or(filesystem, vfs.Default), path)
	if folder == nil {
		return nil, err
	}
	e := &examination{folder: folder}
	e.add(err, "")
	if e.records, err = recordstore.Verify(folder); err != nil {
		e.add(err, "")
		if e.records, err = recordstore.Salvage(folder); err != nil {
			e.add(err, "")
			return e, nil
		}
	}
	e.LostCommits, e.HasWatermark = e.records.Lost()
	if e.loaded, err = (&Store{folder: folder}).load(e.records); err != nil {
		e.add(errors.Join(err, e.records.Close()), "")
		e.records = nil
	}
	return e, nil
}

func (e *examination) close() (err error) {
	if e.records != nil {
		err = e.records.Close()
	}
	return errors.Join(err, e.folder.Close())
}

// verifyFiles verifies each file that the records name, and passes it on, whole or not.
func (e *examination) verifyFiles(ctx context.Context, next func(*disk.File) error) error {
	loaded, paths := &e.loaded.state, map[string]bool{}
	pass := func(file *disk.File) error {
		paths[file.Path()] = true
		e.Files = len(paths)
		return cmp.Or(ctx.Err(), next(file))
	}
	for id, file := range loaded.durableFiles() {
		if err := file.Verify(); err != nil {
			e.add(err, loaded.nameOf(id))
		}
		if err := pass(file); err != nil {
			return err
		}
	}
	for _, id := range loaded.oldTables() {
		source, err := readOldTable(e.records, id)
		if err != nil {
			return err
		}
		old := loaded.version(id).old
		if err := old.verify(ctx, e.folder, loaded.catalogWith(id).RelationByID(id), source); err != nil {
			e.hasOldDamage = true
			e.add(err, loaded.nameOf(id))
		}
		for _, file := range old.files {
			if err := pass(file); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (s *state) nameOf(table types.OID) string {
	objects := s.catalogWith(table)
	relation := objects.RelationByID(table)
	name := func(object catalog.Object) string {
		if object == nil {
			return "?"
		}
		return object.Identity().Name.Text
	}
	return fmt.Sprintf("%s.%s.%s",
		name(objects.Object(objects.DatabaseID())), name(objects.Object(relation.Schema)), relation.Name)
}

// Check verifies a data folder or a backup that no server is using, and changes nothing in it.
// The error says why it could not look; what it found is in the report. The file system may be nil.
func Check(ctx context.Context, filesystem vfs.FS, path string) (Report, error) {
	e, err := examine(filesystem, path)
	if err != nil {
		return Report{}, err
	}
	// The checksums of the files are in the records.
	if e.records != nil {
		err = e.verifyFiles(ctx, func(*disk.File) error { return nil })
	}
	return e.Report, errors.Join(err, e.close())
}

// Salvage is Check that also copies what is left to a folder that is absent or empty: the commits up to the first
// that is lost, and their files as they are. A table with a damaged file gives XX001 there, and can be dropped.
// One of format 1 would stay unreadable as a whole, so it is upgraded in the copy, without the rows that are damaged.
func Salvage(ctx context.Context, filesystem vfs.FS, path, targetPath string) (Report, error) {
	e, err := examine(filesystem, path)
	if err != nil {
		return Report{}, err
	}
	if err = e.copyTo(ctx, targetPath); err == nil && e.hasOldDamage {
		e.LostRows, err = upgradeWhatIsLeft(ctx, filesystem, targetPath)
	}
	return e.Report, errors.Join(err, e.close())
}

func upgradeWhatIsLeft(ctx context.Context, filesystem vfs.FS, path string) (lostRows int64, err error) {
	s, err := openStore(path, Options{FS: filesystem})
	if err != nil {
		return 0, err
	}
	u := upgrade{Store: s, stepBytes: upgradeStepBytes, dropsDamage: true}
	err = u.run(ctx)
	latest := s.snapshots.latest.Load()
	for _, id := range latest.oldTables() {
		err = cmp.Or(err, latest.version(id).old.obstacle)
	}
	return u.lostRows, errors.Join(err, s.Close())
}

func (e *examination) copyTo(ctx context.Context, path string) error {
	if e.records == nil {
		return pgerr.New(pgerr.DataCorrupted, `the records in "%s" cannot be read`, e.folder.RecordsPath()).
			WithHint("Restore a backup.")
	}
	target, err := e.folder.StartCopy(path)
	if err != nil {
		return err
	}
	if err = copyRecords(ctx, e.records, target); err == nil {
		err = e.verifyFiles(ctx, func(file *disk.File) error {
			// A file that is missing has been reported.
			if _, err := target.Add(file); !pgerr.Is(err, pgerr.DataCorrupted) {
				return err
			}
			return nil
		})
	}
	if err != nil {
		return errors.Join(err, target.Abandon())
	}
	return target.Finish()
}
