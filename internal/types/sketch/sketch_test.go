package sketch

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomFloat(r *rand.Rand) float64 {
	if odd := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.MaxFloat64}; r.IntN(20) == 0 {
		return odd[r.IntN(len(odd))]
	}
	return r.NormFloat64() * math.Pow(10, float64(r.IntN(9)-4))
}

func TestQuantilesAreWithinOnePercentHoweverMerged(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var whole, merged Quantiles
		parts, values := make([]Quantiles, 1+r.IntN(5)), make([]float64, 1+r.IntN(2000))
		for i := range values {
			values[i] = randomFloat(r)
			whole.Add(values[i])
			parts[r.IntN(len(parts))].Add(values[i])
		}
		for i := range parts {
			if err := merged.Merge(&parts[i]); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(whole.Append(nil), merged.Append(nil)) {
			t.Fatal("the merged sketch differs from that of all the values")
		}
		if err := merged.Decode(string(whole.Append(nil))); err != nil {
			t.Fatal(err)
		}
		slices.Sort(values)
		for _, fraction := range []float64{0, 1, r.Float64(), r.Float64(), r.Float64()} {
			want := values[max(int(math.Ceil(fraction*float64(len(values))))-1, 0)]
			if got := merged.At(fraction); got != want && !(math.Abs(got-want) <= math.Abs(want)/100) {
				t.Fatalf("at %v: got %v, want %v", fraction, got, want)
			}
		}
	}
}

func TestDistinctIsCloseHoweverMerged(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		precision, count := uint8(LeastPrecision+r.IntN(11)), 1+r.IntN(1<<r.IntN(16))
		var whole, merged Distinct
		parts := make([]Distinct, 1+r.IntN(4))
		for i := range count {
			hash := r.Uint64()
			whole.Add(hash, precision)
			// The first part has the precision, and the others a higher one.
			part := i % len(parts)
			parts[part].Add(hash, precision+uint8(part))
			parts[0].Add(hash, precision+uint8(min(i, 1)))
		}
		for _, i := range r.Perm(len(parts)) {
			_ = merged.Merge(&parts[i])
		}
		if !bytes.Equal(whole.Append(nil), merged.Append(nil)) {
			t.Fatalf("precision %d, %d values: the merged sketch differs from that of them all", precision, count)
		}
		if err := merged.Decode(string(whole.Append(nil))); err != nil {
			t.Fatal(err)
		}
		allowed := 4 * 1.04 / math.Sqrt(float64(int(1)<<precision)) * float64(count)
		if got := merged.Count(); math.Abs(float64(got-int64(count))) > allowed {
			t.Fatalf("precision %d: counted %d of %d", precision, got, count)
		}
	}
}

// Whatever decodes is the one encoding of its sketch, and still decodes once merged with itself.
func FuzzDecode(f *testing.F) {
	var quantiles Quantiles
	var distinct Distinct
	for i := range 8 {
		quantiles.Add(float64(i*i - 9))
		distinct.Add(uint64(i)*0x9E3779B97F4A7C15, LeastPrecision)
		f.Add(string(quantiles.Append(nil)))
		f.Add(string(distinct.Append(nil)))
	}
	f.Fuzz(func(t *testing.T, data string) {
		var q Quantiles
		if q.Decode(data) == nil {
			q.At(0.5)
			if string(q.Append(nil)) != data || (q.Merge(&q) == nil && q.Decode(string(q.Append(nil))) != nil) {
				t.Fatalf("%x is not stable", data)
			}
		}
		var d Distinct
		if d.Decode(data) == nil && (d.Count() < 0 || d.Merge(&d) != nil || string(d.Append(nil)) != data) {
			t.Fatalf("%x is not stable", data)
		}
	})
}
