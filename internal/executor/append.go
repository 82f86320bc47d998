package executor

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/vector"
)

// sequence puts out the waves of several sources in turn. None starts before it is reached.
type sequence struct {
	parts   []source
	current int
}

func (b *builder) append(n *plan.Append, wanted demand) source {
	s := &sequence{parts: make([]source, len(n.Arms))}
	for i, arm := range n.Arms {
		from := make([]*plan.Column, len(wanted.columns))
		for j, column := range wanted.columns {
			from[j] = arm.From[slices.Index(n.Output, column)]
		}
		s.parts[i] = b.arm(plan.Arm{Input: arm.Input, From: from}, wanted.columns)
	}
	return s
}

// arm returns the rows of an arm, with the types of the columns that they go into.
func (b *builder) arm(arm plan.Arm, into []*plan.Column) source {
	input := b.build(arm.Input, arm.From)
	if slices.EqualFunc(arm.From, into, func(from, to *plan.Column) bool { return from.DataType.Is(to.DataType) }) {
		return input
	}
	return b.transform(input, func() transform {
		out := newBatch(into)
		return func(in *vector.Batch) (*vector.Batch, error) {
			out.Slice(in, 0, in.Rows)
			return out, nil
		}
	})
}

func (s *sequence) advance() (int, error) {
	for ; s.current < len(s.parts); s.current++ {
		if morsels, err := s.parts[s.current].advance(); morsels > 0 || err != nil {
			return morsels, err
		}
		s.parts[s.current].rewind()
	}
	return 0, nil
}

func (s *sequence) open(w *worker, morsel int) reader { return s.parts[s.current].open(w, morsel) }

func (s *sequence) rewind() {
	if s.current < len(s.parts) {
		s.parts[s.current].rewind()
	}
	s.current = 0
}
