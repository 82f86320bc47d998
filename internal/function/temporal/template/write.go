package template

import (
	"slices"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

// moment is a timestamp or an interval taken apart.
type moment struct {
	isInterval             bool
	year, month, day, date int64
	clock                  int64
	zone                   datetime.Period
}

// AppendTimestamp appends a finite timestamp as the clocks of a period show it.
func (t Template) AppendTimestamp(dst []byte, timestamp int64, zone datetime.Period) []byte {
	m := moment{zone: zone}
	m.date, m.clock = datetime.Split(timestamp + zone.Offset)
	m.year, m.month, m.day = datetime.Civil(m.date)
	return t.appendMoment(dst, &m)
}

// AppendInterval appends a finite interval.
func (t Template) AppendInterval(dst []byte, iv datetime.Interval) ([]byte, error) {
	if slices.ContainsFunc(t, node.needsCalendar) {
		return dst, pgerr.New(pgerr.InvalidDatetimeFormat, "invalid format specification for an interval value").
			WithHint("Intervals are not tied to specific calendar dates.")
	}
	m := moment{
		isInterval: true, year: int64(iv.Months / 12),
		month: int64(iv.Months % 12), day: int64(iv.Days), clock: iv.Micros,
	}
	m.date = datetime.DateOf(m.year, m.month, m.day)
	if m.month <= -10 {
		// PostgreSQL's formula for the day number rounds the other way for these, which are no months of a calendar.
		m.date--
	}
	return t.appendMoment(dst, &m), nil
}

func (n node) needsCalendar() bool {
	if n.pattern == nil {
		return false
	}
	switch n.field {
	case era, weekday, isoWeekday, zoneName, zoneOffset, zoneHour, zoneMinute:
		return true
	default:
		return n.field == month && n.names != nil
	}
}

func (t Template) appendMoment(dst []byte, m *moment) []byte {
	for i := range t {
		switch n := &t[i]; {
		case n.pattern == nil:
			dst = append(dst, n.text...)
		case n.field == quarter && m.month == 0, n.field == romanMonth && m.month == 0 && m.year == 0:
		case n.names != nil:
			dst = n.appendName(dst, m.value(n.field))
		case n.field >= zoneName:
			dst = n.appendZone(dst, m.zone)
		default:
			start := len(dst)
			dst = n.appendNumber(dst, m)
			if n.ordinal != "" {
				dst = append(dst, ordinalSuffix(dst[start:], n.ordinal)...)
			}
		}
	}
	return dst
}

// value returns the number that a field has. Those of an interval may be negative.
func (m *moment) value(f field) int64 {
	switch f {
	case hour12:
		if hour := m.clock / datetime.Hour % 12; hour != 0 {
			return hour
		}
		return 12
	case hour24:
		return m.clock / datetime.Hour
	case minute:
		return m.clock % datetime.Hour / datetime.Minute
	case second:
		return m.clock % datetime.Minute / datetime.Second
	case secondOfDay:
		return m.clock / datetime.Second
	case millisecond, microsecond, fraction:
		return m.clock % datetime.Second
	case meridiem:
		return max(m.clock%datetime.Day/(12*datetime.Hour), 0)
	case year, yearWithComma, isoYear, century, era:
		return m.yearValue(f)
	default:
		return m.dayValue(f)
	}
}

func (m *moment) yearValue(f field) int64 {
	number := m.year
	if f == isoYear {
		number, _ = m.isoWeek()
	}
	switch {
	case m.isInterval && f == century:
		return number / 100
	case m.isInterval:
		return number
	case f == century:
		return datetime.SpanOfYear(number, 100)
	case f == era && number > 0:
		return 0
	case f == era:
		return 1
	}
	return datetime.YearOfEra(number)
}

// isoWeek returns the ISO year and week. An interval's days carry no further than the years beside its own,
// as in PostgreSQL, so its week may be any number.
func (m *moment) isoWeek() (year, week int64) {
	year, _ = datetime.ISOWeek(m.date)
	year = min(max(year, m.year-1), m.year+1)
	return year, (m.date-datetime.ISOWeekStart(year, 1))/7 + 1
}

func (m *moment) dayValue(f field) int64 {
	switch f {
	case quarter:
		return (m.month-1)/3 + 1
	case month:
		return m.month
	case romanMonth:
		if m.month < 0 || (m.month == 0 && m.year < 0) {
			// An interval's negative months count back from December.
			return datetime.FloorMod(m.month, 12) + 1
		}
		return datetime.FloorMod(m.month-1, 12) + 1
	case weekOfYear:
		return (m.dayValue(dayOfYear)-1)/7 + 1
	case isoWeek:
		_, week := m.isoWeek()
		return week
	case weekOfMonth:
		return (m.day-1)/7 + 1
	case dayOfYear:
		if m.isInterval {
			return (m.year*12+m.month)*30 + m.day
		}
		return datetime.DayOfYear(m.date)
	case isoDayOfYear:
		year, _ := m.isoWeek()
		return m.date - datetime.ISOWeekStart(year, 1) + 1
	case weekday:
		return datetime.Weekday(m.date) + 1
	case isoWeekday:
		return datetime.ISOWeekday(m.date)
	case julianDay:
		return m.date + datetime.JulianEpoch
	default:
		return m.day
	}
}

func (n *node) appendName(dst []byte, value int64) []byte {
	name := n.names[value-n.firstValue]
	dst = append(dst, name...)
	if !n.isUnpadded && (!n.isTranslated || n.field == romanMonth) {
		for range n.width - len(name) {
			dst = append(dst, ' ')
		}
	}
	return dst
}

func (n *node) appendNumber(dst []byte, m *moment) []byte {
	value, width := m.value(n.field), n.width
	// In some fields, a minus sign comes before the digits and not in place of one.
	var makesRoomForSign bool
	switch n.field {
	case millisecond, microsecond, fraction:
		return appendPadded(dst, value/decimal.Power(int64(datetime.MaxPrecision-width)), width)
	case yearWithComma:
		return appendPadded(append(strconv.AppendInt(dst, value/1000, 10), ','), value%1000, 3)
	case secondOfDay:
		width = 1
	case year, isoYear:
		makesRoomForSign = m.isInterval && m.year < 0 && width > 1
		if width < 4 {
			value %= decimal.Power(int64(width))
		}
	case hour12, hour24:
		makesRoomForSign = m.value(hour24) < 0
	case minute, second, month, century:
		makesRoomForSign = value < 0
	default:
	}
	switch {
	case n.isUnpadded:
		width = 1
	case makesRoomForSign:
		width++
	}
	return appendPadded(dst, value, width)
}

// appendPadded fills a width, which includes any sign, with zeros.
func appendPadded(dst []byte, value int64, width int) []byte {
	if value < 0 {
		return datetime.AppendPadded(append(dst, '-'), -value, width-1)
	}
	return datetime.AppendPadded(dst, value, width)
}

// ordinalSuffix returns the English ending of a number, in the case of the modifier.
func ordinalSuffix(digits []byte, modifier string) string {
	suffix := "th"
	if last := len(digits) - 1; '1' <= digits[last] && digits[last] <= '3' && (last == 0 || digits[last-1] != '1') {
		suffix = [...]string{"st", "nd", "rd"}[digits[last]-'1']
	}
	if modifier == "TH" {
		return strings.ToUpper(suffix)
	}
	return suffix
}

func (n *node) appendZone(dst []byte, zone datetime.Period) []byte {
	sign, offset := byte('+'), zone.Offset
	if offset < 0 {
		sign, offset = '-', -offset
	}
	hours, minutes := offset/datetime.Hour, offset%datetime.Hour/datetime.Minute
	switch {
	case n.field == fixedFormat:
		return dst
	case n.text == "tz":
		return append(dst, strings.ToLower(zone.Abbreviation)...)
	case n.field == zoneName:
		return append(dst, zone.Abbreviation...)
	case n.field == zoneMinute:
		return appendPadded(dst, minutes, 2)
	case n.field == zoneOffset && n.isUnpadded:
		dst = appendPadded(append(dst, sign), hours, 1)
	default:
		dst = appendPadded(append(dst, sign), hours, 2)
	}
	if n.field == zoneOffset && offset%datetime.Hour != 0 {
		return appendPadded(append(dst, ':'), minutes, 2)
	}
	return dst
}
