package parser

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
)

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int32 }

// Editor replaces parts of a statement's text, which it finds by the locations
// in its tree. All else, extension clauses included, stays as it was written.
type Editor struct {
	tokens *tokenList
	edits  []edit
}

type edit struct {
	Span
	text string
}

// NewEditor returns an editor that has changed nothing yet.
func NewEditor(text string) (*Editor, error) {
	tokens, err := tokenize(text)
	return &Editor{tokens: tokens}, err
}

// Replace puts text in place of a span that overlaps no other.
func (e *Editor) Replace(span Span, text string) { e.edits = append(e.edits, edit{span, text}) }

// Text returns a span as it was written.
func (e *Editor) Text(span Span) string { return e.tokens.text[span.Start:span.End] }

// String returns the text with its replacements.
func (e *Editor) String() string {
	slices.SortStableFunc(e.edits, func(a, b edit) int { return int(a.Start - b.Start) })
	var edited strings.Builder
	var done int32
	for _, each := range e.edits {
		edited.WriteString(e.tokens.text[done:each.Start] + each.text)
		done = each.End
	}
	return edited.String() + e.tokens.text[done:]
}

func (e *Editor) span(first, next int) Span {
	return Span{e.tokens.at(first).start, e.tokens.at(next - 1).end}
}

// Name returns the dotted name at a location, less some of its last parts.
func (e *Editor) Name(at int32, less int) Span {
	first := e.tokens.indexAt(int(at))
	return e.span(first, e.tokens.qualifiedEnd(first)-2*less)
}

// Literal returns the string at a location, if there is one.
func (e *Editor) Literal(at int32) (span Span, found bool) {
	first := e.tokens.indexAt(int(at))
	next := first
	for e.tokens.at(next).kind == tokenString {
		next++
	}
	return e.span(first, next), next > first
}

// Mentions reports whether any word or quoted name of the text is the given one.
func (e *Editor) Mentions(name string) bool {
	for i := range e.tokens.tokens {
		if e.tokens.isName(i) && e.tokens.name(i) == name {
			return true
		}
	}
	return false
}

// TableSpans is where a table is named in FROM.
type TableSpans struct {
	// Whole runs from ONLY or TABLE to the end of the alias. Partitions is the clause that selects some, or is empty.
	Whole, Partitions Span
	// IsQuery is set for TABLE name.
	IsQuery, IsOnly bool
}

// Table finds the parts of a table's entry in FROM.
func (e *Editor) Table(name *pg.RangeVar) TableSpans {
	l := e.tokens
	first := l.indexAt(int(name.Location))
	next := l.qualifiedEnd(first)
	if l.is(first-2, "only", "(") {
		first, next = first-1, next+1
	}
	spans := TableSpans{IsOnly: l.is(first-1, "only")}
	if spans.IsOnly {
		first--
	}
	spans.IsQuery = l.is(first-1, "table")
	if spans.IsQuery {
		first--
	}
	if l.is(next, "*") {
		next++
	}
	if l.is(next, "partition", "(") || l.is(next, "partitions", "(") {
		spans.Partitions, next = e.span(next, l.after(next+1)), l.after(next+1)
	}
	if name.Alias != nil {
		if l.is(next, "as") {
			next++
		}
		next++
		if len(name.Alias.Colnames) > 0 {
			next = l.after(next)
		}
	}
	spans.Whole = e.span(first, next)
	return spans
}

// Label returns the span of a select list entry's label, with its AS and the blanks before it, or else the empty span
// at the entry's end. next is where the next entry starts, or the first table in FROM.
func (e *Editor) Label(next int32, isWritten bool) Span {
	l := e.tokens
	last := l.indexAt(int(next)) - 2
	before := last
	if isWritten {
		before--
		if l.is(before, "as") && !l.is(before-1, ".") {
			before--
		}
	}
	return Span{l.at(before).end, l.at(last).end}
}

// Walk visits each message of the statement's tree, parents first.
func (s *Statement) Walk(visit func(proto.Message)) { walk(s.Node, visit) }

// IsCall reports whether an expression is a name and then its arguments in parentheses.
func IsCall(expression string) bool {
	l, err := tokenize(expression)
	if err != nil || (l.at(0).kind != tokenWord && l.at(0).kind != tokenQuotedName) || l.is(0, "not") {
		return false
	}
	open := l.qualifiedEnd(0)
	return l.is(open, "(") && l.after(open) == len(l.tokens)
}
