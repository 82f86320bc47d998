package storage

import (
	"cmp"
	"context"
	"errors"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

const (
	// A table's later records are folded into its checkpoint when they are larger than both it and this.
	minLogBytes = 256 << 10
	// deleteRoom is the part of the reserve that compaction leaves for DELETE and DROP,
	// in case a snapshot keeps the files that it meant to free.
	deleteRoom = 2 << 20
)

// compaction is one table's, from its start to its commit. It takes no lock that a transaction could wait for:
// it works on one pinned state, base, while commits go on. That is sound because:
//
//  1. It keeps each row's ID, and later commits name rows by ID. So they are gathered in the
//     table's log, as since, and laid over the result at the commit.
//  2. Its record replaces those up to base, under base's number, so later records still apply after it at a start.
//  3. A commit that replaces or drops the table clears since, and the compaction is then thrown away.
//  4. Only one runs at a time, under Store.compacting, so since has one owner.
type compaction struct {
	store    *Store
	base     *state
	relation *catalog.Relation
	log      *tableLog
	// logged is the size of the records that the checkpoint will replace, beyond the first.
	logged int
	// logIsLong says that a checkpoint is due even if no file would change.
	logIsLong bool
}

// progress is what a compaction did.
type progress struct {
	// committed says that its result took the table's place, and unfinished that sorting or indexing is left.
	committed, unfinished bool
	// arranged counts the rows that it sorted or indexed, and arrived the changes that others committed meanwhile.
	arranged, arrived int64
}

// compact compacts a table, and replaces its records with one. Unless forced, it does so only if that is worth it.
//
// A compaction writes all of its files before it frees any, which a full disk does not allow. It then frees
// the space of deleted rows in steps that fit in the reserve, and tries again.
func (s *Store) compact(ctx context.Context, id types.OID, effort table.Effort, forced bool) (progress, error) {
	whole := func(c *compaction, plan *table.Compaction) disk.Creator {
		if c.logIsLong || plan.ChangesFiles() || (forced && c.logged > 0) {
			return s.folder.Create
		}
		return nil
	}
	step := func(_ *compaction, plan *table.Compaction) disk.Creator {
		if plan.NarrowToFree(s.folder.LastSpace() - deleteRoom) {
			return s.folder.CreateInReserve
		}
		return nil
	}
	done, err := s.compactOnce(ctx, id, effort, whole)
	if !pgerr.Is(err, pgerr.DiskFull) {
		return done, err
	}
	// A table that fails is never seen to rest.
	effort = effort.AtLeastIdle()
	for steps := 0; ; steps++ {
		switch freed, stepErr := s.compactOnce(ctx, id, effort, step); {
		case stepErr != nil:
			return progress{}, stepErr
		case !freed.committed && steps == 0:
			return progress{}, err
		case !freed.committed:
			done, err = s.compactOnce(ctx, id, effort, whole)
			if forced && pgerr.Is(err, pgerr.DiskFull) {
				// VACUUM has given space back. The rest can wait for more.
				return progress{}, nil
			}
			return done, err
		}
	}
}

// compactOnce plans a compaction, and runs it if decide says how its files are to be made.
func (s *Store) compactOnce(
	ctx context.Context, id types.OID, effort table.Effort, decide func(*compaction, *table.Compaction) disk.Creator,
) (done progress, err error) {
	s.compacting.Lock()
	defer s.compacting.Unlock()
	c, err := s.startCompaction(id)
	if c == nil {
		return done, err
	}
	var files []*disk.File
	defer func() { done.arrived = c.end(files) }()
	defer catchPanic(&err)
	plan, err := c.plan(effort)
	if err != nil {
		return done, err
	}
	create := decide(c, plan)
	if create == nil {
		return progress{unfinished: plan.IsUnfinished()}, nil
	}
	layer, err := plan.Run(ctx, saverWith(create, &files))
	if err != nil {
		return done, err
	}
	switch err := s.commit(func(d *draft) error { return c.install(d, layer) }); {
	case errors.Is(err, errOvertaken):
		return done, nil
	case err != nil:
		return done, err
	}
	return progress{committed: true, unfinished: plan.IsUnfinished(), arranged: int64(plan.Arranged())}, nil
}

func (c *compaction) plan(effort table.Effort) (*table.Compaction, error) {
	id := c.relation.ID
	view := table.NewView(c.relation, c.base.version(id).layer)
	return view.PlanCompaction(c.store.compactionLimits(), table.LayoutOf(c.base.catalogWith(id), c.relation), effort)
}

// compactionLimits lets a sort take as much memory as the write buffers may, and fits a segment to the reserve.
func (s *Store) compactionLimits() table.Limits {
	limits := s.limits
	limits.Memory, limits.Reserve = int(s.bufferPool.bytes), int(max(s.folder.UsableReserve()-deleteRoom, 0))
	return limits
}

// saverWith returns a table.Saver that lists the files it makes.
func saverWith(create disk.Creator, files *[]*disk.File) table.Saver {
	return func(unsaved *segment.Segment) (*segment.Segment, error) {
		saved, file, err := unsaved.SaveWith(create)
		if file != nil {
			*files = append(*files, file)
		}
		return saved, err
	}
}

// startCompaction returns nil for a table that is gone or was never written.
func (s *Store) startCompaction(id types.OID) (*compaction, error) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	log := s.log.tables[id]
	if err := s.usable(); err != nil || log == nil {
		return nil, err
	}
	log.since = new(table.Layer)
	return &compaction{
		store: s, base: s.snapshots.pinState(s.log.head), relation: s.log.head.catalogWith(id).RelationByID(id),
		log: log, logged: log.laterBytes, logIsLong: log.laterBytes > max(log.checkpointBytes, minLogBytes),
	}, nil
}

