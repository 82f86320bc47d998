package plan

// Arm is an input whose columns go into other columns by position. They have the same Reps.
type Arm struct {
	Input Node
	// From[i] is the column of Input that becomes output i.
	From []*Column
}

// Append puts out the rows of each arm in turn: UNION ALL.
type Append struct {
	Output []*Column
	Arms   []Arm
}

func (n *Append) Columns() []*Column { return n.Output }

func (n *Append) Traits() Traits { return pure }

func (n Append) rebuild(m mapper) Node {
	n.Arms, n.Output = mapSlice(n.Arms, m.arm), mapSlice(n.Output, m.define)
	return &n
}

// SetOp is INTERSECT, or EXCEPT.
type SetOp struct {
	Output      []*Column
	Left, Right Arm
	Except, All bool
}

func (n *SetOp) Columns() []*Column { return n.Output }

func (n *SetOp) Traits() Traits { return pure }

func (n SetOp) rebuild(m mapper) Node {
	n.Left, n.Right, n.Output = m.arm(n.Left), m.arm(n.Right), mapSlice(n.Output, m.define)
	return &n
}
