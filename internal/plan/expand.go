package plan

import "slices"

// Expand repeats each input row for each row of its set-returning calls, which
// advance together; those that end early are padded with NULLs.
type Expand struct {
	Input Node
	Calls []SetCall
	// Ordinality, if set, numbers the rows made from each input row from 1.
	Ordinality *Column
}

func (n *Expand) Columns() []*Column {
	columns := slices.Clone(n.Input.Columns())
	for _, call := range n.Calls {
		columns = append(columns, call.Output...)
	}
	if n.Ordinality != nil {
		columns = append(columns, n.Ordinality)
	}
	return columns
}

func (n *Expand) Traits() Traits { return inOrderOf(n.Input) }

func (n *Expand) properties() Properties {
	p := PropertiesOf(n.Input)
	p.Keys = nil
	return p
}

func (n Expand) rebuild(m mapper) Node {
	n.Input, n.Ordinality = m.node(n.Input), m.defineOptional(n.Ordinality)
	n.Calls = mapSlice(n.Calls, func(call SetCall) SetCall {
		call.Value, call.Output = m.expr(call.Value), mapSlice(call.Output, m.define)
		return call
	})
	return &n
}

// SetCall is one call in an Expand. A scalar function is a set of one row.
type SetCall struct {
	// Value is a Call of a set-returning function, or any scalar expression.
	Value Expr
	// Output has a column for each field if Spread, and otherwise one for the whole value.
	Output []*Column
	Spread bool
}
