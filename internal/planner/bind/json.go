package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/json"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// jsonSyntax binds the expressions of SQL/JSON, and refuses any other node.
func (b *Binder) jsonSyntax(node *pg.Node, s *scope) (plan.Expr, error) {
	switch n := node.Node.(type) {
	case *pg.Node_JsonIsPredicate:
		return b.isJSON(n.JsonIsPredicate, s)
	case *pg.Node_JsonParseExpr:
		return b.jsonParse(n.JsonParseExpr, s)
	case *pg.Node_JsonScalarExpr:
		return b.jsonScalar(n.JsonScalarExpr, s)
	case *pg.Node_JsonSerializeExpr:
		return b.jsonSerialize(n.JsonSerializeExpr, s)
	case *pg.Node_JsonObjectConstructor:
		e := n.JsonObjectConstructor
		return b.jsonConstructor(json.Constructor{IsObject: true, OmitsNulls: e.AbsentOnNull, WantsUniqueKeys: e.Unique}, e.Exprs, e.Output, e.Location, s)
	case *pg.Node_JsonArrayConstructor:
		e := n.JsonArrayConstructor
		return b.jsonConstructor(json.Constructor{OmitsNulls: e.AbsentOnNull}, e.Exprs, e.Output, e.Location, s)
	case *pg.Node_JsonArrayQueryConstructor:
		return b.jsonArrayOfQuery(n.JsonArrayQueryConstructor, s)
	case *pg.Node_JsonObjectAgg:
		e := n.JsonObjectAgg
		form := json.Constructor{IsObject: true, OmitsNulls: e.AbsentOnNull, WantsUniqueKeys: e.Unique}
		return b.jsonAggregate(form, &pg.Node{Node: &pg.Node_JsonKeyValue{JsonKeyValue: e.Arg}}, e.Constructor, s)
	case *pg.Node_JsonArrayAgg:
		e := n.JsonArrayAgg
		return b.jsonAggregate(json.Constructor{OmitsNulls: e.AbsentOnNull}, &pg.Node{Node: &pg.Node_JsonValueExpr{JsonValueExpr: e.Arg}}, e.Constructor, s)
	case *pg.Node_JsonFuncExpr:
		return b.jsonQuery(n.JsonFuncExpr, s)
	}
	return nil, unsupportedNode(node)
}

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
		return strings.ToLower(jsonQuestions[n.JsonFuncExpr.Op].String())
	}
	return ""
}

// jsonbSubscripts binds doc[a][b], which follows a path.
func (b *Binder) jsonbSubscripts(doc operand, steps []*pg.Node, s *scope) (plan.Expr, error) {
	path, err := mapOrFail(steps, func(step *pg.Node) (operand, error) { return b.jsonbSubscript(step.GetAIndices(), s) })
	if err != nil {
		return nil, err
	}
	return b.callBuiltin("jsonb_extract_path", doc.at, slices.Insert(path, 0, doc)...)
}

// jsonbSubscript binds an integer or a key, and gives either as text.
func (b *Binder) jsonbSubscript(indices *pg.A_Indices, s *scope) (operand, error) {
	if indices.IsSlice {
		return operand{}, pgerr.New(pgerr.DatatypeMismatch, "jsonb subscript does not support slices").At(start(indices.Uidx)).At(start(indices.Lidx))
	}
	index, err := b.operand(indices.Uidx, s)
	if err != nil {
		return index, err
	}
	if t := index.Type(); !b.Functions.CanCoerce(t, types.Text, function.Implicit) && !b.Functions.CanCoerce(t, types.Int4, function.Implicit) {
		return index, pgerr.New(pgerr.DatatypeMismatch, "subscript type %s is not supported", t).
			WithHint("jsonb subscript must be coercible to either integer or text.").At(index.at)
	}
	index.Expr, err = b.coerce(index, types.Text, function.Explicit)
	return index, err
}

func isJSONType(t *types.Type) bool { return t.Is(types.JSON) || t.Is(types.JSONB) }

func isString(t *types.Type) bool { return t.Category == types.CategoryString }

func hasJSONFormat(format *pg.JsonFormat) bool {
	return format.GetFormatType() > pg.JsonFormatType_JS_FORMAT_DEFAULT
}

func hasJSONEncoding(format *pg.JsonFormat) bool {
	return format.GetEncoding() > pg.JsonEncoding_JS_ENC_DEFAULT
}

