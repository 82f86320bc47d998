package plsyntax

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

func (r *reader) declarations() (variables []*Variable) {
	for !r.sees("begin") {
		if r.take("declare") {
			continue
		}
		if at := r.peek().start; r.label().Name != "" {
			r.failAt(at, pgerr.SyntaxError, "block label must be placed before DECLARE, not after")
		}
		switch name := r.newName(); {
		case r.take("alias"):
			r.alias(name)
		case r.sees("cursor") || r.sees("scroll") || r.sees("no", "scroll"):
			variables = append(variables, r.cursorDeclaration(name))
		default:
			variables = append(variables, r.variableDeclaration(name))
		}
	}
	return variables
}

// newName reads the name of something that the innermost block does not have yet.
func (r *reader) newName() token {
	t := r.name()
	if other, _ := r.scope.inBlock(t.name); other != nil {
		r.failNear(t, "duplicate declaration")
	}
	return t
}

// introduce brings a declared variable into reach.
func (r *reader) introduce(name token, v *Variable) *Variable {
	v.At, v.Line = name.start, name.line
	if other, _ := r.find([]string{name.name}); other != nil {
		r.body.Shadowing = append(r.body.Shadowing, v)
	}
	r.show(name.name, v)
	return v
}

func (r *reader) alias(name token) {
	r.expect("for")
	parts := r.dottedName()
	if parts == nil {
		r.unexpected(r.next())
	}
	v, used := r.find(parts)
	if v == nil || used != len(parts) {
		r.failAt(r.peek().start, pgerr.UndefinedObject, `variable "%s" does not exist`, strings.Join(parts, "."))
	}
	r.skipName(used)
	r.expect(";")
	r.show(name.name, v)
}

func (r *reader) variableDeclaration(name token) *Variable {
	isConstant := r.take("constant")
	v := r.newVariable(name.name, r.dataType())
	v.IsConstant = isConstant
	if at := r.peek().start; r.take("collate") {
		v.Collation = &pg.CollateClause{Location: at}
		for more := true; more; more = r.take(".") {
			v.Collation.Collname = append(v.Collation.Collname, pg.MakeStrNode(r.name().name))
		}
	}
	notNullAt := r.peek().start
	if v.NotNull = r.take("not"); v.NotNull {
		r.expect("null")
	}
	if r.takeAssignmentSign() || r.take("default") {
		v.Default, _ = r.expression(";")
	} else {
		r.expect(";")
	}
	if v.NotNull && v.Default == nil {
		r.failAt(notNullAt, pgerr.NullValueNotAllowed,
			`variable "%s" must have a default value, since it's declared NOT NULL`, v.Name)
	}
	return r.introduce(name, v)
}

func (r *reader) dataType() Type {
	t, parts := Type{At: r.peek().start}, r.dottedName()
	if after := 2*len(parts) - 1; parts != nil && r.ahead(after).is("%") && r.ahead(after+1).is("type", "rowtype") {
		r.position += after + 1
		switch v, used := r.find(parts); {
		case r.next().is("rowtype"):
			t.OfTable = parts
		case v != nil && used == len(parts):
			t.OfVariable = v
		case len(parts) == 1:
			r.fail(pgerr.New(pgerr.UndefinedObject, `variable "%s" does not exist`, parts[0]))
		default:
			t.OfColumn = parts
		}
		t.IsArray = r.arrayBounds()
		return t
	}
	s := span{t.At, t.At}
	followers := []string{";", "collate", "not", "=", ":=", "default"}
	for depth := 0; !r.peek().is(followers...) && (depth > 0 || !r.peek().is(",", ")")); {
		next := r.next()
		switch {
		case next.kind == endOfBody && depth > 0:
			r.failNear(next, "mismatched parentheses")
		case next.kind == endOfBody:
			r.failNear(next, "incomplete data type declaration")
		case next.is("("):
			depth++
		case next.is(")"):
			depth--
		}
		s.end = next.end
	}
	if s.start == s.end {
		r.failNear(r.peek(), "missing data type declaration")
	}
	var err error
	if t.Name, err = parser.ParseTypeName(r.textOf(s)); err != nil {
		r.fail(pgerr.From(err).At(t.At))
	}
	return t
}

// arrayBounds reads ARRAY or brackets, and reports whether there were any. As in SQL, the sizes mean nothing.
func (r *reader) arrayBounds() (isArray bool) {
	for isArray = r.take("array"); r.take("["); isArray = true {
		if r.peek().kind == integerConstant {
			r.next()
		}
		if !r.take("]") {
			r.failNear(r.peek(), `syntax error, expected "]"`)
		}
	}
	return isArray
}

