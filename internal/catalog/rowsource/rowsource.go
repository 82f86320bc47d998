// Package rowsource is all that the planner and the executor know of a table that storage does not hold: some files,
// or a system catalog. Its predicates are those of storage.
package rowsource

import (
	"context"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Table is some rows whose columns are known. It never changes, and may be scanned many times at once.
type Table interface {
	// Columns have distinct names of at most 63 bytes.
	Columns() []types.Field
	// Rows is an estimate, for the planner.
	Rows() int64
	// Scan reads nothing until its first Advance.
	Scan(context.Context, ScanOptions) Scan
}

// Keyed is a Table that finds its rows by the values of some columns, without visiting the others.
type Keyed interface {
	Table
	// KeyValues returns about how many values such a column has, and 0 for any other.
	KeyValues(position int) int64
}

// ScanOptions says what is wanted of a Table.
type ScanOptions struct {
	// Columns are the positions, ascending, of those that each batch has. There may be none.
	Columns []int
	// Predicates let a scan leave out rows that fail one. It need not, since its caller tests them again.
	// The Column of each is a position.
	Predicates []filter.Predicate
	// Workers is how many Readers there will be at most.
	Workers int
	// BatchRows is the most rows that a batch may have.
	BatchRows int
	// Notify tells the user of what was assumed, changed or passed over. Any goroutine may call it until the scan
	// is closed. A notice waits in memory for its statement's end, so a scan must not give one for each row.
	Notify func(*pgerr.Error)
	// Session is that of the statement, whose database a system catalog shows.
	Session function.Session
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
