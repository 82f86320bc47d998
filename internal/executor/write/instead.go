package write

import (
	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// instead is act for a view, whose INSTEAD OF triggers are given the rows one at a time.
func (t *target) instead(index int, in *vector.Batch, chosen []int32, out *results) error {
	action, view := t.node.Actions[index], t.table.relation
	r, positions := newRows(view, chosen), lists.Indexes(len(view.Columns))
	var old, new *vector.Batch
	if action.Command != plan.Insert {
		r.set(positions, t.values(plan.Action{Values: t.node.ViewRow}, in, chosen))
		old = &vector.Batch{Columns: r.columns, Rows: r.count()}
	}
	if action.Command != plan.Delete {
		r = r.with(t.assigned[index], t.values(action, in, chosen))
		new = &vector.Batch{Columns: r.columns, Rows: r.count()}
	}
	event := action.Command.Event()
	why := t.because(event)
	new, proceeds, err := t.statement.passRow(t.table.firing(catalog.InsteadOf, true, why), why, old, new, nil)
	if !proceeds {
		return aboutRow(r, err)
	}
	if new != nil {
		r.set(positions, new.Columns)
	}
	return t.report(r, new != nil, out)
}
