package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

func (b *Binder) row(e *pg.RowExpr, s *scope) (plan.Expr, error) {
	values, err := b.spreadOperands(e.Args, s)
	if err != nil {
		return nil, err
	}
	fields := make([]target, len(values))
	for i, value := range values {
		if value.Expr, err = b.coercer().Known(value); err != nil {
			return nil, err
		}
		fields[i] = target{value, tree.Numbered("f", i)}
	}
	return recordOf(fields), nil
}

func recordOf(values []target) plan.Expr {
	args, fields := make([]plan.Expr, len(values)), make([]types.Field, len(values))
	for i, value := range values {
		args[i], fields[i] = value.Expr, types.Field{Name: value.name, Type: value.Type()}
	}
	return &plan.Call{Function: construct.Row, Args: args, DataType: types.RecordOf(fields)}
}

// expandFields binds (record).*.
func (b *Binder) expandFields(e *pg.A_Indirection, s *scope) ([]target, error) {
	record, err := b.indirection(e.Arg, e.Indirection[:len(e.Indirection)-1], s)
	if err != nil {
		return nil, err
	}
	if !record.Type().IsRecord() {
		return nil, pgerr.New(pgerr.WrongObjectType, "type %s is not composite", record.Type())
	}
	targets := make([]target, len(record.Type().Fields))
	for i, field := range record.Type().Fields {
		targets[i] = target{
			operand{
				Expr: build.SelectedField(plan.CloneExpr(record, &b.columns), i), At: tree.Start(e.Arg),
			}, field.Name,
		}
	}
	return targets, nil
}

// compareRows binds two row constructors and compares them field by field.
func (b *Binder) compareRows(
	left, right *pg.RowExpr, s *scope, at int32, compare func(left, right []operand) (plan.Expr, error),
) (plan.Expr, error) {
	leftFields, err := b.spreadOperands(left.Args, s)
	if err != nil {
		return nil, err
	}
	rightFields, err := b.spreadOperands(right.Args, s)
	if err != nil {
		return nil, err
	}
	if len(leftFields) != len(rightFields) {
		return nil, pgerr.New(pgerr.SyntaxError, "unequal number of entries in row expressions").At(at)
	}
	return compare(leftFields, rightFields)
}
