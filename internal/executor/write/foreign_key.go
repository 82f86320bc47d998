package write

import (
	"cmp"
	"errors"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	stored "qserver/internal/storage/table"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// pendingCheck is the check of one foreign key, or its referential action, that some written rows need at the end
// of the statement. It holds key values and not rows, so it stays right whatever becomes of the rows meanwhile.
type pendingCheck struct {
	*plan.Reference
	// keys are the child's values that have not found a parent, if orphaned, and otherwise the parent's old ones.
	keys     *vector.Batch
	orphaned bool
	// successors are the parent's new values, or nil for a delete.
	successors *vector.Batch
	// places has where each key's row stood among those that were written together.
	places []int32
}

// followReferences is follow for a write whose foreign-key checks have yet to be found.
func (t *table) followReferences(old, written *rows, changed change, why cause) error {
	checks, err := t.findChecks(
		func(reference *plan.Reference) (pendingCheck, error) {
			return t.lostKeys(reference, old, written, changed)
		},
		func(reference *plan.Reference) (pendingCheck, error) {
			return t.orphans(reference, old, written, changed)
		})
	if err != nil {
		return err
	}
	return t.follow(old, written, checks, why)
}

// findChecks returns the checks that the table needs as a parent, and as a child unless asChild is nil.
func (t *table) findChecks(
	asParent, asChild func(*plan.Reference) (pendingCheck, error),
) (checks []pendingCheck, err error) {
	note := func(references []*plan.Reference, find func(*plan.Reference) (pendingCheck, error)) error {
		for _, reference := range references {
			if t.schema.IsReplica() || !t.relation.Enforces(reference.Key.ID) {
				continue
			}
			c, err := find(reference)
			if err != nil {
				return err
			}
			if len(c.places) > 0 {
				checks = append(checks, c)
			}
		}
		return nil
	}
	if err = note(t.constraints.Referrers, asParent); err == nil && asChild != nil {
		err = note(t.constraints.References, asChild)
	}
	return checks, err
}

func (c pendingCheck) size() int {
	if c.successors != nil {
		return c.keys.Size() + c.successors.Size()
	}
	return c.keys.Size()
}

// lostKeys finds the values of a referenced key that a write takes away.
func (t *table) lostKeys(reference *plan.Reference, old, written *rows, changed change) (pendingCheck, error) {
	c := pendingCheck{Reference: reference}
	positions := positionsOf(t.relation, reference.Parent.Counterparts(reference.Key.Referenced, t.relation))
	if old == nil || !changed.touches(positions...) {
		return c, nil
	}
	before, err := old.at(positions)
	if err != nil {
		return c, err
	}
	var after *vector.Batch
	if written != nil {
		if after, err = written.at(positions); err != nil {
			return c, err
		}
	}
	// A cascade passes on even a change to an equal value, as from 1.0 to 1.00.
	c.places = rowsWhere(before.Rows, func(row int) bool {
		return countNulls(before, row) == 0 && (after == nil || !isIdentical(before, after, row))
	})
	c.keys = copyOf(before, c.places)
	if after != nil {
		c.successors = copyOf(after, c.places)
	}
	return c, nil
}

// orphans locks the parents of written rows, and finds the rows that have none yet.
func (t *table) orphans(reference *plan.Reference, old, written *rows, changed change) (pendingCheck, error) {
	c, positions := pendingCheck{Reference: reference, orphaned: true}, positionsOf(t.relation, reference.Key.Columns)
	if written == nil || !changed.touches(positions...) {
		return c, nil
	}
	keys, err := written.at(positions)
	if err != nil {
		return c, err
	}
	var before *vector.Batch
	if old != nil {
		if before, err = old.at(positions); err != nil {
			return c, err
		}
	}
	referring := rowsWhere(keys.Rows, func(row int) bool {
		nulls := countNulls(keys, row)
		return (nulls == 0 || (reference.Key.MatchFull && nulls < len(positions))) &&
			(before == nil || !isIdentical(before, keys, row))
	})
	probes := &vector.Batch{Columns: pickEach(keys.Columns, referring), Rows: len(referring)}
	missing, err := t.withoutParent(reference, probes, reference.AsParent, reference.ChildKey)
	c.places = lists.Gather(referring, missing)
	c.keys = copyOf(keys, c.places)
	return c, err
}

func countNulls(keys *vector.Batch, row int) (nulls int) {
	for _, column := range keys.Columns {
		nulls += vector.Bit(column.IsNull(row))
	}
	return nulls
}

func isIdentical(a, b *vector.Batch, row int) bool {
	for i, column := range a.Columns {
		if !areSame(column.Value(row), b.Columns[i].Value(row)) {
			return false
		}
	}
	return true
}

func areSame(a, b types.Value) bool { return a.Null == b.Null && (a.Null || a == b) }

// withoutParent locks the parent's rows that have some keys, and lists the keys that none has.
// The keys stand for columns, and asParent converts them.
func (s *Statement) withoutParent(
	reference *plan.Reference, keys *vector.Batch, asParent []plan.Expr, columns []*plan.Column,
) ([]int32, error) {
	if keys.Rows == 0 {
		return nil, nil
	}
	values, err := s.eval.NewProjection(asParent, columns).Eval(keys)
	if err != nil {
		return nil, err
	}
	found := make([]bool, keys.Rows)
	for _, leaf := range s.leavesHolding(reference, values) {
		matches, err := s.lockMatches(leaf,
			reference.Parent.Counterparts(reference.Key.Referenced, leaf), values, lock.ForKeyShare)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			found[match.Probe] = true
		}
	}
	return rowsWhere(keys.Rows, func(row int) bool { return !found[row] }), nil
}

