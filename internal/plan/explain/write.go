package explain

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/plan"
)

var resolutions = [...]string{plan.SkipRow: "NOTHING", plan.UpdateRow: "UPDATE", plan.ReplaceRow: "REPLACE"}

func (d *describer) write(n *plan.Write) *step {
	s := d.over("ModifyTable", n.Input)
	s.title, s.attributes = n.Command.String(), []field{textField("Operation", n.Command.String())}
	d.on(s, n.Table, n.Alias)
	var assigned []*catalog.Column
	for _, action := range n.Actions {
		if action.Command == plan.Update {
			assigned = append(assigned, action.Columns...)
		}
	}
	if n.OnConflict != nil {
		d.onConflict(s, n.OnConflict)
		assigned = n.OnConflict.Columns
	}
	var names []string
	for _, column := range n.Table.Columns {
		if slices.Contains(assigned, column) {
			names = append(names, parser.QuoteIdentifier(column.Name))
		}
	}
	s.list("Write Columns", names)
	return s
}

func (d *describer) onConflict(s *step, clause *plan.OnConflict) {
	s.detail("Conflict Resolution", resolutions[clause.Resolution])
	var names []string
	for _, key := range clause.Keys {
		names = append(names, key.Name)
	}
	s.list("Conflict Arbiter Indexes", names)
	if clause.Condition != nil {
		s.detail("Conflict Filter", d.printer.Expr(clause.Condition))
	}
}
