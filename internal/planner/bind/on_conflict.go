package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

func (b *Binder) onConflict(clause *pg.OnConflictClause, t *writeTarget, outer *scope) (*plan.OnConflict, error) {
	bound := &plan.OnConflict{Resolution: plan.SkipRow, Keys: t.table.Keys, Existing: b.columnsFor(t.table, t.alias())}
	existing, err := b.targetRow(t, bound.Existing)
	if err != nil {
		return nil, err
	}
	s := newScope(outer, inIndexTerm)
	s.items, s.seen = []*item{existing.item}, []*item{existing.item}
	updates := clause.Action == pg.OnConflictAction_ONCONFLICT_UPDATE
	switch {
	case clause.Infer != nil:
		bound.Keys, err = b.arbiters(clause.Infer, t, s)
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

// arbiters returns the keys that ON CONFLICT names, or that have just the columns that it lists.
func (b *Binder) arbiters(infer *pg.InferClause, t *writeTarget, s *scope) ([]*catalog.Key, error) {
	if infer.Conname != "" {
		return namedArbiter(t, infer.Conname)
	}
	var columns []catalog.ColumnID
	for _, node := range infer.IndexElems {
		id, err := b.arbiterColumn(node.GetIndexElem(), t, s, infer.Location)
		if err != nil {
			return nil, err
		}
		columns = append(columns, id)
	}
	// A key holds for all rows, and so for those of any predicate.
	if _, err := b.optionalCondition(infer.WhereClause, s, inIndexPredicate); err != nil {
		return nil, err
	}
	asSet := func(ids []catalog.ColumnID) []catalog.ColumnID {
		return slices.Compact(slices.Sorted(slices.Values(ids)))
	}
	return slices.DeleteFunc(slices.Clone(t.table.Keys), func(key *catalog.Key) bool { return !slices.Equal(asSet(key.Columns), asSet(columns)) }), nil
}

func namedArbiter(t *writeTarget, name string) ([]*catalog.Key, error) {
	table := t.relation
	if i := slices.IndexFunc(table.Keys, func(key *catalog.Key) bool { return key.Name == name }); i >= 0 {
		return table.Keys[i : i+1], nil
	}
	if slices.ContainsFunc(table.Checks, func(check *catalog.Check) bool { return check.Name == name }) ||
		slices.ContainsFunc(table.ForeignKeys, func(key *catalog.ForeignKey) bool { return key.Name == name }) {
		return nil, pgerr.New(pgerr.WrongObjectType, "constraint in ON CONFLICT clause has no associated index")
	}
	return nil, pgerr.New(pgerr.UndefinedObject, `constraint "%s" for table "%s" does not exist`, name, table.Name)
}

// arbiterColumn returns the table's column that an element of ON CONFLICT's list is, or 0 for any other expression.
func (b *Binder) arbiterColumn(element *pg.IndexElem, t *writeTarget, s *scope, at int32) (catalog.ColumnID, error) {
	var (
		value plan.Expr
		err   error
	)
	switch {
	case element.Ordering != pg.SortByDir_SORTBY_DEFAULT:
		err = pgerr.New(pgerr.InvalidColumnReference, "ASC/DESC is not allowed in ON CONFLICT clause").At(at)
	case element.NullsOrdering != pg.SortByNulls_SORTBY_NULLS_DEFAULT:
		err = pgerr.New(pgerr.InvalidColumnReference, "NULLS FIRST/LAST is not allowed in ON CONFLICT clause").At(at)
	case len(element.Collation) > 0 || len(element.Opclass) > 0:
		err = pgerr.Unsupported("a collation or operator class in ON CONFLICT").At(at)
	case element.Expr != nil:
		value, err = b.expr(element.Expr, s)
	default:
		value, err = b.bareName(element.Name, s, at)
	}
	position := slices.IndexFunc(s.items[0].attributes, func(attr attribute) bool { return plan.Expr(attr.column) == value })
	if err != nil || position < 0 || t.stored[position].Column == nil {
		return 0, err
	}
	return t.stored[position].ID, nil
}

func (b *Binder) conflictUpdate(bound *plan.OnConflict, clause *pg.OnConflictClause, t *writeTarget, existing *targetRow, s *scope) error {
	bound.Resolution, bound.Excluded = plan.UpdateRow, b.columnsFor(t.table, "excluded")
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
	bound.Columns, bound.Condition = set.columns, b.inlined(condition, viewColumns)
	for _, shared := range set.shared {
		bound.Shared = append(bound.Shared, plan.Assignment{Column: shared.Column, Value: b.inlined(shared.Value, viewColumns)})
	}
	for _, value := range set.values {
		bound.Values = append(bound.Values, b.inlined(value, viewColumns))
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
	for _, column := range table.Columns {
		switch isGiven := !isPartial || slices.Contains(given, column); {
		case column.Generated != nil:
		case isGiven && !slices.Contains(key.Columns, column.ID):
			clause.Columns = append(clause.Columns, column)
		case !isGiven && slices.Contains(key.Columns, column.ID):
			err := pgerr.New(pgerr.NotNullViolation, `partial update of relation "%s" must list key column "%s"`, table.Name, column.Name)
			err.Table, err.Column = table.Name, column.Name
			return nil, err
		}
	}
	return clause, nil
}
