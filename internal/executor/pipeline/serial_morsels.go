package pipeline

import "qserver/internal/vector"

// SerialByMorsel is Serial on all cores, for an input of one wave whose morsels hold whole partitions: start is called
// for each morsel, from any goroutine. If cutsPartitions reports true once the input has advanced, it is just Serial.
func (s *Scope) SerialByMorsel(
	input Source, cutsPartitions func() bool, start func(*Stream) (ReaderFunc, error),
) Source {
	p := &partitionedSource{
		input: input, cutsPartitions: cutsPartitions, whole: s.newSerialSource(s.NewCursor(input), start),
	}
	p.parts = NewPerWorker(s, func() *partitionReader {
		r := &partitionReader{}
		r.operator = s.newSerialSource(&Cursor{run: s.Run, workers: 1, source: &r.morsel}, start)
		return r
	})
	return p
}

// partitionedSource runs an operator over each morsel of a sort, or over all as one where they may cut a partition.
type partitionedSource struct {
	input          Source
	cutsPartitions func() bool
	started        bool

	whole   *serialSource
	isWhole bool
	parts   PerWorker[partitionReader]
}

func (p *partitionedSource) Advance() (int, error) {
	if p.started {
		return 0, nil
	}
	p.started = true
	morsels, err := p.input.Advance()
	if p.isWhole = morsels == 0 || p.cutsPartitions(); err != nil || !p.isWhole {
		return morsels, err
	}
	p.whole.Input.morsels, p.whole.Input.ended = morsels, morsels == 0
	return p.whole.Advance()
}

func (p *partitionedSource) Open(w *Worker, morsel int) Reader {
	if p.isWhole {
		return p.whole
	}
	r := p.parts.Get(w)
	r.operator.Rewind()
	r.morsel = openMorsel{reader: p.input.Open(w, morsel)}
	return r
}

func (p *partitionedSource) Rewind() {
	for _, r := range p.parts.Made() {
		r.operator.Rewind()
	}
	p.parts.Clear()
	p.whole.Input.ended = false // So that it rewinds the sort, even one of no rows.
	p.whole.Rewind()
	p.started = false
}

// partitionReader gives an operator's output for one morsel.
type partitionReader struct {
	morsel   openMorsel
	operator *serialSource
}

func (r *partitionReader) Next() (*vector.Batch, error) {
	if _, err := r.operator.Advance(); err != nil {
		return nil, err
	}
	return r.operator.Next()
}

// openMorsel is the source of the rows of one reader.
type openMorsel struct {
	reader  Reader
	started bool
}

func (m *openMorsel) Advance() (int, error) {
	morsels := vector.Bit(!m.started)
	m.started = true
	return morsels, nil
}

func (m *openMorsel) Open(*Worker, int) Reader { return m.reader }

func (m *openMorsel) Rewind() {}
