package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/json"
	"qserver/internal/function/json/pathquery"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

var jsonQuestions = map[pg.JsonExprOp]json.Question{
	pg.JsonExprOp_JSON_EXISTS_OP: json.AskExists, pg.JsonExprOp_JSON_VALUE_OP: json.AskValue, pg.JsonExprOp_JSON_QUERY_OP: json.AskQuery,
}

// The behaviors of ON EMPTY and ON ERROR.
const (
	behaviorNull        = pg.JsonBehaviorType_JSON_BEHAVIOR_NULL
	behaviorError       = pg.JsonBehaviorType_JSON_BEHAVIOR_ERROR
	behaviorDefault     = pg.JsonBehaviorType_JSON_BEHAVIOR_DEFAULT
	behaviorTrue        = pg.JsonBehaviorType_JSON_BEHAVIOR_TRUE
	behaviorFalse       = pg.JsonBehaviorType_JSON_BEHAVIOR_FALSE
	behaviorUnknown     = pg.JsonBehaviorType_JSON_BEHAVIOR_UNKNOWN
	behaviorEmpty       = pg.JsonBehaviorType_JSON_BEHAVIOR_EMPTY
	behaviorEmptyArray  = pg.JsonBehaviorType_JSON_BEHAVIOR_EMPTY_ARRAY
	behaviorEmptyObject = pg.JsonBehaviorType_JSON_BEHAVIOR_EMPTY_OBJECT
)

// jsonRules has each question's default type, and the behaviors that it allows, of which the first is the default.
var jsonRules = map[json.Question]struct {
	result    *types.Type
	behaviors []pg.JsonBehaviorType
	listed    string
}{
	json.AskExists: {types.Bool, []pg.JsonBehaviorType{behaviorFalse, behaviorError, behaviorTrue, behaviorUnknown}, "ERROR, TRUE, FALSE, or UNKNOWN"},
	json.AskValue:  {types.Text, []pg.JsonBehaviorType{behaviorNull, behaviorError, behaviorDefault}, "ERROR, NULL, or DEFAULT expression"},
	json.AskQuery: {
		types.JSONB, []pg.JsonBehaviorType{behaviorNull, behaviorError, behaviorDefault, behaviorEmpty, behaviorEmptyArray, behaviorEmptyObject},
		"ERROR, NULL, EMPTY ARRAY, EMPTY OBJECT, or DEFAULT expression",
	},
}

var behaviorDocuments = map[pg.JsonBehaviorType]string{
	behaviorTrue: "true", behaviorFalse: "false", behaviorEmpty: "[]", behaviorEmptyArray: "[]", behaviorEmptyObject: "{}",
}

// jsonClauses are the options that the query functions share with the columns of JSON_TABLE.
type jsonClauses interface {
	GetWrapper() pg.JsonWrapper
	GetQuotes() pg.JsonQuotes
	GetOnEmpty() *pg.JsonBehavior
	GetOnError() *pg.JsonBehavior
	GetLocation() int32
}

// jsonQuery binds JSON_EXISTS, JSON_VALUE and JSON_QUERY.
func (b *Binder) jsonQuery(e *pg.JsonFuncExpr, s *scope) (plan.Expr, error) {
	question := jsonQuestions[e.Op]
	if format := e.Output.GetReturning().GetFormat(); question == json.AskValue && hasJSONFormat(format) {
		return nil, pgerr.New(pgerr.SyntaxError, "cannot specify FORMAT JSON in RETURNING clause of %s()", question).At(format.Location)
	}
	doc, err := b.jsonDocument(e.ContextItem, types.JSONB, s)
	if err != nil {
		return nil, err
	}
	path, err := b.jsonPath(e.Pathspec, s)
	if err != nil {
		return nil, err
	}
	variables, err := b.jsonVariables(e.Passing, s)
	if err != nil {
		return nil, err
	}
	t, err := b.jsonReturning(e.Output, jsonRules[question].result)
	if err != nil {
		return nil, err
	}
	form, fallbacks, err := b.jsonOptions(question, e, "", t, s)
	if err != nil {
		return nil, err
	}
	// A constant is computed when the statement is planned, and DateStyle or TimeZone may have changed when it runs.
	form.IsImmutable = isImmutablePath(path, variables) && (t.Category != types.CategoryDateTime || !isConstant(doc.Expr))
	query := deferFallbacks(form, fallbacks, t)
	call := &plan.Call{
		Function: json.Ask(query.form), DataType: query.askedType(),
		Args: slices.Concat([]plan.Expr{doc.Expr, path}, query.passed(), variables),
	}
	if !query.form.Defers {
		return call, nil
	}
	return b.once(call, func(asked plan.Expr) (plan.Expr, error) { return query.settle(asked), nil })
}

