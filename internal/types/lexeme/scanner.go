package lexeme

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// scanner reads the parts that the text forms of both types have.
type scanner struct {
	text, typeName string
	at             int
}

func (s *scanner) atEnd() bool { return s.at == len(s.text) }

// peek returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	if s.atEnd() {
		return 0
	}
	return s.text[s.at]
}

func (s *scanner) accept(c byte) bool {
	found := !s.atEnd() && s.text[s.at] == c
	if found {
		s.at++
	}
	return found
}

// IsSpace is the C library's iswspace, which leaves out the spaces that do not break.
func IsSpace(r rune) bool {
	return unicode.IsSpace(r) && r != '\u0085' && r != '\u00a0' && r != '\u2007' && r != '\u202f'
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (s *scanner) atSpace() bool {
	r, _ := utf8.DecodeRuneInString(s.text[s.at:])
	return IsSpace(r)
}

func (s *scanner) skipSpace() { s.at = len(s.text) - len(strings.TrimLeftFunc(s.text[s.at:], IsSpace)) }

func (s *scanner) syntaxError() error {
	return pgerr.New(pgerr.SyntaxError, `syntax error in %s: "%s"`, s.typeName, s.text)
}

// number reads digits, and gives limit for any greater number.
func (s *scanner) number(limit int) (n int, ok bool) {
	for ; isDigit(s.peek()); s.at++ {
		n, ok = min(10*n+int(s.peek()-'0'), limit), true
	}
	return n, ok
}

// word reads a lexeme, in quotes or not. Without them it ends at a space or, after its first character, at a delimiter.
func (s *scanner) word(delimiters string) (string, error) {
	var word []byte
	isQuoted := s.accept('\'')
	for {
		switch {
		case isQuoted && s.atEnd():
			return "", s.syntaxError()
		case s.accept('\\'):
			if s.atEnd() {
				return "", pgerr.New(pgerr.SyntaxError, `there is no escaped character: "%s"`, s.text)
			}
		case isQuoted && s.accept('\'') && s.peek() != '\'',
			!isQuoted && (s.atEnd() || s.atSpace() || (word != nil && strings.IndexByte(delimiters, s.peek()) >= 0)):
			if word == nil {
				return "", s.syntaxError()
			}
			return string(word), nil
		}
		word = append(word, s.text[s.at])
		s.at++
	}
}

func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '\'')
	for i := range len(text) {
		if text[i] == '\'' || text[i] == '\\' {
			dst = append(dst, text[i])
		}
		dst = append(dst, text[i])
	}
	return append(dst, '\'')
}

// message reads a binary form. After a failure it gives zeros.
type message struct {
	rest string
	err  error
}

func (m *message) fail(complaint string) {
	if m.err == nil {
		m.rest, m.err = "", pgerr.New(pgerr.InvalidBinaryRepresentation, "%s", complaint)
	}
}

func (m *message) runOut() {
	if m.err == nil {
		m.rest, m.err = "", pgerr.New(pgerr.ProtocolViolation, "insufficient data left in message")
	}
}

func (m *message) number(bytes int) (n int) {
	if len(m.rest) < bytes {
		m.runOut()
		return 0
	}
	for i := range bytes {
		n = n<<8 | int(m.rest[i])
	}
	m.rest = m.rest[bytes:]
	return n
}

// text reads a lexeme, which ends in a zero byte.
func (m *message) text() string {
	text, rest, found := strings.Cut(m.rest, "\x00")
	switch m.rest = rest; {
	case !found:
		m.runOut()
	case text == "" || len(text) > MaxBytes || !utf8.ValidString(text):
		m.fail("invalid lexeme")
	}
	return text
}

func (m *message) end() error {
	if m.rest != "" {
		m.fail("incorrect binary data format")
	}
	return m.err
}
