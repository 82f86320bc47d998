// Package sqltext prints expressions as SQL in PostgreSQL's style, with each
// operation in parentheses and each constant typed, for EXPLAIN and pg_get_expr.
package sqltext

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Printer turns expressions into text.
type Printer struct {
	// Env formats the constants.
	Env *types.Env
	// FoldsLists prints the constants of an IN as one array literal, as EXPLAIN does.
	FoldsLists bool
	// Column, if set, gives the text of a column in place of its quoted name.
	Column func(*plan.Column) string
	// Subquery, if set, gives the text of a subquery in place of "(SubPlan)".
	Subquery func(*plan.Subquery) string
	// TypeName, if set, gives the name of a type, which may need its schema.
	TypeName func(*types.Type) string
	// ExtensionSchema, if set, gives the schema that an extension's functions and operators need, or "".
	ExtensionSchema func(extension string) string
	// Pretty leaves out the parentheses that PostgreSQL's "pretty" definitions do.
	Pretty bool

	// locals has the text of the columns that enclosing expressions define.
	locals map[*plan.Column]string
}

// Expr returns e as SQL.
func (p *Printer) Expr(e plan.Expr) string {
	switch e := e.(type) {
	case *plan.Column:
		return p.column(e)
	case *plan.Const:
		return p.constant(e)
	case *plan.Param:
		return "$" + strconv.Itoa(e.Index+1)
	case *plan.Call:
		return p.call(e)
	case *plan.Compare:
		return p.compare(e)
	case *plan.And:
		return "(" + p.operands(e, e.Terms, " AND ") + ")"
	case *plan.Or:
		return "(" + p.operands(e, e.Terms, " OR ") + ")"
	case *plan.Not:
		return p.not(e)
	case *plan.IsNull:
		return "(" + p.Expr(e.Arg) + " IS NULL)"
	case *plan.In:
		return "(" + p.Expr(e.Arg) + " " + p.comparison(types.Equal, e.Arg) + " ANY (" + p.array(e.List) + "))"
	case *plan.Case:
		return p.caseExpr(e)
	case *plan.Coalesce:
		return "COALESCE(" + p.List(e.Args) + ")"
	case *plan.Let:
		return p.with(e.Column, p.Expr(e.Value), e.Body)
	case *plan.AnyElement:
		return p.with(e.Element, "ANY ("+p.Expr(e.Array)+")", e.Test)
	case *plan.MapArray:
		return "(" + p.Expr(e.Array) + ")::" + p.typeName(e.DataType)
	case *plan.Subquery:
		if p.Subquery != nil {
			return p.Subquery(e)
		}
	}
	return "(SubPlan)"
}

// List returns expressions with commas between them.
func (p *Printer) List(list []plan.Expr) string { return p.operands(nil, list, ", ") }

func (p *Printer) join(list []plan.Expr, separator string) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = p.Expr(e)
	}
	return strings.Join(texts, separator)
}

func (p *Printer) column(c *plan.Column) string {
	if text, ok := p.locals[c]; ok {
		return text
	}
	if p.Column != nil {
		return p.Column(c)
	}
	return parser.QuoteIdentifier(c.Name)
}

// longestRepeated bounds the text that is repeated for each use of a local
// column, which would otherwise double with each level of nesting.
const longestRepeated = 10_000

// with prints body with text in place of a local column.
func (p *Printer) with(local *plan.Column, text string, body plan.Expr) string {
	if p.locals == nil {
		p.locals = map[*plan.Column]string{}
	}
	if len(text) > longestRepeated {
		p.locals[local] = "_" + strconv.Itoa(int(local.ID))
		return "(SELECT " + p.Expr(body) + " FROM (SELECT " + text + " AS " + p.locals[local] + "))"
	}
	p.locals[local] = text
	return p.Expr(body)
}

