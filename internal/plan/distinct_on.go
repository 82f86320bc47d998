package plan

// DistinctOn keeps the first of each run of rows with equal keys.
type DistinctOn struct {
	Input Node
	Keys  []Expr
}

func (n *DistinctOn) Columns() []*Column { return n.Input.Columns() }

func (n *DistinctOn) Traits() Traits { return inOrderOf(n.Input) }

func (n *DistinctOn) Describe() (string, []Detail) { return "Unique", nil }

func (n *DistinctOn) properties() Properties { return PropertiesOf(n.Input) }

func (n DistinctOn) rebuild(m mapper) Node {
	n.Input, n.Keys = m.node(n.Input), m.exprs(n.Keys)
	return &n
}
