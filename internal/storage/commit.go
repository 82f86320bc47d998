package storage

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
)

// commit adds the transaction's writes to the latest state, which may be much newer than the one that it read.
// No conflict can arise here, and so nothing is retried, because:
//
//  1. Every row, key, name and object that it changed was checked under a lock that it still holds.
//  2. Patches and deletes name rows by ID, which compaction keeps.
//  3. Its new rows have provisional IDs, and get their lasting ones only here, in the order of commits.
//
// Only a Serializable transaction's reads are unlocked, so those are validated; see readSet. Drafting runs under
// the log's mutex, so the work that grows with the number of rows is done before. See commitLog for the rest.
func (tx *Transaction) commit() error {
	changes := map[types.OID]*change{}
	err := disk.Guard(func() {
		for id, w := range tx.writes.tables.all() {
			if relation := tx.catalogOver(tx.committed()).RelationByID(id); relation != nil {
				changes[id] = w.change(relation)
			}
		}
	})
	if err != nil {
		return err
	}
	s, xid := tx.store, tx.assignXID()
	return tx.commitValidated(func(d *draft) error {
		if d.xid, d.published = xid, tx.OnCommit; len(tx.writes.objects) > 0 {
			d.catalogXID = xid
		}
		if err := d.reserveXID(xid); err != nil {
			return err
		}
		if err := s.draftObjects(d, tx.writes.objects, tx.catalogOver(d.catalog(tx.database))); err != nil {
			return err
		}
		for id, w := range tx.writes.tables.all() {
			if err := s.draftTable(d, d.catalog(tx.database), id, w, changes[id]); err != nil {
				return err
			}
		}
		return nil
	})
}

// sameFamily reports whether a table has the same definition and the same partitions in two catalogs.
func sameFamily(now, then *catalog.Catalog, id types.OID) bool {
	table := now.RelationByID(id)
	return table == then.RelationByID(id) && (table == nil || table.Partitioning == nil ||
		now.SamePartitions(then, id) ||
		slices.EqualFunc(now.Family(table), then.Family(table), func(a, b *catalog.Relation) bool {
			return a.ID == b.ID
		}))
}

// draftObjects moves a draft to a new catalog, which some changes led to.
func (s *Store) draftObjects(d *draft, changes []objectChange, after *catalog.Catalog) (err error) {
	if len(changes) == 0 {
		return nil
	}
	database := after.DatabaseID()
	before, seen := d.catalog(database), map[types.OID]bool{}
	d.catalogs.set(database, after)
	for _, change := range changes {
		if seen[change.id] {
			continue
		}
		seen[change.id] = true
		old, now := before.Object(change.id), after.Object(change.id)
		switch {
		case now != nil && !after.IsTemporary(now):
			err = errors.Join(err, d.putObject(database, now))
		case old != nil && !before.IsTemporary(old):
			err = errors.Join(err, d.batch.Delete(objectKey(homeOf(old, database), change.id)))
		}
		if catalog.IsShared(old) || catalog.IsShared(now) {
			err = errors.Join(err, s.draftShared(d, database, objectChange{change.id, now}, old))
		}
		d.touchBothAncestries(before, after, change.id)
		if relation := before.RelationByID(change.id); relation != nil && now == nil {
			err = errors.Join(err, s.draftDrop(d, change.id, !before.IsTemporary(relation)))
		} else if relation != nil {
			if needsCompaction(relation, after.RelationByID(change.id)) {
				d.effects = append(d.effects, func() { s.markDirty(change.id) })
			}
		} else if after.RelationByID(change.id) != nil {
			d.tables.set(change.id, newVersion())
		} else if index, isIndex := cmp.Or(now, old).(*catalog.Index); isIndex {
			d.effects = append(d.effects, func() { s.markDirtyIfWritten(index.Table) })
		}
	}
	if d.batch.Empty() {
		return err
	}
	return errors.Join(err, d.putLastOID(s.lastOID.Load()))
}

// needsCompaction reports whether altering a table has made work for the compactor, as dropping a column does.
func needsCompaction(old, altered *catalog.Relation) bool {
	isGone := func(column *catalog.Column) bool {
		kept := altered.ColumnByID(column.ID)
		return kept == nil || kept.Type != column.Type
	}
	return slices.ContainsFunc(old.StoredColumns(), isGone) ||
		!slices.EqualFunc(old.Keys, altered.Keys, func(a, b *catalog.Key) bool { return a.ID == b.ID })
}

func (s *Store) draftDrop(d *draft, id types.OID, durable bool) error {
	if err := d.dropOldTable(id); err != nil {
		return err
	}
	d.swapFiles(d.version(id).layer.Files(), nil)
	d.tables.remove(id)
	d.freesSpace = true
	d.effects = append(d.effects, func() {
		s.log.table(id).since = nil
		delete(s.log.tables, id)
		delete(s.log.dirty, id)
	})
	if !durable {
		return nil
	}
	return d.deleteLayers(id, d.commit)
}

// draftTable adds a transaction's writes to one table.
func (s *Store) draftTable(
	d *draft, objects *catalog.Catalog, id types.OID, w tableWrites, changed *change,
) (err error) {
	relation := objects.RelationByID(id)
	if relation == nil {
		return nil
	}
	old := d.version(id)
	if w.replaced {
		err = d.dropOldTable(id)
	} else {
		err = old.requireUpgraded(relation)
	}
	if err != nil {
		return err
	}
	added := w.layer
	if err := disk.Guard(func() { added = added.Renumbered(provisional, old.nextRow-provisional) }); err != nil {
		return err
	}
	next := &version{
		layer: added, nextRow: old.nextRow + w.appended, history: changed, statistics: new(statisticsCache),
	}
	if w.replaced {
		d.swapFiles(old.layer.Files(), added.Files())
		d.freesSpace = true
	} else {
		d.swapFiles(nil, added.Files())
		next.layer = old.layer.Merge(added)
		next.statistics = old.statistics.after(added.Touched(), next.layer.LiveRows())
	}
	d.tables.set(id, next)
	d.touchAncestors(objects, relation, max(added.Touched(), old.layer.LiveRows()-next.layer.LiveRows()), added)
	d.deletesRows, d.addsRows = d.deletesRows || !changed.deleted.IsEmpty(), d.addsRows || w.appended > 0

	// The records of a temporary table are not written, but it is compacted as if they were.
	bytes := int(added.Touched()) * temporaryRowBytes
	if !objects.IsTemporary(relation) {
		if w.replaced {
			err = d.deleteLayers(id, d.commit)
		}
		if err == nil {
			bytes, err = d.putLayer(id, d.commit, next.nextRow, added)
		}
	}
	d.effects = append(d.effects, func() {
		old.history.next.Store(changed)
		log := s.markDirty(id)
		if w.replaced {
			*log = tableLog{busy: true}
		} else if log.since != nil {
			*log.since = log.since.Merge(added)
		}
		if log.diskWasFull && !changed.deleted.IsEmpty() {
			log.retryAt = time.Time{}
		}
		log.count(bytes)
	})
	return err
}

const temporaryRowBytes = 16