func checkJSONEncoding(format *pg.JsonFormat) error {
	if format.GetEncoding() > pg.JsonEncoding_JS_ENC_UTF8 {
		return pgerr.New(pgerr.FeatureNotSupported, "unsupported JSON encoding").WithHint("Only UTF8 JSON encoding is supported.").At(format.Location)
	}
	return nil
}

// knownOperand binds an expression, which is text if nothing gives it a type.
func (b *Binder) knownOperand(node *pg.Node, s *scope) (operand, error) {
	value, err := b.operand(node, s)
	if err == nil {
		value.Expr, err = b.known(value)
	}
	return value, err
}

// jsonSource binds an expression that holds JSON, and decodes it if it is bytea.
func (b *Binder) jsonSource(node *pg.Node, format *pg.JsonFormat, s *scope) (operand, error) {
	value, err := b.knownOperand(node, s)
	switch {
	case err != nil:
	case value.Type().Is(types.Bytea):
		if err = checkJSONEncoding(format); err == nil {
			value.Expr, err = b.callBuiltin("convert_from", value.at, value, operand{unknownConst("UTF8"), nowhere})
		}
	case hasJSONEncoding(format):
		err = pgerr.New(pgerr.DatatypeMismatch, "JSON ENCODING clause is only allowed for bytea input type").At(format.Location)
	}
	return value, err
}

// jsonDocument binds an expression that holds JSON as one of the two types.
func (b *Binder) jsonDocument(e *pg.JsonValueExpr, t *types.Type, s *scope) (operand, error) {
	value, err := b.jsonSource(e.RawExpr, e.Format, s)
	if err == nil {
		value.Expr, err = b.explicitCast(value, t, value.at)
	}
	return value, err
}

// jsonValue binds any SQL value, or with FORMAT JSON a string that is read as JSON.
func (b *Binder) jsonValue(e *pg.JsonValueExpr, s *scope) (operand, error) {
	if !hasJSONFormat(e.Format) {
		return b.knownOperand(e.RawExpr, s)
	}
	value, err := b.jsonSource(e.RawExpr, e.Format, s)
	switch {
	case err != nil || isJSONType(value.Type()):
	case isString(value.Type()):
		value.Expr, err = b.explicitCast(value, types.JSON, value.at)
	default:
		err = pgerr.New(pgerr.DatatypeMismatch, "cannot use non-string types with explicit FORMAT JSON clause").At(e.Format.Location)
	}
	return value, err
}

func (b *Binder) isJSON(e *pg.JsonIsPredicate, s *scope) (plan.Expr, error) {
	value, err := b.jsonSource(e.Expr, e.Format, s)
	if err != nil {
		return nil, err
	}
	if t := value.Type(); !isString(t) && !isJSONType(t) {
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

func (b *Binder) jsonParse(e *pg.JsonParseExpr, s *scope) (plan.Expr, error) {
	if !e.UniqueKeys {
		doc, err := b.jsonDocument(e.Expr, types.JSON, s)
		return doc.Expr, err
	}
	text, err := b.jsonSource(e.Expr.RawExpr, e.Expr.Format, s)
	if err != nil {
		return nil, err
	}
	if !isString(text.Type()) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "cannot use non-string types with WITH UNIQUE KEYS clause").At(e.Location)
	}
	return &plan.Call{Function: json.ParseUnique, Args: []plan.Expr{text.Expr}, DataType: types.JSON}, nil
}

func (b *Binder) jsonScalar(e *pg.JsonScalarExpr, s *scope) (plan.Expr, error) {
	value, err := b.knownOperand(e.Expr, s)
	if err != nil {
		return nil, err
	}
	return b.callBuiltin("to_json", e.Location, value)
}

func (b *Binder) jsonSerialize(e *pg.JsonSerializeExpr, s *scope) (plan.Expr, error) {
	doc, err := b.jsonDocument(e.Expr, types.JSON, s)
	if err != nil {
		return nil, err
	}
	t, err := b.jsonReturning(e.Output, types.Text)
	if err != nil {
		return nil, err
	}
	if !isString(t) && !t.Is(types.Bytea) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "cannot use type %s in RETURNING clause of JSON_SERIALIZE()", t).WithHint("Try returning a string type or bytea.")
	}
	return b.jsonAs(doc, t)
}

