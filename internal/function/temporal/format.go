package temporal

import (
	"qserver/internal/function"
	"qserver/internal/function/temporal/template"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

func registerFormatting(r *function.Registry) {
	for _, t := range []*types.Type{types.Timestamp, types.TimestampTZ, types.Interval} {
		r.Func("to_char", types.Text, planned(0, newTemplated, templated.write), t, types.Text).Stable()
	}
	r.Func("to_date", types.Date, planned(0, newTemplated, templated.read), types.Text, types.Text).Stable()
	r.Func("to_timestamp", types.TimestampTZ, planned(0, newTemplated, templated.read), types.Text, types.Text).Stable()
}

// templated is the plan of a function whose second argument is a template.
type templated struct {
	template template.Template
	// isEmpty marks the template of no characters, for which to_char gives NULL.
	isEmpty bool
	zone    *datetime.Zone
}

func newTemplated(call *function.Call, args []types.Value) (templated, error) {
	if err := call.Reserve(template.CompiledBytes(args[1].Bytes)); err != nil {
		return templated{}, err
	}
	return templated{template.Compile(args[1].Bytes), args[1].Bytes == "", call.Env.TimeZone}, nil
}

func (t templated) write(in, out *vector.Vector, from, to int) (err error) {
	for row := from; row < to; row++ {
		value, start := in.Value(row), len(out.Heap)
		switch isInterval := in.Type.Is(types.Interval); {
		case t.isEmpty, isInterval && !value.AsInterval().IsFinite(), !isInterval && !datetime.IsFinite(value.Word):
			out.SetNull(row)
			continue
		case isInterval:
			if out.Heap, err = t.template.AppendInterval(out.Heap, value.AsInterval()); err != nil {
				return err
			}
		case in.Type.Is(types.TimestampTZ):
			out.Heap = t.template.AppendTimestamp(out.Heap, value.Word, t.zone.At(value.Word))
		default:
			out.Heap = t.template.AppendTimestamp(out.Heap, value.Word, datetime.Period{})
		}
		out.EndText(row, start)
	}
	return nil
}

func (t templated) read(in, out *vector.Vector, from, to int) (err error) {
	for row := from; row < to && err == nil; row++ {
		if out.Type.Is(types.Date) {
			out.Words[row], err = t.template.ParseDate(in.Text(row))
		} else {
			out.Words[row], err = t.template.ParseTimestamp(in.Text(row), t.zone)
		}
	}
	return err
}
