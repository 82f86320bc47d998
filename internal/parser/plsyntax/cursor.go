package plsyntax

import (
	"math"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
)

func (r *reader) cursorVariable() *Variable {
	first, parts := r.peek(), r.dottedName()
	if parts == nil {
		r.unexpected(first)
	}
	v, used := r.find(parts)
	if v == nil {
		r.failAt(first.start, pgerr.SyntaxError, `"%s" is not a known variable`, strings.Join(parts, "."))
	}
	if r.skipName(len(parts)); used < len(parts) || r.sees("[") {
		r.failAt(first.start, pgerr.DatatypeMismatch, "cursor variable must be a simple variable")
	}
	r.body.CursorUses = append(r.body.CursorUses, Use{v, first.start})
	return v
}

func (r *reader) open(place Place) *Open {
	open := &Open{Place: place, Cursor: r.cursorVariable()}
	if open.Cursor.Cursor != nil {
		open.Arguments = r.cursorArguments(open.Cursor, ";")
		return open
	}
	open.Scroll = r.scroll()
	if !r.take("for") {
		if isSurelyScalar(open.Cursor) && open.Cursor.Type.Builtin != "refcursor" {
			r.fail(NotCursor(r.body.CursorUses[len(r.body.CursorUses)-1]))
		}
		r.failNear(r.peek(), `syntax error, expected "FOR"`)
	}
	open.Query = r.query(";")
	return open
}

// NotCursor is the error for one of a body's CursorUses whose variable has another type.
func NotCursor(use Use) *pgerr.Error {
	return pgerr.New(pgerr.DatatypeMismatch, `variable "%s" must be of type cursor or refcursor`, use.Variable.Name).
		At(use.At)
}

// cursorArguments reads those of a bound cursor, by position or by name, and the token that must follow.
func (r *reader) cursorArguments(cursor *Variable, until string) []*Fragment {
	parameters := cursor.Cursor.Parameters
	refuse := func(at token, format string, args ...any) { r.failAt(at.start, pgerr.SyntaxError, format, args...) }
	switch hasList := r.sees("("); {
	case hasList && len(parameters) == 0:
		refuse(r.peek(), `cursor "%s" has no arguments`, cursor.Name)
	case !hasList && len(parameters) > 0:
		refuse(r.peek(), `cursor "%s" has arguments`, cursor.Name)
	}
	r.take("(")
	arguments := make([]*Fragment, len(parameters))
	for i := range parameters {
		first, position := r.peek(), i
		if first.isName() && r.ahead(1).is(":=") {
			r.position += 2
			position = slices.IndexFunc(parameters, func(p *Variable) bool { return p.Name == first.name })
		}
		if position < 0 {
			refuse(first, `cursor "%s" has no argument named "%s"`, cursor.Name, first.name)
		}
		if arguments[position] != nil {
			refuse(first, `value for parameter "%s" of cursor "%s" specified more than once`,
				parameters[position].Name, cursor.Name)
		}
		var ended string
		switch arguments[position], ended = r.expression(",", ")"); {
		case ended == ")" && i < len(parameters)-1:
			refuse(r.last(), `not enough arguments for cursor "%s"`, cursor.Name)
		case ended == "," && i == len(parameters)-1:
			refuse(r.last(), `too many arguments for cursor "%s"`, cursor.Name)
		}
	}
	r.expect(until)
	return arguments
}

func (r *reader) fetch(place Place, first token) *Fetch {
	f := &Fetch{Place: place, Direction: pg.FetchDirection_FETCH_FORWARD, HowMany: 1}
	mayReturnSeveral := r.direction(f)
	f.Cursor = r.cursorVariable()
	if first.is("fetch") {
		r.expect("into")
		f.Into = r.into(false)
		if mayReturnSeveral {
			r.failAt(first.start, pgerr.FeatureNotSupported, "FETCH statement cannot return multiple rows")
		}
	}
	r.expect(";")
	return f
}

// direction reads all that stands before the cursor's name, and reports whether it may pass over several rows.
func (r *reader) direction(f *Fetch) (mayReturnSeveral bool) {
	if v, _ := r.find(r.dottedName()); v != nil && !r.ahead(1).is("from", "in") || r.take("from") || r.take("in") {
		return false
	}
	hasCount := false
	switch t := r.next(); t.key {
	case "next":
	case "prior":
		f.Direction = pg.FetchDirection_FETCH_BACKWARD
	case "first":
		f.Direction = pg.FetchDirection_FETCH_ABSOLUTE
	case "last":
		f.Direction, f.HowMany = pg.FetchDirection_FETCH_ABSOLUTE, -1
	case "absolute":
		f.Direction, hasCount = pg.FetchDirection_FETCH_ABSOLUTE, true
	case "relative":
		f.Direction, hasCount = pg.FetchDirection_FETCH_RELATIVE, true
	case "backward":
		f.Direction = pg.FetchDirection_FETCH_BACKWARD
		fallthrough
	case "forward":
		mayReturnSeveral = !r.peek().is("from", "in")
	default:
		r.position--
		mayReturnSeveral = true
	}
	if mayReturnSeveral && r.take("all") {
		f.HowMany = math.MaxInt64
	} else if hasCount || mayReturnSeveral {
		f.Count, _ = r.expression("in", "from")
		return mayReturnSeveral
	}
	if !r.take("from") && !r.take("in") {
		r.failNear(r.peek(), "expected FROM or IN")
	}
	return mayReturnSeveral
}
