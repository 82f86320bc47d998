package bind

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// subtotals computes the aggregates of ROLLUP and CUBE in two steps, so that the
// rows are grouped once, by all keys, and each set adds up those few groups.
type subtotals struct {
	*Binder
	// finest are the calls over the rows, and merging those of each set over their outputs.
	finest, merging []plan.AggregateCall
	// results has the value of each of the block's aggregates, from the outputs of merging.
	results []plan.Expr
	err     error
}

// hasSubtotals reports whether one set has all the keys, and each aggregate is exactly that of its parts.
func (k *block) hasSubtotals() bool {
	hasAllKeys := func(set groupingSet) bool { return len(set) == len(k.grouping.keys) }
	return len(k.grouping.sets) > 1 && slices.ContainsFunc(k.grouping.sets, hasAllKeys) &&
		!slices.ContainsFunc(k.scope.aggregates, func(use aggregateUse) bool { return !addsUp(use.AggregateCall) })
}

func addsUp(call plan.AggregateCall) bool {
	if call.Distinct || len(call.OrderBy) > 0 {
		return false
	}
	// A sum of floats would be rounded in another order than PostgreSQL's.
	switch call.Function.Intrinsic {
	case function.Count, function.ExactSum, function.ExactAverage:
		return true
	default:
		return call.Function.IsDecomposable
	}
}

func (b *Binder) newSubtotals(aggregates []aggregateUse) (*subtotals, error) {
	s := &subtotals{Binder: b}
	for _, use := range aggregates {
		s.results = append(s.results, s.resultOf(use.AggregateCall))
	}
	return s, s.err
}

func (s *subtotals) resultOf(call plan.AggregateCall) plan.Expr {
	result := call.Output.DataType
	switch call.Function.Intrinsic {
	case function.Count:
		count := s.as(result, s.total(call))
		return &plan.Coalesce{Args: []plan.Expr{count, &plan.Const{Value: types.IntValue(0), DataType: result}}, DataType: result}
	case function.ExactSum:
		return s.as(result, s.total(call))
	case function.ExactAverage:
		// Where the count is 0, the sum is NULL.
		sum := s.total(s.call("sum", call.Args[0], call.Filter))
		count := s.total(s.call("count", plan.CloneExpr(call.Args[0], &s.columns), plan.CloneExpr(call.Filter, &s.columns)))
		return s.checked(s.operator("/", nowhere, operand{sum, nowhere}, operand{count, nowhere}))
	}
	merging := plan.AggregateCall{Output: s.columns.New("", result), Function: call.Function, Args: []plan.Expr{s.part(call)}}
	s.merging = append(s.merging, merging)
	return merging.Output
}

// part returns the value of a call for each of the finest groups.
func (s *subtotals) part(call plan.AggregateCall) plan.Expr {
	call.Output = s.columns.New("", call.Output.DataType)
	s.finest = append(s.finest, call)
	return call.Output
}

// total returns the sum of a call's parts.
func (s *subtotals) total(call plan.AggregateCall) plan.Expr {
	s.merging = append(s.merging, s.call("sum", s.part(call), nil))
	return s.merging[len(s.merging)-1].Output
}

func (s *subtotals) call(name string, arg, filter plan.Expr) plan.AggregateCall {
	resolved, err := s.callBuiltin(name, nowhere, operand{arg, nowhere})
	if err != nil {
		s.err = err
		return plan.AggregateCall{Output: s.columns.New("", arg.Type())}
	}
	return plan.AggregateCall{Output: s.columns.New("", resolved.DataType), Function: resolved.Function, Args: resolved.Args, Filter: filter}
}

func (s *subtotals) as(t *types.Type, value plan.Expr) plan.Expr {
	return s.checked(s.convert(operand{value, nowhere}, t, function.Explicit))
}

func (s *subtotals) checked(e plan.Expr, err error) plan.Expr {
	if err != nil {
		s.err = err
	}
	return e
}
