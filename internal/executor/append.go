package executor

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

func (b *builder) append(n *plan.Append, wanted pipeline.Demand) pipeline.Source {
	s := &pipeline.Sequence{Parts: make([]pipeline.Source, len(n.Arms))}
	for i, arm := range n.Arms {
		from := lists.Map(wanted.Columns, func(column *plan.Column) *plan.Column {
			return arm.From[slices.Index(n.Output, column)]
		})
		s.Parts[i] = b.arm(plan.Arm{Input: arm.Input, From: from}, wanted.Columns)
	}
	return s
}

// arm returns the rows of an arm, with the types of the columns that they go into.
func (b *builder) arm(arm plan.Arm, into []*plan.Column) pipeline.Source {
	input := b.build(arm.Input, arm.From)
	if slices.EqualFunc(arm.From, into, func(from, to *plan.Column) bool { return from.DataType.Is(to.DataType) }) {
		return input
	}
	return b.Transform(input, func() pipeline.Transform {
		out := pipeline.NewBatch(into)
		return func(in *vector.Batch) (*vector.Batch, error) {
			out.Slice(in, 0, in.Rows)
			return out, nil
		}
	})
}
