package engine

import (
	"bytes"
	"fmt"
	"time"

	"qserver/internal/engine/statement"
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
		stmt, err := s.parseOne(sql, params)
		if err != nil {
			return err
		}
		if err := s.checkRunnable(stmt); err != nil {
			return err
		}
		stmt.IsNamed = name != ""
		if err := s.runner.Prepare(&stmt.Prepared); err != nil {
			return pgerr.From(err).Locate(sql)
		}
		if stmt.isQuery {
			stmt.Promised, stmt.IsUndescribed = &stmt.Cached.Description, name == ""
		}
		return s.addStatement(name, stmt)
	})
}

func (s *Session) parseOne(sql string, params []types.OID) (*prepared, error) {
	statements, err := s.runner.Parse(sql)
	if err != nil {
		return nil, err
	}
	stmt := &prepared{Prepared: statement.Prepared{Params: make([]*types.Type, len(params))}}
	for i, oid := range params {
		if oid == 0 || oid == types.Unknown.OID {
			continue
		}
		stmt.Params[i] = s.latestCatalog().TypeByOID(oid)
		if stmt.Params[i] == nil || stmt.Params[i].IsPolymorphic() {
			return nil, pgerr.Unsupported("a parameter of the type with OID %d", oid)
		}
	}
	switch len(statements) {
	case 0:
		stmt.start = func(*Session, *portal) (result, error) { return result{}, nil }
	case 1:
		stmt.Parsed, stmt.command = statements[0], commandOf(statements[0])
		stmt.Query, stmt.Bind = stmt.query, stmt.bind
	default:
		return nil, pgerr.New(pgerr.SyntaxError, "cannot insert multiple commands into a prepared statement")
	}
	return stmt, nil
}

// DescribeStatement describes a prepared statement.
func (s *Session) DescribeStatement(name string) (description Description, err error) {
	err = s.call(func() error {
		s.begin()
		stmt, err := s.findStatement(name)
		if err != nil {
			return err
		}
		description, err = s.describeStatement(stmt)
		description.Params, stmt.IsUndescribed = stmt.Params, false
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
		stmt, err := s.findStatement(statementName)
		if err != nil {
			return err
		}
		if len(arguments) != len(stmt.Params) {
			return pgerr.New(pgerr.ProtocolViolation,
				`bind message supplies %d parameters, but prepared statement "%s" requires %d`,
				len(arguments), statementName, len(stmt.Params))
		}
		if err := s.checkRunnable(stmt); err != nil {
			return err
		}
		p := &portal{statement: stmt, binaryResults: append([]bool{}, binaryResults...)}
		if portalName == "" {
			s.ClosePortal(portalName)
		}
		if err := s.addPortal(portalName, p); err != nil {
			return err
		}
		if p.arguments, err = s.readArguments(portalName, stmt.Params, arguments); err != nil {
			return err
		}
		stmt.runs++
		err = s.openPortal(p)
		stmt.IsUndescribed = false
		return err
	})
}

// openPortal describes a new portal. As in PostgreSQL, a query that only reads
// takes its snapshot now, and any other statement when it is executed.
func (s *Session) openPortal(p *portal) error {
	if p.statement.Promised != nil && p.statement.Cached != nil && !p.statement.Cached.Writes {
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
			values[i], err = params[i].ParseBinaryIn(s.ClientEncoding(), bytes.Clone(argument.Data), &env)
		default:
			var text string
			if text, err = s.readText(argument.Data); err == nil {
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

// readText returns a copy of the client's text in UTF-8.
func (s *Session) readText(data []byte) (_ string, err error) {
	if encoding := s.ClientEncoding(); encoding != nil {
		if data, err = encoding.Decode(nil, data); err != nil {
			return "", err
		}
	}
	text := string(data)
	return text, pgerr.CheckEncoding(text)
}

// DescribePortal describes a portal or a cursor.
func (s *Session) DescribePortal(name string) (description Description, err error) {
	err = s.call(func() error {
		p, err := s.findPortal("portal", name)
		if err != nil {
			return err
		}
		description = p.Description
		if description.ReturnsRows && s.tx.state == failedBlock {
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
		if parsed := p.statement.Parsed; parsed != nil {
			s.showRunning(parsed.Source)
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
