package rollups

import (
	"cmp"
	"math"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/planner/bind/rollup"
	"qserver/internal/storage"
	"qserver/internal/storage/filter"
	"qserver/internal/types/span"
	"qserver/internal/vector"
)

// pieceRows is about how many rows of the table one piece of a refresh reads.
const pieceRows = 4 << 20

// Refresh stores all the buckets of a roll-up that have changed.
func Refresh(c *edit.Context, view *catalog.Relation) error {
	_, err := refresh(c, view, math.MaxInt64)
	return err
}

// RefreshPiece stores the earliest of the buckets that have changed, and reports whether it has left others.
// A job commits each piece, so that it holds its snapshot briefly and a stop loses little.
func RefreshPiece(c *edit.Context, view *catalog.Relation) (more bool, err error) {
	more, err = refresh(c, view, pieceRows)
	if pgerr.Is(err, pgerr.LockNotAvailable) && !c.Storage.HasTurn(view) {
		// A client is refreshing or altering it, for longer than a job waits. Nothing is lost by coming back later.
		return false, nil
	}
	return more, err
}

func refresh(c *edit.Context, view *catalog.Relation, mostRows int64) (more bool, err error) {
	switch err := c.Storage.TakeTurn(c.Ctx, view); {
	case pgerr.Is(err, pgerr.SerializationFailure):
		// Another has refreshed it since the transaction's snapshot. No answer depends on this one.
		return false, nil
	case err != nil:
		return false, err
	}
	d, err := define(c, view)
	if err != nil {
		return false, err
	}
	changes, division, err := divide(c, view, d)
	if err != nil {
		return false, err
	}
	piece, err := firstPiece(c, view, d.Ladder(c.Kernels), division.Computed, mostRows)
	if err != nil {
		return false, err
	}
	left := division.Computed.Without(piece)
	if err := deleteStored(c, view, division.Changed.Without(left)); err != nil {
		return false, err
	}
	if _, err := store(c, view, d, piece); err != nil {
		return false, err
	}
	return !left.IsEmpty(), c.Storage.ConsumeChanges(c.Ctx, view, changes, left)
}

func divide(
	c *edit.Context, view *catalog.Relation, d *rollup.Definition,
) (*storage.RollupChanges, *rollup.Division, error) {
	changes, err := c.Storage.RollupChanges(c.Ctx, view)
	if err != nil {
		return nil, nil, err
	}
	division, err := d.Ladder(c.Kernels).Divide(
		rollup.Changes{Times: changes.Times, Buckets: changes.Buckets, Frozen: changes.Frozen})
	return changes, division, err
}

// firstPiece returns the earliest of some buckets, up to the end of the segments that have so many rows.
// Where every segment spans all times, that is all of them: smaller pieces would each read the whole table.
func firstPiece(
	c *edit.Context, view *catalog.Relation, ladder rollup.Ladder, buckets span.Set, mostRows int64,
) (span.Set, error) {
	if mostRows == math.MaxInt64 {
		return buckets, nil
	}
	times, err := ladder.Times(buckets)
	if err != nil {
		return buckets, err
	}
	extents := slices.DeleteFunc(c.Storage.SourceExtents(view), func(each storage.Extent) bool {
		return !times.Overlaps(each.Low, each.High)
	})
	slices.SortFunc(extents, func(a, b storage.Extent) int { return cmp.Compare(a.High, b.High) })
	for _, each := range extents[:max(len(extents)-1, 0)] {
		if mostRows -= int64(each.Rows); mostRows > 0 {
			continue
		}
		reached, err := ladder.Buckets(span.Between(each.High, each.High))
		_, last := reached.Bounds()
		if piece := buckets.Intersection(span.Between(math.MinInt64, last)); err != nil || !piece.IsEmpty() {
			return piece, err
		}
	}
	return buckets, nil
}

// store computes some buckets, and adds them to those that are stored.
func store(c *edit.Context, view *catalog.Relation, d *rollup.Definition, buckets span.Set) (int64, error) {
	if buckets.IsEmpty() {
		return 0, nil
	}
	query, err := d.Compute(buckets)
	if err != nil {
		return 0, err
	}
	return c.Session.Write(dml.Into(query, c.Names.Catalog.RelationByID(view.Rollup.Rows)))
}

func deleteStored(c *edit.Context, view *catalog.Relation, buckets span.Set) error {
	return deleteWithin(c, c.Names.Catalog.RelationByID(view.Rollup.Rows), view.Rollup.Bucket, buckets)
}

// deleteWithin deletes the rows of the snapshot that have a column in a set, and pass some more predicates.
func deleteWithin(
	c *edit.Context, table *catalog.Relation, column catalog.ColumnID, set span.Set, more ...filter.Predicate,
) error {
	return eachWithin(c, table, column, set, more, func(_, ids []int64) error {
		return c.Storage.Delete(c.Ctx, table, ids)
	})
}

// eachWithin visits that column, and the IDs, of the rows that deleteWithin would delete.
func eachWithin(
	c *edit.Context, table *catalog.Relation, column catalog.ColumnID, set span.Set, more []filter.Predicate,
	visit func(words, ids []int64) error,
) error {
	for _, predicates := range filter.Within(column, set) {
		options := storage.ScanOptions{
			Columns: []catalog.ColumnID{column, catalog.RowIDColumn}, Predicates: append(predicates, more...),
		}
		if err := c.Storage.Table(table).Scan(options).Each(c.Ctx, func(rows *vector.Batch) error {
			columns := rows.Flatten().Columns
			return visit(columns[0].Words[:rows.Rows], columns[1].Words[:rows.Rows])
		}); err != nil {
			return err
		}
	}
	return nil
}
