package bind

import (
	"slices"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

// asOfSources joins two sources by ASOF JOIN. As in DuckDB, the nearest row is chosen among those that pass all of ON.
func asOfSources(left, right *source, kind plan.JoinKind, condition plan.Expr, clause *parser.AsOf) (*source, error) {
	join := &plan.AsOfJoin{Kind: kind, Left: left.node, Right: right.node}
	if right.isLateral && slices.ContainsFunc(plan.OuterColumns(right.node), func(c *plan.Column) bool {
		return slices.Contains(left.node.Columns(), c)
	}) {
		return nil, pgerr.Unsupported("an ASOF JOIN whose right side reads its left").
			WithHint("Use JOIN LATERAL with ORDER BY and LIMIT 1.").At(clause.Location)
	}
	var others []plan.Expr
	for _, term := range plan.Conjuncts(condition) {
		switch sides, ok := join.SidesOf(term); {
		case !ok || !sides.IsInequality():
			others = append(others, term)
		case join.Time.Left != nil:
			return nil, pgerr.New(pgerr.InvalidColumnReference,
				"ASOF JOIN has more than one inequality between its sides").
				WithHint("%s To bound the distance, add l.t - r.t <= bound.", parser.AsOfForms).At(clause.Location)
		default:
			join.Time = sides
		}
	}
	if join.Time.Left == nil {
		return nil, pgerr.New(pgerr.InvalidColumnReference, "ASOF JOIN needs an inequality between its sides").
			WithHint("%s", parser.AsOfForms).At(clause.Location)
	}
	for _, term := range others {
		join.Require(term)
	}
	return &source{node: join}, nil
}
