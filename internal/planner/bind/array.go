package bind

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

// array binds ARRAY[...]. Directly under a cast to an array type, castTo is that type, and each element is cast.
func (b *Binder) array(e *pg.A_ArrayExpr, s *scope, castTo *types.Type) (plan.Expr, error) {
	if castTo != nil && castTo.IsVector() {
		list, err := b.array(e, s, types.ArrayOf(castTo.Elem))
		return &plan.Call{Function: construct.Vector, Args: []plan.Expr{list}, DataType: castTo}, err
	}
	elements, err := lists.MapOrFail(e.Elements, func(node *pg.Node) (operand, error) {
		if nested := node.GetAArrayExpr(); nested != nil {
			value, err := b.array(nested, s, castTo)
			return operand{Expr: value, At: nested.Location}, err
		}
		return b.operand(node, s)
	})
	if err != nil {
		return nil, err
	}
	if castTo != nil {
		each := castTo.Elem
		if slices.ContainsFunc(coerce.TypesOf(elements), (*types.Type).Stacks) {
			each = castTo
		}
		args, err := lists.MapOrFail(elements, func(element operand) (plan.Expr, error) {
			return b.coercer().ExplicitCast(element, each, element.At)
		})
		return &plan.Call{Function: construct.Array, Args: args, DataType: castTo}, err
	}
	if len(elements) == 0 {
		return nil, pgerr.New(pgerr.IndeterminateDatatype, "cannot determine type of empty array").
			WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[].").At(e.Location)
	}
	args, t, err := b.coercer().Unify("ARRAY", elements)
	if err != nil {
		return nil, err
	}
	t, err = stackedType(t)
	return &plan.Call{Function: construct.Array, Args: args, DataType: t}, tree.Located(err, e.Location)
}

// stackedType returns the type of an array made of values of type t.
func stackedType(t *types.Type) (*types.Type, error) {
	if t.Stacks() {
		return t, nil
	}
	return function.ArrayTypeOf(t)
}

// indirection binds a value followed by field names and subscripts.
func (b *Binder) indirection(base *pg.Node, steps []*pg.Node, s *scope) (plan.Expr, error) {
	value, err := b.operand(base, s)
	for err == nil && len(steps) > 0 {
		subscripts := tree.LeadingSubscripts(steps)
		switch {
		case subscripts > 0:
			value.Expr, err = b.subscripted(value, steps[:subscripts], s)
		case steps[0].GetAStar() != nil:
			err = pgerr.New(pgerr.FeatureNotSupported, "row expansion via \"*\" is not supported here").At(value.At)
		default:
			value.Expr, err = b.fieldOrCall(value, steps[0].GetString_().Sval, s)
		}
		steps = steps[max(subscripts, 1):]
	}
	return value.Expr, err
}

func (b *Binder) subscripted(array operand, steps []*pg.Node, s *scope) (plan.Expr, error) {
	t := array.Type()
	switch {
	case t.Is(types.JSONB):
		return b.json(s).Subscripts(array, steps)
	case t.Is(types.Hstore):
		bindKey := func(node *pg.Node) (operand, error) { return b.operand(node, s) }
		return b.coercer().HstoreSubscript(array, steps, bindKey)
	case t.Is(types.Name) && len(steps) == 1 && !steps[0].GetAIndices().IsSlice:
		index, err := b.operand(steps[0].GetAIndices().Uidx, s)
		if err != nil {
			return nil, err
		}
		position, err := b.coercer().Coerce(index, types.Int4, function.Assignment)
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
			lower, err := b.subscript(indices.Lidx, omitted, s)
			if err != nil {
				return nil, err
			}
			call.Args = append(call.Args, lower)
		}
		upper, err := b.subscript(indices.Uidx, math.MaxInt32, s)
		if err != nil {
			return nil, err
		}
		call.Args = append(call.Args, upper)
	}
	return call, nil
}

func (b *Binder) subscript(node *pg.Node, omitted int64, s *scope) (plan.Expr, error) {
	if node == nil {
		return build.IntConst(omitted), nil
	}
	index, err := b.operand(node, s)
	if err != nil {
		return nil, err
	}
	if !b.Functions.CanCoerce(index.Type(), types.Int4, function.Assignment) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "array subscript must have type integer").At(index.At)
	}
	return b.coercer().Coerce(index, types.Int4, function.Assignment)
}
