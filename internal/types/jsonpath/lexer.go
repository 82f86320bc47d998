package jsonpath

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"qserver/internal/pgerr"
	"qserver/internal/types/jsontext"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	markToken
	wordToken
	stringToken
	variableToken
	integerToken
	fractionToken
)

type token struct {
	kind tokenKind
	// text is without quotes and escapes. near is what an error quotes, and is empty at the end.
	text, near string
}

const (
	blanks   = " \t\n\r\f"
	wordEnds = `?%$.[]{}()|&!=<>@#,*:-+/\"` + blanks
)

const (
	digitsPattern  = `\d(?:_?\d)*`
	integerPattern = `(?:0|[1-9](?:_?\d)*)`
	decimalPattern = `(?:` + integerPattern + `\.(?:` + digitsPattern +
		`)?|\.` + digitsPattern + `|` + integerPattern + `)`
)

var (
	markSyntax    = regexp.MustCompile(`^(?:&&|\|\||\*\*|<=|>=|==|<>|!=|.)`)
	basedSyntax   = regexp.MustCompile(`^0(?:[xX][[:xdigit:]](?:_?[[:xdigit:]])*|[oO][0-7](?:_?[0-7])*|[bB][01](?:_?[01])*)`)
	decimalSyntax = regexp.MustCompile(`^` + decimalPattern + `(?:[eE](?:[-+]?` + digitsPattern + `|[-+]))?`)
	// The escapes match as far as they are right, and their groups are empty unless they are whole.
	unicodeSyntax = regexp.MustCompile(`^\\u(?:([[:xdigit:]]{4})|\{([[:xdigit:]]{1,6})\}|\{[[:xdigit:]]{0,6}|[[:xdigit:]]*)`)
	hexSyntax     = regexp.MustCompile(`^\\x(?:([[:xdigit:]]{2})|[[:xdigit:]]?)`)
)

func syntaxError(problem, near string) error {
	if near == "" {
		return pgerr.New(pgerr.SyntaxError, "%s at end of jsonpath input", problem)
	}
	return pgerr.New(pgerr.SyntaxError, `%s at or near "%s" of jsonpath input`, problem, near)
}

func malformed(code pgerr.Code, detail string, args ...any) error {
	return pgerr.New(code, "invalid input syntax for type jsonpath").WithDetail(detail, args...)
}

// lexer holds the text that is yet to be read.
type lexer struct{ rest string }

func (l *lexer) cut(size int) (text string) {
	text, l.rest = l.rest[:size], l.rest[size:]
	return text
}

func wordLength(text string) int {
	if end := strings.IndexAny(text, wordEnds); end >= 0 {
		return end
	}
	return len(text)
}

func (l *lexer) next() (token, error) {
	for l.rest = strings.TrimLeft(l.rest, blanks); strings.HasPrefix(l.rest, "/*"); {
		_, after, closed := strings.Cut(l.rest[2:], "*/")
		if !closed {
			return token{}, syntaxError("unexpected end of comment", "")
		}
		l.rest = strings.TrimLeft(after, blanks)
	}
	switch {
	case l.rest == "":
		return token{}, nil
	case l.rest[0] == '"':
		return l.quoted(stringToken, 1)
	case strings.HasPrefix(l.rest, `$"`):
		return l.quoted(variableToken, 2)
	case l.rest[0] == '$' && wordLength(l.rest[1:]) > 0:
		written := l.cut(1 + wordLength(l.rest[1:]))
		return token{variableToken, written[1:], written}, nil
	}
	if number, err := l.number(); number.kind != endToken || err != nil {
		return number, err
	}
	if l.rest[0] == '\\' || wordLength(l.rest) > 0 {
		return l.word()
	}
	mark := l.cut(len(markSyntax.FindString(l.rest)))
	return token{markToken, mark, mark}, nil
}

