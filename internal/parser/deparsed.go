package parser

// Deparsed prints a query from its tree, which the caller may have changed. It fails if the query has a clause of
// qserver's own.
func (s *Statement) Deparsed() (string, error) { return s.deparsed(s.Node, "this query") }
