// Package plpgsql runs routines in PL/pgSQL, by walking the tree that package plsyntax makes.
//
// An Interpreter serves one session. A Routine is a body with the types of one kind of call, and keeps the plans of its
// SQL. A frame is one call of it, and has the variables.
//
// SQL names a variable as a parameter of its plan. Each variable knows the type of what it now holds, since that of a
// record changes, and a plan is made again if the types that it was made for no longer fit. An expression that reads no
// table is computed by an eval.Program, with no snapshot and no operators.
//
// The bytes of a variable's value never change and belong to no batch, so values are shared freely between variables.
package plpgsql

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/statement"
	"qserver/internal/executor/memory"
	"qserver/internal/parser"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
)

// Session is what a body asks of its connection, beyond queries and writes.
type Session interface {
	// Utility runs a statement that is neither. Its count of rows is in Written, if it has one and returns none.
	Utility(parsed *parser.Statement, variables statement.Variables, mayEndTransaction bool) (statement.Result, error)
	// NameOf returns the words that begin a statement.
	NameOf(parsed *parser.Statement) string
	// Call runs a procedure, and returns the record of its outputs.
	Call(procedure procedural.Procedure, args []types.Value, mayEndTransaction bool) (types.Value, error)

	// Subtransaction does some work, and undoes it if it fails.
	Subtransaction(work func() error) error
	// EndTransaction begins another, even if it fails.
	EndTransaction(commits, chains bool) error

	// OpenCursor takes over a query's rows under a name. It chooses one if that is empty, and returns it.
	OpenCursor(name string, query *parser.Statement, rows statement.Result, scroll plsyntax.Scroll) (string, error)
	HasCursor(name string) bool
	// Fetch returns the rows that FETCH or MOVE passes over.
	Fetch(fetch *pg.FetchStmt) (statement.Result, error)
	CloseCursor(name string) error

	// SendNotices sends those that are queued, if that can be done now.
	SendNotices()
}

// Interpreter runs the PL/pgSQL of one session.
type Interpreter struct {
	runner  *statement.Runner
	session Session
	account memory.Account

	// Stack has the routines that are running, of any language, from the outermost.
	Stack []Activation
	// loops are the loops over rows that are under way, in all frames.
	loops []*rowLoop
	// shapes are the types that the session's opaque records have had.
	shapes []*types.Type

	// The rest is dropped by Rest. compiled has each expression that has programs.
	conversions map[[2]*types.Type]*expression
	compiled    []*expression
}

// Activation is a running routine.
type Activation interface {
	// Context returns its lines in the context of an error that arose now.
	Context() string
}

// NewInterpreter returns that of a session.
func NewInterpreter(runner *statement.Runner, session Session) *Interpreter {
	return &Interpreter{runner: runner, session: session, account: memory.Account{Budget: runner.Budget}}
}

// Rest drops what is good for one request only, and would keep its snapshots and buffers alive.
func (in *Interpreter) Rest() {
	for _, e := range in.compiled {
		e.view, e.idle, e.isListed = nil, nil, false
	}
	in.compiled, in.conversions = nil, nil
}

// context returns the lines of the outermost routines, so many of them.
func (in *Interpreter) context(routines int) string {
	var lines []string
	for _, running := range slices.Backward(in.Stack[:routines]) {
		lines = append(lines, running.Context())
	}
	return strings.Join(lines, "\n")
}
