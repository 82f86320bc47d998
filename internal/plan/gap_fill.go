package plan

import "slices"

// GapFill adds the missing buckets to grouped rows, which come sorted by Keys
// and then Bucket. New rows have NULL in every other column. With no Keys,
// it puts out the buckets even for empty input.
type GapFill struct {
	Input  Node
	Keys   []*Column
	Bucket *Column
	// Width and Origin are those of date_bin_gapfill. These and the bounds read no input column.
	Width, Origin Expr
	// Lower and Upper are the bounds that WHERE puts on the time, in Bucket's type. The tightest count.
	Lower, Upper []TimeBound
}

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
	bound := func(b TimeBound) TimeBound {
		b.Value = m.expr(b.Value)
		return b
	}
	n.Input, n.Keys, n.Bucket = m.node(n.Input), mapSlice(n.Keys, m.read), m.read(n.Bucket)
	n.Width, n.Origin = m.expr(n.Width), m.expr(n.Origin)
	n.Lower, n.Upper = mapSlice(n.Lower, bound), mapSlice(n.Upper, bound)
	return &n
}

// TimeBound is one limit on the time of a GapFill.
type TimeBound struct {
	Value     Expr
	Inclusive bool
}
