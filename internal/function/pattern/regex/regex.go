// Package regex matches PostgreSQL's regular expressions.
//
// Go's regexp cannot stand in for it. Here the whole match is the longest or
// the shortest at the earliest start, as the expression's first preference
// says, and only then is it shared out among the groups. There are also back
// references and lookaround constraints.
//
// So matching has two steps. An automaton (automaton.go), which knows nothing
// of groups, finds where a node can match. dissect.go then walks the tree and
// asks the automata of the parts where each one ends.
package regex

import (
	"context"
	"slices"
	"unicode/utf8"

	"qserver/internal/types"
)

// Syntax is a dialect of regular expressions.
type Syntax uint8

// The dialects. Literal has no special characters at all.
const (
	Advanced Syntax = iota
	Extended
	Basic
	Literal
)

// Options are the choices that flag letters make.
type Options struct {
	Syntax     Syntax
	IgnoreCase bool
	// Ctype gives characters their case and classes. It comes from the collation, and has no flag.
	Ctype types.Ctype
	// Expanded ignores white space and # comments.
	Expanded bool
	// StopsAtNewline keeps . and [^x] from matching one. AnchorsAtNewline lets ^ and $ match beside one.
	StopsAtNewline, AnchorsAtNewline bool
}

// Set applies a flag letter, and reports whether it is one.
func (o *Options) Set(flag rune) bool {
	switch flag {
	case 'b':
		o.Syntax = Basic
	case 'e':
		o.Syntax = Extended
	case 'q':
		o.Syntax = Literal
	case 'c', 'i':
		o.IgnoreCase = flag == 'i'
	case 't', 'x':
		o.Expanded = flag == 'x'
	case 'm', 'n', 'p', 's', 'w':
		o.StopsAtNewline, o.AnchorsAtNewline = flag != 's' && flag != 'w', flag != 's' && flag != 'p'
	default:
		return false
	}
	return true
}

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// unset is the span of a group that took no part in a match.
var unset = Span{-1, -1}

// Matched reports whether a group took part in the match.
func (s Span) Matched() bool { return s != unset }

// Regexp is a compiled expression and the state of its search. It serves one goroutine.
type Regexp struct {
	root    *node
	options Options
	// spans has the match, and then each group.
	spans []Span

	ctx  context.Context
	err  error
	text string
	// steps counts work since the last check for cancellation.
	steps int
	// behind has, for each lookbehind that has been tried on text, the offsets at which it holds.
	behind map[*node][]bool
}

// Compile parses an expression. Searches fail once ctx has ended.
func Compile(ctx context.Context, source string, options Options) (*Regexp, error) {
	p := parser{Options: options, rest: source}
	root, err := p.parse()
	if err != nil {
		return nil, err
	}
	return &Regexp{
		root: root, options: p.Options, spans: make([]Span, len(p.groups)+1), ctx: ctx, behind: map[*node][]bool{},
	}, nil
}

// Reset sets the text to search, which has no NUL.
func (re *Regexp) Reset(text string) {
	re.text = text
	if len(re.behind) > 0 {
		clear(re.behind)
	}
}

// Matches reports whether the expression matches anywhere in the text.
func (re *Regexp) Matches() (bool, error) {
	if re.root.hasBackrefs {
		spans, err := re.Find(0, false)
		return spans != nil, err
	}
	return re.firstEnd(re.root.floating(), 0) >= 0, re.err
}

// Find returns the first match that starts at an offset or later, or nil. The spans
// of the groups follow, if they are wanted. All are good until the next search.
func (re *Regexp) Find(from int, wantGroups bool) ([]Span, error) {
	if re.firstEnd(re.root.floating(), from) < 0 {
		return nil, re.err
	}
	for start := from; start <= len(re.text) && re.err == nil; start = re.After(start) {
		if re.matchAt(start, wantGroups) && re.err == nil {
			return re.spans, nil
		}
	}
	return nil, re.err
}

// After returns the offset of the character after the one at an offset. At the end of the text, that is beyond it.
func (re *Regexp) After(offset int) int {
	_, size := utf8.DecodeRuneInString(re.text[offset:])
	return offset + max(size, 1)
}

func (re *Regexp) matchAt(start int, wantGroups bool) bool {
	root := re.root
	if root.hasBackrefs {
		return slices.ContainsFunc(re.ends(root, Span{start, len(re.text)}), func(end int) bool {
			re.spans[0] = Span{start, end}
			return re.dissectAfresh(root, re.spans[0])
		})
	}
	best := -1
	re.scan(root.anchored(), Span{start, len(re.text)}, func(end int) bool {
		best = end
		return root.prefers != shortest
	})
	re.spans[0] = Span{start, best}
	return best >= 0 && (!wantGroups || re.dissectAfresh(root, re.spans[0]))
}
