package json

import (
	"fmt"
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

func (f flavor[D]) registerRecords(r *function.Registry) {
	name := f.Name + "_to_record"
	r.Func(name, types.Record, function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		return f.populateRecord(name, call, call.Result, types.Null(), args[0])
	}), f.Type).Stable()
	r.SetReturning(name+"set", types.Record, function.Listed(func(call *function.Call) function.ListFunc {
		return func(dst, args []types.Value) ([]types.Value, error) {
			records, err := f.populateRecords(name+"set", call, nil, types.Null(), args[0])
			for _, record := range records {
				dst = types.DecodeRecord(dst, record)
			}
			return dst, err
		}
	}), f.Type).OnNulls().Stable()
	f.registerPopulating(r, f.Name+"_populate_record")
}

func (f flavor[D]) registerPopulating(r *function.Registry, name string) {
	one := r.Func(name, types.AnyElement,
		function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
			return f.populateRecord(name, call, call.Result, args[0], args[1])
		}), types.AnyElement, f.Type).OnNulls().Stable()
	many := r.SetReturning(name+"set", types.AnyElement, function.Listed(func(call *function.Call) function.ListFunc {
		return func(dst, args []types.Value) ([]types.Value, error) {
			return f.populateRecords(name+"set", call, dst, args[0], args[1])
		}
	}), types.AnyElement, f.Type).OnNulls().Stable()
	one.FillsRecord, many.FillsRecord = true, true
	if !f.isBinary() {
		// PostgreSQL keeps a third argument for old callers, and has no use for it.
		for _, each := range []*function.Function{one, many} {
			each.Args = append(each.Args, types.Bool)
			each.Named("base", "from_json", "use_json_as_text").WithDefaults("false")
		}
		return
	}
	valid := r.Func(name+"_valid", types.Bool,
		function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
			if err := checkRowType(name, call.Args[0]); err != nil {
				return types.Value{}, err
			}
			_, err := f.populateRecord(name, call, call.Args[0], args[0], args[1])
			return types.BoolValue(err == nil), nil
		}), types.AnyElement, f.Type).OnNulls().Stable()
	valid.FillsRecord = true
}

func checkRowType(name string, t *types.Type) error {
	switch {
	case !t.IsRecord():
		return pgerr.New(pgerr.DatatypeMismatch, "first argument of %s must be a row type", name)
	case t.Fields == nil:
		return pgerr.New(pgerr.FeatureNotSupported, "could not determine row type for result of %s", name).
			WithHint("Provide a non-null record argument, or call the function in the FROM clause using a column definition list.")
	}
	return nil
}

func (f flavor[D]) populateRecord(
	name string, call *function.Call, t *types.Type, base, value types.Value,
) (types.Value, error) {
	if err := checkRowType(name, t); err != nil || value.Null {
		return base, err
	}
	doc, err := f.read(value.Bytes)
	if err != nil {
		return base, err
	}
	return populator[D]{env: call.Env, isBinary: f.isBinary()}.record(t, base, doc)
}

func (f flavor[D]) populateRecords(
	name string, call *function.Call, dst []types.Value, base, value types.Value,
) ([]types.Value, error) {
	if err := checkRowType(name, call.Result); err != nil || value.Null {
		return dst, err
	}
	doc, err := f.read(value.Bytes)
	switch {
	case err != nil:
		return nil, err
	case doc.Kind() != jsontext.Array && f.isBinary():
		return nil, invalid("cannot call %s on a non-array", name)
	case doc.Kind() != jsontext.Array:
		return nil, invalid("cannot call %s on %s", name, article(doc.Kind()))
	}
	for element := range doc.Elements() {
		if element.Kind() != jsontext.Object {
			return nil, invalid("argument of %s must be an array of objects", name)
		}
		record, err := populator[D]{env: call.Env, isBinary: f.isBinary()}.record(call.Result, base, element)
		if err != nil {
			return nil, err
		}
		dst = append(dst, record)
	}
	return dst, nil
}

// populator reads documents as values of SQL types.
type populator[D document[D]] struct {
	env      *types.Env
	isBinary bool
	// key is that of the member being read, for errors.
	key string
}

// value reads a document as type t. A record takes the fields that the document lacks from base.
func (p populator[D]) value(t *types.Type, base types.Value, doc D) (types.Value, error) {
	switch kind := doc.Kind(); {
	case kind == jsontext.Null:
		return types.Null(), nil
	case t.IsJSON() && !p.isBinary:
		return t.ParseText(string(doc), p.env)
	case t.Is(types.JSONB):
		return asJSON(doc), nil
	case t.Is(types.JSON):
		return types.TextValue(types.JSONB.FormatText(asJSON(doc), p.env)), nil
	case kind != jsontext.String && t.IsArray():
		return p.array(t.Elem, doc)
	case kind != jsontext.String && t.IsRecord():
		return p.record(t, base, doc)
	}
	return t.ParseText(doc.Text(), p.env)
}

func (p populator[D]) record(t *types.Type, base types.Value, doc D) (_ types.Value, err error) {
	if doc.Kind() != jsontext.Object {
		return base, invalid("cannot call populate_composite on %s", article(doc.Kind()))
	}
	fields := types.DecodeRecord(nil, base)
	if base.Null {
		fields = slices.Repeat([]types.Value{base}, len(t.Fields))
	}
	for i, field := range t.Fields {
		if member := doc.Field(field.Name); member != "" {
			p.key = field.Name
			if fields[i], err = p.value(field.Type, fields[i], member); err != nil {
				return base, err
			}
		}
	}
	return types.RecordValue(fields), nil
}

// array takes the dimensions from the first element at each depth.
func (p populator[D]) array(elem *types.Type, doc D) (types.Value, error) {
	var array types.Array
	for first := doc; first != "" && first.Kind() == jsontext.Array &&
		len(array.Dims) <= types.MaxArrayDims; first = first.Element(0) {
		array.Dims = append(array.Dims, types.Dim{Lower: 1, Length: int32(first.Len())})
	}
	if err := p.addElements(&array, elem, doc, nil); err != nil {
		return types.Value{}, err
	}
	count, err := types.CountElems(array.Dims)
	if count == 0 {
		array.Dims = nil
	}
	return array.Value(), err
}

func (p populator[D]) addElements(array *types.Array, elem *types.Type, doc D, position []int) error {
	depth := len(position)
	switch {
	case depth > 0 && depth == len(array.Dims):
		value, err := p.value(elem, types.Null(), doc)
		array.Elems = append(array.Elems, value)
		return err
	case doc.Kind() != jsontext.Array:
		return p.expectedArray(position)
	}
	position = append(position, 0)
	for element := range doc.Elements() {
		if err := p.addElements(array, elem, element, position); err != nil {
			return err
		}
		position[depth]++
	}
	if position[depth] != int(array.Dims[depth].Length) {
		return pgerr.New(pgerr.InvalidTextRepresentation, "malformed JSON array").
			WithDetail("Multidimensional arrays must have sub-arrays with matching dimensions.")
	}
	return nil
}

func (p populator[D]) expectedArray(position []int) error {
	err, place := pgerr.New(pgerr.InvalidTextRepresentation, "expected JSON array"), ""
	for _, index := range position {
		place += fmt.Sprintf("[%d]", index)
	}
	switch {
	case place != "" && p.key != "":
		return err.WithHint(`See the array element %s of key "%s".`, place, p.key)
	case place != "":
		return err.WithHint("See the array element %s.", place)
	case p.key != "":
		return err.WithHint(`See the value of key "%s".`, p.key)
	}
	return err
}
