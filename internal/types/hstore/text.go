package hstore

import (
	"strings"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// Parse reads the text format: key => value, with commas between the pairs.
func Parse(text string) (Map, error) {
	p := parser{text: text}
	var pairs []Pair
	for p.skipSpaces() {
		pair, err := p.pair()
		if err != nil {
			return "", err
		}
		pairs = append(pairs, pair)
		if p.skipSpaces() && !p.take(',') {
			return "", p.unexpected()
		}
	}
	return Of(pairs), nil
}

type parser struct {
	text string
	at   int
}

func isSpace(b byte) bool { return b == ' ' || ('\t' <= b && b <= '\r') }

// skipSpaces reports whether any text is left.
func (p *parser) skipSpaces() bool {
	for p.at < len(p.text) && isSpace(p.text[p.at]) {
		p.at++
	}
	return p.at < len(p.text)
}

func (p *parser) take(b byte) bool {
	if p.at == len(p.text) || p.text[p.at] != b {
		return false
	}
	p.at++
	return true
}

func (p *parser) unexpected() error {
	if p.at == len(p.text) {
		return pgerr.New(pgerr.SyntaxError, "syntax error in hstore: unexpected end of string")
	}
	_, size := utf8.DecodeRuneInString(p.text[p.at:])
	return pgerr.New(pgerr.SyntaxError,
		`syntax error in hstore, near "%s" at position %d`, p.text[p.at:p.at+size], p.at)
}

func (p *parser) pair() (pair Pair, err error) {
	if p.text[p.at] == '=' {
		return pair, p.unexpected()
	}
	if pair.Key, _, err = p.word('='); err != nil {
		return pair, err
	}
	if !p.skipSpaces() || !p.take('=') || !p.take('>') || !p.skipSpaces() {
		return pair, p.unexpected()
	}
	value, isQuoted, err := p.word(',')
	pair.Value, pair.IsNull = value, !isQuoted && len(value) == len("null") && strings.EqualFold(value, "null")
	return pair, err
}

// word reads a key or a value. Without quotes it ends at a space, or at a delimiter that is not its first byte.
func (p *parser) word(delimiter byte) (word string, isQuoted bool, err error) {
	isQuoted = p.take('"')
	first := p.at
	// unescaped has what comes before start, if there was a backslash.
	var unescaped []byte
	start := first
	for ; p.at < len(p.text); p.at++ {
		b := p.text[p.at]
		if isQuoted && b == '"' || !isQuoted && p.at > first && (b == delimiter || isSpace(b)) {
			break
		}
		if b == '\\' {
			unescaped = append(unescaped, p.text[start:p.at]...)
			if p.at++; p.at == len(p.text) {
				return "", false, p.unexpected()
			}
			start = p.at
		}
	}
	if word = p.text[start:p.at]; len(unescaped) > 0 {
		word = string(unescaped) + word
	}
	if isQuoted && !p.take('"') {
		return "", false, p.unexpected()
	}
	return word, isQuoted, nil
}

// AppendText appends the text format, which quotes every string.
func (m Map) AppendText(dst []byte) []byte {
	for i := range m.Len() {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		pair := m.At(i)
		if dst = append(appendQuoted(dst, pair.Key), "=>"...); pair.IsNull {
			dst = append(dst, "NULL"...)
		} else {
			dst = appendQuoted(dst, pair.Value)
		}
	}
	return dst
}

func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for i := range len(s) {
		if s[i] == '"' || s[i] == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, s[i])
	}
	return append(dst, '"')
}
