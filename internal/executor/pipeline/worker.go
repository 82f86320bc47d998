package pipeline

import (
	"cmp"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// Worker is a goroutine's place in a pipeline.
type Worker struct {
	ID int
	// halt, if not nil, is set once the pipeline's rows are no longer wanted.
	halt *atomic.Bool
}

// FirstWorker is the caller's own goroutine, where it works alone.
var FirstWorker = &Worker{}

func (r *Run) checkWorker(w *Worker) error {
	if w.halt != nil && w.halt.Load() {
		return ErrHalted
	}
	return r.Check()
}

// PerWorker holds a value for each worker, which is made when it is first needed.
type PerWorker[T any] struct {
	values []*T
	create func() *T
}

// NewPerWorker has room for each of a scope's workers.
func NewPerWorker[T any](scope *Scope, create func() *T) PerWorker[T] {
	return PerWorker[T]{values: make([]*T, scope.Workers), create: create}
}

// Get returns a worker's value. Only that worker may ask for it while a wave runs.
func (p *PerWorker[T]) Get(w *Worker) *T {
	if p.values[w.ID] == nil {
		p.values[w.ID] = p.create()
	}
	return p.values[w.ID]
}

// Clear drops the values, so that they are made afresh.
func (p *PerWorker[T]) Clear() { clear(p.values) }

// Made returns the values that exist.
func (p *PerWorker[T]) Made() []*T {
	return lists.Filter(p.values, func(value *T) bool { return value != nil })
}

// Parallel runs tasks, in ascending order on each worker, and returns the first error.
func (s *Scope) Parallel(tasks int, work func(w *Worker, task int) error) error {
	workers := min(s.Workers, tasks)
	if workers <= 1 {
		for task := range tasks {
			if err := cmp.Or(work(FirstWorker, task), s.Run.Check()); err != nil {
				return err
			}
		}
		return nil
	}
	var (
		group sync.WaitGroup
		halt  atomic.Bool
		taken atomic.Int64
		errs  = make([]error, workers)
	)
	serve := func(id int) {
		w := &Worker{ID: id, halt: &halt}
		err := s.Run.Protect(func() (err error) {
			for task := int(taken.Add(1)) - 1; task < tasks && err == nil; task = int(taken.Add(1)) - 1 {
				if err = s.Run.checkWorker(w); err == nil {
					err = work(w, task)
				}
			}
			return err
		})
		if err != nil && !errors.Is(err, ErrHalted) {
			errs[id] = err
			halt.Store(true)
		}
	}
	for id := 1; id < workers; id++ {
		group.Go(func() { serve(id) })
	}
	serve(0)
	group.Wait()
	return cmp.Or(cmp.Or(errs...), s.Run.Check())
}

// ForEach is the vector.ForEach of the statement's workers.
func (s *Scope) ForEach(tasks int, work func(task int)) {
	err := s.Parallel(tasks, func(_ *Worker, task int) error {
		work(task)
		return nil
	})
	if err != nil {
		panic(pgerr.From(err))
	}
}

// sink takes the batches of a pipeline. position numbers the morsel through all
// waves, and never falls from one call to the next on the same worker.
type sink func(w *Worker, position int, batch *vector.Batch) error

// Drain reads all of a source on all cores, and rewinds it.
func (s *Scope) Drain(input Source, consume sink) error {
	defer input.Rewind()
	for first := 0; ; {
		morsels, err := input.Advance()
		if morsels == 0 || err != nil {
			return err
		}
		err = s.Parallel(morsels, func(w *Worker, morsel int) error {
			return s.Run.Each(w, input.Open(w, morsel), func(batch *vector.Batch) error {
				return consume(w, first+morsel, batch)
			})
		})
		if err != nil {
			return err
		}
		first += morsels
	}
}

// Each passes every batch of a reader to visit.
func (r *Run) Each(w *Worker, batches Reader, visit func(*vector.Batch) error) error {
	var cutter vector.Cutter
	for {
		if err := r.checkWorker(w); err != nil {
			return err
		}
		batch, err := nextPiece(&cutter, batches)
		if batch == nil {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
		r.yieldIfCrowded()
	}
}

// yieldIfCrowded ends the goroutine's turn after one batch when there are many long statements. Go
// would give each 10 ms, so a request to cancel one of hundreds would wait for all their turns.
func (r *Run) yieldIfCrowded() {
	const statementsPerWorker = 8
	if r.Account.Readers() > statementsPerWorker*r.Workers {
		runtime.Gosched()
	}
}

// Serially is the vector.ForEach of one worker, which can be cancelled between tasks.
func (r *Run) Serially(tasks int, work func(task int)) {
	for task := range tasks {
		if err := r.Check(); err != nil {
			panic(pgerr.From(err))
		}
		work(task)
	}
}
