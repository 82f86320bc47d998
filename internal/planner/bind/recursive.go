package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/trail"
	"qserver/internal/planner/bind/tree"
)

// recursion is the state of a CTE that is being bound, and so may name itself.
type recursion struct {
	// id is that of the last round's rows. An entry whose binding began later has a higher one.
	id plan.SharedID
	// start is the non-recursive term, once it is bound.
	start *query
	// reads are the places where the recursive term names the CTE.
	reads []int32
}

// mayRecurse reports whether the entry sees its own name and has the form that may use it.
func (entry *cte) mayRecurse() bool {
	return slices.Contains(entry.clause.visible, entry) &&
		entry.definition.Ctequery.GetSelectStmt().GetOp() == pg.SetOperation_SETOP_UNION
}

func (entry *cte) misplacedRead(where string, at int32) error {
	return pgerr.New(pgerr.InvalidRecursion,
		"recursive reference to query \"%s\" must not appear %s", entry.definition.Ctename, where).At(at)
}

func (b *Binder) readLastRound(entry *cte, at int32) (*query, error) {
	state := entry.recursion
	switch {
	case slices.ContainsFunc(entry.clause.visible, func(other *cte) bool {
		return other != entry && other.recursion != nil && other.recursion.id > state.id
	}):
		return nil, pgerr.New(pgerr.FeatureNotSupported, "mutual recursion between WITH items is not implemented").
			At(entry.definition.Location)
	case entry.definition.Ctequery.GetSelectStmt() == nil:
		return nil, pgerr.New(pgerr.InvalidRecursion,
			"recursive query \"%s\" must not contain data-modifying statements", entry.definition.Ctename).
			At(entry.definition.Location)
	case !entry.mayRecurse():
		return nil, pgerr.New(pgerr.InvalidRecursion,
			"recursive query \"%s\" does not have the form non-recursive-term UNION [ALL] recursive-term",
			entry.definition.Ctename).At(entry.definition.Location)
	case state.start == nil:
		return nil, entry.misplacedRead("within its non-recursive term", at)
	case len(state.reads) > 0:
		return nil, entry.misplacedRead("more than once", at)
	}
	state.reads = append(state.reads, at)
	return b.readShared(state.id, entry.definition.Ctename, state.start), nil
}

// recursiveUnion binds the UNION of a CTE under RECURSIVE, which is a plain one if it never names itself.
func (b *Binder) recursiveUnion(entry *cte, stmt *pg.SelectStmt) (*query, error) {
	state, outer := entry.recursion, entry.clause.outer
	first, err := b.query(stmt.Larg, outer)
	if err != nil {
		return nil, err
	}
	if err := entry.nameOutputs(first); err != nil {
		return nil, err
	}
	bindStep := b.plainUnion
	if trail.IsIn(entry.definition) {
		bindStep = b.trailedUnion
	}
	q, arms, err := bindStep(entry, stmt, first)
	if err != nil {
		return nil, err
	}
	if len(state.reads) == 0 {
		q.node = setOperationNode(stmt, q.arm().From, arms)
		return b.finishResult(stmt, q, q.item(""), outer)
	}
	if err := entry.checkReadPlace(arms[1].Input); err != nil {
		return nil, err
	}
	if err := b.checkRecursiveForm(entry, stmt, q); err != nil {
		return nil, err
	}
	q.node = &plan.Recursive{ID: state.id, Output: q.arm().From, Start: arms[0], Step: arms[1], Distinct: !stmt.All}
	return q, nil
}

// plainUnion binds the second term, and unifies it with the first.
func (b *Binder) plainUnion(entry *cte, stmt *pg.SelectStmt, first *query) (*query, []plan.Arm, error) {
	entry.recursion.start = &query{outputs: first.outputs}
	step, err := b.queryWith(stmt.Rarg, entry.clause.outer, unknownsStayOpen)
	if err != nil {
		return nil, nil, err
	}
	return b.unifyArms(stmt, first, step)
}

