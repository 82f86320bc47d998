package gapfill

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// seeded is a query with a SEEDED fill. Its rows outside the range are grouped, filled and computed along with
// the others, and are cut away at the end:
//
//	Seeds -> GROUP BY -> HAVING -> GapFill -> windows -> select list -> Fill -> the range's buckets -> known series
//
// So the answer does not depend on how few of them Seeds lets through, as long as the sources are among them.
type seeded struct {
	node *plan.Seeds
	// start and end are the first and last time in the range's buckets.
	start, end plan.Expr
	// source is the key that has a group's bucket if that is outside the range. Only derived keys need it.
	source *plan.Column

	// groups is nil if the sources cannot be told from the groups one by one.
	groups *plan.Aggregate
	having plan.Expr
	// values has each target as it is computed from groups.
	values []plan.Expr
	// readsOtherRows says that they have a window or a filler.
	readsOtherRows bool
}

// Unseedable returns the error for SEEDED in a query that fills no gaps.
func Unseedable(clause *parser.Fill) error {
	return pgerr.New(pgerr.SyntaxError, "SEEDED needs a gap-filling GROUP BY key").
		WithHint("Write SELECT date_bin_gapfill('1 hour', ts), avg(x) FROM t WHERE ts >= ... AND ts < ... "+
			"GROUP BY 1 FILL METHOD %s SEEDED.", clause.Method).At(clause.Location)
}

// Seed returns the rows of FROM that a SEEDED query groups. addKey groups them by one more of their columns.
func (b Binder) Seed(
	gaps *Gaps, from plan.Node, method parser.FillMethod, addKey func(*plan.Column) *plan.Column,
) (_ plan.Node, err error) {
	call, s := b.clone(gaps.call).(*plan.Call), &seeded{}
	if s.start, err = b.edge(gaps, call.Function, "greatest", gaps.node.Lower); err != nil {
		return nil, err
	}
	if s.end, err = b.edge(gaps, axis.BucketEnd(call.Function), "least", gaps.node.Upper); err != nil {
		return nil, err
	}
	within := slices.Clip(gaps.bounding)
	if plan.Contains(plan.AllOf(within...), func(e plan.Expr) bool { return withoutTimeCast(e) != e }) {
		// No index or partition is found by a column that is cast, as a timestamp is to be compared with now().
		within = append(plan.Conjuncts(b.isInRange(s, call.Args[1])), within...)
	}
	start, finish := ownRange(call)
	if start != nil {
		within = append(within, b.compare(call.Args[1], types.GreaterOrEqual, start))
	}
	if finish != nil {
		within = append(within, b.compare(call.Args[1], types.Less, finish))
	}
	if len(gaps.others) > 0 {
		from = build.Filtered(from, plan.AllOf(gaps.others...))
	}
	s.node = &plan.Seeds{Input: from, Within: plan.AllOf(within...), Function: call.Function, Args: call.Args}
	for _, key := range gaps.series {
		s.node.Series = append(s.node.Series, b.clone(key.Value))
	}
	if method != parser.FillNext {
		s.node.Start = b.clone(s.start)
	}
	if method != parser.FillPrevious {
		s.node.End = b.clone(s.end)
	}
	if gaps.seeded = s; len(gaps.derived) == 0 {
		gaps.node.Outside = plan.NearestBuckets
		return s.node, nil
	}
	outside := &plan.Not{Arg: b.isInRange(s, call.Args[1])}
	rows, source := b.Computed(s.node, []plan.Expr{build.OnlyIf(outside, b.clone(call))})
	s.source = addKey(source[0])
	return rows, nil
}

// edge is callAt for the tightest of some bounds.
func (b Binder) edge(gaps *Gaps, f *function.Function, tightest string, bounds []plan.Expr) (plan.Expr, error) {
	if len(bounds) == 1 {
		return gaps.callAt(f, bounds[0]), nil
	}
	time, err := b.CallBuiltin(tightest, tree.Nowhere, lists.Map(bounds, coerce.Unlocated)...)
	return gaps.callAt(f, time), err
}

// callAt calls a function with the arguments of the gap-filling call, but for the time.
func (g *Gaps) callAt(f *function.Function, time plan.Expr) plan.Expr {
	call := &plan.Call{Function: f, Args: slices.Clone(g.node.Args), DataType: g.call.DataType}
	call.Args[1] = time
	return call
}

func (b Binder) compare(left plan.Expr, op types.CompareOp, right plan.Expr) plan.Expr {
	return &plan.Compare{Op: op, Left: b.clone(left), Right: b.clone(right)}
}

