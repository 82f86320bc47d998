package write

import (
	"maps"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Deferred is the checks of foreign keys that a transaction has put off, and its
// SET CONSTRAINTS. What follows only appends to a copy, so one can serve a savepoint.
type Deferred struct {
	pending []pendingCheck
	// timing says which keys are deferred, by ID, where the default does not.
	timing map[types.OID]bool
}

// allKeys stands in a timing for every key that has no entry.
const allKeys types.OID = 0

// IsEmpty reports whether no check is waiting.
func (d *Deferred) IsEmpty() bool { return len(d.pending) == 0 }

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

// defers reports whether a check can wait for the commit. Actions never do, and neither does RESTRICT.
func (d *Deferred) defers(check pendingCheck) bool {
	if !check.Key.Deferrable || (!check.orphaned && check.action() != catalog.NoAction) {
		return false
	}
	for _, id := range []types.OID{check.Key.ID, allKeys} {
		if deferred, isSet := d.timing[id]; isSet {
			return deferred
		}
	}
	return check.Key.InitiallyDeferred
}

// CheckDue makes the waiting checks that are no longer deferred.
func (s *Statement) CheckDue() error {
	deferred := s.schema.Deferred()
	var waiting []pendingCheck
	for _, check := range deferred.pending {
		if deferred.defers(check) {
			waiting = append(waiting, check)
			continue
		}
		var err error
		if check.Reference, err = s.rebound(check.Reference); err != nil {
			return err
		}
		if check.Reference != nil {
			s.pending = append(s.pending, []pendingCheck{check})
		}
	}
	if err := s.Finish(); err != nil {
		return err
	}
	deferred.pending = waiting
	return nil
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
