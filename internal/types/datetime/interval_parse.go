package datetime

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ParseInterval reads an interval in any spelling and applies a modifier, which also gives a bare number its unit.
func ParseInterval(text string, modifier IntervalModifier, style IntervalStyle) (Interval, error) {
	if clock, rest, ok := cutISOClock(text); ok && rest == "" {
		return modifier.Apply(Interval{Micros: clock})
	}
	r := intervalReader{modifier: modifier, unit: modifier.leastUnit()}
	err := r.read(text, style)
	if errors.Is(err, errSyntax) {
		r = intervalReader{}
		err = r.readISO(text)
	}
	switch {
	case errors.Is(err, errField), r.overflowed:
		return Interval{}, describe(errIntervalSum, "interval", text)
	case err != nil:
		return Interval{}, describe(err, "interval", text)
	case r.infinity != 0:
		return infiniteInterval(r.infinity > 0), nil
	case !fitsInt32(r.years*12 + r.months):
		return Interval{}, ErrIntervalRange
	}
	return modifier.Apply(Interval{int32(r.years*12 + r.months), int32(r.days), r.micros})
}

// intervalSum adds up quantities of units, and notes when a part overflows.
type intervalSum struct {
	years, months, days, micros int64
	overflowed                  bool
}

// quantity is a number whose two parts have one sign.
type quantity struct {
	whole    int64
	fraction float64
}

func (s *intervalSum) addScaled(part *int64, n, scale int64) {
	product, productOK := multiplyExact(n, scale)
	sum, sumOK := addExact(*part, product)
	*part = sum
	s.overflowed = s.overflowed || !productOK || !sumOK ||
		(part != &s.micros && (!fitsInt32(product) || !fitsInt32(sum)))
}

// add adds a quantity of a unit. The fraction of a year goes no lower than months; other fractions go down to
// microseconds.
func (s *intervalSum) add(q quantity, unit Unit) {
	switch {
	case unit < UnitDay:
		s.addScaled(&s.micros, q.whole, unit.Micros())
		s.addMicros(q.fraction * float64(unit.Micros()))
	case unit < UnitMonth:
		s.addScaled(&s.days, q.whole, unit.Micros()/Day)
		s.addDays(q.fraction * float64(unit.Micros()/Day))
	case unit == UnitMonth:
		s.addScaled(&s.months, q.whole, 1)
		s.addDays(q.fraction * daysPerMonth)
	default:
		s.addScaled(&s.years, q.whole, unit.Months()/12)
		s.addScaled(&s.months, int64(math.RoundToEven(q.fraction*float64(unit.Months()/12)*12)), 1)
	}
}

func (s *intervalSum) addDays(days float64) {
	whole, fraction := math.Modf(days)
	s.addScaled(&s.days, int64(whole), 1)
	s.addMicros(fraction * float64(Day))
}

// addMicros rounds halves toward zero.
func (s *intervalSum) addMicros(micros float64) {
	whole, fraction := math.Modf(micros)
	s.addScaled(&s.micros, int64(whole+math.RoundToEven(fraction)), 1)
}

func (s *intervalSum) negate() {
	for _, part := range []*int64{&s.years, &s.months, &s.days, &s.micros} {
		n := *part
		*part = 0
		s.addScaled(part, n, -1)
	}
}

// unitSet has a bit for each Unit that the input has given. None may come twice.
type unitSet uint32

const (
	secondUnits unitSet = 1<<UnitMicrosecond | 1<<UnitMillisecond | 1<<UnitSecond
	clockUnits          = secondUnits | 1<<UnitMinute | 1<<UnitHour
	dateUnits   unitSet = 1<<UnitDay | 1<<UnitMonth | 1<<UnitYear
)

