package join

import (
	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// Set is the hash table of an uncorrelated IN or ANY subquery, which an expression probes as a mark join would.
// It cannot spill, since the expression needs each batch's answer at once.
type Set struct{ join *hashJoin }

// NewSet runs a subquery, whose test reads the given columns of the rows outside.
func NewSet(scope *pipeline.Scope, e *plan.Subquery, columns []*plan.Column) (*Set, error) {
	n := &plan.Join{
		Kind: plan.MarkJoin, Left: &plan.Feed{Output: columns}, Right: e.Query, Condition: plan.BoolConst(true),
		Test: e.Value,
	}
	j := newHashJoin(scope, n, pipeline.Demand{})
	j.probeColumns, j.onOverflow = columns, refuseOverflow
	return &Set{j}, j.buildTable()
}

// NewTest returns the function with which one worker computes the subquery's value for each row of a batch.
func (s *Set) NewTest() eval.BatchFunc {
	j := s.join
	finder, projection := j.newMatchFinder(), j.Eval.NewProjection(j.probe.keys, j.probeColumns)
	return func(in *vector.Batch) (*vector.Vector, error) {
		keys, err := projection.Eval(in)
		if err == nil {
			_, err = finder.match(in, keys.Flatten())
		}
		return finder.mark, err
	}
}
