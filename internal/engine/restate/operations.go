package restate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// operation applies an operator that must be given a schema.
type operation struct {
	node   *pg.Node
	schema string
	span   parser.Span
}

// splicer qualifies the operations of a text that cannot be printed from its tree, which lacks FILL and the like.
// It prints each operation alone, around the written text of its operands.
type splicer struct {
	*parser.Editor
	// operations are in the order of the text, each before those within it.
	operations []operation
	err        error
}

// spliced returns a text with some of its operations qualified.
func spliced(sql string, operations []operation) (string, error) {
	editor, err := parser.NewEditor(sql)
	if err != nil {
		return "", err
	}
	s := &splicer{Editor: editor, operations: operations}
	for i, each := range operations {
		if link := each.node.GetSubLink(); link != nil &&
			strings.EqualFold(s.Text(s.Name(link.Location, 0)), "not") {
			// NOT IN is two nodes, and only the outer has a text.
			operations[i].node = pg.MakeBoolExprNode(pg.BoolExprType_NOT_EXPR, []*pg.Node{each.node}, link.Location)
		}
		operations[i].span = s.spanOf(operations[i].node)
	}
	slices.SortFunc(operations, func(a, b operation) int {
		return cmp.Or(cmp.Compare(a.span.Start, b.span.Start), cmp.Compare(b.span.End, a.span.End))
	})
	if s.err == nil {
		sql = s.restated(parser.Span{End: int32(len(sql))}, operations)
	}
	return sql, s.err
}

func (s *splicer) spanOf(expression *pg.Node) parser.Span {
	span, found := s.Expression(expression)
	if !found {
		s.err = pgerr.Unsupported("naming the schema of this operator in a query with an extension clause")
	}
	return span
}

// restated returns a part of the text, with those of some operations that are in it qualified.
func (s *splicer) restated(span parser.Span, operations []operation) string {
	var text strings.Builder
	for i, each := range operations {
		if each.span.Start >= span.Start && each.span.End <= span.End {
			text.WriteString(s.Text(parser.Span{Start: span.Start, End: each.span.Start}))
			text.WriteString("(" + s.printed(each, operations[i+1:]) + ")")
			span.Start = each.span.End
		}
	}
	return text.String() + s.Text(span)
}

// printed qualifies an operation, and those of the later ones that are in its operands.
func (s *splicer) printed(o operation, later []operation) string {
	whole := proto.CloneOf(o.node)
	node := whole
	if negated := whole.GetBoolExpr(); negated != nil {
		node = negated.Args[0]
	}
	// Each operand gives way to a name while the tree is printed.
	var texts []string
	standIn := func(printedAfter, text string) *pg.Node {
		name := fmt.Sprintf("qserver_operand_%d_", len(texts))
		texts = append(texts, printedAfter+name, text)
		return pg.MakeColumnRefNode([]*pg.Node{pg.MakeStrNode(name)}, 0)
	}
	for _, operand := range operands(node) {
		operand.Node = standIn("", "("+s.restated(s.spanOf(operand), later)+")").Node
	}
	if link := node.GetSubLink(); link != nil {
		query := s.restated(s.LastGroup(o.span), later)
		link.Subselect.Node = &pg.Node_SelectStmt{SelectStmt: &pg.SelectStmt{
			TargetList: []*pg.Node{pg.MakeResTargetNodeWithVal(standIn("SELECT ", query[1:len(query)-1]), 0)},
			Op:         pg.SetOperation_SETOP_NONE, LimitOption: pg.LimitOption_LIMIT_OPTION_DEFAULT,
		}}
	}
	qualify(node, o.schema)
	sql, err := parser.ExpressionQuery(whole)
	s.err = cmp.Or(s.err, err)
	return strings.NewReplacer(texts...).Replace(strings.TrimPrefix(sql, "SELECT "))
}

// operands returns the written expressions that an operation takes, other than a subquery.
func operands(node *pg.Node) []*pg.Node {
	if link := node.GetSubLink(); link != nil {
		return []*pg.Node{link.Testexpr}
	}
	e := node.GetAExpr()
	found := []*pg.Node{e.Rexpr}
	if list := e.Rexpr.GetList(); list != nil {
		found = slices.Clone(list.Items)
	} else if call := e.Rexpr.GetFuncCall(); call != nil && call.Location == e.Location {
		// It is the call that ESCAPE or SIMILAR TO stands for.
		found = slices.Clone(call.Args)
	}
	if e.Lexpr != nil {
		found = append(found, e.Lexpr)
	}
	return found
}
