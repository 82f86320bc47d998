package mysqldump

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"qserver/internal/pgerr"
)

// value is a literal of the dump.
type value struct {
	// kind is quotedText, rawBytes or number, or word for NULL.
	kind tokenKind
	text []byte
	// charset is that of a string.
	charset charset
}

func (v value) isNull() bool { return v.kind == word }

// nulStandIn is the symbol for NUL, which PostgreSQL's text cannot hold.
const nulStandIn = "\u2400"

var jsonNulReplacer = strings.NewReplacer(`\\`, `\\`, `\u0000`, nulStandIn)

// converter turns MySQL's literals into the text that PostgreSQL reads as the same values.
type converter struct {
	*dump
	table   *table
	scratch []byte
	// repairs are statements that must run before the last value can be stored.
	repairs []string
}

// convert returns nil for NULL. The text is good until the next call.
func (cv *converter) convert(c *column, v value) ([]byte, error) {
	if v.isNull() {
		return nil, nil
	}
	switch c.class {
	case integerClass, decimalClass, floatClass:
		if v.kind == rawBytes {
			return cv.bits(c, v)
		}
		if v.kind != number && !numberPattern.Match(v.text) {
			return nil, cv.invalid(c, v)
		}
		return v.text, nil
	case bitsClass, booleanClass:
		return cv.bits(c, v)
	case bytesClass:
		cv.scratch = hex.AppendEncode(append(cv.scratch[:0], `\x`...), v.text)
		for range c.width - len(v.text) {
			cv.scratch = append(cv.scratch, "00"...)
		}
		return cv.scratch, nil
	case dateClass, datetimeClass, timestampClass:
		return cv.date(c, v)
	case timeClass:
		if v.kind != quotedText || !timePattern.Match(v.text) {
			return nil, cv.invalid(c, v)
		}
		return v.text, nil
	default:
		return cv.text(c, v)
	}
}

var (
	numberPattern = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
	timePattern   = regexp.MustCompile(`^-?\d+:\d\d?(:\d\d?(\.\d+)?)?$`)
	datePattern   = regexp.MustCompile(`^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](\d\d?:\d\d?(?::\d\d?(?:\.\d+)?)?))?$`)
)

func (cv *converter) invalid(c *column, v value) error {
	return pgerr.New(pgerr.InvalidTextRepresentation, "invalid value %.40q for column %s", v.text, cv.table.describe(c))
}

func (cv *converter) changed(c *column, how topic) {
	if c.changes == nil {
		c.changes = map[topic]*tally{}
	}
	if c.changes[how] == nil {
		c.changes[how] = &tally{firstLine: cv.line}
	}
	c.changes[how].count++
}

// bits reads bytes as a number, high byte first.
func (cv *converter) bits(c *column, v value) ([]byte, error) {
	// No BIT(1) is the byte of a digit, so that is a boolean column's number in quotes.
	if v.kind == number || (c.class == booleanClass && len(v.text) == 1 && isDigit(v.text[0])) {
		return v.text, nil
	}
	if len(v.text) > 8 {
		return nil, cv.invalid(c, v)
	}
	var n uint64
	for _, b := range v.text {
		n = n<<8 | uint64(b)
	}
	cv.scratch = strconv.AppendUint(cv.scratch[:0], n, 10)
	return cv.scratch, nil
}

func (cv *converter) text(c *column, v value) ([]byte, error) {
	from := v.charset
	if (v.kind == rawBytes && from == "") || from == binaryCharset {
		from = c.charset
	}
	text, err := from.decode(v.text)
	if err != nil {
		return nil, pgerr.From(err).WithDetail("It is a value of column %s.", cv.table.describe(c))
	}
	if bytes.IndexByte(text, 0) >= 0 {
		text = bytes.ReplaceAll(text, []byte{0}, []byte(nulStandIn))
		cv.changed(c, nulCharacters)
	}
	switch {
	case c.class == jsonbClass && bytes.Contains(text, []byte(`\u0000`)):
		// An escaped backslash is matched first, so that what follows it is not taken for an escape.
		replaced := jsonNulReplacer.Replace(string(text))
		if replaced != string(text) {
			cv.changed(c, nulCharacters)
		}
		text = []byte(replaced)
	case c.class == enumClass && c.labels != nil:
		return cv.label(c, v, text)
	case c.listed != nil && !c.listed[string(text)]:
		cv.addDefaultPartition(c)
	}
	if text == nil {
		text = []byte{}
	}
	return text, nil
}

