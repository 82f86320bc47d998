// Package dml binds INSERT, UPDATE, DELETE, MERGE and COPY FROM, and the constraints that a write must meet.
//
// It decides what is written where: the table beneath an updatable view, each column's value, and what happens on a
// conflict. The expressions and queries within a write are left to package bind, through bind.Queries. A WITH clause
// can hold a write in turn, so bind calls back through bind.Options.Writes, which is set to Bind.
package dml

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/tree"
)

type binder struct{ bind.Queries }

// Bind binds an INSERT, UPDATE, DELETE or MERGE, and refuses any other statement.
func Bind(queries bind.Queries, node *pg.Node, outer *bind.Scope) (*bind.Query, error) {
	b := &binder{queries}
	switch statement := node.Node.(type) {
	case *pg.Node_InsertStmt:
		return b.insert(statement.InsertStmt, outer)
	case *pg.Node_UpdateStmt:
		return b.update(statement.UpdateStmt, outer)
	case *pg.Node_DeleteStmt:
		return b.delete(statement.DeleteStmt, outer)
	case *pg.Node_MergeStmt:
		return b.merge(statement.MergeStmt, outer)
	}
	return nil, tree.UnsupportedNode(node)
}
