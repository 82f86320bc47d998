package engine

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/ddl"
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
	statement := &prepared{parsed: parsed, command: queryCommand(source.Query), isFromSQL: true}
	err := s.inSnapshot(func(snap *snapshot) (err error) {
		statement.params = make([]*types.Type, len(source.Argtypes))
		for i, name := range source.Argtypes {
			declared, err := snap.binder(parsed, nil, false).TypeName(name.GetTypeName())
			if err != nil {
				return err
			}
			if statement.params[i] = declared; declared.IsPlain() {
				statement.params[i] = declared.Base()
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := s.prepare(statement); err != nil {
		return err
	}
	statement.promised = &statement.cached.Description
	return s.addStatement(source.Name, statement)
}

func executeCommand(execute *pg.ExecuteStmt) command {
	return command{
		describe: func(s *Session) (Description, error) {
			if statement := s.statements[execute.Name]; statement != nil {
				return s.describeStatement(statement)
			}
			return Description{}, nil
		},
		start: func(s *Session, p *portal) (result, error) {
			target, err := s.executed(p.statement.parsed, execute)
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
	statement, err := s.findStatement(execute.Name)
	if err != nil {
		return nil, err
	}
	target := &portal{statement: statement}
	switch {
	case !statement.isQuery:
		return nil, pgerr.Unsupported("EXECUTE of a statement that is not a query or a write")
	case len(statement.params) == 0:
		return target, nil
	case len(execute.Params) != len(statement.params):
		return nil, pgerr.New(pgerr.SyntaxError, `wrong number of parameters for prepared statement "%s"`, execute.Name).
			WithDetail("Expected %d parameters but got %d.", len(statement.params), len(execute.Params))
	}
	return target, s.inSnapshot(func(snap *snapshot) error {
		exprs, err := snap.binder(parsed, nil, false).Arguments(execute.Params, statement.params)
		if err == nil {
			target.arguments, err = (&eval.Context{Function: &snap.kernels}).Values(exprs)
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
		s.settings.ResetRoles()
		s.settings.ResetAll()
		s.drawn.forget()
		return "DISCARD ALL", s.tidy((*ddl.Context).DropTemporary)
	case pg.DiscardMode_DISCARD_PLANS:
		for _, statement := range s.statements {
			statement.cached = nil
		}
		return "DISCARD PLANS", nil
	case pg.DiscardMode_DISCARD_SEQUENCES:
		s.drawn.forget()
		return "DISCARD SEQUENCES", nil
	default:
		return "DISCARD TEMP", s.tidy((*ddl.Context).DropTemporary)
	}
}
