package tuple

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

// appendField appends the text of a checked value, packed.
func (s *scanner) appendField(dst []byte, member *wantedMember) []byte {
	value := member.value
	switch {
	case member.isPlain:
		return types.AppendPackedBytes(dst, value[1:len(value)-1])
	case value == "":
		return types.AppendPacked(dst, types.Null())
	case isQuote(value[0]):
		return types.AppendPacked(dst, s.unescape(value[1:len(value)-1]))
	case isNatural(value):
		return types.AppendPackedBytes(dst, value)
	}
	s.buffer = appendCompact(s.buffer[:0], value)
	return types.AppendPacked(dst, function.Borrowed(s.buffer))
}

func isNatural(value string) bool {
	for i := range len(value) {
		if value[i]-'0' > 9 {
			return false
		}
	}
	return true
}

// unescape gives NULL for a string that SQL text cannot hold.
func (s *scanner) unescape(content string) types.Value {
	plain := strings.IndexByte(content, '\\')
	if plain < 0 {
		return types.TextValue(content)
	}
	for s.buffer = s.buffer[:0]; plain >= 0; plain = strings.IndexByte(content, '\\') {
		r, size := escape(content[plain:])
		s.buffer, content = append(s.buffer, content[:plain]...), content[plain+size:]
		if utf16.IsSurrogate(r) {
			low, size := escape(content)
			r = utf16.DecodeRune(r, low)
			if r == utf8.RuneError || content[0] != '\\' {
				return types.Null()
			}
			content = content[size:]
		}
		if r == 0 {
			return types.Null()
		}
		s.buffer = utf8.AppendRune(s.buffer, r)
	}
	s.buffer = append(s.buffer, content...)
	return function.Borrowed(s.buffer)
}

// appendCompact rewrites a checked value without white space.
func appendCompact(dst []byte, value string) []byte {
	for i := 0; i < len(value); i = jsontext.SkipSpace(value, i) {
		switch c := value[i]; {
		case isQuote(c):
			dst, i = appendRequoted(dst, value, i)
		case c == '-' || ('0' <= c && c <= '9'):
			end, _ := jsontext.ScanNumber(value, i)
			dst, i = appendNumber(dst, value[i:end]), end
		default:
			dst, i = append(dst, c), i+1
		}
	}
	return dst
}

// appendRequoted rewrites the string at offset i, and returns its end.
func appendRequoted(dst []byte, value string, i int) (_ []byte, end int) {
	dst = append(dst, '"')
	quote := value[i]
	for i++; value[i] != quote; {
		r, size := utf8.DecodeRuneInString(value[i:])
		if r == '\\' {
			r, size = escape(value[i:])
		}
		dst, i = appendCharacter(dst, r), i+size
	}
	return append(dst, '"'), i + 1
}

func appendCharacter(dst []byte, r rune) []byte {
	const hex = "0123456789ABCDEF"
	switch {
	case r > math.MaxUint16:
		high, low := utf16.EncodeRune(r)
		return appendCharacter(appendCharacter(dst, high), low)
	case r < ' ' || r == '"' || r == '\\':
		if letter, known := jsontext.ShortEscape(byte(r)); known {
			return append(dst, '\\', letter)
		}
	case !utf16.IsSurrogate(r):
		return utf8.AppendRune(dst, r)
	}
	return append(dst, '\\', 'u', hex[r>>12], hex[r>>8&0xF], hex[r>>4&0xF], hex[r&0xF])
}

// appendNumber keeps an integer's digits, and prints any other number as Java prints a double.
func appendNumber(dst []byte, number string) []byte {
	if number == "-0" {
		return append(dst, '0')
	}
	if strings.IndexFunc(number, func(r rune) bool { return r == '.' || r > '9' }) < 0 {
		return append(dst, number...)
	}
	// The one error is that of range, which comes with an infinity.
	f, _ := strconv.ParseFloat(number, 64)
	start := len(dst)
	switch magnitude := math.Abs(f); {
	case math.IsInf(f, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(dst, `"-Infinity"`...)
	case f != 0 && (magnitude < 1e-3 || magnitude >= 1e7):
		return appendScientific(dst, f)
	}
	dst = strconv.AppendFloat(dst, f, 'f', -1, 64)
	if bytes.IndexByte(dst[start:], '.') < 0 {
		dst = append(dst, ".0"...)
	}
	return dst
}

// appendScientific prints at least two digits, and an exponent with no plus sign or padding.
func appendScientific(dst []byte, f float64) []byte {
	var buffer [32]byte
	printed := strconv.AppendFloat(buffer[:0], f, 'E', -1, 64)
	if bytes.IndexByte(printed, '.') < 0 {
		printed = strconv.AppendFloat(buffer[:0], f, 'E', 1, 64)
	}
	sign := bytes.IndexByte(printed, 'E') + 1
	dst = append(dst, printed[:sign]...)
	if printed[sign] == '-' {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimLeft(printed[sign+1:], "0")...)
}
