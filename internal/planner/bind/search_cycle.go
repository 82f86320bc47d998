package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// trail binds the SEARCH and CYCLE clauses of a recursive CTE. They add columns,
// each computed from a row and from the added columns of the row that led to it.
type trail struct {
	*Binder
	search *pg.CTESearchClause
	cycle  *pg.CTECycleClause
	// searched and compared are the positions of the columns that the clauses list.
	searched, compared []int
	// marks are the values for a cycle and for none.
	marks []plan.Expr
}

func hasTrail(definition *pg.CommonTableExpr) bool {
	return definition.SearchClause != nil || definition.CycleClause != nil
}

func (b *Binder) newTrail(definition *pg.CommonTableExpr, outputs []output) (t *trail, err error) {
	t = &trail{Binder: b, search: definition.SearchClause, cycle: definition.CycleClause}
	if t.searched, err = listedColumns("search", t.search.GetSearchColList(), outputs); err != nil {
		return nil, tree.Located(err, t.search.Location)
	}
	if t.compared, err = listedColumns("cycle", t.cycle.GetCycleColList(), outputs); err != nil {
		return nil, tree.Located(err, t.cycle.Location)
	}
	if t.cycle != nil {
		marks, err := b.operands([]*pg.Node{t.cycle.CycleMarkValue, t.cycle.CycleMarkDefault}, NewScope(nil, InValues))
		if err != nil {
			return nil, err
		}
		if t.marks, _, err = b.coercer().Unify("CYCLE", marks); err != nil {
			return nil, err
		}
	}
	return t, t.checkNames(outputs)
}

func listedColumns(clause string, list []*pg.Node, outputs []output) (positions []int, err error) {
	for _, name := range tree.Words(list) {
		position := slices.IndexFunc(outputs, func(out output) bool { return out.name == name })
		switch {
		case position < 0:
			return nil, pgerr.New(pgerr.SyntaxError, "%s column \"%s\" not in WITH query column list", clause, name)
		case slices.Contains(positions, position):
			return nil, pgerr.New(pgerr.DuplicateColumn, "%s column \"%s\" specified more than once", clause, name)
		}
		positions = append(positions, position)
	}
	return positions, nil
}

// addedColumn is a column that the clauses add, with the words for it in errors.
type addedColumn struct{ name, role string }

func (t *trail) added() (columns []addedColumn) {
	if t.search != nil {
		columns = append(columns, addedColumn{t.search.SearchSeqColumn, "search sequence column name"})
	}
	if t.cycle != nil {
		columns = append(columns, addedColumn{t.cycle.CycleMarkColumn, "cycle mark column name"},
			addedColumn{t.cycle.CyclePathColumn, "cycle path column name"})
	}
	return columns
}

func (t *trail) checkNames(outputs []output) error {
	added := t.added()
	for i, column := range added {
		if slices.ContainsFunc(outputs, func(out output) bool { return out.name == column.name }) {
			return pgerr.New(pgerr.SyntaxError,
				"%s \"%s\" already used in WITH query column list", column.role, column.name)
		}
		if twin := slices.IndexFunc(added[:i], func(other addedColumn) bool {
			return other.name == column.name
		}); twin >= 0 {
			return pgerr.New(pgerr.SyntaxError, "%s and %s are the same", added[twin].role, column.role)
		}
	}
	return nil
}

// extend returns the rows of an arm with the added columns. For the recursive
// term, previous has those of the row that led to each; a row that closed a cycle leads nowhere.
func (t *trail) extend(arm plan.Arm, outputs []output, previous []*plan.Column) (plan.Arm, error) {
	values := plan.AsExprs(arm.From)
	fields := func(positions []int) (listed []target) {
		for _, position := range positions {
			listed = append(listed, target{coerce.Unlocated(arm.From[position]), outputs[position].name})
		}
		return listed
	}
	// For the first term these stay nil.
	var sequence, mark, path plan.Expr
	if len(previous) > 0 {
		sequence, mark, path = previous[0], previous[max(len(previous)-2, 0)], previous[len(previous)-1]
	}
	if t.search != nil {
		next, err := t.sequenceAfter(sequence, fields(t.searched))
		if err != nil {
			return arm, err
		}
		values = append(values, next)
	}
	if t.cycle != nil {
		row := recordOf(fields(t.compared))
		longer, err := t.pathAfter(path, row)
		if err != nil {
			return arm, err
		}
		values = append(values, t.markAfter(path, row), longer)
		if mark != nil {
			arm.Input = build.Filtered(arm.Input, &plan.Compare{Op: types.NotEqual, Left: mark, Right: t.marks[0]})
		}
	}
	return t.projected(arm.Input, values), nil
}

func (t *trail) sequenceAfter(previous plan.Expr, fields []target) (_ plan.Expr, err error) {
	if !t.search.SearchBreadthFirst {
		return t.pathAfter(previous, recordOf(fields))
	}
	var depth plan.Expr = &plan.Const{DataType: types.Int8}
	if previous != nil {
		if depth, err = t.resolver().Operator("+", tree.Nowhere, coerce.Unlocated(build.FieldOf(previous, 0)),
			coerce.Unlocated(build.IntConst(1))); err != nil {
			return nil, err
		}
	}
	return recordOf(append([]target{{coerce.Unlocated(depth), "*DEPTH*"}}, fields...)), nil
}