func isImmutablePath(path plan.Expr, variables []plan.Expr) bool {
	text, isConst := path.(*plan.Const)
	if !isConst || text.Value.Null {
		return isConst
	}
	passed := map[string]*types.Type{}
	// The first of a name wins.
	for i := len(variables) - 2; i >= 0; i -= 2 {
		passed[variables[i].(*plan.Const).Value.Bytes] = variables[i+1].Type()
	}
	return pathquery.IsImmutable(text.Value.Bytes, passed)
}

func (b *Binder) jsonPath(node *pg.Node, s *scope) (plan.Expr, error) {
	path, err := b.operand(node, s)
	if err != nil {
		return nil, err
	}
	if !b.Functions.CanCoerce(path.Type(), types.JSONPath, function.Explicit) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "JSON path expression must be of type jsonpath, not of type %s", path.Type()).At(path.at)
	}
	return b.coerce(path, types.JSONPath, function.Explicit)
}

// jsonVariables returns the names and values of a PASSING clause in turn.
func (b *Binder) jsonVariables(passing []*pg.Node, s *scope) (args []plan.Expr, _ error) {
	for _, node := range passing {
		variable := node.GetJsonArgument()
		value, err := b.jsonValue(variable.Val, s)
		if err != nil {
			return nil, err
		}
		args = append(args, &plan.Const{Value: types.TextValue(variable.Name), DataType: types.Text}, value.Expr)
	}
	return args, nil
}

// jsonOptions returns the form of a query, and its fallbacks for ON EMPTY and ON ERROR. column is empty outside JSON_TABLE.
func (b *Binder) jsonOptions(question json.Question, e jsonClauses, column string, t *types.Type, s *scope) (form json.Query, fallbacks []plan.Expr, _ error) {
	form = json.Query{
		Question: question, OmitsQuotes: e.GetQuotes() == pg.JsonQuotes_JS_QUOTES_OMIT,
		WrapFrom:     map[pg.JsonWrapper]int{pg.JsonWrapper_JSW_UNCONDITIONAL: 1, pg.JsonWrapper_JSW_CONDITIONAL: 2}[e.GetWrapper()],
		FailsOnEmpty: e.GetOnEmpty().GetBtype() == behaviorError, FailsOnError: e.GetOnError().GetBtype() == behaviorError,
	}
	if form.OmitsQuotes && form.WrapFrom > 0 {
		return form, nil, pgerr.New(pgerr.SyntaxError, "SQL/JSON QUOTES behavior must not be specified when WITH WRAPPER is used").At(e.GetLocation())
	}
	rules := jsonRules[question]
	for i, behavior := range []*pg.JsonBehavior{e.GetOnEmpty(), e.GetOnError()} {
		behavior = cmp.Or(behavior, &pg.JsonBehavior{Btype: rules.behaviors[0]})
		if !slices.Contains(rules.behaviors, behavior.Btype) {
			return form, nil, invalidBehavior([...]string{"ON EMPTY", "ON ERROR"}[i], question, column).At(behavior.Location)
		}
		fallback, err := b.jsonFallback(behavior, t, s)
		if err != nil {
			return form, nil, err
		}
		fallbacks = append(fallbacks, fallback)
	}
	return form, fallbacks, nil
}

func invalidBehavior(clause string, question json.Question, column string) *pgerr.Error {
	subject, place := "", question.String()+"()"
	if column != "" {
		subject, place = ` for column "`+column+`"`, [...]string{json.AskExists: "EXISTS", json.AskValue: "scalar", json.AskQuery: "formatted"}[question]+" columns"
	}
	return pgerr.New(pgerr.SyntaxError, "invalid %s behavior%s", clause, subject).
		WithDetail("Only %s is allowed in %s for %s.", jsonRules[question].listed, clause, place)
}