func (p *Printer) constant(c *plan.Const) string {
	t := c.DataType
	if c.Value.Null {
		return "NULL::" + p.typeName(t)
	}
	if t.Is(types.Bool) {
		return strconv.FormatBool(c.Value.Bool())
	}
	text := t.FormatText(c.Value, p.Env)
	switch {
	case t.Is(types.Int4) && c.Value.Word >= 0:
		return text
	case t.Is(types.Numeric) && strings.Contains(text, ".") && text[0] != '-':
		if t.Mod == types.NoMod {
			return text
		}
		return text + "::" + t.Format()
	case t.Is(types.Unknown):
		return quote(text)
	}
	return quote(text) + "::" + p.typeName(t)
}

// quote writes a string as PostgreSQL does under standard_conforming_strings.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// typeName avoids the bare words "character" and "bit", which would read back with a length of 1.
func (p *Printer) typeName(t *types.Type) string {
	switch {
	case p.TypeName != nil:
		return p.TypeName(t)
	case t.Mod == types.NoMod && t.Is(types.Bpchar):
		return "bpchar"
	case t.Mod == types.NoMod && t.IsArray() && t.Elem.Is(types.Bpchar):
		return "bpchar[]"
	case t.Mod == types.NoMod && t.IsPlain() && cmp.Or(t.Elem, t).Is(types.Bit):
		return strings.Replace(t.Format(), "bit", `"bit"`, 1)
	}
	return t.Format()
}

func (p *Printer) call(c *plan.Call) string {
	f := c.Function
	switch {
	case f.Collation != "":
		return "(" + p.Expr(c.Args[0]) + " COLLATE " + p.collation(f.Collation) + ")"
	case f.Origin() == construct.SortKey:
		return p.Expr(c.Args[0])
	case f == construct.Relabel, f == construct.Verified:
		return "(" + p.Expr(c.Args[0]) + ")::" + p.typeName(c.DataType)
	case f.Name == "":
		return p.typeName(c.DataType) + "(" + p.List(c.Args) + ")"
	case f == construct.Array:
		return p.arrayOf(c)
	case f == construct.Subscript, f == construct.Slice, f == construct.Coordinate:
		return p.subscript(c)
	case f == construct.Field:
		return "(" + p.Expr(c.Args[0]) + ")." +
			parser.QuoteIdentifier(c.Args[0].Type().Fields[c.Args[1].(*plan.Const).Value.Word].Name)
	case f.Intrinsic == function.Extremum:
		return strings.ToUpper(f.Name) + "(" + p.List(c.Args) + ")"
	case f.Kind == function.Conversion && p.Pretty:
		return p.Expr(c.Args[0]) + "::" + p.typeName(c.DataType)
	case f.Kind == function.Conversion:
		return "(" + p.Expr(c.Args[0]) + ")::" + p.typeName(c.DataType)
	case f.Kind == function.Operator && len(c.Args) == 1:
		return "(" + p.operator(f.Name, f.Extension) + " " + p.Expr(c.Args[0]) + ")"
	case f.Kind == function.Operator:
		return "(" + p.operands(c, c.Args, " "+p.operator(f.Name, f.Extension)+" ") + ")"
	}
	return p.qualified(f.Name, f.Extension) + "(" + p.List(c.Args) + ")"
}

// qualified returns a name with the schema that it needs. The extension is "" for a built-in name.
func (p *Printer) qualified(name, extension string) string {
	if extension == "" || p.ExtensionSchema == nil || p.ExtensionSchema(extension) == "" {
		return name
	}
	return p.ExtensionSchema(extension) + "." + name
}

func (p *Printer) operator(name, extension string) string {
	if qualified := p.qualified(name, extension); qualified != name {
		return "OPERATOR(" + qualified + ")"
	}
	return name
}

// comparison returns the operator that compares an operand, which belongs to its type's extension.
func (p *Printer) comparison(op types.CompareOp, operand plan.Expr) string {
	return p.operator(op.String(), operand.Type().Extension)
}

