package bind

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/inline"
)

// As in PostgreSQL, a function is immutable if its body is or if its author says so. A wrapper
// that is declared IMMUTABLE is the usual way to index an expression that reads a setting.

// appliedAsImmutable is inline.Applied for a function that is declared IMMUTABLE.
func (b *Binder) appliedAsImmutable(
	f *catalog.Function, inputs []*plan.Column, args []plan.Expr, body plan.Expr, s *scope,
) (plan.Expr, error) {
	b.declaredImmutable = append(b.declaredImmutable, body)
	varies := func(arg plan.Expr) bool {
		return len(plan.FreeColumns(arg)) > 0 || !b.isImmutable(arg) || build.ReturnsSet(arg) ||
			plan.Contains(arg, build.IsSubquery)
	}
	if plan.VolatilityOf(body) != function.Volatile || s.clause.standalone || slices.ContainsFunc(args, varies) {
		return inline.Applied(b.resolver(), f, inputs, args, body)
	}
	// A call with constant arguments has one value, as a subquery that reads nothing of its row does.
	value, err := inline.Applied(b.resolver(), f, inputs, args, body)
	if err != nil {
		return nil, err
	}
	return b.builder().Scalar(plan.OneRow(), value), nil
}

// isImmutable reports whether an index, a partition key or a generated column may store an expression's value.
func (b *Binder) isImmutable(e plan.Expr) bool {
	switch call, isCall := e.(*plan.Call); {
	case slices.Contains(b.declaredImmutable, e):
		return true
	case isCall && call.Function == construct.Verified:
		// The checks of a domain change no value.
		return b.isImmutable(call.Args[0])
	case isCall && call.Function.Volatility != function.Immutable && !b.isImmutableRoutine(call.Function):
		return false
	}
	return !slices.ContainsFunc(plan.Args(e), func(arg plan.Expr) bool { return !b.isImmutable(arg) })
}

func (b *Binder) requireImmutable(value operand, place string) error {
	if !b.isImmutable(value.Expr) {
		return pgerr.New(pgerr.InvalidObjectDefinition, "functions in %s must be marked IMMUTABLE", place)
	}
	return nil
}
