package numformat

import (
	"slices"
	"strings"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// item is a pattern in upper case, or else one character that stands for itself.
type item struct {
	pattern string
	// text is the item as it was written.
	text string
}

// patterns has each one before any that is a prefix of it. B, C and SP have no effect.
var patterns = strings.Fields(", . 0 9 B C D EEEE FM G L MI PL PR RN SG SP S TH V")

// signPlace is where the pattern S puts the sign.
type signPlace uint8

const (
	noSign signPlace = iota
	signBefore
	signAfter
)

// template is the items of a format, and what they ask for as a whole.
type template struct {
	items []item
	// whole and fraction count the digits before and after the point. shift counts the nines after V.
	whole, fraction, shift int
	// Leading zeros are shown from the place firstZero on, if hasZeros. zeroEnd is the place after the last 0.
	firstZero, zeroEnd int
	sign               signPlace
	// wholeBeforeSign counts the digits before S.
	wholeBeforeSign int

	hasZeros, hasPoint, hasShift, hasBlank bool
	hasPlus, hasMinus, hasBrackets         bool
	isCompact, isRoman, isScientific       bool
}

func parseTemplate(source string) (t template, err error) {
	for quoted := false; source != ""; {
		if source[0] == '"' {
			source, quoted = source[1:], !quoted
			continue
		}
		if len(source) > 1 && source[0] == '\\' && (quoted || source[1] == '"') {
			source = source[1:]
		}
		_, size := utf8.DecodeRuneInString(source)
		next := item{text: source[:size]}
		if found := slices.IndexFunc(patterns, func(pattern string) bool {
			return strings.HasPrefix(source, pattern) || strings.HasPrefix(source, strings.ToLower(pattern))
		}); found >= 0 && !quoted {
			next = item{pattern: patterns[found], text: source[:len(patterns[found])]}
			if err := t.check(next.pattern); err != nil {
				return t, err
			}
			t.note(next.pattern)
		}
		t.items, source = append(t.items, next), source[len(next.text):]
	}
	return t, nil
}

// check fails if a pattern cannot follow those before it.
func (t *template) check(pattern string) error {
	is := func(list ...string) bool { return slices.Contains(list, pattern) }
	hasOtherSign := t.hasPlus || t.hasMinus || t.hasBrackets
	var fault string
	switch {
	case t.isScientific && is("EEEE"):
		fault = `cannot use "EEEE" twice`
	case t.isScientific:
		fault = `"EEEE" must be the last pattern used`
	case is("9", "0") && t.hasBrackets:
		fault = `"` + pattern + `" must be ahead of "PR"`
	case is(".", "D") && t.hasPoint:
		fault = "multiple decimal points"
	case is(".", "D") && t.hasShift, is("V") && t.hasPoint:
		fault = `cannot use "V" and decimal point together`
	case is("S") && t.sign != noSign:
		fault = `cannot use "S" twice`
	case is("S") && hasOtherSign:
		fault = `cannot use "S" and "PL"/"MI"/"SG"/"PR" together`
	case is("MI", "PL", "SG") && t.sign != noSign:
		fault = `cannot use "S" and "` + pattern + `" together`
	case is("PR") && (t.sign != noSign || t.hasPlus || t.hasMinus):
		fault = `cannot use "PR" and "S"/"PL"/"MI"/"SG" together`
	case is("EEEE") && (hasOtherSign || t.sign != noSign || t.hasBlank || t.isCompact || t.isRoman || t.hasShift):
		return pgerr.New(pgerr.SyntaxError, `"EEEE" is incompatible with other formats`).
			WithDetail(`"EEEE" may only be used together with digit and decimal point patterns.`)
	default:
		return nil
	}
	return pgerr.New(pgerr.SyntaxError, "%s", fault)
}

func (t *template) note(pattern string) {
	switch pattern {
	case "9", "0":
		t.noteDigit(pattern == "0")
	case ".", "D":
		t.hasPoint = true
	case "S":
		t.sign, t.wholeBeforeSign = signBefore, t.whole
		if t.hasPoint {
			t.sign = signAfter
		}
	case "MI", "PL", "SG":
		t.hasMinus, t.hasPlus = t.hasMinus || pattern != "PL", t.hasPlus || pattern != "MI"
	case "PR":
		t.hasBrackets = true
	case "B":
		t.hasBlank = t.hasBlank || t.whole+t.fraction == 0
	case "FM":
		t.isCompact = true
	case "RN":
		t.isRoman = true
	case "V":
		t.hasShift = true
	case "EEEE":
		t.isScientific = true
	}
}

func (t *template) noteDigit(isZero bool) {
	if isZero && !t.hasZeros && !t.hasPoint {
		t.hasZeros, t.firstZero = true, t.whole
	}
	switch {
	case t.hasShift && !isZero:
		t.shift++
	case t.hasPoint:
		t.fraction++
	default:
		t.whole++
	}
	if isZero {
		t.zeroEnd = t.whole + t.fraction
	}
}