func (t *trail) pathAfter(previous, row plan.Expr) (plan.Expr, error) {
	if previous == nil {
		return &plan.Call{Function: construct.Array, Args: []plan.Expr{row}, DataType: types.ArrayOf(row.Type())}, nil
	}
	return t.resolver().CallBuiltin("array_append", tree.Nowhere, coerce.Unlocated(previous), coerce.Unlocated(row))
}

func (t *trail) markAfter(path, row plan.Expr) plan.Expr {
	if path == nil {
		return t.marks[1]
	}
	step := t.columns.New("", row.Type())
	visited := &plan.AnyElement{
		Array: path, Element: step, Test: &plan.Compare{Op: types.Equal, Left: row, Right: step},
	}
	return &plan.Case{
		Branches: []plan.Branch{{When: visited, Then: t.marks[0]}}, Else: t.marks[1], DataType: t.marks[0].Type(),
	}
}

// outputsOf returns outputs for the added columns of an extended arm.
func (t *trail) outputsOf(arm plan.Arm) (outputs []output) {
	added := t.added()
	for i, column := range arm.From[len(arm.From)-len(added):] {
		outputs = append(outputs, output{
			name: added[i].name, column: t.columns.New(added[i].name, column.Type()), at: tree.Nowhere,
		})
	}
	return outputs
}

// carrying returns the recursive term with the added columns of the last round at the end of its select list.
func (t *trail) carrying(step *pg.SelectStmt, name string) (*pg.SelectStmt, error) {
	read := findInFrom(step.FromClause, name)
	if read == nil || t.statement.Fill(step) != nil {
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"with a SEARCH or CYCLE clause, the recursive reference to WITH query \"%s\" must be at the top level of its right-hand SELECT", name)
	}
	if read.Alias != nil {
		name = read.Alias.Aliasname
	}
	targets := slices.Clone(step.TargetList)
	for _, column := range t.added() {
		ref := pg.MakeColumnRefNode([]*pg.Node{pg.MakeStrNode(name), pg.MakeStrNode(column.name)}, tree.Nowhere)
		targets = append(targets, pg.MakeResTargetNodeWithVal(ref, tree.Nowhere))
	}
	return &pg.SelectStmt{
		TargetList: targets, DistinctClause: step.DistinctClause,
		FromClause: step.FromClause, WhereClause: step.WhereClause,
		GroupClause: step.GroupClause, GroupDistinct: step.GroupDistinct,
		HavingClause: step.HavingClause, WindowClause: step.WindowClause,
		SortClause: step.SortClause, LimitOffset: step.LimitOffset,
		LimitCount: step.LimitCount, LimitOption: step.LimitOption,
		LockingClause: step.LockingClause, WithClause: step.WithClause,
	}, nil
}

func findInFrom(elements []*pg.Node, name string) *pg.RangeVar {
	for _, element := range elements {
		if table := element.GetRangeVar(); table.GetRelname() == name && table.Schemaname == "" {
			return table
		}
		if join := element.GetJoinExpr(); join != nil {
			if found := findInFrom([]*pg.Node{join.Larg, join.Rarg}, name); found != nil {
				return found
			}
		}
	}
	return nil
}

// trailedUnion is recursiveUnion for a CTE with SEARCH or CYCLE, from the point where its first term is bound.
func (b *Binder) trailedUnion(entry *cte, stmt *pg.SelectStmt, first *query) (q *query, arms []plan.Arm, err error) {
	t, err := b.newTrail(entry.definition, first.outputs)
	if err != nil {
		return nil, nil, err
	}
	extended, err := t.extend(first.arm(), first.outputs, nil)
	if err != nil {
		return nil, nil, err
	}
	carrying, err := t.carrying(stmt.Rarg, entry.definition.Ctename)
	if err != nil {
		return nil, nil, err
	}
	added := t.outputsOf(extended)
	for i := range added {
		added[i].implicit = true
	}
	entry.recursion.start = &query{outputs: slices.Concat(first.outputs, added)}
	step, err := b.query(carrying, entry.clause.outer)
	if err != nil {
		return nil, nil, err
	}
	own := len(step.outputs) - len(added)
	previous := step.arm().From[own:]
	step.outputs = step.outputs[:own]
	if q, arms, err = b.unifyArms(stmt, first, step); err != nil {
		return nil, nil, err
	}
	if converted, ok := arms[1].Input.(*plan.Project); ok && arms[1].Input != step.node {
		converted.Assignments = append(converted.Assignments, plan.PassOn(previous)...)
	}
	arms[0] = extended
	arms[1], err = t.extend(arms[1], q.outputs, previous)
	q.outputs = append(q.outputs, t.outputsOf(extended)...)
	return q, arms, err
}
