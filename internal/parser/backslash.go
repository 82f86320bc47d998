package parser

import "strings"

// HasBareBackslash reports whether some plain string in a text has a backslash. Only then does
// the text mean something else with standard_conforming_strings off.
func HasBareBackslash(sql string) bool {
	l := lexer{text: sql}
	for t := l.next(); t.kind != tokenEnd; t = l.next() {
		if text := sql[t.start:t.end]; t.kind == tokenString && !strings.ContainsAny(text[:1], "eE$") &&
			strings.Contains(text, `\`) {
			return true
		}
	}
	return false
}
