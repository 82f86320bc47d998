package executor

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/executor/aggregate"
	"qserver/internal/executor/asof"
	"qserver/internal/executor/join"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/scan"
	"qserver/internal/executor/seek"
	"qserver/internal/executor/sort"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

// builder turns nodes into sources. Like its Scope it never changes, and a copy serves each part that differs.
type builder struct {
	pipeline.Scope
	execution *Execution
	// shared has the rows of the enclosing With and Recursive nodes.
	shared *sharedRows
	// inWritingCTE is set for a write whose rows the command tag does not count.
	inWritingCTE bool
	// streamed is a write that puts out each row as it is written. Its reader takes them all.
	streamed *plan.Write
	// resumed is the left input of a join that takes over from an index join.
	resumed resumedInput
}

func newBuilder(e *Execution) *builder {
	b := &builder{Scope: pipeline.Scope{Run: &e.run, Workers: e.run.Workers, MayStop: true}, execution: e}
	return b.scoped(nil)
}

// scoped returns a copy of b, for the caller to change, whose expressions read the given outer columns.
func (b builder) scoped(outer *eval.Outer) *builder {
	b.Inputs = &b
	b.Eval = &eval.Context{Function: b.Run.Context, Params: b.execution.options.Params, Outer: outer, Subqueries: &b}
	return &b
}

// build returns the source of a node's rows. Its batches have just the given
// columns, in that order, so nothing is carried further than it is read.
func (b *builder) build(n plan.Node, columns []*plan.Column) pipeline.Source {
	return b.BuildFor(n, pipeline.Demand{Columns: columns})
}

// BuildFor is build, with hints.
func (b *builder) BuildFor(n plan.Node, wanted pipeline.Demand) pipeline.Source {
	if n == b.resumed.node {
		return b.Narrow(b.resumed.rows, b.resumed.columns, wanted.Columns)
	}
	rows, columns := b.dispatch(n, wanted)
	return b.counted(n, b.Narrow(rows, columns, wanted.Columns))
}

// dispatch returns the source of a node, and the columns that it has, which include those wanted.
func (b *builder) dispatch(n plan.Node, wanted pipeline.Demand) (pipeline.Source, []*plan.Column) {
	switch n := n.(type) {
	case *plan.Scan:
		return b.table(n, nil, wanted), wanted.Columns
	case *plan.SourceScan:
		return scan.Source(&b.Scope, n, nil, wanted), wanted.Columns
	case *plan.Values:
		return b.values(n), n.Output
	case *plan.Feed:
		return b.Serial(nil, func(*pipeline.Stream) (pipeline.ReaderFunc, error) {
			return b.execution.options.Feed, nil
		}), n.Output
	case *plan.Filter:
		return b.filter(n, wanted), wanted.Columns
	case *plan.Barrier:
		return b.BuildFor(n.Input, wanted), wanted.Columns
	case *plan.Project:
		return b.project(n, wanted)
	case *plan.Expand:
		return b.expand(n, wanted)
	case *plan.Window:
		return b.window(n, wanted)
	case *plan.Fill:
		return b.fill(n, wanted)
	case *plan.Seeds:
		return b.filter(&plan.Filter{Input: n.Input, Condition: n.Condition()}, wanted), wanted.Columns
	case *plan.GapFill:
		return b.gapFill(n, wanted)
	case *plan.Append:
		return b.append(n, wanted), wanted.Columns
	case *plan.Join:
		if n.Lateral {
			return b.lateral(n, wanted)
		}
		return join.New(&b.Scope, n, wanted)
	case *plan.IndexJoin:
		return seek.NewJoin(&b.Scope, b, n, wanted)
	case *plan.AsOfJoin:
		return asof.New(&b.Scope, n, wanted)
	case *plan.Aggregate:
		return aggregate.New(&b.withMayStop(false).Scope, n, wanted), n.Columns()
	case *plan.Sort:
		if n.ExpectsOrder {
			return sort.UnlessInOrder(&b.Scope, n, wanted), wanted.Columns
		}
		return sort.New(&b.Scope, n, wanted), wanted.Columns
	case *plan.Limit:
		return b.withMayStop(true).limit(n, wanted)
	case *plan.DistinctOn:
		return b.distinctOn(n, wanted)
	case *plan.SetOp:
		right := b.arm(n.Right, n.Output)
		return aggregate.NewSetOp(&b.Scope, n, b.arm(n.Left, n.Output), right), n.Output
	case *plan.With:
		return b.with(n, wanted), wanted.Columns
	case *plan.SharedScan:
		return b.sharedScan(n, wanted), wanted.Columns
	case *plan.Recursive:
		return b.recursive(n), n.Output
	case *plan.Write:
		return b.withMayStop(false).write(n, wanted)
	case *plan.Lock:
		return b.lock(n, wanted)
	}
	return b.Failing(pgerr.Unsupported("running a %T", n)), wanted.Columns
}

// Input builds the input of an operator that computes exprs, and returns it with
// its columns. Volatile calls are made in the rows' order, as nextval needs.
func (b *builder) Input(n plan.Node, wanted pipeline.Demand, exprs ...plan.Expr) (pipeline.Source, []*plan.Column) {
	wanted.Columns = pipeline.ColumnsRead(n, wanted.Columns, exprs...)
	if slices.ContainsFunc(exprs, pipeline.IsVolatile) {
		return b.Feeding(b.build(n, wanted.Columns), exprs...), wanted.Columns
	}
	return b.BuildFor(n, wanted), wanted.Columns
}

// computed returns the source of some expressions over the rows of a node.
func (b *builder) computed(n plan.Node, wanted pipeline.Demand, exprs []plan.Expr) pipeline.Source {
	if columns, ok := asColumnsOf(n, exprs); ok {
		wanted.Columns = columns
		return b.BuildFor(n, wanted)
	}
	wanted.Columns = nil
	input, columns := b.Input(n, wanted, exprs...)
	return b.Pipe(input, func() pipeline.Operator { return b.NewProjector(exprs, columns) })
}

// ComputedInFull is computed, for a reader that does not stop early.
func (b *builder) ComputedInFull(n plan.Node, wanted pipeline.Demand, exprs []plan.Expr) pipeline.Source {
	return b.withMayStop(false).computed(n, wanted, exprs)
}

// asColumnsOf returns the expressions as columns, if each is one of the node's.
func asColumnsOf(n plan.Node, exprs []plan.Expr) ([]*plan.Column, bool) {
	columns, available := make([]*plan.Column, len(exprs)), n.Columns()
	for i, e := range exprs {
		if columns[i], _ = e.(*plan.Column); !slices.Contains(available, columns[i]) {
			return nil, false
		}
	}
	return columns, true
}

// withMayStop returns a builder for rows whose reader may stop early, or reads them all.
func (b *builder) withMayStop(mayStop bool) *builder {
	if b.MayStop == mayStop {
		return b
	}
	changed := *b
	changed.MayStop, changed.Inputs = mayStop, &changed
	return &changed
}
