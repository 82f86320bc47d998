package pipeline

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

// RowsAtOnce returns the most rows for which some expressions may be computed before the first is put out.
func (s *Scope) RowsAtOnce(exprs ...plan.Expr) int {
	var calls []*plan.Call
	for _, e := range exprs {
		if IsVolatile(e) {
			calls = plan.EffectfulCalls(calls, e)
		}
	}
	if len(calls) > 0 && (s.MayStop || mayInterfere(calls)) {
		return 1
	}
	return s.Run.BatchRows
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

// Feeding returns the input of an operator with volatile expressions.
func (s *Scope) Feeding(input Source, exprs ...plan.Expr) Source {
	if s.RowsAtOnce(exprs...) > 1 {
		return s.InOrder(input)
	}
	rows := s.newSerialSource(s.NewCursor(input), func(s *Stream) (ReaderFunc, error) { return s.Input.Next, nil })
	rows.batchRows = 1
	return rows
}
