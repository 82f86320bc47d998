package write

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// targetFor returns the target of one of the tables that store the node's table's rows.
func (w *Writer) targetFor(leaf *catalog.Relation) (t *target, err error) {
	t = w.leaves[leaf.ID]
	if t == nil {
		if t, err = w.newTarget(leaf); err == nil {
			w.leaves[leaf.ID] = t
		}
	}
	return t, err
}

// actOnPartitions is act for a partitioned table: it hands each row to the partition where it lives or is to live.
func (t *target) actOnPartitions(index int, in *vector.Batch, chosen []int32, out *results) error {
	if action := t.node.Actions[index]; action.Command == plan.Insert {
		r := newRows(t.node.Table, chosen)
		r.set(t.assigned[index], t.values(action, in, chosen))
		if t.node.Table.IsHypertable() {
			var err error
			r, err = t.table.beforeInsert(r, t.because(catalog.OnInsert))
			if r == nil {
				return err
			}
		}
		return t.insertRouted(r, out)
	}
	ids, groups := groupRows(lists.Gather(t.input(in, t.node.TableID).Words, chosen))
	for i, id := range ids {
		leaf, err := t.targetFor(t.statement.storage.Catalog().RelationByID(types.OID(id)))
		if err != nil {
			return err
		}
		if err := leaf.act(index, in, lists.Gather(chosen, groups[i]), out); err != nil {
			return err
		}
	}
	return nil
}

// insertRouted stores new rows of the node's table in its partitions.
func (w *Writer) insertRouted(r *rows, out *results) error {
	var first fault
	if err := w.statement.checkPlace(w.node.Table, r, nil, &first); err != nil {
		return err
	}
	if first, err := w.statement.withFailingRow(first, r); first.err != nil {
		return cmp.Or(err, first.in(r))
	}
	return w.insertBeneath(w.node.Table, r, out)
}

func (w *Writer) insertBeneath(table *catalog.Relation, r *rows, out *results) error {
	if table.Partitioning == nil {
		leaf, err := w.targetFor(table)
		if err != nil {
			return err
		}
		placed := r.as(table)
		placed.isRouted = true
		return leaf.insert(placed, out)
	}
	homes, err := w.homes(table, r)
	if err != nil {
		return err
	}
	if table == w.node.Table && w.holdsBack(homes) {
		if w.backlog == nil {
			w.backlog = w.newBacklog(r)
		}
		return w.backlog.add(r, homes)
	}
	partitions, groups := groupRows(homes)
	for i, home := range partitions {
		if err := w.insertInto(table, home, r.only(groups[i]), out); err != nil {
			return err
		}
	}
	return nil
}

// insertInto stores rows that belong in one direct partition of a table.
func (w *Writer) insertInto(table, home *catalog.Relation, r *rows, out *results) error {
	if table == w.node.Table {
		if err := w.overwritePartition(home, r, 0); err != nil {
			return err
		}
	}
	return w.insertBeneath(home, r, out)
}

// homes returns the direct partition of a table for each row, and has AUTO make those that it may.
func (w *Writer) homes(table *catalog.Relation, r *rows) ([]*catalog.Relation, error) {
	// The lock keeps the table's partitions as they are, but for those that AUTO adds.
	if _, err := w.statement.open(table); err != nil {
		return nil, err
	}
	router, err := w.statement.routerOf(table)
	if err != nil {
		return nil, err
	}
	overwrite := w.node.Overwrite
	creates := table.Partitioning.Auto &&
		(overwrite == nil || (overwrite.Partitions == nil && w.statement.schema.CreatesWhenOverwriting()))
	for {
		homes, err := router.place(r, creates)
		if err != nil || !creates || overwrite != nil {
			return homes, err
		}
		if areHeld, err := router.hold(homes); areHeld || err != nil {
			return homes, err
		}
	}
}

// updateOrMove updates rows where they are. Those that it takes out of their partition
// are deleted and stored anew, if the statement is on a table above it.
func (t *target) updateOrMove(old *rows, assigned []int, values []*vector.Vector, out *results) error {
	set, proceeds, err := t.table.beforeUpdate(old, assignment{assigned, values}, t.because(catalog.OnUpdate))
	if !proceeds {
		return err
	}
	t.claimPassed(old, catalog.OnUpdate)
	assigned, values = set.positions, set.values
	if t.table.relation == t.node.Table {
		return t.assign(old, assigned, values, out)
	}
	updated := old.with(assigned, values)
	leaves, err := t.statement.misplaced(t.table.relation, updated, assigned)
	if err != nil {
		return err
	}
	if !slices.Contains(leaves, true) {
		return t.assign(old, assigned, values, out)
	}
	leaving := rowsWhere(len(leaves), func(row int) bool { return leaves[row] })
	gone, moved := old.only(leaving), updated.only(leaving)
	if _, err := moved.whole(); err != nil {
		return err
	}
	if proceeds, err := t.table.beforeDelete(gone, t.movingFor(catalog.OnDelete)); !proceeds {
		return err
	}
	if err := t.moveOut(gone, moved, assigned); err != nil {
		return err
	}
	if staying := rowsWhere(len(leaves), func(row int) bool { return !leaves[row] }); len(staying) > 0 {
		if err := t.assign(old.only(staying), assigned, pickEach(values, staying), out); err != nil {
			return err
		}
	}
	t.isMoving = true
	err = t.insertRouted(moved.as(t.node.Table), out)
	t.isMoving = false
	if err != nil || !t.table.isChunk {
		return err
	}
	return t.table.follow(gone, moved, nil, t.because(catalog.OnUpdate))
}

// moveOut deletes rows that an update takes to other partitions. That is an update to
// a foreign key that refers to the statement's table, and a delete to one that refers to this partition alone.
func (t *target) moveOut(old, moved *rows, assigned []int) error {
	schema := t.statement.storage.Catalog()
	for between := schema.Parent(t.table.relation); between.ID != t.node.Table.ID; between = schema.Parent(between) {
		if slices.ContainsFunc(t.table.constraints.Referrers, func(reference *plan.Reference) bool {
			return reference.Parent.ID == between.ID
		}) {
			return pgerr.New(pgerr.FeatureNotSupported,
				"cannot move tuple across partitions when a non-root ancestor of the source partition is directly referenced in a foreign key").
				WithDetail(`A foreign key points to ancestor "%s" but not the root ancestor "%s".`,
					between.Name, t.node.Table.Name).
				WithHint(`Consider defining the foreign key on table "%s".`, t.node.Table.Name)
		}
	}
	if _, err := t.table.generate(moved, assigned); err != nil {
		return err
	}
	if err := t.statement.storage.Delete(t.statement.ctx, t.table.relation, old.ids); err != nil {
		return err
	}
	checks, err := t.table.findChecks(func(reference *plan.Reference) (pendingCheck, error) {
		if reference.Parent.ID == t.table.relation.ID {
			return t.table.lostKeys(reference, old, nil, nil)
		}
		return t.table.lostKeys(reference, old, moved, nil)
	}, nil)
	if err != nil {
		return err
	}
	return t.table.follow(old, nil, checks, t.movingFor(catalog.OnDelete))
}
