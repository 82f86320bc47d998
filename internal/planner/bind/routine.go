package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/inline"
	"qserver/internal/types"
)

// Routine is a procedure, or a function whose statements are run for each call because its body cannot be put in the
// call's place. It has the types that the call resolved.
type Routine struct {
	*catalog.Function
	Args []*types.Type
	// Returns is the type of the value, or of each in the set.
	Returns *types.Type
	// Invoker is the materialized view whose owner's rights the statements have, or nil for the current role's.
	Invoker *catalog.Relation
	// Collation is that of the arguments, unless it is the default.
	Collation types.Collation
}

// routineEntry is the entry through which a statement calls a routine.
type routineEntry struct {
	Routine
	entry *function.Function
}

// mustRun reports whether a call cannot be replaced by its function's body.
func (b *Binder) mustRun(f *catalog.Function, s *scope) (bool, error) {
	statements, err := parser.Parse(f.Body.Text)
	if err != nil {
		return false, err
	}
	// Running it is what refuses a function that locks rows and is not volatile.
	if len(statements) == 1 && !f.IsVolatile() && len(statements[0].Node.GetSelectStmt().GetLockingClause()) > 0 {
		return true, nil
	}
	return len(statements) != 1 || !onlyReads(statements[0].Node) ||
		f.Result.ID == types.Void.OID || slices.Contains(b.openViews, f.ID) ||
		(b.runFunctions[f.ID] && !s.clause.standalone), nil
}

func onlyReads(statement *pg.Node) bool {
	query := statement.GetSelectStmt()
	return query != nil && parser.IsQueryOrWrite(statement) &&
		!slices.ContainsFunc(query.GetWithClause().GetCtes(), func(cte *pg.Node) bool {
			return cte.GetCommonTableExpr().Ctequery.GetSelectStmt() == nil
		})
}

// recordShape finds the fields of a function that returns just "record", from its last statement.
func (b *Binder) recordShape(r Routine) (*types.Type, error) {
	if slices.Contains(b.openViews, r.ID) {
		return nil, pgerr.Unsupported("a recursive function that returns record and has no OUT parameters")
	}
	statements, err := parser.Parse(r.Body.Text)
	if err := cmp.Or(err, r.CheckLastStatement(statements)); err != nil {
		return nil, err
	}
	last := New(statements[len(statements)-1], b.Options)
	last.openViews, last.isDefining = slices.Clip(b.openViews), true
	bound, err := last.RoutineStatement(r, true)
	if err != nil {
		return nil, pgerr.From(err).Unlocated()
	}
	return bound.Results[0].Column.Type(), nil
}

// RoutineStatement binds the binder's statement as one of a routine's, with its arguments for parameters.
// The last has the routine's value as its one result. The others, whose rows are dropped, have none.
func (b *Binder) RoutineStatement(r Routine, isLast bool) (*plan.Statement, error) {
	return b.whole(func(b *Binder) (*query, error) {
		b.routine, b.params.types, b.openViews = &routine{Function: r.Function}, r.Args, append(b.openViews, r.ID)
		for i, t := range r.Args {
			b.routine.parameters = append(b.routine.parameters, &plan.Param{Index: i, DataType: t})
		}
		if !r.IsQuoted {
			b.pinned = r.Body
		}
		if r.Invoker != nil {
			b.invoker = &plan.Access{Relation: r.Invoker}
			b.through = b.invoker
		}
		if r.IsQuoted {
			b.parameterCollation = r.Collation
		}
		q, err := b.routineQuery(r)
		switch {
		case err != nil:
			return nil, err
		case !isLast, r.Returns.Is(types.Void) && (len(q.outputs) != 1 || !q.outputs[0].column.Type().Is(types.Void)):
			return &query{node: q.node, returnsNothing: true}, nil
		case q.returnsNothing:
			return nil, noFinalQuery(r.Returns)
		}
		return b.routineResult(r, q)
	})
}

func (b *Binder) routineQuery(r Routine) (*query, error) {
	if r.IsQuoted {
		return b.topQuery(b.statement.Node)
	}
	return b.queryWith(b.statement.Node.GetSelectStmt(), nil, unknowns(!r.Returns.IsRecord()))
}

func (b *Binder) routineResult(r Routine, q *query) (*query, error) {
	value, err := b.returned(q, r.Returns)
	if err != nil {
		return nil, err
	}
	rows := q.node
	if !r.ReturnsSet && onlyReads(b.statement.Node) {
		rows = inline.FirstRow(rows)
	}
	result := b.projected(rows, []plan.Expr{value})
	return &query{node: result.Input, outputs: []output{{name: r.Name, column: result.From[0]}}}, nil
}

func noFinalQuery(result *types.Type) error {
	return inline.Mismatch(result, "Function's final statement must be SELECT or INSERT/UPDATE/DELETE/MERGE RETURNING.")
}

// needsFreshSnapshots reports whether the volatile functions that have been put in place, and that read tables,
// must be run instead. PostgreSQL gives each call a new snapshot. The statement's own serves as well only where all
// calls might have come at the instant when that was taken: so not where the statement writes, can wait for a
// lock or a client, or can watch time pass, as any volatile call may and a recursion that polls does.
func (b *Binder) needsFreshSnapshots(root plan.Node) bool {
	if len(b.volatileReaders) == 0 {
		return false
	}
	needs := b.statement.Node.GetDeclareCursorStmt() != nil || plan.IsVolatile(root)
	plan.Walk(root, func(node plan.Node) {
		switch node.(type) {
		case *plan.Write, *plan.Lock, *plan.Recursive:
			needs = true
		}
	})
	return needs
}

func (s *shared) runsVolatileRoutine() bool {
	return slices.ContainsFunc(s.routines, func(r routineEntry) bool { return r.IsVolatile() })
}

func (s *shared) isRoutine(f *function.Function) bool {
	return slices.ContainsFunc(s.routines, func(r routineEntry) bool { return r.entry == f })
}
