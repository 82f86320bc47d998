package plan

// SharedID identifies the rows of a With or a Recursive within a statement.
type SharedID int32

// With runs Input, in which SharedScans read the rows of Definition. Those are
// computed at most once for each run of the With, no further than they are read, and keep their order.
type With struct {
	ID         SharedID
	Name       string
	Definition Arm
	Input      Node
	// Materialized forbids the rules to put Definition in place of its scans.
	Materialized bool
	// Writes says that Definition changes a table, and so runs to its end whether it is read or not.
	Writes bool
	// GroupingSets says that the binder made this node for GROUP BY. Until a rule changes it, Input is an Append with
	// an arm for each set: an Aggregate of a SharedScan, maybe beneath a Project. All have the same calls.
	GroupingSets bool
}

func (n *With) Columns() []*Column { return n.Input.Columns() }

func (n *With) Traits() Traits { return inOrderOf(n.Input) }

func (n *With) properties() Properties {
	p := PropertiesOf(n.Input)
	p.Series = nil
	return p
}

func (n With) rebuild(m mapper) Node {
	n.Definition, n.Input = m.arm(n.Definition), m.node(n.Input)
	return &n
}

// SharedScan reads the rows of an enclosing With, or the last round of an enclosing Recursive.
type SharedScan struct {
	ID   SharedID
	Name string
	// Output[i] is the shared rows' column Positions[i].
	Output    []*Column
	Positions []int
}

func (n *SharedScan) Columns() []*Column { return n.Output }

func (n *SharedScan) Traits() Traits { return pure }

func (n SharedScan) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}

// Recursive puts out Start, and then Step over the last round's rows until there are none.
type Recursive struct {
	ID          SharedID
	Output      []*Column
	Start, Step Arm
	// Distinct drops the rows that were put out before.
	Distinct bool
}

func (n *Recursive) Columns() []*Column { return n.Output }

func (n *Recursive) Traits() Traits { return pure }

func (n Recursive) rebuild(m mapper) Node {
	n.Start, n.Step, n.Output = m.arm(n.Start), m.arm(n.Step), mapSlice(n.Output, m.define)
	return &n
}
