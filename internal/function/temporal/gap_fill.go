package temporal

import (
	"math"
	"slices"

	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// registerGapFilling adds the functions that ask for missing buckets, and those that fill them. The kernels of the
// former only bin, and the latter have none that works: the binder makes plan nodes of both.
func registerGapFilling(r *function.Registry) {
	for _, t := range timestampTypes {
		stableIfZoned(addGrid(r, "date_bin_gapfill", sessionBins, types.Interval, t), t)
		stableIfZoned(addGrid(r, "date_bin_gapfill", sessionBins, types.Interval, t, t), t)
	}
	zoned := []*types.Type{types.Interval, types.TimestampTZ, types.Text, types.TimestampTZ}
	addGrid(r, "date_bin_gapfill", zonedBins, zoned[:3]...)
	addGrid(r, "date_bin_gapfill", zonedBins, zoned...)

	for _, t := range []*types.Type{types.Date, types.Timestamp, types.TimestampTZ} {
		addTimescaleGrid(r, calendarBuckets, types.Interval, t)
	}
	addTimescaleGrid(r, zonedBuckets, zoned[:3]...)
	for _, t := range []*types.Type{types.Int2, types.Int4, types.Int8} {
		addTimescaleGrid(r, wholeBuckets, t, t)
	}

	const absent = function.NullDefault
	addFiller(r, "locf", function.Locf, types.Any, types.Bool).
		Named("value", "prev", "treat_null_as_missing").WithDefaults(absent, "true")
	addFiller(r, "nocb", function.Nocb).Named("value")
	addFiller(r, "interpolate", function.Interpolate, types.Any, types.Any).
		Named("value", "prev", "next").WithDefaults(absent, absent)
}

func addFiller(r *function.Registry, name string, which function.Intrinsic, more ...*types.Type) *function.Function {
	misplaced := function.PerRow(func(*function.Call, []types.Value) (types.Value, error) {
		return types.Value{}, pgerr.New(pgerr.InternalError, "%s was called outside of gap filling", name)
	})
	f := r.Func(name, types.AnyElement, misplaced, slices.Concat([]*types.Type{types.AnyElement}, more)...).OnNulls()
	f.Intrinsic, f.Yields = which, true
	return f
}

// grid is the buckets of one call.
type grid interface {
	function.Buckets
	BinAll(starts, times []int64) error
}

// addGrid adds a function that bins by a grid. It gives NULL if one of args is NULL.
func addGrid(r *function.Registry, name string, newGrid planner[grid], args ...*types.Type) *function.Function {
	isNull := func(values []types.Value) bool {
		return values[0].Null || slices.ContainsFunc(values[2:len(args)], func(v types.Value) bool { return v.Null })
	}
	newLoop := func(call *function.Call, values []types.Value) (loop, error) {
		if isNull(values) {
			return nil, nil
		}
		buckets, err := newGrid(call, values[:len(args)])
		if err != nil {
			return failIfFinite(err), nil
		}
		return buckets.BinAll, nil
	}
	f := r.Func(name, args[1], planned(1, newLoop, runOnNulls), slices.Clip(args)...)
	f.Intrinsic, f.Yields = function.GapFillBucket, f.Extension == ""
	f.Grid = &function.Grid{Buckets: func(call *function.Call, values []types.Value) (function.Buckets, error) {
		if isNull(values) {
			return nil, nil
		}
		return newGrid(call, values[:len(args)])
	}}
	return f
}

// addTimescaleGrid adds a form of time_bucket_gapfill, in which a start and a finish may follow args.
func addTimescaleGrid(r *function.Registry, newGrid planner[grid], args ...*types.Type) {
	f := addGrid(r.Of(contrib.TimescaleDB), "time_bucket_gapfill", newGrid, args...).OnNulls().
		WithDefaults(function.NullDefault, function.NullDefault)
	f.Args = append(f.Args, f.Result, f.Result)
	f.ArgNames = slices.Concat([]string{"bucket_width", "ts", "timezone"}[:len(args)], []string{"start", "finish"})
	f.Grid.Start, f.Grid.NullCounts = len(args), true
}

// sessionBins takes a width, a time and maybe an origin.
func sessionBins(call *function.Call, args []types.Value) (grid, error) {
	width, zone := args[0].AsInterval(), zoneOfType(call, call.Result)
	if len(args) > 2 {
		return datetime.NewBinner(width, args[2].Word, zone)
	}
	return datetime.NewBinner(width, datetime.DefaultOrigin(width, zone), zone)
}

// zonedBins takes a width, a time, a zone and maybe an origin. Even a short width goes by the zone's clocks.
func zonedBins(call *function.Call, args []types.Value) (grid, error) {
	zone, err := datetime.ResolveZone(args[2].Bytes)
	if err != nil {
		return nil, err
	}
	width, origin := args[0].AsInterval(), datetime.UnixEpoch-zone.OffsetOfLocal(datetime.UnixEpoch)
	if len(args) > 3 {
		origin = args[3].Word
	}
	if binner, err := datetime.NewBinner(width, origin, zone); err != nil || width.Months != 0 || width.Days != 0 {
		return binner, err
	}
	run, err := zonedTimeBuckets(call, []types.Value{args[0], {}, args[2], types.IntValue(origin), types.Null()})
	return newSearchedGrid(run, call.Result, width.Micros), err
}

func zonedBuckets(call *function.Call, args []types.Value) (grid, error) {
	run, err := zonedTimeBuckets(call, []types.Value{args[0], {}, args[2], types.Null(), types.Null()})
	return newSearchedGrid(run, call.Result, usualLength(args[0].AsInterval(), 1)), err
}

func calendarBuckets(call *function.Call, args []types.Value) (grid, error) {
	unit := int64(1)
	if call.Result.Is(types.Date) {
		unit = datetime.Day
	}
	run, err := timeBuckets(call, args)
	return newSearchedGrid(run, call.Result, usualLength(args[0].AsInterval(), unit)), err
}

func wholeBuckets(call *function.Call, args []types.Value) (grid, error) {
	run, err := integerBuckets(call, args)
	return newSearchedGrid(run, call.Result, args[0].Word), err
}

// usualLength returns an interval in units of some microseconds, with 30 days to a month.
func usualLength(width datetime.Interval, unit int64) int64 {
	const longest = math.MaxInt64 / datetime.Day / 2
	days := min(30*int64(width.Months)+int64(width.Days), longest)
	return (days*datetime.Day + min(width.Micros, longest*datetime.Day)) / unit
}

// searchedGrid finds where buckets end by trying times, so it agrees with its loop whatever the clocks do.
type searchedGrid struct {
	run loop
	t   *types.Type
	// length is that of most buckets.
	length       int64
	start, given [1]int64
}

func newSearchedGrid(run loop, t *types.Type, length int64) *searchedGrid {
	return &searchedGrid{run: run, t: t, length: max(length, 1)}
}

func (g *searchedGrid) BinAll(starts, times []int64) error { return g.run(starts, times) }

func (g *searchedGrid) Bin(time int64) (int64, error) {
	g.given[0] = time
	err := g.run(g.start[:], g.given[:])
	return g.start[0], err
}

func (g *searchedGrid) Count(first, last int64) int64 {
	return int64(min(uint64(last-first)/uint64(g.length), math.MaxInt64-1)) + 1
}

func (g *searchedGrid) Next(time int64) (int64, error) {
	start, err := g.Bin(time)
	if err != nil {
		return 0, err
	}
	_, greatest := axis.Ends(g.t)
	// startPast returns the start of a time's bucket if that is a later one. Times out of range are all in the last.
	startPast := func(time int64) (later int64, isPast bool) {
		later, err := g.Bin(time)
		if err != nil || !axis.IsFinite(g.t, later) {
			return math.MaxInt64, true
		}
		return later, later > start
	}
	inside, past := start, start
	for isPast := false; !isPast; _, isPast = startPast(past) {
		if inside = past; past == greatest {
			return math.MaxInt64, nil
		}
		past += int64(min(uint64(g.length), uint64(greatest-past)))
	}
	for tried := past - 1; tried > inside; tried = inside + (past-inside)/2 {
		if _, isPast := startPast(tried); isPast {
			past = tried
		} else {
			inside = tried
		}
	}
	next, _ := startPast(past)
	return next, nil
}
