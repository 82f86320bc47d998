package storage

import (
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/table"
	"qserver/internal/types"
	"qserver/internal/types/span"
	"qserver/internal/vector"
)

// RollupChanges is what has become of a roll-up's table since its buckets were stored, in one snapshot.
//
// It comes from the roll-up's log, which is an ordinary table, so snapshots, savepoints and recovery need nothing more.
// The invariant is that a stored bucket is right unless the same snapshot shows one of these:
//
//  1. A row of the bucket whose ID has reached its table's mark. IDs ascend in the order of commits, and a
//     transaction's own rows are beyond them all, so an insert logs nothing. A table with no mark is all new.
//  2. An entry for a time in the bucket. Any other write appends those for the times that its rows had, and have.
//  3. An entry for the bucket itself, which a refresh left for the next.
//
// Writers only append, so they never conflict. A refresh deletes the entries that it saw, and moves the marks to its
// snapshot, in the transaction that stores the buckets. What commits meanwhile is left for the next.
type RollupChanges struct {
	// Times are of the table's column, and Buckets of the roll-up's. Frozen buckets are never computed again.
	Times, Buckets, Frozen span.Set

	log *rollupLog
}

// entryKind is the first of the catalog.LogColumns, and gives low and high their meaning.
type entryKind int64

const (
	// turnEntry is the one row that each refresh locks and updates.
	turnEntry entryKind = iota
	// markEntry has the ID of a stored table, and that of its first row which the stored buckets may lack.
	markEntry
	// timesEntry and bucketsEntry have a span. nullEntry stands for NULL, as a time and as a bucket.
	timesEntry
	bucketsEntry
	nullEntry
)

// logRows are entries on their way to a log.
type logRows struct{ kinds, lows, highs []int64 }

func (r *logRows) add(kind entryKind, low, high int64) {
	r.kinds, r.lows, r.highs = append(r.kinds, int64(kind)), append(r.lows, low), append(r.highs, high)
}

func (r *logRows) addSet(kind entryKind, set span.Set) {
	for _, each := range set.Spans {
		r.add(kind, each.Low, each.High)
	}
	if set.Null {
		r.add(nullEntry, 0, 0)
	}
}

func (r *logRows) batch() *vector.Batch {
	batch := vector.NewBatch([]*types.Type{types.Int2, types.Int8, types.Int8})
	batch.Reset(len(r.kinds))
	for i, words := range [...][]int64{r.kinds, r.lows, r.highs} {
		copy(batch.Columns[i].Words, words)
	}
	return batch
}

// rollupLog is a log as it was read.
type rollupLog struct {
	times, buckets []span.Span
	hasNull        bool
	// entries and turn are IDs of the log's own rows.
	entries []int64
	turn    int64
	marks   map[types.OID]mark
}

type mark struct{ entry, firstNew int64 }

func (s *Statement) readLog(ctx context.Context, log *catalog.Relation) (*rollupLog, error) {
	l := &rollupLog{marks: map[types.OID]mark{}}
	scan := s.view(log).Scan(ScanOptions{Columns: []catalog.ColumnID{1, 2, 3, catalog.RowIDColumn}})
	return l, scan.Each(ctx, func(rows *vector.Batch) error {
		columns := rows.Flatten().Columns
		for row := range rows.Rows {
			values, id := span.Span{Low: columns[1].Words[row], High: columns[2].Words[row]}, columns[3].Words[row]
			switch entryKind(columns[0].Words[row]) {
			case turnEntry:
				l.turn = id
				continue
			case markEntry:
				l.marks[types.OID(values.Low)] = mark{entry: id, firstNew: values.High}
				continue
			case timesEntry:
				l.times = append(l.times, values)
			case bucketsEntry:
				l.buckets = append(l.buckets, values)
			case nullEntry:
				l.hasNull = true
			}
			l.entries = append(l.entries, id)
		}
		return nil
	})
}

// sourceOf returns the table beneath a roll-up, and those that store its rows.
func (s *Statement) sourceOf(view *catalog.Relation) (root *catalog.Relation, leaves []*catalog.Relation) {
	root = s.catalog.RelationByID(view.Rollup.Table)
	return root, s.catalog.Leaves(root)
}

