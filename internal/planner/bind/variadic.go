package bind

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// spreadCall binds f(..., VARIADIC array). The overload is the one that would take a single element.
func (b *Binder) spreadCall(site *callSite) (*plan.Call, error) {
	variadic := slices.DeleteFunc(slices.Clone(b.overloads(site)), func(f *function.Function) bool { return !f.IsVariadic })
	if len(variadic) == 0 {
		return b.resolveCall(site)
	}
	if users := slices.DeleteFunc(slices.Clone(variadic), func(f *function.Function) bool { return b.userFunctions[f] == nil }); len(users) > 0 {
		site.isSpread = true
		return b.resolveAmong(b.takingArrays(users), site)
	}
	last := len(site.args) - 1
	array, single := site.args[last], *site
	element := array.Type()
	if element.IsArray() {
		element = element.Elem
	}
	single.args = append(slices.Clone(site.args[:last]), operand{plan.NullConst(element), array.at})
	call, err := b.resolveAmong(variadic, &single)
	if err != nil {
		return nil, err
	}
	f := call.Function
	if len(f.Args) != len(site.args) || f.Kind != function.Scalar || f.ResultOf != nil {
		return nil, pgerr.Unsupported("VARIADIC in this call of %s", site.written).At(array.at)
	}
	wanted := types.ArrayOf(call.Args[last].Type())
	if wanted == nil || !b.Functions.CanCoerce(array.Type(), wanted, function.Implicit) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "VARIADIC argument must be an array").At(array.at)
	}
	call.Function = f.Spread()
	call.Args[last], err = b.coerce(array, wanted, function.Implicit)
	return call, err
}

// takingArrays returns users' variadic functions as they were declared, with an array for their last input.
func (b *Binder) takingArrays(entries []*function.Function) []*function.Function {
	for i, entry := range entries {
		f, declared := b.userFunctions[entry], *entry
		last := len(entry.Args) - 1
		declared.IsVariadic, declared.Args = false, append(slices.Clone(entry.Args[:last]), b.typeOf(f.Inputs[last].Type))
		entries[i], b.userFunctions[&declared] = &declared, f
	}
	return entries
}
