package plan

// Values puts out literal rows, in order. One row of no columns is what a SELECT without FROM reads.
type Values struct {
	Output []*Column
	Rows   [][]Expr
}

func (n *Values) Columns() []*Column { return n.Output }

func (n *Values) Traits() Traits { return pure }

func (n Values) rebuild(m mapper) Node {
	n.Output, n.Rows = mapSlice(n.Output, m.define), mapSlice(n.Rows, m.exprs)
	return &n
}

// Feed puts out the batches that the caller of the executor supplies, in order, as COPY FROM does.
type Feed struct {
	Output []*Column
}

func (n *Feed) Columns() []*Column { return n.Output }

func (n *Feed) Traits() Traits { return pure }

func (n Feed) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}

// OneRow returns the node that a SELECT without FROM reads.
func OneRow() *Values { return &Values{Rows: [][]Expr{{}}} }
