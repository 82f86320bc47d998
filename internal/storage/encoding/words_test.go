package encoding

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// shape is a kind of data, with the encoding that a full block
// of it must use and the most bits that a value may then take.
type shape struct {
	name   string
	floats bool
	uses   Kind
	bits   float64
	value  func(r *rand.Rand, i int, last int64) int64
}

func word(f float64) int64 { return int64(math.Float64bits(f)) }

var oddWords = []int64{
	0, 1, -1, math.MinInt64, math.MaxInt64, math.MinInt64 + 1,
	word(math.Inf(1)), word(math.Inf(-1)), word(math.NaN()), 0x7ff0000000000001, -0x0007000000000abc,
	word(math.MaxFloat64), word(-math.MaxFloat64), word(1 << 51), word(-(1 << 53)),
}

const second = 1_000_000

var shapes = []shape{
	{"constant", false, Constant, 0.1, func(*rand.Rand, int, int64) int64 { return math.MinInt64 }},
	{"serial", false, Sequence, 0.1, func(_ *rand.Rand, i int, _ int64) int64 {
		return math.MaxInt64 - 3000 + 7*int64(i)
	}},
	{"uniform", false, Packed, 10.1, func(r *rand.Rand, _ int, _ int64) int64 { return r.Int64N(1000) - 500 }},
	{"multiples", false, Packed, 6.1, func(r *rand.Rand, _ int, _ int64) int64 {
		return 86400 * second * r.Int64N(50)
	}},
	{"random", false, Packed, 64.1, func(r *rand.Rand, _ int, _ int64) int64 { return int64(r.Uint64()) }},
	{"outliers", false, Packed, 6.5, func(r *rand.Rand, i int, _ int64) int64 {
		return r.Int64N(12) + int64(bit(i%100 == 7))*r.Int64N(1<<40)
	}},
	{"times of series", false, Delta, 4, func(r *rand.Rand, i int, _ int64) int64 {
		return 8e14 + (int64(i%500)*60+r.Int64N(3))*second
	}},
	{"counter", false, Delta, 5.5, func(r *rand.Rand, _ int, last int64) int64 { return last + 1000 + r.Int64N(16) }},
	{"precise times", false, Delta, 12, func(r *rand.Rand, _ int, last int64) int64 {
		return last + 60*second + r.Int64N(1000)
	}},
	{"orders of lines", false, Packed, 11.1, func(r *rand.Rand, _ int, last int64) int64 {
		return last + int64(bit(r.IntN(4) == 0)*(1+r.IntN(5)))
	}},
	{"devices", false, Runs, 0.2, func(_ *rand.Rand, i int, _ int64) int64 { return int64(i / 500 * (i / 500) * 977) }},
	{"statuses", false, Dictionary, 2.2, func(r *rand.Rand, _ int, _ int64) int64 {
		return []int64{200, 404, 1 << 40, -7}[r.IntN(4)]
	}},
	{"extremes", true, Dictionary, 5, func(r *rand.Rand, _ int, _ int64) int64 {
		return oddWords[r.IntN(len(oddWords))]
	}},
	{"noisy decimals", true, Decimal, 12.2, func(r *rand.Rand, _ int, _ int64) int64 {
		return word(float64(r.IntN(4000)-1000) / 100)
	}},
	{"smooth decimals", true, Delta, 3, func(r *rand.Rand, _ int, last int64) int64 {
		return word((math.Round(math.Float64frombits(uint64(last))*10) + float64(r.IntN(3))) / 10)
	}},
	{"float4 decimals", true, Decimal, 12.2, func(r *rand.Rand, _ int, _ int64) int64 {
		return word(float64(float32(float64(r.IntN(4000)) / 10)))
	}},
	{"decimals and others", true, Decimal, 13, func(r *rand.Rand, i int, _ int64) int64 {
		if i%100 == 3 {
			return oddWords[r.IntN(len(oddWords))]
		}
		return word(float64(r.IntN(1000)) / 1000)
	}},
	{"signed float4", true, Folded, 30, func(r *rand.Rand, _ int, _ int64) int64 {
		return word(float64(float32(r.NormFloat64())))
	}},
	{"full precision", true, Packed, 56.1, func(r *rand.Rand, _ int, _ int64) int64 {
		return word(1 + 100*r.Float64())
	}},
}

