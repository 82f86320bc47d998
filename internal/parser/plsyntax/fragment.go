package plsyntax

import (
	"strings"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// FragmentKind says what a Fragment is, in the words of an error's context.
type FragmentKind string

// The kinds.
const (
	SQLStatement  FragmentKind = "SQL statement"
	SQLExpression FragmentKind = "SQL expression"
	Assignment    FragmentKind = "PL/pgSQL assignment"
)

// Fragment is a piece of SQL in a body.
type Fragment struct {
	Index int
	Kind  FragmentKind
	// Text is what messages show. That of an assignment's value, or of its target, is the whole assignment.
	Text string
	// SQL is the command that stands for it. An expression is a query of one column.
	SQL   string
	Scope *Scope
	// toText and toBody turn an offset in SQL into one in Text, and in the body.
	toText, toBody int32
}

const selectWord = "SELECT "

// Parse returns the fragment's command. An error has its offset in SQL.
func (f *Fragment) Parse() (*parser.Statement, error) {
	statements, err := parser.Parse(f.SQL)
	if err != nil {
		return nil, err
	}
	if len(statements) != 1 {
		return nil, pgerr.New(pgerr.SyntaxError, `syntax error at or near ";"`).At(int32(strings.Index(f.SQL, ";")))
	}
	return statements[0], nil
}

// Explain says where an error arose that came of binding or running the fragment.
func (f *Fragment) Explain(err error) *pgerr.Error {
	failure := pgerr.From(err)
	if at := failure.Offset(); at >= 0 {
		return failure.Unlocated().At(max(at+f.toText, 0)).Within(f.Text)
	}
	return failure.WithContext("%s", f.Context())
}

// Context returns the fragment's line in an error's context.
func (f *Fragment) Context() string { return string(f.Kind) + ` "` + f.Text + `"` }

// check parses the fragment, and places an error in the body.
func (f *Fragment) check() *pgerr.Error {
	if _, err := f.Parse(); err != nil {
		failure := pgerr.From(err)
		return failure.Unlocated().At(max(failure.Offset(), 0) + f.toBody)
	}
	return nil
}

// fragment adds SQL whose first byte stands at an offset of the body, or would if the body had it.
func (r *reader) fragment(kind FragmentKind, text, sql string, toText, at int32) *Fragment {
	f := &Fragment{
		Index: len(r.body.Fragments), Kind: kind, Text: text, SQL: sql, Scope: r.scope, toText: toText, toBody: at,
	}
	if r.options.ChecksSQL {
		if err := f.check(); err != nil {
			r.fail(err)
		}
	}
	r.body.Fragments = append(r.body.Fragments, f)
	return f
}

// span is the bytes of the body from start up to end.
type span struct{ start, end int32 }

func (r *reader) textOf(s span) string { return r.text[s.start:s.end] }

func (r *reader) asExpression(s span) *Fragment { return r.partOf(SQLExpression, s, s) }

// partOf makes an expression of a part of some text.
func (r *reader) partOf(kind FragmentKind, whole, part span) *Fragment {
	const added = int32(len(selectWord))
	return r.fragment(kind, r.textOf(whole), selectWord+r.textOf(part), part.start-whole.start-added, part.start-added)
}

func (r *reader) asCommand(s span) *Fragment {
	return r.fragment(SQLStatement, r.textOf(s), r.textOf(s), 0, s.start)
}

// expression reads one up to any of some tokens, and takes that token too.
func (r *reader) expression(until ...string) (_ *Fragment, ended string) {
	s, ended := r.sqlUntil("expression", until...)
	return r.asExpression(s), ended
}

// command reads an SQL command as expression does.
func (r *reader) command(until string) *Fragment {
	s, _ := r.sqlUntil("statement", until)
	return r.asCommand(s)
}

// sqlUntil passes over SQL up to one of some tokens outside of any brackets. An error names the last of them.
func (r *reader) sqlUntil(noun string, until ...string) (s span, ended string) {
	s.start = r.peek().start
	s.end = s.start
	for depth := 0; ; {
		t := r.next()
		if depth == 0 && t.is(until...) {
			if s.end == s.start {
				r.failNear(t, "missing "+strings.Replace(noun, "statement", "SQL statement", 1))
			}
			return s, t.key
		}
		switch {
		case t.is("(", "["):
			depth++
		case t.is(")", "]"):
			if depth--; depth < 0 {
				r.failNear(t, "mismatched parentheses")
			}
		case (t.is(";") || t.kind == endOfBody) && depth > 0:
			r.failNear(t, "mismatched parentheses")
		case t.is(";") || t.kind == endOfBody:
			r.failAt(t.start, pgerr.SyntaxError, `missing "%s" at end of SQL %s`,
				strings.ToUpper(until[len(until)-1]), noun)
		}
		s.end = t.end
	}
}

// plainCommand reads an SQL command that has no word of the language's own but INTO, which it blanks out.
func (r *reader) plainCommand(place Place) *Command {
	command, first := &Command{Place: place}, r.peek()
	whole, into := span{first.start, first.end}, span{}
	// The body of a routine that the command defines may have semicolons between BEGIN or CASE and END.
	definesRoutine := r.sees("create", "function") || r.sees("create", "procedure") ||
		r.sees("create", "or", "replace", "function") || r.sees("create", "or", "replace", "procedure")
	var previous token
	for brackets, blocks := 0, 0; ; {
		t := r.next()
		switch {
		case t.kind == endOfBody:
			r.failNear(t, "unexpected end of function definition")
		case t.is(";") && brackets == 0 && blocks == 0:
			text := []byte(r.textOf(whole))
			for i := into.start; i < min(into.end, whole.end); i++ {
				text[i-whole.start] = ' '
			}
			command.Query.Text = r.fragment(SQLStatement, string(text), string(text), 0, whole.start)
			return command
		case t.is("("):
			brackets++
		case t.is(")"):
			brackets = max(brackets-1, 0)
		case t.is("begin", "case") && definesRoutine && brackets == 0:
			blocks++
		case t.is("end") && brackets == 0:
			blocks = max(blocks-1, 0)
		case t.is("into") && !previous.is("insert", "merge") && !first.is("import") && blocks == 0:
			if command.Into != nil {
				r.failNear(t, "INTO specified more than once")
			}
			command.Into = r.into(true)
			into = span{t.start, r.peek().start}
			continue
		}
		whole.end, previous = t.end, t
	}
}
