package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

func (b *Binder) operatorExpr(e *pg.A_Expr, s *scope) (plan.Expr, error) {
	name, err := b.names().OperatorName(e.Name, e.Location)
	if err != nil {
		return nil, err
	}
	switch e.Kind {
	case pg.A_Expr_Kind_AEXPR_IN:
		return b.inList(name, e, s)
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN,
		pg.A_Expr_Kind_AEXPR_BETWEEN_SYM, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return b.between(e, s)
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return b.distinctTest(e, s)
	case pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL, pg.A_Expr_Kind_AEXPR_NULLIF:
		args, err := b.operands([]*pg.Node{e.Lexpr, e.Rexpr}, s)
		switch {
		case err != nil:
			return nil, err
		case e.Kind == pg.A_Expr_Kind_AEXPR_NULLIF:
			return b.resolver().NullIf(args[0], args[1], e.Location)
		}
		return b.resolver().Quantified(name, e.Kind == pg.A_Expr_Kind_AEXPR_OP_ALL, args[0], args[1], e.Location)
	default:
		return b.applyOperator(name, e.Lexpr, e.Rexpr, s, e.Location)
	}
}

// applyOperator binds "left name right". left is nil for a prefix operator.
func (b *Binder) applyOperator(name string, left, right *pg.Node, s *scope, at int32) (plan.Expr, error) {
	if row := left.GetRowExpr(); row != nil {
		if link := right.GetSubLink(); link.GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK {
			return b.compareRowWithSubquery(name, row, link, s, at)
		}
		if other := right.GetRowExpr(); other != nil {
			return b.compareRows(row, other, s, at, func(l, r []operand) (plan.Expr, error) {
				return b.resolver().CompareFields(name, l, r, at)
			})
		}
	}
	nodes := []*pg.Node{left, right}
	if left == nil {
		nodes = nodes[1:]
	}
	args, err := b.operands(nodes, s)
	if err != nil {
		return nil, err
	}
	return b.resolver().Operator(name, at, args...)
}

// between binds each operand once for each comparison, so that each is resolved by itself.
func (b *Binder) between(e *pg.A_Expr, s *scope) (plan.Expr, error) {
	above, below, keyword, within, either := ">=", "<=", "AND", plan.AllOf, plan.AnyOf
	if e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN || e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM {
		above, below, keyword, within, either = "<", ">", "OR", plan.AnyOf, plan.AllOf
	}
	test := func(low, high *pg.Node) (plan.Expr, error) {
		lower, err := b.applyOperator(above, e.Lexpr, low, s, e.Location)
		if err != nil {
			return nil, err
		}
		upper, err := b.applyOperator(below, e.Lexpr, high, s, e.Location)
		if err == nil && (build.ReturnsSet(lower) || build.ReturnsSet(upper)) {
			err = coerce.MustNotReturnSet(keyword, e.Location)
		}
		return within(lower, upper), err
	}
	bounds := e.Rexpr.GetList().Items
	forward, err := test(bounds[0], bounds[1])
	if err != nil || e.Kind == pg.A_Expr_Kind_AEXPR_BETWEEN || e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN {
		return forward, err
	}
	backward, err := test(bounds[1], bounds[0])
	return either(forward, backward), err
}

func (b *Binder) distinctTest(e *pg.A_Expr, s *scope) (plan.Expr, error) {
	op, combine := types.Distinct, plan.AnyOf
	if e.Kind == pg.A_Expr_Kind_AEXPR_NOT_DISTINCT {
		op, combine = types.NotDistinct, plan.AllOf
	}
	for _, sides := range [][2]*pg.Node{{e.Lexpr, e.Rexpr}, {e.Rexpr, e.Lexpr}} {
		// A bare NULL needs no equality operator.
		if sides[1].GetAConst().GetIsnull() {
			arg, err := b.expr(sides[0], s)
			return build.NegatedIf(op == types.Distinct, &plan.IsNull{Arg: arg}), err
		}
	}
	compare := func(left, right []operand) (plan.Expr, error) {
		terms := make([]plan.Expr, len(left))
		for i := range left {
			_, args, _, err := b.resolver().ResolveOperator("=", e.Location, left[i], right[i])
			if err != nil {
				return nil, err
			}
			if terms[i], err = b.resolver().Comparison(op, args[0], args[1], e.Location); err != nil {
				return nil, err
			}
		}
		return combine(terms...), nil
	}
	if left, right := e.Lexpr.GetRowExpr(), e.Rexpr.GetRowExpr(); left != nil && right != nil {
		return b.compareRows(left, right, s, e.Location, compare)
	}
	args, err := b.operands([]*pg.Node{e.Lexpr, e.Rexpr}, s)
	if err != nil {
		return nil, err
	}
	return compare(args[:1], args[1:])
}
