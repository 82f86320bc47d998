package token

import (
	"strings"

	"qserver/internal/types/lexeme"
)

// address reads on from a token's first letters or digits, and returns the longest host, URL or e-mail address. A host
// ends in a dot and two or more letters, which may be followed by a port.
func (s *scanner) address(i int) (m match) {
	for {
		i = s.skip(i, isASCIIAlnum)
		separator := s.at(i)
		if separator == '@' {
			return s.email(i+1).or(m.kind, m.end)
		}
		if (separator != '.' && separator != '-' && separator != '_') || !isASCIIAlnum(s.at(i+1)) {
			return m
		}
		label := i + 1
		if i = s.skip(label, isASCIILetter); separator != '.' || i-label < 2 || isDigit(s.at(i)) {
			continue
		}
		if m = (match{Host, i}); s.at(i) == ':' && isDigit(s.at(i+1)) {
			return s.url(s.skip(i+1, isDigit))
		}
		if s.at(i) == '/' {
			return s.url(i)
		}
	}
}

// url returns the host that ends at i, with its path if it has one and is not that of an e-mail address.
func (s *scanner) url(i int) match {
	isInURL := func(r rune) bool { return r > ' ' && r < 0x7F && !strings.ContainsRune("\"<>\\^`{|}", r) }
	if s.addresses == 0 && s.at(i) == '/' && isInURL(s.at(i+1)) {
		return match{URL, s.skip(i, isInURL)}
	}
	return match{Host, i}
}

// email reads what follows an @, which must be a host and nothing longer.
func (s *scanner) email(i int) match {
	const mostNested = 100
	if s.addresses == mostNested || !isASCIIAlnum(s.at(i)) {
		return match{}
	}
	s.addresses++
	m := s.token(i)
	if s.addresses--; m.kind != Host {
		return match{}
	}
	return match{Email, m.end}
}

// pathState says what the last characters of a path were.
type pathState uint8

const (
	notPath pathState = iota
	inName
	afterNameDot
	afterSlash
	afterTilde
	// afterFirstDot is at the start of a token, and afterSlashDot after "/.".
	afterFirstDot
	afterSlashDot
	afterTwoDots
)

// path returns the longest file name that goes on from a state.
func (s *scanner) path(i int, state pathState) (m match) {
	for ; state != notPath; i++ {
		c := s.at(i)
		if state == inName || (state == afterTwoDots && (c == end || c == '/' || lexeme.IsSpace(c))) {
			m = match{File, i}
		}
		state = state.next(c)
	}
	return m
}

func (state pathState) next(c rune) pathState {
	switch {
	case (isASCIIAlnum(c) || c == '_') && state != afterFirstDot && state != afterTwoDots, c == '-' && state == inName:
		return inName
	case c == '/' && state != afterSlash && state != afterNameDot:
		return afterSlash
	case c == '~' && state == afterSlash:
		return afterTilde
	case c == '.' && state == inName:
		return afterNameDot
	case c == '.' && state == afterSlash:
		return afterSlashDot
	case c == '.' && (state == afterFirstDot || state == afterSlashDot):
		return afterTwoDots
	}
	return notPath
}
