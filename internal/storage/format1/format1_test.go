package format1

import (
	"os"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/recordstore"
	"qserver/internal/types"
)

var typeOfRep = map[types.Rep]*types.Type{
	types.RepInt: types.Int8, types.RepFloat: types.Float8, types.RepNumeric: types.Numeric,
	types.RepInterval: types.Interval, types.RepBytes: types.Text,
}

// FuzzTable checks that any record is refused, or has segments that are refused or give a value for each row.
func FuzzTable(f *testing.F) {
	path := f.TempDir()
	if err := os.CopyFS(path, os.DirFS("../testdata/format1")); err != nil {
		f.Fatal(err)
	}
	folder, err := disk.OpenReadOnly(vfs.Default, path)
	if err != nil {
		f.Fatal(err)
	}
	defer folder.Close()
	records, err := recordstore.Verify(folder)
	if err != nil {
		f.Fatal(err)
	}
	defer records.Close()
	err = records.EachIn([]byte("t"), []byte("u"), func(_, value []byte) error {
		f.Add([]byte(string(value)))
		return new(Table).Add(value)
	})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var table Table
		if table.Add(data) != nil {
			return
		}
		for _, s := range table.Segments {
			if ids, err := s.IDs(folder); err == nil && (len(ids) != s.Rows || ids[0] < s.First || ids[s.Rows-1] > s.Last) {
				t.Fatalf("got IDs %v from %d to %d", ids, s.First, s.Last)
			}
			relation := new(catalog.Relation)
			for _, c := range s.columns {
				relation.Columns = append(relation.Columns, &catalog.Column{ID: c.id, Type: typeOfRep[c.rep]})
			}
			_, values, err := s.Values(folder, relation)
			for i := 0; err == nil && i < len(values.Columns); i++ {
				for row := range s.Rows {
					values.Columns[i].Value(row)
				}
			}
		}
	})
}
