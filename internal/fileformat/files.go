package fileformat

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"

	"qserver/internal/pgerr"
)

// Files is the part of the file system that statements may name. A nil Files allows none.
type Files struct {
	// folder confines every name, unless it is empty.
	folder    string
	excluded  atomic.Pointer[dataFolder]
	bytesRead atomic.Int64

	mu sync.Mutex
	// spooled has a copy of each pipe that has been read, since readers make several passes.
	spooled map[string]*os.File
}

// Anywhere returns the files of a program that runs its own user's statements. Names start at the working folder.
func Anywhere() *Files { return &Files{spooled: map[string]*os.File{}} }

// Within returns the files under one folder, at which names start. No link leads out of it.
func Within(folder string) *Files { return &Files{folder: folder} }

// BytesRead counts what has been read of all files so far.
func (f *Files) BytesRead() int64 { return f.bytesRead.Load() }

// Check fails if no file may be named.
func (f *Files) Check() error {
	if f == nil {
		return pgerr.New(pgerr.InsufficientPrivilege, "access to the server's files is off").
			WithHint("Start the server with --files DIR to allow it within that folder.")
	}
	return nil
}

// Place returns the path that a name stands for once links are followed. It need not exist.
func (f *Files) Place(name string) (string, error) {
	root, relative, err := f.resolve(name)
	return filepath.Join(root, relative), err
}

// resolve splits the place of a name into a folder that confines it, and the rest.
func (f *Files) resolve(name string) (root, relative string, err error) {
	if err := f.Check(); err != nil {
		return "", "", err
	}
	if f.folder == "" {
		path, err := filepath.Abs(name)
		if err == nil {
			path, err = followLinks(path)
		}
		if err != nil {
			return "", "", Failure(err, "find", name)
		}
		return filepath.Dir(path), filepath.Base(path), f.refuseData(name, "", path)
	}
	if root, err = filepath.Abs(f.folder); err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return "", "", pgerr.New(pgerr.UndefinedFile, "could not open the folder of --files: %w", err)
	}
	path := filepath.Clean(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	// One message for a broken link and for a place outside tells a client nothing of what is there.
	if path, err = followLinks(path); err == nil {
		if relative, err = filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
			return root, relative, f.refuseData(name, root, path)
		}
	}
	return "", "", pgerr.New(pgerr.InsufficientPrivilege, `path "%s" is not under the folder of --files`, name)
}

func followLinks(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return filepath.EvalSymlinks(path)
	}
	parent, err := followLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// open does not wait for the writer of a pipe, and cannot be led out of the folder by a link made since resolve.
func (f *Files) open(name string) (*os.File, error) {
	root, relative, err := f.resolve(name)
	if err != nil {
		return nil, err
	}
	folder, err := os.OpenRoot(root)
	if err != nil {
		return nil, Failure(err, "open", name)
	}
	defer folder.Close()
	file, err := folder.OpenFile(relative, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return file, Failure(err, "open", name)
}

// File is an open file, with the size that it had when it was opened.
type File struct {
	*io.SectionReader
	// Name is as the user would write it.
	Name  string
	close func() error
}

// Close closes the file.
func (f *File) Close() error { return f.close() }

// Open opens a file for reading. Outside a server it may be a pipe, which is first copied to a temporary file.
func (f *Files) Open(name string) (*File, error) {
	open := f.open
	if f != nil && f.folder == "" {
		if err := f.refuseDataAsNamed(name); err != nil {
			return nil, err
		}
		if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return f.openPipe(name)
		}
		open = func(name string) (*os.File, error) {
			file, err := os.Open(name)
			return file, Failure(err, "open", name)
		}
	}
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	opened, err := f.counted(name, file, file.Close)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return opened, nil
}

func (f *Files) openPipe(name string) (*File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.spooled[name] == nil {
		copied, err := spool(name)
		if err != nil {
			return nil, Failure(err, "read", name)
		}
		f.spooled[name] = copied
	}
	return f.counted(name, f.spooled[name], func() error { return nil })
}

func spool(name string) (*os.File, error) {
	pipe, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	copied, err := os.CreateTemp("", "qserver-pipe-")
	if err != nil {
		return nil, err
	}
	if err = os.Remove(copied.Name()); err == nil {
		_, err = io.Copy(copied, pipe)
	}
	if err != nil {
		return nil, errors.Join(err, copied.Close())
	}
	return copied, nil
}

func (f *Files) counted(name string, file *os.File, closeFile func() error) (*File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, Failure(err, "open", name)
	}
	if !info.Mode().IsRegular() {
		return nil, pgerr.New(pgerr.WrongObjectType, `"%s" is not a regular file`, name)
	}
	return &File{
		SectionReader: io.NewSectionReader(countingReader{file, name, &f.bytesRead}, 0, info.Size()),
		Name:          name, close: closeFile,
	}, nil
}

type countingReader struct {
	file  *os.File
	name  string
	count *atomic.Int64
}

func (r countingReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.file.ReadAt(p, offset)
	r.count.Add(int64(n))
	if errors.Is(err, io.EOF) {
		// The section that is read ends where the file did.
		return n, pgerr.New(pgerr.IOError, `file "%s" was cut short while it was read`, r.name)
	}
	return n, Failure(err, "read", r.name)
}

// Failure gives an error of the system its SQLSTATE, and the user's name for the file. It keeps nil.
func Failure(err error, action, name string) error {
	if err == nil {
		return nil
	}
	code := pgerr.IOError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		code = pgerr.UndefinedFile
	case errors.Is(err, fs.ErrExist):
		code = pgerr.DuplicateFile
	case errors.Is(err, fs.ErrPermission):
		code = pgerr.InsufficientPrivilege
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		code = pgerr.DiskFull
	case errors.Is(err, syscall.EISDIR), errors.Is(err, syscall.ENOTDIR):
		code = pgerr.WrongObjectType
	}
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return pgerr.New(code, `could not %s file "%s": %w`, action, name, err)
}
