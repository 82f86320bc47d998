package mysqldump

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"sync"

	"vitess.io/vitess/go/vt/sqlparser"

	"qserver/internal/pgerr"
)

// token is a kept token of a definition. Its text is UTF-8, unless it is rawBytes.
type token struct {
	kind   tokenKind
	text   string
	spaced bool
	line   int64
}

// tokens is a part of a statement. Vitess knows only MySQL's grammar and gives all of a statement or none, so
// a definition is cut into parts here, rid of MariaDB's own words, and parsed a part at a time.
type tokens []token

// maxNesting bounds parentheses and maxParsedTokens chains of operators, since trees are walked by recursion.
const (
	maxNesting      = 100
	maxParsedTokens = 200_000
)

// is reports whether the token is a keyword or symbol, which is given in lower case.
func (t token) is(text string) bool {
	return (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, text)
}

func (t token) isAny(texts ...string) bool { return slices.ContainsFunc(texts, t.is) }

func (t token) isName() bool { return t.kind == word || t.kind == quotedName }

// at returns a token, or endOfFile past the end.
func (ts tokens) at(i int) token {
	if i < len(ts) {
		return ts[i]
	}
	return token{}
}

// accept removes some keywords from the front, if all are there.
func (ts *tokens) accept(texts ...string) bool {
	for i, text := range texts {
		if !ts.at(i).is(text) {
			return false
		}
	}
	*ts = (*ts)[len(texts):]
	return true
}

// take removes up to n tokens from the front, and returns them.
func (ts *tokens) take(n int) tokens {
	n = min(n, len(*ts))
	taken := (*ts)[:n:n]
	*ts = (*ts)[n:]
	return taken
}

// takeOne removes a token from the front, or all that is in the parentheses that open there.
func (ts *tokens) takeOne() tokens {
	depth := 0
	for i, t := range *ts {
		if t.is("(") {
			depth++
		} else if t.is(")") {
			depth--
		}
		if depth <= 0 {
			return ts.take(i + 1)
		}
	}
	return ts.take(len(*ts))
}

// takeOperand removes a signed literal, a call or an expression in parentheses.
func (ts *tokens) takeOperand() tokens {
	all := *ts
	if ts.at(0).isAny("-", "+") || (ts.at(0).kind == word && ts.at(1).is("(")) {
		ts.take(1)
	}
	ts.takeOne()
	return all.take(len(all) - len(*ts))
}

// takeName removes a name, which may have a database before it.
func (ts *tokens) takeName() (name sourceName, err error) {
	if ts.at(0).isName() && ts.at(1).is(".") {
		name.database = ts.take(2)[0].text
	}
	if !ts.at(0).isName() {
		return name, ts.unexpected()
	}
	name.name = ts.take(1)[0].text
	return name, nil
}

// split cuts at each comma that is outside parentheses.
func (ts tokens) split() (parts []tokens) {
	for rest := ts; ; {
		if len(rest) > 0 && !rest[0].is(",") {
			rest.takeOne()
			continue
		}
		parts = append(parts, ts.take(len(ts)-len(rest)))
		if !rest.accept(",") {
			return parts
		}
		ts = rest
	}
}

// inner returns what is inside parentheses, or nil if the tokens are not in any.
func (ts tokens) inner() tokens {
	if len(ts) < 2 || !ts[0].is("(") || !ts[len(ts)-1].is(")") {
		return nil
	}
	return ts[1 : len(ts)-1]
}

func (ts tokens) unexpected() error {
	if len(ts) == 0 {
		return pgerr.New(pgerr.SyntaxError, "syntax error at the end of the statement")
	}
	return syntaxError(ts[0].text)
}

func syntaxError(near string) error {
	return pgerr.New(pgerr.SyntaxError, "syntax error at or near %.40q", near)
}

var textEscaper = strings.NewReplacer(`\`, `\\`, `'`, `''`)

// String writes the tokens in MySQL's default dialect.
func (ts tokens) String() string {
	var out strings.Builder
	for i, t := range ts {
		if i > 0 && (t.spaced || (t.kind != symbol && ts[i-1].kind != symbol)) {
			out.WriteByte(' ')
		}
		switch {
		case t.kind == quotedText:
			out.WriteString("'" + textEscaper.Replace(t.text) + "'")
		case t.kind == rawBytes:
			out.WriteString("x'" + hex.EncodeToString([]byte(t.text)) + "'")
		case t.kind == quotedName || (t.kind == word && !isASCII(t.text)):
			out.WriteString("`" + strings.ReplaceAll(t.text, "`", "``") + "`")
		default:
			out.WriteString(t.text)
		}
	}
	return out.String()
}

var mysqlParser = sync.OnceValues(func() (*sqlparser.Parser, error) { return sqlparser.New(sqlparser.Options{}) })

// parse has vitess read the statement that some tokens make with the text around them.
func parse[S sqlparser.Statement](before string, ts tokens, after string) (statement S, err error) {
	depth, deepest := 0, 0
	for _, t := range ts {
		if t.is("(") {
			depth++
		} else if t.is(")") {
			depth--
		}
		deepest = max(deepest, depth)
	}
	if deepest > maxNesting || len(ts) > maxParsedTokens {
		return statement, pgerr.New(pgerr.StatementTooComplex, "a definition is too long or nests too deeply")
	}
	parser, err := mysqlParser()
	if err != nil {
		return statement, err
	}
	defer func() {
		if recover() != nil {
			err = ts.unexpected()
		}
	}()
	parsed, err := parser.ParseStrictDDL(before + " " + ts.String() + " " + after)
	if at, ok := errors.AsType[sqlparser.PositionedErr](err); ok && at.Near != "" {
		return statement, syntaxError(at.Near)
	}
	statement, ok := parsed.(S)
	if !ok {
		return statement, ts.unexpected()
	}
	return statement, nil
}

// parseTable parses a part of a table's definition.
func parseTable(before string, ts tokens, after string) (*sqlparser.TableSpec, error) {
	create, err := parse[*sqlparser.CreateTable]("create table t "+before, ts, after)
	if err != nil {
		return nil, err
	}
	if create.TableSpec == nil || create.Select != nil {
		return nil, ts.unexpected()
	}
	return create.TableSpec, nil
}
