package disk

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/pgerr"
)

const fileSuffix = ".arrow"

// File is an immutable file of the folder, mapped into memory.
type File struct {
	ID int64
	// Born is the number of the first commit that names the file. Storage sets it.
	Born int64

	folder *Folder
	data   []byte
	// broken says why there is no data. It is told to readers of this file
	// alone, so that the other tables stay usable and this one can be dropped.
	broken error
}

// mappedFiles has a key for each mapped *File, to name the one that a fault is in.
var mappedFiles sync.Map

func fileName(id int64) string { return fmt.Sprintf("%08d%s", id, fileSuffix) }

// Path returns the file's place.
func (f *File) Path() string {
	return f.folder.FS.PathJoin(f.folder.join(segmentsName), fileName(f.ID))
}

// Data returns the file's bytes, of which there are none if it could not be read.
func (f *File) Data() []byte { return f.data }

// Create writes a file of about the given size, makes it durable and maps it.
func (f *Folder) Create(size int, write func(io.Writer) error) (*File, error) {
	if err := f.RequireSpace(size); err != nil {
		return nil, err
	}
	file := &File{ID: f.lastFile.Add(1), folder: f}
	err := f.writeSynced(file.Path(), write)
	if err == nil {
		err = f.syncDirectory(f.join(segmentsName))
	}
	if err == nil {
		err = file.load()
	}
	if err != nil {
		// If this fails too, the next start removes the file.
		_ = file.Remove()
		return nil, Failure(err, "write file", file.Path())
	}
	return file, nil
}

func (f *Folder) writeSynced(path string, write func(io.Writer) error) error {
	file, err := f.FS.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(copyingWriter{file}, 256<<10)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// copyingWriter protects the caller's bytes from a file that is not the
// system's, since vfs.File.Write is allowed to change them.
type copyingWriter struct{ file vfs.File }

func (w copyingWriter) Write(data []byte) (int, error) {
	if w.file.Fd() == vfs.InvalidFd {
		data = append([]byte(nil), data...)
	}
	return w.file.Write(data)
}

// Map maps a file that a commit names.
func (f *Folder) Map(id int64) *File {
	file := &File{ID: id, folder: f}
	file.broken = file.load()
	// A lost file's number is not used again.
	f.lastFile.Store(max(f.lastFile.Load(), id))
	return file
}

func (f *File) load() error {
	file, err := f.folder.FS.Open(f.Path())
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if file.Fd() == vfs.InvalidFd {
		data := Aligned(int(info.Size()))
		if _, err = io.ReadFull(file, data); err == nil {
			f.data = data
		}
		return err
	}
	if f.data, err = syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED); err != nil {
		return err
	}
	mappedFiles.Store(f, struct{}{})
	return nil
}

// Aligned returns zeroed bytes that can be read as 64-bit words.
func Aligned(size int) []byte {
	words := make([]uint64, (size+7)/8)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), size)
}

// Unmap gives up the file's memory, which nothing reads any more.
func (f *File) Unmap() error {
	if _, present := mappedFiles.LoadAndDelete(f); !present {
		return nil
	}
	return syscall.Munmap(f.data)
}

// Remove unmaps and deletes the file.
func (f *File) Remove() error { return errors.Join(f.Unmap(), f.folder.FS.Remove(f.Path())) }

func (f *Folder) fileIDs() ([]int64, error) {
	names, err := f.FS.List(f.join(segmentsName))
	var ids []int64
	for _, name := range names {
		if id, err := strconv.ParseInt(strings.TrimSuffix(name, fileSuffix), 10, 64); err == nil && name == fileName(id) {
			ids = append(ids, id)
		}
	}
	return ids, Failure(err, "read folder", f.join(segmentsName))
}

// HasNoFiles reports whether the folder has no segment files.
func (f *Folder) HasNoFiles() (bool, error) {
	ids, err := f.fileIDs()
	return len(ids) == 0, err
}

// RemoveAllBut deletes the files that no commit names.
func (f *Folder) RemoveAllBut(kept map[int64]*File) error {
	ids, err := f.fileIDs()
	for _, id := range ids {
		if file := (&File{ID: id, folder: f}); kept[id] == nil {
			err = errors.Join(err, Failure(file.Remove(), "remove file", file.Path()))
		}
	}
	return err
}

// damage is the panic that Guard turns into an error.
type damage struct{ *pgerr.Error }

// Fail abandons a read of the file, which is under Guard, with XX001.
func (f *File) Fail(reason string) {
	if f.broken != nil {
		reason = f.broken.Error()
	}
	panic(damage{f.corrupt(reason)})
}

func (f *File) corrupt(reason string) *pgerr.Error {
	return pgerr.New(pgerr.DataCorrupted, `invalid data in file "%s": %s`, f.Path(), reason)
}

// Guard runs code that reads mapped files. The system reports a bad sector as
// a fault at any load, so damage found by a checksum takes the same way out,
// and the loops in between have no errors to pass.
func Guard(read func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recovered := recover(); recovered != nil {
			if err = DamageError(recovered); err == nil {
				panic(recovered)
			}
		}
	}()
	read()
	return nil
}

// DamageError returns XX001 if a recovered panic came from a damaged file, and otherwise nil.
func DamageError(recovered any) (err error) {
	switch cause := recovered.(type) {
	case damage:
		return cause.Error
	case interface{ Addr() uintptr }:
		mappedFiles.Range(func(key, _ any) bool {
			file := key.(*File)
			if cause.Addr()-uintptr(unsafe.Pointer(unsafe.SliceData(file.data))) < uintptr(len(file.data)) {
				err = file.corrupt("the system could not read it")
			}
			return err == nil
		})
	}
	return err
}
