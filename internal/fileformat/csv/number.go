package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

const (
	unknownMark byte = iota
	noMark
)

func otherMark(mark byte) byte { return '.' + ',' - mark }

// notation is how one column of one file writes numbers and dates.
type notation struct {
	// While a mark is unknownMark, a value may use any, so long as that leaves it one meaning.
	decimal, thousands byte
	// pointIsPlain says that 1.234 has a fraction though decimal is unknown, as in a comma-separated file.
	pointIsPlain bool
	orders       orderSet
}

// traits are what tells among the types that numbers or dates may have, and tells them from codes.
type traits uint16

const (
	hasFraction traits = 1 << iota
	hasExponent
	// isLong is past 64 bits, and isPrecise past the digits of a float.
	isLong
	isPrecise
	// isCode is spelled in a way that a number would lose: 007, +4930123456, or 12e3.
	isCode
	// isEvident is a value that can hardly be anything else, unlike 555 123 456, 1.2.10 or a lone f.
	isEvident
	// hasOddSign marks +44, 5- and (1), which may be a dialling code, a grade and a footnote. hasMinus marks -1.
	hasOddSign
	hasMinus
	// isUngrouped is a whole number above 0 with no mark.
	isUngrouped
	// isGrouped has thousands marks. mayBeList has them too, unless it is a list such as 205,301,999.
	isGrouped
	mayBeList
	isNonFinite
	hasClock
	hasZone
	hasFalse
	hasTrue
)

// number is a value in PostgreSQL's spelling.
type number struct {
	plain    []byte
	traits   traits
	currency rune
	// decimal is the mark that the spelling proves, if any.
	decimal byte
}

// readNumber reads a number into the memory of scratch. Where the decimal mark
// is unknown and matters, it is ambiguous and the number is that for a point.
func (n notation) readNumber(scratch []byte, text string) (found number, ambiguous, ok bool) {
	if n.decimal != unknownMark {
		found, ok = readMarked(scratch, text, n.decimal, n.thousands)
		return found, false, ok
	}
	found, ok = readMarked(scratch, text, '.', n.thousands)
	if ok && found.decimal == unknownMark {
		return found, false, true
	}
	withComma, commaOK := readMarked(found.plain[len(found.plain):], text, ',', n.thousands)
	switch {
	case !ok:
		return withComma, false, commaOK
	case commaOK:
		found.decimal = unknownMark
		return found, !n.pointIsPlain || found.traits&hasFraction == 0, true
	}
	return found, false, true
}

// readMarked reads a number with a given decimal mark.
func readMarked(scratch []byte, text string, mark, thousands byte) (number, bool) {
	n := number{plain: scratch[:0]}
	body, sign := n.cutAffixes(text)
	if body == "" && sign == '-' && n.currency != 0 && text[0] != '(' {
		// A spreadsheet's accounting format writes zero as $ -.
		body, sign = "0", 0
	}
	if sign == '-' {
		n.plain = append(n.plain, '-')
	}
	start := len(n.plain)
	body, group, ok := n.cutWhole(body, mark, thousands)
	whole := len(n.plain) - start
	if next, size := leadingMark(body); next == mark {
		n.plain, body = appendDigits(append(n.plain, '.'), body[size:])
		n.traits, n.decimal = n.traits|hasFraction|isEvident, mark
		ok = ok && (isDigit(n.plain[len(n.plain)-1]) || (mark == '.' && whole > 0))
	} else if whole == 0 {
		ok = false
	}
	if !ok {
		return n, false
	}
	n.measure(n.plain[start:], whole, sign)
	if group != unknownMark {
		isBare := n.traits&hasFraction == 0 && n.currency == 0 && sign == 0
		// A single point is too usual a mark for thousands to be doubted.
		if isBare && isListOfThrees(n.plain) && group != '\'' && (group != '.' || whole > 6) {
			n.traits |= mayBeList
		} else {
			n.traits |= isGrouped
		}
	}
	const phoneDigits = 9
	if (group == ' ' && whole >= phoneDigits && n.traits&hasFraction == 0) || (group == '.' && isAddress(text)) {
		n.traits, n.decimal = n.traits&^isEvident, unknownMark
	}
	return n, body == "" || n.readExponent(body)
}

// isListOfThrees reports whether digits could be several numbers of three digits each.
func isListOfThrees(digits []byte) bool {
	for at := 0; at < len(digits); at += 3 {
		if digits[at] == '0' {
			return false
		}
	}
	return len(digits)%3 == 0
}

// cutAffixes removes a sign and a currency symbol, in any of the places where spreadsheets put them.
func (n *number) cutAffixes(text string) (body string, sign byte) {
	n.traits = isEvident
	if text == "" || (isDigit(text[0]) && isDigit(text[len(text)-1])) {
		return text, 0
	}
	body, sign = cutSign(text)
	if r, size := utf8.DecodeRuneInString(body); unicode.Is(unicode.Sc, r) {
		n.currency, body = r, trim(body[size:])
	} else if r, size := utf8.DecodeLastRuneInString(body); unicode.Is(unicode.Sc, r) {
		n.currency, body = r, trim(body[:len(body)-size])
	}
	switch {
	case sign != 0:
	case len(body) > 2 && body[0] == '(' && body[len(body)-1] == ')' && body[1] != '(':
		inner := number{}
		if body, sign = inner.cutAffixes(trim(body[1 : len(body)-1])); sign != 0 {
			return "", 0
		}
		n.traits, n.currency = n.traits|hasOddSign, max(n.currency, inner.currency)
		return body, '-'
	case strings.HasSuffix(body, "-"):
		n.traits |= hasOddSign
		return body[:len(body)-1], '-'
	default:
		body, sign = cutSign(body)
	}
	switch sign {
	case '+':
		n.traits |= hasOddSign
	case '-':
		n.traits |= hasMinus
	}
	return body, sign
}