func (cv *converter) label(c *column, v value, text []byte) ([]byte, error) {
	if v.kind == number {
		position, err := strconv.Atoi(string(text))
		if err != nil || position < 1 || position > len(c.labels) {
			return nil, cv.invalid(c, v)
		}
		return []byte(c.labels[position-1]), nil
	}
	if len(text) > 0 {
		return text, nil
	}
	// Outside strict mode MySQL stores a value that is no label as the empty string, which sorts first.
	if !slices.Contains(c.labels, "") {
		cv.repairs = append(cv.repairs,
			fmt.Sprintf("ALTER TYPE %s ADD VALUE '' BEFORE %s", c.sqlType, literal(c.labels[0])))
		c.labels = append(c.labels, "")
	}
	return []byte{}, nil
}

// splitDate reads a date, and returns the time of day after it as it is.
func splitDate(text []byte) (year, month, day int, clock []byte, ok bool) {
	whole := func(digits []byte) (n int) {
		for _, b := range digits {
			ok = ok && isDigit(b)
			n = n*10 + int(b-'0')
		}
		return n
	}
	ok = len(text) >= 10 && text[4] == '-' && text[7] == '-'
	if ok {
		year, month, day, clock = whole(text[:4]), whole(text[5:7]), whole(text[8:10]), text[min(11, len(text)):]
		if len(text) > 10 {
			ok = ok && text[10] == ' ' && len(clock) >= 8 && clock[2] == ':' &&
				clock[5] == ':' && (len(clock) == 8 || clock[8] == '.')
			if ok {
				whole(clock[:2])
				whole(clock[3:5])
				whole(clock[6:8])
				whole(clock[min(9, len(clock)):])
			}
		}
		if ok {
			return year, month, day, clock, true
		}
	}
	parts := datePattern.FindSubmatch(text)
	ok = parts != nil
	if !ok {
		return 0, 0, 0, nil, false
	}
	return whole(parts[1]), whole(parts[2]), whole(parts[3]), parts[4], true
}

func isInCalendar(year, month, day int) bool {
	if year < 1 || month < 1 || month > 12 || day < 1 {
		return false
	}
	return day <= 28 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}

func (cv *converter) date(c *column, v value) ([]byte, error) {
	year, month, day, clock, ok := splitDate(v.text)
	switch {
	case !ok && (v.kind != number || string(v.text) != "0"):
		return nil, cv.invalid(c, v)
	case !isInCalendar(year, month, day):
		return cv.missingDate(c, v, year+month+day == 0)
	case c.class != timestampClass:
		return v.text, nil
	}
	cv.scratch = append(cv.scratch[:0], v.text...)
	if len(clock) == 0 {
		cv.scratch = append(cv.scratch, " 00:00:00"...)
	}
	switch zone := cv.timeZone; {
	case zone == "":
		cv.table.assumesUTC = true
		cv.scratch = append(cv.scratch, "+00"...)
	case zone[0] == '+' || zone[0] == '-':
		cv.scratch = append(cv.scratch, zone...)
	default:
		cv.scratch = append(append(cv.scratch, ' '), zone...)
	}
	return cv.scratch, nil
}

// missingDate returns what stands for a date that MySQL allows and the calendar lacks.
func (cv *converter) missingDate(c *column, v value, isZero bool) ([]byte, error) {
	if c.notNull && (c.inKey || !cv.table.created) {
		if !isZero {
			return nil, cv.invalid(c, v)
		}
		cv.changed(c, keptZeroDates)
		return []byte("-infinity"), nil
	}
	if c.notNull {
		c.notNull = false
		cv.repairs = append(cv.repairs,
			fmt.Sprintf("ALTER TABLE %s ALTER %s DROP NOT NULL", cv.table.qualified(), quote(c.name)))
		cv.notes.add(nullable, "%s", cv.table.describe(c))
	}
	if isZero {
		cv.changed(c, zeroDates)
	} else {
		cv.changed(c, invalidDates)
	}
	return nil, nil
}
