package parser

// ScriptStatement is one statement of a script, as text.
type ScriptStatement struct {
	// Text has no semicolon, and no blanks or comments around it.
	Text string
	// Start is the byte offset of Text in the script.
	Start int
}

// SplitScript cuts a script at its semicolons without parsing it, so that a
// faulty statement does not hide the others. As in psql, a semicolon inside
// quotes, comments, parentheses or a BEGIN ATOMIC body ends nothing.
func SplitScript(script string) []ScriptStatement {
	var statements []ScriptStatement
	for offset := 0; offset < len(script); {
		// A lexer for each statement keeps offsets small in a script of any size.
		source := lexer{text: script[offset:]}
		if start, end := source.scanStatement(); start < end {
			statements = append(statements, ScriptStatement{source.text[start:end], offset + start})
		}
		offset += source.offset
	}
	return statements
}

// scanStatement moves past one statement and its semicolon, and returns its extent.
func (l *lexer) scanStatement() (start, end int) {
	var previous token
	parentheses, blocks := 0, 0
	for t := l.next(); t.kind != tokenEnd; previous, t = t, l.next() {
		switch {
		case t.key == ";" && parentheses == 0 && blocks == 0:
			return start, int(previous.end)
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
			start = int(t.start)
		}
	}
	return start, int(previous.end)
}
