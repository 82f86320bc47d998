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
	// value is as the document has it, or empty.
	value string
}

// scanner checks JSON that may also have single quotes, and control characters
// in its strings. Its methods take the offset of a part, and return that of its end.
type scanner struct {
	text   string
	wanted []wantedMember
	// buffer holds a key or value that had to be rewritten.
	buffer []byte
}

// at returns the byte at an offset, or 0 past the end.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) skipSpace(i int) int { return jsontext.SkipSpace(s.text, i) }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// document reports whether the text starts with a sound object, and finds the wanted members.
func (s *scanner) document() bool {
	i := s.skipSpace(0)
	return s.at(i) == '{' && s.container(i, '}', 1) != spoiled
}

func (s *scanner) container(i int, closing byte, depth int) int {
	if depth > maxDepth {
		return spoiled
	}
	if i = s.skipSpace(i + 1); s.at(i) == closing {
		return i + 1
	}
	for {
		if closing == '}' {
			i = s.member(i, depth)
		} else {
			i = s.value(i, depth)
		}
		if i == spoiled {
			return spoiled
		}
		switch i = s.skipSpace(i); s.at(i) {
		case ',':
			i = s.skipSpace(i + 1)
		case closing:
			return i + 1
		default:
			return spoiled
		}
	}
}

func (s *scanner) member(keyStart, depth int) int {
	if !isQuote(s.at(keyStart)) {
		return spoiled
	}
	keyEnd, isPlain := s.string(keyStart)
	if keyEnd == spoiled {
		return spoiled
	}
	colon := s.skipSpace(keyEnd)
	if s.at(colon) != ':' {
		return spoiled
	}
	start := s.skipSpace(colon + 1)
	end := s.value(start, depth)
	if depth > 1 || end == spoiled || s.text[start] == 'n' {
		return end
	}
	key := s.text[keyStart+1 : keyEnd-1]
	if !isPlain {
		unescaped := s.unescape(key)
		if key = unescaped.Bytes; unescaped.Null {
			return end
		}
	}
	for i := range s.wanted {
		if w := &s.wanted[i]; w.key == key && !w.isNull {
			w.value = s.text[start:end]
		}
	}
	return end
}

func (s *scanner) value(i, depth int) int {
	switch s.at(i) {
	case '"', '\'':
		end, _ := s.string(i)
		return end
	case '{':
		return s.container(i, '}', depth+1)
	case '[':
		return s.container(i, ']', depth+1)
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
