// Package disk owns the data folder: its lock and format version, its free
// space, and the immutable files, which are mapped while they are read. All access goes
// through Pebble's vfs, so that tests can cut the power and fail writes.
package disk

import (
	"container/list"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/pgerr"
)

// The versions of the layout in docs/storage.md.
const (
	// Unformatted is the version of a folder that is being made.
	Unformatted = 0
	// FormatWithoutWatermark does not record which commits were acknowledged.
	FormatWithoutWatermark = 1
	// FormatVersion is the one that is written.
	FormatVersion = 2
)

const (
	formatName     = "FORMAT"
	formatDraft    = "FORMAT.new"
	formatTemplate = "qserver data format %d\n"
	lockName       = "LOCK"
	watermarkName  = "WATERMARK"
	segmentsName   = "segments"
	recordsName    = "records"
	unclaimedName  = "unclaimed"
)

// Folder is a data folder that this process has locked.
type Folder struct {
	FS vfs.FS
	// Version is the format that the folder has.
	Version int

	path  string
	lock  io.Closer
	space space

	lastFile, lastScratch atomic.Int64
	// changed says that a pack has gained or lost a file.
	changed atomic.Bool

	// mu guards the packs, the mappings, and the place of each File. Nothing is written under it.
	mu    sync.Mutex
	packs map[packName]*pack
	// mappings has a *mapping for each mapped pack, the oldest first.
	mappings    list.List
	maxMappings int
}

func newFolder(filesystem vfs.FS, path string) *Folder {
	return &Folder{FS: filesystem, path: path, packs: map[packName]*pack{}, maxMappings: maxMappings}
}

// Open locks a data folder, or an empty or absent one that is to become one. It changes no data: see Prepare.
func Open(filesystem vfs.FS, path string) (*Folder, error) {
	f := newFolder(filesystem, path)
	if err := f.makeDirectory(path); err != nil {
		return nil, Failure(err, "create data folder", path)
	}
	names, err := filesystem.List(path)
	if err != nil {
		return nil, Failure(err, "read data folder", path)
	}
	if !slices.Contains(names, formatName) && slices.ContainsFunc(names, isForeign) {
		return nil, f.errNoFormat()
	}
	if err := f.acquireLock(exclusive); err != nil {
		return nil, err
	}
	if err := f.readFormat(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// OpenReadOnly opens a data folder that no server is using, and keeps servers out of it. It writes nothing.
// If the format's file is lost or damaged, it returns that error together with the folder, which the caller closes.
func OpenReadOnly(filesystem vfs.FS, path string) (*Folder, error) {
	f := newFolder(filesystem, path)
	names, err := filesystem.List(path)
	if err != nil {
		return nil, Failure(err, "read data folder", path)
	}
	if !slices.Contains(names, formatName) && !slices.Contains(names, recordsName) {
		return nil, f.errNoFormat()
	}
	if err := f.acquireLock(shared); err != nil {
		return nil, err
	}
	switch err = f.readFormat(); {
	case err == nil && f.Version != Unformatted:
		return f, nil
	case err == nil:
		err = f.errNoFormat()
	case !pgerr.Is(err, pgerr.DataCorrupted):
		return nil, errors.Join(err, f.Close())
	}
	f.Version = FormatWithoutWatermark
	if slices.Contains(names, watermarkName) {
		f.Version = FormatVersion
	}
	return f, err
}

func (f *Folder) errNoFormat() error {
	return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
		`folder "%s" is not a qserver data folder: file "%s" is missing`, f.path, f.join(formatName)).
		WithHint("A new data folder must be absent or empty. A backup that was cut short lacks that file too.")
}

// isForeign reports whether a name is out of place in a folder that has no format yet.
func isForeign(name string) bool {
	return !slices.Contains([]string{lockName, formatDraft, watermarkName, "lost+found"}, name) && name[0] != '.'
}

// Prepare readies a folder for writing, once it is known to be whole and has the present format.
func (f *Folder) Prepare() error {
	if err := f.removeScratch(); err != nil {
		return err
	}
	for _, path := range []string{f.join(segmentsName), f.join(scratchName), f.RecordsPath()} {
		if err := f.makeDirectory(path); err != nil {
			return Failure(err, "create folder", path)
		}
	}
	names, err := f.listPacks()
	for _, name := range names {
		f.lastFile.Store(max(f.lastFile.Load(), name.number))
	}
	return err
}

func (f *Folder) readFormat() error {
	path := f.join(formatName)
	file, err := f.FS.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return Failure(err, "open file", path)
	}
	defer file.Close()
	if _, err := fmt.Fscanf(file, formatTemplate, &f.Version); err != nil || f.Version <= Unformatted {
		return Damaged(path, "it does not name a format version")
	}
	if f.Version > FormatVersion {
		return pgerr.New(pgerr.FeatureNotSupported,
			`file "%s" names format version %d, but this qserver reads versions up to %d`,
			path, f.Version, FormatVersion)
	}
	return nil
}

