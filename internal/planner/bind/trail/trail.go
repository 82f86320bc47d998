// Package trail binds the SEARCH and CYCLE clauses of a recursive CTE. They add columns,
// each computed from a row and from the added columns of the row that led to it.
package trail

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Trail is the clauses of one CTE.
type Trail struct {
	resolver overload.Resolver
	search   *pg.CTESearchClause
	cycle    *pg.CTECycleClause
	// names are those of the CTE's own columns. searched and compared are the positions of those that the clauses list.
	names              []string
	searched, compared []int
	// marks are the values for a cycle and for none.
	marks []plan.Expr
}

// IsIn reports whether a CTE has either clause.
func IsIn(definition *pg.CommonTableExpr) bool {
	return definition.SearchClause != nil || definition.CycleClause != nil
}

// New checks the clauses of a CTE whose columns have the given names. bindMarks binds the constants of CYCLE.
func New(
	resolver overload.Resolver, definition *pg.CommonTableExpr, names []string,
	bindMarks func([]*pg.Node) ([]coerce.Operand, error),
) (t *Trail, err error) {
	t = &Trail{resolver: resolver, search: definition.SearchClause, cycle: definition.CycleClause, names: names}
	if t.searched, err = t.listedColumns("search", t.search.GetSearchColList()); err != nil {
		return nil, tree.Located(err, t.search.Location)
	}
	if t.compared, err = t.listedColumns("cycle", t.cycle.GetCycleColList()); err != nil {
		return nil, tree.Located(err, t.cycle.Location)
	}
	if t.cycle != nil {
		marks, err := bindMarks([]*pg.Node{t.cycle.CycleMarkValue, t.cycle.CycleMarkDefault})
		if err != nil {
			return nil, err
		}
		if t.marks, _, err = resolver.Unify("CYCLE", marks); err != nil {
			return nil, err
		}
	}
	return t, t.checkNames()
}

func (t *Trail) listedColumns(clause string, list []*pg.Node) (positions []int, err error) {
	for _, name := range tree.Words(list) {
		position := slices.Index(t.names, name)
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

func (t *Trail) added() (columns []addedColumn) {
	if t.search != nil {
		columns = append(columns, addedColumn{t.search.SearchSeqColumn, "search sequence column name"})
	}
	if t.cycle != nil {
		columns = append(columns, addedColumn{t.cycle.CycleMarkColumn, "cycle mark column name"},
			addedColumn{t.cycle.CyclePathColumn, "cycle path column name"})
	}
	return columns
}

func (t *Trail) checkNames() error {
	added := t.added()
	for i, column := range added {
		if slices.Contains(t.names, column.name) {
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

// Extend returns the rows of an arm with the added columns. For the recursive
// term, previous has those of the row that led to each; a row that closed a cycle leads nowhere.
func (t *Trail) Extend(arm plan.Arm, previous []*plan.Column) (plan.Arm, error) {
	values := plan.AsExprs(arm.From)
	fields := func(positions []int) (listed []field) {
		for _, position := range positions {
			listed = append(listed, field{t.names[position], arm.From[position]})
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
	return t.resolver.Projected(arm.Input, values), nil
}

func (t *Trail) sequenceAfter(previous plan.Expr, fields []field) (_ plan.Expr, err error) {
	if !t.search.SearchBreadthFirst {
		return t.pathAfter(previous, recordOf(fields))
	}
	var depth plan.Expr = &plan.Const{DataType: types.Int8}
	if previous != nil {
		if depth, err = t.resolver.Operator("+", tree.Nowhere, coerce.Unlocated(build.FieldOf(previous, 0)),
			coerce.Unlocated(build.IntConst(1))); err != nil {
			return nil, err
		}
	}
	return recordOf(append([]field{{"*DEPTH*", depth}}, fields...)), nil
}

func (t *Trail) pathAfter(previous, row plan.Expr) (plan.Expr, error) {
	if previous == nil {
		return &plan.Call{Function: construct.Array, Args: []plan.Expr{row}, DataType: types.ArrayOf(row.Type())}, nil
	}
	return t.resolver.CallBuiltin("array_append", tree.Nowhere, coerce.Unlocated(previous), coerce.Unlocated(row))
}

func (t *Trail) markAfter(path, row plan.Expr) plan.Expr {
	if path == nil {
		return t.marks[1]
	}
	step := t.resolver.Columns.New("", row.Type())
	visited := &plan.AnyElement{
		Array: path, Element: step, Test: &plan.Compare{Op: types.Equal, Left: row, Right: step},
	}
	return &plan.Case{
		Branches: []plan.Branch{{When: visited, Then: t.marks[0]}}, Else: t.marks[1], DataType: t.marks[0].Type(),
	}
}

// ColumnsFor returns a new column, with its name, for each that has been added to an arm.
func (t *Trail) ColumnsFor(extended plan.Arm) (columns []*plan.Column) {
	for i, added := range t.added() {
		columns = append(columns, t.resolver.Columns.New(added.name, extended.From[len(t.names)+i].Type()))
	}
	return columns
}

// Carrying returns the recursive term with the added columns of the last round at the end of its select list.
// isFilled says that the term has a FILL clause.
func (t *Trail) Carrying(step *pg.SelectStmt, name string, isFilled bool) (*pg.SelectStmt, error) {
	read := findInFrom(step.FromClause, name)
	if read == nil || isFilled {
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

// field is a named part of a record.
type field struct {
	name  string
	value plan.Expr
}

func recordOf(fields []field) plan.Expr {
	args, declared := make([]plan.Expr, len(fields)), make([]types.Field, len(fields))
	for i, f := range fields {
		args[i], declared[i] = f.value, types.Field{Name: f.name, Type: f.value.Type()}
	}
	return &plan.Call{Function: construct.Row, Args: args, DataType: types.RecordOf(declared)}
}
