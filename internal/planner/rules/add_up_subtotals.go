package rules

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// addUpSubtotals groups the rows of a ROLLUP or CUBE once, by all keys, and has
// each grouping set add up those few groups in place of reading every row:
//
//	SELECT a, count(*) FROM t GROUP BY ROLLUP (a)   =>
//	SELECT a, sum(n) FROM (SELECT a, count(*) AS n FROM t GROUP BY a) GROUP BY ROLLUP (a)
//
// Each group of a set is a union of those groups, so this is sound where an
// aggregate's value follows exactly from its values for the parts. One set must
// have all the keys: otherwise the parts might be nearly as many as the rows.
func addUpSubtotals(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		with, ok := n.(*plan.With)
		if !ok || !with.GroupingSets {
			return n
		}
		sets := *with.Input.(*plan.Append)
		finest := finestSet(sets.Arms)
		if finest == nil || !allAddUp(finest.Calls) {
			return n
		}
		c.has |= operations
		s := c.newSubtotals(finest, with.Definition.From)
		parts := &plan.Aggregate{Input: with.Definition.Input, Keys: plan.PassOn(s.keys), Calls: s.parts}
		sets.Arms = slices.Clone(sets.Arms)
		for i, arm := range sets.Arms {
			sets.Arms[i].Input = s.regroup(arm.Input, with, parts.Columns())
		}
		definition := plan.Arm{Input: parts, From: parts.Columns()}
		return &plan.With{ID: with.ID, Name: with.Name, Definition: definition, Input: &sets}
	})
}

// aggregateOfSet returns the node that groups the rows for one arm of a With of grouping sets.
func aggregateOfSet(arm plan.Node) *plan.Aggregate {
	if project, ok := arm.(*plan.Project); ok {
		arm = project.Input
	}
	return arm.(*plan.Aggregate)
}

// keyPositions returns which of the shared rows' columns a set groups by.
func keyPositions(set *plan.Aggregate) (positions []int) {
	scan := set.Input.(*plan.SharedScan)
	for _, key := range set.Keys {
		positions = append(positions, scan.Positions[slices.Index(scan.Output, key.Value.(*plan.Column))])
	}
	return positions
}

// finestSet returns the one of several sets that has the keys of all the others, or nil.
func finestSet(arms []plan.Arm) *plan.Aggregate {
	keys := map[int]bool{}
	for _, arm := range arms {
		for _, position := range keyPositions(aggregateOfSet(arm.Input)) {
			keys[position] = true
		}
	}
	for _, arm := range arms {
		if set := aggregateOfSet(arm.Input); len(arms) > 1 && len(set.Keys) == len(keys) {
			return set
		}
	}
	return nil
}

// allAddUp leaves out sums of floats, which would be rounded in another order than PostgreSQL's.
func allAddUp(calls []plan.AggregateCall) bool {
	exact := []function.Intrinsic{function.Count, function.ExactSum, function.ExactAverage}
	return !slices.ContainsFunc(calls, func(call plan.AggregateCall) bool {
		return call.Distinct || len(call.OrderBy) > 0 ||
			!call.Function.IsDecomposable && !slices.Contains(exact, call.Function.Intrinsic)
	})
}

// subtotals is the aggregates of some grouping sets, split into two steps.
type subtotals struct {
	*Context
	// keys are those of the finest set, among the shared rows' columns.
	keys []*plan.Column
	// parts are the calls over the rows, and merging those of each set over their outputs.
	parts, merging []plan.AggregateCall
	// results has the value of each of the original calls, from the outputs of merging.
	results []plan.Expr
}

func (c *Context) newSubtotals(finest *plan.Aggregate, shared []*plan.Column) *subtotals {
	s, scan, sources := &subtotals{Context: c}, finest.Input.(*plan.SharedScan), map[plan.Expr]plan.Expr{}
	for i, column := range scan.Output {
		sources[column] = shared[scan.Positions[i]]
	}
	for _, position := range keyPositions(finest) {
		s.keys = append(s.keys, shared[position])
	}
	overShared := plan.MapExprs(finest, func(e plan.Expr) plan.Expr {
		return plan.Replace(e, func(e plan.Expr) plan.Expr { return sources[e] })
	})
	for _, call := range overShared.(*plan.Aggregate).Calls {
		s.results = append(s.results, s.resultOf(call))
	}
	return s
}

