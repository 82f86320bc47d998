package statement

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

// nest readies the snapshot and the options for a plan within which routines or triggers may run.
func (snap *Snapshot) nest(statement *plan.Statement, options *executor.Options) {
	options.FiresTriggers = slices.ContainsFunc(statement.Writes, snap.firesMeanwhile)
	if options.FiresTriggers || statement.RunsRoutines {
		options.Workers = 1
	}
	if statement.RunsVolatileRoutines {
		// Each call sees what was done for the rows before, and none is made for a row that is not needed.
		options.BatchRows = 1
	} else if !options.FiresTriggers {
		snap.unwatched = statement
		return
	}
	for _, access := range statement.Accesses {
		snap.Storage.Use(access.Relation.ID)
	}
	if slices.ContainsFunc(statement.Writes, (*plan.Write).ChangesRows) {
		options.Watch = snap.Storage.Watch()
	}
}

// checkUnwatched is for a plan within a function that a constraint calls, of which the calling statement knew nothing
// as it began. That would go on to write rows as they no longer are, if both changed some.
func (r *Runner) checkUnwatched(statement *plan.Statement) error {
	changesRows := func(s *plan.Statement) bool { return slices.ContainsFunc(s.Writes, (*plan.Write).ChangesRows) }
	for b := r.body; b != nil; b = b.parent {
		if outer := b.unwatchedCaller(); outer != nil && changesRows(outer) && changesRows(statement) {
			return pgerr.Unsupported("updating or deleting rows in a constraint of a statement that does too")
		}
	}
	return nil
}

// unwatchedCaller returns the plan of such a statement, if the body is such a function's.
func (b *Body) unwatchedCaller() *plan.Statement {
	if b.outer == nil || b.caller.firing != nil {
		return nil
	}
	return b.outer.unwatched
}

// firesMeanwhile reports whether a trigger may run a user's function before a write has taken all its input.
func (snap *Snapshot) firesMeanwhile(write *plan.Write) bool {
	table, isReplica := write.Table, snap.Values.IsReplica
	if table.Bound != nil && snap.Names.Catalog.IsInternal(table) {
		table = snap.Names.Catalog.Parent(table)
	}
	if table.Partitioning != nil && snap.Names.Catalog.FiresForRows(table, write.RowEvents(), isReplica) {
		return true
	}
	return slices.ContainsFunc(table.Triggers, func(t *catalog.Trigger) bool {
		return t.Fires(isReplica) && t.Events&write.Events() != 0 &&
			(t.Timing != catalog.After || t.Condition != nil && len(t.Condition.Objects) > 0)
	})
}

// Rewriting keeps the functions that the statement calls away from a table, which is half written, until it has ended.
func (snap *Snapshot) Rewriting(table *catalog.Relation) (end func()) {
	before := snap.rewritten
	snap.Storage.Use(table.ID)
	for ; table != nil; table = snap.Names.Catalog.Parent(table) {
		snap.rewritten = append(snap.rewritten, table.ID)
	}
	return func() { snap.rewritten = before }
}

func (r *Runner) checkNotRewritten(statement *plan.Statement) error {
	for b := r.body; b != nil && len(statement.Accesses) > 0; b = b.parent {
		if b.outer == nil || b.outer.rewritten == nil {
			continue
		}
		for _, access := range statement.Accesses {
			if slices.Contains(b.outer.rewritten, access.Relation.ID) {
				return pgerr.Unsupported(`using "%s" in a function that is called while it is rewritten`,
					access.Relation.Name)
			}
		}
	}
	return nil
}
