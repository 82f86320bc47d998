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
//
// Rows whose values turn out wide are computed a few at a time: see meter.
package eval

import (
	"context"
	"errors"
	"slices"

	"qserver/internal/function"
	"qserver/internal/lists"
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
	// out is an empty vector to write the results to.
	Compile(subquery *plan.Subquery, columns []*plan.Column, out *vector.Vector) BatchFunc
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
	defer catchError(&err)
	return (&Context{Function: fc, Params: params}).Value(e)
}

// Fold is Constant for a value that will be kept in a plan. It reports false, and does not make it, if that is large.
func Fold(e plan.Expr, fc *function.Context) (value types.Value, isSmall bool, err error) {
	defer catchError(&err)
	value, err = (&meter{context: &Context{Function: fc}, divisible: true}).value(e)
	if errors.Is(err, errTooWide) {
		return value, false, nil
	}
	return value, true, err
}

func catchError(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *pgerr.Error:
		*err = cause
	default:
		panic(cause)
	}
}

// Value computes an expression that reads no column but outer ones.
func (c *Context) Value(e plan.Expr) (types.Value, error) {
	if literal, ok := e.(*plan.Const); ok {
		return literal.Value, nil
	}
	if param, ok := e.(*plan.Param); ok && param.Index < len(c.Params) {
		return c.Params[param.Index], nil
	}
	return (&meter{context: c}).value(e)
}

func (m *meter) value(e plan.Expr) (_ types.Value, err error) {
	defer m.release()
	defer m.catch(&err)
	result, err := newHoistedCompiler(m, nil).operation(e).eval(oneRow, vector.AllRows(1))
	if err != nil {
		return types.Value{}, err
	}
	return result.Value(0), nil
}

// Values is Value for each of a list.
func (c *Context) Values(exprs []plan.Expr) ([]types.Value, error) {
	return lists.MapOrFail(exprs, c.Value)
}

var oneRow = &vector.Batch{Rows: 1}

// cancelled returns the error of a statement that was cancelled.
func (c *Context) cancelled() error {
	if c.Function == nil || c.Function.Ctx == nil || c.Function.Ctx.Err() == nil {
		return nil
	}
	return context.Cause(c.Function.Ctx)
}
