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
func (f *liveFilter) keep(deletions []deletion, s *segment.Segment, rows segment.Selection, room []int32) segment.Selection {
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

func (f *liveFilter) markDead(d deletion, s *segment.Segment, rows segment.Selection) {
	f.deleted.Initialize(d.Bitmap)
	if f.deleted.AdvanceIfNeeded(uint64(s.First)); !f.hasNextUpTo(s.Last) {
		return
	}
	low, high := s.Span(rows)
	if f.deleted.AdvanceIfNeeded(uint64(low)); !f.hasNextUpTo(high) {
		return
	}
	switch {
	case usesPlacement(s, rows):
		placed := d.placements.In(s, func() (ids []int64) {
			for f.hasNextUpTo(high) {
				ids = append(ids, int64(f.deleted.Next()))
			}
			return ids
		})
		placed.Match(rows, func(index, _ int32) { f.mark(int(index), rows) })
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
