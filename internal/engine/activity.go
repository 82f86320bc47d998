package engine

import (
	"slices"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/password"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// maxShownQueryBytes is PostgreSQL's default for track_activity_query_size, less its terminator.
const maxShownQueryBytes = 1023

// activity is what other connections may see of a session.
type activity struct {
	mutex sync.Mutex
	shown system.Activity
}

func (a *activity) update(change func(*system.Activity)) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	change(&a.shown)
}

func (s *Session) showRunning(sql string) {
	s.activity.update(func(a *system.Activity) {
		s.countTime(a, s.statementStart)
		a.State, a.Query, a.Asked, a.Change = activeState, sql, s.statementStart, s.statementStart
		if a.TransactionStart == 0 {
			a.TransactionStart = s.statementStart
		}
	})
}

const activeState = "active"

var idleStates = map[TransactionStatus]string{
	Idle: "idle", InTransaction: "idle in transaction", FailedTransaction: "idle in transaction (aborted)",
}

func (s *Session) showIdle() {
	s.settleTracking()
	s.activity.update(func(a *system.Activity) {
		changed := now()
		s.countTime(a, changed)
		a.State, a.Change, a.TransactionStart = idleStates[s.Status()], changed, 0
		if s.tx.state != noTransaction {
			a.TransactionStart = s.tx.start
		}
	})
}

func (i inspected) Activities() (list []system.Activity) {
	for _, s := range i.session.engine.sessions.all() {
		var shown system.Activity
		s.activity.update(func(a *system.Activity) { shown = *a })
		application, _ := s.settings.Show("application_name")
		shown.Application, shown.Query = application.Value,
			password.Redact(parser.ClipName(shown.Query, maxShownQueryBytes))
		if tracks, _ := s.settings.Show("track_activities"); tracks.Value == "off" {
			shown.State, shown.Query, shown.TransactionStart, shown.Asked, shown.Change = "disabled", "", 0, 0, 0
		}
		if !i.Rights.Inherits(s.loginRole) && !i.Rights.Inherits(catalog.ReadAllStats) {
			shown = system.Activity{
				ProcessID: s.id, Database: shown.Database, User: shown.User,
				BackendType: shown.BackendType, Application: shown.Application, Query: "<insufficient privilege>",
			}
		}
		list = append(list, shown)
	}
	slices.SortFunc(list, func(a, b system.Activity) int { return int(a.ProcessID - b.ProcessID) })
	return list
}

func (i inspected) Signal(processID int32, terminate bool) (bool, error) {
	sessions := i.session.engine.sessions.all()
	switch at := slices.IndexFunc(sessions, func(s *Session) bool { return s.id == processID }); {
	case at < 0:
		return false, nil
	case !maySignal(i.Snapshot, sessions[at]) && terminate:
		return false, errMayNotTerminate
	case !maySignal(i.Snapshot, sessions[at]):
		return false, pgerr.New(pgerr.InsufficientPrivilege, "permission denied to cancel query")
	case terminate:
		sessions[at].Terminate(errTerminated)
	default:
		sessions[at].Cancel()
	}
	return true, nil
}