func (b *Binder) jsonFallback(behavior *pg.JsonBehavior, t *types.Type, s *scope) (plan.Expr, error) {
	if text, ok := behaviorDocuments[behavior.Btype]; ok {
		return b.coerce(operand{unknownConst(text), nowhere}, types.JSONB, function.Implicit)
	}
	if behavior.Btype != behaviorDefault {
		return plan.NullConst(t), nil
	}
	value, err := b.operand(behavior.Expr, s)
	if err != nil {
		return nil, err
	}
	coercion := function.Explicit
	if isString(t) {
		coercion = function.Assignment
	}
	refuse := func(message string) error { return pgerr.New(pgerr.DatatypeMismatch, "%s", message).At(value.at) }
	_, isConst := value.Expr.(*plan.Const)
	_, isCall := value.Expr.(*plan.Call)
	_, isComparison := value.Expr.(*plan.Compare)
	switch {
	case !isConst && !isCall && !isComparison:
		return nil, refuse("can only specify a constant, non-aggregate function, or operator expression for DEFAULT")
	case len(plan.FreeColumns(value.Expr)) > 0:
		return nil, refuse("DEFAULT expression must not contain column references")
	case returnsSet(value.Expr):
		return nil, refuse("DEFAULT expression must not return a set")
	case value.Type().Is(types.JSONB):
		return value.Expr, nil
	case !b.Functions.CanCoerce(value.Type(), t, coercion):
		return nil, pgerr.New(pgerr.CannotCoerce, "cannot cast behavior expression of type %s to %s", value.Type(), t).At(value.at)
	}
	return b.coerce(value, t, coercion)
}

// jsonTable gathers the call of one JSON_TABLE.
type jsonTable struct {
	*Binder
	scope  *scope
	args   []plan.Expr
	fields []types.Field
	// names are those of columns and paths, which share a namespace.
	names []string
	// deferred has the queries of the columns that defer their fallbacks, by position.
	deferred map[int]jsonFallbacks
}

// jsonTableSource binds JSON_TABLE, which like a function is LATERAL, said or not.
func (b *Binder) jsonTableSource(e *pg.JsonTable, s *scope) (*source, error) {
	t := &jsonTable{Binder: b, scope: s, deferred: map[int]jsonFallbacks{}}
	call, err := t.call(e)
	if err != nil {
		return nil, err
	}
	rows, err := b.expandedSource([]tableCall{{operand: operand{call, e.Location}, name: "json_table"}}, e.Alias, false)
	if err != nil || len(t.deferred) == 0 {
		return rows, err
	}
	assignments := plan.PassOn(rows.node.Columns())
	for i := range assignments {
		if query, defers := t.deferred[i]; defers {
			asked := assignments[i].Column
			settled := b.columns.New(asked.Name, query.result)
			settled.Table, rows.items[0].attributes[i].column = asked.Table, settled
			assignments[i] = plan.Assignment{Column: settled, Value: query.settle(asked)}
		}
	}
	rows.node = &plan.Project{Input: rows.node, Assignments: assignments}
	return rows, nil
}

func (t *jsonTable) call(e *pg.JsonTable) (*plan.Call, error) {
	b, s := t.Binder, t.scope
	defer s.enter(inFromFunction)()
	s.lateral = true
	defer func() { s.lateral = false }()
	onError := e.OnError.GetBtype()
	if e.OnError != nil && onError != behaviorError && behaviorDocuments[onError] != "[]" {
		return nil, pgerr.New(pgerr.SyntaxError, "invalid ON ERROR behavior").
			WithDetail("Only EMPTY [ ARRAY ] or ERROR is allowed in the top-level ON ERROR clause.").At(e.OnError.Location)
	}
	doc, err := b.jsonDocument(e.ContextItem, types.JSONB, s)
	if err != nil {
		return nil, err
	}
	variables, err := b.jsonVariables(e.Passing, s)
	if err != nil {
		return nil, err
	}
	t.args = slices.Insert(variables, 0, doc.Expr)
	root, err := t.level(e.Pathspec, e.Columns)
	if err == nil && slices.ContainsFunc(t.args, returnsSet) {
		err = pgerr.New(pgerr.FeatureNotSupported, "set-returning functions must appear at top level of FROM").At(doc.at)
	}
	return &plan.Call{Function: json.Table(root, len(e.Passing), onError == behaviorError), Args: t.args, DataType: types.RecordOf(t.fields)}, err
}

