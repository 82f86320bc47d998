package sqljson

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/json"
	"qserver/internal/function/json/pathquery"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

var jsonQuestions = map[pg.JsonExprOp]json.Question{
	pg.JsonExprOp_JSON_EXISTS_OP: json.AskExists, pg.JsonExprOp_JSON_VALUE_OP: json.AskValue,
	pg.JsonExprOp_JSON_QUERY_OP: json.AskQuery,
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
	json.AskExists: {
		types.Bool, []pg.JsonBehaviorType{behaviorFalse, behaviorError, behaviorTrue, behaviorUnknown},
		"ERROR, TRUE, FALSE, or UNKNOWN",
	},
	json.AskValue: {
		types.Text, []pg.JsonBehaviorType{behaviorNull, behaviorError, behaviorDefault},
		"ERROR, NULL, or DEFAULT expression",
	},
	json.AskQuery: {
		types.JSONB, []pg.JsonBehaviorType{
			behaviorNull, behaviorError, behaviorDefault, behaviorEmpty, behaviorEmptyArray, behaviorEmptyObject,
		},
		"ERROR, NULL, EMPTY ARRAY, EMPTY OBJECT, or DEFAULT expression",
	},
}

var behaviorDocuments = map[pg.JsonBehaviorType]string{
	behaviorTrue: "true", behaviorFalse: "false", behaviorEmpty: "[]", behaviorEmptyArray: "[]",
	behaviorEmptyObject: "{}",
}

// jsonClauses are the options that the query functions share with the columns of JSON_TABLE.
type jsonClauses interface {
	GetWrapper() pg.JsonWrapper
	GetQuotes() pg.JsonQuotes
	GetOnEmpty() *pg.JsonBehavior
	GetOnError() *pg.JsonBehavior
	GetLocation() int32
}

// query binds JSON_EXISTS, JSON_VALUE and JSON_QUERY.
func (b Binder) query(e *pg.JsonFuncExpr) (plan.Expr, error) {
	question := jsonQuestions[e.Op]
	if format := e.Output.GetReturning().GetFormat(); question == json.AskValue && hasJSONFormat(format) {
		return nil, pgerr.New(pgerr.SyntaxError, "cannot specify FORMAT JSON in RETURNING clause of %s()", question).
			At(format.Location)
	}
	doc, err := b.document(e.ContextItem, types.JSONB)
	if err != nil {
		return nil, err
	}
	path, err := b.pathArgument(e.Pathspec)
	if err != nil {
		return nil, err
	}
	variables, err := b.variables(e.Passing)
	if err != nil {
		return nil, err
	}
	t, err := b.returning(e.Output, jsonRules[question].result)
	if err != nil {
		return nil, err
	}
	form, fallbacks, err := b.options(question, e, "", t)
	if err != nil {
		return nil, err
	}
	// A constant is computed when the statement is planned, and DateStyle or TimeZone may have changed when it runs.
	form.IsImmutable = isImmutablePath(path, variables) &&
		(t.Category != types.CategoryDateTime || !build.IsConstant(doc.Expr))
	query := deferFallbacks(form, fallbacks, t)
	call := &plan.Call{
		Function: json.Ask(query.form), DataType: query.askedType(),
		Args: slices.Concat([]plan.Expr{doc.Expr, path}, query.passed(), variables),
	}
	if !query.form.Defers {
		return call, nil
	}
	return b.Once(call, func(asked plan.Expr) (plan.Expr, error) { return query.Settle(asked), nil })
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

func (b Binder) pathArgument(node *pg.Node) (plan.Expr, error) {
	path, err := b.Level.Operand(node)
	if err != nil {
		return nil, err
	}
	if !b.Functions.CanCoerce(path.Type(), types.JSONPath, function.Explicit) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "JSON path expression must be of type jsonpath, not of type %s",
			path.Type()).At(path.At)
	}
	return b.Coerce(path, types.JSONPath, function.Explicit)
}

