package plan

import (
	"qserver/internal/function"
	"qserver/internal/types"
)

// Seeds picks the rows that a SEEDED query groups: those within its bounds, and those in the buckets around its range.
// It runs as a Filter of its Condition. A rule may replace it by a plan that leaves out the buckets which Search
// shows to be too far away to be a source.
type Seeds struct {
	Input  Node
	Within Expr
	// Function and Args are the call that bins a row. The second argument is the row's time.
	Function *function.Function
	Args     []Expr
	// Start and End are the first and last time in the range's buckets, and read no input column.
	// Each is nil if no source can lie beyond it.
	Start, End Expr
	// Series are the GROUP BY keys that do not depend on the bucket.
	Series []Expr
	// Search is nil if any bucket may matter.
	Search *SeedSearch
}

// SeedSearch judges the buckets of a series. Once each of Needs is true of some bucket on one side of the range,
// no farther bucket on that side is a source.
type SeedSearch struct {
	// Keys and Calls are a copy of the query's grouping. Only Needs read their columns.
	Keys  []Assignment
	Calls []AggregateCall
	Needs []Expr
}

// Condition is true of every row that the node may put out.
func (n *Seeds) Condition() Expr {
	terms, time := []Expr{n.Within}, n.Args[1]
	if n.Start != nil {
		terms = append(terms, &Compare{Op: types.Less, Left: time, Right: n.Start})
	}
	if n.End != nil {
		terms = append(terms, &Compare{Op: types.Greater, Left: time, Right: n.End})
	}
	return AnyOf(terms...)
}

func (n *Seeds) Columns() []*Column { return n.Input.Columns() }

func (n *Seeds) Traits() Traits { return inOrderOf(n.Input) }

func (n *Seeds) Describe() (string, []Detail) {
	return "Seeds", []Detail{{Name: "Filter", Value: n.Condition()}}
}

// locals are the columns that the node defines for its own expressions.
func (n *Seeds) locals() []*Column {
	if n.Search == nil {
		return nil
	}
	return (&Aggregate{Keys: n.Search.Keys, Calls: n.Search.Calls}).Columns()
}

func (n Seeds) rebuild(m mapper) Node {
	n.Input, n.Within, n.Start, n.End = m.node(n.Input), m.expr(n.Within), m.expr(n.Start), m.expr(n.End)
	n.Args, n.Series = m.exprs(n.Args), m.exprs(n.Series)
	if s := n.Search; s != nil {
		n.Search = &SeedSearch{
			Keys: mapSlice(s.Keys, m.assignment), Calls: mapSlice(s.Calls, m.call), Needs: m.exprs(s.Needs),
		}
	}
	return &n
}
