package json

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
)

func registerEdits(r *function.Registry) {
	add := func(operator, name string, compute rowFunc, right *types.Type) {
		r.Operator(operator, types.JSONB, perRow(compute), types.JSONB, right)
		r.Func(name, types.JSONB, perRow(compute), types.JSONB, right)
	}
	add("||", "jsonb_concat", concatenate, types.JSONB)
	add("-", "jsonb_delete", deleteKeys, types.Text)
	add("-", "jsonb_delete", deleteElement, types.Int4)
	add("#-", "jsonb_delete_path", deletePath, textArray)
	r.Operator("-", types.JSONB, perRow(deleteListedKeys), types.JSONB, textArray)
	r.Func("jsonb_delete", types.JSONB, perRow(deleteKeys), types.JSONB, types.Text).
		Variadic().Named("from_json", "path_elems")

	args := []*types.Type{types.JSONB, textArray, types.JSONB, types.Bool, types.Text}
	r.Func("jsonb_insert", types.JSONB, perRow(insert), args[:4]...).
		Named("jsonb_in", "path", "replacement", "insert_after").WithDefaults("false")
	r.Func("jsonb_set", types.JSONB, perRow(set), args[:4]...).
		Named("jsonb_in", "path", "replacement", "create_if_missing").WithDefaults("true")
	r.Func("jsonb_set_lax", types.JSONB, perRow(setLax), args...).OnNulls().
		Named("jsonb_in", "path", "replacement", "create_if_missing", "null_value_treatment").
		WithDefaults("true", "use_json_null")

	r.Func("json_strip_nulls", types.JSON,
		perRow(func(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
			w.text = w.text[:0]
			err := jsontext.Parse(args[0].Bytes, &nullStripper{w: w})
			return function.Borrowed(w.text), err
		}), types.JSON)
	r.Func("jsonb_strip_nulls", types.JSONB,
		perRow(func(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
			addWithoutNulls(w.builder.Reset(), args[0].JSONB())
			return w.built()
		}), types.JSONB)
}

// concatenate merges two objects. Otherwise it joins two arrays, of which either may be a lone value.
func concatenate(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	kind, b := jsontext.Array, w.builder.Reset()
	if args[0].JSONB().Kind() == jsontext.Object && args[1].JSONB().Kind() == jsontext.Object {
		kind = jsontext.Object
	}
	b.Open(kind)
	for _, arg := range args {
		if doc := arg.JSONB(); doc.Kind() == kind {
			addParts(b, doc, func(int, string, jsonb.Value) bool { return true })
		} else {
			b.Add(doc)
		}
	}
	b.Close()
	return w.built()
}

// addParts adds the elements or members of a container that pass a test. Members have no index, and elements no key.
func addParts(b *jsonb.Builder, doc jsonb.Value, keep func(index int, key string, part jsonb.Value) bool) {
	if doc.Kind() == jsontext.Object {
		for key, member := range doc.Members() {
			if keep(0, key, member) {
				b.AddMember(key, member)
			}
		}
		return
	}
	for index := range doc.Len() {
		if element := doc.Element(index); keep(index, "", element) {
			b.Add(element)
		}
	}
}

var errDeleteFromScalar = invalid("cannot delete from scalar")

func (w *workspace) filter(
	doc jsonb.Value, keep func(index int, key string, part jsonb.Value) bool,
) (types.Value, error) {
	if doc.Kind().IsScalar() {
		return types.Value{}, errDeleteFromScalar
	}
	w.builder.Reset().Open(doc.Kind())
	addParts(&w.builder, doc, keep)
	w.builder.Close()
	return w.built()
}

func (w *workspace) without(doc jsonb.Value, keys []types.Value) (types.Value, error) {
	// A long list is searched by hashing, lest the work grow with the product of the two sizes.
	const shortList = 16
	var listed map[types.Value]bool
	if len(keys) > shortList {
		listed = make(map[types.Value]bool, len(keys))
		for _, key := range keys {
			listed[key] = true
		}
	}
	return w.filter(doc, func(_ int, key string, part jsonb.Value) bool {
		if doc.Kind() == jsontext.Array {
			if part.Kind() != jsontext.String {
				return true
			}
			key = part.Text()
		}
		if listed != nil {
			return !listed[types.TextValue(key)]
		}
		return !slices.Contains(keys, types.TextValue(key))
	})
}

