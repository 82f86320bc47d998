package token

import "strings"

func (s *scanner) asciiWord(start int) (m match) {
	i := s.skip(start, isASCIILetter)
	if m = s.address(i); m.found() {
		return m
	}
	switch c := s.at(i); {
	case c == '.':
		m = s.path(i+1, afterNameDot)
	case c == '-':
		m = s.compound(i, ASCIICompound)
	case c == '/':
		m = s.path(i+1, afterSlash)
	case strings.HasPrefix(s.text[i:], "://"):
		m = match{Protocol, i + len("://")}
	case isInNumWord(c):
		m = s.word(i)
	}
	return m.or(ASCIIWord, i)
}

// word reads on through a word that is not all ASCII letters.
func (s *scanner) word(i int) match {
	if i = s.skip(i, isInWord); isDigit(s.at(i)) {
		return s.numWord(i)
	}
	return s.compound(i, WordCompound).or(Word, i)
}

func (s *scanner) numWord(i int) (m match) {
	switch i = s.skip(i, isInNumWord); s.at(i) {
	case '@':
		m = s.email(i + 1)
	case '/':
		m = s.path(i+1, afterSlash)
	case '.':
		m = s.path(i+1, afterNameDot)
	case '-':
		m = s.compound(i, NumCompound)
	}
	return m.or(NumWord, i)
}

// compound reads the parts that follow the first of a hyphenated word, which is of some kind so far.
func (s *scanner) compound(i int, kind Kind) (m match) {
	for s.at(i) == '-' && isAlnum(s.at(i+1)) {
		part := s.part(i + 1)
		switch {
		case !part.found():
			return m
		case part.kind == NumPart:
			kind = NumCompound
		case part.kind == WordPart && kind == ASCIICompound:
			kind = WordCompound
		}
		m, i = match{kind, part.end}, part.end
	}
	return m
}

// part reads a part of a hyphenated word, or the hyphen before one. Digits alone are no part.
func (s *scanner) part(start int) match {
	switch c, digits := s.at(start), s.skip(start, isDigit); {
	case c == '-' && isInNumWord(s.at(start+1)):
		return match{Blank, start + 1}
	case !isAlnum(c) || !isInWord(s.at(digits)):
		return match{}
	}
	ascii := s.skip(start, isASCIILetter)
	letters := s.skip(ascii, isInWord)
	switch whole := s.skip(letters, isInNumWord); whole {
	case ascii:
		return match{ASCIIPart, whole}
	case letters:
		return match{WordPart, whole}
	default:
		return match{NumPart, whole}
	}
}

func (s *scanner) unsigned(start int) (m match) {
	i := s.skip(start, isDigit)
	if m = s.exponent(i); m.found() {
		return m
	}
	if m = s.address(i); m.found() {
		return m
	}
	switch c := s.at(i); {
	case s.hasFraction(i):
		if i = s.skip(i+1, isDigit); !s.hasFraction(i) {
			return s.exponent(i).or(Decimal, i)
		}
		for s.hasFraction(i) {
			i = s.skip(i+1, isDigit)
		}
		return match{Version, i}
	case isInWord(c):
		return s.numWord(i)
	case c == '/':
		m = s.path(i+1, afterSlash)
	}
	return m.or(Unsigned, i)
}

// signed reads what follows a sign. The sign of a version number is a blank of its own.
func (s *scanner) signed(start int) match {
	i := s.skip(start, isDigit)
	switch {
	case i == start:
		return match{}
	case !s.hasFraction(i):
		return s.exponent(i).or(Signed, i)
	}
	if i = s.skip(i+1, isDigit); s.hasFraction(i) {
		return match{Blank, start}
	}
	return s.exponent(i).or(Decimal, i)
}

func (s *scanner) hasFraction(i int) bool { return s.at(i) == '.' && isDigit(s.at(i+1)) }

func (s *scanner) exponent(i int) match {
	if s.at(i) != 'e' && s.at(i) != 'E' {
		return match{}
	}
	if i++; s.at(i) == '+' || s.at(i) == '-' {
		i++
	}
	if !isDigit(s.at(i)) {
		return match{}
	}
	return match{Scientific, s.skip(i, isDigit)}
}
