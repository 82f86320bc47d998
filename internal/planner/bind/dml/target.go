package dml

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/secure"
)

var commandPrivileges = map[plan.Command]privilege.Set{
	plan.Insert: privilege.Insert, plan.Update: privilege.Update, plan.Delete: privilege.Delete,
}

// writePrivileges returns what a write needs, apart from reading. Replacing a row counts as updating or deleting it.
func writePrivileges(node *plan.Write) (needed privilege.Set) {
	for _, action := range node.Actions {
		needed |= commandPrivileges[action.Command]
	}
	if node.OnConflict != nil && node.OnConflict.Resolution != plan.SkipRow {
		needed |= privilege.Update
	}
	if node.Overwrite != nil {
		needed |= privilege.Delete
	}
	if needed == 0 {
		return privilege.Select
	}
	return needed
}

// writeTarget is the table or view that a statement writes to.
type writeTarget struct {
	name     *pg.RangeVar
	relation *catalog.Relation
	// table is where the rows are stored: the relation itself, or the table beneath a view. It is a view if that has
	// an INSTEAD OF trigger for the command.
	table *catalog.Relation
	// stored has, for each of the relation's columns, the table's column that it is, if it is one.
	stored []storedColumn
	use    *bind.Target
	// policies is nil unless row security applies to the table. guard then filters its scan, if it has one.
	policies *secure.Policies
	guard    *plan.Filter
}

type storedColumn struct {
	*catalog.Column
	// view and name are set in its place for a column that a view computes.
	view *catalog.Relation
	name string
}

func (t *writeTarget) alias() string {
	if t.name.Alias != nil {
		return t.name.Alias.Aliasname
	}
	return t.name.Relname
}

// writeTarget finds the relation that a command names.
func (b *binder) writeTarget(name *pg.RangeVar, command plan.Command) (*writeTarget, error) {
	if b.IsTransition(name) {
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			`relation "%s" cannot be the target of a modifying statement`, name.Relname)
	}
	relation, err := b.Relation(name)
	if err != nil {
		return nil, err
	}
	t := &writeTarget{name: name, relation: relation}
	if t.table, t.stored, err = b.storageOf(relation, command); err != nil {
		return nil, err
	}
	if t.use, err = b.Target(relation, t.table); err != nil {
		return nil, err
	}
	t.policies, err = b.Policies(t.use)
	return t, err
}

// storageOf finds where the columns of a relation are stored.
func (b *binder) storageOf(
	relation *catalog.Relation, command plan.Command,
) (*catalog.Relation, []storedColumn, error) {
	if system.Holds(relation.ID) {
		return nil, nil, system.Protected(relation)
	}
	switch relation.Kind {
	case catalog.View:
		if !relation.HasInsteadOf(command.Event()) {
			return b.storageOfView(relation, command)
		}
	case catalog.MaterializedView, catalog.SequenceRelation:
		return nil, nil, pgerr.New(pgerr.WrongObjectType, `cannot change %s "%s"`, relation.Kind, relation.Name)
	default:
	}
	stored := make([]storedColumn, len(relation.Columns))
	for i, column := range relation.Columns {
		stored[i].Column = column
	}
	return relation, stored, nil
}

// targetRow is one row of a write's target, under the names that the statement knows.
type targetRow struct {
	item *bind.Item
	// computed defines the item's columns from those of the stored row. It is empty for a table, whose item has those
	// themselves.
	computed []plan.Assignment
	// conditions keep a stored row in the views above it, innermost first.
	conditions []viewCondition
}

// targetRow names a row that has a column for each of the target's table's.
func (b *binder) targetRow(t *writeTarget, row []*plan.Column) (*targetRow, error) {
	named, columns := &targetRow{}, row
	if t.relation != t.table {
		shown, err := b.rowThrough(t.relation, t.table, row)
		if err != nil {
			return nil, err
		}
		columns, named.conditions = b.ColumnsFor(t.relation, t.alias()), shown.conditions
		for i, column := range columns {
			named.computed = append(named.computed, plan.Assignment{Column: column, Value: shown.values[i]})
		}
	}
	var err error
	named.item, err = b.TargetItem(t.use, t.relation, t.name, columns)
	return named, err
}

// over adds the item's columns to a node that has the stored row.
func (r *targetRow) over(node plan.Node) plan.Node { return build.Extended(node, r.computed) }

// scannedTarget is the rows that a statement may update or delete.
type scannedTarget struct {
	*writeTarget
	node plan.Node
	item *bind.Item
	// row has a column for each of the table's.
	row            []*plan.Column
	rowID, tableID *plan.Column
	// system are its system columns, unless the statement names a view.
	system []*plan.Column
}

