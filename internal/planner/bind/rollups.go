package bind

import (
	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/rollup"
)

// rollupBinder implements rollup.Binder.
type rollupBinder struct{ options Options }

// Rollup takes apart the query of a roll-up, or of a materialized view that is to be one.
func (d Definer) Rollup(view *catalog.Relation) (*rollup.Definition, error) {
	return rollup.Define(rollupBinder{d.b.Options}, view)
}

func (r rollupBinder) Context() *function.Context { return r.options.Context }

func (r rollupBinder) Parts(view *catalog.Relation) (rows, frozen *catalog.Relation) {
	return r.options.Catalog.RollupParts(view)
}

// Query uses a binder of its own, so the query means the same in every statement.
func (r rollupBinder) Query(
	view *catalog.Relation, columns *plan.ColumnSource,
) (*plan.Statement, func(plan.Expr) bool, error) {
	b := New(nil, r.options)
	b.params, b.columns, b.invoker = parameters{}, *columns, &plan.Access{Relation: view}
	q, err := b.expandView(b.invoker)
	if err != nil {
		return nil, nil, err
	}
	b.readsRollups = false
	statement, err := b.finish(q)
	*columns = b.columns
	return statement, b.isImmutable, err
}
