package engine

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/ddl"
	"qserver/internal/engine/statement"
	"qserver/internal/eval"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (s *Session) prepareInSQL(parsed *parser.Statement) error {
	source := parsed.Node.GetPrepareStmt()
	if ddl.TableFromQuery(source.Query) != nil {
		return pgerr.Unsupported("PREPARE of SELECT INTO")
	}
	stmt := newPrepared(parsed, queryCommand(source.Query))
	stmt.isFromSQL = true
	err := s.runner.InSnapshot(func(snap *statement.Snapshot) (err error) {
		stmt.Params = make([]*types.Type, len(source.Argtypes))
		for i, name := range source.Argtypes {
			declared, err := snap.Binder(parsed).TypeName(name.GetTypeName())
			if err != nil {
				return err
			}
			stmt.Params[i] = declared
			if declared.IsPlain() {
				stmt.Params[i] = declared.Base()
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	stmt.IsNamed = true
	if err := s.runner.Prepare(&stmt.Prepared); err != nil {
		return err
	}
	stmt.Promised = &stmt.Cached.Description
	return s.addStatement(source.Name, stmt)
}

func executeCommand(execute *pg.ExecuteStmt) command {
	return command{
		describe: func(s *Session) (Description, error) {
			if stmt := s.statements[execute.Name]; stmt != nil {
				return s.describeStatement(stmt)
			}
			return Description{}, nil
		},
		start: func(s *Session, p *portal) (result, error) {
			target, err := s.executed(p.statement.Parsed, execute)
			if err != nil {
				return result{}, err
			}
			target.statement.runs++
			return s.startQuery(target)
		},
	}
}

// executed returns the statement that EXECUTE names, with its arguments computed.
func (s *Session) executed(parsed *parser.Statement, execute *pg.ExecuteStmt) (*portal, error) {
	stmt, err := s.findStatement(execute.Name)
	if err != nil {
		return nil, err
	}
	target := &portal{statement: stmt}
	switch {
	case !stmt.isQuery:
		return nil, pgerr.Unsupported("EXECUTE of a statement that is not a query or a write")
	case len(stmt.Params) == 0:
		return target, nil
	case len(execute.Params) != len(stmt.Params):
		return nil, pgerr.New(pgerr.SyntaxError,
			`wrong number of parameters for prepared statement "%s"`, execute.Name).
			WithDetail("Expected %d parameters but got %d.", len(stmt.Params), len(execute.Params))
	}
	return target, s.runner.InSnapshot(func(snap *statement.Snapshot) error {
		exprs, err := snap.Binder(parsed).Arguments(execute.Params, stmt.Params)
		if err == nil {
			target.arguments, err = (&eval.Context{Function: &snap.Kernels}).Values(exprs)
		}
		return err
	})
}

func (s *Session) deallocate(deallocate *pg.DeallocateStmt) (tag string, err error) {
	if deallocate.Isall {
		s.deallocateAll()
		return "DEALLOCATE ALL", nil
	}
	_, err = s.findStatement(deallocate.Name)
	s.CloseStatement(deallocate.Name)
	return "DEALLOCATE", err
}

func (s *Session) deallocateAll() {
	for name := range s.statements {
		if name != "" {
			s.CloseStatement(name)
		}
	}
}

func (s *Session) discard(discard *pg.DiscardStmt) (tag string, err error) {
	switch discard.Target {
	case pg.DiscardMode_DISCARD_ALL:
		if err := s.forbidBlock("DISCARD ALL"); err != nil {
			return "", err
		}
		s.closeIdlePortals()
		s.deallocateAll()
		s.advisory.UnlockAll()
		s.Mailbox().UnlistenAll()
		s.settings.ResetRoles()
		s.settings.ResetAll()
		s.runner.ForgetSequences()
		return "DISCARD ALL", s.tidy((*ddl.Context).DropTemporary)
	case pg.DiscardMode_DISCARD_PLANS:
		for _, stmt := range s.statements {
			stmt.Cached = nil
		}
		return "DISCARD PLANS", nil
	case pg.DiscardMode_DISCARD_SEQUENCES:
		s.runner.ForgetSequences()
		return "DISCARD SEQUENCES", nil
	default:
		return "DISCARD TEMP", s.tidy((*ddl.Context).DropTemporary)
	}
}
