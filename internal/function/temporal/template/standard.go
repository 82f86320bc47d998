package template

import (
	"strings"

	"qserver/internal/types/datetime"
)

// Reading is what a text says by the SQL standard's rules, with the parts that the template has.
type Reading struct {
	HasDate, HasClock, HasOffset bool
	Date, Clock, Offset          int64
}

// CheckStandard refuses a template with a separator that the SQL standard does not have.
func (t Template) CheckStandard() error {
	const separators = "-./,':; "
	for _, n := range t {
		if n.pattern == nil && !n.isQuoted && !strings.Contains(separators, n.text) {
			return badFormat(`invalid datetime format separator: "%s"`, n.text)
		}
	}
	return nil
}

// ParseStandard reads a text by the SQL standard's rules: it matches the whole template exactly.
func (t Template) ParseStandard(text string) (r Reading, err error) {
	s := scanner{text: text, isFixed: true, precision: datetime.MaxPrecision}
	for i := range t {
		if err := s.scanExactly(t, i); err != nil {
			return r, err
		}
		if n := t[i]; n.pattern != nil {
			r.HasClock = r.HasClock || n.field <= meridiem
			r.HasDate = r.HasDate || (year <= n.field && n.field <= julianDay)
		}
	}
	s.skipSpaces()
	if s.rest() != "" {
		return r, badFormat("trailing characters remain in input string after datetime format")
	}
	if r.Date, r.Clock, err = s.assemble(); err != nil {
		return r, err
	}
	r.Clock = datetime.Round(r.Clock, s.precision)
	r.Offset, r.HasOffset = s.offset(r.Date, r.Clock)
	switch {
	case !r.HasDate && !r.HasClock:
		return r, badFormat("datetime format is not dated and not timed")
	case r.HasOffset && !r.HasClock:
		return r, badFormat("datetime format is zoned but not timed")
	case !datetime.DateInRange(r.Date):
		return r, datetime.OutOfRange("date", text)
	}
	return r, nil
}

func (s *scanner) scanExactly(t Template, i int) error {
	switch n := &t[i]; {
	case s.rest() == "":
		return badFormat("input string is too short for datetime format")
	case n.pattern != nil:
		if err := s.chooseCalendar(n); err != nil {
			return err
		}
		return s.scanField(n, t.isDelimited(i))
	case strings.HasPrefix(s.rest(), n.text):
		s.skipCharacter()
		return nil
	case n.isQuoted:
		return badFormat(`unmatched format character "%s"`, n.text)
	default:
		return badFormat(`unmatched format separator "%s"`, n.text)
	}
}
