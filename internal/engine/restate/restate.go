// Package restate turns stored SQL back into text that means the same today.
//
// Stored text keeps the names that it was written with, and pins say what they
// meant; see catalog.StoredSQL. Restating puts each pinned object's present name
// in its place, as the search path now requires, and leaves the rest as it is.
// An expression of the usual kinds is instead printed from its bound form, in
// PostgreSQL's style, since tools compare that text.
package restate

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/plan/sqltext"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// Context is the connection that the text is for.
type Context struct {
	Names   system.Namer
	Env     *types.Env
	Definer bind.Definer
}

// draft is one stored text being edited.
type draft struct {
	Context
	*parser.Editor
	stored    *catalog.StoredSQL
	statement *parser.Statement
	// updatable is set if the text is the query of a view that can be written through.
	updatable *updatableView
}

func (c Context) newDraft(stored *catalog.StoredSQL) (*draft, error) {
	statements, err := parser.Parse(stored.Text)
	if err != nil {
		return nil, err
	}
	editor, err := parser.NewEditor(stored.Text)
	return &draft{Context: c, Editor: editor, stored: stored, statement: statements[0]}, err
}

// each returns the nodes of one kind in the text.
func each[T proto.Message](d *draft) (found []T) {
	d.statement.Walk(func(message proto.Message) {
		if node, ok := message.(T); ok {
			found = append(found, node)
		}
	})
	return found
}

// Expression returns an expression of a table as SQL, with its type. If column is set, the expression gives its value.
func (c Context) Expression(
	stored *catalog.StoredSQL, table *catalog.Relation, column *catalog.Column, pretty bool,
) (string, *types.Type, error) {
	bound, err := c.Definer.AsWritten(stored, table, column)
	if err != nil {
		return "", nil, err
	}
	d, err := c.newDraft(stored)
	if err != nil {
		return "", nil, err
	}
	if d.isPlain(table) {
		printer := sqltext.Printer{
			Env: c.Env, TypeName: c.Names.SpellType, ExtensionSchema: c.Names.ExtensionSchema, Pretty: pretty,
		}
		printer.Column = func(column *plan.Column) string {
			return d.qualified(column.Table, spellColumn(table, column.Name))
		}
		return printer.Whole(bound), bound.Type(), nil
	}
	d.restateObjects()
	if len(each[*pg.SubLink](d)) > 0 {
		d.restatePolicy(table)
	} else {
		d.restateOwnerColumns(table)
	}
	for _, keyword := range each[*pg.SQLValueFunction](d) {
		d.Replace(d.Name(keyword.Location, 0), strings.ToUpper(d.Text(d.Name(keyword.Location, 0))))
	}
	sql, err := d.finished()
	if err != nil {
		return "", nil, err
	}
	sql = strings.TrimPrefix(sql, "SELECT ")
	if root := d.statement.Node.GetSelectStmt().TargetList[0].GetResTarget().Val; !pretty &&
		!parser.IsCall(sql) && root.GetSqlvalueFunction() == nil {
		sql = "(" + sql + ")"
	}
	return sql, bound.Type(), nil
}

// isPlain reports whether the bound form of an expression still shows all that was written, and so can be printed.
func (d *draft) isPlain(table *catalog.Relation) bool {
	plain := true
	d.statement.Walk(func(message proto.Message) {
		switch n := message.(type) {
		case *pg.Node, *pg.SelectStmt, *pg.ResTarget, *pg.List, *pg.String,
			*pg.Integer, *pg.Float, *pg.Boolean, *pg.BitString, *pg.A_Const, *pg.TypeName,
			*pg.BoolExpr, *pg.CaseExpr, *pg.CaseWhen, *pg.CoalesceExpr,
			*pg.MinMaxExpr, *pg.A_ArrayExpr, *pg.NullTest, *pg.CollateClause:
		case *pg.ColumnRef:
			column := table.ColumnByID(d.ownerColumn(n))
			plain = plain && column != nil && !column.Type.IsRecord()
		case *pg.TypeCast:
			id := d.stored.Objects[n.TypeName.Location]
			plain = plain && (id == 0 || types.OfExtension(id) != nil || n.Arg.GetAConst() != nil)
		case *pg.A_Expr:
			plain = plain && plainOperations[n.Kind]
		case *pg.FuncCall:
			name := n.Funcname[len(n.Funcname)-1].GetString_().Sval
			plain = plain && d.stored.Objects[n.Location] == 0 &&
				!n.FuncVariadic && parser.QuoteIdentifier(name) == name &&
				!d.Names.HidesFunction(name)
		default:
			plain = false
		}
	})
	return plain
}

