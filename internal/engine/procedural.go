package engine

import (
	"math"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/statement"
	"qserver/internal/parser"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
)

// routineHost is a Session as the body of a routine sees it. It implements plpgsql.Session.
type routineHost struct{ s *Session }

func (p routineHost) Utility(
	parsed *parser.Statement, variables statement.Variables, mayEndTransaction bool,
) (statement.Result, error) {
	s := p.s
	s.runner.TakeSavepoints()
	running := &portal{statement: newPrepared(parsed, commandOf(parsed)), mayEndTransaction: mayEndTransaction}
	if stmt := &running.statement.Prepared; stmt.Query != nil {
		// Binding the query within it tells which variables it needs.
		stmt.Variables = variables
		err := s.runner.InSnapshot(func(snap *statement.Snapshot) error {
			_, err := snap.Bind(stmt)
			return err
		})
		if err != nil {
			return statement.Result{}, err
		}
		running.arguments = variables.Values()
	}
	outcome, err := running.statement.start(s, running)
	started := statement.Result{Description: outcome.Description, Command: "SELECT", Rows: outcome.rows}
	// A tag that has no count gives 0.
	started.Written, _ = strconv.ParseInt(outcome.tag[strings.LastIndexByte(outcome.tag, ' ')+1:], 10, 64)
	return started, err
}

func (routineHost) NameOf(parsed *parser.Statement) string {
	switch n := parsed.Node.Node.(type) {
	case *pg.Node_TransactionStmt:
		return strings.TrimPrefix(n.TransactionStmt.Kind.String(), "TRANS_STMT_")
	case *pg.Node_VariableSetStmt:
		return "SET"
	case *pg.Node_VariableShowStmt:
		return "SHOW"
	case *pg.Node_TruncateStmt:
		return "TRUNCATE TABLE"
	case *pg.Node_LockStmt:
		return "LOCK TABLE"
	}
	return statementName(parsed)
}

func (p routineHost) Call(
	procedure procedural.Procedure, args []types.Value, mayEndTransaction bool,
) (types.Value, error) {
	return p.s.callProcedure(procedure, args, mayEndTransaction)
}

func (p routineHost) Subtransaction(work func() error) (err error) {
	s, point, succeeded := p.s, p.s.mark(), false
	s.runner.Save(new(statement.Savepoint))
	defer func() {
		if !succeeded {
			s.restore(point)
		}
		s.runner.EndSavepoint(succeeded)
	}()
	if err = work(); err == nil {
		succeeded = true
		s.settings.RestoreModes(point.settings.Modes)
	}
	return err
}

func (p routineHost) EndTransaction(commits, chains bool) (err error) {
	s, modes := p.s, p.s.settings.Modes()
	if commits {
		err = s.commit()
	} else {
		s.rollback()
	}
	s.begin()
	if s.tx.start = now(); chains && err == nil {
		s.settings.RestoreModes(modes)
	}
	return err
}

func (p routineHost) OpenCursor(
	name string, query *parser.Statement, rows statement.Result, scroll plsyntax.Scroll,
) (string, error) {
	s := p.s
	for isChosen := name == ""; isChosen && (name == "" || s.portals[name] != nil); {
		s.unnamedCursors++
		name = "<unnamed portal " + strconv.Itoa(s.unnamedCursors) + ">"
	}
	opened := &portal{
		statement: newPrepared(query, queryCommand(query.Node)), state: portalReady,
		result: resultOf(rows, rows.Command),
	}
	if err := s.addPortal(name, opened); err != nil {
		return "", err
	}
	opened.cursor = s.newCursor(opened.result)
	switch scroll {
	case plsyntax.Scrolls:
		opened.cursor.history = math.MaxInt
	case plsyntax.ScrollUnsaid:
		opened.cursor.history = defaultHistory
	case plsyntax.NoScroll:
	}
	return name, nil
}

func (p routineHost) HasCursor(name string) bool { return p.s.portals[name] != nil }

func (p routineHost) Fetch(fetch *pg.FetchStmt) (statement.Result, error) {
	rows, err := p.s.fetch(fetch)
	if err != nil {
		return statement.Result{}, err
	}
	return statement.Result{Description: p.s.portals[fetch.Portalname].Description, Rows: rows}, nil
}

func (p routineHost) CloseCursor(name string) error {
	if name == "" {
		return pgerr.New(pgerr.InvalidCursorName, `cursor "" does not exist`)
	}
	_, err := p.s.closeCursor(&pg.ClosePortalStmt{Portalname: name})
	return err
}

func (p routineHost) SendNotices() {
	if p.s.runner.MaySendNotices() {
		p.s.sendNotices()
	}
}
