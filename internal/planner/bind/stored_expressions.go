package bind

import (
	"qserver/internal/catalog"
	"qserver/internal/plan"
)

// noteStoredExpressions gives a scan the expressions of indexes whose values each row of its table has.
func (b *Binder) noteStoredExpressions(scan *plan.Scan) error {
	// The partitions of a table each give their hidden columns other IDs.
	if scan.Table.Partitioning != nil || b.isDefining {
		return nil
	}
	for _, key := range scan.Table.AllKeys() {
		if key.Predicate != nil || len(key.Hidden) == 0 {
			continue
		}
		if scan.Expressions == nil {
			scan.Expressions = &plan.StoredExpressions{Row: b.Row(scan.Table)}
		}
		if err := b.noteHiddenColumns(scan.Expressions, key, scan.Table); err != nil {
			return err
		}
	}
	return nil
}

func (b *Binder) noteHiddenColumns(to *plan.StoredExpressions, key *catalog.Key, table *catalog.Relation) error {
	for _, hidden := range key.Hidden {
		// A user's function may have been replaced since the values were stored, and a reader may have no right to it.
		if len(hidden.Generated.Objects) > 0 {
			continue
		}
		values, err := b.HiddenValues(&catalog.Key{Hidden: []*catalog.Column{hidden}}, table, to.Row)
		if err != nil {
			return err
		}
		// A constant or a column, under some label, is better read as it is.
		if value := values[0]; len(plan.FreeColumns(value.Expr)) > 0 && len(plan.Args(plan.Bare(value.Expr))) > 0 {
			to.Stored = append(to.Stored, plan.StoredExpression{ID: hidden.ID, Value: value.Expr, Text: value.Text})
		}
	}
	return nil
}
