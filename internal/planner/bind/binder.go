// Package bind turns a parse tree into a plan. It resolves every name and type
// and raises the errors that PostgreSQL raises before it plans. Its plans follow
// the query as written, and can run as they are; making them fast is left to the rules.
//
// Expressions and queries are bound here, since each can hold the other. What needs neither a scope nor a query is in
// the packages beneath, which layers.go connects. Writes are in package dml, above, which queries.go serves.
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
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/collate"
	"qserver/internal/planner/bind/rollup"
	"qserver/internal/planner/bind/secure"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Options is what a Binder needs beyond the statement.
type Options struct {
	Catalog Catalog
	// Definitions may be nil.
	Definitions Definitions
	// Authority is nil where no policy or privilege counts.
	Authority secure.Authority
	// Files is nil where stored text is only described, which must not depend on any file.
	Files     FileAccess
	Functions *function.Registry
	Context   *function.Context
	// Writes binds every statement that is not a query. It is dml.Bind, or nil where only queries are bound.
	Writes func(Queries, *pg.Node, *Scope) (*Query, error)
	// RoutineKernel implements the calls of a routine, and RoutineGenerator those of one that returns a set.
	RoutineKernel    func(Routine) function.Implementation
	RoutineGenerator func(Routine) func(*function.Call) function.Generator
	// Transition returns the transition table of a name, or nil. It may be nil itself.
	Transition func(name string) *Transition
	// Params are the declared types of the parameters. Those that are nil or missing are inferred.
	Params []*types.Type
	// AllowParams lets the statement use more parameters than Params lists.
	AllowParams bool
	Database    string
	// PartialUpdate and PartialUpdateRefusesNewKeys are the settings for upsert tables.
	PartialUpdate, PartialUpdateRefusesNewKeys bool
}

// Binder binds one text: the client's statement, or stored SQL that it leads to.
type Binder struct {
	*shared
	statement *parser.Statement
	// ctes is the innermost WITH clause in reach.
	ctes *cteScope
	// pinned is set while stored text is bound again, and pinning while it is first stored.
	pinned, pinning *catalog.StoredSQL
	// routine is set while the body of a function in SQL is bound, and variables for any other that has some.
	routine   *routine
	variables Variables
	// through is the use of the view whose text this is, or nil.
	through *plan.Access
}

// shared is the state of the whole statement, which the binders of its stored texts share.
type shared struct {
	Options
	columns    plan.ColumnSource
	lastShared plan.SharedID
	params     parameters
	// levels has the query level whose FROM clause gave each column that has been named.
	levels map[*plan.Column]*scope
	// mergedKeys has the definition of each computed key of a USING or NATURAL join.
	mergedKeys map[*plan.Column]plan.Expr
	// origins has the stored column that each column shows unchanged.
	origins       map[*plan.Column]origin
	subqueryNames tree.SubqueryNames
	// outermost is the query of the statement itself, the only one that may have INTO.
	outermost *pg.SelectStmt
	// topWith is the statement's own WITH clause, the only one that may write.
	topWith *pg.WithClause
	// isDefining says that text is bound only to be stored or described, and will not run.
	isDefining bool
	readsFiles bool
	hasFill    bool
	// readsRollups says that some scan has yet to be expanded; see package rollup.
	readsRollups bool
	// userFunctions has the function that each overload which is not built in stands for.
	userFunctions map[*function.Function]*catalog.Function
	expansions    int
	// parameterLists has all the parameters of the call that each belongs to.
	parameterLists map[*plan.Column][]*plan.Column
	// routines are the functions that are run, not put in place. Those of runFunctions are, though they are one query.
	routines     []routineEntry
	runFunctions map[types.OID]bool
	// aggregates are the users' that have been called.
	aggregates []routineEntry
	// volatileReaders are the volatile functions that have been put in place, and may read a table.
	volatileReaders map[types.OID]bool
	// declaredImmutable are the bodies, put in place, of the functions that are declared so.
	declaredImmutable []plan.Expr
	// atomicParameters are those of the inlined calls of functions whose bodies are not strings.
	atomicParameters []*plan.Column
	// parameterCollation is that of the arguments, if the statement is a routine's.
	parameterCollation types.Collation
	// variableCollations has those that variables have instead, by the index of their parameters.
	variableCollations map[int]types.Collation
	// needsCollations says that something has a collation of its own, or depends on one.
	needsCollations bool
	// runsQueries says that a built-in function, such as crosstab, runs a query of its own.
	runsQueries bool
	// openViews are the views and functions being expanded, outermost first.
	openViews []types.OID
	// invoker is the materialized view whose owner's rights functions have, or nil for the current role's.
	invoker *plan.Access
	// accesses has each use of a relation, scanned those of the tables in FROM, and targets the relations that are
	// written.
	accesses []*plan.Access
	scanned  map[plan.Node]*plan.Access
	targets  []*Target
	// denied is the error for the first call that the role may not make.
	denied error
}

