package timeseries

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/sketch"
	"qserver/internal/vector"
)

func registerHistogram(r *function.Registry) {
	f := types.Float8
	register(r, "histogram", types.ArrayOf(types.Int4), newHistogram, f, f, f, types.Int4)
}

// mostBuckets bounds the array that each group gives, however few its rows are.
const mostBuckets = 100_000

// scale is the buckets of a histogram.
type scale struct {
	low, high float64
	buckets   int64
}

func (s scale) check() error {
	switch {
	case s.buckets < 1 || s.buckets > mostBuckets:
		return invalid("histogram takes from 1 to %d buckets", mostBuckets)
	case !isFinite(s.low) || !isFinite(s.high) || s.low >= s.high:
		return invalid("the bounds of histogram must be finite, and the lower less than the upper").
			WithHint("Write histogram(value, low, high, buckets).")
	}
	return nil
}

// bucketOf agrees with width_bucket. NaN is above every number.
func (s scale) bucketOf(value float64) int64 {
	switch {
	case value < s.low:
		return 0
	case value >= s.high || math.IsNaN(value):
		return s.buckets + 1
	case math.IsInf(s.high-s.low, 0):
		value, s.low, s.high = value/2, s.low/2, s.high/2
	}
	// The quotient may round up to 1.
	return min(int64(float64(s.buckets)*((value-s.low)/(s.high-s.low))), s.buckets-1) + 1
}

type histogram struct {
	scale  scale
	counts sketch.Bins
}

func (h *histogram) use(s scale) error { return agree(&h.scale, s, "histogram", "bounds and buckets") }

func (h *histogram) add(args []*vector.Vector, row int) error {
	s := scale{low: floatAt(args[1], row), high: floatAt(args[2], row), buckets: args[3].Words[row]}
	if s != h.scale || len(h.counts) == 0 {
		if err := s.check(); err != nil {
			return err
		}
		if err := h.use(s); err != nil {
			return err
		}
	}
	h.counts.Add(int32(s.bucketOf(floatAt(args[0], row))))
	return nil
}

func (h *histogram) merge(other *histogram) error {
	h.counts.Merge(other.counts)
	return h.use(other.scale)
}

func (h *histogram) result() (types.Value, error) {
	if len(h.counts) == 0 {
		return types.Null(), nil
	}
	counts := make([]types.Value, h.scale.buckets+2)
	for _, bin := range h.counts {
		if bin.Count > math.MaxInt32 {
			return types.Value{}, types.Int4.OutOfRange()
		}
		counts[bin.Key] = types.IntValue(bin.Count)
	}
	return types.ListOf(counts).Value(), nil
}

func newHistogram(*function.Call) aggregate[histogram] {
	return aggregate[histogram]{
		add: (*histogram).add, merge: (*histogram).merge, result: (*histogram).result,
		size: func(h *histogram) int { return h.counts.Size() },
	}
}
