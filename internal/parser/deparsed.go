package parser

import pg "github.com/pganalyze/pg_query_go/v6"

// Deparsed prints a changed copy of the statement's query. It fails if that has a clause of qserver's own.
func (s *Statement) Deparsed(changed *pg.Node) (string, error) {
	return s.deparsed(changed, "this query")
}
