package disk

import (
	"cmp"
	"slices"
)

// maxSmallPacks is how many small packs are left as they are.
const maxSmallPacks = 32

// TakeChanged reports whether a pack has gained or lost a file since the last call.
func (f *Folder) TakeChanged() bool { return f.changed.Swap(false) }

// KeepChanged leaves the changes for the next call of TakeChanged.
func (f *Folder) KeepChanged() { f.changed.Store(true) }

// Strand keeps a damaged file from being Scattered again.
func (f *File) Strand() {
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	f.stranded = true
}

func (f *File) staysPut() bool { return f.stranded || !f.Recorded.Load() }

// Scattered returns the recorded files that would be better in new packs, those of a pack together and the oldest
// first. They are those of small packs, if there are many, and those of a pack of which 1/perWastedByte is unused.
func (f *Folder) Scattered(perWastedByte int) (packs [][]*File) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var wasteful, small []*pack
	for _, p := range f.packs {
		used := 0
		for _, file := range p.files {
			if !file.staysPut() {
				used += aligned(file.size)
			}
		}
		switch {
		case used == 0:
		case (p.size-used)*perWastedByte >= p.size:
			wasteful = append(wasteful, p)
		case p.size < smallBytes:
			small = append(small, p)
		}
	}
	if len(small) > maxSmallPacks {
		wasteful = append(wasteful, small...)
	}
	slices.SortFunc(wasteful, func(a, b *pack) int { return cmp.Compare(a.number, b.number) })
	for _, p := range wasteful {
		packs = append(packs, slices.DeleteFunc(slices.Clone(p.files), (*File).staysPut))
	}
	return packs
}

// Copy makes a file with the same bytes, for MoveTo. It fails with XX001 rather than copy damage.
func (p *Packer) Copy(file *File) (*File, error) { return p.Create(file.size, file.copyTo) }

// MoveTo has the file take the place of its copy, once its record says so durably. The copy is used up.
// A reader that holds the file meanwhile goes on with the old bytes.
func (f *File) MoveTo(copied *File) error {
	f.folder.mu.Lock()
	var left *pack
	if !f.removed {
		left = f.leavePack()
		copied.pack.add(f, copied.offset)
	}
	f.folder.mu.Unlock()
	return cmp.Or(f.folder.deletePack(left), copied.Remove())
}
