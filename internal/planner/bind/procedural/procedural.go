// Package procedural binds what only routines and their callers have: CALL, and the assignments of PL/pgSQL.
// Each becomes a statement of one row, which has the values that its runner needs.
package procedural

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/types"
)

// Conversion binds the assignment of $1, which has one type, to a variable of another.
func Conversion(b *bind.Binder, from, to *types.Type) (*plan.Statement, error) {
	q := bind.QueriesOf(b)
	value, err := assigned(q, &plan.Param{DataType: from}, to)
	if err != nil {
		return nil, err
	}
	return q.Row([]plan.Expr{value})
}

// assigned converts a value by an assignment cast or, where there is none, by way of its text.
func assigned(q bind.Queries, value plan.Expr, to *types.Type) (plan.Expr, error) {
	if from := value.Type(); !q.Functions.CanCoerce(from, to, function.Assignment) {
		plain := to.Plain().Base()
		value = &plan.Call{Function: function.ViaText(from, plain), Args: []plan.Expr{value}, DataType: plain}
		var err error
		if value, err = q.WithPartsVerified(value); err != nil {
			return nil, err
		}
	}
	return q.Coerce(coerce.Unlocated(value), to, function.Assignment)
}

// Part binds an assignment to an element, a slice or a field of a named whole. The statement's query has just one
// expression, whose subscripts and fields lead to the part. The result is the changed whole.
func Part(b *bind.Binder, query *pg.Node, name string, whole, value plan.Expr) (*plan.Statement, error) {
	q := bind.QueriesOf(b)
	steps := query.GetSelectStmt().TargetList[0].GetResTarget().Val.GetAIndirection().GetIndirection()
	changed, err := dml.WithPart(q, name, coerce.Operand{Expr: whole}, steps,
		func(t *types.Type) (plan.Expr, error) { return assigned(q, value, t) })
	if err != nil {
		return nil, err
	}
	return q.Row([]plan.Expr{changed})
}
