package json

import (
	"qserver/internal/function"
	"qserver/internal/function/json/pathquery"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
)

func registerPaths(r *function.Registry) {
	for operator, test := range map[string]pathFunc{"@?": (*pathCall).exists, "@@": (*pathCall).match} {
		r.Operator(operator, types.Bool, test.implementation(false), types.JSONB, types.JSONPath)
	}
	args := []*types.Type{types.JSONB, types.JSONPath, types.JSONB, types.Bool}
	for suffix, usesZone := range map[string]bool{"": false, "_tz": true} {
		add := func(name string, result *types.Type, compute pathFunc) *function.Function {
			return r.Func("jsonb_path_"+name+suffix, result, compute.implementation(usesZone), args...)
		}
		for _, f := range []*function.Function{
			add("exists", types.Bool, (*pathCall).exists),
			add("match", types.Bool, (*pathCall).match),
			add("query_array", types.JSONB, (*pathCall).array),
			add("query_first", types.JSONB, (*pathCall).first),
			r.SetReturning("jsonb_path_query"+suffix, types.JSONB, function.Stepped(stepItems(usesZone)), args...),
		} {
			f.Named("target", "path", "vars", "silent").WithDefaults("{}", "false")
			if usesZone {
				f.Stable()
			}
		}
	}
}

// pathCall is the state of a call whose arguments are a document, a path and, but for an operator, vars and silent.
type pathCall struct {
	workspace
	pathquery.Evaluator
	doc, vars jsonb.Value
	path      string
	isSilent  bool
}

type pathFunc func(*pathCall) (types.Value, error)

func newPathCall(call *function.Call, usesZone bool) *pathCall {
	c := &pathCall{vars: jsonb.Null, isSilent: true}
	c.Call, c.UsesZone = call, usesZone
	c.Variable = func(name string) pathquery.Item { return pathquery.Item{Value: c.vars.Field(name)} }
	return c
}

func (c *pathCall) load(args []types.Value) error {
	c.doc, c.path = args[0].JSONB(), args[1].Bytes
	if len(args) == 2 {
		return nil
	}
	c.vars, c.isSilent = args[2].JSONB(), args[3].Bool()
	if c.vars.Kind() != jsontext.Object {
		return invalid(`"vars" argument is not an object`).
			WithDetail(`Jsonpath parameters should be encoded as key-value pairs of "vars" object.`)
	}
	return nil
}

func (compute pathFunc) implementation(usesZone bool) function.Implementation {
	return func(call *function.Call) function.Kernel {
		c := newPathCall(call, usesZone)
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			if err := c.load(args); err != nil {
				return types.Value{}, err
			}
			return compute(c)
		})(call)
	}
}

func (c *pathCall) unlessSilent(err error) error {
	if c.isSilent && pathquery.CanSuppress(err) {
		return nil
	}
	return err
}

func (c *pathCall) items() ([]pathquery.Item, error) {
	items, err := c.Query(c.path, c.doc)
	return items, c.unlessSilent(err)
}

func (c *pathCall) exists() (types.Value, error) {
	found, err := c.Exists(c.path, c.doc)
	if err != nil {
		return types.Null(), c.unlessSilent(err)
	}
	return types.BoolValue(found), nil
}

var errNotOneBoolean = pgerr.New(pgerr.SingletonSQLJSONItemRequired, "single boolean result is expected")

func (c *pathCall) match() (types.Value, error) {
	switch items, err := c.items(); {
	case err != nil, len(items) == 1 && items[0].Value == jsonb.Null:
		return types.Null(), err
	case len(items) == 1 && items[0].Kind() == jsontext.Boolean:
		return types.BoolValue(items[0].Value == jsonb.True), nil
	}
	return types.Null(), c.unlessSilent(errNotOneBoolean)
}

func (c *pathCall) first() (types.Value, error) {
	items, err := c.items()
	if len(items) == 0 {
		return types.Null(), err
	}
	return asJSON(items[0].Value), err
}

func (c *pathCall) array() (types.Value, error) {
	items, err := c.items()
	if err != nil {
		return types.Value{}, err
	}
	size := 0
	for _, it := range items {
		size += len(it.Value)
	}
	if err := c.Reserve(min(size, jsonb.MaxBytes)); err != nil {
		return types.Value{}, err
	}
	return c.wrapped(items)
}

func (w *workspace) wrapped(items []pathquery.Item) (types.Value, error) {
	w.builder.Reset().Open(jsontext.Array)
	for _, it := range items {
		w.builder.Add(it.Value)
	}
	w.builder.Close()
	return w.built()
}

func stepItems(usesZone bool) func(*function.Call) function.StepsFunc {
	return func(call *function.Call) function.StepsFunc {
		c := newPathCall(call, usesZone)
		return func(args []types.Value) (function.Steps, error) {
			if err := c.load(args); err != nil {
				return nil, err
			}
			items, err := c.items()
			return func() (types.Value, bool, error) {
				if len(items) == 0 {
					return types.Null(), false, nil
				}
				first := items[0]
				items = items[1:]
				return asJSON(first.Value), true, nil
			}, err
		}
	}
}
