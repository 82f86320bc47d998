// Package executor runs plans.
//
// A plan becomes pipelines. Each begins at a source, such as a scan or a finished
// sort, whose rows are cut into numbered morsels. A worker takes a morsel and
// pushes its batches through its own copy of each operator, so the workers share
// only what no longer changes. A pipeline ends in one of two ways:
//
//   - drain feeds a sink, such as a hash table, on all cores and in no order;
//   - a cursor reads the morsels in order, while helpers work on those ahead.
//
// Operators can stop between any two batches and go on later, so nothing blocks
// while a client is slow. The caller's goroutine is the first worker, and a
// pipeline of one morsel starts no other.
//
//	execution := executor.Start(statement, options)
//	defer execution.Close()
//	for batch, err := execution.Next(); batch != nil; batch, err = execution.Next() { ... }
package executor

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/executor/write"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Options is what a statement runs with. Only Context is always needed.
type Options struct {
	// Context lasts as long as the execution. When its Ctx ends, the statement fails with the cause.
	Context *function.Context
	Params  []types.Value
	// Storage is the snapshot that is read and written. The caller ends it after Close.
	Storage *storage.Statement
	// Schema is needed by a plan that writes.
	Schema write.Schema
	// Feed supplies the rows of a plan.Feed, and nil at their end. It is called
	// on the goroutine that calls Next, and a batch need only last until the next call.
	Feed func() (*vector.Batch, error)

	// Workers is the most cores to use, and BatchRows the most rows in a batch. Zero sets no bound of its own.
	Workers, BatchRows int
	// Budget bounds the memory for the rows that operators hold. Nil sets no bound.
	Budget *memory.Budget
	// WorkMemory, if not zero, has an operator spill when one worker's part of it holds more bytes, whatever the Budget.
	WorkMemory int
	// CreateScratch makes the files that rows spill to. If it is nil, they go in the system's temporary folder.
	CreateScratch func() (*disk.Scratch, error)
	// FileQuota bounds the size of those files. Nil sets no bound.
	FileQuota *spill.Quota
	// Analyze counts each node's rows and time, for Actual.
	Analyze bool
	// Logger, if set, gets the stack of a panic.
	Logger *zap.Logger
}

// Execution is a running statement. One goroutine at a time uses it.
type Execution struct {
	run       run
	statement *plan.Statement
	results   *cursor
	err       error
}

// run is the state that all the operators of a statement share.
type run struct {
	Options
	// kernels is what Context points to: the caller's, with the statement's account for its memory.
	kernels function.Context
	account memory.Account
	files   spill.Space
	// helpers are the goroutines that read ahead, which closed tells to stop.
	helpers sync.WaitGroup
	closed  atomic.Bool
	// storageMu orders the calls to Storage, which a subquery may make from any worker.
	storageMu sync.Mutex
	writes    *write.Statement
	written   int64
	counters  counters
	// closedQueries has a *closedQuery for each *plan.Subquery that is run only once.
	closedQueries sync.Map
	fileScans     openFileScans
}

// Start prepares a statement. Nothing runs until Next is called.
func Start(statement *plan.Statement, options Options) *Execution {
	options.Workers = cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	options.BatchRows = min(cmp.Or(options.BatchRows, vector.BatchRows), vector.BatchRows)
	e := &Execution{statement: statement}
	e.run.Options, e.run.files.Create = options, options.CreateScratch
	e.run.account.Budget, e.run.account.SpillPast = options.Budget, options.WorkMemory
	e.run.kernels = *options.Context
	e.run.Context, e.run.kernels.Memory, e.run.files.Quota = &e.run.kernels, &e.run.account, options.FileQuota
	return e
}

// Next returns the next rows, at least one, or nil at the end. They have a flat
// column for each of the statement's Results, and are good until the next call.
// A statement that writes must be read to its end. After an error it returns that error again.
func (e *Execution) Next() (*vector.Batch, error) {
	var batch *vector.Batch
	if e.err == nil {
		e.err = e.run.protect(func() (err error) {
			batch, err = e.next()
			return err
		})
	}
	if e.err != nil {
		return nil, e.err
	}
	return batch, nil
}

func (e *Execution) next() (*vector.Batch, error) {
	if e.results == nil {
		b := newBuilder(&e.run)
		e.results = b.newCursor(b.build(e.statement.Root, resultColumns(e.statement)))
	}
	batch, err := e.results.next()
	if batch == nil && err == nil && e.run.writes != nil {
		err = e.run.writes.Finish()
	}
	if batch == nil {
		return nil, err
	}
	return batch.Flatten(), nil
}

func resultColumns(statement *plan.Statement) []*plan.Column {
	columns := make([]*plan.Column, len(statement.Results))
	for i, result := range statement.Results {
		columns[i] = result.Column
	}
	return columns
}

// CheckDeferred makes the checks that a transaction has put off, and that are now due.
func CheckDeferred(options Options) error {
	e := Start(nil, options)
	defer e.Close()
	return e.run.protect(e.run.writing().CheckDue)
}

// RowsWritten returns the number of rows that the statement has written.
func (e *Execution) RowsWritten() int64 { return e.run.written }

// Close stops the statement's goroutines and frees its memory and files. It may be called again.
func (e *Execution) Close() {
	e.run.closed.Store(true)
	e.run.helpers.Wait()
	e.run.fileScans.close()
	e.run.account.Close()
	e.run.files.Close()
	e.results, e.err = nil, cmp.Or(e.err, errHalted)
}

// errHalted ends work that nothing waits for any longer.
var errHalted error = pgerr.New(pgerr.InternalError, "the statement has ended")

// check returns an error if the statement should go no further. It is called for each batch.
func (r *run) check() error {
	if ctx := r.Context.Ctx; ctx != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if r.closed.Load() {
		return errHalted
	}
	return nil
}

// protect calls work, and turns a panic into the statement's error.
func (r *run) protect(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		recovered := recover()
		if damage := storage.DamageError(recovered); damage != nil {
			recovered = damage
		}
		switch cause := recovered.(type) {
		case nil:
		case *pgerr.Error:
			err = cause
		default:
			if r.Logger != nil {
				r.Logger.Error("a statement panicked", zap.Any("cause", cause), zap.Stack("stack"))
			}
			err = pgerr.New(pgerr.InternalError, "internal error: %v", cause)
		}
	}()
	return work()
}
