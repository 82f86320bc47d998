package csv

import (
	"math"
	"strings"

	"qserver/internal/types/datetime"
)

// orderSet has the orders in which the three numbers of a date may stand.
type orderSet uint8

const (
	dayFirst orderSet = 1 << iota
	monthFirst
	yearFirst
	anyOrder = dayFirst | monthFirst | yearFirst
)

func (s orderSet) isSettled() bool { return s&(s-1) == 0 }

var (
	monthWords = numbered(
		"jan|january|januar|janv|janvier|ene|enero",
		"feb|february|februar|févr|février|febrero", "mar|march|mär|mrz|märz|mars|marzo",
		"apr|april|avr|avril|abr|abril", "may|mai|mayo", "jun|june|juni|juin|junio", "jul|july|juli|juil|juillet|julio",
		"aug|august|août|ago|agosto", "sep|sept|september|septembre|septiembre",
		"oct|october|okt|oktober|octobre|octubre",
		"nov|november|novembre|noviembre", "dec|december|dez|dezember|déc|décembre|dic|diciembre")
	weekdayWords = numbered("mon|monday|tue|tues|tuesday|wed|wednesday|thu|thur|thurs|thursday|fri|friday|sat|saturday|sun|sunday")
	ordinalWords = numbered("st|nd|rd|th")
)

// moment is a date, a time of day or both, as written.
type moment struct {
	hasDate, hasClock bool
	// parts are the date's numbers. They are year, month and day if isFixed, and otherwise as they stand.
	parts              [3]int
	isFixed, shortYear bool
	separator          byte
	// mayBeVersion marks the likes of 1.2.10, and mayStartWithYear those of 23.06.14.
	mayBeVersion, mayStartWithYear bool

	hour, minute, second int
	fraction, zone       string
}

type calendarDate struct{ year, month, day int }

func (d calendarDate) isValid() bool {
	return d.year >= 1 && d.year <= 9999 && d.month >= 1 && d.month <= 12 &&
		d.day >= 1 && int64(d.day) <= datetime.DaysInMonth(int64(d.year), int64(d.month))
}

// readMoment reads the shape of a date or time. Whether the date exists depends on its order.
func readMoment(text string) (m moment, ok bool) {
	hour, rest := cutDigits(text)
	if hour != "" && len(hour) <= 2 && (strings.HasPrefix(rest, ":") || isMeridiem(trim(rest))) {
		ok = m.readClock(text)
		return m, ok
	}
	if word, rest := cutLetters(text); word != "" && weekdayWords.has(word) {
		text = strings.TrimLeft(rest, "., ")
	}
	if other := m; text != "" && !isDigit(text[0]) && other.readYearLast(text) {
		return other, true
	}
	rest, ok = m.cutDate(text)
	if !ok {
		m = moment{}
		ok = m.readCompact(text)
		return m, ok
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "."), "日")
	if rest == "" {
		return m, true
	}
	if rest[0] == 'T' || rest[0] == ':' {
		ok = m.readClock(rest[1:])
		return m, ok
	}
	ok = m.readClock(strings.TrimPrefix(trim(strings.TrimPrefix(rest, ",")), "at "))
	// 10:00-11:00 is a span, not a time with an offset.
	return m, ok && (strings.Count(rest, ":") != 2 || !strings.HasPrefix(m.zone, "-") || !strings.Contains(m.zone, ":"))
}

func smallNumber(digits string) int {
	n := 0
	for at := range len(digits) {
		n = n*10 + int(digits[at]-'0')
	}
	return n
}

