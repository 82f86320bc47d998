package bind

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/gapfill"
	"qserver/internal/types"
)

// fillGapsAndComputeWindows adds the missing buckets to a block's groups, and puts the windows above them.
// The rows come out by series and bucket.
func (b *Binder) fillGapsAndComputeWindows(k *block, gaps *gapfill.Gaps, groups plan.Node) (plan.Node, error) {
	filled, err := b.gapFill(k).AddMissingBuckets(gaps, groups)
	if err != nil {
		return nil, err
	}
	for _, use := range k.scope.aggregates {
		if use.Function.Intrinsic == function.Count {
			zero := &plan.Const{Value: types.IntValue(0), DataType: use.Output.Type()}
			count := plan.Substitute(use.Output, filled.Moved)
			filled.Moved[use.Output] = &plan.Coalesce{Args: []plan.Expr{count, zero}, DataType: zero.DataType}
		}
	}
	// With one grouping set, GROUPING is 0 in every row.
	for _, use := range k.scope.groupings {
		filled.Moved[use.output] = build.IntConst(0)
	}
	for _, t := range k.targets {
		t.Expr = plan.Substitute(t.Expr, filled.Moved)
	}
	for _, e := range k.scope.windows.inputs() {
		*e = plan.Substitute(*e, filled.Moved)
	}
	node := b.computeWindows(k, filled.Node)
	if node != plan.Node(gaps.Node) {
		node = build.Sorted(node, build.Ascending(append(slices.Clip(filled.Series), filled.Bucket)...))
	}
	k.order = givenOrder
	if fill := b.statement.Fill(k.stmt); fill != nil && fill.Method != parser.FillConstant && len(fill.Groups) == 0 {
		k.keepSeries(filled.Series)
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

func (b *Binder) gapFill(k *block) gapfill.Binder {
	return gapfill.Binder{
		Resolver: b.resolver(), Select: gapFilledSelect{b, k.scope},
		Keys: k.grouping.keys, Sets: len(k.grouping.sets), Where: k.where,
	}
}

// gapFilledSelect implements gapfill.Select.
type gapFilledSelect struct {
	b *Binder
	s *scope
}

func (g gapFilledSelect) ReadsRow(e plan.Expr) bool { return g.b.readsLevel(e, g.s) }
func (g gapFilledSelect) SpellOutMergedKeys(e plan.Expr) plan.Expr {
	return g.b.spellOutMergedKeys(e, g.s)
}
func (g gapFilledSelect) NewSharedID() plan.SharedID { return g.b.newSharedID() }
