package dml

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
)

func (b *binder) onConflict(clause *pg.OnConflictClause, t *writeTarget, outer *bind.Scope) (*plan.OnConflict, error) {
	bound := &plan.OnConflict{
		Resolution: plan.SkipRow, Keys: t.table.EnforcingKeys(), Existing: b.ColumnsFor(t.table, t.alias()),
	}
	existing, err := b.targetRow(t, bound.Existing)
	if err != nil {
		return nil, err
	}
	s := bind.NewScope(outer, bind.InIndexTerm)
	s.Add(existing.item)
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
	if err == nil && updates && slices.ContainsFunc(bound.Keys, (*catalog.Key).IsExclusion) {
		err = pgerr.New(pgerr.WrongObjectType, "ON CONFLICT DO UPDATE not supported with exclusion constraints")
	}
	if err == nil && clause.Infer != nil && len(bound.Keys) == 0 {
		err = pgerr.New(pgerr.InvalidColumnReference,
			"there is no unique or exclusion constraint matching the ON CONFLICT specification")
	}
	return bound, err
}

func (b *binder) conflictUpdate(
	bound *plan.OnConflict, clause *pg.OnConflictClause, t *writeTarget, existing *targetRow, s *bind.Scope,
) error {
	bound.Resolution, bound.Excluded = plan.UpdateRow, b.ColumnsFor(t.table, "excluded")
	excluded, err := b.targetRow(t, bound.Excluded)
	if err != nil {
		return err
	}
	excluded.item.Rename("excluded")
	s.Show(existing.item, excluded.item)
	set, err := b.setClause(t, clause.TargetList, plan.Update, s, func(column *catalog.Column) plan.Expr {
		return bound.Existing[slices.Index(t.table.Columns, column)]
	})
	if err != nil {
		return err
	}
	condition, err := b.OptionalCondition(clause.WhereClause, s, bind.InWhere)
	viewColumns := slices.Concat(existing.computed, excluded.computed)
	bound.Columns, bound.Condition = set.columns, b.Inlined(condition, viewColumns)
	for _, shared := range set.shared {
		bound.Shared = append(bound.Shared, plan.Assignment{
			Column: shared.Column, Value: b.Inlined(shared.Value, viewColumns),
		})
	}
	for _, value := range set.values {
		bound.Values = append(bound.Values, b.Inlined(value, viewColumns))
	}
	return err
}

// upsert returns what a plain INSERT or COPY does about a taken key, which is nothing unless the table is
// an upsert table. The statement gives some columns, and isListed says that it names them.
func (b *binder) upsert(table *catalog.Relation, given []*catalog.Column, isListed bool) (*plan.OnConflict, error) {
	if !table.Upsert {
		return nil, nil
	}
	key, isPartial := table.PrimaryKey(), b.Binder.PartialUpdate && isListed
	clause := &plan.OnConflict{
		Resolution: plan.ReplaceRow, Keys: []*catalog.Key{key}, RefusesNewKeys: isPartial &&
			b.Binder.PartialUpdateRefusesNewKeys,
	}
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
func (b *binder) omittedKey(table *catalog.Relation, column *catalog.Column) (generated bool, _ error) {
	if catalog.DefaultOf(column, b.Definitions.Object) == nil {
		err := pgerr.New(pgerr.NotNullViolation, `partial update of relation "%s" must list key column "%s"`,
			table.Name, column.Name)
		err.Table, err.Column = table.Name, column.Name
		return false, err
	}
	value, err := b.Binder.Default(column)
	return err == nil && plan.VolatilityOf(value) == function.Volatile, err
}
