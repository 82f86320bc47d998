package executor

import (
	"slices"
	"sync"

	"qserver/internal/eval"
	"qserver/internal/executor/spill"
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
	more *cursor
	// err is what more failed with. It is kept for the scan that gets that far.
	err error
}

// sharing returns the builder of the nodes that can scan some new shared rows.
func (b *builder) sharing(id plan.SharedID, varies bool) *builder {
	inner := b.scoped(b.eval.Outer)
	inner.shared = &sharedRows{id: id, enclosing: b.shared, varies: varies, list: b.run.newList()}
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
		if batch, s.err = s.more.next(); batch == nil {
			return
		}
		s.err = s.list.AddChunk(batch)
	}
}

// withSource is the input of a With, whose shared rows last as long as its run.
type withSource struct {
	source
	shared *sharedRows
}

func (b *builder) with(n *plan.With, wanted demand) source {
	if n.Writes {
		return b.writingWith(n, wanted)
	}
	inner := b.sharing(n.ID, b.repeated)
	inner.shared.more = b.newCursor(b.withMayStop(true).build(n.Definition.Input, n.Definition.From))
	return &withSource{source: inner.buildFor(n.Input, wanted), shared: inner.shared}
}

func (w *withSource) rewind() {
	w.source.rewind()
	w.shared.more.rewind()
	w.shared.list.Clear()
	w.shared.err = nil
}

// sharedScan puts out, in each wave, the chunks that it has not read yet.
type sharedScan struct {
	shared *sharedRows
	// wave has the last of the chunks that have been read.
	wave    []spill.Chunk
	read    int
	readers perWorker[chunkReader]
}

const chunksPerMorsel = 16

func (b *builder) sharedScan(n *plan.SharedScan, wanted demand) source {
	positions := make([]int, len(wanted.columns))
	for i, column := range wanted.columns {
		positions[i] = n.Positions[slices.Index(n.Output, column)]
	}
	return &sharedScan{shared: b.shared.find(n.ID), readers: newPerWorker(b, func() *chunkReader { return &chunkReader{columns: choose(positions)} })}
}

func (s *sharedScan) advance() (_ int, err error) {
	s.wave, err = s.shared.from(s.read)
	s.read += len(s.wave)
	return (len(s.wave) + chunksPerMorsel - 1) / chunksPerMorsel, err
}

func (s *sharedScan) open(w *worker, morsel int) reader {
	r := s.readers.get(w)
	r.chunks = s.wave[morsel*chunksPerMorsel : min((morsel+1)*chunksPerMorsel, len(s.wave))]
	return r
}

func (s *sharedScan) rewind() { s.wave, s.read = nil, 0 }

type chunkReader struct {
	chunks  []spill.Chunk
	columns *columnChoice
	reader  spill.Reader
}

func (r *chunkReader) next() (*vector.Batch, error) {
	if len(r.chunks) == 0 {
		return nil, nil
	}
	batch, err := r.chunks[0].Read(&r.reader)
	if err != nil {
		return nil, err
	}
	r.chunks = r.chunks[1:]
	return r.columns.of(batch), nil
}

// recursion is the source of a Recursive. It puts out each batch as it is made,
// so a LIMIT above ends a recursion that has no end of its own.
type recursion struct {
	source
	step *cursor
	// last has the rows of the last round, which step reads, and made those of this one.
	last *sharedRows
	made *spill.List
}

func (b *builder) recursive(n *plan.Recursive) source {
	inner := b.sharing(n.ID, true)
	inner.repeated = true
	r := &recursion{step: inner.newCursor(inner.arm(n.Step, n.Output)), last: inner.shared, made: b.run.newList()}
	r.source = b.serial(b.arm(n.Start, n.Output), func(s *stream) (readerFunc, error) {
		round, unseen := s.input, func(batch *vector.Batch) (*vector.Batch, error) { return batch, nil }
		if n.Distinct {
			unseen = firstSightings(n.Output, s)
		}
		return func() (*vector.Batch, error) {
			batch, err := round.next()
			for ; batch == nil && err == nil && r.made.Rows() > 0; batch, err = round.next() {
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
func firstSightings(columns []*plan.Column, s *stream) transform {
	seen := hashtable.NewGroups(eval.TypesOf(columns))
	var picker vector.Picker
	return func(batch *vector.Batch) (*vector.Batch, error) {
		seen.Assign(batch)
		return picker.Select(batch, seen.Fresh()), s.memory.Resize(seen.Size())
	}
}

func (r *recursion) nextRound() *cursor {
	r.step.rewind()
	r.last.list, r.made = r.made, r.last.list
	r.made.Clear()
	return r.step
}

func (r *recursion) rewind() {
	r.source.rewind()
	r.step.rewind()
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

// isInvariant reports whether some expressions over the rows of a node come out the same on every run.
func (b *builder) isInvariant(n plan.Node, exprs ...plan.Expr) bool {
	whole := &plan.Filter{Input: n, Condition: &plan.And{Terms: exprs}}
	return len(plan.OuterColumns(whole)) == 0 && !plan.IsVolatile(whole) && !b.readsVaryingRows(whole)
}
