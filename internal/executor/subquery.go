package executor

import (
	"slices"
	"strings"
	"sync"

	"qserver/internal/eval"
	"qserver/internal/executor/join"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// subplan is a query that one worker runs again for each outer row. It is built
// once, and keeps its buffers and the join tables that do not depend on that row.
type subplan struct {
	outer *eval.Outer
	rows  *pipeline.Cursor
}

func (b *builder) newSubplan(outer []*plan.Column, build func(*builder) pipeline.Source) *subplan {
	inner := b.scoped(eval.NewOuter(outer))
	inner.Workers, inner.Repeated = 1, true
	return &subplan{outer: inner.Eval.Outer, rows: inner.NewCursor(build(inner))}
}

// restart begins a run for one row of the outer columns.
func (p *subplan) restart(outer *vector.Batch, row int) {
	p.rows.Rewind()
	p.outer.Bind(outer.Columns, row)
}

// Compile implements eval.Subqueries.
func (b *builder) Compile(e *plan.Subquery, columns []*plan.Column, out *vector.Vector) eval.BatchFunc {
	varies := b.readsVaryingRows(&plan.Filter{Input: plan.OneRow(), Condition: e})
	switch {
	case varies:
	case len(columns) == 0:
		return b.closedValue(e, out)
	case e.Kind == plan.AnySubquery && len(plan.OuterColumns(e.Query)) == 0:
		return b.closedAny(e, columns)
	}
	c := &correlated{builder: b, expr: e, out: out, memory: b.Run.Account.Reserve()}
	c.subplan = b.newSubplan(columns, func(inner *builder) pipeline.Source { return inner.subqueryRows(e) })
	if !varies && !pipeline.IsVolatile(e) {
		c.known = map[string]types.Value{}
	}
	return c.eval
}

// subqueryRows returns the source of a subquery's Value for each of its rows.
func (b *builder) subqueryRows(e *plan.Subquery) pipeline.Source {
	b = b.withMayStop(e.Kind != plan.ArraySubquery)
	if e.Kind == plan.ExistsSubquery {
		return b.build(e.Query, nil)
	}
	return b.computed(e.Query, pipeline.Demand{}, []plan.Expr{e.Value})
}

// closedQuery is the outcome of a subquery that reads nothing from outside. The
// first worker to need it runs it, on all cores, and the others wait.
type closedQuery struct {
	once  sync.Once
	err   error
	value types.Value
	set   *join.Set
}

func (b *builder) runOnce(e *plan.Subquery, compute func(*builder, *closedQuery) error) *closedQuery {
	stored, _ := b.execution.closedQueries.LoadOrStore(e, &closedQuery{})
	query := stored.(*closedQuery)
	query.once.Do(func() {
		alone := b.scoped(nil)
		alone.Workers, alone.Repeated = b.Run.Workers, false
		query.err = b.Run.Protect(func() error { return compute(alone, query) })
	})
	return query
}

func (b *builder) closedValue(e *plan.Subquery, out *vector.Vector) eval.BatchFunc {
	var query *closedQuery
	repeated := vector.New(e.DataType)
	return func(in *vector.Batch) (*vector.Vector, error) {
		if query == nil {
			query = b.runOnce(e, func(alone *builder, query *closedQuery) (err error) {
				query.value, err = alone.reduce(e, alone.NewCursor(alone.subqueryRows(e)))
				return err
			})
		}
		if repeated.Len() < in.Rows {
			repeated.BorrowConstant(query.value, in.Rows)
		}
		out.Slice(repeated, 0, in.Rows)
		return out, query.err
	}
}

// closedAny computes ANY as the mark of a join with the batches that it is given.
func (b *builder) closedAny(e *plan.Subquery, columns []*plan.Column) eval.BatchFunc {
	var test eval.BatchFunc
	return func(in *vector.Batch) (*vector.Vector, error) {
		if test == nil {
			query := b.runOnce(e, func(alone *builder, query *closedQuery) (err error) {
				query.set, err = join.NewSet(&alone.Scope, e, columns)
				return err
			})
			if query.err != nil {
				return nil, query.err
			}
			test = query.set.NewTest()
		}
		return test(in)
	}
}

// correlated runs a subquery for each row, or for each different row if it has known.
type correlated struct {
	*builder
	expr    *plan.Subquery
	subplan *subplan
	out     *vector.Vector
	// known has results by their outer values, which must be identical and not just equal.
	known  map[string]types.Value
	bytes  int
	key    []byte
	memory memory.Reservation
}

func (c *correlated) eval(in *vector.Batch) (*vector.Vector, error) {
	c.out.Reset(in.Rows)
	for row := range in.Rows {
		value, err := c.valueFor(in, row)
		if err != nil {
			return nil, err
		}
		c.out.Set(row, value)
	}
	return c.out, nil
}

func (c *correlated) valueFor(in *vector.Batch, row int) (types.Value, error) {
	// Few results could be kept by keys so long, and making the key may cost more than the subquery.
	const longestKey = 64 << 10
	c.key = c.key[:0]
	isKeyed := c.known != nil
	for _, column := range in.Columns {
		value := column.Value(row)
		isKeyed = isKeyed && len(value.Bytes) <= longestKey
		if isKeyed {
			c.key = types.AppendPacked(c.key, value)
		}
	}
	if value, ok := c.known[string(c.key)]; ok && isKeyed {
		return value, nil
	}
	c.subplan.restart(in, row)
	value, err := c.reduce(c.expr, c.subplan.rows)
	if err == nil && isKeyed {
		c.remember(value)
	}
	return value, err
}

// remember keeps the result for key. When the results take too much memory, it starts afresh.
func (c *correlated) remember(value types.Value) {
	const mostBytes, entryBytes = 8 << 20, 96
	c.known[string(c.key)] = value
	if c.bytes += entryBytes + len(c.key) + len(value.Bytes); c.bytes > mostBytes || c.memory.Resize(c.bytes) != nil {
		clear(c.known)
		c.bytes = 0
		c.memory.Release()
	}
}

// reduce reads as many of a subquery's rows as it takes to give its value, which has bytes of its own.
func (b *builder) reduce(e *plan.Subquery, rows *pipeline.Cursor) (types.Value, error) {
	defer rows.End()
	switch e.Kind {
	case plan.ExistsSubquery:
		batch, err := rows.Next()
		return types.BoolValue(batch != nil), err
	case plan.ScalarSubquery:
		return onlyValue(rows)
	case plan.AnySubquery:
		return anyTrue(rows)
	default:
		return b.arrayOf(rows, e.Value.Type())
	}
}

func onlyValue(rows *pipeline.Cursor) (types.Value, error) {
	batch, err := rows.Next()
	if batch == nil {
		return types.Null(), err
	}
	value := batch.Columns[0].Value(0)
	value.Bytes = strings.Clone(value.Bytes)
	if batch.Rows == 1 {
		if batch, err = rows.Next(); batch == nil {
			return value, err
		}
	}
	return value, join.ErrManyRows
}

func anyTrue(rows *pipeline.Cursor) (types.Value, error) {
	result := types.BoolValue(false)
	for {
		batch, err := rows.Next()
		if batch == nil {
			return result, err
		}
		for row := range batch.Rows {
			switch test := batch.Columns[0].Value(row); {
			case test.Bool():
				return test, nil
			case test.Null:
				result = test
			}
		}
	}
}

func (b *builder) arrayOf(rows *pipeline.Cursor, t *types.Type) (types.Value, error) {
	held := b.Run.Account.Reserve()
	defer held.Release()
	const valueBytes = 48
	values := vector.New(t)
	err := b.Run.Each(pipeline.FirstWorker, rows, func(batch *vector.Batch) error {
		values.Append(batch.Columns[0])
		return held.Resize(2*values.Size() + valueBytes*values.Len())
	})
	if err != nil {
		return types.Value{}, err
	}
	elements := make([]types.Value, values.Len())
	for i := range elements {
		elements[i] = values.Value(i)
	}
	if t.Stacks() && len(elements) > 0 {
		return stack(elements)
	}
	return types.ListOf(elements).Value(), nil
}

// stack makes arrays of one shape into an array of one more dimension.
func stack(arrays []types.Value) (types.Value, error) {
	var stacked, part types.Array
	var elements []byte
	for i, value := range arrays {
		if value.Null {
			return value, pgerr.New(pgerr.NullValueNotAllowed, "cannot accumulate null arrays")
		}
		var packed string
		part.Dims, packed = types.CutDims(part.Dims[:0], value)
		switch {
		case i > 0 && !slices.Equal(part.Dims, stacked.Dims[1:]):
			return value, pgerr.New(pgerr.ArraySubscriptError, "cannot accumulate arrays of different dimensionality")
		case len(part.Dims) == 0:
			return value, pgerr.New(pgerr.ArraySubscriptError, "cannot accumulate empty arrays")
		case len(part.Dims) == types.MaxArrayDims:
			return value, types.TooManyDims(types.MaxArrayDims + 1)
		case i == 0:
			stacked.Dims = append([]types.Dim{{Lower: 1, Length: int32(len(arrays))}}, part.Dims...)
		}
		elements = append(elements, packed...)
	}
	return types.TextValue(types.AsText(append(stacked.AppendTo(nil), elements...))), nil
}
