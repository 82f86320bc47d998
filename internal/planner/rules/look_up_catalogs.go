package rules

import (
	"slices"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/plan"
)

// lookUpCatalogs has a join find the rows of a system catalog by key, for each row of a side that has few:
//
//	(pg_class c WHERE relname = 't') JOIN pg_attribute a ON a.attrelid = c.oid
//	=>   (pg_class c WHERE relname = 't') JOIN LATERAL (pg_attribute a WHERE a.attrelid = c.oid)
//
// A catalog stores nothing, so a hash join would have it make a row for every object. A look-up costs about as much
// as making the rows that it finds, so a wrong guess costs little, and the rule goes by the plan's shape: look-ups
// spread outwards from a side that is anchored, by a key's value or by being small.
func lookUpCatalogs(c *Context, root plan.Node) plan.Node {
	c.estimator.Rows(root)
	if c.has&volatiles != 0 && len(c.recursions) == 0 && len(plan.OuterColumns(root)) == 0 {
		root = c.lookUpVolatileLists(root, c.order)
	}
	return c.lookUpWithin(root, c.order)
}

func (c *Context) lookUpWithin(n plan.Node, use orderUse) plan.Node {
	if join, ok := n.(*plan.Join); ok && !join.Lateral && join.Kind != plan.FullJoin {
		if lateral := c.byLookUps(join, use); lateral != nil {
			n = lateral
		}
	}
	return c.mapOrdered(n, use, c.lookUpWithin)
}

// byLookUps returns a lateral join that has the rows of a join, or nil.
func (c *Context) byLookUps(n *plan.Join, use orderUse) *plan.Join {
	for _, form := range c.anchoredForms(n, use) {
		if lateral := c.asLookUp(form); lateral != nil {
			c.has |= laterals
			return lateral
		}
	}
	return nil
}

// lookUpVolatileLists serves psql's "conrelid IN (SELECT pg_partition_ancestors(...))", which decorrelate leaves
// because the function is volatile. The subquery runs once either way, as long as n itself does.
func (c *Context) lookUpVolatileLists(n plan.Node, use orderUse) plan.Node {
	switch n := n.(type) {
	case *plan.Join:
		if n.Lateral {
			return n
		}
	case *plan.Filter:
		terms := plan.Conjuncts(n.Condition)
		for i, term := range terms {
			s, ok := term.(*plan.Subquery)
			if !ok || s.Kind != plan.AnySubquery || len(plan.OuterColumns(s.Query)) > 0 ||
				plan.EffectfulCalls(nil, s) != nil {
				continue
			}
			semi := &plan.Join{Kind: plan.SemiJoin, Left: n.Input, Right: s.Query, Condition: s.Value}
			if lateral := c.byLookUps(semi, use); lateral != nil {
				return filtered(lateral, slices.Concat(terms[:i], terms[i+1:])...)
			}
		}
	}
	return c.mapOrdered(n, use, c.lookUpVolatileLists)
}

// anchoredForms returns the ways to write a join with an anchored side on the left, the one with fewer rows first.
func (c *Context) anchoredForms(n *plan.Join, use orderUse) (forms []*plan.Join) {
	if n.Kind != plan.RightJoin && c.isAnchored(n.Left) {
		forms = append(forms, n)
	}
	if n.KeepOrder || orderShows(n, use) || !c.isAnchored(n.Right) {
		return forms
	}
	var turned *plan.Join
	switch keys, rest := n.SplitKeys(n.Condition); {
	case n.Kind == plan.InnerJoin:
		turned = withInputs(n, n.Right, n.Left)
	case n.Kind == plan.RightJoin:
		turned = asLeftJoin(n)
	case n.Kind == plan.SemiJoin && len(keys) == 1 && len(rest) == 0:
		// Each left row matches at most one of the distinct values.
		value := plan.Assignment{Column: c.statement.Source.New("key", keys[0].Right.Type()), Value: keys[0].Right}
		turned = &plan.Join{
			Left: &plan.Aggregate{Input: n.Right, Keys: []plan.Assignment{value}}, Right: n.Left,
			Condition: &plan.Compare{Op: keys[0].Op, Left: keys[0].Left, Right: value.Column},
		}
	default:
		return forms
	}
	if c.estimator.Rows(n.Right) < c.estimator.Rows(n.Left) {
		return append([]*plan.Join{turned}, forms...)
	}
	return append(forms, turned)
}

// mostAnchoredRows is the most rows of something that is no catalog for which look-ups are made.
const mostAnchoredRows = 1000