var plainOperations = map[pg.A_Expr_Kind]bool{
	pg.A_Expr_Kind_AEXPR_OP: true, pg.A_Expr_Kind_AEXPR_OP_ANY: true,
	pg.A_Expr_Kind_AEXPR_IN: true, pg.A_Expr_Kind_AEXPR_LIKE: true,
	pg.A_Expr_Kind_AEXPR_ILIKE: true, pg.A_Expr_Kind_AEXPR_BETWEEN: true,
	pg.A_Expr_Kind_AEXPR_NOT_BETWEEN: true, pg.A_Expr_Kind_AEXPR_DISTINCT: true,
}

// ownerColumn returns the column of the expression's own table that a reference names, or 0.
func (d *draft) ownerColumn(ref *pg.ColumnRef) catalog.ColumnID {
	if owner := d.stored.Relations[catalog.OwnerOffset]; owner != nil {
		for _, column := range owner.Columns {
			if column.Name == ref.Fields[len(ref.Fields)-1].GetString_().GetSval() {
				return column.ID
			}
		}
	}
	return 0
}

// qualified puts "old" or "new" before a column of a trigger's condition. Any other text knows just one row.
func (d *draft) qualified(row, column string) string {
	if d.stored.OwnerName == catalog.OldAndNew {
		return row + "." + column
	}
	return column
}

func spellColumn(table *catalog.Relation, name string) string {
	if table.Kind == catalog.DomainRelation {
		return "VALUE"
	}
	return parser.QuoteIdentifier(name)
}

func (d *draft) restateOwnerColumns(table *catalog.Relation) {
	for _, ref := range each[*pg.ColumnRef](d) {
		if id := d.ownerColumn(ref); id != 0 {
			row := ref.Fields[0].GetString_().GetSval()
			d.Replace(d.Name(ref.Location, 0), d.qualified(row, spellColumn(table, table.ColumnByID(id).Name)))
		} else if d.stored.OwnerName == catalog.OldAndNew {
			if len(ref.Fields) == 1 {
				d.Replace(d.Name(ref.Location, 0), ref.Fields[0].GetString_().GetSval()+".*")
			}
		} else if ref.Fields[len(ref.Fields)-1].GetAStar() != nil ||
			len(ref.Fields) == 1 && ref.Fields[0].GetString_().Sval == d.stored.OwnerName {
			d.Replace(d.Name(ref.Location, 0), parser.QuoteIdentifier(table.Name)+".*")
		}
	}
}

// qualifyHiddenBuiltins adds the schema to each built-in name that the search path would now take for a user's.
func (d *draft) qualifyHiddenBuiltins() {
	qualify := func(parts []*pg.Node, at int32, isHidden func(string) bool) {
		if len(parts) != 1 || d.stored.Objects[at] != 0 || d.extensionAt(at) != nil {
			return
		}
		if name := parts[0].GetString_().GetSval(); isHidden(name) {
			d.Replace(d.Name(at, 0), "pg_catalog."+parser.QuoteIdentifier(name))
		}
	}
	for _, call := range each[*pg.FuncCall](d) {
		qualify(call.Funcname, call.Location, d.Names.HidesFunction)
	}
	for _, name := range each[*pg.TypeName](d) {
		qualify(name.Names, name.Location, d.Names.HidesType)
	}
}

// restateObjects writes the user's types and functions, and the literals whose reading depends on settings or names.
func (d *draft) restateObjects() {
	for at, id := range d.stored.Objects {
		if _, isLiteral := d.Literal(at); isLiteral {
			continue
		}
		if _, isCollation := d.Names.Catalog.Object(id).(*catalog.Collation); isCollation {
			// The pin is at the keyword.
			d.Replace(d.Name(at+int32(len("collate")), 0), d.Names.SpellCollation(types.UserCollation(id)))
		} else if name := d.Names.SpellFunction(id); name != "" {
			d.Replace(d.Name(at, 0), name)
		} else if name := d.Names.NameType(id); name != "" {
			d.Replace(d.Name(at, 0), name)
		}
	}
	d.restateExtensionCalls()
	d.qualifyHiddenBuiltins()
	for at, readings := range d.stored.Literals {
		typeID, rest := types.CutPacked(string(readings))
		value, _ := types.CutPacked(rest)
		t := d.Names.Type(types.OID(typeID.Word))
		if span, found := d.Literal(at); found && t != nil && !t.Is(types.Record) {
			d.Replace(span, parser.QuoteLiteral(t.FormatText(value, d.Env)))
		}
	}
}
