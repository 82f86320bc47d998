package statement

import (
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Column describes a column of a result.
type Column struct {
	Name string
	Type *types.Type
	// Table and Attribute say which stored column it is, or are zero.
	Table     types.OID
	Attribute int16
	// Binary says that the client asked for the binary format.
	Binary bool
}

// Description says what a prepared statement or a portal takes and gives.
type Description struct {
	// Params is set for a prepared statement only.
	Params []*types.Type
	// ReturnsRows may be true with no columns, as for a bare SELECT.
	ReturnsRows bool
	Columns     []Column
}

// Rows gives the rows of a result, once.
type Rows interface {
	// Next returns some rows, which are good until the next call, or nil at the end.
	Next() (*vector.Batch, error)
	// Close may be called more than once.
	Close()
}

// RowsOf returns the rows of one batch.
func RowsOf(batch *vector.Batch) Rows { return &storedRows{batch} }

// storedRows is a source of rows that are in memory.
type storedRows struct{ batch *vector.Batch }

func (s *storedRows) Next() (batch *vector.Batch, _ error) {
	batch, s.batch = s.batch, nil
	return batch, nil
}

func (s *storedRows) Close() { s.batch = nil }

// listedRows is a source of rows that may be on disk.
type listedRows struct {
	list    *spill.List
	account memory.Account
	files   spill.Space
}

func (l *listedRows) Next() (*vector.Batch, error) { return l.list.Shift() }

func (l *listedRows) Close() { l.list.Clear() }

func (r *Runner) newListedRows() *listedRows {
	all := &listedRows{
		account: memory.Account{Budget: r.Budget},
		files:   spill.Space{Create: r.Store.CreateScratch, Quota: r.fileQuota()},
	}
	all.list = all.files.NewList(&all.account)
	return all
}

// Materialize reads a source to its end, closes it, and returns its rows, which spill to disk if need be.
func (r *Runner) Materialize(source Rows) (Rows, error) {
	all := r.newListedRows()
	if _, err := EachBatch(source, all.list.Add); err != nil {
		all.Close()
		return nil, err
	}
	return all, nil
}

// EachBatch visits the rows of a source, closes it, and returns their number.
func EachBatch(source Rows, visit func(*vector.Batch) error) (rows int64, err error) {
	defer source.Close()
	for {
		batch, err := source.Next()
		if batch == nil || err != nil {
			return rows, err
		}
		if err := visit(batch); err != nil {
			return rows, err
		}
		rows += int64(batch.Rows)
	}
}

// CountRows reads a source to its end, closes it, and returns the number of its rows.
func CountRows(source Rows) (int64, error) {
	return EachBatch(source, func(*vector.Batch) error { return nil })
}
