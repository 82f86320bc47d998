// Package hstore has the operators, casts and functions of the extension hstore. Its values are in types/hstore.
package hstore

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/hstore"
	"qserver/internal/vector"
)

var textArray = types.ArrayOf(types.Text)

// Register adds the extension to a registry.
func Register(core *function.Registry) {
	r := core.Of(contrib.Hstore)
	contrib.AddComparisons(r, types.Hstore, "#")
	registerLookUps(r)
	registerEdits(r)
	registerArrays(r)
	registerRecords(r)
	registerJSON(r)
	r.Func("hstore_send", types.Bytea, function.Total1(func(m string) string {
		return string(hstore.Map(m).AppendBinary(nil))
	}), types.Hstore)
}

// operator adds one, with the functions that do the same.
func operator(
	r *function.Registry, name string, functions []string, result *types.Type, impl function.Implementation,
	args ...*types.Type,
) *function.Function {
	f := r.Operator(name, result, impl, args...)
	for _, alias := range functions {
		contrib.Alias(r, alias, f)
	}
	return f
}

// withMap implements a function whose first argument is an hstore.
func withMap(compute func(m hstore.Map, args []types.Value) types.Value) function.Implementation {
	return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		m := hstore.Map(args[0].Bytes)
		if err := call.ReserveList(m.Len()); err != nil {
			return types.Null(), err
		}
		if err := call.ReserveElements(args); err != nil {
			return types.Null(), err
		}
		return compute(m, args), nil
	})
}

func valueOf(pair hstore.Pair) types.Value { return types.Value{Bytes: pair.Value, Null: pair.IsNull} }

func pairOf(key, value types.Value) hstore.Pair {
	return hstore.Pair{Key: key.Bytes, Value: value.Bytes, IsNull: value.Null}
}

func mapOf(pairs ...hstore.Pair) types.Value { return types.TextValue(string(hstore.Of(pairs))) }

func arrayOf(v types.Value) (array types.Array) {
	var rest string
	for array.Dims, rest = types.CutDims(nil, v); rest != ""; {
		var element types.Value
		element, rest = types.CutPacked(rest)
		array.Elems = append(array.Elems, element)
	}
	return array
}

// keysIn returns the elements of an array that are not NULL.
func keysIn(array types.Value) (keys []string) {
	for _, element := range arrayOf(array).Elems {
		if !element.Null {
			keys = append(keys, element.Bytes)
		}
	}
	return keys
}

func has(m hstore.Map, key string) bool {
	_, found := m.Find(key)
	return found
}

func hasPair(m hstore.Map, pair hstore.Pair) bool {
	own, found := m.Find(pair.Key)
	return found && own == pair
}

func contains(outer, inner string) bool {
	for pair := range hstore.Map(inner).All() {
		if !hasPair(hstore.Map(outer), pair) {
			return false
		}
	}
	return true
}

func fetch(args []*vector.Vector, out *vector.Vector) error {
	for row := range out.Len() {
		pair, _ := hstore.Map(args[0].Text(row)).Find(args[1].Text(row))
		out.Set(row, valueOf(pair))
	}
	return nil
}

// Subscript is h[key].
var Subscript = &function.Function{
	Name: "->", Kind: function.Operator, Args: []*types.Type{types.Hstore, types.Text}, Result: types.Text,
	NewKernel: function.Batch(fetch), Traits: function.Traits{Safety: function.Leakproof},
}

// AssignSubscript takes an hstore, a key and a value, and gives the hstore after SET h[key] = value.
var AssignSubscript = &function.Function{
	Name: "hstore_assign", Args: []*types.Type{types.Hstore, types.Text, types.Text}, Result: types.Hstore,
	SeesNulls: true, NewKernel: function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		if args[1].Null {
			return args[1], pgerr.New(pgerr.NullValueNotAllowed, "hstore subscript in assignment must not be null")
		}
		pairs := []hstore.Pair{pairOf(args[1], args[2])}
		if !args[0].Null {
			pairs = slices.AppendSeq(pairs, hstore.Map(args[0].Bytes).All())
		}
		return mapOf(pairs...), nil
	}),
}

