package overload

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// ListType returns the type that several items share with the left side of IN, or nil.
func (r Resolver) ListType(left coerce.Operand, items []coerce.Operand) *types.Type {
	given := append([]*types.Type{left.Type()}, coerce.TypesOf(items)...)
	common, clash := r.Functions.CommonType(given)
	if len(items) < 2 || clash >= 0 || common.IsRecord() ||
		slices.ContainsFunc(given, func(t *types.Type) bool {
			return !r.Functions.CanCoerce(t, common, function.Implicit)
		}) {
		return nil
	}
	return common
}

// GroupInList tests left against those items of an IN list that share the type common.
func (r Resolver) GroupInList(
	name string, left coerce.Operand, fixed []coerce.Operand, common *types.Type, at int32,
) (plan.Expr, error) {
	test := &plan.In{List: make([]plan.Expr, len(fixed))}
	element := r.Columns.New("", common)
	equal, err := r.Operator(name, at, left, coerce.Operand{Expr: element, At: at})
	if err != nil {
		return nil, err
	}
	compare := equal.(*plan.Compare)
	test.Arg = compare.Left
	for i, item := range fixed {
		if item.Expr, err = r.Coerce(item, common, function.Implicit); err != nil {
			return nil, err
		}
		if test.List[i], err = r.Coerce(item, compare.Right.Type().Base(), function.Implicit); err != nil {
			return nil, err
		}
	}
	return build.NegatedIf(name == "<>", test), nil
}

// Quantified binds "left name ANY (array)", or ALL.
func (r Resolver) Quantified(name string, all bool, left, array coerce.Operand, at int32) (plan.Expr, error) {
	if array.Type().Is(types.Unknown) {
		candidate, err := r.pickOperator(name, []*types.Type{left.Type(), types.Unknown}, at)
		if err != nil {
			return nil, err
		}
		wanted, _, err := r.Functions.Signature(candidate, []*types.Type{left.Type(), types.Unknown})
		if err != nil {
			return nil, tree.Located(err, at)
		}
		t, err := function.ArrayTypeOf(wanted[1])
		if err != nil {
			return nil, tree.Located(err, at)
		}
		if array.Expr, err = r.Coerce(array, t, function.Implicit); err != nil {
			return nil, err
		}
	}
	if !array.Type().IsArray() {
		return nil, pgerr.New(pgerr.WrongObjectType, "op ANY/ALL (array) requires array on right side").At(at)
	}
	element := r.Columns.New("", array.Type().Elem)
	return r.Once(left.Expr, func(value plan.Expr) (plan.Expr, error) {
		test, err := r.Operator(name, at, coerce.Operand{Expr: value, At: left.At},
			coerce.Operand{Expr: element, At: array.At})
		if err != nil {
			return nil, err
		}
		if !test.Type().Is(types.Bool) {
			return nil, pgerr.New(pgerr.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean").At(at)
		}
		return build.NegatedIf(all, &plan.AnyElement{
			Array: array.Expr, Element: element, Test: build.OppositeIf(all, test),
		}), nil
	})
}
