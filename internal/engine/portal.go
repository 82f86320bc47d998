package engine

import (
	"slices"
	"strconv"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// portal is a statement with its arguments, and how far it has run. The
// protocol's portals and SQL's cursors are the same thing, and share their names.
type portal struct {
	name      string
	number    int
	statement *prepared
	arguments []types.Value
	// binaryResults is what Bind asked for. Without Bind it is nil, and the command chooses.
	binaryResults []bool
	// withHold asks that the portal outlast its transaction, and isHeld says that it has.
	withHold, isHeld bool
	// isBinary is set by DECLARE BINARY, and opened is a timestamptz. They are for pg_cursors.
	isBinary bool
	opened   int64
	// mayEndTransaction is set for a CALL or DO in a body that may.
	mayEndTransaction bool

	state portalState
	result
	cursor *cursor
	usage  usage
}

type portalState uint8

const (
	portalNew portalState = iota
	portalRunning
	portalReady
	// portalSpent has run a command without rows, or has failed.
	portalSpent
)

func (s *Session) addPortal(name string, p *portal) error {
	if s.portals[name] != nil {
		return pgerr.New(pgerr.DuplicateCursor, `cursor "%s" already exists`, name)
	}
	s.portalsOpened++
	p.opened = s.statementStart
	p.name, p.number, s.portals[name] = name, s.portalsOpened, p
	return nil
}

// findPortal returns a portal, which an error calls by the given noun.
func (s *Session) findPortal(noun, name string) (*portal, error) {
	if p := s.portals[name]; p != nil {
		return p, nil
	}
	return nil, pgerr.New(pgerr.InvalidCursorName, `%s "%s" does not exist`, noun, name)
}

// ClosePortal drops a portal, which need not exist.
func (s *Session) ClosePortal(name string) {
	if p := s.portals[name]; p != nil {
		p.close()
		delete(s.portals, name)
	}
}

func (s *Session) closePortals(matches func(*portal) bool) {
	for name, p := range s.portals {
		if matches(p) {
			s.ClosePortal(name)
		}
	}
}

// closeIdlePortals closes every portal but the one whose command asks for that.
func (s *Session) closeIdlePortals() {
	s.closePortals(func(p *portal) bool { return !p.isActive() })
}

// isActive reports whether the running statement is the portal's own, or stands in a function that its query calls.
func (p *portal) isActive() bool {
	return p.state == portalRunning || (p.cursor != nil && p.cursor.isLoading)
}

func (p *portal) close() {
	p.usage.count()
	if p.cursor != nil {
		p.cursor.Close()
	}
}

// describeAs sets the portal's columns, in the formats that Bind asked for.
func (p *portal) describeAs(description Description) error {
	p.Description = description
	formats := p.binaryResults
	if formats == nil || !description.ReturnsRows {
		return nil
	}
	if len(formats) > 1 && len(formats) != len(p.Columns) {
		return pgerr.New(pgerr.ProtocolViolation,
			"bind message has %d result formats but query has %d columns", len(formats), len(p.Columns))
	}
	p.Columns = slices.Clone(p.Columns)
	for i := range p.Columns {
		p.Columns[i].Binary = len(formats) > 0 && formats[min(i, len(formats)-1)]
	}
	return nil
}

// startPortal starts the command of a new portal.
func (s *Session) startPortal(p *portal) error {
	if err := s.checkRunnable(p.statement); err != nil {
		return err
	}
	s.tx.commands++
	p.state = portalRunning
	outcome, err := s.startCommand(p)
	p.state = portalSpent
	if err != nil {
		if p.statement.Parsed != nil {
			return pgerr.From(err).Locate(p.statement.Parsed.Source)
		}
		return err
	}
	p.result, p.state = outcome, portalReady
	if p.ReturnsRows {
		p.cursor = s.newCursor(p.result)
	}
	return p.describeAs(outcome.Description)
}

// ready returns once a portal has started, unless it can run no more.
func (s *Session) ready(p *portal) error {
	switch {
	case p.state == portalNew:
		return s.startPortal(p)
	case p.state != portalReady || p.isActive() || (p.cursor != nil && p.cursor.failed):
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState, `portal "%s" cannot be run`, p.name)
	}
	return nil
}

// runPortal sends the client at most limit rows of a portal, which is suspended if there were that many.
func (s *Session) runPortal(p *portal, limit int64) (tag string, suspended bool, err error) {
	if err := s.ready(p); err != nil {
		return "", false, err
	}
	if p.usage.session != nil {
		return s.runTracked(p, limit)
	}
	return s.sendRows(p, limit)
}

// sendRows is runPortal for a portal that has started.
func (s *Session) sendRows(p *portal, limit int64) (tag string, suspended bool, err error) {
	if !p.ReturnsRows {
		if p.statement.Parsed != nil {
			p.state = portalSpent
		}
		return p.tag, false, nil
	}
	var sent int64
	for sent < limit {
		batch, err := p.cursor.forward(limit - sent)
		if err != nil {
			return "", false, err
		}
		if batch == nil {
			return p.tagFor(sent), false, nil
		}
		s.sendNotices()
		if err := s.checkPrintable(batch); err != nil {
			return "", false, err
		}
		if err := s.client.Rows(p.Columns, batch); err != nil {
			return "", false, err
		}
		if err := s.interrupts.ctx.Err(); err != nil {
			return "", false, err
		}
		sent += int64(batch.Rows)
	}
	return "", true, nil
}

func (r *result) tagFor(rows int64) string {
	if !r.countsRows {
		return r.tag
	}
	return counted(r.tag, rows)
}

func counted(tag string, rows int64) string { return tag + " " + strconv.FormatInt(rows, 10) }
