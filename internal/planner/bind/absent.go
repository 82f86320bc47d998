package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// What PostgreSQL has and qserver lacks must not pass for a misspelling.

// syntaxNames words the features behind the nodes that the binder does not know.
var syntaxNames = map[string]string{
	"XmlExpr": "XML", "XmlSerialize": "XML", "RangeTableFunc": "XMLTABLE", "CurrentOfExpr": "WHERE CURRENT OF",
}

func unsupportedNode(node *pg.Node) error {
	kind := string(inner(node).Descriptor().Name())
	name, known := syntaxNames[kind]
	if !known {
		name = "syntax of the kind " + kind
	}
	return pgerr.Unsupported("%s", name).At(start(node))
}

var absentSystemColumns = strings.Fields("ctid xmin xmax cmin cmax")

// orAbsentColumn returns the error for a column that none of some items has: missing, unless PostgreSQL's tables have it.
func orAbsentColumn(missing *pgerr.Error, name string, items ...*item) *pgerr.Error {
	if slices.Contains(absentSystemColumns, name) && slices.ContainsFunc(items, func(it *item) bool { return it.tableID != nil }) {
		return pgerr.Unsupported("the system column %s", name)
	}
	return missing
}

// isTextSearch reports whether an operator is the one of full-text search that takes plain strings.
func isTextSearch(name string, operands []*types.Type) bool {
	return name == "@@" && len(operands) == 2 &&
		!slices.ContainsFunc(operands, func(t *types.Type) bool { return !isString(t) && !t.Is(types.Unknown) })
}

// refuseCatalogOnly explains a function or operator that was not found, if it was given a type that has only a few.
func refuseCatalogOnly(kind, name string, given []*types.Type, at int32) error {
	if i := slices.IndexFunc(given, (*types.Type).IsCatalogOnly); i >= 0 {
		return pgerr.Unsupported("%s %s on type %s", kind, name, given[i]).At(at)
	}
	return nil
}
