package dml

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// merger binds a MERGE. Its source and target are joined, one column chooses each
// row's action, and each action's values are computed for the rows that take it.
type merger struct {
	*binder
	scope  *bind.Scope
	target *scannedTarget
	// source has the names that USING brings.
	source []*bind.Item
	// hasSource is NULL for a row of the target that matches nothing.
	hasSource, choice *plan.Column

	choose         *plan.Case
	actions        []plan.Action
	shared, values []plan.Assignment
}

var mergeCommands = map[pg.CmdType]plan.Command{
	pg.CmdType_CMD_INSERT: plan.Insert, pg.CmdType_CMD_UPDATE: plan.Update, pg.CmdType_CMD_DELETE: plan.Delete,
}

const (
	whenMatched  = pg.MergeMatchKind_MERGE_WHEN_MATCHED
	whenNoSource = pg.MergeMatchKind_MERGE_WHEN_NOT_MATCHED_BY_SOURCE
	whenNoTarget = pg.MergeMatchKind_MERGE_WHEN_NOT_MATCHED_BY_TARGET
)

func (b *binder) merge(stmt *pg.MergeStmt, outer *bind.Scope) (*bind.Query, error) {
	if stmt.WithClause.GetRecursive() {
		return nil, pgerr.New(pgerr.SyntaxError, "WITH RECURSIVE is not supported for MERGE statement")
	}
	return b.WithCTEs(stmt.WithClause, outer, func() (*bind.Query, error) {
		m := &merger{
			binder: b, scope: bind.NewScope(outer, bind.InFrom), hasSource: b.Columns.New("", types.Bool),
			choice: b.Columns.New("action", types.Int4),
			choose: &plan.Case{Else: plan.NullConst(types.Int4), DataType: types.Int4},
		}
		rows, err := m.joinedRows(stmt)
		if err != nil {
			return nil, err
		}
		for _, node := range stmt.MergeWhenClauses {
			if err := m.when(node.GetMergeWhenClause()); err != nil {
				return nil, err
			}
		}
		rows = build.Extended(rows, []plan.Assignment{{Column: m.choice, Value: m.choose}})
		rows = build.Extended(build.Extended(rows, m.shared), m.values)
		node := &plan.Write{
			Command: plan.Merge, Input: rows, RowID: m.target.rowID, TableID: m.target.tableID, Choice: m.choice,
			Actions: m.actions, ViewRow: m.target.viewRow(),
		}
		if err := b.checkMergedViews(m.target.writeTarget, m.actions); err != nil {
			return nil, err
		}
		m.see(whenMatched)
		m.scope.SetMergeAction(m.actionName())
		return b.finishWrite(node, m.target.writeTarget, stmt.ReturningList, m.scope, m.target.item)
	})
}

// mergeJoinKind returns the join, with the source on its left, that has the rows that the WHEN clauses ask for.
func mergeJoinKind(clauses []*pg.Node) (plan.JoinKind, error) {
	closed, acts := map[pg.MergeMatchKind]bool{}, map[pg.MergeMatchKind]bool{}
	for _, node := range clauses {
		when := node.GetMergeWhenClause()
		if closed[when.MatchKind] {
			return 0, pgerr.New(pgerr.SyntaxError, "unreachable WHEN clause specified after unconditional WHEN clause")
		}
		closed[when.MatchKind] = when.Condition == nil
		acts[when.MatchKind] = acts[when.MatchKind] || when.CommandType != pg.CmdType_CMD_NOTHING
	}
	switch {
	case acts[whenNoTarget] && acts[whenNoSource]:
		return plan.FullJoin, nil
	case acts[whenNoTarget]:
		return plan.LeftJoin, nil
	case acts[whenNoSource]:
		return plan.RightJoin, nil
	}
	return plan.InnerJoin, nil
}

