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

// rowList holds copies of batches in memory, until concat joins them.
type rowList struct {
	memory memory.Reservation
	// workingBytes is what the list's owner will need for each row, which is reserved along with it.
	workingBytes int
	chunks       []chunk
	rows, bytes  int
}

// chunk is consecutive rows of one morsel.
type chunk struct {
	position int
	*vector.Batch
}

func (b *builder) newRowList(workingBytes int) *rowList {
	return &rowList{memory: b.run.account.Reserve(), workingBytes: workingBytes}
}

// add copies a batch, and is followed by fits or reserve. Small batches share a chunk; large ones are not copied again as it grows.
func (l *rowList) add(position int, batch *vector.Batch) {
	if n := len(l.chunks); n > 0 && l.chunks[n-1].position == position && l.chunks[n-1].CanTake(batch) {
		l.bytes -= l.chunks[n-1].Size()
	} else {
		l.chunks = append(l.chunks, chunk{position, vector.NewBatch(batch.Types())})
	}
	last := l.chunks[len(l.chunks)-1]
	last.Append(batch)
	l.rows, l.bytes = l.rows+batch.Rows, l.bytes+last.Size()+l.workingBytes*batch.Rows
}

// fits accounts for the rows, and reports false if the owner must spill them.
func (l *rowList) fits() bool { return l.memory.Fits(l.bytes) }

// reserve accounts for rows that cannot be spilled.
func (l *rowList) reserve() error { return l.memory.Resize(l.bytes) }

func (l *rowList) clear() {
	l.memory.Release()
	l.chunks, l.rows, l.bytes = nil, 0, 0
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
	if err := checkRowCount(all.Rows); err != nil {
		return nil, err
	}
	// Each column's chunks are let go as it is copied, so the rows are not counted twice.
	held.Add(bytes)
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
