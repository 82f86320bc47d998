package scan

import (
	"slices"

	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
)

// simpleTerm is a condition that storage or a file's reader can apply, once its operands are computed.
type simpleTerm struct {
	column    *plan.Column
	predicate filter.Predicate
	operands  []plan.Expr
}

// asSimpleTerm recognises a test of one of a node's columns against values that are the same for all rows.
func asSimpleTerm(n plan.Node, term plan.Expr) (simpleTerm, bool) {
	test := func(tested plan.Expr, kind filter.Kind, op types.CompareOp, operands ...plan.Expr) (simpleTerm, bool) {
		column, _ := plan.Bare(tested).(*plan.Column)
		ok := slices.Contains(n.Columns(), column) && len(pipeline.ColumnsRead(n, nil, operands...)) == 0
		return simpleTerm{column: column, predicate: filter.Predicate{Kind: kind, Op: op}, operands: operands}, ok
	}
	switch term := term.(type) {
	case *plan.Compare:
		if !term.Op.Strict() {
			break
		}
		if simple, ok := test(term.Left, filter.Compare, term.Op, term.Right); ok {
			return simple, true
		}
		return test(term.Right, filter.Compare, term.Op.Flipped(), term.Left)
	case *plan.In:
		return test(term.Arg, filter.In, 0, term.List...)
	case *plan.IsNull:
		return test(term.Arg, filter.IsNull, 0)
	case *plan.Not:
		if null, ok := term.Arg.(*plan.IsNull); ok {
			return test(null.Arg, filter.IsNotNull, 0)
		}
	}
	return simpleTerm{}, false
}
