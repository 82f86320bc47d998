package gapfill

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Filled is a block's groups with the missing buckets added.
type Filled struct {
	Node plan.Node
	// Series and then Bucket order the rows.
	Series []*plan.Column
	Bucket *plan.Column
	// Moved has the new value of each of the groups' columns that has one.
	Moved map[*plan.Column]plan.Expr
}

// AddMissingBuckets adds a row to groups for each bucket of each series that has none.
func (b Binder) AddMissingBuckets(gaps *Gaps, groups plan.Node) (*Filled, error) {
	if len(gaps.derived) > 0 {
		return b.joinToGrid(gaps, groups)
	}
	node := gaps.Node
	node.Keys, node.Input = gaps.series, build.Sorted(groups,
		build.Ascending(append(slices.Clip(gaps.series), node.Bucket)...))
	return &Filled{Node: node, Series: node.Keys, Bucket: node.Bucket, Moved: map[*plan.Column]plan.Expr{}}, nil
}

// joinToGrid adds the missing values of keys that are computed from the bucket. Those need not follow the
// buckets' order, and several buckets may give one value, which then stands where the first of them does:
//
//	(SELECT f(bucket) AS key, min(bucket) FROM all buckets GROUP BY 1)
//	CROSS JOIN (SELECT DISTINCT series FROM groups) LEFT JOIN groups USING (key, series)
func (b Binder) joinToGrid(gaps *Gaps, groups plan.Node) (*Filled, error) {
	bucket := gaps.Node.Bucket
	gaps.Node.Input = &plan.Values{Output: []*plan.Column{bucket}}
	least, err := b.CallBuiltin("min", tree.Nowhere, coerce.Unlocated(bucket))
	if err != nil {
		return nil, err
	}
	filled := &Filled{Bucket: b.Columns.New("", bucket.Type()), Moved: map[*plan.Column]plan.Expr{}}
	first := plan.AggregateCall{Output: filled.Bucket, Function: least.Function, Args: least.Args}
	values := &plan.Aggregate{Input: gaps.Node, Calls: []plan.AggregateCall{first}}

	columns := groups.Columns()
	with := &plan.With{ID: b.Select.NewSharedID(), Name: "groups", Definition: plan.Arm{Input: groups, From: columns}}
	found := b.ScanAgain(with)
	for i, column := range columns {
		filled.Moved[column] = found.Output[i]
	}
	var matches []plan.Expr
	addKey := func(to *plan.Aggregate, key *plan.Column, value plan.Expr) {
		column := b.Columns.New("", key.Type())
		to.Keys = append(to.Keys, plan.Assignment{Column: column, Value: value})
		matches = append(matches, &plan.Compare{Op: types.NotDistinct, Left: column, Right: filled.Moved[key]})
		filled.Moved[key] = column
	}
	for _, key := range gaps.derived {
		addKey(values, key.Column, key.Value)
	}
	var grid plan.Node = values
	if len(gaps.series) > 0 {
		present := b.ScanAgain(with)
		series := &plan.Aggregate{Input: present}
		for _, key := range gaps.series {
			addKey(series, key, present.Output[slices.Index(columns, key)])
		}
		grid, filled.Series = &plan.Join{Left: series, Right: values, Condition: plan.BoolConst(true)}, series.Columns()
	}
	with.Input = &plan.Join{Kind: plan.LeftJoin, Left: grid, Right: found, Condition: plan.AllOf(matches...)}
	filled.Node = with
	return filled, nil
}
