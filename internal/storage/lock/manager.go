// Package lock grants transactions locks on tables, rows and keys, grants connections advisory locks,
// and finds the deadlocks among them all.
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
//
//  1. Two owners never hold conflicting locks: a request is checked and granted under one hold of the mutex.
//  2. A request that must wait joins its object's queue, and sleeps with the mutex released. It checks
//     again whenever the object changes, so no grant is handed over and a cancel needs no undoing.
//  3. A request looks for a deadlock before it sleeps, so no cycle outlasts the request that closes it.
type Manager struct {
	// mu guards the maps, and every object, holding and request.
	mu       sync.Mutex
	objects  map[types.OID]*object
	advisory map[advisoryKey]*object
	// waiting has the requests that are in some queue.
	waiting    map[node][]*request
	lastIntent uint64
}

// object is a table, another catalog object or an advisory lock that somebody holds or wants.
type object struct {
	id       types.OID
	advisory *advisoryKey
	holdings map[*Owner]*holding
	// queue has the requests that wait, oldest first.
	queue []*request
	// changed is closed when one of them might go on.
	changed chan struct{}
}

type holding struct {
	modes modeSet
	// rows[m] has the rows that are locked in mode m or a stronger one. It may be nil.
	rows [ForUpdate + 1]*roaring64.Bitmap
	// vacated has the rows that the owner has deleted or given another key. It may be nil.
	vacated *roaring64.Bitmap
	keys    map[uint64]struct{}
	allKeys bool
	intents intents
}

type request struct {
	owner  *Owner
	object *object
	// mode is set for a lock on the whole object, and rows for a lock on those.
	mode    Mode
	rows    *roaring64.Bitmap
	rowMode RowMode
	// conflicts reports whether another's holding is in the way.
	conflicts func(*holding) bool
	// jumps lets the request pass the queue, where waiting its turn would deadlock.
	jumps bool
	// isYieldedTo says that a later request sleeps until this one has had its chance.
	isYieldedTo bool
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
	undo []func()
	// Waits counts the requests that have had to wait.
	Waits int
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

// Waiters returns the number of connections that are waiting.
func (m *Manager) Waiters() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.waiting)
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

// yields reports whether an earlier request for some of the same rows is free to go, and only has yet to wake.
// So a row's waiters get it in the order in which they came, and none stands behind one that is itself blocked.
func (r *request) yields() bool {
	if r.rows == nil {
		return false
	}
	for _, ahead := range r.object.queue {
		if ahead == r {
			break
		}
		if ahead.rows != nil && ahead.rowMode >= r.rowMode.weakestConflict() && ahead.rows.Intersects(r.rows) &&
			len(ahead.blockers(false)) == 0 {
			ahead.isYieldedTo = true
			return true
		}
	}
	return false
}

// await returns when nothing blocks a request. It is called, and returns, with the manager locked.
func (r *request) await(ctx context.Context, policy Policy) error {
	isBlocked := func() bool { return len(r.blockers(true)) > 0 || (policy == Wait && r.yields()) }
	if !isBlocked() {
		return nil
	}
	if policy == NoWait {
		return ErrUnavailable
	}
	r.owner.Waits++
	r.joinQueue()
	defer r.leaveQueue()
	if err := r.checkDeadlock(); err != nil {
		return err
	}
	r.reorderQueues()
	var expired <-chan time.Time
	if r.owner.Timeout > 0 {
		expired = time.After(r.owner.Timeout)
	}
	for isBlocked() {
		err := r.sleep(ctx, expired)
		if r.isYieldedTo {
			r.isYieldedTo = false
			r.object.wake()
		}
		if err == nil {
			// The lock may have gone to one worker of a statement while another of them waits for this owner.
			err = r.checkDeadlock()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *request) joinQueue() {
	m, waiter := r.owner.manager, r.owner.node()
	if m.waiting == nil {
		m.waiting = map[node][]*request{}
	}
	r.object.queue, m.waiting[waiter] = append(r.object.queue, r), append(m.waiting[waiter], r)
}

func (r *request) leaveQueue() {
	m, waiter := r.owner.manager, r.owner.node()
	isThis := func(other *request) bool { return other == r }
	r.object.queue = slices.DeleteFunc(r.object.queue, isThis)
	m.waiting[waiter] = slices.DeleteFunc(m.waiting[waiter], isThis)
	if len(m.waiting[waiter]) == 0 {
		delete(m.waiting, waiter)
	}
	if r.mode != 0 {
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
