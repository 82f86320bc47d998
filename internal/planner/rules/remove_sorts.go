package rules

import "qserver/internal/plan"

// removeSorts drops a sort whose order nothing reads, or whose input is in that order already:
//
//	SELECT count(*) FROM (SELECT * FROM t ORDER BY x)          =>   SELECT count(*) FROM t
//	SELECT * FROM (SELECT * FROM t ORDER BY x, y) ORDER BY x   =>   SELECT * FROM t ORDER BY x, y
//
// A sort keeps the order of ties, so the second changes nothing at all.
func removeSorts(c *Context, root plan.Node) plan.Node { return c.withoutIdleSorts(root, c.order) }

func (c *Context) withoutIdleSorts(n plan.Node, use orderUse) plan.Node {
	sort, ok := n.(*plan.Sort)
	if ok && !c.callsVolatile(n) &&
		(use == unread || hasAtMostOneRow(sort.Input) || isSortedBy(sort.Input, sort.Keys)) {
		return c.withoutIdleSorts(sort.Input, use)
	}
	return c.mapOrdered(n, use, c.withoutIdleSorts)
}

func isSortedBy(n plan.Node, keys []plan.SortKey) bool { return plan.PropertiesOf(n).IsSortedBy(keys) }

// useScanOrder is removeSorts once the scans have their paths. A window whose input is in order then does not sort it.
func useScanOrder(_ *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *plan.Sort:
			if isSortedBy(n.Input, n.Keys) {
				return n.Input
			}
		case *plan.Window:
			if keys := n.SortKeys(); len(keys) > 0 && isSortedBy(n.Input, keys) {
				window := *n
				window.Presorted = true
				return &window
			}
		}
		return n
	})
}
