package template

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

// scanner matches a text to a template, and collects the numbers in it.
type scanner struct {
	text string
	at   int
	// isFixed is set after FX. Until then, spaces and separators match loosely, and skipped
	// counts how many more of them the text has had than the template since the last field.
	isFixed bool
	skipped int

	// values has each field under the name that slot gives it. Zero counts as not given.
	values [fieldCount]int64
	// calendar is year or isoYear, once a pattern has chosen between the two conventions.
	calendar     field
	is12Hour     bool
	yearDigits   int
	precision    int32
	offsetSign   int64
	abbreviation *datetime.Abbreviation
}

// slots joins the fields that are two ways to give one number.
var slots = map[field]field{
	hour12: hour24, fraction: microsecond, yearWithComma: year, isoYear: year, romanMonth: month,
	isoWeek: weekOfYear, isoDayOfYear: dayOfYear, isoWeekday: weekday, zoneName: zoneHour, zoneOffset: zoneHour,
}

func (f field) slot() field {
	if shared, ok := slots[f]; ok {
		return shared
	}
	return f
}

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) skipSpaces() (count int) {
	for ; s.at < len(s.text) && datetime.IsSpace(s.text[s.at]); s.at++ {
		count++
	}
	return count
}

func (s *scanner) skipCharacter() {
	character, _ := cutCharacter(s.rest())
	s.at += len(character)
}

// scan stops at the end of the template or of the text, whichever comes first.
func (s *scanner) scan(t Template) error {
	for i := 0; i < len(t) && s.at < len(s.text); i++ {
		n := &t[i]
		if !s.isFixed && ((n.pattern == nil && i == 0) || (n.pattern != nil && n.field != fixedFormat)) {
			s.skipped += s.skipSpaces()
		}
		if n.pattern == nil {
			s.skipLiteral(n)
			continue
		}
		if err := s.chooseCalendar(n); err != nil {
			return err
		}
		if err := s.scanField(n, t.isDelimited(i)); err != nil {
			return err
		}
		if !s.isFixed {
			s.skipped = s.skipSpaces()
		}
	}
	return nil
}

// isDelimited reports whether the number of a node runs to its last digit, and does not have a fixed width.
func (t Template) isDelimited(i int) bool {
	switch {
	case t[i].isUnpadded, t[i].ordinal != "", i+1 == len(t):
		return true
	case t[i+1].pattern != nil:
		return !t[i+1].isNumeric()
	}
	return !datetime.IsDigit(t[i+1].text[0])
}

func (s *scanner) skipLiteral(n *node) {
	isGap := !n.isQuoted && startsWithGap(n.text)
	switch {
	case s.isFixed, isGap && startsWithGap(s.rest()), !isGap && s.skipped <= 0:
		s.skipCharacter()
	default:
		s.skipped--
	}
}

func (s *scanner) chooseCalendar(n *node) error {
	var calendar field
	switch n.field {
	case isoYear, isoWeek, isoDayOfYear, isoWeekday:
		calendar = isoYear
	case year, yearWithComma, month, romanMonth, weekOfYear, weekOfMonth, dayOfYear, day, weekday:
		calendar = year
	default:
	}
	if calendar == 0 || (n.field == weekday && n.names != nil) {
		return nil
	}
	if s.calendar != 0 && s.calendar != calendar {
		return badFormat("invalid combination of date conventions").
			WithHint("Do not mix Gregorian and ISO week date conventions in a formatting template.")
	}
	s.calendar = calendar
	return nil
}

func badFormat(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidDatetimeFormat, format, args...)
}

func (n *node) invalidValue(value string) *pgerr.Error {
	return badFormat(`invalid value "%s" for "%s"`, strings.ToValidUTF8(value, ""), n.text)
}

func (s *scanner) set(n *node, f field, value int64) error {
	slot := &s.values[f.slot()]
	if *slot != 0 && *slot != value {
		return badFormat(`conflicting values for "%s" field in formatting string`, n.text).
			WithDetail("This value contradicts a previous setting for the same field type.")
	}
	*slot = value
	return nil
}

func (s *scanner) scanField(n *node, isDelimited bool) (err error) {
	s.is12Hour = s.is12Hour || n.field == hour12 || n.field == meridiem
	switch {
	case n.field == fixedFormat:
		s.isFixed = true
		return nil
	case n.names != nil:
		return s.scanName(n)
	case n.field >= zoneName:
		return s.scanZone(n, isDelimited)
	case n.field == yearWithComma:
		err = s.scanYearWithComma(n)
	default:
		err = s.scanNumber(n, n.field, isDelimited)
	}
	for range len(n.ordinal) {
		s.skipCharacter()
	}
	return err
}

// scanName takes the longest name that fits, in any case.
func (s *scanner) scanName(n *node) error {
	var value int64
	rest, length := s.rest(), 0
	for i, name := range n.names {
		if len(name) > length && len(name) <= len(rest) && strings.EqualFold(name, rest[:len(name)]) {
			value, length = n.firstValue+int64(i), len(name)
		}
	}
	if length == 0 {
		if end := strings.IndexAny(rest, decimal.Whitespace); end >= 0 {
			rest = rest[:end]
		}
		return n.invalidValue(rest).
			WithDetail("The given value did not match any of the allowed values for this field.")
	}
	s.at += length
	return s.set(n, n.field, value)
}

