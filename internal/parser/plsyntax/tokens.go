package plsyntax

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

type tokenKind uint8

const (
	endOfBody tokenKind = iota
	word
	quotedName
	// numberedParameter is $1 and its like.
	numberedParameter
	stringConstant
	integerConstant
	symbol
)

// token is a piece of the body, from byte start up to end.
type token struct {
	kind tokenKind
	// key is what the grammar matches: a word in lower case, or a symbol. A word after a dot has none.
	key string
	// name is set for what may name something.
	name       string
	start, end int32
	line       int
}

func (t token) is(keys ...string) bool { return t.key != "" && slices.Contains(keys, t.key) }

// reservedWords can name nothing unless they are quoted.
var reservedWords = strings.Fields(`all begin by case declare else end execute for foreach from if in into loop not null
	or strict then to using when while`)

func (t token) isName() bool { return t.name != "" && !t.is(reservedWords...) }

// tokenize ends its list with a token of the kind endOfBody.
func tokenize(text string) ([]token, error) {
	scanned, err := parser.Scan(text)
	if err != nil {
		return nil, err
	}
	tokens := make([]token, 0, len(scanned)+1)
	line, counted := 1, int32(0)
	add := func(t token) {
		line += strings.Count(text[counted:t.start], "\n")
		t.line, counted = line, t.start
		tokens = append(tokens, t)
	}
	for i, each := range scanned {
		if each.Token == pg.Token_SQL_COMMENT || each.Token == pg.Token_C_COMMENT {
			continue
		}
		t := token{start: each.Start, end: each.End}
		if t.end <= t.start || each.Token == pg.Token_UIDENT || each.Token == pg.Token_USCONST {
			// The scanner does not say where those with Unicode escapes end.
			t.end = int32(len(text))
			if i+1 < len(scanned) {
				t.end = scanned[i+1].Start
			}
		}
		t.classify(each, text[t.start:t.end])
		if last := len(tokens) - 1; t.kind == word && last >= 0 && tokens[last].is(".") {
			t.key = ""
		}
		add(t)
	}
	add(token{start: int32(len(text)), end: int32(len(text))})
	return tokens, nil
}

func (t *token) classify(scanned *pg.ScanToken, text string) {
	switch kind := scanned.Token; {
	case kind == pg.Token_IDENT && strings.HasPrefix(text, `"`):
		unquoted := strings.ReplaceAll(strings.TrimSuffix(text[1:], `"`), `""`, `"`)
		t.kind, t.name = quotedName, parser.ClipName(unquoted, parser.MaxNameBytes)
	case kind == pg.Token_UIDENT:
		t.kind = quotedName
		if fields := selected(text).GetColumnRef().GetFields(); len(fields) == 1 {
			t.name = fields[0].GetString_().GetSval()
		}
	case kind == pg.Token_IDENT || scanned.KeywordKind != pg.KeywordKind_NO_KEYWORD:
		t.kind, t.key = word, parser.ClipName(strings.Map(parser.FoldLetter, text), parser.MaxNameBytes)
		t.name = t.key
	case kind == pg.Token_PARAM:
		t.kind, t.name = numberedParameter, text
	case kind == pg.Token_SCONST || kind == pg.Token_USCONST:
		t.kind = stringConstant
	case kind == pg.Token_ICONST:
		t.kind = integerConstant
	default:
		t.kind, t.key = symbol, text
	}
}

// selected has the SQL grammar read one token, so that escapes mean what they do there. It returns nil for a bad one.
func selected(text string) *pg.Node {
	statements, err := parser.Parse(selectWord + text)
	if err != nil || len(statements) != 1 || len(statements[0].Node.GetSelectStmt().GetTargetList()) != 1 {
		return nil
	}
	return statements[0].Node.GetSelectStmt().TargetList[0].GetResTarget().Val
}

// ahead returns the token that is so many after the next.
func (r *reader) ahead(count int) token { return r.tokens[min(r.position+count, len(r.tokens)-1)] }

func (r *reader) peek() token { return r.ahead(0) }

func (r *reader) next() token {
	t := r.peek()
	r.position++
	return t
}

// last returns the token that was taken last.
func (r *reader) last() token { return r.tokens[min(max(r.position, 1), len(r.tokens))-1] }

// sees reports whether the next tokens are these, in turn.
func (r *reader) sees(keys ...string) bool {
	for i, key := range keys {
		if !r.ahead(i).is(key) {
			return false
		}
	}
	return true
}

// take is sees, and moves past them if so.
func (r *reader) take(keys ...string) bool {
	if !r.sees(keys...) {
		return false
	}
	r.position += len(keys)
	return true
}

func (r *reader) expect(keys ...string) {
	for _, key := range keys {
		if t := r.next(); !t.is(key) {
			r.unexpected(t)
		}
	}
}

func (r *reader) takeAssignmentSign() bool { return r.take(":=") || r.take("=") }

func (r *reader) name() token {
	t := r.next()
	if !t.isName() {
		r.unexpected(t)
	}
	return t
}

// dottedName returns the parts of the name that comes next, if any, and does not move.
func (r *reader) dottedName() (parts []string) {
	if !r.peek().isName() {
		return nil
	}
	parts = []string{r.peek().name}
	for i := 1; r.ahead(i).is(".") && r.ahead(i+1).name != ""; i += 2 {
		parts = append(parts, r.ahead(i+1).name)
	}
	return parts
}

// skipName moves past so many parts of a dotted name.
func (r *reader) skipName(parts int) { r.position += 2*parts - 1 }

func (r *reader) constant(kind tokenKind) *pg.A_Const {
	t := r.next()
	var value *pg.A_Const
	if t.kind == kind {
		value = selected(r.text[t.start:t.end]).GetAConst()
	}
	if value == nil {
		r.unexpected(t)
	}
	return value
}

// failure is the panic by which the reader leaves a body at its first error. Parse catches it.
type failure struct{ err *pgerr.Error }

func (r *reader) fail(err *pgerr.Error) { panic(failure{err}) }

func (r *reader) failAt(at int32, code pgerr.Code, format string, args ...any) {
	r.fail(pgerr.New(code, format, args...).At(at))
}

func (r *reader) failNear(t token, message string) {
	if t.kind == endOfBody {
		r.failAt(t.start, pgerr.SyntaxError, "%s at end of input", message)
	}
	r.failAt(t.start, pgerr.SyntaxError, `%s at or near "%s"`, message, r.text[t.start:t.end])
}

func (r *reader) unexpected(t token) { r.failNear(t, "syntax error") }
