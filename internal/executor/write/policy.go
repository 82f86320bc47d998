package write

import (
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// policies are the plan.RowChecks of a node. All are empty if no row security applies to it. The actions of foreign
// keys write through no Writer, and so bypass them.
type policies struct{ inserted, updated, toUpdate, toDelete []policy }

type policy struct {
	condition *formula
	// refusal begins the message for a row that fails.
	refusal string
}

func (w *Writer) newPolicies() policies {
	c := w.node.Checks
	if c == nil {
		return policies{}
	}
	compile := func(checks []plan.RowCheck, row, clause string) []policy {
		return lists.Map(checks, func(check plan.RowCheck) policy {
			refusal := row + " row violates row-level security policy"
			if check.Policy != "" {
				refusal += ` "` + check.Policy + `"`
			}
			return policy{newFormula(w.eval, check.Condition, c.Row), refusal + clause}
		})
	}
	const using = " (USING expression)"
	stored := "new"
	if w.node.Command == plan.Merge {
		stored = "target"
	}
	return policies{
		inserted: compile(c.Inserted, "new", ""), updated: compile(c.Updated, "new", ""),
		toUpdate: compile(c.ToUpdate, stored, using), toDelete: compile(c.ToDelete, stored, using),
	}
}

// admit fails at the first of some rows that a policy refuses. The error shows no value of it.
func (t *target) admit(r *rows, checks []policy) error {
	if len(checks) == 0 {
		return nil
	}
	var first fault
	layout := t.positionsOf(t.node.Table.Columns)
	for _, check := range checks {
		in, err := r.at(lists.Gather(layout, check.condition.reads))
		if err != nil {
			return err
		}
		holds, err := check.condition.over(in)
		if err != nil {
			return err
		}
		for row := range r.count() {
			if holds.IsNull(row) || holds.Words[row] == 0 {
				first = fault{row, pgerr.New(pgerr.InsufficientPrivilege,
					`%s for table "%s"`, check.refusal, t.node.Table.Name)}
				// The later policies must not see this row, of which their errors could tell.
				r = r.only(vector.AllRows(row))
				break
			}
		}
		if r.count() == 0 {
			break
		}
	}
	if first.err != nil {
		return first.err
	}
	return nil
}

// admitNew tests rows that are about to be stored: inserted ones, or those that an update moves to this partition.
// A row for an upsert table is tested once it is known whether it is new, since it may lack columns if it is not.
func (t *target) admitNew(r *rows) error {
	switch {
	case t.isMoving:
		return t.admit(r, t.policies.updated)
	case t.resolver != nil && t.resolver.clause.Resolution == plan.ReplaceRow:
		return nil
	}
	return t.admit(r, t.policies.inserted)
}

// admitUpdated tests stored rows as they would be with some values assigned.
func (t *target) admitUpdated(old *rows, assigned []int, values []*vector.Vector) error {
	if len(t.policies.updated) == 0 {
		return nil
	}
	r := old.with(assigned, values)
	if _, err := t.table.generate(r, append(change{}, assigned...)); err != nil {
		return err
	}
	return t.admit(r, t.policies.updated)
}
