package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/planner/rules/relset"
	"qserver/internal/types"
)

// joinGraph is a tree of joins taken apart, so that it can be put together in another order.
//
// Its relations are the inputs of inner joins, which may be joined in any order,
// and the right inputs of left, semi, anti, mark and single joins. Each of those
// treats every left row on its own, so it commutes with the others, and can be
// attached to any set of relations that has the columns that it reads.
//
// Equalities between columns are kept as classes. From a.k = b.k and b.k = c.k,
// a can then be joined to c directly, and the third equality is not counted.
type joinGraph struct {
	*Context
	relations  []*relation
	predicates []*predicate
	classes    []*equalClass
	owners     map[*plan.Column]int
	classOf    map[*plan.Column]*equalClass
	// room is the number of joins that may still be taken apart.
	room int
}

type relation struct {
	node plan.Node
	// attachment is the join that brings the relation in, if that is not an inner join, and needs what it must follow.
	attachment *plan.Join
	needs      relset.Set
	hashable   bool
	rows       float64
	// growth multiplies the rows of a set that the relation joins, before any predicate.
	growth     float64
	predicates []*predicate
	keys       []*classMember
}

// predicate is a term that is tested as soon as all the relations that it needs are joined.
type predicate struct {
	expr  plan.Expr
	needs relset.Set
	// left and right are what the sides of an equality read, which can be hashed on.
	left, right relset.Set
	selectivity float64
	placed      bool
}

type equalClass struct{ members []*classMember }

type classMember struct {
	column   *plan.Column
	relation int
	distinct float64
	class    *equalClass
}

// canTakeApart reports whether n is a join, or a filter of one, that may be reordered.
func (c *Context) canTakeApart(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Filter:
		return !c.callsVolatile(n) && c.canTakeApart(n.Input)
	case *plan.Join:
		return !n.Lateral && !n.KeepOrder && n.Kind != plan.FullJoin && !c.callsVolatile(n)
	}
	return false
}

// add takes n apart, and returns its relations.
func (g *joinGraph) add(n plan.Node, use orderUse) relset.Set {
	if g.room == 0 || !g.canTakeApart(n) {
		return g.addRelation(&relation{node: g.reorder(n, use)}, n.Columns())
	}
	if filter, ok := n.(*plan.Filter); ok {
		beneath := g.add(filter.Input, use)
		for _, t := range g.orderedTerms(filter.Condition) {
			if t.fallible && g.isKey(t.expr) {
				t.expr = neverHashed(t.expr)
			}
			g.addTerm(t, beneath, beneath)
		}
		return beneath
	}
	g.room--
	join := asLeftJoin(n.(*plan.Join))
	left := g.add(join.Left, orderOfInput(n, join.Left, use))
	if join.Kind != plan.InnerJoin {
		return left.Union(g.attach(join, left))
	}
	both := left.Union(g.add(join.Right, unread))
	var guards relset.Set
	for _, t := range g.orderedTerms(join.Condition) {
		if g.isKey(t.expr) {
			g.addTerm(t, both, relset.Set{})
		} else {
			g.addTerm(t, both, guards)
		}
		guards = guards.Union(g.readBy(t.columns))
	}
	return both
}

func (g *joinGraph) addRelation(r *relation, columns []*plan.Column) relset.Set {
	r.rows = g.estimator.Rows(r.node)
	r.growth = r.rows
	for _, column := range columns {
		g.owners[column] = len(g.relations)
	}
	g.relations = append(g.relations, r)
	return relset.Only(len(g.relations) - 1)
}

func (g *joinGraph) attach(join *plan.Join, left relset.Set) relset.Set {
	r := &relation{node: g.reorder(join.Right, unread), attachment: join, needs: left}
	if !nodeCanFail(join) {
		r.needs = g.readBy(plan.FreeColumns(plan.AllOf(plan.Exprs(join)...)))
	}
	columns := join.Right.Columns()
	if join.Mark != nil {
		columns = append(slices.Clip(columns), join.Mark)
	}
	set := g.addRelation(r, columns)
	r.growth = g.estimator.Rows(join) / g.estimator.Rows(join.Left)
	r.hashable = slices.ContainsFunc(append(plan.Conjuncts(join.Condition), plan.Conjuncts(join.Test)...), g.isKey)
	return set
}

func (g *joinGraph) readBy(columns []*plan.Column) relset.Set {
	var set relset.Set
	for _, column := range columns {
		if owner, ok := g.owners[column]; ok {
			set = set.Union(relset.Only(owner))
		}
	}
	return set
}

// sides returns the relations that the two sides of an equality read, if it can be hashed on.
func (g *joinGraph) sides(e plan.Expr) (left, right relset.Set, ok bool) {
	key, ok := e.(*plan.Compare)
	if !ok || (key.Op != types.Equal && key.Op != types.NotDistinct) {
		return left, right, false
	}
	left, right = g.readBy(plan.FreeColumns(key.Left)), g.readBy(plan.FreeColumns(key.Right))
	return left, right, left.Count() > 0 && right.Count() > 0 && !left.Overlaps(right)
}

func (g *joinGraph) isKey(e plan.Expr) bool {
	_, _, ok := g.sides(e)
	return ok
}

