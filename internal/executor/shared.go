package executor

import (
	"slices"
	"sync"

	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/spill"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// sharedRows is what the SharedScans of one With or Recursive read. A subquery
// may read it from any worker. Its chunks never change once they are listed.
type sharedRows struct {
	id plan.SharedID
	// enclosing is the next With or Recursive out.
	enclosing *sharedRows
	// varies is set where the rows may differ from one run to the next.
	varies bool

	mu   sync.Mutex
	list *spill.List
	// more gives the rows that have not been read yet, or is nil.
	more *pipeline.Cursor
	// err is what more failed with. It is kept for the scan that gets that far.
	err error
}

// sharing returns the builder of the nodes that can scan some new shared rows.
func (b *builder) sharing(id plan.SharedID, varies bool) *builder {
	inner := b.scoped(b.Eval.Outer)
	inner.shared = &sharedRows{id: id, enclosing: b.shared, varies: varies, list: b.Run.NewList()}
	return inner
}

func (s *sharedRows) find(id plan.SharedID) *sharedRows {
	for s != nil && s.id != id {
		s = s.enclosing
	}
	return s
}

// from returns the chunks from first on, which it computes if there are none yet.
// While the rows are few it computes just one batch, so a recursion goes no
// deeper than it is read. Later it doubles them, so that all workers have morsels.
func (s *sharedRows) from(first int) ([]spill.Chunk, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if first == len(s.list.Chunks()) {
		enough := s.list.Rows() + 1
		if s.list.Rows() >= vector.BatchRows {
			enough = 2 * s.list.Rows()
		}
		s.readUpTo(enough)
	}
	if first == len(s.list.Chunks()) {
		return nil, s.err
	}
	return slices.Clip(s.list.Chunks()[first:]), nil
}

func (s *sharedRows) readUpTo(rows int) {
	for s.more != nil && s.err == nil && s.list.Rows() < rows {
		var batch *vector.Batch
		if batch, s.err = s.more.Next(); batch == nil {
			return
		}
		s.err = s.list.AddChunk(batch)
	}
}

// withSource is the input of a With, whose shared rows last as long as its run.
type withSource struct {
	pipeline.Source
	shared *sharedRows
}

func (b *builder) with(n *plan.With, wanted pipeline.Demand) pipeline.Source {
	if n.Writes {
		return b.writingWith(n, wanted)
	}
	inner := b.sharing(n.ID, b.Repeated)
	inner.shared.more = b.NewCursor(b.withMayStop(true).build(n.Definition.Input, n.Definition.From))
	return &withSource{Source: inner.BuildFor(n.Input, wanted), shared: inner.shared}
}

func (w *withSource) Rewind() {
	w.Source.Rewind()
	w.shared.more.Rewind()
	w.shared.list.Clear()
	w.shared.err = nil
}

// sharedScan puts out, in each wave, the chunks that it has not read yet.
type sharedScan struct {
	shared *sharedRows
	// wave has the last of the chunks that have been read.
	wave    []spill.Chunk
	read    int
	readers pipeline.PerWorker[chunkReader]
}

func (b *builder) sharedScan(n *plan.SharedScan, wanted pipeline.Demand) pipeline.Source {
	positions := lists.Map(wanted.Columns, func(column *plan.Column) int {
		return n.Positions[slices.Index(n.Output, column)]
	})
	return &sharedScan{shared: b.shared.find(n.ID), readers: pipeline.NewPerWorker(&b.Scope, func() *chunkReader {
		return &chunkReader{columns: pipeline.Choose(positions)}
	})}
}

func (s *sharedScan) Advance() (_ int, err error) {
	s.wave, err = s.shared.from(s.read)
	s.read += len(s.wave)
	return (len(s.wave) + pipeline.ChunksPerMorsel - 1) / pipeline.ChunksPerMorsel, err
}

func (s *sharedScan) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	r := s.readers.Get(w)
	r.chunks = s.wave[morsel*pipeline.ChunksPerMorsel : min((morsel+1)*pipeline.ChunksPerMorsel, len(s.wave))]
	return r
}

func (s *sharedScan) Rewind() { s.wave, s.read = nil, 0 }

type chunkReader struct {
	chunks  []spill.Chunk
	columns *pipeline.ColumnChoice
	reader  spill.Reader
}

func (r *chunkReader) Next() (*vector.Batch, error) {
	if len(r.chunks) == 0 {
		return nil, nil
	}
	batch, err := r.chunks[0].Read(&r.reader)
	if err != nil {
		return nil, err
	}
	r.chunks = r.chunks[1:]
	return r.columns.Of(batch), nil
}

// recursion is the source of a Recursive. It puts out each batch as it is made,
// so a LIMIT above ends a recursion that has no end of its own.
type recursion struct {
	pipeline.Source
	step *pipeline.Cursor
	// last has the rows of the last round, which step reads, and made those of this one.
	last *sharedRows
	made *spill.List
}

func (b *builder) recursive(n *plan.Recursive) pipeline.Source {
	inner := b.sharing(n.ID, true)
	inner.Repeated = true
	r := &recursion{step: inner.NewCursor(inner.arm(n.Step, n.Output)), last: inner.shared, made: b.Run.NewList()}
	r.Source = b.Serial(b.arm(n.Start, n.Output), func(s *pipeline.Stream) (pipeline.ReaderFunc, error) {
		round, unseen := s.Input, func(batch *vector.Batch) (*vector.Batch, error) { return batch, nil }
		if n.Distinct {
			unseen = firstSightings(n.Output, s)
		}
		return func() (*vector.Batch, error) {
			batch, err := round.Next()
			for ; batch == nil && err == nil && r.made.Rows() > 0; batch, err = round.Next() {
				round = r.nextRound()
			}
			if batch == nil {
				return nil, err
			}
			if batch, err = unseen(batch); err != nil || batch.Rows == 0 {
				return batch, err
			}
			return batch, r.made.Add(batch)
		}, nil
	})
	return r
}

// firstSightings returns the transform that drops each row which it has seen before.
func firstSightings(columns []*plan.Column, s *pipeline.Stream) pipeline.Transform {
	seen := hashtable.NewGroups(eval.TypesOf(columns))
	var picker vector.Picker
	return func(batch *vector.Batch) (*vector.Batch, error) {
		seen.Assign(batch)
		return picker.Select(batch, seen.Fresh()), s.Memory.Resize(seen.Size())
	}
}

func (r *recursion) nextRound() *pipeline.Cursor {
	r.step.Rewind()
	r.last.list, r.made = r.made, r.last.list
	r.made.Clear()
	return r.step
}

func (r *recursion) Rewind() {
	r.Source.Rewind()
	r.step.Rewind()
	r.last.list.Clear()
	r.made.Clear()
}

// readsVaryingRows reports whether the tree beneath n, with its subqueries, scans enclosing rows that vary.
func (b *builder) readsVaryingRows(n plan.Node) (varies bool) {
	if b.shared == nil {
		return false
	}
	plan.Walk(n, func(n plan.Node) {
		if scan, ok := n.(*plan.SharedScan); ok {
			shared := b.shared.find(scan.ID)
			varies = varies || (shared != nil && shared.varies)
		}
	})
	return varies
}

// IsInvariant reports whether some expressions over the rows of a node come out the same on every run.
func (b *builder) IsInvariant(n plan.Node, exprs ...plan.Expr) bool {
	whole := &plan.Filter{Input: n, Condition: &plan.And{Terms: exprs}}
	return len(plan.OuterColumns(whole)) == 0 && !plan.IsVolatile(whole) && !b.readsVaryingRows(whole)
}
