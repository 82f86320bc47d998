package storage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/format1"
	"qserver/internal/storage/segment"
	"qserver/internal/storage/table"
	"qserver/internal/types"
	"qserver/internal/vector"
)

const (
	// upgradeStepBytes is how much of format 1 is converted between commits, and so about the free space it takes.
	upgradeStepBytes = 32 << 20
	// upgradeReportPause is the time between lines in the log.
	upgradeReportPause = 5 * time.Second
)

// upgrade writes the tables of format 1 again, as a start's last step. It can be cut short anywhere, because:
//
//  1. The folder has the present version before anything else changes, so no earlier release reads it.
//  2. A table's old records stay as they are until all of it is converted. Each commit adds some segments, with
//     their row IDs, and counts them in the table's progress record. The last adds the deletes.
//  3. An old file is deleted only after the commit of the last segment that names it.
//
// A table that meets damage or a full disk waits for the next start, and the others go on. See oldTable.
type upgrade struct {
	*Store
	// dropsDamage leaves out the rows that cannot be read, and lostRows counts them.
	dropsDamage bool
	lostRows    int64
	stepBytes   int

	// The rest is what the next commit will add.
	steps  []*upgradeStep
	packer *disk.Packer
	files  []*disk.File
	bytes  int

	commits, rows int
	lastReport    time.Time
}

// upgradeStep is a table's share of a commit.
type upgradeStep struct {
	table   types.OID
	old     *oldTable
	layer   table.Layer
	nextRow int64
	// converted counts the segments that are done with this step, and freed has the files that the rest do not name.
	converted int
	freed     []int64
	isLast    bool
	lostRows  int64
}

// run returns an error only if the start cannot go on.
func (u *upgrade) run(ctx context.Context) error {
	tables, started := u.snapshots.latest.Load().oldTables(), time.Now()
	if len(tables) == 0 {
		return nil
	}
	u.logger.Info("upgrading tables from format 1; this may be interrupted, and goes on at the next start",
		zap.Int("tables", len(tables)))
	u.packer, u.lastReport = u.folder.NewPacker(u.requireSpaceToFree), started
	for left := tables; len(left) > 0; {
		before, wasSparing := u.commits, u.stepBytes == 0
		if err := u.convertTables(ctx, left); err != nil {
			return err
		}
		// Each table that is converted makes room for the others, and so do smaller steps.
		latest := u.snapshots.latest.Load()
		left = slices.DeleteFunc(latest.oldTables(), func(id types.OID) bool {
			return !pgerr.Is(latest.version(id).old.obstacle, pgerr.DiskFull)
		})
		if u.stepBytes = 0; wasSparing && u.commits == before {
			break
		}
	}
	latest := u.snapshots.latest.Load()
	waiting := latest.oldTables()
	for _, id := range waiting {
		u.logger.Error("a table could not be upgraded, and cannot be used until it is",
			zap.String("table", latest.nameOf(id)), zap.Error(latest.version(id).old.obstacle))
	}
	u.logger.Info("upgraded tables; their indexes are built in the background",
		zap.Int("tables", len(tables)-len(waiting)), zap.Int("rows", u.rows), zap.Duration("took", time.Since(started)))
	// The old records may have held many rows. If this fails, Pebble gives their space back in its own time.
	_ = u.records.Compact(ctx)
	return nil
}

func (u *upgrade) convertTables(ctx context.Context, tables []types.OID) error {
	defer u.discardSteps()
	for i, id := range tables {
		if err := u.convertTable(ctx, id, len(tables)-i); err != nil {
			return err
		}
	}
	return u.commitSteps()
}

