package rules

import (
	"slices"

	"qserver/internal/plan"
)

// orderUse says how much of the order of a node's rows shows in the answer.
type orderUse uint8

const (
	// unread order may be changed at will.
	unread orderUse = iota
	// readIfWritten keeps an order that the query spells out, by ORDER BY, VALUES
	// or a set-returning function. The client and LIMIT expect that.
	readIfWritten
	// readAlways keeps a table's insertion order and the ties of a sort too,
	// for FILL, INSERT and aggregates such as string_agg.
	readAlways
)

// mapOrdered is plan.MapInputs for a rule that must know the use made of each input's order.
func (c *Context) mapOrdered(n plan.Node, use orderUse, f func(plan.Node, orderUse) plan.Node) plan.Node {
	if c.callsVolatile(n) {
		use = max(use, readIfWritten) // nextval shows the order in which it meets rows.
	}
	return plan.MapInputs(n, func(input plan.Node) plan.Node { return f(input, orderOfInput(n, input, use)) })
}

func orderOfInput(n, input plan.Node, above orderUse) orderUse {
	switch n := n.(type) {
	case *plan.Filter, *plan.Barrier, *plan.Project, *plan.Expand, *plan.Append, *plan.Lock:
		return above
	case *plan.Limit, *plan.DistinctOn, *plan.Window, *plan.Recursive:
		return max(above, readIfWritten)
	case *plan.SetOp:
		return unread
	case *plan.Sort:
		if above != readAlways {
			return unread
		}
	case *plan.Aggregate:
		if !readsOrder(n) {
			return unread
		}
	case *plan.With:
		if input == n.Input {
			return above
		}
	case *plan.Join:
		return orderOfJoinInput(n, input, above)
	case *plan.IndexJoin, *plan.AsOfJoin:
		if input != plan.KeepsOrder(n) {
			return unread
		}
		return above
	}
	return readAlways
}

func orderOfJoinInput(n *plan.Join, input plan.Node, above orderUse) orderUse {
	switch {
	case n.Lateral:
		return above
	case input != plan.KeepsOrder(n):
		return unread
	case n.KeepOrder:
		return above
	}
	return min(above, readIfWritten)
}

func readsOrder(n *plan.Aggregate) bool {
	return slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool {
		return call.Function.IsOrderSensitive && len(call.OrderBy) == 0
	})
}

func orderOfSubquery(s *plan.Subquery) orderUse {
	if s.Kind == plan.ArraySubquery {
		return readAlways
	}
	return unread
}

// isSorted reports whether the rows of n come in the order of an ORDER BY.
func isSorted(n plan.Node) bool {
	for ; n != nil; n = plan.KeepsOrder(n) {
		switch n := n.(type) {
		case *plan.Sort:
			return true
		case *plan.Append:
			return slices.ContainsFunc(plan.Inputs(n), isSorted)
		}
	}
	return false
}

// orderShows reports whether the rows of n have an order that such a use reads.
func orderShows(n plan.Node, use orderUse) bool {
	if use == unread {
		return false
	}
	switch n := n.(type) {
	case *plan.Scan, *plan.SourceScan:
		return use == readAlways
	case *plan.Aggregate, *plan.SetOp:
		return false
	case *plan.Join:
		if !n.KeepOrder && !n.Lateral {
			return isSorted(n)
		}
		return orderShows(n.Left, use) || (n.Lateral && orderShows(n.Right, use))
	case *plan.IndexJoin:
		sortsMatches := false
		if n.Nearest != nil && len(n.Nearest.Order) > 0 {
			count, _ := rowCount(n.Nearest.Count)
			sortsMatches = count != 1
		}
		return sortsMatches || (!n.HoldOuter && orderShows(n.Outer, use))
	case *plan.AsOfJoin:
		return !n.AnyOrder && orderShows(n.Left, use)
	case *plan.Filter, *plan.Barrier, *plan.Project, *plan.Limit, *plan.With, *plan.Lock:
		return orderShows(plan.KeepsOrder(n), use)
	}
	return true
}
