// Package advisory keeps the locks whose meaning only applications know.
//
// They are apart from storage's locks, which all end with a transaction. So a
// deadlock is found only if it is made of advisory locks alone.
package advisory

import (
	"context"
	"slices"
	"sync"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// MaxHeld is how many locks one holder may have, counting each time that it took one.
const MaxHeld = 10_000

// Table has the locks of all sessions. Its zero value is ready.
type Table struct {
	mutex  sync.Mutex
	grants map[target][]*grant
	// released is closed when a waiter might go on.
	released chan struct{}
}

type target struct {
	database types.OID
	key      int64
	isPair   bool
}

type grant struct {
	function.AdvisoryLock
	holder *Holder
	// number orders a holder's grants, for savepoints.
	number int
}

func (g *grant) target() target { return target{g.holder.database, g.Key, g.IsPair} }

// Holder is one session's locks. Its methods may be called concurrently.
type Holder struct {
	table    *Table
	database types.OID
	held     []*grant
	wanted   []*grant
	taken    int
}

// NewHolder returns a holder with no locks.
func (t *Table) NewHolder(database types.OID) *Holder { return &Holder{table: t, database: database} }

func (t *Table) blockers(wanted *grant) (holders []*Holder) {
	for _, other := range t.grants[wanted.target()] {
		if other.holder != wanted.holder && (!other.Shared || !wanted.Shared) {
			holders = append(holders, other.holder)
		}
	}
	return holders
}

// closesCycle reports whether a request would wait, through others, for its own holder.
func (t *Table) closesCycle(wanted *grant) bool {
	seen := map[*Holder]bool{}
	for queue := t.blockers(wanted); len(queue) > 0; queue = queue[1:] {
		if holder := queue[0]; !seen[holder] {
			seen[holder] = true
			for _, theirs := range holder.wanted {
				queue = append(queue, t.blockers(theirs)...)
			}
		}
	}
	return seen[wanted.holder]
}

// Lock takes a lock. Unless it waits, it reports false if another is in the way.
func (h *Holder) Lock(ctx context.Context, lock function.AdvisoryLock, waits bool) (bool, error) {
	t, wanted := h.table, &grant{AdvisoryLock: lock, holder: h}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(h.held) >= MaxHeld {
		return false, pgerr.New(pgerr.OutOfMemory, "a connection may hold %d advisory locks", MaxHeld)
	}
	for len(t.blockers(wanted)) > 0 {
		if !waits {
			return false, nil
		}
		if err := h.await(ctx, wanted); err != nil {
			return false, err
		}
	}
	if t.grants == nil {
		t.grants = map[target][]*grant{}
	}
	h.taken++
	wanted.number, h.held = h.taken, append(h.held, wanted)
	t.grants[wanted.target()] = append(t.grants[wanted.target()], wanted)
	return true, nil
}

// await gives up the mutex until some lock is released.
func (h *Holder) await(ctx context.Context, wanted *grant) error {
	t := h.table
	if t.closesCycle(wanted) {
		return pgerr.New(pgerr.DeadlockDetected, "deadlock detected")
	}
	if t.released == nil {
		t.released = make(chan struct{})
	}
	released := t.released
	h.wanted = append(h.wanted, wanted)
	t.mutex.Unlock()
	select {
	case <-released:
	case <-ctx.Done():
	}
	t.mutex.Lock()
	h.wanted = slices.DeleteFunc(h.wanted, func(g *grant) bool { return g == wanted })
	return context.Cause(ctx)
}

// Unlock releases one hold of a lock, and reports whether there was one.
func (h *Holder) Unlock(lock function.AdvisoryLock) (found bool) {
	h.release(func(g *grant) bool {
		isFirst := !found && g.AdvisoryLock == lock
		found = found || isFirst
		return isFirst
	})
	return found
}

// UnlockAll releases the locks that outlast transactions.
func (h *Holder) UnlockAll() { h.release(func(g *grant) bool { return !g.ForTransaction }) }

// Mark returns a point that ReleaseTo can go back to.
func (h *Holder) Mark() int {
	h.table.mutex.Lock()
	defer h.table.mutex.Unlock()
	return h.taken
}

// ReleaseTo releases the transaction's locks that were taken since a mark, or all of them for 0.
func (h *Holder) ReleaseTo(mark int) {
	h.release(func(g *grant) bool { return g.ForTransaction && g.number > mark })
}

func (h *Holder) release(matches func(*grant) bool) {
	t := h.table
	t.mutex.Lock()
	defer t.mutex.Unlock()
	before := len(h.held)
	h.held = slices.DeleteFunc(h.held, func(g *grant) bool {
		if !matches(g) {
			return false
		}
		key := g.target()
		if t.grants[key] = slices.DeleteFunc(t.grants[key], func(other *grant) bool { return other == g }); len(t.grants[key]) == 0 {
			delete(t.grants, key)
		}
		return true
	})
	if len(h.held) < before && t.released != nil {
		close(t.released)
		t.released = nil
	}
}

// Entry is a lock that a holder has, or waits for if it has Blockers.
type Entry struct {
	function.AdvisoryLock
	Blockers []*Holder
}

// Entries lists a holder's locks, each once however often and for however long it was taken.
func (h *Holder) Entries() (entries []Entry) {
	h.table.mutex.Lock()
	defer h.table.mutex.Unlock()
	listed := map[function.AdvisoryLock]bool{}
	for _, g := range h.held {
		lock := g.AdvisoryLock
		if lock.ForTransaction = false; !listed[lock] {
			entries, listed[lock] = append(entries, Entry{AdvisoryLock: lock}), true
		}
	}
	for _, g := range h.wanted {
		if blockers := h.table.blockers(g); blockers != nil {
			entries = append(entries, Entry{g.AdvisoryLock, blockers})
		}
	}
	return entries
}
