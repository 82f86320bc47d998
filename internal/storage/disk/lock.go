package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/sys/unix"

	"qserver/internal/pgerr"
)

// lockMode is one way to hold the folder, in the terms of each system call.
type lockMode struct {
	flock, open int
	fcntl       int16
}

var (
	exclusive = lockMode{flock: unix.LOCK_EX, open: os.O_RDWR | os.O_CREATE, fcntl: unix.F_WRLCK}
	shared    = lockMode{flock: unix.LOCK_SH, open: os.O_RDONLY, fcntl: unix.F_RDLCK}
)

// folderLock is two locks, since neither is enough. The flock on the directory belongs to one descriptor, so nothing
// that the process opens and closes releases it, and there is no file to delete from under it. But it may not reach
// other machines that share the disk, as the fcntl lock on the lock file does.
type folderLock struct {
	directory vfs.File
	// file is nil if a reader finds no lock file.
	file io.Closer
}

func (f *Folder) acquireLock(mode lockMode) error {
	directory, err := f.FS.OpenDir(f.path)
	if err != nil {
		return Failure(err, "open data folder", f.path)
	}
	lock := &folderLock{directory: directory}
	switch path := f.join(lockName); {
	case directory.Fd() != vfs.InvalidFd:
		err = lock.acquire(path, mode)
	case mode == exclusive:
		lock.file, err = f.FS.Lock(path)
	}
	if err == nil {
		f.lock = lock
		return nil
	}
	err = errors.Join(err, lock.Close())
	if _, notOpened := errors.AsType[*fs.PathError](err); notOpened {
		return Failure(err, "lock data folder", f.path)
	}
	return pgerr.New(pgerr.ObjectInUse, `could not lock data folder "%s", which another server may be using: %w`,
		f.path, err)
}

func (l *folderLock) acquire(path string, mode lockMode) error {
	// Any other error says that the file system has no such locks.
	if err := unix.Flock(int(l.directory.Fd()), mode.flock|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return err
	}
	file, err := os.OpenFile(path, mode.open, 0o666)
	if mode == shared && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	l.file = file
	return unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: mode.fcntl})
}

func (l *folderLock) Close() (err error) {
	if l.file != nil {
		err = l.file.Close()
	}
	if l.directory.Fd() != vfs.InvalidFd {
		// A child process that is being started shares the descriptor for a moment, so closing it is not enough.
		_ = unix.Flock(int(l.directory.Fd()), unix.LOCK_UN)
	}
	return errors.Join(err, l.directory.Close())
}
