package numformat

import (
	"strings"
	"unicode/utf8"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

// reader picks a number out of text. It is lenient: each item takes about one character, whatever that is.
type reader struct {
	template
	rest string
	// signRead is a space until a sign is found.
	signRead byte
	digits   []byte

	digitsRead, fractionRead int
	seenPoint                bool
}

func toNumber(t template, _ *types.Type, text types.Value) (types.Value, error) {
	switch {
	case len(t.items) == 0:
		return types.Null(), nil
	case t.isScientific:
		return types.Value{}, pgerr.New(pgerr.FeatureNotSupported, `"EEEE" not supported for input`)
	case t.isRoman:
		return types.Value{}, pgerr.New(pgerr.FeatureNotSupported, `"RN" not supported for input`)
	}
	r := reader{template: t, rest: text.Bytes, signRead: ' '}
	for _, item := range t.items {
		if r.rest != "" {
			r.read(item)
		}
	}
	d, err := decimal.Parse(string(r.signRead) + strings.TrimSuffix(string(r.digits), "."))
	if err == nil {
		d, err = d.Fit(int64(t.whole+t.shift+r.fractionRead), int64(r.fractionRead))
	}
	if err != nil || !t.hasShift {
		return types.NumericValue(d), err
	}
	factor, err := decimal.FromInt(10).Pow(decimal.FromInt(int64(-t.shift)))
	if err == nil {
		d, err = d.Mul(factor)
	}
	return types.NumericValue(d), err
}

func (r *reader) read(item item) {
	switch item.pattern {
	case "":
		r.skipCharacter()
	case "9", "0", ".", "D":
		r.readPlace(item.pattern == "9" || item.pattern == "0")
	case ",", "G":
		if !r.isCompact {
			r.rest = strings.TrimPrefix(r.rest, ",")
		}
	case "L":
		r.skipDecoration()
	case "TH":
		if !r.hasPoint {
			r.skipDecoration()
			r.skipDecoration()
		}
	case "MI", "PL", "SG":
		if !r.takeSign(map[string]string{"MI": "-", "PL": "+", "SG": "+-"}[item.pattern]) {
			r.skipDecoration()
		}
	}
}

func (r *reader) skipCharacter() {
	_, size := utf8.DecodeRuneInString(r.rest)
	r.rest = r.rest[size:]
}

func (r *reader) at(characters string) bool {
	return r.rest != "" && strings.IndexByte(characters, r.rest[0]) >= 0
}

const decimalDigits = "0123456789"

// skipDecoration passes over a character that cannot be part of a number.
func (r *reader) skipDecoration() {
	if !r.at(decimalDigits + ".,+-") {
		r.skipCharacter()
	}
}

func (r *reader) takeSign(signs string) bool {
	if !r.at(signs) {
		return false
	}
	r.signRead, r.rest = r.rest[0], r.rest[1:]
	if r.signRead == '<' {
		r.signRead = '-'
	}
	return true
}

// readPlace takes one byte, which counts if it is a digit or the point, and any space or sign that clings to it.
func (r *reader) readPlace(isDigitPlace bool) {
	r.rest = strings.TrimPrefix(r.rest, " ")
	if isDigitPlace && r.signRead == ' ' && r.digitsRead == 0 && !r.takeSign("+-") && r.hasBrackets {
		r.takeSign("<")
	}
	counts := r.takeDigit()
	mayTakeSign := r.signRead == ' ' && r.digitsRead > 0
	if mayTakeSign && !counts && (r.hasPlus || r.hasMinus) && r.takeSign("+-") {
		return
	}
	r.rest = r.rest[min(1, len(r.rest)):]
	if mayTakeSign && counts && r.sign != noSign {
		r.takeSign("+-")
	}
}

func (r *reader) takeDigit() bool {
	switch {
	case r.at(decimalDigits) && (!r.seenPoint || r.fractionRead < r.fraction):
		r.digitsRead++
		if r.seenPoint {
			r.fractionRead++
		}
	case r.at(".") && r.hasPoint && !r.seenPoint:
		r.seenPoint = true
	default:
		return false
	}
	r.digits = append(r.digits, r.rest[0])
	return true
}
