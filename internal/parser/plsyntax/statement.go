package plsyntax

import (
	"fmt"
	"strings"

	"qserver/internal/pgerr"
)

// statements reads up to the word that ends a list of them.
func (r *reader) statements() (list []Statement) {
	if r.depth++; r.depth > maxDepth {
		r.fail(tooComplex("Statements can be nested %d deep.", maxDepth))
	}
	for r.seesAssignment() || !r.peek().is("end", "else", "elsif", "elseif", "when", "exception") {
		if r.take("null") {
			r.expect(";")
		} else {
			list = append(list, r.statement())
		}
	}
	r.depth--
	return list
}

// seesAssignment lets a variable have the name of a statement, since none of those goes on as an assignment does.
func (r *reader) seesAssignment() bool {
	parts := r.dottedName()
	return len(parts) > 1 || (len(parts) == 1 && r.ahead(1).is(":=", "=", "["))
}

func (r *reader) statement() Statement {
	first := r.peek()
	place := Place{first.line, strings.ToUpper(first.key)}
	if r.seesAssignment() {
		return r.assignment(Place{first.line, "assignment"})
	}
	switch first.key {
	case "<<", "declare", "begin", "loop", "while", "for", "foreach":
		return r.labeled()
	case "call", "do":
		return &Call{place, r.command(";")}
	case "perform":
		s, _ := r.sqlUntil("statement", ";")
		text := "SELECT" + r.text[first.end:s.end]
		query := Query{Text: r.fragment(SQLStatement, text, text, 0, s.start+1)}
		return &Command{Place: place, IsPerform: true, Query: query}
	}
	r.next()
	switch first.key {
	case "if":
		return r.ifStatement(place)
	case "case":
		return r.caseStatement(place)
	case "exit", "continue":
		return r.exit(place, first)
	case "return":
		return r.returnStatement(place, first)
	case "raise":
		return r.raise(place)
	case "assert":
		return r.assert(place)
	case "execute":
		return r.execute(place)
	case "get":
		return r.getDiagnostics(place, first)
	case "open":
		return r.open(place)
	case "fetch", "move":
		return r.fetch(place, first)
	case "close":
		closing := &Close{place, r.cursorVariable()}
		r.expect(";")
		return closing
	case "commit", "rollback":
		return r.endTransaction(place, first.is("commit"))
	}
	if !first.isName() {
		r.unexpected(first)
	}
	r.position--
	return r.plainCommand(Place{first.line, "SQL statement"})
}

func (r *reader) ifStatement(place Place) *Choice {
	choice := &Choice{Place: place}
	for more := true; more; more = r.take("elsif") || r.take("elseif") {
		condition, _ := r.expression("then")
		choice.Branches = append(choice.Branches, Branch{condition, r.statements()})
	}
	if r.take("else") {
		choice.Else = r.statements()
	}
	r.expect("end", "if", ";")
	return choice
}

func (r *reader) caseStatement(place Place) *Choice {
	choice := &Choice{Place: place}
	if !r.take("when") {
		choice.Subject, _ = r.expression("when")
		choice.Held = r.newVariable(fmt.Sprintf("__Case__Variable_%d__", len(r.body.Variables)), Type{})
	}
	for more := true; more; more = r.take("when") {
		choice.Branches = append(choice.Branches, Branch{r.caseCondition(choice.Held), r.statements()})
	}
	if choice.MustMatch = !r.take("else"); !choice.MustMatch {
		choice.Else = r.statements()
	}
	r.expect("end", "case", ";")
	return choice
}

// caseCondition reads what follows WHEN. If the CASE has a subject, that is a list of values for it to be among.
func (r *reader) caseCondition(subject *Variable) *Fragment {
	s, _ := r.sqlUntil("expression", "then")
	if subject == nil {
		return r.asExpression(s)
	}
	defer r.enter(&Label{})()
	r.show(subject.Name, subject)
	before := `"` + subject.Name + `" IN (`
	text := before + r.textOf(s) + ")"
	return r.fragment(SQLExpression, text, selectWord+text,
		-int32(len(selectWord)), s.start-int32(len(selectWord+before)))
}

