package dml

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/lookup"
	"qserver/internal/planner/bind/tree"
)

// insertion is the column list of an INSERT, or of a MERGE's.
type insertion struct {
	*binder
	target   *writeTarget
	command  plan.Command
	override pg.OverridingKind
	// assignees are the listed columns. Without a list, they are known when the first row's width is.
	assignees []assignee
	isListed  bool
}

func (b *binder) insert(stmt *pg.InsertStmt, outer *bind.Scope) (*bind.Query, error) {
	return b.WithCTEs(stmt.WithClause, outer, func() (*bind.Query, error) {
		t, err := b.writeTarget(stmt.Relation, plan.Insert)
		if err != nil {
			return nil, err
		}
		in, err := b.newInsertion(t, plan.Insert, stmt.Cols, stmt.Override, outer)
		if err != nil {
			return nil, err
		}
		input, given, err := in.rows(stmt.SelectStmt.GetSelectStmt(), outer)
		if err != nil {
			return nil, err
		}
		listed, row, err := in.complete(given)
		if err != nil {
			return nil, err
		}
		node := insertNode(t.table, row.columns, b.Projected(input, row.values))
		if node.Overwrite, err = b.overwrite(stmt, t); err != nil {
			return nil, err
		}
		if stmt.OnConflictClause != nil {
			node.OnConflict, err = b.onConflict(stmt.OnConflictClause, t, outer)
		} else {
			node.OnConflict, err = b.upsert(t.table, listed, in.isListed && node.Overwrite == nil)
		}
		if err != nil {
			return nil, err
		}
		return b.finishWrite(node, t, stmt.ReturningList, bind.NewScope(outer, bind.InReturning), nil)
	})
}

func insertNode(table *catalog.Relation, columns []*catalog.Column, rows plan.Arm) *plan.Write {
	action := plan.Action{Command: plan.Insert, Columns: columns, Values: rows.From}
	return &plan.Write{
		Command: plan.Insert, Table: table, Alias: table.Name, Input: rows.Input, Actions: []plan.Action{action},
	}
}

func (b *binder) newInsertion(
	t *writeTarget, command plan.Command, list []*pg.Node, override pg.OverridingKind, outer *bind.Scope,
) (*insertion, error) {
	in := &insertion{binder: b, target: t, command: command, override: override, isListed: len(list) > 0}
	for _, node := range list {
		a, err := b.assignee(t, node.GetResTarget(), command, bind.NewScope(outer, bind.InValues))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(in.assignees, func(other assignee) bool {
			return other.name == a.name && (other.parts == nil || a.parts == nil)
		}) {
			return nil, lookup.DuplicateColumn(a.name).At(a.at)
		}
		in.assignees = append(in.assignees, a)
	}
	return in, nil
}

// rows returns the rows that an INSERT gives, and their value for each assignee. source is nil for DEFAULT VALUES.
func (in *insertion) rows(source *pg.SelectStmt, outer *bind.Scope) (plan.Node, []plan.Expr, error) {
	switch {
	case source == nil:
		return plan.OneRow(), nil, nil
	case len(source.ValuesLists) > 0 && len(source.SortClause) == 0 && source.LimitCount == nil &&
		source.LimitOffset == nil &&
		source.WithClause == nil && len(source.LockingClause) == 0:
		return in.literalRows(source.ValuesLists, outer)
	}
	rows, row, err := in.Select(source, outer)
	if err != nil {
		return nil, nil, err
	}
	values, err := in.convertRow(row)
	return rows, values, err
}

// literalRows binds a plain VALUES, each of whose cells is converted by itself and may be DEFAULT.
func (in *insertion) literalRows(tuples []*pg.Node, outer *bind.Scope) (plan.Node, []plan.Expr, error) {
	s := bind.NewScope(outer, bind.InValues)
	if len(tuples) == 1 {
		s.Enter(bind.InInsertedRow)
	}
	rows, err := tree.ValueRows(tuples, func(nodes []*pg.Node) ([]coerce.Operand, error) { return in.cells(nodes, s) })
	if err != nil {
		return nil, nil, err
	}
	values := &plan.Values{}
	if values.Rows, err = lists.MapOrFail(rows, in.convertRow); err != nil {
		return nil, nil, err
	}
	if first := values.Rows[0]; slices.ContainsFunc(first, build.ReturnsSet) {
		return in.ExpandSets(plan.OneRow(), build.SlotsOf(first)...), first, nil
	}
	for _, a := range in.assignees {
		values.Output = append(values.Output, in.Columns.New(a.name, a.valueType()))
	}
	return values, plan.AsExprs(values.Output), nil
}

