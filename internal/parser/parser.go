// Package parser turns SQL text into PostgreSQL 17's raw parse tree.
package parser

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
)

// Parse returns the statements of sql; there are none in an empty string.
func Parse(sql string) ([]*Statement, error) {
	tree, err := pg.Parse(sql)
	if err != nil {
		return nil, pgerr.New(pgerr.SyntaxError, "%w", err)
	}
	statements := make([]*Statement, len(tree.Stmts))
	for i, raw := range tree.Stmts {
		start, end := int(raw.StmtLocation), int(raw.StmtLocation+raw.StmtLen)
		if raw.StmtLen == 0 {
			end = len(sql)
		}
		statements[i] = &Statement{Node: raw.Stmt, Source: sql, Start: start, End: end}
	}
	return statements, nil
}

// ParseTypeName parses a type as it is written in a cast.
func ParseTypeName(text string) (*pg.TypeName, error) {
	statements, err := Parse("SELECT NULL::" + text)
	if err != nil {
		return nil, err
	}
	return statements[0].Node.GetSelectStmt().GetTargetList()[0].GetResTarget().GetVal().GetTypeCast().GetTypeName(), nil
}
