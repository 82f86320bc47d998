package pipeline

import (
	"cmp"
	"math"
	"slices"

	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// RowList holds copies of batches in memory, until Concat joins them.
type RowList struct {
	memory memory.Reservation
	// workingBytes is what the list's owner will need for each row, which is reserved along with it.
	workingBytes int
	Chunks       []chunk
	Rows, Bytes  int
}

// chunk is consecutive rows of one morsel.
type chunk struct {
	Position int
	*vector.Batch
}

// NewRowList returns an empty list, which reserves workingBytes for each row beside the row itself.
func (s *Scope) NewRowList(workingBytes int) *RowList {
	return &RowList{memory: s.Run.Account.Reserve(), workingBytes: workingBytes}
}

// Add copies a batch, and is followed by Fits or Reserve. Small batches share a chunk; large ones
// are not copied again as it grows.
func (l *RowList) Add(position int, batch *vector.Batch) {
	if n := len(l.Chunks); n > 0 && l.Chunks[n-1].Position == position && l.Chunks[n-1].CanTake(batch) {
		l.Bytes -= l.Chunks[n-1].Size()
	} else {
		l.Chunks = append(l.Chunks, chunk{position, vector.NewBatch(batch.Types())})
	}
	last := l.Chunks[len(l.Chunks)-1]
	last.Append(batch)
	l.Rows, l.Bytes = l.Rows+batch.Rows, l.Bytes+last.Size()+l.workingBytes*batch.Rows
}

// Fits accounts for the rows, and reports false if the owner must spill them.
func (l *RowList) Fits() bool { return l.memory.Fits(l.Bytes) }

// Reserve accounts for rows that cannot be spilled.
func (l *RowList) Reserve() error { return l.memory.Resize(l.Bytes) }

// Clear drops the rows and releases their memory.
func (l *RowList) Clear() {
	l.memory.Release()
	l.Chunks, l.Rows, l.Bytes = nil, 0, 0
}

// MostRows is the most that one operator can number.
const MostRows = math.MaxInt32 / 2

// CheckRowCount fails for more than MostRows.
func CheckRowCount(rows int) error {
	if rows > MostRows {
		return pgerr.New(pgerr.ProgramLimitExceeded, "a sort, join or grouping cannot hold more than %d rows", MostRows)
	}
	return nil
}

// Concat empties some lists into one flat batch, in the order of their morsels, and adds its size to held.
func Concat(
	columns []*types.Type, lists []*RowList, held *memory.Reservation, forEach vector.ForEach,
) (*vector.Batch, error) {
	var chunks []chunk
	all, bytes := &vector.Batch{Columns: make([]*vector.Vector, len(columns))}, 0
	for _, list := range lists {
		chunks, all.Rows = append(chunks, list.Chunks...), all.Rows+list.Rows
		list.Clear()
	}
	for _, chunk := range chunks {
		bytes += chunk.Size()
	}
	if err := CheckRowCount(all.Rows); err != nil {
		return nil, err
	}
	// Each column's chunks are let go as it is copied, so the rows are not counted twice.
	held.Add(bytes)
	if len(chunks) == 1 {
		return chunks[0].Batch, nil
	}
	slices.SortStableFunc(chunks, func(a, b chunk) int { return cmp.Compare(a.Position, b.Position) })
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

// RowRange steps through the rows of a morsel, a batch at a time.
type RowRange struct{ Start, End int }

// TaskRange returns the rows of one task, where so many are cut as by vector.Tasks.
func TaskRange(task, rows int) RowRange {
	start, end := vector.TaskRange(task, rows)
	return RowRange{start, end}
}

// Take returns the next rows, which are none at the end.
func (r *RowRange) Take(most int) (start, end int) {
	start, r.Start = r.Start, min(r.Start+most, r.End)
	return start, r.Start
}

// BlockReader gives the rows of some blocks.
type BlockReader struct {
	Blocks []*spill.Block
	reader spill.Reader
}

func (r *BlockReader) Next() (*vector.Batch, error) {
	if len(r.Blocks) == 0 {
		return nil, nil
	}
	block := r.Blocks[0]
	r.Blocks = r.Blocks[1:]
	return r.reader.Read(block)
}

// ChunksPerMorsel is how many stored batches, in memory or on disk, make a morsel.
const ChunksPerMorsel = 16

// Ordinal returns a number that grows with a row's place in its source, from
// its morsel's position and a count that its worker keeps.
func Ordinal(position, count int) int64 {
	const countBits = 38
	return int64(position)<<countBits + int64(count)
}

// NumberFrom adds rows to a vector that count up from first.
func NumberFrom(first int64, rows int, numbers *vector.Vector) {
	start := numbers.Grow(rows)
	for i := range rows {
		numbers.Words[start+i] = first + int64(i)
	}
}
