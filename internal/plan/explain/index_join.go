package explain

import (
	"cmp"
	"strconv"

	"qserver/internal/plan"
)

// indexJoin shows the join as PostgreSQL shows a nested loop over an index scan, which has a loop for each probe.
func (d *describer) indexJoin(n *plan.IndexJoin) *step {
	s, joinType := d.over("Nested Loop", n.Outer), joinTypes[n.Kind].forward
	if n.Kind != plan.InnerJoin {
		s.title += " " + joinType + " Join"
	}
	s.attributes, s.takesFilter = []field{textField("Join Type", joinType)}, true
	s.children = append(s.children, d.probe(n))
	if n.Condition != nil {
		s.detail("Join Filter", d.printer.Expr(n.Condition))
	}
	if n.Mark != nil {
		d.marks++
		d.define(n.Mark, "(Mark "+strconv.Itoa(d.marks)+")")
		s.detail("Mark "+strconv.Itoa(d.marks), "true")
	}
	return s
}

func (d *describer) probe(n *plan.IndexJoin) *step {
	path := *n.Inner.Path
	if n.Nearest != nil && n.Nearest.Indexed > 0 {
		path.Order = &plan.IndexOrder{Series: len(n.Keys), Descending: n.Nearest.Order[0].Descending}
	}
	s := d.indexScan(&path, n.Inner.Table)
	d.on(s, n.Inner.Table, d.nameTable(cmp.Or(n.Inner.Alias, n.Inner.Table.Name), n.Inner.Output))
	s.node, s.probeOf, s.relationship = n.Inner, n, "Inner"
	d.noteBlocks(s, n.Inner)

	if !d.Verbose {
		d.bare = n.Inner.Output
	}
	keys, bounds, rest := n.Search()
	var searched []plan.Expr
	for _, term := range append(keys, bounds...) {
		searched = append(searched, term)
	}
	if len(searched) > 0 {
		s.detail("Index Cond", d.printer.Expr(plan.AllOf(searched...)))
	}
	if len(rest) > 0 {
		s.detail("Filter", d.printer.Expr(plan.AllOf(rest...)))
	}
	if n.Nearest != nil {
		s.list("Order By", d.printer.SortKeys(n.Nearest.Order))
		s.detail("Rows per Probe", d.rowsPerProbe(n.Nearest))
	}
	d.bare = nil
	return s
}

func (d *describer) rowsPerProbe(n *plan.Nearest) string {
	count := func(e plan.Expr) string {
		if constant, ok := e.(*plan.Const); ok {
			return strconv.FormatInt(constant.Value.Word, 10)
		}
		return d.printer.Expr(e)
	}
	text := count(n.Count)
	if n.Offset != nil {
		text += " after " + count(n.Offset)
	}
	if n.Ties {
		text += " with ties"
	}
	return text
}
