package parser

import pg "github.com/pganalyze/pg_query_go/v6"

// IsQueryOrWrite reports whether a statement is a SELECT without INTO, an INSERT, an UPDATE, a DELETE or a MERGE.
func IsQueryOrWrite(node *pg.Node) bool {
	switch n := node.GetNode().(type) {
	case *pg.Node_SelectStmt:
		leftmost := n.SelectStmt
		for leftmost.Larg != nil {
			leftmost = leftmost.Larg
		}
		return leftmost.IntoClause == nil
	case *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt, *pg.Node_MergeStmt:
		return true
	}
	return false
}