// leavesHolding returns the stored tables in which the parent would have some values of a referenced key.
// A key has every column by which its table is partitioned, at any level.
func (s *Statement) leavesHolding(reference *plan.Reference, values *vector.Batch) []*catalog.Relation {
	if reference.Parent.Partitioning == nil {
		return []*catalog.Relation{reference.Parent}
	}
	latest := s.storage.LatestCatalog()
	var within func(table *catalog.Relation, rows []int32) []*catalog.Relation
	within = func(table *catalog.Relation, rows []int32) (leaves []*catalog.Relation) {
		if table.Partitioning == nil {
			return []*catalog.Relation{table}
		}
		partitions := partition.Of(latest, table)
		referenced := reference.Parent.Counterparts(reference.Key.Referenced, table)
		homes, key := make([]*catalog.Relation, len(rows)), make([]types.Value, len(partitions.KeyTypes))
		for i, row := range rows {
			for k, part := range table.Partitioning.Keys {
				key[k] = values.Columns[slices.Index(referenced, part.Column)].Value(int(row))
			}
			homes[i] = partitions.Route(key)
		}
		distinct, groups := groupRows(homes)
		for i, home := range distinct {
			if home != nil {
				leaves = append(leaves, within(home, lists.Gather(rows, groups[i]))...)
			}
		}
		return leaves
	}
	return within(reference.Parent, vector.AllRows(values.Rows))
}

// requireNoLostParent fails with 40001 if an orphan has a parent in the transaction's snapshot.
func (s *Statement) requireNoLostParent(c pendingCheck, row int32) error {
	values, err := s.eval.NewProjection(c.AsParent, c.ChildKey).Eval(copyOf(c.keys, []int32{row}))
	if err != nil {
		return err
	}
	for _, leaf := range s.storage.LatestCatalog().Leaves(c.Parent) {
		columns, probes := inKeyOrder(leaf, c.Parent.Counterparts(c.Key.Referenced, leaf), values)
		if err := s.storage.RequireNoLostMatch(leaf, columns, probes); err != nil {
			return err
		}
	}
	return nil
}

// lockMatches locks the rows of a table that have some values in some columns. A NULL matches nothing.
func (s *Statement) lockMatches(
	relation *catalog.Relation, columns []catalog.ColumnID, values *vector.Batch, mode lock.RowMode,
) ([]storage.Match, error) {
	columns, probes := inKeyOrder(relation, columns, values)
	return s.storage.LockMatches(s.ctx, relation, columns, probes, mode)
}

// inKeyOrder reorders the columns of a look-up as any key has them, since its stored index serves only that order.
func inKeyOrder(
	relation *catalog.Relation, columns []catalog.ColumnID, values *vector.Batch,
) ([]catalog.ColumnID, []*vector.Vector) {
	probes := values.Flatten().Columns
	for _, key := range relation.Keys {
		order := lists.Map(key.Columns, func(id catalog.ColumnID) int { return slices.Index(columns, id) })
		if len(order) == len(columns) && !slices.Contains(order, -1) {
			return key.Columns, lists.Gather(probes, order)
		}
	}
	return columns, probes
}

