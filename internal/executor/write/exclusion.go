package write

import (
	"cmp"
	"slices"
	"sort"

	"qserver/internal/executor/exclude"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// exclusion enforces one exclusion constraint of a table. A batch is tested as a whole, and if anything in it may
// clash, it is written a row at a time, so that it fails, waits or skips just where PostgreSQL would.
type exclusion struct {
	*exclude.Finder
	table *table
	key   uniqueKey
	// isArbiter says that some ON CONFLICT must know of each clash at once. checked counts the statement's rows.
	isArbiter bool
	checked   int
	unchecked unchecked
}

func (t *table) openExclusions() {
	for _, bound := range t.constraints.Exclusions {
		t.exclusions = append(t.exclusions, &exclusion{
			Finder: exclude.NewFinder(bound, t.eval, t.checkCancel), table: t,
			key: uniqueKey{bound.Key, positionsOf(t.relation, bound.Key.Columns)},
		})
	}
}

func (x *exclusion) valuesOf(r *rows) (exclude.Rows, error) {
	values, err := r.at(x.key.positions)
	if err != nil {
		return exclude.Rows{}, err
	}
	return exclude.Constrained(values, x.table.idsOf(r)), nil
}

// obstacle is what some values may clash with. They are free if it is the zero value.
type obstacle struct {
	// rival is another transaction's, and stored a row of Current. within says that two of the values clash.
	rival  *storage.Intent
	stored *exclude.Clash
	within bool
}

// announce tells other transactions of some values, and returns the first obstacle to them that it finds.
func (x *exclusion) announce(values exclude.Rows) (a storage.Announcement, found obstacle, err error) {
	t, intent := x.table, x.Intent(values)
	a = t.storage.Announce(t.relation, intent)
	if found.rival, err = x.Rival(intent, a.Earlier); found.rival != nil || err != nil {
		return a, found, err
	}
	if found.within, err = x.Within(values); found.within || err != nil {
		return a, found, err
	}
	view, err := t.storage.Current(t.relation)
	if err == nil {
		found.stored, err = x.Stored(view, values)
	}
	return a, found, err
}

// claimAll claims the values of some rows if nothing is in their way, and reports whether it has.
func (x *exclusion) claimAll(r *rows) (bool, error) {
	values, err := x.valuesOf(r)
	if err != nil || values.Rows == 0 {
		return true, err
	}
	if isPutOff, err := x.putOff(values); isPutOff || err != nil {
		return isPutOff, err
	}
	a, found, err := x.announce(values)
	if found != (obstacle{}) {
		x.table.storage.Withdraw(a)
	}
	return found == obstacle{}, err
}

// claim claims the values of one row, or returns the ID of a stored row that they clash with.
// It waits, with no claim of its own, for any transaction on whose end that depends.
func (x *exclusion) claim(r *rows) (holder int64, err error) {
	values, err := x.valuesOf(r)
	if err != nil || values.Rows == 0 {
		return 0, err
	}
	for t := x.table; ; {
		a, found, err := x.announce(values)
		if err != nil || found == (obstacle{}) {
			return 0, err
		}
		t.storage.Withdraw(a)
		switch {
		case found.rival != nil:
			err = t.storage.AwaitIntent(t.ctx, t.relation, found.rival)
		case found.stored.Other == holder:
			return holder, nil
		default:
			holder = found.stored.Other
			err = t.storage.AwaitVacated(t.ctx, t.relation, holder)
		}
		if err != nil {
			return 0, err
		}
	}
}

// offer is claimAll for a deferrable constraint. It never waits, and queues the rows if any may clash.
func (x *exclusion) offer(r *rows) error {
	values, err := x.valuesOf(r)
	if err != nil || values.Rows == 0 {
		return err
	}
	// Once the table has two rows that clash, one of them can hide the other from a search.
	t, inDoubt := x.table, x.table.schema.Transaction().inDoubt
	if inDoubt[x.Key.ID] {
		return t.doubt(x.Key, values.IDs, t.storage.Announce(t.relation, x.Intent(values)).Number)
	}
	if isPutOff, err := x.putOff(values); isPutOff || err != nil {
		return err
	}
	a, found, err := x.announce(values)
	if err != nil || found == (obstacle{}) {
		return err
	}
	free := 0
	if found.rival == nil {
		if free, err = x.countFree(values); err != nil {
			return err
		}
	}
	inDoubt[x.Key.ID] = true
	return x.table.doubt(x.Key, values.IDs[free:], a.Number)
}

// countFree returns how many of some values come before the first that clashes with a stored or an earlier one.
func (x *exclusion) countFree(values exclude.Rows) (int, error) {
	view, err := x.table.storage.Current(x.table.relation)
	if err != nil {
		return 0, err
	}
	free := values.Rows
	if clash, err := x.Stored(view, values); err != nil {
		return 0, err
	} else if clash != nil {
		free = clash.Row
	}
	return sort.Search(free, func(last int) bool {
		clashes, failure := x.Within(values.Only(vector.AllRows(last + 1)))
		err = cmp.Or(err, failure)
		return clashes
	}), err
}

// recheck fails if any of some rows of Current clashes with another, once the transactions that came before it have
// ended.
func (x *exclusion) recheck(r *rows, announcements []int64) error {
	values, err := x.valuesOf(r)
	if err != nil || values.Rows == 0 {
		return err
	}
	if err := x.awaitEarlier(r, announcements); err != nil {
		return err
	}
	t := x.table
	for awaited := (exclude.Clash{}); ; {
		view, err := t.storage.Current(t.relation)
		if err != nil {
			return err
		}
		clash, err := x.Stored(view, values)
		switch {
		case clash == nil || err != nil:
			return err
		case *clash == awaited:
			return x.violation(r.only([]int32{int32(slices.Index(r.ids, values.IDs[clash.Row]))}), clash.Other)
		}
		awaited = *clash
		if err := t.storage.AwaitVacated(t.ctx, t.relation, clash.Other); err != nil {
			return err
		}
	}
}

// awaitEarlier waits for the transactions that announced a clashing value before each row's own was.
func (x *exclusion) awaitEarlier(r *rows, announcements []int64) error {
	t := x.table
	numbers, groups := groupRows(announcements)
	for i := 0; i < len(numbers); {
		earlier := t.storage.IntentsBefore(t.relation, x.Key, uint64(numbers[i]))
		var rival *storage.Intent
		if len(earlier) > 0 {
			values, err := x.valuesOf(r.only(groups[i]))
			if err == nil && values.Rows > 0 {
				rival, err = x.Rival(x.Intent(values), earlier)
			}
			if err != nil {
				return err
			}
		}
		if rival == nil {
			i++
		} else if err := t.storage.AwaitIntent(t.ctx, t.relation, rival); err != nil {
			return err
		}
	}
	return nil
}

// violation returns the error for one row. Like PostgreSQL's, it names the oldest of the rows that clash with it.
func (x *exclusion) violation(r *rows, holder int64) error {
	t := x.table
	values, err := x.valuesOf(r)
	if err != nil {
		return err
	}
	other, err := t.current([]int64{holder}, r.origins)
	if err != nil {
		return err
	}
	oldest, err := x.Exact(other.view, values)
	if err != nil {
		return err
	}
	failure := t.violation(t.relation, x.Key.Name, pgerr.ExclusionViolation,
		`conflicting key value violates exclusion constraint "%s"`, x.Key.Name)
	// Another transaction may have deleted them all just now.
	if oldest != nil {
		other.ids[0] = oldest.Other
		if _, err := other.at(x.key.positions); err != nil {
			return err
		}
		failure = failure.WithDetail("Key %s conflicts with existing key %s.",
			t.describeTerms(r, x.key, 0), t.describeTerms(other, x.key, 0))
	}
	return fault{err: failure}.in(r)
}

// affected returns the exclusion constraints that a change bears on, deferrable or not, but for those that are claimed.
func (t *table) affected(changed change, deferrable bool, claimed []uniqueKey) []*exclusion {
	if len(t.exclusions) == 0 {
		return nil
	}
	return lists.Filter(t.exclusions, func(x *exclusion) bool {
		return x.Key.Deferrable == deferrable && changed.touches(x.key.positions...) && !hasKey(claimed, x.key)
	})
}

// claimTogether claims the values of several rows in some constraints, and reports false if they must go one by one.
func claimTogether(some []*exclusion, r *rows) (bool, error) {
	for _, x := range some {
		if isClaimed, err := x.claimAll(r); !isClaimed || err != nil {
			return false, err
		}
	}
	return true, nil
}

// exclude claims the values that a change gives some rows, and reports false if they must be written one by one.
// Rows that have a fault are, since a clash may come before it.
func (t *table) exclude(r *rows, changed change, claimed []uniqueKey, first fault) (bool, error) {
	immediate := t.affected(changed, false, claimed)
	switch {
	case len(immediate) == 0:
		return true, nil
	case r.count() > 1 && first.err == nil:
		return claimTogether(immediate, r)
	case r.count() > 1 || first.err != nil:
		return first.err != nil && first.row == 0, nil
	}
	for _, x := range immediate {
		if holder, err := x.claim(r); err != nil {
			return false, err
		} else if holder != 0 {
			return false, x.violation(r, holder)
		}
	}
	return true, nil
}

// offerAll queues the checks of the deferrable constraints that a change bears on.
func (t *table) offerAll(r *rows, changed change) error {
	for _, key := range t.deferrableKeys {
		if changed.touches(key.positions...) {
			if err := t.offer(r, key); err != nil {
				return err
			}
		}
	}
	for _, x := range t.affected(changed, true, nil) {
		if err := x.offer(r); err != nil {
			return err
		}
	}
	return nil
}

// oneByOne visits each of some rows by itself.
func (s *Statement) oneByOne(r *rows, visit func(one *rows, chosen []int32) error) error {
	for row := range r.count() {
		chosen := vector.AllRows(r.count())[row : row+1]
		if err := s.checkCancel(); err != nil {
			return err
		}
		if err := visit(r.only(chosen), chosen); err != nil {
			return err
		}
	}
	return nil
}

// skipClashes inserts rows under DO NOTHING, with exclusion constraints among the arbiters.
func (c *resolver) skipClashes(r *rows, out *results) error {
	if r.count() == 0 {
		return nil
	}
	if isClaimed, err := claimTogether(c.exclusions, r); isClaimed || err != nil {
		if err != nil {
			return err
		}
		return c.resolve(r, out)
	}
	t := c.table
	return t.oneByOne(r, func(one *rows, _ []int32) error {
		for _, x := range c.exclusions {
			if holder, err := x.claim(one); err != nil {
				return err
			} else if holder != 0 {
				return t.storage.RequireSeen(t.relation, holder)
			}
		}
		return c.resolve(one, out)
	})
}
