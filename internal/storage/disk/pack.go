package disk

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	packSuffix  = ".seg"
	arrowSuffix = ".arrow"
	// copyBytes is the size of a read or write that streams.
	copyBytes = 256 << 10
)

// pack is a file of the system, in the folder segments. It is written once. The folder's mutex guards it.
type pack struct {
	packName
	size    int
	files   []*File
	mapping *mapping
}

type packName struct {
	number int64
	// isArrow marks a segment file of format 1.
	isArrow bool
}

func (n packName) String() string {
	if n.isArrow {
		return fmt.Sprintf("%08d%s", n.number, arrowSuffix)
	}
	return fmt.Sprintf("%08d%s", n.number, packSuffix)
}

func (f *Folder) pathOf(name packName) string {
	return f.FS.PathJoin(f.path, segmentsName, name.String())
}

func (f *Folder) packNamed(name packName, size int) *pack {
	if f.packs[name] == nil {
		f.packs[name] = &pack{packName: name, size: size}
	}
	return f.packs[name]
}

func (p *pack) add(file *File, offset int) {
	file.pack, file.offset, p.files = p, offset, append(p.files, file)
	file.folder.changed.Store(true)
}

// leavePack returns the file's pack if that is now empty, for deletePack once the folder's mutex is released.
func (f *File) leavePack() (emptied *pack) {
	f.detachSoon()
	p := f.pack
	if p == nil {
		return nil
	}
	f.folder.changed.Store(true)
	if f.pack, p.files = nil, without(p.files, f); len(p.files) > 0 {
		return nil
	}
	delete(f.folder.packs, p.packName)
	return p
}

func (f *Folder) deletePack(p *pack) error {
	if p == nil {
		return nil
	}
	path := f.pathOf(p.packName)
	if err := f.FS.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return Failure(err, "remove file", path)
	}
	return nil
}

// writePack writes a pack and makes it durable.
func (f *Folder) writePack(name packName, write func(io.Writer) error) error {
	path := f.pathOf(name)
	err := f.writeSynced(path, write)
	if err == nil {
		err = f.SyncDirectory(f.join(segmentsName))
	}
	if err != nil {
		// If this fails too, the next start removes it.
		_ = f.FS.Remove(path)
	}
	return Failure(err, "write file", path)
}

func (f *Folder) writeSynced(path string, write func(io.Writer) error) error {
	file, err := f.FS.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(copyingWriter{file}, copyBytes)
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

// listPacks returns the packs that are on the disk.
func (f *Folder) listPacks() (packs []packName, _ error) {
	names, err := f.FS.List(f.join(segmentsName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, name := range names {
		digits, _, _ := strings.Cut(name, ".")
		number, err := strconv.ParseInt(digits, 10, 64)
		if parsed := (packName{number, strings.HasSuffix(name, arrowSuffix)}); err == nil && parsed.String() == name {
			packs = append(packs, parsed)
		}
	}
	return packs, Failure(err, "read folder", f.join(segmentsName))
}

// strays returns the packs on the disk that no File lies in.
func (f *Folder) strays() ([]packName, error) {
	names, err := f.listPacks()
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(names, func(name packName) bool { return f.packs[name] != nil }), err
}

// HasPacks reports whether there is any pack on the disk.
func (f *Folder) HasPacks() (bool, error) {
	names, err := f.listPacks()
	return len(names) > 0, err
}

// RemoveStrays deletes the packs that no record names, once all records are read.
func (f *Folder) RemoveStrays() error {
	names, err := f.strays()
	for _, name := range names {
		err = errors.Join(err, f.deletePack(&pack{packName: name}))
	}
	return err
}

// SetAsideStrays moves them to a folder of their own instead, and returns it if there were any.
func (f *Folder) SetAsideStrays() (string, error) {
	names, err := f.strays()
	if err != nil || len(names) == 0 {
		return "", err
	}
	aside := f.join(unclaimedName)
	if err := f.makeDirectory(aside); err != nil {
		return "", Failure(err, "create folder", aside)
	}
	for _, name := range names {
		if err := f.FS.Rename(f.pathOf(name), f.FS.PathJoin(aside, name.String())); err != nil {
			return "", Failure(err, "move file", f.pathOf(name))
		}
	}
	err = errors.Join(f.SyncDirectory(aside), f.SyncDirectory(f.join(segmentsName)))
	return aside, Failure(err, "sync folder", aside)
}
