// Package tree answers questions that the parse tree settles alone: what a list of names says, where an expression
// begins, and what its output column is called. It looks nothing up.
package tree

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// LeadingSubscripts counts the steps before the first field name or star.
func LeadingSubscripts(steps []*pg.Node) int {
	if i := slices.IndexFunc(steps, func(step *pg.Node) bool { return step.GetAIndices() == nil }); i >= 0 {
		return i
	}
	return len(steps)
}

// Starred reports whether node is *, t.* or (record).*.
func Starred(node *pg.Node) bool {
	return EndsInStar(node.GetColumnRef().GetFields()) || EndsInStar(node.GetAIndirection().GetIndirection())
}

// LastName returns the last name in a list that may also hold subscripts and stars.
func LastName(nodes []*pg.Node) (name string) {
	for _, node := range nodes {
		if word := node.GetString_(); word != nil {
			name = word.Sval
		}
	}
	return name
}

func IsSetOperation(stmt *pg.SelectStmt) bool { return stmt.Larg != nil }

// Nowhere is the location of what does not stand in the text.
const Nowhere int32 = -1

const SystemSchema = "pg_catalog"

// Words returns the strings of a list of names, with "*" for a star.
func Words(nodes []*pg.Node) []string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.GetString_().GetSval()
		if node.GetAStar() != nil {
			names[i] = "*"
		}
	}
	return names
}

// Dotted returns a list of names as it was written, without quotes.
func Dotted(nodes []*pg.Node) string { return strings.Join(Words(nodes), ".") }

// EndsInStar reports whether the last of some names or subscripts is *.
func EndsInStar(nodes []*pg.Node) bool {
	return len(nodes) > 0 && nodes[len(nodes)-1].GetAStar() != nil
}

func TooManyNames(nodes []*pg.Node, at int32) error {
	return pgerr.New(pgerr.SyntaxError, "improper qualified name (too many dotted names): %s", Dotted(nodes)).At(at)
}

func CrossDatabase(name string, at int32) error {
	return pgerr.New(pgerr.FeatureNotSupported, "cross-database references are not implemented: %s", name).At(at)
}

// inner returns the message that a node wraps.
func inner(node *pg.Node) protoreflect.Message {
	message := node.ProtoReflect()
	return message.Get(message.WhichOneof(message.Descriptor().Oneofs().Get(0))).Message()
}

// Start returns where an expression begins. A node's own location is that of its operator or keyword.
func Start(node *pg.Node) int32 {
	if node.GetNode() == nil {
		return Nowhere
	}
	switch n := node.Node.(type) {
	case *pg.Node_AConst:
		return n.AConst.Location
	case *pg.Node_ColumnRef:
		return n.ColumnRef.Location
	case *pg.Node_AExpr:
		return earliest(n.AExpr.Location, Start(n.AExpr.Lexpr))
	case *pg.Node_BoolExpr:
		return earliest(n.BoolExpr.Location, Start(n.BoolExpr.Args[0]))
	case *pg.Node_TypeCast:
		return earliest(earliest(n.TypeCast.Location, n.TypeCast.TypeName.Location), Start(n.TypeCast.Arg))
	case *pg.Node_NullTest:
		return Start(n.NullTest.Arg)
	case *pg.Node_BooleanTest:
		return Start(n.BooleanTest.Arg)
	case *pg.Node_CollateClause:
		return Start(n.CollateClause.Arg)
	case *pg.Node_AIndirection:
		return Start(n.AIndirection.Arg)
	case *pg.Node_SortBy:
		return Start(n.SortBy.Node)
	case *pg.Node_SubLink:
		return earliest(n.SubLink.Location, Start(n.SubLink.Testexpr))
	}
	if located, ok := inner(node).Interface().(interface{ GetLocation() int32 }); ok {
		return located.GetLocation()
	}
	return Nowhere
}

func earliest(a, b int32) int32 {
	if a < 0 || b < 0 {
		return max(a, b)
	}
	return min(a, b)
}

// Located points an error from another package at a place in the text.
func Located(err error, at int32) error {
	if err == nil {
		return nil
	}
	return pgerr.From(err).At(at)
}

// ValueRows binds the rows of VALUES, which must be of one length.
func ValueRows[T any](tuples []*pg.Node, bindRow func([]*pg.Node) ([]T, error)) ([][]T, error) {
	width := -1
	return lists.MapOrFail(tuples, func(list *pg.Node) ([]T, error) {
		row, err := bindRow(list.GetList().Items)
		if err == nil && width >= 0 && len(row) != width {
			err = pgerr.New(pgerr.SyntaxError, "VALUES lists must all be the same length").
				At(Start(list.GetList().Items[0]))
		}
		width = len(row)
		return row, err
	})
}
