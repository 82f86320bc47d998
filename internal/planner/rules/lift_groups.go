package rules

import (
	"math"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// A subquery is confined to the outer rows before it is grouped if it has at
// least so many groups or an index to find them by, and they outnumber the outer rows by this factor.
const (
	leastGroupsToConfine = 1000
	confiningGain        = 4
)

// keyed returns an input in which the rows for one outer row are those with
// one value of some columns, so that grouping by these keeps outer rows apart.
func (l *lifter) keyed(in lifted, n plan.Node) (lifted, []*plan.Column) {
	in = l.readyFor(in, n)
	local := outputOf(in.node)
	isSettled := func(term plan.Expr) bool { return !local.isReadBy(term) || l.asKey(term, in.node) != nil }
	switch {
	case !all(keep(in.terms, l.outer.isReadBy), isSettled):
		in = l.localize(in)
	case !all(in.terms, isSettled) || l.gainsByConfining(in):
		in = l.confine(in)
	}
	var keys []*plan.Column
	in.terms = mapEach(in.terms, func(term plan.Expr) plan.Expr {
		key := l.asKey(term, in.node)
		if key == nil {
			return term
		}
		column, ok := key.Right.(*plan.Column)
		if !ok {
			column = l.statement.Source.New("", key.Right.Type())
			in.node = extended(in.node, plan.Assignment{Column: column, Value: key.Right})
		}
		if !slices.Contains(keys, column) {
			keys = append(keys, column)
		}
		return &plan.Compare{Op: key.Op, Left: key.Left, Right: column}
	})
	return in, keys
}

func (l *lifter) gainsByConfining(in lifted) bool {
	var values []plan.Expr
	for _, term := range in.terms {
		if key := l.asKey(term, in.node); key != nil {
			values = append(values, key.Right)
		}
	}
	groups := l.estimator.Groups(values, l.estimator.Rows(in.node))
	return (groups >= leastGroupsToConfine || l.leadsIndex(in.node, values)) &&
		groups >= confiningGain*l.estimator.Rows(l.outerRows)
}

// leadsIndex reports whether n is a table with an index that begins with one of some columns.
func (c *Context) leadsIndex(n plan.Node, columns []plan.Expr) bool {
	a, ok := c.accessOf(n)
	return ok && slices.ContainsFunc(columns, func(column plan.Expr) bool {
		id, isStored := a.column(column)
		return isStored && slices.ContainsFunc(a.keys, func(key catalog.SortKey) bool { return key.Columns[0] == id })
	})
}

// grouped lifts an aggregate by adding keys. An outer row with no input rows then has no group.
func (l *lifter) grouped(n *plan.Aggregate) lifted {
	out, keys := l.keyed(l.lift(n.Input), n)
	aggregate := *plan.MapExprs(n, out.locals.into).(*plan.Aggregate)
	present := setOf(plan.Assigned(aggregate.Keys)...)
	added := plan.PassOn(keep(keys, func(key *plan.Column) bool { return !present.has(key) }))
	aggregate.Input, aggregate.Keys = out.node, slices.Concat(aggregate.Keys, added)
	out.node = &aggregate
	return out
}

// groups lifts an aggregate without keys for a left join, and returns the
// results of its calls as they are read above that, where a group may be missing.
func (l *lifter) groups(n *plan.Aggregate) (lifted, definitions) {
	aggregate, results := *n, definitions{}
	aggregate.Calls = mapEach(n.Calls, func(call plan.AggregateCall) plan.AggregateCall {
		output := call.Output
		call.Output = l.newColumn(output)
		results[output] = call.Output
		if empty := l.resultOfNoRows(call); !empty.Null {
			results[output] = &plan.Coalesce{
				Args:     []plan.Expr{call.Output, &plan.Const{Value: empty, DataType: output.DataType}},
				DataType: output.DataType,
			}
		}
		return call
	})
	return l.grouped(&aggregate), results
}

// resultOfNoRows asks an aggregate function for its answer to empty input.
func (l *lifter) resultOfNoRows(call plan.AggregateCall) types.Value {
	if call.Function.IsOrderedSet {
		// That of a hypothetical set is not NULL, and is made from its direct arguments.
		l.failed = l.failed || call.Function.DirectArgs < 0
		return types.Null()
	}
	accumulator := call.Function.NewAccumulator(&function.Call{
		Context: l.functions, Args: mapEach(call.Args, plan.Expr.Type), Result: call.Output.DataType,
	})
	accumulator.Grow(1)
	result := vector.New(call.Output.DataType)
	result.Reset(1)
	if err := accumulator.Result(0, result); err != nil {
		l.failed = true
		return types.Null()
	}
	return result.Value(0)
}

func (l *lifter) aggregate(n *plan.Aggregate) lifted {
	if len(n.Keys) > 0 {
		return l.grouped(n)
	}
	groups, results := l.groups(n)
	out := l.localize(lifted{node: plan.OneRow()})
	domain := out.node.(*plan.Join).Right
	join := &plan.Join{
		Kind: plan.LeftJoin, Left: domain, Right: groups.node, Condition: out.locals.into(plan.AllOf(groups.terms...)),
	}
	outputs := n.Columns()
	out.node = &plan.Project{
		Input: join, Assignments: append(plan.PassOn(domain.Columns()),
			assign(outputs, mapEach(plan.AsExprs(outputs), results.into))...),
	}
	return out
}

func (l *lifter) window(n *plan.Window) lifted {
	out, keys := l.keyed(l.lift(n.Input), n)
	window := *plan.MapExprs(n, out.locals.into).(*plan.Window)
	if slices.ContainsFunc(n.Calls, func(call plan.WindowCall) bool {
		return slices.ContainsFunc([]plan.Expr{call.Frame.Start.Offset, call.Frame.End.Offset}, func(e plan.Expr) bool {
			return e != nil && l.outer.isReadBy(e)
		})
	}) {
		return l.fail(n)
	}
	window.Input, window.PartitionBy = out.node, append(plan.AsExprs(keys), window.PartitionBy...)
	out.node = &window
	return out
}

// limit numbers the rows of each outer row, and keeps those in range.
func (l *lifter) limit(n *plan.Limit) lifted {
	count, counts := rowCount(n.Count)
	offset, skips := rowCount(n.Offset)
	window := &plan.Window{Input: n.Input}
	if sort, ok := n.Input.(*plan.Sort); ok {
		window.Input, window.OrderBy = sort.Input, sort.Keys
	}
	// OFFSET 0 is written to keep the planner out, and LIMIT alone would need the order of its input.
	if !counts || (n.Offset != nil && !skips) || n.Ties != nil ||
		count > math.MaxInt64-offset || (window.OrderBy == nil && isSorted(n.Input)) {
		return l.fail(n)
	}
	number := l.statement.Source.New("row_number", types.Int8)
	window.Calls = []plan.WindowCall{{
		AggregateCall: plan.AggregateCall{Output: number, Function: l.registry.Functions("row_number")[0]},
		Frame:         plan.Frame{End: plan.FrameBound{Kind: plan.CurrentRow}},
	}}
	out := l.window(window)
	out.node = filtered(out.node, &plan.Compare{Op: types.LessOrEqual, Left: number, Right: int8Const(offset + count)})
	if offset > 0 {
		out.node = filtered(out.node, &plan.Compare{Op: types.Greater, Left: number, Right: int8Const(offset)})
	}
	return out
}
