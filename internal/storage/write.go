package storage

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/table"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Append copies rows, which have each of the table's StoredColumns in order, to the table's end.
// It checks no constraint: the caller of a table with keys first calls ClaimKeys.
func (s *Statement) Append(ctx context.Context, relation *catalog.Relation, rows *vector.Batch) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTableToWrite(ctx, relation, lock.RowExclusive); err != nil || rows.Rows == 0 {
		return err
	}
	if !slices.EqualFunc(relation.StoredColumns(), rows.Columns, fits) {
		return misfit(relation)
	}
	s.wrote = true
	s.logFrozenChange(relation)
	s.tx.Counts.Inserted.Add(int64(rows.Rows))
	s.tx.bufferRows(relation, rows)
	return s.tx.writes.failure
}

func fits(column *catalog.Column, values *vector.Vector) bool {
	return column != nil && column.Type.Rep == values.Type.Rep
}

func misfit(relation *catalog.Relation) error {
	return pgerr.New(pgerr.InternalError, `values do not have the column types of table "%s"`, relation.Name)
}

// Update assigns to some columns of the rows with the given IDs, which keep their IDs and places.
// It locks the rows as LockRows does. Of two assignments to one row, the later counts. It checks no constraint:
// the caller of a key's columns first calls ClaimKeys with their new values.
func (s *Statement) Update(
	ctx context.Context, relation *catalog.Relation, ids []int64, columns []catalog.ColumnID, values *vector.Batch,
) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	mode := lock.ForNoKeyUpdate
	if slices.ContainsFunc(columns, relation.IsInKey) {
		mode = lock.ForUpdate
	}
	if err := s.lockForWrite(ctx, relation, ids, mode); err != nil || len(ids) == 0 || len(columns) == 0 {
		return err
	}
	fitsColumn := func(id catalog.ColumnID, v *vector.Vector) bool { return fits(relation.ColumnByID(id), v) }
	if len(ids) != values.Rows || !slices.EqualFunc(columns, values.Columns, fitsColumn) {
		return misfit(relation)
	}
	s.wrote = true
	if err := s.logRowsOf(relation, ids, columns, values); err != nil {
		return err
	}
	if slices.ContainsFunc(columns, relation.IsInExclusion) {
		s.tx.owner().Vacate(relation.ID, committedRows(ids))
	}
	s.tx.Counts.Updated.Add(int64(len(ids)))
	s.tx.bufferUpdates(relation, ids, columns, values)
	return s.tx.writes.failure
}

// Delete deletes the rows with the given IDs. It locks them as LockRows does.
func (s *Statement) Delete(ctx context.Context, relation *catalog.Relation, ids []int64) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockForWrite(ctx, relation, ids, lock.ForUpdate); err != nil || len(ids) == 0 {
		return err
	}
	s.wrote = true
	if err := s.logRowsOf(relation, ids, nil, nil); err != nil {
		return err
	}
	s.tx.Counts.Deleted.Add(int64(len(ids)))
	w := s.tx.writes.tables.get(relation.ID)
	w.layer = w.layer.Merge(table.Deleting(bitmapOf(ids)))
	s.tx.writes.tables.set(relation.ID, w)
	return nil
}

func bitmapOf(ids []int64) *roaring64.Bitmap {
	bitmap := roaring64.New()
	table.AddIDs(bitmap, ids)
	return bitmap
}

func (s *Statement) lockForWrite(
	ctx context.Context, relation *catalog.Relation, ids []int64, mode lock.RowMode,
) error {
	if err := s.lockTableToWrite(ctx, relation, lock.RowExclusive); err != nil {
		return err
	}
	rows := committedRows(ids)
	if err := s.lockRows(ctx, relation, rows, mode, lock.Wait); err != nil {
		return err
	}
	if len(ids) > 0 {
		s.noteNested(relation, ids)
	}
	if mode == lock.ForUpdate && len(relation.Keys)+len(relation.Exclusions) > 0 && !rows.IsEmpty() {
		s.tx.owner().Vacate(relation.ID, rows)
	}
	return nil
}

// FirstWrites returns the indexes of the IDs that it has not been given before in this statement.
// A statement changes a row once, however often a join finds it.
func (s *Statement) FirstWrites(relation *catalog.Relation, ids []int64) []int32 {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if s.claimed == nil {
		s.claimed = map[types.OID]*roaring64.Bitmap{}
	}
	if s.claimed[relation.ID] == nil {
		s.claimed[relation.ID] = roaring64.New()
	}
	claimed, first := s.claimed[relation.ID], make([]int32, 0, len(ids))
	for i, id := range ids {
		if claimed.CheckedAdd(uint64(id)) {
			first = append(first, int32(i))
		}
	}
	return first
}

// HasWritten reports whether this statement appended a row, or gave it to FirstWrites. ON CONFLICT DO UPDATE may not
// change such a row.
func (s *Statement) HasWritten(relation *catalog.Relation, id int64) bool {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if claimed := s.claimed[relation.ID]; claimed != nil && claimed.Contains(uint64(id)) {
		return true
	}
	return id >= provisional+s.start.tables.get(relation.ID).appended
}

// Overwrite deletes all rows, those that this statement has written included. The statement
// still reads the old rows, and so do older snapshots. It is for INSERT OVERWRITE. To
// change a column's type, take Current under AccessExclusive, then Overwrite, Put and Append.
func (s *Statement) Overwrite(ctx context.Context, relation *catalog.Relation) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTableToWrite(ctx, relation, lock.Exclusive); err != nil {
		return err
	}
	if err := s.requireUnchanged(relation); err != nil {
		return err
	}
	s.logWhole(relation, relation.ID)
	s.replace(relation, table.Layer{})
	return nil
}

// Truncate deletes all rows, even those that the snapshot lacks. Older snapshots keep theirs.
func (s *Statement) Truncate(ctx context.Context, relation *catalog.Relation) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTable(ctx, relation, lock.AccessExclusive, lock.Wait); err != nil {
		return err
	}
	// The table may have gained a partition, or a foreign key that refers to it, during the wait.
	if err := s.lockForChange(ctx, relation.ID); err != nil {
		return err
	}
	s.logWhole(relation, relation.ID)
	s.replace(relation, table.Layer{})
	return nil
}

// Cluster sorts a table's rows by the key that the transaction's catalog gives it, however few they are. They keep
// their IDs. To other transactions it is as if the table had been overwritten.
func (s *Statement) Cluster(ctx context.Context, relation *catalog.Relation) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTableToWrite(ctx, relation, lock.AccessExclusive); err != nil {
		return err
	}
	if err := s.requireUnchanged(relation); err != nil {
		return err
	}
	store, layout := s.tx.store, table.LayoutOf(s.tx.catalogOver(s.tx.committed()), relation)
	plan, err := s.view(relation).PlanCompaction(store.compactionLimits(), layout, table.Complete)
	if err != nil {
		return err
	}
	s.wrote = true
	sorted, err := plan.Run(ctx, saverWith(store.folder.Create, &s.tx.files))
	if err == nil {
		s.replace(relation, sorted)
	}
	return err
}

func (s *Statement) replace(relation *catalog.Relation, rows table.Layer) {
	s.noteNested(relation, nil)
	s.tx.flushTable(relation.ID)
	w := s.tx.writes.tables.get(relation.ID)
	s.wrote, w.layer, w.replaced = true, rows, true
	s.tx.writes.tables.set(relation.ID, w)
}
