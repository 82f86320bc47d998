// Package sqljson binds the syntax of SQL/JSON: its constructors, predicates, query functions and JSON_TABLE, and the
// subscripts of jsonb. Each becomes a call of a function in function/json.
package sqljson

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/json"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Binder binds SQL/JSON at one level of a query.
type Binder struct {
	overload.Resolver
	Level Level
}

// Level binds the ordinary SQL within an expression of SQL/JSON.
type Level interface {
	Operand(*pg.Node) (coerce.Operand, error)
	Subquery(*pg.SubLink) (plan.Expr, error)
	// EnterAggregate says that what is bound until leave is called is an aggregate's argument.
	EnterAggregate() (leave func())
	// Aggregate adds a resolved call of an aggregate or window function to the query, and returns its value.
	Aggregate(clauses *pg.FuncCall, site *overload.Call, resolved *plan.Call) (plan.Expr, error)
}

// Expr binds the expressions of SQL/JSON, and refuses any other node.
func (b Binder) Expr(node *pg.Node) (plan.Expr, error) {
	switch n := node.Node.(type) {
	case *pg.Node_JsonIsPredicate:
		return b.isJSON(n.JsonIsPredicate)
	case *pg.Node_JsonParseExpr:
		return b.parse(n.JsonParseExpr)
	case *pg.Node_JsonScalarExpr:
		return b.scalar(n.JsonScalarExpr)
	case *pg.Node_JsonSerializeExpr:
		return b.serialize(n.JsonSerializeExpr)
	case *pg.Node_JsonObjectConstructor:
		e := n.JsonObjectConstructor
		return b.constructor(json.Constructor{IsObject: true, OmitsNulls: e.AbsentOnNull, WantsUniqueKeys: e.Unique},
			e.Exprs, e.Output, e.Location)
	case *pg.Node_JsonArrayConstructor:
		e := n.JsonArrayConstructor
		return b.constructor(json.Constructor{OmitsNulls: e.AbsentOnNull}, e.Exprs, e.Output, e.Location)
	case *pg.Node_JsonArrayQueryConstructor:
		return b.arrayOfQuery(n.JsonArrayQueryConstructor)
	case *pg.Node_JsonObjectAgg:
		e := n.JsonObjectAgg
		form := json.Constructor{IsObject: true, OmitsNulls: e.AbsentOnNull, WantsUniqueKeys: e.Unique}
		return b.aggregate(form, &pg.Node{Node: &pg.Node_JsonKeyValue{JsonKeyValue: e.Arg}}, e.Constructor)
	case *pg.Node_JsonArrayAgg:
		e := n.JsonArrayAgg
		return b.aggregate(json.Constructor{OmitsNulls: e.AbsentOnNull},
			&pg.Node{Node: &pg.Node_JsonValueExpr{JsonValueExpr: e.Arg}}, e.Constructor)
	case *pg.Node_JsonFuncExpr:
		return b.query(n.JsonFuncExpr)
	}
	return nil, tree.UnsupportedNode(node)
}

// Subscripts binds doc[a][b], which follows a path.
func (b Binder) Subscripts(doc coerce.Operand, steps []*pg.Node) (plan.Expr, error) {
	path, err := lists.MapOrFail(steps, func(step *pg.Node) (coerce.Operand, error) {
		return b.jsonbSubscript(step.GetAIndices())
	})
	if err != nil {
		return nil, err
	}
	return b.CallBuiltin("jsonb_extract_path", doc.At, slices.Insert(path, 0, doc)...)
}

// jsonbSubscript binds an integer or a key, and gives either as text.
func (b Binder) jsonbSubscript(indices *pg.A_Indices) (coerce.Operand, error) {
	if indices.IsSlice {
		return coerce.Operand{}, pgerr.New(pgerr.DatatypeMismatch, "jsonb subscript does not support slices").
			At(tree.Start(indices.Uidx)).At(tree.Start(indices.Lidx))
	}
	index, err := b.Level.Operand(indices.Uidx)
	if err != nil {
		return index, err
	}
	if t := index.Type(); !b.Functions.CanCoerce(t, types.Text, function.Implicit) &&
		!b.Functions.CanCoerce(t, types.Int4, function.Implicit) {
		return index, pgerr.New(pgerr.DatatypeMismatch, "subscript type %s is not supported", t).
			WithHint("jsonb subscript must be coercible to either integer or text.").At(index.At)
	}
	index.Expr, err = b.Coerce(index, types.Text, function.Explicit)
	return index, err
}

func hasJSONFormat(format *pg.JsonFormat) bool {
	return format.GetFormatType() > pg.JsonFormatType_JS_FORMAT_DEFAULT
}

func hasJSONEncoding(format *pg.JsonFormat) bool {
	return format.GetEncoding() > pg.JsonEncoding_JS_ENC_DEFAULT
}

func checkJSONEncoding(format *pg.JsonFormat) error {
	if format.GetEncoding() > pg.JsonEncoding_JS_ENC_UTF8 {
		return pgerr.New(pgerr.FeatureNotSupported, "unsupported JSON encoding").
			WithHint("Only UTF8 JSON encoding is supported.").At(format.Location)
	}
	return nil
}

