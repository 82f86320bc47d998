package bind

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// filledGroups is a block's groups with the missing buckets added.
type filledGroups struct {
	node plan.Node
	// series and then bucket order the rows.
	series []*plan.Column
	bucket *plan.Column
	// moved has the new value of each of the groups' columns that has one.
	moved map[*plan.Column]plan.Expr
}

// fillGapsAndComputeWindows adds the missing buckets to a block's groups, and puts the windows above them.
// The rows come out by series and bucket.
func (b *Binder) fillGapsAndComputeWindows(k *block, gaps *gapFilling, groups plan.Node) (plan.Node, error) {
	filled, err := b.addMissingBuckets(gaps, groups)
	if err != nil {
		return nil, err
	}
	for _, use := range k.scope.aggregates {
		if use.Function.Intrinsic == function.Count {
			zero := &plan.Const{Value: types.IntValue(0), DataType: use.Output.Type()}
			count := plan.Substitute(use.Output, filled.moved)
			filled.moved[use.Output] = &plan.Coalesce{Args: []plan.Expr{count, zero}, DataType: zero.DataType}
		}
	}
	// With one grouping set, GROUPING is 0 in every row.
	for _, use := range k.scope.groupings {
		filled.moved[use.output] = build.IntConst(0)
	}
	for _, t := range k.targets {
		t.Expr = plan.Substitute(t.Expr, filled.moved)
	}
	for _, e := range k.scope.windows.inputs() {
		*e = plan.Substitute(*e, filled.moved)
	}
	node := b.computeWindows(k, filled.node)
	if node != plan.Node(gaps.node) {
		node = build.Sorted(node, build.Ascending(append(slices.Clip(filled.series), filled.bucket)...))
	}
	k.order = givenOrder
	if fill := b.statement.Fill(k.stmt); fill != nil && fill.Method != parser.FillConstant && len(fill.Groups) == 0 {
		k.keepSeries(filled.series)
	}
	return node, nil
}

// keepSeries sets k.series, with a hidden target for each key that is not selected.
func (k *block) keepSeries(keys []*plan.Column) {
	for _, key := range keys {
		i := slices.IndexFunc(k.targets, func(t *target) bool { return t.Expr == plan.Expr(key) })
		if i < 0 {
			i, k.targets = len(k.targets), append(k.targets, &target{operand: coerce.Unlocated(key)})
		}
		k.series = append(k.series, k.targets[i])
	}
}

func (b *Binder) addMissingBuckets(gaps *gapFilling, groups plan.Node) (*filledGroups, error) {
	if len(gaps.derived) > 0 {
		return b.joinToGrid(gaps, groups)
	}
	node := gaps.node
	node.Keys, node.Input = gaps.series, build.Sorted(groups,
		build.Ascending(append(slices.Clip(gaps.series), node.Bucket)...))
	return &filledGroups{node: node, series: node.Keys, bucket: node.Bucket, moved: map[*plan.Column]plan.Expr{}}, nil
}

// joinToGrid adds the missing values of keys that are computed from the bucket. Those need not follow the
// buckets' order, and several buckets may give one value, which then stands where the first of them does:
//
//	(SELECT f(bucket) AS key, min(bucket) FROM all buckets GROUP BY 1)
//	CROSS JOIN (SELECT DISTINCT series FROM groups) LEFT JOIN groups USING (key, series)
func (b *Binder) joinToGrid(gaps *gapFilling, groups plan.Node) (*filledGroups, error) {
	bucket := gaps.node.Bucket
	gaps.node.Input = &plan.Values{Output: []*plan.Column{bucket}}
	least, err := b.resolver().CallBuiltin("min", tree.Nowhere, coerce.Unlocated(bucket))
	if err != nil {
		return nil, err
	}
	filled := &filledGroups{bucket: b.columns.New("", bucket.Type()), moved: map[*plan.Column]plan.Expr{}}
	first := plan.AggregateCall{Output: filled.bucket, Function: least.Function, Args: least.Args}
	values := &plan.Aggregate{Input: gaps.node, Calls: []plan.AggregateCall{first}}

	columns := groups.Columns()
	with := &plan.With{ID: b.newSharedID(), Name: "groups", Definition: plan.Arm{Input: groups, From: columns}}
	found := b.builder().ScanAgain(with)
	for i, column := range columns {
		filled.moved[column] = found.Output[i]
	}
	var matches []plan.Expr
	addKey := func(to *plan.Aggregate, key *plan.Column, value plan.Expr) {
		column := b.columns.New("", key.Type())
		to.Keys = append(to.Keys, plan.Assignment{Column: column, Value: value})
		matches = append(matches, &plan.Compare{Op: types.NotDistinct, Left: column, Right: filled.moved[key]})
		filled.moved[key] = column
	}
	for _, key := range gaps.derived {
		addKey(values, key.Column, key.Value)
	}
	var grid plan.Node = values
	if len(gaps.series) > 0 {
		present := b.builder().ScanAgain(with)
		series := &plan.Aggregate{Input: present}
		for _, key := range gaps.series {
			addKey(series, key, present.Output[slices.Index(columns, key)])
		}
		grid, filled.series = &plan.Join{Left: series, Right: values, Condition: plan.BoolConst(true)}, series.Columns()
	}
	with.Input = &plan.Join{Kind: plan.LeftJoin, Left: grid, Right: found, Condition: plan.AllOf(matches...)}
	filled.node = with
	return filled, nil
}
