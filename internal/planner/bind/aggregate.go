package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/collate"
	"qserver/internal/planner/bind/compound"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// aggregateUse is an aggregate call of a query level. Expressions hold its Output in its place.
type aggregateUse struct {
	plan.AggregateCall
	at int32
}

// groupingUse is a call of GROUPING.
type groupingUse struct {
	output *plan.Column
	args   []operand
	at     int32
}

func (b *Binder) aggregateOrWindow(
	call *pg.FuncCall, site *callSite, resolved *plan.Call, s *scope,
) (plan.Expr, error) {
	if f := b.userFunctions[resolved.Function]; f != nil {
		var err error
		if resolved, err = b.userAggregate(f, site, resolved); err != nil {
			return nil, err
		}
	}
	if err := overload.CheckCallForm(call, site, resolved.Function); err != nil {
		return nil, err.At(site.At)
	}
	bound := plan.AggregateCall{Function: resolved.Function, Args: resolved.Args, Distinct: call.AggDistinct}
	var err error
	if bound.Filter, err = b.optionalCondition(call.AggFilter, s, inFilter); err != nil {
		return nil, err
	}
	if err := b.aggregateOrder(&bound, call, site, s); err != nil {
		return nil, err
	}
	bound.Output = b.columns.New(site.Name, resolved.DataType)
	if call.Over != nil {
		return b.windowCall(call, bound, s)
	}
	return b.aggregateCall(bound, site.At, s)
}

func (b *Binder) aggregateOrder(bound *plan.AggregateCall, call *pg.FuncCall, site *callSite, s *scope) (err error) {
	if call.AggWithinGroup {
		return b.withinGroup(bound, call, site)
	}
	if bound.OrderBy, err = lists.MapOrFail(call.AggOrder, func(node *pg.Node) (plan.SortKey, error) {
		return b.sortKey(node.GetSortBy(), s)
	}); err != nil || !bound.Distinct {
		return err
	}
	for i, arg := range site.Args {
		if bound.Args[i], err = b.coercer().Known(operand{Expr: bound.Args[i], At: arg.At}); err != nil {
			return err
		}
		if err := checkGroupable(bound.Args[i].Type(), arg.At); err != nil {
			return err
		}
	}
	for i, key := range bound.OrderBy {
		if !slices.ContainsFunc(bound.Args, func(arg plan.Expr) bool {
			return plan.Equal(withoutRelabel(arg), key.Value)
		}) {
			return pgerr.New(pgerr.InvalidColumnReference,
				"in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list").
				At(tree.Start(call.AggOrder[i]))
		}
	}
	return nil
}

// withoutRelabel strips a cast that leaves its value as it is.
func withoutRelabel(e plan.Expr) plan.Expr {
	if call, ok := e.(*plan.Call); ok && call.Function.Kind == function.Conversion && call.Function.NewKernel == nil {
		return call.Args[0]
	}
	return e
}

// withinGroup sorts an ordered-set aggregate by its last arguments.
func (b *Binder) withinGroup(bound *plan.AggregateCall, call *pg.FuncCall, site *callSite) error {
	direct := len(call.Args)
	for i, node := range call.AggOrder {
		sortedArg := direct + i
		if bound.Function.DirectArgs < 0 {
			pair, _, err := b.coercer().Unify("WITHIN GROUP", []operand{
				{Expr: bound.Args[sortedArg], At: site.Args[sortedArg].At}, {Expr: bound.Args[i], At: site.Args[i].At},
			})
			if err != nil {
				return err
			}
			bound.Args[sortedArg], bound.Args[i] = pair[0], pair[1]
		}
		direction, err := sortDirection(node.GetSortBy(), bound.Args[sortedArg].Type())
		if err != nil {
			return err
		}
		bound.Args[sortedArg] = collate.AsSortedBy(node.GetSortBy(), bound.Args[sortedArg])
		bound.OrderBy = append(bound.OrderBy,
			plan.SortKey{Value: plan.CloneExpr(bound.Args[sortedArg], &b.columns), Direction: direction})
	}
	return nil
}

// inputsOf returns every expression that a call evaluates.
func inputsOf(call plan.AggregateCall) []plan.Expr {
	inputs := slices.Clone(call.Args)
	for _, key := range call.OrderBy {
		inputs = append(inputs, key.Value)
	}
	if call.Filter != nil {
		inputs = append(inputs, call.Filter)
	}
	return inputs
}