// isAnchored reports whether the rows of n can be had without reading all of a large catalog or table.
func (c *Context) isAnchored(n plan.Node) bool {
	if !anyNode(n, isKeyed) {
		return c.estimator.Rows(n) <= mostAnchoredRows
	}
	switch n := n.(type) {
	case *plan.SourceScan:
		return false
	case *plan.Filter:
		if scan, ok := n.Input.(*plan.SourceScan); ok {
			return slices.ContainsFunc(plan.Conjuncts(n.Condition), func(e plan.Expr) bool {
				term, ok := scan.TermOf(e)
				return ok && term.Selects() && scan.KeyValues(term.Column) > 0
			})
		}
	case *plan.Join:
		if n.Kind != plan.FullJoin {
			return (!padsLeft(n.Kind) && c.isAnchored(n.Left)) ||
				(dropsUnmatchedLeft(n.Kind) && !n.Lateral && c.isAnchored(n.Right))
		}
	}
	return all(plan.Inputs(n), c.isAnchored)
}

func isKeyed(n plan.Node) bool {
	scan, ok := n.(*plan.SourceScan)
	if ok {
		_, ok = scan.Table.(rowsource.Keyed)
	}
	return ok
}

func anyNode(n plan.Node, test func(plan.Node) bool) bool {
	return test(n) || slices.ContainsFunc(plan.Inputs(n), func(input plan.Node) bool { return anyNode(input, test) })
}

// asLookUp returns a lateral join whose right side is filtered by the left's values, or nil if none is that of a key.
func (c *Context) asLookUp(n *plan.Join) *plan.Join {
	if anyNode(n.Right, isCostlyToRepeat) || c.hasEffects(n.Right) {
		return nil
	}
	right, inner, hasKey := n.Right, outputOf(n.Right), false
	var rest []plan.Expr
	for _, t := range c.termsOf(n.Condition) {
		// A hash join would compute an equality's operand for every row too.
		canMove := !t.volatile && !t.hasSubquery && (!t.fallible || is[*plan.Compare](t.expr))
		if read := inner.among(t.columns); canMove && len(read) == 1 {
			if narrowed, isKey := selectBeneath(right, read[0], t.expr); narrowed != nil {
				right, hasKey = narrowed, hasKey || isKey
				continue
			}
		}
		if t.volatile {
			return nil
		}
		rest = append(rest, t.expr)
	}
	if !hasKey {
		return nil
	}
	lateral := withInputs(n, n.Left, right)
	lateral.Condition, lateral.Lateral = plan.AllOf(rest...), true
	return lateral
}

func isCostlyToRepeat(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.SourceScan:
		return n.Files != nil
	case *plan.Filter, *plan.Project, *plan.Join, *plan.Aggregate, *plan.Expand, *plan.Values:
		return false
	}
	return true
}

// selectBeneath puts a term that names the values of one of n's columns on the scan that the column comes from. It
// returns nil if it cannot, and otherwise also whether the column is a key there.
func selectBeneath(n plan.Node, column *plan.Column, term plan.Expr) (_ plan.Node, isKey bool) {
	var assignments []plan.Assignment
	switch n := n.(type) {
	case *plan.SourceScan:
		if known, ok := n.TermOf(term); !ok || known.Prefix != nil || !known.Selects() {
			return nil, false
		}
		return filtered(n, term), n.KeyValues(column) > 0
	case *plan.Filter:
		if scan, ok := n.Input.(*plan.SourceScan); ok {
			// A scan takes the terms of one filter.
			if narrowed, isKey := selectBeneath(scan, column, term); narrowed != nil {
				return filtered(scan, append([]plan.Expr{term}, plan.Conjuncts(n.Condition)...)...), isKey
			}
			return nil, false
		}
	case *plan.Join:
		if isLeft := outputOf(n.Left).has(column); (isLeft && padsLeft(n.Kind)) || (!isLeft && padsRight(n.Kind)) {
			return nil, false
		}
	case *plan.Project:
		assignments = n.Assignments
	case *plan.Aggregate:
		assignments = n.Keys
	}
	for _, assignment := range assignments {
		if origin, isCopy := plan.Bare(assignment.Value).(*plan.Column); isCopy && assignment.Column == column {
			column, term = origin, definitions{column: assignment.Value}.into(term)
			break
		}
	}
	for _, input := range plan.Inputs(n) {
		if !outputOf(input).has(column) {
			continue
		}
		if narrowed, isKey := selectBeneath(input, column, term); narrowed != nil {
			replace := func(each plan.Node) plan.Node {
				if each == input {
					return narrowed
				}
				return each
			}
			return plan.MapInputs(n, replace), isKey
		}
	}
	return nil, false
}
