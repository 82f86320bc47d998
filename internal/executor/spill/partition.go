package spill

import (
	"qserver/internal/executor/memory"
	"qserver/internal/vector"
)

const (
	partBits = 6
	// Parts is the number of partitions into which rows are divided at a time.
	Parts = 1 << partBits
)

// Divider divides rows by the hash of their keys. One goroutine uses it.
type Divider struct {
	// Level is how many times the rows have been divided before. Each level divides them differently.
	Level  int
	hasher vector.Hasher
	parts  [Parts][]int32
}

// Divide returns those of some rows that are in each partition. They are good until the next call.
func (d *Divider) Divide(keys []*vector.Vector, rows []int32) *[Parts][]int32 {
	for part := range d.parts {
		d.parts[part] = d.parts[part][:0]
	}
	for _, key := range keys {
		key.Flatten()
	}
	for i, hash := range d.hasher.Hash(keys, rows) {
		part := vector.HashWord(int64(hash)+int64(d.Level)) >> (64 - partBits)
		d.parts[part] = append(d.parts[part], rows[i])
	}
	return &d.parts
}

// Partitions has the blocks of each partition.
type Partitions [Parts][]*Block

// Partitioner writes rows to partitions, and keeps their order within each. One goroutine uses it.
type Partitioner struct {
	file    *File
	divider Divider
	// A partition's rows are written when they reach either size.
	blockRows, blockBytes int
	memory                memory.Reservation
	buffers               [Parts]*vector.Batch
	picker                vector.Picker
	written               Partitions
}

// NewPartitioner returns a Partitioner for a Divider's level. It joins batches up to blockRows rows.
func (f *File) NewPartitioner(level, blockRows int, account *memory.Account) *Partitioner {
	// A buffer may be twice the size of its rows, and all together take half of what would fit.
	const smallestBlock, largestBlock = 4 << 10, 48 << 10
	blockBytes := min(max(account.Share()/(4*Parts), smallestBlock), largestBlock)
	return &Partitioner{
		file: f, divider: Divider{Level: level}, blockRows: blockRows,
		blockBytes: blockBytes, memory: account.Reserve(),
	}
}

// Add copies some rows of a batch, each to the partition of its keys.
func (p *Partitioner) Add(batch *vector.Batch, keys []*vector.Vector, rows []int32) error {
	batch.Flatten()
	bytes := 0
	for part, rows := range p.divider.Divide(keys, rows) {
		if len(rows) > 0 {
			if err := p.buffer(part, p.picker.Pick(batch, rows)); err != nil {
				return err
			}
		}
		if p.buffers[part] != nil {
			bytes += p.buffers[part].Size()
		}
	}
	p.memory.Set(bytes)
	return nil
}

func (p *Partitioner) buffer(part int, rows *vector.Batch) error {
	if p.buffers[part] == nil {
		p.buffers[part] = vector.NewBatch(rows.Types())
	}
	buffer := p.buffers[part]
	if buffer.Rows > 0 && buffer.Rows+rows.Rows > p.blockRows {
		if err := p.flush(part); err != nil {
			return err
		}
		return p.buffer(part, rows)
	}
	buffer.Append(rows)
	bytes := 0
	for _, column := range buffer.Columns {
		bytes += wordBytes*buffer.Rows + len(column.Heap)
	}
	if bytes < p.blockBytes {
		return nil
	}
	return p.flush(part)
}

func (p *Partitioner) flush(part int) error {
	buffer := p.buffers[part]
	if buffer == nil || buffer.Rows == 0 {
		return nil
	}
	block, err := p.file.Write(buffer)
	p.written[part] = append(p.written[part], block)
	buffer.Reset(0)
	if buffer.Size() > vector.BatchBytes/4 {
		p.buffers[part] = nil // Wide rows must not leave each partition with a buffer of their size.
	}
	return err
}

// Finish ends some partitioners, and returns all that they were given.
func Finish(partitioners ...*Partitioner) (*Partitions, error) {
	all := new(Partitions)
	for _, p := range partitioners {
		for part := range all {
			if err := p.flush(part); err != nil {
				return nil, err
			}
			all[part], p.buffers[part] = append(all[part], p.written[part]...), nil
		}
		p.memory.Release()
	}
	return all, nil
}