// integerLength returns the length of the sign and digits that start a text.
func integerLength(text string) int {
	digits, _ := decimal.CutSign(text)
	rest := strings.TrimLeft(digits, "0123456789")
	if len(rest) == len(digits) {
		return 0
	}
	return len(text) - len(rest)
}

func (s *scanner) scanInteger(n *node, isDelimited bool) (int64, error) {
	const fixedWidthHint = `If your source string is not fixed-width, try using the "FM" modifier.`
	spaces := s.skipSpaces()
	fixed := s.rest()[:min(n.width, len(s.rest()))]
	digits := fixed[:integerLength(fixed)]
	switch {
	case isDelimited:
		digits = s.rest()[:integerLength(s.rest())]
	case len(fixed) < n.width:
		return 0, badFormat(`source string too short for "%s" formatting field`, n.text).
			WithDetail("Field requires %d characters, but only %d remain.", n.width, len(fixed)).
			WithHint(fixedWidthHint)
	case digits == "" && spaces > 0:
		// Under FX, PostgreSQL reads a field of spaces as zero.
		return 0, nil
	case digits != "" && len(digits) < n.width:
		return 0, n.invalidValue(fixed).
			WithDetail("Field requires %d characters, but only %d could be parsed.", n.width, len(digits)).
			WithHint(fixedWidthHint)
	}
	if digits == "" {
		return 0, n.invalidValue(fixed).WithDetail("Value must be an integer.")
	}
	s.at += len(digits)
	return n.parseInteger(digits)
}

func (n *node) parseInteger(digits string) (int64, error) {
	value, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, `value for "%s" in source string is out of range`, n.text).
			WithDetail("Value must be in the range %d to %d.", math.MinInt32, math.MaxInt32)
	}
	return value, nil
}

func (s *scanner) scanNumber(n *node, f field, isDelimited bool) error {
	start := s.at
	value, err := s.scanInteger(n, isDelimited)
	if err != nil || f == quarter {
		return err
	}
	if err := s.set(n, f, value); err != nil {
		return err
	}
	length, slot := int64(s.at-start), &s.values[f.slot()]
	switch f {
	case millisecond:
		*slot *= decimal.Power(max(3-length, 0))
	case microsecond, fraction:
		*slot *= decimal.Power(max(6-length, 0))
		if f == fraction {
			s.precision = int32(n.width)
		}
	case year, isoYear:
		s.yearDigits = n.width
		if n.width < 4 && length < 4 {
			*slot = nearestYear(value)
		}
	case isoWeekday:
		*slot++
		if *slot > 7 {
			*slot = 1
		}
	default:
	}
	return nil
}

// nearestYear completes a year of up to three digits to the one nearest 2020.
func nearestYear(digits int64) int64 {
	switch {
	case digits < 70, digits >= 100 && digits < 520:
		return digits + 2000
	case digits < 100:
		return digits + 1900
	}
	return digits + 1000
}

var commaYear = regexp.MustCompile(`^\s*([+-]?\d+),\s*(\d{1,3}|[+-]\d{1,2})`)

func (s *scanner) scanYearWithComma(n *node) error {
	parts := commaYear.FindStringSubmatch(s.rest())
	if parts == nil {
		return badFormat(`invalid input string for "Y,YYY"`)
	}
	thousands, err := n.parseInteger(parts[1] + "000")
	if err != nil {
		return err
	}
	years, err := n.parseInteger(parts[2])
	if err != nil {
		return err
	}
	s.at, s.yearDigits = s.at+len(parts[0]), n.width
	return s.set(n, year, thousands+years)
}

func (s *scanner) scanZone(n *node, isDelimited bool) error {
	if n.field == zoneMinute {
		if s.offsetSign == 0 {
			s.offsetSign = 1
		}
		return s.scanNumber(n, zoneMinute, isDelimited)
	}
	if rest := s.rest(); n.field == zoneName && rest != "" && datetime.IsLetter(rest[0]) {
		return s.scanAbbreviation(n)
	}
	sign, rest, signed := cutAny(s.rest(), "+", "-", " ")
	// A minus may already have been skipped as a separator.
	s.offsetSign = 1
	if sign == "-" || (!signed && s.skipped > 0 && s.text[s.at-1] == '-') {
		s.offsetSign = -1
	}
	s.at = len(s.text) - len(rest)
	if err := s.scanNumber(n, zoneHour, isDelimited); err != nil ||
		n.field == zoneHour || !strings.HasPrefix(s.rest(), ":") {
		return err
	}
	s.at++
	return s.scanNumber(n, zoneMinute, isDelimited)
}

// scanAbbreviation takes the longest abbreviation that fits.
func (s *scanner) scanAbbreviation(n *node) error {
	const longest = len("CETDST")
	rest := s.rest()
	for length := min(longest, len(rest)); length > 0; length-- {
		if abbreviation, ok := datetime.Abbreviations()[strings.ToLower(rest[:length])]; ok {
			s.abbreviation, s.offsetSign, s.at = &abbreviation, 0, s.at+length
			return nil
		}
	}
	return n.invalidValue(rest).WithDetail("Time zone abbreviation is not recognized.")
}
