package rules

import (
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// compare brings a comparison to the form that storage and the estimator read,
// with a bare column on the left and a constant on the right:
//
//	timestamp '1995-01-01' > d::timestamp   =>   d < date '1995-01-01'
func (f *folder) compare(c *plan.Compare) plan.Expr {
	op, left, right := c.Op, withoutWidening(c.Left), withoutWidening(c.Right)
	if isInvariant(left) && !isInvariant(right) {
		op, left, right = op.Flipped(), right, left
	}
	if op != c.Op || left != c.Left || right != c.Right {
		c = &plan.Compare{Op: op, Left: left, Right: right}
	}
	constant, ok := right.(*plan.Const)
	switch {
	case op.Strict() && (isNullConst(left) || isNullConst(right)):
		return plan.NullConst(types.Bool)
	case !ok:
		return c
	case constant.Value.Null:
		return f.truthTest(isNull(left), op == types.NotDistinct)
	case is[*plan.Const](left):
		return f.compute(c)
	case constant.DataType.Is(types.Bool) && (op == types.Equal || op == types.NotEqual):
		return f.truthTest(left, constant.Value.Bool() == (op == types.Equal))
	case constant.DataType.Is(types.Timestamp):
		return compareDays(c, constant.Value.Word)
	}
	return c
}

func isInvariant(e plan.Expr) bool { return is[*plan.Const](e) || is[*plan.Param](e) }

// withoutWidening drops the casts that change neither a value nor its order, as from int4 to int8 or varchar to text.
func withoutWidening(e plan.Expr) plan.Expr {
	for {
		arg, ok := asRelabel(e)
		if !ok || !orderAlike(arg.Type(), e.Type()) {
			return e
		}
		e = arg
	}
}

func orderAlike(a, b *types.Type) bool {
	isPlainString := func(t *types.Type) bool { return t.Category == types.CategoryString && !t.HasKey() }
	return (a.Is(b) && !a.IsRecord()) || (a.IsInteger() && b.IsInteger()) ||
		(a.Rep == types.RepFloat && b.Rep == types.RepFloat) || (isPlainString(a) && isPlainString(b))
}

// compareDays compares a date itself, where it was cast to be compared with a timestamp.
func compareDays(c *plan.Compare, timestamp int64) plan.Expr {
	cast, ok := c.Left.(*plan.Call)
	if !ok || cast.Function.Kind != function.Conversion ||
		!cast.Args[0].Type().Is(types.Date) || !datetime.IsFinite(timestamp) {
		return c
	}
	op, day := c.Op, timestamp/datetime.Day
	if timestamp%datetime.Day != 0 {
		if timestamp < 0 {
			day--
		}
		switch op {
		case types.Less, types.LessOrEqual:
			op = types.LessOrEqual
		case types.Greater, types.GreaterOrEqual:
			op = types.Greater
		default:
			return c
		}
	}
	return &plan.Compare{
		Op: op, Left: cast.Args[0], Right: &plan.Const{Value: types.IntValue(day), DataType: types.Date},
	}
}

func (f *folder) in(in *plan.In) plan.Expr {
	arg := withoutWidening(in.Arg)
	switch {
	case len(in.List) == 1:
		return f.compare(&plan.Compare{Op: types.Equal, Left: arg, Right: in.List[0]})
	case is[*plan.Const](arg) && allConst(in.List):
		return f.compute(in)
	case arg != in.Arg:
		return &plan.In{Arg: arg, List: in.List}
	}
	return in
}

// anyElement turns x = ANY ('{1,2}') into x IN (1, 2).
func (f *folder) anyElement(e *plan.AnyElement) plan.Expr {
	constant, ok := e.Array.(*plan.Const)
	if !ok {
		return e
	}
	if constant.Value.Null {
		return plan.NullConst(types.Bool)
	}
	var array types.Array
	array.Decode(constant.Value)
	if len(array.Elems) == 0 {
		return plan.BoolConst(false)
	}
	test, ok := e.Test.(*plan.Compare)
	if !ok || test.Op != types.Equal || test.Right != plan.Expr(e.Element) || setOf(e.Element).isReadBy(test.Left) {
		return f.computeIfClosed(e)
	}
	return f.in(&plan.In{Arg: test.Left, List: mapEach(array.Elems, func(value types.Value) plan.Expr {
		return &plan.Const{Value: value, DataType: e.Element.DataType}
	})})
}
