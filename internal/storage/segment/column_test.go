package segment

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"qserver/internal/storage/filter"
	"qserver/internal/storage/record"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func numeric(word, scale int64) types.Value { return types.Value{Word: word, High: scale} }

// columnShapes have something for each form of a column and each part of a block.
var columnShapes = []struct {
	name  string
	t     *types.Type
	value func(r *rand.Rand, row int) types.Value
}{
	{"one integer", types.Int8, func(*rand.Rand, int) types.Value { return types.Value{Word: 7} }},
	{"one for each block", types.Int8, func(_ *rand.Rand, row int) types.Value {
		return types.Value{Word: int64(row / BlockRows)}
	}},
	{"integers", types.Int8, func(r *rand.Rand, row int) types.Value {
		return types.Value{Word: int64(row) + r.Int64N(3)}
	}},
	{"decimals", types.Float8, func(r *rand.Rand, _ int) types.Value {
		return types.FloatValue(float64(r.IntN(200)-100) / 10)
	}},
	{"odd floats", types.Float8, func(r *rand.Rand, _ int) types.Value {
		odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0, r.Float64()}
		return types.FloatValue(odd[r.IntN(len(odd))])
	}},
	{"money", types.Numeric, func(r *rand.Rand, _ int) types.Value { return numeric(r.Int64N(1e5), 2) }},
	{"mixed scales", types.Numeric, func(r *rand.Rand, _ int) types.Value {
		return numeric(r.Int64N(100), r.Int64N(3))
	}},
	{"wide numerics", types.Numeric, func(r *rand.Rand, _ int) types.Value {
		texts := []string{"NaN", "1.5", fmt.Sprint(r.Uint64(), "123456789.5")}
		value, _ := types.Numeric.ParseText(texts[r.IntN(len(texts))], nil)
		return value
	}},
	{"days", types.Interval, func(r *rand.Rand, _ int) types.Value { return types.Value{High: r.Int64N(9)} }},
	{"hours", types.Interval, func(r *rand.Rand, _ int) types.Value {
		return types.Value{Word: 36e8 * r.Int64N(9), High: 1}
	}},
	{"states", types.Text, func(r *rand.Rand, _ int) types.Value {
		return types.TextValue([]string{"", "on", "off"}[r.IntN(3)])
	}},
	{"names", types.Text, func(r *rand.Rand, _ int) types.Value {
		return types.TextValue(fmt.Sprint("device-", r.IntN(1e6)))
	}},
	{"documents", types.Text, func(r *rand.Rand, _ int) types.Value {
		return types.TextValue(fmt.Sprint(r.IntN(1e6), strings.Repeat(" is well within its limits", 7)))
	}},
}

// eachColumn checks each shape with several lengths and patterns
// of NULLs, as it is made, from a record and from a file.
func eachColumn(t *testing.T, check func(t *testing.T, r *rand.Rand, c *Column, values *vector.Vector)) {
	for _, shape := range columnShapes {
		t.Run(shape.name, func(t *testing.T) {
			r, folder := rand.New(rand.NewPCG(1, 2)), newFolder(t)
			for _, rows := range []int{1, 100, 4*BlockRows + 5} {
				for _, isNull := range []func(row int) bool{
					func(int) bool { return false },
					func(int) bool { return true },
					func(row int) bool { return row/BlockRows == 1 || (row < BlockRows && r.IntN(5) == 0) },
				} {
					values := vector.New(shape.t)
					for row := range rows {
						if isNull(row) {
							values.AppendValue(types.Null())
						} else {
							values.AppendValue(shape.value(r, row))
						}
					}
					var w record.Writer
					c := encodeColumn(1, values)
					c.compressed().describe(&w)
					reader := record.NewReader(w.Data)
					read := readColumn(reader, rows, nil)
					if reader.Err() != nil {
						t.Fatal(reader.Err())
					}
					check(t, r, c, values)
					check(t, r, read, values)
					check(t, r, saved(t, folder, c, func([]byte) {}), values)
				}
			}
		})
	}
}

func randomSelection(r *rand.Rand, within Selection) Selection {
	start := within.Start + r.IntN(within.Len())
	rows, gap := Selection{Start: start, End: start + 1 + r.IntN(within.End-start)}, []int{0, 2, 30, 1500}[r.IntN(4)]
	if gap == 0 {
		return rows
	}
	for row := rows.Start; row < rows.End; row += 1 + r.IntN(gap) {
		rows.Rows = append(rows.Rows, int32(row))
	}
	return Listed(rows.Rows)
}

func TestColumnsGiveBackTheirValues(t *testing.T) {
	eachColumn(t, func(t *testing.T, r *rand.Rand, c *Column, values *vector.Vector) {
		decoder, searcher := NewDecoder(values.Type), NewDecoder(values.Type)
		first := searcher.Value(c, 0)
		// A block that is read again may come from the cache.
		last := c.block(max(c.blockCount()-2, 0))
		for _, rows := range []Selection{
			c.all(), last, last, last, randomSelection(r, last),
			randomSelection(r, c.all()), randomSelection(r, c.all()),
		} {
			got := decoder.Read(c, rows)
			for i := range rows.Len() {
				if want := values.Value(rows.At(i)); got.Value(i) != want {
					t.Fatalf("row %d is %v, want %v", rows.At(i), got.Value(i), want)
				}
			}
			for i := range min(rows.Len(), 200) {
				if got, want := searcher.Value(c, rows.At(i)), values.Value(rows.At(i)); got != want {
					t.Fatalf("row %d alone is %v, want %v", rows.At(i), got, want)
				}
			}
			width := c.Width(Selection{Start: rows.Start, End: rows.End})
			if c.rep == types.RepBytes && width < got.Width() {
				t.Fatalf("rows %v have the width %d, want at least %d", rows, width, got.Width())
			}
		}
		if first != values.Value(0) {
			t.Errorf("after other reads the first value is %v, want %v", first, values.Value(0))
		}
	})
}

func TestConditionsOnEncodedColumns(t *testing.T) {
	kinds := []filter.Kind{filter.Compare, filter.Compare, filter.Compare, filter.IsNull, filter.IsNotNull}
	ops := []types.CompareOp{types.Equal, types.NotEqual, types.Less, types.LessOrEqual, types.Greater}
	eachColumn(t, func(t *testing.T, r *rand.Rand, c *Column, values *vector.Vector) {
		for range 20 {
			var predicates []*filter.Predicate
			for range 1 + r.IntN(2) {
				predicates = append(predicates, &filter.Predicate{
					Kind: kinds[r.IntN(len(kinds))], Op: ops[r.IntN(len(ops))], Value: values.Value(r.IntN(c.rows)),
				})
			}
			condition := NewCondition(values.Type, predicates)
			rows := randomSelection(r, c.block(r.IntN(c.blockCount())))
			want := slices.DeleteFunc(slices.Clone(rows.List(make([]int32, BlockRows))), func(row int32) bool {
				return !condition.Passes(values.Value(int(row)))
			})
			room := make([]int32, rows.Len())
			if got := condition.Keep(c, rows, room).List(room); !slices.Equal(got, want) {
				t.Fatalf("%+v keeps %v, want %v", *predicates[0], got, want)
			}
		}
	})
}
