package explain

import (
	"strconv"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// joinTypes names each kind of join, as it reads with the left input first and with the right input first.
var joinTypes = [...]struct{ forward, swapped string }{
	plan.InnerJoin:  {"Inner", "Inner"},
	plan.LeftJoin:   {"Left", "Right"},
	plan.RightJoin:  {"Right", "Left"},
	plan.FullJoin:   {"Full", "Full"},
	plan.SemiJoin:   {"Semi", "Right Semi"},
	plan.AntiJoin:   {"Anti", "Right Anti"},
	plan.MarkJoin:   {"Mark", "Right Mark"},
	plan.SingleJoin: {"Single", "Right Single"},
}

func (d *describer) join(n *plan.Join) *step {
	probe, build, joinType := n.Left, n.Right, joinTypes[n.Kind].forward
	if n.BuildLeft {
		probe, build, joinType = build, probe, joinTypes[n.Kind].swapped
	}
	keys, rest := n.SplitKeys(n.Condition)
	if n.Lateral {
		keys, rest = nil, plan.Conjuncts(n.Condition)
	}
	s := d.over("Nested Loop", probe, build)
	if len(keys) > 0 || hashesTest(n) {
		s.hash(build)
	}
	switch {
	case n.Kind != plan.InnerJoin:
		s.title += " " + joinType + " Join"
	case len(keys) > 0:
		s.title += " Join"
	}
	s.attributes, s.takesFilter = []field{textField("Join Type", joinType)}, true
	if len(keys) > 0 {
		s.detail("Hash Cond", d.printer.Expr(hashCondition(keys, n.BuildLeft)))
	}
	if len(rest) > 0 {
		s.detail("Join Filter", d.printer.Expr(plan.AllOf(rest...)))
	}
	if n.Kind == plan.MarkJoin {
		d.marks++
		d.define(n.Mark, "(Mark "+strconv.Itoa(d.marks)+")")
		s.detail("Mark "+strconv.Itoa(d.marks), d.printer.Expr(n.Test))
	}
	return s
}

// hashesTest reports whether a mark join can hash on its test, as that of IN.
func hashesTest(n *plan.Join) bool {
	keys, _ := n.SplitKeys(n.Test)
	return !n.Lateral && len(keys) > 0 && keys[0].Op == types.Equal
}

// hash turns a nested loop into a hash join.
func (s *step) hash(build plan.Node) {
	held := s.children[1]
	held.relationship = "Outer"
	s.kind, s.title = "Hash Join", "Hash"
	s.children[1] = &step{kind: "Hash", title: "Hash", relationship: "Inner", node: build, children: []*step{held}}
}

// hashCondition puts the streamed side of each key first.
func hashCondition(keys []*plan.Compare, swapped bool) plan.Expr {
	terms := make([]plan.Expr, len(keys))
	for i, key := range keys {
		if terms[i] = key; swapped {
			terms[i] = &plan.Compare{Op: key.Op, Left: key.Right, Right: key.Left}
		}
	}
	return plan.AllOf(terms...)
}
