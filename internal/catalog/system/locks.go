package system

import (
	"fmt"
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
)

// LockType is what pg_locks calls a kind of lock.
type LockType string

// The types of lock. TupleLock stands for rows and keys, and ObjectLock for names and other objects.
const (
	RelationLock LockType = "relation"
	TupleLock    LockType = "tuple"
	ObjectLock   LockType = "object"
	AdvisoryLock LockType = "advisory"
)

// Lock is a lock that a connection holds or waits for.
type Lock struct {
	ProcessID int32
	Database  types.OID
	Mode      string
	Type      LockType
	// Relation is set for a RelationLock or a TupleLock, and Advisory for an AdvisoryLock.
	Relation types.OID
	Advisory function.AdvisoryLock
	// Blockers are the connections that this one waits for, and nil for a lock that it holds.
	Blockers []int32
}

func lockRows(in *Inspector, t *table) {
	for _, lock := range in.Server.Locks() {
		described := row{
			"locktype": text(string(lock.Type)), "database": number(lock.Database),
			"virtualtransaction": text(fmt.Sprintf("%d/0", lock.ProcessID)), "pid": number(lock.ProcessID),
			"mode": text(lock.Mode), "granted": flag(lock.Blockers == nil), "fastpath": flag(false),
		}
		if lock.Relation != 0 {
			described["relation"] = number(lock.Relation)
		}
		if key := uint64(lock.Advisory.Key); lock.Type == AdvisoryLock {
			described.with(row{
				"classid": number(types.OID(key >> 32)), "objid": number(types.OID(key)),
				"objsubid": number(either(lock.Advisory.IsPair, 2, 1)),
			})
		}
		t.add(described)
	}
}

func blockingProcesses(in *Inspector, args []types.Value) (types.Value, error) {
	var blockers []int32
	for _, lock := range in.Server.Locks() {
		if int64(lock.ProcessID) == args[0].Word {
			blockers = append(blockers, lock.Blockers...)
		}
	}
	slices.Sort(blockers)
	return types.ListOf(each(slices.Compact(blockers), number)).Value(), nil
}