func cutSign(text string) (rest string, sign byte) {
	switch r, size := utf8.DecodeRuneInString(text); r {
	case '-', '−', '–', '－':
		return text[size:], '-'
	case '+':
		return text[size:], '+'
	}
	return text, 0
}

// appendDigits appends the digits that text starts with, full-width ones too.
func appendDigits(dst []byte, text string) (_ []byte, rest string) {
	for at, r := range text {
		switch {
		case r >= '0' && r <= '9':
			dst = append(dst, byte(r))
		case r >= '０' && r <= '９':
			dst = append(dst, byte(r-'０')+'0')
		default:
			return dst, text[at:]
		}
	}
	return dst, ""
}

// cutWhole reads the digits before the decimal mark, which may be in threes or, as in India, in twos before a last
// three.
func (n *number) cutWhole(text string, mark, thousands byte) (rest string, group byte, ok bool) {
	start := len(n.plain)
	n.plain, text = appendDigits(n.plain, text)
	first, middle, last := len(n.plain)-start, 0, 0
	for {
		next, size := leadingMark(text)
		if next == unknownMark || next == mark {
			break
		}
		if (group != unknownMark && next != group) || (middle != 0 && last != middle) ||
			(thousands != unknownMark && next != thousands) {
			return "", 0, false
		}
		before := len(n.plain)
		n.plain, text = appendDigits(n.plain, text[size:])
		group, middle, last = next, last, len(n.plain)-before
		if last == 0 {
			return "", 0, false
		}
	}
	if group == unknownMark {
		return text, group, true
	}
	if group == otherMark(mark) {
		n.decimal = mark
	}
	isIndian := group == ',' && middle == 2 && first <= 2
	return text, group, first >= 1 && first <= 3 && n.plain[start] != '0' &&
		last == 3 && (middle == 0 || middle == 3 || isIndian)
}

// leadingMark returns the ASCII form of the decimal or thousands mark that text starts with.
func leadingMark(text string) (mark byte, size int) {
	switch r, size := utf8.DecodeRuneInString(text); r {
	case ',', '.':
		return byte(r), size
	case '，':
		return ',', size
	case '．':
		return '.', size
	case ' ', '\u00a0', '\u202f', '\u2009':
		return ' ', size
	case '\'', '’':
		return '\'', size
	}
	return unknownMark, 0
}

// isAddress reports whether digits in groups could be an IP address.
func isAddress(text string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if len(part) == 3 && (part[0] == '0' || part > "255") {
			return false
		}
	}
	return strings.Count(text, ".") == 3
}

// measure notes the traits of unsigned digits, of which some come before the point.
func (n *number) measure(digits []byte, whole int, sign byte) {
	const maxBigint, minBigint, phoneDigits, floatDigits = "9223372036854775807", "9223372036854775808", 8, 17
	limit := maxBigint
	if sign == '-' {
		limit = minBigint
	}
	if whole > len(limit) || (whole == len(limit) && types.AsText(digits[:whole]) > limit) {
		n.traits |= isLong
	}
	if (whole > 1 && digits[0] == '0') || (sign == '+' && whole >= phoneDigits && whole == len(digits)) {
		n.traits |= isCode
	}
	if significant := strings.Trim(types.AsText(digits), "0."); whole > decimal.Float8Digits ||
		len(significant)-strings.Count(significant, ".") > floatDigits {
		n.traits |= isPrecise
	}
}

func (n *number) readExponent(text string) bool {
	// Past 307 a float may overflow, or lose digits.
	const safeExponent = "290"
	if text[0] != 'e' && text[0] != 'E' {
		return false
	}
	body, sign := cutSign(text[1:])
	digits, rest := cutDigits(body)
	// Programs write one digit before an exponent, or a fraction or a sign with it.
	if sign == 0 && n.traits&hasFraction == 0 && len(n.plain) > 1 && isDigit(n.plain[0]) {
		n.traits |= isCode
	}
	n.plain = append(n.plain, 'e')
	if sign == '-' {
		n.plain = append(n.plain, '-')
	}
	n.plain, n.traits = append(n.plain, digits...), n.traits|hasExponent
	if len(digits) == len(safeExponent) && digits > safeExponent {
		n.traits |= isPrecise
	}
	return digits != "" && len(digits) <= len(safeExponent) && rest == ""
}

// plainNumber is the fast path: digits that fit a word, perhaps with a minus and one mark, and no leading zero.
func plainNumber(text string, mark byte) (coefficient, scale int64, ok bool) {
	negative := text != "" && text[0] == '-'
	if negative {
		text = text[1:]
	}
	if text == "" || len(text) > decimal.MaxPower || (len(text) > 1 && text[0] == '0' && text[1] != mark) {
		return 0, 0, false
	}
	for at := range len(text) {
		switch digit := text[at] - '0'; {
		case digit <= 9:
			coefficient = coefficient*10 + int64(digit)
		case text[at] == mark && scale == 0 && at < len(text)-1:
			scale = int64(len(text) - 1 - at)
		default:
			return 0, 0, false
		}
	}
	if negative {
		coefficient = -coefficient
	}
	return coefficient, scale, true
}
