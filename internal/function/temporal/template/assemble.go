package template

import (
	"cmp"

	"qserver/internal/types/datetime"
)

// ParseDate reads a date. Fields of the time are checked and dropped.
func (t Template) ParseDate(text string) (int64, error) {
	s := scanner{text: text}
	date, _, err := s.read(t)
	if err == nil && !datetime.DateInRange(date) {
		return 0, datetime.OutOfRange("date", text)
	}
	return date, err
}

// ParseTimestamp reads a timestamptz, in the given zone unless the text has one.
func (t Template) ParseTimestamp(text string, zone *datetime.Zone) (int64, error) {
	s := scanner{text: text, precision: datetime.MaxPrecision}
	date, clock, err := s.read(t)
	if err != nil {
		return 0, err
	}
	if offset, given := s.offset(date, clock); given {
		zone, clock = nil, clock-offset
	}
	instant, err := datetime.Join(date, clock, zone)
	return datetime.Round(instant, s.precision), err
}

func (s *scanner) offset(date, clock int64) (offset int64, given bool) {
	if s.offsetSign == 0 && s.abbreviation != nil {
		return s.abbreviation.OffsetOfLocal(date*datetime.Day + clock), true
	}
	return s.offsetSign * (s.values[zoneHour]*datetime.Hour + s.values[zoneMinute]*datetime.Minute), s.offsetSign != 0
}

// read scans the text and puts its fields together. Those that it lacks are those of midnight on January 1, 1 BC.
func (s *scanner) read(t Template) (date, clock int64, err error) {
	if err := s.scan(t); err != nil {
		return 0, 0, err
	}
	return s.assemble()
}

func (s *scanner) assemble() (date, clock int64, err error) {
	clock, clockOK, err := s.clock()
	if err != nil {
		return 0, 0, err
	}
	date, dateOK, err := s.date()
	hours, minutes := s.values[zoneHour], s.values[zoneMinute]
	switch {
	case err != nil:
		return 0, 0, err
	case !clockOK || !dateOK:
		return 0, 0, datetime.FieldOutOfRange(s.text)
	case s.offsetSign != 0 &&
		(min(hours, minutes) < 0 || hours >= datetime.MaxInputOffset/datetime.Hour || minutes > 59):
		return 0, 0, datetime.OffsetOutOfRange(s.text)
	}
	return date, clock, nil
}

func (s *scanner) clock() (clock int64, inRange bool, err error) {
	v := &s.values
	hours := cmp.Or(v[hour24], v[secondOfDay]/3600)
	minutes := cmp.Or(v[minute], v[secondOfDay]%3600/60)
	seconds := cmp.Or(v[second], v[secondOfDay]%60)
	micros := v[millisecond]*datetime.Millisecond + v[microsecond]
	if s.is12Hour {
		if hours < 1 || hours > 12 {
			return 0, false, badFormat(`hour "%d" is invalid for the 12-hour clock`, hours).
				WithHint("Use the 24-hour clock, or give an hour between 1 and 12.")
		}
		hours = hours%12 + 12*v[meridiem]
	}
	inRange = min(hours, minutes, seconds, micros) >= 0 && hours < 24 &&
		minutes < 60 && seconds < 60 && micros < datetime.Second
	return hours*datetime.Hour + minutes*datetime.Minute + seconds*datetime.Second + micros, inRange, nil
}

// year returns the astronomical year. The century counts only beside a year of one or two digits, or none.
func (s *scanner) year() int64 {
	number, centuries := s.values[year], s.values[century]
	if centuries == 0 || (number != 0 && s.yearDigits > 2) {
		if s.values[era] != 0 {
			number = -number
		}
		if number < 0 {
			number++
		}
		return number
	}
	if s.values[era] != 0 {
		centuries = -centuries
	}
	within := cmp.Or(number%100, 100)
	switch {
	case centuries > 0 && number == 0:
		return (centuries-1)*100 + 1
	case centuries > 0:
		return (centuries-1)*100 + within
	}
	return (centuries+1)*100 - within + 1
}

func (s *scanner) date() (date int64, inRange bool, err error) {
	v, isISO := &s.values, s.calendar == isoYear
	y, m, d, ordinal := s.year(), int64(1), int64(1), v[dayOfYear]
	if v[julianDay] != 0 {
		y, m, d = datetime.Civil(v[julianDay] - datetime.JulianEpoch)
	}
	switch week := v[weekOfYear]; {
	case week != 0 && isISO:
		const monday = 2
		y, m, d = datetime.Civil(datetime.ISOWeekStart(y, week) +
			datetime.FloorMod(cmp.Or(v[weekday], monday)-monday, 7))
	case week != 0:
		ordinal = (week-1)*7 + 1
	}
	m, d = cmp.Or(v[month], m), cmp.Or(v[day], d)
	if v[weekOfMonth] != 0 {
		d = (v[weekOfMonth]-1)*7 + 1
	}
	switch {
	case ordinal == 0 || (m > 1 && d > 1):
	case y == 0 && v[era] == 0:
		return 0, false, badFormat("cannot calculate day of year without year information")
	case isISO:
		y, m, d = datetime.Civil(datetime.ISOWeekStart(y, 1) + ordinal - 1)
	default:
		m, d = fillFromDayOfYear(y, m, d, ordinal)
	}
	if m < 1 || m > 12 || d < 1 || d > 31 {
		return 0, false, nil
	}
	// A day past the end of its month runs on into the next, unless the year was given too.
	isWhole := v[year] != 0 || v[century] != 0 || v[julianDay] != 0
	return datetime.DateOf(y, m, d), !isWhole || d <= datetime.DaysInMonth(y, m), nil
}

// fillFromDayOfYear takes from the day of the year whichever of the month and day is still the first.
func fillFromDayOfYear(y, m, d, ordinal int64) (int64, int64) {
	holding := int64(1)
	for ; holding <= 12 && ordinal > datetime.DaysInMonth(y, holding); holding++ {
		ordinal -= datetime.DaysInMonth(y, holding)
	}
	if m <= 1 {
		m = holding
	}
	if d <= 1 {
		d = ordinal
	}
	return m, d
}
