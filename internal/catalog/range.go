package catalog

import "qserver/internal/types"

// Range is a user's range type, or its multirange.
//
// CREATE TYPE makes the pair, and the functions that construct their values. All go when the range type does. Each of
// the pair has its own name and schema, and a copy of the other's Naming, so that it defines its type by itself.
type Range struct {
	types.Naming
	Schema       types.OID    `json:"schema"`
	IsMultirange bool         `json:"multirange,omitempty"`
	Partner      types.Naming `json:"partner"`
	// Bound has the subtype and its collation.
	Bound *Column `json:"bound"`

	// The rest is set for the range type, and is kept only to be shown and dumped.
	// OperatorClass orders as the subtype does. Difference is the function of SUBTYPE_DIFF, or 0.
	OperatorClass types.OID `json:"operatorClass,omitempty"`
	Difference    types.OID `json:"difference,omitempty"`
	// CastID is that of the cast to the multirange.
	CastID types.OID `json:"cast,omitempty"`
}

// InternalLanguage is the language of the functions that construct a Range's values. No user can write one.
const InternalLanguage Language = "internal"

// Identity implements Object.
func (r *Range) Identity() Identity {
	return Identity{ID: r.OID, Name: Name{Space: TypeNames, Parent: r.Schema, Text: r.Name}}
}

// Dependencies implements Object.
func (r *Range) Dependencies() []types.OID {
	ids := []types.OID{r.Schema}
	if r.IsMultirange {
		return append(ids, r.Partner.OID)
	}
	for _, id := range []types.OID{Definer(r.Bound.Type), r.Difference, r.Bound.Collation.UserID()} {
		if id >= FirstUserOID {
			ids = append(ids, id)
		}
	}
	return ids
}

// Type returns the type that the object defines.
func (r *Range) Type() *types.Type {
	if r.IsMultirange {
		return types.RangesOver(r.Bound.Type, r.Partner, r.Naming).Multirange
	}
	return types.RangesOver(r.Bound.Type, r.Naming, r.Partner).Range
}

// RangeOwning returns the ID of the type that a multirange or a constructor exists for, and 0 for any other object.
func RangeOwning(object Object) types.OID {
	switch o := object.(type) {
	case *Range:
		if o.IsMultirange {
			return o.Partner.OID
		}
	case *Function:
		if o.Language == InternalLanguage {
			return o.Result.ID
		}
	}
	return 0
}

// RangeReference is what the stored form of a range or multirange type has beside its own naming.
type RangeReference struct {
	Range      types.Naming  `json:"range"`
	Multirange types.Naming  `json:"multirange"`
	Subtype    TypeReference `json:"subtype"`
}

func referToRanges(family *types.RangeFamily) *RangeReference {
	if family == nil {
		return nil
	}
	return &RangeReference{family.Range.Naming(), family.Multirange.Naming(), ReferTo(family.Subtype)}
}

// resolve returns the one of the pair that has an ID.
func (r *RangeReference) resolve(id types.OID) (*types.Type, error) {
	subtype, err := r.Subtype.Resolve()
	if err != nil {
		return nil, err
	}
	family := types.RangesOver(subtype, r.Range, r.Multirange)
	if id == r.Range.OID {
		return family.Range, nil
	}
	return family.Multirange, nil
}
