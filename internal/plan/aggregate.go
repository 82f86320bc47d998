package plan

import "qserver/internal/function"

// Aggregate groups rows. With no keys it puts out one row even for empty input.
// DISTINCT is an Aggregate with no calls, and GROUPING SETS an Append of Aggregates.
type Aggregate struct {
	Input Node
	// Keys put out the value of each group. A key may pass an input column on.
	Keys  []Assignment
	Calls []AggregateCall
}

func (n *Aggregate) Columns() []*Column {
	columns := Assigned(n.Keys)
	for _, call := range n.Calls {
		columns = append(columns, call.Output)
	}
	return columns
}

func (n *Aggregate) Traits() Traits { return pure }

func (n *Aggregate) properties() Properties { return Properties{Keys: [][]*Column{Assigned(n.Keys)}} }

// IsBySeries reports whether the rows of each group come within one series of an index scan.
func (n *Aggregate) IsBySeries() bool {
	keys := make([]Expr, len(n.Keys))
	for i, key := range n.Keys {
		keys[i] = key.Value
	}
	input := PropertiesOf(n.Input)
	return input.KeepsTogether(keys) && !input.KeepsTogether(nil)
}

func (n Aggregate) rebuild(m mapper) Node {
	n.Input, n.Keys, n.Calls = m.node(n.Input), mapSlice(n.Keys, m.assignment), mapSlice(n.Calls, m.call)
	return &n
}

// AggregateCall is a call of an aggregate or window function.
type AggregateCall struct {
	Output   *Column
	Function *function.Function
	Args     []Expr
	Distinct bool
	// Filter, if set, picks the rows that count.
	Filter Expr
	// OrderBy is the call's own ORDER BY, or its WITHIN GROUP.
	OrderBy []SortKey
}
