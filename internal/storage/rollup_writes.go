package storage

import (
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/table"
	"qserver/internal/types"
	"qserver/internal/types/span"
	"qserver/internal/vector"
)

// This file is the writers' side of the roll-ups' logs: see RollupChanges. Each function runs under the transaction's
// mutex, and after the lock that its write takes, so the latest catalog has every roll-up that needs to know.

// pendingEntries are the times that the running statement has yet to append to one log.
type pendingEntries struct {
	log      *catalog.Relation
	gathered span.Gatherer
	whole    []span.Span
	hasNull  bool
}

func (p *pendingEntries) addEverything() {
	p.whole, p.hasNull = span.Everything().Spans, true
}

// pendingFor returns nil if the roll-up is being dropped, and its log has gone already.
func (tx *Transaction) pendingFor(objects *catalog.Catalog, view *catalog.Relation) *pendingEntries {
	if pending := tx.buffers.logs[view.ID]; pending != nil {
		return pending
	}
	log := objects.RelationByID(view.Rollup.Log)
	if log == nil {
		return nil
	}
	if tx.buffers.logs == nil {
		tx.buffers.logs = map[types.OID]*pendingEntries{}
	}
	tx.buffers.logs[view.ID] = &pendingEntries{log: log, gathered: span.Gatherer{Grain: view.Rollup.Grain}}
	return tx.buffers.logs[view.ID]
}

// bufferLogs turns the pending entries into rows. They take no lock: nothing but a DROP ever changes a log's
// definition, and a commit passes over its writes to a table that has gone.
func (tx *Transaction) bufferLogs() {
	for _, pending := range tx.buffers.logs {
		var rows logRows
		rows.addSet(timesEntry, pending.gathered.Set().Union(span.Of(pending.whole, pending.hasNull)))
		if batch := rows.batch(); batch.Rows > 0 {
			tx.bufferRows(pending.log, batch)
		}
	}
	tx.buffers.logs = nil
}

// eachCatalog visits the latest catalog, and the snapshot's if later statements will read an older one. A roll-up
// that another transaction has dropped must still show this one its own writes.
func (s *Statement) eachCatalog(visit func(*catalog.Catalog)) {
	latest := s.tx.catalogOver(s.tx.committed())
	visit(latest)
	if s.snapshot.isolation != ReadCommitted && s.snapshot.objects != s.tx.committed() {
		visit(s.catalog)
	}
}

// watcher is a roll-up over some stored table, and the column of that which has its time.
type watcher struct {
	*pendingEntries
	time catalog.ColumnID
}

// watchers returns the roll-ups over a stored table that are on the table with an ID, or on any above that.
func (s *Statement) watchers(stored *catalog.Relation, from types.OID) (found []watcher) {
	s.eachCatalog(func(objects *catalog.Catalog) {
		for above := objects.RelationByID(from); above != nil; above = objects.Parent(above) {
			for _, view := range objects.RollupsOn(above.ID) {
				pending := s.tx.pendingFor(objects, view)
				if pending == nil || slices.ContainsFunc(found, func(w watcher) bool { return w.log == pending.log }) {
					continue
				}
				found = append(found, watcher{pending, above.Counterpart(view.Rollup.Time, stored)})
			}
		}
	})
	return found
}

// logRowsOf logs the times that some locked rows have, and those that an update is about to give them.
func (s *Statement) logRowsOf(
	relation *catalog.Relation, ids []int64, assigned []catalog.ColumnID, values *vector.Batch,
) error {
	s.logFrozenChange(relation)
	watchers := s.watchers(relation, relation.ID)
	if len(watchers) == 0 {
		return nil
	}
	latest := s.tx.store.snapshots.pin()
	defer s.tx.store.snapshots.unpin(latest)
	// What the statement has buffered matters only for its own new rows: any time that it assigned is logged already.
	rows := table.NewView(relation, s.tx.writes.tables.get(relation.ID).over(latest.version(relation.ID)))
	if slices.Max(ids) >= provisional {
		var err error
		if rows, err = s.tx.current(relation, latest); err != nil {
			return err
		}
	}
	var old *vector.Batch
	for i, w := range watchers {
		if i == 0 || w.time != watchers[i-1].time {
			var err error
			if old, err = rows.Fetch(ids, []catalog.ColumnID{w.time}); err != nil {
				return err
			}
		}
		table.Gather(old.Columns[0], &w.gathered)
		if position := slices.Index(assigned, w.time); position >= 0 {
			table.Gather(values.Columns[position], &w.gathered)
		}
	}
	return nil
}