func deleteKeys(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	return w.without(args[0].JSONB(), args[1:])
}

func deleteListedKeys(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	keys := w.list(args[1])
	if len(w.array.Dims) > 1 {
		return types.Value{}, errWrongSubscripts
	}
	return w.without(args[0].JSONB(), keys)
}

func deleteElement(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	doc, doomed := args[0].JSONB(), int(args[1].Word)
	if doc.Kind() == jsontext.Object {
		return types.Value{}, invalid("cannot delete from object using integer index")
	}
	return w.filter(doc, func(index int, _ string, _ jsonb.Value) bool {
		return index != doomed && index-doc.Len() != doomed
	})
}

func deletePath(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	return w.editPath(args[0], args[1], pathEdit{action: remove})
}

func set(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	edit := pathEdit{action: replace, value: args[2].JSONB()}
	if args[3].Bool() {
		edit.action = upsert
	}
	return w.editPath(args[0], args[1], edit)
}

func insert(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
	edit := pathEdit{action: insertBefore, value: args[2].JSONB()}
	if args[3].Bool() {
		edit.action = insertAfter
	}
	return w.editPath(args[0], args[1], edit)
}

func setLax(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	switch treatment := args[4]; {
	case args[0].Null || args[1].Null || args[3].Null:
		return types.Null(), nil
	case treatment.Null:
	case !args[2].Null, treatment.Bytes == "use_json_null":
		return set(w, call, args)
	case treatment.Bytes == "delete_key":
		return deletePath(w, call, args)
	case treatment.Bytes == "return_target":
		return args[0], nil
	case treatment.Bytes == "raise_exception":
		return types.Value{}, pgerr.New(pgerr.NullValueNotAllowed, "JSON value must not be null").
			WithDetail(`Exception was raised because null_value_treatment is "raise_exception".`).
			WithHint("To avoid, either change the null_value_treatment argument or ensure that an SQL NULL is not passed.")
	}
	return types.Value{},
		invalid(`null_value_treatment must be "delete_key", "return_target", "use_json_null", or "raise_exception"`)
}

func addWithoutNulls(b *jsonb.Builder, doc jsonb.Value) {
	if doc.Kind().IsScalar() {
		b.Add(doc)
		return
	}
	b.Open(doc.Kind())
	if doc.Kind() == jsontext.Array {
		for element := range doc.Elements() {
			addWithoutNulls(b, element)
		}
	} else {
		for key, member := range doc.Members() {
			if member != jsonb.Null {
				b.AddKey(key)
				addWithoutNulls(b, member)
			}
		}
	}
	b.Close()
}

// nullStripper rewrites JSON text without white space or null members.
type nullStripper struct {
	w        *workspace
	closings []byte
	// memberStart is where the latest member begins, comma included.
	memberStart int
}

func (s *nullStripper) startPart() {
	if last := len(s.w.text) - 1; last >= 0 && !slices.Contains([]byte("[{:"), s.w.text[last]) {
		s.w.text = append(s.w.text, ',')
	}
}

func (s *nullStripper) Open(kind jsontext.Kind) {
	brackets := "[]"
	if kind == jsontext.Object {
		brackets = "{}"
	}
	s.startPart()
	s.w.text, s.closings = append(s.w.text, brackets[0]), append(s.closings, brackets[1])
}

func (s *nullStripper) Close() {
	last := len(s.closings) - 1
	s.w.text, s.closings = append(s.w.text, s.closings[last]), s.closings[:last]
}

func (s *nullStripper) Key(key string) error {
	s.memberStart = len(s.w.text)
	s.startPart()
	s.w.text = append(jsontext.AppendString(s.w.text, key), ':')
	return nil
}

func (s *nullStripper) Scalar(kind jsontext.Kind, text string) error {
	s.startPart()
	switch {
	case kind == jsontext.String:
		s.w.text = jsontext.AppendString(s.w.text, text)
	case kind == jsontext.Null && len(s.closings) > 0 && s.closings[len(s.closings)-1] == '}':
		s.w.text = s.w.text[:s.memberStart]
	default:
		s.w.text = append(s.w.text, text...)
	}
	return nil
}
