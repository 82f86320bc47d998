package types

import (
	"cmp"
	"encoding/binary"
	"slices"

	"qserver/internal/pgerr"
	"qserver/internal/types/datetime"
)

// The built-in range types, each with its multirange.
var (
	Int4Ranges = builtinRanges(Int4, "int4", 3904, 3905, 4451, 6150)
	Int8Ranges = builtinRanges(Int8, "int8", 3926, 3927, 4536, 6157)
	NumRanges  = builtinRanges(Numeric, "num", 3906, 3907, 4532, 6151)
	TsRanges   = builtinRanges(Timestamp, "ts", 3908, 3909, 4533, 6152)
	TsTZRanges = builtinRanges(TimestampTZ, "tstz", 3910, 3911, 4534, 6153)
	DateRanges = builtinRanges(Date, "date", 3912, 3913, 4535, 6155)
)

// RangeFamily is a range type, its multirange, and the type of their bounds.
//
// A value of either type is stored as a list of ranges, and a range's list has at most one. So the empty range has
// no bytes, a range is its own multirange, and one order and one set of operations serve both. In every stored list:
//   - no range is empty;
//   - the ranges ascend, and none overlaps or touches the next;
//   - where the subtype is discrete, each finite bound lies before its value, as in [1,3).
type RangeFamily struct {
	Subtype, Range, Multirange *Type
	isDiscrete                 bool
}

// Naming is what the catalog calls a type and its array.
type Naming struct {
	OID      OID    `json:"oid"`
	ArrayOID OID    `json:"arrayOid"`
	Name     string `json:"name"`
}

// Naming returns what the catalog calls a type that is no domain.
func (t *Type) Naming() Naming { return Naming{OID: t.OID, ArrayOID: t.ArrayOID, Name: t.Name} }

// RangesOver returns a user's range type and its multirange.
func RangesOver(subtype *Type, single, multi Naming) *RangeFamily {
	f := &RangeFamily{Subtype: subtype}
	member := func(n Naming, c codec) *Type {
		return &Type{
			OID: n.OID, ArrayOID: n.ArrayOID, Name: n.Name, SQLName: n.Name, Rep: RepBytes,
			Category: CategoryRange, Length: -1, Mod: NoMod, Ranges: f, codec: c,
		}
	}
	f.Range, f.Multirange = member(single, rangeCodec{rangeOrder{f}}), member(multi, multirangeCodec{rangeOrder{f}})
	return f
}

func builtinRanges(subtype *Type, prefix string, single, singleArray, multi, multiArray OID) *RangeFamily {
	f := RangesOver(subtype,
		Naming{single, singleArray, prefix + "range"}, Naming{multi, multiArray, prefix + "multirange"})
	f.Range, f.Multirange = builtin(*f.Range), builtin(*f.Multirange)
	f.isDiscrete = subtype.IsInteger() || subtype.Is(Date)
	return f
}

// IsRange reports whether values of the type are single ranges.
func (t *Type) IsRange() bool { return t.Ranges != nil && t.Is(t.Ranges.Range) }

// IsMultirange reports whether values of the type are multiranges.
func (t *Type) IsMultirange() bool { return t.Ranges != nil && t.Is(t.Ranges.Multirange) }

// Bound is a cut through the values of a subtype: just before one, or just after it. Taken so, lower and upper bounds
// compare alike, and ranges that touch have a bound in common. With a NULL Value it lies before or after all values.
type Bound struct {
	Value Value
	After bool
}

// Range has the values between two bounds.
type Range struct{ Lower, Upper Bound }

// RangeBetween returns the range between two values. A NULL leaves it without a bound on that side.
func RangeBetween(lower, upper Value, includesLower, includesUpper bool) Range {
	return Range{Bound{lower, !lower.Null && !includesLower}, Bound{upper, upper.Null || includesUpper}}
}

// IncludesLower reports whether the value of the lower bound is in the range.
func (r *Range) IncludesLower() bool { return !r.Lower.Value.Null && !r.Lower.After }

