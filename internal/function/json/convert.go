package json

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

func registerConversions(r *function.Registry) {
	r.Cast(types.JSON, types.JSONB, function.Assignment,
		perRow(func(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
			doc, err := w.builder.Parse(args[0].Bytes)
			return asJSON(doc), err
		}))
	r.Cast(types.JSONB, types.JSON, function.Assignment, perRow(toJSON))
	for _, t := range []*types.Type{
		types.Bool, types.Numeric, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8,
	} {
		r.Cast(types.JSONB, t, function.Explicit, function.PerRow(toScalar))
	}
	for name, t := range map[string]*types.Type{"array_to_json": types.AnyArray, "row_to_json": types.Record} {
		r.Func(name, types.JSON, perRow(toJSON), t).Stable()
		r.Func(name, types.JSON, perRow(toJSON), t, types.Bool).Stable()
	}
	r.Func("jsonb_pretty", types.Text,
		perRow(func(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
			if err := call.ReserveValue(int64(args[0].JSONB().IndentBytes())); err != nil {
				return types.Value{}, err
			}
			w.text = args[0].JSONB().AppendIndented(w.text[:0])
			return function.Borrowed(w.text), nil
		}), types.JSONB)
}

func toScalar(call *function.Call, args []types.Value) (types.Value, error) {
	doc, t := args[0].JSONB(), call.Result.Base()
	switch kind := doc.Kind(); {
	case kind == jsontext.Number && t.Is(types.Bool):
		return types.Value{}, invalid("cannot cast jsonb numeric to type %s", t)
	case kind != jsontext.Number && (kind != jsontext.Boolean || !t.Is(types.Bool)):
		return types.Value{}, invalid("cannot cast jsonb %s to type %s", kind, t)
	case t.Is(types.Numeric):
		return types.NumericValue(doc.Decimal()), nil
	case !t.IsInteger():
		return t.ParseText(doc.Text(), call.Env)
	}
	n, fits := doc.Decimal().Int64()
	if !fits || t.Wrap(n) != n {
		return types.Value{}, t.OutOfRange()
	}
	return types.IntValue(n), nil
}
