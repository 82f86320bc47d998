package plan

import "slices"

// Filter keeps the rows for which Condition is true. Directly above a Scan,
// its simple terms are handed to storage, which skips blocks by them.
type Filter struct {
	Input     Node
	Condition Expr
}

func (n *Filter) Columns() []*Column { return n.Input.Columns() }

func (n *Filter) Traits() Traits { return inOrderOf(n.Input) }

func (n *Filter) properties() Properties {
	p := PropertiesOf(n.Input)
	p.Fixed = slices.Concat(p.Fixed, fixedBy(n.Input, n.Condition))
	return p
}

func (n Filter) rebuild(m mapper) Node {
	n.Input, n.Condition = m.node(n.Input), m.expr(n.Condition)
	return &n
}

// Barrier passes on the rows of a view that hides others. No expression that might tell of its arguments,
// by an error or to a user's function, may move beneath it, where it would meet the hidden rows.
type Barrier struct {
	Input Node
	View  string
	// Declared is set for a security_barrier view. It lets only leakproof calls pass, not total ones,
	// and is never removed, unless it IsPolicy.
	Declared bool
	// IsPolicy says that View is a table, whose row security hides the rows.
	IsPolicy bool
}

func (n *Barrier) Columns() []*Column { return n.Input.Columns() }

func (n *Barrier) Traits() Traits { return inOrderOf(n.Input) }

func (n *Barrier) properties() Properties { return PropertiesOf(n.Input) }

func (n Barrier) rebuild(m mapper) Node {
	n.Input = m.node(n.Input)
	return &n
}