func freeColumns(exprs []plan.Expr) (columns []*plan.Column) {
	for _, e := range exprs {
		columns = append(columns, plan.FreeColumns(e)...)
	}
	return columns
}

// owningLevel returns the level that an aggregate of some columns belongs to: the innermost that they come from.
func (b *Binder) owningLevel(columns []*plan.Column, s *scope) *scope {
	for level := s; level != nil; level = level.outer {
		if slices.ContainsFunc(columns, func(c *plan.Column) bool { return b.levels[c] == level }) {
			return level
		}
	}
	return s
}

func (b *Binder) aggregateCall(call plan.AggregateCall, at int32, s *scope) (plan.Expr, error) {
	inputs := inputsOf(call)
	read := freeColumns(inputs)
	level := b.owningLevel(read, s)
	if nestedAt, found := level.aggregateAmong(read); found {
		return nil, pgerr.New(pgerr.GroupingError, "aggregate function calls cannot be nested").At(nestedAt)
	}
	if windowAt, found := s.windows.among(read); found {
		return nil, pgerr.New(pgerr.GroupingError,
			"aggregate function calls cannot contain window function calls").At(windowAt)
	}
	if slices.ContainsFunc(inputs, build.ReturnsSet) {
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"aggregate function calls cannot contain set-returning function calls").
			WithHint(compound.MoveToLateralHint).At(at)
	}
	if !level.clause.aggregates {
		return nil, pgerr.New(pgerr.GroupingError,
			"aggregate functions are not allowed in %s", level.clause.name).At(at)
	}
	for _, use := range level.aggregates {
		if sameCall(use.AggregateCall, call) {
			return use.Output, nil
		}
	}
	level.aggregates = append(level.aggregates, aggregateUse{call, at})
	b.levels[call.Output] = level
	return call.Output, nil
}

// aggregateAmong finds an aggregate or GROUPING call of the level among some columns.
func (s *scope) aggregateAmong(columns []*plan.Column) (at int32, found bool) {
	for _, use := range s.aggregates {
		if slices.Contains(columns, use.Output) {
			return use.at, true
		}
	}
	for _, use := range s.groupings {
		if slices.Contains(columns, use.output) {
			return use.at, true
		}
	}
	return tree.Nowhere, false
}

func sameCall(a, b plan.AggregateCall) bool {
	return a.Function == b.Function && a.Distinct == b.Distinct && plan.Equal(a.Filter, b.Filter) &&
		slices.EqualFunc(a.Args, b.Args, plan.Equal) && sameOrder(a.OrderBy, b.OrderBy)
}

func sameOrder(a, b []plan.SortKey) bool {
	return slices.EqualFunc(a, b, func(a, b plan.SortKey) bool {
		return a.Direction == b.Direction && plan.Equal(a.Value, b.Value)
	})
}

// maxGroupingArguments is as many as have a bit in GROUPING's result.
const maxGroupingArguments = 31

func (b *Binder) groupingCall(call *pg.GroupingFunc, s *scope) (plan.Expr, error) {
	if len(call.Args) > maxGroupingArguments {
		return nil, pgerr.New(pgerr.TooManyArguments,
			"GROUPING must have fewer than %d arguments", maxGroupingArguments+1).At(call.Location)
	}
	args, err := b.operands(call.Args, s)
	if err != nil {
		return nil, err
	}
	var read []*plan.Column
	for _, arg := range args {
		read = append(read, plan.FreeColumns(arg.Expr)...)
	}
	level := b.owningLevel(read, s)
	if !level.clause.aggregates {
		return nil, pgerr.New(pgerr.GroupingError, "grouping operations are not allowed in %s", level.clause.name).
			At(call.Location)
	}
	for _, use := range level.groupings {
		if slices.EqualFunc(use.args, args, func(a, b operand) bool { return plan.Equal(a.Expr, b.Expr) }) {
			return use.output, nil
		}
	}
	output := b.columns.New("grouping", types.Int4)
	level.groupings, b.levels[output] = append(level.groupings, groupingUse{output, args, call.Location}), level
	return output, nil
}