// knownOperand binds an expression, which is text if nothing gives it a type.
func (b Binder) knownOperand(node *pg.Node) (coerce.Operand, error) {
	value, err := b.Level.Operand(node)
	if err == nil {
		value.Expr, err = b.Known(value)
	}
	return value, err
}

// source binds an expression that holds JSON, and decodes it if it is bytea.
func (b Binder) source(node *pg.Node, format *pg.JsonFormat) (coerce.Operand, error) {
	value, err := b.knownOperand(node)
	switch {
	case err != nil:
	case value.Type().Is(types.Bytea):
		if err = checkJSONEncoding(format); err == nil {
			value.Expr, err = b.CallBuiltin("convert_from", value.At, value,
				coerce.Unlocated(build.UnknownConst("UTF8")))
		}
	case hasJSONEncoding(format):
		err = pgerr.New(pgerr.DatatypeMismatch, "JSON ENCODING clause is only allowed for bytea input type").
			At(format.Location)
	}
	return value, err
}

// document binds an expression that holds JSON as one of the two types.
func (b Binder) document(e *pg.JsonValueExpr, t *types.Type) (coerce.Operand, error) {
	value, err := b.source(e.RawExpr, e.Format)
	if err == nil {
		value.Expr, err = b.ExplicitCast(value, t, value.At)
	}
	return value, err
}

// value binds any SQL value, or with FORMAT JSON a string that is read as JSON.
func (b Binder) value(e *pg.JsonValueExpr) (coerce.Operand, error) {
	if !hasJSONFormat(e.Format) {
		return b.knownOperand(e.RawExpr)
	}
	value, err := b.source(e.RawExpr, e.Format)
	switch {
	case err != nil || value.Type().IsJSON():
	case coerce.IsString(value.Type()):
		value.Expr, err = b.ExplicitCast(value, types.JSON, value.At)
	default:
		err = pgerr.New(pgerr.DatatypeMismatch, "cannot use non-string types with explicit FORMAT JSON clause").
			At(e.Format.Location)
	}
	return value, err
}

func (b Binder) isJSON(e *pg.JsonIsPredicate) (plan.Expr, error) {
	value, err := b.source(e.Expr, e.Format)
	if err != nil {
		return nil, err
	}
	if t := value.Type(); !coerce.IsString(t) && !t.IsJSON() {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "cannot use type %s in IS JSON predicate", t)
	}
	allows := func(kind pg.JsonValueType) bool {
		return e.ItemType == kind || e.ItemType == pg.JsonValueType_JS_TYPE_ANY
	}
	test := json.Is(json.Predicate{
		AllowsScalar: allows(pg.JsonValueType_JS_TYPE_SCALAR), AllowsArray: allows(pg.JsonValueType_JS_TYPE_ARRAY),
		AllowsObject: allows(pg.JsonValueType_JS_TYPE_OBJECT), WantsUniqueKeys: e.UniqueKeys,
	})
	return &plan.Call{Function: test, Args: []plan.Expr{value.Expr}, DataType: types.Bool}, nil
}

func (b Binder) parse(e *pg.JsonParseExpr) (plan.Expr, error) {
	if !e.UniqueKeys {
		doc, err := b.document(e.Expr, types.JSON)
		return doc.Expr, err
	}
	text, err := b.source(e.Expr.RawExpr, e.Expr.Format)
	if err != nil {
		return nil, err
	}
	if !coerce.IsString(text.Type()) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "cannot use non-string types with WITH UNIQUE KEYS clause").
			At(e.Location)
	}
	return &plan.Call{Function: json.ParseUnique, Args: []plan.Expr{text.Expr}, DataType: types.JSON}, nil
}

func (b Binder) scalar(e *pg.JsonScalarExpr) (plan.Expr, error) {
	value, err := b.knownOperand(e.Expr)
	if err != nil {
		return nil, err
	}
	return b.CallBuiltin("to_json", e.Location, value)
}

func (b Binder) serialize(e *pg.JsonSerializeExpr) (plan.Expr, error) {
	doc, err := b.document(e.Expr, types.JSON)
	if err != nil {
		return nil, err
	}
	t, err := b.returning(e.Output, types.Text)
	if err != nil {
		return nil, err
	}
	if !coerce.IsString(t) && !t.Is(types.Bytea) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "cannot use type %s in RETURNING clause of JSON_SERIALIZE()", t).
			WithHint("Try returning a string type or bytea.")
	}
	return b.as(doc, t)
}

// returning returns the type that a RETURNING clause names, if there is one.
func (b Binder) returning(output *pg.JsonOutput, otherwise *types.Type) (*types.Type, error) {
	if output == nil {
		return otherwise, nil
	}
	t, err := b.TypeWithoutDomain(output.TypeName, "an SQL/JSON result")
	switch format := output.Returning.GetFormat(); {
	case err != nil:
		return nil, err
	case output.TypeName.Setof:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "returning SETOF types is not supported in SQL/JSON functions")
	case t.Category == types.CategoryPseudo:
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"returning pseudo-types is not supported in SQL/JSON functions")
	case hasJSONEncoding(format) && !t.Is(types.Bytea):
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot set JSON encoding for non-bytea output types").
			At(format.Location)
	default:
		return t, checkJSONEncoding(format)
	}
}