// number reads nothing if there is no number, or if what starts as one is a longer word.
func (l *lexer) number() (token, error) {
	kind, text := integerToken, basedSyntax.FindString(l.rest)
	length := len(text)
	if text == "" {
		text = decimalSyntax.FindString(l.rest)
		if strings.ContainsAny(text, ".eE") {
			kind = fractionToken
		}
		length = len(text) + min(1, wordLength(l.rest[len(text):]))
	}
	switch {
	case text == "" || wordLength(l.rest) > length:
		return token{}, nil
	case strings.HasSuffix(text, "+") || strings.HasSuffix(text, "-"):
		return token{}, syntaxError("invalid numeric literal", text)
	case length > len(text):
		_, size := utf8.DecodeRuneInString(l.rest[len(text):])
		return token{}, syntaxError("trailing junk after numeric literal", l.rest[:len(text)+size])
	}
	return token{kind, l.cut(length), text}, nil
}

func (l *lexer) word() (token, error) {
	text, err := l.unescapeUpTo(wordEnds)
	// PostgreSQL's errors quote the white space that ended a word.
	return token{wordToken, text, l.rest[:len(l.rest)-len(strings.TrimLeft(l.rest, blanks))]}, err
}

func (l *lexer) quoted(kind tokenKind, opening int) (token, error) {
	l.cut(opening)
	text, err := l.unescapeUpTo(`"\`)
	switch {
	case err != nil:
		return token{}, err
	case l.rest == "":
		return token{}, syntaxError("unterminated quoted string", "")
	}
	return token{kind, text, l.cut(1)}, nil
}

// unescapeUpTo reads up to the first of some marks other than the backslash, which is among them.
func (l *lexer) unescapeUpTo(marks string) (string, error) {
	var text []byte
	for {
		end := strings.IndexAny(l.rest, marks)
		if end < 0 {
			end = len(l.rest)
		}
		text = append(text, l.cut(end)...)
		if !strings.HasPrefix(l.rest, `\`) {
			return string(text), nil
		}
		r, err := l.escape()
		if err != nil {
			return "", err
		}
		text = utf8.AppendRune(text, r)
	}
}

func (l *lexer) escape() (rune, error) {
	letter, size := utf8.DecodeRuneInString(l.rest[1:])
	switch {
	case size == 0 || letter == '\n':
		return 0, syntaxError("unexpected end after backslash", `\`)
	case letter == 'x':
		return l.codePoint(hexSyntax, "invalid hexadecimal character sequence")
	case letter == 'u':
		return l.unicodeEscape()
	}
	written := l.cut(1 + size)
	if c, known := jsontext.Unescape(written[1]); known {
		return rune(c), nil
	}
	if letter == 'v' {
		return '\v', nil
	}
	return letter, nil
}

func (l *lexer) codePoint(syntax *regexp.Regexp, problem string) (rune, error) {
	match := syntax.FindStringSubmatch(l.rest)
	code, err := strconv.ParseUint(strings.Join(match[1:], ""), 16, 32)
	switch written := l.cut(len(match[0])); {
	case err != nil:
		return 0, syntaxError(problem, written)
	case code == 0:
		return 0, jsontext.ErrZeroEscape
	case code > utf8.MaxRune:
		return 0, pgerr.New(pgerr.SyntaxError, "invalid Unicode code point")
	}
	return rune(code), nil
}

func (l *lexer) unicodeEscape() (rune, error) {
	const problem = "invalid Unicode escape sequence"
	high, err := l.codePoint(unicodeSyntax, problem)
	if err != nil || !utf16.IsSurrogate(high) {
		return high, err
	}
	var low rune
	if strings.HasPrefix(l.rest, `\u`) {
		if low, err = l.codePoint(unicodeSyntax, problem); err != nil {
			return 0, err
		}
	}
	r, fault := jsontext.JoinSurrogates(high, low)
	if fault != "" {
		return 0, malformed(pgerr.InvalidTextRepresentation, "%s", fault)
	}
	return r, nil
}
