package temporal

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

func registerConstructors(r *function.Registry) {
	integer, float := types.Int4, types.Float8
	r.Func("make_date", types.Date, function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		return wordResult(makeDate(args))
	}), integer, integer, integer).Named("year", "month", "day")
	r.Func("make_time", types.Time, function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		return wordResult(makeTime(args))
	}), integer, integer, float).Named("hour", "min", "sec")
	for _, t := range timestampTypes {
		stableIfZoned(r.Func("make_"+t.Name, t, function.PerRow(makeTimestamp),
			integer, integer, integer, integer, integer, float).
			Named("year", "month", "mday", "hour", "min", "sec"), t)
	}
	r.Func("make_timestamptz", types.TimestampTZ, function.PerRow(makeTimestamp),
		integer, integer, integer, integer, integer, float, types.Text).
		Named("year", "month", "mday", "hour", "min", "sec", "timezone").Stable()
	r.Func("make_interval", types.Interval, function.PerRow(makeInterval),
		integer, integer, integer, integer, integer, integer, float).
		Named("years", "months", "weeks", "days", "hours", "mins", "secs").
		WithDefaults("0", "0", "0", "0", "0", "0", "0")
	r.Func("to_timestamp", types.TimestampTZ, function.Map1(fromUnixSeconds), float)
}

func overflow(format string, args ...any) error {
	return pgerr.New(pgerr.DatetimeFieldOverflow, format, args...)
}

// shortFloat prints a number as messages have it.
func shortFloat(f float64) string {
	return strings.NewReplacer("+Inf", "Infinity", "Inf", "Infinity").Replace(fmt.Sprintf("%.6g", f))
}

// makeDate takes a year, which is negative for BC, a month and a day.
func makeDate(args []types.Value) (int64, error) {
	year, month, day := args[0].Word, args[1].Word, args[2].Word
	if year < 0 && year > math.MinInt32 {
		year++
	}
	if args[0].Word == 0 || year == math.MinInt32 || month < 1 ||
		month > 12 || day < 1 || day > datetime.DaysInMonth(year, month) {
		return 0, overflow("date field value out of range: %d-%02d-%02d", year, month, day)
	}
	date := datetime.DateOf(year, month, day)
	if !datetime.DateInRange(date) {
		return 0, overflow("date out of range: %d-%02d-%02d", year, month, day)
	}
	return date, nil
}

// makeTime takes an hour, a minute and seconds.
func makeTime(args []types.Value) (int64, error) {
	hour, minute, seconds := args[0].Word, args[1].Word, args[2].Float()
	if math.Abs(seconds) <= 61 {
		if clock, ok := datetime.TimeOfDay(hour, minute, int64(math.RoundToEven(seconds*1e6))); ok {
			return clock, nil
		}
	}
	return 0, overflow("time field value out of range: %d:%02d:%02s", hour, minute, shortFloat(seconds))
}

func makeTimestamp(call *function.Call, args []types.Value) (types.Value, error) {
	const zoneArg = 6
	date, err := makeDate(args)
	if err != nil {
		return types.Value{}, err
	}
	clock, err := makeTime(args[3:])
	if err != nil {
		return types.Value{}, err
	}
	if _, err := datetime.Join(date, clock, nil); err != nil {
		return types.Value{}, overflow("timestamp out of range: %d-%02d-%02d %d:%02d:%02s",
			args[0].Word, args[1].Word, args[2].Word, args[3].Word, args[4].Word, shortFloat(args[5].Float()))
	}
	zone := zoneOfType(call, call.Result)
	if len(args) > zoneArg {
		if zone, err = offsetOrZone(args[zoneArg].Bytes); err != nil {
			return types.Value{}, err
		}
	}
	return wordResult(datetime.Join(date, clock, zone))
}

// offsetOrZone reads a zone in which a bare offset counts east, as it does in a literal and unlike in a POSIX rule.
func offsetOrZone(name string) (*datetime.Zone, error) {
	if name != "" && datetime.IsDigit(name[0]) {
		return nil, pgerr.New(pgerr.InvalidParameterValue,
			`invalid input syntax for type numeric time zone: "%s"`, name).
			WithHint(`Numeric time zones must have "-" or "+" as first character.`)
	}
	if offset, ok, err := datetime.ParseOffset(name); ok {
		return datetime.FixedZone(offset), err
	}
	return datetime.ResolveOffsets(name)
}

func makeInterval(_ *function.Call, args []types.Value) (types.Value, error) {
	years, months, weeks, days, hours, minutes, seconds := args[0].Word, args[1].Word,
		args[2].Word, args[3].Word, args[4].Word, args[5].Word, args[6].Float()
	fraction := math.RoundToEven(seconds * 1e6)
	overflows := func(n int64) bool { return types.Int4.Wrap(n) != n }
	switch {
	case slices.ContainsFunc([]int64{years * 12, years*12 + months, weeks * 7, weeks*7 + days}, overflows):
		return types.Value{}, datetime.ErrIntervalRange
	case math.IsInf(fraction, 0) && !math.IsInf(seconds, 0):
		return types.Value{}, types.ErrFloatOverflow
	case math.IsNaN(fraction), fraction < math.MinInt64, fraction >= -math.MinInt64:
		return types.Value{}, datetime.ErrIntervalRange
	}
	whole, err := datetime.NewInterval(years*12+months, weeks*7+days, hours*datetime.Hour+minutes*datetime.Minute)
	if err != nil {
		return types.Value{}, err
	}
	return intervalResult(whole.Add(datetime.Interval{Micros: int64(fraction)}))
}

func fromUnixSeconds(seconds float64) (int64, error) {
	switch {
	case math.IsNaN(seconds):
		return 0, overflow("timestamp cannot be NaN")
	case math.IsInf(seconds, 1):
		return datetime.Infinity, nil
	case math.IsInf(seconds, -1):
		return datetime.NegInfinity, nil
	}
	micros := math.RoundToEven((seconds + float64(datetime.UnixEpoch/datetime.Second)) * 1e6)
	if math.Abs(micros) >= -math.MinInt64 || !datetime.InRange(int64(micros)) {
		return 0, datetime.OutOfRange("timestamp", shortFloat(seconds))
	}
	return int64(micros), nil
}
