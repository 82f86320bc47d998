package jsontext

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"qserver/internal/pgerr"
)

// The characters that have short escapes, and the letters that stand for them.
const (
	shortEscaped = "\"\\\b\f\n\r\t/"
	shortEscapes = `"\bfnrt/`
)

// Unescape returns the character that a backslash and a letter stand for.
func Unescape(letter byte) (c byte, known bool) {
	if i := strings.IndexByte(shortEscapes, letter); i >= 0 {
		return shortEscaped[i], true
	}
	return 0, false
}

// ShortEscape returns the letter that stands, after a backslash, for a character that must be escaped.
func ShortEscape(c byte) (letter byte, known bool) {
	if i := strings.IndexByte(shortEscaped, c); i >= 0 && c != '/' {
		return shortEscapes[i], true
	}
	return 0, false
}

// CodeUnit reads the four hexadecimal digits at the start of text.
func CodeUnit(text string) (unit rune, valid bool) {
	n, err := strconv.ParseUint(text[:min(4, len(text))], 16, 16)
	return rune(n), err == nil && len(text) >= 4
}

// SkipPlain returns the first offset from i on that holds the quote, a
// backslash or a control character, or else len(text). It tests eight bytes at a time.
func SkipPlain(text string, i int, quote byte) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		b := text[i : i+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(
			b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		borrows := ((word ^ ones*uint64(quote)) - ones) | ((word ^ ones*'\\') - ones) | (word - ones*' ')
		if found := borrows &^ word & highBits; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i] != quote && text[i] != '\\' && text[i] >= ' ' {
		i++
	}
	return i
}

// AppendString appends text as a JSON string.
func AppendString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for {
		plain := SkipPlain(text, 0, '"')
		dst = append(dst, text[:plain]...)
		if plain == len(text) {
			return append(dst, '"')
		}
		c := text[plain]
		if letter, known := ShortEscape(c); known {
			dst = append(dst, '\\', letter)
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xF])
		}
		text = text[plain+1:]
	}
}

// string reads a string token.
func (p *parser) string() bool {
	p.token, p.unescaped = tokenString, p.unescaped[:0]
	for p.end = p.start + 1; ; {
		from := p.end
		p.end = SkipPlain(p.text, from, '"')
		if p.end == len(p.text) {
			return p.invalidToken()
		}
		plain, c := p.text[from:p.end], p.text[p.end]
		if c < ' ' {
			return p.fail("Character with value 0x%02x must be escaped.", c)
		}
		p.end++
		if c == '"' && from == p.start+1 {
			p.content = plain
			return true
		}
		p.unescaped = append(p.unescaped, plain...)
		if c == '"' {
			p.content = unsafe.String(unsafe.SliceData(p.unescaped), len(p.unescaped))
			return true
		}
		if !p.escape() {
			return false
		}
	}
}

// take moves past a character, and returns it.
func (p *parser) take() string {
	_, size := utf8.DecodeRuneInString(p.text[p.end:])
	p.end += size
	return p.text[p.end-size : p.end]
}

// escape reads what follows a backslash.
func (p *parser) escape() bool {
	letter := p.take()
	switch letter {
	case "":
		return p.invalidToken()
	case "u":
		return p.unicodeEscape()
	}
	c, known := Unescape(letter[0])
	p.unescaped = append(p.unescaped, c)
	return known || p.fail(`Escape sequence "\%s" is invalid.`, letter)
}

func (p *parser) codeUnit() (rune, bool) {
	unit, valid := CodeUnit(p.text[p.end:])
	for range 4 {
		switch digit := p.take(); {
		case valid:
		case digit == "":
			return 0, p.invalidToken()
		case !strings.ContainsAny(digit, "0123456789abcdefABCDEF"):
			return 0, p.fail(`"\u" must be followed by four hexadecimal digits.`)
		}
	}
	return unit, true
}

func isHighSurrogate(unit rune) bool { return 0xD800 <= unit && unit < 0xDC00 }

// JoinSurrogates returns the character of a pair of code units, or what is wrong with them.
func JoinSurrogates(high, low rune) (r rune, fault string) {
	r = utf16.DecodeRune(high, low)
	switch {
	case r != utf8.RuneError:
		return r, ""
	case isHighSurrogate(high) && isHighSurrogate(low):
		return 0, "Unicode high surrogate must not follow a high surrogate."
	}
	return 0, "Unicode low surrogate must follow a high surrogate."
}

// ErrZeroEscape refuses \u0000 where it would become text.
var ErrZeroEscape = pgerr.New(pgerr.UntranslatableCharacter, "unsupported Unicode escape sequence").
	WithDetail(`\u0000 cannot be converted to text.`)

func (p *parser) unicodeEscape() bool {
	r, ok := p.codeUnit()
	switch {
	case !ok || p.handler == nil:
		return ok
	case r == 0:
		return p.failWith(ErrZeroEscape)
	case utf16.IsSurrogate(r):
		var low rune
		if isHighSurrogate(r) && p.take() == `\` && p.take() == "u" {
			if low, ok = p.codeUnit(); !ok {
				return false
			}
		}
		var fault string
		if r, fault = JoinSurrogates(r, low); fault != "" {
			return p.fail("%s", fault)
		}
	}
	p.unescaped = utf8.AppendRune(p.unescaped, r)
	return true
}
