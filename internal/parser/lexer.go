package parser

import "strings"

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenWord
	tokenQuotedName
	tokenString
	// tokenNumber includes any letters that follow the digits, as in 1h30m.
	tokenNumber
	tokenParameter
	// tokenOperator is a whole run of operator characters, or "::".
	tokenOperator
	tokenPunctuation
)

// token is a piece of the text, from byte start up to end.
type token struct {
	// key is what the token is matched by: a word in lower case, or the text of
	// an operator or punctuation. It is empty for a word after a dot, which
	// is never a keyword.
	key        string
	start, end int32
	// partner is the index of the matching parenthesis, or -1.
	partner int32
	kind    tokenKind
}

// lexer finds the same token boundaries as PostgreSQL's scanner does in valid
// text. It reports no faults: the grammar does, in PostgreSQL's words.
type lexer struct {
	text     string
	offset   int
	afterDot bool
}

func (l *lexer) next() token {
	l.skipBlanks()
	start := l.offset
	t := token{kind: l.scan(), start: int32(start), partner: -1}
	t.end = int32(l.offset)
	switch {
	case t.kind == tokenWord && !l.afterDot:
		t.key = lowerASCII(l.text[start:l.offset])
	case t.kind == tokenOperator || t.kind == tokenPunctuation:
		t.key = l.text[start:l.offset]
	}
	l.afterDot = t.key == "."
	return t
}

// peek returns the byte that is ahead by so many, or 0 past the end.
func (l *lexer) peek(ahead int) byte {
	if l.offset+ahead >= len(l.text) {
		return 0
	}
	return l.text[l.offset+ahead]
}

func (l *lexer) sees(prefix string) bool { return strings.HasPrefix(l.text[l.offset:], prefix) }

func (l *lexer) skipWhile(accept func(byte) bool) {
	for l.offset < len(l.text) && accept(l.text[l.offset]) {
		l.offset++
	}
}

func (l *lexer) skipBlanks() {
	for {
		l.skipSpaceAndLineComments()
		if !l.sees("/*") || !l.skipBlockComment() {
			return
		}
	}
}

func (l *lexer) skipSpaceAndLineComments() {
	for l.skipWhile(isSpace); l.sees("--"); l.skipWhile(isSpace) {
		l.skipWhile(func(c byte) bool { return c != '\n' && c != '\r' })
	}
}

// skipBlockComment does not move if the comment never ends.
func (l *lexer) skipBlockComment() bool {
	start := l.offset
	for depth := 0; l.offset < len(l.text); {
		switch {
		case l.sees("/*"):
			depth++
			l.offset += 2
		case l.sees("*/"):
			l.offset += 2
			depth--
			if depth == 0 {
				return true
			}
		default:
			l.offset++
		}
	}
	l.offset = start
	return false
}

func (l *lexer) scan() tokenKind {
	switch c := l.peek(0); {
	case l.offset == len(l.text):
		return tokenEnd
	case c == '\'':
		return l.scanString(false)
	case c == '"':
		l.skipQuoted('"', false)
		return tokenQuotedName
	case c == '$':
		return l.scanDollar()
	case isDigit(c) || (c == '.' && isDigit(l.peek(1))):
		return l.scanNumber()
	case isWordStart(c):
		return l.scanWord()
	case l.sees("/*"):
		// An unterminated comment is a token, so that it is not taken for blank text.
		l.offset = len(l.text)
		return tokenString
	case l.sees("::"):
		l.offset += 2
		return tokenOperator
	case isOperator(c):
		for isOperator(l.peek(0)) && !l.sees("--") && !l.sees("/*") {
			l.offset++
		}
		return tokenOperator
	}
	l.offset++
	return tokenPunctuation
}

func (l *lexer) scanWord() tokenKind {
	switch letter := l.peek(0) | 0x20; {
	case l.peek(1) == '\'' && strings.IndexByte("ebxn", letter) >= 0:
		l.offset++
		return l.scanString(letter == 'e')
	case letter == 'u' && l.peek(1) == '&' && l.peek(2) == '\'':
		l.offset += 2
		return l.scanString(false)
	}
	l.skipWhile(isWordPart)
	return tokenWord
}

// scanString takes in the further pieces of a string that goes on in a new line.
func (l *lexer) scanString(backslashEscapes bool) tokenKind {
	for {
		l.skipQuoted('\'', backslashEscapes)
		end := l.offset
		l.skipSpaceAndLineComments()
		if l.peek(0) != '\'' || !strings.ContainsAny(l.text[end:l.offset], "\n\r") {
			l.offset = end
			return tokenString
		}
	}
}

func (l *lexer) skipQuoted(quote byte, backslashEscapes bool) {
	for l.offset++; l.offset < len(l.text); l.offset++ {
		switch c := l.text[l.offset]; {
		case c == '\\' && backslashEscapes, c == quote && l.peek(1) == quote:
			l.offset++
		case c == quote:
			l.offset++
			return
		}
	}
	l.offset = len(l.text)
}

// scanDollar scans a parameter or a dollar-quoted string.
func (l *lexer) scanDollar() tokenKind {
	start := l.offset
	l.offset++
	if isDigit(l.peek(0)) {
		l.skipWhile(isDigit)
		return tokenParameter
	}
	l.skipWhile(func(c byte) bool { return isWordStart(c) || isDigit(c) })
	if l.peek(0) != '$' {
		l.offset = start + 1
		return tokenPunctuation
	}
	l.offset++
	_, rest, _ := strings.Cut(l.text[l.offset:], l.text[start:l.offset])
	l.offset = len(l.text) - len(rest)
	return tokenString
}

func (l *lexer) scanNumber() tokenKind {
	digits := func(c byte) bool { return isDigit(c) || c == '_' }
	l.skipWhile(digits)
	if l.peek(0) == '.' {
		l.offset++
		l.skipWhile(digits)
	}
	if l.peek(0)|0x20 == 'e' && (l.peek(1) == '+' || l.peek(1) == '-') && isDigit(l.peek(2)) {
		l.offset += 2
		l.skipWhile(digits)
	}
	if isWordStart(l.peek(0)) {
		l.skipWhile(isWordPart)
	}
	return tokenNumber
}

func isSpace(c byte) bool     { return c == ' ' || (c >= '\t' && c <= '\r') }
func isDigit(c byte) bool     { return c >= '0' && c <= '9' }
func isWordStart(c byte) bool { return (c|0x20 >= 'a' && c|0x20 <= 'z') || c == '_' || c >= 0x80 }
func isWordPart(c byte) bool  { return isWordStart(c) || isDigit(c) || c == '$' }
func isOperator(c byte) bool  { return strings.IndexByte("+-*/<>=~!@#%^&|`?", c) >= 0 }

// lowerASCII folds a name as PostgreSQL does: other letters keep their case.
func lowerASCII(word string) string { return strings.Map(FoldLetter, word) }