// variables returns the names and values of a PASSING clause in turn.
func (b Binder) variables(passing []*pg.Node) (args []plan.Expr, _ error) {
	for _, node := range passing {
		variable := node.GetJsonArgument()
		value, err := b.value(variable.Val)
		if err != nil {
			return nil, err
		}
		args = append(args, &plan.Const{Value: types.TextValue(variable.Name), DataType: types.Text}, value.Expr)
	}
	return args, nil
}

// options returns the form of a query, and its fallbacks for ON EMPTY and ON ERROR. column is empty outside JSON_TABLE.
func (b Binder) options(
	question json.Question, e jsonClauses, column string, t *types.Type,
) (form json.Query, fallbacks []plan.Expr, _ error) {
	form = json.Query{
		Question: question, OmitsQuotes: e.GetQuotes() == pg.JsonQuotes_JS_QUOTES_OMIT,
		WrapFrom: map[pg.JsonWrapper]int{pg.JsonWrapper_JSW_UNCONDITIONAL: 1,
			pg.JsonWrapper_JSW_CONDITIONAL: 2}[e.GetWrapper()],
		FailsOnEmpty: e.GetOnEmpty().GetBtype() == behaviorError,
		FailsOnError: e.GetOnError().GetBtype() == behaviorError,
	}
	if form.OmitsQuotes && form.WrapFrom > 0 {
		return form, nil, pgerr.New(pgerr.SyntaxError,
			"SQL/JSON QUOTES behavior must not be specified when WITH WRAPPER is used").At(e.GetLocation())
	}
	rules := jsonRules[question]
	for i, behavior := range []*pg.JsonBehavior{e.GetOnEmpty(), e.GetOnError()} {
		behavior = cmp.Or(behavior, &pg.JsonBehavior{Btype: rules.behaviors[0]})
		if !slices.Contains(rules.behaviors, behavior.Btype) {
			return form, nil, invalidBehavior([...]string{"ON EMPTY", "ON ERROR"}[i], question, column).
				At(behavior.Location)
		}
		fallback, err := b.fallback(behavior, t)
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
		subject, place = ` for column "`+column+`"`, [...]string{json.AskExists: "EXISTS", json.AskValue: "scalar",
			json.AskQuery: "formatted"}[question]+" columns"
	}
	return pgerr.New(pgerr.SyntaxError, "invalid %s behavior%s", clause, subject).
		WithDetail("Only %s is allowed in %s for %s.", jsonRules[question].listed, clause, place)
}

func (b Binder) fallback(behavior *pg.JsonBehavior, t *types.Type) (plan.Expr, error) {
	if text, ok := behaviorDocuments[behavior.Btype]; ok {
		return b.Coerce(coerce.Unlocated(build.UnknownConst(text)), types.JSONB, function.Implicit)
	}
	if behavior.Btype != behaviorDefault {
		return plan.NullConst(t), nil
	}
	value, err := b.Level.Operand(behavior.Expr)
	if err != nil {
		return nil, err
	}
	coercion := function.Explicit
	if coerce.IsString(t) {
		coercion = function.Assignment
	}
	refuse := func(message string) error { return pgerr.New(pgerr.DatatypeMismatch, "%s", message).At(value.At) }
	_, isConst := value.Expr.(*plan.Const)
	_, isCall := value.Expr.(*plan.Call)
	_, isComparison := value.Expr.(*plan.Compare)
	switch {
	case !isConst && !isCall && !isComparison:
		return nil, refuse("can only specify a constant, non-aggregate function, or operator expression for DEFAULT")
	case len(plan.FreeColumns(value.Expr)) > 0:
		return nil, refuse("DEFAULT expression must not contain column references")
	case build.ReturnsSet(value.Expr):
		return nil, refuse("DEFAULT expression must not return a set")
	case value.Type().Is(types.JSONB):
		return value.Expr, nil
	case !b.Functions.CanCoerce(value.Type(), t, coercion):
		return nil, pgerr.New(pgerr.CannotCoerce, "cannot cast behavior expression of type %s to %s", value.Type(), t).
			At(value.At)
	}
	return b.Coerce(value, t, coercion)
}
