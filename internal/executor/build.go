package executor

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// builder turns nodes into sources. It never changes, and a copy serves each
// scope that differs, such as a subquery.
type builder struct {
	run     *run
	eval    *eval.Context
	workers int
	// shared has the rows of the enclosing With and Recursive nodes.
	shared *sharedRows
	// repeated is set where the sources may be run many times: for each outer row, or each round of a recursion.
	repeated bool
	// inWritingCTE is set for a write whose rows the command tag does not count.
	inWritingCTE bool
	// mayStop is set where the reader of the rows may want only the first few; see effects.go.
	mayStop bool
}

func newBuilder(r *run) *builder {
	b := &builder{run: r, workers: r.Workers, mayStop: true}
	return b.scoped(nil)
}

// scoped returns a copy of b, for the caller to change, whose expressions read the given outer columns.
func (b builder) scoped(outer *eval.Outer) *builder {
	b.eval = &eval.Context{Function: b.run.Context, Params: b.run.Params, Outer: outer, Subqueries: &b}
	return &b
}

// demand is what the reader of a node wants of it. All but the columns are hints, which a node may ignore.
type demand struct {
	columns []*plan.Column
	// filters name rows that a join above will drop.
	filters []columnFilter
	// firstRows, if set, has by the start of each run how many rows will be read at most, or -1.
	firstRows *int
	// leading, if set, says which rows of a scan beneath can be among those that a sort keeps.
	leading *leadingRows
}

// build returns the source of a node's rows. Its batches have just the given
// columns, in that order, so nothing is carried further than it is read.
func (b *builder) build(n plan.Node, columns []*plan.Column) source {
	return b.buildFor(n, demand{columns: columns})
}

func (b *builder) buildFor(n plan.Node, wanted demand) source {
	rows, columns := b.dispatch(n, wanted)
	return b.counted(n, b.narrow(rows, columns, wanted.columns))
}

// dispatch returns the source of a node, and the columns that it has, which include those wanted.
func (b *builder) dispatch(n plan.Node, wanted demand) (source, []*plan.Column) {
	switch n := n.(type) {
	case *plan.Scan:
		return b.scan(n, nil, wanted), wanted.columns
	case *plan.FileScan:
		return b.fileScan(n, nil, wanted), wanted.columns
	case *plan.Values:
		return b.values(n), n.Output
	case *plan.Feed:
		return b.serial(nil, func(*stream) (readerFunc, error) { return b.run.Feed, nil }), n.Output
	case *plan.Filter:
		return b.filter(n, wanted), wanted.columns
	case *plan.Barrier:
		return b.buildFor(n.Input, wanted), wanted.columns
	case *plan.Project:
		return b.project(n, wanted)
	case *plan.Expand:
		return b.expand(n, wanted)
	case *plan.Window:
		return b.window(n, wanted)
	case *plan.Fill:
		return b.fill(n, wanted)
	case *plan.GapFill:
		return b.gapFill(n, wanted)
	case *plan.Append:
		return b.append(n, wanted), wanted.columns
	case *plan.Join:
		return b.join(n, wanted)
	case *plan.Aggregate:
		return b.withMayStop(false).aggregate(n, wanted), n.Columns()
	case *plan.Sort:
		if n.ExpectsOrder {
			return b.sortUnlessInOrder(n, wanted), wanted.columns
		}
		return b.sort(n, wanted), wanted.columns
	case *plan.Limit:
		return b.withMayStop(true).limit(n, wanted)
	case *plan.DistinctOn:
		return b.distinctOn(n, wanted)
	case *plan.SetOp:
		return b.setOp(n), n.Output
	case *plan.With:
		return b.with(n, wanted), wanted.columns
	case *plan.SharedScan:
		return b.sharedScan(n, wanted), wanted.columns
	case *plan.Recursive:
		return b.recursive(n), n.Output
	case *plan.Write:
		return b.withMayStop(false).write(n, wanted)
	case *plan.Lock:
		return b.lock(n, wanted)
	}
	return b.failing(pgerr.Unsupported("running a %T", n)), wanted.columns
}

// narrow returns a source that has the wanted columns, of those that input has.
func (b *builder) narrow(input source, columns, wanted []*plan.Column) source {
	if slices.Equal(columns, wanted) {
		return input
	}
	return b.transform(input, func() transform {
		choice := newColumnChoice(columns, wanted)
		return func(in *vector.Batch) (*vector.Batch, error) { return choice.of(in), nil }
	})
}

// columnChoice takes some of the columns of batches, without copying them.
type columnChoice struct {
	positions []int
	out       vector.Batch
}

func newColumnChoice(columns, wanted []*plan.Column) *columnChoice {
	positions := make([]int, len(wanted))
	for i, column := range wanted {
		positions[i] = slices.Index(columns, column)
	}
	return choose(positions)
}

func choose(positions []int) *columnChoice {
	return &columnChoice{positions: positions, out: vector.Batch{Columns: make([]*vector.Vector, len(positions))}}
}

func (c *columnChoice) of(in *vector.Batch) *vector.Batch {
	c.out.Rows = in.Rows
	for i, position := range c.positions {
		c.out.Columns[i] = in.Columns[position]
	}
	return &c.out
}

// columnsRead returns the columns of a node that are among those wanted, or that the expressions read.
func columnsRead(n plan.Node, wanted []*plan.Column, exprs ...plan.Expr) []*plan.Column {
	read := slices.Clip(wanted)
	for _, e := range exprs {
		if e != nil {
			read = append(read, plan.FreeColumns(e)...)
		}
	}
	return among(n.Columns(), read)
}

// among returns those of the columns that are also in the other list.
func among(columns, other []*plan.Column) []*plan.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *plan.Column) bool { return !slices.Contains(other, c) })
}

func isVolatile(e plan.Expr) bool { return plan.VolatilityOf(e) == function.Volatile }

// input builds the input of an operator that computes exprs, and returns it with
// its columns. Volatile calls are made in the rows' order, as nextval needs.
func (b *builder) input(n plan.Node, wanted demand, exprs ...plan.Expr) (source, []*plan.Column) {
	wanted.columns = columnsRead(n, wanted.columns, exprs...)
	if slices.ContainsFunc(exprs, isVolatile) {
		return b.feeding(b.build(n, wanted.columns), exprs...), wanted.columns
	}
	return b.buildFor(n, wanted), wanted.columns
}

// computed returns the source of some expressions over the rows of a node.
func (b *builder) computed(n plan.Node, wanted demand, exprs []plan.Expr) source {
	if columns, ok := asColumnsOf(n, exprs); ok {
		wanted.columns = columns
		return b.buildFor(n, wanted)
	}
	wanted.columns = nil
	input, columns := b.input(n, wanted, exprs...)
	return b.pipe(input, func() operator { return b.newProjector(exprs, columns) })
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

// exprList gathers the expressions that an operator needs, each column once.
type exprList []plan.Expr

// add returns the position of each expression in the list.
func add[E plan.Expr](list *exprList, exprs ...E) []int {
	positions := make([]int, len(exprs))
	for i, e := range exprs {
		if positions[i] = slices.Index(*list, plan.Expr(e)); positions[i] < 0 {
			positions[i], *list = len(*list), append(*list, e)
		}
	}
	return positions
}

// newBatch returns an empty batch with the types of some columns or expressions.
func newBatch[E plan.Expr](exprs []E) *vector.Batch { return vector.NewBatch(eval.TypesOf(exprs)) }
