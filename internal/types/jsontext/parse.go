// Package jsontext checks, reads and writes JSON text, by PostgreSQL's rules
// and with its errors.
//
// Text is checked once, by Parse, when it becomes a json value. After that a
// Value finds its parts by counting brackets, and builds nothing.
package jsontext

import (
	"strings"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// MaxDepth is how deeply arrays and objects may nest. It keeps all recursion over a document safe.
const MaxDepth = 10_000

// ErrTooDeep refuses a document that nests past MaxDepth.
var ErrTooDeep error = pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded").
	WithDetail("JSON may nest at most %d levels deep.", MaxDepth)

// Handler is told the parts of a document in order. The strings are good only until it returns.
type Handler interface {
	Open(kind Kind)
	Key(key string) error
	// Scalar gets a string unescaped, and any other value as written.
	Scalar(kind Kind, text string) error
	Close()
}

// Parse checks a document. If there is a handler, it also
// refuses the escapes that text cannot hold, such as \u0000.
func Parse(text string, handler Handler) error {
	p := parser{text: text, handler: handler}
	p.advance()
	if !p.value(0) {
		return p.err
	}
	if p.token != tokenEnd {
		p.expected("end of input")
	}
	return p.err
}

// A token is its punctuation mark, or one of these.
const (
	tokenEnd = iota
	tokenScalar
	tokenString
	tokenInvalid
)

// parser looks one token ahead. Its methods return false once err is set.
type parser struct {
	text    string
	handler Handler
	err     error

	token      byte
	start, end int
	// content is the current string token without its quotes and escapes.
	content   string
	unescaped []byte
}

func (p *parser) value(depth int) bool {
	switch p.token {
	case '[':
		return p.container(Array, ']', depth+1)
	case '{':
		return p.container(Object, '}', depth+1)
	case tokenString:
		return (p.handler == nil || p.check(p.handler.Scalar(String, p.content))) && p.advance()
	case tokenScalar:
		text := p.text[p.start:p.end]
		return (p.handler == nil || p.check(p.handler.Scalar(Value(text).Kind(), text))) && p.advance()
	}
	return p.expected("JSON value")
}

func (p *parser) container(kind Kind, closing byte, depth int) bool {
	if depth > MaxDepth {
		return p.check(ErrTooDeep)
	}
	if p.handler != nil {
		p.handler.Open(kind)
	}
	p.advance()
	for first := true; p.token != closing; first = false {
		switch {
		case first && kind == Object && p.token != tokenString:
			return p.expected(`string or "}"`)
		case first:
		case p.token != ',':
			return p.expected(`"," or "` + string(closing) + `"`)
		default:
			p.advance()
		}
		if (kind == Object && !p.key()) || !p.value(depth) {
			return false
		}
	}
	if p.handler != nil {
		p.handler.Close()
	}
	return p.advance()
}

func (p *parser) key() bool {
	if p.token != tokenString {
		return p.expected("string")
	}
	if p.handler != nil && !p.check(p.handler.Key(p.content)) {
		return false
	}
	p.advance()
	if p.token != ':' {
		return p.expected(`":"`)
	}
	return p.advance()
}

func (p *parser) advance() bool {
	p.start = SkipSpace(p.text, p.end)
	p.end = p.start
	if p.start == len(p.text) {
		p.token = tokenEnd
		return true
	}
	switch c := p.text[p.start]; c {
	case '[', ']', '{', '}', ',', ':':
		p.token, p.end = c, p.start+1
		return true
	case '"':
		return p.string()
	}
	valid := false
	if c := p.text[p.start]; c == '-' || isDigit(c) {
		p.end, valid = ScanNumber(p.text, p.start)
	}
	for ; p.end < len(p.text) && isWordByte(p.text[p.end]); p.end++ {
		valid = false
	}
	p.token, p.end = tokenScalar, max(p.end, p.start+1)
	word := p.text[p.start:p.end]
	return valid || word == "true" || word == "false" || word == "null" || p.invalidToken()
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || ('a' <= c|0x20 && c|0x20 <= 'z') || c == '_' || c >= utf8.RuneSelf
}

// SkipSpace returns the first offset from i on that does not hold white space.
func SkipSpace(text string, i int) int {
	for i < len(text) && text[i] <= ' ' && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

// ScanNumber returns the end of the number that starts at i, and whether it has all its parts.
func ScanNumber(text string, i int) (end int, valid bool) {
	if has(text, i, '-') {
		i++
	}
	end, valid = i+1, true
	if !has(text, i, '0') {
		end, valid = scanDigits(text, i, true)
	}
	if has(text, end, '.') {
		end, valid = scanDigits(text, end+1, valid)
	}
	if has(text, end, 'e') || has(text, end, 'E') {
		end++
		if has(text, end, '+') || has(text, end, '-') {
			end++
		}
		end, valid = scanDigits(text, end, valid)
	}
	return end, valid
}

func has(text string, i int, c byte) bool { return i < len(text) && text[i] == c }

// scanDigits returns the end of the digits at i. A number stays valid if there are any.
func scanDigits(text string, i int, valid bool) (end int, stillValid bool) {
	for end = i; end < len(text) && isDigit(text[end]); {
		end++
	}
	return end, valid && end > i
}

func (p *parser) check(err error) bool {
	if err != nil {
		p.token, p.err = tokenInvalid, err
	}
	return err == nil
}

func (p *parser) expected(what string) bool {
	switch p.token {
	case tokenInvalid:
		return false
	case tokenEnd:
		return p.fail("The input string ended unexpectedly.")
	}
	return p.fail(`Expected %s, but found "%s".`, what, p.text[p.start:p.end])
}

func (p *parser) invalidToken() bool { return p.fail(`Token "%s" is invalid.`, p.text[p.start:p.end]) }

func (p *parser) fail(detail string, args ...any) bool {
	return p.failWith(pgerr.New(pgerr.InvalidTextRepresentation, "invalid input syntax for type json").
		WithDetail(detail, args...))
}

// failWith adds the part of the line that leads up to the end of the token.
func (p *parser) failWith(err *pgerr.Error) bool {
	const shownBytes, ellipsis = 49, "..."
	lineStart := strings.LastIndexByte(p.text[:p.start], '\n') + 1
	from := max(lineStart, p.end-shownBytes)
	for from < p.end && !utf8.RuneStart(p.text[from]) {
		from++
	}
	shown := p.text[lineStart:p.end]
	if from-lineStart > len(ellipsis) {
		shown = ellipsis + p.text[from:p.end]
	}
	if p.end < len(p.text) && p.text[p.end] != '\n' && p.text[p.end] != '\r' {
		shown += ellipsis
	}
	return p.check(err.WithContext("JSON data, line %d: %s", 1+strings.Count(p.text[:p.start], "\n"), shown))
}
