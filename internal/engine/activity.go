package engine

import (
	"slices"
	"sync"

	"qserver/internal/catalog/system"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

var errTerminated = pgerr.New(pgerr.AdminShutdown, "terminating connection due to administrator command").AsFatal()

// maxShownQueryBytes is PostgreSQL's default for track_activity_query_size, less its terminator.
const maxShownQueryBytes = 1023

// activity is what other connections may see of a session, and do to it.
type activity struct {
	mutex sync.Mutex
	shown system.Activity
	// hangUp ends the client's connection, even while it is idle. It may be nil.
	hangUp func(reason error)
}

func (a *activity) update(change func(*system.Activity)) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	change(&a.shown)
}

// OnTerminate names the function that ends the client's connection for pg_terminate_backend.
func (s *Session) OnTerminate(hangUp func(reason error)) {
	s.activity.update(func(*system.Activity) { s.activity.hangUp = hangUp })
}

// enlist makes a new session known to the others.
func (s *Session) enlist() {
	s.activity.shown = system.Activity{ProcessID: s.id, Database: s.database, User: s.user, State: idleStates[Idle], Started: now(), Change: now()}
	s.engine.backends.Store(s.id, s)
}

func (s *Session) showRunning(sql string) {
	s.activity.update(func(a *system.Activity) {
		a.State, a.Query, a.Asked, a.Change = "active", sql, s.statementStart, s.statementStart
		if a.TransactionStart == 0 {
			a.TransactionStart = s.statementStart
		}
	})
}

var idleStates = map[TransactionStatus]string{Idle: "idle", InTransaction: "idle in transaction", FailedTransaction: "idle in transaction (aborted)"}

func (s *Session) showIdle() {
	s.activity.update(func(a *system.Activity) {
		if a.State, a.Change, a.TransactionStart = idleStates[s.Status()], now(), 0; s.tx.state != noTransaction {
			a.TransactionStart = s.tx.start
		}
	})
}

func (i inspected) Activities() (list []system.Activity) {
	for _, backend := range i.session.engine.backends.Range {
		s := backend.(*Session)
		var shown system.Activity
		s.activity.update(func(a *system.Activity) { shown = *a })
		application, _ := s.settings.Show("application_name")
		shown.Application, shown.Query = application.Value, parser.ClipName(shown.Query, maxShownQueryBytes)
		list = append(list, shown)
	}
	slices.SortFunc(list, func(a, b system.Activity) int { return int(a.ProcessID - b.ProcessID) })
	return list
}

func (i inspected) Signal(processID int32, terminate bool) bool {
	backend, found := i.session.engine.backends.Load(processID)
	if !found {
		return false
	}
	s := backend.(*Session)
	if !terminate {
		s.Cancel()
		return true
	}
	s.Terminate(errTerminated)
	s.activity.update(func(*system.Activity) {
		if s.activity.hangUp != nil {
			s.activity.hangUp(errTerminated)
		}
	})
	return true
}