func (b *Binder) checkRecursiveForm(entry *cte, stmt *pg.SelectStmt, union *query) error {
	const message = "%s in a recursive query is not implemented"
	switch fill := b.statement.Fill(stmt); {
	case fill != nil:
		return pgerr.New(pgerr.FeatureNotSupported, message, "FILL").At(fill.Location)
	case len(stmt.SortClause) > 0:
		return pgerr.New(pgerr.FeatureNotSupported, message, "ORDER BY").At(tree.Start(stmt.SortClause[0]))
	case len(stmt.LockingClause) > 0:
		return pgerr.New(pgerr.FeatureNotSupported, message, "FOR UPDATE/SHARE")
	case stmt.LimitOffset != nil:
		return pgerr.New(pgerr.FeatureNotSupported, message, "OFFSET").At(tree.Start(stmt.LimitOffset))
	case stmt.LimitCount != nil:
		return pgerr.New(pgerr.FeatureNotSupported, message, "LIMIT").At(tree.Start(stmt.LimitCount))
	}
	for i, out := range entry.recursion.start.outputs {
		if first, overall := out.column.Type(),
			union.outputs[i].column.Type(); first.DeclaredOID() != overall.DeclaredOID() || first.Mod != overall.Mod {
			return pgerr.New(pgerr.DatatypeMismatch,
				"recursive query \"%s\" column %d has type %s in non-recursive term but type %s overall",
				entry.definition.Ctename, i+1, first.Format(), overall.Format()).
				WithHint("Cast the output of the non-recursive term to the correct type.").At(out.at)
		}
	}
	return nil
}

// checkReadPlace refuses a read of the last round where more rows in it could mean fewer rows out.
func (entry *cte) checkReadPlace(node plan.Node) error {
	inputs := plan.Inputs(node)
	side := slices.IndexFunc(inputs, entry.isReadBy)
	at := entry.recursion.reads[0]
	switch n := node.(type) {
	case *plan.SharedScan:
		if n.ID == entry.recursion.id {
			return nil
		}
	case *plan.Join:
		if side >= 0 && (n.Kind == plan.FullJoin || n.Kind == []plan.JoinKind{plan.RightJoin, plan.LeftJoin}[side]) {
			return entry.misplacedRead("within an outer join", at)
		}
	case *plan.AsOfJoin:
		if side == 1 {
			return entry.misplacedRead("on the right of an ASOF JOIN", at)
		}
	case *plan.SetOp:
		if n.Except && (n.All || side == 1) {
			return entry.misplacedRead("within EXCEPT", at)
		}
		if n.All {
			return entry.misplacedRead("within INTERSECT", at)
		}
	case *plan.Aggregate:
		if len(n.Calls) > 0 && side >= 0 {
			return pgerr.New(pgerr.InvalidRecursion,
				"aggregate functions are not allowed in a recursive query's recursive term")
		}
	}
	if side < 0 {
		return entry.misplacedRead("within a subquery", at)
	}
	return entry.checkReadPlace(inputs[side])
}

// isReadBy reports whether the last round is read beneath a node, other than by a subquery in an expression.
func (entry *cte) isReadBy(node plan.Node) bool {
	if scan, ok := node.(*plan.SharedScan); ok {
		return scan.ID == entry.recursion.id
	}
	return slices.ContainsFunc(plan.Inputs(node), entry.isReadBy)
}

// trailedUnion is recursiveUnion for a CTE with SEARCH or CYCLE, from the point where its first term is bound.
func (b *Binder) trailedUnion(entry *cte, stmt *pg.SelectStmt, first *query) (q *query, arms []plan.Arm, err error) {
	names := lists.Map(first.outputs, func(out output) string { return out.name })
	t, err := trail.New(b.resolver(), entry.definition, names, func(marks []*pg.Node) ([]operand, error) {
		return b.operands(marks, NewScope(nil, InValues))
	})
	if err != nil {
		return nil, nil, err
	}
	extended, err := t.Extend(first.arm(), nil)
	if err != nil {
		return nil, nil, err
	}
	carrying, err := t.Carrying(stmt.Rarg, entry.definition.Ctename, b.statement.Fill(stmt.Rarg) != nil)
	if err != nil {
		return nil, nil, err
	}
	asOutput := func(column *plan.Column) output { return output{name: column.Name, column: column, at: tree.Nowhere} }
	added := lists.Map(t.ColumnsFor(extended), asOutput)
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
	arms[1], err = t.Extend(arms[1], previous)
	q.outputs = append(q.outputs, lists.Map(t.ColumnsFor(extended), asOutput)...)
	return q, arms, err
}