// logOf returns a roll-up's log, unless the snapshot is older than the roll-up.
func (s *Statement) logOf(ctx context.Context, view *catalog.Relation) (*rollupLog, error) {
	log := s.catalog.RelationByID(view.Rollup.Log)
	if log == nil {
		return nil, s.Outdated()
	}
	return s.readLog(ctx, log)
}

// HasRollupChanges reports whether a refresh would find work. It reads only the log.
func (s *Statement) HasRollupChanges(view *catalog.Relation) (bool, error) {
	log, err := s.logOf(context.Background(), view)
	if err != nil {
		return false, err
	}
	_, leaves := s.sourceOf(view)
	return len(log.entries) > 0 || slices.ContainsFunc(leaves, func(leaf *catalog.Relation) bool {
		return s.snapshot.version(leaf.ID).nextRow > max(log.marks[leaf.ID].firstNew, 1)
	}), nil
}

// RollupChanges returns those of a roll-up. Any goroutine may call it. Under Serializable it counts as reading all of
// the roll-up's table, while its stored buckets and its log never count: so no refresh fails anyone.
func (s *Statement) RollupChanges(ctx context.Context, view *catalog.Relation) (*RollupChanges, error) {
	log, err := s.logOf(ctx, view)
	if err != nil {
		return nil, err
	}
	root, leaves := s.sourceOf(view)
	s.NoteRead(root)
	added := span.Gatherer{Grain: view.Rollup.Grain}
	for _, leaf := range leaves {
		s.noteRead(leaf, (*table.Reads).AddAll)
		firstNew := max(log.marks[leaf.ID].firstNew, 1)
		if s.snapshot.version(leaf.ID).nextRow <= firstNew && s.start.tables.get(leaf.ID).appended == 0 {
			continue
		}
		if err := s.start.requireUpgraded(leaf, s.snapshot.version(leaf.ID)); err != nil {
			return nil, err
		}
		if err := s.view(leaf).GatherFrom(ctx, firstNew, root.Counterpart(view.Rollup.Time, leaf), &added); err != nil {
			return nil, err
		}
	}
	changes := &RollupChanges{
		Times:   span.Of(log.times, log.hasNull).Union(added.Set()).Joined(view.Rollup.Grain),
		Buckets: span.Of(log.buckets, false), log: log,
	}
	if frozen := s.catalog.FrozenBuckets(view.ID); frozen != nil {
		changes.Frozen, _, err = FrozenSpans(ctx, s.view(frozen), frozen)
	}
	return changes, err
}

// FrozenSpans returns the buckets that a table of frozen ones covers, and the IDs of the rows that say so.
// The NULL bucket is frozen if it has a row there.
func FrozenSpans(ctx context.Context, rows *View, frozen *catalog.Relation) (_ span.Set, ids []int64, _ error) {
	bucket, through := frozen.FrozenColumns()
	var spans []span.Span
	err := rows.Scan(ScanOptions{
		Columns: []catalog.ColumnID{bucket.ID, through.ID, catalog.RowIDColumn},
		Predicates: []filter.Predicate{
			{Column: through.ID, Kind: filter.IsNotNull}, {Column: bucket.ID, Kind: filter.IsNotNull},
		},
	}).Each(ctx, func(batch *vector.Batch) error {
		columns := batch.Flatten().Columns
		for row := range batch.Rows {
			spans = append(spans, span.Span{Low: columns[0].Words[row], High: columns[1].Words[row]})
		}
		ids = append(ids, columns[2].Words[:batch.Rows]...)
		return nil
	})
	if err != nil {
		return span.Set{}, nil, err
	}
	hasNull := false
	err = rows.Scan(ScanOptions{
		Predicates: []filter.Predicate{{Column: bucket.ID, Kind: filter.IsNull}},
	}).Each(ctx, func(*vector.Batch) error { hasNull = true; return nil })
	return span.Of(spans, hasNull), ids, err
}

// HasTurn reports whether the statement has taken a roll-up's turn.
func (s *Statement) HasTurn(view *catalog.Relation) bool { return slices.Contains(s.turns, view.ID) }

