package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// lifted is a subquery, or a part of one, that no longer reads the outer row.
// Its rows for one outer row are those of node for which all terms are true.
type lifted struct {
	node  plan.Node
	terms []plan.Expr
	// confined says that each row of node passes the terms for some outer row.
	confined bool
	// locals, if set, has a column of node for each outer one, and the terms equate just these.
	locals definitions
}

// lifter brings the terms that read the outer row to the top of a subquery,
// where they become the condition of a join. They pass an aggregate, a window
// or a LIMIT by becoming its keys.
//
// Where that is not enough, as for an inequality beneath an aggregate, the
// subquery is joined with the distinct outer values, and reads those instead
// (Neumann and Kemper's unnesting). Where something that can fail would see rows
// that match no outer row, a semi join with the outer rows removes them first.
// Both read the outer rows a second time, so these are then shared.
type lifter struct {
	*Context
	subquery  *plan.Subquery
	outerRows plan.Node
	// read are the outer columns that the subquery reads, and outer the same as a set.
	read  []*plan.Column
	outer columnSet
	// ordered says that something in the subquery may read the order of its rows.
	ordered bool
	// shared is set once the outer rows are read again.
	shared plan.SharedID
	// failed is set where the subquery cannot be lifted. What was made is then dropped.
	failed bool
}

func (u *unnester) newLifter(s *plan.Subquery) *lifter {
	read := outputOf(u.rows).among(plan.FreeColumns(s))
	if !all(read, outputOf(u.base).has) {
		u.result()
	}
	l := &lifter{
		Context: u.Context, subquery: s, outerRows: u.base, read: read, outer: setOf(read...), shared: u.shared,
	}
	u.estimator.Rows(u.base)
	plan.Walk(s.Query, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Aggregate:
			l.ordered = l.ordered || readsOrder(n)
		case *plan.Sort:
			l.ordered = true
		}
	})
	return l
}

func (l *lifter) isCorrelated(n plan.Node) bool { return l.outer.hasAny(plan.OuterColumns(n)) }

func (l *lifter) readsOuter(n plan.Node) bool {
	return slices.ContainsFunc(plan.Exprs(n), l.outer.isReadBy)
}

func (l *lifter) lift(n plan.Node) lifted {
	if l.failed || !l.isCorrelated(n) {
		return lifted{node: n}
	}
	switch n := n.(type) {
	case *plan.Filter:
		return l.filter(l.lift(n.Input), n.Condition)
	case *plan.Project:
		out := l.over(l.lift(n.Input), n)
		out.node = passingOn(out.node.(*plan.Project), out.terms)
		return out
	case *plan.Sort:
		return l.over(l.lift(n.Input), n)
	case *plan.Expand:
		return l.over(l.lift(n.Input), n)
	case *plan.Values:
		if len(n.Rows) == 1 {
			return l.lift(&plan.Project{Input: plan.OneRow(), Assignments: assign(n.Output, n.Rows[0])})
		}
	case *plan.Join:
		return l.join(asLeftJoin(n))
	case *plan.AsOfJoin:
		return l.asOfJoin(n)
	case *plan.IndexJoin:
		out := l.readyFor(l.lift(n.Outer), n)
		join := *plan.MapExprs(n, out.locals.into).(*plan.IndexJoin)
		join.Outer, out.node = out.node, &join
		return out
	case *plan.Aggregate:
		return l.aggregate(n)
	case *plan.Window:
		return l.window(n)
	case *plan.Limit:
		return l.limit(n)
	case *plan.Append:
		return l.union(n)
	case *plan.SetOp:
		return l.setOp(n)
	case *plan.With:
		return l.with(n)
	}
	return l.fail(n)
}

func (l *lifter) fail(n plan.Node) lifted {
	l.failed = true
	return lifted{node: n}
}

