package catalog

import (
	"slices"

	"qserver/internal/types"
)

// step is one change on the way to a catalog. The steps before it lead back a limited way.
type step struct {
	changed  types.OID
	previous *step
	// number counts the steps since the first catalog.
	number int
}

// mostSteps bounds the steps that a catalog remembers.
const mostSteps = 1 << 16

func (s *step) followedBy(changed types.OID) *step {
	next := &step{changed: changed, number: s.number + 1}
	if next.number%mostSteps != 0 {
		next.previous = s
	}
	return next
}

// Rebased takes a catalog that was made from base, and returns one that has the same changes on top of a newer base.
// Where both have changed an object, its own version stands. It takes time in step with the changes from base to
// newer, and returns nil if it cannot tell what those were.
func (c *Catalog) Rebased(base, newer *Catalog) *Catalog {
	var changed []types.OID
	for s := newer.lastStep; s != base.lastStep; s = s.previous {
		if s == nil || s.number <= base.lastStep.number {
			return nil
		}
		if c.byID.Get(s.changed) == base.byID.Get(s.changed) {
			changed = append(changed, s.changed)
		}
	}
	slices.Sort(changed)
	changed = slices.Compact(changed)
	// All go before any comes back, since they may have swapped names or bounds.
	for _, id := range changed {
		c = c.Without(id)
	}
	for _, id := range changed {
		if object := newer.byID.Get(id); object != nil {
			c = c.With(object)
		}
	}
	return c
}
