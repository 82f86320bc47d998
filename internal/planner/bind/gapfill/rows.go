package gapfill

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Block is the part of a query that is computed from its groups.
type Block struct {
	// Targets are the select list and what other clauses add to it. WindowInputs are what the windows evaluate.
	// Both are rewritten to read the filled rows.
	Targets, WindowInputs []*plan.Expr
	// Aggregates are the query's calls, and Groupings the results of its calls of GROUPING.
	Aggregates []plan.AggregateCall
	Groupings  []*plan.Column
	// HasWindows says that AddWindows, which computes the windows, has something to do.
	HasWindows bool
	AddWindows func(plan.Node) plan.Node
}

// Filled is a block's groups with the missing buckets added.
type Filled struct {
	Node plan.Node
	// Series and then Bucket order the rows.
	Series []*plan.Column
	Bucket *plan.Column
	// Known is set for a SEEDED query. It is true of a row that is a group's, or in which a function filled a NULL.
	Known plan.Expr

	// moved has the new value of each of the groups' columns that has one.
	moved map[*plan.Column]plan.Expr
	// present is true of a group's row, and NULL in one that was added.
	present plan.Expr
	// isSorted says that Node is in order.
	isSorted bool
}

// Fill adds a row to groups for each bucket of each series that has none, and then computes
// the block's windows and its calls of locf, nocb and interpolate. The rows come out by series and bucket.
func (b Binder) Fill(gaps *Gaps, groups plan.Node, block Block) (*Filled, error) {
	if err := b.noteSources(gaps, groups, block); err != nil {
		return nil, err
	}
	present := b.Columns.New("present", types.Bool)
	groups = build.Extended(groups, []plan.Assignment{{Column: present, Value: plan.BoolConst(true)}})
	filled, err := b.addMissingBuckets(gaps, groups)
	if err != nil {
		return nil, err
	}
	filled.present = plan.Substitute(present, filled.moved)
	if gaps.seeded != nil {
		filled.Known = filled.present
	}
	for _, call := range block.Aggregates {
		if call.Function.Intrinsic == function.Count && !gaps.call.Function.Grid.NullCounts {
			zero := &plan.Const{Value: types.IntValue(0), DataType: call.Output.Type()}
			count := plan.Substitute(call.Output, filled.moved)
			filled.moved[call.Output] = &plan.Coalesce{Args: []plan.Expr{count, zero}, DataType: zero.DataType}
		}
	}
	// With one grouping set, GROUPING is 0 in every row.
	for _, grouping := range block.Groupings {
		filled.moved[grouping] = build.IntConst(0)
	}
	for _, e := range slices.Concat(block.Targets, block.WindowInputs) {
		*e = plan.Substitute(*e, filled.moved)
	}
	if err := b.computeFillers(filled, block.WindowInputs); err != nil {
		return nil, err
	}
	if block.HasWindows {
		filled.Node, filled.isSorted = block.AddWindows(filled.Node), false
	}
	filled.sort()
	return filled, b.computeFillers(filled, block.Targets)
}

func (f *Filled) order() []plan.SortKey {
	return build.Ascending(append(slices.Clip(f.Series), f.Bucket)...)
}

func (f *Filled) sort() {
	if !f.isSorted {
		f.Node, f.isSorted = build.Sorted(f.Node, f.order()), true
	}
}

func (b Binder) addMissingBuckets(gaps *Gaps, groups plan.Node) (*Filled, error) {
	if len(gaps.derived) > 0 {
		return b.joinToGrid(gaps, groups)
	}
	node := gaps.node
	node.Keys = plan.Assigned(gaps.series)
	filled := &Filled{
		Node: node, Series: node.Keys, Bucket: node.Bucket, moved: map[*plan.Column]plan.Expr{}, isSorted: true,
	}
	node.Input = build.Sorted(groups, filled.order())
	return filled, nil
}

// joinToGrid adds the missing values of keys that are computed from the bucket. Those need not follow the
// buckets' order, and several buckets may give one value, which then stands where the first of them does:
//
//	(SELECT f(bucket) AS key, min(bucket) FROM all buckets GROUP BY 1)
//	CROSS JOIN (SELECT DISTINCT series FROM groups) LEFT JOIN groups USING (key, series)
func (b Binder) joinToGrid(gaps *Gaps, groups plan.Node) (*Filled, error) {
	bucket := gaps.node.Bucket
	gaps.node.Input = &plan.Values{Output: []*plan.Column{bucket}}
	least, err := b.CallBuiltin("min", tree.Nowhere, coerce.Unlocated(bucket))
	if err != nil {
		return nil, err
	}
	filled := &Filled{Bucket: b.Columns.New("", bucket.Type()), moved: map[*plan.Column]plan.Expr{}}
	first := plan.AggregateCall{Output: filled.Bucket, Function: least.Function, Args: least.Args}
	values := &plan.Aggregate{Input: gaps.node, Calls: []plan.AggregateCall{first}}

	columns := groups.Columns()
	with := &plan.With{ID: b.Select.NewSharedID(), Name: "groups", Definition: plan.Arm{Input: groups, From: columns}}
	found := b.ScanAgain(with)
	for i, column := range columns {
		filled.moved[column] = found.Output[i]
	}
	var matches []plan.Expr
	addKey := func(to *plan.Aggregate, key *plan.Column, value plan.Expr) {
		column := b.Columns.New("", key.Type())
		to.Keys = append(to.Keys, plan.Assignment{Column: column, Value: value})
		matches = append(matches, &plan.Compare{Op: types.NotDistinct, Left: column, Right: filled.moved[key]})
		filled.moved[key] = column
	}
	for _, key := range gaps.derived {
		addKey(values, key.Column, key.Value)
	}
	var grid plan.Node = values
	if len(gaps.series) > 0 {
		present := b.ScanAgain(with)
		series := &plan.Aggregate{Input: present}
		for _, key := range plan.Assigned(gaps.series) {
			addKey(series, key, present.Output[slices.Index(columns, key)])
		}
		grid, filled.Series = &plan.Join{Left: series, Right: values, Condition: plan.BoolConst(true)}, series.Columns()
	}
	with.Input = &plan.Join{Kind: plan.LeftJoin, Left: grid, Right: found, Condition: plan.AllOf(matches...)}
	if gaps.seeded != nil {
		b.addSourcesToGrid(gaps, with, filled)
	}
	filled.Node = with
	return filled, nil
}
