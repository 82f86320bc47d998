package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// merger binds a MERGE. Its source and target are joined, one column chooses each
// row's action, and each action's values are computed for the rows that take it.
type merger struct {
	*Binder
	scope  *scope
	target *scannedTarget
	source *source
	// hasSource is NULL for a row of the target that matches nothing.
	hasSource, choice *plan.Column

	choose         *plan.Case
	actions        []plan.Action
	shared, values []plan.Assignment
}

var mergeCommands = map[pg.CmdType]plan.Command{pg.CmdType_CMD_INSERT: plan.Insert, pg.CmdType_CMD_UPDATE: plan.Update, pg.CmdType_CMD_DELETE: plan.Delete}

const (
	whenMatched  = pg.MergeMatchKind_MERGE_WHEN_MATCHED
	whenNoSource = pg.MergeMatchKind_MERGE_WHEN_NOT_MATCHED_BY_SOURCE
	whenNoTarget = pg.MergeMatchKind_MERGE_WHEN_NOT_MATCHED_BY_TARGET
)

func (b *Binder) merge(stmt *pg.MergeStmt, outer *scope) (*query, error) {
	if stmt.WithClause.GetRecursive() {
		return nil, pgerr.New(pgerr.SyntaxError, "WITH RECURSIVE is not supported for MERGE statement")
	}
	return b.withCTEs(stmt.WithClause, outer, func() (*query, error) {
		m := &merger{
			Binder: b, scope: newScope(outer, inFrom), hasSource: b.columns.New("", types.Bool), choice: b.columns.New("action", types.Int4),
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
		node := &plan.Write{Command: plan.Merge, Input: rows, RowID: m.target.rowID, TableID: m.target.tableID, Choice: m.choice, Actions: m.actions}
		m.see(whenMatched)
		m.scope.mergeAction = m.actionName()
		return b.finishWrite(node, m.target.writeTarget, stmt.ReturningList, m.scope, m.target.top())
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
	m.scope.seen = []*item{m.target.top()}
	if m.source, err = m.fromElement(stmt.SourceRelation, m.scope); err != nil {
		return nil, err
	}
	m.addAllPresences(m.scope)
	if name := m.target.alias(); name == m.source.top().name {
		return nil, pgerr.New(pgerr.DuplicateAlias, `name "%s" specified more than once`, name).
			WithDetail("The name is used both as MERGE target table and data source.")
	}
	m.see(whenMatched)
	defer m.scope.enter(inJoinCondition)()
	condition, err := m.condition(stmt.JoinCondition, m.scope, "JOIN/ON")
	marked := build.Extended(m.source.node, []plan.Assignment{{Column: m.hasSource, Value: plan.BoolConst(true)}})
	(&padding{present: m.hasSource}).cover(m.source.items)
	return &plan.Join{Kind: kind, Left: marked, Right: m.target.node, Condition: condition}, err
}

// see brings into scope the sides that a kind of row has, and returns the test for such a row.
func (m *merger) see(kind pg.MergeMatchKind) plan.Expr {
	noSource, noTarget := &plan.IsNull{Arg: m.hasSource}, &plan.IsNull{Arg: m.target.rowID}
	switch kind {
	case whenNoSource:
		m.scope.items = m.target.items
		return noSource
	case whenNoTarget:
		m.scope.items = m.source.items
		return noTarget
	default:
		m.scope.items = slices.Concat(m.source.items, m.target.items)
		return &plan.Not{Arg: plan.AnyOf(noSource, noTarget)}
	}
}

func (m *merger) when(when *pg.MergeWhenClause) error {
	branch := plan.Branch{When: m.see(when.MatchKind), Then: plan.NullConst(types.Int4)}
	if when.Condition != nil {
		m.scope.clause = inMergeCondition
		condition, err := m.condition(when.Condition, m.scope, "WHEN")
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
	m.scope.clause = inValues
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
		column := m.columns.New("", value.Type())
		m.values, action.Values = append(m.values,
			plan.Assignment{Column: column, Value: build.OnlyIf(isChosen, value)}), append(action.Values, column)
	}
	m.actions = append(m.actions, action)
}

// actionName returns the value of merge_action().
func (m *merger) actionName() plan.Expr {
	var name plan.Expr = plan.NullConst(types.Text)
	for i, action := range m.actions {
		keyword := &plan.Const{Value: types.Value{Bytes: strings.ToUpper(action.Command.String())}, DataType: types.Text}
		name = &plan.Case{Branches: []plan.Branch{{When: m.isChosen(i), Then: keyword}}, Else: name, DataType: types.Text}
	}
	return name
}

func mergeAction(call *pg.MergeSupportFunc, s *scope) (plan.Expr, error) {
	for level := s; level != nil; level = level.outer {
		if level.mergeAction != nil {
			return level.mergeAction, nil
		}
	}
	return nil, pgerr.New(pgerr.SyntaxError, "MERGE_ACTION() can only be used in the RETURNING list of a MERGE command").At(call.Location)
}
