package json

import (
	"cmp"

	"qserver/internal/function"
	"qserver/internal/function/json/pathquery"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
)

// Question is what a path is asked for.
type Question uint8

// The questions, each named for its function.
const (
	AskExists Question = iota
	AskValue
	AskQuery
)

func (q Question) String() string { return [...]string{"JSON_EXISTS", "JSON_VALUE", "JSON_QUERY"}[q] }

// Query is the form of a JSON_EXISTS, JSON_VALUE or JSON_QUERY, or of a column of JSON_TABLE.
type Query struct {
	Question Question
	// WrapFrom is the least number of items that are wrapped in an array, or 0 for never.
	WrapFrom    int
	OmitsQuotes bool
	// FailsOnEmpty and FailsOnError raise an error in place of the fallback.
	FailsOnEmpty, FailsOnError bool
	// Defers leaves the fallbacks to the caller, so that each is evaluated only where it is needed.
	// The result is then a record of an Outcome and the value.
	Defers bool
	// IsImmutable says that the path does not depend on TimeZone.
	IsImmutable bool
}

// Outcome says whether a query has a value, or needs one of its fallbacks.
type Outcome int64

// The outcomes.
const (
	Answered Outcome = iota
	OnEmpty
	OnError
)

func (o Outcome) String() string { return [...]string{OnEmpty: "ON EMPTY", OnError: "ON ERROR"}[o] }

// DeferredType returns the type of a query that defers, and would otherwise give t.
func DeferredType(t *types.Type) *types.Type {
	return types.RecordOf([]types.Field{{Name: "outcome", Type: types.Int4}, {Name: "value", Type: t}})
}

// Fallback returns the function that converts a deferred fallback of type jsonb to the query's type.
var Fallback = byOptions(func(options FallbackOf) *function.Function {
	kernel := func(call *function.Call) function.Kernel {
		a := &asker{Query: options.Query, result: call.Result}
		a.Call = call
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			return a.fallback(options.Outcome, types.JSONB, args[0])
		})(call)
	}
	return &function.Function{Name: "DEFAULT", Volatility: volatility(options.Query.IsImmutable), NewKernel: kernel}
})

// FallbackOf names one of a query's fallbacks.
type FallbackOf struct {
	Query   Query
	Outcome Outcome
}

// The arguments of a query. The names and values of its variables follow them in turn.
// A fallback is of the result's type, or is jsonb that is converted when it is needed.
const (
	documentArg = iota
	pathArg
	onEmptyArg
	onErrorArg
	queryArgs
)

// Ask returns the function of a query.
var Ask = byOptions(func(q Query) *function.Function {
	return &function.Function{
		Name: q.Question.String(), SeesNulls: true, Volatility: volatility(q.IsImmutable),
		NewKernel: func(call *function.Call) function.Kernel {
			a := newAsker(q, call.Result)
			a.argTypes = call.Args
			passed := &passing{types: call.Args[queryArgs:]}
			passed.serve(&a.Evaluator, call)
			return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
				if err := passed.load(call, args[queryArgs:]); err != nil {
					return types.Value{}, err
				}
				return a.ask(args)
			})(call)
		},
	}
})

// passing holds the variables of a PASSING clause.
type passing struct {
	types []*types.Type
	items map[string]pathquery.Item
	workspace
}

func (p *passing) serve(e *pathquery.Evaluator, call *function.Call) {
	e.Call, e.UsesZone = call, true
	e.Variable = func(name string) pathquery.Item { return p.items[name] }
}

// load goes backward, so that the first of a name wins.
func (p *passing) load(call *function.Call, args []types.Value) (err error) {
	if p.items == nil {
		p.items = map[string]pathquery.Item{}
	}
	clear(p.items)
	for i := len(args) - 1; i > 0 && err == nil; i -= 2 {
		var it pathquery.Item
		if t := p.types[i]; t.Category == types.CategoryDateTime && !args[i].Null {
			it = pathquery.Temporal(t, args[i].Word, call.Env.TimeZone)
		} else {
			p.text = p.encoderFor(call).value(p.text[:0], t, args[i])
			it.Value, err = jsonb.Parse(types.AsText(p.text))
		}
		p.items[args[i-1].Bytes] = it
	}
	return err
}

// asker answers one query.
type asker struct {
	Query
	pathquery.Evaluator
	workspace
	result   *types.Type
	argTypes []*types.Type
	// column is the name of a column of JSON_TABLE, for errors.
	column string
}

func newAsker(q Query, result *types.Type) *asker {
	if q.Defers {
		result = result.Fields[1].Type
	}
	return &asker{Query: q, result: result}
}

