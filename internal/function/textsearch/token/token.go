// Package token cuts text into the tokens of PostgreSQL's default text search parser.
//
// A token is the longest of the forms that can start where it does, such as a word, a number, a host or a path. A
// hyphenated word and a URL are each given whole, and then again in their parts.
package token

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// Kind is a token type, by its number in ts_token_type.
type Kind uint8

// The kinds. none is what an attempt at a form gives if it fails.
const (
	none Kind = iota
	ASCIIWord
	Word
	NumWord
	Email
	URL
	Host
	Scientific
	Version
	NumPart
	WordPart
	ASCIIPart
	Blank
	Tag
	Protocol
	NumCompound
	ASCIICompound
	WordCompound
	URLPath
	File
	Decimal
	Signed
	Unsigned
	Entity
)

// Names has the alias and the description of each kind.
var Names = [...]struct{ Alias, Description string }{
	ASCIIWord:     {"asciiword", "Word, all ASCII"},
	Word:          {"word", "Word, all letters"},
	NumWord:       {"numword", "Word, letters and digits"},
	Email:         {"email", "Email address"},
	URL:           {"url", "URL"},
	Host:          {"host", "Host"},
	Scientific:    {"sfloat", "Scientific notation"},
	Version:       {"version", "Version number"},
	NumPart:       {"hword_numpart", "Hyphenated word part, letters and digits"},
	WordPart:      {"hword_part", "Hyphenated word part, all letters"},
	ASCIIPart:     {"hword_asciipart", "Hyphenated word part, all ASCII"},
	Blank:         {"blank", "Space symbols"},
	Tag:           {"tag", "XML tag"},
	Protocol:      {"protocol", "Protocol head"},
	NumCompound:   {"numhword", "Hyphenated word, letters and digits"},
	ASCIICompound: {"asciihword", "Hyphenated word, all ASCII"},
	WordCompound:  {"hword", "Hyphenated word, all letters"},
	URLPath:       {"url_path", "URL path"},
	File:          {"file", "File or path name"},
	Decimal:       {"float", "Decimal notation"},
	Signed:        {"int", "Signed integer"},
	Unsigned:      {"uint", "Unsigned integer"},
	Entity:        {"entity", "XML entity"},
}

// HasParts reports whether the tokens that follow one of this kind repeat its text.
func (k Kind) HasParts() bool {
	return k == URL || k == NumCompound || k == ASCIICompound || k == WordCompound
}

// match is a token's kind and where it ends. Its zero value is a failure.
type match struct {
	kind Kind
	end  int
}

func (m match) found() bool { return m.kind != none }

// or returns the match, or another if it failed.
func (m match) or(kind Kind, end int) match {
	if m.found() {
		return m
	}
	return match{kind, end}
}

type scanner struct {
	text string
	// isHidden is set within <script> and <style>, where all but tags is blank.
	isHidden bool
	// addresses counts the e-mail addresses whose hosts are being read.
	addresses int
}

// All gives the kind and the text of each token.
func All(text string) iter.Seq2[Kind, string] {
	return func(yield func(Kind, string) bool) {
		s := scanner{text: text}
		for at, inCompound := 0, false; at < len(text); {
			var m match
			if inCompound {
				m = s.part(at)
			}
			if inCompound = m.found(); !inCompound {
				m = s.token(at)
			}
			if !yield(m.kind, text[at:m.end]) {
				return
			}
			switch {
			case m.kind == URL:
				path := s.skip(at, func(r rune) bool { return r != '/' })
				if !yield(Host, text[at:path]) || !yield(URLPath, text[path:m.end]) {
					return
				}
			case m.kind.HasParts():
				inCompound = true
				continue
			}
			at = m.end
		}
	}
}

// end is the character past the text.
const end rune = -1

func (s *scanner) at(i int) rune {
	switch {
	case i >= len(s.text):
		return end
	case s.text[i] < utf8.RuneSelf:
		return rune(s.text[i])
	}
	r, _ := utf8.DecodeRuneInString(s.text[i:])
	return r
}

// skip returns the end of the characters from i on that pass a test.
func (s *scanner) skip(i int, passes func(rune) bool) int {
	for i < len(s.text) {
		r, size := rune(s.text[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s.text[i:])
		}
		if !passes(r) {
			break
		}
		i += size
	}
	return i
}

func isASCIILetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isASCIIAlnum(r rune) bool { return isASCIILetter(r) || isDigit(r) }

// isLetter is the C library's iswalpha, to which other scripts' digits are letters.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIILetter(r)
	}
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Nd, unicode.Other_Alphabetic)
}

func isAlnum(r rune) bool { return isDigit(r) || isLetter(r) }

// isInWord also takes the marks and joiners that go with letters, which cannot start a word.
func isInWord(r rune) bool {
	return isLetter(r) || (r >= utf8.RuneSelf && unicode.In(r, unicode.M, unicode.Cf))
}

func isInNumWord(r rune) bool { return isDigit(r) || isInWord(r) }

// token reads the token that starts at i.
func (s *scanner) token(i int) (m match) {
	switch c := s.at(i); {
	case c == '<':
		m = s.tag(i)
	case s.isHidden:
	case isASCIILetter(c):
		return s.asciiWord(i)
	case isLetter(c):
		return s.word(i)
	case isDigit(c):
		return s.unsigned(i)
	case c == '-' || c == '+':
		m = s.signed(i + 1)
	case c == '&':
		m = s.entity(i + 1)
	case c == '~':
		m = s.path(i+1, afterTilde)
	case c == '/':
		m = s.path(i+1, afterSlash)
	case c == '.':
		m = s.path(i+1, afterFirstDot)
	}
	if m.found() {
		return m
	}
	_, size := utf8.DecodeRuneInString(s.text[i:])
	return match{Blank, s.skip(i+size, func(r rune) bool {
		return r != '<' && (s.isHidden || (!isAlnum(r) && r != '-' && r != '+' && r != '&' && r != '/'))
	})}
}
