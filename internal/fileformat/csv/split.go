package csv

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"qserver/internal/fileformat/textfile"
	"qserver/internal/types"
)

// none stands for a character that a dialect does without. Text never holds it.
const none = 0

// maxFields is as many columns as a spreadsheet has. It bounds the memory that a line of delimiters takes.
const maxFields = 16384

// dialect is how a file marks its fields. A doubled quote is an escaped one, whatever escape is.
type dialect struct{ delimiter, quote, escape, comment byte }

type fieldForm uint8

const (
	bare fieldForm = iota
	quoted
	// escaped is quoted, with escapes that are still to be undone.
	escaped
	// strayQuoted is bare, though it starts with a quote, as in: "Big" Joe.
	strayQuoted
	// absent stands in for a field that a row or a file lacks.
	absent
)

// field is a span of some data, without its quotes.
type field struct {
	start, end uint32
	form       fieldForm
}

func (f field) isQuoted() bool { return f.form == quoted || f.form == escaped }

func (f field) in(data []byte) string { return types.AsText(data[f.start:f.end]) }

// fault is why a record cannot be split.
type fault uint8

const (
	noFault fault = iota
	unclosedQuote
	textAfterQuote
	backslashedQuote
	tooWide
)

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// nextLine returns where the line after an offset starts.
func nextLine(data []byte, at int) int {
	for at < len(data) && !isLineEnd(data[at]) {
		at++
	}
	if at+1 < len(data) && data[at] == '\r' && data[at+1] == '\n' {
		return at + 2
	}
	return min(at+1, len(data))
}

func (d *dialect) isPadding(b byte) bool { return (b == ' ' || b == '\t') && b != d.delimiter }

func (d *dialect) endsField(b byte) bool { return b == d.delimiter || isLineEnd(b) }

// split appends the fields of the record at an offset, and returns where the next starts, or else where its fault is.
func (d *dialect) split(fields []field, data []byte, at int) ([]field, int, fault) {
	const everyByte = 0x0101010101010101
	delimiter, quote := d.delimiter, d.quote
	delimiters := everyByte * uint64(delimiter)
	for len(fields) < maxFields {
		f := field{start: uint32(at)}
		if at < len(data) && (data[at] == quote || data[at] <= ' ' || data[at] == '=') {
			var problem fault
			if f, at, problem = d.quotedField(data, at); problem != noFault {
				return fields, at, problem
			}
		}
		if !f.isQuoted() {
			// Eight bytes at a time, up to a delimiter or a control character, which may be a line end.
			for at+8 <= len(data) {
				word := binary.LittleEndian.Uint64(data[at:])
				others := word ^ delimiters
				if found := ((others-everyByte)&^others | (word-everyByte*('\r'+1))&^word) &
					(everyByte << 7); found != 0 {
					at += bits.TrailingZeros64(found) / 8
					break
				}
				at += 8
			}
			for at < len(data) && data[at] != delimiter && !isLineEnd(data[at]) {
				at++
			}
			f.end = uint32(at)
		}
		fields = append(fields, f)
		if at == len(data) || data[at] != delimiter {
			return fields, nextLine(data, at), noFault
		}
		at++
	}
	return fields, at, tooWide
}

// quotedField reads a field that is in quotes, perhaps padded or as Excel's ="007", and returns
// where it ends. Of any other field it returns the start, and where to look on for its end.
func (d *dialect) quotedField(data []byte, start int) (field, int, fault) {
	opening := start
	for opening < len(data) && d.isPadding(data[opening]) {
		opening++
	}
	if opening < len(data) && data[opening] == '=' && d.delimiter != '=' {
		opening++
	}
	if opening == len(data) || data[opening] != d.quote {
		return field{start: uint32(start)}, start, noFault
	}
	closing, form := d.closingQuote(data, opening+1)
	if closing < 0 {
		return field{}, opening, unclosedQuote
	}
	end := closing + 1
	for end < len(data) && d.isPadding(data[end]) {
		end++
	}
	switch {
	case end == len(data) || d.endsField(data[end]):
		return field{uint32(opening + 1), uint32(closing), form}, end, noFault
	case data[closing-1] == '\\' && d.escape != '\\':
		return field{}, closing, backslashedQuote
	case bytes.IndexByte(data[opening:closing], d.delimiter) >= 0, bytes.ContainsAny(data[opening:closing], "\r\n"):
		return field{}, opening, textAfterQuote
	}
	// The quotes hide nothing that would end the field, so it reads the same if they are text.
	return field{start: uint32(start), form: strayQuoted}, end, noFault
}