// IncludesUpper reports whether the value of the upper bound is in the range.
func (r *Range) IncludesUpper() bool { return !r.Upper.Value.Null && r.Upper.After }

// The first byte of a stored range. The packed values of its bounds follow.
const (
	lowerIsAfter = 1 << iota
	upperIsAfter
)

// AppendTo appends the stored form of a range that keeps the invariants of RangeFamily.
func (r *Range) AppendTo(dst []byte) []byte {
	var sides byte
	if r.Lower.After {
		sides |= lowerIsAfter
	}
	if r.Upper.After {
		sides |= upperIsAfter
	}
	return AppendPacked(AppendPacked(append(dst, sides), r.Lower.Value), r.Upper.Value)
}

// Cut reads the first range of a stored list that is not empty, and returns the others.
func (r *Range) Cut(stored string) (rest string) {
	r.Lower.After, r.Upper.After = stored[0]&lowerIsAfter != 0, stored[0]&upperIsAfter != 0
	r.Lower.Value, rest = CutPacked(stored[1:])
	r.Upper.Value, rest = CutPacked(rest)
	return rest
}

// DecodeRanges appends the ranges of a stored list to dst. They share memory with it.
func DecodeRanges(dst []Range, stored string) []Range {
	for stored != "" {
		dst = append(dst, Range{})
		stored = dst[len(dst)-1].Cut(stored)
	}
	return dst
}

// AppendRanges appends the stored form of a list that keeps the invariants of RangeFamily.
func AppendRanges(dst []byte, list []Range) []byte {
	for i := range list {
		dst = list[i].AppendTo(dst)
	}
	return dst
}

// infinity is -1 for the bound before all values, 1 for that after them, and otherwise 0.
func (b *Bound) infinity() int {
	if !b.Value.Null {
		return 0
	}
	return 2*b.side() - 1
}

func (b *Bound) side() int { return int(BoolValue(b.After).Word) }

// Compare orders two bounds, and returns -1, 0 or 1.
func (f *RangeFamily) Compare(a, b *Bound) (order int) {
	switch {
	case a.Value.Null || b.Value.Null:
		return cmp.Compare(a.infinity(), b.infinity())
	case f.isDiscrete:
		order = cmp.Compare(a.Value.Word, b.Value.Word)
	default:
		order = f.Subtype.Compare(a.Value, b.Value)
	}
	return cmp.Or(order, a.side()-b.side())
}

func (f *RangeFamily) compareRanges(a, b *Range) int {
	if order := f.Compare(&a.Lower, &b.Lower); order != 0 {
		return order
	}
	return f.Compare(&a.Upper, &b.Upper)
}

// AppendChecked appends the stored form of a range whose bounds a user gave, which is nothing if it is empty.
func (f *RangeFamily) AppendChecked(dst []byte, r Range) ([]byte, error) {
	if f.Compare(&r.Lower, &r.Upper) >= 0 {
		if f.Subtype.Compare(r.Lower.Value, r.Upper.Value) > 0 {
			return dst, pgerr.New(pgerr.DataException,
				"range lower bound must be less than or equal to range upper bound")
		}
		return dst, nil
	}
	if f.isDiscrete {
		if err := cmp.Or(f.canonicalize(&r.Lower), f.canonicalize(&r.Upper)); err != nil ||
			f.Compare(&r.Lower, &r.Upper) == 0 {
			return dst, err
		}
	}
	return r.AppendTo(dst), nil
}

// canonicalize moves a bound from after one value to before the next.
func (f *RangeFamily) canonicalize(b *Bound) error {
	isDate, next := f.Subtype.Is(Date), b.Value.Word+1
	switch {
	case !b.After, b.Value.Null, isDate && !datetime.IsFiniteDate(b.Value.Word):
		return nil
	case isDate && !datetime.DateInRange(next):
		return datetime.ErrDateRange
	case f.Subtype.Wrap(next) < b.Value.Word:
		return f.Subtype.OutOfRange()
	}
	*b = Bound{Value: IntValue(next)}
	return nil
}

