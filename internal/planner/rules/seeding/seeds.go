// Package seeding makes the plans that find the sources of a SEEDED fill without grouping all history:
//
//	SEEDS(r)   =>   (r WHERE within the bounds) UNION ALL (each series' rows from its edge up to the range)
//
// A series' edge is the far end of a bucket, and the buckets from there to the range have every value that is needed.
// Edges are found by searching indexes (search.go), or else by scans (scan.go). The rule decides which.
package seeding

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Planner makes the plan that stands for one node, which must have a Search.
type Planner struct {
	Node        *plan.Seeds
	Columns     *plan.ColumnSource
	Registry    *function.Registry
	NewSharedID func() plan.SharedID
}

// Reader rewrites an expression over the node's input so that it reads some other plan's rows. It makes a copy.
type Reader = func(plan.Expr) plan.Expr

// united returns the rows within the bounds, and then those that sources gives for each side of the range.
func (p Planner) united(within []plan.Arm, sources func(side) plan.Arm) plan.Node {
	all := &plan.Append{Output: p.Node.Columns(), Arms: within}
	for i, limit := range []plan.Expr{p.Node.Start, p.Node.End} {
		if limit != nil {
			arm := sources(side{Planner: p, limit: limit, backward: i == 0})
			all.Arms = append(all.Arms, plan.Clone(arm, p.Columns))
		}
	}
	return all
}

func (p Planner) copyOf(e plan.Expr) plan.Expr { return plan.CloneExpr(e, p.Columns) }

// readerOf returns the Reader that puts some columns in the place of others.
func (p Planner) readerOf(from, to []*plan.Column) Reader {
	moved := make(map[*plan.Column]plan.Expr, len(from))
	for i, column := range from {
		moved[column] = to[i]
	}
	return func(e plan.Expr) plan.Expr { return p.copyOf(plan.Substitute(e, moved)) }
}

func (p Planner) newColumn(like *plan.Column) *plan.Column {
	column := p.Columns.New(like.Name, like.DataType)
	column.Table = like.Table
	return column
}

// ScanOf returns a scan of shared rows that have columns like some others.
func (p Planner) ScanOf(id plan.SharedID, name string, like []*plan.Column) *plan.SharedScan {
	output := lists.Map(like, p.newColumn)
	return &plan.SharedScan{ID: id, Name: name, Output: output, Positions: lists.Indexes(len(output))}
}

// armOf returns the node's columns of some rows.
func (p Planner) armOf(rows plan.Node, onRows Reader) plan.Arm {
	return p.projected(rows, lists.Map(plan.AsExprs(p.Node.Columns()), onRows))
}

func (p Planner) projected(rows plan.Node, values []plan.Expr) plan.Arm {
	project := &plan.Project{Input: rows, Assignments: lists.Map(values, p.assign)}
	return plan.Arm{Input: project, From: project.Columns()}
}

func (p Planner) assign(value plan.Expr) plan.Assignment {
	return plan.Assignment{Column: p.Columns.New("", value.Type()), Value: value}
}

// judged groups some rows as the query does. For each value of some columns that they have, it gives that and then
// whether its groups have every value that is needed.
func (p Planner) judged(rows plan.Node, onRows Reader, by []*plan.Column) *plan.Project {
	search := p.Node.Search
	groups := &plan.Aggregate{Input: rows, Keys: search.Keys, Calls: search.Calls}
	groups = plan.MapExprs(groups, onRows).(*plan.Aggregate)
	judged := &plan.Aggregate{Keys: plan.PassOn(by)}
	judged.Input = &plan.Aggregate{Input: rows, Keys: slices.Concat(judged.Keys, groups.Keys), Calls: groups.Calls}
	var met []plan.Expr
	for _, need := range search.Needs {
		call := p.callOf("bool_or", need)
		judged.Calls, met = append(judged.Calls, call), append(met, coalesced(call.Output, plan.BoolConst(false)))
	}
	return &plan.Project{Input: judged, Assignments: append(slices.Clip(judged.Keys), p.assign(plan.AllOf(met...)))}
}

// callOf calls an aggregate whose result is of its argument's type: the overload for that type, or else the only one.
func (p Planner) callOf(name string, arg plan.Expr) plan.AggregateCall {
	overloads, t := p.Registry.Functions(name), arg.Type()
	exact := slices.IndexFunc(overloads, func(f *function.Function) bool { return f.Args[0].Is(t.Base()) })
	return plan.AggregateCall{Output: p.Columns.New("", t), Function: overloads[max(exact, 0)], Args: []plan.Expr{arg}}
}

// side is one side of the range.
type side struct {
	Planner
	// limit is the range's own first or last time.
	limit    plan.Expr
	backward bool
}

// Bound keeps the rows for which "time Op Value" holds.
type Bound struct {
	Op    types.CompareOp
	Value plan.Expr
}

// Test returns the bound as a term over some rows.
func (p Planner) Test(bound Bound, onRows Reader) plan.Expr {
	return &plan.Compare{Op: bound.Op, Left: p.timeOf(onRows), Right: p.copyOf(bound.Value)}
}

func (p Planner) timeOf(onRows Reader) plan.Expr { return plan.Bare(onRows(p.Node.Args[1])) }

// beyond keeps the times that are farther from the range than some time, and upTo keeps the rest.
func (s side) beyond(time plan.Expr) Bound {
	if s.backward {
		return Bound{types.Less, time}
	}
	return Bound{types.Greater, time}
}

func (s side) upTo(time plan.Expr) Bound { return Bound{s.beyond(time).Op.Negated(), time} }

// end returns the farthest time on this side.
func (s side) end() plan.Expr {
	end, greatest := axis.Ends(s.limit.Type())
	if !s.backward {
		end = greatest
	}
	return &plan.Const{Value: types.IntValue(end), DataType: s.limit.Type()}
}

// nearestOf aggregates some times to the one that is nearest to the range.
func (s side) nearestOf(time plan.Expr) plan.AggregateCall {
	if s.backward {
		return s.callOf("max", time)
	}
	return s.callOf("min", time)
}

// farEnd returns the end of a time's bucket that is farther from the range.
func (s side) farEnd(time plan.Expr) plan.Expr {
	f, args := s.Node.Function, lists.Map(s.Node.Args, s.copyOf)
	if args[1] = time; !s.backward {
		f = axis.BucketEnd(f)
	}
	return &plan.Call{Function: f, Args: args, DataType: s.limit.Type()}
}

func coalesced(value, otherwise plan.Expr) plan.Expr {
	return &plan.Coalesce{Args: []plan.Expr{value, otherwise}, DataType: value.Type()}
}

func filtered(n plan.Node, terms ...plan.Expr) plan.Node {
	if len(terms) == 0 {
		return n
	}
	return &plan.Filter{Input: n, Condition: plan.AllOf(terms...)}
}

func extended(n plan.Node, assignments ...plan.Assignment) plan.Node {
	return &plan.Project{Input: n, Assignments: append(plan.PassOn(n.Columns()), assignments...)}
}

// SameSeries returns the terms that pair each of some keys with a column of the series that is being searched.
func SameSeries(keys []plan.Expr, series []*plan.Column) (terms []plan.Expr) {
	for i, key := range keys {
		terms = append(terms, &plan.Compare{Op: types.NotDistinct, Left: key, Right: series[i]})
	}
	return terms
}
