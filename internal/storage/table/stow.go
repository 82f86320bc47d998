package table

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
)

const (
	// MinFileBytes is the size from which a segment takes less memory in a file.
	MinFileBytes = 512
	// columnBytes is about what a column takes in memory beside its values.
	columnBytes = 256
)

func isWorthStowing(s *segment.Segment) bool {
	size, inFiles := s.Size()
	return size-inFiles >= MinFileBytes
}

// Stowable returns about how much memory a compaction and then Stowed would spare.
func (l Layer) Stowable() (bytes int) {
	for _, stack := range l.stacks() {
		inMemory := 0
		for _, s := range stack {
			size, inFiles := s.Size()
			if inMemory++; inFiles > 0 {
				inMemory = 0
			}
			if inMemory > 1 {
				bytes += columnBytes * len(s.ColumnIDs())
			}
			if inMemory > 1 || isWorthStowing(s) {
				bytes += size - inFiles
			}
		}
	}
	return bytes
}

func (l Layer) stacks() [][]*segment.Segment {
	stacks := [][]*segment.Segment{l.rows}
	for _, patches := range l.patches {
		stacks = append(stacks, patches)
	}
	return stacks
}

// Stowed returns the layer with its rows in files, but for segments that are too small to gain by it.
func (l Layer) Stowed(relation *catalog.Relation, save Saver) (_ Layer, err error) {
	l.rows = slices.Clone(l.rows)
	for i := 0; i < len(l.rows) && err == nil; i++ {
		if isWorthStowing(l.rows[i]) {
			l.rows[i], err = save(l.rows[i].WithIndexes(Keys(relation)))
		}
	}
	return l, err
}