// logWhole logs the times of all rows of a locked table, for the roll-ups from the table with an ID upwards.
func (s *Statement) logWhole(stored *catalog.Relation, from types.OID) {
	s.logFrozenChange(stored)
	for _, w := range s.watchers(stored, from) {
		rows, err := s.tx.current(stored, s.tx.store.snapshots.latest.Load())
		if err != nil {
			// A table that cannot be read can still be emptied or dropped.
			w.addEverything()
			continue
		}
		for _, extent := range rows.Extents(w.time) {
			w.whole, w.hasNull = append(w.whole, extent.Span), w.hasNull || extent.HasNulls
		}
	}
}

// logEverything has a roll-up, and those built on it, computed anew.
func (s *Statement) logEverything(objects *catalog.Catalog, view *catalog.Relation) {
	if pending := s.tx.pendingFor(objects, view); pending != nil {
		pending.addEverything()
	}
	for _, above := range objects.RollupsOver(view) {
		s.logEverything(objects, above)
	}
}

// logFrozenChange is for any write to a table. If that holds frozen buckets, as when a dump is restored, any answer may
// change. The statement that has the roll-up's turn only moves buckets there, and sees to the rest itself.
func (s *Statement) logFrozenChange(relation *catalog.Relation) {
	if !relation.HoldsFrozenBuckets() || slices.Contains(s.turns, relation.PartOf) {
		return
	}
	s.eachCatalog(func(objects *catalog.Catalog) {
		if view := objects.RelationByID(relation.PartOf); view != nil {
			s.logEverything(objects, view)
		}
	})
}

// logObjectChange comes before a locked object is replaced or dropped. A partition that comes or goes changes the rows
// of the tables above it, and a function's new body changes the queries that call it.
func (s *Statement) logObjectChange(ctx context.Context, change objectChange) error {
	objects := s.tx.catalogOver(s.tx.committed())
	switch old := objects.Object(change.id).(type) {
	case *catalog.Function:
		if change.object != nil {
			s.logCallers(objects, old.ID, map[types.OID]bool{})
		}
	case *catalog.Relation:
		now, _ := change.object.(*catalog.Relation)
		if now == nil && old.Partitioning == nil {
			s.logWhole(old, parentID(old))
		} else if now != nil && parentID(old) != parentID(now) {
			return s.logMove(ctx, objects.Leaves(old), parentID(old), parentID(now))
		}
	}
	return nil
}

func parentID(relation *catalog.Relation) types.OID {
	if relation.Bound == nil {
		return 0
	}
	return relation.Bound.Parent
}

func (s *Statement) logMove(ctx context.Context, leaves []*catalog.Relation, parents ...types.OID) error {
	for _, leaf := range leaves {
		for _, parent := range parents {
			if len(s.watchers(leaf, parent)) == 0 {
				continue
			}
			if err := s.lockTable(ctx, leaf, lock.Share, lock.Wait); err != nil {
				return err
			}
			s.logWhole(leaf, parent)
		}
	}
	return nil
}

func (s *Statement) logCallers(objects *catalog.Catalog, function types.OID, seen map[types.OID]bool) {
	seen[function] = true
	for _, dependent := range objects.Dependents(function) {
		switch caller := dependent.(type) {
		case *catalog.Function:
			if !seen[caller.ID] {
				s.logCallers(objects, caller.ID, seen)
			}
		case *catalog.Relation:
			if caller.Rollup != nil {
				s.logEverything(objects, caller)
			}
		}
	}
}
