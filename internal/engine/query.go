package engine

import (
	"cmp"
	"context"

	"qserver/internal/executor"
	"qserver/internal/executor/spill"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// inputs is what a plan is run with.
type inputs struct {
	arguments []types.Value
	feed      func() (*vector.Batch, error)
	analyze   bool
}

func (snap *snapshot) execute(statement *plan.Statement, in inputs) *executor.Execution {
	if len(statement.Accesses) > 0 {
		snap.accesses = statement.Accesses
	}
	options := snap.executorOptions(in)
	if statement.RunsRoutines {
		snap.nest(statement, &options)
	}
	return executor.Start(statement, options)
}

func (snap *snapshot) executorOptions(in inputs) executor.Options {
	e := snap.session.engine
	return executor.Options{
		Context: &snap.kernels, Storage: snap.storage, Schema: snap, Params: in.arguments, Feed: in.feed, Analyze: in.analyze,
		Workers: snap.values.Workers(), BatchRows: snap.values.BatchRows, Logger: e.log,
		Budget: e.budget, WorkMemory: snap.values.WorkMemory, CreateScratch: e.store.CreateScratch,
		FileQuota: snap.session.fileQuota(),
	}
}

// fileQuota returns the bound on the session's spill files, as temp_file_limit now has it.
func (s *Session) fileQuota() *spill.Quota {
	return s.spillQuota.SetLimit(s.settings.Current().TempFileLimit)
}

// write runs a plan that returns no rows, and returns how many it wrote.
func (snap *snapshot) write(statement *plan.Statement, in inputs) (int64, error) {
	execution := snap.execute(statement, in)
	_, err := countRows(execution)
	return execution.RowsWritten(), err
}

// startQuery starts a statement that the binder takes whole. One that only
// reads runs as its rows are asked for; one that writes or locks rows runs to its end at once.
func (s *Session) startQuery(p *portal) (result, error) {
	return s.startComposed(func(*snapshot) (*prepared, error) { return p.statement, nil }, p.arguments)
}

// startComposed is startQuery for a statement whose text depends on the catalog in which it then runs.
func (s *Session) startComposed(compose func(*snapshot) (*prepared, error), arguments []types.Value) (outcome result, err error) {
	err = s.inSnapshot(func(snap *snapshot) error {
		statement, err := compose(snap)
		if err != nil {
			return err
		}
		cached, err := snap.plan(statement)
		if err != nil {
			return err
		}
		outcome = result{Description: cached.Description, tag: cmp.Or(queryTags[cached.command], cached.command), countsRows: true}
		if cached.lookup != nil {
			outcome.rows, err = snap.lookUp(cached, arguments)
			return err
		}
		if cached.effect == "" {
			outcome.rows = snap.stream(cached.optimized, arguments)
			return nil
		}
		if err := snap.prepareEffect(cached); err != nil {
			return err
		}
		if cached.ReturnsRows {
			outcome.rows, err = s.store(snap.execute(cached.optimized, inputs{arguments: arguments}))
			return err
		}
		rows, err := snap.write(cached.optimized, inputs{arguments: arguments})
		outcome.tag = counted(outcome.tag, rows)
		return err
	})
	if err != nil && outcome.rows != nil {
		outcome.rows.Close()
	}
	return outcome, err
}

// queryTags has the tags that are more than the command's name. The zero was once a row's OID.
var queryTags = map[string]string{"INSERT": "INSERT 0"}

// streamedRows is a running query that owns its snapshot. It may outlast the
// request that started it, so it heeds a request's cancellation only while that reads from it.
type streamedRows struct {
	snap      *snapshot
	execution *executor.Execution
	cancel    context.CancelCauseFunc
}

func (snap *snapshot) stream(statement *plan.Statement, arguments []types.Value) *streamedRows {
	rows := &streamedRows{snap: snap}
	snap.kernels.Ctx, rows.cancel = context.WithCancelCause(context.Background())
	rows.execution, snap.isStreaming = snap.execute(statement, inputs{arguments: arguments}), true
	return rows
}

func (r *streamedRows) Next() (*vector.Batch, error) {
	request := &r.snap.session.interrupts
	defer request.reading.Store(request.reading.Swap(r))
	if request.ctx.Err() != nil {
		return nil, context.Cause(request.ctx)
	}
	return r.execution.Next()
}

func (r *streamedRows) Close() {
	if r.snap.isStreaming {
		r.snap.isStreaming = false
		r.cancel(nil)
		r.execution.Close()
		// With nothing written, there is nothing that could fail.
		_ = r.snap.storage.Finish()
	}
}

// lookedUpRows is a running look-up that owns its snapshot. It is too short to need cancelling.
type lookedUpRows struct {
	*executor.Lookup
	snap   *snapshot
	lender *cachedPlan
}

func (snap *snapshot) lookUp(cached *cachedPlan, arguments []types.Value) (rowSource, error) {
	if err := cached.lookup.Start(snap.storage, arguments); err != nil {
		return nil, err
	}
	rows := &lookedUpRows{Lookup: cached.lookup, snap: snap, lender: cached}
	cached.lookup, snap.isStreaming = nil, true
	return rows, nil
}

func (r *lookedUpRows) Close() {
	if r.snap.isStreaming {
		r.snap.isStreaming = false
		r.Stop()
		r.lender.lookup = r.Lookup
		// With nothing written, there is nothing that could fail.
		_ = r.snap.storage.Finish()
	}
}
