package mysqldump

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"math/big"

	"qserver/internal/pgerr"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	endOfStatement
	word
	quotedName
	// quotedText has the bytes of a string, with escapes undone, in the dump's character set.
	quotedText
	// rawBytes has the bytes of a literal such as 0x1f or b'101'.
	rawBytes
	number
	// variable starts with @ or @@.
	variable
	symbol
)

const (
	windowBytes = 64 << 10
	// maxValueBytes keeps a value within the longest row of a COPY.
	maxValueBytes = 1 << 30
	maxWordBytes  = 1 << 10
	// neverRun is the version of a comment that is meant for no server, such as MariaDB's sandbox line.
	neverRun = "999999"
	// zeroRun is as many unescaped zero bytes as mark a damaged block.
	zeroRun = 16
)

// scanner cuts a dump into tokens, as the mysql client and server do between them. It holds one token at a time,
// so a statement may be of any length. The text of a versioned comment counts as code.
// After an error, which is kept in err, it gives only endOfFile.
type scanner struct {
	in      io.Reader
	storage []byte
	// window is what has been read and not yet scanned.
	window []byte
	atEnd  bool
	err    error
	line   int64

	delimiter                      string
	ansiQuotes, noBackslashEscapes bool
	inVersioned                    bool
	// onComment is given the start of each comment that begins with two dashes.
	onComment func(text []byte)

	// value is the last token's text, and spaced says that something stood between it and the one before.
	value  []byte
	spaced bool
}

func newScanner(in io.Reader) *scanner {
	s := &scanner{in: in, storage: make([]byte, windowBytes), line: 1, delimiter: ";", onComment: func([]byte) {}}
	s.accept("\xef\xbb\xbf")
	return s
}

func (s *scanner) fail(err error) tokenKind {
	if s.err == nil {
		s.err = err
	}
	s.window, s.atEnd = nil, true
	return endOfFile
}

// has reports whether n more bytes are left, and brings them into the window.
func (s *scanner) has(n int) bool { return len(s.window) >= n || s.fill(n) }

func (s *scanner) fill(n int) bool {
	for len(s.window) < n && !s.atEnd {
		kept := copy(s.storage, s.window)
		read, err := s.in.Read(s.storage[kept:])
		s.window = s.storage[:kept+read]
		s.atEnd = err != nil
		if s.atEnd && !errors.Is(err, io.EOF) {
			s.err = err
		}
	}
	return len(s.window) >= n
}

// peek returns a byte ahead, or 0 past the end.
func (s *scanner) peek(offset int) byte {
	if s.has(offset + 1) {
		return s.window[offset]
	}
	return 0
}

func (s *scanner) at(text string) bool {
	return s.has(len(text)) && string(s.window[:len(text)]) == text
}

func (s *scanner) accept(text string) bool {
	found := s.at(text)
	if found {
		s.window = s.window[len(text):]
	}
	return found
}

// take moves bytes from the window to the token.
func (s *scanner) take(n int) {
	s.value, s.window = append(s.value, s.window[:n]...), s.window[n:]
}

func isDigit(b byte) bool { return b-'0' < 10 }

func isWordByte(b byte) bool {
	return (b|0x20)-'a' < 26 || isDigit(b) || b == '_' || b == '$' || b >= 0x80
}

func (s *scanner) next() tokenKind {
	if kind := s.token(); s.err == nil {
		return kind
	}
	return endOfFile
}

func (s *scanner) token() tokenKind {
	s.value = s.value[:0]
	if !s.skipBlanks() {
		return endOfFile
	}
	switch b := s.window[0]; {
	case b == s.delimiter[0] && s.accept(s.delimiter):
		return endOfStatement
	case b == ',' || b == '(' || b == ')':
		s.take(1)
		return symbol
	case b == '\'' || (b == '"' && !s.ansiQuotes):
		return s.quoted(quotedText, !s.noBackslashEscapes)
	case b == '`' || b == '"':
		return s.quoted(quotedName, false)
	case b == '0' && (s.peek(1) == 'x' || s.peek(1) == 'b'):
		base := s.window[1]
		s.window = s.window[2:]
		s.takeWord(maxValueBytes)
		return s.decodeDigits(base)
	case isDigit(b) || (b == '.' && isDigit(s.peek(1))):
		return s.number()
	case (b|0x20 == 'x' || b|0x20 == 'b' || b|0x20 == 'n') && s.peek(1) == '\'':
		s.window = s.window[1:]
		if kind := s.quoted(quotedText, !s.noBackslashEscapes); kind == endOfFile || b|0x20 == 'n' {
			return kind
		}
		return s.decodeDigits(b | 0x20)
	case isWordByte(b):
		s.takeWord(maxWordBytes)
		return word
	case b == '@':
		s.take(1)
		if s.peek(0) == '@' {
			s.take(1)
		}
		s.takeWord(maxWordBytes)
		return variable
	case b < ' ':
		return s.fail(damaged(b))
	}
	s.take(1)
	return symbol
}

func damaged(b byte) error {
	return pgerr.New(pgerr.BadCopyFileFormat, "the dump is damaged: unexpected byte 0x%02x", b)
}

func tooLong(limit int) error {
	return pgerr.New(pgerr.ProgramLimitExceeded, "a word or number is longer than %d bytes", limit)
}

func cutShort(where string) error {
	return pgerr.New(pgerr.BadCopyFileFormat, "the dump is cut short: it ends %s", where)
}

