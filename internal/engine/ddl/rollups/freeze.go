package rollups

import (
	"math"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/planner/bind/rollup"
	"qserver/internal/storage"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/span"
	"qserver/internal/vector"
)

// FutureRows says what becomes of the rows of a dropped partition whose times are still to come.
type FutureRows int

const (
	// KeepFuture has them live on in their buckets, as older rows do.
	KeepFuture FutureRows = iota
	// DiscardFuture takes them for the work of a wrong clock, so that dropping them is a delete.
	DiscardFuture
)

// Freeze stores for good each bucket, of any roll-up, that overlaps some partitions. The caller then drops them in the
// same transaction. Roll-ups that are built on those need nothing, since what they read stays as it is.
// An empty bucket that has not begun is left open, since freezing it would only shut out the rows to come.
func Freeze(c *edit.Context, partitions []*catalog.Relation, future FutureRows) error {
	objects := c.Names.Catalog
	var leaves []*catalog.Relation
	for _, partition := range partitions {
		leaves = append(leaves, objects.Leaves(partition)...)
	}
	if err := holdStill(c, leaves); err != nil {
		return err
	}
	var views []*catalog.Relation
	times, latest := map[*catalog.Relation]span.Set{}, c.Storage.LatestCatalog()
	for _, leaf := range leaves {
		// One may have been created during the wait.
		if !slices.Equal(directlyOver(objects, leaf), directlyOver(latest, leaf)) {
			return c.Storage.Outdated()
		}
		if c.Storage.RowCount(leaf) == 0 {
			continue
		}
		for _, view := range directlyOver(objects, leaf) {
			held, err := timesToFreeze(c, view, leaf, future)
			if err != nil {
				return err
			}
			if !slices.Contains(views, view) {
				views = append(views, view)
			}
			times[view] = times[view].Union(held)
		}
	}
	for _, view := range views {
		if err := freezeTimes(c, view, times[view]); err != nil {
			return err
		}
	}
	return nil
}

// holdStill waits for the writers of some stored tables, keeps others out, and makes sure that the snapshot has all
// their rows. A row that the frozen buckets lacked would vanish from them.
func holdStill(c *edit.Context, leaves []*catalog.Relation) error {
	for _, leaf := range leaves {
		if err := c.Storage.LockTable(c.Ctx, leaf, lock.ShareRowExclusive, lock.Wait); err != nil {
			return err
		}
	}
	for _, leaf := range leaves {
		if err := c.Storage.RequireUnchanged(leaf); err != nil {
			return err
		}
	}
	return nil
}

// directlyOver returns the roll-ups whose source is a table above a partition.
func directlyOver(objects *catalog.Catalog, partition *catalog.Relation) (views []*catalog.Relation) {
	for above := objects.Parent(partition); above != nil; above = objects.Parent(above) {
		views = append(views, objects.RollupsOver(above)...)
	}
	return views
}

// rangeOf returns the times that a partition is for, if it or one above it has a range of a roll-up's time.
func rangeOf(objects *catalog.Catalog, view, partition *catalog.Relation) (_ span.Set, isRanged bool) {
	root := objects.RelationByID(view.Rollup.Table)
	for ; partition.ID != root.ID; partition = objects.Parent(partition) {
		parent := objects.Parent(partition)
		if partition.Bound.Default || !parent.IsRangedBy(root.Counterpart(view.Rollup.Time, parent)) {
			continue
		}
		low, high := int64(math.MinInt64), int64(math.MaxInt64)
		if from := partition.Bound.From[0]; from.Infinite == 0 {
			value, _ := types.CutPacked(string(from.Value))
			low = value.Word
		}
		if to := partition.Bound.To[0]; to.Infinite == 0 {
			value, _ := types.CutPacked(string(to.Value))
			high = max(value.Word, math.MinInt64+1) - 1
		}
		return span.Between(low, high), true
	}
	return span.Everything(), false
}

// timesIn returns the range of a stored partition, or else the times that its rows have.
func timesIn(c *edit.Context, view, leaf *catalog.Relation) (span.Set, error) {
	if times, isRanged := rangeOf(c.Names.Catalog, view, leaf); isRanged {
		return times, nil
	}
	return timesOfRows(c, view, leaf)
}

func timesOfRows(c *edit.Context, view, leaf *catalog.Relation) (span.Set, error) {
	root, found := c.Names.Catalog.RelationByID(view.Rollup.Table), span.Gatherer{Grain: view.Rollup.Grain}
	err := c.Storage.Table(leaf).GatherFrom(c.Ctx, 0, root.Counterpart(view.Rollup.Time, leaf), &found)
	return found.Set(), err
}

