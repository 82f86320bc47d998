package temporal

import (
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

// The functions here return the zero field for a unit that their type lacks.

const (
	secondsPerDay = datetime.Day / datetime.Second
	// microsScale is the scale of seconds that are counted in microseconds.
	microsScale = datetime.MaxPrecision
)

func wholeField(read func(word, high int64) int64) field { return field{scaled: read} }

// after returns the field of what part takes out of a value.
func (f field) after(part func(word int64) int64) field {
	result := field{scale: f.scale}
	if f.scaled != nil {
		result.scaled = func(word, _ int64) int64 { return f.scaled(part(word), 0) }
	}
	if f.float != nil {
		result.float = func(word, _ int64) float64 { return f.float(part(word), 0) }
	}
	return result
}

func dateField(unit datetime.Unit) field {
	if read, ok := dateFields[unit]; ok {
		return wholeField(remembering(read))
	}
	return field{}
}

// remembering keeps the fields of the dates that it has seen, since a column has few.
// It holds only the last one until misses show that a table is worth its memory.
func remembering(read func(date, _ int64) int64) func(date, _ int64) int64 {
	const missesBeforeTable, tableSize = 512, 4096
	type entry struct {
		// The zero entry stands for no finite date.
		fromInfinity, value int64
	}
	table, misses := make([]entry, 1), 0
	return func(date, _ int64) int64 {
		known, key := &table[date&int64(len(table)-1)], date-datetime.DateNegInfinity
		if known.fromInfinity != key {
			*known = entry{key, read(date, 0)}
			misses++
			if misses == missesBeforeTable {
				table = make([]entry, tableSize)
			}
		}
		return known.value
	}
}

var dateFields = map[datetime.Unit]func(date, _ int64) int64{
	datetime.UnitDay:   func(date, _ int64) int64 { _, _, day := datetime.Civil(date); return day },
	datetime.UnitMonth: func(date, _ int64) int64 { _, month, _ := datetime.Civil(date); return month },
	datetime.UnitQuarter: func(date, _ int64) int64 {
		_, month, _ := datetime.Civil(date)
		return (month + 2) / 3
	},
	datetime.UnitYear:       func(date, _ int64) int64 { return datetime.SpanOfYear(yearOf(date), 1) },
	datetime.UnitDecade:     func(date, _ int64) int64 { return datetime.FloorDiv(yearOf(date), 10) },
	datetime.UnitCentury:    func(date, _ int64) int64 { return datetime.SpanOfYear(yearOf(date), 100) },
	datetime.UnitMillennium: func(date, _ int64) int64 { return datetime.SpanOfYear(yearOf(date), 1000) },
	datetime.UnitWeek:       func(date, _ int64) int64 { _, week := datetime.ISOWeek(date); return week },
	datetime.UnitISOYear: func(date, _ int64) int64 {
		year, _ := datetime.ISOWeek(date)
		return datetime.SpanOfYear(year, 1)
	},
	datetime.UnitDayOfWeek:    func(date, _ int64) int64 { return datetime.Weekday(date) },
	datetime.UnitISODayOfWeek: func(date, _ int64) int64 { return datetime.ISOWeekday(date) },
	datetime.UnitDayOfYear:    func(date, _ int64) int64 { return datetime.DayOfYear(date) },
	datetime.UnitJulian:       func(date, _ int64) int64 { return date + datetime.JulianEpoch },
	datetime.UnitEpoch: func(date, _ int64) int64 {
		return (date - datetime.UnixEpoch/datetime.Day) * secondsPerDay
	},
}

func yearOf(date int64) int64 {
	year, _, _ := datetime.Civil(date)
	return year
}

// clockField reads a time of day, or the time of an interval.
func clockField(unit datetime.Unit) field {
	intoMinute := func(micros, _ int64) int64 { return micros % datetime.Minute }
	switch unit {
	case datetime.UnitHour:
		return wholeField(func(micros, _ int64) int64 { return micros / datetime.Hour })
	case datetime.UnitMinute:
		return wholeField(func(micros, _ int64) int64 { return micros % datetime.Hour / datetime.Minute })
	case datetime.UnitSecond:
		return field{scaled: intoMinute, scale: microsScale, float: func(micros, _ int64) float64 {
			return floatSeconds(micros % datetime.Minute)
		}}
	case datetime.UnitMillisecond:
		return field{scaled: intoMinute, scale: microsScale - 3, float: func(micros, _ int64) float64 {
			return float64(micros%datetime.Minute/datetime.Second*1000) + float64(micros%datetime.Second)/1000
		}}
	case datetime.UnitMicrosecond:
		return wholeField(intoMinute)
	default:
		return field{}
	}
}

func floatSeconds(micros int64) float64 {
	return float64(micros/datetime.Second) + float64(micros%datetime.Second)/1e6
}

// offsetField reads an offset from UTC.
func offsetField(unit datetime.Unit) field {
	switch unit {
	case datetime.UnitZone:
		return wholeField(func(offset, _ int64) int64 { return offset / datetime.Second })
	case datetime.UnitZoneHour:
		return clockField(datetime.UnitHour)
	case datetime.UnitZoneMinute:
		return clockField(datetime.UnitMinute)
	default:
		return field{}
	}
}

func timeField(unit datetime.Unit) field {
	if unit != datetime.UnitEpoch {
		return clockField(unit)
	}
	return field{
		scaled: func(clock, _ int64) int64 { return clock }, scale: microsScale,
		float: func(clock, _ int64) float64 { return float64(clock) / 1e6 },
	}
}

func timeTZField(unit datetime.Unit) field {
	clock := func(word int64) int64 { clock, _ := datetime.UnpackTimeTZ(word); return clock }
	offset := func(word int64) int64 { _, offset := datetime.UnpackTimeTZ(word); return offset }
	switch {
	case unit == datetime.UnitEpoch:
		return field{
			scaled: func(word, _ int64) int64 { return clock(word) - offset(word) }, scale: microsScale,
			float: func(word, _ int64) float64 {
				return float64(clock(word))/1e6 - float64(offset(word)/datetime.Second)
			},
		}
	case unit < datetime.UnitDay:
		return clockField(unit).after(clock)
	}
	return offsetField(unit).after(offset)
}

func timestampField(unit datetime.Unit, cursor *datetime.Cursor) field {
	switch {
	case unit == datetime.UnitEpoch:
		return timestampEpoch
	case unit == datetime.UnitJulian:
		return julianField(cursor)
	case unit < datetime.UnitDay:
		return clockField(unit).after(func(instant int64) int64 {
			return datetime.FloorMod(instant+cursor.Offset(instant), datetime.Day)
		})
	case dateFields[unit] == nil:
		return offsetField(unit).after(cursor.Offset)
	}
	read := dateField(unit).scaled
	return wholeField(func(instant, _ int64) int64 {
		return read(datetime.FloorDiv(instant+cursor.Offset(instant), datetime.Day), 0)
	})
}

// epochOverflow is the first timestamp whose microseconds from 1970 do not fit a word.
const epochOverflow = datetime.Infinity + datetime.UnixEpoch

var timestampEpoch = field{
	scaled: func(timestamp, _ int64) int64 { return timestamp - datetime.UnixEpoch }, scale: microsScale,
	float: func(timestamp, _ int64) float64 {
		if timestamp >= epochOverflow {
			return (float64(timestamp) - float64(datetime.UnixEpoch)) / 1e6
		}
		return float64(timestamp-datetime.UnixEpoch) / 1e6
	},
	wideFrom: epochOverflow,
	exact: func(timestamp, _ int64) (decimal.Decimal, error) {
		micros, err := decimal.FromInt(timestamp).Sub(decimal.FromInt(datetime.UnixEpoch))
		if err != nil {
			return micros, err
		}
		seconds, err := micros.Div(decimal.FromInt(datetime.Second))
		if err != nil {
			return seconds, err
		}
		return seconds.Add(decimal.New(0, microsScale))
	},
}

func julianField(cursor *datetime.Cursor) field {
	return field{
		float: func(instant, _ int64) float64 {
			date, clock := datetime.Split(instant + cursor.Offset(instant))
			return float64(date+datetime.JulianEpoch) + floatSeconds(clock)/float64(secondsPerDay)
		},
		exact: func(instant, _ int64) (decimal.Decimal, error) {
			date, clock := datetime.Split(instant + cursor.Offset(instant))
			fraction, err := decimal.FromInt(clock).Div(decimal.FromInt(datetime.Day))
			if err != nil {
				return fraction, err
			}
			return fraction.Add(decimal.FromInt(date + datetime.JulianEpoch))
		},
	}
}

func intervalField(unit datetime.Unit) field {
	months := func(high int64) int64 { return int64(types.Value{High: high}.AsInterval().Months) }
	switch unit {
	case datetime.UnitEpoch:
		return intervalEpoch
	case datetime.UnitDay:
		return wholeField(func(_, high int64) int64 { return int64(types.Value{High: high}.AsInterval().Days) })
	case datetime.UnitMonth:
		return wholeField(func(_, high int64) int64 { return months(high) % 12 })
	case datetime.UnitQuarter:
		return wholeField(func(_, high int64) int64 { return months(high)%12/3 + 1 })
	case datetime.UnitYear, datetime.UnitDecade, datetime.UnitCentury, datetime.UnitMillennium:
		return wholeField(func(_, high int64) int64 { return months(high) / unit.Months() })
	default:
		return clockField(unit)
	}
}

// calendarSeconds returns the seconds in an interval's years of 365.25 days, months of 30, and days.
func calendarSeconds(high int64) (years, months, days int64) {
	iv := types.Value{High: high}.AsInterval()
	return int64(iv.Months/12) * (1461 * secondsPerDay / 4),
		int64(iv.Months%12) * 30 * secondsPerDay, int64(iv.Days) * secondsPerDay
}

var intervalEpoch = field{
	float: func(micros, high int64) float64 {
		years, months, days := calendarSeconds(high)
		return float64(micros)/1e6 + float64(years) + float64(months) + float64(days)
	},
	exact: func(micros, high int64) (decimal.Decimal, error) {
		years, months, days := calendarSeconds(high)
		return decimal.New(micros, microsScale).Add(decimal.FromInt(years + months + days))
	},
}