// closingQuote returns the offset of the quote that ends quoted text, or -1.
func (d *dialect) closingQuote(data []byte, start int) (int, fieldForm) {
	form := quoted
	for at := start; ; at++ {
		length := bytes.IndexByte(data[at:], d.quote)
		if length < 0 {
			return -1, form
		}
		escapes := 0
		if d.escape != none && bytes.IndexByte(data[at:at+length], d.escape) >= 0 {
			for form = escaped; escapes < length && data[at+length-1-escapes] == d.escape; {
				escapes++
			}
		}
		at += length
		switch {
		case escapes%2 == 1:
		case at+1 < len(data) && data[at+1] == d.quote:
			at, form = at+1, escaped
		default:
			return at, form
		}
	}
}

// text returns the value of a field, for which it may use the memory of scratch.
func (d *dialect) text(f field, data []byte, scratch *[]byte) string {
	raw := f.in(data)
	if f.form != escaped {
		return raw
	}
	value := (*scratch)[:0]
	for at := 0; at < len(raw); at++ {
		if (raw[at] == d.quote || raw[at] == d.escape) && at+1 < len(raw) &&
			(raw[at+1] == d.quote || raw[at+1] == d.escape) {
			at++
		}
		value = append(value, raw[at])
	}
	*scratch = value
	return types.AsText(value)
}

// cut returns the length of the whole records that data starts with. It sees
// quotes as split does, but leaps from one to the next, since it runs on one core.
func (d *dialect) cut(data []byte) int {
	whole, outside := 0, 0
	for at := 0; ; {
		next := bytes.IndexByte(data[at:], d.quote)
		if next < 0 {
			return lastRecordEnd(data, whole, outside, len(data))
		}
		at += next + 1
		if !d.opensField(data, at-1) {
			continue
		}
		if d.comment != none || at-outside > 2 {
			whole = lastRecordEnd(data, whole, outside, at)
		} else if at > 1 && isLineEnd(data[at-2]) {
			whole = at - 1
		}
		outside = at
		if data[whole] == d.comment {
			continue
		}
		closing, _ := d.closingQuote(data, at)
		if closing < 0 {
			return whole
		}
		at, outside = closing+1, closing+1
	}
}

// lastRecordEnd returns the end of the last line in a stretch outside quotes, or else whole.
func lastRecordEnd(data []byte, whole, start, end int) int {
	if end == len(data) && end > start && data[end-1] == '\r' {
		// Its LF may be yet to come.
		end--
	}
	stretch := data[start:end]
	after := bytes.LastIndexByte(stretch, '\n') + 1
	if bytes.IndexByte(stretch[after:], '\r') >= 0 {
		after = bytes.LastIndexByte(stretch, '\r') + 1
	}
	if after == 0 {
		return whole
	}
	return start + after
}

func (d *dialect) opensField(data []byte, quote int) bool {
	at := quote
	if at > 0 && data[at-1] == '=' && d.delimiter != '=' {
		at--
	}
	for at > 0 && d.isPadding(data[at-1]) {
		at--
	}
	return at == 0 || d.endsField(data[at-1])
}

// cutter holds back the last lines that it has seen, so that a file's footer and last row are in its last block.
func (d *dialect) cutter(footerLines int) textfile.Cutter {
	return func(data []byte) int {
		// One more for the last row, and one for a line that is unfinished.
		length := d.cut(data[:d.lineFromEnd(data, min(footerLines, len(data))+2)])
		if length == 0 && footerLines == 0 {
			return d.cut(data)
		}
		return length
	}
}

// lineFromEnd returns where the last few lines start, of those that are not blank.
func (d *dialect) lineFromEnd(data []byte, lines int) int {
	at := len(data)
	for ; lines > 0 && at > 0; lines-- {
		for at > 0 && (data[at-1] <= ' ' || data[at-1] == d.delimiter) {
			at--
		}
		for at > 0 && !isLineEnd(data[at-1]) {
			at--
		}
	}
	return at
}
