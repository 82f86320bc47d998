// Package executor runs plans.
//
// The builder in this package walks a plan and makes a source of rows for each node. Package pipeline defines those
// sources and schedules them on the cores. The large operators have packages of their own (scan, sort, join and
// aggregate), which ask for their inputs through pipeline.Inputs and never import the builder. The small ones, and
// those that change the builder's scope, such as subqueries and WITH, are here.
//
//	execution := executor.Start(statement, options)
//	defer execution.Close()
//	for batch, err := execution.Next(); batch != nil; batch, err = execution.Next() { ... }
package executor

import (
	"cmp"
	"runtime"
	"sync"

	"go.uber.org/zap"

	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/spill"
	"qserver/internal/executor/write"
	"qserver/internal/function"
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
	// FiresTriggers says that some run before all has been written. Watch is then needed if the plan changes rows, as
	// it is if it calls functions that may.
	FiresTriggers bool
	Watch         *storage.Watch
	// Feed supplies the rows of a plan.Feed, and nil at their end. It is called
	// on the goroutine that calls Next, and a batch need only last until the next call.
	Feed func() (*vector.Batch, error)

	// Workers is the most cores to use, and BatchRows the most rows in a batch. Zero sets no bound of its own.
	Workers, BatchRows int
	// Budget bounds the memory for the rows that operators hold. Nil sets no bound.
	Budget *memory.Budget
	// WorkMemory, if not zero, has an operator spill when one worker's part of it holds more bytes,
	// whatever the Budget.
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
	run       pipeline.Run
	options   Options
	statement *plan.Statement
	// kernels is what run.Context points to: the caller's, with the statement's account for its memory.
	kernels function.Context
	results *pipeline.Cursor
	err     error

	writes   *write.Statement
	written  int64
	counters counters
	// closedQueries has a *closedQuery for each *plan.Subquery that is run only once.
	closedQueries sync.Map
}

// Start prepares a statement. Nothing runs until Next is called.
func Start(statement *plan.Statement, options Options) *Execution {
	e := &Execution{options: options, statement: statement, kernels: *options.Context}
	e.run = pipeline.Run{
		Context: &e.kernels, Storage: options.Storage, Logger: options.Logger, CountsBlocks: options.Analyze,
		Workers:   cmp.Or(options.Workers, runtime.GOMAXPROCS(0)),
		BatchRows: min(cmp.Or(options.BatchRows, vector.BatchRows), vector.BatchRows),
		Account:   memory.Account{Budget: options.Budget, SpillPast: options.WorkMemory},
		Files:     spill.Space{Create: options.CreateScratch, Quota: options.FileQuota},
	}
	e.kernels.Memory = &e.run.Account
	return e
}

// Next returns the next rows, at least one, or nil at the end. They have a flat
// column for each of the statement's Results, and are good until the next call.
// A statement that writes must be read to its end. After an error it returns that error again.
func (e *Execution) Next() (*vector.Batch, error) {
	var batch *vector.Batch
	if e.err == nil {
		e.err = e.run.Protect(func() (err error) {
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
		b := newBuilder(e)
		e.results = b.NewCursor(b.build(e.statement.Root, pipeline.ResultColumns(e.statement)))
	}
	batch, err := e.results.Next()
	if batch == nil && err == nil && e.writes != nil {
		err = e.writes.Finish()
	}
	if batch == nil {
		return nil, err
	}
	return batch.Flatten(), nil
}

// Writing does some work that has no plan but may fire triggers, as a commit and TRUNCATE have.
func Writing(options Options, work func(*write.Statement) error) error {
	e := Start(nil, options)
	defer e.Close()
	return e.run.Protect(func() error { return work(e.writing()) })
}

// RowsWritten returns the number of rows that the statement has written.
func (e *Execution) RowsWritten() int64 { return e.written }

// Close stops the statement's goroutines and frees its memory and files. It may be called again.
func (e *Execution) Close() {
	e.run.Close()
	e.results, e.err = nil, cmp.Or(e.err, pipeline.ErrHalted)
}
