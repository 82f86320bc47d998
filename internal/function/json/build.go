package json

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

// style says how an array or object is put together from SQL values.
type style struct {
	// omitsNulls leaves out NULL values, and wantsUniqueKeys refuses a repeated key, even of one left out.
	omitsNulls, wantsUniqueKeys bool
	// isAggregate takes the values from rows. PostgreSQL spaces those differently.
	isAggregate bool
}

// composer writes a container from a list of values, whose types repeat those of the call's arguments.
type composer func(s style, w *workspace, call *function.Call, values []types.Value) error

func registerBuilders(r *function.Registry, t *types.Type) {
	r.Func("to_"+t.Name, t, perRow(toJSON), types.AnyElement).Stable()
	addScalar := func(name string, compose composer, s style) {
		r.Func(name, t, s.scalar(compose)).OnNulls().Stable()
		r.Func(name, t, s.scalar(compose), types.Any).Variadic().OnNulls().Stable()
	}
	addScalar(t.Name+"_build_array", style.array, style{})
	addScalar(t.Name+"_build_object", style.object, style{})
	for suffix, omitsNulls := range map[string]bool{"": false, "_strict": true} {
		s := style{omitsNulls: omitsNulls, isAggregate: true}
		r.Aggregate(t.Name+"_agg"+suffix, t, s.aggregate(style.array), types.AnyElement).
			OnNulls().OrderSensitive().Stable()
		for infix, unique := range map[string]bool{"": false, "_unique": true} {
			s.wantsUniqueKeys = unique
			f := r.Aggregate(t.Name+"_object_agg"+infix+suffix, t, s.aggregate(style.object), types.Any, types.Any).
				OnNulls().OrderSensitive().Named("key", "value")
			if t.Is(types.JSON) {
				f.Stable()
			}
		}
	}
	r.Func(t.Name+"_object", t, perRow(objectOfPairs), textArray)
	r.Func(t.Name+"_object", t, perRow(objectOfLists), textArray, textArray)
}

func (w *workspace) encoderFor(call *function.Call) *encoder {
	w.encoder.env = call.Env
	return &w.encoder
}

func toJSON(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	switch {
	case call.Args[0].Is(call.Result):
		return args[0], nil
	case len(args) == 2 && args[1].Bool():
		w.text = w.encoderFor(call).container(w.text[:0], call.Args[0], args[0], ",\n ")
	default:
		w.text = w.encoderFor(call).value(w.text[:0], call.Args[0], args[0])
	}
	return w.written(call.Result)
}

func (s style) compose(compose composer, w *workspace, call *function.Call, values []types.Value) (types.Value, error) {
	if err := compose(s, w, call, values); err != nil {
		return types.Value{}, err
	}
	return w.written(call.Result)
}

func (s style) scalar(compose composer) function.Implementation {
	return perRow(func(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
		return s.compose(compose, w, call, args)
	})
}

func (s style) aggregate(compose composer) func(*function.Call) function.Accumulator {
	return func(call *function.Call) function.Accumulator {
		var w workspace
		var values []types.Value
		return function.Gathered(func(call *function.Call, packed string, _ int) (types.Value, error) {
			values = types.DecodeRecord(values[:0], types.TextValue(packed))
			return s.compose(compose, &w, call, values)
		})(call)
	}
}

func (s style) array(w *workspace, call *function.Call, values []types.Value) error {
	w.text = append(w.text[:0], '[')
	for i, value := range values {
		if value.Null && s.omitsNulls {
			continue
		}
		t := call.Args[i%len(call.Args)]
		if len(w.text) > 1 {
			w.text = append(w.text, ", "...)
			if s.isAggregate && !value.Null && isContainer(t) {
				w.text = append(w.text, "\n "...)
			}
		}
		w.text = w.encoderFor(call).value(w.text, t, value)
	}
	w.text = append(w.text, ']')
	return nil
}

func (s style) object(w *workspace, call *function.Call, values []types.Value) error {
	if len(values)%2 != 0 {
		return invalid("argument list must have even number of elements").
			WithHint("The arguments of %s_build_object() must consist of alternating keys and values.", call.Result)
	}
	opening, closing, between := "{", "}", ""
	if s.isAggregate {
		opening, closing = "{ ", " }"
	}
	var seen map[string]bool
	if s.wantsUniqueKeys {
		seen = map[string]bool{}
	}
	w.text = append(w.text[:0], opening...)
	for i := 0; i < len(values); i += 2 {
		if values[i].Null {
			return s.nullKey(call.Result, i)
		}
		start := len(w.text)
		w.text = append(w.text, between...)
		if err := w.writeKey(call, call.Args[i%len(call.Args)], values[i], seen); err != nil {
			return err
		}
		if values[i+1].Null && s.omitsNulls {
			w.text = w.text[:start]
			continue
		}
		w.text, between = w.encoder.value(append(w.text, " : "...), call.Args[(i+1)%len(call.Args)], values[i+1]), ", "
	}
	w.text = append(w.text, closing...)
	return nil
}

// writeKey refuses a key that has been seen, unless seen is nil.
func (w *workspace) writeKey(call *function.Call, t *types.Type, key types.Value, seen map[string]bool) (err error) {
	start := len(w.text)
	if w.text, err = w.encoderFor(call).key(w.text, t, key); err != nil || seen == nil {
		return err
	}
	switch written := string(w.text[start:]); {
	case !seen[written]:
		seen[written] = true
		return nil
	case call.Result.Is(types.JSONB):
		return jsontext.ErrDuplicateKey
	default:
		return pgerr.New(pgerr.DuplicateJSONObjectKeyValue, "%v: %s", jsontext.ErrDuplicateKey, written)
	}
}

var errNullKey = pgerr.New(pgerr.NullValueNotAllowed, "null value not allowed for object key")

func (s style) nullKey(result *types.Type, index int) error {
	switch {
	case !result.Is(types.JSONB):
		return errNullKey
	case s.isAggregate:
		return invalid("field name must not be null")
	}
	return invalid("argument %d: key must not be null", index+1)
}

func objectOfPairs(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	pairs := w.list(args[0])
	switch dims := w.array.Dims; {
	case len(dims) > 2:
		return types.Value{}, errWrongSubscripts
	case len(dims) == 2 && dims[1].Length != 2:
		return types.Value{}, pgerr.New(pgerr.ArraySubscriptError, "array must have two columns")
	case len(pairs)%2 != 0:
		return types.Value{}, pgerr.New(pgerr.ArraySubscriptError, "array must have even number of elements")
	}
	return w.objectOfTexts(call, pairs)
}

func objectOfLists(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	var keys types.Array
	keys.Decode(args[0])
	values := w.list(args[1])
	switch {
	case len(keys.Dims) > 1 || len(keys.Dims) != len(w.array.Dims):
		return types.Value{}, errWrongSubscripts
	case len(keys.Elems) != len(values):
		return types.Value{}, pgerr.New(pgerr.ArraySubscriptError, "mismatched array dimensions")
	}
	pairs := make([]types.Value, 0, 2*len(values))
	for i, key := range keys.Elems {
		pairs = append(pairs, key, values[i])
	}
	return w.objectOfTexts(call, pairs)
}

func (w *workspace) objectOfTexts(call *function.Call, pairs []types.Value) (types.Value, error) {
	asJSONOfTexts := function.Call{Context: call.Context, Args: []*types.Type{types.Text}, Result: types.JSON}
	if err := (style{}).object(w, &asJSONOfTexts, pairs); err != nil {
		return types.Value{}, err
	}
	return w.written(call.Result)
}
