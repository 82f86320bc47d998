package write

import (
	"errors"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/spill"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Firing is one call of a trigger's function.
type Firing struct {
	Trigger *catalog.Trigger
	Table   *catalog.Relation
	Event   catalog.TriggerEvent
	// Old and New are records of the table's columns, or NULL.
	Old, New types.Value
	// OldTable and NewTable are set if the trigger names them.
	OldTable, NewTable *spill.List
	// Cascade is the foreign key whose action is being carried out, or nil.
	Cascade *plan.Reference
	// Listed has the positions of the columns that an update names, for a trigger that may change the row.
	Listed []int
}

// trigger is one that is enabled for the statement's session.
type trigger struct {
	*catalog.Trigger
	table *catalog.Relation
	// columns has the positions of those of UPDATE OF.
	columns []int
	// condition is nil without WHEN. It reads the old row's columns, and then the new one's.
	condition *formula
}

// triggers is some of one table's, in the order in which they fire.
type triggers []*trigger

func (t *table) openTriggers() error {
	if t.relation.Bound != nil {
		if parent := t.storage.Catalog().Parent(t.relation); parent != nil && parent.IsHypertable() {
			hypertable, err := t.open(parent)
			if err == nil {
				t.triggers, t.isChunk = hypertable.triggers, true
			}
			return err
		}
	}
	for _, bound := range t.constraints.Triggers {
		if !bound.Fires(t.schema.IsReplica()) {
			continue
		}
		enabled := &trigger{Trigger: bound.Trigger, table: t.relation, columns: positionsOf(t.relation, bound.Columns)}
		if bound.When != nil {
			enabled.condition = newFormula(t.eval, bound.When, slices.Concat(t.constraints.OldRow, t.constraints.Row))
		}
		t.triggers = append(t.triggers, enabled)
	}
	if len(t.triggers) > 0 {
		t.storage.Use(t.relation.ID)
	}
	return nil
}

func (all triggers) any(matches func(*trigger) bool) bool { return slices.ContainsFunc(all, matches) }

func (all triggers) haveRowLevel(events catalog.TriggerEvent, timings ...catalog.TriggerTiming) bool {
	return all.any(func(t *trigger) bool {
		return t.ForEachRow && t.Events&events != 0 && slices.Contains(timings, t.Timing)
	})
}

// cause is what some rows are written for.
type cause struct {
	// event is the one whose row triggers fire, or 0 if none do.
	event catalog.TriggerEvent
	// command takes the rows for its transition tables. It is nil if its table has no trigger.
	command *command
	// listed has the positions of the columns that an update names.
	listed []int
}

// firing returns the table's triggers that fire for a cause, if their conditions hold.
func (t *table) firing(timing catalog.TriggerTiming, forEachRow bool, why cause) triggers {
	if len(t.triggers) == 0 {
		return nil
	}
	return lists.Filter(t.triggers, func(each *trigger) bool {
		return each.Timing == timing && each.ForEachRow == forEachRow && each.Events&why.event != 0 &&
			(why.event != catalog.OnUpdate || len(each.columns) == 0 || t.mayUpdate(why.listed, each.columns))
	})
}

// mayUpdate reports whether an update counts as one of some columns. With a BEFORE trigger, which may change
// whatever they read, that is so of all generated ones.
func (t *table) mayUpdate(listed, positions []int) bool {
	return t.affects(listed, positions) || t.triggers.haveRowLevel(catalog.OnUpdate, catalog.Before) &&
		slices.ContainsFunc(positions, func(position int) bool { return t.relation.Columns[position].Generated != nil })
}

// holds flags the rows for which the trigger's condition is true, or returns nil if it has none.
// old and new have the table's columns, or are nil.
func (t *trigger) holds(old, new *vector.Batch, rows int) ([]bool, error) {
	if t.condition == nil {
		return nil, nil
	}
	in, width := &vector.Batch{Rows: rows}, len(t.table.Columns)
	for _, position := range t.condition.reads {
		if position < width {
			in.Columns = append(in.Columns, old.Columns[position])
		} else {
			in.Columns = append(in.Columns, new.Columns[position-width])
		}
	}
	values, err := t.condition.over(in)
	if err != nil {
		return nil, err
	}
	flags := make([]bool, rows)
	for row := range flags {
		flags[row] = !values.IsNull(row) && values.Words[row] != 0
	}
	return flags, nil
}

func (s *Statement) call(t *trigger, why cause, old, new types.Value) (types.Value, error) {
	return s.fire(&Firing{
		Trigger: t.Trigger, Table: t.table, Event: why.event,
		Old: old, New: new, Cascade: s.cascade, Listed: why.listed,
	})
}

func (s *Statement) fire(firing *Firing) (types.Value, error) {
	if err := s.checkCancel(); err != nil {
		return types.Null(), err
	}
	row, err := s.schema.Fire(firing)
	// Any row that the error names is one of the function's own statements.
	return row, withoutRow(err)
}

// passRow gives one row to some BEFORE or INSTEAD OF triggers in turn. old is nil for an insert, and new for a delete.
// It returns the new row as they leave it, and whether they all let the write go ahead. inspect may be nil.
func (s *Statement) passRow(
	some triggers, why cause, old, new *vector.Batch, inspect func(*trigger, *vector.Batch) error,
) (_ *vector.Batch, proceeds bool, err error) {
	oldRecord, newRecord := recordOf(old, 0), recordOf(new, 0)
	for _, t := range some {
		if flags, err := t.holds(old, new, 1); err != nil {
			return nil, false, err
		} else if flags != nil && !flags[0] {
			continue
		}
		returned, err := s.call(t, why, oldRecord, newRecord)
		if err != nil || returned.Null {
			return nil, false, err
		}
		if new == nil || returned.Bytes == newRecord.Bytes {
			continue
		}
		newRecord = returned
		new = batchOf(new.Types(), []event{{new: returned}}, func(e event) types.Value { return e.new })
		if inspect != nil {
			if err := inspect(t, new); err != nil {
				return nil, false, err
			}
		}
	}
	return new, true, nil
}

// proposed returns one new row as BEFORE triggers see it: its generated columns have yet to be computed.
func proposed(r *rows) (*vector.Batch, error) {
	shown := r.with(nil, nil)
	for position, column := range r.table.Columns {
		if column.Generated != nil {
			shown.columns[position] = vector.Of(column.Type, types.Null())
		}
	}
	return shown.whole()
}

// beforeInsert fires the BEFORE triggers for new rows, of which there is one if there are any such triggers.
// It returns the rows to insert, or nil.
func (t *table) beforeInsert(r *rows, why cause) (*rows, error) {
	some := t.firing(catalog.Before, true, why)
	if len(some) == 0 {
		return r, nil
	}
	row, err := proposed(r)
	if err != nil {
		return nil, err
	}
	positions := lists.Indexes(len(row.Columns))
	row, proceeds, err := t.passRow(some, cause{event: catalog.OnInsert},
		nil, row, func(by *trigger, row *vector.Batch) error {
			return t.requireInPlace(by, r.with(positions, row.Columns))
		})
	if !proceeds {
		return nil, aboutRow(r, err)
	}
	return r.with(positions, row.Columns), nil
}

// requireInPlace refuses a new row that a trigger of the partitioned table has taken out of its partition.
func (t *table) requireInPlace(by *trigger, r *rows) error {
	if by.Parent == 0 {
		return nil
	}
	leaves, err := t.misplaced(t.relation, r, nil)
	if !slices.Contains(leaves, true) {
		return err
	}
	return pgerr.New(pgerr.FeatureNotSupported,
		"moving row to another partition during a BEFORE FOR EACH ROW trigger is not supported").
		WithDetail(`Before executing trigger "%s", the row was to be in partition "%s.%s".`,
			by.Name, t.storage.LatestCatalog().SchemaByID(t.relation.Schema).Name, t.relation.Name)
}

// aboutRow has a trigger's error name the one row that it fired for.
func aboutRow(r *rows, err error) error {
	if failed, ok := errors.AsType[*pgerr.Error](err); ok {
		return fault{err: failed}.in(r)
	}
	return err
}

// assignment is new values for the columns at some positions.
type assignment struct {
	positions []int
	values    []*vector.Vector
}

// beforeUpdate is beforeInsert for locked rows. It returns what to assign, with what the triggers have changed.
func (t *table) beforeUpdate(old *rows, set assignment, why cause) (_ assignment, proceeds bool, err error) {
	some := t.firing(catalog.Before, true, why)
	if len(some) == 0 {
		return set, true, nil
	}
	before, err := old.whole()
	if err != nil {
		return set, false, err
	}
	after, err := proposed(old.with(set.positions, set.values))
	if err != nil {
		return set, false, err
	}
	after, proceeds, err = t.passStored(some, why, old, before, after)
	if !proceeds {
		return set, false, err
	}
	var final assignment
	for position, column := range t.relation.Columns {
		if column.Generated == nil && (slices.Contains(set.positions, position) ||
			!areSame(before.Columns[position].Value(0), after.Columns[position].Value(0))) {
			final.positions = append(final.positions, position)
			final.values = append(final.values, after.Columns[position])
		}
	}
	return final, true, nil
}

// beforeDelete is beforeInsert for locked rows.
func (t *table) beforeDelete(old *rows, why cause) (proceeds bool, err error) {
	some := t.firing(catalog.Before, true, why)
	if len(some) == 0 {
		return true, nil
	}
	before, err := old.whole()
	if err == nil {
		_, proceeds, err = t.passStored(some, why, old, before, nil)
	}
	return proceeds, err
}

// passStored is passRow for a stored row, which the triggers may themselves change only if they stop the write.
func (t *table) passStored(
	some triggers, why cause, r *rows, old, new *vector.Batch,
) (_ *vector.Batch, proceeds bool, err error) {
	watch := t.storage.Watch()
	defer watch.Stop()
	new, proceeds, err = t.passRow(some, why, old, new, nil)
	if proceeds {
		err = t.requireUnchanged(watch, r, pastTense(why.event))
	}
	return new, proceeds && err == nil, aboutRow(r, err)
}

func pastTense(cause catalog.TriggerEvent) string {
	if cause == catalog.OnDelete {
		return "deleted"
	}
	return "updated"
}

// requireUnchanged refuses to write rows as they were before a trigger or a function changed them.
func (t *table) requireUnchanged(watch *storage.Watch, r *rows, verb string) error {
	if !watch.HasChanged(t.relation, r.ids...) {
		return nil
	}
	return pgerr.New(pgerr.TriggeredDataChangeViolation,
		"tuple to be %s was already modified by an operation triggered by the current command", verb).
		WithHint("Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to other rows.")
}

// requireUnchangedYet is requireUnchanged for rows whose turn has just come.
func (t *table) requireUnchangedYet(watch *storage.Watch, r *rows, cause catalog.TriggerEvent) error {
	// PostgreSQL says "updated" of any row that it fetches for a trigger.
	if t.triggers.haveRowLevel(cause, catalog.Before) {
		cause = catalog.OnUpdate
	}
	return t.requireUnchanged(watch, r, pastTense(cause))
}
