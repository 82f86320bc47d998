package temporal

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

func registerCasts(r *function.Registry) {
	// Each cast is also a function with the name of its target, as in date(created_at).
	cast := func(
		from, to *types.Type, coercion function.Coercion, volatility function.Volatility, impl function.Implementation,
	) {
		r.Cast(from, to, coercion, impl).Volatility = volatility
		r.Func(to.Name, to, impl, from).Volatility = volatility
	}
	const implicit, assignment = function.Implicit, function.Assignment
	const immutable, stable = function.Immutable, function.Stable
	cast(types.Date, types.Timestamp, implicit, immutable, overWords(midnights))
	cast(types.Date, types.TimestampTZ, implicit, stable, inSessionZone(zonedMidnights))
	cast(types.Timestamp, types.Date, assignment, immutable, overWords(dates))
	cast(types.Timestamp, types.Time, assignment, immutable, clockOfTimestamp)
	cast(types.Timestamp, types.TimestampTZ, implicit, stable, inSessionZone(instants))
	cast(types.TimestampTZ, types.Date, assignment, stable, inSessionZone(zonedDates))
	cast(types.TimestampTZ, types.Time, assignment, stable, clockOfTimestamp)
	cast(types.TimestampTZ, types.TimeTZ, assignment, stable, clockOfTimestamp)
	cast(types.TimestampTZ, types.Timestamp, assignment, stable, inSessionZone(locals))
	cast(types.Time, types.TimeTZ, implicit, stable, function.PerRow(timeWithTodaysOffset))
	cast(types.Time, types.Interval, implicit, immutable, function.PerRow(intervalOfTime))
	cast(types.TimeTZ, types.Time, assignment, immutable, function.Map1(timeWithoutOffset))
	cast(types.Interval, types.Time, assignment, immutable, function.PerRow(timeOfInterval))
}

// overWords implements a function of one word with a loop.
func overWords(run loop) function.Implementation {
	return function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
		return run(out.Words, args[0].Words)
	})
}

func midnights(results, dates []int64) (err error) {
	for i, date := range dates {
		if results[i], err = datetime.TimestampOfDate(date); err != nil {
			return err
		}
	}
	return nil
}

func zonedMidnights(zone *datetime.Zone) loop {
	toInstants := instants(zone)
	return chain(midnights, func(results, timestamps []int64) error {
		if toInstants(results, timestamps) != nil {
			return datetime.ErrDateBeyondTimestamps
		}
		return nil
	})
}

func dates(results, timestamps []int64) error {
	for i, timestamp := range timestamps {
		results[i] = datetime.DateOfTimestamp(timestamp)
	}
	return nil
}

func zonedDates(zone *datetime.Zone) loop {
	cursor := zone.Cursor()
	return func(results, instants []int64) error {
		for i, instant := range instants {
			if datetime.IsFinite(instant) {
				instant += cursor.Offset(instant)
			}
			results[i] = datetime.DateOfTimestamp(instant)
		}
		return nil
	}
}

// locals returns the loop from timestamptz to the timestamp that a zone's clocks show.
func locals(zone *datetime.Zone) loop { return eachWord(zone.Cursor().Local) }

// instants returns the reverse of locals.
func instants(zone *datetime.Zone) loop { return eachWord(zone.Cursor().Instant) }

// clockOfTimestamp casts either timestamp to either time. An infinity gives NULL.
func clockOfTimestamp(call *function.Call) function.Kernel {
	keepsOffset := call.Result.Is(types.TimeTZ)
	return func(args []*vector.Vector, out *vector.Vector) error {
		cursor := cursorOfType(call, call.Args[0])
		for row, timestamp := range args[0].Words {
			if !datetime.IsFinite(timestamp) {
				out.SetNull(row)
				continue
			}
			offset := cursor.Offset(timestamp)
			_, out.Words[row] = datetime.Split(timestamp + offset)
			if keepsOffset {
				out.Words[row] = datetime.PackTimeTZ(out.Words[row], offset)
			}
		}
		return nil
	}
}

// cursorOfType returns the offsets that turn the words of a timestamp type into readings of a clock.
func cursorOfType(call *function.Call, t *types.Type) *datetime.Cursor {
	if zone := zoneOfType(call, t); zone != nil {
		return zone.Cursor()
	}
	return datetime.UTC.Cursor()
}

func timeWithTodaysOffset(call *function.Call, args []types.Value) (types.Value, error) {
	clock := args[0].Word
	offset := call.Env.TimeZone.OffsetOfLocal(call.Env.DateSettings().Today()*datetime.Day + clock)
	return types.IntValue(datetime.PackTimeTZ(clock, offset)), nil
}

func timeWithoutOffset(word int64) (int64, error) {
	clock, _ := datetime.UnpackTimeTZ(word)
	return clock, nil
}

func intervalOfTime(_ *function.Call, args []types.Value) (types.Value, error) {
	return types.IntervalValue(0, 0, args[0].Word), nil
}

func timeOfInterval(_ *function.Call, args []types.Value) (types.Value, error) {
	iv := args[0].AsInterval()
	if !iv.IsFinite() {
		return types.Value{}, pgerr.New(pgerr.DatetimeFieldOverflow, "cannot convert infinite interval to time")
	}
	return types.IntValue(datetime.FloorMod(iv.Micros, datetime.Day)), nil
}

func registerSizings(r *function.Registry) {
	for _, t := range []*types.Type{types.Time, types.Timestamp, types.TimestampTZ} {
		r.Sizing(t, rounding(datetime.Round), rounding(datetime.Round))
	}
	r.Sizing(types.TimeTZ, rounding(datetime.RoundTimeTZ), rounding(datetime.RoundTimeTZ))
	fitInterval := function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		return intervalResult(datetime.IntervalModifier(call.Result.Mod).Apply(args[0].AsInterval()))
	})
	r.Sizing(types.Interval, fitInterval, fitInterval)
}

func rounding(round func(word int64, precision int32) int64) function.Implementation {
	return func(call *function.Call) function.Kernel {
		return function.Map1(func(word int64) (int64, error) { return round(word, call.Result.Mod), nil })(call)
	}
}
