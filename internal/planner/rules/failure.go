package rules

import (
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// canFail reports whether there may be a row on which e gives an error. A query
// can rely on a guard to keep such rows away, as x <> 0 does for 1 / x, so no
// rule lets such an expression see rows that PostgreSQL would not show it.
func canFail(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Call:
			return !isTotal(e)
		case *plan.Subquery:
			return e.Kind == plan.ArraySubquery || (e.Kind == plan.ScalarSubquery && !hasAtMostOneRow(e.Query)) || treeCanFail(e.Query)
		}
		return false
	})
}

// neverHashed wraps a term in IS TRUE, so that no join takes it for a key, which is computed for all rows.
func neverHashed(term plan.Expr) plan.Expr {
	return &plan.Compare{Op: types.NotDistinct, Left: term, Right: plan.BoolConst(true)}
}

// nodeCanFail reports whether n itself, apart from its inputs, may give an error.
func nodeCanFail(n plan.Node) bool {
	if join, ok := n.(*plan.Join); ok && join.Kind == plan.SingleJoin {
		return true
	}
	return slices.ContainsFunc(plan.Exprs(n), canFail)
}

func treeCanFail(n plan.Node) bool {
	return nodeCanFail(n) || slices.ContainsFunc(plan.Inputs(n), treeCanFail)
}

// isTotal reports whether a call has an answer for all arguments. It knows the
// calls that are common in conditions, and says no for the rest. The limits of
// numeric (131,072 digits) and of timestamps (the year 294276) do not count.
func isTotal(call *plan.Call) bool {
	f := call.Function
	if f.Kind == function.Conversion {
		return f.NewKernel == nil || isTotalCast(call.Args[0].Type(), call.DataType)
	}
	last := func() *plan.Const {
		constant, _ := call.Args[len(call.Args)-1].(*plan.Const)
		return constant
	}
	switch f.Name {
	case "now", "lower", "upper", "length", "char_length", "octet_length", "btrim", "ltrim", "rtrim",
		"left", "right", "starts_with", "strpos", "greatest", "least":
		return true
	case "||":
		return call.DataType.Category == types.CategoryString
	case "->", "->>":
		return call.Args[0].Type().Is(types.JSONB)
	case "+", "-", "*", "abs":
		return call.DataType.Is(types.Numeric) || (call.DataType.Category == types.CategoryDateTime && last() != nil)
	case "/", "%":
		exact := call.DataType.IsInteger() || call.DataType.Is(types.Numeric)
		return exact && last() != nil && last().Value.Word > 0
	case "~~", "!~~", "~~*", "!~~*":
		return last() != nil && !strings.HasSuffix(last().Value.Bytes, `\`)
	case "substring", "substr":
		return last() != nil && last().DataType.IsInteger() && last().Value.Word >= 0
	case "extract", "date_part", "date_trunc":
		return is[*plan.Const](call.Args[0]) && call.Args[1].Type().Category == types.CategoryDateTime
	}
	return false
}

func isTotalCast(from, to *types.Type) bool {
	switch {
	case to.Mod != types.NoMod:
		return false
	case to.Category == types.CategoryString:
		return true
	case from.IsInteger():
		return to.Rep == types.RepNumeric || to.Rep == types.RepFloat
	}
	isInstant := func(t *types.Type) bool { return t.Is(types.Date) || t.Is(types.Timestamp) || t.Is(types.TimestampTZ) }
	return isInstant(from) && isInstant(to)
}
