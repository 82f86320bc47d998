package json

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

func (f flavor[D]) registerExpanders(r *function.Registry) {
	add := func(name string, result *types.Type, list func(name string, dst []types.Value, value string) ([]types.Value, error)) *function.Function {
		return r.SetReturning(name, result, function.Listed(func(*function.Call) function.ListFunc {
			return func(dst, args []types.Value) ([]types.Value, error) { return list(name, dst, args[0].Bytes) }
		}), f.Type)
	}
	for _, as := range f.forms() {
		pair := types.RecordOf([]types.Field{{Name: "key", Type: types.Text}, {Name: "value", Type: as.result}})
		add(f.Name+"_each"+as.nameSuffix, pair, func(name string, dst []types.Value, value string) ([]types.Value, error) {
			return f.members(as, name, dst, value)
		}).Named("from_json")
		add(f.Name+"_array_elements"+as.nameSuffix, as.result, func(name string, dst []types.Value, value string) ([]types.Value, error) {
			return f.elements(as, name, dst, value)
		}).Named("from_json").ResultName = "value"
	}
	add(f.Name+"_object_keys", types.Text, f.keys)
}

func (f flavor[D]) members(as form[D], name string, dst []types.Value, value string) ([]types.Value, error) {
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
	for key, member := range doc.Members() {
		dst = append(dst, types.TextValue(key), as.value(member))
	}
	return dst, nil
}

func (f flavor[D]) elements(as form[D], name string, dst []types.Value, value string) (_ []types.Value, err error) {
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
	for element := range doc.Elements() {
		dst = append(dst, as.value(element))
	}
	return dst, nil
}

func (f flavor[D]) keys(name string, dst []types.Value, value string) ([]types.Value, error) {
	doc, err := f.read(value)
	if err != nil {
		return nil, err
	}
	if doc.Kind() != jsontext.Object {
		return nil, invalid("cannot call %s on %s", name, article(doc.Kind()))
	}
	for key := range doc.Members() {
		dst = append(dst, types.TextValue(key))
	}
	return dst, nil
}