func (t *jsonTable) declare(name string, at int32) error {
	if name != "" && slices.Contains(t.names, name) {
		return pgerr.New(pgerr.DuplicateAlias, "duplicate JSON_TABLE column or path name: %s", name).At(at)
	}
	t.names = append(t.names, name)
	return nil
}

func (t *jsonTable) path(spec *pg.JsonTablePathSpec) (string, error) {
	text := spec.String_.GetAConst().GetSval().GetSval()
	_, err := types.JSONPath.ParseText(text, t.Context.Env)
	return text, located(err, start(spec.String_))
}

// level puts a level's own columns before those nested in it.
func (t *jsonTable) level(spec *pg.JsonTablePathSpec, nodes []*pg.Node) (level json.TableLevel, err error) {
	if level.Path, err = t.path(spec); err != nil {
		return level, err
	}
	if err := t.declare(spec.Name, spec.NameLocation); err != nil {
		return level, err
	}
	var nested []*pg.JsonTableColumn
	for _, node := range nodes {
		e := node.GetJsonTableColumn()
		if e.Coltype == pg.JsonTableColumnType_JTC_NESTED {
			nested = append(nested, e)
			continue
		}
		column, err := t.column(e)
		if err != nil {
			return level, err
		}
		if column.Path == "" && slices.ContainsFunc(level.Columns, func(c json.TableColumn) bool { return c.Path == "" }) {
			return level, pgerr.New(pgerr.SyntaxError, "only one FOR ORDINALITY column is allowed").At(e.Location)
		}
		level.Columns = append(level.Columns, column)
	}
	level.Nested, err = mapOrFail(nested, func(e *pg.JsonTableColumn) (json.TableLevel, error) { return t.level(e.Pathspec, e.Columns) })
	return level, err
}

func (t *jsonTable) column(e *pg.JsonTableColumn) (column json.TableColumn, err error) {
	column.Field, column.Fallbacks = len(t.fields), len(t.args)
	if err := t.declare(e.Name, e.Location); err != nil {
		return column, err
	}
	if e.Coltype == pg.JsonTableColumnType_JTC_FOR_ORDINALITY {
		t.fields = append(t.fields, types.Field{Name: e.Name, Type: types.Int4})
		return column, nil
	}
	result, err := t.jsonReturning(&pg.JsonOutput{TypeName: e.TypeName, Returning: &pg.JsonReturning{Format: e.Format}}, nil)
	if column.Path = string(jsontext.AppendString([]byte("$."), e.Name)); err == nil && e.Pathspec != nil {
		column.Path, err = t.path(e.Pathspec)
	}
	if err != nil {
		return column, err
	}
	form, fallbacks, err := t.jsonOptions(columnQuestion(e, result), e, e.Name, result, t.scope)
	if err != nil {
		return column, err
	}
	query := deferFallbacks(form, fallbacks, result)
	if column.Query = query.form; column.Defers {
		t.deferred[column.Field] = query
	}
	t.fields = append(t.fields, types.Field{Name: e.Name, Type: query.askedType()})
	t.args = append(t.args, query.passed()...)
	return column, nil
}

func columnQuestion(e *pg.JsonTableColumn, t *types.Type) json.Question {
	switch {
	case e.Coltype == pg.JsonTableColumnType_JTC_EXISTS:
		return json.AskExists
	case e.Coltype == pg.JsonTableColumnType_JTC_FORMATTED, isJSONType(t), t.IsArray(), t.IsRecord(),
		e.Quotes > pg.JsonQuotes_JS_QUOTES_UNSPEC, e.Wrapper > pg.JsonWrapper_JSW_UNSPEC:
		return json.AskQuery
	}
	return json.AskValue
}
