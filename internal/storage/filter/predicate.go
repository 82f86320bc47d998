// Package filter defines the simple conditions that a scan applies: one of storage, of files or of a system catalog.
package filter

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// Kind tells predicates apart.
type Kind uint8

// The kinds of predicate. A NULL passes IsNull and no other.
const (
	// Compare keeps the values v for which "v Op Value" is true. Op is strict.
	Compare Kind = iota
	// In keeps the values that equal one of Values.
	In
	IsNull
	IsNotNull
	// MatchText keeps the values of a RepBytes column that Text accepts, as for LIKE.
	MatchText
	// MatchWords keeps the values of a RepInt column that Words accepts, as for a join's filter.
	MatchWords
)

// Predicate is a condition on one column. Storage applies it exactly, for any
// ordered type. Its values have the column's type, less the modifier: an
// integer may be past the column's range, and a numeric have any scale.
type Predicate struct {
	Column catalog.ColumnID
	Kind   Kind
	Op     types.CompareOp
	Value  types.Value
	Values []types.Value
	// Text is called once for each entry of a dictionary, from any goroutine.
	Text  func(string) bool
	Words WordSet
}

// WordSet is a set of integers that many goroutines may ask at once.
type WordSet interface {
	// Keep appends to kept each rows[i] whose words[i] is in the set, in order.
	// kept is empty, has room for all rows, and may share its memory with rows.
	Keep(kept []int32, words []int64, rows []int32) []int32
	// Bounds returns a range that holds every member, by which blocks are skipped.
	Bounds() (low, high int64)
}

// Holds reports whether one value of a type passes.
func (p *Predicate) Holds(t *types.Type, value types.Value) bool {
	if value.Null {
		return p.Kind == IsNull
	}
	switch p.Kind {
	case Compare:
		return !p.Value.Null && p.Op.Holds(t.Compare(value, p.Value))
	case In:
		return slices.ContainsFunc(p.Values, func(v types.Value) bool { return !v.Null && t.Compare(value, v) == 0 })
	case MatchText:
		return p.Text(value.Bytes)
	case MatchWords:
		rows := []int32{0}
		return len(p.Words.Keep(rows[:0], []int64{value.Word}, rows)) > 0
	default:
		return p.Kind == IsNotNull
	}
}

// MayHoldWithin reports whether some value of a type from low to high, which are not NULL, may pass.
func (p *Predicate) MayHoldWithin(t *types.Type, low, high types.Value) bool {
	may := func(op types.CompareOp, value types.Value) bool {
		if value.Null {
			return false
		}
		least, most := t.Compare(low, value), t.Compare(high, value)
		return op.Holds(least) || op.Holds(most) || (least < 0 && most > 0 && op.Holds(0))
	}
	switch p.Kind {
	case Compare:
		return may(p.Op, p.Value)
	case In:
		return slices.ContainsFunc(p.Values, func(value types.Value) bool { return may(types.Equal, value) })
	default:
		return p.Kind != IsNull
	}
}
