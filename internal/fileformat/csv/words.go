package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func cutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func cutLetters(text string) (letters, rest string) {
	rest = strings.TrimLeftFunc(text, unicode.IsLetter)
	return text[:len(text)-len(rest)], rest
}

// isSpace takes in the no-break and zero-width spaces of web pages, and the mark of a file that was appended.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func isVisibleASCII(b byte) bool { return b > ' ' && b < utf8.RuneSelf }

func trim(text string) string {
	if text == "" || (isVisibleASCII(text[0]) && isVisibleASCII(text[len(text)-1])) {
		return text
	}
	return strings.TrimFunc(text, isSpace)
}

// vocabulary holds words in lower case.
type vocabulary[T any] map[string]T

const maxWordBytes = 24

// find looks a word up whatever its case, and allocates nothing.
func (v vocabulary[T]) find(word string) (value T, found bool) {
	if len(word) > maxWordBytes {
		return value, false
	}
	lower := make([]byte, 0, 2*maxWordBytes)
	for _, r := range word {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	value, found = v[string(lower)]
	return value, found
}

func (v vocabulary[T]) has(word string) bool {
	_, found := v.find(word)
	return found
}

// numbered gives the words of each list, which bars part, the list's position.
func numbered(lists ...string) vocabulary[int] {
	v := vocabulary[int]{}
	for position, list := range lists {
		for word := range strings.SplitSeq(list, "|") {
			v[word] = position
		}
	}
	return v
}

var (
	// nullWords are how programs and people mark a missing value. In a text column they are text.
	nullWords = numbered(`na|n/a|n.a.|nd|n/d|n.d.|<na>|nat|null|(null)|nil|none|\n|-|--|---|–|—|?|.|` +
		`0000-00-00|0000-00-00 00:00:00|#n/a|#na|#nv|#div/0!|#value!|#ref!|#name?|#num!|#null!`)
	booleanWords = numbered("false|f|falsch|faux|falso", "true|t|wahr|vrai|verdadero")
	// nonFiniteWords may be among numbers or dates, and alone make a column of neither.
	nonFiniteWords = numbered("nan|inf|+inf|-inf|infinity|+infinity|-infinity")
	totalWords     = numbered("total|totals|grand total|sum|summe|gesamt|gesamtergebnis|totale|totaal|total général|total general")
)