func (a *asker) ask(args []types.Value) (types.Value, error) {
	if args[documentArg].Null || args[pathArg].Null {
		return types.Null(), nil
	}
	value, outcome, err := a.attempt(args[pathArg].Bytes, args[documentArg].JSONB())
	switch {
	case err != nil:
		return value, err
	case a.Defers:
		return types.RecordValue([]types.Value{types.IntValue(int64(outcome)), value}), nil
	case outcome == OnEmpty:
		return a.fallback(outcome, a.argTypes[onEmptyArg], args[onEmptyArg])
	case outcome == OnError:
		return a.fallback(outcome, a.argTypes[onErrorArg], args[onErrorArg])
	}
	return value, nil
}

func (a *asker) attempt(path string, doc jsonb.Value) (types.Value, Outcome, error) {
	value, found, err := a.answer(path, doc)
	switch {
	case pathquery.CanSuppress(err) && !a.FailsOnError:
		return types.Null(), OnError, nil
	case err != nil || found:
		return value, Answered, err
	case !a.FailsOnEmpty:
		return types.Null(), OnEmpty, nil
	case a.column != "":
		return value, OnEmpty, pgerr.New(pgerr.NoSQLJSONItem,
			`no SQL/JSON item found for specified path of column "%s"`, a.column)
	}
	return value, OnEmpty, pgerr.New(pgerr.NoSQLJSONItem, "no SQL/JSON item found for specified path")
}

var fallbackNames = map[string]string{"[]": "EMPTY ARRAY", "{}": "EMPTY OBJECT", "true": "TRUE", "false": "FALSE"}

func (a *asker) fallback(clause Outcome, t *types.Type, value types.Value) (types.Value, error) {
	if value.Null || !t.Is(types.JSONB) {
		return value, nil
	}
	converted, err := a.convert(value.JSONB())
	if err != nil {
		name := cmp.Or(fallbackNames[value.JSONB().Text()], "DEFAULT")
		return value, pgerr.New(pgerr.DatatypeMismatch,
			"could not coerce %s expression (%s) to the RETURNING type", clause, name).WithDetail("%v", err)
	}
	return converted, nil
}

func (a *asker) answer(path string, doc jsonb.Value) (value types.Value, found bool, err error) {
	if a.Question == AskExists {
		if found, err = a.Exists(path, doc); err == nil {
			value, err = a.convert(jsonb.Bool(found))
		}
		return value, true, err
	}
	items, err := a.Evaluator.Query(path, doc)
	switch {
	case err != nil || len(items) == 0:
		return value, false, err
	case a.Question == AskValue:
		value, err = a.scalar(items)
	case a.WrapFrom > 0 && len(items) >= a.WrapFrom:
		if value, err = a.wrapped(items); err == nil {
			value, err = a.convert(value.JSONB())
		}
	case len(items) > 1:
		err = a.mustReturn(pgerr.MoreThanOneSQLJSONItem, "single item when no wrapper is requested").
			WithHint("Use the WITH WRAPPER clause to wrap SQL/JSON items into an array.")
	default:
		value, err = a.convert(items[0].Value)
	}
	return value, true, err
}

func (a *asker) mustReturn(code pgerr.Code, what string) *pgerr.Error {
	if a.column != "" {
		return pgerr.New(code, `JSON path expression for column "%s" must return %s`, a.column, what)
	}
	return pgerr.New(code, "JSON path expression in %s must return %s", a.Question, what)
}

// scalar reads the result's type from the text of the one item, as the item's SQL type prints it.
func (a *asker) scalar(items []pathquery.Item) (types.Value, error) {
	switch it := items[0]; {
	case len(items) > 1:
		return types.Value{}, a.mustReturn(pgerr.MoreThanOneSQLJSONItem, "single scalar item")
	case !it.Kind().IsScalar():
		return types.Value{}, a.mustReturn(pgerr.SQLJSONScalarRequired, "single scalar item")
	case it.Value == jsonb.Null:
		return types.Null(), nil
	case a.result.IsJSON():
		return a.convert(it.Value)
	case it.Temporal != nil:
		return a.result.ParseText(it.Temporal.FormatText(types.IntValue(it.Word), a.Env), a.Env)
	case it.Kind() == jsontext.Boolean:
		return a.result.ParseText(it.Text()[:1], a.Env)
	default:
		return a.result.ParseText(it.Text(), a.Env)
	}
}

// convert reads a document as the result's type.
func (a *asker) convert(doc jsonb.Value) (types.Value, error) {
	p := populator[jsonb.Value]{env: a.Env, isBinary: true}
	switch t := a.result; {
	case a.Question == AskExists && (t.Is(types.Bool) || t.Is(types.Int4)):
		return types.BoolValue(doc == jsonb.True), nil
	case a.OmitsQuotes && doc.Kind() == jsontext.String:
		return t.ParseText(doc.Text(), a.Env)
	case t.Is(types.JSONB):
		return asJSON(doc), nil
	case t.IsArray():
		return p.array(t.Elem, doc)
	case t.IsRecord():
		return p.record(t, types.Null(), doc)
	default:
		return t.ParseText(string(doc.AppendText(nil)), a.Env)
	}
}
