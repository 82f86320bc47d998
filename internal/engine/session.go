package engine

import (
	"time"

	"go.uber.org/zap"

	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/engine/routine"
	"qserver/internal/engine/settings"
	"qserver/internal/engine/statement"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
	"qserver/internal/types/charset"
)

// Session is one connection's state. Only ID, Cancel and Terminate may be called concurrently.
//
// Every error is a *pgerr.Error, and has already failed the transaction. One
// with the severity FATAL ends the session: the caller reports it and calls Close.
type Session struct {
	engine   *Engine
	client   Client
	id       int32
	database string
	// loginRole is the role that authenticated.
	loginRole, databaseID types.OID
	// temporarySchema is the name of the schema that the session makes for its first temporary object.
	temporarySchema string
	// hasCommitActions says that the session has at some time made a table with ON COMMIT.
	hasCommitActions bool
	// isBackground says that the session does the server's own work, for no client.
	isBackground bool

	interrupts interrupts
	// mayChangeTracking is set from a statement that may create or drop an extension, until its transaction ends.
	mayChangeTracking bool

	activity activity
	counters *counters
	tx       transaction
	// statementStart is when the client's last request came, as a timestamptz.
	statementStart int64
	statements     map[string]*prepared
	portals        map[string]*portal
	// portalsOpened numbers the portals, so that a savepoint knows which came after it.
	portalsOpened int
	// unnamedCursors numbers those that routines open with no name.
	unnamedCursors int

	settings *settings.State
	advisory *lock.Advisory
	runner   statement.Runner
	routines *routine.Library
}

// ID returns the session's process ID, as pg_backend_pid gives it.
func (s *Session) ID() int32 { return s.id }

// Close rolls back what is unfinished and ends the session.
func (s *Session) Close() {
	s.rollback()
	s.closePortals(func(*portal) bool { return true })
	s.dropTemporarySchema()
	s.advisory.UnlockAll()
	s.Mailbox().Close()
	s.activity.update(func(a *system.Activity) { s.countTime(a, now()) })
	s.engine.sessions.leave(s)
}

// Query runs a string of statements, as the simple protocol does.
func (s *Session) Query(sql string) error {
	defer s.observe(sql, time.Now())
	return s.call(func() error {
		s.showRunning(sql)
		s.CloseStatement("")
		s.ClosePortal("")
		statements, err := s.runner.Parse(sql)
		if err != nil {
			return err
		}
		if len(statements) == 0 {
			return s.finishQuery("")
		}
		for i, parsed := range statements {
			s.begin()
			s.tx.isBatch = len(statements) > 1
			if i > 0 {
				s.armTimeouts()
			}
			tag, err := s.query(parsed)
			if err != nil {
				return pgerr.From(err).Locate(sql)
			}
			if i == len(statements)-1 {
				return s.finishQuery(tag)
			}
			if err := s.complete(tag); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Session) query(parsed *parser.Statement) (tag string, err error) {
	p := &portal{statement: newPrepared(parsed, commandOf(parsed))}
	defer p.close()
	if err := s.startPortal(p); err != nil {
		return "", err
	}
	if p.ReturnsRows {
		s.sendNotices()
		if err := s.client.StartRows(p.Columns); err != nil {
			return "", err
		}
	}
	tag, _, err = s.runPortal(p, allRows)
	return tag, err
}

// finishQuery commits before it sends the last tag, so that a client is never told of success and then of failure.
func (s *Session) finishQuery(tag string) error {
	if err := s.endImplicit(); err != nil {
		return err
	}
	return s.complete(tag)
}

func (s *Session) complete(tag string) error {
	s.sendNotices()
	return s.client.Complete(tag)
}

// call runs one request of the client, under its timeouts. An error or a panic fails the transaction.
func (s *Session) call(request func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = s.recovered(cause)
		}
		if err != nil {
			err = s.interrupts.explain(err)
			s.Fail()
			if pgerr.Is(err, pgerr.DeadlockDetected) {
				s.counters.add(system.Deadlocks, 1)
			}
			if s.engine.observer != nil {
				s.engine.observer.Failed(pgerr.From(err).Code)
			}
		}
		s.routines.Rest()
		s.interrupts.disarm()
		s.showIdle()
		s.sendNotices()
	}()
	if err := s.interrupts.renew(); err != nil {
		return err
	}
	s.statementStart = now()
	s.armTimeouts()
	return request()
}

func (s *Session) recovered(cause any) error {
	if err, ok := cause.(*pgerr.Error); ok {
		return err
	}
	if err := storage.DamageError(cause); err != nil {
		return err
	}
	s.engine.log.Error("statement panicked", zap.Int32("pid", s.id), zap.Any("cause", cause), zap.Stack("stack"))
	return pgerr.New(pgerr.InternalError, "internal error: %v", cause)
}

// Env returns the settings that decide how values are written.
func (s *Session) Env() *types.Env {
	env := s.settings.Current().Env
	env.Names = visibleNames{s}
	return &env
}

// ClientEncoding returns the encoding of the client's text, or nil if that needs no conversion.
func (s *Session) ClientEncoding() *charset.Encoding { return s.settings.Current().ClientEncoding }

// visibleNames implements types.ObjectNames between statements, by the transaction's snapshot if it has one.
type visibleNames struct{ session *Session }

func (n visibleNames) scope() *names.Scope {
	s := n.session
	scope := s.runner.Scope(s.latestCatalog())
	if s.tx.isActive() {
		scope.Catalog, scope.Latest = s.tx.storage.VisibleCatalog(), scope.Catalog
	}
	return &scope
}

func (n visibleNames) FindObject(kind *types.Type, name string) (types.OID, error) {
	return n.scope().FindObject(kind, name)
}

func (n visibleNames) NameObject(kind *types.Type, id types.OID) string {
	return n.scope().NameObject(kind, id)
}

func (n visibleNames) NameCollation(collation types.Collation) string {
	return n.scope().NameCollation(collation)
}

// ChangedParameters returns the reported settings that have changed since the last call, and at first all of them.
func (s *Session) ChangedParameters() []Parameter { return s.settings.Report() }

func (s *Session) sendNotices() {
	for _, notice := range s.runner.TakeNotices() {
		s.client.Notice(notice)
	}
}