// intervalReader reads tokens from right to left, so that it meets each unit before its number.
type intervalReader struct {
	intervalSum
	modifier IntervalModifier
	seen     unitSet
	// unit is that of the next number, and unitWaits says that a word named it.
	unit      Unit
	unitWaits bool
	// allNegative is the SQL standard's rule that a lone leading minus covers every field.
	allNegative bool
	isAgo       bool
	infinity    int64
}

func (r *intervalReader) claim(units unitSet) error {
	switch {
	case r.overflowed:
		return errField
	case r.seen&units != 0:
		return errSyntax
	}
	r.seen, r.unitWaits = r.seen|units, false
	return nil
}

func (r *intervalReader) read(text string, style IntervalStyle) error {
	tokens, err := tokenize(make([]token, 0, maxTokens), text, maxIntervalBytes)
	if err != nil || len(tokens) == 0 {
		return errSyntax
	}
	r.allNegative = style == IntervalStyleSQLStandard && tokens[0].text[0] == '-' &&
		!slices.ContainsFunc(tokens[1:], func(t token) bool { return isSign(t.text[0]) })
	for i, next := range slices.Backward(tokens) {
		switch {
		case next.shape == wordShape:
			err = r.readWord(next.text, i == len(tokens)-1)
		case next.shape == clockShape:
			err = r.readClock(next.text, r.allNegative)
		case next.shape == signedShape && r.isClock(next.text[1:]):
			err = r.readClock(next.text[1:], next.text[0] == '-')
		default:
			err = r.readNumber(next.text)
		}
		if err != nil {
			return err
		}
	}
	if r.seen == 0 || r.unitWaits {
		return errSyntax
	}
	if r.isAgo {
		r.negate()
	}
	return nil
}

func (r *intervalReader) readWord(text string, isLast bool) error {
	unit, word := FindUnit(text), keywords[text]
	switch {
	case r.unitWaits:
		return errSyntax
	case unit != 0:
		r.unit, r.unitWaits = unit, true
	case word.kind == labelWord:
		r.unit, r.unitWaits = Unit(word.value), true
	case word.kind == noiseWord:
		r.unit = r.modifier.leastUnit()
	case text == "ago" && isLast:
		r.unit, r.isAgo = UnitOther, true
	case word.kind == infinityWord && isLast:
		r.unit, r.infinity = UnitOther, word.value
		return r.claim(dateUnits | clockUnits)
	default:
		return errSyntax
	}
	return nil
}

func (r *intervalReader) clockMicros(text string) (int64, error) {
	clock, err := parseClock(text, r.modifier.fields() == minuteBit|secondBit)
	if err != nil {
		return 0, err
	}
	var sum intervalSum
	sum.addScaled(&sum.micros, clock.hour, Hour)
	clock.hour = 0
	sum.addScaled(&sum.micros, clock.total(), 1)
	if sum.overflowed {
		return 0, errField
	}
	return sum.micros, nil
}

func (r *intervalReader) isClock(text string) bool {
	_, err := r.clockMicros(text)
	return err == nil
}

// readClock sets the time. As in PostgreSQL, it replaces what the fraction of a day to its right has added.
func (r *intervalReader) readClock(text string, isNegative bool) (err error) {
	if r.micros, err = r.clockMicros(text); err != nil {
		return err
	}
	if isNegative {
		r.micros = -r.micros
	}
	r.unit = UnitDay
	return r.claim(clockUnits)
}

func (r *intervalReader) readNumber(text string) error {
	q, err := r.parseQuantity(text)
	if err != nil {
		return err
	}
	if r.unit > UnitMillennium || r.unit == UnitQuarter {
		return errSyntax
	}
	if text[0] == '-' || r.allNegative {
		q = quantity{min(q.whole, -q.whole), -q.fraction}
	}
	r.add(q, r.unit)
	units := unitSet(1) << r.unit
	switch {
	case r.unit == UnitSecond && q.fraction != 0:
		units = secondUnits
	case r.unit == UnitHour:
		r.unit = UnitDay
	}
	return r.claim(units)
}