// regroup has one arm read the finest groups, which have the columns parts.
func (s *subtotals) regroup(arm plan.Node, with *plan.With, parts []*plan.Column) plan.Node {
	set, scan := aggregateOfSet(arm), &plan.SharedScan{ID: with.ID, Name: with.Name, Output: parts}
	for i := range parts {
		scan.Positions = append(scan.Positions, i)
	}
	merged := &plan.Aggregate{Input: scan, Calls: s.merging}
	values := &plan.Project{Input: merged}
	for i, position := range keyPositions(set) {
		key := plan.Assignment{Column: s.newColumn(set.Keys[i].Column), Value: with.Definition.From[position]}
		merged.Keys = append(merged.Keys, key)
		values.Assignments = append(values.Assignments, plan.Assignment{Column: set.Keys[i].Column, Value: key.Column})
	}
	for i, call := range set.Calls {
		values.Assignments = append(values.Assignments, plan.Assignment{Column: call.Output, Value: s.results[i]})
	}
	// Each arm needs columns of its own, and must still put out those that it did.
	own := plan.Clone(plan.Arm{Input: values, From: values.Columns()}, &s.statement.Source).Input.(*plan.Project)
	for i, original := range values.Assignments {
		own.Assignments[i].Column = original.Column
	}
	if arm == plan.Node(set) {
		return own
	}
	return withInput(arm, own)
}

func (s *subtotals) resultOf(call plan.AggregateCall) plan.Expr {
	result, source := call.Output.DataType, &s.statement.Source
	switch call.Function.Intrinsic {
	case function.Count:
		zero := &plan.Const{Value: types.IntValue(0), DataType: result}
		return &plan.Coalesce{Args: []plan.Expr{s.cast(s.total(call), result), zero}, DataType: result}
	case function.ExactSum:
		return s.cast(s.total(call), result)
	case function.ExactAverage:
		// Where the count is 0, the sum is NULL.
		sum := s.total(s.aggregate("sum", call.Args[0], call.Filter))
		count := s.total(s.aggregate("count", plan.CloneExpr(call.Args[0], source),
			plan.CloneExpr(call.Filter, source)))
		return s.resolve(s.registry.Operators("/"), sum, count)
	}
	return s.merge(plan.AggregateCall{
		Output: source.New("", result), Function: call.Function, Args: []plan.Expr{s.part(call)},
	})
}

// part returns the value of a call for each of the finest groups.
func (s *subtotals) part(call plan.AggregateCall) plan.Expr {
	call.Output = s.statement.Source.New("", call.Output.DataType)
	s.parts = append(s.parts, call)
	return call.Output
}

func (s *subtotals) merge(call plan.AggregateCall) plan.Expr {
	s.merging = append(s.merging, call)
	return call.Output
}

// total returns the sum of a call's parts.
func (s *subtotals) total(call plan.AggregateCall) plan.Expr {
	return s.merge(s.aggregate("sum", s.part(call), nil))
}

func (s *subtotals) aggregate(name string, arg, filter plan.Expr) plan.AggregateCall {
	call := s.resolve(s.registry.Functions(name), arg)
	output := s.statement.Source.New("", call.DataType)
	return plan.AggregateCall{Output: output, Function: call.Function, Args: call.Args, Filter: filter}
}

// resolve calls the overload that suits some arguments. There is one for every type that is summed exactly.
func (s *subtotals) resolve(overloads []*function.Function, args ...plan.Expr) *plan.Call {
	given := make([]*types.Type, len(args))
	for i, arg := range args {
		given[i] = arg.Type()
	}
	candidates := function.Candidates(overloads, len(args), nil)
	matches := function.ExactMatches(candidates, given)
	if len(matches) == 0 {
		matches = s.registry.BestMatches(candidates, given)
	}
	f := matches[0].Function
	for i, wanted := range f.Args {
		if wanted.Category != types.CategoryPseudo {
			args[i] = s.cast(args[i], wanted)
		}
	}
	return &plan.Call{Function: f, Args: args, DataType: f.Result}
}

func (s *subtotals) cast(e plan.Expr, to *types.Type) plan.Expr {
	if e.Type().Is(to) {
		return e
	}
	return &plan.Call{
		Function: s.registry.FindCast(e.Type(), to, function.Explicit), Args: []plan.Expr{e}, DataType: to,
	}
}