// as converts a document to the type that is to be returned.
func (b Binder) as(doc coerce.Operand, t *types.Type) (_ plan.Expr, err error) {
	if !t.Is(types.Bytea) {
		return b.Coerce(coerce.Unlocated(doc.Expr), t, function.Assignment)
	}
	if doc.Expr, err = b.Coerce(doc, types.Text, function.Assignment); err != nil {
		return nil, err
	}
	return b.CallBuiltin("convert_to", doc.At, doc, coerce.Unlocated(build.UnknownConst("UTF8")))
}

// parts binds the values, or keys and values, of a constructor. It returns
// the type to return, which is by default jsonb if any part is, and the type to build.
func (b Binder) parts(
	nodes []*pg.Node, output *pg.JsonOutput,
) (parts []coerce.Operand, built, returned *types.Type, err error) {
	for _, node := range nodes {
		var part coerce.Operand
		value := node.GetJsonValueExpr()
		if pair := node.GetJsonKeyValue(); pair != nil {
			if part, err = b.knownOperand(pair.Key); err != nil {
				return nil, nil, nil, err
			}
			parts, value = append(parts, part), pair.Value
		}
		if part, err = b.value(value); err != nil {
			return nil, nil, nil, err
		}
		parts = append(parts, part)
	}
	built = types.JSON
	if slices.ContainsFunc(coerce.TypesOf(parts), types.JSONB.Is) {
		built = types.JSONB
	}
	if returned, err = b.returning(output, built); err != nil || returned.Is(types.JSONB) {
		return parts, types.JSONB, returned, err
	}
	return parts, types.JSON, returned, nil
}

func (b Binder) constructor(
	form json.Constructor, nodes []*pg.Node, output *pg.JsonOutput, at int32,
) (plan.Expr, error) {
	parts, built, returned, err := b.parts(nodes, output)
	if err != nil {
		return nil, err
	}
	form.IsImmutable = !slices.ContainsFunc(coerce.TypesOf(parts), func(t *types.Type) bool {
		return function.ViaText(t, types.Text).Volatility != function.Immutable
	})
	call := &plan.Call{Function: json.Construct(form), DataType: built}
	for _, part := range parts {
		call.Args = append(call.Args, part.Expr)
	}
	return b.as(coerce.Operand{Expr: call, At: at}, returned)
}

// aggregate calls the ordinary aggregate that does the same.
func (b Binder) aggregate(form json.Constructor, arg *pg.Node, e *pg.JsonAggConstructor) (plan.Expr, error) {
	if e.Over == nil {
		defer b.Level.EnterAggregate()()
	}
	parts, built, returned, err := b.parts([]*pg.Node{arg}, e.Output)
	if err != nil {
		return nil, err
	}
	name := form.AggregateName(built)
	site := &overload.Call{Written: name, Schema: tree.SystemSchema, Name: name, Args: parts, At: e.Location}
	resolved, err := b.ResolveCall(site)
	if err != nil {
		return nil, err
	}
	result, err := b.Level.Aggregate(&pg.FuncCall{AggOrder: e.AggOrder, AggFilter: e.AggFilter, Over: e.Over,
		Location: e.Location}, site, resolved)
	if err != nil {
		return nil, err
	}
	return b.as(coerce.Operand{Expr: result, At: e.Location}, returned)
}

// arrayOfQuery binds JSON_ARRAY(query) as (SELECT JSON_ARRAYAGG(a) FROM (query) AS q(a)).
func (b Binder) arrayOfQuery(e *pg.JsonArrayQueryConstructor) (plan.Expr, error) {
	link := &pg.SubLink{SubLinkType: pg.SubLinkType_EXPR_SUBLINK, Subselect: e.Query, Location: e.Location}
	// Bound alone, the query is held to one column.
	if _, err := b.Level.Subquery(link); err != nil {
		return nil, err
	}
	column := []*pg.Node{pg.MakeStrNode("a")}
	aggregate := &pg.Node{Node: &pg.Node_JsonArrayAgg{JsonArrayAgg: &pg.JsonArrayAgg{
		Constructor:  &pg.JsonAggConstructor{Output: e.Output, Location: e.Location},
		Arg:          &pg.JsonValueExpr{RawExpr: pg.MakeColumnRefNode(column, e.Location), Format: e.Format},
		AbsentOnNull: e.AbsentOnNull,
	}}}
	rows := &pg.RangeSubselect{Subquery: e.Query, Alias: &pg.Alias{Aliasname: "q", Colnames: column}}
	link.Subselect = &pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: &pg.SelectStmt{
		TargetList: []*pg.Node{pg.MakeResTargetNodeWithVal(aggregate, e.Location)},
		FromClause: []*pg.Node{{Node: &pg.Node_RangeSubselect{RangeSubselect: rows}}},
		Op:         pg.SetOperation_SETOP_NONE,
	}}}
	return b.Level.Subquery(link)
}
