package engine

import (
	"qserver/internal/engine/statement"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// prepared is a statement of the client's, with the command that runs it.
type prepared struct {
	statement.Prepared
	command
	// preparedAt, isFromSQL and runs are for pg_prepared_statements.
	preparedAt int64
	isFromSQL  bool
	runs       int64
	// shape is found when the statement is first tracked.
	shape parser.Shape
}

func newPrepared(parsed *parser.Statement, c command) *prepared {
	return &prepared{Prepared: statement.Prepared{Parsed: parsed, Query: c.query, Bind: c.bind}, command: c}
}

// describeStatement returns what a statement would give if it ran now.
func (s *Session) describeStatement(stmt *prepared) (description Description, err error) {
	switch {
	case stmt.Promised == nil && stmt.describe == nil:
	case s.tx.state == failedBlock:
		if stmt.Promised == nil || stmt.Promised.ReturnsRows {
			err = errFailedBlock
		}
	case stmt.Promised == nil:
		description, err = stmt.describe(s)
	case stmt.Promised.ReturnsRows:
		description, err = s.runner.Describe(&stmt.Prepared)
	}
	return description, err
}

func (s *Session) findStatement(name string) (*prepared, error) {
	switch stmt := s.statements[name]; {
	case stmt != nil:
		return stmt, nil
	case name == "":
		return nil, pgerr.New(pgerr.InvalidSQLStatementName, "unnamed prepared statement does not exist")
	}
	missing := pgerr.New(pgerr.InvalidSQLStatementName, `prepared statement "%s" does not exist`, name)
	return nil, missing.InRoutine(pgerr.FetchPreparedStatement)
}

func (s *Session) addStatement(name string, stmt *prepared) error {
	if s.statements[name] != nil {
		return pgerr.New(pgerr.DuplicatePreparedStatement, `prepared statement "%s" already exists`, name)
	}
	s.statements[name], stmt.preparedAt = stmt, s.statementStart
	return nil
}

// checkRunnable fails if the transaction has, unless the statement is a way out of it.
func (s *Session) checkRunnable(stmt *prepared) error {
	if s.tx.state == failedBlock && stmt.Parsed != nil && !leavesFailedBlock(stmt.Parsed.Node.GetTransactionStmt()) {
		return errFailedBlock
	}
	return nil
}