func (s shape) values(r *rand.Rand, count int) []int64 {
	values, last := make([]int64, count), int64(0)
	for i := range values {
		values[i] = s.value(r, i, last)
		last = values[i]
	}
	return values
}

func encodeWords(values []int64, floats bool) (Words, Kinds) {
	e := NewEncoder()
	if floats {
		e.Floats(values)
	} else {
		e.Integers(values)
	}
	used := e.Used
	return e.Finish(), used
}

// someRows returns a range or a list, dense or sparse, of a block that is not the column's first.
func someRows(r *rand.Rand, count int) Rows {
	const origin = 3 * BlockRows
	start, end := 0, count
	if r.IntN(3) > 0 {
		start = r.IntN(count)
		end = start + 1 + r.IntN(count-start)>>r.IntN(8)
	}
	rows := Rows{Start: origin + start, End: origin + end}
	share := []float64{0, 0, 0.002, 0.05, 0.5, 0.98}[r.IntN(6)]
	for row := rows.Start; share > 0 && row < rows.End; row++ {
		if row == rows.Start || row == rows.End-1 || r.Float64() < share {
			rows.Rows = append(rows.Rows, int32(row))
		}
	}
	return rows
}

func (r Rows) list() []int32 {
	list := slices.Clone(r.Rows)
	for row := r.Start; r.Rows == nil && row < r.End; row++ {
		list = append(list, int32(row))
	}
	return list
}

func valuesAt[T any](values []T, rows Rows) (picked []T) {
	for _, row := range rows.list() {
		picked = append(picked, values[row&rowMask])
	}
	return picked
}

func checkKept(t *testing.T, got []int32, rows Rows, passes func(row int32) bool) {
	t.Helper()
	want := slices.DeleteFunc(rows.list(), func(row int32) bool { return !passes(row & rowMask) })
	if !slices.Equal(got, want) {
		t.Fatalf("of %v kept %v, want %v", rows, got, want)
	}
}

// checkWords compares reads and filters of the encoded values with those of the values themselves.
func checkWords(t *testing.T, r *rand.Rand, values []int64, floats bool) {
	t.Helper()
	block, _ := encodeWords(values, floats)
	for range 6 {
		rows := someRows(r, len(values))
		got, room := make([]int64, rows.len()), make([]int32, rows.len())
		if block.Read(got, rows); !slices.Equal(got, valuesAt(values, rows)) {
			t.Fatalf("rows %v are %v, want %v", rows, got, valuesAt(values, rows))
		}
		a, b := values[r.IntN(len(values))]+r.Int64N(3)-1, values[r.IntN(len(values))]+r.Int64N(3)-1
		if floats {
			x, y := math.Float64frombits(uint64(a)), math.Float64frombits(uint64(b))
			if kept, ok := block.KeepFloatsBetween(min(x, y), max(x, y), rows, room); ok && !math.IsNaN(min(x, y)) {
				checkKept(t, kept, rows, func(row int32) bool {
					f := math.Float64frombits(uint64(values[row]))
					return min(x, y) <= f && f <= max(x, y)
				})
			}
			continue
		}
		block.ReadNarrow(room, rows)
		if !slices.EqualFunc(room, got, func(narrow int32, wide int64) bool { return narrow == int32(wide) }) {
			t.Fatalf("rows %v are narrowly %v, want %v", rows, room, got)
		}
		checkKept(t, block.KeepBetween(min(a, b), max(a, b), rows, room), rows, func(row int32) bool {
			return min(a, b) <= values[row] && values[row] <= max(a, b)
		})
	}
}

