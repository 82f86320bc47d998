package array

import (
	"math"
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func registerSearch(r *function.Registry) {
	for _, test := range []struct {
		operator, name string
		holds          func(elem *types.Type, a, b []types.Value) bool
	}{
		{"@>", "arraycontains", containsAll},
		{"<@", "arraycontained", func(elem *types.Type, a, b []types.Value) bool { return containsAll(elem, b, a) }},
		{"&&", "arrayoverlap", overlap},
	} {
		impl := comparing(func(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
			return types.BoolValue(test.holds(call.Args[0].Elem,
				load(&w.first, args[0]).Elems, load(&w.second, args[1]).Elems)), nil
		})
		r.Operator(test.operator, types.Bool, impl, types.AnyArray, types.AnyArray)
		r.Func(test.name, types.Bool, impl, types.AnyArray, types.AnyArray)
	}
	array, elem := types.AnyCompatibleArray, types.AnyCompatible
	r.Func("array_position", types.Int4, comparing(position), array, elem).OnNulls()
	r.Func("array_position", types.Int4, comparing(position), array, elem, types.Int4).OnNulls()
	r.Func("array_positions", types.ArrayOf(types.Int4), comparing(positions), array, elem).OnNulls()
	r.Func("array_remove", array, comparing(remove), array, elem).OnNulls()
	r.Func("array_replace", array, comparing(replace), array, elem, elem).OnNulls()
}

// comparing implements a function that compares the elements of its first argument, and is NULL if that is.
func comparing(compute rowFunc) function.Implementation {
	return perRow(func(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
		switch elem := call.Args[0].Elem; {
		case args[0].Null:
			return args[0], nil
		case !elem.Ordered():
			return types.Value{}, pgerr.New(pgerr.UndefinedFunction,
				"could not identify an equality operator for type %s", elem)
		}
		return compute(w, call, args)
	})
}

// membership returns a test for the values of a list, which it may reorder. NULL is never a member.
func membership(elem *types.Type, list []types.Value, probes int) func(types.Value) bool {
	const probesWorthSorting = 16
	if probes < probesWorthSorting {
		return func(v types.Value) bool { return !v.Null && slices.ContainsFunc(list, equalTo(elem, v)) }
	}
	slices.SortFunc(list, elem.CompareNullsLast)
	return func(v types.Value) bool {
		_, found := slices.BinarySearchFunc(list, v, elem.CompareNullsLast)
		return found && !v.Null
	}
}

// equalTo returns a test under which NULL equals itself.
func equalTo(elem *types.Type, wanted types.Value) func(types.Value) bool {
	return func(v types.Value) bool { return elem.CompareNullsLast(v, wanted) == 0 }
}

func containsAll(elem *types.Type, list, wanted []types.Value) bool {
	has := membership(elem, list, len(wanted))
	return !slices.ContainsFunc(wanted, func(v types.Value) bool { return !has(v) })
}

func overlap(elem *types.Type, a, b []types.Value) bool {
	return slices.ContainsFunc(b, membership(elem, a, len(b)))
}

// matches returns the subscripts at which the first argument has the second.
func (w *workspace) matches(call *function.Call, args []types.Value) ([]types.Value, error) {
	array, found := load(&w.first, args[0]), w.second.Elems[:0]
	if len(array.Dims) > 1 {
		return nil, pgerr.Unsupported("searching for elements in multidimensional arrays")
	}
	for i, elem := range array.Elems {
		if call.Args[0].Elem.CompareNullsLast(elem, args[1]) == 0 {
			found = append(found, types.IntValue(int64(array.Dims[0].Lower)+int64(i)))
		}
	}
	w.second.Elems = found
	return found, nil
}

func position(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	found, err := w.matches(call, args)
	if err != nil || len(w.first.Elems) == 0 || (args[1].Null && len(found) == 0) {
		return types.Null(), err
	}
	from := types.IntValue(math.MinInt32)
	if len(args) == 3 {
		from = args[2]
		if from.Null {
			return from, pgerr.New(pgerr.NullValueNotAllowed, "initial position must not be null")
		}
	}
	if i := slices.IndexFunc(found, func(at types.Value) bool { return at.Word >= from.Word }); i >= 0 {
		return found[i], nil
	}
	return types.Null(), nil
}

func positions(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	found, err := w.matches(call, args)
	if err != nil {
		return types.Value{}, err
	}
	return w.emit(types.ListOf(found).Dims, found)
}

func remove(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	array := load(&w.first, args[0])
	switch len(array.Dims) {
	case 0:
		return args[0], nil
	case 1:
		kept := slices.DeleteFunc(array.Elems, equalTo(call.Args[0].Elem, args[1]))
		array.Dims[0].Length = int32(len(kept))
		return w.emit(array.Dims, kept)
	}
	return types.Value{}, pgerr.Unsupported("removing elements from multidimensional arrays")
}

func replace(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
	array, size := load(&w.first, args[0]), int64(0)
	for i, elem := range array.Elems {
		if call.Args[0].Elem.CompareNullsLast(elem, args[1]) == 0 {
			array.Elems[i] = args[2]
		}
		size += int64(len(array.Elems[i].Bytes))
	}
	if function.CheckSize(size) != nil {
		return types.Value{}, errTooManyBytes
	}
	if err := call.Reserve(int(size)); err != nil {
		return types.Value{}, err
	}
	return w.emit(array.Dims, array.Elems)
}
