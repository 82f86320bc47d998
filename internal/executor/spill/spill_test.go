package spill

import (
	"slices"
	"testing"

	"qserver/internal/executor/memory"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func TestListGivesBackEveryKindOfValue(t *testing.T) {
	null := types.Null()
	all := &vector.Batch{Rows: 3, Columns: []*vector.Vector{
		vector.Of(types.Int8, types.IntValue(-1), null, types.IntValue(7)),
		vector.Of(types.Text, types.TextValue("nine byte"), types.TextValue(""), null),
		vector.Of(types.Interval, null, types.Value{Word: 1, High: 2}, types.Value{Word: 3, High: 4}),
		vector.Of(types.Numeric, types.Value{Word: 150, High: 2}, null, types.Value{Word: 1, High: 2}),
		vector.Of(types.Numeric, types.Value{Word: 15, High: 1}, types.Value{High: types.NumericWide, Bytes: "digits"}, null),
	}}
	var (
		space  Space
		picker vector.Picker
	)
	list, views := space.NewList(&memory.Account{SpillPast: 1}), [][]int32{{0, 1, 2}, {2}, {1, 1, 0}}
	for _, rows := range views {
		if err := list.Add(picker.Pick(all, rows)); err != nil {
			t.Fatal(err)
		}
	}
	for _, rows := range views {
		batch, err := list.Shift()
		if err != nil || batch.Rows != len(rows) {
			t.Fatalf("got %v, %v for the rows %v", batch, err, rows)
		}
		for i, row := range rows {
			if got, want := batch.Row(i, nil), all.Row(int(row), nil); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
	if len(space.open) > 0 {
		t.Error("an empty list keeps its file")
	}
}

func TestDamageIsNoticed(t *testing.T) {
	var space Space
	defer space.Close()
	block, err := space.NewFile().Write(&vector.Batch{Rows: 1, Columns: []*vector.Vector{vector.Of(types.Int8, types.IntValue(1))}})
	if err == nil {
		err = block.scratch.Write([]byte{0xFF}, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := new(Reader).Read(block); !pgerr.Is(err, pgerr.DataCorrupted) {
		t.Errorf("got %v", err)
	}
}
