package segment

import (
	"slices"
	"sync"
	"sync/atomic"

	"qserver/internal/catalog"
	"qserver/internal/storage/cache"
	"qserver/internal/storage/record"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// numbering is what is derived from a segment's gaps. Every copy of the segment that has those gaps shares it, even
// a renumbered one, so it counts IDs from First.
type numbering struct {
	shuffled bool
	// serial stands for the numbering where a pointer would keep it from being collected.
	serial uint64
	// few has the offsets of a small segment that was made in memory. Commits make too many to enter each in the cache.
	few     []int64
	offsets cache.Slot[[]int64]
	inverse cache.Slot[inverse]
}

const fewRows = 256

var numberings atomic.Uint64

func newNumbering(shuffled bool) *numbering {
	return &numbering{shuffled: shuffled, serial: numberings.Add(1)}
}

// inverse leads from the IDs of a shuffled segment to its positions.
type inverse struct {
	// positions has a position, or -1, for each offset from First. If most offsets have no row,
	// it has only the rows' positions, in the order of their offsets.
	positions []int32
	offsets   []int64
}

func (s *Segment) withIDs(ids []int64) *Segment {
	changed, shuffled := *s, !slices.IsSorted(ids)
	changed.First, changed.Last, changed.gaps, changed.numbering = ids[0], ids[len(ids)-1], nil, nil
	if changed.placements = new(Placements); shuffled {
		changed.First, changed.Last = slices.Min(ids), slices.Max(ids)
	} else if changed.Last-changed.First < int64(len(ids)) {
		return &changed
	}
	gaps := vector.New(types.Int8)
	gaps.Reset(len(ids))
	for i, id := range ids {
		gaps.Words[i] = id - changed.First - int64(i)
	}
	changed.gaps, changed.numbering = encodeColumn(catalog.RowIDColumn, gaps), newNumbering(shuffled)
	if !shuffled && len(ids) <= fewRows {
		changed.numbering.few = make([]int64, len(ids))
		for i, id := range ids {
			changed.numbering.few[i] = id - changed.First
		}
	}
	return &changed
}

// Renumbered returns the segment with shift added to each row ID that is from or greater.
func (s *Segment) Renumbered(from, shift int64) *Segment {
	switch {
	case s.Last < from:
		return s
	case s.First >= from:
		shifted := *s
		shifted.First, shifted.Last, shifted.placements = s.First+shift, s.Last+shift, new(Placements)
		return &shifted
	}
	ids := s.AppendIDs(nil, s.All())
	for i, id := range ids {
		if id >= from {
			ids[i] += shift
		}
	}
	return s.withIDs(ids)
}

// IsShuffled reports whether the rows are out of the order of their IDs.
func (s *Segment) IsShuffled() bool { return s.numbering != nil && s.numbering.shuffled }

// ID returns the ID of the row at a position.
func (s *Segment) ID(row int) int64 {
	switch {
	case s.gaps == nil:
		return s.First + int64(row)
	case s.IsShuffled():
		var room [1]int64
		return s.AppendIDs(room[:0], Selection{Start: row, End: row + 1})[0]
	}
	return s.First + s.offsets()[row]
}

var gapDecoders = sync.Pool{New: func() any { return NewDecoder(types.Int8) }}

// AppendIDs appends the IDs of some rows.
func (s *Segment) AppendIDs(ids []int64, rows Selection) []int64 {
	ids = slices.Grow(ids, rows.Len())
	added := ids[len(ids):][:rows.Len()]
	if s.gaps == nil {
		clear(added)
	} else {
		decoder := gapDecoders.Get().(*Decoder)
		for start := 0; start < len(added); start += BlockRows {
			part := rows.Slice(start, min(start+BlockRows, len(added)))
			copy(added[start:], decoder.Read(s.gaps, part).Flatten().Words)
		}
		decoder.Reset(0)
		gapDecoders.Put(decoder)
	}
	for i := range added {
		added[i] += s.First + int64(rows.At(i))
	}
	return ids[:len(ids)+len(added)]
}

// offsets returns each row's ID less First, for a segment with gaps that is not shuffled.
func (s *Segment) offsets() []int64 {
	if s.numbering.few != nil {
		return s.numbering.few
	}
	return *s.numbering.offsets.Get(func() (*[]int64, int) { return new(s.readOffsets()), 8 * s.Rows })
}

func (s *Segment) readOffsets() []int64 {
	offsets := s.AppendIDs(nil, s.All())
	for i := range offsets {
		offsets[i] -= s.First
	}
	return offsets
}

// Search returns the position of the first row whose ID is at least id, or Rows. The segment is not shuffled.
func (s *Segment) Search(id int64) int {
	switch {
	case id <= s.First:
		return 0
	case id > s.Last:
		return s.Rows
	case s.gaps == nil:
		return int(id - s.First)
	}
	row, _ := slices.BinarySearch(s.offsets(), id-s.First)
	return row
}

// Between selects the rows whose IDs are from low to high. The segment is not shuffled.
func (s *Segment) Between(low, high int64) Selection {
	return Selection{Start: s.Search(low), End: s.Search(high + 1)}
}

// Span returns IDs between which those of some rows lie.
func (s *Segment) Span(rows Selection) (low, high int64) {
	if s.IsShuffled() || rows.End-rows.Start == s.Rows {
		return s.First, s.Last
	}
	return s.ID(rows.Start), s.ID(rows.End - 1)
}

// Position returns the position of the row with an ID, if the segment has one.
func (s *Segment) Position(id int64) (row int, found bool) {
	switch {
	case id < s.First || id > s.Last:
		return 0, false
	case s.gaps == nil:
		return int(id - s.First), true
	case s.IsShuffled():
		return s.inverse().position(id - s.First)
	}
	return slices.BinarySearch(s.offsets(), id-s.First)
}

func (s *Segment) inverse() *inverse {
	return s.numbering.inverse.Get(func() (*inverse, int) {
		x := s.invert()
		return x, 4*len(x.positions) + 8*len(x.offsets)
	})
}

func (s *Segment) invert() *inverse {
	// A table of every offset is then no larger than the lists that are searched.
	if span := s.Last - s.First + 1; span <= 3*int64(s.Rows) {
		positions := slices.Repeat([]int32{-1}, int(span))
		var ids []int64
		for start := 0; start < s.Rows; start += BlockRows {
			ids = s.AppendIDs(ids[:0], Selection{Start: start, End: min(start+BlockRows, s.Rows)})
			for i, id := range ids {
				positions[id-s.First] = int32(start + i)
			}
		}
		return &inverse{positions: positions}
	}
	offsets := s.readOffsets()
	positions := OrderOf(offsets)
	return &inverse{positions: positions, offsets: vector.Gather(new([]int64), offsets, positions)}
}

func (x *inverse) position(offset int64) (row int, found bool) {
	if x.offsets == nil {
		return int(x.positions[offset]), x.positions[offset] >= 0
	}
	if i, found := slices.BinarySearch(x.offsets, offset); found {
		return int(x.positions[i]), true
	}
	return 0, false
}

// InIDOrder returns some ascending positions of a shuffled segment in the order of their rows' IDs.
// The caller must not change the result.
func (s *Segment) InIDOrder(positions []int32) []int32 {
	if len(positions) == 0 {
		return nil
	}
	if 8*len(positions) < s.Rows {
		return vector.Gather(new([]int32), positions, OrderOf(s.AppendIDs(nil, Listed(positions))))
	}
	if all := s.inverse().positions; len(positions) == len(all) {
		return all
	}
	wanted, ordered := make([]bool, s.Rows), make([]int32, 0, len(positions))
	for _, row := range positions {
		wanted[row] = true
	}
	for _, row := range s.inverse().positions {
		if row >= 0 && wanted[row] {
			ordered = append(ordered, row)
		}
	}
	return ordered
}

// OrderOf returns the indexes of some words in ascending order of the word, and then of the index.
func OrderOf(words []int64) []int32 {
	key := vector.New(types.Int8)
	key.Borrow(words, nil)
	return SortOrder([]*vector.Vector{key})
}

// describeRows writes the number, IDs and order of the rows.
func (s *Segment) describeRows(w *record.Writer) {
	w.Int(s.First)
	w.Int(s.Last - s.First)
	w.Bool(s.IsShuffled())
	w.Count(len(s.clusterKey))
	for _, id := range s.clusterKey {
		w.Int(int64(id))
	}
	w.Count(s.Rows)
}

// readRows reads what describeRows wrote. If the segment has gaps, it leaves a column in their place.
func (s *Segment) readRows(r *record.Reader) {
	s.First, s.placements = r.Int(), new(Placements)
	span, shuffled := r.Int(), r.Bool()
	for range r.Items() {
		s.clusterKey = append(s.clusterKey, catalog.ColumnID(r.Int()))
	}
	s.Last, s.Rows = s.First+span, r.Count(MaxRows)
	r.Require(s.Rows > 0 && span >= int64(s.Rows-1))
	if shuffled || span >= int64(s.Rows) {
		s.gaps, s.numbering = new(Column), newNumbering(shuffled)
	}
}
