package disk

import (
	"container/list"
	"io"
	"slices"
	"sync"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// maxMappings is far below the 65,530 that Linux allows a process, which Go's heap needs some of too.
const maxMappings = 8192

// The flags in File.holds.
const (
	// detached says that the file has no data, so a Hold has to get it.
	detached = 1 << 40
	// stale says that the file has left the place that its data is in, so the last Release has to let that go.
	stale = 1 << 41
)

// mapping is a pack in memory. It keeps no descriptor open.
type mapping struct {
	path string
	data []byte
	// isCopy says that data was read, from a file system that cannot map.
	isCopy   bool
	pack     *pack
	attached []*File
	inQueue  *list.Element
}

// allMappings has a key for each *mapping of the process, to name the one that a fault is in.
var allMappings sync.Map

// Hold returns the file's bytes, which start on a word. They are good until Release, which the caller defers.
// It runs under Guard. While the file stays mapped it takes no lock.
func (f *File) Hold() []byte {
	if f.holds.Add(1)&detached != 0 {
		if err := f.attach(); err != nil {
			f.Release()
			Abandon(err)
		}
	}
	if !f.used.Load() {
		f.used.Store(true)
	}
	return f.data
}

// Release ends a Hold.
func (f *File) Release() {
	if f.holds.Add(-1) == stale {
		f.folder.mu.Lock()
		defer f.folder.mu.Unlock()
		f.detach()
	}
}

// attach gives the file its data. A failure is not remembered, so a file that is put back is found.
func (f *File) attach() error {
	folder := f.folder
	folder.mu.Lock()
	defer folder.mu.Unlock()
	switch {
	case f.holds.Load()&detached == 0:
		return nil
	case f.pack == nil:
		return Missing(folder.pathOf(packName{number: f.ID}))
	case f.pack.mapping == nil:
		if err := folder.mapPack(f.pack); err != nil {
			return err
		}
	}
	m := f.pack.mapping
	if len(m.data) < f.offset+f.size {
		folder.unmapIfUnused(m)
		return TooShort(m.path)
	}
	f.data, f.mapping, m.attached = m.data[f.offset:][:f.size:f.size], m, append(m.attached, f)
	f.holds.Add(-detached)
	return nil
}

// The rest of this file runs under the folder's mutex, or takes it.

// detach takes the file's data away, unless it is held.
func (f *File) detach() {
	if !f.holds.CompareAndSwap(0, detached) && !f.holds.CompareAndSwap(stale, detached) {
		return
	}
	m := f.mapping
	if f.data, f.mapping = nil, nil; m != nil {
		m.attached = without(m.attached, f)
		f.folder.unmapIfUnused(m)
	}
}

// detachSoon is detach that leaves the work to the last Release if the file is held.
func (f *File) detachSoon() {
	if f.holds.Load()&detached == 0 {
		f.holds.Or(stale)
		f.detach()
	}
}

func without(files []*File, file *File) []*File {
	i := slices.Index(files, file)
	return slices.Delete(files, i, i+1)
}

// mapPack makes room by unmapping the oldest. Mapping a pack again is too cheap to be worth a record of each use.
func (f *Folder) mapPack(p *pack) error {
	for oldest := f.mappings.Front(); oldest != nil && f.mappings.Len() >= f.maxMappings; {
		m := oldest.Value.(*mapping)
		oldest = oldest.Next()
		m.detachAll()
	}
	m := &mapping{path: f.pathOf(p.packName), pack: p}
	if err := m.load(f.FS); err != nil {
		return OpenFailure(err, m.path)
	}
	p.mapping, m.inQueue = m, f.mappings.PushBack(m)
	allMappings.Store(m, struct{}{})
	return nil
}

func (m *mapping) load(filesystem vfs.FS) error {
	file, err := filesystem.Open(m.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if m.isCopy = file.Fd() == vfs.InvalidFd || info.Size() == 0; m.isCopy {
		m.data = Aligned(int(info.Size()))
		_, err = io.ReadFull(file, m.data)
		return err
	}
	m.data, err = syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	return err
}

// detachAll unmaps the pack, unless one of its files is held.
func (m *mapping) detachAll() {
	for _, file := range slices.Clone(m.attached) {
		file.detach()
	}
}

func (f *Folder) unmapIfUnused(m *mapping) {
	if len(m.attached) > 0 {
		return
	}
	m.pack.mapping = nil
	f.mappings.Remove(m.inQueue)
	if allMappings.Delete(m); !m.isCopy {
		// This fails only for memory that is not a mapping.
		_ = syscall.Munmap(m.data)
	}
}

// UnmapIdle unmaps the packs that nothing has read since its last call, so that their pages leave the process.
func (f *Folder) UnmapIdle() {
	f.unmapUnless(func(m *mapping) (used bool) {
		for _, file := range m.attached {
			used = file.used.Swap(false) || used
		}
		return used
	})
}

func (f *Folder) unmapUnless(keep func(*mapping) bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for next := f.mappings.Front(); next != nil; {
		m := next.Value.(*mapping)
		if next = next.Next(); !keep(m) {
			m.detachAll()
		}
	}
}
