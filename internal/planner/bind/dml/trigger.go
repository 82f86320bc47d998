package dml

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// triggers binds the conditions of a relation's triggers.
func (b *binder) triggers(c *plan.Constraints, relation *catalog.Relation) (err error) {
	for _, t := range relation.Triggers {
		bound := plan.Trigger{Trigger: t}
		if t.Condition != nil {
			if c.OldRow == nil {
				c.OldRow = b.ColumnsFor(relation, "old")
			}
			if bound.When, err = b.TriggerCondition(t.Condition, relation, c.OldRow, c.Row); err != nil {
				return err
			}
		}
		c.Triggers = append(c.Triggers, bound)
	}
	return nil
}

// scanView is scanTarget for a view whose triggers do the writing. Its rows have no IDs, so rowID only marks them.
func (b *binder) scanView(t *writeTarget) (*scannedTarget, error) {
	rows, columns, err := b.ViewRows(t.use)
	if err != nil {
		return nil, err
	}
	scanned := &scannedTarget{
		writeTarget: t, row: b.ColumnsFor(t.table, t.alias()), rowID: b.Columns.New("", types.Int4),
	}
	own := []plan.Assignment{{Column: scanned.rowID, Value: build.IntConst(0)}}
	for i, column := range scanned.row {
		own = append(own, plan.Assignment{Column: column, Value: columns[i]})
	}
	scanned.node = &plan.Project{Input: rows, Assignments: own}
	return scanned, nil
}

// viewRow returns the Write's ViewRow.
func (t *scannedTarget) viewRow() []*plan.Column {
	if t.table.Kind != catalog.View {
		return nil
	}
	return t.row
}

// checkMergedViews refuses a MERGE whose actions would not all write to the same relation.
func (b *binder) checkMergedViews(t *writeTarget, actions []plan.Action) error {
	for view := t.relation; view.Kind == catalog.View; {
		isTriggered := func(action plan.Action) bool { return view.HasInsteadOf(action.Command.Event()) }
		if slices.ContainsFunc(actions, isTriggered) {
			if !slices.ContainsFunc(actions, func(action plan.Action) bool { return !isTriggered(action) }) {
				return nil
			}
			return b.partlyTriggered(view, actions[slices.IndexFunc(actions, func(action plan.Action) bool {
				return !isTriggered(action)
			})].Command)
		}
		level, err := b.ViewLevel(view)
		if err != nil || level.Base == nil {
			return err
		}
		view = level.Base
	}
	return nil
}

func (b *binder) partlyTriggered(view *catalog.Relation, lacking plan.Command) error {
	level, err := b.ViewLevel(view)
	if err != nil {
		return err
	}
	if obstacle := level.ObstacleTo(lacking); obstacle != "" {
		return notUpdatable(view, lacking, obstacle)
	}
	return pgerr.New(pgerr.FeatureNotSupported, `cannot merge into view "%s"`, view.Name).
		WithDetail("MERGE is not supported for views with INSTEAD OF triggers for some actions but not all.").
		WithHint("To enable merging into the view, either provide a full set of INSTEAD OF triggers or drop the existing INSTEAD OF triggers.")
}
