package table

import (
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/record"
	"qserver/internal/storage/segment"
)

// Describe writes the layer into a record.
func (l Layer) Describe(w *record.Writer) error {
	describeSegments(w, l.rows)
	w.Count(len(l.patches))
	for _, id := range slices.Sorted(maps.Keys(l.patches)) {
		w.Int(int64(id))
		describeSegments(w, l.patches[id])
	}
	w.Bool(len(l.deleted) > 0)
	if len(l.deleted) == 0 {
		return nil
	}
	deleted := l.Deleted()
	deleted.RunOptimize()
	data, err := deleted.ToBytes()
	w.Bytes(data)
	return err
}

func describeSegments(w *record.Writer, segments []*segment.Segment) {
	w.Count(len(segments))
	for _, s := range segments {
		s.Describe(w)
	}
}

// Read reads what Describe wrote. open returns the file with an ID.
func Read(r *record.Reader, open func(id int64) *disk.File) Layer {
	readSegments := func() (segments []*segment.Segment) {
		for left := r.Items(); left > 0 && r.OK(); left-- {
			segments = append(segments, segment.Read(r, open))
		}
		return segments
	}
	l := Layer{rows: readSegments(), patches: map[catalog.ColumnID][]*segment.Segment{}}
	for range r.Items() {
		id := catalog.ColumnID(r.Int())
		l.patches[id] = readSegments()
	}
	if r.Bool() {
		deleted := roaring64.New()
		r.Require(deleted.UnmarshalBinary(r.Bytes()) == nil)
		l.deleted = append(l.deleted, newDeletion(deleted))
	}
	return l
}
