package tree

import (
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// SubqueryNames has the name that each scalar subquery lends to an output column. Only binding the subquery finds it.
type SubqueryNames map[*pg.SubLink]string

// jsonKeyword returns the output name of an expression of SQL/JSON, or nothing.
func jsonKeyword(node *pg.Node) string {
	switch n := node.GetNode().(type) {
	case *pg.Node_JsonParseExpr:
		return "json"
	case *pg.Node_JsonScalarExpr:
		return "json_scalar"
	case *pg.Node_JsonSerializeExpr:
		return "json_serialize"
	case *pg.Node_JsonObjectConstructor:
		return "json_object"
	case *pg.Node_JsonArrayConstructor, *pg.Node_JsonArrayQueryConstructor:
		return "json_array"
	case *pg.Node_JsonObjectAgg:
		return "json_objectagg"
	case *pg.Node_JsonArrayAgg:
		return "json_arrayagg"
	case *pg.Node_JsonFuncExpr:
		return strings.ToLower(strings.TrimSuffix(n.JsonFuncExpr.Op.String(), "_OP"))
	}
	return ""
}

// OutputName returns the name of an output column without an alias, once its expression has been bound.
func (names SubqueryNames) OutputName(node *pg.Node) string {
	if name, _ := names.impliedName(node); name != "" {
		return name
	}
	return "?column?"
}

// impliedName returns the name that an expression suggests. A weak one, such
// as a type's, gives way to that of a cast or CASE around it.
func (names SubqueryNames) impliedName(node *pg.Node) (name string, strong bool) {
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return LastName(n.ColumnRef.Fields), true
	case *pg.Node_AIndirection:
		if name := LastName(n.AIndirection.Indirection); name != "" {
			return name, true
		}
		return names.impliedName(n.AIndirection.Arg)
	case *pg.Node_FuncCall:
		return LastName(n.FuncCall.Funcname), true
	case *pg.Node_TypeCast:
		return names.strongNameOr(n.TypeCast.Arg, LastName(n.TypeCast.TypeName.Names))
	case *pg.Node_CaseExpr:
		return names.strongNameOr(n.CaseExpr.Defresult, "case")
	case *pg.Node_CollateClause:
		return names.impliedName(n.CollateClause.Arg)
	}
	name = names.keywordName(node)
	return name, name != ""
}

// keywordName returns the name of an expression that is written with a keyword.
func (names SubqueryNames) keywordName(node *pg.Node) string {
	switch n := node.GetNode().(type) {
	case *pg.Node_AExpr:
		if n.AExpr.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif"
		}
	case *pg.Node_SubLink:
		if kind := n.SubLink.SubLinkType; kind == pg.SubLinkType_EXISTS_SUBLINK ||
			kind == pg.SubLinkType_ARRAY_SUBLINK {
			return strings.ToLower(strings.TrimSuffix(kind.String(), "_SUBLINK"))
		}
		return names[n.SubLink]
	case *pg.Node_AArrayExpr:
		return "array"
	case *pg.Node_MergeSupportFunc:
		return "merge_action"
	case *pg.Node_RowExpr:
		return "row"
	case *pg.Node_CoalesceExpr:
		return "coalesce"
	case *pg.Node_GroupingFunc:
		return "grouping"
	case *pg.Node_MinMaxExpr:
		return strings.ToLower(strings.TrimPrefix(n.MinMaxExpr.Op.String(), "IS_"))
	case *pg.Node_SqlvalueFunction:
		return ValueFunctionName(n.SqlvalueFunction)
	}
	return jsonKeyword(node)
}

func (names SubqueryNames) strongNameOr(node *pg.Node, weak string) (string, bool) {
	if name, strong := names.impliedName(node); strong {
		return name, true
	}
	return weak, false
}

// Numbered returns names such as column1 and f2, for an index from 0.
func Numbered(prefix string, index int) string { return prefix + strconv.Itoa(index+1) }
