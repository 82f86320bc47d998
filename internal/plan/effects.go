package plan

// EffectfulCalls appends the calls in an expression, and in its subqueries, whose functions have HasEffects.
func EffectfulCalls(calls []*Call, e Expr) []*Call {
	deepMapper(func(e Expr) Expr {
		if call, ok := e.(*Call); ok && call.Function.HasEffects {
			calls = append(calls, call)
		}
		return nil
	}, same[*Column]).expr(e)
	return calls
}

// WritesOrLocks reports whether some node in the tree beneath n is not ReadOnly.
func WritesOrLocks(n Node) (found bool) {
	Walk(n, func(n Node) { found = found || !n.Traits().ReadOnly })
	return found
}

// WritesIn returns the Write nodes in the tree beneath n.
func WritesIn(n Node) (writes []*Write) {
	Walk(n, func(n Node) {
		if write, ok := n.(*Write); ok {
			writes = append(writes, write)
		}
	})
	return writes
}
