package regex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// The limits of an expression.
const (
	maxCount        = 255
	maxDepth        = 1000
	maxInstructions = 200_000
)

func invalid(reason string) error {
	return pgerr.New(pgerr.InvalidRegularExpression, "invalid regular expression: %s", reason)
}

var (
	errParentheses = invalid("parentheses () not balanced")
	errBrackets    = invalid("brackets [] not balanced")
	errBraces      = invalid("braces {} not balanced")
	errCount       = invalid("invalid repetition count(s)")
	errQuantifier  = invalid("quantifier operand invalid")
	errEscape      = invalid(`invalid escape \ sequence`)
	errBackref     = invalid("invalid backreference number")
	errRange       = invalid("invalid character range")
	errClass       = invalid("invalid character class")
	errElement     = invalid("invalid collating element")
	errOption      = invalid("invalid embedded option")
	errTooComplex  = invalid("regular expression is too complex")
)

// parser descends through an expression. The first fault ends its input, so every loop stops.
type parser struct {
	Options
	rest string
	err  error
	// groups has each group that has been opened, or nil until it is closed.
	groups             []*node
	depth, lookarounds int
}

func (p *parser) fail(err error) *node {
	if p.err == nil {
		p.err = err
	}
	p.rest = ""
	return &node{}
}