func (m *moment) cutDate(text string) (rest string, ok bool) {
	var lengths [3]int
	var separators [3]byte
	monthAt := -1
	for i := range m.parts {
		if i > 0 {
			if text != "" && strings.IndexByte("-/.,", text[0]) >= 0 {
				separators[i], text = text[0], text[1:]
			}
			if marker := [...]string{1: "年", 2: "月"}[i]; strings.HasPrefix(text, marker) {
				separators[i], text = '-', text[len(marker):]
			}
			text = strings.TrimPrefix(trim(text), "de ")
		}
		var token string
		token, text = cutDigits(text)
		if token != "" {
			m.parts[i], lengths[i] = smallNumber(token), len(token)
			if i < 2 && len(text) > 2 && text[0] > '9' && ordinalWords.has(text[:2]) {
				text = text[2:]
			}
			continue
		}
		token, text = cutLetters(text)
		month, isMonth := monthWords.find(token)
		if !isMonth || monthAt >= 0 || i == 2 {
			return "", false
		}
		m.parts[i], lengths[i], monthAt = month+1, 1, i
	}
	m.hasDate, m.separator, m.shortYear = true, separators[1], lengths[0] != 4 && lengths[2] != 4
	isNumeric := m.separator == separators[2] && m.separator != 0 && m.separator != ','
	switch {
	case lengths[1] > 2, monthAt < 0 && !isNumeric:
		return "", false
	case lengths[0] == 4:
		m.isFixed = true
		return text, lengths[2] <= 2
	case lengths[0] > 2, lengths[2] != 2 && lengths[2] != 4:
		return "", false
	case monthAt >= 0:
		m.parts, m.isFixed = [3]int{m.parts[2], m.parts[monthAt], m.parts[1-monthAt]}, true
	case m.shortYear && m.separator == '.' && text == "":
		m.mayBeVersion = lengths[0] < 2 || lengths[1] < 2
	}
	m.mayStartWithYear = m.shortYear && monthAt != 0 && lengths[0] == 2
	return text, true
}

// readCompact reads ISO's 20240115T083000Z, and a logger's 20240115:0830.
func (m *moment) readCompact(text string) bool {
	date, rest := cutDigits(text)
	if len(date) != len("yyyymmdd") || rest == "" || (rest[0] != 'T' && rest[0] != ':') {
		return false
	}
	clock, zone := cutDigits(rest[1:])
	if len(clock) != len("hhmm") && len(clock) != len("hhmmss") {
		return false
	}
	m.hasDate, m.isFixed, m.parts = true, true, [3]int{
		smallNumber(date[:4]), smallNumber(date[4:6]), smallNumber(date[6:]),
	}
	m.hasClock, m.hour, m.minute, m.second = true, smallNumber(clock[:2]),
		smallNumber(clock[2:4]), smallNumber(clock[4:])
	return m.clockExists() && m.readZone(zone)
}

// readYearLast reads the date command's Jan 15 08:30:00 UTC 2024.
func (m *moment) readYearLast(text string) bool {
	word, rest := cutLetters(text)
	month, isMonth := monthWords.find(word)
	day, rest := cutDigits(trim(rest))
	space := strings.LastIndexByte(rest, ' ')
	year, after := cutDigits(rest[space+1:])
	if !isMonth || day == "" || len(day) > 2 || space <= 0 || len(year) != 4 || after != "" {
		return false
	}
	m.hasDate, m.isFixed, m.parts = true, true, [3]int{smallNumber(year), month + 1, smallNumber(day)}
	return m.readClock(trim(rest[:space]))
}

// readSerial reads a spreadsheet's count of days, from 1927 to 2173. Its fraction is rounded to a second.
func readSerial(text string) (timestamp int64, ok bool) {
	const serialOf2000 = 36526
	days, rest := cutDigits(text)
	fraction, after := cutDigits(strings.TrimLeft(rest, ".,"))
	if len(days) != 5 || days[0] == '0' || after != "" || len(rest) > len(fraction)+1 {
		return 0, false
	}
	fraction = fraction[:min(len(fraction), 12)]
	seconds := math.Round(
		float64(smallNumber(fraction)) / math.Pow10(len(fraction)) * float64(datetime.Day/datetime.Second))
	return int64(smallNumber(days)-serialOf2000)*datetime.Day + int64(seconds)*datetime.Second, true
}

func isMeridiem(text string) bool {
	_, rest, found := cutMeridiem(text)
	return found && rest == ""
}

func cutMeridiem(text string) (hours int, rest string, found bool) {
	for i, word := range [...]string{"am", "pm", "a.m.", "p.m."} {
		if len(text) >= len(word) && strings.EqualFold(text[:len(word)], word) &&
			(len(text) == len(word) || text[len(word)] == ' ') {
			return i % 2 * 12, trim(text[len(word):]), true
		}
	}
	return 0, text, false
}

