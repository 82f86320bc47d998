package executor

import (
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
)

// resumedInput is the source of a node whose first rows another operator has taken.
type resumedInput struct {
	node    plan.Node
	rows    pipeline.Source
	columns []*plan.Column
}

// Resume implements seek.Builder.
func (b *builder) Resume(
	n plan.Node, wanted []*plan.Column, left pipeline.Source, given []*plan.Column,
) pipeline.Source {
	resumed := b.scoped(b.Eval.Outer)
	resumed.resumed = resumedInput{node: plan.Inputs(n)[0], rows: left, columns: given}
	return resumed.build(n, wanted)
}

// CountRuns implements seek.Builder.
func (b *builder) CountRuns(n plan.Node, runs, rows int) {
	if b.execution.options.Analyze {
		counter := b.execution.counters.of(n)
		counter.loops.Add(int64(runs))
		counter.rows.Add(int64(rows))
	}
}
