package write

import (
	"maps"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Deferred is the checks and triggers that a transaction has put off, and its
// SET CONSTRAINTS. What follows only appends to a copy, so one can serve a savepoint.
type Deferred struct {
	// pending names events of the Transaction's log.
	pending queue
	// tables are those whose rows some of those events hold or name.
	tables []types.OID
	// timing says which constraints are deferred, by the ID of their key or trigger, where the default does not.
	timing map[types.OID]bool
}

// Transaction is what writes keep until their transaction ends, and no rollback to a savepoint undoes.
type Transaction struct {
	events *eventLog
	// inDoubt has the exclusion constraints that some of its rows may have broken for a while.
	inDoubt map[types.OID]bool
	account memory.Account
	files   *spill.Space
}

// NewTransaction returns one whose events spill to files of its own.
func NewTransaction(budget *memory.Budget, spillPast int, files *spill.Space) *Transaction {
	t := &Transaction{
		inDoubt: map[types.OID]bool{}, account: memory.Account{Budget: budget, SpillPast: spillPast}, files: files,
	}
	t.events = newEventLog(&t.account, files)
	return t
}

// Close frees its memory and its files.
func (t *Transaction) Close() {
	t.files.Close()
	t.account.Close()
}

// allKeys stands in a timing for every key that has no entry.
const allKeys types.OID = 0

// IsEmpty reports whether nothing is waiting.
func (d *Deferred) IsEmpty() bool { return d.pending.isEmpty() }

// Tables returns those that must stay as they are until what is waiting has been done.
func (d *Deferred) Tables() []types.OID { return d.tables }

func (d *Deferred) await(table types.OID) {
	if table != 0 && !slices.Contains(d.tables, table) {
		d.tables = append(d.tables, table)
	}
}

// Set is SET CONSTRAINTS, for some keys or, given none, for all.
func (d *Deferred) Set(keys []types.OID, deferred bool) {
	timing := map[types.OID]bool{allKeys: deferred}
	if len(keys) > 0 {
		clear(timing)
		maps.Copy(timing, d.timing)
	}
	for _, id := range keys {
		timing[id] = deferred
	}
	d.timing = timing
}

// defers reports whether the constraint with an ID now waits for the commit.
func (d *Deferred) defers(id types.OID, declared catalog.Deferral) bool {
	if !declared.Deferrable {
		return false
	}
	for _, id := range [...]types.OID{id, allKeys} {
		if deferred, isSet := d.timing[id]; isSet {
			return deferred
		}
	}
	return declared.InitiallyDeferred
}

// defersCheck is defers for a foreign key. Its actions never wait, and neither does RESTRICT.
func (d *Deferred) defersCheck(check pendingCheck) bool {
	declared := catalog.Deferral{Deferrable: check.Key.Deferrable, InitiallyDeferred: check.Key.InitiallyDeferred}
	return (check.orphaned || check.action() == catalog.NoAction) && d.defers(check.Key.ID, declared)
}

// defersEvents is defers for some events. Those of a constraint that has been dropped do not wait.
func (s *Statement) defersEvents(kind eventKind) bool {
	deferred := s.schema.Deferred()
	switch {
	case kind.key != 0:
		_, key := s.currentKey(kind)
		return key != nil && deferred.defers(key.ID, key.Deferral)
	case kind.trigger != 0:
		_, t := s.currentTrigger(kind)
		return t != nil && deferred.defers(t.ID, t.Constraint.Deferral)
	}
	return deferred.defersCheck(checkOf(kind, nil))
}

// CheckDue does the waiting work that is no longer deferred. At the commit that is all of it, and then all that its
// triggers put off in turn.
func (s *Statement) CheckDue(atCommit bool) error {
	for deferred := s.schema.Deferred(); !deferred.IsEmpty(); {
		for _, id := range deferred.tables {
			s.storage.Use(id)
		}
		due := deferred.pending.take()
		deferred.tables = nil
		var err error
		if !atCommit {
			due, err = s.putOffAgain(due)
		}
		for i := 0; i < len(due) && err == nil; i++ {
			err = s.doDeferred(due[i])
		}
		if err != nil || !atCommit {
			return withoutRow(err)
		}
	}
	return nil
}

// putOffAgain gives the transaction back what is still deferred, and returns the rest.
func (s *Statement) putOffAgain(entries []entry) ([]entry, error) {
	var due queue
	deferred := s.schema.Deferred()
	queueFor := func(isDeferred bool) *queue {
		if isDeferred {
			return &deferred.pending
		}
		return &due
	}
	for _, e := range entries {
		for _, c := range e.checks {
			queueFor(deferred.defersCheck(c)).addChecks(c)
		}
		if err := s.schema.Transaction().events.eachRun(e.events, func(kind eventKind, run []event, at int64) error {
			to := queueFor(s.defersEvents(kind))
			for i := range int64(len(run)) {
				to.addLogged(at + i)
			}
			if to != &due {
				deferred.await(kind.table)
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return due.take(), nil
}

func (s *Statement) doDeferred(e entry) (err error) {
	for _, c := range e.checks {
		if c.Reference, err = s.rebound(c.Reference); c.Reference != nil {
			err = s.performNow(c)
		}
		if err != nil {
			return err
		}
	}
	if e.checks != nil {
		return nil
	}
	return s.schema.Transaction().events.eachRun(e.events, func(kind eventKind, run []event, at int64) (err error) {
		if kind.reference != nil {
			if kind.reference, err = s.rebound(kind.reference); kind.reference == nil {
				return err
			}
		}
		return s.handle(kind, run, at)
	})
}

// rebound returns a foreign key as it is now. It returns nil if the key has
// since been dropped, or retyped, which tested it on all rows.
func (s *Statement) rebound(old *plan.Reference) (*plan.Reference, error) {
	child := s.storage.LatestCatalog().RelationByID(old.Child.ID)
	if child == nil {
		return nil, nil
	}
	constraints, err := s.schema.Constraints(child)
	if err != nil {
		return nil, err
	}
	sameType := func(a, b *plan.Column) bool { return a.Type().Is(b.Type()) }
	for _, now := range constraints.References {
		if now.Key.ID == old.Key.ID && slices.EqualFunc(now.ChildKey, old.ChildKey, sameType) &&
			slices.EqualFunc(now.ParentKey, old.ParentKey, sameType) {
			return now, nil
		}
	}
	return nil, nil
}
