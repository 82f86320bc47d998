package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// inList binds IN (name is =) and NOT IN (name is <>). As in PostgreSQL, the
// items that read no column of this level take a common type with the left side
// where they have one, and the others are compared one by one.
func (b *Binder) inList(name string, e *pg.A_Expr, s *scope) (plan.Expr, error) {
	nodes := e.Rexpr.GetList().Items
	combine := plan.AnyOf
	if name == "<>" {
		combine = plan.AllOf
	}
	if e.Lexpr.GetRowExpr() != nil {
		terms, err := mapOrFail(nodes, func(node *pg.Node) (plan.Expr, error) { return b.applyOperator(name, e.Lexpr, node, s, e.Location) })
		return combine(terms...), err
	}
	operands, err := b.operands(append([]*pg.Node{e.Lexpr}, nodes...), s)
	if err != nil {
		return nil, err
	}
	left, items := operands[0], operands[1:]
	varies := func(item operand) bool { return b.readsLevel(item.Expr, s) }
	fixed := slices.DeleteFunc(slices.Clone(items), varies)
	var terms []plan.Expr
	if common := b.listType(left, fixed); common != nil {
		grouped, err := b.groupInList(name, left, fixed, common, e.Location)
		if err != nil {
			return nil, err
		}
		terms, items = append(terms, grouped), slices.DeleteFunc(items, func(item operand) bool { return !varies(item) })
	}
	for _, item := range items {
		if len(terms) > 0 {
			left.Expr = plan.CloneExpr(left.Expr, &b.columns)
		}
		term, err := b.operator(name, e.Location, left, item)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return combine(terms...), nil
}

// listType returns the type that several items share with the left side of IN, or nil.
func (b *Binder) listType(left operand, items []operand) *types.Type {
	given := append([]*types.Type{left.Type()}, typesOf(items)...)
	common, clash := b.Functions.CommonType(given)
	if len(items) < 2 || clash >= 0 || common.IsRecord() ||
		slices.ContainsFunc(given, func(t *types.Type) bool { return !b.Functions.CanCoerce(t, common, function.Implicit) }) {
		return nil
	}
	return common
}

func (b *Binder) groupInList(name string, left operand, fixed []operand, common *types.Type, at int32) (plan.Expr, error) {
	test := &plan.In{List: make([]plan.Expr, len(fixed))}
	element := b.columns.New("", common)
	equal, err := b.operator(name, at, left, operand{element, at})
	if err != nil {
		return nil, err
	}
	compare := equal.(*plan.Compare)
	test.Arg = compare.Left
	for i, item := range fixed {
		if item.Expr, err = b.coerce(item, common, function.Implicit); err != nil {
			return nil, err
		}
		if test.List[i], err = b.coerce(item, compare.Right.Type().Base(), function.Implicit); err != nil {
			return nil, err
		}
	}
	return negatedIf(name == "<>", test), nil
}

// readsLevel reports whether e reads a column of the FROM clause of s.
func (b *Binder) readsLevel(e plan.Expr, s *scope) bool {
	if _, isConst := e.(*plan.Const); isConst {
		return false
	}
	return slices.ContainsFunc(plan.FreeColumns(e), func(c *plan.Column) bool { return b.levels[c] == s })
}

// quantified binds "left name ANY (array)", or ALL.
func (b *Binder) quantified(name string, all bool, left, array operand, at int32) (plan.Expr, error) {
	if array.Type().Is(types.Unknown) {
		candidate, err := b.pickOperator(name, []*types.Type{left.Type(), types.Unknown}, at)
		if err != nil {
			return nil, err
		}
		wanted, _, err := b.Functions.Signature(candidate, []*types.Type{left.Type(), types.Unknown})
		if err != nil {
			return nil, located(err, at)
		}
		t, err := function.ArrayTypeOf(wanted[1])
		if err != nil {
			return nil, located(err, at)
		}
		if array.Expr, err = b.coerce(array, t, function.Implicit); err != nil {
			return nil, err
		}
	}
	if !array.Type().IsArray() {
		return nil, pgerr.New(pgerr.WrongObjectType, "op ANY/ALL (array) requires array on right side").At(at)
	}
	element := b.columns.New("", array.Type().Elem)
	return b.once(left.Expr, func(value plan.Expr) (plan.Expr, error) {
		test, err := b.operator(name, at, operand{value, left.at}, operand{element, array.at})
		if err != nil {
			return nil, err
		}
		if !test.Type().Is(types.Bool) {
			return nil, pgerr.New(pgerr.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean").At(at)
		}
		return negatedIf(all, &plan.AnyElement{Array: array.Expr, Element: element, Test: oppositeIf(all, test)}), nil
	})
}

// oppositeIf is negatedIf, but turns a comparison round, so that <> ALL becomes NOT = ANY.
func oppositeIf(negate bool, test plan.Expr) plan.Expr {
	if !negate {
		return test
	}
	switch test := test.(type) {
	case *plan.Compare:
		return &plan.Compare{Op: test.Op.Negated(), Left: test.Left, Right: test.Right}
	case *plan.Or:
		terms := make([]plan.Expr, len(test.Terms))
		for i, term := range test.Terms {
			terms[i] = oppositeIf(true, term)
		}
		return plan.AllOf(terms...)
	}
	return &plan.Not{Arg: test}
}
