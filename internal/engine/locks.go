package engine

import (
	"cmp"
	"maps"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
)

// Locks implements system.Server.
func (i inspected) Locks() (locks []system.Lock) {
	store := i.session.engine.store
	catalogs := maps.Collect(store.Catalogs())
	for _, entry := range store.Locks() {
		shown := system.Lock{
			ProcessID: entry.Process, Database: entry.Database, Mode: cmp.Or(entry.Mode, lock.Exclusive).String(),
			Blockers: entry.Blockers,
		}
		switch {
		case entry.Advisory != nil:
			shown.Type, shown.Advisory = system.AdvisoryLock, *entry.Advisory
		case !locksRelation(entry, catalogs[entry.Database]):
			// Of these only the waits are shown, which pg_blocking_pids needs.
			if entry.Blockers == nil {
				continue
			}
			shown.Type = system.ObjectLock
		case entry.Mode == 0:
			shown.Type, shown.Relation = system.TupleLock, entry.Object
		default:
			shown.Type, shown.Relation = system.RelationLock, entry.Object
		}
		locks = append(locks, shown)
	}
	return locks
}

func locksRelation(entry lock.Entry, objects *catalog.Catalog) bool {
	if objects == nil || !storage.LocksObject(entry) {
		return false
	}
	// An object that is in no catalog yet is being created, and is most often a relation.
	object := objects.Object(entry.Object)
	return object == nil || catalog.AsRelation(object) != nil
}
