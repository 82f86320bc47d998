package write

import (
	"errors"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/types"
	"qserver/internal/vector"
)

const (
	// A load holds rows back once it has written eagerRows, and a batch has rows for more than fewPartitions.
	// So a short statement fails at its first bad row.
	eagerRows     = 16 << 10
	fewPartitions = 16
	// backlogBytes is the most that is held in memory.
	backlogBytes = 16 << 20
	// spilledRowsPerPartition is enough for a good segment, and bounds the disk that a load takes.
	spilledRowsPerPartition = 32 << 10
)

// backlog holds back the rows of a load that scatters over many partitions, and then gives each partition many at
// once. Otherwise each would pay for a whole batch to take a few rows, and storage, which cannot buffer for
// thousands, would write tiny segments. Each partition gets its rows in the order of the input.
//
// Rows gather in memory. If that is too little to give each partition a batch, they go to disk in parts that
// have a few partitions each, and are read back a part at a time.
type backlog struct {
	*Writer
	// positions are those of the table's columns that the input gives.
	positions []int
	homes     []*catalog.Relation
	numbers   map[*catalog.Relation]int64

	// held and added have those columns, each row's number in homes, and its number in the input.
	held, added *vector.Batch
	bytes, most int
	memory      memory.Reservation

	file        *spill.File
	partitioner *spill.Partitioner
	spilledRows int
}

// holdsBack reports whether some routed rows of the node's table are to go to the backlog.
func (w *Writer) holdsBack(homes []*catalog.Relation) bool {
	if !w.mayHoldBack || w.taken < eagerRows {
		return false
	}
	// No row may overtake one that is held.
	if w.backlog != nil && (w.backlog.held.Rows > 0 || w.backlog.partitioner != nil) {
		return true
	}
	var distinct []*catalog.Relation
	for row, home := range homes {
		if (row == 0 || home != homes[row-1]) && !slices.Contains(distinct, home) {
			if distinct = append(distinct, home); len(distinct) > fewPartitions {
				return true
			}
		}
	}
	return false
}

func (w *Writer) newBacklog(r *rows) *backlog {
	account := w.statement.account
	b := &backlog{
		Writer: w, numbers: map[*catalog.Relation]int64{}, file: w.statement.files.NewFile(),
		most: min(backlogBytes, account.Share()/4), memory: account.Reserve(),
	}
	var columns []*types.Type
	for position, column := range r.columns {
		if column != nil {
			b.positions, columns = append(b.positions, position), append(columns, column.Type)
		}
	}
	columns = append(columns, types.Int8, types.Int8)
	b.held, b.added = vector.NewBatch(columns), vector.NewBatch(columns)
	return b
}

func (b *backlog) add(r *rows, homes []*catalog.Relation) error {
	for i, position := range b.positions {
		b.added.Columns[i] = r.columns[position]
	}
	numbers, ordinals := b.labels(b.added)
	b.added.Rows = r.count()
	numbers.Reset(r.count())
	ordinals.Reset(r.count())
	for row, home := range homes {
		number, known := b.numbers[home]
		if !known {
			number = int64(len(b.homes))
			b.numbers[home], b.homes = number, append(b.homes, home)
		}
		numbers.Words[row], ordinals.Words[row] = number, b.taken+int64(r.origins[row])
	}
	if b.partitioner != nil {
		if err := b.spill(b.added); err != nil || b.spilledRows < spilledRowsPerPartition*len(b.homes) {
			return err
		}
		return b.drain()
	}
	switch isFull := b.hold(b.added); {
	case !isFull:
		return nil
	case b.held.Rows >= vector.BatchRows*len(b.homes):
		return b.deliver()
	}
	b.partitioner = b.file.NewPartitioner(0, vector.BatchRows, b.statement.account)
	var picker vector.Picker
	for start := 0; start < b.held.Rows; start += vector.BatchRows {
		if err := b.spill(picker.Slice(b.held, start, min(start+vector.BatchRows, b.held.Rows))); err != nil {
			return err
		}
	}
	b.empty()
	return nil
}

func (b *backlog) labels(of *vector.Batch) (numbers, ordinals *vector.Vector) {
	return of.Columns[len(b.positions)], of.Columns[len(b.positions)+1]
}

func (b *backlog) hold(rows *vector.Batch) (isFull bool) {
	const wordBytes = 8
	b.held.Append(rows)
	b.bytes += rows.Width() + wordBytes*rows.Rows*len(rows.Columns)
	b.memory.Set(b.held.Size())
	return b.bytes >= b.most
}

func (b *backlog) empty() {
	b.held.Reset(0)
	b.bytes = 0
}

func (b *backlog) spill(rows *vector.Batch) error {
	numbers, _ := b.labels(rows)
	b.spilledRows += rows.Rows
	return b.partitioner.Add(rows, []*vector.Vector{numbers}, vector.AllRows(rows.Rows))
}

// drain writes all rows, from memory or from disk.
func (b *backlog) drain() error {
	if b.partitioner == nil {
		return b.deliver()
	}
	defer b.file.Clear()
	parts, err := spill.Finish(b.partitioner)
	if b.partitioner, b.spilledRows = nil, 0; err != nil {
		return err
	}
	var reader spill.Reader
	for _, blocks := range parts {
		for i, block := range blocks {
			rows, err := reader.Read(block)
			if err == nil && (b.hold(rows) || i == len(blocks)-1) {
				err = b.deliver()
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// deliver writes the rows that are in memory, a partition after another.
func (b *backlog) deliver() error {
	defer b.empty()
	numbers, ordinals := b.labels(b.held)
	groups := make([][]int32, len(b.homes))
	for row, number := range numbers.Words {
		groups[number] = append(groups[number], int32(row))
	}
	// Held rows may be wide, and are cut into batches as the input's were.
	batchRows := max(1, min(vector.BatchRows, b.held.Rows*vector.BatchBytes/max(b.bytes, 1)))
	var picker vector.Picker
	for number, group := range groups {
		for chosen := range slices.Chunk(group, batchRows) {
			r := newRows(b.node.Table, chosen)
			r.set(b.positions, picker.Pick(b.held, chosen).Columns)
			err := b.insertInto(b.node.Table, b.homes[number], r, nil)
			if failed, ok := errors.AsType[*RowError](err); ok {
				// Write and Finish count on from the rows that have been taken.
				failed.Row = ordinals.Words[failed.Row] - b.taken
			}
			if err != nil {
				return err
			}
			if err := b.statement.checkCancel(); err != nil {
				return err
			}
		}
	}
	return nil
}
