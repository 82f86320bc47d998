package pipeline

import (
	"context"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
)

// Run is the state that all the operators of a statement share.
type Run struct {
	Context *function.Context
	// Workers is the most cores to use, and BatchRows the most rows in a batch.
	Workers, BatchRows int
	// Logger, if set, gets the stack of a panic.
	Logger *zap.Logger

	Storage *storage.Statement
	// StorageMu orders the calls to Storage, which a subquery may make from any worker.
	StorageMu sync.Mutex

	// CountsBlocks is set for EXPLAIN ANALYZE. blocks then has a *blockTotals for each plan.Node that reads storage.
	CountsBlocks bool
	blocks       sync.Map

	Account memory.Account
	Files   spill.Space

	// Helpers are the goroutines that read ahead. They stop once closed is set.
	Helpers sync.WaitGroup
	closed  atomic.Bool
	// tracked has as keys the sources that Close must rewind.
	tracked sync.Map
}

// Track has Close rewind a source that holds what the run cannot free by itself, such as an open file.
func (r *Run) Track(s Source) { r.tracked.Store(s, nil) }

// Untrack undoes Track.
func (r *Run) Untrack(s Source) { r.tracked.Delete(s) }

// Close stops the run's goroutines, and then frees its memory and files. It may be called again.
func (r *Run) Close() {
	r.closed.Store(true)
	r.Helpers.Wait()
	for s := range r.tracked.Range {
		s.(Source).Rewind()
	}
	r.Account.Close()
	r.Files.Close()
}

// ErrHalted ends work that nothing waits for any longer.
var ErrHalted error = pgerr.New(pgerr.InternalError, "the statement has ended")

// Check returns an error if the statement should go no further. It is called for each batch.
func (r *Run) Check() error {
	if ctx := r.Context.Ctx; ctx != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if r.closed.Load() {
		return ErrHalted
	}
	return nil
}

// Protect calls work, and turns a panic into the statement's error.
func (r *Run) Protect(work func() error) (err error) {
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
