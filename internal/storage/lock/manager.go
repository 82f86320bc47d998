// Package lock grants transactions locks on tables, rows and keys, and finds deadlocks.
package lock

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// ErrUnavailable is the answer to a NoWait request that would have to wait.
var ErrUnavailable = errors.New("lock is not available")

// Manager holds all locks. Its zero value is ready.
//
// A lock has no record of its own. Each owner has one holding for each table,
// with bitmaps of its rows and a set of its keys, and a request is checked
// against the other holdings. So a million row locks take a few kilobytes,
// and a batch of them is granted in one step.
type Manager struct {
	mu      sync.Mutex
	objects map[types.OID]*object
}

// object is a table or other catalog object that somebody holds or wants.
type object struct {
	id       types.OID
	holdings map[*Owner]*holding
	// queue has the requests that wait, oldest first.
	queue []*request
	// changed is closed when one of them might go on.
	changed chan struct{}
}

type holding struct {
	modes modeSet
	// rows[m] has the rows that are locked in mode m or a stronger one. It may be nil.
	rows    [ForUpdate + 1]*roaring64.Bitmap
	keys    map[uint64]struct{}
	allKeys bool
}

type request struct {
	owner  *Owner
	object *object
	// mode is set for a lock on the whole object. Those alone wait their turn.
	mode Mode
	// conflicts reports whether another's holding is in the way.
	conflicts func(*holding) bool
	// jumps lets the request pass the queue, where waiting its turn would deadlock.
	jumps bool
}

// Owner is one transaction's locks. It makes one request at a time.
type Owner struct {
	// Party is set before the first request.
	Party
	manager *Manager
	// Timeout bounds each wait, unless it is 0.
	Timeout time.Duration
	objects []*object
	// undo gives back each grant, for savepoints.
	undo    []func()
	waiting *request
}

// NewOwner returns an owner with no locks.
func (m *Manager) NewOwner() *Owner { return &Owner{manager: m} }

// enter returns an object, and the owner's holding of it.
func (o *Owner) enter(id types.OID) (*object, *holding) {
	m := o.manager
	target := m.objects[id]
	if target == nil {
		if m.objects == nil {
			m.objects = map[types.OID]*object{}
		}
		target = &object{id: id, holdings: map[*Owner]*holding{}}
		m.objects[id] = target
	}
	if target.holdings[o] == nil {
		target.holdings[o], o.objects = new(holding), append(o.objects, target)
	}
	return target, target.holdings[o]
}

func (target *object) wake() {
	if target.changed != nil {
		close(target.changed)
		target.changed = nil
	}
}

// Mark returns a point that ReleaseTo can go back to.
func (o *Owner) Mark() int { return len(o.undo) }

// ReleaseTo gives back the locks granted since a mark.
func (o *Owner) ReleaseTo(mark int) {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	for ; len(o.undo) > mark; o.undo = o.undo[:len(o.undo)-1] {
		o.undo[len(o.undo)-1]()
	}
	for _, target := range o.objects {
		target.wake()
	}
}

// ReleaseAll gives back every lock.
func (o *Owner) ReleaseAll() {
	if len(o.objects) == 0 {
		return
	}
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	for _, target := range o.objects {
		if delete(target.holdings, o); len(target.holdings) == 0 {
			delete(o.manager.objects, target.id)
		}
		target.wake()
	}
	o.objects, o.undo = nil, nil
}

// Waiters returns the number of owners that are waiting.
func (m *Manager) Waiters() (count int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, target := range m.objects {
		count += len(target.queue)
	}
	return count
}

// blockers returns the owners that hold what a request wants and, if withQueue, those ahead of it that want it too.
func (r *request) blockers(withQueue bool) (owners []*Owner) {
	for owner, held := range r.object.holdings {
		if owner != r.owner && r.conflicts(held) {
			owners = append(owners, owner)
		}
	}
	if !withQueue || r.jumps || r.mode == 0 {
		return owners
	}
	held := r.object.holdings[r.owner].modes
	for _, ahead := range r.object.queue {
		// Nothing is gained by standing behind one who waits for this owner.
		if ahead == r || conflicts[ahead.mode]&held != 0 {
			break
		}
		if conflicts[r.mode]&ahead.mode.set() != 0 {
			owners = append(owners, ahead.owner)
		}
	}
	return owners
}

// await returns when nothing blocks a request. It is called, and returns, with the manager locked.
func (r *request) await(ctx context.Context, policy Policy) error {
	if len(r.blockers(true)) == 0 {
		return nil
	}
	if policy == NoWait {
		return ErrUnavailable
	}
	r.object.queue, r.owner.waiting = append(r.object.queue, r), r
	defer r.leaveQueue()
	if err := r.owner.checkDeadlock(); err != nil {
		return err
	}
	var expired <-chan time.Time
	if r.owner.Timeout > 0 {
		expired = time.After(r.owner.Timeout)
	}
	for len(r.blockers(true)) > 0 {
		if err := r.sleep(ctx, expired); err != nil {
			return err
		}
	}
	return nil
}

func (r *request) leaveQueue() {
	r.object.queue = slices.DeleteFunc(r.object.queue, func(other *request) bool { return other == r })
	if r.owner.waiting = nil; r.mode != 0 {
		r.object.wake()
	}
}

func (r *request) sleep(ctx context.Context, expired <-chan time.Time) error {
	if r.object.changed == nil {
		r.object.changed = make(chan struct{})
	}
	changed := r.object.changed
	r.owner.manager.mu.Unlock()
	defer r.owner.manager.mu.Lock()
	select {
	case <-changed:
		return nil
	case <-expired:
		return pgerr.New(pgerr.LockNotAvailable, "canceling statement due to lock timeout")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// checkDeadlock is called as an owner starts to wait. Every other member of a
// cycle is waiting already, so this is the only moment at which one can close.
func (o *Owner) checkDeadlock() error {
	if !o.awaited(true)[o] {
		return nil
	}
	if o.awaited(false)[o] {
		return pgerr.New(pgerr.DeadlockDetected, "deadlock detected").
			WithDetail("This transaction asked for a lock held by another that, directly or through others, waits for it.")
	}
	// The cycle runs through a queue, so it is broken by letting its members out of turn.
	for owner := range o.awaited(true) {
		if owner.waiting != nil {
			owner.waiting.jumps = true
			owner.waiting.object.wake()
		}
	}
	return nil
}

// awaited returns the owners that o waits for, directly or through others.
func (o *Owner) awaited(withQueue bool) map[*Owner]bool {
	reached := map[*Owner]bool{}
	for pending := []*Owner{o}; len(pending) > 0; pending = pending[1:] {
		if pending[0].waiting == nil {
			continue
		}
		for _, blocker := range pending[0].waiting.blockers(withQueue) {
			if !reached[blocker] {
				reached[blocker], pending = true, append(pending, blocker)
			}
		}
	}
	return reached
}
