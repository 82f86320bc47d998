package overload

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

// addPolymorphicDefaults gives a resolved call the defaults of the polymorphic parameters that it leaves out, as if it
// had written them. They have no say in which overload is chosen, but their types bear on those of the rest.
func (r Resolver) addPolymorphicDefaults(site *Call) error {
	chosen, written := &site.Chosen, len(site.Args)
	f := r.UserFunctions[chosen.Function]
	if f == nil {
		return nil
	}
	for i, input := range f.AsCalled().Inputs {
		t := chosen.Function.Args[i]
		if input.Default == nil || !t.IsPolymorphic() || slices.Contains(chosen.Positions, i) {
			continue
		}
		value, err := r.Defaults.Default(&catalog.Column{Name: input.Name, Type: t, Default: input.Default})
		if err != nil {
			return err
		}
		site.Args = append(slices.Clip(site.Args), coerce.Unlocated(value))
		chosen.Args, chosen.Positions = append(slices.Clip(chosen.Args), t), append(slices.Clip(chosen.Positions), i)
	}
	if len(site.Args) > written && !r.takes(*chosen, coerce.TypesOf(site.Args)...) {
		return pgerr.New(pgerr.DatatypeMismatch, `arguments declared "%s" are not all alike`,
			chosen.Args[len(chosen.Args)-1])
	}
	return nil
}

// CheckPolymorphicDefault refuses a default that its parameter could not take as an argument.
func (r Resolver) CheckPolymorphicDefault(declared *types.Type, value coerce.Operand) error {
	args := []*types.Type{declared}
	if r.takes(function.Candidate{Function: &function.Function{Args: args}, Args: args}, value.Type()) {
		return nil
	}
	return pgerr.New(pgerr.DatatypeMismatch, "argument of DEFAULT must be type %s, not type %s",
		declared, value.Type()).At(value.At)
}

func (r Resolver) takes(candidate function.Candidate, given ...*types.Type) bool {
	return len(r.Functions.BestMatches([]function.Candidate{candidate}, given)) > 0
}
