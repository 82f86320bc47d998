package tuple

import (
	"strings"

	"qserver/internal/types"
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
	// source is the first member with the same key, which alone gets the value.
	source *wantedMember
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
	// lastKeys has the last document's keys in turn, which the next is likely to repeat.
	lastKeys [32]knownKey
	// wishes counts the times that the wanted keys were set.
	wishes int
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
// It is one loop, which takes a value each time round: calls would take as long as the work.
func (s *scanner) document() bool {
	var (
		text = s.text
		c, i = token(text, 0)
		// member is the wanted one whose value begins at start, or nil. keys counts those so far.
		member             *wantedMember
		depth, start, keys int
	)
	if c != '{' {
		return false
	}
	for {
		if s.closers[depth] == '}' {
			key := &s.lastKeys[keys%len(s.lastKeys)]
			keys++
			if key.isAt(text, i, s.wishes) {
				i += key.length
			} else if i = s.key(i, key); i == spoiled {
				return false
			}
			c, i = token(text, i)
			if depth == 1 {
				member, start = key.member, i
			}
		}
		isPlain := false
		switch {
		case isQuote(c):
			if end := jsontext.SkipPlain(text, i+1, c); end < len(text) && text[end] == c {
				i, isPlain = end+1, true
			} else {
				i, isPlain = s.string(i)
			}
		case c == '{' || c == '[':
			depth++
			if depth > maxDepth {
				return false
			}
			s.closers[depth] = c + ('}' - '{')
			c, i = token(text, i+1)
			if c != s.closers[depth] {
				continue
			}
			depth, i = depth-1, i+1
		default:
			i = s.scalar(i, c)
		}
		if i == spoiled {
			return false
		}
		for ; ; depth, i, isPlain = depth-1, i+1, false {
			if depth == 0 {
				return true
			}
			if depth == 1 && member != nil && text[start] != 'n' {
				member.value, member.isPlain = text[start:i], isPlain
			}
			c, i = token(text, i)
			if c != s.closers[depth] {
				break
			}
		}
		if c != ',' {
			return false
		}
		c, i = token(text, i+1)
	}
}

// knownKey is a key that was checked, as it was written, up to its colon.
type knownKey struct {
	text   [32]byte
	length int
	// member is the first that wants the key, or nil. wishes is the scanner's count when that was found.
	member *wantedMember
	wishes int
}

func (k *knownKey) isAt(text string, i, wishes int) bool {
	return k.length > 0 && k.wishes == wishes && i+k.length <= len(text) &&
		text[i:i+k.length] == string(k.text[:k.length])
}

// key takes a key and its colon, and notes them.
func (s *scanner) key(start int, known *knownKey) int {
	if start >= len(s.text) || !isQuote(s.text[start]) {
		return spoiled
	}
	end, isPlain := s.string(start)
	if end == spoiled {
		return spoiled
	}
	c, colon := token(s.text, end)
	if c != ':' {
		return spoiled
	}
	key := types.TextValue(s.text[start+1 : end-1])
	if !isPlain {
		key = s.unescape(key.Bytes)
	}
	known.length, known.member, known.wishes = 0, s.wanting(key), s.wishes
	if written := s.text[start : colon+1]; len(written) <= len(known.text) {
		known.length = copy(known.text[:], written)
	}
	return colon + 1
}

// wanting returns the first member that wants a key, or nil.
func (s *scanner) wanting(key types.Value) *wantedMember {
	for i := range s.wanted {
		if w := &s.wanted[i]; w.key == key.Bytes && !w.isNull && !key.Null {
			return w
		}
	}
	return nil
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
		i = jsontext.SkipPlain(s.text, i+1, quote)
		switch {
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
