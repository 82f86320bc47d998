package plan

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
)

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
