package storage

import (
	"bytes"
	"context"
	"errors"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/format1"
	"qserver/internal/storage/record"
	"qserver/internal/types"
)

// oldTable is what a table still has in format 1. Its version's layer is then only a part of it, so it can be
// dropped or truncated, but neither read nor written. Only the upgrade changes this, before the store is shared.
type oldTable struct {
	// converted counts the old segments that are in the layer, and seen those that the start has read of so far.
	converted, seen int
	// files are those that the other segments name.
	files map[int64]*disk.File
	// obstacle is what stopped the upgrade.
	obstacle error
}

// oldTables lists the tables that are not wholly upgraded.
func (s *state) oldTables() (tables []types.OID) {
	for id, version := range s.tables.all() {
		if version.old != nil {
			tables = append(tables, id)
		}
	}
	return tables
}

// requireUpgraded returns why a table's rows cannot be used, if that is so.
func (v *version) requireUpgraded(relation *catalog.Relation) error {
	if v.old == nil {
		return nil
	}
	cause := pgerr.From(v.old.obstacle)
	hint := `Put the file back and restart the server, or drop the table. "qserver salvage" copies the other rows.`
	if cause.Code == pgerr.DiskFull {
		hint = "Free some disk space and restart the server."
	}
	return pgerr.New(cause.Code, `table "%s" could not be upgraded from format 1: %s`, relation.Name, cause.Message).
		WithHint("%s", hint)
}

func (v *version) oldTable() *oldTable {
	if v.old == nil {
		v.old = &oldTable{files: map[int64]*disk.File{}}
	}
	return v.old
}

// note takes in one of the table's records at a start. It keeps no rows, as all tables' may not fit in memory.
func (o *oldTable) note(folder *disk.Folder, data []byte) error {
	var change format1.Table
	if err := change.Add(data); err != nil {
		return err
	}
	for _, s := range change.Segments {
		o.seen++
		for _, file := range s.Files {
			if o.seen > o.converted && o.files[file] == nil {
				o.files[file] = folder.ArrowFile(file)
			}
		}
	}
	return nil
}

type recordRanges interface {
	EachIn(low, high []byte, visit func(key, value []byte) error) error
}

func readOldTable(records recordRanges, id types.OID) (*format1.Table, error) {
	whole := new(format1.Table)
	add := func(_, value []byte) error { return whole.Add(bytes.Clone(value)) }
	return whole, records.EachIn(recordKey(oldTableRecord, id), recordKey(oldTableRecord, id+1), add)
}

// verify reads all that the upgrade would, and returns the damage that it would meet, joined.
func (o *oldTable) verify(
	ctx context.Context, folder *disk.Folder, relation *catalog.Relation, source *format1.Table,
) (damage error) {
	for _, s := range source.Segments[min(o.converted, len(source.Segments)):] {
		if ctx.Err() != nil {
			break
		}
		columns, _, err := s.Values(folder, relation)
		if err == nil && (!s.IsPatch || len(columns) > 0) {
			_, err = s.IDs(folder)
		}
		damage = errors.Join(damage, err)
	}
	return damage
}

func (d *draft) putProgress(id types.OID, converted int) error {
	var w record.Writer
	w.Count(converted)
	return d.batch.Set(recordKey(progressRecord, id), w.Data)
}

// dropOldTable deletes what a table has in format 1, if anything. The caller gives it a version that has none.
func (d *draft) dropOldTable(id types.OID) error {
	old := d.version(id).old
	if old == nil {
		return nil
	}
	d.swapFiles(old.files, nil)
	return errors.Join(d.batch.Delete(recordKey(progressRecord, id)),
		d.batch.DeleteRange(recordKey(oldTableRecord, id), recordKey(oldTableRecord, id+1)))
}
