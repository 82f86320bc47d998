package vector_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/vectortest"
)

// forDomains runs a check many times on each domain.
func forDomains(t *testing.T, check func(t *testing.T, d vectortest.Domain, random *rand.Rand)) {
	for _, d := range vectortest.Domains() {
		t.Run(d.Name, func(t *testing.T) {
			for seed := uint64(0); seed < 200 && !t.Failed(); seed++ {
				check(t, d, rand.New(rand.NewPCG(seed, 0)))
			}
		})
	}
}

func draw(d vectortest.Domain, random *rand.Rand, rows int) (*vector.Vector, []types.Value) {
	values := d.Draw(random, rows)
	if rows > 0 && random.IntN(4) == 0 {
		constant := vector.New(d.Type)
		constant.SetConstant(values[0], rows)
		return constant, slices.Repeat(values[:1], rows)
	}
	return vectortest.InAnyForm(random, d.Type, values), values
}

func expect(t *testing.T, what string, v *vector.Vector, want []types.Value) {
	t.Helper()
	if got := vectortest.Values(v); !slices.Equal(got, want) {
		t.Errorf("%s gives %v, want %v", what, got, want)
	}
	if got := vectortest.Values(v.Flatten()); !slices.Equal(got, want) {
		t.Errorf("%s gives %v once flat, want %v", what, got, want)
	}
}

func TestCopiesKeepValues(t *testing.T) {
	forDomains(t, func(t *testing.T, d vectortest.Domain, random *rand.Rand) {
		appended := vector.New(d.Type)
		for range 2 {
			appended.Reset(0)
			var (
				parts []*vector.Vector
				want  []types.Value
			)
			for range 3 {
				part, values := draw(d, random, random.IntN(6))
				appended.Append(part)
				parts, want = append(parts, part), append(want, values...)
			}
			whole := vector.Concat(d.Type, parts)
			for _, part := range parts {
				clear(part.Heap)
			}
			expect(t, "Append", appended, want)
			expect(t, "Concat", whole, want)
		}
	})
}

func TestScatterAndSpread(t *testing.T) {
	forDomains(t, func(t *testing.T, d vectortest.Domain, random *rand.Rand) {
		even, evenValues := draw(d, random, 3)
		odd, oddValues := draw(d, random, 2)
		out := vector.New(d.Type)
		out.Reset(5)
		out.Scatter([]int32{0, 2, 4}, even)
		out.Scatter([]int32{1, 3}, odd)
		expect(t, "Scatter", out, []types.Value{evenValues[0], oddValues[0], evenValues[1], oddValues[1], evenValues[2]})
		out.Spread(odd, []int32{0, 2}, 4)
		expect(t, "Spread", out, []types.Value{oddValues[0], types.Null(), oddValues[1], types.Null()})
	})
}

func TestViewsOfViews(t *testing.T) {
	forDomains(t, func(t *testing.T, d vectortest.Domain, random *rand.Rand) {
		first, values := draw(d, random, 8)
		second, others := draw(d, random, 8)
		batch := &vector.Batch{Columns: []*vector.Vector{first, second}, Rows: 8}
		for range 4 {
			var picker vector.Picker
			if start := random.IntN(batch.Rows); random.IntN(3) == 0 {
				batch, values, others = picker.Slice(batch, start, batch.Rows), values[start:], others[start:]
				continue
			}
			rows := make([]int32, 1+random.IntN(12))
			for i := range rows {
				rows[i] = random.Int32N(int32(batch.Rows))
			}
			batch, values, others = picker.Pick(batch, rows), vector.Gather(new([]types.Value), values, rows), vector.Gather(new([]types.Value), others, rows)
			if random.IntN(3) == 0 {
				batch.Columns[random.IntN(2)].Flatten()
			}
		}
		expect(t, "the first view", batch.Columns[0], values)
		expect(t, "the second view", batch.Columns[1], others)
	})
}

// A kernel may write coefficients of scale 0 without saying so.
func TestAppendTakesUndeclaredScale(t *testing.T) {
	whole := vector.New(types.Numeric)
	whole.Reset(1)
	whole.Words[0] = 7
	v := vector.Of(types.Numeric, types.Value{Word: 150, High: 2})
	v.Append(whole)
	expect(t, "Append", v, []types.Value{{Word: 150, High: 2}, {Word: 7}})
}

func holds(t *types.Type, op types.CompareOp, a, b types.Value) bool {
	if a.Null || b.Null {
		return !op.Strict() && op.Holds(vector.Bit(a.Null != b.Null))
	}
	return op.Holds(t.Compare(a, b))
}

func TestComparisonsAgreeWithTypes(t *testing.T) {
	var comparer vector.Comparer
	forDomains(t, func(t *testing.T, d vectortest.Domain, random *rand.Rand) {
		labels := []int32{3, 5, 8, 13, 21}[:1+random.IntN(5)]
		left, a := draw(d, random, len(labels))
		right, b := draw(d, random, len(labels))
		for op := types.Equal; op <= types.NotDistinct; op++ {
			var want []int32
			for i, label := range labels {
				if holds(d.Type, op, a[i], b[i]) {
					want = append(want, label)
				}
			}
			if got := comparer.Select(op, left, right, labels, make([]int32, len(labels))); !slices.Equal(got, want) {
				t.Errorf("%v %v %v at %v, want %v", a, op, b, got, want)
			}
		}
	})
}

func TestEqualRowsHashAlike(t *testing.T) {
	forDomains(t, func(t *testing.T, d vectortest.Domain, random *rand.Rand) {
		rows := vector.AllRows(1 + random.IntN(6))
		left, a := draw(d, random, len(rows))
		right, b := draw(d, random, len(rows))
		leftHashes := new(vector.Hasher).Hash([]*vector.Vector{left.Flatten()}, rows)
		rightHashes := new(vector.Hasher).Hash([]*vector.Vector{right.Flatten()}, rows)
		differs := make([]bool, len(rows))
		vector.MarkDistinct(left, rows, right, rows, differs)
		for i := range rows {
			if want := holds(d.Type, types.Distinct, a[i], b[i]); differs[i] != want || (!want && leftHashes[i] != rightHashes[i]) {
				t.Errorf("%v and %v: distinct is %t, with hashes %x and %x", a[i], b[i], differs[i], leftHashes[i], rightHashes[i])
			}
		}
	})
}

func TestRowLists(t *testing.T) {
	yes, no, null := types.BoolValue(true), types.BoolValue(false), types.Null()
	labels, out := []int32{2, 4, 6, 8}, make([]int32, 4)
	v := vector.Of(types.Bool, yes, null, no, yes)
	for name, test := range map[string]struct {
		got  func() []int32
		want []int32
	}{
		"true":      {func() []int32 { return vector.SelectBool(v, true, labels, out) }, []int32{2, 8}},
		"false":     {func() []int32 { return vector.SelectBool(v, false, labels, out) }, []int32{6}},
		"null":      {func() []int32 { return vector.SelectNulls(v, true, labels, out) }, []int32{4}},
		"not null":  {func() []int32 { return vector.SelectNulls(v, false, labels, out) }, []int32{2, 6, 8}},
		"subtract":  {func() []int32 { return vector.Subtract(labels, []int32{2, 6}, out) }, []int32{4, 8}},
		"take none": {func() []int32 { return vector.Subtract(labels, nil, out) }, labels},
	} {
		if got := test.got(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