func assign(columns []*plan.Column, values []plan.Expr) []plan.Assignment {
	assignments := make([]plan.Assignment, len(columns))
	for i, column := range columns {
		assignments[i] = plan.Assignment{Column: column, Value: values[i]}
	}
	return assignments
}

// hasStrayRows reports whether the node may have rows that the subquery never sees.
func (in lifted) hasStrayRows() bool { return len(in.terms) > 0 && !in.confined }

// filter applies a condition to a lifted input.
func (l *lifter) filter(in lifted, condition plan.Expr) lifted {
	for _, t := range l.orderedTerms(condition) {
		correlated := l.outer.hasAny(t.columns)
		switch {
		case t.hasSubquery && correlated:
			in = l.localize(in)
		case t.hasSubquery && t.fallible:
			in = l.confine(in)
		}
		if in.locals == nil && (correlated || (t.fallible && in.hasStrayRows())) {
			in.terms, in.confined = appendGuarded(in.terms, t.expr), false
		} else {
			in.node = filtered(in.node, in.locals.into(t.expr))
		}
	}
	return in
}

// appendGuarded adds a term to the condition of a join. One that can fail sees only the pairs that pass those before
// it.
func appendGuarded(terms []plan.Expr, term plan.Expr) []plan.Expr {
	if len(terms) > 0 && canFail(term) {
		term = neverHashed(term)
	}
	return append(slices.Clip(terms), term)
}

// readyFor prepares an input for the expressions of n.
func (l *lifter) readyFor(in lifted, n plan.Node) lifted {
	switch {
	case l.readsOuter(n):
		return l.localize(in)
	case nodeCanFail(n):
		return l.confine(in)
	}
	return in
}

// over puts n, which treats each row on its own, over a lifted input.
func (l *lifter) over(in lifted, n plan.Node) lifted {
	in = l.readyFor(in, n)
	in.node = withInput(plan.MapExprs(n, in.locals.into), in.node)
	return in
}

// confine drops the rows that match no outer row. The terms that read no outer column are then settled.
func (l *lifter) confine(in lifted) lifted {
	if !in.hasStrayRows() {
		return in
	}
	scan, copies := l.scanOuter()
	join := &plan.Join{
		Kind: plan.SemiJoin, Left: in.node, Right: scan,
		Condition: copies.into(plan.AllOf(in.terms...)), KeepOrder: l.ordered,
	}
	return lifted{node: join, terms: keep(in.terms, l.outer.isReadBy), confined: true}
}

// localize joins an input with the distinct values of the outer columns, so that what follows can read those.
func (l *lifter) localize(in lifted) lifted {
	if in.locals != nil {
		return in
	}
	// One of several equal values will stand for them all.
	if !all(l.read, func(c *plan.Column) bool { return c.DataType.Ordered() }) ||
		!respectsEquality(l.subquery, l.read) {
		l.failed = true
	}
	scan, locals := l.scanOuter()
	domain := &plan.Aggregate{Input: scan, Keys: plan.PassOn(scan.Output)}
	join := &plan.Join{
		Left: in.node, Right: domain, Condition: locals.into(plan.AllOf(in.terms...)), KeepOrder: l.ordered,
	}
	return l.localized(join, scan.Output)
}

// localized returns a node that has the given columns for the outer ones.
func (l *lifter) localized(n plan.Node, columns []*plan.Column) lifted {
	out := lifted{node: n, confined: true, locals: definitions{}}
	for i, outer := range l.read {
		op := types.NotDistinct
		if isNeverNull(l.outerRows, outer) {
			op = types.Equal
		}
		out.locals[outer], out.terms = columns[i],
			append(out.terms, &plan.Compare{Op: op, Left: outer, Right: columns[i]})
	}
	return out
}

func (l *lifter) with(n *plan.With) lifted {
	if l.isCorrelated(n.Definition.Input) {
		return l.fail(n)
	}
	l.estimator.Share(n.ID, n.Definition)
	out, with := l.lift(n.Input), *n
	with.Input, out.node = out.node, &with
	return out
}