// convertRow converts a row's values for the assignees.
func (in *insertion) convertRow(row []coerce.Operand) (values []plan.Expr, err error) {
	for !in.isListed && len(in.assignees) < min(len(row), len(in.target.stored)) {
		a, err := in.target.assigneeAt(len(in.assignees), in.command)
		if err != nil {
			return nil, err
		}
		in.assignees = append(in.assignees, a)
	}
	switch {
	case len(row) > len(in.assignees):
		return nil, pgerr.New(pgerr.SyntaxError, "INSERT has more expressions than target columns").
			At(row[len(in.assignees)].At)
	case len(row) < len(in.assignees):
		return nil, pgerr.New(pgerr.SyntaxError, "INSERT has more target columns than expressions").
			At(in.assignees[len(row)].at)
	}
	values = make([]plan.Expr, len(row))
	for i, value := range row {
		if values[i], err = in.convertCell(in.assignees[i], value); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (in *insertion) convertCell(a assignee, value coerce.Operand) (plan.Expr, error) {
	const refusal = `cannot insert a non-DEFAULT value into column "%s"`
	converted, err := in.valueFor(a, value)
	switch {
	case err != nil || value.Expr == nil:
		return converted, err
	case a.column.Generated != nil:
		return nil, computedColumnError(a.column, refusal)
	case a.column.Identity != 0 && in.override == pg.OverridingKind_OVERRIDING_USER_VALUE:
		return in.Binder.Default(a.column)
	case a.column.Identity == catalog.IdentityAlways && in.override != pg.OverridingKind_OVERRIDING_SYSTEM_VALUE:
		return nil, computedColumnError(a.column, refusal).WithHint("Use OVERRIDING SYSTEM VALUE to override.")
	}
	return converted, nil
}

// complete makes a whole row of the assignees' values. It also returns the columns that those belong to.
func (in *insertion) complete(values []plan.Expr) (listed []*catalog.Column, row assignments, err error) {
	for _, a := range in.assignees {
		in.target.assign(privilege.Insert, a)
	}
	given, err := in.combine(in.assignees, values, func(column *catalog.Column) plan.Expr {
		return plan.NullConst(column.Type)
	})
	if err == nil {
		row, err = in.withDefaults(in.target.table, given)
	}
	return given.columns, row, err
}

// withDefaults returns a value for each column that is not generated: the one given, or else its default.
func (b *binder) withDefaults(table *catalog.Relation, given assignments) (row assignments, err error) {
	row.columns = lists.Without(table.Columns, func(column *catalog.Column) bool {
		return column.Generated != nil
	})
	row.values, err = lists.MapOrFail(row.columns, func(column *catalog.Column) (plan.Expr, error) {
		if i := slices.Index(given.columns, column); i >= 0 {
			return given.values[i], nil
		}
		return b.Binder.Default(column)
	})
	return row, err
}

// CopyFrom returns the plan that stores the rows of a COPY, which give some columns.
// isListed says that the statement names them. where may be nil.
func CopyFrom(
	of *bind.Binder, table *catalog.Relation, columns []*catalog.Column, isListed bool, where *pg.Node,
) (*plan.Statement, error) {
	b := &binder{bind.QueriesOf(of)}
	feed := &plan.Feed{}
	for _, column := range columns {
		feed.Output = append(feed.Output, b.Columns.New(column.Name, column.Type))
	}
	row, err := b.withDefaults(table, assignments{columns: columns, values: plan.AsExprs(feed.Output)})
	if err != nil {
		return nil, err
	}
	rows := b.Projected(feed, row.values)
	if where != nil {
		given, s := *table, bind.NewScope(nil, bind.InCopyWhere)
		given.Columns = row.columns
		s.Show(b.TableItem(&given, rows.From))
		condition, err := b.Condition(where, s, "WHERE")
		if err != nil {
			return nil, err
		}
		rows.Input = build.Filtered(rows.Input, condition)
	}
	node := insertNode(table, row.columns, rows)
	if node.OnConflict, err = b.upsert(table, columns, isListed); err != nil {
		return nil, err
	}
	use, err := b.Target(table, table)
	if err != nil {
		return nil, err
	}
	if policies, err := b.Policies(use); policies != nil || err != nil {
		return nil, cmp.Or[error](err, pgerr.New(pgerr.FeatureNotSupported,
			"COPY FROM not supported with row-level security").WithHint("Use INSERT statements instead."))
	}
	b.Need(use, writePrivileges(node))
	for position, column := range table.Columns {
		if slices.Contains(columns, column) {
			use.Assign(privilege.Insert, position)
		}
		if node.OnConflict != nil && slices.Contains(node.OnConflict.Columns, column) {
			use.Assign(privilege.Update, position)
		}
	}
	return b.Finish(bind.NoRows(node))
}

// Into returns the plan that stores the results of a query in a table that has just those columns.
func Into(query *plan.Statement, table *catalog.Relation) *plan.Statement {
	rows := plan.Arm{Input: query.Root}
	for _, result := range query.Results {
		rows.From = append(rows.From, result.Column)
	}
	into := *query
	into.Root, into.Results, into.ReturnsRows = insertNode(table, table.Columns, rows), nil, false
	return &into
}

// overwrite binds the clause of an INSERT OVERWRITE, or returns nil for a plain INSERT.
func (b *binder) overwrite(stmt *pg.InsertStmt, t *writeTarget) (_ *plan.Overwrite, err error) {
	clause := b.Text.Overwrite(stmt)
	switch {
	case clause == nil:
		return nil, nil
	case t.relation != t.table:
		return nil, pgerr.New(pgerr.WrongObjectType, `cannot overwrite view "%s"`, t.relation.Name).
			At(stmt.Relation.Location)
	case clause.Dynamic && t.table.Partitioning == nil:
		return nil, pgerr.New(pgerr.UndefinedTable, `table "%s" has no partitions`, t.table.Name).At(clause.Location)
	}
	bound := &plan.Overwrite{Dynamic: clause.Dynamic}
	if len(clause.Partitions) > 0 {
		bound.Partitions, err = b.NamedPartitions(t.table, clause.Partitions)
	}
	return bound, err
}