func (r *reader) exit(place Place, first token) *Exit {
	exit := &Exit{Place: place, Continues: first.is("continue")}
	if r.peek().isName() {
		t := r.next()
		switch exit.Label = r.scope.findLabel(func(label *Label) bool { return label.Name == t.name }); {
		case exit.Label == nil:
			r.failAt(t.start, pgerr.SyntaxError,
				`there is no label "%s" attached to any block or loop enclosing this statement`, t.name)
		case exit.Continues && !exit.Label.IsLoop:
			r.failAt(t.start, pgerr.SyntaxError, `block label "%s" cannot be used in CONTINUE`, t.name)
		}
	} else if exit.Label = r.scope.findLabel(func(label *Label) bool { return label.IsLoop }); exit.Label == nil {
		if exit.Continues {
			r.failAt(first.start, pgerr.SyntaxError, "CONTINUE cannot be used outside a loop")
		}
		r.failAt(first.start, pgerr.SyntaxError, "EXIT cannot be used outside a loop, unless it has a label")
	}
	if r.take("when") {
		exit.Condition, _ = r.expression(";")
	} else {
		r.expect(";")
	}
	return exit
}

func (r *reader) returnStatement(place Place, first token) Statement {
	hasVariable := func(name string) bool { v, _ := r.find([]string{name}); return v != nil }
	if kind := r.peek(); kind.is("next", "query") && (r.signature.ReturnsSet || !hasVariable(kind.name)) {
		place.Kind += " " + strings.ToUpper(r.next().key)
		if !r.signature.ReturnsSet {
			r.failAt(first.start, pgerr.DatatypeMismatch, "cannot use %s in a non-SETOF function", place.Kind)
		}
		if kind.is("query") {
			return &ReturnQuery{place, r.query(";")}
		}
	}
	result := &Return{Place: place, IsNext: place.Kind != "RETURN"}
	var refusal *pgerr.Error
	switch {
	case r.signature.ReturnsSet && !result.IsNext:
		refusal = pgerr.New(pgerr.DatatypeMismatch, "RETURN cannot have a parameter in function returning set").
			WithHint("Use RETURN NEXT or RETURN QUERY.")
	case r.signature.Returns == ReturnsFromProcedure:
		refusal = pgerr.New(pgerr.SyntaxError, "RETURN cannot have a parameter in a procedure")
	case r.signature.Returns == ReturnsVoid && !result.IsNext:
		refusal = pgerr.New(pgerr.DatatypeMismatch, "RETURN cannot have a parameter in function returning void")
	case r.hasOutputs():
		refusal = pgerr.New(pgerr.DatatypeMismatch,
			"%s cannot have a parameter in function with OUT parameters", place.Kind)
	default:
		result.Value, _ = r.expression(";")
		return result
	}
	if !r.take(";") {
		r.fail(refusal.At(r.peek().start))
	}
	return result
}

// query reads a command, or EXECUTE with its USING, up to a token.
func (r *reader) query(until string) Query {
	if !r.take("execute") {
		return Query{Text: r.command(until)}
	}
	text, ended := r.expression("using", until)
	query := Query{Text: text, IsDynamic: true}
	if ended == "using" {
		query.Using, _ = r.expressions(until)
	}
	return query
}

// expressions reads a list of them, with commas between, as expression reads one.
func (r *reader) expressions(until ...string) (list []*Fragment, ended string) {
	for ended = ","; ended == ","; {
		var next *Fragment
		next, ended = r.expression(append([]string{","}, until...)...)
		list = append(list, next)
	}
	return list, ended
}

// execute takes INTO and USING in either order.
func (r *reader) execute(place Place) *Command {
	text, ended := r.expression("into", "using", ";")
	command := &Command{Place: place, Query: Query{Text: text, IsDynamic: true}}
	for ended != ";" {
		switch {
		case ended == "into" && command.Into == nil:
			command.Into = r.into(true)
			ended = r.next().key
		case ended == "using" && command.Query.Using == nil:
			command.Query.Using, ended = r.expressions("into", ";")
		default:
			r.unexpected(r.last())
		}
	}
	return command
}

func (r *reader) endTransaction(place Place, commits bool) *EndTransaction {
	end := &EndTransaction{Place: place, Commits: commits}
	if r.take("and") {
		end.Chains = !r.take("no")
		r.expect("chain")
	}
	r.expect(";")
	return end
}
