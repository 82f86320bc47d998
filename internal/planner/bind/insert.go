package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

func (b *Binder) insert(stmt *pg.InsertStmt, outer *scope) (*query, error) {
	if stmt.OnConflictClause != nil {
		return nil, pgerr.Unsupported("ON CONFLICT").At(stmt.OnConflictClause.Location)
	}
	if overwrite := b.statement.Overwrite(stmt); overwrite != nil {
		return nil, pgerr.Unsupported("INSERT OVERWRITE").At(overwrite.Location)
	}
	return b.withCTEs(stmt.WithClause, outer, func() (*query, error) {
		table, err := b.relation(stmt.Relation)
		if err != nil {
			return nil, err
		}
		if table.Kind != catalog.Table {
			return nil, pgerr.Unsupported("writing to a view").At(stmt.Relation.Location)
		}
		targets, err := insertTargets(table, stmt.Cols)
		if err != nil {
			return nil, err
		}
		given, err := b.insertedRows(stmt, targets, outer)
		if err != nil {
			return nil, err
		}
		node, err := b.insertNode(table, targets[:len(given.From)], given)
		if err != nil {
			return nil, err
		}
		return b.returning(stmt, node, outer)
	})
}

// insertTargets returns the columns that an INSERT lists, or all if it lists none.
func insertTargets(table *catalog.Relation, list []*pg.Node) (targets []*catalog.Column, err error) {
	if len(list) == 0 {
		return table.Columns, nil
	}
	for _, node := range list {
		named := node.GetResTarget()
		column := table.Column(named.Name)
		switch {
		case column == nil:
			return nil, pgerr.New(pgerr.UndefinedColumn, "column \"%s\" of relation \"%s\" does not exist", named.Name, table.Name).At(named.Location)
		case len(named.Indirection) > 0:
			return nil, pgerr.Unsupported("inserting into part of a column").At(named.Location)
		case slices.Contains(targets, column):
			return nil, duplicateColumn(named.Name).At(named.Location)
		}
		targets = append(targets, column)
	}
	return targets, nil
}

// insertedRows returns the values that an INSERT gives, converted for the first of targets.
func (b *Binder) insertedRows(stmt *pg.InsertStmt, targets []*catalog.Column, outer *scope) (plan.Arm, error) {
	source := stmt.SelectStmt.GetSelectStmt()
	switch {
	case source == nil:
		return plan.Arm{Input: plan.OneRow()}, nil
	case len(source.ValuesLists) > 0 && len(source.SortClause) == 0 && source.LimitCount == nil && source.LimitOffset == nil && source.WithClause == nil:
		return b.insertedValues(stmt, targets, outer)
	}
	q, err := b.queryWith(source, outer, unknownsStayOpen)
	if err != nil {
		return plan.Arm{}, err
	}
	row := make([]operand, len(q.outputs))
	for i, out := range q.outputs {
		row[i] = out.operand()
	}
	values, err := b.assignRow(stmt, targets, row)
	return b.projected(q.node, values), err
}

// insertedValues binds a plain VALUES, each of whose cells is converted by itself and may be DEFAULT.
func (b *Binder) insertedValues(stmt *pg.InsertStmt, targets []*catalog.Column, outer *scope) (plan.Arm, error) {
	lists := stmt.SelectStmt.GetSelectStmt().ValuesLists
	s := newScope(outer, inValues)
	if len(lists) == 1 {
		s.clause = inInsertedRow
	}
	rows, err := b.valueRows(lists, func(nodes []*pg.Node) ([]operand, error) { return b.cells(nodes, s) })
	if err != nil {
		return plan.Arm{}, err
	}
	values := &plan.Values{}
	if values.Rows, err = mapOrFail(rows, func(row []operand) ([]plan.Expr, error) { return b.assignRow(stmt, targets, row) }); err != nil {
		return plan.Arm{}, err
	}
	if first := values.Rows[0]; slices.ContainsFunc(first, returnsSet) {
		expanded := b.expandSets(plan.OneRow(), slotsOf(first)...)
		return b.projected(expanded, first), nil
	}
	for _, column := range targets[:len(rows[0])] {
		values.Output = append(values.Output, b.columns.New(column.Name, column.Type))
	}
	return plan.Arm{Input: values, From: values.Output}, nil
}

