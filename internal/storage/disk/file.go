package disk

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime/debug"
	"slices"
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
	return f.create(write)
}

// CreateInReserve is Create for a file that replaces a larger one, and so may use most of the reserve.
func (f *Folder) CreateInReserve(size int, write func(io.Writer) error) (*File, error) {
	if err := f.RequireLastSpace(size); err != nil {
		return nil, err
	}
	return f.create(write)
}

// Creator is Create or CreateInReserve.
type Creator func(size int, write func(io.Writer) error) (*File, error)

func (f *Folder) create(write func(io.Writer) error) (*File, error) {
	file := &File{ID: f.lastFile.Add(1), folder: f}
	err := f.writeSynced(file.Path(), write)
	if err == nil {
		err = f.SyncDirectory(f.join(segmentsName))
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
	file := (&File{ID: id, folder: f}).Remap()
	// A lost file's number is not used again.
	f.lastFile.Store(max(f.lastFile.Load(), id))
	return file
}

// Remap returns a new mapping of what has the file's name now. The caller unmaps it.
func (f *File) Remap() *File {
	fresh := &File{ID: f.ID, folder: f.folder}
	fresh.broken = fresh.load()
	return fresh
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
	if file.Fd() == vfs.InvalidFd || info.Size() == 0 {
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

// FileIDs lists the segment files, in ascending order.
func (f *Folder) FileIDs() ([]int64, error) {
	names, err := f.FS.List(f.join(segmentsName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []int64
	for _, name := range names {
		if id, err := strconv.ParseInt(strings.TrimSuffix(name, fileSuffix), 10, 64); err == nil && name == fileName(id) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, Failure(err, "read folder", f.join(segmentsName))
}

// RemoveAllBut deletes the files that no commit names.
func (f *Folder) RemoveAllBut(kept map[int64]*File) error {
	ids, err := f.FileIDs()
	for _, id := range ids {
		if file := (&File{ID: id, folder: f}); kept[id] == nil {
			err = errors.Join(err, Failure(file.Remove(), "remove file", file.Path()))
		}
	}
	return err
}

// SetAsideAllBut moves the files that no commit names to a folder of their own, and returns it if there were any.
func (f *Folder) SetAsideAllBut(kept map[int64]*File) (string, error) {
	ids, err := f.FileIDs()
	ids = slices.DeleteFunc(ids, func(id int64) bool { return kept[id] != nil })
	if err != nil || len(ids) == 0 {
		return "", err
	}
	aside := f.join(unclaimedName)
	if err := f.makeDirectory(aside); err != nil {
		return "", Failure(err, "create folder", aside)
	}
	for _, id := range ids {
		path := (&File{ID: id, folder: f}).Path()
		if err := f.FS.Rename(path, f.FS.PathJoin(aside, fileName(id))); err != nil {
			return "", Failure(err, "move file", path)
		}
	}
	err = errors.Join(f.SyncDirectory(aside), f.SyncDirectory(f.join(segmentsName)))
	return aside, Failure(err, "sync folder", aside)
}

// damage is the panic that Guard turns into an error.
type damage struct{ *pgerr.Error }

// Fail abandons a read of the file, which is under Guard, with XX001.
func (f *File) Fail(reason string) {
	switch {
	case errors.Is(f.broken, fs.ErrNotExist):
		panic(damage{Missing(f.Path())})
	case f.broken != nil:
		reason = f.broken.Error()
	}
	panic(damage{Damaged(f.Path(), reason)})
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
				err = Damaged(file.Path(), "the system could not read it")
			}
			return err == nil
		})
	}
	return err
}
