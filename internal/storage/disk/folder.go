// Package disk owns the data folder: its lock and format version, its free
// space, and the immutable files that are mapped into memory. All access goes
// through Pebble's vfs, so that tests can cut the power and fail writes.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/pgerr"
)

// FormatVersion is the version of the layout in docs/storage.md.
const FormatVersion = 1

const (
	formatName     = "FORMAT"
	formatDraft    = "FORMAT.new"
	formatTemplate = "qserver data format %d\n"
	lockName       = "LOCK"
	segmentsName   = "segments"
	recordsName    = "records"
)

// Folder is a data folder that this process has locked.
type Folder struct {
	FS   vfs.FS
	path string
	lock io.Closer

	lastFile, lastScratch atomic.Int64
}

// Open locks a data folder, and first makes it if the path is absent or empty.
func Open(filesystem vfs.FS, path string) (*Folder, error) {
	f := &Folder{FS: filesystem, path: path}
	if err := f.makeDirectory(path); err != nil {
		return nil, Failure(err, "create data folder", path)
	}
	names, err := filesystem.List(path)
	if err != nil {
		return nil, Failure(err, "read data folder", path)
	}
	if !slices.Contains(names, formatName) && slices.ContainsFunc(names, isForeign) {
		return nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState, `folder "%s" is not empty and is not a qserver data folder`, path)
	}
	if f.lock, err = filesystem.Lock(f.join(lockName)); err != nil {
		return nil, pgerr.New(pgerr.ObjectInUse, `could not lock data folder "%s", which another server may be using: %w`, path, err)
	}
	if err := f.prepare(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// isForeign reports whether a name is out of place in a folder that has no format yet.
func isForeign(name string) bool {
	return name != lockName && name != formatDraft && name != "lost+found" && name[0] != '.'
}

func (f *Folder) prepare() error {
	if err := f.checkFormat(); err != nil {
		return err
	}
	if err := f.removeScratch(); err != nil {
		return err
	}
	for _, path := range []string{f.join(segmentsName), f.join(scratchName), f.RecordsPath()} {
		if err := f.makeDirectory(path); err != nil {
			return Failure(err, "create folder", path)
		}
	}
	ids, err := f.fileIDs()
	if len(ids) > 0 {
		f.lastFile.Store(slices.Max(ids))
	}
	return err
}

func (f *Folder) checkFormat() error {
	path := f.join(formatName)
	file, err := f.FS.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Failure(f.writeFormat(f.path), "write file", path)
	}
	if err != nil {
		return Failure(err, "open file", path)
	}
	defer file.Close()
	var version int
	if _, err := fmt.Fscanf(file, formatTemplate, &version); err != nil {
		return pgerr.New(pgerr.DataCorrupted, `file "%s" does not name a format version`, path)
	}
	if version != FormatVersion {
		return pgerr.New(pgerr.FeatureNotSupported, `data folder "%s" has format version %d, but this qserver reads version %d`, f.path, version, FormatVersion)
	}
	return nil
}

// writeFormat marks a directory as a data folder, in one step.
func (f *Folder) writeFormat(directory string) error {
	draft := f.FS.PathJoin(directory, formatDraft)
	err := f.writeSynced(draft, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, formatTemplate, FormatVersion)
		return err
	})
	if err != nil {
		return err
	}
	if err := f.FS.Rename(draft, f.FS.PathJoin(directory, formatName)); err != nil {
		return err
	}
	return f.syncDirectory(directory)
}

// Close unlocks the folder.
func (f *Folder) Close() error { return f.lock.Close() }

// RecordsPath returns the place of the Pebble database.
func (f *Folder) RecordsPath() string { return f.join(recordsName) }

// RecordsFS returns the file system for Pebble. Pebble creates a manifest and the marker that names it
// with no sync of their directory between, so a power cut could keep the marker alone.
func (f *Folder) RecordsFS() vfs.FS { return orderedFS{f.FS, f} }

// orderedFS makes each new file's name durable before it returns.
type orderedFS struct {
	vfs.FS
	folder *Folder
}

func (o orderedFS) Create(path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := o.FS.Create(path, category)
	if err != nil {
		return nil, err
	}
	if err := o.folder.syncDirectory(o.PathDir(path)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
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
	return f.syncDirectory(parent)
}

func (f *Folder) syncDirectory(path string) error {
	directory, err := f.FS.OpenDir(path)
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}

// Reserve is the space that writes leave free, because Pebble cannot recover from a full
// disk. On a small disk it is a quarter of the size, but no less than twice lastReserve.
const Reserve = 32 << 20

// lastReserve is what Pebble needs to start a log and write out the one before.
const lastReserve = 8 << 20

// RequireSpace fails with 53100 unless some bytes can be written beside the reserve.
func (f *Folder) RequireSpace(bytes int) error { return f.requireSpace(bytes, Reserve) }

// RequireLastSpace is RequireSpace for a write that frees space, and so may use most of the reserve.
func (f *Folder) RequireLastSpace(bytes int) error { return f.requireSpace(bytes, lastReserve) }

func (f *Folder) requireSpace(bytes int, reserve uint64) error {
	usage, err := f.FS.GetDiskUsage(f.path)
	// Where the space is unknown, the write itself will tell.
	if err == nil && usage.AvailBytes < uint64(bytes)+min(reserve, max(usage.TotalBytes/4, 2*lastReserve)) {
		return Failure(syscall.ENOSPC, "write to data folder", f.path)
	}
	return nil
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
