// Package fileformat is what the readers and writers of files have in common:
// which files a statement may name, a reader's options, and the Table as which
// the planner and the executor see any format. Each format is a subpackage.
package fileformat

import (
	"context"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Format is a kind of file that a function in FROM reads.
type Format struct {
	// Function is the name in SQL, such as read_csv.
	Function string
	Options  []Option
	// Open looks at as much of the files as it needs to know their columns. It keeps none open.
	Open func(context.Context, Request) (Table, error)
}

// Request is one call of a Format's function.
type Request struct {
	Files *Files
	// Names are the files, at least one, in the order of their rows.
	Names   []string
	Options Options
	// Types has the types that the user chose for some columns, by name. One that the files lack is an error.
	Types []types.Field
	// Guessed names those of Types that a view holds from an earlier guess. They are read as guessed ones are.
	Guessed []string
	// Columns, unless nil, is a column definition list: the table has just these names and types.
	// CSV matches them by position, and formats whose fields have names match them by name.
	Columns []types.Field
	Env     *types.Env
}

// Table is some files whose columns are known. It never changes, and may be scanned many times at once.
type Table interface {
	// Columns have distinct names of at most 63 bytes.
	Columns() []types.Field
	// Rows is an estimate, for the planner.
	Rows() int64
	// Scan reads nothing until its first Advance.
	Scan(context.Context, ScanOptions) Scan
}

// ScanOptions says what is wanted of a Table.
type ScanOptions struct {
	// Columns are the positions, ascending, of those that each batch has. There may be none.
	Columns []int
	// Conditions let a scan leave out rows that fail one. It need not, since its caller tests them again.
	Conditions []Condition
	// Workers is how many Readers there will be at most.
	Workers int
	// BatchRows is the most rows that a batch may have.
	BatchRows int
	// Notify tells the user of what was assumed, changed or passed over. Any goroutine may call it until the scan
	// is closed. A notice waits in memory for its statement's end, so a scan must not give one for each row.
	Notify func(*pgerr.Error)
}

// ConditionKind tells conditions apart.
type ConditionKind uint8

// The kinds of condition.
const (
	// Compare holds where "column Op value" does for any of Values. Op is strict, and no value is NULL.
	Compare ConditionKind = iota
	IsNull
	IsNotNull
)

// Condition is a test of one of a Table's columns. Its values order as the column's do, but
// ignore its limits: an integer may be past the column's range, and a numeric have any scale.
type Condition struct {
	Column int
	Kind   ConditionKind
	Op     types.CompareOp
	Values []types.Value
}

// Scan is one pass over a Table, in waves of morsels that workers read at once.
// The order of the rows is that of the waves, the morsels and the batches. A
// wave's size bounds a scan's memory, whatever the size of the files.
type Scan interface {
	// Advance begins the next wave, once each morsel of the last has been read to
	// its end. It returns how many morsels there are, or 0 at the end.
	Advance() (morsels int, err error)
	// NewReader returns the reader of one worker, which serves for all waves. Workers may call it at once.
	NewReader() Reader
	// Close frees the files and ends any goroutine. It may come at any point at which no other call runs.
	Close()
}

// Reader reads one morsel at a time. Morsels are started in ascending order but for
// races between workers, and a reader may be left waiting, so none may wait for another.
type Reader interface {
	Start(morsel int)
	// Next returns at least one row, or nil at the morsel's end. They are good until the next call.
	Next() (*vector.Batch, error)
}
