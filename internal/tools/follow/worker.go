package follow

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/tools/local"
)

// A worker waits twice as long after each failure in a row, within these bounds.
const (
	leastBackOff = 100 * time.Millisecond
	mostBackOff  = 10 * time.Second
)

// errAgain ends an attempt that is to be followed by another at once.
var errAgain = errors.New("the worker starts again")

// worker follows one version of a subscription.
type worker struct {
	system.SubscriptionState
	replicator *Replicator
	engine     *engine.Engine
	log        *zap.Logger
	stop       context.CancelFunc
	done       chan struct{}

	backOff time.Duration
	// exactUntil is where the last transaction of a batch that failed commits. Up to there, they are applied one
	// by one, and their changes in order. That commits all before the one at fault, and names it. It also gets past
	// what failed only for being reordered, as two rows that swap the values of a unique column do.
	exactUntil catalog.LSN
}

func (w *worker) show(change func(*system.WorkerStatus)) { w.replicator.show(w.ID, change) }

func (w *worker) run(ctx context.Context) {
	w.log.Info("subscription worker started")
	defer w.log.Info("subscription worker stopped")
	for ctx.Err() == nil {
		switch err := w.attempt(ctx); {
		case ctx.Err() != nil, errors.Is(err, errAgain):
		case errors.Is(err, engine.ErrSuperseded):
			<-ctx.Done()
		default:
			w.report(err, false)
			sleep(ctx, w.nextBackOff())
		}
	}
}

func (w *worker) nextBackOff() time.Duration {
	w.backOff = min(max(2*w.backOff, leastBackOff), mostBackOff)
	return w.backOff
}

// attempt copies what has to be copied, and streams until something fails.
func (w *worker) attempt(ctx context.Context) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer func() {
		// pglogrepl reads past the end of a message that is cut short.
		if cause := recover(); cause != nil {
			err = pgerr.New(pgerr.InternalError, "internal error: %v", cause)
			w.log.Error("subscription worker panicked", zap.Any("cause", cause), zap.Stack("stack"))
		}
	}()
	here, err := connectHere(w.engine, w.SubscriptionState)
	if err != nil {
		return err
	}
	defer here.Close()
	here.OnTerminate(cancel)
	defer context.AfterFunc(ctx, func() { here.Terminate(local.ErrInterrupted) })()
	w.show(func(s *system.WorkerStatus) { s.ProcessID = here.ID() })
	defer w.show(func(s *system.WorkerStatus) { s.ProcessID, s.Copying, s.IsReceiving = 0, 0, false })

	// This waits for a DROP SUBSCRIPTION that has dropped the slot but is yet to commit.
	if err := here.commitAt(here.Catalog().Progress(w.ID).Applied); err != nil {
		return err
	}
	var until time.Time
	switch isComplete, err := w.copyTables(ctx, here); {
	case err != nil:
		return err
	case !isComplete:
		until = time.Now().Add(w.nextBackOff())
	}
	err = w.stream(ctx, here, until)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return w.disableAt(here, err, false)
}

// disableAt carries out disable_on_error, but not for a publisher that is only out of reach. It returns the error if
// the subscription goes on.
func (w *worker) disableAt(here *session, err error, isCopy bool) error {
	if !w.DisableOnError || errors.Is(err, errAgain) || errors.Is(err, engine.ErrSuperseded) || isRemote(err) {
		return err
	}
	w.report(err, isCopy)
	w.log.Warn("subscription has been disabled because of an error")
	return w.alter(here, "DISABLE")
}

// alter changes the worker's own subscription, which ends the worker.
func (w *worker) alter(here *session, action string) error {
	if err := here.rollback(); err != nil {
		return err
	}
	if here.Catalog().Object(w.ID) == w.Subscription {
		if err := here.Query("ALTER SUBSCRIPTION " + parser.QuoteIdentifier(w.Name) + " " + action); err != nil {
			return err
		}
	}
	return engine.ErrSuperseded
}

func (w *worker) report(err error, isCopy bool) {
	text := local.Describe(err)
	w.log.Error("subscription failed", zap.String("sqlstate", string(pgerr.From(err).Code)), zap.String("error", text))
	w.show(func(s *system.WorkerStatus) {
		s.LastError, s.LastErrorAt, s.Failing = text, time.Now(), true
		if isCopy {
			s.SyncErrors++
		} else {
			s.ApplyErrors++
		}
	})
}
