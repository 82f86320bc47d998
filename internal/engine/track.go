package engine

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/password"
	"qserver/internal/function/contrib"
	"qserver/internal/function/contrib/statements"
	"qserver/internal/parser"
)

// maxTrackedBytes is how much of a statement's text pg_stat_statements keeps.
const maxTrackedBytes = 32 << 10

// tracking says whether statements are counted for pg_stat_statements, which is while any database has that extension.
type tracking struct {
	isOn atomic.Bool
	// mutex orders the reviews, so that the last one has seen the last commit.
	mutex sync.Mutex
}

// reviewTracking follows a commit that may have created or dropped the extension.
func (e *Engine) reviewTracking() {
	e.tracking.mutex.Lock()
	defer e.tracking.mutex.Unlock()
	isOn := false
	for _, objects := range e.store.Catalogs() {
		isOn = isOn || objects.Extension(contrib.StatStatements) != nil
	}
	e.tracking.isOn.Store(isOn)
}

// noteUtility is told of each statement that is not a query, as it starts.
func (s *Session) noteUtility(node *pg.Node) {
	if node.GetCreateExtensionStmt().GetExtname() == contrib.StatStatements {
		s.engine.tracking.isOn.Store(true)
	}
	if node.GetTransactionStmt() == nil && node.GetVariableSetStmt() == nil && node.GetExecuteStmt() == nil {
		s.mayChangeTracking = true
	}
}

// settleTracking is called whenever the session falls idle.
func (s *Session) settleTracking() {
	if s.mayChangeTracking && s.tx.state == noTransaction {
		s.mayChangeTracking = false
		s.engine.reviewTracking()
	}
}

// usage is what a portal has done, for pg_stat_statements. One run of a statement may take several Executes.
type usage struct {
	// session is nil unless the portal is tracked and has yet to be counted.
	session *Session
	key     statements.Key
	stmt    *prepared
	took    time.Duration
	rows    int64
	hasRun  bool
}

// startCommand starts a portal's command, and begins to track it if need be.
func (s *Session) startCommand(p *portal) (result, error) {
	parsed := p.statement.Parsed
	if parsed != nil && !p.statement.isQuery {
		s.noteUtility(parsed.Node)
	}
	if parsed == nil || !s.engine.tracking.isOn.Load() {
		return p.statement.start(s, p)
	}
	return s.startTracked(p)
}

func (s *Session) startTracked(p *portal) (result, error) {
	stmt, values := p.statement, s.settings.Current()
	if execute := stmt.Parsed.Node.GetExecuteStmt(); execute != nil {
		stmt = s.statements[execute.Name]
	}
	if stmt == nil || values.TracksNoStatements || !stmt.isQuery &&
		(!values.TracksUtility || stmt.Parsed.Node.GetPrepareStmt() != nil) {
		return p.statement.start(s, p)
	}
	if stmt.shape.ID == 0 {
		stmt.shape = parser.ShapeOf(stmt.Parsed.Text(), normalizingOf(stmt))
	}
	key, start := statements.Key{User: values.Role(), Database: s.databaseID, QueryID: stmt.shape.ID}, time.Now()
	outcome, err := p.statement.start(s, p)
	if err == nil {
		p.usage = usage{session: s, key: key, stmt: stmt, took: time.Since(start)}
	}
	return outcome, err
}

func normalizingOf(stmt *prepared) parser.Normalizing {
	node := stmt.Parsed.Node
	switch {
	case stmt.isQuery, node.GetExplainStmt() != nil, node.GetDeclareCursorStmt() != nil,
		node.GetCreateTableAsStmt() != nil, node.GetCallStmt() != nil:
		return parser.AllConstants
	case node.GetTransactionStmt().GetSavepointName() != "", node.GetDeallocateStmt().GetName() != "":
		return parser.LastName
	case node.GetTransactionStmt() == nil && mayHoldSecret(stmt.Parsed.Text()):
		return parser.Strings
	}
	return parser.NoConstants
}

func mayHoldSecret(sql string) bool {
	return strings.Contains(strings.ToLower(sql), "password") || password.Redact(sql) != sql
}

// runTracked is runPortal for a portal that is tracked.
func (s *Session) runTracked(p *portal, limit int64) (tag string, suspended bool, err error) {
	start, u := time.Now(), &p.usage
	tag, suspended, err = s.sendRows(p, limit)
	u.took, u.hasRun = u.took+time.Since(start), true
	switch {
	case err != nil:
		// As in PostgreSQL, a statement that fails is not counted.
		u.session = nil
	case suspended:
		u.rows += limit
	default:
		// A tag that does not end in a number stands for no rows.
		rows, _ := strconv.ParseInt(tag[strings.LastIndexByte(tag, ' ')+1:], 10, 64)
		u.rows += rows
		u.count()
	}
	return tag, suspended, err
}

// count adds the run to the figures, once.
func (u *usage) count() {
	if u.session == nil || !u.hasRun {
		return
	}
	tracker := u.session.engine.server.Statements
	if u.session = nil; !tracker.Add(u.key, u.took, u.rows) {
		tracker.AddNew(u.key, parser.ClipName(u.stmt.shape.Text(), maxTrackedBytes), u.took, u.rows)
	}
}