// performTogether makes the checks of one written batch, and fails with the error of its first row that has one.
func (s *Statement) performTogether(checks []pendingCheck) error {
	if err := s.checkCancel(); err != nil {
		return err
	}
	var first fault
	for _, c := range checks {
		if deferred := s.schema.Deferred(); deferred.defersCheck(c) {
			deferred.pending.addChecks(c)
			continue
		}
		found, err := s.perform(c)
		if err != nil {
			return err
		}
		if found.err != nil && first.isAfter(int(c.places[found.row])) {
			first = fault{int(c.places[found.row]), found.err}
		}
	}
	if first.err != nil {
		return first.err
	}
	return nil
}

// performNow makes a check, even a deferred one.
func (s *Statement) performNow(c pendingCheck) error {
	if err := s.checkCancel(); err != nil {
		return err
	}
	found, err := s.perform(c)
	if found.err != nil {
		return found.err
	}
	return err
}

// withoutRow strips an error of its row, which in a cascade is none of the statement's input.
func withoutRow(err error) error {
	if failed, ok := errors.AsType[*RowError](err); ok {
		return failed.Err
	}
	return err
}

func (c pendingCheck) action() catalog.Action {
	if c.successors != nil {
		return c.Key.OnUpdate
	}
	return c.Key.OnDelete
}

func (s *Statement) perform(c pendingCheck) (fault, error) {
	action := c.action()
	switch {
	case c.orphaned:
		return s.checkOrphans(c)
	case action == catalog.NoAction || action == catalog.Restrict:
		return s.checkUnreferenced(c, action)
	}
	if err := s.changeChildren(c, action); err != nil || action != catalog.SetDefault {
		return fault{}, err
	}
	// The default may be the very key that has gone.
	return s.checkUnreferenced(c, catalog.NoAction)
}

func asWritten(name string) string { return name }

// checkOrphans finds the first of a child's keys that still has no parent, and that the child still has.
func (s *Statement) checkOrphans(c pendingCheck) (fault, error) {
	missing, err := s.withoutParent(c.Reference, c.keys, c.AsParent, c.ChildKey)
	if err != nil || len(missing) == 0 {
		return fault{}, err
	}
	children, err := s.storage.Current(c.Child)
	if err != nil {
		return fault{}, err
	}
	matches, err := children.Lookup(c.Key.Columns, pickEach(c.keys.Columns, missing), true)
	if err != nil || len(matches) == 0 {
		return fault{}, err
	}
	row := int(missing[firstProbe(matches)])
	violation := s.violation(c.Child, c.Key.Name, pgerr.ForeignKeyViolation,
		`insert or update on table "%s" violates foreign key constraint "%s"`, c.Child.Name, c.Key.Name)
	if countNulls(c.keys, row) > 0 {
		return fault{row, violation.WithDetail("MATCH FULL does not allow mixing of null and nonnull key values.")}, nil
	}
	if err := s.requireNoLostParent(c, int32(row)); err != nil {
		return fault{}, err
	}
	key := s.describeKey(c.Child, c.Key.Columns, c.keys.Columns, row, asWritten)
	return fault{row, violation.WithDetail(`Key %s is not present in table "%s".`, key, c.Parent.Name)}, nil
}

func firstProbe(matches []storage.Match) int32 {
	return slices.MinFunc(matches, func(a, b storage.Match) int { return int(a.Probe - b.Probe) }).Probe
}

// checkUnreferenced finds the first of a parent's lost keys to which a child refers.
// Under NO ACTION, a key that the parent has again is not lost.
func (s *Statement) checkUnreferenced(c pendingCheck, action catalog.Action) (_ fault, err error) {
	lost := vector.AllRows(c.keys.Rows)
	if action == catalog.NoAction {
		same := plan.AsExprs(c.ParentKey)
		if lost, err = s.withoutParent(c.Reference, c.keys, same, c.ParentKey); err != nil || len(lost) == 0 {
			return fault{}, err
		}
	}
	// A child that is too new for the snapshot is a violation all the same.
	probes := &vector.Batch{Columns: pickEach(c.keys.Columns, lost), Rows: len(lost)}
	matches, err := s.lockChildren(c.Reference, probes, lock.ForKeyShare)
	if len(matches) == 0 {
		return fault{}, err
	}
	row, child := int(lost[firstProbe(matches)]), c.Child
	// A key that partitions inherit goes by the table that declares it.
	for c.Key.Parent != 0 && child.Bound != nil {
		child = s.storage.LatestCatalog().Parent(child)
	}
	key := s.describeKey(c.Parent, c.Key.Referenced, c.keys.Columns, row, asWritten)
	violation := s.violation(child, c.Key.Name, pgerr.ForeignKeyViolation,
		`update or delete on table "%s" violates foreign key constraint "%s" on table "%s"`,
		c.Parent.Name, c.Key.Name, child.Name)
	return fault{row, violation.WithDetail(`Key %s is still referenced from table "%s".`, key, child.Name)}, nil
}

