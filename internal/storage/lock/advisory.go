package lock

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// MaxAdvisoryHolds is how many advisory locks one connection may have, counting each time that it took one.
const MaxAdvisoryHolds = 10_000

// advisoryKey names an advisory lock.
type advisoryKey struct {
	database types.OID
	key      int64
	isPair   bool
}

func (k *advisoryKey) String() string {
	kind := 1
	if k.isPair {
		kind = 2
	}
	return fmt.Sprintf("[%d,%d,%d,%d]", k.database, uint32(k.key>>32), uint32(k.key), kind)
}

// Advisory is one connection's advisory locks, whose meaning only applications know. They queue and
// deadlock as a table's locks do, but are counted, and may outlast a transaction.
// Its methods may be called concurrently.
type Advisory struct {
	// mu guards all below. It is kept during a wait, as an owner makes one request at a time.
	mu    sync.Mutex
	owner Owner
	holds []*hold
	// counts has the number of holds of each lock, whatever their duration.
	counts map[function.AdvisoryLock]int
	// clock ticks with each lock and unlock, and marked is the latest mark.
	clock, marked int
	// unlocked has the holds from before a mark that this transaction has released, in case a statement restarts.
	// When one does, its own move to repeated, where each answers one call of Unlock.
	unlocked, repeated []*hold
}

// hold is one taking of a lock.
type hold struct {
	function.AdvisoryLock
	taken, released int
	// undone says that the statement that took it has restarted since.
	undone bool
}

// NewAdvisory returns a connection's advisory locks.
func (m *Manager) NewAdvisory(party Party) *Advisory {
	return &Advisory{owner: Owner{Party: party, manager: m}, counts: map[function.AdvisoryLock]int{}}
}

func (a *Advisory) target(lock function.AdvisoryLock) (advisoryKey, Mode) {
	return advisoryKey{a.owner.Database, lock.Key, lock.IsPair}, AdvisoryMode(lock)
}

// AdvisoryMode returns the mode in which an advisory lock is held.
func AdvisoryMode(lock function.AdvisoryLock) Mode {
	if lock.Shared {
		return Share
	}
	return Exclusive
}

func anyDuration(lock function.AdvisoryLock) function.AdvisoryLock {
	lock.ForTransaction = false
	return lock
}

// Lock takes a lock. Under NoWait it reports false if another is in the way. A timeout of 0 is none.
func (a *Advisory) Lock(
	ctx context.Context, lock function.AdvisoryLock, policy Policy, timeout time.Duration,
) (bool, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.holds) >= MaxAdvisoryHolds {
		return false, pgerr.New(pgerr.OutOfMemory, "a connection may hold %d advisory locks", MaxAdvisoryHolds)
	}
	if a.counts[anyDuration(lock)] == 0 {
		a.owner.Timeout = timeout
		switch err := a.acquire(ctx, lock, policy); {
		case errors.Is(err, ErrUnavailable):
			return false, nil
		case err != nil:
			return false, err
		}
	}
	a.clock++
	a.counts[anyDuration(lock)]++
	a.holds = append(a.holds, &hold{AdvisoryLock: lock, taken: a.clock})
	return true, nil
}

func (a *Advisory) acquire(ctx context.Context, lock function.AdvisoryLock, policy Policy) error {
	m := a.owner.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	key, mode := a.target(lock)
	target := m.advisory[key]
	if target == nil {
		if m.advisory == nil {
			m.advisory = map[advisoryKey]*object{}
		}
		target = &object{advisory: &key, holdings: map[*Owner]*holding{}}
		m.advisory[key] = target
	}
	if target.holdings[&a.owner] == nil {
		target.holdings[&a.owner] = new(holding)
	}
	if err := a.owner.modeRequest(target, mode).await(ctx, policy); err != nil {
		a.leaveIfUnheld(target)
		return err
	}
	target.holdings[&a.owner].modes |= mode.set()
	return nil
}

func (a *Advisory) leaveIfUnheld(target *object) {
	if target.holdings[&a.owner].modes == 0 {
		delete(target.holdings, &a.owner)
	}
	if len(target.holdings) == 0 {
		delete(a.owner.manager.advisory, *target.advisory)
	}
}

// Unlock releases one hold of a lock, and reports whether there was one.
func (a *Advisory) Unlock(lock function.AdvisoryLock) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.clock++
	for i, h := range a.repeated {
		if h.AdvisoryLock == lock {
			a.repeated = slices.Delete(a.repeated, i, i+1)
			h.released, a.unlocked = a.clock, append(a.unlocked, h)
			return true
		}
	}
	for i, h := range slices.Backward(a.holds) {
		if !h.undone && h.AdvisoryLock == lock {
			a.holds = slices.Delete(a.holds, i, i+1)
			a.drop(h)
			if h.taken <= a.marked {
				h.released, a.unlocked = a.clock, append(a.unlocked, h)
			}
			return true
		}
	}
	return false
}

// UnlockAll releases the locks that outlast transactions.
func (a *Advisory) UnlockAll() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.release(func(h *hold) bool { return !h.ForTransaction })
}

// Mark returns the present point, for ReleaseTo and Restart.
func (a *Advisory) Mark() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.marked = a.clock
	return a.clock
}

// ReleaseTo releases the transaction's locks that were taken since a mark, or all of them for 0.
func (a *Advisory) ReleaseTo(mark int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.unlocked = nil
	a.release(func(h *hold) bool { return h.ForTransaction && h.taken > mark })
}

// Restart says that the statement which began at a mark is to run again, so that its calls must not count twice.
// The locks that it took are kept until EndRestart: another connection that got one meanwhile could deadlock with
// the row locks that the statement keeps too. An unlock cannot be taken back, so its repetition does nothing.
func (a *Advisory) Restart(mark int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, h := range a.holds {
		h.undone = h.undone || h.taken > mark
	}
	a.unlocked = slices.DeleteFunc(a.unlocked, func(h *hold) bool {
		repeats := h.taken <= mark && h.released > mark
		if repeats {
			a.repeated = append(a.repeated, h)
		}
		return repeats
	})
}

// EndRestart releases the locks that only the abandoned runs of a statement took.
func (a *Advisory) EndRestart(mark int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.repeated = slices.DeleteFunc(a.repeated, func(h *hold) bool { return h.released > mark })
	a.release(func(h *hold) bool { return h.undone && h.taken > mark })
}

func (a *Advisory) release(matches func(*hold) bool) {
	a.holds = slices.DeleteFunc(a.holds, func(h *hold) bool {
		if !matches(h) {
			return false
		}
		a.drop(h)
		return true
	})
}

// drop gives a lock back to the manager with its last hold.
func (a *Advisory) drop(h *hold) {
	lock := anyDuration(h.AdvisoryLock)
	a.counts[lock]--
	if a.counts[lock] > 0 {
		return
	}
	delete(a.counts, lock)
	m := a.owner.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	key, mode := a.target(lock)
	target := m.advisory[key]
	target.holdings[&a.owner].modes &^= mode.set()
	a.leaveIfUnheld(target)
	target.wake()
}
