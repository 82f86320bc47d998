package overload

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

// SpreadCall binds f(..., VARIADIC array). The overload is the one that would take a single element.
func (r Resolver) SpreadCall(site *Call) (*plan.Call, error) {
	variadic := slices.DeleteFunc(slices.Clone(r.Overloads(site)), func(f *function.Function) bool {
		return !f.IsVariadic
	})
	if len(variadic) == 0 {
		return r.ResolveCall(site)
	}
	if users := slices.DeleteFunc(slices.Clone(variadic),
		func(f *function.Function) bool { return r.UserFunctions[f] == nil }); len(users) > 0 {
		site.IsSpread = true
		return r.resolveAmong(r.takingArrays(users), site)
	}
	last := len(site.Args) - 1
	array, single := site.Args[last], *site
	element := array.Type()
	if element.IsArray() {
		element = element.Elem
	}
	single.Args = append(slices.Clone(site.Args[:last]), coerce.Operand{Expr: plan.NullConst(element), At: array.At})
	call, err := r.resolveAmong(variadic, &single)
	if err != nil {
		return nil, err
	}
	f := call.Function
	if len(f.Args) != len(site.Args) || f.Kind != function.Scalar || f.ResultOf != nil {
		return nil, pgerr.Unsupported("VARIADIC in this call of %s", site.Written).At(array.At)
	}
	wanted := types.ArrayOf(call.Args[last].Type())
	if wanted == nil || !r.Functions.CanCoerce(array.Type(), wanted, function.Implicit) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "VARIADIC argument must be an array").At(array.At)
	}
	call.Function = f.Spread()
	call.Args[last], err = r.Coerce(array, wanted, function.Implicit)
	return call, err
}

// takingArrays returns users' variadic functions as they were declared, with an array for their last input.
func (r Resolver) takingArrays(entries []*function.Function) []*function.Function {
	for i, entry := range entries {
		f, declared := r.UserFunctions[entry], *entry
		last := len(entry.Args) - 1
		declared.IsVariadic, declared.Args = false,
			append(slices.Clone(entry.Args[:last]), r.TypeOf(f.AsCalled().Inputs[last].Type))
		entries[i], r.UserFunctions[&declared] = &declared, f
	}
	return entries
}
