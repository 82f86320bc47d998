package compound

import (
	"math"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Array binds ARRAY[...]. Directly under a cast to an array type, castTo is that type, and each element is cast.
func (f Forms) Array(e *pg.A_ArrayExpr, castTo *types.Type) (plan.Expr, error) {
	if castTo != nil && castTo.IsVector() {
		list, err := f.Array(e, types.ArrayOf(castTo.Elem))
		return &plan.Call{Function: construct.Vector, Args: []plan.Expr{list}, DataType: castTo}, err
	}
	elements, err := lists.MapOrFail(e.Elements, func(node *pg.Node) (coerce.Operand, error) {
		if nested := node.GetAArrayExpr(); nested != nil {
			value, err := f.Array(nested, castTo)
			return coerce.Operand{Expr: value, At: nested.Location}, err
		}
		return f.Operand(node)
	})
	if err != nil {
		return nil, err
	}
	if castTo != nil {
		each := castTo.Elem
		if slices.ContainsFunc(coerce.TypesOf(elements), (*types.Type).Stacks) {
			each = castTo
		}
		args, err := lists.MapOrFail(elements, func(element coerce.Operand) (plan.Expr, error) {
			return f.ExplicitCast(element, each, element.At)
		})
		return &plan.Call{Function: construct.Array, Args: args, DataType: castTo}, err
	}
	if len(elements) == 0 {
		return nil, pgerr.New(pgerr.IndeterminateDatatype, "cannot determine type of empty array").
			WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[].").At(e.Location)
	}
	args, t, err := f.Unify("ARRAY", elements)
	if err != nil {
		return nil, err
	}
	t, err = StackedType(t)
	return &plan.Call{Function: construct.Array, Args: args, DataType: t}, tree.Located(err, e.Location)
}

// StackedType returns the type of an array made of values of type t.
func StackedType(t *types.Type) (*types.Type, error) {
	if t.Stacks() {
		return t, nil
	}
	return function.ArrayTypeOf(t)
}

// Subscripted binds the subscripts of anything but jsonb.
func (f Forms) Subscripted(array coerce.Operand, steps []*pg.Node) (plan.Expr, error) {
	t := array.Type()
	switch {
	case t.Is(types.Hstore):
		return f.HstoreSubscript(array, steps, f.Operand)
	case t.Is(types.Name) && len(steps) == 1 && !steps[0].GetAIndices().IsSlice:
		index, err := f.Operand(steps[0].GetAIndices().Uidx)
		if err != nil {
			return nil, err
		}
		position, err := f.Coerce(index, types.Int4, function.Assignment)
		return &plan.Call{
			Function: construct.NameByte, Args: []plan.Expr{array.Expr, position}, DataType: types.Char,
		}, err
	case t.Is(types.Name):
		return nil, pgerr.Unsupported("slicing a name").At(array.At)
	case !t.IsArray() && !t.Is(types.Point):
		return nil, pgerr.New(pgerr.DatatypeMismatch,
			"cannot subscript type %s because it does not support subscripting", t).At(array.At)
	case len(steps) > types.MaxArrayDims:
		return nil, types.TooManyDims(len(steps))
	}
	call := &plan.Call{Function: construct.Subscript, Args: []plan.Expr{array.Expr}, DataType: t.Elem}
	isSlice := slices.ContainsFunc(steps, func(step *pg.Node) bool { return step.GetAIndices().IsSlice })
	switch {
	case t.Is(types.Point) && isSlice:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "slices of fixed-length arrays not implemented")
	case t.Is(types.Point):
		call.Function, call.DataType = construct.Coordinate, types.Float8
	case isSlice:
		call.Function, call.DataType = construct.Slice, coerce.BeneathDomains(t)
		if t.IsVector() {
			call.DataType = types.ArrayOf(t.Elem)
		}
	}
	for _, step := range steps {
		indices := step.GetAIndices()
		if isSlice {
			// Beside a slice, [n] means [1:n].
			omitted := int64(1)
			if indices.IsSlice {
				omitted = math.MinInt32
			}
			lower, err := f.subscript(indices.Lidx, omitted)
			if err != nil {
				return nil, err
			}
			call.Args = append(call.Args, lower)
		}
		upper, err := f.subscript(indices.Uidx, math.MaxInt32)
		if err != nil {
			return nil, err
		}
		call.Args = append(call.Args, upper)
	}
	return call, nil
}

func (f Forms) subscript(node *pg.Node, omitted int64) (plan.Expr, error) {
	if node == nil {
		return build.IntConst(omitted), nil
	}
	index, err := f.Operand(node)
	if err != nil {
		return nil, err
	}
	if !f.Functions.CanCoerce(index.Type(), types.Int4, function.Assignment) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "array subscript must have type integer").At(index.At)
	}
	return f.Coerce(index, types.Int4, function.Assignment)
}
