package plan

import (
	"slices"

	"qserver/internal/types"
)

// IndexJoin pairs each row of Outer, in order, with the rows of a table that an index finds for it.
//
// It is a kind of its own, and no Join, because of Nearest: a condition on the table that stands above the
// join must not move into it, where it would change which rows are nearest.
type IndexJoin struct {
	// Kind is not RightJoin or FullJoin. With Nearest it is InnerJoin or LeftJoin.
	Kind  JoinKind
	Outer Node
	// Inner has the index as its Path.
	Inner *Scan
	// Terms are all true of a pair that matches. Each guards those after it. The first
	// InnerTerms of them read no column of Outer, and may be tested on any row of the table.
	Terms      []Expr
	InnerTerms int
	// Keys and Bounds are the positions of the terms by which the index is searched. Each is a Compare whose Left
	// is a column of the index, and whose Right reads none of Inner. Keys has an Equal for each of the index's
	// first columns, or a NotDistinct for each. Bounds limit the column after those.
	Keys, Bounds []int
	// Nearest, if set, keeps only the first matches of each outer row.
	Nearest *Nearest
	// Condition, unless nil, is what the matches that Nearest keeps must pass too.
	Condition Expr
	// Mark is for a MarkJoin, and says whether there is a match.
	Mark *Column
	// MostProbes, unless 0, is the number of outer rows past which AsAsOfJoin, or else AsJoin, is cheaper. The
	// executor then goes on with that, so a wrong estimate at most doubles the work. HoldOuter is its BuildLeft.
	MostProbes float64
	HoldOuter  bool
}

// Nearest is ORDER BY with LIMIT, over the matches of one outer row.
type Nearest struct {
	// Order has columns of the table. The index gives the first Indexed of them, all in one direction.
	Order   []SortKey
	Indexed int
	// Count and Offset are as in Limit, and read no column.
	Count, Offset Expr
	// Ties also keeps the rows that equal the last one in Order.
	Ties bool
}

// MostNearest is the greatest Count or Offset for which the index is used. The rows of one probe are sorted in memory.
const MostNearest = 10_000

func (n *IndexJoin) Columns() []*Column {
	return (&Join{Kind: n.Kind, Left: n.Outer, Right: n.Inner, Mark: n.Mark}).Columns()
}

func (n *IndexJoin) Traits() Traits {
	if n.HoldOuter {
		return pure
	}
	return inOrderOf(n.Outer)
}

func (n IndexJoin) rebuild(m mapper) Node {
	n.Outer, n.Inner = m.node(n.Outer), m.node(n.Inner).(*Scan)
	n.Terms, n.Condition, n.Mark = m.exprs(n.Terms), m.expr(n.Condition), m.defineOptional(n.Mark)
	if n.Nearest != nil {
		nearest := *n.Nearest
		nearest.Order = mapSlice(nearest.Order, m.sortKey)
		nearest.Count, nearest.Offset = m.expr(nearest.Count), m.expr(nearest.Offset)
		n.Nearest = &nearest
	}
	return &n
}

// Search divides the terms into those by which the index is searched, and the rest.
func (n *IndexJoin) Search() (keys, bounds []*Compare, rest []Expr) {
	for i, term := range n.Terms {
		if !slices.Contains(n.Keys, i) && !slices.Contains(n.Bounds, i) {
			rest = append(rest, term)
		}
	}
	for _, position := range n.Keys {
		keys = append(keys, n.Terms[position].(*Compare))
	}
	for _, position := range n.Bounds {
		bounds = append(bounds, n.Terms[position].(*Compare))
	}
	return keys, bounds, rest
}

// MatchesNulls reports whether a NULL key finds the rows that have NULL there.
func (n *IndexJoin) MatchesNulls() bool {
	return len(n.Keys) > 0 && n.Terms[n.Keys[0]].(*Compare).Op == types.NotDistinct
}

// AsJoin returns the join that gives the same rows: a hash join, or with Nearest a lateral one.
func (n *IndexJoin) AsJoin() *Join {
	join := &Join{Kind: n.Kind, Left: n.Outer, BuildLeft: n.HoldOuter, Mark: n.Mark}
	if n.Mark != nil {
		join.Test = BoolConst(true)
	}
	table := *n.Inner
	if n.Nearest == nil {
		table.Path = nil
		join.Right = &Filter{Input: &table, Condition: AllOf(n.Terms[:n.InnerTerms]...)}
		join.Condition = AllOf(n.Terms[n.InnerTerms:]...)
		return join
	}
	limit := &Limit{
		Input: &Filter{Input: &table, Condition: AllOf(n.Terms...)}, Count: n.Nearest.Count, Offset: n.Nearest.Offset,
	}
	if len(n.Nearest.Order) > 0 {
		limit.Input = &Sort{Input: limit.Input, Keys: n.Nearest.Order}
	}
	if n.Nearest.Ties {
		for _, key := range n.Nearest.Order {
			limit.Ties = append(limit.Ties, key.Value)
		}
	}
	join.Right, join.Lateral, join.Condition = limit, true, AllOf(Conjuncts(n.Condition)...)
	return join
}

// AsAsOfJoin returns the as-of join that gives the same rows, or nil if there is none.
func (n *IndexJoin) AsAsOfJoin() *AsOfJoin {
	if n.Nearest == nil || n.Nearest.Offset != nil || n.Nearest.Ties {
		return nil
	}
	if count, ok := n.Nearest.Count.(*Const); !ok || count.Value.Word != 1 {
		return nil
	}
	table := *n.Inner
	table.Path = nil
	join := FirstMatch(n.Kind, n.Outer, &table, n.Terms, n.Nearest.Order)
	if join != nil {
		// The rows are known to be too many for the index, but may yet be few beside the table's.
		const fewPerProbe = 16
		join.Condition, join.FewLeft = n.Condition, int(min(fewPerProbe*n.MostProbes, MostFewLeft))
	}
	return join
}
