package timeseries

import (
	"errors"
	"math/bits"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/sketch"
	"qserver/internal/vector"
)

// summary is a pointer to a sketch.
type summary[S any] interface {
	*S
	Merge(other *S) error
	Append(dst []byte) []byte
	Decode(data string) error
	IsEmpty() bool
	Size() int
}

// rollup merges sketches. The aggregates that make them differ only in how they add a row.
func rollup[S any, P summary[S]](*function.Call) aggregate[S] {
	var decoded S
	var encoded []byte
	merge := func(state, other *S) error { return sketchError(P(state).Merge(other)) }
	return aggregate[S]{
		add: func(state *S, args []*vector.Vector, row int) error {
			if err := P(&decoded).Decode(args[0].Text(row)); err != nil {
				return sketchError(err)
			}
			return merge(state, &decoded)
		},
		merge: merge,
		result: func(state *S) (types.Value, error) {
			if P(state).IsEmpty() {
				return types.Null(), nil
			}
			encoded = P(state).Append(encoded[:0])
			return function.Borrowed(encoded), nil
		},
		size: func(state *S) int { return P(state).Size() },
	}
}

func sketchError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sketch.ErrOverflow):
		return pgerr.New(pgerr.NumericValueOutOfRange, "%v", err)
	}
	return pgerr.New(pgerr.DataCorrupted, "%v", err)
}

func registerPercentiles(r *function.Registry) {
	t := types.PercentileSketch
	register(r, "percentile_agg", t, percentileAgg, types.Float8)
	register(r, "rollup", t, rollup[sketch.Quantiles], t)
	r.Func("approx_percentile", types.Float8, function.PerRowWith(approxPercentile), types.Float8, t).
		Named("percentile", "sketch").Yields = true
}

func percentileAgg(call *function.Call) aggregate[sketch.Quantiles] {
	a := rollup[sketch.Quantiles](call)
	a.add = func(q *sketch.Quantiles, args []*vector.Vector, row int) error {
		q.Add(floatAt(args[0], row))
		return nil
	}
	return a
}

func approxPercentile(q *sketch.Quantiles, _ *function.Call, args []types.Value) (types.Value, error) {
	fraction := args[0].Float()
	if isInRange := fraction >= 0 && fraction <= 1; !isInRange {
		return types.Value{}, pgerr.New(pgerr.NumericValueOutOfRange,
			"percentile value %g is not between 0 and 1", fraction).
			WithHint("For the 95th percentile, write approx_percentile(0.95, sketch).")
	}
	if err := q.Decode(args[1].Bytes); err != nil {
		return types.Value{}, sketchError(err)
	}
	return types.FloatValue(q.At(fraction)), nil
}

func registerDistinctCounts(r *function.Registry) {
	t := types.HyperLogLog
	register(r, "hyperloglog", t, hyperLogLog, types.Int4, types.AnyElement)
	register(r, "rollup", t, rollup[sketch.Distinct], t)
	register(r, "approx_count_distinct", types.Int8, approxCountDistinct, types.AnyElement)
	r.Func("distinct_count", types.Int8, function.PerRowWith(distinctCount), t).Yields = true
}

func hyperLogLog(call *function.Call) aggregate[sketch.Distinct] {
	const fewest, most = 1 << sketch.LeastPrecision, 1 << sketch.MostPrecision
	a, hash := rollup[sketch.Distinct](call), newHash(call.Args[1])
	a.add = func(d *sketch.Distinct, args []*vector.Vector, row int) error {
		buckets := args[0].Words[row]
		if buckets < fewest || buckets > most {
			return invalid("hyperloglog takes from %d to %d buckets", fewest, most).
				WithHint("Write hyperloglog(8192, value), whose count is usually within 1.2%%.")
		}
		hashed, err := hash(args[1].Value(row))
		d.Add(hashed, uint8(bits.Len64(uint64(buckets-1))))
		return err
	}
	return a
}

func approxCountDistinct(call *function.Call) aggregate[sketch.Distinct] {
	// The standard error is then 0.6%.
	const precision = 15
	a, hash := rollup[sketch.Distinct](call), newHash(call.Args[0])
	a.add = func(d *sketch.Distinct, args []*vector.Vector, row int) error {
		hashed, err := hash(args[0].Value(row))
		d.Add(hashed, precision)
		return err
	}
	a.result = func(d *sketch.Distinct) (types.Value, error) { return types.IntValue(d.Count()), nil }
	return a
}

func distinctCount(d *sketch.Distinct, _ *function.Call, args []types.Value) (types.Value, error) {
	if err := d.Decode(args[0].Bytes); err != nil {
		return types.Value{}, sketchError(err)
	}
	return types.IntValue(d.Count()), nil
}
