package bind

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/plan/sqltext"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// HiddenValue is what a hidden column of a key holds.
type HiddenValue struct {
	plan.Expr
	// Text is the expression as an error shows it.
	Text string
}

// HiddenValues binds the hidden columns of a key over row, which has a column for each of the table's.
func (b *Binder) HiddenValues(key *catalog.Key, table *catalog.Relation, row []*plan.Column) ([]HiddenValue, error) {
	return tree.MapOrFail(key.Hidden, func(column *catalog.Column) (value HiddenValue, err error) {
		if value.Expr = plan.BoolConst(true); column.Generated != nil {
			if value.Expr, err = b.readTableExpr(column.Generated, false, indexTermOf(table), row); err != nil {
				return value, err
			}
			printer := sqltext.Printer{Env: b.Context.Env, Pretty: true}
			if value.Text = printer.Whole(value.Expr); !parser.IsCall(value.Text) {
				value.Text = "(" + value.Text + ")"
			}
		}
		if key.Predicate == nil {
			return value, nil
		}
		holds, err := b.readTableExpr(key.Predicate, false, indexPredicateOf(table), row)
		value.Expr = build.OnlyIf(holds, value.Expr)
		return value, err
	})
}

// isInferred reports whether ON CONFLICT means a key: if it lists just its terms, under a condition that implies its predicate.
// They read row, which has a column for each of the table's.
func (b *Binder) isInferred(key *catalog.Key, table *catalog.Relation, row []*plan.Column, listed []plan.Expr, condition plan.Expr) (bool, error) {
	terms, err := tree.MapOrFail(key.Terms(), func(id catalog.ColumnID) (plan.Expr, error) {
		column := table.ColumnByID(id)
		if position := slices.Index(table.Columns, column); position >= 0 {
			return row[position], nil
		}
		return b.readTableExpr(column.Generated, false, indexTermOf(table), row)
	})
	if err != nil || !hasAll(terms, listed) || !hasAll(listed, terms) {
		return false, err
	}
	if key.Predicate == nil {
		return true, nil
	}
	predicate, err := b.readTableExpr(key.Predicate, false, indexPredicateOf(table), row)
	return err == nil && implies(plan.AllOf(plan.Conjuncts(condition)...), predicate), err
}

func hasAll(list, wanted []plan.Expr) bool {
	return !slices.ContainsFunc(wanted, func(e plan.Expr) bool {
		return !slices.ContainsFunc(list, func(other plan.Expr) bool { return plan.Equal(e, other) })
	})
}

// implies reports whether one condition is sure to be true where another is. It may say no when in doubt.
func implies(known, wanted plan.Expr) bool {
	known, wanted = withoutBooleanTest(known), withoutBooleanTest(wanted)
	if all, ok := wanted.(*plan.And); ok {
		return !slices.ContainsFunc(all.Terms, func(term plan.Expr) bool { return !implies(known, term) })
	}
	if either, ok := known.(*plan.Or); ok {
		return !slices.ContainsFunc(either.Terms, func(term plan.Expr) bool { return !implies(term, wanted) })
	}
	if either, ok := wanted.(*plan.Or); ok && slices.ContainsFunc(either.Terms, func(term plan.Expr) bool { return implies(known, term) }) {
		return true
	}
	if all, ok := known.(*plan.And); ok {
		return slices.ContainsFunc(all.Terms, func(term plan.Expr) bool { return implies(term, wanted) })
	}
	compare, isComparison := known.(*plan.Compare)
	return plan.Equal(known, wanted) || (isComparison && compare.Op.Strict() && comparisonImplies(compare, wanted))
}

// withoutBooleanTest turns "x = true" into x, and "x = false" into NOT x.
func withoutBooleanTest(e plan.Expr) plan.Expr {
	if compare, ok := e.(*plan.Compare); ok && (compare.Op == types.Equal || compare.Op == types.NotEqual) {
		if truth, ok := compare.Right.(*plan.Const); ok && truth.DataType.Is(types.Bool) && !truth.Value.Null {
			return build.NegatedIf(truth.Value.Bool() != (compare.Op == types.Equal), compare.Left)
		}
	}
	return e
}

func comparisonImplies(known *plan.Compare, wanted plan.Expr) bool {
	switch wanted := wanted.(type) {
	case *plan.Not:
		test, ok := wanted.Arg.(*plan.IsNull)
		return ok && hasAll([]plan.Expr{plan.Bare(known.Left), plan.Bare(known.Right)}, []plan.Expr{test.Arg})
	case *plan.In:
		return known.Op == types.Equal && plan.Equal(known.Left, wanted.Arg) && hasAll(wanted.List, []plan.Expr{known.Right})
	}
	return false
}
