package bind

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
)

// A view can be written to if each of its rows shows one row of one relation
// that can. The write then goes to the table at the bottom, and the views'
// expressions are bound again over each row of it that the statement names.

// viewLevel is an updatable view's query, bound over one row of the relation beneath it.
type viewLevel struct {
	base *catalog.Relation
	// row has a column for each of base's, which values and condition read.
	row       []*plan.Column
	values    []plan.Expr
	condition plan.Expr
	// obstacle says why the view is not updatable, and then nothing else is set.
	obstacle string
}

type viewCondition struct {
	plan.ViewCheck
	view *catalog.Relation
	// isChecked says that a CHECK OPTION holds written rows to the condition.
	isChecked bool
}

const notOneRelation = "Views that do not select from a single table or view are not automatically updatable."

func (b *Binder) viewLevel(view *catalog.Relation) (viewLevel, error) {
	return readStored(b, view.Query, false, func(b *Binder, stmt *pg.SelectStmt) (level viewLevel, err error) {
		b.through = &plan.Access{Relation: view}
		if level.obstacle = b.clauseObstacle(stmt); level.obstacle != "" {
			return level, nil
		}
		name := stmt.FromClause[0].GetRangeVar()
		if level.base, err = b.names().Relation(name); err != nil {
			return level, err
		}
		level.row = b.builder().ColumnsFor(level.base, name.Relname)
		it := b.relationItem(level.base, name.Relname, name.Location, level.row)
		k := &block{stmt: stmt, scope: newScope(nil, inSelectList)}
		k.scope.items = []*item{it}
		if err := cmp.Or(it.applyAlias(name.Alias, "table"), k.scope.windows.declare(stmt.WindowClause), b.selectList(k, stmt.TargetList, inSelectList)); err != nil {
			return level, err
		}
		if level.values, err = tree.MapOrFail(k.targets,
			func(t *target) (plan.Expr, error) { return b.coercer().Known(t.operand) }); err != nil {
			return level, err
		}
		level.obstacle = outputObstacle(k, level)
		level.condition, err = b.optionalCondition(stmt.WhereClause, k.scope, inWhere)
		return level, err
	})
}

func (b *Binder) clauseObstacle(stmt *pg.SelectStmt) string {
	var clause string
	switch {
	case len(stmt.DistinctClause) > 0:
		clause = "DISTINCT"
	case len(stmt.GroupClause) > 0:
		clause = "GROUP BY"
	case stmt.HavingClause != nil:
		clause = "HAVING"
	case tree.IsSetOperation(stmt):
		clause = "UNION, INTERSECT, or EXCEPT"
	case stmt.WithClause != nil:
		clause = "WITH"
	case stmt.LimitCount != nil || stmt.LimitOffset != nil:
		clause = "LIMIT or OFFSET"
	case b.statement.Fill(stmt) != nil:
		clause = "FILL"
	case len(stmt.FromClause) == 1 && stmt.FromClause[0].GetRangeTableSample() != nil:
		clause = "TABLESAMPLE"
	case len(stmt.FromClause) != 1 || stmt.FromClause[0].GetRangeVar() == nil || b.statement.Partitions(stmt.FromClause[0].GetRangeVar()) != nil:
		return notOneRelation
	default:
		return ""
	}
	return "Views containing " + clause + " are not automatically updatable."
}

func outputObstacle(k *block, level viewLevel) string {
	var kind string
	switch {
	case len(k.scope.aggregates) > 0:
		kind = "aggregate"
	case len(k.scope.windows.nodes) > 0:
		kind = "window"
	case slices.ContainsFunc(level.values, build.ReturnsSet):
		kind = "set-returning"
	case level.base.Kind == catalog.MaterializedView:
		return notOneRelation
	default:
		return ""
	}
	return "Views that return " + kind + " functions are not automatically updatable."
}

// basePosition returns which column of the relation beneath a view one of its values is, or -1.
func (level viewLevel) basePosition(value plan.Expr) int {
	column, _ := value.(*plan.Column)
	return slices.Index(level.row, column)
}

const noUpdatableColumns = "Views that have no updatable columns are not automatically updatable."

func (level viewLevel) hasBaseColumn() bool {
	return slices.ContainsFunc(level.values, func(value plan.Expr) bool { return level.basePosition(value) >= 0 })
}

// CheckUpdatable fails unless a view may have a CHECK OPTION.
func (b *Binder) CheckUpdatable(view *catalog.Relation) error {
	b.isDefining = true
	level, err := b.viewLevel(view)
	if level.obstacle == "" && !level.hasBaseColumn() {
		level.obstacle = noUpdatableColumns
	}
	if err != nil || level.obstacle == "" {
		return err
	}
	return pgerr.New(pgerr.FeatureNotSupported, "WITH CHECK OPTION is supported only on automatically updatable views").WithHint("%s", level.obstacle)
}

func (b *Binder) storageOfView(view *catalog.Relation, command plan.Command) (*catalog.Relation, []storedColumn, error) {
	leave, err := b.enterView(view)
	if err != nil {
		return nil, nil, err
	}
	defer leave()
	level, err := b.viewLevel(view)
	if err != nil {
		return nil, nil, err
	}
	if level.obstacle == "" && command != plan.Delete && !level.hasBaseColumn() {
		level.obstacle = noUpdatableColumns
	}
	if level.obstacle != "" {
		return nil, nil, notUpdatable(view, command, level.obstacle)
	}
	table, beneath, err := b.storageOf(level.base, command)
	if err != nil {
		return nil, nil, err
	}
	stored := make([]storedColumn, len(level.values))
	for i, value := range level.values {
		stored[i] = storedColumn{view: view, name: view.Columns[i].Name}
		if position := level.basePosition(value); position >= 0 {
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
	return pgerr.New(pgerr.ObjectNotInPrerequisiteState, `cannot %s view "%s"`, verb.plain, view.Name).WithDetail("%s", obstacle).
		WithHint("To enable %s the view, provide an INSTEAD OF %s trigger or an unconditional ON %[2]s DO INSTEAD rule.", verb.gerund, keyword)
}

// shownRow is a stored row as a relation shows it.
type shownRow struct {
	values     []plan.Expr
	conditions []viewCondition
}

// rowThrough returns what an updatable relation makes of a row of its table.
func (b *Binder) rowThrough(relation *catalog.Relation, row []*plan.Column) (shown shownRow, err error) {
	if relation.Kind != catalog.View {
		return shownRow{values: plan.AsExprs(row)}, nil
	}
	level, err := b.viewLevel(relation)
	if err != nil {
		return shown, err
	}
	if shown, err = b.rowThrough(level.base, row); err != nil {
		return shown, err
	}
	beneath := make([]plan.Assignment, len(level.row))
	for i, column := range level.row {
		beneath[i] = plan.Assignment{Column: column, Value: shown.values[i]}
	}
	shown.values = nil
	for _, value := range level.values {
		shown.values = append(shown.values, b.builder().Inlined(value, beneath))
	}
	for i := range shown.conditions {
		shown.conditions[i].isChecked = shown.conditions[i].isChecked || relation.CheckOption == catalog.CascadedCheck
	}
	if level.condition != nil {
		check := plan.ViewCheck{View: relation.Name, Condition: b.builder().Inlined(level.condition, beneath)}
		shown.conditions = append(shown.conditions, viewCondition{check, relation, relation.CheckOption != ""})
	}
	return shown, nil
}
