package temporal

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

// commutative adds an operator, and the same with its arguments the other way round.
func commutative(
	r *function.Registry, name string, result *types.Type, impl function.Implementation, left, right *types.Type,
) []*function.Function {
	swapped := func(call *function.Call) function.Kernel {
		inOrder := *call
		inOrder.Args = []*types.Type{call.Args[1], call.Args[0]}
		kernel, pair := impl(&inOrder), make([]*vector.Vector, 2)
		return func(args []*vector.Vector, out *vector.Vector) error {
			pair[0], pair[1] = args[1], args[0]
			return kernel(pair, out)
		}
	}
	return []*function.Function{
		r.Operator(name, result, impl, left, right), r.Operator(name, result, swapped, right, left),
	}
}

// direction is that of an addition or a subtraction.
type direction int64

const (
	forward  direction = 1
	backward direction = -1
)

func registerDateOperators(r *function.Registry) {
	commutative(r, "+", types.Date, function.Map2(addDays), types.Date, types.Int4)
	r.Operator("-", types.Date, function.Map2(func(date, days int64) (int64, error) {
		return addDays(date, -days)
	}), types.Date, types.Int4)
	r.Operator("-", types.Int4, function.Map2(daysBetween), types.Date, types.Date)
	commutative(r, "+", types.Timestamp, shifting(forward), types.Date, types.Interval)
	r.Operator("-", types.Timestamp, shifting(backward), types.Date, types.Interval)
	commutative(r, "+", types.Timestamp, function.Map2(joinTime), types.Date, types.Time)
	commutative(r, "+", types.TimestampTZ, function.Map2(joinTimeTZ), types.Date, types.TimeTZ)
	r.Func("timestamp", types.Timestamp, function.Map2(joinTime), types.Date, types.Time)
	r.Func("timestamptz", types.TimestampTZ, function.Map2(joinTimeTZ), types.Date, types.TimeTZ)
	r.Func("timestamptz", types.TimestampTZ, function.PerRow(joinTimeInZone), types.Date, types.Time).Stable()
	r.Func("isfinite", types.Bool, predicate(func(v types.Value) bool {
		return datetime.IsFiniteDate(v.Word)
	}), types.Date)
}

func predicate(holds func(types.Value) bool) function.Implementation {
	return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		return types.BoolValue(holds(args[0])), nil
	})
}

func addDays(date, days int64) (int64, error) {
	switch {
	case !datetime.IsFiniteDate(date):
		return date, nil
	case !datetime.DateInRange(date + days):
		return 0, datetime.ErrDateRange
	}
	return date + days, nil
}

func daysBetween(a, b int64) (int64, error) {
	if !datetime.IsFiniteDate(a) || !datetime.IsFiniteDate(b) {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "cannot subtract infinite dates")
	}
	return a - b, nil
}

func joinTime(date, clock int64) (int64, error) {
	midnight, err := datetime.TimestampOfDate(date)
	if err != nil {
		return 0, err
	}
	return datetime.AddMicros(midnight, clock)
}

func joinTimeTZ(date, word int64) (int64, error) {
	clock, offset := datetime.UnpackTimeTZ(word)
	instant, err := joinTime(date, clock-offset)
	if err != nil {
		return 0, datetime.ErrDateBeyondTimestamps
	}
	return instant, nil
}

func joinTimeInZone(call *function.Call, args []types.Value) (types.Value, error) {
	local, err := joinTime(args[0].Word, args[1].Word)
	if err != nil {
		return types.Value{}, err
	}
	return wordResult(call.Env.TimeZone.Cursor().Instant(local))
}

func registerTimeOperators(r *function.Registry) {
	shift := func(way direction) function.Implementation {
		return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
			if !call.Result.Is(types.TimeTZ) {
				return wordResult(shiftTime(args[0].Word, args[1].AsInterval(), way))
			}
			clock, offset := datetime.UnpackTimeTZ(args[0].Word)
			clock, err := shiftTime(clock, args[1].AsInterval(), way)
			return wordResult(datetime.PackTimeTZ(clock, offset), err)
		})
	}
	for _, t := range []*types.Type{types.Time, types.TimeTZ} {
		commutative(r, "+", t, shift(forward), t, types.Interval)
		r.Operator("-", t, shift(backward), t, types.Interval)
	}
	r.Operator("-", types.Interval, function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		return types.IntervalValue(0, 0, args[0].Word-args[1].Word), nil
	}), types.Time, types.Time)
}

// shiftTime moves a time round the clock. Days and months do not count.
func shiftTime(clock int64, iv datetime.Interval, way direction) (int64, error) {
	switch {
	case iv.IsFinite():
		return datetime.FloorMod(clock+int64(way)*iv.Micros, datetime.Day), nil
	case way == forward:
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "cannot add infinite interval to time")
	}
	return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "cannot subtract infinite interval from time")
}

