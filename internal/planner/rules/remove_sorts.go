package rules

import (
	"slices"

	"qserver/internal/plan"
)

// removeSorts drops a sort whose order nothing reads, or whose input is in that order already:
//
//	SELECT count(*) FROM (SELECT * FROM t ORDER BY x)          =>   SELECT count(*) FROM t
//	SELECT * FROM (SELECT * FROM t ORDER BY x, y) ORDER BY x   =>   SELECT * FROM t ORDER BY x, y
//
// A sort keeps the order of ties, so the second changes nothing at all.
func removeSorts(c *Context, root plan.Node) plan.Node { return c.withoutIdleSorts(root, c.order) }

func (c *Context) withoutIdleSorts(n plan.Node, use orderUse) plan.Node {
	sort, ok := n.(*plan.Sort)
	if ok && !c.callsVolatile(n) && (use == unread || hasAtMostOneRow(sort.Input) || isSortedBy(sort.Input, sort.Keys)) {
		return c.withoutIdleSorts(sort.Input, use)
	}
	return c.mapOrdered(n, use, c.withoutIdleSorts)
}

func isSortedBy(n plan.Node, keys []plan.SortKey) bool {
	switch n := n.(type) {
	case *plan.Sort:
		return len(keys) <= len(n.Keys) && slices.EqualFunc(keys, n.Keys[:len(keys)], func(a, b plan.SortKey) bool {
			return is[*plan.Column](a.Value) && a == b
		})
	case *plan.Project:
		defined := definitionsOf(n.Assignments)
		keys = mapEach(keys, func(key plan.SortKey) plan.SortKey {
			key.Value = defined.into(key.Value)
			return key
		})
		return all(keys, func(key plan.SortKey) bool { return is[*plan.Column](key.Value) }) && isSortedBy(n.Input, keys)
	case *plan.Filter, *plan.Barrier, *plan.Limit, *plan.DistinctOn, *plan.Expand, *plan.Fill, *plan.GapFill:
		return isSortedBy(plan.KeepsOrder(n), keys)
	}
	return false
}