func registerLookUps(r *function.Registry) {
	t, leakproof := types.Hstore, function.Traits{Safety: function.Leakproof}
	operator(r, "->", []string{"fetchval"}, types.Text, Subscript.NewKernel, t, types.Text).Traits = leakproof
	operator(r, "->", []string{"slice_array"}, textArray, withMap(func(m hstore.Map, args []types.Value) types.Value {
		array := arrayOf(args[1])
		for i, key := range array.Elems {
			if pair, _ := m.Find(key.Bytes); !key.Null {
				array.Elems[i] = valueOf(pair)
			}
		}
		return array.Value()
	}), t, textArray)
	operator(r, "?", []string{"exist", "isexists"}, types.Bool, function.Total2(func(m, key string) bool {
		return has(hstore.Map(m), key)
	}), t, types.Text).Traits = leakproof
	operator(r, "?|", []string{"exists_any"}, types.Bool, withMap(func(m hstore.Map, args []types.Value) types.Value {
		return types.BoolValue(slices.ContainsFunc(keysIn(args[1]), func(key string) bool { return has(m, key) }))
	}), t, textArray)
	operator(r, "?&", []string{"exists_all"}, types.Bool, withMap(func(m hstore.Map, args []types.Value) types.Value {
		return types.BoolValue(!slices.ContainsFunc(keysIn(args[1]), func(key string) bool { return !has(m, key) }))
	}), t, textArray)
	operator(r, "@>", []string{"hs_contains"}, types.Bool, function.Total2(contains), t, t).Traits = leakproof
	operator(r, "<@", []string{"hs_contained"}, types.Bool, function.Total2(func(inner, outer string) bool {
		return contains(outer, inner)
	}), t, t).Traits = leakproof
	contrib.Alias(r, "isdefined", r.Func("defined", types.Bool, function.Total2(func(m, key string) bool {
		pair, _ := hstore.Map(m).Find(key)
		return !pair.IsNull
	}), t, types.Text))
}

// without returns a map less the pairs that pass a test.
func without(m hstore.Map, isDropped func(hstore.Pair) bool) types.Value {
	return mapOf(slices.DeleteFunc(slices.Collect(m.All()), isDropped)...)
}

// isListed returns a test of whether a pair's key is in an array.
func isListed(array types.Value) func(hstore.Pair) bool {
	keys := keysIn(array)
	slices.Sort(keys)
	return func(pair hstore.Pair) bool {
		_, found := slices.BinarySearch(keys, pair.Key)
		return found
	}
}

func registerEdits(r *function.Registry) {
	t, deletes := types.Hstore, []string{"delete"}
	operator(r, "||", []string{"hs_concat"}, t, function.PerRow(concatenate), t, t)
	operator(r, "-", deletes, t, withMap(func(m hstore.Map, args []types.Value) types.Value {
		return without(m, func(pair hstore.Pair) bool { return pair.Key == args[1].Bytes })
	}), t, types.Text)
	operator(r, "-", deletes, t, withMap(func(m hstore.Map, args []types.Value) types.Value {
		return without(m, isListed(args[1]))
	}), t, textArray)
	operator(r, "-", deletes, t, withMap(func(m hstore.Map, args []types.Value) types.Value {
		return without(m, func(pair hstore.Pair) bool { return hasPair(hstore.Map(args[1].Bytes), pair) })
	}), t, t)
	r.Func("slice", t, withMap(func(m hstore.Map, args []types.Value) types.Value {
		isKept := isListed(args[1])
		return without(m, func(pair hstore.Pair) bool { return !isKept(pair) })
	}), t, textArray)
	single := function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		if args[0].Null {
			return args[0], nil
		}
		return mapOf(pairOf(args[0], args[1])), nil
	})
	contrib.Alias(r, "tconvert", r.Func("hstore", t, single, types.Text, types.Text).OnNulls())
}

func concatenate(call *function.Call, args []types.Value) (types.Value, error) {
	left, right := hstore.Map(args[0].Bytes), hstore.Map(args[1].Bytes)
	if err := call.ReserveValue(int64(len(left) + len(right))); err != nil {
		return types.Null(), err
	}
	return mapOf(slices.AppendSeq(slices.Collect(right.All()), left.All())...), nil
}
