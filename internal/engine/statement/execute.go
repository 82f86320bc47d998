package statement

import (
	"context"

	"qserver/internal/engine/settings"
	"qserver/internal/executor"
	"qserver/internal/executor/scan"
	"qserver/internal/executor/spill"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/currentof"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Inputs is what a plan is run with. They are the Params, Feed and Analyze of executor.Options.
type Inputs struct {
	Arguments []types.Value
	Feed      func() (*vector.Batch, error)
	Analyze   bool
}

// Execute starts a plan. The caller closes the execution before the snapshot ends.
func (snap *Snapshot) Execute(statement *plan.Statement, in Inputs) *executor.Execution {
	if len(statement.Accesses) > 0 {
		snap.accesses = statement.Accesses
	}
	options := snap.executorOptions(in)
	if statement.RunsRoutines || len(statement.Writes) > 0 {
		snap.nest(statement, &options)
	}
	return executor.Start(statement, options)
}

func (snap *Snapshot) executorOptions(in Inputs) executor.Options {
	options := snap.runner.Resources(snap.Values)
	options.Context, options.Storage, options.Schema = &snap.Kernels, snap.Storage, writeSchema{snap}
	options.Params, options.Feed, options.Analyze = in.Arguments, in.Feed, in.Analyze
	return options
}

// Resources returns the executor's options for cores, memory and spill files, under some settings.
func (r *Runner) Resources(values *settings.Values) executor.Options {
	return executor.Options{
		Workers: values.Workers(), BatchRows: values.BatchRows, Logger: r.Log,
		Budget: r.Budget, WorkMemory: values.WorkMemory, CreateScratch: r.Store.CreateScratch, FileQuota: r.fileQuota(),
	}
}

// fileQuota returns the bound on the session's spill files, as temp_file_limit now has it.
func (r *Runner) fileQuota() *spill.Quota {
	return r.spillQuota.SetLimit(r.Settings.Current().TempFileLimit)
}

// TakeSpilled returns the spill files that the session has made since the last call, and the bytes written to them.
func (r *Runner) TakeSpilled() (files, bytes int64) { return r.spillQuota.TakeTotals() }

// Write runs a plan that returns no rows, and returns how many it wrote.
func (snap *Snapshot) Write(statement *plan.Statement, in Inputs) (int64, error) {
	execution := snap.Execute(statement, in)
	_, err := CountRows(execution)
	return execution.RowsWritten(), err
}

// Result is what a started query or write gives.
type Result struct {
	Description
	// Command is SELECT, INSERT or the like.
	Command string
	// Rows must be closed. It is nil for a write without RETURNING, which has Written in its place.
	Rows    Rows
	Written int64
	// Tracked tells of the columns that a cursor's Rows have after those of Description.
	Tracked currentof.Tracked
}

// Start starts a query or a write. One that only reads runs as its rows are asked for, and keeps
// its snapshot until they are closed. One that writes or locks rows runs to its end at once.
func (r *Runner) Start(statement *Prepared, arguments []types.Value) (Result, error) {
	return r.StartComposed(func(*Snapshot) (*Prepared, error) { return statement, nil }, arguments)
}

// StartComposed is Start for a statement whose text depends on the catalog in which it then runs.
func (r *Runner) StartComposed(
	compose func(*Snapshot) (*Prepared, error), arguments []types.Value,
) (outcome Result, err error) {
	err = r.InSnapshot(func(snap *Snapshot) error {
		statement, err := compose(snap)
		if err != nil {
			return err
		}
		cached, err := snap.Plan(statement)
		if err != nil {
			return err
		}
		outcome, err = snap.start(cached, arguments)
		return err
	})
	if err != nil && outcome.Rows != nil {
		outcome.Rows.Close()
	}
	return outcome, err
}

func (snap *Snapshot) start(cached *Plan, arguments []types.Value) (outcome Result, err error) {
	if err := snap.runner.checkNotRewritten(cached.bound); err != nil {
		return outcome, err
	}
	outcome = Result{Description: cached.Description, Command: cached.command, Tracked: cached.tracked}
	if cached.lookup != nil {
		outcome.Rows, err = snap.lookUp(cached, arguments)
		return outcome, err
	}
	if cached.Effect == "" {
		outcome.Rows = snap.stream(cached.Optimized, arguments)
		return outcome, nil
	}
	if err := snap.PrepareEffect(cached); err != nil {
		return outcome, err
	}
	if cached.ReturnsRows {
		outcome.Rows, err = snap.runner.Materialize(snap.Execute(cached.Optimized, Inputs{Arguments: arguments}))
		return outcome, err
	}
	outcome.Written, err = snap.Write(cached.Optimized, Inputs{Arguments: arguments})
	return outcome, err
}

// streamedRows is a running query that owns its snapshot. It may outlast the
// request that started it, so it heeds a request's cancellation only while that reads from it.
type streamedRows struct {
	snap      *Snapshot
	execution *executor.Execution
	cancel    context.CancelCauseFunc
}

func (snap *Snapshot) stream(statement *plan.Statement, arguments []types.Value) *streamedRows {
	rows := &streamedRows{snap: snap}
	snap.Kernels.Ctx, rows.cancel = context.WithCancelCause(context.Background())
	rows.execution, snap.isStreaming = snap.Execute(statement, Inputs{Arguments: arguments}), true
	return rows
}

func (r *streamedRows) Next() (*vector.Batch, error) {
	session := r.snap.runner.Session
	request, onCancel := session.Context(), session.OnCancel()
	defer onCancel.Store(onCancel.Swap(&r.cancel))
	if request.Err() != nil {
		return nil, context.Cause(request)
	}
	return r.execution.Next()
}

func (r *streamedRows) Close() {
	if r.snap.isStreaming {
		r.snap.isStreaming = false
		r.cancel(nil)
		r.execution.Close()
		r.snap.finishReading()
	}
}

// lookedUpRows is a running look-up that owns its snapshot. It is too short to need cancelling.
type lookedUpRows struct {
	*scan.Lookup
	snap *Snapshot
	// lender is the plan that gets its Lookup back at Close.
	lender *Plan
}

func (snap *Snapshot) lookUp(cached *Plan, arguments []types.Value) (Rows, error) {
	if err := cached.lookup.Start(snap.Storage, arguments); err != nil {
		return nil, err
	}
	rows := &lookedUpRows{Lookup: cached.lookup, snap: snap, lender: cached}
	cached.lookup, snap.isStreaming = nil, true
	return rows, nil
}

func (r *lookedUpRows) Next() (*vector.Batch, error) {
	batch, err := r.Lookup.Next()
	if batch != nil {
		r.snap.Storage.CountRead(batch.Rows, true)
	}
	return batch, err
}

func (r *lookedUpRows) Close() {
	if r.snap.isStreaming {
		r.snap.isStreaming = false
		r.Stop()
		r.lender.lookup = r.Lookup
		r.snap.finishReading()
	}
}
