package system

import (
	"fmt"
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
)

// Lock is a lock that a connection holds or waits for.
type Lock struct {
	ProcessID int32
	Database  types.OID
	Mode      string
	// Relation is what is locked, whole unless OnRows. It is 0 for an Advisory lock.
	Relation types.OID
	OnRows   bool
	Advisory function.AdvisoryLock
	// Blockers are the connections that this one waits for, and nil for a lock that it holds.
	Blockers []int32
}

func lockRows(in *Inspector, t *table) {
	for _, lock := range in.Server.Locks() {
		described := row{
			"locktype": text(either(lock.OnRows, "tuple", "relation")), "database": number(lock.Database), "relation": number(lock.Relation),
			"virtualtransaction": text(fmt.Sprintf("%d/0", lock.ProcessID)), "pid": number(lock.ProcessID),
			"mode": text(lock.Mode), "granted": flag(lock.Blockers == nil), "fastpath": flag(false),
		}
		if key := uint64(lock.Advisory.Key); lock.Relation == 0 {
			described.with(row{
				"locktype": text("advisory"), "relation": null,
				"classid": number(types.OID(key >> 32)), "objid": number(types.OID(key)), "objsubid": number(either(lock.Advisory.IsPair, 2, 1)),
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
