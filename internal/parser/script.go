package parser

import (
	"strings"

	"qserver/internal/pgerr"
)

// Cut is where the first statement of a script lies.
type Cut struct {
	// Start and End leave out the semicolon, and the blanks and comments around the statement. They are equal if it is
	// empty.
	Start, End int
	// Next is where the rest of the script starts.
	Next int
	// Terminated says that a semicolon ended the statement, and not the end of the text.
	Terminated bool
	// Backslash is where the first backslash outside quotes and comments lies, or 0. psql reads a command there.
	Backslash int
}

// CutStatement finds the first statement of a script without parsing it, so that a
// faulty one does not hide the others. As in psql, a semicolon inside
// quotes, comments, parentheses or a BEGIN ATOMIC body ends nothing.
func CutStatement(script string) (cut Cut) {
	var previous token
	source, parentheses, blocks := lexer{text: script}, 0, 0
	for t := source.next(); t.kind != tokenEnd; previous, t = t, source.next() {
		cut.Terminated = t.key == ";" && parentheses == 0 && blocks == 0
		if cut.Terminated {
			break
		}
		switch {
		case t.key == `\` && cut.Backslash == 0:
			cut.Backslash = int(t.start)
		case t.key == "(":
			parentheses++
		case t.key == ")" && parentheses > 0:
			parentheses--
		case t.key == "atomic" && previous.key == "begin", t.key == "case" && blocks > 0:
			blocks++
		case t.key == "end" && blocks > 0:
			blocks--
		}
		if previous.kind == tokenEnd {
			cut.Start = int(t.start)
		}
	}
	cut.End, cut.Next = int(previous.end), source.offset
	return cut
}

// CheckPsqlCommand takes text that starts with a backslash, and fails unless that command of psql can be passed over.
func CheckPsqlCommand(text string) error {
	// pg_dump wraps its output in these two, which only restrain psql.
	if command := strings.Fields(text)[0]; command != `\restrict` && command != `\unrestrict` {
		return pgerr.New(pgerr.SyntaxError, "%s is a command of psql, not SQL", command)
	}
	return nil
}
