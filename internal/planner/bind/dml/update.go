package dml

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/build"
)

func (b *binder) update(stmt *pg.UpdateStmt, outer *bind.Scope) (*bind.Query, error) {
	return b.WithCTEs(stmt.WithClause, outer, func() (*bind.Query, error) {
		s := bind.NewScope(outer, bind.InFrom)
		t, rows, err := b.chosenRows(stmt.Relation, plan.Update, stmt.FromClause, stmt.WhereClause, s)
		if err != nil {
			return nil, err
		}
		set, err := b.setClause(t.writeTarget, stmt.TargetList, plan.Update, s, t.oldValue)
		if err != nil {
			return nil, err
		}
		node, action := &plan.Write{Command: plan.Update, RowID: t.rowID, TableID: t.tableID, ViewRow: t.viewRow()},
			plan.Action{Command: plan.Update, Columns: set.columns}
		node.Input, action.Values = b.Computed(build.Extended(rows, set.shared), set.values)
		node.Actions = []plan.Action{action}
		return b.finishWrite(node, t.writeTarget, stmt.ReturningList, s, t.item)
	})
}

func (b *binder) delete(stmt *pg.DeleteStmt, outer *bind.Scope) (*bind.Query, error) {
	return b.WithCTEs(stmt.WithClause, outer, func() (*bind.Query, error) {
		s := bind.NewScope(outer, bind.InFrom)
		t, rows, err := b.chosenRows(stmt.Relation, plan.Delete, stmt.UsingClause, stmt.WhereClause, s)
		if err != nil {
			return nil, err
		}
		node := &plan.Write{
			Command: plan.Delete, Input: rows, RowID: t.rowID, TableID: t.tableID, ViewRow: t.viewRow(),
			Actions: []plan.Action{{Command: plan.Delete}},
		}
		return b.finishWrite(node, t.writeTarget, stmt.ReturningList, s, t.item)
	})
}

// chosenRows joins the target of an UPDATE or DELETE to its FROM or USING, and applies its WHERE.
func (b *binder) chosenRows(
	name *pg.RangeVar, command plan.Command, from []*pg.Node, where *pg.Node, s *bind.Scope,
) (*scannedTarget, plan.Node, error) {
	t, err := b.scanTarget(name, command)
	if err != nil {
		return nil, nil, err
	}
	s.Add(t.item)
	rows := t.node
	if len(from) > 0 {
		others, err := b.From(from, s)
		if err != nil {
			return nil, nil, err
		}
		rows = &plan.Join{Left: rows, Right: others, Condition: plan.BoolConst(true)}
	}
	if clause := where.GetCurrentOfExpr(); clause != nil {
		condition, err := b.currentOf(clause, t)
		return t, build.Filtered(rows, condition), err
	}
	condition, err := b.OptionalCondition(where, s, bind.InWhere)
	return t, build.Filtered(rows, condition), err
}
