package function

import (
	"slices"

	"qserver/internal/lists"
	"qserver/internal/types"
)

// Candidate is an overload laid out for the arguments of one call.
type Candidate struct {
	Function *Function
	// Args[i] is the declared type of the call's argument i.
	Args []*types.Type
	// Positions[i] is the place of the call's argument i among the kernel's.
	Positions []int
}

// Candidates returns the overloads that take a call's arguments, of which the
// last len(names) are named. Variadic arguments are spread and defaults left out.
func Candidates(overloads []*Function, count int, names []string) []Candidate {
	candidates := make([]Candidate, 0, len(overloads))
	for _, f := range overloads {
		candidate, ok := layOut(f, count, names)
		if !ok {
			continue
		}
		twin := slices.IndexFunc(candidates, func(c Candidate) bool {
			return slices.EqualFunc(c.Args, candidate.Args, (*types.Type).Is)
		})
		switch {
		case twin < 0, candidates[twin].Function.IsVariadic == f.IsVariadic:
			candidates = append(candidates, candidate)
		case !f.IsVariadic:
			candidates[twin] = candidate
		}
	}
	return candidates
}

func layOut(f *Function, count int, names []string) (Candidate, bool) {
	required := len(f.Args) - len(f.Defaults)
	if count < required || (count > len(f.Args) && (!f.IsVariadic || len(names) > 0)) {
		return Candidate{}, false
	}
	candidate := Candidate{Function: f, Args: make([]*types.Type, count), Positions: make([]int, count)}
	positional := count - len(names)
	for i := range count {
		position := i
		if i >= positional {
			position = slices.Index(f.ArgNames, names[i-positional])
			if position < positional {
				return Candidate{}, false
			}
		}
		candidate.Positions[i], candidate.Args[i] = position, f.Args[min(position, len(f.Args)-1)]
	}
	for position := positional; position < required; position++ {
		if !slices.Contains(candidate.Positions, position) {
			return Candidate{}, false
		}
	}
	return candidate, true
}

// ExactMatches returns the candidates that declare just the given types.
func ExactMatches(candidates []Candidate, args []*types.Type) []Candidate {
	return lists.Filter(candidates, func(c Candidate) bool { return slices.EqualFunc(c.Args, args, (*types.Type).Is) })
}

// BestMatches narrows the candidates by the steps in chapter 10 of PostgreSQL's
// manual. The call is resolved if one is left, and ambiguous if more are.
func (r *Registry) BestMatches(candidates []Candidate, args []*types.Type) []Candidate {
	candidates = lists.Filter(candidates, func(c Candidate) bool { return r.accepts(c.Args, args) })
	candidates = keepHighest(candidates, args, func(declared, arg *types.Type) bool { return declared.Is(arg) })
	candidates = keepHighest(candidates, args, func(declared, arg *types.Type) bool {
		return declared.Is(arg) || (declared.Preferred && declared.Category == arg.Category)
	})
	if len(candidates) < 2 || !slices.ContainsFunc(args, isUnknown) {
		return candidates
	}
	if narrowed := keepLikelyForUnknowns(candidates, args); len(narrowed) > 0 {
		candidates = narrowed
	}
	if assumed := assumeKnownType(args); len(candidates) > 1 && assumed != nil {
		if narrowed := lists.Filter(candidates, func(c Candidate) bool {
			return r.accepts(c.Args, assumed)
		}); len(narrowed) == 1 {
			return narrowed
		}
	}
	return candidates
}

func isUnknown(t *types.Type) bool { return t.Is(types.Unknown) }

func (r *Registry) accepts(declared, args []*types.Type) bool {
	for i, t := range declared {
		if !t.IsPolymorphic() && !r.CanCoerce(args[i], t, Implicit) {
			return false
		}
	}
	_, consistent := r.inferPolymorphism(declared, args)
	return consistent
}

// keepHighest keeps the candidates with the most arguments of known type that score.
func keepHighest(candidates []Candidate, args []*types.Type, scores func(declared, arg *types.Type) bool) []Candidate {
	score := func(c Candidate) (total int) {
		for i, arg := range args {
			if !isUnknown(arg) && scores(c.Args[i], arg) {
				total++
			}
		}
		return total
	}
	highest := 0
	for _, candidate := range candidates {
		highest = max(highest, score(candidate))
	}
	return lists.Filter(candidates, func(c Candidate) bool { return score(c) == highest })
}

// keepLikelyForUnknowns picks a category for each unknown argument, and keeps the
// candidates that take it, in its preferred type if any does. It keeps none if a category is unclear.
func keepLikelyForUnknowns(candidates []Candidate, args []*types.Type) []Candidate {
	kept := candidates
	for i, arg := range args {
		if !isUnknown(arg) {
			continue
		}
		takes := func(category types.Category) []Candidate {
			return lists.Filter(candidates, func(c Candidate) bool { return c.Args[i].Category == category })
		}
		likely := takes(types.CategoryString)
		if len(likely) == 0 {
			likely = takes(candidates[0].Args[i].Category)
			if len(likely) < len(candidates) {
				return nil
			}
		}
		anyPreferred := slices.ContainsFunc(likely, func(c Candidate) bool { return c.Args[i].Preferred })
		kept = lists.Filter(kept, func(c Candidate) bool {
			return c.Args[i].Category == likely[0].Args[i].Category && (c.Args[i].Preferred || !anyPreferred)
		})
	}
	return kept
}

// assumeKnownType gives every argument the one type that the known ones share, or returns nil.
func assumeKnownType(args []*types.Type) []*types.Type {
	known := slices.CompactFunc(lists.Without(args, isUnknown), (*types.Type).Is)
	if len(known) != 1 {
		return nil
	}
	return slices.Repeat(known, len(args))
}

// CommonType returns the type that UNION, CASE and their like give values of
// the given types, without a modifier. If two are of different categories, it
// returns the type chosen so far and the index of the one that clashes with it; otherwise -1.
func (r *Registry) CommonType(inputs []*types.Type) (common *types.Type, clash int) {
	common = types.Unknown
	for i, next := range inputs {
		switch {
		case isUnknown(next), next.Is(common):
		case isUnknown(common):
			common = next
		case next.Category != common.Category:
			return common, i
		case !common.Preferred && r.CanCoerce(common, next, Implicit) && !r.CanCoerce(next, common, Implicit):
			common = next
		}
	}
	if isUnknown(common) {
		return types.Text, -1
	}
	return common.Base(), -1
}
