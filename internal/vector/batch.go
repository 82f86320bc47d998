package vector

import "qserver/internal/types"

// Batch is some rows of several columns. It has a row count of its own, since
// it may have no columns.
type Batch struct {
	Columns []*Vector
	Rows    int
}

// NewBatch returns an empty batch with a flat column of each type.
func NewBatch(columns []*types.Type) *Batch {
	batch := &Batch{Columns: make([]*Vector, len(columns))}
	for i, t := range columns {
		batch.Columns[i] = New(t)
	}
	return batch
}

// Types returns the type of each column.
func (b *Batch) Types() []*types.Type {
	columns := make([]*types.Type, len(b.Columns))
	for i, column := range b.Columns {
		columns[i] = column.Type
	}
	return columns
}

// Reset resets each column to the given number of rows.
func (b *Batch) Reset(rows int) {
	b.Rows = rows
	for _, column := range b.Columns {
		column.Reset(rows)
	}
}

// Append copies the rows of src to the end of b, which may grow past BatchRows.
func (b *Batch) Append(src *Batch) {
	b.Rows += src.Rows
	for i, column := range b.Columns {
		column.Append(src.Columns[i])
	}
}

// Pick makes b a view of the given rows of src.
func (b *Batch) Pick(src *Batch, rows []int32) {
	b.Rows = len(rows)
	// Columns that came through the same filters and joins have one index, which is narrowed once.
	var before, after []int32
	for i, column := range b.Columns {
		from := src.Columns[i]
		if from.pending && !from.constant && len(before) > 0 && sameSlice(from.index, before) {
			column.view(from.base, after)
			continue
		}
		column.Pick(from, rows)
		if from.pending && !from.constant && !from.base.dictionary {
			before, after = from.index, column.index
		}
	}
}

func sameSlice(a, b []int32) bool { return len(a) == len(b) && &a[0] == &b[0] }

// Slice makes b share the rows from start up to end of src.
func (b *Batch) Slice(src *Batch, start, end int) {
	b.Rows = end - start
	for i, column := range b.Columns {
		column.Slice(src.Columns[i], start, end)
	}
}

// Flatten flattens each column, and returns b.
func (b *Batch) Flatten() *Batch {
	for _, column := range b.Columns {
		column.Flatten()
	}
	return b
}

// Size returns the bytes of memory that the columns own.
func (b *Batch) Size() int {
	size := 0
	for _, column := range b.Columns {
		size += column.Size()
	}
	return size
}

// Picker makes views of batches, in vectors that it reuses. Its zero value is
// ready, and all the batches that it is given have the same types.
type Picker struct{ view *Batch }

// Pick returns a view of the given rows of src, which is good until the next call.
func (p *Picker) Pick(src *Batch, rows []int32) *Batch {
	p.viewFor(src).Pick(src, rows)
	return p.view
}

// Select is Pick for rows in ascending order. It returns src itself if they are all of its rows.
func (p *Picker) Select(src *Batch, rows []int32) *Batch {
	if len(rows) == src.Rows {
		return src
	}
	return p.Pick(src, rows)
}

// Slice returns the rows from start up to end of src, which are good until the next call.
func (p *Picker) Slice(src *Batch, start, end int) *Batch {
	p.viewFor(src).Slice(src, start, end)
	return p.view
}

func (p *Picker) viewFor(src *Batch) *Batch {
	if p.view == nil {
		p.view = NewBatch(src.Types())
	}
	return p.view
}

// Row returns the values of a row, in the memory of values if that has room.
func (b *Batch) Row(row int, values []types.Value) []types.Value {
	values = values[:0]
	for _, column := range b.Columns {
		values = append(values, column.Value(row))
	}
	return values
}
