package bind

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"

	"qserver/internal/pgerr"
)

// nowhere is the location of what does not stand in the text.
const nowhere int32 = -1

const systemSchema = "pg_catalog"

// words returns the strings of a list of names, with "*" for a star.
func words(nodes []*pg.Node) []string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.GetString_().GetSval()
		if node.GetAStar() != nil {
			names[i] = "*"
		}
	}
	return names
}

func dotted(nodes []*pg.Node) string { return strings.Join(words(nodes), ".") }

// endsInStar reports whether the last of some names or subscripts is *.
func endsInStar(nodes []*pg.Node) bool {
	return len(nodes) > 0 && nodes[len(nodes)-1].GetAStar() != nil
}

// qualifiedName splits the name of a type, function or operator. The schema may be empty.
func (b *Binder) qualifiedName(nodes []*pg.Node, at int32) (schema, name string, err error) {
	parts := words(nodes)
	switch {
	case len(parts) == 1:
		return "", parts[0], nil
	case len(parts) > 3:
		return "", "", tooManyNames(nodes, at)
	case len(parts) == 3 && parts[0] != b.Database:
		return "", "", crossDatabase(dotted(nodes), at)
	}
	return parts[len(parts)-2], parts[len(parts)-1], nil
}

// checkSchema explains a name that was not found, if its schema is at fault.
func (b *Binder) checkSchema(schema string, at int32) error {
	if schema == "" || schema == systemSchema || b.Definitions == nil {
		return nil
	}
	return located(b.Definitions.CheckSchema(schema), at)
}

func tooManyNames(nodes []*pg.Node, at int32) error {
	return pgerr.New(pgerr.SyntaxError, "improper qualified name (too many dotted names): %s", dotted(nodes)).At(at)
}

func crossDatabase(name string, at int32) error {
	return pgerr.New(pgerr.FeatureNotSupported, "cross-database references are not implemented: %s", name).At(at)
}

// inner returns the message that a node wraps.
func inner(node *pg.Node) protoreflect.Message {
	message := node.ProtoReflect()
	return message.Get(message.WhichOneof(message.Descriptor().Oneofs().Get(0))).Message()
}

// start returns where an expression begins. A node's own location is that of its operator or keyword.
func start(node *pg.Node) int32 {
	if node.GetNode() == nil {
		return nowhere
	}
	switch n := node.Node.(type) {
	case *pg.Node_AConst:
		return n.AConst.Location
	case *pg.Node_ColumnRef:
		return n.ColumnRef.Location
	case *pg.Node_AExpr:
		return earliest(n.AExpr.Location, start(n.AExpr.Lexpr))
	case *pg.Node_BoolExpr:
		return earliest(n.BoolExpr.Location, start(n.BoolExpr.Args[0]))
	case *pg.Node_TypeCast:
		return earliest(earliest(n.TypeCast.Location, n.TypeCast.TypeName.Location), start(n.TypeCast.Arg))
	case *pg.Node_NullTest:
		return start(n.NullTest.Arg)
	case *pg.Node_BooleanTest:
		return start(n.BooleanTest.Arg)
	case *pg.Node_CollateClause:
		return start(n.CollateClause.Arg)
	case *pg.Node_AIndirection:
		return start(n.AIndirection.Arg)
	case *pg.Node_SortBy:
		return start(n.SortBy.Node)
	case *pg.Node_SubLink:
		return earliest(n.SubLink.Location, start(n.SubLink.Testexpr))
	}
	if located, ok := inner(node).Interface().(interface{ GetLocation() int32 }); ok {
		return located.GetLocation()
	}
	return nowhere
}

func earliest(a, b int32) int32 {
	if a < 0 || b < 0 {
		return max(a, b)
	}
	return min(a, b)
}

// located points an error from another package at a place in the text.
func located(err error, at int32) error {
	if err == nil {
		return nil
	}
	return pgerr.From(err).At(at)
}
