package parser

import (
	"sort"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
)

const (
	// maxTokens bounds the memory of one tree, at a few hundred bytes a token.
	maxTokens = 5_000_000
	// maxTextBytes keeps locations within 32 bits.
	maxTextBytes = 1 << 30
)

// tokenList is a text with all of its tokens. Any index may be asked for: the
// ones outside the list hold an end token.
type tokenList struct {
	text   string
	tokens []token
}

func tokenize(text string) (*tokenList, error) {
	if len(text) > maxTextBytes {
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "query is longer than %d bytes", maxTextBytes)
	}
	tokens := make([]token, 0, min(len(text)/3, 1024))
	var open []int32
	source := lexer{text: text}
	for t := source.next(); t.kind != tokenEnd; t = source.next() {
		index := int32(len(tokens))
		switch {
		case index == maxTokens:
			return nil, pgerr.New(pgerr.ProgramLimitExceeded, "query has more than %d tokens", maxTokens).
				WithHint("Split it into smaller statements, or load the rows with COPY.")
		case t.key == "(":
			open = append(open, index)
		case t.key == ")" && len(open) > 0:
			t.partner, open = open[len(open)-1], open[:len(open)-1]
			tokens[t.partner].partner = index
		}
		tokens = append(tokens, t)
	}
	return &tokenList{text, tokens}, nil
}

func (l *tokenList) at(i int) token {
	if i < 0 || i >= len(l.tokens) {
		return token{start: int32(len(l.text)), end: int32(len(l.text)), partner: -1}
	}
	return l.tokens[i]
}

func (l *tokenList) key(i int) string { return l.at(i).key }

func (l *tokenList) spelling(i int) string { return l.text[l.at(i).start:l.at(i).end] }

// is reports whether the tokens from i on have the given keys.
func (l *tokenList) is(i int, keys ...string) bool {
	for n, key := range keys {
		if l.key(i+n) != key {
			return false
		}
	}
	return true
}

// endsStatement reports whether token i lies just outside a statement.
func (l *tokenList) endsStatement(i int) bool { return l.at(i).kind == tokenEnd || l.is(i, ";") }

// after returns the index that follows token i, or the parentheses that it opens.
func (l *tokenList) after(i int) int { return max(i, int(l.at(i).partner)) + 1 }

// before returns the index that precedes token i, or the parentheses that it closes.
func (l *tokenList) before(i int) int {
	if t := l.at(i); t.key == ")" && t.partner >= 0 {
		return int(t.partner) - 1
	}
	return i - 1
}

// indexAt returns the first token that ends after a byte offset.
func (l *tokenList) indexAt(offset int) int {
	return sort.Search(len(l.tokens), func(i int) bool { return int(l.tokens[i].end) > offset })
}

// extent returns the bytes of a statement, less the blanks around it.
func (l *tokenList) extent(raw *pg.RawStmt) (start, end int) {
	next := len(l.tokens)
	if raw.StmtLen > 0 {
		next = l.indexAt(int(raw.StmtLocation + raw.StmtLen))
	}
	first := l.indexAt(int(raw.StmtLocation))
	for l.is(first, ";") {
		first++
	}
	return int(l.at(first).start), int(l.at(next - 1).end)
}

// isName reports whether token i can name a table or a column.
func (l *tokenList) isName(i int) bool {
	t := l.at(i)
	category := keywords[t.key].Category
	return (t.kind == tokenQuotedName && t.end-t.start > 2) ||
		(t.kind == tokenWord && category != Reserved && category != TypeOrFunctionName)
}

// name returns what token i names: unquoted or folded, and cut to length.
func (l *tokenList) name(i int) string {
	name := l.spelling(i)
	if l.at(i).kind == tokenQuotedName {
		name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
	} else {
		name = lowerASCII(name)
	}
	return ClipName(name, MaxNameBytes)
}

// qualifiedStart returns the first token of the dotted name that ends at token i.
func (l *tokenList) qualifiedStart(i int) int {
	for l.is(i-1, ".") {
		i -= 2
	}
	return i
}

// qualifiedEnd returns the token after the dotted name that starts at token i.
func (l *tokenList) qualifiedEnd(i int) int {
	for l.is(i+1, ".") {
		i += 2
	}
	return i + 1
}

func (l *tokenList) syntaxError(i int) *pgerr.Error {
	if l.at(i).kind == tokenEnd {
		return pgerr.New(pgerr.SyntaxError, "syntax error at end of input").At(l.at(i).start)
	}
	return pgerr.New(pgerr.SyntaxError, `syntax error at or near "%s"`, l.spelling(i)).At(l.at(i).start)
}

// cursor reads an extension clause token by token.
type cursor struct {
	*tokenList
	index int
}

func (c *cursor) current() token { return c.at(c.index) }

func (c *cursor) unexpected() *pgerr.Error { return c.syntaxError(c.index) }

// accept moves past the given keys if they all come next.
func (c *cursor) accept(keys ...string) bool {
	found := c.is(c.index, keys...)
	if found {
		c.index += len(keys)
	}
	return found
}

func (c *cursor) acceptKind(kind tokenKind) bool {
	found := c.current().kind == kind
	if found {
		c.index++
	}
	return found
}

// acceptAny moves past the next token if it has one of the given keys.
func (c *cursor) acceptAny(keys ...string) bool {
	for _, key := range keys {
		if c.accept(key) {
			return true
		}
	}
	return false
}

func (c *cursor) expect(keys ...string) error {
	for _, key := range keys {
		if !c.accept(key) {
			return c.unexpected()
		}
	}
	return nil
}

func (c *cursor) readName() (string, error) {
	if !c.isName(c.index) {
		return "", c.unexpected()
	}
	c.index++
	return c.name(c.index - 1), nil
}

// readList reads one or more items with commas between them.
func readList[T any](c *cursor, readItem func(*cursor) (T, error)) ([]T, error) {
	var items []T
	for more := true; more; more = c.accept(",") {
		item, err := readItem(c)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// readEnclosedList reads a list in parentheses.
func readEnclosedList[T any](c *cursor, readItem func(*cursor) (T, error)) ([]T, error) {
	if err := c.expect("("); err != nil {
		return nil, err
	}
	items, err := readList(c, readItem)
	if err != nil {
		return nil, err
	}
	return items, c.expect(")")
}
