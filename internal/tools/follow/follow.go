// Package follow keeps tables in step with a PostgreSQL publication, by logical replication.
//
// Each enabled subscription has one worker, with one session here and one stream from the publisher. The worker first
// copies the tables that are not ready (copy.go). It then reads the stream (stream.go), gathers the net effect of many
// transactions (batch.go), and applies that with a few statements of SQL for each table (statements.go).
//
// Each transaction is applied exactly once, because:
//
//  1. A commit here holds only whole transactions of the publisher, and the position that follows the last of them.
//  2. A stream starts at that position, and the publisher is told of no other.
//  3. A first copy commits with the position of its snapshot, and the stream passes over that table until there.
//
// So every failure is handled alike: the worker drops its session and its stream, and starts again.
package follow

import (
	"context"
	"os"
	"sync"
	"time"

	"go.uber.org/zap"

	"qserver/internal/catalog/system"
	"qserver/internal/engine"
	"qserver/internal/types"
)

// checkInterval is how soon a worker starts or ends once its subscription has changed.
const checkInterval = 100 * time.Millisecond

// Replicator implements engine.Replicator.
type Replicator struct {
	log *zap.Logger
	// wanted is closed once there may be a subscription. Until then Serve sleeps.
	wanted     chan struct{}
	wantedOnce sync.Once

	mutex     sync.Mutex
	workers   map[types.OID]*worker
	suspended map[types.OID]int
	statuses  map[types.OID]system.WorkerStatus
}

// New returns a replicator, which runs no worker until it serves. It takes PGSERVICE out of the environment, since that
// is the one variable that pgconn lets no connection string override.
func New(log *zap.Logger) *Replicator {
	_ = os.Unsetenv("PGSERVICE") // This fails only for a malformed name.
	return &Replicator{
		log: log, wanted: make(chan struct{}), workers: map[types.OID]*worker{},
		suspended: map[types.OID]int{}, statuses: map[types.OID]system.WorkerStatus{},
	}
}

// Changed implements engine.Replicator.
func (r *Replicator) Changed() { r.wantedOnce.Do(func() { close(r.wanted) }) }

// Serve implements engine.Replicator.
func (r *Replicator) Serve(ctx context.Context, e *engine.Engine) {
	if len(e.Subscriptions()) == 0 {
		select {
		case <-r.wanted:
		case <-ctx.Done():
		}
	}
	var running sync.WaitGroup
	defer running.Wait()
	for ctx.Err() == nil {
		r.reconcile(ctx, e, &running)
		sleep(ctx, checkInterval)
	}
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// reconcile stops the workers that are out of date, and starts those that are missing.
func (r *Replicator) reconcile(ctx context.Context, e *engine.Engine, running *sync.WaitGroup) {
	states := map[types.OID]system.SubscriptionState{}
	for _, state := range e.Subscriptions() {
		states[state.ID] = state
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for id, w := range r.workers {
		if now := states[id]; now.Subscription != w.Subscription || now.Owner != w.Owner {
			w.stop()
		}
	}
	for id := range r.statuses {
		if states[id].Subscription == nil && r.workers[id] == nil {
			delete(r.statuses, id)
		}
	}
	for id, state := range states {
		if !state.Enabled || r.workers[id] != nil || r.suspended[id] > 0 {
			continue
		}
		ctx, stop := context.WithCancel(ctx)
		w := &worker{
			SubscriptionState: state, replicator: r, engine: e, stop: stop, done: make(chan struct{}),
			log: r.log.With(zap.String("subscription", state.Name)),
		}
		r.workers[id] = w
		running.Go(func() {
			defer close(w.done)
			w.run(ctx)
			r.mutex.Lock()
			defer r.mutex.Unlock()
			delete(r.workers, id)
		})
	}
}

// Suspend implements engine.Replicator.
func (r *Replicator) Suspend(id types.OID) (resume func()) {
	r.mutex.Lock()
	r.suspended[id]++
	w := r.workers[id]
	r.mutex.Unlock()
	if w != nil {
		w.stop()
		<-w.done
	}
	return func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.suspended[id]--; r.suspended[id] == 0 {
			delete(r.suspended, id)
		}
	}
}

// Status implements engine.Replicator.
func (r *Replicator) Status(id types.OID) system.WorkerStatus {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.statuses[id]
}

func (r *Replicator) show(id types.OID, change func(*system.WorkerStatus)) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	status := r.statuses[id]
	change(&status)
	r.statuses[id] = status
}

// ResetErrors implements engine.Replicator.
func (r *Replicator) ResetErrors(id types.OID) {
	r.show(id, func(s *system.WorkerStatus) { s.ApplyErrors, s.SyncErrors, s.ResetAt = 0, 0, time.Now() })
}