// timesToFreeze returns a partition's times up to now, and those later ones whose rows are to live on.
func timesToFreeze(c *edit.Context, view, leaf *catalog.Relation, future FutureRows) (span.Set, error) {
	times, err := timesIn(c, view, leaf)
	t := c.Names.Catalog.RelationByID(view.Rollup.Table).ColumnByID(view.Rollup.Time).Type.Base()
	if err != nil || t.IsInteger() {
		return times, err
	}
	ahead := times.Intersection(span.Between(nowAs(c, t)+1, math.MaxInt64))
	if ahead.IsEmpty() || future == DiscardFuture {
		return times.Without(ahead), nil
	}
	held, err := timesOfRows(c, view, leaf)
	return times.Without(ahead.Without(held)), err
}

// freezeTimes freezes the buckets that have some times of the source.
func freezeTimes(c *edit.Context, view *catalog.Relation, times span.Set) error {
	if err := c.Storage.TakeTurn(c.Ctx, view); err != nil {
		return err
	}
	d, err := define(c, view)
	if err != nil {
		return err
	}
	buckets, err := d.Scale(c.Kernels).Buckets(times)
	if err != nil {
		return err
	}
	frozen, _, err := frozenSoFar(c, view)
	added := buckets.Without(frozen)
	if err != nil || added.IsEmpty() {
		return err
	}
	if err := holdSource(c, view, d, added); err != nil {
		return err
	}
	if err := warnIfOpen(c, view, d, added); err != nil {
		return err
	}
	table, err := frozenTable(c, view)
	if err != nil {
		return err
	}
	query, err := d.Read(added)
	if err != nil {
		return err
	}
	err = c.Session.AsOwnerOf(view, func() error {
		_, err := c.Session.Write(dml.Into(query, table))
		return err
	})
	if err != nil {
		return err
	}
	if err := deleteStored(c, view, added); err != nil {
		return err
	}
	return markFrozen(c, view, d, added)
}

// warnIfOpen tells of freezing the bucket that new rows are going to. The job of retention never does that.
func warnIfOpen(c *edit.Context, view *catalog.Relation, d *rollup.Definition, buckets span.Set) error {
	open, err := bucketOfNow(c, d.Scale(c.Kernels))
	if err == nil && !open.Intersection(buckets).IsEmpty() {
		c.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.Warning,
			`the current bucket of roll-up "%s" is now frozen`, view.Name).
			WithDetail("Some of its rows are dropped, so those that come before it ends will not count in it.").
			WithHint("A retention policy keeps a partition until its buckets have ended."))
	}
	return err
}

// holdSource is holdStill for the partitions that can have rows of some buckets, such as the rest of a week.
func holdSource(c *edit.Context, view *catalog.Relation, d *rollup.Definition, buckets span.Set) error {
	objects := c.Names.Catalog
	root := objects.RelationByID(view.Rollup.Table)
	times, err := d.Ladder(c.Kernels).Times(buckets)
	if err != nil {
		return err
	}
	return holdStill(c, slices.DeleteFunc(objects.Leaves(root), func(leaf *catalog.Relation) bool {
		held, isRanged := rangeOf(objects, view, leaf)
		// Ingest goes on in a table that has no ranges of time. A row that comes meanwhile counts as late.
		return !isRanged || !times.Overlaps(held.Bounds())
	}))
}

// frozenSoFar counts the statement's own work too. It also returns the rows that list the spans.
func frozenSoFar(c *edit.Context, view *catalog.Relation) (span.Set, []int64, error) {
	table := c.Names.Catalog.FrozenBuckets(view.ID)
	if table == nil {
		return span.Set{}, nil, nil
	}
	rows, err := c.Storage.Current(table)
	if err != nil {
		return span.Set{}, nil, err
	}
	return storage.FrozenSpans(c.Ctx, rows, table)
}

// markFrozen lists some more buckets as frozen. It lists them all anew, so that years of days come to one span.
func markFrozen(c *edit.Context, view *catalog.Relation, d *rollup.Definition, added span.Set) error {
	table, err := frozenTable(c, view)
	if err != nil {
		return err
	}
	frozen, listing, err := frozenSoFar(c, view)
	if err != nil {
		return err
	}
	words := rollup.Words(d.BucketType())
	all := frozen.Union(added).Intersection(span.Between(words.Low, words.High))
	if all, err = d.Scale(c.Kernels).Bridged(all); err != nil {
		return err
	}
	if err := c.Storage.Delete(c.Ctx, table, listing); err != nil {
		return err
	}
	rows := &vector.Batch{Rows: len(all.Spans)}
	for _, column := range table.Columns {
		rows.Columns = append(rows.Columns, vector.New(column.Type))
	}
	count := len(view.Columns)
	for _, each := range all.Spans {
		for _, column := range rows.Columns[:count] {
			column.AppendValue(types.Null())
		}
		rows.Columns[count].AppendValue(types.IntValue(asValue(each.Low, d.BucketType())))
		rows.Columns[count+1].AppendValue(types.IntValue(asValue(each.High, d.BucketType())))
	}
	return c.Storage.Append(c.Ctx, table, rows)
}

