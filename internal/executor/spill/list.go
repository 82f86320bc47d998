package spill

import (
	"qserver/internal/executor/memory"
	"qserver/internal/vector"
)

// List holds copies of batches in order: in memory while they fit, and otherwise on disk.
type List struct {
	memory memory.Reservation
	file   File
	chunks []Chunk
	// rows counts all rows, and bytes the size of those in memory.
	rows, bytes int
	// growing says that the last chunk may take more rows.
	growing bool
	reader  Reader
}

// Chunk is consecutive rows of a List. Just one of its fields is set.
type Chunk struct {
	batch *vector.Batch
	block *Block
}

// Read returns the rows in flat vectors, which are good until the reader is next used.
func (c Chunk) Read(reader *Reader) (*vector.Batch, error) {
	if c.block != nil {
		return reader.Read(c.block)
	}
	return c.batch, nil
}

// NewList returns an empty list.
func (s *Space) NewList(account *memory.Account) *List {
	return &List{memory: account.Reserve(), file: File{space: s}}
}

// Add copies a batch. Small ones share a chunk.
func (l *List) Add(batch *vector.Batch) (err error) {
	if !l.growing || !l.chunks[len(l.chunks)-1].batch.CanTake(batch) {
		l.chunks = append(l.chunks, Chunk{batch: vector.NewBatch(batch.Types())})
	} else {
		l.bytes -= l.chunks[len(l.chunks)-1].batch.Size()
	}
	last := &l.chunks[len(l.chunks)-1]
	last.batch.Append(batch)
	l.rows += batch.Rows
	size := last.batch.Size()
	l.growing = l.memory.Fits(l.bytes + size)
	if l.growing {
		l.bytes += size
		return nil
	}
	l.memory.Set(l.bytes)
	block, err := l.file.Write(last.batch)
	if err == nil {
		*last = Chunk{block: block}
	}
	return err
}

// AddChunk copies a batch as a chunk of its own, which never changes.
func (l *List) AddChunk(batch *vector.Batch) error {
	l.growing = false
	err := l.Add(batch)
	l.growing = false
	return err
}

// Rows returns the number of rows.
func (l *List) Rows() int { return l.rows }

// Chunks returns the rows. Goroutines may read the chunks at once.
func (l *List) Chunks() []Chunk { return l.chunks }

// Shift removes the first chunk and returns its rows, which are good until the next call, or nil if there is none.
func (l *List) Shift() (*vector.Batch, error) {
	if len(l.chunks) == 0 {
		return nil, nil
	}
	first := l.chunks[0]
	batch, err := first.Read(&l.reader)
	if err != nil {
		return nil, err
	}
	l.chunks[0], l.chunks, l.rows = Chunk{}, l.chunks[1:], l.rows-batch.Rows
	if first.batch != nil {
		l.bytes -= batch.Size()
		l.memory.Set(l.bytes)
	}
	if len(l.chunks) == 0 {
		l.Clear()
	}
	return batch, nil
}

// Clear drops the rows.
func (l *List) Clear() {
	l.memory.Release()
	l.file.Clear()
	l.chunks, l.rows, l.bytes, l.growing = nil, 0, 0, false
}
