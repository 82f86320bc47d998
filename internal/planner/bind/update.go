package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
)

func (b *Binder) update(stmt *pg.UpdateStmt, outer *scope) (*query, error) {
	return b.withCTEs(stmt.WithClause, outer, func() (*query, error) {
		s := newScope(outer, inFrom)
		t, rows, err := b.chosenRows(stmt.Relation, plan.Update, stmt.FromClause, stmt.WhereClause, s)
		if err != nil {
			return nil, err
		}
		set, err := b.setClause(t.writeTarget, stmt.TargetList, plan.Update, s, t.oldValue)
		if err != nil {
			return nil, err
		}
		node, action := &plan.Write{Command: plan.Update, RowID: t.rowID, TableID: t.tableID}, plan.Action{Command: plan.Update, Columns: set.columns}
		node.Input, action.Values = b.builder().Computed(build.Extended(rows, set.shared), set.values)
		node.Actions = []plan.Action{action}
		return b.finishWrite(node, t.writeTarget, stmt.ReturningList, s, t.top())
	})
}

func (b *Binder) delete(stmt *pg.DeleteStmt, outer *scope) (*query, error) {
	return b.withCTEs(stmt.WithClause, outer, func() (*query, error) {
		s := newScope(outer, inFrom)
		t, rows, err := b.chosenRows(stmt.Relation, plan.Delete, stmt.UsingClause, stmt.WhereClause, s)
		if err != nil {
			return nil, err
		}
		node := &plan.Write{Command: plan.Delete, Input: rows, RowID: t.rowID, TableID: t.tableID, Actions: []plan.Action{{Command: plan.Delete}}}
		return b.finishWrite(node, t.writeTarget, stmt.ReturningList, s, t.top())
	})
}

// chosenRows joins the target of an UPDATE or DELETE to its FROM or USING, and applies its WHERE.
func (b *Binder) chosenRows(name *pg.RangeVar, command plan.Command, from []*pg.Node, where *pg.Node, s *scope) (*scannedTarget, plan.Node, error) {
	t, err := b.scanTarget(name, command)
	if err != nil {
		return nil, nil, err
	}
	s.items, s.seen = []*item{t.top()}, []*item{t.top()}
	rows := t.node
	if len(from) > 0 {
		setLateral(s.items, true, true)
		others, _, err := b.from(from, s)
		if err != nil {
			return nil, nil, err
		}
		b.addAllPresences(s)
		rows = &plan.Join{Left: rows, Right: others, Condition: plan.BoolConst(true)}
	}
	condition, err := b.optionalCondition(where, s, inWhere)
	return t, build.Filtered(rows, condition), err
}