// addTerm takes a term that stood above some relations. If it can fail, it also waits for those that guarded it.
func (g *joinGraph) addTerm(t term, beneath, guards relset.Set) {
	if a, b, ok := equalColumns(t.expr); ok && g.isKey(t.expr) && g.isInner(a) && g.isInner(b) {
		g.equate(a, b)
		return
	}
	p := &predicate{expr: t.expr, needs: g.readBy(t.columns), selectivity: g.estimator.Selectivity(t.expr)}
	switch {
	case len(t.columns) == 0 || p.needs.Count() == 0 || t.perRow || (t.fallible && p.needs.Union(guards).Count() == 1):
		p.needs = beneath
	case t.fallible:
		p.needs = p.needs.Union(guards)
	}
	if left, right, ok := g.sides(t.expr); ok {
		p.left, p.right, p.selectivity = left, right,
			g.estimator.KeySelectivity([]*plan.Compare{t.expr.(*plan.Compare)})
	}
	g.predicates = append(g.predicates, p)
	for i := range p.needs.Members() {
		g.relations[i].predicates = append(g.relations[i].predicates, p)
	}
}

func (g *joinGraph) isInner(column *plan.Column) bool {
	return g.relations[g.owners[column]].attachment == nil
}

func (g *joinGraph) equate(a, b *plan.Column) {
	kept, merged := g.classFor(a), g.classFor(b)
	if kept == merged {
		return
	}
	for _, member := range merged.members {
		member.class, g.classOf[member.column] = kept, kept
	}
	kept.members, merged.members = append(kept.members, merged.members...), nil
}

func (g *joinGraph) classFor(column *plan.Column) *equalClass {
	class, ok := g.classOf[column]
	if !ok {
		class = &equalClass{}
		member := &classMember{
			column: column, relation: g.owners[column], distinct: g.estimator.Distinct(column), class: class,
		}
		class.members, g.classOf[column], g.classes = []*classMember{member}, class, append(g.classes, class)
		g.relations[member.relation].keys = append(g.relations[member.relation].keys, member)
	}
	return class
}

// narrowest returns the member among some relations that has the fewest values, or nil.
func (class *equalClass) narrowest(among relset.Set) *classMember {
	var best *classMember
	for _, member := range class.members {
		if among.Has(member.relation) && (best == nil || member.distinct < best.distinct) {
			best = member
		}
	}
	return best
}

func equalityOf(a, b *classMember) *plan.Compare {
	return &plan.Compare{Op: types.Equal, Left: a.column, Right: b.column}
}

// growth returns the factor by which the rows of a set change when a relation joins it.
func (g *joinGraph) growth(set relset.Set, index int) float64 {
	r := g.relations[index]
	factor, joined := r.growth, set.Union(relset.Only(index))
	for _, p := range r.predicates {
		if joined.Covers(p.needs) {
			factor *= p.selectivity
		}
	}
	var keys []*plan.Compare
	partner := g.compoundPartner(set, r)
	for _, own := range r.keys {
		other := own.class.narrowest(partner)
		if other == nil {
			other = own.class.narrowest(set)
		}
		if other != nil {
			keys = append(keys, equalityOf(own, other))
		}
	}
	return factor * g.estimator.KeySelectivity(keys)
}

// compoundPartner returns the relation of a set that shares the most classes with r, if that is more than one.
func (g *joinGraph) compoundPartner(set relset.Set, r *relation) relset.Set {
	var partner relset.Set
	if len(r.keys) < 2 {
		return partner
	}
	var shared [relset.Most]uint8
	most := uint8(1)
	for _, own := range r.keys {
		for _, other := range own.class.members {
			shared[other.relation]++
			if set.Has(other.relation) && shared[other.relation] > most {
				partner, most = relset.Only(other.relation), shared[other.relation]
			}
		}
	}
	return partner
}

// build returns the plan of a tree, with each predicate at the first join that has all that it needs.
func (g *joinGraph) build(t *joinTree) plan.Node {
	if t.left == nil {
		return g.relations[t.first].node
	}
	left, right := g.build(t.left), g.build(t.right)
	var terms []plan.Expr
	for _, class := range g.classes {
		terms = class.appendEqualities(terms, t.left.set, t.right.set)
	}
	for _, p := range g.predicates {
		if !p.placed && t.set.Covers(p.needs) {
			p.placed, terms = true, append(terms, p.expr)
		}
	}
	if attachment := t.right.attachment; attachment != nil {
		return filtered(withInputs(attachment.attachment, left, right), terms...)
	}
	return &plan.Join{Kind: plan.InnerJoin, Left: left, Right: right, Condition: plan.AllOf(terms...)}
}

// appendEqualities adds the terms that make all members on two sides equal. One
// is enough, unless a side has several in one relation, which nothing has compared yet.
func (class *equalClass) appendEqualities(terms []plan.Expr, left, right relset.Set) []plan.Expr {
	a, b := class.narrowest(left), class.narrowest(right)
	if a == nil || b == nil {
		return terms
	}
	terms = append(terms, equalityOf(a, b))
	for _, member := range class.uncompared(a, left) {
		terms = append(terms, equalityOf(member, b))
	}
	for _, member := range class.uncompared(b, right) {
		terms = append(terms, equalityOf(a, member))
	}
	return terms
}

func (class *equalClass) uncompared(chosen *classMember, side relset.Set) []*classMember {
	others := keep(class.members, func(member *classMember) bool {
		return member != chosen && side.Has(member.relation)
	})
	if !all(others, func(member *classMember) bool { return member.relation == chosen.relation }) {
		return nil
	}
	return others
}