func (s *Statement) lockChildren(
	reference *plan.Reference, parentKeys *vector.Batch, mode lock.RowMode,
) ([]storage.Match, error) {
	values, err := s.eval.NewProjection(reference.AsChild, reference.ParentKey).Eval(parentKeys)
	if err != nil {
		return nil, err
	}
	return s.lockMatches(reference.Child, reference.Key.Columns, values, mode)
}

// changeChildren carries out CASCADE, SET NULL or SET DEFAULT.
func (s *Statement) changeChildren(c pendingCheck, action catalog.Action) error {
	child, err := s.open(c.Child)
	if err != nil {
		return err
	}
	event, mode := catalog.OnUpdate, lock.ForNoKeyUpdate
	assigned, exprs := c.assignments(action)
	if action == catalog.Cascade && c.successors == nil {
		event, assigned = catalog.OnDelete, nil
	}
	if event == catalog.OnDelete || slices.ContainsFunc(c.Key.Columns, c.Child.IsInKey) {
		mode = lock.ForUpdate
	}
	why, end, err := s.cascadeInto(c.Reference, event, assigned)
	if err != nil {
		return err
	}
	matches, err := s.lockChildren(c.Reference, c.keys, mode)
	if err != nil {
		return err
	}
	if c.successors != nil {
		// In the order of their parents, children take no key that a later one has yet to give up.
		slices.SortStableFunc(matches, func(a, b storage.Match) int { return int(a.Probe - b.Probe) })
	}
	var watch *storage.Watch
	step := vector.BatchRows
	if child.triggers.haveRowLevel(event, catalog.Before) {
		step, watch = 1, s.storage.Watch()
		defer watch.Stop()
	}
	for part := range slices.Chunk(matches, step) {
		old, err := child.current(stored.IDs(part), vector.AllRows(len(part)))
		switch err = cmp.Or(err, child.requireUnchangedYet(watch, old, event)); {
		case err != nil:
		case event == catalog.OnDelete:
			err = child.remove(old, why)
		default:
			err = child.reassign(old, part, c, exprs, why)
		}
		if err != nil {
			return err
		}
	}
	return end()
}

// assignments returns the columns of the child that an action assigns to, and their values, which read ParentKey.
func (c pendingCheck) assignments(action catalog.Action) (assigned []catalog.ColumnID, exprs []plan.Expr) {
	for i, id := range c.Key.Columns {
		if c.successors == nil && len(c.Key.DeleteSets) > 0 && !slices.Contains(c.Key.DeleteSets, id) {
			continue
		}
		assigned = append(assigned, id)
		switch action {
		case catalog.Cascade:
			exprs = append(exprs, c.Cascaded[i])
		case catalog.SetDefault:
			exprs = append(exprs, c.Defaults[i])
		default:
			exprs = append(exprs, plan.NullConst(c.ChildKey[i].Type()))
		}
	}
	return assigned, exprs
}

// remove deletes the children of a pending check's keys, unless a trigger spares them.
func (t *table) remove(old *rows, why cause) error {
	if proceeds, err := t.beforeDelete(old, why); !proceeds {
		return err
	}
	return t.delete(old, why)
}

// reassign gives them the values that an action calls for, in the columns that its cause lists.
func (t *table) reassign(old *rows, matches []storage.Match, c pendingCheck, exprs []plan.Expr, why cause) error {
	parents := lists.Map(matches, func(match storage.Match) int32 { return match.Probe })
	values, err := t.eval.NewProjection(exprs, c.ParentKey).Eval(copyOf(cmp.Or(c.successors, c.keys), parents))
	if err != nil {
		return err
	}
	set, proceeds, err := t.beforeUpdate(old, assignment{why.listed, values.Columns}, why)
	if proceeds {
		_, err = t.update(old, set.positions, set.values, why)
	}
	return err
}
