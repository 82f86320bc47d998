package write

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
)

// beginOverwrite empties what an INSERT OVERWRITE replaces whether or not it gets rows.
func (w *Writer) beginOverwrite() error {
	s, table, overwrite := w.statement, w.node.Table, w.node.Overwrite
	switch {
	case overwrite.Dynamic:
		return nil
	case overwrite.Partitions == nil:
		return s.empty(table)
	}
	for _, id := range overwrite.Partitions {
		if err := s.empty(s.storage.Catalog().RelationByID(id)); err != nil {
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
		return w.statement.empty(home)
	}
	return nil
}

// empty deletes all rows of a table, or of its partitions. The statement itself still reads them.
func (s *Statement) empty(table *catalog.Relation) error {
	if err := s.storage.LockTable(s.ctx, table, lock.Exclusive, lock.Wait); err != nil {
		return err
	}
	latest := s.storage.LatestCatalog()
	for child := range latest.Referrers(table.ID) {
		return pgerr.New(pgerr.FeatureNotSupported, "cannot overwrite a table referenced in a foreign key constraint").
			WithDetail(`Table "%s" references "%s".`, child.Name, table.Name)
	}
	if table.Partitioning == nil {
		return s.storage.Overwrite(s.ctx, table)
	}
	for _, child := range latest.Partitions(table.ID) {
		// AUTO has added one since the snapshot.
		if s.storage.Catalog().RelationByID(child.ID) == nil {
			return s.storage.Outdated()
		}
		if err := s.empty(child); err != nil {
			return err
		}
	}
	return nil
}
