package hstore

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/hstore"
)

// lister appends what a function lists of one pair.
type lister func(dst []types.Value, pair hstore.Pair) []types.Value

func keys(dst []types.Value, pair hstore.Pair) []types.Value {
	return append(dst, types.TextValue(pair.Key))
}

func values(dst []types.Value, pair hstore.Pair) []types.Value { return append(dst, valueOf(pair)) }

func both(dst []types.Value, pair hstore.Pair) []types.Value { return values(keys(dst, pair), pair) }

func (list lister) all(dst []types.Value, m hstore.Map) []types.Value {
	for pair := range m.All() {
		dst = list(dst, pair)
	}
	return dst
}

func (list lister) asArray() function.Implementation {
	return withMap(func(m hstore.Map, _ []types.Value) types.Value { return types.ListOf(list.all(nil, m)).Value() })
}

func (list lister) asSet() func(*function.Call) function.Generator {
	return function.Listed(func(call *function.Call) function.ListFunc {
		return func(dst, args []types.Value) ([]types.Value, error) {
			m := hstore.Map(args[0].Bytes)
			if err := call.ReserveList(2 * m.Len()); err != nil {
				return nil, err
			}
			return list.all(dst, m), nil
		}
	})
}

func registerArrays(r *function.Registry) {
	t := types.Hstore
	r.Func("akeys", textArray, lister(keys).asArray(), t)
	r.Func("avals", textArray, lister(values).asArray(), t)
	r.SetReturning("skeys", types.Text, lister(keys).asSet(), t)
	r.SetReturning("svals", types.Text, lister(values).asSet(), t)
	pair := types.RecordOf([]types.Field{{Name: "key", Type: types.Text}, {Name: "value", Type: types.Text}})
	r.SetReturning("each", pair, lister(both).asSet(), t).Named("hs")
	operator(r, "%%", []string{"hstore_to_array"}, textArray, lister(both).asArray(), t)
	operator(r, "%#", []string{"hstore_to_matrix"}, textArray, withMap(func(m hstore.Map, _ []types.Value) types.Value {
		matrix := types.Array{Elems: lister(both).all(nil, m)}
		if m.Len() > 0 {
			matrix.Dims = []types.Dim{{Lower: 1, Length: int32(m.Len())}, {Lower: 1, Length: 2}}
		}
		return matrix.Value()
	}), t)
	contrib.Alias(r, "hstore", r.Cast(textArray, t, function.Explicit, function.PerRow(fromArray)))
	r.Func("hstore", t, function.PerRow(fromArrays), textArray, textArray).OnNulls()
}

func badArray(message string) (types.Value, error) {
	return types.Null(), pgerr.New(pgerr.ArraySubscriptError, "%s", message)
}

const wrongDimensions = "wrong number of array subscripts"

// fromArray takes keys and values in turn.
func fromArray(call *function.Call, args []types.Value) (types.Value, error) {
	if err := call.ReserveElements(args); err != nil {
		return types.Null(), err
	}
	switch array := arrayOf(args[0]); {
	case len(array.Dims) > 2:
		return badArray(wrongDimensions)
	case len(array.Dims) == 2 && array.Dims[1].Length != 2:
		return badArray("array must have two columns")
	case len(array.Elems)%2 != 0:
		return badArray("array must have even number of elements")
	default:
		return fromPairs(len(array.Elems)/2, func(i int) (key, value types.Value) {
			return array.Elems[2*i], array.Elems[2*i+1]
		})
	}
}

// fromArrays takes NULL for an array of NULL values.
func fromArrays(call *function.Call, args []types.Value) (types.Value, error) {
	if err := call.ReserveElements(args); err != nil || args[0].Null {
		return types.Null(), err
	}
	keys := arrayOf(args[0])
	values := types.Array{Dims: keys.Dims, Elems: slices.Repeat([]types.Value{types.Null()}, len(keys.Elems))}
	if !args[1].Null {
		values = arrayOf(args[1])
	}
	switch {
	case len(keys.Dims) > 1 || len(values.Dims) > 1:
		return badArray(wrongDimensions)
	case !slices.Equal(keys.Dims, values.Dims):
		return badArray("arrays must have same bounds")
	}
	return fromPairs(len(keys.Elems), func(i int) (key, value types.Value) { return keys.Elems[i], values.Elems[i] })
}

func fromPairs(count int, at func(i int) (key, value types.Value)) (types.Value, error) {
	pairs := make([]hstore.Pair, count)
	for i := range pairs {
		key, value := at(i)
		if key.Null {
			return key, hstore.ErrNullKey
		}
		pairs[i] = pairOf(key, value)
	}
	return mapOf(pairs...), nil
}

func registerRecords(r *function.Registry) {
	r.Func("hstore", types.Hstore, function.PerRow(fromRecord), types.Record).OnNulls()
	f := r.Operator("#=", types.AnyElement, function.PerRow(populate), types.AnyElement, types.Hstore).OnNulls()
	f.FillsRecord = true
	contrib.Alias(r, "populate_record", f)
}

// fieldsOf takes NULL for a record of NULLs.
func fieldsOf(t *types.Type, record types.Value) ([]types.Value, error) {
	switch {
	case !record.Null:
		return types.DecodeRecord(nil, record), nil
	case t.Is(types.Record):
		return nil, pgerr.New(pgerr.WrongObjectType, "record type has not been registered")
	}
	return slices.Repeat([]types.Value{record}, len(t.Fields)), nil
}

func fromRecord(call *function.Call, args []types.Value) (types.Value, error) {
	t := call.Args[0]
	fields, err := fieldsOf(t, args[0])
	if err == nil && !args[0].Null {
		err = call.ReserveText(t, args[0])
	}
	if err != nil {
		return types.Null(), err
	}
	return fromPairs(len(t.Fields), func(i int) (key, value types.Value) {
		if value = fields[i]; !value.Null {
			value = types.TextValue(t.Fields[i].Type.FormatText(value, call.Env))
		}
		return types.TextValue(t.Fields[i].Name), value
	})
}

func populate(call *function.Call, args []types.Value) (types.Value, error) {
	t := call.Args[0]
	if !t.IsRecord() {
		return types.Null(), pgerr.New(pgerr.DatatypeMismatch, "first argument must be a rowtype")
	}
	if args[1].Null {
		return args[0], nil
	}
	fields, err := fieldsOf(t, args[0])
	for i := 0; i < len(fields) && err == nil; i++ {
		if pair, found := hstore.Map(args[1].Bytes).Find(t.Fields[i].Name); found && pair.IsNull {
			fields[i] = types.Null()
		} else if found {
			fields[i], err = t.Fields[i].Type.ParseText(pair.Value, call.Env)
		}
	}
	return types.RecordValue(fields), err
}

func registerJSON(r *function.Registry) {
	for _, t := range []*types.Type{types.JSON, types.JSONB} {
		convert := func(isLoose bool) function.Implementation {
			return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
				return t.ParseText(string(hstore.Map(args[0].Bytes).AppendJSON(nil, isLoose)), call.Env)
			})
		}
		contrib.Alias(r, "hstore_to_"+t.Name, r.Cast(types.Hstore, t, function.Explicit, convert(false)))
		r.Func("hstore_to_"+t.Name+"_loose", t, convert(true), types.Hstore)
	}
}
