package executor

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// row is a row of int8 columns.
type row []int64

// null stands for NULL in a row.
const null = -1 << 62

func (r row) value(i int) types.Value {
	if r[i] == null {
		return types.Null()
	}
	return types.IntValue(r[i])
}

// randomRows makes rows whose first column counts up, and whose others are NULL or below their limits.
func randomRows(random *rand.Rand, count int, limits ...int64) []row {
	rows := make([]row, count)
	for i := range rows {
		rows[i] = row{int64(i)}
		for _, limit := range limits {
			if n := random.Int64N(limit + 1); n < limit {
				rows[i] = append(rows[i], n)
			} else {
				rows[i] = append(rows[i], null)
			}
		}
	}
	return rows
}

func newColumn() *plan.Column { return &plan.Column{DataType: types.Int8} }

func newColumns(count int) []*plan.Column {
	columns := make([]*plan.Column, count)
	for i := range columns {
		columns[i] = newColumn()
	}
	return columns
}

func integer(n int64) plan.Expr { return &plan.Const{Value: row{n}.value(0), DataType: types.Int8} }

func compare(left plan.Expr, op types.CompareOp, right plan.Expr) plan.Expr {
	return &plan.Compare{Op: op, Left: left, Right: right}
}

// apply calls a function of one integer.
func apply(compute func(int64) (int64, error), arg plan.Expr) plan.Expr {
	return &plan.Call{Function: &function.Function{NewKernel: function.Map1(compute)}, Args: []plan.Expr{arg}, DataType: types.Int8}
}

// inMorsels returns a node of the rows, in order, that has a morsel for each vector.TaskRows of them.
func inMorsels(rows []row, width int) plan.Node {
	values := &plan.Values{Output: newColumns(width)}
	for _, r := range rows {
		exprs := make([]plan.Expr, width)
		for i, n := range r {
			exprs[i] = integer(n)
		}
		values.Rows = append(values.Rows, exprs)
	}
	return &plan.Sort{Input: values, Keys: []plan.SortKey{{Value: values.Output[0]}}}
}

// database is a transaction that never commits.
type database struct {
	store *storage.Store
	tx    *storage.Transaction
}

func newDatabase(t *testing.T) *database {
	store, err := storage.Open("data", storage.Options{InMemory: true})
	if err != nil {
		t.Fatal(err)
	}
	d := &database{store: store, tx: store.Begin(storage.ReadCommitted)}
	t.Cleanup(func() {
		d.tx.Rollback()
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

// table stores rows in a new table, and returns its scan.
func (d *database) table(t *testing.T, rows []row, width int) *plan.Scan {
	id := d.store.NewOID()
	scan := &plan.Scan{Table: &catalog.Relation{ID: id, Name: fmt.Sprint("t", id), Kind: catalog.Table}, Output: newColumns(width)}
	for i := range catalog.ColumnID(width) {
		scan.Stored = append(scan.Stored, i+1)
		scan.Table.Columns = append(scan.Table.Columns, &catalog.Column{ID: i + 1, Name: fmt.Sprint("c", i), Type: types.Int8})
	}
	statement := d.tx.Statement()
	err := statement.Put(t.Context(), scan.Table)
	for part := range slices.Chunk(rows, vector.BatchRows) {
		batch := pipeline.NewBatch(scan.Output)
		batch.Reset(len(part))
		for i, r := range part {
			for j, column := range batch.Columns {
				column.Set(i, r.value(j))
			}
		}
		if err == nil {
			err = statement.Append(t.Context(), scan.Table, batch)
		}
	}
	if err == nil {
		err = statement.Finish()
	}
	if err != nil {
		t.Fatal(err)
	}
	return scan
}

func start(ctx context.Context, root plan.Node, options Options) *Execution {
	statement := &plan.Statement{Root: root}
	for _, column := range root.Columns() {
		statement.Results = append(statement.Results, plan.Result{Column: column})
	}
	options.Context = &function.Context{Ctx: ctx, Env: types.DefaultEnv()}
	return Start(statement, options)
}

func readAll(execution *Execution) (rows []row, _ error) {
	for {
		batch, err := execution.Next()
		if batch == nil {
			return rows, err
		}
		for i := range batch.Rows {
			r := make(row, len(batch.Columns))
			for j, column := range batch.Columns {
				if r[j] = column.Words[i]; column.IsNull(i) {
					r[j] = null
				}
			}
			rows = append(rows, r)
		}
	}
}

// execute runs a plan, and checks that it returns all of its memory.
func execute(t *testing.T, root plan.Node, options Options) ([]row, error) {
	t.Helper()
	if options.Budget == nil {
		options.Budget = memory.NewBudget(1 << 40)
	}
	execution := start(t.Context(), root, options)
	rows, err := readAll(execution)
	execution.Close()
	if used := options.Budget.Used(); used != 0 {
		t.Errorf("%d bytes are still reserved", used)
	}
	return rows, err
}

// expect checks the rows of a plan, and their order if ordered, both in memory and when it spills.
func expect(t *testing.T, root plan.Node, options Options, ordered bool, want []row) {
	t.Helper()
	expectOnce(t, root, options, ordered, want)
	options.WorkMemory = 1 + 8*len(want)
	expectOnce(t, root, options, ordered, want)
}

func expectOnce(t *testing.T, root plan.Node, options Options, ordered bool, want []row) {
	t.Helper()
	got, err := execute(t, root, options)
	if err != nil {
		t.Fatal(err)
	}
	if !ordered {
		want = slices.Clone(want)
		slices.SortFunc(got, slices.Compare)
		slices.SortFunc(want, slices.Compare)
	}
	for i := range min(len(got), len(want)) {
		if !slices.Equal(got[i], want[i]) {
			t.Fatalf("row %d is %v, want %v", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
}
