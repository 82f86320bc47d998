package csv

import (
	"strings"

	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// kind is what a value looks like. As a set, it is what a column's values do.
type kind uint8

const (
	textKind kind = 1 << iota
	booleanKind
	numberKind
	dateKind
	timeKind
)

// profile is what has been seen of one column of one file.
type profile struct {
	kinds  kind
	traits traits
	// filled counts the fields that are not empty.
	filled int
	// words counts the values that are only text. The first is firstWord, on wordLine.
	words     int
	firstWord string
	wordLine  int64
	// oddSigns is how many more of the numbers have an odd sign than do not.
	oddSigns int
	currency rune

	// decimal is the first mark that a value proved, and orders are those that all dates allow.
	decimal byte
	orders  orderSet
	// unsureMarks has the marks of the values such as 1,234 that could be read in two ways.
	unsureMarks struct{ point, comma bool }
	unsureOrder bool
	// hasPointedDates marks the likes of 03.04.2024, whose writers put the day first.
	hasPointedDates bool
	// firstParts and lastParts are the ranges of the outer numbers of dates such as 23/06/14.
	firstParts, lastParts span
	// goodDates is how many more of the dates exist than do not.
	goodDates int
}

// span is the least and the greatest of some small numbers.
type span struct {
	low, high int8
	isSet     bool
}

func (s *span) add(number int) {
	if n := int8(number); s.isSet {
		s.low, s.high = min(s.low, n), max(s.high, n)
	} else {
		*s = span{n, n, true}
	}
}

// likelyOrders returns the orders that all dates allow, less those that custom is against.
func (seen *profile) likelyOrders() orderSet {
	orders := seen.orders
	if seen.hasPointedDates && orders&dayFirst != 0 {
		orders &^= monthFirst
	}
	// Days and months vary more than years do.
	if seen.firstParts.high-seen.firstParts.low > seen.lastParts.high-seen.lastParts.low && orders != yearFirst {
		orders &^= yearFirst
	}
	return orders
}

// profiler looks at values under a call's options.
type profiler struct {
	*settings
	expected expectation
	scratch  []byte
}

func newProfiler(s *settings) *profiler { return &profiler{settings: s, scratch: make([]byte, 0, 128)} }

// isNull reports whether trimmed text is NULL in a column that is not text.
func (s *settings) isNull(text string) bool {
	if s.null.given {
		return text == "" || text == s.null.value
	}
	return text == "" || nullWords.has(text)
}

// kindOf returns the kind of one trimmed value, which is 0 for a NULL.
func (p *profiler) kindOf(text string) kind {
	seen := profile{orders: p.notation.orders}
	p.observe(&seen, text)
	if seen.traits&isNonFinite != 0 {
		return numberKind
	}
	return seen.kinds
}

// observe adds a trimmed value to a profile.
func (p *profiler) observe(seen *profile, text string) {
	if text == "" {
		return
	}
	seen.filled++
	if p.null.given && text == p.null.value {
		return
	}
	if whole, _, ok := plainNumber(text, none); ok && len(text) < 16 {
		seen.kinds, seen.traits, seen.oddSigns = seen.kinds|numberKind, seen.traits|isEvident, seen.oddSigns-1
		if whole < 0 {
			seen.traits |= hasMinus
		} else if whole > 0 {
			seen.traits |= isUngrouped
		}
		return
	}
	if _, ok := datetime.ParseISODate(text); ok {
		seen.kinds, seen.traits, seen.goodDates = seen.kinds|dateKind, seen.traits|isEvident, seen.goodDates+1
		return
	}
	if p.observeNumber(seen, text) || p.isNull(text) || p.observeMoment(seen, text) {
		return
	}
	switch truth, isBoolean := booleanWords.find(text); {
	case isBoolean:
		seen.kinds, seen.traits = seen.kinds|booleanKind, seen.traits|hasFalse<<truth
		if len(text) > 1 {
			seen.traits |= isEvident
		}
	case nonFiniteWords.has(text):
		seen.traits |= isNonFinite
	default:
		seen.kinds, seen.words = seen.kinds|textKind, seen.words+1
	}
}

func (p *profiler) observeNumber(seen *profile, text string) bool {
	n, ambiguous, ok := p.notation.readNumber(p.scratch, text)
	if !ok {
		return false
	}
	if ambiguous {
		// Whether it has a fraction is left to the mark.
		isPoint := n.traits&hasFraction != 0
		seen.unsureMarks.point, seen.unsureMarks.comma = seen.unsureMarks.point ||
			isPoint, seen.unsureMarks.comma || !isPoint
		n.traits &^= hasFraction
	}
	if n.traits&hasOddSign != 0 {
		seen.oddSigns++
	} else {
		seen.oddSigns--
	}
	if seen.decimal == unknownMark {
		seen.decimal = n.decimal
	}
	seen.kinds, seen.traits = seen.kinds|numberKind, seen.traits|n.traits
	seen.addCurrency(n.currency)
	return true
}

// addCurrency makes a column of several currencies text, since its numbers alone would mislead.
func (seen *profile) addCurrency(symbol rune) {
	if seen.currency == 0 {
		seen.currency = symbol
	} else if symbol != 0 && symbol != seen.currency {
		seen.kinds |= textKind
	}
}

func (p *profiler) observeMoment(seen *profile, text string) bool {
	m, ok := readMoment(text)
	if !ok || (m.zone != "" && !m.hasDate) {
		return false
	}
	if !m.hasDate {
		seen.kinds |= timeKind
		return true
	}
	if !m.mayBeVersion {
		seen.traits |= isEvident
	}
	date, possible, _ := m.date(p.notation.orders)
	if possible == 0 {
		// A date that does not exist, or not in the order given, is for the scan to report, unless the column is one of
		// codes.
		if _, otherwise, _ := m.date(anyOrder); otherwise != 0 {
			seen.goodDates++
		} else if seen.goodDates--; m.shortYear {
			return false
		}
		seen.kinds |= dateKind
		return true
	}
	if m.zone != "" {
		if _, err := datetime.ParseTimestampTZ(types.AsText(m.appendISO(p.scratch[:0], date)),
			datetime.Settings{Zone: datetime.UTC}); err != nil {
			return false
		}
		seen.traits |= hasZone
	}
	if m.hasClock {
		seen.traits |= hasClock
	}
	seen.hasPointedDates = seen.hasPointedDates || (!m.isFixed && m.separator == '.')
	// With dashes a short year is as likely to come first as last, whatever the numbers are.
	if m.shortYear && !m.isFixed && m.separator != '-' {
		seen.firstParts.add(m.parts[0])
		seen.lastParts.add(m.parts[2])
	}
	if _, still, ambiguous := m.date(seen.orders); still != 0 {
		seen.orders, seen.unsureOrder = still, seen.unsureOrder || ambiguous
	}
	seen.kinds, seen.goodDates = seen.kinds|dateKind, seen.goodDates+1
	return true
}

// isUnsure reports whether some of the values still have two meanings under a notation.
func (seen *profile) isUnsure(n notation) bool {
	unsureMark := seen.unsureMarks.comma || (seen.unsureMarks.point && !n.pointIsPlain)
	return (unsureMark && n.decimal == unknownMark) || (seen.unsureOrder && !n.orders.isSettled())
}

// hasOnlyLists reports whether nothing in a column shows that the likes of 101,102 are numbers.
func (seen *profile) hasOnlyLists() bool {
	return seen.traits&(mayBeList|isGrouped|hasFraction) == mayBeList && seen.currency == 0
}

// isMostlyTyped reports whether a few words make text of a column, give or take some.
func (seen *profile) isMostlyTyped(slack int) bool {
	return seen.words > 0 && 2*seen.words < seen.filled+slack && seen.traits&isCode == 0
}

// add takes in what another file has of a column, which it writes in a notation.
func (seen *profile) add(other *profile, n notation) {
	seen.kinds, seen.traits, seen.goodDates = seen.kinds|other.kinds,
		seen.traits|other.traits, seen.goodDates+other.goodDates
	if (other.unsureMarks.point && n.decimal != ',') || (other.unsureMarks.comma && n.decimal != '.') {
		seen.traits |= hasFraction
	}
	seen.oddSigns += other.oddSigns
	seen.addCurrency(other.currency)
}

// guess returns the type that loses nothing of the values seen.
func (seen *profile) guess() *types.Type {
	has := func(some traits) bool { return seen.traits&some != 0 }
	switch seen.kinds {
	case booleanKind:
		if has(isEvident) || (has(hasFalse) && has(hasTrue)) {
			return types.Bool
		}
	case numberKind:
		switch {
		case has(isCode), !has(isEvident):
		case seen.oddSigns >= 0 && seen.currency == 0 && !has(hasFraction|hasExponent|hasMinus|isGrouped):
		case has(hasExponent|isNonFinite) && !has(isPrecise):
			return types.Float8
		case has(hasExponent | isNonFinite | hasFraction | isLong):
			return types.Numeric
		default:
			return types.Int8
		}
	case dateKind:
		switch {
		case seen.goodDates < 0, !has(isEvident):
		case has(hasZone):
			return types.TimestampTZ
		case has(hasClock):
			return types.Timestamp
		default:
			return types.Date
		}
	case timeKind:
		return types.Time
	default:
	}
	return types.Text
}

// consensus is what several columns agree on.
type consensus struct {
	point, comma bool
	// hasDollars marks a currency whose users put commas between thousands, and hasThousands any such marks.
	hasDollars, hasThousands bool
	// pointedDates is a sign of a place where a point may part thousands.
	pointedDates bool
	// ruledOut has the orders that some column does not allow.
	ruledOut orderSet
}

func (c *consensus) hear(seen *profile) {
	if !seen.hasOnlyLists() {
		c.point, c.comma = c.point || seen.decimal == '.', c.comma || seen.decimal == ','
	}
	c.hasDollars = c.hasDollars || strings.ContainsRune("$£¥₹", seen.currency)
	c.hasThousands = c.hasThousands || seen.traits&isGrouped != 0
	c.pointedDates = c.pointedDates || seen.hasPointedDates
	c.ruledOut |= anyOrder &^ seen.likelyOrders()
}

// settle fills in what a notation leaves open.
func (c consensus) settle(n notation) notation {
	if n.decimal == unknownMark && c.point != c.comma {
		n.decimal = ','
		if c.point {
			n.decimal = '.'
		}
	}
	if left := n.orders &^ c.ruledOut; left != 0 {
		n.orders = left
	}
	return n
}

// isNaN reports whether text is the NaN that data frames write for any missing value.
func isNaN(text string) bool { return strings.EqualFold(text, "nan") }
