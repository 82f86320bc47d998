// Package inline makes the value of a call from the bound body of a function in LANGUAGE sql.
package inline

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Applied gives a function's parameters their values.
func Applied(
	r overload.Resolver, f *catalog.Function, inputs []*plan.Column, args []plan.Expr, value plan.Expr,
) (plan.Expr, error) {
	parameters := inputs
	if query, ok := value.(*plan.Subquery); ok && plan.VolatilityOf(query) == function.Volatile {
		// A subquery that reads nothing of its row would run only once.
		clock, err := r.CallBuiltin("clock_timestamp", tree.Nowhere)
		if err != nil {
			return nil, err
		}
		moment := r.Columns.New("", clock.Type())
		query.Query = build.Filtered(query.Query, &plan.Not{Arg: &plan.IsNull{Arg: moment}})
		parameters, args = append(slices.Clip(parameters), moment), append(args, clock)
	}
	if f.Strict && len(inputs) > 0 {
		var given []plan.Expr
		for _, parameter := range inputs {
			given = append(given, &plan.Not{Arg: &plan.IsNull{Arg: parameter}})
		}
		value = build.OnlyIf(plan.AllOf(given...), value)
	}
	for i, parameter := range slices.Backward(parameters) {
		value = &plan.Let{Column: parameter, Value: args[i], Body: value}
	}
	return value, nil
}

// FirstValue returns a value for the first of some rows, with no subquery if they are just a select list.
func FirstValue(b build.Builder, rows plan.Node, value plan.Expr) plan.Expr {
	input, bare := rows, value
	if project, ok := rows.(*plan.Project); ok {
		input = project.Input
		for _, each := range slices.Backward(project.Assignments) {
			if each.Value != plan.Expr(each.Column) {
				bare = &plan.Let{Column: each.Column, Value: each.Value, Body: bare}
			}
		}
	}
	if values, ok := input.(*plan.Values); ok && len(values.Rows) == 1 && len(values.Output) == 0 &&
		!plan.Contains(bare, build.IsSubquery) {
		return bare
	}
	return b.Scalar(FirstRow(rows), value)
}

// FirstRow keeps only the first of some rows.
func FirstRow(rows plan.Node) plan.Node {
	return &plan.Limit{Input: rows, Count: &plan.Const{Value: types.IntValue(1), DataType: types.Int8}}
}

// Field is an output of a function's query.
type Field struct {
	coerce.Operand
	Name string
}

// Mismatch is the error for a body that does not give its function's result.
func Mismatch(result *types.Type, detail string, args ...any) error {
	return pgerr.New(pgerr.InvalidFunctionDefinition, "return type mismatch in function declared to return %s", result).
		WithDetail(detail, args...)
}

// Returned converts a row of a function's query to its result.
func Returned(r overload.Resolver, outputs []Field, result *types.Type) (plan.Expr, error) {
	mismatch := func(detail string, args ...any) (plan.Expr, error) {
		return nil, Mismatch(result, detail, args...)
	}
	fits := func(out Field, t *types.Type) bool {
		return r.Functions.CanCoerce(out.Type(), t, function.Assignment)
	}
	// A domain over a composite type cannot be given field by field.
	isRow := result.IsRecord() && result.Domain == nil
	switch {
	case len(outputs) == 1 && fits(outputs[0], result):
		value, err := r.Coerce(outputs[0].Operand, result, function.Assignment)
		if err != nil || result.IsRecord() {
			return value, err
		}
		return build.Relabel(value, result), nil
	case !isRow && len(outputs) != 1:
		return mismatch("Final statement must return exactly one column.")
	case !isRow:
		return mismatch("Actual return type is %s.", outputs[0].Type())
	}
	row, fields := &plan.Call{Function: construct.Row}, make([]types.Field, len(outputs))
	for i, out := range outputs {
		row.Args, fields[i] = append(row.Args, out.Expr), types.Field{Name: out.Name, Type: out.Type()}
		switch {
		case result.Fields == nil:
		case i == len(result.Fields):
			return mismatch("Final statement returns too many columns.")
		case !fits(out, result.Fields[i].Type):
			return mismatch("Final statement returns %s instead of %s at column %d.",
				out.Type(), result.Fields[i].Type, i+1)
		}
	}
	if len(fields) < len(result.Fields) {
		return mismatch("Final statement returns too few columns.")
	}
	row.DataType = types.RecordOf(fields)
	converted, err := r.Coerce(coerce.Unlocated(row), result, function.Assignment)
	if err != nil || result.Fields == nil {
		return converted, err
	}
	return &plan.Call{Function: construct.Row, Args: plan.Args(converted), DataType: result}, nil
}
