package temporal

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

// registerTimeBuckets adds TimescaleDB's time_bucket. Buckets count from Monday 2000-01-03,
// or from 2000-01-01 if they are months, and a timestamptz is bucketed in UTC unless a zone is named.
func registerTimeBuckets(r *function.Registry) {
	add := func(
		t *types.Type, impl function.Implementation, width *types.Type, more ...types.Field,
	) *function.Function {
		f := r.Func("time_bucket", t, impl, width, t).Named("bucket_width", "ts")
		for _, arg := range more {
			f.Args, f.ArgNames = append(f.Args, arg.Type), append(f.ArgNames, arg.Name)
		}
		return f
	}
	offset := types.Field{Name: "offset", Type: types.Interval}
	for _, t := range []*types.Type{types.Date, types.Timestamp, types.TimestampTZ} {
		add(t, looping(1, timeBuckets), types.Interval)
		add(t, looping(1, timeBuckets), types.Interval, types.Field{Name: "origin", Type: t})
		add(t, looping(1, timeBuckets), types.Interval, offset)
	}
	add(types.TimestampTZ, planned(1, zonedTimeBuckets, runOnNulls), types.Interval,
		types.Field{Name: "timezone", Type: types.Text}, types.Field{Name: "origin", Type: types.TimestampTZ}, offset).
		WithDefaults(function.NullDefault, function.NullDefault).OnNulls()
	for _, t := range []*types.Type{types.Int2, types.Int4, types.Int8} {
		add(t, looping(1, integerBuckets), t)
		add(t, looping(1, integerBuckets), t, types.Field{Name: "offset", Type: t})
	}
}

var errBucketWidth = pgerr.New(pgerr.InvalidParameterValue, "period must be greater than 0")

func timeBuckets(call *function.Call, args []types.Value) (run loop, err error) {
	width, origin, offset := args[0].AsInterval(), types.Null(), types.Null()
	switch {
	case len(args) == 2:
	case call.Args[2].Is(types.Interval):
		offset = args[2]
	case call.Args[2].Is(types.Date):
		if origin, err = wordResult(datetime.TimestampOfDate(args[2].Word)); err != nil {
			return nil, err
		}
	default:
		origin = args[2]
	}
	run, err = localBuckets(width, origin, offset)
	switch {
	case err != nil || !call.Result.Is(types.Date):
		return run, err
	case width.Micros%datetime.Day != 0:
		return nil, pgerr.New(pgerr.InvalidParameterValue, "interval must not have sub-day precision")
	}
	return chain(midnights, run, dates), nil
}

// zonedTimeBuckets buckets what the clocks of a zone show. It gives no loop where the result is NULL.
func zonedTimeBuckets(_ *function.Call, args []types.Value) (loop, error) {
	width, name, origin, offset := args[0], args[2], args[3], args[4]
	if width.Null || name.Null {
		return nil, nil
	}
	zone, err := datetime.ResolveZone(name.Bytes)
	if err != nil {
		return nil, err
	}
	if origin.Word, err = zone.Cursor().Local(origin.Word); err != nil {
		return nil, err
	}
	run, err := localBuckets(width.AsInterval(), origin, offset)
	return bucketStarts(chain(locals(zone), run), zone, width.AsInterval()), err
}

// bucketStarts returns the loop that finds the instant at which each time's bucket starts, given one that finds
// what the clocks then show. Where they show that twice, a bucket of less than a day starts again the second
// time, and a longer one goes on.
func bucketStarts(localStarts loop, zone *datetime.Zone, width datetime.Interval) loop {
	restarts := width.Months == 0 && width.Days == 0 && width.Micros < datetime.Day
	local, first, last := datetime.Infinity, datetime.Infinity, datetime.Infinity
	return func(starts, times []int64) error {
		if err := localStarts(starts, times); err != nil {
			return err
		}
		for i, time := range times {
			if !datetime.IsFinite(starts[i]) {
				continue
			}
			if starts[i] != local {
				local = starts[i]
				first, last = zone.InstantsOf(local)
			}
			starts[i] = first
			if restarts && last <= time {
				starts[i] = last
			}
			if !datetime.InRange(starts[i]) {
				return datetime.ErrTimestampRange
			}
		}
		return nil
	}
}

func runOnNulls(run loop, in, out *vector.Vector, from, to int) error {
	if run != nil {
		if err := run(out.Words[from:to], in.Words[from:to]); err != nil {
			return err
		}
	}
	for row := from; row < to; row++ {
		if run == nil || in.IsNull(row) {
			out.SetNull(row)
		}
	}
	return nil
}

// localBuckets buckets timestamps without a zone. The origin and the offset may be NULL.
func localBuckets(width datetime.Interval, origin, offset types.Value) (loop, error) {
	start := origin.Word
	switch {
	case width.Months != 0 && (width.Days != 0 || width.Micros != 0):
		return nil, pgerr.New(pgerr.InvalidParameterValue, "month intervals cannot have day or time component")
	case width.Sign() <= 0:
		return nil, errBucketWidth
	case width.Months == 0 && origin.Null:
		start = firstMonday
	case width.Months != 0 && datetime.IsFinite(start):
		// Months start on their first day, whatever the origin's is.
		first, _ := datesOfUnit(datetime.DateOfTimestamp(start), datetime.UnitMonth)
		start = first * datetime.Day
	}
	if offset.Null {
		return bins(width, start), nil
	}
	return chain(shifts(offset.AsInterval(), backward, nil),
		bins(width, start), shifts(offset.AsInterval(), forward, nil)), nil
}

func integerBuckets(call *function.Call, args []types.Value) (loop, error) {
	width, offset := args[0].Word, int64(0)
	if width <= 0 {
		return nil, errBucketWidth
	}
	if len(args) > 2 {
		offset = datetime.FloorMod(args[2].Word, width)
	}
	return eachWord(func(n int64) (int64, error) {
		start := n - datetime.FloorMod(datetime.FloorMod(n, width)-offset, width)
		if start > n || call.Result.Wrap(start) != start {
			return 0, datetime.ErrTimestampRange
		}
		return start, nil
	}), nil
}
