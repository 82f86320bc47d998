package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"qserver/internal/pgerr"
	"qserver/internal/types/datetime"
)

var (
	errCanceled           = pgerr.New(pgerr.QueryCanceled, "canceling statement due to user request")
	errStatementTimeout   = pgerr.New(pgerr.QueryCanceled, "canceling statement due to statement timeout")
	errTransactionTimeout = pgerr.New(pgerr.TransactionTimeout,
		"terminating connection due to transaction timeout").AsFatal()
	errIdleInTransaction = pgerr.New(pgerr.IdleInTransactionSessionTimeout,
		"terminating connection due to idle-in-transaction timeout").AsFatal()
	errIdleSession = pgerr.New(pgerr.IdleSessionTimeout,
		"terminating connection due to idle-session timeout").AsFatal()
)

// interrupts stops a session's work from outside. Requests share one context
// until it is cancelled, and the next request then gets a new one. So a cancel
// that comes while the session is idle is forgotten, as it is in PostgreSQL.
type interrupts struct {
	// ctx is written only by the session's own goroutine, which may read it without the mutex.
	ctx   context.Context
	timer *time.Timer
	// onCancel cancels the query whose rows a request under ctx is reading. That query has a context of its own.
	onCancel *atomic.Pointer[context.CancelCauseFunc]

	mutex  sync.Mutex
	cancel context.CancelCauseFunc
	// terminated is the reason that fails all further requests.
	terminated *pgerr.Error
	wake       func(reason error)
}

// Cancel cancels the running statement, if there is one.
func (s *Session) Cancel() { s.interrupts.interrupt(errCanceled) }

// Terminate makes the running statement, and any later one, fail with a reason whose severity is FATAL.
func (s *Session) Terminate(reason *pgerr.Error) { s.interrupts.interrupt(reason.AsFatal()) }

// Context ends when the running request is cancelled. Only the methods of the session's Client may call it.
func (s *Session) Context() context.Context { return s.interrupts.ctx }

// OnTerminate has Terminate call a function, which must not block. It lets the owner of an idle session close it.
func (s *Session) OnTerminate(wake func(reason error)) {
	in := &s.interrupts
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.wake = wake
	if in.terminated != nil {
		wake(in.terminated)
	}
}

func (in *interrupts) interrupt(reason *pgerr.Error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if reason.Severity == pgerr.SeverityFatal {
		in.terminated = reason
	}
	if in.cancel != nil {
		in.cancel(reason)
	}
	if in.terminated != nil && in.wake != nil {
		in.wake(in.terminated)
	}
}

// renew readies the context for a request.
func (in *interrupts) renew() error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.terminated != nil {
		return in.terminated
	}
	if in.ctx == nil || in.ctx.Err() != nil {
		ctx, cancel := context.WithCancelCause(context.Background())
		onCancel := new(atomic.Pointer[context.CancelCauseFunc])
		in.ctx, in.onCancel, in.cancel = ctx, onCancel, func(cause error) {
			cancel(cause)
			if cancelQuery := onCancel.Load(); cancelQuery != nil {
				(*cancelQuery)(context.Cause(ctx))
			}
		}
	}
	return nil
}

// explain returns the reason behind an error that only says that work was cancelled.
func (in *interrupts) explain(err error) *pgerr.Error {
	reported := pgerr.From(err)
	if reported.Code == pgerr.QueryCanceled && in.ctx != nil && in.ctx.Err() != nil {
		return pgerr.From(context.Cause(in.ctx))
	}
	return reported
}

func (in *interrupts) disarm() {
	if in.timer != nil {
		in.timer.Stop()
		in.timer = nil
	}
}

// armTimeouts starts the clock of a statement.
func (s *Session) armTimeouts() {
	s.interrupts.disarm()
	limit, reason := s.withinTransactionTimeout(s.settings.Current().StatementTimeout, errStatementTimeout)
	if limit == 0 {
		return
	}
	// A timer that fires late must not cancel the context of a later request.
	cancel := s.interrupts.cancel
	s.interrupts.timer = time.AfterFunc(limit, func() { cancel(reason) })
}

// IdleLimit returns how long the client may now stay silent, or 0 for no limit,
// and the FATAL error with which to end the session after that.
func (s *Session) IdleLimit() (time.Duration, *pgerr.Error) {
	if s.Status() == Idle {
		return s.settings.Current().IdleSessionTimeout, errIdleSession
	}
	return s.withinTransactionTimeout(s.settings.Current().IdleInTransactionTimeout, errIdleInTransaction)
}

// withinTransactionTimeout returns a limit and its reason, or those of the transaction if it ends first.
func (s *Session) withinTransactionTimeout(limit time.Duration, reason *pgerr.Error) (time.Duration, *pgerr.Error) {
	left := s.settings.Current().TransactionTimeout
	if left == 0 {
		return limit, reason
	}
	if s.tx.state != noTransaction {
		left = max(left-time.Since(datetime.ToTime(s.tx.start)), 1)
	}
	if limit > 0 && limit < left {
		return limit, reason
	}
	return left, errTransactionTimeout
}

func now() int64 { return datetime.FromTime(time.Now()) }