// jsonReturning returns the type that a RETURNING clause names, if there is one.
func (b *Binder) jsonReturning(output *pg.JsonOutput, otherwise *types.Type) (*types.Type, error) {
	if output == nil {
		return otherwise, nil
	}
	t, err := b.typeWithoutDomain(output.TypeName, "an SQL/JSON result")
	switch format := output.Returning.GetFormat(); {
	case err != nil:
		return nil, err
	case output.TypeName.Setof:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "returning SETOF types is not supported in SQL/JSON functions")
	case t.Category == types.CategoryPseudo:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "returning pseudo-types is not supported in SQL/JSON functions")
	case hasJSONEncoding(format) && !t.Is(types.Bytea):
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot set JSON encoding for non-bytea output types").At(format.Location)
	default:
		return t, checkJSONEncoding(format)
	}
}

// jsonAs converts a document to the type that is to be returned.
func (b *Binder) jsonAs(doc operand, t *types.Type) (_ plan.Expr, err error) {
	if !t.Is(types.Bytea) {
		return b.coerce(operand{doc.Expr, nowhere}, t, function.Assignment)
	}
	if doc.Expr, err = b.coerce(doc, types.Text, function.Assignment); err != nil {
		return nil, err
	}
	return b.callBuiltin("convert_to", doc.at, doc, operand{unknownConst("UTF8"), nowhere})
}

// jsonParts binds the values, or keys and values, of a constructor. It returns
// the type to return, which is by default jsonb if any part is, and the type to build.
func (b *Binder) jsonParts(nodes []*pg.Node, output *pg.JsonOutput, s *scope) (parts []operand, built, returned *types.Type, err error) {
	for _, node := range nodes {
		var part operand
		value := node.GetJsonValueExpr()
		if pair := node.GetJsonKeyValue(); pair != nil {
			if part, err = b.knownOperand(pair.Key, s); err != nil {
				return nil, nil, nil, err
			}
			parts, value = append(parts, part), pair.Value
		}
		if part, err = b.jsonValue(value, s); err != nil {
			return nil, nil, nil, err
		}
		parts = append(parts, part)
	}
	if built = types.JSON; slices.ContainsFunc(typesOf(parts), types.JSONB.Is) {
		built = types.JSONB
	}
	if returned, err = b.jsonReturning(output, built); err != nil || returned.Is(types.JSONB) {
		return parts, types.JSONB, returned, err
	}
	return parts, types.JSON, returned, nil
}

func (b *Binder) jsonConstructor(form json.Constructor, nodes []*pg.Node, output *pg.JsonOutput, at int32, s *scope) (plan.Expr, error) {
	parts, built, returned, err := b.jsonParts(nodes, output, s)
	if err != nil {
		return nil, err
	}
	form.IsImmutable = !slices.ContainsFunc(typesOf(parts), func(t *types.Type) bool {
		return function.ViaText(t, types.Text).Volatility != function.Immutable
	})
	call := &plan.Call{Function: json.Construct(form), DataType: built}
	for _, part := range parts {
		call.Args = append(call.Args, part.Expr)
	}
	return b.jsonAs(operand{call, at}, returned)
}

// jsonAggregate calls the ordinary aggregate that does the same.
func (b *Binder) jsonAggregate(form json.Constructor, arg *pg.Node, e *pg.JsonAggConstructor, s *scope) (plan.Expr, error) {
	defer func(was bool) { s.inAggregate = was }(s.inAggregate)
	s.inAggregate = s.inAggregate || e.Over == nil
	parts, built, returned, err := b.jsonParts([]*pg.Node{arg}, e.Output, s)
	if err != nil {
		return nil, err
	}
	name := form.AggregateName(built)
	site := &callSite{written: name, schema: systemSchema, name: name, args: parts, at: e.Location}
	resolved, err := b.resolveCall(site)
	if err != nil {
		return nil, err
	}
	result, err := b.aggregateOrWindow(&pg.FuncCall{AggOrder: e.AggOrder, AggFilter: e.AggFilter, Over: e.Over, Location: e.Location}, site, resolved, s)
	if err != nil {
		return nil, err
	}
	return b.jsonAs(operand{result, e.Location}, returned)
}

// jsonArrayOfQuery binds JSON_ARRAY(query) as (SELECT JSON_ARRAYAGG(a) FROM (query) AS q(a)).
func (b *Binder) jsonArrayOfQuery(e *pg.JsonArrayQueryConstructor, s *scope) (plan.Expr, error) {
	link := &pg.SubLink{SubLinkType: pg.SubLinkType_EXPR_SUBLINK, Subselect: e.Query, Location: e.Location}
	// Bound alone, the query is held to one column.
	if _, err := b.subquery(link, s); err != nil {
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
	return b.subquery(link, s)
}