func (m *merger) joinedRows(stmt *pg.MergeStmt) (plan.Node, error) {
	kind, err := mergeJoinKind(stmt.MergeWhenClauses)
	if err != nil {
		return nil, err
	}
	first := plan.Delete
	for _, node := range slices.Backward(stmt.MergeWhenClauses) {
		if command, acts := mergeCommands[node.GetMergeWhenClause().CommandType]; acts {
			first = command
		}
	}
	if m.target, err = m.scanTarget(stmt.Relation, first); err != nil {
		return nil, err
	}
	var source plan.Node
	if source, m.source, err = m.MergeSource(stmt.SourceRelation, m.target.item, m.scope); err != nil {
		return nil, err
	}
	if name := m.target.alias(); name == m.source[len(m.source)-1].Name() {
		return nil, pgerr.New(pgerr.DuplicateAlias, `name "%s" specified more than once`, name).
			WithDetail("The name is used both as MERGE target table and data source.")
	}
	m.see(whenMatched)
	defer m.scope.Enter(bind.InJoinCondition)()
	condition, err := m.Condition(stmt.JoinCondition, m.scope, "JOIN/ON")
	marked := build.Extended(source, []plan.Assignment{{Column: m.hasSource, Value: plan.BoolConst(true)}})
	bind.MarkPadded(m.source, m.hasSource)
	return &plan.Join{Kind: kind, Left: marked, Right: m.target.node, Condition: condition}, err
}

// see brings into scope the sides that a kind of row has, and returns the test for such a row.
func (m *merger) see(kind pg.MergeMatchKind) plan.Expr {
	noSource, noTarget := &plan.IsNull{Arg: m.hasSource}, &plan.IsNull{Arg: m.target.rowID}
	switch kind {
	case whenNoSource:
		m.scope.Show(m.target.item)
		return noSource
	case whenNoTarget:
		m.scope.Show(m.source...)
		return noTarget
	default:
		m.scope.Show(append(slices.Clip(m.source), m.target.item)...)
		return &plan.Not{Arg: plan.AnyOf(noSource, noTarget)}
	}
}

func (m *merger) when(when *pg.MergeWhenClause) error {
	branch := plan.Branch{When: m.see(when.MatchKind), Then: plan.NullConst(types.Int4)}
	if when.Condition != nil {
		m.scope.Enter(bind.InMergeCondition)
		condition, err := m.Condition(when.Condition, m.scope, "WHEN")
		if err != nil {
			return err
		}
		branch.When = build.OnlyIf(branch.When, condition)
	}
	if command, acts := mergeCommands[when.CommandType]; acts {
		set, err := m.assignments(when, command)
		if err != nil {
			return err
		}
		branch.Then = build.IntConst(int64(len(m.actions)))
		m.addAction(command, set)
	}
	m.choose.Branches = append(m.choose.Branches, branch)
	return nil
}

func (m *merger) assignments(when *pg.MergeWhenClause, command plan.Command) (set assignments, err error) {
	switch command {
	case plan.Update:
		return m.setClause(m.target.writeTarget, when.TargetList, plan.Merge, m.scope, m.target.oldValue)
	case plan.Insert:
		return m.insertedRow(when)
	default:
		return set, nil
	}
}

func (m *merger) insertedRow(when *pg.MergeWhenClause) (row assignments, err error) {
	m.scope.Enter(bind.InValues)
	in, err := m.newInsertion(m.target.writeTarget, plan.Merge, when.TargetList, when.Override, m.scope)
	if err != nil {
		return row, err
	}
	cells, err := m.cells(when.Values, m.scope)
	if err != nil {
		return row, err
	}
	values, err := in.convertRow(cells)
	if err == nil {
		_, row, err = in.complete(values)
	}
	return row, err
}

func (m *merger) isChosen(action int) plan.Expr {
	return &plan.Compare{Op: types.Equal, Left: m.choice, Right: build.IntConst(int64(action))}
}

func (m *merger) addAction(command plan.Command, set assignments) {
	action, isChosen := plan.Action{Command: command, Columns: set.columns}, m.isChosen(len(m.actions))
	for _, shared := range set.shared {
		m.shared = append(m.shared, plan.Assignment{Column: shared.Column, Value: build.OnlyIf(isChosen, shared.Value)})
	}
	for _, value := range set.values {
		column := m.Columns.New("", value.Type())
		m.values, action.Values = append(m.values,
			plan.Assignment{Column: column, Value: build.OnlyIf(isChosen, value)}), append(action.Values, column)
	}
	m.actions = append(m.actions, action)
}

// actionName returns the value of merge_action().
func (m *merger) actionName() plan.Expr {
	var name plan.Expr = plan.NullConst(types.Text)
	for i, action := range m.actions {
		keyword := &plan.Const{
			Value: types.Value{Bytes: strings.ToUpper(action.Command.String())}, DataType: types.Text,
		}
		name = &plan.Case{
			Branches: []plan.Branch{{When: m.isChosen(i), Then: keyword}}, Else: name, DataType: types.Text,
		}
	}
	return name
}
