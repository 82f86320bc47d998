package engine

import (
	"bytes"
	"fmt"
	"time"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Prepare parses one statement. A parameter whose OID is zero or left out has its type inferred.
func (s *Session) Prepare(name, sql string, params []types.OID) error {
	return s.call(func() error {
		s.begin()
		if name == "" {
			s.CloseStatement(name)
		}
		statement, err := s.parseOne(sql, params)
		if err != nil {
			return err
		}
		if err := s.checkRunnable(statement); err != nil {
			return err
		}
		if err := s.prepare(statement); err != nil {
			return pgerr.From(err).Locate(sql)
		}
		if statement.isQuery {
			statement.promised, statement.isUntold = &statement.cached.Description, name == ""
		}
		return s.addStatement(name, statement)
	})
}

func (s *Session) parseOne(sql string, params []types.OID) (*prepared, error) {
	statements, err := s.parse(sql)
	if err != nil {
		return nil, err
	}
	statement := &prepared{params: make([]*types.Type, len(params))}
	for i, oid := range params {
		if oid == 0 || oid == types.Unknown.OID {
			continue
		}
		if statement.params[i] = s.latestCatalog().TypeByOID(oid); statement.params[i] == nil || statement.params[i].IsPolymorphic() {
			return nil, pgerr.Unsupported("a parameter of the type with OID %d", oid)
		}
	}
	switch len(statements) {
	case 0:
		statement.start = func(*Session, *portal) (result, error) { return result{}, nil }
	case 1:
		statement.parsed, statement.command = statements[0], commandOf(statements[0])
	default:
		return nil, pgerr.New(pgerr.SyntaxError, "cannot insert multiple commands into a prepared statement")
	}
	return statement, nil
}

// DescribeStatement describes a prepared statement.
func (s *Session) DescribeStatement(name string) (description Description, err error) {
	err = s.call(func() error {
		s.begin()
		statement, err := s.findStatement(name)
		if err != nil {
			return err
		}
		description, err = s.describeStatement(statement)
		description.Params, statement.isUntold = statement.params, false
		return err
	})
	return description, err
}

// CloseStatement drops a prepared statement, which need not exist.
func (s *Session) CloseStatement(name string) { delete(s.statements, name) }

// Bind makes a portal of a prepared statement. binaryResults has no entries for
// text throughout, one for all columns, or one for each.
func (s *Session) Bind(portalName, statementName string, arguments []Argument, binaryResults []bool) error {
	return s.call(func() error {
		s.begin()
		statement, err := s.findStatement(statementName)
		if err != nil {
			return err
		}
		if len(arguments) != len(statement.params) {
			return pgerr.New(pgerr.ProtocolViolation, `bind message supplies %d parameters, but prepared statement "%s" requires %d`,
				len(arguments), statementName, len(statement.params))
		}
		if err := s.checkRunnable(statement); err != nil {
			return err
		}
		p := &portal{statement: statement, binaryResults: append([]bool{}, binaryResults...)}
		if portalName == "" {
			s.ClosePortal(portalName)
		}
		if err := s.addPortal(portalName, p); err != nil {
			return err
		}
		if p.arguments, err = s.readArguments(portalName, statement.params, arguments); err != nil {
			return err
		}
		statement.runs++
		err = s.openPortal(p)
		statement.isUntold = false
		return err
	})
}

// openPortal describes a new portal. As in PostgreSQL, a query that only reads
// takes its snapshot now, and any other statement when it is executed.
func (s *Session) openPortal(p *portal) error {
	if p.statement.promised != nil && p.statement.cached != nil && !p.statement.cached.writes {
		return s.startPortal(p)
	}
	description, err := s.describeStatement(p.statement)
	if err != nil {
		return err
	}
	return p.describeAs(description)
}

func (s *Session) readArguments(portalName string, params []*types.Type, arguments []Argument) ([]types.Value, error) {
	env := *s.Env()
	env.TransactionStart, env.StatementStart = s.tx.start, s.statementStart
	values := make([]types.Value, len(arguments))
	for i, argument := range arguments {
		var err error
		shown := ""
		switch {
		case argument.Data == nil:
			values[i] = types.Null()
		case argument.Binary:
			values[i], err = params[i].ParseBinary(bytes.Clone(argument.Data), &env)
		default:
			text := string(argument.Data)
			if err = pgerr.CheckEncoding(text); err == nil {
				values[i], err = params[i].ParseText(text, &env)
				shown = " = '...'"
			}
		}
		if err != nil {
			owner := "unnamed portal"
			if portalName != "" {
				owner = fmt.Sprintf(`portal "%s"`, portalName)
			}
			return nil, pgerr.From(err).WithContext("%s parameter $%d%s", owner, i+1, shown)
		}
	}
	return values, nil
}

// DescribePortal describes a portal or a cursor.
func (s *Session) DescribePortal(name string) (description Description, err error) {
	err = s.call(func() error {
		p, err := s.findPortal("portal", name)
		if err != nil {
			return err
		}
		if description = p.Description; description.ReturnsRows && s.tx.state == failedBlock {
			return errFailedBlock
		}
		return nil
	})
	return description, err
}

// Execute runs a portal for at most limit rows, or for all if limit is not
// positive. A portal that stops at the limit is suspended, and Complete is not called.
func (s *Session) Execute(name string, limit int) (suspended bool, err error) {
	err = s.call(func() error {
		s.begin()
		p, err := s.findPortal("portal", name)
		if err != nil {
			return err
		}
		if err := s.checkRunnable(p.statement); err != nil {
			return err
		}
		if parsed := p.statement.parsed; parsed != nil {
			s.showRunning(parsed.Source)
		}
		if parsed := p.statement.parsed; parsed != nil {
			defer s.observe(parsed.Source, time.Now())
		}
		wanted := allRows
		if limit > 0 {
			wanted = int64(limit)
		}
		var tag string
		if tag, suspended, err = s.runPortal(p, wanted); err != nil || suspended {
			return err
		}
		return s.complete(tag)
	})
	return suspended, err
}
