// Package advisory has the functions that take and release advisory locks.
package advisory

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	for _, keys := range [][]*types.Type{{types.Int8}, {types.Int4, types.Int4}} {
		for _, suffix := range []string{"", "_shared"} {
			add := func(
				name string, result *types.Type, kind function.AdvisoryLock,
				act func(function.AdvisoryLocks, function.AdvisoryLock) (bool, error),
			) {
				kind.Shared = suffix != ""
				r.Func(name+suffix, result,
					function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
						done, err := act(call.AdvisoryLocks, keyed(kind, args))
						if result == types.Void {
							return types.Value{}, err
						}
						return types.BoolValue(done), err
					}), keys...).WithEffects()
			}
			add("pg_advisory_lock", types.Void, function.AdvisoryLock{}, function.AdvisoryLocks.Lock)
			add("pg_advisory_xact_lock", types.Void,
				function.AdvisoryLock{ForTransaction: true}, function.AdvisoryLocks.Lock)
			add("pg_try_advisory_lock", types.Bool, function.AdvisoryLock{}, function.AdvisoryLocks.TryLock)
			add("pg_try_advisory_xact_lock", types.Bool,
				function.AdvisoryLock{ForTransaction: true}, function.AdvisoryLocks.TryLock)
			add("pg_advisory_unlock", types.Bool, function.AdvisoryLock{}, function.AdvisoryLocks.Unlock)
		}
	}
	r.Func("pg_advisory_unlock_all", types.Void,
		function.PerRow(func(call *function.Call, _ []types.Value) (types.Value, error) {
			call.AdvisoryLocks.UnlockAll()
			return types.Value{}, nil
		})).WithEffects()
}

func keyed(lock function.AdvisoryLock, args []types.Value) function.AdvisoryLock {
	lock.Key, lock.IsPair = args[0].Word, len(args) == 2
	if lock.IsPair {
		lock.Key = args[0].Word<<32 | int64(uint32(args[1].Word))
	}
	return lock
}