// TakeTurn keeps others from storing, freezing or removing a roll-up's buckets until the transaction ends. If one has
// done so since the snapshot, it fails as the update of a row would.
func (s *Statement) TakeTurn(ctx context.Context, view *catalog.Relation) error {
	if s.HasTurn(view) {
		return nil
	}
	log, err := s.logOf(ctx, view)
	if err != nil {
		return err
	}
	if log.turn == 0 {
		return pgerr.New(pgerr.DataCorrupted, `the log of roll-up "%s" is incomplete`, view.Name)
	}
	if err := s.LockTable(ctx, view, lock.RowExclusive, lock.Wait); err != nil {
		return err
	}
	same := &vector.Batch{Columns: []*vector.Vector{vector.Of(types.Int8, types.IntValue(0))}, Rows: 1}
	err = s.Update(ctx, s.catalog.RelationByID(view.Rollup.Log), []int64{log.turn}, []catalog.ColumnID{2}, same)
	if err == nil {
		s.turns = append(s.turns, view.ID)
	}
	return err
}

// ConsumeChanges takes some changes out of a roll-up's log, but for the buckets that are left. The caller has the
// roll-up's turn, and stores the others.
func (s *Statement) ConsumeChanges(
	ctx context.Context, view *catalog.Relation, changes *RollupChanges, left span.Set,
) error {
	var added logRows
	added.addSet(bucketsEntry, left)
	log := s.catalog.RelationByID(view.Rollup.Log)
	if err := s.Delete(ctx, log,
		slices.Concat(changes.log.entries, s.moveMarks(view, changes.log, &added))); err != nil {
		return err
	}
	return s.Append(ctx, log, added.batch())
}

// moveMarks adds the marks that differ in the snapshot, and returns the entries of those that no longer hold.
func (s *Statement) moveMarks(view *catalog.Relation, log *rollupLog, added *logRows) (outdated []int64) {
	_, leaves := s.sourceOf(view)
	holds := map[types.OID]bool{}
	for _, leaf := range leaves {
		next := s.snapshot.version(leaf.ID).nextRow
		holds[leaf.ID] = next == max(log.marks[leaf.ID].firstNew, 1)
		if !holds[leaf.ID] {
			added.add(markEntry, int64(leaf.ID), next)
		}
	}
	for id, each := range log.marks {
		if !holds[id] {
			outdated = append(outdated, each.entry)
		}
	}
	return outdated
}

// StartLog fills the log of a roll-up that the statement has put, with the buckets that it has not stored.
//
// Writers that were under way knew nothing of the log, so this waits for them, and keeps others out until the commit.
// It comes last, so that they need not wait while the buckets are computed.
func (s *Statement) StartLog(ctx context.Context, view, log *catalog.Relation, left span.Set) error {
	root, leaves := s.sourceOf(view)
	if err := s.LockTable(ctx, root, lock.Share, lock.Wait); err != nil {
		return err
	}
	for _, member := range s.LatestCatalog().Family(root)[1:] {
		if err := s.LockTable(ctx, member, lock.Share, lock.Wait); err != nil {
			return err
		}
	}
	remain, latest := map[types.OID]bool{}, s.tx.store.snapshots.latest.Load()
	for _, leaf := range s.LatestCatalog().Leaves(root) {
		remain[leaf.ID] = true
	}
	if slices.ContainsFunc(leaves, func(leaf *catalog.Relation) bool {
		return !remain[leaf.ID] || !latest.version(leaf.ID).onlyAddsTo(s.snapshot.version(leaf.ID))
	}) {
		left = span.Everything()
	}
	var added logRows
	added.add(turnEntry, 0, 0)
	added.addSet(bucketsEntry, left)
	s.moveMarks(view, &rollupLog{}, &added)
	return s.Append(ctx, log, added.batch())
}

// onlyAddsTo reports whether no row of an earlier version has been updated or deleted.
func (v *version) onlyAddsTo(earlier *version) bool {
	for last := earlier.history; last != v.history && earlier != absent; {
		last = last.next.Load()
		if last == nil || last.touched != untouched {
			return false
		}
	}
	return true
}

// SourceExtents returns the extents of the time column beneath a roll-up, from which the size of a refresh is judged.
func (s *Statement) SourceExtents(view *catalog.Relation) (extents []table.Extent) {
	root, leaves := s.sourceOf(view)
	for _, leaf := range leaves {
		extents = append(extents, s.view(leaf).Extents(root.Counterpart(view.Rollup.Time, leaf))...)
	}
	return extents
}
