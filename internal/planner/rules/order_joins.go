package rules

import (
	"cmp"
	"math/bits"
	"slices"

	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
	"qserver/internal/planner/rules/relset"
)

// orderJoins puts each tree of joins in its cheapest order:
//
//	(a JOIN c ON true) JOIN b ON a.k = b.k AND b.j = c.j   =>   (a JOIN b ON a.k = b.k) JOIN c ON b.j = c.j
//
// It tries every order of a few relations, and is greedy with more. It makes a
// cross product only where no condition connects the parts. The first relation
// stays leftmost, so its order survives if chooseBuildSides is to keep it.
func orderJoins(c *Context, root plan.Node) plan.Node {
	c.estimator.Rows(root)
	return c.reorder(root, c.order)
}

// mostExhaustive is the most relations for which every order is tried, in 3^n steps.
const mostExhaustive = 10

func (c *Context) reorder(n plan.Node, use orderUse) plan.Node {
	if !c.canTakeApart(n) {
		return c.mapOrdered(n, use, c.reorder)
	}
	g := &joinGraph{
		Context: c, owners: map[*plan.Column]int{}, classOf: map[*plan.Column]*equalClass{}, room: relset.Most - 1,
	}
	g.add(n, use)
	leaves := g.leaves()
	if len(leaves) <= mostExhaustive {
		if best := g.exhaustive(leaves); best != nil {
			return g.build(best)
		}
	}
	return g.build(g.greedy(leaves))
}

// joinTree is one way to join a set of relations.
type joinTree struct {
	set, neighbors relset.Set
	// first is the lowest of the relations.
	first       int
	left, right *joinTree
	rows, cost  float64
	// attachment is set for a leaf that cannot stand alone.
	attachment *relation
}

func (g *joinGraph) leaves() []*joinTree {
	leaves := make([]*joinTree, len(g.relations))
	for i, r := range g.relations {
		leaves[i] = &joinTree{set: relset.Only(i), first: i, rows: r.rows}
		if r.attachment != nil {
			leaves[i].attachment = r
		}
		for _, own := range r.keys {
			for _, other := range own.class.members {
				leaves[i].neighbors = leaves[i].neighbors.Union(relset.Only(other.relation))
			}
		}
	}
	return leaves
}

// link says how two trees can be joined.
type link uint8

const (
	unlinked link = iota
	byLoop
	byHash
)

func (g *joinGraph) link(left, right *joinTree) link {
	if left.attachment != nil {
		return unlinked
	}
	if r := right.attachment; r != nil {
		switch {
		case !left.set.Covers(r.needs):
			return unlinked
		case r.hashable:
			return byHash
		}
		return byLoop
	}
	if left.neighbors.Overlaps(right.set) {
		return byHash
	}
	found, both := unlinked, left.set.Union(right.set)
	for _, p := range g.predicates {
		if !both.Covers(p.needs) || left.set.Covers(p.needs) || right.set.Covers(p.needs) {
			continue
		}
		if p.left.Count() > 0 && ((left.set.Covers(p.left) && right.set.Covers(p.right)) ||
			(left.set.Covers(p.right) && right.set.Covers(p.left))) {
			return byHash
		}
		found = byLoop
	}
	return found
}

// inOrder puts an attachment on the right, and otherwise keeps the relations as they were written.
func inOrder(a, b *joinTree) (left, right *joinTree) {
	if a.attachment != nil || (b.attachment == nil && b.first < a.first) {
		return b, a
	}
	return a, b
}

func (g *joinGraph) joinedRows(left, right *joinTree) float64 {
	if right.set.Count() > left.set.Count() {
		left, right = right, left
	}
	rows, set := left.rows, left.set
	for i := range right.set.Members() {
		rows, set = min(rows*g.growth(set, i), estimate.MostRows), set.Union(relset.Only(i))
	}
	return rows
}

func joinCost(left, right *joinTree, how link, rows float64) float64 {
	probe, build := max(left.rows, right.rows, 1), max(min(left.rows, right.rows), 1)
	if how == byHash {
		return left.cost + right.cost + estimate.HashJoinCost(probe, build, rows)
	}
	return left.cost + right.cost + estimate.LoopJoinCost(probe, build, rows)
}

func joined(left, right *joinTree, rows float64) *joinTree {
	return &joinTree{
		set: left.set.Union(right.set), neighbors: left.neighbors.Union(right.neighbors),
		first: min(left.first, right.first), left: left, right: right, rows: rows,
	}
}

// exhaustive finds the cheapest tree for each connected set, from those of its
// subsets. It returns nil if the whole is not connected.
func (g *joinGraph) exhaustive(leaves []*joinTree) *joinTree {
	best := make([]*joinTree, 1<<len(leaves))
	for set := 1; set < len(best); set++ {
		lowest := set & -set
		if set == lowest {
			best[set] = leaves[bits.TrailingZeros(uint(set))]
			continue
		}
		rest := set ^ lowest
		for part := rest; part > 0; part = (part - 1) & rest {
			if a, b := best[set^part], best[part]; a != nil && b != nil {
				best[set] = g.cheaper(best[set], a, b)
			}
		}
	}
	return best[len(best)-1]
}

// cheaper returns the join of a and b if it is better than the best so far, which may be nil.
func (g *joinGraph) cheaper(best, a, b *joinTree) *joinTree {
	left, right := inOrder(a, b)
	how := g.link(left, right)
	if how == unlinked {
		return best
	}
	first := best == nil
	if first {
		best = joined(left, right, g.joinedRows(left, right))
	}
	if cost := joinCost(left, right, how, best.rows); first || cost < best.cost {
		best.left, best.right, best.cost = left, right, cost
	}
	return best
}

// candidate is a join that greedy may make next.
type candidate struct {
	left, right *joinTree
	rows, score float64
}

// greedy keeps making the join that gives the fewest rows. One without a key counts all the pairs that it tries.
func (g *joinGraph) greedy(leaves []*joinTree) *joinTree {
	var trees []*joinTree
	var candidates []candidate
	admit := func(tree *joinTree) {
		for _, other := range trees {
			left, right := inOrder(tree, other)
			switch g.link(left, right) {
			case byHash:
				rows := g.joinedRows(left, right)
				candidates = append(candidates, candidate{left, right, rows, rows})
			case byLoop:
				candidates = append(candidates,
					candidate{left, right, g.joinedRows(left, right), max(left.rows, 1) * max(right.rows, 1)})
			}
		}
		trees = append(trees, tree)
	}
	for _, leaf := range leaves {
		admit(leaf)
	}
	for len(trees) > 1 {
		next := g.nextJoin(candidates, trees)
		used := func(t *joinTree) bool { return t == next.left || t == next.right }
		trees = slices.DeleteFunc(trees, used)
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return used(c.left) || used(c.right) })
		admit(joined(next.left, next.right, next.rows))
	}
	return trees[0]
}

// nextJoin returns the best candidate, or with none the cross product of the two smallest trees.
func (g *joinGraph) nextJoin(candidates []candidate, trees []*joinTree) candidate {
	if len(candidates) > 0 {
		return slices.MinFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
	}
	free := keep(trees, func(t *joinTree) bool { return t.attachment == nil })
	slices.SortStableFunc(free, func(a, b *joinTree) int { return cmp.Compare(a.rows, b.rows) })
	left, right := inOrder(free[0], free[1])
	return candidate{left: left, right: right, rows: g.joinedRows(left, right)}
}