// WriteFormat gives the folder the present format version, in one step. What the folder has so far is durable first.
func (f *Folder) WriteFormat() error {
	err := f.writeSynced(f.join(formatDraft), func(w io.Writer) error {
		_, err := fmt.Fprintf(w, formatTemplate, FormatVersion)
		return err
	})
	if err == nil {
		err = f.SyncDirectory(f.path)
	}
	if err == nil {
		err = f.FS.Rename(f.join(formatDraft), f.join(formatName))
	}
	if err == nil {
		f.Version, err = FormatVersion, f.SyncDirectory(f.path)
	}
	return Failure(err, "write file", f.join(formatName))
}

// Close unmaps all that is not held, and unlocks the folder.
func (f *Folder) Close() error {
	f.unmapUnless(func(*mapping) bool { return false })
	f.ReleaseBallast()
	return f.lock.Close()
}

// Path returns the folder's place.
func (f *Folder) Path() string { return f.path }

// RecordsPath returns the place of the Pebble database.
func (f *Folder) RecordsPath() string { return f.join(recordsName) }

// WatermarkPath returns the place of the file that says which commits were acknowledged.
func (f *Folder) WatermarkPath() string { return f.join(watermarkName) }

// Subfolders returns the places of the folders in it. Each may be a link to another disk.
func (f *Folder) Subfolders() []string {
	return []string{f.RecordsPath(), f.join(segmentsName), f.join(scratchName), f.join(unclaimedName)}
}

func (f *Folder) join(name string) string { return f.FS.PathJoin(f.path, name) }

// makeDirectory makes a directory and its parents so that they outlast a power cut.
func (f *Folder) makeDirectory(path string) error {
	parent := f.FS.PathDir(path)
	if _, err := f.FS.Stat(path); err == nil || parent == path {
		return nil
	}
	if err := f.makeDirectory(parent); err != nil {
		return err
	}
	if err := f.FS.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return f.SyncDirectory(parent)
}

// SyncDirectory makes the names in a directory durable.
func (f *Folder) SyncDirectory(path string) error {
	directory, err := f.FS.OpenDir(path)
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}

// Failure returns the client's error for a failed action on a path, or nil if err is.
func Failure(err error, action, path string) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return pgerr.New(pgerr.DiskFull, `could not %s "%s": %w`, action, path, err).WithHint("Check free disk space.")
	}
	return pgerr.New(pgerr.IOError, `could not %s "%s": %w`, action, path, err)
}

// Damaged returns XX001 for a file, with a clause that says what is wrong with it.
func Damaged(path, reason string) *pgerr.Error {
	return pgerr.New(pgerr.DataCorrupted, `invalid data in file "%s": %s`, path, reason)
}

// TooShort returns XX001 for a file that lacks its end.
func TooShort(path string) *pgerr.Error { return Damaged(path, "it is too short") }

// OpenFailure is Failure for opening a file that the folder must have.
func OpenFailure(err error, path string) error {
	if errors.Is(err, fs.ErrNotExist) {
		return Missing(path)
	}
	return Failure(err, "open file", path)
}

// Missing returns XX001 for a file that the folder must have.
func Missing(path string) *pgerr.Error {
	return pgerr.New(pgerr.DataCorrupted, `file "%s" is missing`, path)
}
