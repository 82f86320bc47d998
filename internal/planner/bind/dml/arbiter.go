package dml

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// isInferred reports whether ON CONFLICT means a key: if it lists just its terms, under a condition that implies its
// predicate. They read row, which has a column for each of the table's.
func (b *binder) isInferred(
	key *catalog.Key, table *catalog.Relation, row []*plan.Column, listed []plan.Expr, condition plan.Expr,
) (bool, error) {
	terms, err := lists.MapOrFail(key.Terms(), func(id catalog.ColumnID) (plan.Expr, error) {
		column := table.ColumnByID(id)
		if position := slices.Index(table.Columns, column); position >= 0 {
			return row[position], nil
		}
		return b.IndexTerm(column.Generated, table, row)
	})
	if err != nil || !hasAll(terms, listed) || !hasAll(listed, terms) {
		return false, err
	}
	if key.Predicate == nil {
		return true, nil
	}
	predicate, err := b.IndexPredicate(key.Predicate, table, row)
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
	if either, ok := wanted.(*plan.Or); ok &&
		slices.ContainsFunc(either.Terms, func(term plan.Expr) bool { return implies(known, term) }) {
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
		return known.Op == types.Equal && plan.Equal(known.Left, wanted.Arg) &&
			hasAll(wanted.List, []plan.Expr{known.Right})
	}
	return false
}

// arbiters returns the keys that ON CONFLICT names or describes. viewColumns defines what s shows from row, the
// stored one.
func (b *binder) arbiters(
	infer *pg.InferClause, t *writeTarget, row []*plan.Column, viewColumns []plan.Assignment, s *bind.Scope,
) (keys []*catalog.Key, _ error) {
	if infer.Conname != "" {
		keys, err := namedArbiter(t, infer.Conname)
		for position, stored := range t.stored {
			if err == nil && stored.Column != nil && slices.Contains(keys[0].Columns, stored.ID) {
				t.use.Read(position)
			}
		}
		return keys, err
	}
	listed, err := lists.MapOrFail(infer.IndexElems, func(node *pg.Node) (plan.Expr, error) {
		term, err := b.arbiterTerm(node.GetIndexElem(), s, infer.Location)
		if err != nil {
			return nil, err
		}
		return b.WithCollations(b.Inlined(term, viewColumns))
	})
	if err != nil {
		return nil, err
	}
	condition, err := b.OptionalCondition(infer.WhereClause, s, bind.InIndexPredicate)
	if err == nil && condition != nil {
		condition, err = b.WithCollations(b.Inlined(condition, viewColumns))
	}
	if err != nil {
		return nil, err
	}
	for _, key := range t.table.Keys {
		if isInferred, err := b.isInferred(key, t.table, row, listed, condition); err != nil {
			return nil, err
		} else if isInferred {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func namedArbiter(t *writeTarget, name string) ([]*catalog.Key, error) {
	table := t.relation
	for _, key := range table.EnforcingKeys() {
		if key.Name == name && (len(key.Hidden) == 0 || key.IsExclusion()) {
			return []*catalog.Key{key}, nil
		}
	}
	if table.HasConstraint(name) {
		return nil, pgerr.New(pgerr.WrongObjectType, "constraint in ON CONFLICT clause has no associated index")
	}
	return nil, pgerr.New(pgerr.UndefinedObject, `constraint "%s" for table "%s" does not exist`, name, table.Name)
}

func (b *binder) arbiterTerm(element *pg.IndexElem, s *bind.Scope, at int32) (plan.Expr, error) {
	switch {
	case element.Ordering != pg.SortByDir_SORTBY_DEFAULT:
		return nil, pgerr.New(pgerr.InvalidColumnReference, "ASC/DESC is not allowed in ON CONFLICT clause").At(at)
	case element.NullsOrdering != pg.SortByNulls_SORTBY_NULLS_DEFAULT:
		return nil, pgerr.New(pgerr.InvalidColumnReference, "NULLS FIRST/LAST is not allowed in ON CONFLICT clause").
			At(at)
	case len(element.Collation) > 0 || len(element.Opclass) > 0:
		return nil, pgerr.Unsupported("a collation or operator class in ON CONFLICT").At(at)
	case element.Expr != nil:
		term, err := b.Operand(element.Expr, s)
		return term.Expr, err
	}
	return b.BareName(element.Name, s, at)
}