// asValue returns a word, or the nearest infinity if the type has no such value, so that a dump can be read back.
func asValue(word int64, t *types.Type) int64 {
	switch words := rollup.Words(t); {
	case t.IsInteger(), t.Is(types.Date) && datetime.DateInRange(word), !t.Is(types.Date) && datetime.InRange(word):
		return word
	case word < 0:
		return words.Low
	default:
		return words.High
	}
}

// bucketOfNow returns the bucket that has the transaction's time, or none where times are integers.
func bucketOfNow(c *edit.Context, scale *rollup.Scale) (span.Set, error) {
	if scale.TimeType().IsInteger() {
		return span.Set{}, nil
	}
	now := nowAs(c, scale.TimeType())
	return scale.Buckets(span.Between(now, now))
}

// nowAs returns the transaction's time as a word of a date or time type.
func nowAs(c *edit.Context, t *types.Type) int64 {
	now := c.Kernels.Env.TransactionStart
	switch {
	case t.Is(types.Date):
		return datetime.DateOfTimestamp(c.Kernels.Env.TimeZone.Local(now))
	case t.Is(types.Timestamp):
		return c.Kernels.Env.TimeZone.Local(now)
	}
	return now
}

// IsInOpenBucket reports whether dropping a partition would freeze a bucket that has not ended yet, and so shut out
// the rest of its rows.
func IsInOpenBucket(c *edit.Context, partition *catalog.Relation) (bool, error) {
	for _, view := range directlyOver(c.Names.Catalog, partition) {
		d, err := define(c, view)
		if err != nil {
			return false, err
		}
		scale := d.Scale(c.Kernels)
		open, err := bucketOfNow(c, scale)
		if err != nil {
			return false, err
		}
		if open, err = scale.Times(open); err != nil {
			return false, err
		}
		for _, leaf := range c.Names.Catalog.Leaves(partition) {
			if times, err := timesIn(c, view, leaf); err != nil || !times.Intersection(open).IsEmpty() {
				return err == nil, err
			}
		}
	}
	return false, nil
}

// Expire removes for good the buckets of a roll-up that end at or before a word of the bucket's type. It first freezes
// those that are built on them, and keeps the ones that are part of such a bucket which has not ended yet.
func Expire(c *edit.Context, view *catalog.Relation, before int64) error {
	d, err := define(c, view)
	if err != nil {
		return err
	}
	expired, err := expiredBuckets(c, view, d, before)
	if err != nil || expired.IsEmpty() {
		return err
	}
	if err := c.Storage.TakeTurn(c.Ctx, view); err != nil {
		return err
	}
	for _, above := range c.Names.Catalog.RollupsOver(view) {
		if err := freezeTimes(c, above, expired); err != nil {
			return err
		}
	}
	if err := deleteStored(c, view, expired); err != nil {
		return err
	}
	if table := c.Names.Catalog.FrozenBuckets(view.ID); table != nil {
		bucket, through := table.FrozenColumns()
		isRow := filter.Predicate{Column: through.ID, Kind: filter.IsNull}
		if err := deleteWithin(c, table, bucket.ID, expired, isRow); err != nil {
			return err
		}
	}
	// A frozen bucket with no rows stays empty, whatever the source still has.
	return markFrozen(c, view, d, expired)
}

// expiredBuckets returns the span from the first bucket that may have rows to the last that is due.
func expiredBuckets(c *edit.Context, view *catalog.Relation, d *rollup.Definition, before int64) (span.Set, error) {
	due, err := d.Scale(c.Kernels).Ended(before)
	if err != nil {
		return due, err
	}
	for _, above := range c.Names.Catalog.RollupsOver(view) {
		built, err := define(c, above)
		if err != nil {
			return due, err
		}
		scale := built.Scale(c.Kernels)
		open, err := bucketOfNow(c, scale)
		if err != nil {
			return due, err
		}
		if open, err = scale.Times(open); err != nil {
			return due, err
		}
		if first, _ := open.Bounds(); !open.IsEmpty() {
			due = due.Without(span.Between(first, math.MaxInt64))
		}
	}
	first, err := firstBucket(c, view, d, due)
	return due.Intersection(span.Between(first, math.MaxInt64)), err
}

// firstBucket returns the first of some buckets that may have rows, or else the greatest word.
func firstBucket(c *edit.Context, view *catalog.Relation, d *rollup.Definition, among span.Set) (int64, error) {
	_, division, err := divide(c, view, d)
	if err != nil {
		return 0, err
	}
	first, _ := division.Computed.Intersection(among).Bounds()
	search := func(table *catalog.Relation, column catalog.ColumnID, more ...filter.Predicate) error {
		return eachWithin(c, table, column, among, more, func(buckets, _ []int64) error {
			first = min(first, slices.Min(buckets))
			return nil
		})
	}
	err = search(c.Names.Catalog.RelationByID(view.Rollup.Rows), view.Rollup.Bucket)
	if table := c.Names.Catalog.FrozenBuckets(view.ID); table != nil && err == nil {
		bucket, through := table.FrozenColumns()
		err = search(table, bucket.ID, filter.Predicate{Column: through.ID, Kind: filter.IsNull})
	}
	return first, err
}
