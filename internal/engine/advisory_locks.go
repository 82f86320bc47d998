package engine

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
)

// advisoryLocks implements function.AdvisoryLocks.
type advisoryLocks struct{ *snapshot }

func (a advisoryLocks) Lock(wanted function.AdvisoryLock) (bool, error) {
	return a.session.advisory.Lock(a.kernels.Ctx, wanted, lock.Wait, a.values.LockTimeout)
}

func (a advisoryLocks) TryLock(wanted function.AdvisoryLock) (bool, error) {
	return a.session.advisory.Lock(a.kernels.Ctx, wanted, lock.NoWait, 0)
}

func (a advisoryLocks) Unlock(held function.AdvisoryLock) (bool, error) {
	wasHeld := a.session.advisory.Unlock(held)
	if !wasHeld {
		a.session.warn(pgerr.Warning, "you don't own a lock of type %s", lock.AdvisoryMode(held))
	}
	return wasHeld, nil
}

func (a advisoryLocks) UnlockAll() { a.session.advisory.UnlockAll() }
