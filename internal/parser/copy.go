package parser

// CopyHasString reports whether a COPY has a string after its TO or FROM. The tree does not tell an empty one from
// STDIN or STDOUT.
func (s *Statement) CopyHasString() bool {
	l, depth := lexer{text: s.Text()}, 0
	for t := l.next(); t.kind != tokenEnd; t = l.next() {
		switch {
		case t.key == "(":
			depth++
		case t.key == ")":
			depth--
		case depth == 0 && (t.key == "to" || t.key == "from"):
			return l.next().kind == tokenString
		}
	}
	return false
}
