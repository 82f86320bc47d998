package segment

import (
	"slices"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func counted(first, rows int) []*vector.Vector {
	v := vector.New(types.Int8)
	for row := range rows {
		v.AppendValue(types.IntValue(int64(first + row)))
	}
	return []*vector.Vector{v}
}

func TestMergedFilterPassesWhatItCoversAndLittleElse(t *testing.T) {
	const segments, rows = 40, 500
	key := []*catalog.Column{{ID: 1, Type: types.Int8}}
	var merged MergedFilter
	var indexes []*Index
	for number := range segments {
		values := &vector.Batch{Rows: rows, Columns: counted(number*rows, rows)}
		indexes = append(indexes, New(1, []catalog.ColumnID{1}, values).Index(key))
		if merged.Expect(indexes, 1); merged.Covers(indexes[number]) {
			t.Fatalf("index %d was taken in for the sake of one key", number)
		}
		merged.Expect(indexes, rows)
	}
	if slices.ContainsFunc(indexes, func(index *Index) bool { return !merged.Covers(index) }) {
		t.Fatal("an index is not covered")
	}
	if passed := merged.Pass(Hash(counted(0, segments*rows))); len(passed) != segments*rows {
		t.Errorf("%d of %d present keys passed", len(passed), segments*rows)
	}
	if passed := merged.Pass(Hash(counted(segments*rows, 10_000))); len(passed) > 300 {
		t.Errorf("%d of 10000 absent keys passed", len(passed))
	}
}
