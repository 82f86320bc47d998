package pipeline

// Sequence puts out the waves of several sources in turn. None starts before it is reached.
type Sequence struct {
	Parts   []Source
	current int
}

func (s *Sequence) Advance() (int, error) {
	for ; s.current < len(s.Parts); s.current++ {
		if morsels, err := s.Parts[s.current].Advance(); morsels > 0 || err != nil {
			return morsels, err
		}
		s.Parts[s.current].Rewind()
	}
	return 0, nil
}

func (s *Sequence) Open(w *Worker, morsel int) Reader { return s.Parts[s.current].Open(w, morsel) }

func (s *Sequence) Rewind() {
	if s.current < len(s.Parts) {
		s.Parts[s.current].Rewind()
	}
	s.current = 0
}

// Either chooses between two sources of the same rows at the start of each run.
type Either struct {
	Usual    Source
	UseUsual func() bool
	// NewOther is called the first time that UseUsual says no.
	NewOther func() Source

	other, chosen Source
}

func (e *Either) Advance() (int, error) {
	switch {
	case e.chosen != nil:
	case e.UseUsual():
		e.chosen = e.Usual
	case e.other == nil:
		e.other = e.NewOther()
		fallthrough
	default:
		e.chosen = e.other
	}
	return e.chosen.Advance()
}

func (e *Either) Open(w *Worker, morsel int) Reader { return e.chosen.Open(w, morsel) }

func (e *Either) Rewind() {
	if e.chosen != nil {
		e.chosen.Rewind()
		e.chosen = nil
	}
}
