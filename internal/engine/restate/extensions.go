package restate

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/parser"
)

// extensionAt returns the extension whose function or operator the text calls at a location, or nil.
func (d *draft) extensionAt(at int32) *catalog.Extension {
	for _, use := range d.stored.Extensions {
		if use.At == at {
			return d.Names.Catalog.Object(use.Extension).(*catalog.Extension)
		}
	}
	return nil
}

// restateExtensionCalls gives each call of an extension's function the schema that it now needs.
func (d *draft) restateExtensionCalls() {
	for _, call := range each[*pg.FuncCall](d) {
		name := lastName(call.Funcname)
		// The call that ESCAPE stands for has its operator's location.
		extension := d.extensionAt(call.Location)
		if extension != nil && system.Functions().ExtensionFunctions(name) != nil {
			name = parser.QuoteIdentifier(name)
			if schema := d.Names.ExtensionSchema(extension.Name); schema != "" {
				name = schema + "." + name
			}
			d.Replace(d.Name(call.Location, 0), name)
		}
	}
}

// finished returns the edited text, with the schema that each operator of an extension now needs.
//
// The edited text is parsed again, where it has its operators in the same order as before, and they are changed in its
// tree. OPERATOR(public.=) binds more tightly than = does, and IN takes no schema, so replacing the operators in the
// text may not give that tree. Then the text is printed from the tree, or spliced if the tree lacks a clause.
func (d *draft) finished() (string, error) {
	sql := d.String()
	if len(d.stored.Extensions) == 0 {
		return sql, nil
	}
	statements, err := parser.Parse(sql)
	if err != nil {
		return sql, nil
	}
	// Parsed trees are shared.
	tree := proto.CloneOf(statements[0].Node)
	editor, err := parser.NewEditor(sql)
	if err != nil {
		return sql, nil
	}
	written, edited := operations(d.statement), operations(statements[0])
	var qualified []operation
	for i, node := range operations(&parser.Statement{Node: tree}) {
		operator, link := written[i].GetAExpr(), written[i].GetSubLink()
		extension := d.extensionAt(operator.GetLocation() + link.GetLocation())
		if extension == nil {
			continue
		}
		if d.Names.ExtensionSchema(extension.Name) != "" || len(operator.GetName())+len(link.GetOperName()) > 1 {
			schema := d.Names.SchemaName(extension.Schema)
			qualifyInText(editor, node.GetAExpr(), schema)
			if qualify(node, schema) {
				qualified = append(qualified, operation{node: edited[i], schema: schema})
			}
		}
	}
	if again, err := parser.Parse(editor.String()); err == nil && parser.SameTree(again[0].Node, tree) {
		return editor.String(), nil
	}
	if printed, err := statements[0].Deparsed(tree); err == nil {
		return printed, nil
	}
	return spliced(sql, qualified)
}

func lastName(parts []*pg.Node) string { return parts[len(parts)-1].GetString_().Sval }

// qualifyInText gives a schema to an operator that is written as a bare symbol. The operation may be nil.
func qualifyInText(editor *parser.Editor, e *pg.A_Expr, schema string) {
	switch e.GetKind() {
	case pg.A_Expr_Kind_AEXPR_OP, pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL:
		if symbol := lastName(e.Name); len(e.Name) == 1 {
			span := parser.Span{Start: e.Location, End: e.Location + int32(len(symbol))}
			if editor.Text(parser.Span{Start: span.Start - 1, End: span.Start}) == " " {
				span.Start--
			}
			editor.Replace(span, " OPERATOR("+parser.QuoteIdentifier(schema)+"."+symbol+")")
		}
	}
}

// operations returns the nodes that can apply an operator, in the order of the text.
func operations(statement *parser.Statement) (found []*pg.Node) {
	statement.Walk(func(message proto.Message) {
		if node, ok := message.(*pg.Node); ok && (node.GetAExpr() != nil || node.GetSubLink() != nil) {
			found = append(found, node)
		}
	})
	// A walk takes a node's fields in no set order, and no two of these nodes have one location.
	slices.SortStableFunc(found, func(a, b *pg.Node) int {
		return int(a.GetAExpr().GetLocation() + a.GetSubLink().GetLocation() -
			b.GetAExpr().GetLocation() - b.GetSubLink().GetLocation())
	})
	return found
}

// qualify makes an operation name the schema of its operators, and reports whether it could. As in PostgreSQL,
// IS DISTINCT FROM and NULLIF cannot.
func qualify(node *pg.Node, schema string) bool {
	named := func(operator string) []*pg.Node { return []*pg.Node{pg.MakeStrNode(schema), pg.MakeStrNode(operator)} }
	if link := node.GetSubLink(); link != nil {
		operator := "="
		if len(link.OperName) > 0 {
			operator = lastName(link.OperName)
		}
		link.OperName = named(operator)
		return true
	}
	e := node.GetAExpr()
	apply := func(operator string, right *pg.Node) *pg.Node {
		return pg.MakeAExprNode(pg.A_Expr_Kind_AEXPR_OP, named(operator), e.Lexpr, right, 0)
	}
	join := func(isAll bool, terms ...*pg.Node) *pg.Node {
		if isAll {
			return pg.MakeBoolExprNode(pg.BoolExprType_AND_EXPR, terms, 0)
		}
		return pg.MakeBoolExprNode(pg.BoolExprType_OR_EXPR, terms, 0)
	}
	items := e.Rexpr.GetList().GetItems()
	within := func(low, high *pg.Node) *pg.Node { return join(true, apply(">=", low), apply("<=", high)) }
	outside := func(low, high *pg.Node) *pg.Node { return join(false, apply("<", low), apply(">", high)) }
	switch e.Kind {
	case pg.A_Expr_Kind_AEXPR_OP, pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL:
		e.Name = named(lastName(e.Name))
	case pg.A_Expr_Kind_AEXPR_LIKE, pg.A_Expr_Kind_AEXPR_ILIKE, pg.A_Expr_Kind_AEXPR_SIMILAR:
		e.Kind, e.Name = pg.A_Expr_Kind_AEXPR_OP, named(lastName(e.Name))
	case pg.A_Expr_Kind_AEXPR_IN:
		terms := make([]*pg.Node, len(items))
		for i, item := range items {
			terms[i] = apply(lastName(e.Name), item)
		}
		node.Node = join(lastName(e.Name) == "<>", terms...).Node
	case pg.A_Expr_Kind_AEXPR_BETWEEN:
		node.Node = within(items[0], items[1]).Node
	case pg.A_Expr_Kind_AEXPR_NOT_BETWEEN:
		node.Node = outside(items[0], items[1]).Node
	case pg.A_Expr_Kind_AEXPR_BETWEEN_SYM:
		node.Node = join(false, within(items[0], items[1]), within(items[1], items[0])).Node
	case pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		node.Node = join(true, outside(items[0], items[1]), outside(items[1], items[0])).Node
	default:
		return false
	}
	return true
}
