package executor

import (
	"cmp"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// source is the rows of a node, in waves of morsels. Most have one wave. A wave
// begins when the last has been read in full, which is what the next arm of a
// UNION ALL or the unmatched rows of an outer join wait for. The order of the
// rows is that of the waves, the morsels and the batches.
type source interface {
	// advance begins the next wave, and returns how many morsels it has, or 0 at
	// the end, after which it is not called again. The first call runs the
	// pipelines that the source depends on.
	advance() (morsels int, err error)
	// open begins a morsel. The reader is the worker's own, and replaces its last.
	open(w *worker, morsel int) reader
	// rewind lets go of what the source holds, so that advance would start it afresh.
	rewind()
}

// reader gives the batches of a morsel. They may be of any width, as views of long strings cost nothing.
// Each of the three that read one (a pipe, a cursor and each) cuts them to vector.BatchBytes for its consumer.
type reader interface {
	// next returns some rows, at least one, or nil at the end. They are good until the next call.
	next() (*vector.Batch, error)
}

// readerFunc is a reader that keeps its state in a closure.
type readerFunc func() (*vector.Batch, error)

func (f readerFunc) next() (*vector.Batch, error) { return f() }

// operator is one worker's copy of a step that looks at one batch at a time.
type operator interface {
	// push hands over a batch, which stays good until the next push. Any output of the last is dropped.
	push(in *vector.Batch) error
	// next returns more of the output for that batch, or nil.
	reader
}

// releaser is an operator whose expressions may hold memory until it is told that its run is over.
type releaser interface{ release() }

// unfinished is what an operator returns when it has done a batch's worth of
// work and has no rows to show, so that a long search can be cancelled.
var unfinished = &vector.Batch{}

// worker is a goroutine's place in a pipeline.
type worker struct {
	id int
	// halt, if not nil, is set once the pipeline's rows are no longer wanted.
	halt *atomic.Bool
}

var firstWorker = &worker{}

func (r *run) checkWorker(w *worker) error {
	if w.halt != nil && w.halt.Load() {
		return errHalted
	}
	return r.check()
}

// perWorker holds a value for each worker, which is made when it is first needed.
type perWorker[T any] struct {
	values []*T
	create func() *T
}

func newPerWorker[T any](b *builder, create func() *T) perWorker[T] {
	return perWorker[T]{values: make([]*T, b.workers), create: create}
}

func (p *perWorker[T]) get(w *worker) *T {
	if p.values[w.id] == nil {
		p.values[w.id] = p.create()
	}
	return p.values[w.id]
}

// made returns the values that exist.
func (p *perWorker[T]) made() []*T {
	var values []*T
	for _, value := range p.values {
		if value != nil {
			values = append(values, value)
		}
	}
	return values
}

// piped is a source with an operator after it.
type piped struct {
	source
	pipes    perWorker[pipe]
	repeated bool
}

type pipe struct {
	run      *run
	worker   *worker
	input    reader
	cutter   vector.Cutter
	operator operator
	pushed   bool
}

// pipe puts an operator after a source. newOperator is called once for each worker that comes.
func (b *builder) pipe(input source, newOperator func() operator) source {
	return &piped{source: input, repeated: b.repeated, pipes: newPerWorker(b, func() *pipe { return &pipe{run: b.run, operator: newOperator()} })}
}

func (p *piped) open(w *worker, morsel int) reader {
	pipe := p.pipes.get(w)
	pipe.worker, pipe.input, pipe.pushed = w, p.source.open(w, morsel), false
	pipe.cutter.Drop()
	return pipe
}

// rewind also drops the operators, whose views keep the rows of a finished pipeline alive, unless they will run again.
func (p *piped) rewind() {
	p.source.rewind()
	if p.repeated {
		return
	}
	for id, pipe := range p.pipes.values {
		if pipe == nil {
			continue
		}
		if holder, ok := pipe.operator.(releaser); ok {
			holder.release()
		}
		p.pipes.values[id] = nil
	}
}

func (p *pipe) next() (*vector.Batch, error) {
	for {
		if err := p.run.checkWorker(p.worker); err != nil {
			return nil, err
		}
		if p.pushed {
			out, err := p.operator.next()
			if out == unfinished {
				continue
			}
			if out != nil || err != nil {
				return orError(out, err)
			}
		}
		in := p.cutter.Next()
		if in == nil {
			whole, err := p.input.next()
			if whole == nil || err != nil {
				return nil, err
			}
			in = p.cutter.First(whole)
		}
		if err := p.operator.push(in); err != nil {
			return nil, err
		}
		p.pushed = true
	}
}

// orError drops the batch that comes with an error.
func orError(batch *vector.Batch, err error) (*vector.Batch, error) {
	if err != nil {
		return nil, err
	}
	return batch, nil
}

// transform makes at most one batch of each that it is given. It may return nil or no rows.
type transform func(in *vector.Batch) (*vector.Batch, error)

type transformer struct {
	transform transform
	out       *vector.Batch
}

// transform is pipe for an operator that is one function.
func (b *builder) transform(input source, newTransform func() transform) source {
	return b.pipe(input, func() operator { return &transformer{transform: newTransform()} })
}

func (t *transformer) push(in *vector.Batch) (err error) {
	t.out, err = t.transform(in)
	return err
}

func (t *transformer) next() (*vector.Batch, error) {
	out := t.out
	if t.out = nil; out == nil || out.Rows == 0 {
		return nil, nil
	}
	return out, nil
}

// parallel runs tasks, in ascending order on each worker, and returns the first error.
func (b *builder) parallel(tasks int, work func(w *worker, task int) error) error {
	workers := min(b.workers, tasks)
	if workers <= 1 {
		for task := range tasks {
			if err := cmp.Or(work(firstWorker, task), b.run.check()); err != nil {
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
		w := &worker{id: id, halt: &halt}
		err := b.run.protect(func() (err error) {
			for task := int(taken.Add(1)) - 1; task < tasks && err == nil; task = int(taken.Add(1)) - 1 {
				if err = b.run.checkWorker(w); err == nil {
					err = work(w, task)
				}
			}
			return err
		})
		if err != nil && !errors.Is(err, errHalted) {
			errs[id] = err
			halt.Store(true)
		}
	}
	for id := 1; id < workers; id++ {
		group.Go(func() { serve(id) })
	}
	serve(0)
	group.Wait()
	return cmp.Or(cmp.Or(errs...), b.run.check())
}

// forEach is the vector.ForEach of the statement's workers.
func (b *builder) forEach(tasks int, work func(task int)) {
	err := b.parallel(tasks, func(_ *worker, task int) error {
		work(task)
		return nil
	})
	if err != nil {
		panic(pgerr.From(err))
	}
}

// sink takes the batches of a pipeline. position numbers the morsel through all
// waves, and never falls from one call to the next on the same worker.
type sink func(w *worker, position int, batch *vector.Batch) error

// drain reads all of a source on all cores, and rewinds it.
func (b *builder) drain(input source, consume sink) error {
	defer input.rewind()
	for first := 0; ; {
		morsels, err := input.advance()
		if morsels == 0 || err != nil {
			return err
		}
		err = b.parallel(morsels, func(w *worker, morsel int) error {
			return b.run.each(w, input.open(w, morsel), func(batch *vector.Batch) error { return consume(w, first+morsel, batch) })
		})
		if err != nil {
			return err
		}
		first += morsels
	}
}

// each passes every batch of a reader to visit.
func (r *run) each(w *worker, batches reader, visit func(*vector.Batch) error) error {
	var cutter vector.Cutter
	for {
		if err := r.checkWorker(w); err != nil {
			return err
		}
		batch := cutter.Next()
		if batch == nil {
			whole, err := batches.next()
			if whole == nil || err != nil {
				return err
			}
			batch = cutter.First(whole)
		}
		if err := visit(batch); err != nil {
			return err
		}
		r.yieldIfCrowded()
	}
}

// yieldIfCrowded ends the goroutine's turn after one batch when there are many long statements. Go
// would give each 10 ms, so a request to cancel one of hundreds would wait for all their turns.
func (r *run) yieldIfCrowded() {
	const statementsPerWorker = 8
	if r.account.Readers() > statementsPerWorker*r.Workers {
		runtime.Gosched()
	}
}

// serially is the vector.ForEach of one worker, which can be cancelled between tasks.
func (r *run) serially(tasks int, work func(task int)) {
	for task := range tasks {
		if err := r.check(); err != nil {
			panic(pgerr.From(err))
		}
		work(task)
	}
}
