package tuple

import (
	"strings"

	"qserver/internal/types/jsontext"
)

// maxDepth is how deeply a document may nest, itself included.
const maxDepth = 1000

// spoiled stands in place of an offset once a fault is found.
const spoiled = -1

type wantedMember struct {
	key    string
	isNull bool
	// value is as the document has it, or empty. isPlain says that it needs no more than its quotes taken off.
	value   string
	isPlain bool
}

// scanner checks JSON that may also have single quotes, and control characters
// in its strings. Its methods take the offset of a part, and return that of its end.
type scanner struct {
	text   string
	wanted []wantedMember
	// buffer holds a key or value that had to be rewritten.
	buffer []byte
	// closers has the bracket that ends each open object or array.
	closers [maxDepth + 1]byte
}

// token returns the first byte from an offset on that is not white space, with its offset, or 0 at the end.
func token(text string, i int) (byte, int) {
	for ; uint(i) < uint(len(text)); i++ {
		if c := text[i]; c > ' ' || (c != ' ' && c != '\n' && c != '\t' && c != '\r') {
			return c, i
		}
	}
	return 0, i
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// document reports whether the text starts with a sound object, and finds the wanted members.
// It is one loop, which takes a key or a value each time round: calls would take as long as the work.
func (s *scanner) document() bool {
	var (
		text           = s.text
		c, i           = token(text, 0)
		depth, start   int
		atKey, isNamed bool
		key            string
	)
	if c != '{' {
		return false
	}
	for {
		from, isPlain := i, false
		if depth == 1 {
			start = i
		}
		switch {
		case isQuote(c):
			if i = jsontext.SkipPlain(text, i+1, c); i < len(text) && text[i] == c {
				i, isPlain = i+1, true
			} else {
				i, isPlain = s.string(from)
			}
		case atKey:
			return false
		case c == '{' || c == '[':
			if depth++; depth > maxDepth {
				return false
			}
			s.closers[depth], atKey = c+('}'-'{'), c == '{'
			if c, i = token(text, i+1); c != s.closers[depth] {
				continue
			}
			if depth, i, atKey = depth-1, i+1, false; depth == 0 {
				return true
			}
		default:
			i = s.scalar(i, c)
		}
		if i == spoiled {
			return false
		}
		if atKey {
			if depth == 1 {
				if key, isNamed = text[from+1:i-1], true; !isPlain {
					unescaped := s.unescape(key)
					key, isNamed = unescaped.Bytes, !unescaped.Null
				}
			}
			if c, i = token(text, i); c != ':' {
				return false
			}
			c, i = token(text, i+1)
			atKey = false
			continue
		}
		for {
			if depth == 1 && isNamed && text[start] != 'n' {
				s.found(key, text[start:i], isPlain)
			}
			if c, i = token(text, i); c != s.closers[depth] {
				break
			}
			if depth, i, isPlain = depth-1, i+1, false; depth == 0 {
				return true
			}
		}
		if c != ',' {
			return false
		}
		c, i = token(text, i+1)
		atKey = s.closers[depth] == '}'
	}
}

func (s *scanner) found(key, value string, isPlain bool) {
	for i := range s.wanted {
		if w := &s.wanted[i]; len(w.key) == len(key) && w.key == key && !w.isNull {
			w.value, w.isPlain = value, isPlain
		}
	}
}

// scalar takes a number or a word that starts with the byte c.
func (s *scanner) scalar(i int, c byte) int {
	switch c {
	case 't':
		return s.word(i, "true")
	case 'f':
		return s.word(i, "false")
	case 'n':
		return s.word(i, "null")
	}
	if end, valid := jsontext.ScanNumber(s.text, i); valid {
		return end
	}
	return spoiled
}

func (s *scanner) word(i int, word string) int {
	if !strings.HasPrefix(s.text[i:], word) {
		return spoiled
	}
	return i + len(word)
}

// string also reports whether the string is free of escapes.
func (s *scanner) string(i int) (end int, isPlain bool) {
	quote := s.text[i]
	for isPlain = true; ; {
		switch i = jsontext.SkipPlain(s.text, i+1, quote); {
		case i == len(s.text):
			return spoiled, false
		case s.text[i] == quote:
			return i + 1, isPlain
		case s.text[i] == '\\':
			_, size := escape(s.text[i:])
			if size == 0 {
				return spoiled, false
			}
			i, isPlain = i+size-1, false
		}
	}
}

// escape reads the escape at the start of text as a UTF-16 code unit. Its size is 0 if it is not one.
func escape(text string) (unit rune, size int) {
	if len(text) < 2 {
		return 0, 0
	}
	if text[1] == '\'' {
		return '\'', 2
	}
	if c, known := jsontext.Unescape(text[1]); known {
		return rune(c), 2
	}
	if unit, valid := jsontext.CodeUnit(text[2:]); valid && text[1] == 'u' {
		return unit, len(`\u0000`)
	}
	return 0, 0
}
