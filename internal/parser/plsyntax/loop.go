package plsyntax

import "qserver/internal/pgerr"

// labeled reads a block or a loop.
func (r *reader) labeled() Statement {
	label := r.label()
	first := r.peek()
	if first.is("declare", "begin") {
		block := r.block(label)
		r.expect(";")
		return block
	}
	label.IsLoop = true
	defer r.enter(label)()
	loop := Loop{Place: Place{first.line, "LOOP"}, Label: label}
	switch r.next().key {
	case "loop":
	case "while":
		loop.Kind = "WHILE"
		loop.Condition, _ = r.expression("loop")
	case "for":
		return r.forLoop(loop)
	case "foreach":
		return r.forEach(loop)
	default:
		r.unexpected(first)
	}
	r.loopBody(&loop)
	return &loop
}

// loopBody reads what follows LOOP.
func (r *reader) loopBody(loop *Loop) {
	loop.Statements = r.statements()
	r.expect("end", "loop")
	r.endLabel(loop.Label)
	r.expect(";")
}

// loopVariable is what stands before IN. Whether a lone name declares a variable depends on what comes after.
type loopVariable struct {
	name token
	// position is that of its first token, from which its targets are read once they are known to be wanted.
	position        int
	isKnown, isList bool
}

func (r *reader) loopVariable() loopVariable {
	v := loopVariable{name: r.peek(), position: r.position}
	found, _ := r.find(r.dottedName())
	if v.isKnown = found != nil; v.name.isName() && r.ahead(1).is("in", "slice") {
		r.next()
	} else {
		v.isList = len(r.into(false).Targets) > 1
	}
	return v
}

// loopTargets returns the variables that a loop over rows or elements assigns to.
func (r *reader) loopTargets(v loopVariable, code pgerr.Code, refusal string) Into {
	if !v.isKnown {
		r.failAt(v.name.start, code, "%s", refusal)
	}
	position := r.position
	r.position = v.position
	into := r.into(false)
	r.position = position
	return *into
}

const notRowTargets = "loop variable of loop over rows must be a record variable or list of scalar variables"

func (r *reader) forLoop(loop Loop) Statement {
	v := r.loopVariable()
	r.expect("in")
	if r.sees("execute") {
		loop.Kind = "FOR over EXECUTE statement"
		return r.forQuery(loop, r.query("loop"), r.loopTargets(v, pgerr.DatatypeMismatch, notRowTargets))
	}
	parts := r.dottedName()
	if cursor, used := r.find(parts); cursor != nil && used == len(parts) &&
		(cursor.Cursor != nil || r.ahead(2*used-1).is("loop")) {
		return r.forCursor(loop, v)
	}
	reverseAt := r.peek().start
	isReverse := r.take("reverse")
	first, ended := r.sqlUntil("expression", "..", "loop")
	if ended == ".." {
		return r.forRange(loop, v, first, isReverse)
	}
	if isReverse {
		r.failAt(reverseAt, pgerr.SyntaxError, "cannot specify REVERSE in query FOR loop")
	}
	loop.Kind = "FOR over SELECT rows"
	return r.forQuery(loop, Query{Text: r.asCommand(first)}, r.loopTargets(v, pgerr.SyntaxError, notRowTargets))
}

func (r *reader) forQuery(loop Loop, query Query, into Into) *ForQuery {
	r.loopBody(&loop)
	return &ForQuery{loop, into, query}
}

func (r *reader) forRange(loop Loop, v loopVariable, from span, isReverse bool) *ForRange {
	loop.Kind = "FOR with integer loop variable"
	f := &ForRange{Loop: loop, From: r.asExpression(from), IsReverse: isReverse}
	var ended string
	if f.To, ended = r.expression("by", "loop"); ended == "by" {
		f.By, _ = r.expression("loop")
	}
	if v.isList {
		r.failAt(v.name.start, pgerr.SyntaxError, "integer FOR loop must have only one target variable")
	}
	f.Counter = r.declare(v.name.name, Type{Builtin: "int4"})
	r.loopBody(&f.Loop)
	return f
}

func (r *reader) forCursor(loop Loop, v loopVariable) *ForCursor {
	loop.Kind = "FOR over cursor"
	at := r.peek().start
	f := &ForCursor{Loop: loop, Open: Open{Place: loop.Place, Cursor: r.cursorVariable()}}
	if v.isList {
		r.failAt(v.name.start, pgerr.SyntaxError, "cursor FOR loop must have only one target variable")
	}
	if f.Open.Cursor.Cursor == nil {
		r.failAt(at, pgerr.SyntaxError, "cursor FOR loop must use a bound cursor variable")
	}
	f.Open.Arguments = r.cursorArguments(f.Open.Cursor, "loop")
	f.Record = r.declare(v.name.name, recordType)
	r.loopBody(&f.Loop)
	return f
}

func (r *reader) forEach(loop Loop) *ForEach {
	loop.Kind = "FOREACH over array"
	f, v := &ForEach{Loop: loop}, r.loopVariable()
	if r.take("slice") {
		f.Slice = int(r.constant(integerConstant).GetIval().GetIval())
	}
	r.expect("in", "array")
	f.Array, _ = r.expression("loop")
	f.Into = r.loopTargets(v, pgerr.SyntaxError,
		"loop variable of FOREACH must be a known variable or list of variables")
	r.loopBody(&f.Loop)
	return f
}
