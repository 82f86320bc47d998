package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

func (b *Binder) row(e *pg.RowExpr, s *scope) (plan.Expr, error) {
	values, err := b.spreadOperands(e.Args, s)
	if err != nil {
		return nil, err
	}
	fields := make([]target, len(values))
	for i, value := range values {
		if value.Expr, err = b.known(value); err != nil {
			return nil, err
		}
		fields[i] = target{value, numbered("f", i)}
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

func isRowConstructor(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Function == construct.Row
}

func fieldOf(record plan.Expr, index int) plan.Expr {
	if isRowConstructor(record) {
		return plan.Args(record)[index]
	}
	return &plan.Call{Function: construct.Field, Args: []plan.Expr{record, intConst(int64(index))}, DataType: record.Type().Fields[index].Type}
}

func selectField(record operand, name string) (plan.Expr, error) {
	t := record.Type()
	if !t.IsRecord() {
		return nil, pgerr.New(pgerr.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type", name, t).At(record.at)
	}
	index := slices.IndexFunc(t.Fields, func(f types.Field) bool { return f.Name == name })
	if index < 0 {
		return nil, pgerr.New(pgerr.UndefinedColumn, "could not identify column \"%s\" in record data type", name).At(record.at)
	}
	return fieldOf(record.Expr, index), nil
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
		targets[i] = target{operand{fieldOf(plan.CloneExpr(record, &b.columns), i), start(e.Arg)}, field.Name}
	}
	return targets, nil
}

// compareRows binds two row constructors and compares them field by field.
func (b *Binder) compareRows(left, right *pg.RowExpr, s *scope, at int32, compare func(left, right []operand) (plan.Expr, error)) (plan.Expr, error) {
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

// compareFields applies an operator to two rows of the same length.
func (b *Binder) compareFields(name string, left, right []operand, at int32) (plan.Expr, error) {
	if len(left) == 0 {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot compare rows of zero length").At(at)
	}
	terms := make([]plan.Expr, len(left))
	for i := range left {
		var err error
		if terms[i], err = b.operator(name, at, left[i], right[i]); err != nil {
			return nil, err
		}
		if !terms[i].Type().Is(types.Bool) {
			return nil, pgerr.New(pgerr.DatatypeMismatch, "row comparison operator must yield type boolean, not type %s", terms[i].Type()).At(at)
		}
	}
	first, isComparison := terms[0].(*plan.Compare)
	switch {
	case slices.ContainsFunc(terms, returnsSet):
		return nil, pgerr.New(pgerr.DatatypeMismatch, "row comparison operator must not return a set").At(at)
	case len(terms) == 1:
		return terms[0], nil
	case !isComparison:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "could not determine interpretation of row comparison operator %s", name).
			WithHint("Row comparison operators must be associated with btree operator families.").At(at)
	case first.Op == types.Equal:
		return plan.AllOf(terms...), nil
	case first.Op == types.NotEqual:
		return plan.AnyOf(terms...), nil
	}
	return b.firstUnequalDecides(terms), nil
}

// firstUnequalDecides orders two rows by the first pair of fields that is not
// known to be equal, so a NULL in that pair gives NULL.
func (b *Binder) firstUnequalDecides(pairs []plan.Expr) plan.Expr {
	last := len(pairs) - 1
	ordered := &plan.Case{Else: pairs[last], DataType: types.Bool}
	for i, pair := range pairs[:last] {
		if compare := pair.(*plan.Compare); plan.VolatilityOf(pair) == function.Volatile {
			// The sides are read twice, and must be computed once.
			left, right := b.columns.New("", compare.Left.Type()), b.columns.New("", compare.Right.Type())
			rest := b.firstUnequalDecides(slices.Concat([]plan.Expr{&plan.Compare{Op: compare.Op, Left: left, Right: right}}, pairs[i+1:]))
			if ordered.Else = (&plan.Let{Column: left, Value: compare.Left, Body: &plan.Let{Column: right, Value: compare.Right, Body: rest}}); i == 0 {
				return ordered.Else
			}
			break
		}
		again := plan.CloneExpr(pair, &b.columns).(*plan.Compare)
		equal := &plan.Compare{Op: types.Equal, Left: again.Left, Right: again.Right}
		decides := &plan.Compare{Op: types.Distinct, Left: equal, Right: plan.BoolConst(true)}
		ordered.Branches = append(ordered.Branches, plan.Branch{When: decides, Then: pair})
	}
	return ordered
}
