package bind

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// outputName returns the name of an output column without an alias, once its expression has been bound.
func (b *Binder) outputName(node *pg.Node) string {
	if name, _ := b.impliedName(node); name != "" {
		return name
	}
	return "?column?"
}

// impliedName returns the name that an expression suggests. A weak one, such
// as a type's, gives way to that of a cast or CASE around it.
func (b *Binder) impliedName(node *pg.Node) (name string, strong bool) {
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return lastName(n.ColumnRef.Fields), true
	case *pg.Node_AIndirection:
		if name := lastName(n.AIndirection.Indirection); name != "" {
			return name, true
		}
		return b.impliedName(n.AIndirection.Arg)
	case *pg.Node_FuncCall:
		return lastName(n.FuncCall.Funcname), true
	case *pg.Node_TypeCast:
		return b.strongNameOr(n.TypeCast.Arg, lastName(n.TypeCast.TypeName.Names))
	case *pg.Node_CaseExpr:
		return b.strongNameOr(n.CaseExpr.Defresult, "case")
	case *pg.Node_CollateClause:
		return b.impliedName(n.CollateClause.Arg)
	}
	name = b.keywordName(node)
	return name, name != ""
}

// keywordName returns the name of an expression that is written with a keyword.
func (b *Binder) keywordName(node *pg.Node) string {
	switch n := node.GetNode().(type) {
	case *pg.Node_AExpr:
		if n.AExpr.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif"
		}
	case *pg.Node_SubLink:
		if kind := n.SubLink.SubLinkType; kind == pg.SubLinkType_EXISTS_SUBLINK || kind == pg.SubLinkType_ARRAY_SUBLINK {
			return strings.ToLower(strings.TrimSuffix(kind.String(), "_SUBLINK"))
		}
		return b.subqueryNames[n.SubLink]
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
		return valueFunctionName(n.SqlvalueFunction)
	}
	return jsonKeyword(node)
}

func (b *Binder) strongNameOr(node *pg.Node, weak string) (string, bool) {
	if name, strong := b.impliedName(node); strong {
		return name, true
	}
	return weak, false
}

// lastName returns the last name in a list that may also hold subscripts and stars.
func lastName(nodes []*pg.Node) (name string) {
	for _, node := range nodes {
		if word := node.GetString_(); word != nil {
			name = word.Sval
		}
	}
	return name
}
