package table

import (
	"bytes"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/record"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func describe(t testing.TB, layer Layer) []byte {
	var w record.Writer
	if err := layer.Describe(&w); err != nil {
		t.Fatal(err)
	}
	return w.Data
}

// FuzzRead checks that any record is refused, or reads as a layer whose own record reads back the same.
func FuzzRead(f *testing.F) {
	folder, err := disk.Open(vfs.NewMem(), "data")
	if err == nil {
		err = folder.Prepare()
	}
	if err != nil {
		f.Fatal(err)
	}
	columns := []catalog.ColumnID{1}
	values := &vector.Batch{Rows: 2, Columns: []*vector.Vector{vector.Of(types.Text, types.TextValue("a"), types.Null())}}
	saved, _, err := segment.New(1, columns, values).Save(folder)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(describe(f, Appending(saved).Merge(Assigning(NewPatch([]int64{9, 1}, columns, values))).Merge(Deleting(roaring64.BitmapOf(2)))))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := record.NewReader(data)
		layer := Read(r, func(id int64) *disk.File { return &disk.File{ID: id} })
		if r.Err() != nil {
			return
		}
		written := describe(t, layer)
		r = record.NewReader(written)
		if again := Read(r, func(id int64) *disk.File { return &disk.File{ID: id} }); r.Err() != nil || !bytes.Equal(describe(t, again), written) {
			t.Fatalf("the record does not read back: %v", r.Err())
		}
	})
}
