package executor

import (
	"qserver/internal/executor/memory"
	"qserver/internal/vector"
)

// rowList holds copies of batches. Its chunks are the unit in which rows could be spilled.
type rowList struct {
	memory *memory.Reservation
	chunks []chunk
	rows   int
}

// chunk is consecutive rows of one morsel.
type chunk struct {
	position int
	*vector.Batch
}

// add copies a batch. Small ones share a chunk; large ones are not copied again as it grows.
func (l *rowList) add(position int, batch *vector.Batch) error {
	before := 0
	if last := len(l.chunks) - 1; last >= 0 && l.chunks[last].position == position && l.chunks[last].Rows+batch.Rows <= vector.BatchRows {
		before = l.chunks[last].Size()
	} else {
		l.chunks = append(l.chunks, chunk{position, vector.NewBatch(batch.Types())})
	}
	last := l.chunks[len(l.chunks)-1]
	last.Append(batch)
	l.rows += batch.Rows
	return l.memory.Grow(last.Size() - before)
}

// reader returns the rows that the list has now, in the order that they were added.
func (l *rowList) reader() readerFunc {
	batches := make([]*vector.Batch, len(l.chunks))
	for i, chunk := range l.chunks {
		batches[i] = chunk.Batch
	}
	return batchesOf(batches...)
}
