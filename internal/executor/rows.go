package executor

import (
	"cmp"
	"math"
	"slices"

	"qserver/internal/executor/memory"
	"qserver/internal/pgerr"
	"qserver/internal/types"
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

// clear drops the rows. The list must have its reservation to itself.
func (l *rowList) clear() {
	l.memory.Release()
	l.chunks, l.rows = nil, 0
}

func (b *builder) newRowList() *rowList {
	reservation := b.run.account.Reserve()
	return &rowList{memory: &reservation}
}

// mostRows is the most that one operator can number.
const mostRows = math.MaxInt32 / 2

func checkRowCount(rows int) error {
	if rows > mostRows {
		return pgerr.New(pgerr.ProgramLimitExceeded, "a sort, join or grouping cannot hold more than %d rows", mostRows)
	}
	return nil
}

// concat empties some lists into one flat batch, in the order of their morsels, and adds its size to held.
func concat(columns []*types.Type, lists []*rowList, held *memory.Reservation, forEach vector.ForEach) (*vector.Batch, error) {
	var chunks []chunk
	all, bytes := &vector.Batch{Columns: make([]*vector.Vector, len(columns))}, 0
	for _, list := range lists {
		chunks, all.Rows = append(chunks, list.chunks...), all.Rows+list.rows
		list.clear()
	}
	for _, chunk := range chunks {
		bytes += chunk.Size()
	}
	// Each column's chunks are let go as it is copied, so the rows are not counted twice.
	if err := cmp.Or(checkRowCount(all.Rows), held.Grow(bytes)); err != nil {
		return nil, err
	}
	if len(chunks) == 1 {
		return chunks[0].Batch, nil
	}
	slices.SortStableFunc(chunks, func(a, b chunk) int { return cmp.Compare(a.position, b.position) })
	if all.Rows < vector.TaskRows {
		forEach = vector.Serially
	}
	forEach(len(columns), func(i int) {
		parts := make([]*vector.Vector, len(chunks))
		for j, chunk := range chunks {
			parts[j], chunk.Columns[i] = chunk.Columns[i], nil
		}
		all.Columns[i] = vector.Concat(columns[i], parts)
	})
	return all, nil
}

// collect reads a source on all cores into one flat batch, in order, and adds its size to held.
func (b *builder) collect(input source, columns []*types.Type, held *memory.Reservation) (*vector.Batch, error) {
	lists := newPerWorker(b, b.newRowList)
	err := b.drain(input, func(w *worker, position int, batch *vector.Batch) error { return lists.get(w).add(position, batch) })
	if err != nil {
		return nil, err
	}
	return concat(columns, lists.made(), held, b.forEach)
}

// rowRange steps through the rows of a morsel, a batch at a time.
type rowRange struct{ start, end int }

func taskRange(task, rows int) rowRange {
	start, end := vector.TaskRange(task, rows)
	return rowRange{start, end}
}

// take returns the next rows, which are none at the end.
func (r *rowRange) take(most int) (start, end int) {
	start, r.start = r.start, min(r.start+most, r.end)
	return start, r.start
}
