// Package eval computes expressions over batches.
//
// An expression is compiled, for one goroutine, into a tree of nodes that each
// own their output vector, so evaluating allocates nothing. A node is given a
// batch and a list of its rows, and computes just those: that is how CASE,
// COALESCE, AND and OR keep a branch from the rows that do not reach it. A
// condition has a second form, which narrows the list and makes no booleans.
//
// A subtree that reads no column is computed once, when a row first reaches it.
// One that reads a single string column is computed once for each dictionary.
package eval

import (
	"context"
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Context is what expressions read besides their batch.
type Context struct {
	Function *function.Context
	Params   []types.Value
	// Outer has the columns of the enclosing queries, or is nil.
	Outer *Outer
	// Subqueries runs the queries inside expressions. Without it they fail.
	Subqueries Subqueries
}

// Subqueries is the executor, as expressions see it.
type Subqueries interface {
	// Compile prepares a subquery for one goroutine. The batches that it will be
	// given have the listed columns, which are all that the subquery reads from outside.
	Compile(subquery *plan.Subquery, columns []*plan.Column) BatchFunc
}

// BatchFunc computes a value for each row of a batch. The result is good until the next call.
type BatchFunc func(in *vector.Batch) (*vector.Vector, error)

// Outer holds the columns that a subplan reads from the queries around it, which
// are constants to it until it is run again.
type Outer struct {
	columns []*plan.Column
	values  []types.Value
	binds   int
}

// NewOuter returns a row of the given columns.
func NewOuter(columns []*plan.Column) *Outer {
	return &Outer{columns: columns, values: make([]types.Value, len(columns))}
}

// Bind takes the values from a row of some vectors, which must stay as they are until the next call.
func (o *Outer) Bind(columns []*vector.Vector, row int) {
	for i, column := range columns {
		o.values[i] = column.Value(row)
	}
	o.binds++
}

// version returns a number that changes whenever any of the values may have.
func (o *Outer) version() int {
	if o == nil {
		return 0
	}
	return o.binds
}

func (o *Outer) find(column *plan.Column) *types.Value {
	if o == nil {
		return nil
	}
	if i := slices.Index(o.columns, column); i >= 0 {
		return &o.values[i]
	}
	return nil
}

// Constant computes an expression that reads no column and has no subquery.
func Constant(e plan.Expr, fc *function.Context, params []types.Value) (value types.Value, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *pgerr.Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	return (&Context{Function: fc, Params: params}).Value(e)
}

// Value computes an expression that reads no column but outer ones.
func (c *Context) Value(e plan.Expr) (types.Value, error) {
	if literal, ok := e.(*plan.Const); ok {
		return literal.Value, nil
	}
	if param, ok := e.(*plan.Param); ok && param.Index < len(c.Params) {
		return c.Params[param.Index], nil
	}
	result, err := (&compiler{Context: c, hoisted: true}).operation(e).eval(oneRow, vector.AllRows(1))
	if err != nil {
		return types.Value{}, err
	}
	return result.Value(0), nil
}

// Values is Value for each of a list.
func (c *Context) Values(exprs []plan.Expr) (values []types.Value, err error) {
	values = make([]types.Value, len(exprs))
	for i, e := range exprs {
		if values[i], err = c.Value(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

var oneRow = &vector.Batch{Rows: 1}

// cancelled returns the error of a statement that was cancelled.
func (c *Context) cancelled() error {
	if c.Function == nil || c.Function.Ctx == nil || c.Function.Ctx.Err() == nil {
		return nil
	}
	return context.Cause(c.Function.Ctx)
}

// Projection computes a list of expressions. What they have in common is computed once.
type Projection struct {
	// shared are the common subexpressions. Each becomes a further column of extended.
	shared   []node
	picker   vector.Picker
	extended vector.Batch
	outputs  []node
	out      vector.Batch
}

// NewProjection compiles expressions over batches that have the given columns.
func (c *Context) NewProjection(exprs []plan.Expr, columns []*plan.Column) *Projection {
	shared, exprs := shareCommon(exprs, newCompiler(c, columns))
	compiler := newCompiler(c, slices.Concat(columns, plan.Assigned(shared)))
	p := &Projection{outputs: compiler.values(exprs), out: vector.Batch{Columns: make([]*vector.Vector, len(exprs))}}
	for _, common := range shared {
		p.shared = append(p.shared, compiler.value(common.Value))
	}
	return p
}

// Eval returns a column for each expression. They may be views, or columns of
// in, and are good until the next call.
func (p *Projection) Eval(in *vector.Batch) (*vector.Batch, error) {
	return p.EvalRows(in, vector.AllRows(in.Rows))
}

// EvalRows is Eval for some of the rows, of which there is at least one, in ascending order.
func (p *Projection) EvalRows(in *vector.Batch, rows []int32) (*vector.Batch, error) {
	if len(p.shared) > 0 {
		var err error
		if in, err = p.extend(in, rows); err != nil {
			return nil, err
		}
		rows = vector.AllRows(len(rows))
	}
	p.out.Rows = len(rows)
	return &p.out, evalAll(p.outputs, in, rows, p.out.Columns)
}

// extend returns the given rows with the common subexpressions as further columns.
func (p *Projection) extend(in *vector.Batch, rows []int32) (*vector.Batch, error) {
	in = p.picker.Select(in, rows)
	p.extended.Rows, p.extended.Columns = in.Rows, append(p.extended.Columns[:0], in.Columns...)
	for _, common := range p.shared {
		column, err := common.eval(&p.extended, vector.AllRows(in.Rows))
		if err != nil {
			return nil, err
		}
		p.extended.Columns = append(p.extended.Columns, column)
	}
	return &p.extended, nil
}

// Predicate picks the rows for which a condition is true.
type Predicate struct{ root selector }

// NewPredicate compiles a condition over batches that have the given columns.
func (c *Context) NewPredicate(condition plan.Expr, columns []*plan.Column) *Predicate {
	return &Predicate{root: newCompiler(c, columns).condition(condition, true)}
}

// Select returns the rows that pass, in order. The list is good until the next call, and must not be changed.
func (p *Predicate) Select(in *vector.Batch) ([]int32, error) {
	if in.Rows == 0 {
		return nil, nil
	}
	return p.root.choose(in, vector.AllRows(in.Rows))
}
