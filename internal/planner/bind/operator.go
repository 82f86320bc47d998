package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/temporal"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

func (b *Binder) operatorExpr(e *pg.A_Expr, s *scope) (plan.Expr, error) {
	name, err := b.operatorName(e.Name, e.Location)
	if err != nil {
		return nil, err
	}
	switch e.Kind {
	case pg.A_Expr_Kind_AEXPR_IN:
		return b.inList(name, e, s)
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN, pg.A_Expr_Kind_AEXPR_BETWEEN_SYM, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return b.between(e, s)
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return b.distinctTest(e, s)
	case pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL, pg.A_Expr_Kind_AEXPR_NULLIF:
		args, err := b.operands([]*pg.Node{e.Lexpr, e.Rexpr}, s)
		switch {
		case err != nil:
			return nil, err
		case e.Kind == pg.A_Expr_Kind_AEXPR_NULLIF:
			return b.nullIf(args[0], args[1], e.Location)
		}
		return b.quantified(name, e.Kind == pg.A_Expr_Kind_AEXPR_OP_ALL, args[0], args[1], e.Location)
	default:
		return b.applyOperator(name, e.Lexpr, e.Rexpr, s, e.Location)
	}
}

// operatorName drops the system schema, where all operators are, from a name.
func (b *Binder) operatorName(nodes []*pg.Node, at int32) (string, error) {
	schema, name, err := b.qualifiedName(nodes, at)
	if schema != "" && schema != systemSchema {
		return dotted(nodes), b.checkSchema(schema, at)
	}
	return name, err
}

// applyOperator binds "left name right". left is nil for a prefix operator.
func (b *Binder) applyOperator(name string, left, right *pg.Node, s *scope, at int32) (plan.Expr, error) {
	if row := left.GetRowExpr(); row != nil {
		if link := right.GetSubLink(); link.GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK {
			return b.compareRowWithSubquery(name, row, link, s, at)
		}
		if other := right.GetRowExpr(); other != nil {
			return b.compareRows(row, other, s, at, func(l, r []operand) (plan.Expr, error) { return b.compareFields(name, l, r, at) })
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
	return b.operator(name, at, args...)
}

// operator applies an operator to one or two operands.
func (b *Binder) operator(name string, at int32, operands ...operand) (plan.Expr, error) {
	f, args, result, err := b.resolveOperator(name, at, operands...)
	if err != nil {
		return nil, err
	}
	if f.Comparison == 0 {
		return &plan.Call{Function: f, Args: args, DataType: result}, nil
	}
	return b.comparison(f.Comparison, args[0], args[1], at)
}

// resolveOperator picks the operator for some operands, and converts them for it.
func (b *Binder) resolveOperator(name string, at int32, operands ...operand) (*function.Function, []plan.Expr, *types.Type, error) {
	given := typesOf(operands)
	candidate, err := b.pickOperator(name, given, at)
	if err != nil {
		return nil, nil, nil, err
	}
	args, result, err := b.arguments(candidate, operands)
	return candidate.Function, args, result, err
}

func (b *Binder) pickOperator(name string, given []*types.Type, at int32) (function.Candidate, error) {
	if isTextSearch(name, given) {
		return function.Candidate{}, pgerr.Unsupported("full-text search").At(at)
	}
	candidates := function.Candidates(b.Functions.Operators(name), len(given), nil)
	// An unknown operand is first taken to be of the other's type.
	assumed := slices.Clone(given)
	for i, t := range given {
		if t.Is(types.Unknown) {
			assumed[i] = given[len(given)-1-i]
		}
	}
	matches := function.ExactMatches(candidates, assumed)
	if len(matches) == 0 {
		matches = b.Functions.BestMatches(candidates, given)
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	if err := refuseCatalogOnly("operator", name, given, at); err != nil {
		return function.Candidate{}, err
	}
	written := name + " " + given[len(given)-1].String()
	hint := "No operator matches the given name and argument type. You might need to add an explicit type cast."
	if len(given) == 2 {
		written = given[0].String() + " " + written
		hint = "No operator matches the given name and argument types. You might need to add explicit type casts."
	}
	if len(matches) == 0 {
		return function.Candidate{}, pgerr.New(pgerr.UndefinedFunction, "operator does not exist: %s", written).WithHint("%s", hint).At(at)
	}
	return function.Candidate{}, pgerr.New(pgerr.AmbiguousFunction, "operator is not unique: %s", written).
		WithHint("Could not choose a best candidate operator. You might need to add explicit type casts.").At(at)
}

// comparison compares two values for which a comparison operator has been found.
func (b *Binder) comparison(op types.CompareOp, left, right plan.Expr, at int32) (*plan.Compare, error) {
	sides := []plan.Expr{left, right}
	if left.Type().Category == types.CategoryDateTime && !left.Type().Is(right.Type()) {
		var err error
		if sides, _, err = b.unify("comparison", []operand{{left, at}, {right, at}}); err != nil {
			return nil, err
		}
		for i, original := range []plan.Expr{left, right} {
			if cast, ok := sides[i].(*plan.Call); ok && sides[i] != original {
				cast.Function = temporal.ForComparison(cast.Function)
			}
		}
	}
	return &plan.Compare{Op: op, Left: sides[0], Right: sides[1]}, checkComparable(op, sides[0].Type(), sides[1].Type())
}

// checkComparable looks inside arrays and records, whose operators take any.
func checkComparable(op types.CompareOp, left, right *types.Type) error {
	switch {
	case left.IsArray():
		return checkComparable(op, left.Elem, right.Elem)
	case !left.IsRecord() && left.Ordered():
		return nil
	case !left.IsRecord() && (op == types.Equal || op == types.NotEqual || !op.Strict()):
		return pgerr.New(pgerr.UndefinedFunction, "could not identify an equality operator for type %s", left)
	case !left.IsRecord():
		return pgerr.New(pgerr.UndefinedFunction, "could not identify a comparison function for type %s", left)
	case len(left.Fields) != len(right.Fields):
		return pgerr.New(pgerr.DatatypeMismatch, "cannot compare record types with different numbers of columns")
	}
	for i, field := range left.Fields {
		other := right.Fields[i].Type
		if !field.Type.Is(other) {
			return pgerr.New(pgerr.DatatypeMismatch, "cannot compare dissimilar column types %s and %s at record column %d", field.Type, other, i+1)
		}
		if err := checkComparable(op, field.Type, other); err != nil {
			return err
		}
	}
	return nil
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
		if err == nil && (returnsSet(lower) || returnsSet(upper)) {
			err = mustNotReturnSet(keyword, e.Location)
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
			return negatedIf(op == types.Distinct, &plan.IsNull{Arg: arg}), err
		}
	}
	compare := func(left, right []operand) (plan.Expr, error) {
		terms := make([]plan.Expr, len(left))
		for i := range left {
			_, args, _, err := b.resolveOperator("=", e.Location, left[i], right[i])
			if err != nil {
				return nil, err
			}
			if terms[i], err = b.comparison(op, args[0], args[1], e.Location); err != nil {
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
