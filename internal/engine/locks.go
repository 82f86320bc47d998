package engine

import (
	"cmp"
	"maps"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/advisory"
	"qserver/internal/function"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
)

// Locks implements system.Server.
func (i inspected) Locks() (locks []system.Lock) {
	e := i.session.engine
	catalogs := maps.Collect(e.store.Catalogs())
	for _, entry := range e.store.Locks() {
		// Other objects are locked too. One that is in no catalog yet is being created, and is most often a relation.
		if objects := catalogs[entry.Database]; objects == nil || !storage.LocksObject(entry) ||
			(objects.Object(entry.Object) != nil && catalog.AsRelation(objects.Object(entry.Object)) == nil) {
			continue
		}
		locks = append(locks, system.Lock{
			ProcessID: entry.Process, Database: entry.Database, Mode: cmp.Or(entry.Mode, lock.Exclusive).String(),
			Relation: entry.Object, OnRows: entry.Mode == 0, Blockers: entry.Blockers,
		})
	}
	sessions := e.sessions.all()
	processes := make(map[*advisory.Holder]int32, len(sessions))
	for _, s := range sessions {
		processes[s.advisory] = s.id
	}
	for _, s := range sessions {
		for _, entry := range s.advisory.Entries() {
			shown := system.Lock{ProcessID: s.id, Database: s.databaseID, Mode: advisoryMode(entry.AdvisoryLock), Advisory: entry.AdvisoryLock}
			for _, blocker := range entry.Blockers {
				shown.Blockers = append(shown.Blockers, processes[blocker])
			}
			locks = append(locks, shown)
		}
	}
	return locks
}

func advisoryMode(held function.AdvisoryLock) string {
	if held.Shared {
		return lock.Share.String()
	}
	return lock.Exclusive.String()
}
