package storage

import (
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/segment"
	"qserver/internal/storage/table"
	"qserver/internal/vector"
)

// A value of a unique key is kept from a second row in one of two ways:
//
//  1. If a committed row has it, that row stands for it. Whoever deletes the row or changes its key marks it as
//     vacated, and others who want the value wait to learn whether that commits.
//  2. If none has, whoever adds it holds a lock on its hash until the end of the transaction.
//
// So a value that is taken is never locked, and any number of transactions may find it taken at once. And none waits
// for a row while it holds locks on values that it has yet to add: the row's owner may be about to add one of them.

// OnConflict says what the caller of ClaimKeys will do about a row that has a key already.
type OnConflict uint8

// The answers to a conflict. Above ReadCommitted, the last two give 40001
// for a row that the snapshot does not have as it is.
const (
	ConflictFails OnConflict = iota
	ConflictSkips
	// ConflictUpdates locks the row, so that it can be read from Current and updated with no restart.
	ConflictUpdates
)

// KeyValues is what some new rows have in a key: a vector for each of its columns.
type KeyValues struct {
	Key    *catalog.Key
	Values []*vector.Vector
}

// Claim says, for each row that is to be appended, what has its key already.
type Claim struct {
	// Existing is the ID of the row in Current with the same key, or 0.
	Existing []int64
	// Twin is the index of the nearest earlier row among those given with the same key, or -1.
	Twin []int32
}

// ClaimKeys finds which of some new rows have a value that is taken in any of some keys, and locks the values of
// the other rows. It waits for any transaction that is adding or deleting one of them. It returns a Claim for each key.
func (s *Statement) ClaimKeys(
	ctx context.Context, relation *catalog.Relation, onConflict OnConflict, keys ...KeyValues,
) ([]Claim, error) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockTable(ctx, relation, lock.RowExclusive, lock.Wait); err != nil {
		return nil, err
	}
	c := keyClaim{Statement: s, relation: relation, onConflict: onConflict, keys: keys}
	for _, each := range keys {
		hashes := segment.Hash(each.Values)
		twins := table.Twins(each.Values, hashes, each.Key.NullsNotDistinct)
		c.hashes = append(c.hashes, hashes)
		c.claims = append(c.claims, Claim{Existing: make([]int64, len(hashes)), Twin: twins})
	}
	for {
		matches, settled, err := c.try(ctx)
		switch {
		case err != nil:
			return nil, err
		case settled && onConflict == ConflictFails:
			return c.claims, s.requireUnread(relation, matches)
		case settled:
			s.noteRead(relation, c.addTo)
			return c.claims, s.requireSeen(relation, matches, lock.ForNoKeyUpdate)
		}
	}
}

// keyClaim is one call of ClaimKeys. hashes and claims have an entry for each of keys.
type keyClaim struct {
	*Statement
	relation   *catalog.Relation
	onConflict OnConflict
	keys       []KeyValues
	hashes     [][]uint64
	claims     []Claim
}

// addTo records the keys as read, since what the statement does depends on whether they are taken.
func (c *keyClaim) addTo(reads *table.Reads) {
	use := table.UsesPresence
	if c.onConflict == ConflictUpdates {
		use = table.UsesValues
	}
	for _, each := range c.keys {
		reads.AddKeys(each.Key.Columns, each.Values, each.Key.NullsNotDistinct, use)
	}
}

// try reports whether what it found still held once it had its locks.
func (c *keyClaim) try(ctx context.Context) (matches []Match, settled bool, err error) {
	id, snapshots, owner := c.relation.ID, &c.tx.store.snapshots, c.tx.owner()
	before := &snapshot{moment: moment{state: snapshots.pin()}}
	defer snapshots.unpin(before.state)
	matches, err = c.lookUp(before.state)
	if err != nil {
		return nil, false, err
	}
	if len(matches) > 0 {
		rows := committedRows(table.IDs(matches))
		if c.onConflict == ConflictUpdates {
			_, err = owner.Rows(ctx, id, rows, lock.ForNoKeyUpdate, lock.Wait)
		} else {
			err = owner.AwaitVacated(ctx, id, rows)
		}
		if err != nil || before.conflictWith(id, rows, lock.ForKeyShare) != noConflict {
			return nil, false, err
		}
	}
	free, mark := c.freeHashes(), owner.Mark()
	if err := owner.Keys(ctx, id, free); err != nil {
		return nil, false, err
	}
	// A transaction lets go of its locks only after its commit can be seen.
	if len(free) == 0 || !snapshots.latest.Load().version(id).changedSince(before.version(id)) {
		return matches, true, nil
	}
	after := snapshots.pin()
	defer snapshots.unpin(after)
	again, err := c.lookUp(after)
	if err == nil && !slices.Equal(matches, again) {
		owner.ReleaseTo(mark)
		return nil, false, nil
	}
	return matches, true, err
}

// lookUp sets each claim's Existing, and returns all the rows found.
func (c *keyClaim) lookUp(committed *state) (all []Match, err error) {
	view, err := c.tx.current(c.relation, committed)
	if err != nil {
		return nil, err
	}
	view = view.WithMergedFilter(&c.merged)
	for k, each := range c.keys {
		matches, err := view.Lookup(each.Key.Columns, each.Values, each.Key.NullsNotDistinct)
		if err != nil {
			return nil, err
		}
		clear(c.claims[k].Existing)
		for _, match := range matches {
			c.claims[k].Existing[match.Probe] = match.ID
		}
		all = append(all, matches...)
	}
	return all, nil
}

// freeHashes returns what must be locked for the rows that meet no stored one.
func (c *keyClaim) freeHashes() (free []uint64) {
	for k, each := range c.keys {
		free = slices.Grow(free, len(c.hashes[k]))
		for row, hash := range c.hashes[k] {
			isTaken := slices.ContainsFunc(c.claims, func(claim Claim) bool { return claim.Existing[row] != 0 })
			if !isTaken && (each.Key.NullsNotDistinct || !table.HasNull(each.Values, row)) {
				free = append(free, hash+uint64(each.Key.ID))
			}
		}
	}
	return free
}
