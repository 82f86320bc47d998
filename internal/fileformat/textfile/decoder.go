package textfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
)

// windowBytes is how much is decoded at a time.
const windowBytes = 64 << 10

// decoder turns bytes into checked UTF-8. It puts off the choice between UTF-8 and
// Windows-1252 until the first byte that is not ASCII, however far down that is.
type decoder struct {
	Encoding
	in *bufio.Reader
}

// stickyReader repeats its first error, which a bufio.Reader reports only once.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}

func newDecoder(source *source, given Encoding) (*decoder, error) {
	const headBytes = 4 << 10
	d := &decoder{Encoding: given, in: bufio.NewReaderSize(&stickyReader{Reader: source}, windowBytes)}
	head, err := d.in.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := refuseBinary(source.file.Name, head); err != nil {
		return nil, err
	}
	if guess := guessUTF16(head); d.charset == undecided || (d.charset == utf16Little && guess == utf16Big) {
		d.charset = guess
	}
	for _, each := range byteOrderMarks {
		if bytes.HasPrefix(head, []byte(each.mark)) {
			d.Encoding = each.Encoding
			_, err = d.in.Discard(len(each.mark))
			break
		}
	}
	if d.charset == tableText {
		d.in = bufio.NewReaderSize(&stickyReader{Reader: d.table.NewDecoder().Reader(d.in)}, windowBytes)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return d, err
}

// appendNext appends the next window. With an error, it appends the text that comes before the fault.
func (d *decoder) appendNext(dst []byte) ([]byte, error) {
	window, end := d.in.Peek(windowBytes)
	before := len(dst)
	dst, used, bad := d.decode(dst, window, errors.Is(end, io.EOF))
	if at := bytes.IndexByte(dst[before:], 0); at >= 0 {
		return dst[:before+at], &badBytes{"a NUL byte, which text cannot hold", "The file is binary or damaged. If it is UTF-16, give %s.", "utf-16"}
	}
	if bad != nil {
		return dst, bad
	}
	if _, err := d.in.Discard(used); err != nil {
		return dst, err
	}
	return dst, end
}

// decode appends as much of a window as it can without seeing the next.
func (d *decoder) decode(dst, window []byte, isLast bool) (_ []byte, used int, bad *badBytes) {
	switch d.charset {
	case utf16Little:
		return appendUTF16(dst, window, binary.LittleEndian, isLast)
	case utf16Big:
		return appendUTF16(dst, window, binary.BigEndian, isLast)
	case undecided, utf8Text, westernText, tableText:
	}
	if !isLast {
		window = wholeRunes(window)
	}
	if d.charset == undecided {
		ascii := asciiLength(window)
		if ascii == len(window) || (ascii > windowBytes/2 && !isLast) {
			// The guess waits for a window that shows what follows.
			return append(dst, window[:ascii]...), ascii, nil
		}
		if d.charset = guessCharset(window); d.charset == undecided {
			return append(dst, window[:ascii]...), ascii, &badBytes{"the text is not UTF-8, and does not look like Windows-1252", nameIt, "windows-1252"}
		}
	}
	if d.charset == westernText {
		return appendWestern(dst, window)
	}
	if d.charset == tableText {
		if at := bytes.IndexRune(window, utf8.RuneError); at >= 0 {
			return append(dst, window[:at]...), at, &badBytes{"the text is not " + d.name, nameIt, "windows-1252"}
		}
	} else if !utf8.Valid(window) {
		at := validLength(window)
		return append(dst, window[:at]...), at, &badBytes{fmt.Sprintf("byte 0x%02x is not valid in the encoding UTF-8", window[at]), nameIt, "windows-1252"}
	}
	return append(dst, window...), len(window), nil
}

// wholeRunes drops an unfinished UTF-8 sequence from the end of text.
func wholeRunes(text []byte) []byte {
	for at := len(text) - 1; at >= max(len(text)-utf8.UTFMax, 0); at-- {
		if utf8.RuneStart(text[at]) && !utf8.FullRune(text[at:]) {
			return text[:at]
		}
	}
	return text
}

func asciiLength(text []byte) int {
	const topBits = 0x8080808080808080
	rest := text
	for len(rest) >= 16 && (binary.LittleEndian.Uint64(rest)|binary.LittleEndian.Uint64(rest[8:]))&topBits == 0 {
		rest = rest[16:]
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

func validLength(text []byte) int {
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size <= 1 {
			return at
		}
		at += size
	}
}

func appendWestern(dst, text []byte) ([]byte, int, *badBytes) {
	for at := 0; ; at++ {
		ascii := asciiLength(text[at:])
		dst = append(dst, text[at:at+ascii]...)
		if at += ascii; at == len(text) {
			return dst, at, nil
		}
		r := charmap.Windows1252.DecodeByte(text[at])
		switch {
		case r == utf8.RuneError:
			return dst, at, &badBytes{fmt.Sprintf("byte 0x%02x is not valid in the encoding UTF-8 or Windows-1252", text[at]), nameIt, "cp850"}
		case startsAsUTF8(text[at:]):
			return dst, at, &badBytes{"the encoding is UTF-8 here, but Windows-1252 above", "Save the file in one encoding, or give %s.", "windows-1252"}
		}
		dst = utf8.AppendRune(dst, r)
	}
}

func appendUTF16(dst, text []byte, order binary.ByteOrder, isLast bool) ([]byte, int, *badBytes) {
	at := 0
	for ; at+2 <= len(text); at += 2 {
		r := rune(order.Uint16(text[at:]))
		if utf16.IsSurrogate(r) {
			if at+4 > len(text) {
				break
			}
			at += 2
			if r = utf16.DecodeRune(r, rune(order.Uint16(text[at:]))); r == utf8.RuneError {
				return dst, at, &badBytes{"the text is not UTF-16", nameIt, "windows-1252"}
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
	if isLast && at < len(text) {
		return dst, at, &badBytes{"the file ends within a UTF-16 character", "It is truncated, or has another encoding, as in %s.", "utf-8"}
	}
	return dst, at, nil
}

const nameIt = "Name the file's encoding, as in %s."

// badBytes is a fault whose line the decoder does not know. Its hint has a place for the option that names an encoding.
type badBytes struct{ cause, hint, encoding string }

func (b *badBytes) Error() string { return b.cause }

func (b *badBytes) at(name string, line int64, options fileformat.Options) error {
	return pgerr.New(pgerr.CharacterNotInRepertoire, `file "%s", line %d: %s`, name, line, b.cause).
		WithHint(b.hint, options.Spell(EncodingOption.Name, b.encoding))
}
