package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
)

// ViewLevel is an updatable view's query, bound over one row of the relation beneath it.
type ViewLevel struct {
	Base *catalog.Relation
	// Row has a column for each of Base's, which Values and Condition read.
	Row       []*plan.Column
	Values    []plan.Expr
	Condition plan.Expr
	// obstacle says why the view is not updatable, and then nothing else is set.
	obstacle string
}

const notOneRelation = "Views that do not select from a single table or view are not automatically updatable."

func (b *Binder) viewLevel(view *catalog.Relation) (ViewLevel, error) {
	return readStored(b, view.Query, false, func(b *Binder, stmt *pg.SelectStmt) (level ViewLevel, err error) {
		b.through = &plan.Access{Relation: view}
		level.obstacle = b.clauseObstacle(stmt)
		if level.obstacle != "" {
			return level, nil
		}
		name := stmt.FromClause[0].GetRangeVar()
		if level.Base, err = b.names().Relation(name); err != nil {
			return level, err
		}
		level.Row = b.builder().ColumnsFor(level.Base, name.Relname)
		it := b.relationItem(level.Base, name.Relname, name.Location, level.Row)
		k := &block{stmt: stmt, scope: NewScope(nil, inSelectList)}
		k.scope.items = []*item{it}
		if err := cmp.Or(it.applyAlias(name.Alias, "table"), k.scope.windows.declare(stmt.WindowClause),
			b.selectList(k, stmt.TargetList, inSelectList)); err != nil {
			return level, err
		}
		if level.Values, err = lists.MapOrFail(k.targets,
			func(t *target) (plan.Expr, error) { return b.coercer().Known(t.operand) }); err != nil {
			return level, err
		}
		level.obstacle = outputObstacle(k, level)
		level.Condition, err = b.optionalCondition(stmt.WhereClause, k.scope, InWhere)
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
	case len(stmt.FromClause) != 1 || stmt.FromClause[0].GetRangeVar() == nil ||
		b.statement.Partitions(stmt.FromClause[0].GetRangeVar()) != nil:
		return notOneRelation
	default:
		return ""
	}
	return "Views containing " + clause + " are not automatically updatable."
}

func outputObstacle(k *block, level ViewLevel) string {
	var kind string
	switch {
	case len(k.scope.aggregates) > 0:
		kind = "aggregate"
	case len(k.scope.windows.nodes) > 0:
		kind = "window"
	case slices.ContainsFunc(level.Values, build.ReturnsSet):
		kind = "set-returning"
	case level.Base.Kind == catalog.MaterializedView:
		return notOneRelation
	default:
		return ""
	}
	return "Views that return " + kind + " functions are not automatically updatable."
}

// IsUpdatable reports whether a write to a view reaches a table with no trigger's help.
func (d Definer) IsUpdatable(view *catalog.Relation) bool {
	d.b.isDefining = true
	leave, err := d.b.enterView(view)
	if err != nil {
		return false
	}
	defer leave()
	level, err := d.b.viewLevel(view)
	return err == nil && level.ObstacleTo(plan.Update) == "" && (level.Base.Query == nil || d.IsUpdatable(level.Base))
}

// BasePosition returns which column of the relation beneath a view one of its values is, or -1.
func (level ViewLevel) BasePosition(value plan.Expr) int {
	column, _ := value.(*plan.Column)
	return slices.Index(level.Row, column)
}

// ObstacleTo says why a command cannot write through the view, or nothing if it can.
func (level ViewLevel) ObstacleTo(command plan.Command) string {
	isStored := func(value plan.Expr) bool { return level.BasePosition(value) >= 0 }
	if level.obstacle == "" && command != plan.Delete && !slices.ContainsFunc(level.Values, isStored) {
		return "Views that have no updatable columns are not automatically updatable."
	}
	return level.obstacle
}
