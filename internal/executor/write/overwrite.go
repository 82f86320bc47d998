package write

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	"qserver/internal/vector"
)

// lockToOverwrite takes the lock for replacing a whole table first. Two that held a weaker one would deadlock.
func (w *Writer) lockToOverwrite() error {
	if overwrite := w.node.Overwrite; overwrite == nil || overwrite.Dynamic || overwrite.Partitions != nil {
		return nil
	}
	return w.statement.storage.LockTable(w.statement.ctx, w.node.Table, lock.Exclusive, lock.Wait)
}

// beginOverwrite empties what an INSERT OVERWRITE replaces whether or not it gets rows.
func (w *Writer) beginOverwrite() error {
	switch overwrite := w.node.Overwrite; {
	case overwrite.Dynamic:
		return nil
	case overwrite.Partitions == nil:
		return w.empty(w.node.Table)
	}
	for _, id := range w.node.Overwrite.Partitions {
		if err := w.empty(w.statement.storage.Catalog().RelationByID(id)); err != nil {
			return err
		}
	}
	return nil
}

// overwritePartition applies INSERT OVERWRITE to a direct partition
// that is about to get rows, the first of which is given.
func (w *Writer) overwritePartition(home *catalog.Relation, r *rows, row int) error {
	switch overwrite := w.node.Overwrite; {
	case overwrite == nil:
	case overwrite.Partitions != nil && !slices.Contains(overwrite.Partitions, home.ID):
		return fault{row, w.statement.violation(w.node.Table, "", pgerr.CheckViolation,
			`row belongs in partition "%s", which is not among those being overwritten`, home.Name)}.in(r)
	case overwrite.Dynamic && !w.emptied[home.ID]:
		w.emptied[home.ID] = true
		return w.empty(home)
	}
	return nil
}

// empty deletes all rows of a table, or of its partitions. The statement itself still reads them.
func (w *Writer) empty(table *catalog.Relation) error {
	s := w.statement
	if err := s.storage.LockTable(s.ctx, table, lock.Exclusive, lock.Wait); err != nil {
		return err
	}
	latest := s.storage.LatestCatalog()
	for child := range latest.Referrers(table.ID) {
		return pgerr.New(pgerr.FeatureNotSupported, "cannot overwrite a table referenced in a foreign key constraint").
			WithDetail(`Table "%s" references "%s".`, child.Name, table.Name)
	}
	if table.Partitioning == nil {
		return w.emptyLeaf(table)
	}
	for _, child := range latest.Partitions(table.ID) {
		// AUTO has added one since the snapshot.
		if s.storage.Catalog().RelationByID(child.ID) == nil {
			return s.storage.Outdated()
		}
		if err := w.empty(child); err != nil {
			return err
		}
	}
	return nil
}

// emptyLeaf deletes the rows of a stored table all at once, unless a DELETE trigger is to see them.
func (w *Writer) emptyLeaf(table *catalog.Relation) (err error) {
	s, t := w.statement, w.target
	if table != w.node.Table {
		if t, err = w.targetFor(table); err != nil {
			return err
		}
	}
	why := t.because(catalog.OnDelete)
	if !t.table.triggers.haveRowLevel(why.event, catalog.Before, catalog.After) &&
		(why.command == nil || why.command.oldRows == nil) {
		return s.storage.Overwrite(s.ctx, table)
	}
	if err := s.storage.RequireUnchanged(table); err != nil {
		return err
	}
	view, err := s.storage.Current(table)
	if err != nil {
		return err
	}
	watch := s.storage.Watch()
	defer watch.Stop()
	options := storage.ScanOptions{Columns: []catalog.ColumnID{catalog.RowIDColumn}, InsertionOrder: true}
	return withoutRow(view.Each(options, func(ids *vector.Batch) (bool, error) {
		all := storedRows(table, view, ids.Flatten().Columns[0].Words, vector.AllRows(ids.Rows))
		if !t.table.triggers.haveRowLevel(why.event, catalog.Before) {
			return true, cmp.Or(s.checkCancel(), t.table.delete(all, why))
		}
		return true, s.oneByOne(all, func(one *rows, _ []int32) error {
			if err := t.table.requireUnchangedYet(watch, one, why.event); err != nil {
				return err
			}
			_, err := t.delete(one)
			return err
		})
	}))
}
