package dml

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/currentof"
	"qserver/internal/types"
)

// currentOf binds WHERE CURRENT OF. In a routine, the name may be that of a variable which holds the cursor's.
func (b *binder) currentOf(clause *pg.CurrentOfExpr, t *scannedTarget) (plan.Expr, error) {
	if t.system == nil {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "WHERE CURRENT OF on a view is not implemented")
	}
	name := b.Variable(clause.CursorName)
	if name == nil || !name.Type().Is(types.RefCursor) {
		name = &plan.Const{Value: types.TextValue(clause.CursorName), DataType: types.RefCursor}
	}
	return currentof.Condition(name, t.table, [2]*plan.Column(t.system)), nil
}