func registerTimestampOperators(r *function.Registry) {
	for _, t := range timestampTypes {
		for _, plus := range commutative(r, "+", t, shifting(forward), t, types.Interval) {
			stableIfZoned(plus, t)
		}
		stableIfZoned(r.Operator("-", t, shifting(backward), t, types.Interval), t)
		r.Operator("-", types.Interval, function.Batch(differences), t, t)
		r.Func("age", types.Interval, function.PerRow(age), t, t)
		r.Func("age", types.Interval, function.PerRow(ageToday), t).Stable()
		r.Func("isfinite", types.Bool, predicate(func(v types.Value) bool { return datetime.IsFinite(v.Word) }), t)
	}
	for name, way := range map[string]direction{"date_add": forward, "date_subtract": backward} {
		r.Func(name, types.TimestampTZ, shifting(way), types.TimestampTZ, types.Interval).Stable()
		r.Func(name, types.TimestampTZ, shiftingInNamedZone(way), types.TimestampTZ, types.Interval, types.Text)
	}
}

// shift moves a timestamp by an interval, in a zone or in none.
func (way direction) shift(timestamp int64, iv datetime.Interval, zone *datetime.Zone) (int64, error) {
	if way == backward {
		return datetime.SubtractInterval(timestamp, iv, zone)
	}
	return datetime.AddInterval(timestamp, iv, zone)
}

// shifting implements a date or timestamp plus or minus an interval. Either may vary, so it has no plan.
func shifting(way direction) function.Implementation {
	return func(call *function.Call) function.Kernel {
		return func(args []*vector.Vector, out *vector.Vector) (err error) {
			timestamps, intervals, zone := args[0].Words, args[1], zoneOfType(call, call.Result)
			if call.Args[0].Is(types.Date) {
				err, timestamps = midnights(out.Words, timestamps), out.Words
			}
			for row := 0; row < len(timestamps) && err == nil; row++ {
				out.Words[row], err = way.shift(timestamps[row], intervalAt(intervals, row), zone)
			}
			return err
		}
	}
}

func shiftingInNamedZone(way direction) function.Implementation {
	return looping(0, func(_ *function.Call, args []types.Value) (loop, error) {
		zone, err := datetime.ResolveZone(args[2].Bytes)
		return shifts(args[1].AsInterval(), way, zone), err
	})
}

func shifts(iv datetime.Interval, way direction, zone *datetime.Zone) loop {
	return eachWord(func(timestamp int64) (int64, error) { return way.shift(timestamp, iv, zone) })
}

func differences(args []*vector.Vector, out *vector.Vector) error {
	for row, a := range args[0].Words {
		difference, err := intervalResult(datetime.Difference(a, args[1].Words[row]))
		if err != nil {
			return err
		}
		out.Words[row], out.High[row] = difference.Word, difference.High
	}
	return nil
}

func age(call *function.Call, args []types.Value) (types.Value, error) {
	return intervalResult(datetime.Age(args[0].Word, args[1].Word, zoneOfType(call, call.Args[0])))
}

func ageToday(call *function.Call, args []types.Value) (types.Value, error) {
	zone := zoneOfType(call, call.Args[0])
	midnight, err := datetime.Join(call.Env.DateSettings().Today(), 0, zone)
	if err != nil {
		return types.Value{}, err
	}
	return intervalResult(datetime.Age(midnight, args[0].Word, zone))
}

func registerIntervalOperators(r *function.Registry) {
	interval := types.Interval
	r.Operator("-", interval, ofInterval(datetime.Interval.Negate), interval)
	r.Operator("+", interval, ofIntervalAnd(types.Value.AsInterval, datetime.Interval.Add), interval, interval)
	r.Operator("-", interval, ofIntervalAnd(types.Value.AsInterval, datetime.Interval.Subtract), interval, interval)
	commutative(r, "*", interval, ofIntervalAnd(types.Value.Float, datetime.Interval.Multiply), interval, types.Float8)
	r.Operator("/", interval, ofIntervalAnd(types.Value.Float, datetime.Interval.Divide), interval, types.Float8)
	r.Func("justify_hours", interval, ofInterval(datetime.Interval.JustifyHours), interval)
	r.Func("justify_days", interval, ofInterval(datetime.Interval.JustifyDays), interval)
	r.Func("justify_interval", interval, ofInterval(datetime.Interval.Justify), interval)
	r.Func("isfinite", types.Bool, predicate(func(v types.Value) bool { return v.AsInterval().IsFinite() }), interval)
}

func ofInterval(compute func(datetime.Interval) (datetime.Interval, error)) function.Implementation {
	return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		return intervalResult(compute(args[0].AsInterval()))
	})
}

func ofIntervalAnd[T any](
	second func(types.Value) T, compute func(datetime.Interval, T) (datetime.Interval, error),
) function.Implementation {
	return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		return intervalResult(compute(args[0].AsInterval(), second(args[1])))
	})
}
