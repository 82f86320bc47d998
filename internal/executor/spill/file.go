// Package spill keeps batches on disk while they do not fit in memory.
//
// A statement has one Space, and each operator that spills has a File in it. A
// batch is written as one Block, laid out as it is in memory, so reading it back
// copies nothing. Only the Block says where its bytes are and what they mean: a
// file has no name and no index, and is gone once it is closed.
package spill

import (
	"sync"

	"github.com/zeebo/xxh3"

	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Space is the open files of one statement.
type Space struct {
	// Create makes a file. If it is nil, files go in the system's temporary folder.
	Create func() (*disk.Scratch, error)
	Quota  *Quota

	mu sync.Mutex
	// open has the size of each file.
	open map[*disk.Scratch]int64
}

func (s *Space) create() (*disk.Scratch, error) {
	create := s.Create
	if create == nil {
		create = disk.CreateSystemScratch
	}
	scratch, err := create()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[*disk.Scratch]int64{}
	}
	s.open[scratch] = 0
	return scratch, nil
}

func (s *Space) grow(scratch *disk.Scratch, bytes int64) error {
	if err := s.Quota.take(bytes); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open[scratch] += bytes
	return nil
}

func (s *Space) discard(scratch *disk.Scratch) {
	s.mu.Lock()
	s.Quota.giveBack(s.open[scratch])
	delete(s.open, scratch)
	s.mu.Unlock()
	_ = scratch.Close() // Nothing in it is wanted, so nothing can be lost.
}

// Close frees the files that are still open, so no error path can leak one. Nothing may be using them.
func (s *Space) Close() {
	for scratch := range s.open {
		s.discard(scratch)
	}
}

// File holds blocks of any shape, and is created by its first write. Goroutines may share it.
type File struct {
	space *Space

	mu      sync.Mutex
	scratch *disk.Scratch
	end     int64
}

// NewFile returns an empty file.
func (s *Space) NewFile() *File { return &File{space: s} }

// Block is a batch in a file.
type Block struct {
	Rows, Bytes int

	scratch  *disk.Scratch
	offset   int64
	checksum uint64
	types    []*types.Type
}

// Write stores a batch, whose views it flattens.
func (f *File) Write(batch *vector.Batch) (*Block, error) {
	e := encoders.Get().(*encoder)
	defer e.recycle()
	data := e.encode(batch)
	block := &Block{Rows: batch.Rows, Bytes: len(data), checksum: xxh3.Hash(data), types: batch.Types()}
	if err := f.place(block); err != nil {
		return nil, err
	}
	return block, block.scratch.Write(data, block.offset)
}

func (f *File) place(block *Block) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.scratch == nil {
		if f.scratch, err = f.space.create(); err != nil {
			return err
		}
	}
	if err := f.space.grow(f.scratch, int64(block.Bytes)); err != nil {
		return err
	}
	block.scratch, block.offset = f.scratch, f.end
	f.end += int64(block.Bytes)
	return nil
}

// Clear frees all blocks. Nothing may be using them.
func (f *File) Clear() {
	if f.scratch != nil {
		f.space.discard(f.scratch)
		f.scratch, f.end = nil, 0
	}
}

// Reader has the buffers with which one goroutine reads blocks. Its zero value is ready.
type Reader struct {
	words []int64
	batch vector.Batch
}

// Read returns the rows of a block in flat vectors, which are good until the next call.
func (r *Reader) Read(block *Block) (*vector.Batch, error) {
	words := vector.Sized(&r.words, block.Bytes/wordBytes)
	data := viewAs[byte](words, block.Bytes)
	if err := block.scratch.Read(data, block.offset); err != nil {
		return nil, err
	}
	if xxh3.Hash(data) != block.checksum {
		return nil, pgerr.New(pgerr.DataCorrupted, "a temporary file is damaged at offset %d", block.offset)
	}
	decode(words, block, &r.batch)
	return &r.batch, nil
}
