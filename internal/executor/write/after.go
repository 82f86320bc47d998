package write

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// foreignKeyTrigger begins the names of the triggers by which PostgreSQL enforces foreign keys.
// A user's triggers fire before or after those, as their names sort.
const foreignKeyTrigger = "RI_ConstraintTrigger"

func (s *Statement) eventLog() *eventLog {
	if s.events == nil {
		s.events = newEventLog(s.account, s.files)
	}
	return s.events
}

// enqueue leaves an event for the end of the statement, or of the transaction.
func (s *Statement) enqueue(kind eventKind, isDeferred bool, old, new types.Value) error {
	if !isDeferred {
		return s.pending.addEvent(s.eventLog(), kind, old, new)
	}
	if s.schema.IsRestricted() {
		// At the commit it would have the rights of whoever asked for the maintenance.
		return pgerr.New(pgerr.InsufficientPrivilege,
			"cannot fire deferred trigger within security-restricted operation")
	}
	deferred := s.schema.Deferred()
	deferred.await(kind.table)
	return deferred.pending.addEvent(s.schema.Transaction().events, kind, old, new)
}

// follow queues what some written rows need: the checks of foreign keys, and AFTER triggers.
// old is nil for an insert, and new for a delete.
func (t *table) follow(old, new *rows, checks []pendingCheck, why cause) error {
	if err := why.command.capture(old, new); err != nil {
		return err
	}
	some := t.firing(catalog.After, true, why)
	if len(some) > 0 || (len(checks) > 0 && t.goesByRow(checks)) {
		return t.followEach(some, old, new, checks, why)
	}
	for _, c := range checks {
		if err := t.held.Grow(c.size()); err != nil {
			return err
		}
	}
	if len(checks) > 0 {
		t.pending.addChecks(checks...)
	}
	return nil
}

// goesByRow reports whether some checks are events, since triggers can tell in which order they are made, or have
// rows written one at a time.
func (t *table) goesByRow(checks []pendingCheck) bool {
	return t.triggers.any(func(each *trigger) bool { return each.ForEachRow }) ||
		slices.ContainsFunc(checks, pendingCheck.mayFire)
}

// mayFire reports whether the check is an action that writes to a table with triggers.
func (c pendingCheck) mayFire() bool {
	return !c.orphaned && c.action() != catalog.NoAction && c.action() != catalog.Restrict &&
		len(c.Child.Triggers)+len(c.Declarer.Triggers) > 0
}

// afterRow is an AFTER ROW trigger, made ready for one batch.
type afterRow struct {
	*trigger
	kind       eventKind
	isDeferred bool
	// holds is nil if the trigger fires for every row.
	holds []bool
}

// followEach is follow, with all that one row needs queued before anything that the next does.
func (t *table) followEach(some triggers, old, new *rows, checks []pendingCheck, why cause) (err error) {
	count := cmp.Or(new, old).count()
	var before, after *vector.Batch
	if len(some) > 0 {
		if before, after, err = bothWhole(old, new); err != nil {
			return err
		}
	}
	ready, early := make([]afterRow, len(some)), 0
	for i, each := range some {
		ready[i] = afterRow{
			trigger: each, kind: eventKind{table: each.table.ID, trigger: each.ID, cause: why.event},
			isDeferred: t.schema.Deferred().defers(each.ID, each.Constraint.Deferral),
		}
		if each.HasTransitions() {
			ready[i].kind.command = why.command
		}
		if ready[i].holds, err = each.holds(before, after, count); err != nil {
			return err
		}
		if each.Name < foreignKeyTrigger {
			early++
		}
	}
	queued := make([]int, len(checks))
	for row := range count {
		oldRecord, newRecord := recordOf(before, row), recordOf(after, row)
		enqueue := func(some []afterRow) (err error) {
			for _, each := range some {
				if err == nil && (each.holds == nil || each.holds[row]) {
					err = t.enqueue(each.kind, each.isDeferred, oldRecord, newRecord)
				}
			}
			return err
		}
		err := cmp.Or(enqueue(ready[:early]), t.enqueueChecks(checks, queued, row), enqueue(ready[early:]))
		if err != nil {
			return err
		}
	}
	return nil
}

func bothWhole(old, new *rows) (before, after *vector.Batch, err error) {
	if old != nil {
		before, err = old.whole()
	}
	if new != nil && err == nil {
		after, err = new.whole()
	}
	return before, after, err
}

