package json

import (
	"iter"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

// lister gives the parts of a document, for the function of a name. A record is given field by field.
type lister func(name, value string) (iter.Seq[types.Value], error)

func (f flavor[D]) registerExpanders(r *function.Registry) {
	add := func(name string, result *types.Type, list lister) *function.Function {
		return r.SetReturning(name, result, function.Listed(func(call *function.Call) function.ListFunc {
			return func(dst, args []types.Value) ([]types.Value, error) {
				parts, err := list(name, args[0].Bytes)
				if err != nil {
					return nil, err
				}
				for part := range parts {
					dst = append(dst, part)
					if err := call.ReserveList(len(dst)); err != nil {
						return nil, err
					}
				}
				return dst, nil
			}
		}), f.Type)
	}
	for _, as := range f.forms() {
		pair := types.RecordOf([]types.Field{{Name: "key", Type: types.Text}, {Name: "value", Type: as.result}})
		add(f.Name+"_each"+as.nameSuffix, pair, func(name, value string) (iter.Seq[types.Value], error) {
			return f.members(as, name, value)
		}).Named("from_json")
		add(f.Name+"_array_elements"+as.nameSuffix, as.result, func(name, value string) (iter.Seq[types.Value], error) {
			return f.elements(as, name, value)
		}).Named("from_json").ResultName = "value"
	}
	add(f.Name+"_object_keys", types.Text, f.keys)
}

func (f flavor[D]) members(as form[D], name, value string) (iter.Seq[types.Value], error) {
	doc, err := f.read(value)
	switch kind := doc.Kind(); {
	case kind != jsontext.Object && f.isBinary():
		return nil, invalid("cannot call %s on a non-object", name)
	case kind == jsontext.Array:
		return nil, invalid("cannot deconstruct an array as an object")
	case err != nil:
		return nil, err
	case kind.IsScalar():
		return nil, invalid("cannot deconstruct a scalar")
	}
	return func(yield func(types.Value) bool) {
		for key, member := range doc.Members() {
			if !yield(types.TextValue(key)) || !yield(as.value(member)) {
				return
			}
		}
	}, nil
}

func (f flavor[D]) elements(as form[D], name, value string) (_ iter.Seq[types.Value], err error) {
	doc := f.skim(value)
	if as.result.Is(types.Text) {
		doc, err = f.read(value)
	}
	switch kind := doc.Kind(); {
	case kind != jsontext.Array && f.isBinary():
		return nil, invalid("cannot extract elements from %s", article(kind))
	case kind == jsontext.Object:
		return nil, invalid("cannot call %s on a non-array", name)
	case err != nil:
		return nil, err
	case kind.IsScalar():
		return nil, invalid("cannot call %s on a scalar", name)
	}
	return func(yield func(types.Value) bool) {
		for element := range doc.Elements() {
			if !yield(as.value(element)) {
				return
			}
		}
	}, nil
}

func (f flavor[D]) keys(name, value string) (iter.Seq[types.Value], error) {
	doc, err := f.read(value)
	if err != nil {
		return nil, err
	}
	if doc.Kind() != jsontext.Object {
		return nil, invalid("cannot call %s on %s", name, article(doc.Kind()))
	}
	return func(yield func(types.Value) bool) {
		for key := range doc.Members() {
			if !yield(types.TextValue(key)) {
				return
			}
		}
	}, nil
}
