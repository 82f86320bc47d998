package disk

import (
	"errors"
	"io"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"

	"qserver/internal/storage/record"
)

// File is an immutable run of bytes, which is all that a segment knows of the disk. It lies in a pack, alone if it
// is large and with others if it is small. Only the file's own record says where, so it can be moved to another
// pack, and its pack can be mapped and unmapped, with no table or snapshot taking part. The invariants are:
//
//  1. data is good, and does not change, from a Hold to its Release. It is taken away only by swapping in
//     the flag detached while there are no holds.
//  2. A pack is mapped while any of its files is attached to the mapping, and is on the disk while it has any file.
//  3. A record names a file only once its pack is durable.
type File struct {
	ID int64
	// Born is the number of the first commit that names the file. Storage sets it.
	Born int64
	// Recorded says that the latest commit has a record of the file. Storage sets it.
	Recorded atomic.Bool

	folder   *Folder
	size     int
	checksum uint64

	// holds counts the readers, below the flags detached and stale.
	holds atomic.Int64
	// used says that the file was held since the last look for idle mappings.
	used atomic.Bool
	data []byte

	// The folder's mutex guards the rest. There is no pack while the file waits in a Packer, or once it is removed.
	pack    *pack
	offset  int
	mapping *mapping
	removed bool
	// stranded says that the file is damaged, and is not to be moved.
	stranded bool
}

func (f *Folder) newFile(id int64) *File {
	file := &File{ID: id, folder: f}
	file.holds.Store(detached)
	return file
}

// Size returns the number of the file's bytes. It reads nothing.
func (f *File) Size() int { return f.size }

// Path returns the place of the file's pack.
func (f *File) Path() string {
	path, _ := f.place()
	return path
}

func (f *File) place() (path string, offset int) {
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	if f.pack == nil {
		return f.folder.pathOf(packName{number: f.ID}), 0
	}
	return f.folder.pathOf(f.pack.packName), f.offset
}

// Creator makes a file of about the given size.
type Creator func(size int, write func(io.Writer) error) (*File, error)

// Create writes a file to a pack of its own, and makes it durable.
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

func (f *Folder) create(write func(io.Writer) error) (*File, error) {
	file, sum := f.newFile(f.lastFile.Add(1)), summingWriter{hash: xxh3.New()}
	name := packName{number: file.ID}
	if err := f.writePack(name, func(w io.Writer) error { return write(io.MultiWriter(w, &sum)) }); err != nil {
		return nil, err
	}
	file.size, file.checksum = sum.size, sum.hash.Sum64()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.packNamed(name, file.size).add(file, 0)
	return file, nil
}

type summingWriter struct {
	hash *xxh3.Hasher
	size int
}

func (w *summingWriter) Write(data []byte) (int, error) {
	w.size += len(data)
	return w.hash.Write(data)
}

// Describe writes the file's record: where it is, and its checksum.
func (f *File) Describe(w *record.Writer) error {
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	if f.pack == nil {
		return errors.New("a commit names a file that is not on the disk")
	}
	w.Int(f.pack.number)
	w.Count(f.pack.size)
	w.Count(f.offset)
	w.Count(f.size)
	w.Int(int64(f.checksum))
	return nil
}

// ReadFile reads what Describe wrote. It does not look at the disk.
func (f *Folder) ReadFile(id int64, r *record.Reader) *File {
	file := f.newFile(id)
	name, packSize := packName{number: r.Int()}, r.Count(math.MaxInt)
	offset := r.Count(packSize)
	file.size, file.checksum = r.Count(packSize-offset), uint64(r.Int())
	r.Require(offset%alignment == 0)
	file.Recorded.Store(true)
	f.adopt(file, name, packSize, offset)
	return file
}

// ArrowPath returns the place of a segment file of format 1.
func (f *Folder) ArrowPath(id int64) string { return f.pathOf(packName{number: id, isArrow: true}) }

// ArrowFile returns a segment file of format 1. It can be copied and removed, and has no size or checksum here.
func (f *Folder) ArrowFile(id int64) *File {
	file := f.newFile(id)
	f.adopt(file, packName{number: id, isArrow: true}, 0, 0)
	return file
}

func (f *Folder) adopt(file *File, name packName, packSize, offset int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.packNamed(name, packSize).add(file, offset)
	// A lost file's number is not used again.
	f.lastFile.Store(max(f.lastFile.Load(), file.ID, name.number))
}

// Verify checks all of the file as it is on the disk now, not as it was when it was mapped.
func (f *File) Verify() error { return f.copyTo(io.Discard) }

// copyTo reads the file from the disk, and then fails unless it matches its checksum.
func (f *File) copyTo(w io.Writer) error {
	path, offset := f.place()
	source, err := f.folder.FS.Open(path)
	if err != nil {
		return OpenFailure(err, path)
	}
	defer source.Close()
	hash, room := xxh3.New(), make([]byte, min(f.size, copyBytes)+1)
	copied, err := io.CopyBuffer(io.MultiWriter(w, hash),
		io.NewSectionReader(source, int64(offset), int64(f.size)), room)
	switch {
	case err != nil:
		return Failure(err, "read file", path)
	case copied < int64(f.size):
		return TooShort(path)
	case hash.Sum64() != f.checksum:
		return Damaged(path, "it does not match its checksum")
	}
	return nil
}

// Remove gives up a file that nothing reads any more. The last of a pack deletes the pack.
func (f *File) Remove() error {
	f.folder.mu.Lock()
	f.removed = true
	emptied := f.leavePack()
	f.folder.mu.Unlock()
	return f.folder.deletePack(emptied)
}

// Aligned returns zeroed bytes that can be read as 64-bit words.
func Aligned(size int) []byte {
	words := make([]uint64, (size+7)/8)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), size)
}