func (b Binder) isInRange(s *seeded, time plan.Expr) plan.Expr {
	return plan.AllOf(b.compare(time, types.GreaterOrEqual, s.start), b.compare(time, types.LessOrEqual, s.end))
}

// noteSources keeps what a SEEDED query computes from its groups, before that is rewritten to read the filled rows.
func (b Binder) noteSources(gaps *Gaps, groups plan.Node, block Block) error {
	s := gaps.seeded
	if s == nil {
		return nil
	}
	s.values = lists.Map(block.Targets, func(e *plan.Expr) plan.Expr { return *e })
	if s.readsOtherRows = block.HasWindows || slices.ContainsFunc(s.values, HasFiller); s.readsOtherRows {
		// These may look either way, whichever way the method does.
		s.node.Start, s.node.End = b.clone(s.start), b.clone(s.end)
	}
	switch {
	case block.HasWindows && len(gaps.derived) > 0:
		return pgerr.New(pgerr.FeatureNotSupported,
			"SEEDED with a window function needs %s as a key by itself", gaps.call.Function.Name).
			WithHint("Group by the call itself, and convert it in the select list.").At(gaps.at)
	case block.HasWindows:
		gaps.node.Outside = plan.AllBuckets
		return nil
	}
	if having, ok := groups.(*plan.Filter); ok {
		s.having, groups = having.Condition, having.Input
	}
	if !slices.ContainsFunc(b.Keys, func(key coerce.Operand) bool { return build.ReturnsSet(key.Expr) }) {
		s.groups, _ = groups.(*plan.Aggregate)
	}
	return nil
}

// addSourcesToGrid keeps the groups outside the range out of joinToGrid's join, and appends them to its rows.
func (b Binder) addSourcesToGrid(gaps *Gaps, with *plan.With, filled *Filled) {
	join, source := with.Input.(*plan.Join), gaps.seeded.source
	join.Right = build.Filtered(join.Right, &plan.IsNull{Arg: filled.moved[source]})
	columns, outside := with.Definition.From, b.ScanAgain(with)
	position := slices.Index(columns, source)
	inside := lists.Map(columns, func(column *plan.Column) *plan.Column { return filled.moved[column].(*plan.Column) })
	inside[position] = filled.Bucket
	all := &plan.Append{Output: b.ScanAgain(with).Output, Arms: []plan.Arm{
		{Input: join, From: inside},
		{Input: build.Filtered(outside, isNotNull(outside.Output[position])), From: outside.Output},
	}}
	for i, column := range columns {
		filled.moved[column] = all.Output[i]
	}
	filled.Series = lists.Map(gaps.series, func(key plan.Assignment) *plan.Column {
		return all.Output[slices.Index(columns, key.Column)]
	})
	with.Input, filled.Bucket = all, all.Output[position]
}

// Projected is the rows of a SEEDED query once its select list has been computed.
type Projected struct {
	// Targets has the column of each of Block.Targets, and the rest those that hold what Filled has.
	Targets, Series []*plan.Column
	Bucket, Known   *plan.Column
}

// Cut returns the rows of a SEEDED fill that are shown: those of the range, in the series that have a row
// there or a source for one.
func (b Binder) Cut(gaps *Gaps, fill *plan.Fill, rows Projected) (plan.Node, error) {
	// No row that is shown lacks a bucket.
	fill.Fills = lists.Without(fill.Fills, func(filled plan.FilledColumn) bool { return filled.Input == rows.Bucket })
	gaps.seeded.node.Search = b.search(gaps.seeded, fill, rows)
	if fill.Bound != nil && fill.Time == rows.Bucket && !gaps.seeded.readsOtherRows {
		b.keepWithinReach(gaps, fill.Bound)
	}
	shown := build.Filtered(fill, b.isInRange(gaps.seeded, rows.Bucket))
	if len(rows.Series) == 0 {
		return shown, nil
	}
	known := []plan.Expr{rows.Known}
	for _, filled := range fill.Fills {
		known = append(known, wasFilled(filled.Input, filled.Output))
	}
	anyRow, err := b.CallBuiltin("bool_or", tree.Nowhere, coerce.Unlocated(plan.AnyOf(known...)))
	if err != nil {
		return nil, err
	}
	isKnown := plan.AggregateCall{Output: b.Columns.New("", types.Bool), Function: anyRow.Function, Args: anyRow.Args}
	window := &plan.Window{
		Input: shown, PartitionBy: plan.AsExprs(rows.Series),
		Calls: []plan.WindowCall{{AggregateCall: isKnown, Frame: plan.Frame{Unit: plan.FrameRows}}},
	}
	order := build.Ascending(append(slices.Clip(rows.Series), rows.Bucket)...)
	if byGroups, ok := fill.Input.(*plan.Sort); ok {
		order = slices.Concat(byGroups.Keys, order)
	}
	return build.Sorted(build.Filtered(window, isKnown.Output), order), nil
}