// skipBlanks passes over white space and comments, and reports whether anything is left.
func (s *scanner) skipBlanks() bool {
	for s.spaced = false; s.has(1); s.spaced = true {
		switch b := s.window[0]; {
		case b == '\n':
			s.line++
			s.window = s.window[1:]
		case b == ' ' || b-'\t' < 5:
			s.window = s.window[1:]
		case b > '/':
			return true
		case b == '#' || (b == '-' && s.peek(1) == '-' && s.peek(2) <= ' '):
			s.onComment(s.restOfLine())
			s.value = s.value[:0]
		case b == '*' && s.inVersioned && s.accept("*/"):
			s.inVersioned = false
		case b == '/' && s.accept("/*"):
			s.comment()
		default:
			return true
		}
	}
	return false
}

// restOfLine passes over a line but for its end, and returns its start.
func (s *scanner) restOfLine() []byte {
	for s.value = s.value[:0]; s.has(1) && s.window[0] != '\n'; s.window = s.window[1:] {
		if s.window[0] == 0 {
			s.fail(damaged(0))
			break
		}
		if len(s.value) < maxWordBytes {
			s.value = append(s.value, s.window[0])
		}
	}
	return s.value
}

func (s *scanner) comment() {
	if (s.accept("!") || s.accept("M!")) && !s.at(neverRun) {
		for s.inVersioned = true; isDigit(s.peek(0)); {
			s.window = s.window[1:]
		}
		return
	}
	for start := s.line; !s.accept("*/"); s.window = s.window[1:] {
		if !s.has(1) {
			s.line = start
			s.fail(cutShort("inside a comment"))
			return
		}
		if s.window[0] == '\n' {
			s.line++
		}
	}
}

func (s *scanner) takeWord(limit int) {
	for s.has(1) {
		n := 0
		for n < len(s.window) && isWordByte(s.window[n]) && s.window[n] != s.delimiter[0] {
			n++
		}
		switch {
		case len(s.value)+n > limit:
			s.fail(tooLong(limit))
		case n > 0:
			s.take(n)
		case s.at(s.delimiter) || !isWordByte(s.peek(0)):
			return
		default:
			s.take(1)
		}
	}
}

func (s *scanner) takeDigits() {
	for s.has(1) {
		n := 0
		for n < len(s.window) && isDigit(s.window[n]) {
			n++
		}
		s.take(n)
		if len(s.value) > maxWordBytes {
			s.fail(tooLong(maxWordBytes))
		} else if len(s.window) > 0 {
			return
		}
	}
}

func (s *scanner) number() tokenKind {
	s.takeDigits()
	if s.peek(0) == '.' {
		s.take(1)
		s.takeDigits()
	}
	if s.peek(0)|0x20 == 'e' {
		if sign := s.peek(1); isDigit(sign) || ((sign == '+' || sign == '-') && isDigit(s.peek(2))) {
			s.take(2)
			s.takeDigits()
		}
	}
	if length := len(s.value); isWordByte(s.peek(0)) {
		s.takeWord(maxWordBytes)
		if len(s.value) > length {
			return word
		}
	}
	return number
}

// decodeDigits turns the token's digits, in base 'x' or 'b', into bytes.
func (s *scanner) decodeDigits(base byte) tokenKind {
	if base == 'b' {
		if len(s.value) > maxWordBytes || len(bytes.Trim(s.value, "01")) > 0 {
			return s.fail(pgerr.New(pgerr.SyntaxError, "invalid bit literal"))
		}
		bits, _ := new(big.Int).SetString("0"+string(s.value), 2)
		s.value = bits.FillBytes(s.value[:(len(s.value)+7)/8])
		return rawBytes
	}
	if len(s.value)%2 == 1 {
		s.value = append([]byte{'0'}, s.value...)
	}
	n, err := hex.Decode(s.value, s.value)
	if err != nil {
		return s.fail(pgerr.New(pgerr.SyntaxError, "invalid hexadecimal literal"))
	}
	s.value = s.value[:n]
	return rawBytes
}

func (s *scanner) quoted(kind tokenKind, escapes bool) tokenKind {
	quote, start := s.window[0], s.line
	for s.window = s.window[1:]; s.has(1); {
		n := 0
		for _, b := range s.window {
			if b == quote || b == '\\' || b <= '\n' {
				break
			}
			n++
		}
		s.take(n)
		if len(s.value) > maxValueBytes {
			s.line = start
			return s.fail(pgerr.New(pgerr.ProgramLimitExceeded, "a value is longer than 1 GB"))
		}
		if len(s.window) == 0 {
			continue
		}
		switch b := s.window[0]; {
		case b == quote:
			s.window = s.window[1:]
			if s.peek(0) != quote {
				return kind
			}
		case b == '\\' && escapes && s.has(2):
			s.value, s.window = appendUnescaped(s.value, s.window[1]), s.window[2:]
			continue
		case b == '\n':
			s.line++
		case b == 0 && escapes && s.at(string(make([]byte, zeroRun))):
			return s.fail(damaged(0))
		}
		s.take(1)
	}
	s.line = start
	return s.fail(cutShort("inside quotes that open on this line"))
}

func appendUnescaped(dst []byte, b byte) []byte {
	switch b {
	case '0':
		b = 0
	case 'b':
		b = '\b'
	case 'n':
		b = '\n'
	case 'r':
		b = '\r'
	case 't':
		b = '\t'
	case 'Z':
		b = 0x1a
	case '%', '_':
		// These keep their backslash, for LIKE.
		dst = append(dst, '\\')
	}
	return append(dst, b)
}
