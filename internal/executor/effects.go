package executor

import (
	"slices"

	"qserver/internal/plan"
)

// A call that takes a lock or advances a sequence must be made for no row that is not asked for:
//
//	SELECT id FROM jobs WHERE pg_try_advisory_lock(id) LIMIT 1
//
// So where the reader may stop early, an operator with such a call gets one row at a time, on
// the reader's own goroutine. A LIMIT, a subquery, a WITH query's reader and the client may stop.
// A sort, an aggregate, a hash table and a write read everything, so beneath them batches stay whole.

// withMayStop returns a builder for rows whose reader may stop early, or reads them all.
func (b *builder) withMayStop(mayStop bool) *builder {
	if b.mayStop == mayStop {
		return b
	}
	changed := *b
	changed.mayStop = mayStop
	return &changed
}

// rowsAtOnce returns the most rows for which some expressions may be computed before the first is put out.
func (b *builder) rowsAtOnce(exprs ...plan.Expr) int {
	var calls []*plan.Call
	for _, e := range exprs {
		if isVolatile(e) {
			calls = plan.EffectfulCalls(calls, e)
		}
	}
	if len(calls) > 0 && (b.mayStop || mayInterfere(calls)) {
		return 1
	}
	return b.run.BatchRows
}

// mayInterfere reports whether it matters that one call is made for all rows before the next is made
// for any, as for nextval('s') and currval('s'). It does not if each is on another constant, as for two serial columns.
func mayInterfere(calls []*plan.Call) bool {
	if len(calls) == 1 {
		return false
	}
	for i, call := range calls {
		if len(call.Args) == 0 {
			return true
		}
		_, isConstant := call.Args[0].(*plan.Const)
		isOnSame := func(other *plan.Call) bool { return plan.Equal(other.Args[0], call.Args[0]) }
		if !isConstant || slices.ContainsFunc(calls[:i], isOnSame) {
			return true
		}
	}
	return false
}

// feeding returns the input of an operator with volatile expressions.
func (b *builder) feeding(input source, exprs ...plan.Expr) source {
	if b.rowsAtOnce(exprs...) > 1 {
		return b.inOrder(input)
	}
	rows := b.newSerialSource(b.newCursor(input), func(s *stream) (readerFunc, error) { return s.input.next, nil })
	rows.batchRows = 1
	return rows
}
