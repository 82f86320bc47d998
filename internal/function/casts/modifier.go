package casts

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// RegisterModifiers adds the functions, such as "numeric"(x, modifier), that fit
// a value to an encoded modifier. Every type's sizing must be registered first.
func RegisterModifiers(r *function.Registry) {
	for _, t := range types.Builtins() {
		if r.FindSizing(t, function.Explicit) == nil {
			continue
		}
		args := []*types.Type{t, types.Int4}
		if t.Category == types.CategoryString || t.Category == types.CategoryBitString {
			// The third argument says whether the cast is explicit.
			args = append(args, types.Bool)
		}
		r.Func(t.Name, t, fitToModifier(r, t), args...)
	}
}

func fitToModifier(r *function.Registry, t *types.Type) function.Implementation {
	return func(call *function.Call) function.Kernel {
		input, result := vector.New(t), vector.New(t)
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			fitted, err := t.WithEncodedMod(int32(args[1].Word))
			if err != nil || fitted.Mod == types.NoMod {
				return args[0], err
			}
			coercion := function.Assignment
			if len(args) > 2 && args[2].Bool() {
				coercion = function.Explicit
			}
			input.Reset(1)
			input.Set(0, args[0])
			result.Reset(1)
			fit := r.FindSizing(t, coercion).NewKernel(&function.Call{
				Context: call.Context, Args: call.Args[:1], Result: fitted,
			})
			if err := fit([]*vector.Vector{input}, result); err != nil {
				return types.Value{}, err
			}
			return result.Value(0), nil
		})(call)
	}
}
