package engine

import (
	"context"

	"qserver/internal/function"
	"qserver/internal/pgerr"
)

var errLockTimeout = pgerr.New(pgerr.LockNotAvailable, "canceling statement due to lock timeout")

// advisoryLocks implements function.AdvisoryLocks.
type advisoryLocks struct{ *snapshot }

func (a advisoryLocks) Lock(lock function.AdvisoryLock) (bool, error) {
	ctx := a.kernels.Ctx
	if limit := a.values.LockTimeout; limit > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeoutCause(ctx, limit, errLockTimeout)
		defer stop()
	}
	return a.session.advisory.Lock(ctx, lock, true)
}

func (a advisoryLocks) TryLock(lock function.AdvisoryLock) (bool, error) {
	return a.session.advisory.Lock(a.kernels.Ctx, lock, false)
}

func (a advisoryLocks) Unlock(lock function.AdvisoryLock) (bool, error) {
	wasHeld := a.session.advisory.Unlock(lock)
	if !wasHeld {
		a.session.warn(pgerr.Warning, "you don't own a lock of type %s", advisoryMode(lock))
	}
	return wasHeld, nil
}

func (a advisoryLocks) UnlockAll() { a.session.advisory.UnlockAll() }
