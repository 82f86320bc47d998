package pgimport

import (
	"slices"
	"strings"

	"qserver/internal/parser"
)

type tokenKind uint8

const (
	symbol tokenKind = iota
	// word is a keyword, a name or a number.
	word
	quotedName
	literal
)

type token struct {
	kind       tokenKind
	start, end int32
	// depth counts the parentheses and brackets around it. Those themselves count as outside.
	depth int32
}

// statement is SQL as tokens, which its methods take by position. Any position past the end holds nothing.
type statement struct {
	text   string
	tokens []token
	line   int64
	// isCommand marks one of psql's own, which has no tokens.
	isCommand bool
}

// span returns the text of the tokens from one position up to another.
func (s *statement) span(from, to int) string {
	if to = min(to, len(s.tokens)); from < 0 || from >= to {
		return ""
	}
	return s.text[s.tokens[from].start:s.tokens[to-1].end]
}

func (s *statement) at(i int) string { return s.span(i, i+1) }

func (s *statement) from(i int) string { return s.span(i, len(s.tokens)) }

// has reports whether some keywords or symbols, with spaces between them, come at a position.
func (s *statement) has(i int, phrase string) bool {
	for each := range strings.SplitSeq(phrase, " ") {
		if !strings.EqualFold(s.at(i), each) {
			return false
		}
		i++
	}
	return true
}

func (s *statement) hasAny(i int, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return s.has(i, phrase) })
}

func (s *statement) startsWith(phrases ...string) bool { return s.hasAny(0, phrases...) }

// skip returns the position after a phrase, if that comes at the given one.
func (s *statement) skip(i int, phrase string) int {
	if s.has(i, phrase) {
		return i + 1 + strings.Count(phrase, " ")
	}
	return i
}

// find returns the first position from i on that has a phrase outside all parentheses, or -1.
func (s *statement) find(i int, phrase string) int {
	for ; i < len(s.tokens); i++ {
		if s.tokens[i].depth == 0 && s.has(i, phrase) {
			return i
		}
	}
	return -1
}

// list returns the bounds of each item between the parentheses that open at a position, and the position after those.
func (s *statement) list(open int) (items [][2]int, next int) {
	if !s.has(open, "(") {
		return nil, open
	}
	depth, start := s.tokens[open].depth, open+1
	for i := start; i < len(s.tokens); i++ {
		isLast := s.tokens[i].depth == depth
		if isLast || s.tokens[i].depth == depth+1 && s.at(i) == "," {
			if i > start {
				items = append(items, [2]int{start, i})
			}
			start = i + 1
		}
		if isLast {
			return items, i + 1
		}
	}
	return items, len(s.tokens)
}

// value returns what a name or a plain string stands for.
func (s *statement) value(i int) string {
	text := s.at(i)
	if text == "" {
		return ""
	}
	switch s.tokens[i].kind {
	case quotedName:
		return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	case literal:
		_, text, _ = strings.Cut(strings.TrimSuffix(text, "'"), "'")
		return strings.ReplaceAll(text, "''", "'")
	}
	return strings.Map(parser.FoldLetter, text)
}

// name is that of a table or a type.
type name struct{ schema, table string }

func (n name) String() string {
	return parser.QuoteIdentifier(n.schema) + "." + parser.QuoteIdentifier(n.table)
}

// name reads one at a position. Dumps from before 2018 leave out the schema, and set the search path.
func (s *statement) name(i int, schema string) (_ name, next int) {
	if s.has(i+1, ".") {
		return name{s.value(i), s.value(i + 2)}, i + 3
	}
	return name{schema, s.value(i)}, i + 1
}

var (
	bodyWords   = strings.Fields("as using returns with is connection options where execute values check password")
	routineKind = strings.Fields("function procedure aggregate cast")
)

// headEnd returns where the words end that say what a statement is about. Those have no string, and so no password.
func (s *statement) headEnd() int {
	const mostTokens = 40
	hasArguments := false
	for i, t := range s.tokens {
		switch {
		case t.kind == literal, i == mostTokens:
			return i
		case t.depth > 0 || i < 2:
		case s.at(i) == "(" && !hasArguments, s.hasAny(i, bodyWords...) && s.at(i-1) != ".":
			return i
		}
		hasArguments = hasArguments || s.hasAny(i, routineKind...) || s.startsWith("grant", "revoke")
	}
	return len(s.tokens)
}

// label is how the report names a statement.
func (s *statement) label() string { return strings.Join(strings.Fields(s.span(0, s.headEnd())), " ") }

// subject returns the last part of the first name in a statement that pg_dump wrote, whose keywords are in capitals.
func (s *statement) subject() string {
	i := max(s.find(0, "on"), 0)
	if !s.startsWith("grant", "revoke") {
		i = s.skip(max(s.find(0, "add constraint"), 0), "add constraint")
	}
	for i < len(s.tokens) && s.tokens[i].kind == word && s.at(i) == strings.ToUpper(s.at(i)) {
		i++
	}
	found, _ := s.name(i, "")
	return found.table
}
