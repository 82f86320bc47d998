package contrib

import (
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Alias adds the function that does the work of an operator, a cast or another function, and returns it.
func Alias(r *function.Registry, name string, original *function.Function) *function.Function {
	alias := *original
	alias.Name, alias.AliasOf = name, original
	if alias.Kind != function.SetReturning {
		alias.Kind = function.Scalar
	}
	return r.Add(&alias)
}

// Overload returns the one of some overloads that takes just the given types.
func Overload(overloads []*function.Function, args ...*types.Type) *function.Function {
	return function.ExactMatches(function.Candidates(overloads, len(args), nil), args)[0].Function
}

// Unbuilt adds a function that fails as unsupported. A definition that calls it can still be restored.
func Unbuilt(r *function.Registry, name string, result *types.Type, args ...*types.Type) *function.Function {
	return r.Func(name, result, function.Batch(func([]*vector.Vector, *vector.Vector) error {
		return pgerr.Unsupported("function %s", name)
	}), args...)
}

// AddComparisons adds the operators that are a type's own order, each with a function such as citext_lt. The four
// that order have some text around their usual names, as #<# has.
func AddComparisons(r *function.Registry, t *types.Type, around string) {
	for i, suffix := range []string{"eq", "ne", "lt", "le", "gt", "ge"} {
		op := types.Equal + types.CompareOp(i)
		name := op.String()
		if op > types.NotEqual {
			name = around + name + around
		}
		Alias(r, t.Name+"_"+suffix, r.Add(&function.Function{
			Name: name, Kind: function.Operator, Args: []*types.Type{t, t}, Result: types.Bool, Comparison: op,
		}))
	}
	compare := function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		return types.IntValue(int64(call.Args[0].Compare(args[0], args[1]))), nil
	})
	r.Func(t.Name+"_cmp", types.Int4, compare, t, t).ByOrder()
	Unbuilt(r, t.Name+"_hash", types.Int4, t)
	Unbuilt(r, t.Name+"_hash_extended", types.Int8, t, types.Int8)
}

// UnbuiltSet is Unbuilt for a function that returns a set.
func UnbuiltSet(r *function.Registry, name string, result *types.Type, args ...*types.Type) *function.Function {
	return r.SetReturning(name, result, function.Listed(func(*function.Call) function.ListFunc {
		return func(_, _ []types.Value) ([]types.Value, error) { return nil, pgerr.Unsupported("function %s", name) }
	}), args...)
}

// CallOf returns the call of a function that does the work of another call.
func CallOf(target *function.Function, outer *function.Call) *function.Call {
	call := *outer
	call.Args, call.Result = target.Args, target.Result
	return &call
}

// RowCaller returns a way to call a function on one row. Each result is good until the next call.
func RowCaller(target *function.Function, outer *function.Call) func(args ...types.Value) (types.Value, error) {
	kernel, out := target.NewKernel(CallOf(target, outer)), vector.New(target.Result)
	columns := lists.Map(target.Args, vector.New)
	return func(args ...types.Value) (types.Value, error) {
		for i, column := range columns {
			column.Reset(1)
			column.Set(0, args[i])
		}
		out.Reset(1)
		if err := kernel(columns, out); err != nil {
			return types.Null(), err
		}
		return out.Value(0), nil
	}
}
