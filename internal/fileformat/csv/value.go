package csv

import (
	"errors"
	"strings"

	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

// The reasons, besides a type's own errors, for which a value cannot be read.
var (
	errMisfit          = errors.New("the value is not of the column's type")
	errLoses           = errors.New("the type would drop a part of the value")
	errLeadingZero     = errors.New("the number has a leading zero")
	errAmbiguousNumber = errors.New("the decimal mark is unknown")
	errAmbiguousDate   = errors.New("the order of dates is unknown")
	errOtherOrder      = errors.New("the date is in another order")
	errOtherMark       = errors.New("the number has another decimal mark")
	errNoSuchDate      = errors.New("the date does not exist")
)

var isoEnv = types.DefaultEnv()

// valueReader reads one column of one file. It puts a local spelling into PostgreSQL's, for the type to read.
type valueReader struct {
	*column
	source
	profiler *profiler
	env      *types.Env
	kind     kind
	// quick reads the usual spellings of raw fields, and parse those of PostgreSQL. Each leaves errors to others.
	quick, parse types.WordParser
	// change is what read has done to the last value, and told has the changes that need no other notice.
	change change
	told   map[occasion]bool
}

func kindOfType(t *types.Type) kind {
	switch {
	case t.Is(types.Bool):
		return booleanKind
	case t.IsInteger(), t.Rep == types.RepNumeric, t.Rep == types.RepFloat:
		return numberKind
	case t.Is(types.Date), t.Is(types.Timestamp), t.Is(types.TimestampTZ):
		return dateKind
	case t.Is(types.Time), t.Is(types.TimeTZ):
		return timeKind
	}
	return textKind
}

func parseNothing(string) (word, scale int64, ok bool) { return 0, 0, false }

func newValueReader(c *column, from source, p *profiler, env *types.Env) valueReader {
	r := valueReader{
		column: c, source: from, profiler: p, env: env, kind: kindOfType(c.Type), parse: c.Type.WordParser(env),
	}
	r.told = map[occasion]bool{}
	if r.parse == nil {
		r.parse = parseNothing
	}
	quick := r.quickParser()
	r.quick = quick
	if p.null.value != "" {
		r.quick = func(text string) (int64, int64, bool) {
			word, scale, ok := quick(text)
			return word, scale, ok && text != p.null.value
		}
	}
	return r
}

func (r *valueReader) quickParser() types.WordParser {
	t, parse := r.Type, r.parse
	mark, unsureScale := r.decimal, int64(-1)
	if mark == unknownMark {
		mark = '.'
		if !r.pointIsPlain {
			unsureScale = 3
		}
	}
	switch {
	case t.Is(types.Int8):
		return func(text string) (int64, int64, bool) { return plainNumber(text, none) }
	case t.IsInteger() && !r.isGuessed, t.Is(types.Date),
		t.Is(types.Numeric) && t.Mod != types.NoMod && mark == '.' && unsureScale < 0:
		return parse
	case t.Is(types.Numeric) && t.Mod == types.NoMod:
		return func(text string) (int64, int64, bool) {
			coefficient, scale, ok := plainNumber(text, mark)
			return coefficient, scale, ok && scale != unsureScale
		}
	case t.Is(types.Float8):
		return func(text string) (int64, int64, bool) {
			// Both numbers are exact as floats, so their quotient is rounded once. Zero may have a sign.
			coefficient, scale, ok := plainNumber(text, mark)
			ok = ok && scale != unsureScale && coefficient != 0 && max(coefficient, -coefficient) < 1<<53
			return types.FloatValue(float64(coefficient) / float64(decimal.Power(scale))).Word, 0, ok
		}
	case t.Is(types.Timestamp), t.Is(types.TimestampTZ):
		isZoned, hasRounded := t.Is(types.TimestampTZ), false
		return func(text string) (int64, int64, bool) {
			fraction, isISO := cutISOTimestamp(text, isZoned)
			if !isISO {
				return 0, 0, false
			}
			// The first value that is rounded takes the slow way, which tells of it.
			if !hasRounded && isPastMicroseconds(fraction) {
				hasRounded = true
				return 0, 0, false
			}
			return parse(text)
		}
	}
	return parseNothing
}

func isPastMicroseconds(fraction string) bool {
	const digits = 6
	return len(fraction) > digits && strings.Trim(fraction[digits:], "0") != ""
}

// cutISOTimestamp returns the digits after the seconds of a timestamp in ISO's spelling.
func cutISOTimestamp(text string, mayHaveZone bool) (fraction string, ok bool) {
	const length = len("yyyy-mm-dd hh:mm:ss")
	if len(text) < length || text[4] != '-' || text[7] != '-' ||
		text[13] != ':' || text[16] != ':' || !isDigit(text[length-1]) {
		return "", false
	}
	fraction, zone := cutDigits(strings.TrimPrefix(text[length:], "."))
	return fraction, zone == "" || (mayHaveZone && (zone == "Z" || zone[0] == '+' || zone[0] == '-'))
}

// read reads trimmed text, in a column whose type is not one of strings.
func (r *valueReader) read(text string) (value types.Value, err error) {
	p := r.profiler
	if text == "" || text == p.null.value {
		return types.Null(), nil
	}
	switch r.kind {
	case numberKind:
		value, err = r.readNumber(text)
	case dateKind, timeKind:
		value, err = r.readMoment(text)
	case booleanKind:
		if truth, found := booleanWords.find(text); found {
			return types.IntValue(int64(truth)), nil
		}
		err = errMisfit
	case textKind:
		value, err = r.Type.ParseText(text, r.env)
	}
	switch {
	case err == nil:
		return value, nil
	case p.isNull(text), r.kind != numberKind && isNaN(text) && !p.null.given:
		r.change = wordToNull
		return types.Null(), nil
	case errors.Is(err, errMisfit) && (!r.isGuessed || nonFiniteWords.has(text)):
		return r.readAsPostgreSQL(text)
	}
	return value, err
}

// readAsPostgreSQL reads the type's other spellings, so long as the order of dates makes no difference to them.
func (r *valueReader) readAsPostgreSQL(text string) (types.Value, error) {
	if r.kind != dateKind {
		return r.Type.ParseText(text, r.env)
	}
	var found types.Value
	err, env := errMisfit, *r.env
	for i, order := range [...]datetime.DateOrder{datetime.DateOrderDMY, datetime.DateOrderMDY, datetime.DateOrderYMD} {
		env.DateOrder = order
		if r.orders&(1<<i) == 0 {
			continue
		}
		switch value, failure := r.Type.ParseText(text, &env); {
		case failure != nil:
		case err == nil && value != found:
			return value, errAmbiguousDate
		default:
			found, err = value, nil
		}
	}
	return found, err
}

func (r *valueReader) parsePlain(plain []byte) (types.Value, error) {
	if word, scale, ok := r.parse(types.AsText(plain)); ok {
		return types.Value{Word: word, High: scale}, nil
	}
	return r.Type.ParseText(types.AsText(plain), r.env)
}

func (r *valueReader) readNumber(text string) (types.Value, error) {
	n, ambiguous, ok := r.notation.readNumber(r.profiler.scratch, text)
	switch {
	case !ok && r.decimal != unknownMark:
		if _, ok := readMarked(r.profiler.scratch, text, otherMark(r.decimal), unknownMark); ok &&
			strings.ContainsAny(text, ".,") {
			return types.Value{}, errOtherMark
		}
		return types.Value{}, errMisfit
	case !ok, n.currency != 0 && n.currency != r.currency && (r.isGuessed || r.currency != 0):
		return types.Value{}, errMisfit
	case ambiguous:
		return types.Value{}, errAmbiguousNumber
	case r.isGuessed && n.traits&isCode != 0 && (n.traits&hasExponent != 0 || text[0] == '+'):
		return types.Value{}, errMisfit
	case r.isGuessed && n.traits&isCode != 0:
		return types.Value{}, errLeadingZero
	case r.isGuessed && n.traits&isPrecise != 0 && r.Type.Is(types.Float8):
		return types.Value{}, errLoses
	}
	mayBeOtherwise := n.traits&hasOddSign != 0 || (n.traits&(isGrouped|mayBeList) != 0 && r.thousands == unknownMark)
	if n.currency != 0 || (mayBeOtherwise && n.traits&hasFraction == 0) {
		r.change = respelled
	}
	if r.Type.IsInteger() && n.traits&(hasFraction|hasExponent) == hasFraction {
		// Data frames write 12 as 12.0 in a column that has a NULL.
		n.plain = n.plain[:len(strings.TrimSuffix(strings.TrimRight(types.AsText(n.plain), "0"), "."))]
	}
	return r.parsePlain(n.plain)
}

func (r *valueReader) readMoment(text string) (types.Value, error) {
	if timestamp, isSerial := readSerial(text); isSerial && !r.isGuessed && r.kind == dateKind {
		text = types.Timestamp.FormatText(types.IntValue(timestamp), isoEnv)
		r.change = respelled
	}
	m, ok := readMoment(text)
	isAbbreviated := len(m.zone) > 1 && m.zone[0] > '9' && !strings.Contains(m.zone, "/")
	if m.shortYear || isAbbreviated || isPastMicroseconds(m.fraction) {
		r.change = respelled
	}
	keepsZone := r.Type.Is(types.TimestampTZ) || r.Type.Is(types.TimeTZ)
	isUniversal := strings.Trim(m.zone, "Z+-0:") == ""
	switch {
	case !ok:
		return types.Value{}, errMisfit
	case m.hasDate != (r.kind == dateKind), m.zone != "" && !keepsZone && (r.isGuessed || !isUniversal),
		r.Type.Is(types.Date) && (m.hour != 0 || !m.isOnTheHour()):
		return types.Value{}, errLoses
	case !m.hasDate:
		return r.parsePlain(m.appendISO(r.profiler.scratch[:0], calendarDate{}))
	}
	date, possible, ambiguous := m.date(r.orders)
	switch {
	case ambiguous:
		return types.Value{}, errAmbiguousDate
	case possible == 0:
		_, possible, _ = m.date(anyOrder)
		if possible != 0 {
			return types.Value{}, errOtherOrder
		}
		return types.Value{}, errNoSuchDate
	case r.Type.Is(types.Date):
		return r.parsePlain(date.appendISO(r.profiler.scratch[:0]))
	}
	return r.parsePlain(m.appendISO(r.profiler.scratch[:0], date))
}

// explain turns the reason why a value cannot be read into an error that says what to do about it.
func (r *valueReader) explain(cause error, text string, block *textfile.Block, offset int) error {
	spell := r.profiler.Spell
	fail := func(code pgerr.Code, what string) *pgerr.Error {
		return block.ErrorAt(offset, code, `"%s" in column "%s" %s`, textfile.Excerpt(text), r.Name, what)
	}
	code := pgerr.InvalidTextRepresentation
	if r.kind == dateKind || r.kind == timeKind {
		code = pgerr.InvalidDatetimeFormat
	}
	var err *pgerr.Error
	switch {
	case errors.Is(cause, errAmbiguousNumber):
		return fail(code, "is ambiguous: its mark may be a decimal or a thousands separator").
			WithHint("Give the decimal mark: %s or %s.", spell(decimalOption, "."), spell(decimalOption, ","))
	case errors.Is(cause, errAmbiguousDate):
		orders := spell(dateOrderOption, "dmy") + " or " + spell(dateOrderOption, "mdy")
		parts := "the day and which the month"
		if m, _ := readMoment(text); m.mayStartWithYear {
			parts = "the day, which the month and which the year"
			orders = strings.Replace(orders, " or ", ", ", 1) + " or " + spell(dateOrderOption, "ymd")
		}
		return fail(code, "is ambiguous: nothing shows which part is "+parts).WithHint("Give %s.", orders)
	case errors.Is(cause, errOtherOrder):
		err = fail(code, "has its day and month in another order than the column's dates")
	case errors.Is(cause, errOtherMark):
		err = fail(code, "has another decimal mark than the column's numbers")
	case errors.Is(cause, errNoSuchDate):
		err = fail(pgerr.DatetimeFieldOverflow, "is a date that does not exist")
	case errors.Is(cause, errLeadingZero):
		err = fail(code, "has a leading zero, which the type "+r.Type.Format()+" would lose")
	case errors.Is(cause, errMisfit), errors.Is(cause, errLoses):
		err = fail(code, "does not fit the type "+r.Type.Format())
	default:
		err = fail(pgerr.From(cause).Code, "does not fit the type "+r.Type.Format())
		if !r.isGuessed {
			err = err.WithDetail("%s.", textfile.Excerpt(pgerr.From(cause).Message))
		}
	}
	if !r.isGuessed {
		return err.WithHint("Correct the value, or give the column another type. If it means NULL, give %s.",
			spell(nullOption, textfile.Excerpt(text)))
	}
	chosen := parser.QuoteIdentifier(r.Name) + " " + r.typeWith(text).Format()
	if others := r.profiler.Values[fileformat.TypesOption]; others != "" {
		chosen = others + ", " + chosen
	}
	return err.WithDetail("The type was guessed from the column's first values.").
		WithHint("Give %s.", spell(fileformat.TypesOption, chosen))
}

// typeWith returns a type that holds both a value and those of the column's guessed type.
func (r *valueReader) typeWith(text string) *types.Type {
	for _, t := range []*types.Type{types.Numeric, types.Timestamp, types.TimestampTZ} {
		wider := *r.column
		wider.Type = t
		if other := newValueReader(&wider, r.source, r.profiler, r.env); other.kind == r.kind {
			if _, err := other.read(text); err == nil {
				return t
			}
		}
	}
	return types.Text
}
