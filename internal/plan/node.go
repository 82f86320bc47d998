package plan

// Node is a relational operator. Each kind has a file of its own, and a case in the executor's builder. A rule that
// has no case for a kind goes by its Traits, moves nothing past it, and keeps the order of its inputs.
//
// Rows have an order where a node gives them one (see KeepsOrder), and the
// executor delivers it on any number of cores to whatever reads them in order:
// the client, Limit, Fill, Write, or an order-sensitive aggregate.
type Node interface {
	// Columns returns the columns that the node puts out.
	Columns() []*Column
	Traits() Traits
	// rebuild returns a copy with each input, expression and defined column passed through m.
	rebuild(m mapper) Node
}

// Traits are what may be assumed of a node without knowing its kind. The zero value assumes nothing.
type Traits struct {
	// ReadOnly says that the node neither writes nor locks, so it need not run if its rows are not wanted.
	ReadOnly bool
	// KeepsValues says that an input's column has no value above the node that it lacked beneath, but NULL.
	KeepsValues bool
	// OrderOf is the input whose order the rows keep. It is nil if they have an order of their own, or none.
	OrderOf Node
}

var pure = Traits{ReadOnly: true, KeepsValues: true}

func inOrderOf(input Node) Traits { return Traits{ReadOnly: true, KeepsValues: true, OrderOf: input} }

// KeepsOrder returns the input whose order the rows of n keep, or nil.
func KeepsOrder(n Node) Node { return n.Traits().OrderOf }

// Described is a node that says how EXPLAIN shows it. One that EXPLAIN knows no other way is shown by its type's name.
type Described interface {
	Describe() (title string, details []Detail)
}

// Detail is a line beneath a node's title. It has one of Value, List and Keys, or is left out.
type Detail struct {
	Name  string
	Value Expr
	List  []Expr
	Keys  []SortKey
}

// AsExprs returns the expressions that read some columns.
func AsExprs(columns []*Column) []Expr {
	exprs := make([]Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column
	}
	return exprs
}
