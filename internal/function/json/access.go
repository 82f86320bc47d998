package json

import (
	"slices"
	"strconv"
	"strings"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
	"qserver/internal/vector"
)

// form is one of the two ways in which a part of a document is returned.
type form[D document[D]] struct {
	operatorSuffix, nameSuffix string
	result                     *types.Type
	value                      func(D) types.Value
}

func (f flavor[D]) forms() []form[D] {
	return []form[D]{{"", "", f.Type, asJSON[D]}, {">", "_text", types.Text, asText[D]}}
}

func (f flavor[D]) registerAccess(r *function.Registry) {
	for _, as := range f.forms() {
		field := f.step(as, func(doc D, key *vector.Vector, row int) D { return doc.Field(key.Text(row)) })
		r.Operator("->"+as.operatorSuffix, as.result, field, f.Type, types.Text)
		r.Func(f.Name+"_object_field"+as.nameSuffix, as.result, field, f.Type, types.Text).
			Named("from_json", "field_name")

		element := f.step(as, f.element)
		r.Operator("->"+as.operatorSuffix, as.result, element, f.Type, types.Int4)
		r.Func(f.Name+"_array_element"+as.nameSuffix, as.result, element, f.Type, types.Int4).
			Named("from_json", "element_index")

		r.Operator("#>"+as.operatorSuffix, as.result,
			perRow(func(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
				return f.extract(as, args[0], w.list(args[1]))
			}), f.Type, textArray)
		r.Func(f.Name+"_extract_path"+as.nameSuffix, as.result,
			function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
				return f.extract(as, args[0], args[1:])
			}), f.Type, types.Text).Variadic().Named("from_json", "path_elems")
	}
	r.Func(f.Name+"_typeof", types.Text, function.Total1(func(doc string) string {
		return f.skim(doc).Kind().String()
	}), f.Type)
	r.Func(f.Name+"_array_length", types.Int4, function.Row1(f.arrayLength), f.Type)
}

// step implements a function that picks one part of each document.
func (f flavor[D]) step(as form[D], pick func(doc D, which *vector.Vector, row int) D) function.Implementation {
	return function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
		for row := range out.Len() {
			doc, err := f.read(args[0].Text(row))
			if err != nil {
				return err
			}
			out.Set(row, as.value(pick(doc, args[1], row)))
		}
		return nil
	})
}

// element reads a jsonb scalar as an array of itself, as PostgreSQL does.
func (f flavor[D]) element(doc D, indexes *vector.Vector, row int) D {
	index := indexes.Words[row]
	if doc.Kind().IsScalar() && f.isBinary() && (index == 0 || index == -1) {
		return doc
	}
	return doc.Element(int(index))
}

// parseIndex reads a step of a path as the index of an array.
func parseIndex(step string) (index int, valid bool) {
	n, err := strconv.ParseInt(strings.TrimLeft(step, decimal.Whitespace), 10, 32)
	return int(n), err == nil
}

func (f flavor[D]) extract(as form[D], value types.Value, path []types.Value) (types.Value, error) {
	doc, err := f.read(value.Bytes)
	for _, step := range path {
		if err != nil || doc == "" || step.Null {
			return types.Null(), err
		}
		if doc.Kind() != jsontext.Array {
			doc = doc.Field(step.Bytes)
		} else if index, valid := parseIndex(step.Bytes); valid {
			doc = doc.Element(index)
		} else {
			doc = ""
		}
	}
	return as.value(doc), err
}

func (f flavor[D]) arrayLength(value string) (int64, error) {
	switch doc := f.skim(value); doc.Kind() {
	case jsontext.Array:
		return int64(doc.Len()), nil
	case jsontext.Object:
		return 0, invalid("cannot get array length of a non-array")
	default:
		return 0, invalid("cannot get array length of a scalar")
	}
}

// registerTests adds containment and existence.
func registerTests(r *function.Registry) {
	add := func(operator, name string, right *types.Type, impl function.Implementation) {
		r.Operator(operator, types.Bool, impl, types.JSONB, right)
		r.Func(name, types.Bool, impl, types.JSONB, right)
	}
	add("@>", "jsonb_contains", types.JSONB, containment(false))
	add("<@", "jsonb_contained", types.JSONB, containment(true))
	add("?", "jsonb_exists", types.Text, function.Total2(func(doc, key string) bool {
		return jsonb.Value(doc).HasKey(key)
	}))
	add("?|", "jsonb_exists_any", textArray, hasKeys(true))
	add("?&", "jsonb_exists_all", textArray, hasKeys(false))
}

// containment implements @> or, if flipped, <@.
func containment(flipped bool) function.Implementation {
	return func(call *function.Call) function.Kernel {
		watch := call.NewWatch()
		return function.Row2(func(whole, part string) (bool, error) {
			if flipped {
				whole, part = part, whole
			}
			contains := jsonb.Value(whole).Contains(jsonb.Value(part), watch.Stops)
			return contains, watch.EndRow()
		})(call)
	}
}

// hasKeys gives decisive as soon as one key's existence is that. NULL keys are passed over.
func hasKeys(decisive bool) function.Implementation {
	return func(call *function.Call) function.Kernel {
		watch := call.NewWatch()
		return perRow(func(w *workspace, _ *function.Call, args []types.Value) (types.Value, error) {
			decided := slices.ContainsFunc(w.list(args[1]), func(key types.Value) bool {
				return watch.Stops(len(args[0].Bytes)) || (!key.Null && args[0].JSONB().HasKey(key.Bytes) == decisive)
			})
			return types.BoolValue(decided == decisive), watch.EndRow()
		})(call)
	}
}
