package rules

import (
	"qserver/internal/plan"
	"qserver/internal/types"
)

// joinSides says which inputs of a join a term may move to.
type joinSides struct {
	left, right         columnSet
	leftOpen, rightOpen bool
}

// route sends each term that reads one input alone to that input, and returns the rest.
func (p *pusher) route(terms []term, sides joinSides, left, right *[]term) []term {
	return keep(terms, func(t term) bool {
		switch {
		case t.volatile || t.perRow || (t.fallible && !p.movesFallible):
			return true
		case sides.leftOpen && !sides.right.hasAny(t.columns):
			*left = append(*left, t)
		case sides.rightOpen && !sides.left.hasAny(t.columns):
			*right = append(*right, t)
		default:
			return true
		}
		return false
	})
}

func (p *pusher) join(n *plan.Join, above []term) plan.Node {
	var left, right []term
	sides := joinSides{left: outputOf(n.Left), right: outputOf(n.Right)}
	if n.Mark != nil {
		sides.right.add(n.Mark)
	}
	sides.leftOpen, sides.rightOpen = dropsUnmatchedLeft(n.Kind), dropsUnmatchedRight(n.Kind)
	own := p.route(p.termsOf(n.Condition), sides, &left, &right)
	sides.leftOpen, sides.rightOpen = !padsLeft(n.Kind), n.Kind == plan.InnerJoin || n.Kind == plan.RightJoin
	above = p.route(above, sides, &left, &right)
	if n.Kind == plan.FullJoin && len(above) > 0 {
		above = p.routeMergedKeys(above, n, &left, &right)
	}
	if n.Kind == plan.InnerJoin {
		var entering, leaving []term
		entering, above = partition(above, func(t term) bool {
			return !t.volatile && !t.perRow && (!t.fallible || p.movesFallible)
		})
		leaving, own = partition(own, func(t term) bool { return t.perRow && p.movesFallible })
		own, above = append(own, entering...), append(leaving, above...)
	}
	join := withInputs(n, p.push(n.Left, left), p.push(n.Right, right))
	join.Condition = plan.AllOf(exprsOf(own)...)
	return filtered(join, exprsOf(above)...)
}

// routeMergedKeys sends a term on the merged key of a full join to both inputs, and returns the rest:
//
//	a FULL JOIN b USING (k) WHERE k > 1   =>   (a WHERE a.k > 1) FULL JOIN (b WHERE b.k > 1) USING (k)
//
// A row and all its matches have equal keys, so they are dropped together, and none is left to be padded.
func (p *pusher) routeMergedKeys(terms []term, n *plan.Join, left, right *[]term) []term {
	keys, _ := n.SplitKeys(n.Condition)
	output := outputOf(n)
	for _, key := range keys {
		if key.Op != types.Equal || !isPaddedWith(key.Left, n.Left) || !isPaddedWith(key.Right, n.Right) {
			continue
		}
		terms = keep(terms, func(t term) bool {
			if !t.isSafe() {
				return true
			}
			merged, column, rephrased := p.extractMergedKey(t.expr, key)
			if merged == nil || output.isReadBy(rephrased) || !respectsEquality(rephrased, []*plan.Column{column}) {
				return true
			}
			*left = append(*left,
				p.newTerm(definitions{column: retyped(merged.Args[0], merged.DataType)}.into(rephrased)))
			*right = append(*right,
				p.newTerm(definitions{column: retyped(merged.Args[1], merged.DataType)}.into(rephrased)))
			p.has |= substitutions
			return false
		})
	}
	return terms
}

// extractMergedKey puts a new column in e for the COALESCE of a key's two sides, which is nil if e has none.
func (p *pusher) extractMergedKey(
	e plan.Expr, key *plan.Compare,
) (merged *plan.Coalesce, column *plan.Column, rephrased plan.Expr) {
	rephrased = plan.Replace(e, func(e plan.Expr) plan.Expr {
		coalesce, ok := e.(*plan.Coalesce)
		if !ok || !merges(coalesce, key) {
			return nil
		}
		if merged == nil {
			merged, column = coalesce, p.statement.Source.New("", coalesce.DataType)
		}
		if !plan.Equal(merged, coalesce) {
			return nil
		}
		return column
	})
	return merged, column, rephrased
}
