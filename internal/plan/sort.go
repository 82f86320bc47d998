package plan

import "qserver/internal/function"

// SortKey is one term of an ORDER BY.
type SortKey struct {
	Value Expr
	function.Direction
}

// Sort orders rows. Ties keep their input order.
type Sort struct {
	Input Node
	Keys  []SortKey
	// ExpectsOrder says that the rows mostly come in order already, as readings do in time. The executor
	// checks that first, and if so passes them straight through. The keys all ascend, with NULLs last.
	ExpectsOrder bool
}

func (n *Sort) Columns() []*Column { return n.Input.Columns() }

func (n *Sort) Traits() Traits { return pure }

func (n *Sort) Describe() (string, []Detail) {
	if n.ExpectsOrder {
		return "Time Order", []Detail{{Name: "Order Key", Keys: n.Keys}}
	}
	return "Sort", []Detail{{Name: "Sort Key", Keys: n.Keys}}
}

func (n *Sort) properties() Properties { return PropertiesOf(n.Input).sorted(n.Keys) }

func (n Sort) rebuild(m mapper) Node {
	n.Input, n.Keys = m.node(n.Input), mapSlice(n.Keys, m.sortKey)
	return &n
}
