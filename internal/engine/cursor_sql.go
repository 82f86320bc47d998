package engine

import (
	"math"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/ddl"
	"qserver/internal/engine/statement"
	"qserver/internal/pgerr"
)

// The options of DECLARE, as the grammar encodes them.
const (
	cursorBinary = 1 << iota
	cursorScroll
	cursorNoScroll
	cursorInsensitive
	cursorAsensitive
	cursorHold
)

// defaultHistory is how many bytes a cursor keeps that says neither SCROLL nor
// NO SCROLL. PostgreSQL lets most of those go back, and clients use them to stream large results.
const defaultHistory = 16 << 20

func (s *Session) declareCursor(declaring *portal) (result, error) {
	declare := declaring.statement.Parsed.Node.GetDeclareCursorStmt()
	has := func(options int32) bool { return declare.Options&options == options }
	switch {
	case has(cursorScroll | cursorNoScroll):
		return result{}, pgerr.New(pgerr.InvalidCursorDefinition, "cannot specify both SCROLL and NO SCROLL")
	case has(cursorInsensitive | cursorAsensitive):
		return result{}, pgerr.New(pgerr.InvalidCursorDefinition, "cannot specify both ASENSITIVE and INSENSITIVE")
	case has(cursorHold) && s.runner.IsRestricted():
		return result{}, pgerr.New(pgerr.InsufficientPrivilege,
			"cannot create a cursor WITH HOLD within security-restricted operation")
	case ddl.TableFromQuery(declare.Query) != nil:
		return result{}, pgerr.New(pgerr.SyntaxError, "SELECT ... INTO is not allowed here")
	}
	if stmt := declaring.statement; !stmt.IsCursor {
		stmt.IsCursor, stmt.Cached = true, nil
	}
	if err := s.checkCursorQuery(declaring.statement, has(cursorHold)); err != nil {
		return result{}, err
	}
	query := *declaring.statement
	query.command = queryCommand(declare.Query)
	p := &portal{
		statement: &query, arguments: declaring.arguments, binaryResults: []bool{has(cursorBinary)},
		withHold: has(cursorHold), isBinary: has(cursorBinary),
	}
	if err := s.addPortal(declare.Portalname, p); err != nil {
		return result{}, err
	}
	if err := s.startPortal(p); err != nil {
		return result{}, err
	}
	if has(cursorScroll) {
		p.cursor.history = math.MaxInt
	} else if !has(cursorNoScroll) {
		p.cursor.history = defaultHistory
	}
	return result{tag: "DECLARE CURSOR"}, nil
}

func (s *Session) checkCursorQuery(stmt *prepared, withHold bool) error {
	return s.runner.InSnapshot(func(snap *statement.Snapshot) error {
		switch cached, err := snap.Bound(&stmt.Prepared); {
		case err != nil:
			return err
		case cached.Writes:
			return pgerr.New(pgerr.FeatureNotSupported,
				"DECLARE CURSOR must not contain data-modifying statements in WITH")
		case withHold:
			return nil
		}
		return s.requireBlock("DECLARE CURSOR")
	})
}

// holdCursors reads the rest of each new cursor WITH HOLD, before its snapshot ends with the transaction.
func (s *Session) holdCursors() error {
	for _, p := range s.portals {
		if !p.withHold || p.isHeld || p.cursor.failed {
			continue
		}
		if err := p.cursor.detach(); err != nil {
			return err
		}
		p.isHeld = true
	}
	return nil
}

func (s *Session) closeCursor(stmt *pg.ClosePortalStmt) (tag string, err error) {
	if stmt.Portalname == "" {
		s.closeIdlePortals()
		return "CLOSE CURSOR ALL", nil
	}
	p, err := s.findPortal("cursor", stmt.Portalname)
	if err == nil && p.isActive() {
		return "", pgerr.New(pgerr.InvalidCursorState, `cannot drop active portal "%s"`, p.name)
	}
	s.ClosePortal(stmt.Portalname)
	return "CLOSE CURSOR", err
}

func fetchCommand(fetch *pg.FetchStmt) command {
	describe := func(s *Session) Description {
		if p := s.portals[fetch.Portalname]; p != nil && !fetch.Ismove {
			return p.Description
		}
		return Description{}
	}
	start := func(s *Session, fetching *portal) (outcome result, err error) {
		if outcome.rows, err = s.fetch(fetch); err != nil {
			return outcome, err
		}
		if fetch.Ismove {
			moved, err := statement.CountRows(outcome.rows)
			return result{tag: counted("MOVE", moved)}, err
		}
		if fetching.binaryResults != nil && fetch.HowMany != allRows {
			// The move must be made in full, even if Execute stops at a limit.
			if outcome.rows, err = s.runner.Materialize(outcome.rows); err != nil {
				return outcome, err
			}
		}
		outcome.Description, outcome.tag, outcome.countsRows = describe(s), "FETCH", true
		return outcome, nil
	}
	return command{start: start, describe: func(s *Session) (Description, error) { return describe(s), nil }}
}

// fetch brings a cursor to just before the rows that FETCH or MOVE passes over, and returns those.
func (s *Session) fetch(fetch *pg.FetchStmt) (statement.Rows, error) {
	p, err := s.findPortal("cursor", fetch.Portalname)
	if err != nil {
		return nil, err
	}
	if err := s.ready(p); err != nil {
		return nil, err
	}
	if !p.ReturnsRows {
		return nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState, `portal "%s" cannot be run`, p.name)
	}
	c, count := p.cursor, fetch.HowMany
	switch direction := fetch.Direction; {
	case direction == pg.FetchDirection_FETCH_ABSOLUTE:
		return c.absolute(count)
	case count == 0:
		return c.again(fetch.Ismove)
	case direction == pg.FetchDirection_FETCH_RELATIVE:
		return c.relative(count)
	case direction == pg.FetchDirection_FETCH_BACKWARD:
		count = -max(count, -allRows)
	}
	return c.move(count), nil
}

func (c *cursor) skip(rows int64) error {
	_, err := statement.CountRows(c.move(rows))
	return err
}

// relative returns the row at a distance from the current one.
func (c *cursor) relative(distance int64) (statement.Rows, error) {
	step := min(max(distance, -1), 1)
	return c.move(step), c.skip(distance - step)
}

// absolute returns the row with a number, which counts from the end if it is negative.
func (c *cursor) absolute(number int64) (statement.Rows, error) {
	if number < 0 {
		if err := c.skip(allRows); err != nil {
			return nil, err
		}
		return c.relative(number)
	}
	if number <= c.position && c.position > 0 {
		if c.history == 0 {
			return nil, errForwardOnly
		}
		c.position = 0
	}
	return c.relative(number - c.position)
}

// again returns the current row, if there is one. To count it for MOVE takes no step back.
func (c *cursor) again(onlyCount bool) (statement.Rows, error) {
	switch {
	case c.position == 0 || c.position > c.read:
		return c.move(0), nil
	case c.history == 0 && !onlyCount:
		return nil, errForwardOnly
	}
	c.position--
	return c.move(1), nil
}
