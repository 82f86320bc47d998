// Package spill keeps batches on disk while they do not fit in memory.
//
// A statement has one Space, and each operator that spills has a File in it. A
// batch is written as one Block, laid out as it is in memory, so reading it back
// copies nothing. Only the Block says where its bytes are and what they mean: a
// file has no name and no index, and is gone once it is closed.
//
// # Who spills
//
// No operator waits for memory, and none takes it from another. Each worker's part of an operator keeps a
// memory.Reservation at the size of what it holds, and spills its own rows when that no longer fits:
//
//   - a sort writes sorted runs, and merges them;
//   - a join writes both sides to Partitions by the hash of their keys, and joins each pair;
//   - a table of groups takes no new key, and writes the rows of such keys to Partitions;
//   - an operator that only holds rows back keeps them in a List.
//
// # Invariants
//
//  1. A Block is written once and never changes, so any goroutine may read it without a lock.
//  2. Blocks are freed only with their whole File, by Clear or by the Space's Close, and only while no worker is using
//     the file. Close frees whatever an error left behind.
//  3. Bytes are charged to the Quota before they are written, and returned when their file is freed.
//  4. Rows with equal keys go to the same partition, and each level hashes differently. One Partitioner keeps the
//     order of its rows within a partition. Where the order of all rows matters, they carry an ordinal.
//  5. Spilling ends, however the keys are skewed. Each table of groups takes at least one batch, each pass of a merge
//     leaves fewer runs, and a join gives up hashing for a partition that keeps most of its parent's rows.
//  6. The buffers that spilling needs are recorded even past the memory limit, since to refuse them would free nothing.
//     Only the merge of wide rows, whose blocks have no bound, can be refused.
//  7. Nothing here outlives its statement, so nothing is synced. A checksum in each Block detects damage.
//
// # Lock order
//
// File.mu comes before Space.mu. Neither is held while a block is encoded, written or read: a writer takes them only
// to create the file and to claim its range of it. The Quota and the memory budget are atomic counters.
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

	// mu guards open.
	mu sync.Mutex
	// open has the size of each file.
	open map[*disk.Scratch]int64
}

func (s *Space) create() (*disk.Scratch, error) {
	create := s.Create
	if create == nil {
		create = disk.CreateSystemScratch
	}
	s.Quota.countFile()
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

	// mu guards scratch and end against concurrent writers.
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
