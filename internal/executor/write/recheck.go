package write

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// idsOf returns the IDs that some rows have, or will have if they are appended next.
func (t *table) idsOf(r *rows) []int64 {
	if r.view != nil {
		return r.ids
	}
	ids, first := make([]int64, r.count()), t.storage.NextRowID(t.relation)
	for row := range ids {
		ids[row] = first + int64(row)
	}
	return ids
}

// offer is checkUnique for a deferrable key. It only queues the rows that may turn out to repeat a value.
func (t *table) offer(r *rows, key uniqueKey) error {
	values, err := r.at(key.positions)
	if err != nil {
		return err
	}
	doubtful, err := t.storage.OfferKey(t.ctx, t.relation,
		storage.KeyValues{Key: key.Key, Values: values.Columns}, t.idsOf(r))
	if err != nil || t.schema.IsReplica() || !t.relation.Enforces(key.ID) {
		return err
	}
	return t.doubt(key.Key, doubtful, 0)
}

// doubt queues some rows to be checked again. announcement is for an exclusion constraint.
func (t *table) doubt(key *catalog.Key, ids []int64, announcement uint64) error {
	kind, isDeferred := eventKind{table: t.relation.ID, key: key.ID}, t.schema.Deferred().defers(key.ID, key.Deferral)
	for _, id := range ids {
		record := types.RecordValue([]types.Value{types.IntValue(id), types.IntValue(int64(announcement))})
		if err := t.enqueue(kind, isDeferred, types.Null(), record); err != nil {
			return err
		}
	}
	return nil
}

// currentKey returns the table and the key of some events as they are now, or nil for one that has been dropped.
func (s *Statement) currentKey(kind eventKind) (*catalog.Relation, *catalog.Key) {
	relation := s.storage.LatestCatalog().RelationByID(kind.table)
	if relation == nil {
		return nil, nil
	}
	return relation, relation.EnforcingKey(kind.key)
}

// liveRows returns those of the rows with some IDs that a view has. Their origins are their places among the IDs.
func (t *table) liveRows(view *storage.View, ids []int64) (*rows, error) {
	live, err := view.Live(ids)
	return storedRows(t.relation, view, lists.Gather(ids, live), live), err
}

// recheck checks those of the rows in doubt that are still there, with the values that they now have.
func (s *Statement) recheck(kind eventKind, run []event) error {
	relation, key := s.currentKey(kind)
	if key == nil {
		return nil
	}
	t, err := s.open(relation)
	if err != nil {
		return err
	}
	view, err := s.storage.Current(relation)
	if err != nil {
		return err
	}
	doubts := batchOf([]*types.Type{types.Int8, types.Int8}, run, func(e event) types.Value { return e.new })
	ids, announcements := doubts.Columns[0].Words, doubts.Columns[1].Words
	r, err := t.liveRows(view, ids)
	if err != nil || r.count() == 0 {
		return err
	}
	if key.IsExclusion() {
		x := t.exclusions[slices.IndexFunc(t.exclusions, func(x *exclusion) bool { return x.Key.ID == key.ID })]
		return x.recheck(r, lists.Gather(announcements, r.origins))
	}
	unique := uniqueKey{key, positionsOf(t.relation, key.Columns)}
	values, err := r.at(unique.positions)
	if err != nil {
		return err
	}
	row, err := s.storage.FindRepeated(s.ctx, relation, storage.KeyValues{Key: key, Values: values.Columns}, r.ids)
	if err != nil || row < 0 {
		return err
	}
	return t.duplicateError(r, unique, row)
}
