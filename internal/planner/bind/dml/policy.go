package dml

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

// What a write asks of each row follows the table in the manual's CREATE POLICY. Much depends on whether the write
// reads a column of its target, which is known only once RETURNING has been bound. So the target's scan gets its
// filter at first, and the filter gets its condition last.

// guarded puts the filter of the table's policies, if any apply, over the scan of a target.
func (t *scannedTarget) guarded() plan.Node {
	if t.policies == nil {
		return t.node
	}
	t.guard = &plan.Filter{Input: t.node, Condition: plan.BoolConst(true)}
	return t.policies.Behind(t.guard)
}

// applyPolicies completes a write that is subject to row security.
func (b *binder) applyPolicies(node *plan.Write, t *writeTarget) (err error) {
	switch {
	case t.policies == nil:
		return nil
	case node.Overwrite != nil:
		return pgerr.New(pgerr.FeatureNotSupported, "INSERT OVERWRITE not supported with row-level security").
			WithHint("Use DELETE and INSERT statements instead.")
	}
	var reading []catalog.PolicyCommand
	isRead := t.use.IsRead()
	if isRead {
		reading = append(reading, catalog.ForSelect)
	}
	if t.guard != nil {
		commands := map[plan.Command][]catalog.PolicyCommand{
			plan.Update: {catalog.ForUpdate}, plan.Delete: {catalog.ForDelete},
		}[node.Command]
		row := t.guard.Columns()[:len(t.table.Columns)]
		if t.guard.Condition, err = t.policies.Condition(row, append(commands, reading...)...); err != nil {
			return err
		}
	}
	node.Checks = &plan.RowChecks{Row: b.ColumnsFor(t.table, t.alias())}
	return rowChecks(node, t, reading)
}

// rowChecks binds the tests that fail the statement. reading has SELECT if that is needed.
func rowChecks(node *plan.Write, t *writeTarget, reading []catalog.PolicyCommand) (err error) {
	c, events, isRead, isMerge := node.Checks, node.Events(), len(reading) > 0, node.Command == plan.Merge
	if events&catalog.OnInsert != 0 {
		// A MERGE reads its target to join it, which says nothing of the rows that it inserts.
		if c.Inserted, err = t.policies.New(c.Row, catalog.ForInsert, isRead &&
			(!isMerge || node.Returns)); err != nil {
			return err
		}
	}
	if events&catalog.OnUpdate != 0 {
		if c.Updated, err = t.policies.New(c.Row, catalog.ForUpdate, isRead); err != nil {
			return err
		}
		if isMerge {
			c.ToUpdate, err = t.policies.Stored(c.Row, catalog.ForUpdate)
		} else if node.OnConflict != nil {
			c.ToUpdate, err = t.policies.Stored(c.Row, slices.Insert(reading, 0, catalog.ForUpdate)...)
		}
	}
	if err == nil && isMerge && events&catalog.OnDelete != 0 {
		c.ToDelete, err = t.policies.Stored(c.Row, catalog.ForDelete)
	}
	return err
}
