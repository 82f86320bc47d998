package json

import (
	"slices"
	"strconv"

	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/hstore"
	"qserver/internal/types/jsontext"
)

// encoder writes SQL values as JSON text.
type encoder struct {
	env *types.Env
	// printed holds a value's text format on its way to being quoted.
	printed []byte
}

// Appender returns a function that writes values as to_json does. It serves one goroutine.
func Appender(env *types.Env) func(dst []byte, t *types.Type, v types.Value) []byte {
	return (&encoder{env: env}).value
}

func isNumber(t *types.Type) bool {
	return t.IsInteger() || t.Rep == types.RepFloat || t.Rep == types.RepNumeric
}

func isContainer(t *types.Type) bool { return t.IsArray() || t.IsRecord() }

func (e *encoder) value(dst []byte, t *types.Type, v types.Value) []byte {
	switch {
	case v.Null:
		return append(dst, "null"...)
	case t.Is(types.Text):
		return jsontext.AppendString(dst, v.Bytes)
	case t.IsInteger(), t.IsJSON():
		return t.AppendText(dst, v, e.env)
	case t.Is(types.Hstore):
		return hstore.Map(v.Bytes).AppendJSON(dst, false)
	case t.Is(types.Bool):
		return strconv.AppendBool(dst, v.Bool())
	case isContainer(t):
		return e.container(dst, t, v, ",")
	}
	e.printed = e.print(e.printed[:0], t, v)
	text := types.AsText(e.printed)
	if isNumber(t) {
		if end, valid := jsontext.ScanNumber(text, 0); valid && end == len(text) {
			return append(dst, text...)
		}
	}
	return jsontext.AppendString(dst, text)
}

// print is the text format, except that dates and timestamps follow ISO 8601 whatever the settings.
func (e *encoder) print(dst []byte, t *types.Type, v types.Value) []byte {
	switch t.OID {
	case types.Date.OID:
		return datetime.AppendDate(dst, v.Word, datetime.Settings{})
	case types.Timestamp.OID:
		return datetime.AppendXSDTimestamp(dst, v.Word, nil)
	case types.TimestampTZ.OID:
		return datetime.AppendXSDTimestamp(dst, v.Word, e.env.TimeZone)
	}
	return t.AppendText(dst, v, e.env)
}

// container writes an array or a record, with a separator between its outermost parts.
func (e *encoder) container(dst []byte, t *types.Type, v types.Value, between string) []byte {
	if t.IsRecord() {
		return e.record(dst, t, v.Bytes, between)
	}
	dims, packed := types.CutDims(make([]types.Dim, 0, types.MaxArrayDims), v)
	dst, _ = e.array(dst, t.Elem, dims, packed, between)
	return dst
}

func (e *encoder) record(dst []byte, t *types.Type, packed, between string) []byte {
	dst = append(dst, '{')
	for i, field := range t.Fields {
		if i > 0 {
			dst = append(dst, between...)
		}
		var value types.Value
		value, packed = types.CutPacked(packed)
		dst = e.value(append(jsontext.AppendString(dst, field.Name), ':'), field.Type, value)
	}
	return append(dst, '}')
}

// array writes as many of the packed elements as the dimensions hold, and returns the rest.
func (e *encoder) array(
	dst []byte, elem *types.Type, dims []types.Dim, packed, between string,
) (_ []byte, rest string) {
	dst = append(dst, '[')
	for i := int32(0); len(dims) > 0 && i < dims[0].Length; i++ {
		if i > 0 {
			dst = append(dst, between...)
		}
		if len(dims) > 1 {
			dst, packed = e.array(dst, elem, dims[1:], packed, ",")
			continue
		}
		var value types.Value
		value, packed = types.CutPacked(packed)
		dst = e.value(dst, elem, value)
	}
	return append(dst, ']'), packed
}

// key writes a scalar that is not NULL as a string.
func (e *encoder) key(dst []byte, t *types.Type, v types.Value) ([]byte, error) {
	if t.IsJSON() || t.Is(types.Hstore) || isContainer(t) {
		return dst, invalid("key value must be scalar, not array, composite, or json")
	}
	start := len(dst)
	dst = e.value(dst, t, v)
	if dst[start] != '"' {
		dst = append(slices.Insert(dst, start, '"'), '"')
	}
	return dst, nil
}
