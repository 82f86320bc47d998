package recordstore

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/storage/disk"
)

// The parts of the names of Pebble's files. A marker is an empty file whose name is its value.
const (
	logSuffix      = ".log"
	tableSuffix    = ".sst"
	manifestPrefix = "MANIFEST-"
	optionsPrefix  = "OPTIONS-"
	markerPrefix   = "marker."
	manifestMarker = markerPrefix + "manifest."
	versionMarker  = markerPrefix + "format-version."
)

func isLog(name string) bool { return strings.HasSuffix(name, logSuffix) }

func isLogOrMarker(name string) bool { return isLog(name) || strings.HasPrefix(name, markerPrefix) }

func pathOf(folder *disk.Folder, name string) string {
	return folder.FS.PathJoin(folder.RecordsPath(), name)
}

func readFile(filesystem vfs.FS, path string) ([]byte, error) {
	file, err := filesystem.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func syncFile(folder *disk.Folder, name string) error {
	path := pathOf(folder, name)
	file, err := folder.FS.Open(path)
	if err == nil {
		err = errors.Join(file.Sync(), file.Close())
	}
	return disk.Failure(err, "sync file", path)
}

// unlockedFS spares Pebble a lock file of its own. The folder's lock covers the records.
type unlockedFS struct{ vfs.FS }

func (unlockedFS) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

// watchedFS is the file system of a Pebble that writes. It tells the watermark
// of Pebble's files, and keeps Pebble from changing them once the DB has failed.
type watchedFS struct {
	unlockedFS
	db *DB
}

// change runs something that adds or removes a name.
func (w watchedFS) change(path string, run func() error) error {
	if err := w.db.Failure(); err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	if isLogOrMarker(w.PathBase(path)) {
		w.db.watermark.noteFiles()
	}
	return nil
}

// Create also makes the name durable. Pebble creates a manifest and the marker that
// names it with no sync of their directory between, so a power cut could keep the marker alone.
func (w watchedFS) Create(path string, category vfs.DiskWriteCategory) (file vfs.File, err error) {
	err = w.change(path, func() error {
		if file, err = w.FS.Create(path, category); err != nil {
			return err
		}
		if err := w.db.folder.SyncDirectory(w.PathDir(path)); err != nil {
			return errors.Join(err, file.Close())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if name := w.PathBase(path); strings.HasPrefix(name, manifestPrefix) {
		return &manifestFile{File: file, db: w.db, written: prefix{name: name}}, nil
	}
	return file, nil
}

func (w watchedFS) ReuseForWrite(old, path string, category vfs.DiskWriteCategory) (file vfs.File, err error) {
	err = w.change(path, func() error {
		file, err = w.FS.ReuseForWrite(old, path, category)
		return err
	})
	return file, err
}

func (w watchedFS) Remove(path string) error {
	return w.change(path, func() error { return w.FS.Remove(path) })
}

func (w watchedFS) Rename(old, path string) error {
	return w.change(path, func() error { return w.FS.Rename(old, path) })
}

func (w watchedFS) OpenDir(path string) (vfs.File, error) {
	directory, err := w.FS.OpenDir(path)
	if err != nil {
		return nil, err
	}
	return watchedDirectory{directory, w.db}, nil
}

// watchedDirectory fails the DB in place of a sync, since Pebble would panic in a goroutine of its own.
// Pebble goes on as if the sync had worked, which is harmless: it can no longer change the manifest or remove a file.
type watchedDirectory struct {
	vfs.File
	db *DB
}

func (d watchedDirectory) Sync() error {
	if err := d.File.Sync(); err != nil {
		d.db.fatal(err)
	}
	return nil
}

// manifestFile tells the watermark how much of it is durable.
type manifestFile struct {
	vfs.File
	db      *DB
	written prefix
}

func (m *manifestFile) Write(data []byte) (int, error) {
	if err := m.db.Failure(); err != nil {
		return 0, err
	}
	n, err := m.File.Write(data)
	m.written.length += int64(n)
	return n, err
}

func (m *manifestFile) Sync() error {
	if err := m.File.Sync(); err != nil {
		return err
	}
	m.db.watermark.noteManifest(m.written)
	return nil
}

// readingFS is the file system of a Pebble that only reads. It notes which files
// Pebble opens, as its errors do not name them, and can hide files or their ends.
type readingFS struct {
	unlockedFS
	// opened has the names, but for those of tables, in order.
	opened []string
	// lengths has the files that are to seem shorter than they are. One of length 0 is not listed.
	lengths map[string]int64
	// absent has the files that are listed though they are missing.
	absent []string
}

func (r *readingFS) List(path string) ([]string, error) {
	names, err := r.FS.List(path)
	shown := slices.Clone(r.absent)
	for _, name := range names {
		if length, isCut := r.lengths[name]; !isCut || length > 0 {
			shown = append(shown, name)
		}
	}
	return shown, err
}

func (r *readingFS) Open(path string, options ...vfs.OpenOption) (vfs.File, error) {
	name := r.PathBase(path)
	if !strings.HasSuffix(name, tableSuffix) {
		r.opened = append(r.opened, name)
	}
	file, err := r.FS.Open(path, options...)
	if length, isCut := r.lengths[name]; isCut && err == nil {
		return cutFile{file, io.LimitReader(file, length)}, nil
	}
	return file, err
}

type cutFile struct {
	vfs.File
	start io.Reader
}

func (c cutFile) Read(data []byte) (int, error) { return c.start.Read(data) }