func (l *lifter) join(n *plan.Join) lifted {
	switch {
	case n.Kind == plan.FullJoin:
		return l.fail(n)
	case n.Kind == plan.InnerJoin && !n.Lateral && !n.KeepOrder:
		return l.innerJoin(n)
	}
	left, right, join := l.lift(n.Left), n.Right, *n
	if l.isCorrelated(right) {
		// The right input now depends on the left one, and is unnested in its turn.
		left, join.Lateral = l.localize(left), true
		right = plan.ReplaceIn(right, func(e plan.Expr) plan.Expr {
			column, _ := e.(*plan.Column)
			return left.locals[column]
		})
	} else if n.Lateral && treeCanFail(right) {
		left = l.confine(left)
	}
	left = l.readyFor(left, n)
	left.node = plan.MapExprs(withInputs(&join, left.node, right), left.locals.into)
	return left
}

func (l *lifter) innerJoin(n *plan.Join) lifted {
	left, right := l.lift(n.Left), l.lift(n.Right)
	correlated := l.readsOuter(n)
	if !correlated && nodeCanFail(n) {
		left, right = l.confine(left), l.confine(right)
	}
	own, later := partition(l.termsOf(n.Condition), func(t term) bool {
		return !l.outer.hasAny(t.columns) && (!t.fallible || !correlated)
	})
	join := withInputs(n, left.node, right.node)
	conditions := exprsOf(own)
	if right.locals != nil {
		left, right = right, left
	}
	out := left
	out.node = join
	if left.locals != nil {
		conditions = append(mapEach(right.terms, left.locals.into), conditions...)
	} else {
		conditions = append(l.equalThroughOuter(left, right), conditions...)
		out.terms, out.confined = slices.Concat(left.terms, right.terms), !left.hasStrayRows() && len(right.terms) == 0
	}
	join.Condition = plan.AllOf(conditions...)
	return l.filter(out, plan.AllOf(exprsOf(later)...))
}

// equalThroughOuter returns b.k = c.k for the terms b.k = a.k and c.k = a.k, so that b and c make no cross product.
func (l *lifter) equalThroughOuter(left, right lifted) []plan.Expr {
	var equalities []plan.Expr
	for _, leftTerm := range left.terms {
		for _, rightTerm := range right.terms {
			a, b := l.asKey(leftTerm, left.node), l.asKey(rightTerm, right.node)
			if a != nil && b != nil && a.Op == types.Equal && b.Op == types.Equal && plan.Equal(a.Left, b.Left) {
				equalities = append(equalities, &plan.Compare{Op: types.Equal, Left: a.Right, Right: b.Right})
			}
		}
	}
	return equalities
}

// asKey returns a term that equates the outer row, on its Left, with a row of n, or nil.
func (l *lifter) asKey(term plan.Expr, n plan.Node) *plan.Compare {
	if keys, _ := (&plan.Join{Left: l.outerRows, Right: n}).SplitKeys(term); len(keys) == 1 {
		return keys[0]
	}
	return nil
}

func (l *lifter) union(n *plan.Append) lifted {
	union, columns := *n, mapEach(l.read, l.newColumn)
	union.Output, union.Arms = slices.Concat(n.Output, columns), mapEach(n.Arms, l.arm)
	return l.localized(&union, columns)
}

func (l *lifter) setOp(n *plan.SetOp) lifted {
	setOp, columns := *n, mapEach(l.read, l.newColumn)
	setOp.Output, setOp.Left, setOp.Right = slices.Concat(n.Output, columns), l.arm(n.Left), l.arm(n.Right)
	return l.localized(&setOp, columns)
}

func (l *lifter) arm(arm plan.Arm) plan.Arm {
	in := l.localize(l.lift(arm.Input))
	return plan.Arm{
		Input: in.node, From: slices.Concat(arm.From, columnsAmong(mapEach(plan.AsExprs(l.read), in.locals.into))),
	}
}
