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
}

// DefaultLimits makes segments that load in parallel in little memory, and are cheap to rewrite.
var DefaultLimits = Limits{Rows: 128 << 10, Bytes: 32 << 20}

// DeservesFile reports whether so many rows and bytes are better kept in a file than in a record.
func (l Limits) DeservesFile(rows, bytes int) bool {
	return bytes > 0 && (rows >= l.Rows/16 || bytes >= l.Bytes/128)
}

func (l Limits) isUnsaved(s *segment.Segment) bool {
	size, inFiles := s.Size()
	return l.DeservesFile(s.Rows, size-inFiles)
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
