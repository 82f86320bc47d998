package bind

import (
	"slices"

	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/gapfill"
)

// gapFilling is what a block's FILL needs to know of its gaps. It is empty if there are none.
type gapFilling struct {
	gaps *gapfill.Gaps
	// series hold the other keys. bucket and known are set for a SEEDED fill.
	series        []*target
	bucket, known *target
}

// fillerUse is a call of locf, nocb or interpolate.
type fillerUse struct {
	name string
	at   int32
}

// filler checks that a call of locf, nocb or interpolate stands where a level's groups are read.
func (b *Binder) filler(call *plan.Call, at int32, s *scope) (plan.Expr, error) {
	if !s.clause.aggregates || s.clause == inHaving || s.inAggregate {
		return nil, gapfill.Misplaced(call.Function.Name, at)
	}
	s.filler = &fillerUse{call.Function.Name, at}
	return gapfill.CheckFiller(b.coercer(), call, at)
}

// fillGapsAndComputeWindows adds the missing buckets, if any, to a block's groups, and puts the windows above them.
func (b *Binder) fillGapsAndComputeWindows(k *block, gaps *gapfill.Gaps, groups plan.Node) (plan.Node, error) {
	clause := b.statement.Fill(k.stmt)
	keyHasFiller := slices.ContainsFunc(k.grouping.keys, func(key operand) bool { return gapfill.HasFiller(key.Expr) })
	switch use := k.scope.filler; {
	case use != nil && (gaps == nil || keyHasFiller):
		return nil, gapfill.Misplaced(use.name, use.at)
	case gaps == nil && clause != nil && clause.Seeded:
		return nil, gapfill.Unseedable(clause)
	case gaps == nil:
		return b.computeWindows(k, groups), nil
	}
	calls, _ := k.aggregateCalls()
	filled, err := b.gapFill(k).Fill(gaps, groups, gapfill.Block{
		Targets:      lists.Map(k.targets, func(t *target) *plan.Expr { return &t.Expr }),
		WindowInputs: k.scope.windows.inputs(), HasWindows: len(k.scope.windows.nodes) > 0,
		AddWindows: func(rows plan.Node) plan.Node { return b.computeWindows(k, rows) },
		Aggregates: calls,
		Groupings:  lists.Map(k.scope.groupings, func(use groupingUse) *plan.Column { return use.output }),
	})
	if err != nil {
		return nil, err
	}
	k.order, k.filling.gaps = givenOrder, gaps
	if clause != nil && clause.Method != parser.FillConstant && (len(clause.Groups) == 0 || clause.Seeded) {
		k.filling.series = lists.Map(plan.AsExprs(filled.Series), k.targetOf)
	}
	if clause != nil && clause.Seeded {
		k.filling.bucket, k.filling.known = k.targetOf(filled.Bucket), k.targetOf(filled.Known)
	}
	return filled.Node, nil
}

// targetOf returns the target that has a value, and adds a hidden one if it is not selected.
func (k *block) targetOf(value plan.Expr) *target {
	i := slices.IndexFunc(k.targets, func(t *target) bool { return t.Expr == value })
	if i < 0 {
		i, k.targets = len(k.targets), append(k.targets, &target{operand: coerce.Unlocated(value)})
	}
	return k.targets[i]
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