// Coalesce sorts ranges in place, and joins those that overlap or touch.
func (f *RangeFamily) Coalesce(list []Range) []Range {
	slices.SortStableFunc(list, func(a, b Range) int { return f.compareRanges(&a, &b) })
	joined := list[:min(1, len(list))]
	for i := 1; i < len(list); i++ {
		if last := &joined[len(joined)-1]; f.Compare(&last.Upper, &list[i].Lower) < 0 {
			joined = append(joined, list[i])
		} else {
			*last = f.Hull(last, &list[i])
		}
	}
	return joined
}

// Hull returns the smallest range that holds two others. Of equal bounds, such as 1.0 and 1.00, it has the second's.
func (f *RangeFamily) Hull(a, b *Range) Range {
	hull := *b
	if f.Compare(&a.Lower, &b.Lower) < 0 {
		hull.Lower = a.Lower
	}
	if f.Compare(&a.Upper, &b.Upper) > 0 {
		hull.Upper = a.Upper
	}
	return hull
}

// placedRange stands for a stored range in a sort, in a sixth of the room that a Range takes.
type placedRange struct {
	// rank is the start of the key of the lower bound's value, and settles most comparisons.
	rank   uint64
	offset int
}

// sortedPlaces returns the places of some stored ranges, in the ranges' order.
func (f *RangeFamily) sortedPlaces(stored string) (places []placedRange) {
	var a, b Range
	var key []byte
	for rest := stored; rest != ""; {
		place := placedRange{offset: len(stored) - len(rest)}
		if rest = a.Cut(rest); !a.Lower.Value.Null {
			key = binary.BigEndian.AppendUint64(f.Subtype.AppendKey(key[:0], a.Lower.Value), 0)
			place.rank = binary.BigEndian.Uint64(key)
		}
		places = append(places, place)
	}
	slices.SortFunc(places, func(x, y placedRange) int {
		if x.rank != y.rank {
			return cmp.Compare(x.rank, y.rank)
		}
		a.Cut(stored[x.offset:])
		b.Cut(stored[y.offset:])
		return cmp.Or(f.compareRanges(&a, &b), cmp.Compare(x.offset, y.offset))
	})
	return places
}

// AppendCoalesced appends the multirange of some stored ranges, which may lie in any order and overlap.
// It is Coalesce for a list that may be too long to decode.
func (f *RangeFamily) AppendCoalesced(dst []byte, stored string) []byte {
	if stored == "" {
		return dst
	}
	var last, next Range
	for i, place := range f.sortedPlaces(stored) {
		switch next.Cut(stored[place.offset:]); {
		case i == 0:
			last = next
		case f.Compare(&last.Upper, &next.Lower) < 0:
			dst, last = last.AppendTo(dst), next
		default:
			last = f.Hull(&last, &next)
		}
	}
	return last.AppendTo(dst)
}

// rangeOrder orders lists of ranges by each one's lower and upper bound in turn, and a shorter list first.
type rangeOrder struct{ *RangeFamily }

func (o rangeOrder) appendKey(_ *Type, dst []byte, v Value) []byte {
	var r Range
	for rest := v.Bytes; rest != ""; {
		rest = r.Cut(rest)
		dst = o.appendBoundKey(o.appendBoundKey(dst, &r.Lower), &r.Upper)
	}
	return append(dst, keyEnd)
}

func (o rangeOrder) appendBoundKey(dst []byte, b *Bound) []byte {
	const finite = keyEnd + 2
	if dst = append(dst, byte(finite+b.infinity())); b.Value.Null {
		return dst
	}
	return append(o.Subtype.AppendKey(dst, b.Value), byte(b.side()))
}

func (o rangeOrder) compare(a, b Value) int {
	var left, right Range
	for a.Bytes != "" && b.Bytes != "" {
		a.Bytes, b.Bytes = left.Cut(a.Bytes), right.Cut(b.Bytes)
		if order := o.compareRanges(&left, &right); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a.Bytes), len(b.Bytes))
}
