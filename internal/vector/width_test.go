package vector

import (
	"strings"
	"testing"

	"qserver/internal/types"
)

func TestCutterBoundsTheWidthOfViews(t *testing.T) {
	lengths := []int{0, BatchBytes / 3, 2 * BatchBytes}
	base := New(types.Text)
	for _, length := range lengths {
		base.AppendValue(types.TextValue(strings.Repeat("x", length)))
	}
	index, view := []int32{0, 1, 1, 1, 1, 2, 2, 0, 1}, New(types.Text)
	view.Pick(base, index)

	var cutter Cutter
	rows, pieces := 0, 0
	for piece := cutter.First(&Batch{Columns: []*Vector{view}, Rows: len(index)}); piece != nil; piece = cutter.Next() {
		if piece.Rows > 1 && piece.Width() > BatchBytes {
			t.Errorf("a piece of %d rows is %d bytes wide", piece.Rows, piece.Width())
		}
		for row := range piece.Rows {
			if got, want := len(piece.Columns[0].Value(row).Bytes), lengths[index[rows+row]]; got != want {
				t.Errorf("row %d has %d bytes, want %d", rows+row, got, want)
			}
		}
		rows, pieces = rows+piece.Rows, pieces+1
	}
	if rows != len(index) || pieces != 5 {
		t.Errorf("got %d rows in %d pieces, want %d in 5", rows, pieces, len(index))
	}
}

func TestTextIDFollowsTheStringAndNotItsMemory(t *testing.T) {
	base, view := Of(types.Text, types.TextValue("old")), New(types.Text)
	view.Pick(base, []int32{0})
	old := view.Flatten().TextID(0)
	if old != base.TextID(0) {
		t.Error("a view's string has another identity than its base's")
	}
	base.Reset(1)
	base.SetText(0, "new")
	if old == base.TextID(0) {
		t.Error("another string in the same memory has the same identity")
	}
}
