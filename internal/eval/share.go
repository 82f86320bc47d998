package eval

import (
	"slices"

	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// shareCommon finds the calls that a list of expressions makes more than once for
// every row, and gives each a column, which the returned expressions read:
//
//	sum(p * (1 - d)), sum(p * (1 - d) * (1 + t))   =>   c := p * (1 - d); sum(c), sum(c * (1 + t))
//
// A shared value reads only those before it. Branches are left alone, since a
// call in one must not be made for the rows that do not reach it.
func shareCommon(exprs []plan.Expr, c *compiler) ([]plan.Assignment, []plan.Expr) {
	s := sharer{compiler: c}
	for _, e := range exprs {
		s.count(e)
	}
	if !s.repeats {
		return nil, exprs
	}
	return s.shared, lists.Map(exprs, s.rewrite)
}

type sharer struct {
	*compiler
	// calls has the distinct calls, by a summary that equal ones have in common.
	calls   map[callSummary][]*commonCall
	repeats bool
	shared  []plan.Assignment
}

type callSummary struct {
	name   string
	result types.OID
	first  *plan.Column
	// operands tells the links of a long chain apart without comparing them.
	operands int
}

type commonCall struct {
	call   *plan.Call
	uses   int
	column *plan.Column
}

// mostAlike bounds the comparisons that one call costs, in a list of thousands of similar ones.
const mostAlike = 32

// entry returns the record of the calls that equal e, or nil if e cannot be shared.
func (s *sharer) entry(e plan.Expr) *commonCall {
	call, ok := e.(*plan.Call)
	if !ok || call.Function.NewKernel == nil {
		return nil
	}
	t := s.traitsOf(e)
	if t.column == nil || t.unrepeatable {
		return nil
	}
	summary := callSummary{name: call.Function.Name, result: call.DataType.OID, first: t.column, operands: t.operands}
	alike := s.calls[summary]
	if i := slices.IndexFunc(alike, func(other *commonCall) bool { return plan.Equal(call, other.call) }); i >= 0 {
		return alike[i]
	}
	if len(alike) == mostAlike {
		return nil
	}
	if s.calls == nil {
		s.calls = map[callSummary][]*commonCall{}
	}
	s.calls[summary] = append(alike, &commonCall{call: call})
	return s.calls[summary][len(alike)]
}

// computesAllArgs reports whether each argument of e is computed for every row that e is.
func computesAllArgs(e plan.Expr) bool {
	switch e.(type) {
	case *plan.Call, *plan.Compare, *plan.Not, *plan.IsNull:
		return true
	}
	return false
}

func (s *sharer) count(e plan.Expr) {
	if entry := s.entry(e); entry != nil {
		entry.uses++
		if entry.uses > 1 {
			s.repeats = true
			return
		}
	}
	if computesAllArgs(e) {
		for _, arg := range plan.Args(e) {
			s.count(arg)
		}
	}
}

func (s *sharer) rewrite(e plan.Expr) plan.Expr {
	if !computesAllArgs(e) {
		return e
	}
	entry := s.entry(e)
	if entry == nil || entry.uses < 2 {
		return plan.MapArgs(e, s.rewrite)
	}
	if entry.column == nil {
		value := plan.MapArgs(e, s.rewrite)
		entry.column = &plan.Column{DataType: e.Type()}
		s.shared = append(s.shared, plan.Assignment{Column: entry.column, Value: value})
	}
	return entry.column
}
