package executor

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/vector"
)

// byPartition is serial for an operator that treats the rows with equal keys apart from all others.
// Over a sort by those keys it runs on all cores: start is then called for each morsel, from any goroutine.
func (b *builder) byPartition(input plan.Node, columns []*plan.Column, keys []plan.Expr, start func(*stream) (readerFunc, error)) source {
	sort, ok := input.(*plan.Sort)
	if !ok || len(keys) == 0 {
		return b.serial(b.build(input, columns), start)
	}
	leading := leadingKeys(sort.Keys, keys)
	sorter := b.sort(sort, demand{columns: columns})
	sorted := b.counted(sort, sorter)
	if leading == 0 {
		return b.serial(sorted, start)
	}
	sorter.keepTogether(leading)
	p := &partitionedSource{input: sorted, sorter: sorter, whole: b.newSerialSource(b.newCursor(sorted), start)}
	p.parts = newPerWorker(b, func() *partitionReader {
		r := &partitionReader{}
		r.operator = b.newSerialSource(&cursor{run: b.run, workers: 1, source: &r.morsel}, start)
		return r
	})
	return p
}

// leadingKeys returns how many of the first sort keys are just the given expressions, in any order, or else 0.
func leadingKeys(sortKeys []plan.SortKey, keys []plan.Expr) int {
	missing := slices.Clone(keys)
	for i, key := range sortKeys {
		isKey := func(e plan.Expr) bool { return plan.Equal(e, key.Value) }
		if !slices.ContainsFunc(keys, isKey) {
			break
		}
		if missing = slices.DeleteFunc(missing, isKey); len(missing) == 0 {
			return i + 1
		}
	}
	return 0
}

// partitionedSource runs an operator over each morsel of a sort, or over all as one where they may cut a partition.
type partitionedSource struct {
	input   source
	sorter  *sorter
	started bool

	whole   *serialSource
	isWhole bool
	parts   perWorker[partitionReader]
}

func (p *partitionedSource) advance() (int, error) {
	if p.started {
		return 0, nil
	}
	p.started = true
	morsels, err := p.input.advance()
	if p.isWhole = morsels == 0 || p.sorter.merge != nil; err != nil || !p.isWhole {
		return morsels, err
	}
	p.whole.input.morsels, p.whole.input.ended = morsels, morsels == 0
	return p.whole.advance()
}

func (p *partitionedSource) open(w *worker, morsel int) reader {
	if p.isWhole {
		return p.whole
	}
	r := p.parts.get(w)
	r.operator.rewind()
	r.morsel = openMorsel{reader: p.input.open(w, morsel)}
	return r
}

func (p *partitionedSource) rewind() {
	for _, r := range p.parts.made() {
		r.operator.rewind()
	}
	clear(p.parts.values)
	p.whole.input.ended = false // So that it rewinds the sort, even one of no rows.
	p.whole.rewind()
	p.started = false
}

// partitionReader gives an operator's output for one morsel.
type partitionReader struct {
	morsel   openMorsel
	operator *serialSource
}

func (r *partitionReader) next() (*vector.Batch, error) {
	if _, err := r.operator.advance(); err != nil {
		return nil, err
	}
	return r.operator.next()
}

// openMorsel is the source of the rows of one reader.
type openMorsel struct {
	reader  reader
	started bool
}

func (m *openMorsel) advance() (int, error) {
	morsels := vector.Bit(!m.started)
	m.started = true
	return morsels, nil
}

func (m *openMorsel) open(*worker, int) reader { return m.reader }

func (m *openMorsel) rewind() {}
