package tree

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
)

// Decoration returns the first part of a call that only aggregates and window functions take.
func Decoration(call *pg.FuncCall, name string) string {
	switch {
	case call.AggStar:
		return name + "(*)"
	case call.AggDistinct:
		return "DISTINCT"
	case call.AggWithinGroup:
		return "WITHIN GROUP"
	case len(call.AggOrder) > 0:
		return "ORDER BY"
	case call.AggFilter != nil:
		return "FILTER"
	case call.Over != nil:
		return "OVER"
	}
	return ""
}

// NotAggregate returns the error for a call of a plain function that has a Decoration.
func NotAggregate(call *pg.FuncCall, name string) error {
	part, expected := Decoration(call, name), "an aggregate function"
	if part == "OVER" {
		expected = "a window function nor an aggregate function"
	}
	return pgerr.New(pgerr.WrongObjectType, "%s specified, but %s is not %s", part, name, expected).At(call.Location)
}

// ValueFunctionName returns the keyword of CURRENT_DATE or its like, in lower case.
func ValueFunctionName(e *pg.SQLValueFunction) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(e.Op.String(), "SVFOP_"), "_N"))
}

// SplitUnnest turns unnest(a, b) into the built-in unnest(a) and unnest(b).
func SplitUnnest(node *pg.Node) []*pg.Node {
	call := node.GetFuncCall()
	if len(call.GetArgs()) < 2 || Dotted(call.Funcname) != "unnest" || Decoration(call, "") != "" || call.FuncVariadic {
		return []*pg.Node{node}
	}
	nodes := make([]*pg.Node, len(call.Args))
	builtIn := []*pg.Node{pg.MakeStrNode(SystemSchema), pg.MakeStrNode("unnest")}
	for i, arg := range call.Args {
		nodes[i] = pg.MakeFuncCallNode(builtIn, []*pg.Node{arg}, call.Location)
	}
	return nodes
}
