package temporal

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

func registerTruncation(r *function.Registry) {
	r.Func("date_trunc", types.Timestamp, truncating(noZone), types.Text, types.Timestamp)
	r.Func("date_trunc", types.TimestampTZ, truncating(sessionZone), types.Text, types.TimestampTZ).Stable()
	r.Func("date_trunc", types.TimestampTZ, truncating(zoneNamedBy(2)), types.Text, types.TimestampTZ, types.Text)
	r.Func("date_trunc", types.Interval, function.PerRow(truncateInterval), types.Text, types.Interval)
}

func unknownUnit(name string, t *types.Type) error {
	return pgerr.New(pgerr.InvalidParameterValue, `unit "%s" not recognized for type %s`, strings.ToLower(name), t)
}

func unsupportedUnit(name string, t *types.Type) *pgerr.Error {
	return pgerr.New(pgerr.FeatureNotSupported, `unit "%s" not supported for type %s`, strings.ToLower(name), t)
}

func truncationUnit(name string, t *types.Type) (datetime.Unit, error) {
	switch unit := datetime.FindUnit(strings.ToLower(name)); {
	case unit == 0:
		return 0, unknownUnit(name, t)
	case unit > datetime.UnitMillennium:
		return 0, unsupportedUnit(name, t)
	case unit == datetime.UnitWeek && t.Is(types.Interval):
		return 0, unsupportedUnit(name, t).WithDetail("Months usually have fractional weeks.")
	default:
		return unit, nil
	}
}

func truncateInterval(_ *function.Call, args []types.Value) (types.Value, error) {
	iv := args[1].AsInterval()
	if !iv.IsFinite() {
		return args[1], nil
	}
	unit, err := truncationUnit(args[0].Bytes, types.Interval)
	if err != nil {
		return types.Value{}, err
	}
	return types.FromInterval(iv.Truncate(unit)), nil
}

// firstMonday is the timestamp of 2000-01-03, from which weeks are counted.
const firstMonday = 2 * datetime.Day

func truncating(findZone zoneSource) function.Implementation {
	return looping(1, func(call *function.Call, args []types.Value) (loop, error) {
		zone, err := findZone(call, args)
		if err != nil {
			return failIfFinite(err), nil
		}
		unit, err := truncationUnit(args[0].Bytes, call.Result)
		if zone == nil {
			zone = datetime.UTC
		}
		switch {
		case err != nil:
			return failIfFinite(err), nil
		case unit < datetime.UnitMonth && zone.IsFixed():
			return bins(datetime.Interval{Micros: unit.Micros()}, firstMonday-zone.At(0).Offset), nil
		case unit < datetime.UnitDay:
			return clockTruncations(unit.Micros(), zone.Cursor()), nil
		}
		return dateTruncations(unit, zone), nil
	})
}

// clockTruncations keeps each instant's offset, so the two hours that share a name when the clocks go back stay apart.
func clockTruncations(step int64, cursor *datetime.Cursor) loop {
	var start int64
	return func(results, instants []int64) error {
		for i, instant := range instants {
			if datetime.IsFinite(instant) {
				offset := cursor.Offset(instant)
				if local := instant + offset; local < start || local >= start+step {
					start = local - datetime.FloorMod(local, step)
				}
				instant = start - offset
				if !datetime.InRange(instant) {
					return datetime.ErrTimestampRange
				}
			}
			results[i] = instant
		}
		return nil
	}
}

// dateTruncations truncates to a day or more. It remembers the dates that share the last result.
func dateTruncations(unit datetime.Unit, zone *datetime.Zone) loop {
	cursor := zone.Cursor()
	var first, end, start int64
	return func(results, instants []int64) error {
		for i, instant := range instants {
			if !datetime.IsFinite(instant) {
				results[i] = instant
				continue
			}
			if date, _ := datetime.Split(instant + cursor.Offset(instant)); date < first || date >= end {
				newFirst, newEnd := datesOfUnit(date, unit)
				midnight, err := datetime.Join(newFirst, 0, zone)
				if err != nil {
					return err
				}
				first, end, start = newFirst, newEnd, midnight
			}
			results[i] = start
		}
		return nil
	}
}

// datesOfUnit returns the first date of the day, week, month or longer unit that holds a date, and the first after it.
func datesOfUnit(date int64, unit datetime.Unit) (first, end int64) {
	switch unit {
	case datetime.UnitDay:
		return date, date + 1
	case datetime.UnitWeek:
		first = date - datetime.ISOWeekday(date) + 1
		return first, first + 7
	}
	year, month, _ := datetime.Civil(date)
	if unit <= datetime.UnitQuarter {
		month -= (month - 1) % unit.Months()
		first = datetime.DateOf(year, month, 1)
		return first, datetime.DateOf(year, month+unit.Months(), 1)
	}
	years := unit.Months() / 12
	if unit == datetime.UnitDecade {
		year -= datetime.FloorMod(year, years)
	} else {
		// Centuries and millennia start with year 1.
		year -= datetime.FloorMod(year-1, years)
	}
	return datetime.DateOf(year, 1, 1), datetime.DateOf(year+years, 1, 1)
}