func (r *reader) scroll() Scroll {
	switch {
	case r.take("no", "scroll"):
		return NoScroll
	case r.take("scroll"):
		return Scrolls
	}
	return ScrollUnsaid
}

func (r *reader) cursorDeclaration(name token) *Variable {
	cursor := &Cursor{Scroll: r.scroll()}
	r.expect("cursor")
	leave := r.enter(&Label{Name: name.name})
	if r.take("(") {
		for more := true; more; more = r.take(",") {
			parameter := r.newName()
			cursor.Parameters = append(cursor.Parameters,
				r.introduce(parameter, r.newVariable(parameter.name, r.dataType())))
		}
		r.expect(")")
	}
	if !r.take("is") {
		r.expect("for")
	}
	cursor.Query = r.command(";")
	leave()
	v := r.newVariable(name.name, Type{Builtin: "refcursor"})
	v.Cursor = cursor
	return r.introduce(name, v)
}

// target reads the name of a variable, or of one of its fields. It may be followed by more, which it leaves.
func (r *reader) target() Target {
	first, parts := r.peek(), r.dottedName()
	if parts == nil {
		r.unexpected(first)
	}
	v, used := r.find(parts)
	switch {
	case v == nil:
		r.failAt(first.start, pgerr.SyntaxError, `"%s" is not a known variable`, strings.Join(parts, "."))
	case v.IsConstant:
		r.failAt(first.start, pgerr.ErrorInAssignment, `variable "%s" is declared CONSTANT`, v.Name)
	case used < len(parts):
		r.skipName(used + 1)
		return Target{v, parts[used]}
	}
	r.skipName(used)
	return Target{Variable: v}
}

func (t Target) isSurelyRow() bool { return t.Field == "" && isSurelyRow(t.Variable) }

func (r *reader) scalarTarget() Target {
	at := r.peek().start
	t := r.target()
	if t.isSurelyRow() {
		r.failAt(at, pgerr.SyntaxError, `"%s" is not a scalar variable`, t.Variable.Name)
	}
	return t
}

// into reads what follows INTO.
func (r *reader) into(mayBeStrict bool) *Into {
	const maxTargets = 1024
	into := &Into{IsStrict: mayBeStrict && r.take("strict")}
	into.Targets = []Target{r.target()}
	if into.Targets[0].isSurelyRow() && r.sees(",") {
		r.failAt(r.peek().start, pgerr.SyntaxError, "record variable cannot be part of multiple-item INTO list")
	}
	for r.take(",") {
		if len(into.Targets) == maxTargets {
			r.failAt(r.last().start, pgerr.ProgramLimitExceeded, "too many INTO variables specified")
		}
		into.Targets = append(into.Targets, r.scalarTarget())
	}
	return into
}

func (r *reader) assignment(place Place) *Assign {
	whole := span{start: r.peek().start}
	a := &Assign{Place: place, Target: r.target()}
	part := span{r.peek().start, r.peek().start}
	var subscripts []span
	isElement := true
	for !r.takeAssignmentSign() {
		switch t := r.next(); {
		case t.is("["):
			first := r.position
			subscript, _ := r.sqlUntil("expression", "]")
			subscripts = append(subscripts, subscript)
			isElement = isElement &&
				!slices.ContainsFunc(r.tokens[first:r.position], func(t token) bool { return t.is(":") })
		case t.is(".") && r.peek().name != "":
			r.next()
			isElement = false
		default:
			r.unexpected(t)
		}
		part.end = r.last().end
	}
	value := span{r.last().end, r.last().end}
	if !r.take(";") {
		value, _ = r.sqlUntil("statement", ";")
	}
	whole.end = value.end
	a.Value = r.partOf(Assignment, whole, value)
	if part.start == part.end {
		return a
	}
	// The stand-in makes the rest of the target something that SQL's grammar reads.
	const standIn = selectWord + "$1"
	a.Held = r.newVariable("", Type{})
	a.Part = r.fragment(Assignment, r.textOf(whole), standIn+r.textOf(part),
		part.start-whole.start-int32(len(standIn)), part.start-int32(len(standIn)))
	for i := 0; isElement && i < len(subscripts); i++ {
		a.Subscripts = append(a.Subscripts, r.partOf(Assignment, whole, subscripts[i]))
	}
	return a
}