type origin struct {
	table  *catalog.Relation
	column catalog.ColumnID
}

// New returns a binder for the parts of one statement.
func New(statement *parser.Statement, options Options) *Binder {
	return &Binder{statement: statement, shared: &shared{
		Options:        options,
		params:         parameters{types: slices.Clone(options.Params)},
		levels:         map[*plan.Column]*scope{},
		mergedKeys:     map[*plan.Column]plan.Expr{},
		origins:        map[*plan.Column]origin{},
		userFunctions:  map[*function.Function]*catalog.Function{},
		parameterLists: map[*plan.Column][]*plan.Column{},
		scanned:        map[plan.Node]*plan.Access{},
		subqueryNames:  tree.SubqueryNames{},
	}}
}

// Statement binds a query or a write.
func (b *Binder) Statement(node *pg.Node) (*plan.Statement, error) {
	return b.whole(func(b *Binder) (*query, error) { return b.topQuery(node) })
}

// whole binds a statement, and does so again if it turns out that its volatile functions have to be run.
func (b *Binder) whole(bind func(*Binder) (*query, error)) (*plan.Statement, error) {
	q, err := bind(b)
	if err == nil && !b.isDefining && b.needsFreshSnapshots(q.node) {
		first := b
		b = New(b.statement, b.Options)
		b.runFunctions, b.pinned = first.volatileReaders, first.pinned
		b.variables, b.parameterCollation = first.variables, first.parameterCollation
		q, err = bind(b)
	}
	if err != nil {
		return nil, err
	}
	return b.finish(q)
}

func (b *Binder) topQuery(node *pg.Node) (*query, error) {
	b.outermost = node.GetSelectStmt()
	b.topWith = cmp.Or(b.outermost.GetWithClause(),
		node.GetInsertStmt().GetWithClause(), node.GetUpdateStmt().GetWithClause(),
		node.GetDeleteStmt().GetWithClause(), node.GetMergeStmt().GetWithClause())
	return b.anyQuery(node, nil)
}

// anyQuery binds a statement that may put out rows.
func (b *Binder) anyQuery(node *pg.Node, outer *scope) (*query, error) {
	if stmt := node.GetSelectStmt(); stmt != nil {
		return b.query(stmt, outer)
	}
	if b.Writes == nil {
		return nil, tree.UnsupportedNode(node)
	}
	return b.Writes(QueriesOf(b), node, outer)
}

func (b *Binder) finish(q *query) (*plan.Statement, error) {
	params, err := b.params.resolved()
	if err != nil {
		return nil, err
	}
	if b.hasFill {
		plan.RequireInsertionOrder(q.node)
	}
	statement := &plan.Statement{
		Root: q.node, ReturnsRows: !q.returnsNothing, Params: params,
		Source: b.columns, Accesses: b.neededAccesses(), Denial: b.denied, ReadsFiles: b.readsFiles,
	}
	if len(b.targets) > 0 {
		statement.Writes = plan.WritesIn(q.node)
	}
	statement.RunsRoutines = len(b.routines) > 0 || b.runsQueries
	statement.RunsVolatileRoutines = b.runsVolatileRoutine()
	for _, out := range q.outputs {
		result := plan.Result{Name: out.name, Column: out.column}
		if from, ok := b.origins[out.column]; ok {
			result.Table, result.Attribute = from.table.ID, from.column
		}
		statement.Results = append(statement.Results, result)
	}
	if b.derivesCollations() || slices.ContainsFunc(params, (*types.Type).MayBringCollation) {
		err = collate.Derive(statement, collationFacts{b.shared}, b.Context.Env)
	}
	if err == nil && b.readsRollups && !b.isDefining {
		err = rollup.Expand(rollupBinder{b.Options}, statement)
	}
	return statement, err
}

// Arguments binds the arguments of EXECUTE to the types of the prepared statement's parameters.
func (b *Binder) Arguments(nodes []*pg.Node, wanted []*types.Type) ([]plan.Expr, error) {
	args, err := b.operands(nodes, NewScope(nil, inExecuteParameter))
	if err != nil {
		return nil, err
	}
	exprs := make([]plan.Expr, len(args))
	for i, arg := range args {
		if !b.Functions.CanCoerce(arg.Type(), wanted[i], function.Assignment) {
			return nil, pgerr.New(pgerr.DatatypeMismatch,
				"parameter $%d of type %s cannot be coerced to the expected type %s", i+1, arg.Type(), wanted[i]).
				WithHint(coerce.RewriteOrCastHint).At(arg.At)
		}
		if exprs[i], err = b.withCollations(b.coercer().Coerce(arg, wanted[i], function.Assignment)); err != nil {
			return nil, err
		}
	}
	return exprs, nil
}

func (s *shared) newSharedID() plan.SharedID {
	s.lastShared++
	return s.lastShared
}
