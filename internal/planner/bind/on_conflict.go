package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
)

func (b *Binder) onConflict(clause *pg.OnConflictClause, t *writeTarget, outer *scope) (*plan.OnConflict, error) {
	bound := &plan.OnConflict{
		Resolution: plan.SkipRow, Keys: t.table.Keys, Existing: b.builder().ColumnsFor(t.table, t.alias()),
	}
	existing, err := b.targetRow(t, bound.Existing)
	if err != nil {
		return nil, err
	}
	s := newScope(outer, inIndexTerm)
	s.items, s.seen = []*item{existing.item}, []*item{existing.item}
	updates := clause.Action == pg.OnConflictAction_ONCONFLICT_UPDATE
	switch {
	case clause.Infer != nil:
		bound.Keys, err = b.arbiters(clause.Infer, t, bound.Existing, existing.computed, s)
	case updates:
		err = pgerr.New(pgerr.SyntaxError, "ON CONFLICT DO UPDATE requires inference specification or constraint name").
			WithHint("For example, ON CONFLICT (column_name).").At(clause.Location)
	}
	if err == nil && updates {
		err = b.conflictUpdate(bound, clause, t, existing, s)
	}
	if err == nil && clause.Infer != nil && len(bound.Keys) == 0 {
		err = pgerr.New(pgerr.InvalidColumnReference, "there is no unique or exclusion constraint matching the ON CONFLICT specification")
	}
	return bound, err
}

// arbiters returns the keys that ON CONFLICT names or describes. viewColumns defines what s shows from row, the stored one.
func (b *Binder) arbiters(infer *pg.InferClause, t *writeTarget, row []*plan.Column, viewColumns []plan.Assignment, s *scope) (keys []*catalog.Key, _ error) {
	if infer.Conname != "" {
		return namedArbiter(t, infer.Conname)
	}
	listed, err := tree.MapOrFail(infer.IndexElems, func(node *pg.Node) (plan.Expr, error) {
		term, err := b.arbiterTerm(node.GetIndexElem(), s, infer.Location)
		if err != nil {
			return nil, err
		}
		return b.withCollations(b.builder().Inlined(term, viewColumns), nil)
	})
	if err != nil {
		return nil, err
	}
	condition, err := b.optionalCondition(infer.WhereClause, s, inIndexPredicate)
	if err == nil && condition != nil {
		condition, err = b.withCollations(b.builder().Inlined(condition, viewColumns), nil)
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
	if i := slices.IndexFunc(table.Keys, func(key *catalog.Key) bool { return key.Name == name && len(key.Hidden) == 0 }); i >= 0 {
		return table.Keys[i : i+1], nil
	}
	if slices.ContainsFunc(table.Checks, func(check *catalog.Check) bool { return check.Name == name }) ||
		slices.ContainsFunc(table.ForeignKeys, func(key *catalog.ForeignKey) bool { return key.Name == name }) {
		return nil, pgerr.New(pgerr.WrongObjectType, "constraint in ON CONFLICT clause has no associated index")
	}
	return nil, pgerr.New(pgerr.UndefinedObject, `constraint "%s" for table "%s" does not exist`, name, table.Name)
}

func (b *Binder) arbiterTerm(element *pg.IndexElem, s *scope, at int32) (plan.Expr, error) {
	switch {
	case element.Ordering != pg.SortByDir_SORTBY_DEFAULT:
		return nil, pgerr.New(pgerr.InvalidColumnReference, "ASC/DESC is not allowed in ON CONFLICT clause").At(at)
	case element.NullsOrdering != pg.SortByNulls_SORTBY_NULLS_DEFAULT:
		return nil, pgerr.New(pgerr.InvalidColumnReference, "NULLS FIRST/LAST is not allowed in ON CONFLICT clause").At(at)
	case len(element.Collation) > 0 || len(element.Opclass) > 0:
		return nil, pgerr.Unsupported("a collation or operator class in ON CONFLICT").At(at)
	case element.Expr != nil:
		return b.expr(element.Expr, s)
	}
	return b.bareName(element.Name, s, at)
}

func (b *Binder) conflictUpdate(bound *plan.OnConflict, clause *pg.OnConflictClause, t *writeTarget, existing *targetRow, s *scope) error {
	bound.Resolution, bound.Excluded = plan.UpdateRow, b.builder().ColumnsFor(t.table, "excluded")
	excluded, err := b.targetRow(t, bound.Excluded)
	if err != nil {
		return err
	}
	excluded.item.name, excluded.item.aliased = "excluded", true
	s.items = append(s.items, excluded.item)
	set, err := b.setClause(t, clause.TargetList, plan.Update, s, func(column *catalog.Column) plan.Expr {
		return bound.Existing[slices.Index(t.table.Columns, column)]
	})
	if err != nil {
		return err
	}
	condition, err := b.optionalCondition(clause.WhereClause, s, inWhere)
	viewColumns := slices.Concat(existing.computed, excluded.computed)
	bound.Columns, bound.Condition = set.columns, b.builder().Inlined(condition, viewColumns)
	for _, shared := range set.shared {
		bound.Shared = append(bound.Shared, plan.Assignment{
			Column: shared.Column, Value: b.builder().Inlined(shared.Value, viewColumns),
		})
	}
	for _, value := range set.values {
		bound.Values = append(bound.Values, b.builder().Inlined(value, viewColumns))
	}
	return err
}

// upsert returns what a plain INSERT or COPY does about a taken key, which is nothing unless the table is
// an upsert table. The statement gives some columns, and isListed says that it names them.
func (b *Binder) upsert(table *catalog.Relation, given []*catalog.Column, isListed bool) (*plan.OnConflict, error) {
	if !table.Upsert {
		return nil, nil
	}
	key, isPartial := table.PrimaryKey(), b.PartialUpdate && isListed
	clause := &plan.OnConflict{Resolution: plan.ReplaceRow, Keys: []*catalog.Key{key}, RefusesNewKeys: isPartial && b.PartialUpdateRefusesNewKeys}
	isNewKey := false
	for _, column := range table.Columns {
		switch isGiven := !isPartial || slices.Contains(given, column); {
		case column.Generated != nil:
		case isGiven && !slices.Contains(key.Columns, column.ID):
			clause.Columns = append(clause.Columns, column)
		case !isGiven && slices.Contains(key.Columns, column.ID):
			generated, err := b.omittedKey(table, column)
			if err != nil {
				return nil, err
			}
			isNewKey = isNewKey || generated
		}
	}
	if isNewKey && !clause.RefusesNewKeys {
		// The statement names no row, so one that happens to have the generated key is not its to change.
		return nil, nil
	}
	return clause, nil
}

// omittedKey checks that a key column which a partial update leaves out has a default, and reports whether that
// generates values, as a sequence does.
func (b *Binder) omittedKey(table *catalog.Relation, column *catalog.Column) (generated bool, _ error) {
	if catalog.DefaultOf(column, b.Definitions.Object) == nil {
		err := pgerr.New(pgerr.NotNullViolation, `partial update of relation "%s" must list key column "%s"`,
			table.Name, column.Name)
		err.Table, err.Column = table.Name, column.Name
		return false, err
	}
	value, err := b.defaultOf(column)
	return err == nil && plan.VolatilityOf(value) == function.Volatile, err
}
