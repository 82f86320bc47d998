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
