package pipeline

import (
	"qserver/internal/vector"
)

// Source is the rows of a node, in waves of morsels. Most have one wave. A wave
// begins when the last has been read in full, which is what the next arm of a
// UNION ALL or the unmatched rows of an outer join wait for. The order of the
// rows is that of the waves, the morsels and the batches.
type Source interface {
	// Advance begins the next wave, and returns how many morsels it has, or 0 at
	// the end, after which it is not called again. The first call runs the
	// pipelines that the source depends on.
	Advance() (morsels int, err error)
	// Open begins a morsel. The reader is the worker's own, and replaces its last.
	Open(w *Worker, morsel int) Reader
	// Rewind lets go of what the source holds, so that Advance would start it afresh.
	Rewind()
}

// Reader gives the batches of a morsel. They may be of any width, as views of long strings cost nothing.
// Each of the three that read one (a pipe, a Cursor and Run.Each) cuts them to vector.BatchBytes for its consumer.
type Reader interface {
	// Next returns some rows, at least one, or nil at the end. They are good until the next call.
	Next() (*vector.Batch, error)
}

// ReaderFunc is a reader that keeps its state in a closure.
type ReaderFunc func() (*vector.Batch, error)

func (f ReaderFunc) Next() (*vector.Batch, error) { return f() }

// Operator is one worker's copy of a step that looks at one batch at a time.
type Operator interface {
	// Push hands over a batch, which stays good until the next push. Any output of the last is dropped.
	Push(in *vector.Batch) error
	// next returns more of the output for that batch, or nil.
	Reader
}

// Releaser is an operator whose expressions may hold memory until it is told that its run is over.
type Releaser interface{ Release() }

// Unfinished is what an operator returns when it has done a batch's worth of
// work and has no rows to show, so that a long search can be cancelled.
var Unfinished = &vector.Batch{}

// piped is a source with an operator after it.
type piped struct {
	Source
	pipes    PerWorker[pipe]
	repeated bool
}

type pipe struct {
	run      *Run
	worker   *Worker
	input    Reader
	cutter   vector.Cutter
	operator Operator
	pushed   bool
}

// Pipe puts an operator after a source. newOperator is called once for each worker that comes.
func (s *Scope) Pipe(input Source, newOperator func() Operator) Source {
	return &piped{Source: input, repeated: s.Repeated, pipes: NewPerWorker(s, func() *pipe {
		return &pipe{run: s.Run, operator: newOperator()}
	})}
}

func (p *piped) Open(w *Worker, morsel int) Reader {
	pipe := p.pipes.Get(w)
	pipe.worker, pipe.input, pipe.pushed = w, p.Source.Open(w, morsel), false
	pipe.cutter.Drop()
	return pipe
}

// Rewind also drops the operators, whose views keep the rows of a finished pipeline alive, unless they will run again.
func (p *piped) Rewind() {
	p.Source.Rewind()
	if p.repeated {
		return
	}
	for id, pipe := range p.pipes.values {
		if pipe == nil {
			continue
		}
		if holder, ok := pipe.operator.(Releaser); ok {
			holder.Release()
		}
		p.pipes.values[id] = nil
	}
}

func (p *pipe) Next() (*vector.Batch, error) {
	for {
		if err := p.run.checkWorker(p.worker); err != nil {
			return nil, err
		}
		if p.pushed {
			out, err := p.operator.Next()
			if out == Unfinished {
				continue
			}
			if out != nil || err != nil {
				return OrError(out, err)
			}
		}
		in, err := nextPiece(&p.cutter, p.input)
		if in == nil {
			return nil, err
		}
		if err := p.operator.Push(in); err != nil {
			return nil, err
		}
		p.pushed = true
	}
}

// nextPiece returns the next piece of the batch that is being cut, or else the first piece of input's next batch.
func nextPiece(cutter *vector.Cutter, input Reader) (*vector.Batch, error) {
	if piece := cutter.Next(); piece != nil {
		return piece, nil
	}
	whole, err := input.Next()
	if whole == nil || err != nil {
		return nil, err
	}
	return cutter.First(whole), nil
}

// OrError drops the batch that comes with an error.
func OrError(batch *vector.Batch, err error) (*vector.Batch, error) {
	if err != nil {
		return nil, err
	}
	return batch, nil
}

// Transform makes at most one batch of each that it is given. It may return nil or no rows.
type Transform func(in *vector.Batch) (*vector.Batch, error)

type transformer struct {
	transform Transform
	out       *vector.Batch
}

// Transform is Pipe for an operator that is one function.
func (s *Scope) Transform(input Source, newTransform func() Transform) Source {
	return s.Pipe(input, func() Operator { return newTransform().AsOperator() })
}

// AsOperator returns the operator that applies t to each batch.
func (t Transform) AsOperator() Operator { return &transformer{transform: t} }

func (t *transformer) Push(in *vector.Batch) (err error) {
	t.out, err = t.transform(in)
	return err
}

func (t *transformer) Next() (*vector.Batch, error) {
	out := t.out
	if t.out = nil; out == nil || out.Rows == 0 {
		return nil, nil
	}
	return out, nil
}
