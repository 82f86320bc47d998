package write

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// rows is some rows of one table, at most a batch of them, with those of their columns that have been needed.
type rows struct {
	table *catalog.Relation
	// columns has a flat vector or nil at the position of each of the table's StoredColumns.
	columns []*vector.Vector
	// origins has the row of the input that each comes from.
	origins []int32
	// ids and view are set for stored rows, and say where their other columns are.
	ids  []int64
	view *storage.View
	// isRouted says that new rows are known to belong in their table.
	isRouted bool
}

func newRows(table *catalog.Relation, origins []int32) *rows {
	return &rows{table: table, columns: make([]*vector.Vector, len(table.StoredColumns())), origins: origins}
}

func storedRows(table *catalog.Relation, view *storage.View, ids []int64, origins []int32) *rows {
	r := newRows(table, origins)
	r.ids, r.view = ids, view
	return r
}

func (r *rows) count() int { return len(r.origins) }

// at returns the columns at some positions, and first fetches those that it lacks.
func (r *rows) at(positions []int) (*vector.Batch, error) {
	var missing []catalog.ColumnID
	stored := r.table.StoredColumns()
	for _, position := range positions {
		if id := stored[position].ID; r.columns[position] == nil && !slices.Contains(missing, id) {
			missing = append(missing, id)
		}
	}
	if len(missing) > 0 {
		fetched, err := r.view.Fetch(r.ids, missing)
		if err != nil {
			return nil, err
		}
		r.set(positionsOf(r.table, missing), fetched.Columns)
	}
	return &vector.Batch{Columns: lists.Gather(r.columns, positions), Rows: r.count()}, nil
}

func (r *rows) whole() (*vector.Batch, error) {
	positions := lists.Indexes(len(r.table.Columns))
	return r.at(positions)
}

func (r *rows) set(positions []int, values []*vector.Vector) {
	for i, position := range positions {
		r.columns[position] = values[i].Flatten()
	}
}

// with returns the same rows with other values in some columns.
func (r *rows) with(positions []int, values []*vector.Vector) *rows {
	changed := *r
	changed.columns, changed.isRouted = slices.Clone(r.columns), false
	changed.set(positions, values)
	return &changed
}

// only returns some of the rows, listed in ascending order.
func (r *rows) only(chosen []int32) *rows {
	if len(chosen) == r.count() {
		return r
	}
	part := &rows{
		table: r.table, columns: pickEach(r.columns, chosen), origins: lists.Gather(r.origins, chosen),
		view: r.view, isRouted: r.isRouted,
	}
	if r.ids != nil {
		part.ids = lists.Gather(r.ids, chosen)
	}
	return part
}

// positionsOf returns where some columns stand in their table.
func positionsOf(table *catalog.Relation, ids []catalog.ColumnID) []int {
	positions, stored := make([]int, len(ids)), table.StoredColumns()
	for i, id := range ids {
		positions[i] = slices.IndexFunc(stored, func(column *catalog.Column) bool { return column.ID == id })
	}
	return positions
}

func overlap(a, b []int) bool {
	return slices.ContainsFunc(a, func(position int) bool { return slices.Contains(b, position) })
}

// rowsWhere lists the rows, of so many, that pass a test.
func rowsWhere(count int, passes func(row int) bool) []int32 {
	chosen := make([]int32, 0, count)
	for row := range count {
		if passes(row) {
			chosen = append(chosen, int32(row))
		}
	}
	return chosen
}

// pick returns some rows of a vector as a flat one.
func pick(values *vector.Vector, chosen []int32) *vector.Vector {
	picked := vector.New(values.Type)
	picked.Pick(values, chosen)
	return picked.Flatten()
}

// pickEach is pick for each vector that is not nil.
func pickEach(columns []*vector.Vector, chosen []int32) []*vector.Vector {
	picked := make([]*vector.Vector, len(columns))
	for i, column := range columns {
		if column != nil {
			picked[i] = pick(column, chosen)
		}
	}
	return picked
}

// copyOf returns some rows of a batch in memory of their own.
func copyOf(batch *vector.Batch, chosen []int32) *vector.Batch {
	var picker vector.Picker
	copied := vector.NewBatch(batch.Types())
	copied.Append(picker.Pick(batch, chosen))
	return copied
}

// formula is an expression over the rows of a table, which is compiled when it is first needed.
type formula struct {
	context *eval.Context
	value   plan.Expr
	columns []*plan.Column
	// reads has the positions of columns in the table.
	reads      []int
	projection *eval.Projection
}

// newFormula prepares an expression that reads row, which has a column for each of the table's.
func newFormula(context *eval.Context, value plan.Expr, row []*plan.Column) *formula {
	f := &formula{context: context, value: value, columns: plan.FreeColumns(value)}
	for _, column := range f.columns {
		f.reads = append(f.reads, slices.Index(row, column))
	}
	return f
}

// of returns a flat vector that is good until the next call.
func (f *formula) of(r *rows) (*vector.Vector, error) {
	in, err := r.at(f.reads)
	if err != nil {
		return nil, err
	}
	return f.over(in)
}

// over is of for the columns that the formula reads.
func (f *formula) over(in *vector.Batch) (*vector.Vector, error) {
	if f.projection == nil {
		f.projection = f.context.NewProjection([]plan.Expr{f.value}, f.columns)
	}
	out, err := f.projection.Eval(in)
	if err != nil {
		return nil, err
	}
	return out.Columns[0].Flatten(), nil
}
