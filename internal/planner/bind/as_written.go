package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// AsWritten binds a stored expression of a table to be shown, and so without the conversion that its use
// adds. If it gives the value of a column, a bare literal has that column's type.
func (d Definer) AsWritten(
	stored *catalog.StoredSQL, table *catalog.Relation, column *catalog.Column,
) (plan.Expr, error) {
	d.b.isDefining = true
	if stored.OwnerName == catalog.OldAndNew {
		columnsFor := d.b.builder().ColumnsFor
		return readTriggerCondition(d.b, stored, false, table, columnsFor(table, "old"), columnsFor(table, "new"))
	}
	kind := policyOf(table)
	kind.finish = func(b *Binder, value operand) (plan.Expr, error) {
		if column != nil && column.Type.IsPolymorphic() {
			return value.Expr, nil
		}
		if column != nil && value.Type().Is(types.Unknown) {
			return b.coercer().Convert(value, column.Type.Plain(), function.Implicit)
		}
		return b.coercer().Known(value)
	}
	if stored.Relations[catalog.OwnerOffset] != nil {
		return d.b.readTableExpr(stored, false, kind, d.b.Row(table))
	}
	return readStored(d.b, stored, false, func(b *Binder, query *pg.SelectStmt) (plan.Expr, error) {
		value, err := b.operand(storedExpr(query), NewScope(nil, inDefault))
		if err != nil {
			return nil, err
		}
		return kind.finish(b, value)
	})
}

// IndexTermType returns the type of an index's expression.
func (d Definer) IndexTermType(stored *catalog.StoredSQL, table *catalog.Relation) (*types.Type, error) {
	d.b.isDefining = true
	value, err := d.b.readTableExpr(stored, false, indexTermOf(table), d.b.Row(table))
	if err != nil {
		return nil, err
	}
	return value.Type(), nil
}

// WrittenNames returns the names that a view's query gives its columns, which need not be the view's own.
func (d Definer) WrittenNames(view *catalog.Relation) ([]string, error) {
	d.b.isDefining = true
	q, err := d.b.expandView(&plan.Access{Relation: view})
	if err != nil {
		return nil, err
	}
	return lists.MapOrFail(q.outputs, func(out output) (string, error) { return out.name, nil })
}