func (m *moment) readClock(text string) bool {
	count := 0
	for _, part := range [...]*int{&m.hour, &m.minute, &m.second} {
		var digits string
		digits, text = cutDigits(text)
		if digits == "" || len(digits) > 2 || (count > 0 && len(digits) < 2 && !m.hasDate) {
			return false
		}
		*part = smallNumber(digits)
		count++
		if count == 3 || !strings.HasPrefix(text, ":") {
			break
		}
		text = text[1:]
	}
	if count == 3 && len(text) > 1 && (text[0] == '.' || text[0] == ',') {
		m.fraction, text = cutDigits(text[1:])
	}
	hours, text, hasMeridiem := cutMeridiem(trim(text))
	if hasMeridiem {
		if m.hour > 12 {
			return false
		}
		m.hour = m.hour%12 + hours
	}
	m.hasClock = true
	return m.clockExists() && (count > 1 || hasMeridiem) && m.readZone(text)
}

func (m *moment) clockExists() bool {
	return (m.hour < 24 && m.minute < 60 && m.second < 60) ||
		(m.second == 60 && m.hour < 24 && m.minute == 59 && m.fraction == "") || (m.hour == 24 && m.isOnTheHour())
}

func (m *moment) isOnTheHour() bool {
	return m.minute == 0 && m.second == 0 && strings.Trim(m.fraction, "0") == ""
}

// readZone reads an offset or a name. GMT+2 is east of Greenwich, as people mean it and POSIX does not.
func (m *moment) readZone(text string) bool {
	if text == "" {
		return true
	}
	name, rest := cutLetters(text)
	switch isUniversal := name == "Z" || name == "z" || name == "UTC" || name == "GMT"; {
	case isUniversal && rest == "":
		m.zone = "Z"
		return true
	case name != "" && !isUniversal:
		m.zone = text
		return strings.HasPrefix(rest, "/") ||
			(rest == "" && len(name) >= 3 && len(name) <= 5 && name == strings.ToUpper(name))
	}
	m.zone, name, _ = strings.Cut(rest, " ")
	// A name after the offset says no more.
	_, afterName := cutLetters(name)
	return (afterName == "" || (name[0] == '(' && strings.HasSuffix(name, ")"))) && len(m.zone) > 1 &&
		(m.zone[0] == '+' || m.zone[0] == '-') && strings.Trim(m.zone[1:], "0123456789:") == ""
}

// date returns the date under the orders that a column allows, and those of them under which it exists.
func (m *moment) date(allowed orderSet) (date calendarDate, possible orderSet, ambiguous bool) {
	a, b, c := m.parts[0], m.parts[1], m.parts[2]
	if m.isFixed {
		if m.mayStartWithYear && allowed == yearFirst {
			// 23-Jun-14 has its day first, unless that is ruled out.
			a, c = c, a
		}
		date = m.dateOf(a, b, c)
		if !date.isValid() {
			return date, 0, false
		}
		return date, allowed, false
	}
	for i, reading := range [...]calendarDate{m.dateOf(c, b, a), m.dateOf(c, a, b), m.dateOf(a, b, c)} {
		order := orderSet(1) << i
		switch {
		case allowed&order == 0, order == yearFirst && !m.mayStartWithYear, !reading.isValid():
			continue
		case possible == 0:
			date = reading
		case reading != date && (order != monthFirst || m.separator != '.'):
			// Those who write dates with points do not put the month first.
			ambiguous = true
		}
		possible |= order
	}
	return date, possible, ambiguous
}

// dateOf puts a short year from 1970 to 2069, as PostgreSQL does.
func (m *moment) dateOf(year, month, day int) calendarDate {
	if m.shortYear {
		year = 1970 + (year+30)%100
	}
	return calendarDate{year, month, day}
}

func appendTwoDigits(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }

func (d calendarDate) appendISO(dst []byte) []byte {
	dst = appendTwoDigits(appendTwoDigits(dst, d.year/100), d.year%100)
	return appendTwoDigits(append(appendTwoDigits(append(dst, '-'), d.month), '-'), d.day)
}

// appendISO appends the moment, on the given date, as PostgreSQL reads it under any setting.
func (m *moment) appendISO(dst []byte, date calendarDate) []byte {
	if m.hasDate {
		dst = append(date.appendISO(dst), ' ')
	}
	dst = appendTwoDigits(append(appendTwoDigits(append(appendTwoDigits(dst, m.hour), ':'), m.minute), ':'), m.second)
	if m.fraction != "" {
		dst = append(append(dst, '.'), m.fraction...)
	}
	if len(m.zone) > 1 && m.zone[0] > '9' {
		dst = append(dst, ' ')
	}
	return append(dst, m.zone...)
}
