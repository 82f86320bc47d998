package seeding

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/lists"
	"qserver/internal/plan"
)

// Part is some of the rows of the node's input: all of a table, or one arm of a roll-up. Each row is in one part.
// All parts have the same keys, and the rows that agree on those are just the rows of one series.
type Part interface {
	// Where returns the rows that pass some terms over the node's input.
	Where(terms []plan.Expr) (plan.Node, Reader)
	// Series returns a row of keys for each series, and maybe for some that have no rows. With no keys it is one row.
	Series() plan.Node
	// Probe joins each row of outer, which begins with the keys, to the rows of its series within some bounds.
	// Given a direction of time, it may leave out all but the first of them.
	Probe(outer plan.Node, first *function.Direction, bounds []Bound) (plan.Node, Reader)
}

// Search finds the edges by a recursion. Each round finds a series' nearest row beyond a point, groups the rows from
// that row's bucket up to the range, and ends the series' search if those groups have every value that is needed.
// The point is four times as far away in each round, so a search reads a small multiple of the rows that it must.
//
// A bucket may have rows in several parts, so each round searches them all. A part that is alone must be indexed.
func (p Planner) Search(parts []Part) plan.Node {
	within := lists.Map(parts, func(part Part) plan.Arm { return p.armOf(part.Where(plan.Conjuncts(p.Node.Within))) })
	return p.united(within, func(s side) plan.Arm { return search{s, parts}.sources() })
}

// search is the search of one side.
type search struct {
	side
	parts []Part
}

// progress is how far the search of a series has come. Its rows have been read up to edge, the far end of a bucket.
// nearest is the time of the first row that was found, and done says that no farther bucket is needed.
type progress struct {
	keys                []*plan.Column
	nearest, edge, done *plan.Column
}

func progressOf(columns []*plan.Column) progress {
	keys := len(columns) - 3
	return progress{columns[:keys], columns[keys], columns[keys+1], columns[keys+2]}
}

// sources returns the rows that may be in a source.
func (s search) sources() plan.Arm {
	rounds := s.rounds()
	state := progressOf(rounds.Output)
	found := s.callOf("any_value", state.edge)
	found.Filter = state.done
	edges := &plan.Aggregate{Input: rounds, Keys: plan.PassOn(state.keys), Calls: []plan.AggregateCall{found}}
	// A search that ran out of rows needs them all.
	return s.armOf(s.probe(edges, nil, s.beyond(s.limit), s.upTo(coalesced(found.Output, s.end()))))
}

func (s search) rounds() *plan.Recursive {
	start := extended(s.series(),
		s.assign(plan.NullConst(s.limit.Type())), s.assign(s.copyOf(s.limit)), s.assign(plan.BoolConst(false)))
	rounds := &plan.Recursive{
		ID: s.NewSharedID(), Output: lists.Map(start.Columns(), s.newColumn),
		Start: plan.Arm{Input: start, From: start.Columns()},
	}
	rounds.Step = s.round(s.ScanOf(rounds.ID, "seeds", rounds.Output))
	return rounds
}

// round takes each search that is not done to its next edge. One that finds no more rows drops out.
func (s search) round(last *plan.SharedScan) plan.Arm {
	state := progressOf(last.Output)
	point := &plan.Call{Function: axis.Farther, Args: []plan.Expr{state.nearest, state.edge}, DataType: s.limit.Type()}
	found, time := s.nearest(filtered(last, &plan.Not{Arg: state.done}), s.beyond(coalesced(point, state.edge)))
	nearest, edge := s.assign(coalesced(state.nearest, time)), s.assign(s.farEnd(time))
	reached := &plan.Project{Input: found, Assignments: append(plan.PassOn(state.keys), nearest, edge)}

	rows, onRows := s.probe(reached, nil, s.beyond(s.limit), s.upTo(edge.Column))
	next := s.judged(rows, onRows, reached.Columns())
	return plan.Arm{Input: next, From: next.Columns()}
}