func (p *parser) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) peek() rune {
	r, _ := utf8.DecodeRuneInString(p.rest)
	return r
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

// operator returns the spelling of a parenthesis or a brace.
func (p *parser) operator(text string) string {
	if p.Syntax == Basic {
		return `\` + text
	}
	return text
}

func (p *parser) parse() (*node, error) {
	if len(p.rest) > maxInstructions {
		return nil, errTooComplex
	}
	p.directives()
	root := p.alternatives()
	switch {
	case p.rest != "":
		p.fail(errParentheses)
	case root.size >= maxInstructions:
		p.fail(errTooComplex)
	}
	return root, p.err
}

// directives reads what may start an expression: a change of syntax, and embedded options.
func (p *parser) directives() {
	switch {
	case p.Syntax == Literal:
	case p.skip("***="):
		p.Syntax = Literal
	case p.skip("***:"):
		p.Syntax = Advanced
	}
	start := p.rest
	if p.Syntax != Advanced || !p.skip("(?") || !unicode.IsLetter(p.peek()) {
		p.rest = start
		return
	}
	for !p.skip(")") {
		if !p.Set(p.next()) {
			p.fail(errOption)
			return
		}
	}
}

// skipIgnored passes over comments, and the white space of the expanded syntax.
func (p *parser) skipIgnored() {
	for p.Syntax != Literal {
		switch {
		case p.Expanded && p.classNamed("space")(p.peek()):
			p.next()
		case p.Expanded && p.skip("#"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case p.Syntax == Advanced && p.skip("(?#"):
			_, p.rest, _ = strings.Cut(p.rest, ")")
		default:
			return
		}
	}
}

func (p *parser) atBar() bool { return p.Syntax <= Extended && p.peek() == '|' }

func (p *parser) atEndOfBranch() bool {
	p.skipIgnored()
	// In an extended expression, a parenthesis that closes nothing is a plain character.
	canClose := p.Syntax != Literal && (p.Syntax != Extended || p.depth > 0)
	return p.rest == "" || p.atBar() || (canClose && strings.HasPrefix(p.rest, p.operator(")")))
}

func (p *parser) alternatives() *node {
	all := p.branch()
	for p.atBar() {
		p.next()
		all = newChoice(all, p.branch())
	}
	return all
}

func (p *parser) branch() *node {
	var atoms []*node
	for !p.atEndOfBranch() {
		atom := p.atom(atoms)
		if atom.kind != constraint && atom.kind != lookaround {
			atom = p.quantified(atom)
		}
		atoms = append(atoms, atom)
	}
	return newBranch(atoms)
}

func (p *parser) atom(earlier []*node) *node {
	switch {
	case p.Syntax == Literal:
		return p.literal(p.next())
	case p.skip(p.operator("(")):
		return p.group()
	case p.skip("[[:<:]]"), p.Syntax == Basic && p.skip(`\<`):
		return newConstraint('m')
	case p.skip("[[:>:]]"), p.Syntax == Basic && p.skip(`\>`):
		return newConstraint('M')
	case p.skipOpenBrace():
		return p.fail(errQuantifier)
	}
	r := p.next()
	switch {
	case r == '[':
		return p.bracket()
	case r == '.':
		return p.complement(&characterSet{})
	case r == '\\':
		return p.escape()
	case r == '^' && (p.Syntax != Basic || len(earlier) == 0):
		return p.anchor('^', 'A')
	case r == '$' && (p.Syntax != Basic || p.atEndOfBranch()):
		return p.anchor('$', 'Z')
	case p.Syntax != Basic && strings.ContainsRune("*+?", r):
		return p.fail(errQuantifier)
	case r == '*' && len(earlier) > 0 && (len(earlier) > 1 || earlier[0].kind != constraint):
		// Only at its start does a basic expression have a plain asterisk.
		return p.fail(errQuantifier)
	}
	return p.literal(r)
}

func newConstraint(letter rune) *node { return &node{kind: constraint, holds: constraints[letter]} }

func (p *parser) anchor(ofLine, ofText rune) *node {
	if p.AnchorsAtNewline {
		return newConstraint(ofLine)
	}
	return newConstraint(ofText)
}

func (p *parser) literal(r rune) *node {
	set := p.newSet()
	set.add(r)
	return &node{kind: character, set: set}
}

func (p *parser) complement(set *characterSet) *node {
	set.negated = true
	if p.StopsAtNewline {
		set.add('\n')
	}
	return &node{kind: character, set: set}
}

// group reads what follows an opening parenthesis.
func (p *parser) group() *node {
	if p.Syntax == Advanced && p.skip("?") {
		if p.skip(":") {
			return p.uncaptured()
		}
		return p.lookaround()
	}
	if p.lookarounds > 0 {
		return p.uncaptured()
	}
	p.groups = append(p.groups, nil)
	number := len(p.groups)
	body := p.enclosed()
	p.groups[number-1] = body
	return (&node{kind: capture, left: body, group: number, firstGroup: number, endGroup: number + 1}).inherit(body)
}

// uncaptured reads a group that is not remembered. Unlike a bare constraint, it may have a quantifier.
func (p *parser) uncaptured() *node {
	body := p.enclosed()
	if body.kind == constraint || body.kind == lookaround {
		return newSequence(body, &node{})
	}
	return body
}

func (p *parser) lookaround() *node {
	n := &node{kind: lookaround, looksBehind: p.skip("<"), negated: p.skip("!")}
	if !n.negated && !p.skip("=") {
		return p.fail(errQuantifier)
	}
	p.lookarounds++
	n.left = p.enclosed()
	n.size = n.left.size
	p.lookarounds--
	return n
}

func (p *parser) enclosed() *node {
	p.depth++
	if p.depth > maxDepth {
		return p.fail(errTooComplex)
	}
	body := p.alternatives()
	p.depth--
	if !p.skip(p.operator(")")) {
		return p.fail(errParentheses)
	}
	return body
}

// skipOpenBrace passes over a brace that starts a bound. One that no digit follows is a plain character.
func (p *parser) skipOpenBrace() bool {
	start := p.rest
	if p.skip(p.operator("{")) {
		p.skipIgnored()
		if p.Syntax == Basic || isDigit(p.peek()) {
			return true
		}
	}
	p.rest = start
	return false
}

func (p *parser) quantified(atom *node) *node {
	p.skipIgnored()
	least, most, prefers := 0, unbounded, longest
	switch {
	case p.Syntax == Literal:
		return atom
	case p.skip("*"):
	case p.Syntax != Basic && p.skip("+"):
		least = 1
	case p.Syntax != Basic && p.skip("?"):
		most = 1
	case p.skipOpenBrace():
		least, most, prefers = p.bound()
	default:
		return atom
	}
	if p.Syntax == Advanced && p.skip("?") && prefers == longest {
		prefers = shortest
	}
	return newRepetition(atom, least, most, prefers)
}

// bound reads m}, m,} or m,n}. An exact count leaves the preference to its atom.
func (p *parser) bound() (least, most int, prefers preference) {
	least = p.count()
	most = least
	if p.skip(",") {
		most, prefers = unbounded, longest
		p.skipIgnored()
		if isDigit(p.peek()) {
			most = p.count()
		}
	}
	switch {
	case p.rest == "":
		p.fail(errBraces)
	case least > most || !p.skip(p.operator("}")):
		p.fail(errCount)
	}
	return least, most, prefers
}

func (p *parser) count() int {
	count, _ := p.digits(10, len(p.rest))
	p.skipIgnored()
	if count > maxCount && p.rest != "" {
		p.fail(errCount)
	}
	return min(count, maxCount)
}

// digits reads at most limit digits. A number too large for a character reads as the greatest uint32.
func (p *parser) digits(base, limit int) (number, length int) {
	for length < min(limit, len(p.rest)) {
		if _, err := strconv.ParseUint(p.rest[length:length+1], base, 8); err != nil {
			break
		}
		length++
	}
	parsed, _ := strconv.ParseUint(p.rest[:length], base, 32)
	p.rest = p.rest[length:]
	return int(parsed), length
}
