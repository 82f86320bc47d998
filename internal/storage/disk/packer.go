package disk

import (
	"bytes"
	"io"
	"sync"

	"github.com/zeebo/xxh3"
)

const (
	// smallBytes is the size below which a file shares a pack, and a pack is worth joining with others.
	smallBytes = 256 << 10
	// PackBytes is the size that ends a shared pack. Writing that much takes about as long as its syncs.
	PackBytes = 2 << 20
	// alignment is that of a file in its pack.
	alignment = 8
)

func aligned(size int) int { return (size + alignment - 1) &^ (alignment - 1) }

// Packer makes files, of which the small ones share packs and so their syncs. They wait in memory,
// where they can be read, until there are enough of them or until Flush. Goroutines may share a packer.
type Packer struct {
	folder       *Folder
	requireSpace func(bytes int) error

	mu      sync.Mutex
	waiting []waitingFile
	bytes   int
}

type waitingFile struct {
	file *File
	data []byte
}

// NewPacker returns a packer that asks requireSpace before each write.
func (f *Folder) NewPacker(requireSpace func(bytes int) error) *Packer {
	return &Packer{folder: f, requireSpace: requireSpace}
}

// Create is a Creator. No commit may name the file before Flush.
func (p *Packer) Create(size int, write func(io.Writer) error) (*File, error) {
	if size >= smallBytes {
		if err := p.requireSpace(size); err != nil {
			return nil, err
		}
		return p.folder.create(write)
	}
	written := bytes.NewBuffer(Aligned(size)[:0])
	if err := write(written); err != nil {
		return nil, err
	}
	data := written.Bytes()
	if len(data) > size {
		data = Aligned(len(data))
		copy(data, written.Bytes())
	}
	file := &File{
		ID: p.folder.lastFile.Add(1), folder: p.folder, size: len(data), checksum: xxh3.Hash(data), data: data,
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bytes+len(data) > PackBytes {
		if err := p.flush(); err != nil {
			return nil, err
		}
	}
	p.waiting, p.bytes = append(p.waiting, waitingFile{file, data}), aligned(p.bytes)+len(data)
	return file, nil
}

// Flush makes all the files durable. If it fails, they go on waiting.
func (p *Packer) Flush() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.flush()
}

func (p *Packer) flush() error {
	if len(p.waiting) == 0 {
		return nil
	}
	if err := p.requireSpace(p.bytes); err != nil {
		return err
	}
	folder, name := p.folder, packName{number: p.waiting[0].file.ID}
	offsets := make([]int, len(p.waiting))
	err := folder.writePack(name, func(w io.Writer) (err error) {
		var padding [alignment]byte
		for i, end := 0, 0; i < len(p.waiting) && err == nil; i++ {
			offsets[i] = aligned(end)
			if _, err = w.Write(padding[:offsets[i]-end]); err == nil {
				_, err = w.Write(p.waiting[i].data)
			}
			end = offsets[i] + len(p.waiting[i].data)
		}
		return err
	})
	if err != nil {
		return err
	}
	folder.mu.Lock()
	defer folder.mu.Unlock()
	written := folder.packNamed(name, p.bytes)
	for i, each := range p.waiting {
		written.add(each.file, offsets[i])
		each.file.detachSoon()
	}
	p.waiting, p.bytes = nil, 0
	return nil
}