func (p *Printer) arrayOf(c *plan.Call) string {
	if len(c.Args) == 0 {
		return "ARRAY[]::" + p.typeName(c.DataType)
	}
	return "ARRAY[" + p.List(c.Args) + "]"
}

func (p *Printer) subscript(c *plan.Call) string {
	text := p.Expr(c.Args[0])
	if _, bare := c.Args[0].(*plan.Column); !bare {
		text = "(" + text + ")"
	}
	if c.Function != construct.Slice {
		return text + "[" + p.join(c.Args[1:], "][") + "]"
	}
	for bounds := range slices.Chunk(c.Args[1:], 2) {
		text += "[" + p.sliceBound(bounds[0], math.MinInt32) + ":" + p.sliceBound(bounds[1], math.MaxInt32) + "]"
	}
	return text
}

// sliceBound prints nothing for the extreme that stands for a bound that was left out.
func (p *Printer) sliceBound(bound plan.Expr, extreme int64) string {
	if c, ok := bound.(*plan.Const); ok && c.Value == types.IntValue(extreme) {
		return ""
	}
	return p.Expr(bound)
}

func (p *Printer) collation(collation types.Collation) string {
	if p.Env != nil && p.Env.Names != nil {
		return p.Env.Names.NameCollation(collation)
	}
	return parser.QuoteIdentifier(string(collation))
}

func (p *Printer) compare(c *plan.Compare) string {
	c, _ = c.AsWritten()
	if c.Op.Strict() {
		return "(" + p.Expr(c.Left) + " " + p.comparison(c.Op, c.Left) + " " + p.Expr(c.Right) + ")"
	}
	if truth, ok := c.Right.(*plan.Const); ok && truth.DataType.Is(types.Bool) && !truth.Value.Null {
		test := " IS "
		if c.Op == types.Distinct {
			test = " IS NOT "
		}
		return "(" + p.Expr(c.Left) + test + strings.ToUpper(p.Expr(truth)) + ")"
	}
	distinct := "(" + p.Expr(c.Left) + " IS DISTINCT FROM " + p.Expr(c.Right) + ")"
	if c.Op == types.NotDistinct {
		return "(NOT " + distinct + ")"
	}
	return distinct
}

func (p *Printer) not(n *plan.Not) string {
	switch arg := n.Arg.(type) {
	case *plan.IsNull:
		return "(" + p.Expr(arg.Arg) + " IS NOT NULL)"
	case *plan.In:
		return "(" + p.Expr(arg.Arg) + " " + p.comparison(types.NotEqual, arg.Arg) + " ALL (" + p.array(arg.List) + "))"
	case *plan.AnyElement:
		if test, ok := arg.Test.(*plan.Compare); ok {
			return p.with(arg.Element, "ALL ("+p.Expr(arg.Array)+")",
				&plan.Compare{Op: test.Op.Negated(), Left: test.Left, Right: test.Right})
		}
	}
	return "(NOT " + p.Expr(n.Arg) + ")"
}

// array prints the list of an In.
func (p *Printer) array(list []plan.Expr) string {
	values := make([]types.Value, len(list))
	for i, item := range list {
		c, ok := item.(*plan.Const)
		if !ok || !p.FoldsLists || !c.DataType.Is(list[0].Type()) || c.DataType.ArrayOID == 0 {
			return "ARRAY[" + p.List(list) + "]"
		}
		values[i] = c.Value
	}
	return p.constant(&plan.Const{Value: types.ListOf(values).Value(), DataType: types.ArrayOf(list[0].Type().Base())})
}

func (p *Printer) caseExpr(c *plan.Case) string {
	var text strings.Builder
	text.WriteString("CASE")
	for _, branch := range c.Branches {
		text.WriteString(" WHEN " + p.Expr(branch.When) + " THEN " + p.Expr(branch.Then))
	}
	return text.String() + " ELSE " + p.Expr(c.Else) + " END"
}
