package function

import (
	"cmp"
	"slices"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// polymorphism is what the two families of polymorphic types stand for in one
// call. Either is nil where no argument tells.
type polymorphism struct {
	element, compatible *types.Type
	// vector is what anyarray stands for, if that is int2vector or oidvector and so not the array of element.
	vector *types.Type
	// ranges and compatibleRanges are what the range and multirange types of each family stand for.
	ranges, compatibleRanges *types.RangeFamily
}

func isCompatibleFamily(t *types.Type) bool {
	return t.Is(types.AnyCompatible) || t.Is(types.AnyCompatibleArray) || t.Is(types.AnyCompatibleNonArray) ||
		t.Is(types.AnyCompatibleRange) || t.Is(types.AnyCompatibleMultirange)
}

func standsForRange(t *types.Type) bool {
	return t.Is(types.AnyRange) || t.Is(types.AnyCompatibleRange)
}

func standsForMultirange(t *types.Type) bool {
	return t.Is(types.AnyMultirange) || t.Is(types.AnyCompatibleMultirange)
}

// rangesOf returns the field for the family of a declared range or multirange type, and nil for any other type.
func (p *polymorphism) rangesOf(declared *types.Type) **types.RangeFamily {
	switch {
	case !standsForRange(declared) && !standsForMultirange(declared):
		return nil
	case isCompatibleFamily(declared):
		return &p.compatibleRanges
	}
	return &p.ranges
}

func standsForArray(t *types.Type) bool {
	return t.Is(types.AnyArray) || t.Is(types.AnyCompatibleArray)
}

func (r *Registry) inferPolymorphism(declared, args []*types.Type) (found polymorphism, consistent bool) {
	var elements, compatibles, arrays []*types.Type
	for i, t := range declared {
		if !t.IsPolymorphic() || t.Is(types.Any) {
			continue
		}
		arg := args[i]
		if t.Is(types.AnyArray) && !isUnknown(arg) {
			arrays = append(arrays, arg)
		}
		if standsForArray(t) && !isUnknown(arg) {
			arg = arg.Elem
			if arg == nil {
				return found, false
			}
		}
		if ranges := found.rangesOf(t); ranges != nil && !isUnknown(arg) {
			if arg.Ranges == nil || arg.IsRange() != standsForRange(t) ||
				(*ranges != nil && !(*ranges).Range.Is(arg.Ranges.Range)) {
				return found, false
			}
			*ranges, arg = arg.Ranges, arg.Ranges.Subtype
		}
		switch {
		case isCompatibleFamily(t):
			compatibles = append(compatibles, arg)
		case isUnknown(arg):
		case len(elements) > 0 && !elements[0].Is(arg):
			return found, false
		default:
			elements = append(elements, arg)
		}
	}
	if len(elements) > 0 {
		found.element = cmp.Or(sharedDomain(elements), elements[0].Base())
	}
	if slices.ContainsFunc(arrays, (*types.Type).IsVector) {
		found.vector = arrays[0].Base()
		if slices.ContainsFunc(arrays, func(t *types.Type) bool { return !t.Is(found.vector) }) {
			return found, false
		}
	}
	if len(compatibles) > 0 {
		common, clash := r.CommonType(compatibles)
		// There are no casts between range types, so the others must come to the subtype.
		if clash >= 0 || (found.compatibleRanges != nil && !common.Is(found.compatibleRanges.Subtype)) ||
			slices.ContainsFunc(compatibles, func(t *types.Type) bool { return !r.CanCoerce(t, common, Implicit) }) {
			return found, false
		}
		found.compatible = cmp.Or(sharedDomain(compatibles), common)
	}
	return found, !slices.ContainsFunc(declared, found.violates)
}

// sharedDomain returns the domain, or array of one, that all known types are, or else nil.
func sharedDomain(list []*types.Type) *types.Type {
	known := lists.Without(list, isUnknown)
	if len(known) == 0 || known[0].IsPlain() ||
		slices.ContainsFunc(known, func(t *types.Type) bool { return t.DeclaredOID() != known[0].DeclaredOID() }) {
		return nil
	}
	return known[0]
}

// violates reports whether a declared type rules out what its family stands for.
func (p polymorphism) violates(declared *types.Type) bool {
	switch {
	case declared.Is(types.AnyEnum):
		return p.element == nil || p.element.Category != types.CategoryEnum
	case declared.Is(types.AnyNonArray):
		return p.element != nil && p.element.IsArray()
	case declared.Is(types.AnyCompatibleNonArray):
		return p.compatible != nil && p.compatible.IsArray()
	}
	return false
}

// concrete returns the type that a declared one stands for.
func (p polymorphism) concrete(declared *types.Type) (*types.Type, error) {
	if !declared.IsPolymorphic() {
		return declared, nil
	}
	t := p.element
	if isCompatibleFamily(declared) {
		t = p.compatible
	}
	switch ranges := p.rangesOf(declared); {
	case t == nil:
		return nil, pgerr.New(pgerr.DatatypeMismatch,
			"could not determine polymorphic type because input has type unknown")
	case ranges != nil && *ranges == nil:
		return nil, pgerr.New(pgerr.DatatypeMismatch,
			"could not determine polymorphic type %s because input has type unknown", declared)
	case standsForRange(declared):
		return (*ranges).Range, nil
	case standsForMultirange(declared):
		return (*ranges).Multirange, nil
	case declared.Is(types.AnyArray) && p.vector != nil:
		return p.vector, nil
	case declared.Is(types.AnyEnum):
		// A function of enums may give any label.
		return t.Base(), nil
	case standsForArray(declared):
		return ArrayTypeOf(t)
	}
	return t, nil
}

// CheckDetermined fails unless the inputs that a function declares tell what a type among its results stands for.
func CheckDetermined(result *types.Type, inputs []*types.Type) error {
	if !result.IsPolymorphic() {
		return nil
	}
	isRanged := standsForRange(result) || standsForMultirange(result)
	if slices.ContainsFunc(inputs, func(t *types.Type) bool {
		return t.IsPolymorphic() && isCompatibleFamily(t) == isCompatibleFamily(result) &&
			(!isRanged || standsForRange(t) || standsForMultirange(t))
	}) {
		return nil
	}
	needed := "anyelement, anyarray, anynonarray, anyenum, anyrange, or anymultirange"
	switch {
	case isRanged && isCompatibleFamily(result):
		needed = "anycompatiblerange or anycompatiblemultirange"
	case isRanged:
		needed = "anyrange or anymultirange"
	case isCompatibleFamily(result):
		needed = "anycompatible, anycompatiblearray, anycompatiblenonarray, " +
			"anycompatiblerange, or anycompatiblemultirange"
	}
	return pgerr.New(pgerr.InvalidFunctionDefinition, "cannot determine result data type").
		WithDetail("A result of type %s requires at least one input of type %s.", result, needed)
}

// ArrayTypeOf returns the array type with the given element, or the error for a type that has none.
func ArrayTypeOf(elem *types.Type) (*types.Type, error) {
	if array := types.ArrayOf(elem); array != nil {
		return array, nil
	}
	if elem.Domain != nil {
		return nil, pgerr.Unsupported("an array of a domain over an array")
	}
	return nil, pgerr.New(pgerr.UndefinedObject, "could not find array type for data type %s", elem)
}

// Signature returns the types that a resolved call's arguments are to be
// converted to, and the type of its result, with nothing polymorphic left.
func (r *Registry) Signature(
	candidate Candidate, args []*types.Type,
) (wanted []*types.Type, result *types.Type, err error) {
	found, _ := r.inferPolymorphism(candidate.Args, args)
	wanted = make([]*types.Type, len(args))
	for i, declared := range candidate.Args {
		if declared.Is(types.Any) || (declared.Is(types.Record) && args[i].IsRecord()) {
			wanted[i] = args[i]
		} else if wanted[i], err = found.concrete(declared); err != nil {
			return nil, nil, err
		}
	}
	if candidate.Function.ResultOf != nil {
		return wanted, candidate.Function.ResultOf(wanted), nil
	}
	result, err = found.concrete(candidate.Function.Result)
	if err == nil && candidate.Function.Kind == Window {
		// It may give NULL, which a table would refuse to store under a domain that is NOT NULL.
		result = result.Plain()
	}
	return wanted, result, err
}
