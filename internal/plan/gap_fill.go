package plan

import (
	"slices"

	"qserver/internal/function"
)

// GapFill adds the missing buckets to grouped rows, which come sorted by Keys
// and then Bucket. New rows have NULL in every other column. With no Keys,
// it puts out the buckets even for empty input.
type GapFill struct {
	Input  Node
	Keys   []*Column
	Bucket *Column
	// Function has a Grid, and Args are those of its call, with NULL for the time. These and the bounds read no
	// input column.
	Function *function.Function
	Args     []Expr
	// Lower and Upper are inclusive bounds on the time, in Bucket's type. The tightest count.
	Lower, Upper []Expr
	Outside      OutsideBuckets
}

// OutsideBuckets says which of the missing buckets outside its range a GapFill adds.
type OutsideBuckets uint8

const (
	// NoBuckets keeps to the range.
	NoBuckets OutsideBuckets = iota
	// NearestBuckets adds, of each run of them, the one nearest the range. No other could be a source for it.
	NearestBuckets
	// AllBuckets adds those between a series' rows and the range, and one more at each end.
	AllBuckets
)

func (n *GapFill) Columns() []*Column { return n.Input.Columns() }

func (n *GapFill) Traits() Traits { return Traits{ReadOnly: true, OrderOf: n.Input} }

func (n *GapFill) Describe() (string, []Detail) {
	return "Gap Fill", []Detail{{Name: "Bucket", Value: n.Bucket}, {Name: "Group Key", List: AsExprs(n.Keys)}}
}

func (n *GapFill) properties() Properties {
	sortedBy := append(slices.Clip(n.Keys), n.Bucket)
	input := PropertiesOf(n.Input)
	// The new rows go between the others, and have NULL in every other column.
	end := slices.IndexFunc(input.Order, func(key SortKey) bool {
		return !slices.Contains(sortedBy, key.Value.(*Column))
	})
	if end >= 0 {
		input.Order = input.Order[:end]
	}
	return Properties{Order: input.Order}
}

func (n GapFill) rebuild(m mapper) Node {
	n.Input, n.Keys, n.Bucket = m.node(n.Input), mapSlice(n.Keys, m.read), m.read(n.Bucket)
	n.Args, n.Lower, n.Upper = m.exprs(n.Args), m.exprs(n.Lower), m.exprs(n.Upper)
	return &n
}
