package plan

// Limit skips Offset rows and puts out the next Count. Either may be nil or
// NULL; both are int8 and read no input column. Directly above a Sort, only
// the rows that are needed are kept while sorting.
type Limit struct {
	Input         Node
	Count, Offset Expr
	// Ties, if set, also lets through the rows that equal the last one in these.
	Ties []Expr
}

func (n *Limit) Columns() []*Column { return n.Input.Columns() }

func (n *Limit) Traits() Traits { return inOrderOf(n.Input) }

func (n *Limit) properties() Properties { return PropertiesOf(n.Input) }

func (n Limit) rebuild(m mapper) Node {
	n.Input, n.Count, n.Offset, n.Ties = m.node(n.Input), m.expr(n.Count), m.expr(n.Offset), m.exprs(n.Ties)
	return &n
}
