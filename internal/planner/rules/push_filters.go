package rules

import (
	"slices"

	"qserver/internal/plan"
)

// pushFilters moves each term of a condition as near to the scans as it can go:
//
//	(a JOIN b ON true) WHERE a.k = b.k AND a.x > 1   =>   (a WHERE a.x > 1) JOIN b ON a.k = b.k
//
// Beneath a node that works on groups of rows, such as an aggregate, a window
// or FILL, a term may only remove whole groups. None passes a LIMIT or a
// volatile call. One with a correlated subquery stays above joins, where it
// meets the fewest rows, until decorrelation makes it a join too.
func pushFilters(c *Context, root plan.Node) plan.Node {
	return (&pusher{Context: c, movesFallible: true}).push(root, nil)
}

// pushSafeFilters is pushFilters, but no term that can fail enters or leaves a join.
func pushSafeFilters(c *Context, root plan.Node) plan.Node {
	c.has &^= derivedFilters
	return (&pusher{Context: c}).push(root, nil)
}

type pusher struct {
	*Context
	movesFallible bool
}

// mostCopiedToArms bounds the nodes that are copied to give each arm of a union its own term.
const mostCopiedToArms = 100_000

// push returns the rows of n that pass the terms.
func (p *pusher) push(n plan.Node, terms []term) plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		if p.callsVolatile(n) {
			return filtered(p.push(n.Input, p.termsOf(n.Condition)), exprsOf(terms)...)
		}
		return p.push(n.Input, append(p.termsOf(n.Condition), terms...))
	case *plan.Join:
		return p.join(n, terms)
	case *plan.AsOfJoin:
		return p.asOfJoin(n, terms)
	}
	if len(terms) == 0 {
		return plan.MapInputs(n, func(input plan.Node) plan.Node { return p.push(input, nil) })
	}
	passing, staying := divide(terms, p.gate(n))
	return filtered(p.beneath(n, passing), exprsOf(staying)...)
}

// divide picks the terms that pass a gate. One that can fail does not overtake
// one that stays, which may be its guard, unless PostgreSQL would test that last too.
func divide(terms []term, passes func(term) bool) (passing, staying []term) {
	guarded := false
	return partition(terms, func(t term) bool {
		if t.volatile || (t.fallible && guarded) {
			return false
		}
		ok := passes(t)
		guarded = guarded || (!ok && !t.perRow)
		return ok
	})
}

// gate returns the test of whether a term may move beneath n.
func (p *pusher) gate(n plan.Node) func(term) bool {
	never := func(term) bool { return false }
	if expand, ok := n.(*plan.Expand); ok {
		return readsOnly(n, expand.Input.Columns())
	}
	if p.callsVolatile(n) {
		return never
	}
	switch n := n.(type) {
	case *plan.Sort, *plan.Lock:
		return func(t term) bool { return !t.perRow }
	case *plan.Barrier:
		return p.barrierGate(n)
	case *plan.IndexJoin:
		staysOutside := readsOnly(n, n.Outer.Columns())
		return func(t term) bool { return !t.fallible && staysOutside(t) }
	case *plan.With:
		return func(term) bool { return true }
	case *plan.Project:
		defined := definitionsOf(n.Assignments)
		return func(t term) bool { return defined.canCopyInto(t.expr) }
	case *plan.Aggregate:
		defined, picksGroups := definitionsOf(n.Keys), picksGroups(n, plan.Assigned(n.Keys))
		return func(t term) bool { return len(n.Keys) > 0 && picksGroups(t) && defined.canCopyInto(t.expr) }
	case *plan.Window:
		return picksGroups(n, columnsAmong(n.PartitionBy))
	case *plan.DistinctOn:
		return picksGroups(n, columnsAmong(n.Keys))
	case *plan.Fill:
		return picksGroups(n, n.Groups)
	case *plan.Seeds:
		return picksGroups(n, columnsAmong(n.Series))
	case *plan.GapFill:
		if len(n.Keys) > 0 {
			return picksGroups(n, n.Keys)
		}
	case *plan.SetOp:
		picksGroups := picksGroups(n, n.Output)
		return func(t term) bool { return picksGroups(t) && !t.hasSubquery }
	case *plan.Append:
		return func(t term) bool { return !t.hasSubquery && size(t.expr)*len(n.Arms) <= mostCopiedToArms }
	}
	return never
}

// barrierGate passes the terms that cannot tell of a hidden row. One that reads an outer row waits until
// decorrelation is over, which lifts nothing through a barrier.
func (p *pusher) barrierGate(n *plan.Barrier) func(term) bool {
	needed, output := safetyNeeded(n), outputOf(n)
	computed := leakingColumns(n.Input, needed)
	return func(t term) bool {
		isReady := !p.movesFallible || all(t.columns, output.has)
		return isReady && !t.perRow && !leaks(t.expr, needed) && !computed.hasAny(t.columns)
	}
}

// readsOnly passes the terms that read no column of n but those allowed.
func readsOnly(n plan.Node, allowed []*plan.Column) func(term) bool {
	output, open := outputOf(n), setOf(allowed...)
	return func(t term) bool { return !t.perRow && all(output.among(t.columns), open.has) }
}

// picksGroups passes the terms that keep or drop all rows with equal keys together.
func picksGroups(n plan.Node, keys []*plan.Column) func(term) bool {
	readsKeys := readsOnly(n, keys)
	return func(t term) bool { return readsKeys(t) && respectsEquality(t.expr, keys) }
}

func columnsAmong(exprs []plan.Expr) []*plan.Column {
	return mapEach(keep(exprs, is[*plan.Column]), func(e plan.Expr) *plan.Column { return e.(*plan.Column) })
}

func size(e plan.Expr) int {
	nodes := 0
	plan.Contains(e, func(plan.Expr) bool { nodes++; return false })
	return nodes
}

// beneath gives the inputs of n the terms that have passed its gate.
func (p *pusher) beneath(n plan.Node, terms []term) plan.Node {
	switch n := n.(type) {
	case *plan.Project:
		terms = p.rephrase(terms, definitionsOf(n.Assignments))
	case *plan.Aggregate:
		terms = p.rephrase(terms, definitionsOf(n.Keys))
	case *plan.IndexJoin:
		join := *n
		join.Outer = p.push(n.Outer, terms)
		return &join
	case *plan.With:
		with := *n
		with.Definition.Input, with.Input = p.push(n.Definition.Input, nil), p.push(n.Input, terms)
		return &with
	case *plan.SetOp:
		setOp := *n
		setOp.Left, setOp.Right = p.arm(n.Left, n.Output, terms), p.arm(n.Right, n.Output, terms)
		return &setOp
	case *plan.Append:
		union := *n
		union.Arms = mapEach(n.Arms, func(arm plan.Arm) plan.Arm { return p.arm(arm, n.Output, terms) })
		return &union
	}
	return plan.MapInputs(n, func(input plan.Node) plan.Node { return p.push(input, terms) })
}

func (p *pusher) arm(arm plan.Arm, output []*plan.Column, terms []term) plan.Arm {
	return plan.Arm{Input: p.push(arm.Input, p.rephrase(terms, armDefinitions(output, arm))), From: arm.From}
}

func (p *pusher) rephrase(terms []term, defined definitions) []term {
	var rephrased []term
	for _, t := range terms {
		if !slices.ContainsFunc(t.columns, func(column *plan.Column) bool { return defined[column] != nil }) {
			rephrased = append(rephrased, t)
			continue
		}
		p.has |= substitutions
		rephrased = append(rephrased, p.termsOf(defined.into(t.expr))...)
	}
	return rephrased
}