// enqueueChecks queues the part of each check that is for the row at a place. queued counts the parts done so far.
func (s *Statement) enqueueChecks(checks []pendingCheck, queued []int, place int) error {
	for i, c := range checks {
		part := queued[i]
		if part == len(c.places) || int(c.places[part]) != place {
			continue
		}
		queued[i]++
		kind := eventKind{reference: c.Reference, orphaned: c.orphaned, hasSuccessors: c.successors != nil}
		isDeferred := s.schema.Deferred().defersCheck(c)
		if err := s.enqueue(kind, isDeferred, recordOf(c.keys, part), recordOf(c.successors, part)); err != nil {
			return err
		}
	}
	return nil
}

// checkOf makes one check of some events of a foreign key.
func checkOf(kind eventKind, run []event) pendingCheck {
	c := pendingCheck{Reference: kind.reference, orphaned: kind.orphaned, places: vector.AllRows(len(run))}
	columns := eval.TypesOf(c.ParentKey)
	if c.orphaned {
		columns = eval.TypesOf(c.ChildKey)
	}
	c.keys = batchOf(columns, run, func(e event) types.Value { return e.old })
	if kind.hasSuccessors {
		c.successors = batchOf(columns, run, func(e event) types.Value { return e.new })
	}
	return c
}

// Finish does what the statement's writes have left to be done: it checks keys, carries out the actions of foreign
// keys, and fires AFTER triggers. What those actions leave is done in turn.
func (s *Statement) Finish() error {
	s.watch.Stop()
	s.watch = nil
	for len(s.unended) > 0 {
		if err := s.unended[0].End(); err != nil {
			return err
		}
	}
	for !s.pending.isEmpty() || len(s.unsettled) > 0 {
		if err := s.settleExclusions(); err != nil {
			return withoutRow(err)
		}
		entries := s.pending.take()
		for i, e := range entries {
			entries[i] = entry{}
			var err error
			if e.checks != nil {
				err = s.performTogether(e.checks)
			} else {
				err = s.events.eachRun(e.events, s.handle)
			}
			if err != nil {
				return withoutRow(err)
			}
		}
	}
	s.held.Release()
	return nil
}

// handle carries out some events of one kind. at is the position of the first.
func (s *Statement) handle(kind eventKind, run []event, at int64) error {
	switch {
	case kind.key != 0:
		return s.recheck(kind, run)
	case kind.trigger != 0:
		return s.fireAfter(kind, run, at)
	}
	together := len(run)
	if checkOf(kind, nil).mayFire() {
		together = 1
	}
	for part := range slices.Chunk(run, together) {
		if err := s.performNow(checkOf(kind, part)); err != nil {
			return err
		}
	}
	return nil
}

// currentTrigger returns the table and the trigger of some events as they are now, or nil for one that has been
// dropped.
func (s *Statement) currentTrigger(kind eventKind) (*catalog.Relation, *catalog.Trigger) {
	relation := s.storage.LatestCatalog().RelationByID(kind.table)
	if relation == nil {
		return nil, nil
	}
	return relation, relation.TriggerByID(kind.trigger)
}

func (s *Statement) fireAfter(kind eventKind, run []event, at int64) error {
	relation, fired := s.currentTrigger(kind)
	if fired == nil {
		return nil
	}
	for i, e := range run {
		firing := &Firing{Trigger: fired, Table: relation, Event: kind.cause, Old: e.old, New: e.new}
		if !fired.ForEachRow && at+int64(i) < kind.command.firstLive {
			continue
		}
		if c := kind.command; c != nil && fired.HasTransitions() {
			firing.OldTable, firing.NewTable, c.isClosed = c.oldRows, c.newRows, true
		}
		if _, err := s.fire(firing); err != nil {
			return err
		}
	}
	return nil
}

// cascadeInto begins the command by which a foreign key's action changes the rows of its table.
// It returns the cause of those writes, and what ends them.
func (s *Statement) cascadeInto(
	reference *plan.Reference, event catalog.TriggerEvent, assigned []catalog.ColumnID,
) (why cause, end func() error, err error) {
	why, s.cascade = cause{event: event, listed: positionsOf(reference.Child, assigned)}, reference
	var listed []int
	if declarer := reference.Declarer; len(declarer.Triggers) > 0 {
		t, err := s.open(declarer)
		if err != nil {
			return why, nil, err
		}
		listed = positionsOf(declarer, reference.Child.Counterparts(assigned, declarer))
		if why.command, err = t.begin(event, listed); err != nil {
			return why, nil, err
		}
	}
	return why, func() error {
		s.cascade = nil
		return why.command.end(listed)
	}, nil
}
