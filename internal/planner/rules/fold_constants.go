package rules

import (
	"slices"

	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// foldConstants computes the immutable calls of constants, and drops the
// branches that constants decide:
//
//	d < date '1998-12-01' - 90 AND (true OR p)   =>   d < date '1998-09-02'
//
// Stable calls stay, since a plan outlives its statement. A call that fails is
// left as it is, because the column that it computes may yet prove unused. So
// is one whose value is large, because no budget counts what plans hold.
func foldConstants(c *Context, root plan.Node) plan.Node {
	f := folder{Context: c}
	root = f.query(root)
	if f.failures > 0 {
		c.has |= failedConstants
	}
	return root
}

// raiseFailedConstant reports a failing constant that has outlasted folding and
// pruning. So, as in PostgreSQL, CASE WHEN x THEN 1/0 END fails even for no
// rows, and CASE WHEN false THEN 1/0 END does not.
func raiseFailedConstant(c *Context, root plan.Node) plan.Node {
	f := folder{Context: c}
	f.query(root)
	c.err = f.firstFailure
	return root
}

type folder struct {
	*Context
	failures     int
	firstFailure error
}

func (f *folder) query(root plan.Node) plan.Node {
	expr, condition := f.expr, f.condition
	return bottomUp(root, func(n plan.Node) plan.Node { return mapConditions(plan.MapExprs(n, expr), condition) })
}

// condition simplifies a folded expression for which NULL is as good as false.
func (f *folder) condition(e plan.Expr) plan.Expr {
	switch e := e.(type) {
	case *plan.Const:
		f.noteCondition(e)
	case *plan.And:
		if slices.ContainsFunc(e.Terms, isNeverTrue) && f.failures == 0 {
			return f.condition(plan.BoolConst(false))
		}
		return plan.MapArgs(e, f.condition)
	case *plan.Compare:
		if truth, ok := e.Right.(*plan.Const); ok && e.Op == types.NotDistinct &&
			truth.DataType.Is(types.Bool) && !canFail(e.Left) {
			return f.truthTest(e.Left, truth.Value.Bool())
		}
	}
	return e
}

func (f *folder) expr(e plan.Expr) plan.Expr {
	before := f.failures
	folded := f.fold(e)
	if f.failures > before && is[*plan.Const](folded) {
		return e // 1/0 = 1 AND false fails.
	}
	return folded
}

func (f *folder) fold(e plan.Expr) plan.Expr {
	switch e := e.(type) {
	case *plan.Column, *plan.Const, *plan.Param:
		return e
	case *plan.And:
		return f.connective(e.Terms, false)
	case *plan.Or:
		return f.connective(e.Terms, true)
	case *plan.Case:
		return f.caseExpr(e)
	case *plan.Coalesce:
		return f.coalesce(e)
	case *plan.Let:
		return f.let(e)
	case *plan.Subquery:
		return plan.MapArgs(withQuery(e, f.query(e.Query)), f.expr)
	}
	switch e := plan.MapArgs(e, f.expr).(type) {
	case *plan.Call:
		return f.call(e)
	case *plan.Compare:
		return f.compare(e)
	case *plan.Not:
		return f.negate(e.Arg)
	case *plan.IsNull:
		return isNull(e.Arg)
	case *plan.In:
		return f.in(e)
	case *plan.AnyElement:
		return f.anyElement(e)
	default:
		return f.computeIfClosed(e)
	}
}

func (f *folder) call(call *plan.Call) plan.Expr {
	switch {
	case call.Function.Kind == function.SetReturning:
		return call
	case !call.Function.SeesNulls && slices.ContainsFunc(call.Args, isNullConst):
		return plan.NullConst(call.DataType)
	case call.Function.Volatility != function.Immutable || !allConst(call.Args):
		return call
	}
	if arg, ok := asRelabel(call); ok {
		return &plan.Const{Value: arg.(*plan.Const).Value, DataType: call.DataType}
	}
	return f.compute(call)
}

func (f *folder) compute(e plan.Expr) plan.Expr {
	value, isSmall, err := eval.Fold(e, f.functions)
	if err != nil {
		f.failures++
		if f.firstFailure == nil {
			f.firstFailure = err
		}
		return e
	}
	if !isSmall {
		return e
	}
	return &plan.Const{Value: value, DataType: e.Type()}
}

// computeIfClosed computes an expression over a constant array that reads only its elements.
func (f *folder) computeIfClosed(e plan.Expr) plan.Expr {
	varies := func(e plan.Expr) bool { return is[*plan.Param](e) || is[*plan.Subquery](e) }
	if plan.Contains(e, varies) || len(plan.FreeColumns(e)) > 0 || plan.VolatilityOf(e) != function.Immutable {
		return e
	}
	return f.compute(e)
}

// connective folds the terms of an OR, which true decides, or of an AND, which false does.
func (f *folder) connective(terms []plan.Expr, decider bool) plan.Expr {
	var kept []plan.Expr
	for _, term := range terms {
		term = f.expr(term)
		if constant, ok := term.(*plan.Const); ok && !constant.Value.Null {
			if constant.Value.Bool() == decider {
				return constant
			}
			continue
		}
		kept = appendOperands(kept, term, decider)
	}
	if len(kept) > 0 && allConst(kept) {
		return plan.NullConst(types.Bool)
	}
	return connect(kept, decider)
}

// appendOperands adds a term to those of an OR or an AND, or its own terms if it is of that kind.
func appendOperands(terms []plan.Expr, term plan.Expr, or bool) []plan.Expr {
	if (or && is[*plan.Or](term)) || (!or && is[*plan.And](term)) {
		return append(terms, plan.Args(term)...)
	}
	return append(terms, term)
}

func connect(terms []plan.Expr, or bool) plan.Expr {
	if or {
		return plan.AnyOf(terms...)
	}
	return plan.AllOf(terms...)
}

// negate moves NOT down to the tests beneath AND and OR. The order of values is
// total, NaN included, so each comparison has an opposite.
func (f *folder) negate(e plan.Expr) plan.Expr {
	switch e := e.(type) {
	case *plan.Const:
		if e.Value.Null {
			return e
		}
		return plan.BoolConst(!e.Value.Bool())
	case *plan.Not:
		return e.Arg
	case *plan.Compare:
		return &plan.Compare{Op: e.Op.Negated(), Left: e.Left, Right: e.Right}
	case *plan.And, *plan.Or:
		var terms []plan.Expr
		for _, term := range plan.Args(e) {
			terms = appendOperands(terms, f.negate(term), is[*plan.And](e))
		}
		return connect(terms, is[*plan.And](e))
	}
	return &plan.Not{Arg: e}
}

func (f *folder) truthTest(e plan.Expr, truth bool) plan.Expr {
	if truth {
		return e
	}
	return f.negate(e)
}

func (f *folder) caseExpr(e *plan.Case) plan.Expr {
	folded, otherwise := &plan.Case{DataType: e.DataType}, e.Else
	for _, branch := range e.Branches {
		when := f.expr(branch.When)
		if isNeverTrue(when) {
			continue
		}
		if is[*plan.Const](when) {
			otherwise = branch.Then
			break
		}
		folded.Branches = append(folded.Branches, plan.Branch{When: when, Then: f.expr(branch.Then)})
	}
	folded.Else = f.expr(otherwise)
	if len(folded.Branches) == 0 {
		return retyped(folded.Else, e.DataType)
	}
	return folded
}

func (f *folder) coalesce(e *plan.Coalesce) plan.Expr {
	var args []plan.Expr
	for _, arg := range e.Args {
		arg = f.expr(arg)
		if isNullConst(arg) {
			continue
		}
		args = append(args, arg)
		if is[*plan.Const](arg) {
			break
		}
	}
	switch len(args) {
	case 0:
		return plan.NullConst(e.DataType)
	case 1:
		return retyped(args[0], e.DataType)
	}
	return &plan.Coalesce{Args: args, DataType: e.DataType}
}

func (f *folder) let(e *plan.Let) plan.Expr {
	value := f.expr(e.Value)
	if isTrivial(value) {
		return f.expr(definitions{e.Column: retyped(value, e.Column.DataType)}.into(e.Body))
	}
	body := f.expr(e.Body)
	// The test of x = ANY (constants) has just become one that evaluates x once by itself.
	if in, ok := body.(*plan.In); ok && in.Arg == plan.Expr(e.Column) && allConst(in.List) {
		return &plan.In{Arg: value, List: in.List}
	}
	return &plan.Let{Column: e.Column, Value: value, Body: body}
}

func isNull(e plan.Expr) plan.Expr {
	if constant, ok := e.(*plan.Const); ok {
		return plan.BoolConst(constant.Value.Null)
	}
	return &plan.IsNull{Arg: e}
}

func isNullConst(e plan.Expr) bool {
	constant, ok := e.(*plan.Const)
	return ok && constant.Value.Null
}

func allConst(exprs []plan.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e plan.Expr) bool { return !is[*plan.Const](e) })
}