// keepWithinReach drops the rows of the buckets that are too far from the range for a TIME_BOUND.
func (b Binder) keepWithinReach(gaps *Gaps, bound plan.Expr) {
	s, binning := gaps.seeded, gaps.call.Function
	edge := func(f *function.Function, from plan.Expr, direction int64) plan.Expr {
		reach := &plan.Call{Function: axis.Reach(direction), Args: []plan.Expr{from, bound}, DataType: from.Type()}
		return gaps.callAt(f, reach)
	}
	s.node.Input = build.Filtered(s.node.Input, plan.AllOf(
		b.compare(s.node.Args[1], types.GreaterOrEqual, edge(binning, s.start, -1)),
		b.compare(s.node.Args[1], types.LessOrEqual, edge(axis.BucketEnd(binning), s.end, +1))))
}

// search returns nil unless the sources of each series are among its nearest buckets that have a value.
func (b Binder) search(s *seeded, fill *plan.Fill, rows Projected) *plan.SeedSearch {
	if s.groups == nil || !fillsByBucket(fill, rows) || slices.ContainsFunc(s.values, build.ReturnsSet) {
		return nil
	}
	needs, ok := s.needs(fill, rows)
	if !ok {
		return nil
	}
	groups := &plan.Aggregate{Input: plan.OneRow(), Calls: s.groups.Calls}
	for _, key := range s.groups.Keys {
		if key.Column == s.source {
			key.Value = &plan.Call{Function: s.node.Function, Args: s.node.Args, DataType: key.Column.Type()}
		}
		groups.Keys = append(groups.Keys, key)
	}
	judged, _ := b.Computed(groups, needs)
	if plan.IsVolatile(judged) {
		return nil
	}
	copied := plan.Clone(plan.Arm{Input: judged}, b.Columns).Input.(*plan.Project)
	groups = copied.Input.(*plan.Aggregate)
	search := &plan.SeedSearch{Keys: groups.Keys, Calls: groups.Calls}
	for _, need := range copied.Assignments[len(groups.Columns()):] {
		search.Needs = append(search.Needs, need.Value)
	}
	return search
}

// fillsByBucket reports whether a Fill reads whole series, or unions of them, in the order of their buckets.
func fillsByBucket(fill *plan.Fill, rows Projected) bool {
	byGroups, ok := fill.Input.(*plan.Sort)
	if !ok {
		return true
	}
	last := len(byGroups.Keys) - 1
	return byGroups.Keys[last].Value == plan.Expr(rows.Bucket) &&
		!slices.ContainsFunc(fill.Groups, func(group *plan.Column) bool { return !slices.Contains(rows.Series, group) })
}

// needs returns a test for each value that is filled, which is true of a group that can be its source.
func (s *seeded) needs(fill *plan.Fill, rows Projected) (needs []plan.Expr, ok bool) {
	valueOf := func(column *plan.Column) plan.Expr { return s.values[slices.Index(rows.Targets, column)] }
	usable := plan.Conjuncts(s.having)
	if fill.Time != nil {
		if HasFiller(valueOf(fill.Time)) {
			return nil, false
		}
		usable = append(usable, isNotNull(valueOf(fill.Time)))
	}
	for i, value := range s.values {
		isFilled := slices.ContainsFunc(fill.Fills, func(f plan.FilledColumn) bool {
			return f.Input == rows.Targets[i]
		})
		if isFiller(value) {
			// A filler has a value wherever its argument has.
			value, isFilled = plan.Args(value)[0], true
		}
		switch {
		case HasFiller(value):
			return nil, false
		case isFilled && !s.isSameInSeries(value):
			needs = append(needs, plan.AllOf(append(slices.Clip(usable), isNotNull(value))...))
		}
	}
	return needs, true
}

// isSameInSeries reports whether a value reads no column of the groups but the keys of a series.
func (s *seeded) isSameInSeries(value plan.Expr) bool {
	varying := s.groups.Columns()
	for _, key := range s.groups.Keys {
		if key.Column != s.source && !plan.Contains(key.Value, isGapFillCall) {
			varying = lists.Without(varying, func(column *plan.Column) bool { return column == key.Column })
		}
	}
	return plan.VolatilityOf(value) != function.Volatile &&
		!slices.ContainsFunc(plan.FreeColumns(value), func(c *plan.Column) bool { return slices.Contains(varying, c) })
}
