package tree

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
)

// What PostgreSQL has and qserver lacks must not pass for a misspelling.

// syntaxNames words the features behind the nodes that the binder does not know.
var syntaxNames = map[string]string{
	"XmlExpr": "XML", "XmlSerialize": "XML", "RangeTableFunc": "XMLTABLE", "CurrentOfExpr": "WHERE CURRENT OF",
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
