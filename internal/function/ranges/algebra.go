package ranges

import (
	"sort"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// set is the ranges of a range or a multirange, in order.
type set = []types.Range

// algebra relates and combines the sets of one family. A combination appends its result to dst.
type algebra struct{ *types.RangeFamily }

func lowerOf(s set) *types.Bound { return &s[0].Lower }

func upperOf(s set) *types.Bound { return &s[len(s)-1].Upper }

// after drops the ranges that end at a bound or before it.
func (g algebra) after(s set, bound *types.Bound) set {
	return s[sort.Search(len(s), func(i int) bool { return g.Compare(&s[i].Upper, bound) > 0 }):]
}

func (g algebra) overlaps(a, b set) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	for i := range b {
		if a = g.after(a, &b[i].Lower); len(a) > 0 && g.Compare(lowerOf(a), &b[i].Upper) < 0 {
			return true
		}
	}
	return false
}

func (g algebra) contains(a, b set) bool {
	for i := range b {
		a = g.after(a, &b[i].Lower)
		if len(a) == 0 || g.Compare(&a[0].Lower, &b[i].Lower) > 0 || g.Compare(&a[0].Upper, &b[i].Upper) < 0 {
			return false
		}
	}
	return true
}

func (g algebra) isContainedBy(a, b set) bool { return g.contains(b, a) }

func (g algebra) containsValue(s set, value types.Value) bool {
	before := types.Bound{Value: value}
	s = g.after(s, &before)
	return len(s) > 0 && g.Compare(lowerOf(s), &before) <= 0
}

func (g algebra) isLeftOf(a, b set) bool {
	return len(a) > 0 && len(b) > 0 && g.Compare(upperOf(a), lowerOf(b)) <= 0
}

func (g algebra) isRightOf(a, b set) bool { return g.isLeftOf(b, a) }

func (g algebra) endsNoLater(a, b set) bool {
	return len(a) > 0 && len(b) > 0 && g.Compare(upperOf(a), upperOf(b)) <= 0
}

func (g algebra) startsNoEarlier(a, b set) bool {
	return len(a) > 0 && len(b) > 0 && g.Compare(lowerOf(a), lowerOf(b)) >= 0
}

// isAdjacent looks only at the ends of a multirange, and not into its gaps.
func (g algebra) isAdjacent(a, b set) bool {
	return len(a) > 0 && len(b) > 0 &&
		(g.Compare(upperOf(a), lowerOf(b)) == 0 || g.Compare(upperOf(b), lowerOf(a)) == 0)
}

func (g algebra) union(dst, a, b set) set { return g.Coalesce(append(append(dst, a...), b...)) }

// join is the union of two ranges. It needs no sort, and takes the second's bound of two that are equal.
func (g algebra) join(dst, a, b set) set {
	if g.overlaps(a, b) || g.isAdjacent(a, b) {
		return g.hull(dst, a, b)
	}
	return append(append(dst, a...), b...)
}

// hull gives the one range that spans both sets.
func (g algebra) hull(dst, a, b set) set {
	if len(a) == 0 {
		a = b
	}
	if len(b) == 0 {
		b = a
	}
	if len(a) == 0 {
		return dst
	}
	return append(dst, g.Hull(&types.Range{Lower: *lowerOf(a), Upper: *upperOf(a)},
		&types.Range{Lower: *lowerOf(b), Upper: *upperOf(b)}))
}

// intersection takes the first set's bound of two that are equal.
func (g algebra) intersection(dst, a, b set) set {
	for len(a) > 0 && len(b) > 0 {
		common := a[0]
		if g.Compare(&b[0].Lower, &common.Lower) > 0 {
			common.Lower = b[0].Lower
		}
		if g.Compare(&b[0].Upper, &common.Upper) < 0 {
			common.Upper, b = b[0].Upper, b[1:]
		} else {
			a = a[1:]
		}
		if g.Compare(&common.Lower, &common.Upper) < 0 {
			dst = append(dst, common)
		}
	}
	return dst
}

func (g algebra) difference(dst, a, b set) set {
	for _, left := range a {
		b = g.after(b, &left.Lower)
		for i := 0; i < len(b) && g.Compare(&b[i].Lower, &left.Upper) < 0; i++ {
			if g.Compare(&left.Lower, &b[i].Lower) < 0 {
				dst = append(dst, types.Range{Lower: left.Lower, Upper: b[i].Lower})
			}
			left.Lower = b[i].Upper
		}
		if g.Compare(&left.Lower, &left.Upper) < 0 {
			dst = append(dst, left)
		}
	}
	return dst
}

func errNotContiguous(operation string) error {
	return pgerr.New(pgerr.DataException, "result of range %s would not be contiguous", operation)
}
