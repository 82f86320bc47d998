package disk

import (
	"errors"
	"io"
	"os"
	"strconv"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const scratchName = "spill"

// Scratch is a file for rows that do not fit in memory. It loses its name as
// soon as it is open, so the system frees it however the process ends.
// Goroutines may read and write different parts of it at once.
type Scratch struct {
	file interface {
		io.ReaderAt
		io.WriterAt
		io.Closer
	}
	path string
	// folder is nil for a file outside any data folder.
	folder *Folder
}

// CreateScratch makes a scratch file in the data folder.
func (f *Folder) CreateScratch() (*Scratch, error) {
	file, path, err := f.createNameless()
	if err != nil {
		return nil, err
	}
	return &Scratch{file: file, path: path, folder: f}, nil
}

func (f *Folder) createNameless() (file vfs.File, path string, err error) {
	path = f.FS.PathJoin(f.join(scratchName), strconv.FormatInt(f.lastScratch.Add(1), 10))
	if file, err = f.FS.Create(path, vfs.WriteCategoryUnspecified); err != nil {
		return nil, path, Failure(err, "create temporary file", path)
	}
	return file, path, unlink(f.FS, path, file)
}

// CreateSystemScratch makes a scratch file in the system's temporary folder.
func CreateSystemScratch() (*Scratch, error) {
	file, err := os.CreateTemp("", "qserver-spill-")
	if err != nil {
		return nil, Failure(err, "create temporary file in", os.TempDir())
	}
	if err := unlink(vfs.Default, file.Name(), file); err != nil {
		return nil, err
	}
	return &Scratch{file: file, path: file.Name()}, nil
}

// unlink takes an open file's name away, or else closes it.
func unlink(filesystem vfs.FS, path string, file io.Closer) error {
	if err := filesystem.Remove(path); err != nil {
		return Failure(errors.Join(err, file.Close()), "remove temporary file", path)
	}
	return nil
}

// removeScratch deletes any file that a crash caught before it lost its name.
func (f *Folder) removeScratch() error {
	return Failure(f.FS.RemoveAll(f.join(scratchName)), "remove folder", f.join(scratchName))
}

// Write stores bytes at an offset. It leaves the data folder's reserve free.
func (s *Scratch) Write(data []byte, offset int64) error {
	if s.folder != nil {
		if err := s.folder.RequireSpace(len(data)); err != nil {
			return err
		}
	}
	_, err := s.file.WriteAt(data, offset)
	return Failure(err, "write to temporary file", s.path)
}

// Read fills data from an offset.
func (s *Scratch) Read(data []byte, offset int64) error {
	_, err := s.file.ReadAt(data, offset)
	return Failure(err, "read from temporary file", s.path)
}

// Close frees the file's space.
func (s *Scratch) Close() error { return s.file.Close() }
