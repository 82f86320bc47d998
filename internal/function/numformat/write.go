package numformat

import (
	"strings"

	"qserver/internal/pgerr"
)

// writer lays the digits of a number out over a template. Each 9, 0 and point of the template is a place.
type writer struct {
	*template
	strings.Builder
	digits   string
	negative bool
	// padding counts the places before the first digit.
	padding int
	// lastNeeded is the index of the last digit that a compact format shows, or of the point. It is -1 for all.
	lastNeeded int
	// lastPlace is the place after which a trailing sign goes.
	lastPlace int

	// place and next are the template's next place, and the index of the next digit.
	place, next int
	// owesSign is set until the leading sign is written, and afterDigit just after a digit is.
	owesSign, afterDigit bool
}

func (t *template) layOut(number string) (string, error) {
	w := t.newWriter(number)
	for _, item := range t.items {
		switch item.pattern {
		case "9", "0", ".", "D":
			if !w.writePlace(item.pattern == "0") {
				return w.String(), nil
			}
		case "TH":
			if err := w.ordinalSuffix(item.text); err != nil {
				return "", err
			}
		case "MI":
			w.signOrBlank(w.negative)
		case "PL":
			w.signOrBlank(!w.negative)
		case "SG":
			w.signOrBlank(true)
		default:
			w.decoration(item)
		}
	}
	return w.String(), nil
}

func (t *template) newWriter(number string) *writer {
	w := &writer{template: t, lastNeeded: -1}
	w.digits, w.negative = strings.CutPrefix(number, "-")
	whole, _, _ := strings.Cut(w.digits, ".")
	w.padding = t.whole - len(whole)
	if w.padding < 0 {
		w.digits, w.padding = t.overflowed(0), 0
	}
	w.owesSign = !t.hasMinus
	if !t.hasMinus && !t.hasPlus && t.isCompact && !w.negative {
		t.hasBrackets, w.owesSign = false, t.sign != noSign
	}
	if t.sign == signBefore && t.wholeBeforeSign == t.whole {
		t.sign = signAfter
	}
	if t.isCompact && t.hasPoint && strings.Contains(w.digits, ".") {
		w.lastNeeded = max(len(strings.TrimRight(w.digits, "0"))-1, min(t.zeroEnd-w.padding, len(w.digits)-1))
	}
	w.lastPlace = t.whole + t.fraction - 2
	if w.owesSign || w.padding > 0 {
		w.lastPlace++
	}
	if t.hasPoint {
		w.lastPlace++
	}
	return w
}

// decoration writes an item that does not depend on the number's digits or sign.
func (w *writer) decoration(item item) {
	switch item.pattern {
	case "":
		w.WriteString(item.text)
	case "L":
		w.WriteByte(' ')
	case ",", "G":
		if w.afterDigit {
			w.WriteByte(',')
		} else {
			w.blank()
		}
	}
}

func (w *writer) blank() {
	if !w.isCompact {
		w.WriteByte(' ')
	}
}

// choose writes one of two characters, by the number's sign.
func (w *writer) choose(positive, negative byte) {
	if w.negative {
		w.WriteByte(negative)
	} else {
		w.WriteByte(positive)
	}
}

func (w *writer) signOrBlank(shown bool) {
	if shown {
		w.choose('+', '-')
	} else {
		w.blank()
	}
}

// writePlace fills a place, with the signs that cling to it. It reports false if the digits have run out, which ends
// the text.
func (w *writer) writePlace(isZero bool) bool {
	padsWithZero := w.hasZeros && w.place >= w.firstZero
	// The 0 of 0.5 is left out, unless nothing would follow the point.
	atLoneZero := !w.hasZeros && w.next == 0 && w.digits[0] == '0' && w.fraction > 0
	endsAtPoint := w.lastNeeded >= 0 && w.digits[w.lastNeeded] == '.'
	if w.owesSign && (w.place >= w.padding || padsWithZero) && (!atLoneZero || endsAtPoint) {
		w.leadingSign()
	}
	w.afterDigit = false
	switch {
	case w.place >= w.padding:
		if !w.writeDigit(isZero, atLoneZero, endsAtPoint) {
			return false
		}
	case padsWithZero:
		w.WriteByte('0')
		w.afterDigit = true
	default:
		w.blank()
	}
	if w.place == w.lastPlace && w.next != w.lastNeeded {
		w.trailingSign()
	}
	w.place++
	return true
}

func (w *writer) writeDigit(isZero, atLoneZero, endsAtPoint bool) bool {
	switch {
	case w.lastNeeded >= 0 && w.next > w.lastNeeded && !isZero:
	case w.next == len(w.digits):
		return false
	case atLoneZero && endsAtPoint:
		w.WriteByte('0')
	case atLoneZero:
		w.blank()
	default:
		w.WriteByte(w.digits[w.next])
		w.afterDigit = w.digits[w.next] != '.'
	}
	w.next = min(w.next+1, len(w.digits))
	return true
}

func (w *writer) leadingSign() {
	switch {
	case w.sign == signAfter:
		return
	case w.hasBrackets:
		w.choose(' ', '<')
	default:
		w.signOrBlank(w.negative || w.sign == signBefore)
	}
	w.owesSign = false
}

func (w *writer) trailingSign() {
	switch {
	case w.hasBrackets && !w.owesSign:
		w.choose(' ', '>')
	case w.sign == signAfter:
		w.choose('+', '-')
	}
}

// ordinalSuffix writes st, nd, rd or th after a positive integer, in the case of the pattern.
func (w *writer) ordinalSuffix(pattern string) error {
	if w.negative || w.hasPoint || w.digits[0] == '#' {
		return nil
	}
	last := len(w.digits) - 1
	units, suffix := w.digits[last]-'0', "th"
	if units > 9 {
		return pgerr.New(pgerr.InvalidTextRepresentation, `"%s" is not a number`, w.digits)
	}
	if isTeen := last > 0 && w.digits[last-1] == '1'; !isTeen && units <= 3 {
		suffix = [...]string{"th", "st", "nd", "rd"}[units]
	}
	if pattern == "TH" {
		suffix = strings.ToUpper(suffix)
	}
	w.WriteString(suffix)
	return nil
}
