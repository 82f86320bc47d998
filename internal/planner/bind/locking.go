package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
)

var (
	lockStrengths = map[pg.LockClauseStrength]plan.LockStrength{
		pg.LockClauseStrength_LCS_FORKEYSHARE: plan.ForKeyShare, pg.LockClauseStrength_LCS_FORSHARE: plan.ForShare,
		pg.LockClauseStrength_LCS_FORNOKEYUPDATE: plan.ForNoKeyUpdate,
		pg.LockClauseStrength_LCS_FORUPDATE:      plan.ForUpdate,
	}
	lockPolicies = map[pg.LockWaitPolicy]plan.LockPolicy{
		pg.LockWaitPolicy_LockWaitBlock: plan.Wait, pg.LockWaitPolicy_LockWaitSkip: plan.SkipLocked,
		pg.LockWaitPolicy_LockWaitError: plan.NoWait,
	}
)

func cannotLock(strength plan.LockStrength, what string) error {
	return pgerr.New(pgerr.FeatureNotSupported, "%s is not allowed with %s", strength, what)
}

const setOperations = "UNION/INTERSECT/EXCEPT"

// checkLockable refuses a locking clause on a query whose rows are not those of tables.
func checkLockable(stmt *pg.SelectStmt) error {
	for _, part := range []*pg.SelectStmt{stmt, stmt.Larg, stmt.Rarg} {
		if len(part.GetLockingClause()) == 0 {
			continue
		}
		switch strength := lockStrengths[part.LockingClause[0].GetLockingClause().Strength]; {
		case tree.IsSetOperation(stmt):
			return cannotLock(strength, setOperations)
		case len(stmt.ValuesLists) > 0:
			return pgerr.New(pgerr.FeatureNotSupported, "%s cannot be applied to VALUES", strength)
		case len(stmt.DistinctClause) > 0:
			return cannotLock(strength, "DISTINCT clause")
		case len(stmt.GroupClause) > 0:
			return cannotLock(strength, "GROUP BY clause")
		case stmt.HavingClause != nil:
			return cannotLock(strength, "HAVING clause")
		}
	}
	return nil
}

// locker carries the row IDs of the tables that a block locks up to its top, through its subqueries and views.
type locker struct {
	*Binder
	// requests has what is asked of each part of FROM.
	requests map[plan.Node]plan.LockedTable
	tables   []plan.LockedTable
	err      error
}

// lock applies a block's locking clauses to its rows.
func (b *Binder) lock(k *block, rows plan.Node) (plan.Node, error) {
	if len(k.stmt.LockingClause) == 0 {
		return rows, nil
	}
	l := &locker{Binder: b, requests: map[plan.Node]plan.LockedTable{}}
	var strength plan.LockStrength
	for _, node := range k.stmt.LockingClause {
		clause := node.GetLockingClause()
		strength = lockStrengths[clause.Strength]
		parts, err := lockedParts(clause, k)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			l.requests[part] = stronger(l.requests[part],
				plan.LockedTable{Strength: strength, Policy: lockPolicies[clause.WaitPolicy]})
		}
	}
	switch {
	case len(k.scope.aggregates) > 0:
		return nil, cannotLock(strength, "aggregate functions")
	case len(k.scope.windows.nodes) > 0:
		return nil, cannotLock(strength, "window functions")
	}
	rows = l.expose(rows, nil)
	if len(l.tables) == 0 {
		return rows, l.err
	}
	return &plan.Lock{Input: rows, Tables: l.tables}, l.err
}

func stronger(a, b plan.LockedTable) plan.LockedTable {
	return plan.LockedTable{Strength: max(a.Strength, b.Strength), Policy: max(a.Policy, b.Policy)}
}

// lockedParts returns the parts of FROM that a clause names, or all of it.
func lockedParts(clause *pg.LockingClause, k *block) ([]plan.Node, error) {
	if len(clause.LockedRels) == 0 {
		return []plan.Node{k.input}, nil
	}
	strength := lockStrengths[clause.Strength]
	return lists.MapOrFail(clause.LockedRels, func(node *pg.Node) (plan.Node, error) {
		name := node.GetRangeVar()
		i := slices.IndexFunc(k.scope.seen, func(it *item) bool { return it.name == name.Relname })
		switch {
		case name.Schemaname != "":
			return nil, pgerr.New(pgerr.SyntaxError, "%s must specify unqualified relation names", strength).
				At(name.Location)
		case i < 0:
			return nil, pgerr.New(pgerr.UndefinedTable,
				`relation "%s" in %s clause not found in FROM clause`, name.Relname, strength).At(name.Location)
		}
		var kind string
		switch rows := k.scope.seen[i].rows; rows.(type) {
		case *plan.Join, *plan.AsOfJoin:
			kind = "a join"
		case *plan.Expand:
			kind = "a function"
		case *plan.SharedScan:
			kind = "a WITH query"
		default:
			return rows, nil
		}
		return nil, pgerr.New(pgerr.FeatureNotSupported, "%s cannot be applied to %s", strength, kind).At(name.Location)
	})
}

// lockable returns the rows of a scan that the role may lock, which are those that it may update.
func (l *locker) lockable(scan *plan.Scan) plan.Node {
	access := l.scanned[scan]
	l.needBeneath(access, privilege.Update)
	rows, err := visible(l.Binder, access, scan, catalog.ForUpdate)
	if err != nil {
		l.err = err
		return scan
	}
	return rows
}

// expose returns n with the row IDs of the tables beneath it that are to be locked. request is what the nodes above
// ask, or nil.
func (l *locker) expose(n plan.Node, request *plan.LockedTable) plan.Node {
	if own, found := l.requests[n]; found {
		if request != nil {
			own = stronger(own, *request)
		}
		request = &own
	}
	before := len(l.tables)
	switch n := n.(type) {
	case *plan.Scan:
		if request != nil {
			locked := plan.LockedTable{Table: n.Table, Strength: request.Strength, Policy: request.Policy}
			locked.RowID, locked.TableID = l.builder().AddRowIdentity(n)
			l.tables = append(l.tables, locked)
			return l.lockable(n)
		}
		return n
	case *plan.With:
		with := *n
		with.Input = l.expose(n.Input, request)
		return &with
	case *plan.AsOfJoin:
		// A row that another transaction has changed meanwhile may no longer be the nearest, or have another.
		if request != nil {
			l.err = cannotLock(request.Strength, "ASOF JOIN")
		}
	case *plan.Aggregate, *plan.Window, *plan.DistinctOn, *plan.Append, *plan.SetOp:
		if request != nil {
			l.err = cannotLock(request.Strength,
				"grouping, DISTINCT, window functions or "+setOperations+" in a subquery")
		}
		return n
	}
	n = plan.MapInputs(n, func(input plan.Node) plan.Node { return l.expose(input, request) })
	project, isProject := n.(*plan.Project)
	if !isProject {
		return n
	}
	wider := &plan.Project{Input: project.Input, Assignments: slices.Clone(project.Assignments)}
	for _, table := range l.tables[before:] {
		for _, column := range []*plan.Column{table.RowID, table.TableID} {
			if column != nil && !slices.Contains(project.Columns(), column) {
				wider.Assignments = append(wider.Assignments, plan.Assignment{Column: column, Value: column})
			}
		}
	}
	return wider
}
