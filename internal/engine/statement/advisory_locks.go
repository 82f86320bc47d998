package statement

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
)

// advisoryLocks implements function.AdvisoryLocks.
type advisoryLocks struct{ *Snapshot }

func (a advisoryLocks) Lock(wanted function.AdvisoryLock) (bool, error) {
	return a.runner.Advisory.Lock(a.Kernels.Ctx, wanted, lock.Wait, a.Values.LockTimeout)
}

func (a advisoryLocks) TryLock(wanted function.AdvisoryLock) (bool, error) {
	return a.runner.Advisory.Lock(a.Kernels.Ctx, wanted, lock.NoWait, 0)
}

func (a advisoryLocks) Unlock(held function.AdvisoryLock) (bool, error) {
	wasHeld := a.runner.Advisory.Unlock(held)
	if !wasHeld {
		a.runner.Warn(pgerr.Warning, "you don't own a lock of type %s", lock.AdvisoryMode(held))
	}
	return wasHeld, nil
}

func (a advisoryLocks) UnlockAll() { a.runner.Advisory.UnlockAll() }
