// Package seek runs index joins: it asks an index for the matches of a batch of outer rows at a time.
//
// A probe costs as much as scanning hundreds of rows, so even the outer rows of one morsel are shared among the
// cores (waves.go). A worker turns them into probes, and puts out the pairs (prober.go). Where one table's index gives
// just the matches that are wanted, they stream through (stream.go). Where they come from several partitions
// (partitions.go), or the first few must be picked from them, they are gathered and sorted (gather.go).
//
// # Invariants
//
//  1. Pairs come in the order of their outer rows, and those of a Nearest in its order.
//  2. Between two waves the join may hand the remaining outer rows to the plan's AsJoin, and never takes them back.
//     It does so when they prove too many, and when a probe cannot be computed: that is an error only if a pair
//     gets as far as its term, which the plain join finds out. So it does, for an inner join, when the outer rows fail.
//     Too many rows go to an as-of join instead, where the plan has one.
package seek

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// Builder is what an index join needs of the executor's builder, beside its scope.
type Builder interface {
	// Resume returns the wanted columns of a join, whose left input is built already and has the given ones.
	Resume(n plan.Node, wanted []*plan.Column, left pipeline.Source, given []*plan.Column) pipeline.Source
	// CountRuns adds to what EXPLAIN ANALYZE shows of a node that has no source of its own.
	CountRuns(n plan.Node, runs, rows int)
}

// indexJoin is the source of an IndexJoin.
type indexJoin struct {
	*search
	output []*plan.Column

	outer *waves
	// probed is outer once it has been through the index.
	probed pipeline.Source
	// check computes the probes of a wave ahead of the workers. It is nil if they cannot fail.
	check *eval.Projection
	// plain is the source of AsJoin, and merged that of AsAsOfJoin, once they have been needed.
	plain, merged pipeline.Source

	// successor is the one of those that has taken over this run, or nil.
	successor pipeline.Source
	// probes counts the outer rows. It goes on through the runs of a subquery or a
	// recursion if countsAllRuns says that one hash table of the inner rows would serve them all.
	probes        float64
	countsAllRuns bool
}

// NewJoin returns the source of an IndexJoin, and its columns, which include those wanted.
func NewJoin(
	scope *pipeline.Scope, builder Builder, n *plan.IndexJoin, wanted pipeline.Demand,
) (pipeline.Source, []*plan.Column) {
	outer := pipeline.Demand{Columns: pipeline.ColumnsRead(n.Outer, wanted.Columns, plan.Exprs(n)...)}
	for _, f := range wanted.Filters {
		if slices.Contains(n.Outer.Columns(), f.Column) {
			outer.Filters = append(outer.Filters, f)
		}
	}
	j := &indexJoin{search: newSearch(scope, builder, n, outer.Columns, wanted.Columns)}
	j.outer = newWaves(scope, scope.Inputs.BuildFor(n.Outer, outer))
	outerOutput := pipeline.Among(outer.Columns, wanted.Columns)
	innerOutput := pipeline.ColumnsRead(n.Inner, wanted.Columns)
	j.probed = scope.Pipe(j.outer, func() pipeline.Operator { return j.newProber(outerOutput, innerOutput) })
	if j.output = slices.Concat(outerOutput, innerOutput); n.Mark != nil {
		j.output = append(j.output, n.Mark)
	}
	if slices.ContainsFunc(j.values, isComputed) {
		j.check = scope.Eval.NewProjection(j.values, outer.Columns)
	}
	j.countsAllRuns = scope.Repeated && !n.HoldOuter && !slices.ContainsFunc(n.Terms[:n.InnerTerms], j.varies)
	if asOf := n.AsAsOfJoin(); asOf != nil {
		j.countsAllRuns = scope.Repeated && scope.Inputs.IsInvariant(asOf.Right)
	}
	return j, j.output
}

func isComputed(e plan.Expr) bool { return len(plan.Args(plan.Bare(e))) > 0 || plan.HasSubquery(e) }

func (j *indexJoin) Advance() (int, error) {
	if j.successor == nil {
		morsels, err := j.probed.Advance()
		switch {
		case err != nil && j.node.Kind == plan.InnerJoin && j.node.Nearest == nil:
			// The outer rows may stand for a subquery that no row of the table reaches. The hash join finds that out.
		case morsels == 0 || err != nil:
			return 0, err
		case j.canProbeWave():
			return morsels, nil
		}
		j.handOver()
	}
	return j.successor.Advance()
}

func (j *indexJoin) canProbeWave() bool {
	j.probes += float64(j.outer.rows)
	return !j.hasTooManyProbes() && j.start() && j.canComputeProbes()
}

func (j *indexJoin) hasTooManyProbes() bool {
	return j.node.MostProbes > 0 && j.probes > j.node.MostProbes
}

func (j *indexJoin) canComputeProbes() bool {
	fails := func(batch *vector.Batch) bool {
		_, err := j.check.Eval(batch)
		return err != nil
	}
	return j.check == nil || !slices.ContainsFunc(j.outer.batches, fails)
}

func (j *indexJoin) handOver() {
	j.outer.repeatInBatches()
	if asOf := j.node.AsAsOfJoin(); asOf != nil && j.hasTooManyProbes() {
		if j.merged == nil {
			j.merged = j.builder.Resume(asOf, j.output, j.outer, j.outerColumns)
		}
		j.successor = j.merged
		return
	}
	if j.plain == nil {
		j.plain = j.builder.Resume(j.node.AsJoin(), j.output, j.outer, j.outerColumns)
	}
	j.successor = j.plain
}

func (j *indexJoin) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	if j.successor != nil {
		return j.successor.Open(w, morsel)
	}
	return j.probed.Open(w, morsel)
}

func (j *indexJoin) Rewind() {
	if j.successor != nil {
		j.successor.Rewind()
	}
	j.probed.Rewind()
	if j.successor = nil; !j.countsAllRuns {
		j.probes, j.plain, j.merged = 0, nil, nil
	}
}