// cells binds a row of values to be stored. DEFAULT is an operand without an expression.
func (b *Binder) cells(nodes []*pg.Node, s *scope) ([]operand, error) {
	cells := make([]operand, 0, len(nodes))
	for i, node := range nodes {
		if node.GetSetToDefault() != nil {
			cells = append(cells, operand{at: start(node)})
			continue
		}
		values, err := b.spreadOperands(nodes[i:i+1], s)
		if err != nil {
			return nil, err
		}
		cells = append(cells, values...)
	}
	return cells, nil
}

func (b *Binder) assignRow(stmt *pg.InsertStmt, targets []*catalog.Column, row []operand) (values []plan.Expr, err error) {
	switch {
	case len(row) > len(targets):
		return nil, pgerr.New(pgerr.SyntaxError, "INSERT has more expressions than target columns").At(row[len(targets)].at)
	case len(row) < len(stmt.Cols):
		return nil, pgerr.New(pgerr.SyntaxError, "INSERT has more target columns than expressions").At(start(stmt.Cols[len(row)]))
	}
	values = make([]plan.Expr, len(row))
	for i, value := range row {
		if value.Expr == nil {
			values[i], err = b.defaultOf(targets[i])
		} else {
			values[i], err = b.assign(targets[i], value, "expression")
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// assign converts a value for storing in a column. what names the value in the error.
func (b *Binder) assign(column *catalog.Column, value operand, what string) (plan.Expr, error) {
	if !b.Functions.CanCoerce(value.Type(), column.Type, function.Assignment) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "column \"%s\" is of type %s but %s is of type %s", column.Name, column.Type, what, value.Type()).
			WithHint(rewriteOrCastHint).At(value.at)
	}
	return b.coerce(value, column.Type, function.Assignment)
}

// insertNode stores rows that give the listed columns, with defaults in the rest.
func (b *Binder) insertNode(table *catalog.Relation, listed []*catalog.Column, given plan.Arm) (*plan.Insert, error) {
	values, err := mapOrFail(table.Columns, func(column *catalog.Column) (plan.Expr, error) {
		if i := slices.Index(listed, column); i >= 0 {
			return given.From[i], nil
		}
		return b.defaultOf(column)
	})
	return &plan.Insert{Table: table, Source: b.projected(given.Input, values)}, err
}

func (b *Binder) returning(stmt *pg.InsertStmt, node *plan.Insert, outer *scope) (*query, error) {
	if len(stmt.ReturningList) == 0 {
		return &query{node: node, returnsNothing: true}, nil
	}
	name := stmt.Relation
	node.Output = b.columnsFor(node.Table, name.Relname)
	it := b.relationItem(node.Table, name.Relname, name.Location, node.Output)
	if err := it.applyAlias(name.Alias, "table"); err != nil {
		return nil, err
	}
	k := &block{stmt: &pg.SelectStmt{}, scope: newScope(outer, inReturning), input: node}
	k.scope.items, k.scope.seen = []*item{it}, []*item{it}
	if err := b.selectList(k, stmt.ReturningList, inReturning); err != nil {
		return nil, err
	}
	return b.build(k, unknownsAreText)
}

// CopyFrom returns the plan that stores the rows of a COPY, which give the listed columns. where may be nil.
func (b *Binder) CopyFrom(table *catalog.Relation, listed []*catalog.Column, where *pg.Node) (*plan.Statement, error) {
	feed := &plan.Feed{}
	for _, column := range listed {
		feed.Output = append(feed.Output, b.columns.New(column.Name, column.Type))
	}
	node, err := b.insertNode(table, listed, plan.Arm{Input: feed, From: feed.Output})
	if err != nil {
		return nil, err
	}
	if where != nil {
		s := newScope(nil, inCopyWhere)
		s.items = []*item{b.relationItem(table, table.Name, nowhere, node.Source.From)}
		condition, err := b.condition(where, s, "WHERE")
		if err != nil {
			return nil, err
		}
		node.Source.Input = filtered(node.Source.Input, condition)
	}
	return b.finish(&query{node: node, returnsNothing: true})
}

// Into returns the plan that stores the results of a query in a table that has just those columns.
func Into(query *plan.Statement, table *catalog.Relation) *plan.Statement {
	source := plan.Arm{Input: query.Root}
	for _, result := range query.Results {
		source.From = append(source.From, result.Column)
	}
	return &plan.Statement{Root: &plan.Insert{Table: table, Source: source}, Params: query.Params, Source: query.Source}
}
