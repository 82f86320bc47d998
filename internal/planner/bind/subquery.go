package bind

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/compound"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

func (b *Binder) subquery(link *pg.SubLink, s *scope) (plan.Expr, error) {
	q, err := b.linkedQuery(link, s)
	if err != nil {
		return nil, err
	}
	switch link.SubLinkType {
	case pg.SubLinkType_EXISTS_SUBLINK:
		// The select list is not computed, even for its effects.
		if list, ok := q.node.(*plan.Project); ok && plan.IsVolatile(list) {
			q.node = list.Input
		}
		return &plan.Subquery{Kind: plan.ExistsSubquery, Query: q.node, DataType: types.Bool}, nil
	case pg.SubLinkType_ANY_SUBLINK, pg.SubLinkType_ALL_SUBLINK:
		return b.quantifiedSubquery(link, q, s)
	default:
	}
	if len(q.outputs) != 1 {
		return nil, pgerr.New(pgerr.SyntaxError, "subquery must return only one column").At(link.Location)
	}
	value := q.outputs[0].column
	if link.SubLinkType == pg.SubLinkType_ARRAY_SUBLINK {
		t, err := compound.StackedType(value.Type())
		return &plan.Subquery{Kind: plan.ArraySubquery, Query: q.node, Value: value, DataType: t},
			tree.Located(err, link.Location)
	}
	b.subqueryNames[link] = q.outputs[0].name
	return &plan.Subquery{Kind: plan.ScalarSubquery, Query: q.node, Value: value, DataType: value.Type()}, nil
}

func (b *Binder) linkedQuery(link *pg.SubLink, s *scope) (*query, error) {
	if s.clause.standalone {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot use subquery in %s",
			strings.TrimSuffix(s.clause.name, "s")).At(link.Location)
	}
	return b.query(link.Subselect.GetSelectStmt(), s)
}

// quantifiedSubquery binds IN, ANY and ALL.
func (b *Binder) quantifiedSubquery(link *pg.SubLink, q *query, s *scope) (plan.Expr, error) {
	name := "="
	var left []operand
	var err error
	if len(link.OperName) > 0 {
		if name, err = b.names().OperatorName(link.OperName, link.Location); err != nil {
			return nil, err
		}
	}
	if row := link.Testexpr.GetRowExpr(); row != nil {
		left, err = b.spreadOperands(row.Args, s)
	} else {
		left, err = b.operands([]*pg.Node{link.Testexpr}, s)
	}
	if err != nil {
		return nil, err
	}
	all := link.SubLinkType == pg.SubLinkType_ALL_SUBLINK
	return b.testAgainst(q, name, left, link.Location, func(test plan.Expr) plan.Expr {
		return build.NegatedIf(all, &plan.Subquery{
			Kind: plan.AnySubquery, Query: q.node, Value: build.OppositeIf(all, test), DataType: types.Bool,
		})
	})
}

// compareRowWithSubquery binds "(a, b) < (SELECT x, y ...)".
func (b *Binder) compareRowWithSubquery(
	name string, row *pg.RowExpr, link *pg.SubLink, s *scope, at int32,
) (plan.Expr, error) {
	q, err := b.linkedQuery(link, s)
	if err != nil {
		return nil, err
	}
	left, err := b.spreadOperands(row.Args, s)
	if err != nil {
		return nil, err
	}
	return b.testAgainst(q, name, left, at, func(test plan.Expr) plan.Expr {
		return &plan.Subquery{Kind: plan.ScalarSubquery, Query: q.node, Value: test, DataType: types.Bool}
	})
}

// testAgainst compares left with a row of q, and has wrap make a subquery of that test.
func (b *Binder) testAgainst(
	q *query, name string, left []operand, at int32, wrap func(test plan.Expr) plan.Expr,
) (plan.Expr, error) {
	switch {
	case len(left) < len(q.outputs):
		return nil, pgerr.New(pgerr.SyntaxError, "subquery has too many columns").At(at)
	case len(left) > len(q.outputs):
		return nil, pgerr.New(pgerr.SyntaxError, "subquery has too few columns").At(at)
	}
	// The test runs for each row of q, so what must be evaluated once is kept out of it.
	var lets []*plan.Let
	right := make([]operand, len(left))
	for i, value := range left {
		right[i] = operand{Expr: q.outputs[i].column, At: at}
		if plan.VolatilityOf(value.Expr) == function.Volatile && !build.ReturnsSet(value.Expr) {
			let := &plan.Let{Column: b.columns.New("", value.Type()), Value: value.Expr}
			lets, left[i].Expr = append(lets, let), let.Column
		}
	}
	test, err := b.resolver().CompareFields(name, left, right, at)
	if err != nil {
		return nil, err
	}
	e := wrap(test)
	for _, let := range lets {
		let.Body, e = e, let
	}
	return e, nil
}
