package write

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	"qserver/internal/vector"
)

// target applies the actions of a node to one stored table. It finds the node's
// columns there by name, so the table may be any that has those of the node's own.
type target struct {
	*Writer
	table *table
	// assigned has the positions of each action's Columns, and output those of the node's Stored.
	assigned [][]int
	output   []int
	// listed has the positions of all the columns that the node's updates name.
	listed   []int
	resolver *resolver
	// snapshot is opened when a stored row is first needed.
	snapshot *storage.View
}

func (w *Writer) newTarget(relation *catalog.Relation) (t *target, err error) {
	t = &target{Writer: w}
	if t.table, err = w.statement.open(relation); err != nil {
		return nil, err
	}
	for _, action := range w.node.Actions {
		t.assigned = append(t.assigned, t.positionsOf(action.Columns))
		if action.Command == plan.Update && len(t.table.triggers) > 0 {
			t.listed = append(t.listed, t.positionsOf(action.Columns)...)
		}
	}
	if w.node.OnConflict != nil {
		t.listed = t.positionsOf(w.node.OnConflict.Columns)
	}
	t.output = t.positionsOf(w.node.Stored)
	if w.node.OnConflict != nil && relation.Partitioning == nil {
		t.resolver = t.newResolver()
	}
	return t, nil
}

func (t *target) positionsOf(columns []*catalog.Column) []int {
	own := t.table.relation.Columns
	positions := make([]int, len(columns))
	for i, column := range columns {
		if i < len(own) && own[i] == column {
			positions[i] = i
		} else {
			positions[i] = slices.IndexFunc(own, func(c *catalog.Column) bool { return c.Name == column.Name })
		}
	}
	return positions
}

// write acts on some rows of a batch, listed in ascending order.
func (t *target) write(in *vector.Batch, chosen []int32, out *results) error {
	if t.node.Choice == nil {
		return t.act(0, in, chosen, out)
	}
	choices := t.input(in, t.node.Choice)
	// In this order, a key that one row of a MERGE gives up is free for another.
	for _, command := range [...]plan.Command{plan.Delete, plan.Update, plan.Insert} {
		for i, action := range t.node.Actions {
			if action.Command != command {
				continue
			}
			taking := lists.Without(chosen, func(row int32) bool {
				return choices.IsNull(int(row)) || choices.Words[row] != int64(i)
			})
			if err := t.act(i, in, taking, out); err != nil {
				return err
			}
		}
	}
	return nil
}

// act applies the action with an index.
func (t *target) act(index int, in *vector.Batch, chosen []int32, out *results) error {
	if len(chosen) == 0 {
		return nil
	}
	if t.table.relation.Partitioning != nil {
		return t.actOnPartitions(index, in, chosen, out)
	}
	if t.table.relation.Kind == catalog.View {
		return t.instead(index, in, chosen, out)
	}
	action, assigned := t.node.Actions[index], t.assigned[index]
	if action.Command == plan.Insert {
		r := newRows(t.table.relation, chosen)
		r.set(assigned, t.values(action, in, chosen))
		return t.insert(r, out)
	}
	old, err := t.unwritten(in, chosen, action.Command.Event())
	if err != nil || old.count() == 0 {
		return err
	}
	needed := t.policies.toDelete
	if action.Command == plan.Update {
		needed = t.policies.toUpdate
	}
	if err := t.admit(old, needed); err != nil {
		return err
	}
	if action.Command == plan.Update {
		return t.updateOrMove(old, assigned, t.values(action, in, old.origins), out)
	}
	if deleted, err := t.delete(old); !deleted {
		return err
	}
	return t.report(old, false, out)
}

func (t *target) values(action plan.Action, in *vector.Batch, chosen []int32) []*vector.Vector {
	values := lists.Map(action.Values, func(column *plan.Column) *vector.Vector { return t.input(in, column) })
	if len(chosen) == in.Rows {
		return values
	}
	return pickEach(values, chosen)
}

// unwritten returns the stored rows that some rows of the input name, but for those that the statement has changed
// already.
func (t *target) unwritten(in *vector.Batch, chosen []int32, event catalog.TriggerEvent) (*rows, error) {
	relation, snapshot := t.table.relation, t.statement.storage
	if t.snapshot == nil {
		t.snapshot = snapshot.TableFor(relation)
	}
	r := storedRows(relation, t.snapshot, lists.Gather(t.input(in, t.node.RowID).Words, chosen), chosen)
	var first []int32
	if t.table.triggers.haveRowLevel(event, catalog.Before) {
		// A row that a trigger spares has not been written, so it is claimed only once they have let it pass.
		first = rowsWhere(r.count(), func(row int) bool { return !snapshot.IsClaimed(relation, r.ids[row]) })
	} else {
		first = snapshot.FirstWrites(relation, r.ids)
	}
	if len(first) < r.count() && t.node.Command == plan.Merge {
		return nil, pgerr.New(pgerr.CardinalityViolation, "MERGE command cannot affect row a second time").
			WithHint("Ensure that not more than one source row matches any one target row.")
	}
	if r = r.only(first); t.statement.watch == nil || r.count() == 0 {
		return r, nil
	}
	return r, t.lockUnchanged(r, event)
}

