package token

import (
	"strings"

	"qserver/internal/types/lexeme"
)

func startsName(r rune) bool { return isASCIILetter(r) || r == ':' || r == '_' }

func isInName(r rune) bool { return isAlnum(r) || r == ':' || r == '_' || r == '.' || r == '-' }

// entity reads what follows an ampersand.
func (s *scanner) entity(start int) match {
	passes := isInName
	switch {
	case s.at(start) == '#' && s.at(start+1)|0x20 == 'x':
		start, passes = start+2, func(r rune) bool { return isDigit(r) || (r|0x20 >= 'a' && r|0x20 <= 'f') }
	case s.at(start) == '#':
		start, passes = start+1, isDigit
	case !startsName(s.at(start)):
		return match{}
	}
	if i := s.skip(start, passes); i > start && s.at(i) == ';' {
		return match{Entity, i + 1}
	}
	return match{}
}

// tag reads an element's tag, a comment or a declaration.
func (s *scanner) tag(start int) match {
	rest, name := s.text[start+1:], start+1
	switch {
	case strings.HasPrefix(rest, "!--"):
		if length := strings.Index(rest[3:], "-->"); length >= 0 {
			return match{Tag, start + len("<!--") + length + len("-->")}
		}
		return match{}
	case strings.HasPrefix(rest, "!D"), strings.HasPrefix(rest, "!d"), strings.HasPrefix(rest, "?x"):
		return s.attributes(start + 3)
	case s.at(name) == '/' && isASCIILetter(s.at(name+1)):
		name++
	case !startsName(s.at(name)):
		return match{}
	}
	i := s.skip(name, isInName)
	switch c := s.at(i); {
	case c == '/' && s.at(i+1) == '>':
		return match{Tag, i + 2}
	case c != '>' && !lexeme.IsSpace(c):
		return match{}
	}
	if element := s.text[name:i]; strings.EqualFold(element, "script") || strings.EqualFold(element, "style") {
		s.isHidden = name == start+1
	}
	return s.attributes(i)
}

// attributes reads the rest of a tag.
func (s *scanner) attributes(i int) match {
	for {
		i = s.skip(i, func(r rune) bool {
			return isASCIIAlnum(r) || strings.ContainsRune("=-_#/:.&?%~", r) || lexeme.IsSpace(r)
		})
		quote := s.at(i)
		if quote == '>' {
			return match{Tag, i + 1}
		}
		if quote != '"' && quote != '\'' {
			return match{}
		}
		for i++; i < len(s.text) && s.at(i) != quote; i++ {
			if s.text[i] == '\\' {
				i++
			}
		}
		i++
	}
}
