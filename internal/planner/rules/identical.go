package rules

import (
	"qserver/internal/plan"
	"qserver/internal/types"
)

// equalIsIdentical reports whether equal values of a type cannot be told apart.
// That of an array is that of its elements, since equal arrays have equal bounds.
func equalIsIdentical(t *types.Type) bool {
	if t.IsArray() {
		return equalIsIdentical(t.Elem)
	}
	return t.Ordered() && !t.IsRecord() && t.EqualIsIdentical()
}

// respectsEquality reports whether e gives one answer for all equal values of
// the columns. x > 1 does, but x::text = '1.0' tells a numeric 1.0 from 1.00.
func respectsEquality(e plan.Expr, columns []*plan.Column) bool {
	fragile := setOf(keep(columns, func(c *plan.Column) bool { return !equalIsIdentical(c.DataType) })...)
	if len(fragile) == 0 {
		return true
	}
	isFragile := func(e plan.Expr) bool {
		column, ok := e.(*plan.Column)
		return ok && fragile.has(column)
	}
	reads, compared := 0, 0
	eachExpr(e, func(e plan.Expr) {
		switch e.(type) {
		case *plan.Compare, *plan.In, *plan.IsNull:
			compared += len(keep(plan.Args(e), isFragile))
		case *plan.Column:
			if isFragile(e) {
				reads++
			}
		}
	})
	return reads == compared
}
