package tree

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
)

// What PostgreSQL has and qserver lacks must not pass for a misspelling.

// syntaxNames words the features behind the nodes that the binder does not know.
var syntaxNames = map[string]string{
	"XmlExpr": "XML", "XmlSerialize": "XML", "RangeTableFunc": "XMLTABLE",
}

// UnsupportedNode returns the error for syntax that the binder does not know.
func UnsupportedNode(node *pg.Node) error {
	kind := string(inner(node).Descriptor().Name())
	name, known := syntaxNames[kind]
	if !known {
		name = "syntax of the kind " + kind
	}
	return pgerr.Unsupported("%s", name).At(Start(node))
}

// OrAbsentColumn returns the error for a column that was not found. That is missing, unless
// it was looked for in a table and is one of the system columns that PostgreSQL's all have.
func OrAbsentColumn(missing *pgerr.Error, name string, isInTable bool) *pgerr.Error {
	if isInTable && slices.Contains(catalog.SystemColumnNames, name) {
		return pgerr.Unsupported("the system column %s here", name)
	}
	return missing
}
