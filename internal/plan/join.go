package plan

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
)

// JoinKind says which rows a Join puts out.
type JoinKind uint8

const (
	// InnerJoin puts out the pairs that match.
	InnerJoin JoinKind = iota
	// LeftJoin adds the left rows without a match, padded with NULLs.
	LeftJoin
	// RightJoin adds the right rows without a match, padded with NULLs.
	RightJoin
	// FullJoin adds both.
	FullJoin
	// SemiJoin puts out each left row that has a match, once.
	SemiJoin
	// AntiJoin puts out each left row that has no match.
	AntiJoin
	// MarkJoin puts out each left row once, with Mark: the OR of Test over its matches.
	MarkJoin
	// SingleJoin is a LeftJoin that fails with 21000 where a left row has two matches.
	SingleJoin
)

// Join pairs the rows of two inputs. The executor hashes on those terms of
// Condition that are Equal or NotDistinct between the two sides (see SplitKeys).
type Join struct {
	Kind        JoinKind
	Left, Right Node
	// Condition is never nil: a cross join has TRUE.
	Condition Expr
	// Lateral says that Right reads columns of Left, and is run for each of its rows, in order.
	Lateral bool
	// BuildLeft has the executor hold Left in memory and stream Right past it.
	// Otherwise it holds Right, and the rows of Left keep their order.
	BuildLeft bool
	// KeepOrder says that the join stands for a filter or projection whose order
	// is read above, so the rules may neither set BuildLeft nor reorder it.
	KeepOrder bool
	// Mark and Test are for a MarkJoin. Test is TRUE for EXISTS.
	Mark *Column
	Test Expr
}

func (n *Join) Columns() []*Column { return appendColumns(nil, n) }

func (n *Join) Traits() Traits {
	if n.BuildLeft || n.Kind == RightJoin || n.Kind == FullJoin {
		return pure
	}
	return inOrderOf(n.Left)
}

func (n *Join) properties() Properties {
	if !n.KeepOrder || KeepsOrder(n) == nil {
		return Properties{} // The rules may yet turn it round.
	}
	left := PropertiesOf(n.Left)
	return Properties{Order: left.Order, Fixed: left.Fixed}
}

func (n Join) rebuild(m mapper) Node {
	n.Left, n.Right = m.node(n.Left), m.node(n.Right)
	n.Condition, n.Test, n.Mark = m.expr(n.Condition), m.expr(n.Test), m.defineOptional(n.Mark)
	return &n
}

// SplitKeys divides the terms of a condition into those that the join can hash
// on, each turned so that its Left reads the left input alone and its Right the
// right input alone, and the rest. Either side may also read outer columns.
func (n *Join) SplitKeys(condition Expr) (keys []*Compare, rest []Expr) {
	left, right := n.Left.Columns(), n.Right.Columns()
	readsOnly := func(e Expr, side, other []*Column) bool {
		read := FreeColumns(e)
		return slices.ContainsFunc(read, func(c *Column) bool { return slices.Contains(side, c) }) &&
			!slices.ContainsFunc(read, func(c *Column) bool { return slices.Contains(other, c) })
	}
	for _, term := range Conjuncts(condition) {
		key, ok := term.(*Compare)
		switch {
		case !ok || (key.Op != types.Equal && key.Op != types.NotDistinct) || VolatilityOf(key) == function.Volatile:
			rest = append(rest, term)
		case readsOnly(key.Left, left, right) && readsOnly(key.Right, right, left):
			keys = append(keys, key)
		case readsOnly(key.Left, right, left) && readsOnly(key.Right, left, right):
			keys = append(keys, &Compare{Op: key.Op, Left: key.Right, Right: key.Left})
		default:
			rest = append(rest, term)
		}
	}
	return keys, rest
}

// appendColumns gathers the columns of a tree of joins without a copy at each level.
func appendColumns(columns []*Column, n Node) []*Column {
	join, ok := n.(*Join)
	if !ok {
		return append(columns, n.Columns()...)
	}
	columns = appendColumns(columns, join.Left)
	switch join.Kind {
	case SemiJoin, AntiJoin:
		return columns
	case MarkJoin:
		return append(columns, join.Mark)
	default:
		return appendColumns(columns, join.Right)
	}
}
