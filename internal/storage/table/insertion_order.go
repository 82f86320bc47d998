package table

import (
	"math/bits"
	"slices"

	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// unshuffler gives a Reader the rows of shuffled segments in the order of their IDs.
//
// The first reader to reach such a segment filters all of it, as any scan would, and lists the rows that pass by ID.
// The morsels of the segment then count rows of that list. Each is read by position, in runs as long as its
// neighbouring IDs make them, and only the decoded values are put in order.
type unshuffler struct {
	// segment is the one whose list is in arrivals.
	segment  *segment.Segment
	arrivals []int32
	// unread are the positions that the morsel has left in the segment, and chunkRows how many are read at once.
	unread    []int32
	chunkRows int
	// chunk has some rows in the order of position, and ranks those of them that are left, in the order of ID.
	chunk  vector.Batch
	ranks  []int32
	picker vector.Picker
}

func (u *unshuffler) stop() { u.unread, u.ranks = nil, nil }

// nextUnshuffled returns the next rows if they are of a shuffled segment, and otherwise nil.
func (r *Reader) nextUnshuffled() *vector.Batch {
	if r.unshuffled == nil {
		r.unshuffled = &unshuffler{chunk: vector.Batch{Columns: make([]*vector.Vector, len(r.columns))}}
	}
	u := r.unshuffled
	for len(u.ranks) == 0 {
		switch {
		case len(u.unread) > 0:
			u.readChunk(r.columns)
		case r.next == r.end || !r.scan.parts[r.next.part].IsShuffled():
			return nil
		default:
			u.advance(r)
		}
	}
	ranks := u.ranks[:min(len(u.ranks), r.scan.options.BatchRows)]
	u.ranks = u.ranks[len(ranks):]
	batch := u.picker.Pick(&u.chunk, ranks)
	// As from any scan, only strings come as views, for the sake of their dictionaries.
	for _, column := range batch.Columns {
		if column.Type.Rep != types.RepBytes {
			column.Flatten()
		}
	}
	return batch
}

// advance moves a reader past its morsel's part of a shuffled segment, which becomes unread.
func (u *unshuffler) advance(r *Reader) {
	if s := r.scan.parts[r.next.part].Segment; s != u.segment {
		u.arrivals = *r.scan.arrivals[r.next.part].Get(func() (*[]int32, int) {
			arrivals := s.InIDOrder(r.passing(s))
			return &arrivals, 4 * len(arrivals)
		})
		u.segment, u.chunkRows = s, chunkRows(s, r.columns)
	}
	start, end := r.next.row, u.segment.Rows
	if r.end.part == r.next.part {
		end, r.next = r.end.row, r.end
	} else {
		r.next = place{part: r.next.part + 1}
	}
	u.unread = u.arrivals[min(start, len(u.arrivals)):min(end, len(u.arrivals))]
}

// passing returns the positions of the rows of one segment that the scan gives.
func (r *Reader) passing(rows *segment.Segment) (positions []int32) {
	layer, options := r.scan.view.layer, r.scan.options
	layer.rows, options.Columns, options.InsertionOrder = []*segment.Segment{rows}, nil, false
	scan := NewView(r.scan.view.relation, layer).planScan(options)
	reader, room := scan.NewReader(), make([]int32, vector.BatchRows)
	for morsel := range scan.Morsels() {
		reader.Start(morsel)
		for batch := reader.nextBatch(); batch != nil; batch = reader.nextBatch() {
			positions = append(positions, reader.passed.Slice(reader.given-batch.Rows, reader.given).List(room)...)
		}
	}
	r.filter.blocks.Read += reader.filter.blocks.Read
	r.filter.blocks.Skipped += reader.filter.blocks.Skipped
	return positions
}

// chunkRows returns the number of a segment's rows that take a few megabytes once some columns are decoded.
func chunkRows(s *segment.Segment, columns []*columnReader) int {
	const chunkBytes = 4 * vector.BatchBytes
	bytes := 1
	for _, column := range columns {
		bytes += 8 + (s.Column(column.column.ID).Width(s.All())+column.patchedWidth(s, s.All()))/s.Rows
	}
	return max(chunkBytes/bytes, 1)
}

func (u *unshuffler) readChunk(columns []*columnReader) {
	count := min(len(u.unread), u.chunkRows)
	rows, ranks := sortPositions(u.unread[:count])
	if ranks == nil {
		ranks = vector.AllRows(count)
	}
	u.unread, u.ranks, u.chunk.Rows = u.unread[count:], ranks, count
	for i, column := range columns {
		u.chunk.Columns[i] = column.read(u.segment, rows)
	}
}

// sortPositions selects the rows at some distinct positions. Unless those ascend, ranks has each one's index in rows.
func sortPositions(positions []int32) (rows segment.Selection, ranks []int32) {
	if slices.IsSorted(positions) {
		return segment.Listed(positions), nil
	}
	sorted, ranks := make([]int32, len(positions)), make([]int32, len(positions))
	low, high := slices.Min(positions), slices.Max(positions)
	if words := int(high-low)/64 + 1; words < 8*len(positions) {
		rankByBitmap(positions, low, words, ranks)
		for i, rank := range ranks {
			sorted[rank] = positions[i]
		}
		return segment.Listed(sorted), ranks
	}
	copy(sorted, positions)
	slices.Sort(sorted)
	for i, row := range positions {
		rank, _ := slices.BinarySearch(sorted, row)
		ranks[i] = int32(rank)
	}
	return segment.Listed(sorted), ranks
}

// rankByBitmap counts, for each of some distinct positions, those that are less. A bitmap from low holds them.
func rankByBitmap(positions []int32, low int32, words int, ranks []int32) {
	bitmap, before := make([]uint64, words), make([]int32, words)
	for _, row := range positions {
		bitmap[(row-low)>>6] |= 1 << ((row - low) & 63)
	}
	for i, word := range bitmap[:words-1] {
		before[i+1] = before[i] + int32(bits.OnesCount64(word))
	}
	for i, row := range positions {
		word, lower := (row-low)>>6, uint64(1)<<((row-low)&63)-1
		ranks[i] = before[word] + int32(bits.OnesCount64(bitmap[word]&lower))
	}
}
