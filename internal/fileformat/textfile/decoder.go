package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
)

// windowBytes is how much is decoded at a time.
const windowBytes = 64 << 10

// decoder turns bytes into checked UTF-8. A byte-order mark gives their encoding, or else the user does.
type decoder struct {
	toUTF8 transform.Transformer
	in     *bufio.Reader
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
	// UTF-8 is copied as it is, since its own decoder would replace the bytes that are to be reported.
	unmarked := transform.Transformer(transform.Nop)
	if given.charset != nil {
		unmarked = given.charset.NewDecoder()
	}
	in := bufio.NewReaderSize(&stickyReader{Reader: source}, windowBytes)
	head, err := in.Peek(maxMagicBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return &decoder{unicode.BOMOverride(unmarked), in}, refuseBinary(source.file.Name, head)
}

// appendNext appends the next window. With an error, it appends the text that comes before the fault.
func (d *decoder) appendNext(dst []byte) ([]byte, error) {
	window, end := d.in.Peek(windowBytes)
	isLast := errors.Is(end, io.EOF)
	if !isLast {
		window = wholeRunes(window)
	}
	start, used := len(dst), 0
	for err := transform.ErrShortDst; errors.Is(err, transform.ErrShortDst); {
		var written, read int
		dst = slices.Grow(dst, len(window)+utf8.UTFMax)
		written, read, err = d.toUTF8.Transform(dst[len(dst):cap(dst)], window[used:], isLast)
		dst, used = dst[:len(dst)+written], used+read
	}
	good, bad := checkText(dst[start:], window[:used])
	if bad != nil {
		return dst[:start+good], bad
	}
	_, err := d.in.Discard(used)
	return dst, cmp.Or(err, end)
}

// checkText returns the length of the good text that some bytes were decoded to, and the fault that follows it.
func checkText(text, source []byte) (good int, bad *badBytes) {
	const nameIt = "Name the file's encoding, as in %s."
	good = len(text)
	if !utf8.Valid(text) {
		good = validLength(text)
		cause := fmt.Sprintf("byte 0x%02x is not valid in the encoding UTF-8", text[good])
		bad = &badBytes{cause, nameIt, "windows-1252"}
	}
	// The other decoders put U+FFFD for what they cannot read.
	if at := bytes.Index(text[:good], []byte("\ufffd")); at >= 0 && !bytes.HasSuffix(source, text) {
		good, bad = at, &badBytes{"some bytes are no character in the file's encoding", nameIt, "windows-1252"}
	}
	if at := bytes.IndexByte(text[:good], 0); at >= 0 {
		const hint = "The file is binary or damaged. If it is UTF-16, give %s."
		good, bad = at, &badBytes{"a NUL byte, which text cannot hold", hint, "utf-16"}
	}
	return good, bad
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

func validLength(text []byte) int {
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size <= 1 {
			return at
		}
		at += size
	}
}

// badBytes is a fault whose line the decoder does not know. Its hint has a place for the option that names an encoding.
type badBytes struct{ cause, hint, encoding string }

func (b *badBytes) Error() string { return b.cause }

func (b *badBytes) at(name string, line int64, options fileformat.Options) error {
	return pgerr.New(pgerr.CharacterNotInRepertoire, `file "%s", line %d: %s`, name, line, b.cause).
		WithHint(b.hint, options.Spell(EncodingOption.Name, b.encoding))
}