// series is Part.Series of all the parts.
func (s search) series() plan.Node {
	first := s.parts[0].Series()
	if len(s.parts) == 1 || len(first.Columns()) == 0 {
		return first
	}
	all := &plan.Append{Output: lists.Map(first.Columns(), s.newColumn)}
	for _, listed := range slices.Concat([]plan.Node{first}, lists.Map(s.parts[1:], Part.Series)) {
		all.Arms = append(all.Arms, plan.Arm{Input: listed, From: listed.Columns()})
	}
	return &plan.Aggregate{Input: all, Keys: plan.PassOn(all.Output)}
}

// nearest returns each row of outer whose series has a row within a bound, and the time of the nearest such row.
func (s search) nearest(outer plan.Node, bound Bound) (_ plan.Node, time plan.Expr) {
	rows, onRows := s.probe(outer, &function.Direction{Descending: s.backward, NullsFirst: s.backward}, bound)
	if time = s.timeOf(onRows); len(s.parts) == 1 {
		return rows, time
	}
	calls := []plan.AggregateCall{s.nearestOf(time)}
	return &plan.Aggregate{Input: rows, Keys: plan.PassOn(outer.Columns()), Calls: calls}, calls[0].Output
}

// probe is Part.Probe of all the parts. They share the outer rows, which are computed once.
func (s search) probe(outer plan.Node, first *function.Direction, bounds ...Bound) (plan.Node, Reader) {
	if len(s.parts) == 1 {
		return s.parts[0].Probe(outer, first, bounds)
	}
	passed, found := outer.Columns(), lists.Map(s.Node.Columns(), s.newColumn)
	all := &plan.Append{Output: slices.Concat(passed, found)}
	with := &plan.With{
		ID: s.NewSharedID(), Name: "searches", Input: all,
		Definition: plan.Clone(plan.Arm{Input: outer, From: passed}, s.Columns),
	}
	for _, part := range s.parts {
		scan := s.ScanOf(with.ID, with.Name, passed)
		onScan := s.readerOf(passed, scan.Output)
		rows, onRows := part.Probe(scan, first, lists.Map(bounds, func(b Bound) Bound {
			return Bound{b.Op, onScan(b.Value)}
		}))
		values := lists.Map(plan.AsExprs(s.Node.Columns()), onRows)
		all.Arms = append(all.Arms, s.projected(rows, slices.Concat(plan.AsExprs(scan.Output), values)))
	}
	return with, s.readerOf(s.Node.Columns(), found)
}

// Held is a Part that has no index. Its rows are computed once, by a With above the search, and each round joins them.
type Held struct {
	Planner
	// Rows scans the With. Keys and Terms read its columns, and so does an expression of the node that OnRows is given.
	Rows        *plan.SharedScan
	Keys, Terms []plan.Expr
	OnRows      Reader
}

func (h Held) Where(terms []plan.Expr) (plan.Node, Reader) {
	scan := h.ScanOf(h.Rows.ID, h.Rows.Name, h.Rows.Output)
	onScan := h.readerOf(h.Rows.Output, scan.Output)
	onRows := func(e plan.Expr) plan.Expr { return onScan(h.OnRows(e)) }
	return filtered(scan, lists.Map(slices.Concat(terms, h.Terms), onRows)...), onRows
}

func (h Held) Series() plan.Node {
	if len(h.Keys) == 0 {
		return plan.OneRow()
	}
	rows, onRows := h.Where(nil)
	return &plan.Aggregate{Input: rows, Keys: lists.Map(lists.Map(h.Keys, onRows), h.assign)}
}

func (h Held) Probe(outer plan.Node, _ *function.Direction, bounds []Bound) (plan.Node, Reader) {
	rows, onRows := h.Where(nil)
	terms := SameSeries(lists.Map(h.Keys, onRows), outer.Columns())
	for _, bound := range bounds {
		terms = append(terms, h.Test(bound, onRows))
	}
	return &plan.Join{Kind: plan.InnerJoin, Left: rows, Right: outer, Condition: plan.AllOf(terms...)}, onRows
}
