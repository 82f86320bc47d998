package bind

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

func (b *Binder) operand(node *pg.Node, s *scope) (operand, error) {
	e, err := b.expr(node, s)
	return operand{Expr: e, At: tree.Start(node)}, err
}

func (b *Binder) operands(nodes []*pg.Node, s *scope) ([]operand, error) {
	return lists.MapOrFail(nodes, func(node *pg.Node) (operand, error) { return b.operand(node, s) })
}

// spreadOperands is operands for a list in which t.* stands for t's columns.
func (b *Binder) spreadOperands(nodes []*pg.Node, s *scope) ([]operand, error) {
	operands := make([]operand, 0, len(nodes))
	for _, node := range nodes {
		targets, err := b.targetsOf(node, s)
		if err != nil {
			return nil, err
		}
		for _, t := range targets {
			operands = append(operands, t.operand)
		}
	}
	return operands, nil
}

// targetsOf binds one entry of a list. Only those that a star stands for have names.
func (b *Binder) targetsOf(node *pg.Node, s *scope) ([]target, error) {
	if tree.Starred(node) {
		return b.expandStar(node, s)
	}
	value, err := b.operand(node, s)
	return []target{{operand: value}}, err
}

func (b *Binder) expr(node *pg.Node, s *scope) (plan.Expr, error) {
	switch n := node.Node.(type) {
	case *pg.Node_AConst:
		return b.coercer().Literal(n.AConst)
	case *pg.Node_ColumnRef:
		return b.columnRef(n.ColumnRef, s)
	case *pg.Node_ParamRef:
		return b.parameter(n.ParamRef)
	case *pg.Node_AExpr:
		return b.operatorExpr(n.AExpr, s)
	case *pg.Node_BoolExpr:
		return b.logical(n.BoolExpr, s)
	case *pg.Node_NullTest:
		return b.nullTest(n.NullTest, s)
	case *pg.Node_BooleanTest:
		return b.booleanTest(n.BooleanTest, s)
	case *pg.Node_TypeCast:
		return b.typeCast(n.TypeCast, s)
	case *pg.Node_CollateClause:
		return b.collate(n.CollateClause, s)
	case *pg.Node_FuncCall:
		return b.call(n.FuncCall, s)
	case *pg.Node_SqlvalueFunction:
		return b.resolver().ValueFunction(n.SqlvalueFunction)
	case *pg.Node_GroupingFunc:
		return b.groupingCall(n.GroupingFunc, s)
	case *pg.Node_CaseExpr:
		return b.compound(s).Case(n.CaseExpr)
	case *pg.Node_CoalesceExpr:
		return b.compound(s).Coalesce(n.CoalesceExpr)
	case *pg.Node_MinMaxExpr:
		return b.compound(s).Extreme(n.MinMaxExpr)
	case *pg.Node_SubLink:
		return b.subquery(n.SubLink, s)
	case *pg.Node_RowExpr:
		return b.row(n.RowExpr, s)
	case *pg.Node_AArrayExpr:
		return b.compound(s).Array(n.AArrayExpr, nil)
	case *pg.Node_AIndirection:
		return b.indirection(n.AIndirection.Arg, n.AIndirection.Indirection, s)
	case *pg.Node_MergeSupportFunc:
		return mergeAction(n.MergeSupportFunc, s)
	case *pg.Node_SetToDefault:
		return nil, pgerr.New(pgerr.SyntaxError, "DEFAULT is not allowed in this context").At(n.SetToDefault.Location)
	}
	return b.json(s).Expr(node)
}

// condition binds an expression that must be a boolean. keyword names its place in errors.
func (b *Binder) condition(node *pg.Node, s *scope, keyword string) (plan.Expr, error) {
	value, err := b.operand(node, s)
	if err != nil {
		return nil, err
	}
	return b.coercer().ArgumentOf(keyword, value, types.Bool)
}

func (b *Binder) logical(e *pg.BoolExpr, s *scope) (plan.Expr, error) {
	keyword := strings.TrimSuffix(e.Boolop.String(), "_EXPR")
	terms, err := lists.MapOrFail(e.Args, func(arg *pg.Node) (plan.Expr, error) { return b.condition(arg, s, keyword) })
	if err != nil {
		return nil, err
	}
	switch e.Boolop {
	case pg.BoolExprType_AND_EXPR:
		return plan.AllOf(terms...), nil
	case pg.BoolExprType_OR_EXPR:
		return plan.AnyOf(terms...), nil
	default:
		return &plan.Not{Arg: terms[0]}, nil
	}
}

// nullTest binds IS [NOT] NULL. A record is NULL when all its fields are, and NOT NULL when none is.
func (b *Binder) nullTest(test *pg.NullTest, s *scope) (plan.Expr, error) {
	arg, err := b.expr(test.Arg, s)
	if err != nil {
		return nil, err
	}
	notNull := test.Nulltesttype == pg.NullTestType_IS_NOT_NULL
	if !arg.Type().IsRecord() {
		return build.NegatedIf(notNull, &plan.IsNull{Arg: arg}), nil
	}
	testFields := func(record plan.Expr) (plan.Expr, error) {
		terms := make([]plan.Expr, len(record.Type().Fields))
		for i := range terms {
			terms[i] = build.NegatedIf(notNull, &plan.IsNull{Arg: build.FieldOf(record, i)})
		}
		return plan.AllOf(terms...), nil
	}
	if build.IsRowConstructor(arg) {
		return testFields(arg)
	}
	return b.builder().Once(arg, testFields)
}

func (b *Binder) booleanTest(test *pg.BooleanTest, s *scope) (plan.Expr, error) {
	keyword := strings.ReplaceAll(test.Booltesttype.String(), "_", " ")
	arg, err := b.condition(test.Arg, s, keyword)
	if err != nil {
		return nil, err
	}
	negated := strings.Contains(keyword, "NOT")
	if strings.HasSuffix(keyword, "UNKNOWN") {
		return build.NegatedIf(negated, &plan.IsNull{Arg: arg}), nil
	}
	op := types.NotDistinct
	if negated {
		op = types.Distinct
	}
	return &plan.Compare{Op: op, Left: arg, Right: plan.BoolConst(strings.HasSuffix(keyword, "TRUE"))}, nil
}

func (b *Binder) typeCast(cast *pg.TypeCast, s *scope) (plan.Expr, error) {
	t, err := b.names().TypeName(cast.TypeName)
	if err != nil {
		return nil, err
	}
	b.needsCollations = b.needsCollations || t.MayBringCollation()
	value := operand{At: tree.Start(cast.Arg)}
	if constructor := cast.Arg.GetAArrayExpr(); constructor != nil && t.IsArray() {
		value.Expr, err = b.compound(s).Array(constructor, coerce.BeneathDomains(t))
	} else {
		value.Expr, err = b.expr(cast.Arg, s)
	}
	if err != nil {
		return nil, err
	}
	return b.coercer().ExplicitCast(value, t, cast.Location)
}