// end returns the number of changes that were committed while the compaction ran.
func (c *compaction) end(files []*disk.File) (arrived int64) {
	c.store.log.mu.Lock()
	if c.log.since != nil {
		arrived = c.log.since.Touched()
	}
	c.log.since = nil
	c.store.log.mu.Unlock()
	c.store.removeUncommitted(files)
	c.store.snapshots.unpin(c.base)
	return arrived
}

var errOvertaken = errors.New("the table was replaced or dropped while it was being compacted")

func (c *compaction) install(d *draft, compacted table.Layer) (err error) {
	if c.log.since == nil {
		return errOvertaken
	}
	id := c.relation.ID
	next := *d.version(id)
	before := next.layer.Files()
	next.layer, next.statistics = compacted.Merge(*c.log.since), new(statisticsCache)
	d.swapFiles(before, next.layer.Files())
	d.tables.set(id, &next)
	d.freesSpace = len(d.lost) > 0
	bytes := 1
	if !d.catalogWith(id).IsTemporary(c.relation) {
		deleteErr := d.deleteLayers(id, c.base.commit)
		bytes, err = d.putLayer(id, c.base.commit, c.base.version(id).nextRow, compacted)
		err = cmp.Or(deleteErr, err)
	}
	d.effects = append(d.effects, func() { c.log.checkpointBytes, c.log.laterBytes = bytes, c.log.laterBytes-c.logged })
	return err
}

// Vacuum merges all patches and deletes into some tables, or into every table if none is named, and sorts and
// indexes them. Space comes back as soon as no snapshot needs it. It blocks no transaction.
func (s *Store) Vacuum(ctx context.Context, tables ...types.OID) error {
	return s.compactAll(ctx, tables, table.Thorough)
}

// Checkpoint shortens the log, so that the next start is quick. Commits are durable without it.
func (s *Store) Checkpoint(ctx context.Context) error { return s.compactAll(ctx, nil, table.Idle) }

func (s *Store) compactAll(ctx context.Context, tables []types.OID, effort table.Effort) error {
	if len(tables) == 0 {
		for id := range s.snapshots.latest.Load().tables.all() {
			tables = append(tables, id)
		}
	}
	for _, id := range tables {
		// That is enough for the rows that a table has now, so writers cannot keep VACUUM from ending.
		const mostPasses = 2 * table.PlansPerTable
		for range mostPasses {
			done, err := s.compact(ctx, id, effort, true)
			if err != nil {
				return err
			}
			if !done.unfinished || effort != table.Thorough {
				break
			}
		}
	}
	// Like the records' own compaction, this can wait for room.
	if err := s.repack(ctx, vacuumWaste); err != nil && !pgerr.Is(err, pgerr.DiskFull) {
		return err
	}
	return s.compactRecords(ctx)
}

// compactRecords has Pebble give back the space of the records that were deleted.
func (s *Store) compactRecords(ctx context.Context) error {
	s.compacting.Lock()
	defer s.compacting.Unlock()
	if err := s.usable(); err != nil {
		return err
	}
	return s.records.Compact(ctx)
}
