package table

import (
	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// deletion is the IDs of some deleted rows. It never changes.
type deletion struct {
	*roaring64.Bitmap
	placements *segment.Placements
}

func newDeletion(ids *roaring64.Bitmap) deletion { return deletion{ids, new(segment.Placements)} }

// liveFilter takes the deleted rows out of selections. It serves one goroutine, and its zero value is ready.
type liveFilter struct {
	deleted roaring64.IntIterator64
	// dead is empty until a deleted row is found, and then has a mark for each row of the selection.
	dead []bool
	ids  []int64
}

// keep returns those of some rows that no deletion has. room has space for all of them, and may be their own list.
func (f *liveFilter) keep(
	deletions []deletion, s *segment.Segment, rows segment.Selection, room []int32,
) segment.Selection {
	if len(deletions) == 0 || rows.Len() == 0 {
		return rows
	}
	f.dead, f.ids = f.dead[:0], f.ids[:0]
	for _, d := range deletions {
		f.markDead(d, s, rows)
	}
	if len(f.dead) == 0 {
		return rows
	}
	kept := 0
	for i, row := range rows.List(room) {
		room[kept] = row
		kept += vector.Bit(!f.dead[i])
	}
	return rows.Narrowed(room[:kept])
}

// mayDrop reports whether keep may leave out any of a range of rows. It costs nothing for each row.
func (f *liveFilter) mayDrop(deletions []deletion, s *segment.Segment, rows segment.Selection) bool {
	for _, d := range deletions {
		if _, found := f.seek(d, s, rows); !found {
			continue
		}
		if rows.Len() == s.Rows || !usesPlacement(s, rows) || len(f.placement(d, s).Between(rows).Positions) > 0 {
			return true
		}
	}
	return false
}

// seek moves to the first deleted ID that may be that of one of some rows, and returns the last that may.
func (f *liveFilter) seek(d deletion, s *segment.Segment, rows segment.Selection) (high int64, found bool) {
	f.deleted.Initialize(d.Bitmap)
	if f.deleted.AdvanceIfNeeded(uint64(s.First)); !f.hasNextUpTo(s.Last) {
		return 0, false
	}
	low, high := s.Span(rows)
	f.deleted.AdvanceIfNeeded(uint64(low))
	return high, f.hasNextUpTo(high)
}

// placement follows a seek in a shuffled segment.
func (f *liveFilter) placement(d deletion, s *segment.Segment) *segment.Placement {
	return d.placements.In(s, func() (ids []int64) {
		for f.hasNextUpTo(s.Last) {
			ids = append(ids, int64(f.deleted.Next()))
		}
		return ids
	})
}

func (f *liveFilter) markDead(d deletion, s *segment.Segment, rows segment.Selection) {
	high, found := f.seek(d, s, rows)
	switch {
	case !found:
	case usesPlacement(s, rows):
		f.placement(d, s).Match(rows, func(index, _ int32) { f.mark(int(index), rows) })
	case s.IsShuffled():
		for index, id := range f.idsOf(s, rows) {
			if d.Contains(uint64(id)) {
				f.mark(index, rows)
			}
		}
	case rows.Rows != nil:
		for index, id := range f.idsOf(s, rows) {
			if f.deleted.AdvanceIfNeeded(uint64(id)); f.hasNextUpTo(id) {
				f.mark(index, rows)
			}
		}
	default:
		for f.hasNextUpTo(high) {
			if row, found := s.Position(int64(f.deleted.Next())); found {
				f.mark(row-rows.Start, rows)
			}
		}
	}
}

func (f *liveFilter) hasNextUpTo(id int64) bool {
	return f.deleted.HasNext() && f.deleted.PeekNext() <= uint64(id)
}

func (f *liveFilter) idsOf(s *segment.Segment, rows segment.Selection) []int64 {
	if len(f.ids) == 0 {
		f.ids = s.AppendIDs(f.ids, rows)
	}
	return f.ids
}

func (f *liveFilter) mark(index int, rows segment.Selection) {
	if len(f.dead) == 0 {
		f.dead = vector.Sized(&f.dead, rows.Len())
		clear(f.dead)
	}
	f.dead[index] = true
}
