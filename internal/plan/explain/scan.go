package explain

import (
	"cmp"
	"slices"
	"strconv"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/plan/prune"
)

// scan describes the scan of a table under its filter, which may be nil.
func (d *describer) scan(n *plan.Scan, filter *plan.Filter) (s *step) {
	var condition plan.Expr
	if filter != nil {
		condition = filter.Condition
	}
	alias := d.nameTable(cmp.Or(n.Alias, n.Table.Name), n.Output)
	d.nameExpressions(n)
	if n.Table.Partitioning == nil {
		s = d.storedScan(n, n.Table, alias, condition)
	} else {
		s = d.partitions(n, alias, condition)
	}
	s.takesFilter = filter == nil && n.Table.Partitioning == nil
	d.noteBlocks(s, n)
	return s
}

// nameExpressions labels the hidden columns that store the expressions of indexes with those.
func (d *describer) nameExpressions(n *plan.Scan) {
	if n.Expressions == nil {
		return
	}
	for _, stored := range n.Expressions.Stored {
		if i := slices.Index(n.Stored, stored.ID); i >= 0 {
			d.define(n.Output[i], stored.Text)
		}
	}
}

// partitions lists the partitions that a scan reads.
// What ANALYZE measures is the whole scan, so with several partitions it stands on the Append alone.
func (d *describer) partitions(n *plan.Scan, alias string, condition plan.Expr) *step {
	pruner := prune.Pruner{Catalog: d.Catalog, Scan: n, Value: d.Value, Context: d.Context}
	leaves := pruner.Leaves(condition)
	switch len(leaves) {
	case 0:
		s := d.over("Result")
		s.detail("One-Time Filter", "false")
		return s
	case 1:
		return d.storedScan(n, leaves[0], alias, condition)
	}
	s := d.over("Append")
	if n.IsOrdered() {
		runs := pruner.Runs(leaves, condition)
		if leaves = slices.Concat(runs...); len(runs) > 1 {
			s = d.over("Merge Append")
			s.list("Sort Key", d.printer.SortKeys(plan.PropertiesOf(n).Order))
		}
	}
	for _, leaf := range leaves {
		member := d.storedScan(n, leaf, d.nameTable(alias, nil), condition)
		scan := &plan.Scan{Table: leaf, Output: n.Output, Stored: n.Table.Counterparts(n.Stored, leaf)}
		if member.node = scan; condition != nil {
			member.node = &plan.Filter{Input: scan, Condition: condition}
		}
		member.relationship, member.unmeasured = "Member", true
		s.children = append(s.children, member)
	}
	return s
}

// storedScan describes how a scan reads its table, or a partition of that.
func (d *describer) storedScan(n *plan.Scan, table *catalog.Relation, alias string, condition plan.Expr) *step {
	s := d.over("Seq Scan")
	if n.Path != nil {
		s = d.indexScan(n.Path, table)
	}
	d.on(s, table, alias)
	if !d.Verbose {
		d.bare = n.Output
	}
	if served, rest := n.IndexTerms(plan.Conjuncts(condition)); len(served) > 0 {
		s.detail("Index Cond", d.printer.Expr(plan.AllOf(served...)))
		if condition = nil; len(rest) > 0 {
			condition = plan.AllOf(rest...)
		}
	}
	if condition != nil {
		s.detail("Filter", d.printer.Expr(condition))
	}
	if d.bare = nil; n.IsOrdered() && n.Path.Order.Limit > 0 {
		s.details = append(s.details, numberField("Rows per Series", strconv.FormatInt(n.Path.Order.Limit, 10)))
	}
	return s
}

// indexScan names a path. As in PostgreSQL, it is backward if it goes against the direction that was declared.
func (d *describer) indexScan(path *plan.AccessPath, table *catalog.Relation) *step {
	s, index, direction := d.over("Index Scan"), path.Index, "Forward"
	if index.Table != table.ID {
		own := d.Catalog.Indexes(table.ID)
		isPart := func(x *catalog.Index) bool { return d.Catalog.IsPartOf(x.ID, index.ID) }
		if i := slices.IndexFunc(own, isPart); i >= 0 {
			index = own[i]
		}
	}
	if order := path.Order; order != nil {
		if order.Limit > 0 {
			s.title = "Index Skip Scan"
		}
		if order.Series < len(index.Terms) && order.Descending != index.Terms[order.Series].Descending {
			s.title, direction = s.title+" Backward", "Backward"
		}
	}
	s.title += " using " + parser.QuoteIdentifier(index.Name)
	s.attributes = []field{textField("Scan Direction", direction), textField("Index Name", index.Name)}
	return s
}
