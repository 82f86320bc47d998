package lexeme

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// Draft is a part of a query that is being made, from which stop words drop out. A phrase keeps the places that they
// took: 'a <-> the <-> b' becomes 'a <2> b'.
type Draft struct {
	// Query is nil where there are only stop words.
	*Query
	// before and after are the places that stop words take at either end. With no Query both are its whole width.
	before, after int
}

// Join puts an operator between two drafts. distance is for a Phrase.
func Join(op Op, distance int, left, right Draft) Draft {
	isPhrase := op == Phrase
	switch {
	case left.Query != nil && right.Query != nil && isPhrase:
		distance = min(left.after+distance+right.before, MaxDistance)
		return Draft{&Query{Op: op, Left: left.Query, Right: right.Query, Distance: distance}, left.before, right.after}
	case left.Query != nil && right.Query != nil:
		return Draft{Query: &Query{Op: op, Left: left.Query, Right: right.Query}}
	case left.Query != nil:
		if isPhrase {
			left.after += distance + right.after
		}
		return left
	case right.Query != nil:
		if isPhrase {
			right.before += distance + left.before
		}
		return right
	case isPhrase:
		width := left.before + distance + right.before
		return Draft{before: width, after: width}
	}
	width := max(left.before, right.before)
	return Draft{before: width, after: width}
}

func (d Draft) negated() Draft {
	if d.Query != nil {
		d.Query = &Query{Op: Not, Right: d.Query}
	}
	return d
}

// Normalizer gives what an operand, as it was written, stands for.
type Normalizer func(operand Query) (Draft, error)

const operatorCharacters = "!&|()<"

type queryParser struct {
	scanner
	normalize Normalizer
	depth     int
}

// ParseQuery reads the text form. With no Normalizer, operands stay as they are.
func ParseQuery(text string, normalize Normalizer) (*Query, error) {
	p := queryParser{scanner: scanner{text: text, typeName: "tsquery"}, normalize: normalize}
	if p.skipSpace(); p.atEnd() {
		return nil, nil
	}
	whole, err := p.expression(precedence[Or])
	if err == nil && !p.atEnd() {
		err = p.syntaxError()
	}
	return whole.Query, err
}

// expression reads terms, and the operators between them that bind at least so tightly.
func (p *queryParser) expression(loosest int) (Draft, error) {
	left, err := p.term()
	for err == nil {
		p.skipSpace()
		start := p.at
		op, distance := p.operator()
		if distance > MaxDistance {
			return left, ErrDistance
		}
		if op == Operand || precedence[op] < loosest {
			p.at = start
			break
		}
		var right Draft
		right, err = p.expression(precedence[op] + 1)
		left = Join(op, distance, left, right)
	}
	return left, err
}

// ErrDistance refuses the N of <N>.
var ErrDistance error = pgerr.New(pgerr.InvalidParameterValue,
	"distance in phrase operator must be an integer value between zero and %d inclusive", MaxDistance)

// operator returns Operand if none comes next.
func (p *queryParser) operator() (_ Op, distance int) {
	switch {
	case p.accept('&'):
		return And, 0
	case p.accept('|'):
		return Or, 0
	case p.accept('<'):
		distance, ok := 1, p.accept('-')
		if !ok {
			distance, ok = p.number(MaxDistance + 1)
		}
		if ok && p.accept('>') && !p.atEnd() {
			return Phrase, distance
		}
		return Operand, distance
	}
	return Operand, 0
}

func (p *queryParser) term() (Draft, error) {
	defer func() { p.depth-- }()
	if p.depth++; p.depth > maxDepth {
		return Draft{}, errTooDeep
	}
	switch p.skipSpace(); {
	case p.atEnd():
		return Draft{}, pgerr.New(pgerr.SyntaxError, `no operand in tsquery: "%s"`, p.text)
	case p.accept('!'):
		negated, err := p.term()
		return negated.negated(), err
	case p.accept('('):
		inner, err := p.expression(precedence[Or])
		if err == nil && !p.accept(')') {
			err = p.syntaxError()
		}
		return inner, err
	case strings.IndexByte(operatorCharacters+":", p.peek()) >= 0:
		return Draft{}, p.syntaxError()
	}
	return p.operand()
}

func (p *queryParser) operand() (_ Draft, err error) {
	var operand Query
	if operand.Text, err = p.word(operatorCharacters + ":"); err != nil {
		return Draft{}, err
	}
	for hasMarks := p.accept(':'); hasMarks; {
		if weight, isWeight := WeightOf(p.peek()); isWeight {
			operand.Weights |= 1 << weight
			p.at++
		} else if hasMarks = p.accept('*'); hasMarks {
			operand.IsPrefix = true
		}
	}
	switch {
	case p.normalize != nil:
		return p.normalize(operand)
	case len(operand.Text) > MaxBytes:
		return Draft{}, pgerr.New(pgerr.ProgramLimitExceeded, `word is too long in tsquery: "%s"`, p.text)
	}
	return Draft{Query: &operand}, nil
}

// ParseWebQuery reads what people type into a search box: words, "phrases", -words and or. No text is an error.
func ParseWebQuery(text string, normalize Normalizer) (*Query, error) {
	p := queryParser{scanner: scanner{text: text}, normalize: normalize}
	var alternatives, terms Draft
	for more := true; more; {
		term, err := p.webTerm()
		if err != nil {
			return nil, err
		}
		terms = Join(And, 0, terms, term)
		p.skipNoise()
		if more = !p.atEnd(); !more || p.acceptOr() {
			alternatives, terms = Join(Or, 0, alternatives, terms), Draft{}
		}
	}
	return alternatives.Query, nil
}

// skipNoise passes over spaces, and the characters that are operators in the text form.
func (p *queryParser) skipNoise() {
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.text[p.at:], isNoise))
}

func isNoise(r rune) bool { return IsSpace(r) || strings.ContainsRune(operatorCharacters, r) }

func (p *queryParser) webTerm() (Draft, error) {
	negations := 0
	for p.skipNoise(); p.accept('-'); p.skipNoise() {
		negations++
	}
	isQuoted := p.accept('"')
	words := p.text[p.at:]
	for i, r := range words {
		if r == '"' || (!isQuoted && (isNoise(r) || (r == ':' && i > 0))) {
			words = words[:i]
			break
		}
	}
	if p.at += len(words); isQuoted {
		p.accept('"')
	}
	term, err := p.normalize(Query{Text: words})
	for range min(negations, maxDepth+1) {
		term = term.negated()
	}
	return term, err
}

// acceptOr passes over the word "or", if it is a whole word and something comes after it.
func (p *queryParser) acceptOr() bool {
	rest := p.text[p.at:]
	if len(rest) < 3 || !strings.EqualFold(rest[:2], "or") {
		return false
	}
	next, size := utf8.DecodeRuneInString(rest[2:])
	if next == '-' || next == '_' || unicode.IsLetter(next) || unicode.IsDigit(next) ||
		strings.TrimLeftFunc(rest[2+size:], IsSpace) == "" {
		return false
	}
	p.at += 2
	return true
}
