package dml

import (
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

// A view can be written to if each of its rows shows one row of one relation
// that can. The write then goes to the table at the bottom, and the views'
// expressions are bound again over each row of it that the statement names.

type viewCondition struct {
	plan.ViewCheck
	view *catalog.Relation
	// isChecked says that a CHECK OPTION holds written rows to the condition.
	isChecked bool
}

func (b *binder) storageOfView(
	view *catalog.Relation, command plan.Command,
) (*catalog.Relation, []storedColumn, error) {
	leave, err := b.EnterView(view)
	if err != nil {
		return nil, nil, err
	}
	defer leave()
	level, err := b.ViewLevel(view)
	if err != nil {
		return nil, nil, err
	}
	if obstacle := level.ObstacleTo(command); obstacle != "" {
		return nil, nil, notUpdatable(view, command, obstacle)
	}
	table, beneath, err := b.storageOf(level.Base, command)
	if err != nil {
		return nil, nil, err
	}
	stored := make([]storedColumn, len(level.Values))
	for i, value := range level.Values {
		stored[i] = storedColumn{view: view, name: view.Columns[i].Name}
		if position := level.BasePosition(value); position >= 0 {
			stored[i] = beneath[position]
		}
	}
	return table, stored, nil
}

// verbs has how messages name each command, before its object and as a gerund.
var verbs = [...]struct{ plain, gerund string }{
	plan.Insert: {"insert into", "inserting into"}, plan.Update: {"update", "updating"},
	plan.Delete: {"delete from", "deleting from"}, plan.Merge: {"merge into", "merging into"},
}

func notUpdatable(view *catalog.Relation, command plan.Command, obstacle string) error {
	verb, keyword := verbs[command], strings.ToUpper(command.String())
	return pgerr.New(pgerr.ObjectNotInPrerequisiteState, `cannot %s view "%s"`, verb.plain, view.Name).
		WithDetail("%s", obstacle).
		WithHint("To enable %s the view, provide an INSTEAD OF %s trigger or an unconditional ON %[2]s DO INSTEAD rule.",
			verb.gerund, keyword)
}

// shownRow is a stored row as a relation shows it.
type shownRow struct {
	values     []plan.Expr
	conditions []viewCondition
}

// rowThrough returns what an updatable relation makes of a row of its table.
func (b *binder) rowThrough(relation, table *catalog.Relation, row []*plan.Column) (shown shownRow, err error) {
	if relation == table {
		return shownRow{values: plan.AsExprs(row)}, nil
	}
	level, err := b.ViewLevel(relation)
	if err != nil {
		return shown, err
	}
	if shown, err = b.rowThrough(level.Base, table, row); err != nil {
		return shown, err
	}
	beneath := make([]plan.Assignment, len(level.Row))
	for i, column := range level.Row {
		beneath[i] = plan.Assignment{Column: column, Value: shown.values[i]}
	}
	shown.values = nil
	for _, value := range level.Values {
		shown.values = append(shown.values, b.Inlined(value, beneath))
	}
	for i := range shown.conditions {
		shown.conditions[i].isChecked = shown.conditions[i].isChecked || relation.CheckOption == catalog.CascadedCheck
	}
	if level.Condition != nil {
		check := plan.ViewCheck{View: relation.Name, Condition: b.Inlined(level.Condition, beneath)}
		shown.conditions = append(shown.conditions, viewCondition{check, relation, relation.CheckOption != ""})
	}
	return shown, nil
}
