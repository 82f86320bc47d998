package explain

import (
	"cmp"

	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/plan/prune"
)

// partitions lists the partitions that a scan reads under its filter, which may be nil.
// What ANALYZE measures is the whole scan, so with several partitions it stands on the Append alone.
func (d *describer) partitions(n *plan.Scan, filter *plan.Filter) *step {
	var condition plan.Expr
	if filter != nil {
		condition = filter.Condition
	}
	pruner := prune.Pruner{Catalog: d.Catalog, Scan: n, Value: d.Value}
	leaves := pruner.Leaves(condition)
	alias := d.nameTable(cmp.Or(n.Alias, n.Table.Name), n.Output)
	switch len(leaves) {
	case 0:
		s := d.over("Result")
		s.detail("One-Time Filter", "false")
		return s
	case 1:
		return d.partition(n, leaves[0], alias, condition)
	}
	s := d.over("Append")
	for _, leaf := range leaves {
		member := d.partition(n, leaf, d.nameTable(alias, nil), condition)
		member.relationship, member.unmeasured = "Member", true
		s.children = append(s.children, member)
	}
	return s
}

func (d *describer) partition(n *plan.Scan, leaf *catalog.Relation, alias string, condition plan.Expr) *step {
	scan := &plan.Scan{Table: leaf, Output: n.Output}
	for _, id := range n.Stored {
		scan.Stored = append(scan.Stored, n.Table.Counterpart(id, leaf))
	}
	s := d.over("Seq Scan")
	d.on(s, leaf, alias)
	if s.node = scan; condition != nil {
		if s.node = (&plan.Filter{Input: scan, Condition: condition}); !d.Verbose {
			d.bare = n.Output
		}
		s.detail("Filter", d.printer.Expr(condition))
		d.bare = nil
	}
	return s
}
