package datetime

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
)

// The faults that reading can meet. describe turns one into the error that quotes the input.
var (
	errSyntax      = errors.New("bad syntax")
	errField       = errors.New("field out of range")
	errMonthOrDay  = errors.New("month or day out of range")
	errOffset      = errors.New("offset out of range")
	errIntervalSum = errors.New("interval field out of range")
)

func describe(fault error, typeName, text string) error {
	switch {
	case errors.Is(fault, errSyntax):
		return pgerr.New(pgerr.InvalidDatetimeFormat, `invalid input syntax for type %s: "%s"`, typeName, text)
	case errors.Is(fault, errField):
		return FieldOutOfRange(text)
	case errors.Is(fault, errMonthOrDay):
		return FieldOutOfRange(text).WithHint(`Perhaps you need a different "datestyle" setting.`)
	case errors.Is(fault, errOffset):
		return OffsetOutOfRange(text)
	case errors.Is(fault, errIntervalSum):
		return pgerr.New(pgerr.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	}
	return fault
}

// FieldOutOfRange returns the error for input that has a field such as minute 61.
func FieldOutOfRange(text string) *pgerr.Error {
	return pgerr.New(pgerr.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
}

// OffsetOutOfRange returns the error for input whose offset from UTC reaches MaxInputOffset.
func OffsetOutOfRange(text string) error {
	return pgerr.New(pgerr.InvalidTimeZoneDisplacementValue, `time zone displacement out of range: "%s"`, text)
}

// token is a piece of input in lower case, classed by its shape alone.
type token struct {
	shape shape
	text  string
}

type shape uint8

const (
	// numberShape is digits with at most one point: 1999, 19990108, 040506.789.
	numberShape shape = iota
	// clockShape has a colon after its first digits: 04:05:06.789.
	clockShape
	// compoundShape has parts joined by punctuation: 1999-01-08, 8-jan-99, america/new_york, 040506-08.
	compoundShape
	// signedShape is a sign before digits: -08:00, +1.5, -1-2.
	signedShape
	// wordShape is letters, which may have a sign: january, pst, -infinity.
	wordShape
)

const (
	maxTokens = 25
	// The most bytes that the tokens of each type may have, counting one more for each.
	maxDateBytes      = 129
	maxTimestampBytes = maxDateBytes - 1 + maxTokens
	maxIntervalBytes  = 256
)

// IsDigit reports whether a byte is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsLetter reports whether a byte is an ASCII letter.
func IsLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsSpace reports whether a byte is ASCII white space.
func IsSpace(c byte) bool { return c == ' ' || ('\t' <= c && c <= '\r') }

func isAlphanumeric(c byte) bool { return IsDigit(c) || IsLetter(c) }

func isSign(c byte) bool { return c == '+' || c == '-' }

// peek returns a byte of the text, or 0 past its end.
func peek(text string, at int) byte {
	if at < len(text) {
		return text[at]
	}
	return 0
}

// skip returns the first position from at whose byte is neither in the class nor among the others.
func skip(text string, at int, class func(byte) bool, others string) int {
	for at < len(text) && (class(text[at]) || strings.IndexByte(others, text[at]) >= 0) {
		at++
	}
	return at
}

// tokenize appends the tokens of a text to dst. Stray punctuation only parts them.
func tokenize(dst []token, text string, maxBytes int) ([]token, error) {
	for text != "" {
		var next token
		switch c := text[0]; {
		case IsSpace(c):
			text = text[1:]
			continue
		case len(dst) == maxTokens, c < ' ', c > '~':
			return nil, errSyntax
		case IsDigit(c):
			next = scanDigits(text)
		case c == '.':
			next = token{numberShape, text[:skip(text, 1, IsDigit, "")]}
		case IsLetter(c):
			next = scanLetters(text)
		case isSign(c):
			next, text = scanSigned(text)
			if next.text == "" {
				return nil, errSyntax
			}
		default:
			text = text[1:]
			continue
		}
		if !isSign(next.text[0]) {
			text = text[len(next.text):]
		}
		maxBytes -= len(next.text) + 1
		if maxBytes < 0 {
			return nil, errSyntax
		}
		dst = append(dst, token{next.shape, strings.ToLower(next.text)})
	}
	return dst, nil
}

func scanDigits(text string) token {
	end := skip(text, 0, IsDigit, "")
	switch peek(text, end) {
	case ':':
		return token{clockShape, text[:skip(text, end, IsDigit, ":.")]}
	case '-', '/', '.':
	default:
		return token{numberShape, text[:end]}
	}
	separator := text[end : end+1]
	if !IsDigit(peek(text, end+1)) {
		return token{compoundShape, text[:skip(text, end, isAlphanumeric, separator)]}
	}
	end = skip(text, end+1, IsDigit, "")
	switch {
	case peek(text, end) == separator[0]:
		return token{compoundShape, text[:skip(text, end, IsDigit, separator)]}
	case separator == ".":
		return token{numberShape, text[:end]}
	}
	return token{compoundShape, text[:end]}
}

func scanLetters(text string) token {
	end := skip(text, 0, IsLetter, "")
	next := peek(text, end)
	// Digits go on a word as in est5edt, but not on a keyword as in j2451187.
	if next == '-' || next == '/' || next == '.' ||
		((next == '+' || IsDigit(next)) && keywords[strings.ToLower(text[:end])].kind == unknownWord) {
		return token{compoundShape, text[:skip(text, end, isAlphanumeric, "+-/_.:")]}
	}
	return token{wordShape, text[:end]}
}

// scanSigned joins a sign to what follows it, across white space. The token is empty if nothing fit follows.
func scanSigned(text string) (signed token, rest string) {
	start := skip(text, 1, IsSpace, "")
	var end int
	switch c := peek(text, start); {
	case IsDigit(c):
		signed.shape, end = signedShape, skip(text, start, IsDigit, ":.-")
	case IsLetter(c):
		signed.shape, end = wordShape, skip(text, start, IsLetter, "")
	default:
		return token{}, ""
	}
	signed.text = text[:end]
	if start > 1 {
		signed.text = text[:1] + text[start:end]
	}
	return signed, text[end:]
}

// cutInteger reads the integer of some bits that starts a text. Where there is none, it gives 0 and the whole text.
func cutInteger(text string, bits int) (n int64, rest string, err error) {
	start := 0
	if isSign(peek(text, 0)) {
		start = 1
	}
	end := skip(text, start, IsDigit, "")
	if end == start {
		return 0, text, nil
	}
	if n, err = strconv.ParseInt(text[:end], 10, bits); err != nil {
		return 0, "", errField
	}
	return n, text[end:], nil
}

// parseFraction reads what follows a whole number: nothing, or a point and any digits.
func parseFraction(text string) (float64, error) {
	switch {
	case text == "" || text == ".":
		return 0, nil
	case text[0] != '.' || skip(text, 1, IsDigit, "") < len(text):
		return 0, errSyntax
	}
	return strconv.ParseFloat(text, 64)
}

// parseMicros reads the fraction of a second.
func parseMicros(text string) (int64, error) {
	fraction, err := parseFraction(text)
	return int64(math.RoundToEven(fraction * 1e6)), err
}

// clockFields are the parts of a time, each as it was written.
type clockFields struct{ hour, minute, second, micros int64 }

func (c clockFields) total() int64 { return c.hour*Hour + c.minute*Minute + c.second*Second + c.micros }

// TimeOfDay returns the time that has the given fields, if there is one.
func TimeOfDay(hour, minute, micros int64) (int64, bool) {
	clock := clockFields{hour: hour, minute: minute, micros: micros}
	return clock.total(), min(hour, minute, micros) >= 0 && micros <= Minute && clock.isTimeOfDay()
}

// isTimeOfDay allows a leap second, and 24:00:00.
func (c clockFields) isTimeOfDay() bool {
	return c.hour <= 24 && c.minute < 60 && c.second <= 60 && c.total() <= Day
}

// parseClock reads h:m, h:m:s or m:s.fraction. With minutesFirst, any two numbers are minutes and seconds.
func parseClock(text string, minutesFirst bool) (c clockFields, err error) {
	if c.hour, text, err = cutInteger(text, 64); err != nil {
		return c, err
	}
	if peek(text, 0) != ':' {
		return c, errSyntax
	}
	if c.minute, text, err = cutInteger(text[1:], 32); err != nil {
		return c, err
	}
	if peek(text, 0) == ':' {
		if c.second, text, err = cutInteger(text[1:], 32); err != nil {
			return c, err
		}
	} else if text != "" || minutesFirst {
		c = clockFields{minute: c.hour, second: c.minute}
	}
	if c.micros, err = parseMicros(text); err != nil {
		return c, err
	}
	if c.minute < 0 || c.minute > 59 || c.second < 0 || c.second > 60 {
		return c, errField
	}
	return c, nil
}

// MaxInputOffset is the least offset from UTC that input may not spell out.
const MaxInputOffset = 16 * Hour

// parseOffset reads a sign and then h, hmm, h:m or h:m:s east of Greenwich.
func parseOffset(text string) (int64, error) {
	if !isSign(peek(text, 0)) {
		return 0, errSyntax
	}
	var parts [3]int64
	rest, count := text, 0
	for ; count == 0 || (count < len(parts) && peek(rest, 0) == ':'); count++ {
		var err error
		if parts[count], rest, err = cutInteger(rest[1:], 32); err != nil || parts[count] < 0 {
			return 0, errOffset
		}
	}
	if count == 1 && rest == "" && len(text) > len("+hh") {
		parts[0], parts[1] = parts[0]/100, parts[0]%100
	}
	offset := parts[0]*Hour + parts[1]*Minute + parts[2]*Second
	switch {
	case parts[0] >= MaxInputOffset/Hour || parts[1] > 59 || parts[2] > 59:
		return 0, errOffset
	case rest != "":
		return 0, errSyntax
	case text[0] == '-':
		return -offset, nil
	}
	return offset, nil
}

// ParseOffset reads an offset from UTC such as -08:00. ok is false for text of another form.
func ParseOffset(text string) (offset int64, ok bool, err error) {
	offset, err = parseOffset(text)
	if errors.Is(err, errOffset) {
		return 0, true, pgerr.New(pgerr.InvalidParameterValue, `numeric time zone "%s" out of range`, text)
	}
	return offset, err == nil, nil
}
