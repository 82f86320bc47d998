package segment

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// KeyBounds is the range of some values that are looked for. The zero value rules nothing out.
type KeyBounds struct {
	known     bool
	low, high int64
}

// BoundsOf returns the range of a vector's values, if its type and NULLs allow blocks to be ruled out by it.
func BoundsOf(v *vector.Vector) KeyBounds {
	if !v.Type.EqualIsIdentical() || slices.Contains(v.Flatten().Nulls, true) {
		return KeyBounds{}
	}
	low, high := boundsOf(orderKeys(v, 0, v.Len(), new([]int64)), nil)
	return KeyBounds{known: true, low: low, high: high}
}

// BoundsOfComparison returns the range of the values of a type that may pass a predicate, if that is a comparison.
func BoundsOfComparison(t *types.Type, predicate *filter.Predicate) KeyBounds {
	if predicate.Kind != filter.Compare {
		return KeyBounds{}
	}
	keys, _ := intervalOf(t, mixedScales, predicate.Op, predicate.Value)
	return KeyBounds{known: keys != everything, low: keys.low, high: keys.high}
}

// MayHold reports whether a row may have each of some columns within its bounds. It reads no file.
func (s *Segment) MayHold(columns []*catalog.Column, bounds []KeyBounds) bool {
	for i, wanted := range bounds {
		if column := s.Column(columns[i].ID); column != nil && wanted.known {
			if low, high := column.Bounds(); high < wanted.low || wanted.high < low {
				return false
			}
		}
	}
	return true
}
