package segment

import (
	"slices"
	"sync"

	"qserver/internal/storage/cache"
)

// Placement is where the rows of a patch, or some deleted rows, lie in a shuffled segment.
type Placement struct {
	// Positions ascend. Sources has, for each, the index of its row's ID among those that were placed.
	Positions, Sources []int32
}

// Between returns the part of the placement from the first of some rows to the last.
func (p *Placement) Between(rows Selection) Placement {
	start, _ := slices.BinarySearch(p.Positions, int32(rows.Start))
	count, _ := slices.BinarySearch(p.Positions[start:], int32(rows.End))
	return Placement{p.Positions[start:][:count], p.Sources[start:][:count]}
}

// Match calls found for each of some rows that is placed, with its index among them and its source.
func (p *Placement) Match(rows Selection, found func(index, source int32)) {
	within := p.Between(rows)
	if rows.Rows == nil {
		for i, row := range within.Positions {
			found(row-int32(rows.Start), within.Sources[i])
		}
		return
	}
	// Each side skips ahead to the other, so the cost follows the shorter.
	for index, i := 0, 0; index < len(rows.Rows) && i < len(within.Positions); {
		switch row, placed := rows.Rows[index], within.Positions[i]; {
		case row < placed:
			index += skipTo(rows.Rows[index:], placed)
		case placed < row:
			i += skipTo(within.Positions[i:], row)
		default:
			found(int32(index), within.Sources[i])
			index, i = index+1, i+1
		}
	}
}

// skipTo returns the number of ascending rows that are less than a target, as the first is.
// It is quick if they are few.
func skipTo(rows []int32, target int32) int {
	end := 1
	for end < len(rows) && rows[end] < target {
		end *= 2
	}
	skipped, _ := slices.BinarySearch(rows[end/2:min(end, len(rows))], target)
	return end/2 + skipped
}

// Placements belongs to one set of row IDs that never changes, and caches its Placement in each shuffled segment.
// With those, a scan pays for each changed row, and nothing for the others. The zero value is ready.
type Placements struct {
	mu    sync.Mutex
	slots map[placedIn]*cache.Slot[Placement]
}

// placedIn identifies the IDs of a shuffled segment.
type placedIn struct {
	numbering uint64
	first     int64
}

// In returns the placement in a shuffled segment. ids lists those of the set that are in the segment's range.
func (p *Placements) In(s *Segment, ids func() []int64) *Placement {
	return p.slot(placedIn{s.numbering.serial, s.First}).Get(func() (*Placement, int) {
		placed := s.place(ids())
		return placed, 8 * len(placed.Positions)
	})
}

// PlacedIn returns where a patch's rows lie in a shuffled segment. The sources count from the first in its range.
func (s *Segment) PlacedIn(rows *Segment) *Placement {
	return s.placements.In(rows, func() []int64 { return s.AppendIDs(nil, s.Between(rows.First, rows.Last)) })
}

func (p *Placements) slot(key placedIn) *cache.Slot[Placement] {
	p.mu.Lock()
	defer p.mu.Unlock()
	slot := p.slots[key]
	if slot == nil {
		if slot = new(cache.Slot[Placement]); p.slots == nil {
			p.slots = map[placedIn]*cache.Slot[Placement]{}
		}
		p.slots[key] = slot
	}
	return slot
}

func (s *Segment) place(ids []int64) *Placement {
	if len(ids) == 0 {
		return new(Placement)
	}
	inverse := s.inverse()
	positions, sources := make([]int64, 0, len(ids)), make([]int32, 0, len(ids))
	for i, id := range ids {
		if row, found := inverse.position(id - s.First); found {
			positions, sources = append(positions, int64(row)), append(sources, int32(i))
		}
	}
	placed := &Placement{Positions: make([]int32, len(positions)), Sources: OrderOf(positions)}
	for i, source := range placed.Sources {
		placed.Positions[i], placed.Sources[i] = int32(positions[source]), sources[source]
	}
	return placed
}
