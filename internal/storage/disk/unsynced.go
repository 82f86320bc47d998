package disk

import "github.com/cockroachdb/pebble/v2/vfs"

// WithoutSyncs returns a file system that never waits for the disk. It is for a folder that ends with the process.
func WithoutSyncs(filesystem vfs.FS) vfs.FS { return unsyncedFS{filesystem} }

type unsyncedFS struct{ vfs.FS }

func (u unsyncedFS) Create(path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return unsynced(u.FS.Create(path, category))
}

func (u unsyncedFS) ReuseForWrite(old, path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return unsynced(u.FS.ReuseForWrite(old, path, category))
}

func (u unsyncedFS) OpenDir(path string) (vfs.File, error) { return unsynced(u.FS.OpenDir(path)) }

type unsyncedFile struct{ vfs.File }

func unsynced(file vfs.File, err error) (vfs.File, error) {
	if err != nil {
		return nil, err
	}
	return unsyncedFile{file}, nil
}

func (unsyncedFile) Sync() error                { return nil }
func (unsyncedFile) SyncData() error            { return nil }
func (unsyncedFile) SyncTo(int64) (bool, error) { return true, nil }
