package rules

import "qserver/internal/plan"

// removeSorts drops a sort whose order nothing reads, or that has one row at most:
//
//	SELECT count(*) FROM (SELECT * FROM t ORDER BY x)   =>   SELECT count(*) FROM t
func removeSorts(c *Context, root plan.Node) plan.Node { return c.withoutUnreadSorts(root, c.order) }

func (c *Context) withoutUnreadSorts(n plan.Node, use orderUse) plan.Node {
	if sort, ok := n.(*plan.Sort); ok && (use == unread || hasAtMostOneRow(sort.Input)) && !c.callsVolatile(n) {
		return c.withoutUnreadSorts(sort.Input, use)
	}
	return mapOrdered(n, use, func(input plan.Node, use orderUse) plan.Node {
		// A volatile call, such as nextval, shows the order in which it meets rows.
		if c.callsVolatile(n) {
			use = max(use, readIfWritten)
		}
		return c.withoutUnreadSorts(input, use)
	})
}
