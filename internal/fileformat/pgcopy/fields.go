package pgcopy

import (
	"encoding/binary"
	"math/bits"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// field is a span of a chunk's data, or has one of the negative lengths below.
type field struct {
	start  uint32
	length int32
}

var (
	nullField    = field{length: -1}
	defaultField = field{length: -2}
	// A record that stops short fails only when conversion reaches that column, since an earlier value may fail first.
	missingField = field{length: -3}
	badSizeField = field{length: -4}
)

func span(start, end int) field { return field{uint32(start), int32(end - start)} }

func (f field) bounds() (start, end int) { return int(f.start), int(f.start) + int(f.length) }

// text returns a field that is a span. The string shares the chunk's memory.
func (c *chunk) text(f field) string {
	bytes := c.data[f.start:][:f.length]
	return types.AsText(bytes)
}

const everyByte = 0x0101010101010101

// zeroBytes sets the top bit of the lowest zero byte of a word, and perhaps of higher bytes.
func zeroBytes(word uint64) uint64 { return (word - everyByte) &^ word & (everyByte << 7) }

// indexEither returns the first offset from at, and before end, that holds one of
// two bytes, each given eight times over; or else end. It reads eight bytes at a
// time, so data must go on for that long past end.
func indexEither(data []byte, at, end int, first, second uint64) int {
	for ; at < end; at += 8 {
		word := binary.LittleEndian.Uint64(data[at:])
		if found := zeroBytes(word^first) | zeroBytes(word^second); found != 0 {
			return min(at+bits.TrailingZeros64(found)/8, end)
		}
	}
	return end
}

// splitLine appends the fields of a text or CSV line. Those that need unescaping are rewritten at the end of the data.
func (c *chunk) splitLine(fields []field, at, end int) ([]field, *pgerr.Error) {
	special := byte('\\')
	if c.Format == CSV {
		special = c.Quote
	}
	delimiters, specials := everyByte*uint64(c.Delimiter), everyByte*uint64(special)
	for ; at <= end && len(fields) <= maxFields; at++ {
		start := at
		at = indexEither(c.data, at, end, delimiters, specials)
		found := span(start, at)
		if at < end && c.data[at] == special {
			var err *pgerr.Error
			if found, at, err = c.escapedField(start, end); err != nil {
				return nil, err
			}
		} else if at-start == len(c.Null) || c.Default != nil {
			found = c.orMarker(found, found)
		}
		fields = append(fields, found)
	}
	return fields, nil
}

// maxFields is more than any table has columns. It bounds the memory that a line of delimiters takes.
const maxFields = 1 << 16

// orMarker returns the NULL or default that the raw text of a field spells, and otherwise its value.
func (c *chunk) orMarker(raw, value field) field {
	switch text := c.text(raw); {
	case text == c.Null:
		return nullField
	case c.Default != nil && text == *c.Default:
		return defaultField
	}
	return value
}

// escapedField reads a field that has a quote or a backslash, and returns where it ends.
func (c *chunk) escapedField(start, end int) (field, int, *pgerr.Error) {
	if c.Format == CSV {
		return c.quotedField(start, end)
	}
	first, at := len(c.data), start
	for ; at < end && c.data[at] != c.Delimiter; at++ {
		b := c.data[at]
		if b == '\\' {
			if at+1 == end {
				return c.checkUnescaped(span(start, at), first, end)
			}
			var length int
			b, length = unescape(c.data[at+1 : end])
			at += length
		}
		c.data = append(c.data, b)
	}
	return c.checkUnescaped(span(start, at), first, at)
}

func (c *chunk) checkUnescaped(raw field, first, next int) (field, int, *pgerr.Error) {
	found := c.orMarker(raw, span(first, len(c.data)))
	if found.length >= 0 {
		if err := pgerr.CheckEncoding(c.text(found)); err != nil {
			return found, next, pgerr.From(err)
		}
	}
	return found, next, nil
}

// unescape returns the byte that text stands for after a backslash, and how much of text that took.
func unescape(text []byte) (value byte, length int) {
	base, first := byte(8), 0
	if text[0] == 'x' {
		base, first = 16, 1
	}
	for length = first; length < min(len(text), 3) && digitValue(text[length]) < base; length++ {
		value = value*base + digitValue(text[length])
	}
	if length > first {
		return value, length
	}
	if control := escapedControls[text[0]]; control != 0 {
		return control, 1
	}
	return text[0], 1
}

var escapedControls = [256]byte{'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}

// digitValue returns the value of a hexadecimal digit, and 16 for any other byte.
func digitValue(b byte) byte {
	switch lower := b | 0x20; {
	case b >= '0' && b <= '9':
		return b - '0'
	case lower >= 'a' && lower <= 'f':
		return lower - 'a' + 10
	}
	return 16
}

// quotedField reads a CSV field, any parts of which may be in quotes.
func (c *chunk) quotedField(start, end int) (field, int, *pgerr.Error) {
	quote, escape := c.Quote, c.Escape
	if c.data[start] == quote {
		closing := indexEither(c.data, start+1, end, everyByte*uint64(quote), everyByte*uint64(escape))
		if closing < end && c.data[closing] == quote && (closing+1 == end || c.data[closing+1] == c.Delimiter) {
			return span(start+1, closing), closing + 1, nil
		}
	}
	first, at, inQuotes := len(c.data), start, false
	for ; at < end && (inQuotes || c.data[at] != c.Delimiter); at++ {
		switch b := c.data[at]; {
		case inQuotes && b == escape && at+1 < end && (c.data[at+1] == quote || c.data[at+1] == escape):
			at++
			c.data = append(c.data, c.data[at])
		case b == quote:
			inQuotes = !inQuotes
		default:
			c.data = append(c.data, b)
		}
	}
	if inQuotes {
		return field{}, at, badFormat("unterminated CSV quoted field")
	}
	return span(first, len(c.data)), at, nil
}
