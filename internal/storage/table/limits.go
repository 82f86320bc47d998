package table

import (
	"maps"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
)

// Limits says how large segments are.
type Limits struct {
	// Rows and Bytes end a segment, whichever comes first.
	Rows, Bytes int
	// Memory, unless it is 0, is about the most that sorting a segment may take.
	Memory int
	// Reserve, unless it is 0, is what compaction may write on a full disk.
	Reserve int
	// SparesMemory has Spilled save all but the tiniest segments, which are still merged in memory.
	SparesMemory bool
}

// DefaultLimits makes segments that load in parallel in little memory, and are cheap to rewrite.
var DefaultLimits = Limits{Rows: 128 << 10, Bytes: 32 << 20}

// bulk is the size of some rows. stored is what they take in files, and bytes no less than their strings once decoded.
type bulk struct{ rows, stored, bytes int }

func (b bulk) plus(other bulk) bulk {
	return bulk{b.rows + other.rows, b.stored + other.stored, b.bytes + other.bytes}
}

func (b bulk) scaled(times, over int) bulk {
	return bulk{b.rows * times / over, b.stored * times / over, b.bytes * times / over}
}

func (b bulk) fits(most bulk) bool {
	return b.rows <= most.rows && b.stored <= most.stored && b.bytes <= most.bytes
}

func (b bulk) isUnder(most bulk) bool { return b.plus(bulk{1, 1, 1}).fits(most) }

// capacity returns the size up to which compaction merges segments.
//
// A clustered one has more rows, so that each of thousands of series has a long run in it. It takes less of the disk,
// since it gives back the space of deleted rows only when all the others fit in the reserve.
func (l Limits) capacity(clustered bool) bulk {
	if !clustered {
		return bulk{rows: l.Rows, stored: l.Bytes, bytes: l.Bytes}
	}
	most := bulk{rows: min(8*l.Rows, segment.MaxRows), stored: l.Bytes / 2, bytes: 2 * l.Bytes}
	if l.Reserve > 0 {
		most.stored = min(most.stored, l.Reserve)
	}
	if l.Memory > 0 {
		const sortBytesPerRow = 96
		most.rows = min(most.rows, max(l.Memory/sortBytesPerRow, l.Rows))
		most.bytes = min(most.bytes, max(l.Memory/2, l.Bytes))
	}
	return most
}

// DeservesFile reports whether so many rows and bytes are better kept in a file than in a record.
func (l Limits) DeservesFile(rows, bytes int) bool {
	return bytes > 0 && (rows >= l.Rows/16 || bytes >= l.Bytes/128)
}

func (l Limits) isUnsaved(s *segment.Segment) bool {
	size, inFiles := s.Size()
	return l.DeservesFile(s.Rows, size-inFiles) || (l.SparesMemory && size-inFiles >= 4*MinFileBytes)
}

// Saver moves the parts of a segment that are in memory to a file.
type Saver func(*segment.Segment) (*segment.Segment, error)

// Spilled returns the layer with its newest pieces saved, if merging has made them large.
// It keeps a long transaction of small statements from holding all that it wrote in memory.
func (l Layer) Spilled(limits Limits, relation *catalog.Relation, save Saver) (_ Layer, err error) {
	spill := func(stack []*segment.Segment, keys [][]*catalog.Column) []*segment.Segment {
		top := len(stack) - 1
		if err != nil || top < 0 || len(stack[top].Files()) > 0 || !limits.isUnsaved(stack[top]) {
			return stack
		}
		stack = slices.Clone(stack)
		stack[top], err = save(stack[top].WithIndexes(keys))
		return stack
	}
	l.rows, l.patches = spill(l.rows, Keys(relation)), maps.Clone(l.patches)
	for id, patches := range l.patches {
		l.patches[id] = spill(patches, nil)
	}
	return l, err
}