func (b *binder) scanTarget(name *pg.RangeVar, command plan.Command) (*scannedTarget, error) {
	t, err := b.writeTarget(name, command)
	if err != nil {
		return nil, err
	}
	scanRows := b.scanTable
	if t.table.Kind == catalog.View {
		scanRows = b.scanView
	}
	scanned, err := scanRows(t)
	if err != nil {
		return nil, err
	}
	named, err := b.targetRow(t, scanned.row)
	if err != nil {
		return nil, err
	}
	if scan, isStored := scanned.node.(*plan.Scan); isStored && t.relation == t.table {
		scanned.system = b.SystemColumns(scan)
		named.item.SetSystem(scanned.system)
	}
	if err := b.SelectPartitions(scanned.node, t.relation, name); err != nil {
		return nil, err
	}
	scanned.node = scanned.guarded()
	for _, condition := range named.conditions {
		scanned.node = build.Barrier(condition.view, build.Filtered(scanned.node, condition.Condition))
	}
	scanned.node, scanned.item = named.over(scanned.node), named.item
	return scanned, nil
}

func (b *binder) scanTable(t *writeTarget) (*scannedTarget, error) {
	scan, err := b.Scan(t.table, t.alias())
	if err != nil {
		return nil, err
	}
	scanned := &scannedTarget{writeTarget: t, node: scan, row: slices.Clone(scan.Output)}
	scanned.rowID, scanned.tableID = b.AddRowIdentity(scan)
	return scanned, nil
}

// oldValue returns what a column of the table holds before the write.
func (t *scannedTarget) oldValue(column *catalog.Column) plan.Expr {
	return t.row[slices.Index(t.table.Columns, column)]
}

// finishWrite completes a write with its RETURNING, and then with all that depends on whether it reads its target.
func (b *binder) finishWrite(
	node *plan.Write, t *writeTarget, returning []*pg.Node, s *bind.Scope, old *bind.Item,
) (*bind.Query, error) {
	q, err := b.withOutput(node, t, returning, s, old)
	if err != nil {
		return nil, err
	}
	b.Need(t.use, writePrivileges(node))
	if t.use.IsRead() {
		b.Need(t.use, privilege.Select)
	}
	if c := node.OnConflict; c != nil && c.Resolution == plan.ReplaceRow {
		for position, stored := range t.stored {
			if slices.Contains(c.Columns, stored.Column) {
				t.use.Assign(privilege.Update, position)
			}
		}
	}
	return q, b.applyPolicies(node, t)
}

// assign lists a column as needing a privilege.
func (t *writeTarget) assign(needed privilege.Set, a assignee) {
	t.use.Assign(needed, slices.Index(t.relation.Columns, t.relation.Column(a.name)))
}

// withOutput gives a write its Output, its view checks and its RETURNING. In s, the item old,
// if any, is replaced by the written row. The other items' columns are kept from the input.
func (b *binder) withOutput(
	node *plan.Write, t *writeTarget, returning []*pg.Node, s *bind.Scope, old *bind.Item,
) (*bind.Query, error) {
	node.Table, node.Alias, node.Returns = t.table, t.alias(), len(returning) > 0
	if !node.Returns && t.relation == t.table {
		return bind.NoRows(node), nil
	}
	node.Output, node.Stored = b.ColumnsFor(t.table, node.Alias), t.table.Columns
	written, err := b.targetRow(t, node.Output)
	if err != nil {
		return nil, err
	}
	for _, condition := range written.conditions {
		if condition.isChecked && node.Command != plan.Delete {
			node.ViewChecks = append(node.ViewChecks, condition.ViewCheck)
		}
	}
	if !node.Returns {
		return bind.NoRows(node), nil
	}
	if t.relation.Kind != catalog.View {
		written.item.SetSystem(b.returnSystemColumns(node))
	}
	if s.Replace(old, written.item) {
		node.Kept = node.Input.Columns()
	}
	return b.Returning(returning, written.over(node), s)
}

// returnSystemColumns adds those that RETURNING may name to a write's Output, and returns them.
func (b *binder) returnSystemColumns(node *plan.Write) []*plan.Column {
	hidden := []*catalog.Column{catalog.TableOID, catalog.Xmin, catalog.Xmax}
	// A new row has no lasting ctid until the commit, and one that changes partitions is new.
	if node.RowEvents()&catalog.OnInsert == 0 && (node.Command == plan.Delete || node.Table.Partitioning == nil) {
		hidden = append(hidden, catalog.Ctid)
	}
	own := len(node.Output)
	for _, column := range hidden {
		node.Output = append(node.Output, b.Columns.New(column.Name, column.Type))
	}
	node.Stored = slices.Concat(node.Stored, hidden)
	return node.Output[own:]
}