// convertTable leaves what stops this table alone in its obstacle.
func (u *upgrade) convertTable(ctx context.Context, id types.OID, tablesLeft int) error {
	latest := u.snapshots.latest.Load()
	relation, old := latest.catalogWith(id).RelationByID(id), latest.version(id).old
	source, err := readOldTable(u.records, id)
	if err != nil {
		return err
	}
	lastUse := map[int64]int{}
	for i, s := range source.Segments {
		for _, file := range s.Files {
			lastUse[file] = i
		}
	}
	old.obstacle = nil
	doubtful := roaring64.New()
	for i := old.converted; i < len(source.Segments); i++ {
		s := source.Segments[i]
		converted, err := u.convert(relation, s)
		if u.dropsDamage && pgerr.Is(err, pgerr.DataCorrupted) {
			u.addIDs(doubtful, s)
		} else if old.obstacle = err; err != nil {
			return nil
		}
		step := u.stepOf(id, old, source)
		step.layer, step.converted = step.layer.Merge(converted), i+1
		for _, file := range s.Files {
			if lastUse[file] == i {
				step.freed = append(step.freed, file)
			}
		}
		// Which rows are left out is not recorded, so such a table takes one commit.
		if u.bytes += s.Size(); u.bytes > u.stepBytes && doubtful.IsEmpty() {
			if err := u.commitSteps(); err != nil || old.obstacle != nil {
				return err
			}
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if time.Since(u.lastReport) > upgradeReportPause {
			u.lastReport = time.Now()
			u.logger.Info("upgrading", zap.String("table", latest.nameOf(id)), zap.Int("segment", i+1),
				zap.Int("segments", len(source.Segments)), zap.Int("tables_left", tablesLeft))
		}
	}
	return u.finishTable(relation, u.stepOf(id, old, source), source, doubtful)
}

// stepOf returns a table's share of the next commit.
func (u *upgrade) stepOf(id types.OID, old *oldTable, source *format1.Table) *upgradeStep {
	if len(u.steps) == 0 || u.steps[len(u.steps)-1].table != id {
		u.steps = append(u.steps, &upgradeStep{table: id, old: old, nextRow: source.NextRow, converted: old.converted})
	}
	return u.steps[len(u.steps)-1]
}

func (u *upgrade) convert(relation *catalog.Relation, old *format1.Segment) (converted table.Layer, err error) {
	defer catchPanic(&err)
	columns, values, err := old.Values(u.folder, relation)
	if err != nil || (old.IsPatch && len(columns) == 0) {
		return converted, err
	}
	ids, err := old.IDs(u.folder)
	if err != nil {
		return converted, err
	}
	s := segment.NewSparse(ids, columns, values)
	if size, _ := s.Size(); size >= table.MinFileBytes {
		if !old.IsPatch {
			s = s.WithIndexes(table.Keys(relation))
		}
		if s, err = saverWith(u.packer.Create, &u.files)(s); err != nil {
			return converted, err
		}
	}
	if old.IsPatch {
		return table.Assigning(s), nil
	}
	u.rows += old.Rows
	return table.Appending(s), nil
}

// addIDs adds the IDs of a damaged segment's rows, or all that they may be.
func (u *upgrade) addIDs(to *roaring64.Bitmap, s *format1.Segment) {
	if ids, err := s.IDs(u.folder); err == nil {
		table.AddIDs(to, ids)
	} else {
		to.AddRange(uint64(s.First), uint64(s.Last)+1)
	}
}

// finishTable adds the deletes. A row that is doubtful is deleted too, lest it show a value that was replaced.
func (u *upgrade) finishTable(
	relation *catalog.Relation, step *upgradeStep, source *format1.Table, doubtful *roaring64.Bitmap,
) error {
	deleted := &source.Deleted
	if !doubtful.IsEmpty() {
		whole, present := u.snapshots.latest.Load().version(step.table).layer.Merge(step.layer), roaring64.New()
		options := ScanOptions{Columns: []catalog.ColumnID{catalog.RowIDColumn}}
		err := table.NewView(relation, whole).Each(options, func(batch *vector.Batch) (bool, error) {
			table.AddIDs(present, batch.Flatten().Columns[0].Words)
			return true, nil
		})
		if err != nil {
			return err
		}
		deleted = roaring64.And(roaring64.Or(deleted, doubtful), present)
		step.lostRows = source.LiveRows() - int64(present.GetCardinality()-deleted.GetCardinality())
	}
	if step.isLast = true; !deleted.IsEmpty() {
		step.layer = step.layer.Merge(table.Deleting(deleted))
	}
	return nil
}

// commitSteps leaves a full disk in the obstacle of each table that it stops.
func (u *upgrade) commitSteps() error {
	if len(u.steps) == 0 {
		return nil
	}
	defer u.discardSteps()
	err := u.packer.Flush()
	if err == nil {
		err = u.commit(func(d *draft) (err error) {
			for _, step := range u.steps {
				err = errors.Join(err, u.draftStep(d, step))
			}
			return err
		})
	}
	if err == nil {
		u.commits++
	}
	if !pgerr.Is(err, pgerr.DiskFull) || u.usable() != nil {
		return err
	}
	for _, step := range u.steps {
		step.old.obstacle = cmp.Or(step.old.obstacle, err)
	}
	return nil
}

func (u *upgrade) discardSteps() {
	u.removeUncommitted(u.files)
	u.steps, u.files, u.bytes, u.packer = nil, nil, 0, u.folder.NewPacker(u.requireSpaceToFree)
}

func (u *upgrade) draftStep(d *draft, step *upgradeStep) error {
	next := *d.version(step.table)
	next.layer, next.nextRow, next.statistics = next.layer.Merge(step.layer), step.nextRow, new(statisticsCache)
	d.swapFiles(nil, step.layer.Files())
	d.freesSpace = true
	bytes, err := d.putLayer(step.table, d.commit, step.nextRow, step.layer)
	if step.isLast {
		next.old, err = nil, errors.Join(err, d.dropOldTable(step.table))
	} else {
		for _, file := range step.freed {
			d.lost = append(d.lost, step.old.files[file])
		}
		err = errors.Join(err, d.putProgress(step.table, step.converted))
	}
	d.tables.set(step.table, &next)
	d.effects = append(d.effects, func() {
		for _, file := range step.freed {
			delete(step.old.files, file)
		}
		step.old.converted, u.lostRows = step.converted, u.lostRows+step.lostRows
		u.markDirty(step.table).count(bytes)
	})
	return err
}
