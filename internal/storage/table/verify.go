package table

import (
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
)

// FileContents returns the files that the layer reads, each with what it must hold.
func (l Layer) FileContents() map[*disk.File]segment.FileContents {
	contents := map[*disk.File]segment.FileContents{}
	l.mapSegments(func(s *segment.Segment) *segment.Segment {
		s.AddContents(contents)
		return s
	})
	return contents
}