// onEachProcessor runs a test with the vector loops, if there are any, and with the plain ones.
func onEachProcessor(t *testing.T, test func(*testing.T, *rand.Rand)) {
	defer func(had bool) { hasAVX2 = had }(hasAVX2)
	t.Run("native", func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	hasAVX2 = false
	t.Run("portable", func(t *testing.T) { test(t, rand.New(rand.NewPCG(3, 4))) })
}

func TestEachShapeGetsItsEncoding(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, s := range shapes {
		block, used := encodeWords(s.values(r, BlockRows), s.floats)
		if bits := 8 * float64(len(block)) / BlockRows; !used.Has(s.uses) || bits > s.bits ||
			(s.uses == Packed && Kind(block[0]) != Packed) {
			t.Errorf("%s takes %.2f bits as %v, want at most %v as %v", s.name, bits, used.Names(), s.bits, s.uses)
		}
	}
}

func TestWordsRoundTrip(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		for range 40 {
			for _, s := range shapes {
				values := s.values(r, BlockRows-r.IntN(2)*r.IntN(BlockRows))
				for range r.IntN(2) * r.IntN(4) {
					values[r.IntN(len(values))] = oddWords[r.IntN(len(oddWords))]
				}
				checkWords(t, r, values, s.floats)
			}
		}
	})
}

func TestEachWidthAndStep(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		for width := range 65 {
			for _, step := range []uint64{1, 10, 1 << 31, 1<<32 + 5, r.Uint64()} {
				values, base := make([]int64, 1+r.IntN(300)), oddWords[r.IntN(len(oddWords))]
				for i := range values {
					values[i] = base + int64(r.Uint64()>>(64-width)*step)
				}
				checkWords(t, r, values, false)
			}
		}
	})
}

func TestKeepMarked(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	marks := []uint8{0, 1, 1, 0, 1}
	for range 50 {
		values := make([]int64, 1+r.IntN(BlockRows))
		for i := range values {
			values[i] = r.Int64N(int64(len(marks)))
		}
		block, _ := encodeWords(values, false)
		rows := someRows(r, len(values))
		kept := block.KeepMarked(marks, rows, make([]int32, rows.len()))
		checkKept(t, kept, rows, func(row int32) bool { return marks[values[row]] == 1 })
	}
}

func encodeFlags(r *rand.Rand, count int) (Flags, []bool) {
	flags, changes := make([]bool, count), 2<<r.IntN(10)
	for i := 1; i < count; i++ {
		flags[i] = flags[i-1] != (r.IntN(changes) == 0)
	}
	flags[r.IntN(count)] = true
	e := NewEncoder()
	e.Flags(flags)
	return e.Finish(), flags
}

func TestFlagsRoundTrip(t *testing.T) {
	r, seen := rand.New(rand.NewPCG(1, 2)), map[Kind]bool{}
	for range 500 {
		block, flags := encodeFlags(r, 1+r.IntN(BlockRows))
		rows, wanted := someRows(r, len(flags)), r.IntN(2) == 0
		got := make([]bool, rows.len())
		if block.Read(got, rows); !slices.Equal(got, valuesAt(flags, rows)) {
			t.Fatalf("rows %v are %v, want %v", rows, got, valuesAt(flags, rows))
		}
		kept := block.Keep(wanted, rows, make([]int32, rows.len()))
		checkKept(t, kept, rows, func(row int32) bool { return flags[row] == wanted })
		seen[Kind(block[0])] = true
	}
	if !seen[FlagBits] || !seen[FlagRuns] {
		t.Errorf("only %v were tried", seen)
	}
}

func BenchmarkWords(b *testing.B) {
	for _, s := range shapes {
		values := s.values(rand.New(rand.NewPCG(1, 2)), BlockRows)
		block, _ := encodeWords(values, s.floats)
		dst := make([]int64, BlockRows)
		b.Run(s.name+"/encode block", func(b *testing.B) {
			for b.Loop() {
				encodeWords(values, s.floats)
			}
		})
		b.Run(s.name+"/read block", func(b *testing.B) {
			for b.Loop() {
				block.Read(dst, Rows{End: BlockRows})
			}
		})
		b.Run(s.name+"/read one", func(b *testing.B) {
			for row := 0; b.Loop(); row = (row + 777) & rowMask {
				block.Read(dst, Rows{Start: row, End: row + 1})
			}
		})
	}
}
