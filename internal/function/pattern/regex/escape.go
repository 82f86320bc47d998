package regex

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	characterEscapes = map[rune]rune{
		'a': '\a', 'b': '\b', 'B': '\\', 'e': 0x1B, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v',
	}
	// classEscapes has the class of each letter, whose capital stands for all other characters.
	classEscapes = map[rune]string{'d': "digit", 'D': "digit", 's': "space", 'S': "space", 'w': "word", 'W': "word"}
	// hexEscapes have the fewest and the most digits that each takes.
	hexEscapes = map[rune][2]int{'u': {4, 4}, 'U': {8, 8}, 'x': {1, maxCount}}
)

// escape reads what follows a backslash, outside brackets.
func (p *parser) escape() *node {
	letter := p.peek()
	switch {
	case p.rest == "":
		return p.fail(errEscape)
	case p.Syntax == Basic && '1' <= letter && letter <= '9':
		return p.backref(int(p.next() - '0'))
	case p.Syntax != Advanced:
		return p.literal(p.next())
	case classEscapes[letter] != "":
		return &node{kind: character, set: &characterSet{classes: []func(rune) bool{p.classEscape(p.next())}}}
	case constraints[letter] != nil && unicode.IsLetter(letter):
		return newConstraint(p.next())
	}
	if group := p.groupNumber(); group > 0 {
		return p.backref(group)
	}
	return p.literal(p.escapedCharacter())
}

// groupNumber reads the digits of a back reference, or returns 0. Several digits that name no group are octal.
func (p *parser) groupNumber() int {
	start := p.rest
	if number, length := p.digits(10, maxCount); length > 0 &&
		start[0] != '0' && (length == 1 || number <= len(p.groups)) {
		return number
	}
	p.rest = start
	return 0
}

func (p *parser) backref(group int) *node {
	if p.lookarounds > 0 || group > len(p.groups) || p.groups[group-1] == nil {
		return p.fail(errBackref)
	}
	body := p.groups[group-1]
	return &node{kind: backref, left: body, group: group, hasBackrefs: true, size: body.size}
}

// escapedCharacter reads an escape that stands for one character.
func (p *parser) escapedCharacter() rune {
	if start := p.rest; isDigit(p.peek()) {
		code, length := p.digits(8, 3)
		if code > math.MaxUint8 {
			code, p.rest = code>>3, start[2:]
		}
		if length == 0 {
			p.fail(errEscape)
		}
		return rune(code)
	}
	letter := p.next()
	if r, found := characterEscapes[letter]; found {
		return r
	}
	if lengths, found := hexEscapes[letter]; found {
		if code, length := p.digits(16, lengths[1]); length >= lengths[0] && code < math.MaxInt32 {
			return rune(code)
		}
	}
	switch {
	case letter == 'c' && p.rest != "":
		return p.next() & 0x1F
	case letter < utf8.RuneSelf && unicode.IsLetter(letter):
		p.fail(errEscape)
	}
	return letter
}

// bracket reads what follows the [ of a bracket expression.
func (p *parser) bracket() *node {
	set, negated := p.newSet(), p.skip("^")
	for first := true; first || !p.skip("]"); first = false {
		if p.rest == "" {
			return p.fail(errBrackets)
		}
		if !first && p.atRangeDash() {
			return p.fail(errRange)
		}
		p.bracketItem(set)
	}
	if negated {
		return p.complement(set)
	}
	return &node{kind: character, set: set}
}

func (p *parser) atRangeDash() bool { return p.peek() == '-' && !strings.HasPrefix(p.rest, "-]") }

func (p *parser) bracketItem(set *characterSet) {
	low, isBound := p.bracketElement(set)
	if !isBound {
		return
	}
	high := low
	if p.atRangeDash() {
		p.next()
		if high, isBound = p.bracketElement(set); !isBound || high < low {
			p.fail(errRange)
		}
	}
	set.ranges = append(set.ranges, [2]rune{low, high})
}

// bracketElement returns a character that may bound a range, or adds anything else to the set.
func (p *parser) bracketElement(set *characterSet) (r rune, isBound bool) {
	switch {
	case p.rest == "":
		p.fail(errBrackets)
	case p.skip("[:"):
		set.classes = append(set.classes, p.class(p.through(":]")))
	case p.skip("[="):
		set.add(p.named(p.through("=]")))
	case p.skip("[."):
		return p.named(p.through(".]")), true
	case p.Syntax != Advanced || !p.skip(`\`):
		return p.next(), true
	case classEscapes[p.peek()] != "":
		set.classes = append(set.classes, p.classEscape(p.next()))
	case p.rest == "" || p.groupNumber() > 0:
		p.fail(errEscape)
	default:
		return p.escapedCharacter(), true
	}
	return 0, false
}

// through returns the text before a closing mark, and passes over both.
func (p *parser) through(mark string) string {
	text, rest, found := strings.Cut(p.rest, mark)
	p.rest = rest
	if !found || rest == "" {
		p.fail(errBrackets)
	}
	return text
}

func (p *parser) class(name string) func(rune) bool {
	if p.IgnoreCase && (name == "lower" || name == "upper") {
		name = "alpha"
	}
	if classes[name] == nil {
		p.fail(errClass)
	}
	return p.classNamed(name)
}

// classEscape returns the class of \d, \s or \w, or for a capital letter its complement.
func (p *parser) classEscape(letter rune) func(rune) bool {
	if unicode.IsLower(letter) {
		return p.classNamed(classEscapes[letter])
	}
	class := p.classEscape(unicode.ToLower(letter))
	return func(r rune) bool { return !class(r) }
}

// named returns the character that is written as itself, or by its name.
func (p *parser) named(name string) rune {
	if runes := []rune(name); len(runes) == 1 {
		return runes[0]
	}
	r, found := characterNames[name]
	if !found {
		p.fail(errElement)
	}
	return r
}