// parseQuantity reads a number, or years-months as months. The fraction is not yet signed.
func (r *intervalReader) parseQuantity(text string) (q quantity, err error) {
	var rest string
	if q.whole, rest, err = cutInteger(text, 64); err != nil {
		return q, err
	}
	if peek(rest, 0) != '-' {
		q.fraction, err = parseFraction(rest)
		return q, err
	}
	months, rest, err := cutInteger(rest[1:], 32)
	switch {
	case err != nil || months < 0 || months >= 12:
		return q, errField
	case rest != "":
		return q, errSyntax
	case !fitsInt32(q.whole):
		return q, errField
	case text[0] == '-':
		months = -months
	}
	r.unit = UnitMonth
	return quantity{whole: q.whole*12 + months}, nil
}

// isoHalf describes the date or the time of an ISO 8601 duration.
type isoHalf struct {
	designators map[byte]Unit
	// The alternative format has the three units in order, with a separator or packed in some digits.
	units        [3]Unit
	separator    byte
	packedDigits int
	// packedFraction is the unit of a fraction after packed digits.
	packedFraction Unit
}

var (
	isoDateHalf = isoHalf{
		map[byte]Unit{'Y': UnitYear, 'M': UnitMonth, 'W': UnitWeek, 'D': UnitDay},
		[...]Unit{UnitYear, UnitMonth, UnitDay}, '-', len("yyyymmdd"), UnitDay,
	}
	isoTimeHalf = isoHalf{
		map[byte]Unit{'H': UnitHour, 'M': UnitMinute, 'S': UnitSecond},
		[...]Unit{UnitHour, UnitMinute, UnitSecond}, ':', len("hhmmss"), UnitMicrosecond,
	}
	isoNumber = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`)
)

// readISO reads P1Y2M3DT4H5M6S, P0001-02-03T04:05:06 or P00010203T040506.
func (s *intervalSum) readISO(text string) error {
	if len(text) < 2 || text[0] != 'P' {
		return errSyntax
	}
	date, clock, _ := strings.Cut(text[1:], "T")
	if err := s.readISOHalf(date, &isoDateHalf); err != nil {
		return err
	}
	return s.readISOHalf(clock, &isoTimeHalf)
}

func (s *intervalSum) readISOHalf(text string, half *isoHalf) error {
	for rest := text; rest != ""; {
		if rest[0] == 'T' {
			// PostgreSQL lets the T come again.
			text, rest = rest[1:], rest[1:]
			continue
		}
		q, after, err := cutISONumber(rest)
		if err != nil {
			return err
		}
		unit := half.designators[peek(after, 0)]
		switch {
		case unit == 0 && rest == text:
			return s.readISOAlternative(text, half)
		case unit == 0:
			return errSyntax
		}
		s.add(q, unit)
		if s.overflowed {
			return errField
		}
		rest = after[1:]
	}
	return nil
}

func (s *intervalSum) readISOAlternative(text string, half *isoHalf) error {
	for i, unit := range half.units {
		q, rest, err := cutISONumber(text)
		if err != nil {
			return err
		}
		if i == 0 && rest == "" && skip(strings.TrimPrefix(text, "-"), 0, IsDigit, "") == half.packedDigits {
			for place, n := range [...]int64{q.whole / 10000, q.whole / 100 % 100, q.whole % 100} {
				s.add(quantity{whole: n}, half.units[place])
			}
			q.whole, unit = 0, half.packedFraction
		}
		s.add(q, unit)
		if rest == "" {
			return nil
		}
		if rest[0] != half.separator {
			break
		}
		text = rest[1:]
	}
	return errSyntax
}

func cutISONumber(text string) (q quantity, rest string, err error) {
	digits := isoNumber.FindString(text)
	number, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil:
		return q, "", errSyntax
	case math.Abs(number) > 1e15:
		return q, "", errField
	}
	whole, fraction := math.Modf(number)
	return quantity{int64(whole), fraction}, text[len(digits):], nil
}