// lockTogether locks the many rows of an UPDATE or a DELETE that are then written one at a time.
// A lock is remembered until the transaction ends, and one of a whole batch takes far less memory than one for each
// row.
func (t *target) lockTogether(in *vector.Batch) error {
	const fewRows = 64
	if in.Rows <= fewRows || t.node.RowID == nil || t.node.Choice != nil || t.table.relation.Kind != catalog.Table {
		return nil
	}
	s, ids := t.statement, t.input(in, t.node.RowID).Words
	_, err := s.storage.LockRows(s.ctx, t.table.relation, ids, lockFor(t.node.Events()), lock.Wait)
	return err
}

func lockFor(event catalog.TriggerEvent) lock.RowMode {
	if event == catalog.OnDelete {
		return lock.ForUpdate
	}
	return lock.ForNoKeyUpdate
}

// lockUnchanged is for a statement within which others run. No trigger fires for a row until it is known to be
// the latest, so that a restart comes before the trigger's effects where it can.
func (t *target) lockUnchanged(r *rows, event catalog.TriggerEvent) error {
	s := t.statement
	if _, err := s.storage.LockRows(s.ctx, t.table.relation, r.ids, lockFor(event), lock.Wait); err != nil {
		return err
	}
	if t.node.Command == plan.Merge && !t.table.triggers.haveRowLevel(event, catalog.Before) {
		return t.table.requireUnchanged(s.watch, r, "updated or deleted")
	}
	return t.table.requireUnchangedYet(s.watch, r, event)
}

func (t *target) insert(r *rows, out *results) (err error) {
	why := t.because(catalog.OnInsert)
	// Those of a hypertable have fired already, and have had their say in which chunk the rows go to.
	if !t.table.isChunk {
		if r.count() > 1 && (t.table.hasVolatileCheck || t.table.triggers.haveRowLevel(why.event, catalog.Before)) {
			return t.statement.oneByOne(r, func(one *rows, _ []int32) error { return t.insert(one, out) })
		}
		if r, err = t.table.beforeInsert(r, why); r == nil {
			return err
		}
	}
	if _, err := t.table.generate(r, nil); err != nil {
		return err
	}
	if err := t.admitNew(r); err != nil {
		return err
	}
	if t.resolver != nil {
		return t.resolver.insert(r, out)
	}
	if err := t.table.checkAndInsert(r, nil, why); err != nil {
		return err
	}
	return t.report(r, true, out)
}

// update assigns to some columns of rows that stay in their table, unless a trigger spares them.
func (t *target) update(old *rows, assigned []int, values []*vector.Vector, out *results) error {
	set, proceeds, err := t.table.beforeUpdate(old, assignment{assigned, values}, t.because(catalog.OnUpdate))
	if !proceeds {
		return err
	}
	return t.assign(old, set.positions, set.values, out)
}

// assign is update once the BEFORE triggers have fired.
func (t *target) assign(old *rows, assigned []int, values []*vector.Vector, out *results) error {
	if err := t.admitUpdated(old, assigned, values); err != nil {
		return err
	}
	r, err := t.table.update(old, assigned, values, t.because(catalog.OnUpdate))
	if err != nil {
		return err
	}
	return t.report(r, true, out)
}

// delete reports false if a trigger has spared the rows.
func (t *target) delete(old *rows) (bool, error) {
	why := t.because(catalog.OnDelete)
	if proceeds, err := t.table.beforeDelete(old, why); !proceeds {
		return false, err
	}
	t.claimPassed(old, catalog.OnDelete)
	err := t.table.delete(old, why)
	return err == nil, err
}

// claimPassed claims the rows that unwritten has left to the BEFORE triggers of an event.
func (t *target) claimPassed(r *rows, event catalog.TriggerEvent) {
	if t.table.triggers.haveRowLevel(event, catalog.Before) {
		t.statement.storage.FirstWrites(t.table.relation, r.ids)
	}
}

// report counts rows that have been written or deleted, and adds them to the results.
func (t *target) report(r *rows, remain bool, out *results) error {
	t.written += int64(r.count())
	if !t.node.Returns && len(t.viewChecks) == 0 {
		return nil
	}
	values, err := t.shown(r, remain)
	if err != nil {
		return err
	}
	if t.node.Returns {
		out.add(values, r.origins)
	}
	if remain {
		return t.checkViews(values)
	}
	return nil
}
