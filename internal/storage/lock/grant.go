package lock

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/types"
)

// Object locks a table or other object in a mode.
func (o *Owner) Object(ctx context.Context, id types.OID, mode Mode, policy Policy) error {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	target, held := o.enter(id)
	if held.modes&mode.set() != 0 {
		return nil
	}
	if err := o.modeRequest(target, mode).await(ctx, policy); err != nil {
		return err
	}
	held.modes |= mode.set()
	o.undo = append(o.undo, func() { held.modes &^= mode.set() })
	return nil
}

func (o *Owner) modeRequest(target *object, mode Mode) *request {
	return &request{owner: o, object: target, mode: mode, conflicts: func(other *holding) bool {
		return other.modes&conflicts[mode] != 0
	}}
}

func (o *Owner) rowRequest(target *object, rows *roaring64.Bitmap, mode RowMode) *request {
	return &request{owner: o, object: target, rows: rows, rowMode: mode, conflicts: func(other *holding) bool {
		locked := other.rows[mode.weakestConflict()]
		return locked != nil && locked.Intersects(rows)
	}}
}

// Rows locks some rows of a table, all at once, and returns those that the
// owner did not hold so strongly before. SkipLocked removes from rows those that it skips.
func (o *Owner) Rows(
	ctx context.Context, table types.OID, rows *roaring64.Bitmap, mode RowMode, policy Policy,
) (*roaring64.Bitmap, error) {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	target, held := o.enter(table)
	wanted := o.rowRequest(target, rows, mode)
	if policy == SkipLocked {
		for _, blocker := range wanted.blockers(false) {
			rows.AndNot(target.holdings[blocker].rows[mode.weakestConflict()])
		}
	}
	if err := wanted.await(ctx, policy); err != nil {
		return nil, err
	}
	var added *roaring64.Bitmap
	for level := range mode + 1 {
		added = o.grantRows(&held.rows[level], rows)
	}
	return added, nil
}

func (o *Owner) grantRows(held **roaring64.Bitmap, rows *roaring64.Bitmap) *roaring64.Bitmap {
	if *held == nil {
		*held = roaring64.New()
	}
	added := roaring64.AndNot(rows, *held)
	switch added.GetCardinality() {
	case 0:
	case 1:
		// Triggers and loops lock millions of rows one by one, and a bitmap for each would take ten times the memory.
		row := added.Minimum()
		(*held).Add(row)
		o.undo = append(o.undo, func() { (*held).Remove(row) })
	default:
		(*held).Or(added)
		o.undo = append(o.undo, func() { (*held).AndNot(added) })
	}
	return added
}

// Vacate notes that the owner has deleted some rows that it has locked, or given them another key.
func (o *Owner) Vacate(table types.OID, rows *roaring64.Bitmap) {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	_, held := o.enter(table)
	o.grantRows(&held.vacated, rows)
}

// AwaitVacated waits until no other owner has vacated any of some rows, so that it is known whether
// their keys are taken. It locks nothing, and does not wait for an owner that has only locked them.
func (o *Owner) AwaitVacated(ctx context.Context, table types.OID, rows *roaring64.Bitmap) error {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	target, _ := o.enter(table)
	wanted := &request{owner: o, object: target, conflicts: func(other *holding) bool {
		return other.vacated != nil && other.vacated.Intersects(rows)
	}}
	return wanted.await(ctx, Wait)
}

// escalationKeys is the number of keys past which an owner takes all of a table's.
const escalationKeys = 256 << 10

// Keys locks the hashes of some keys of a table, all at once and exclusively.
//
// An owner with many takes all keys instead, but only if no other has any:
// waiting for that would deadlock two loads of different rows.
func (o *Owner) Keys(ctx context.Context, table types.OID, hashes []uint64) error {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	target, held := o.enter(table)
	if held.allKeys || len(hashes) == 0 {
		return nil
	}
	wanted := &request{owner: o, object: target, conflicts: func(other *holding) bool {
		return other.allKeys || (len(other.keys) > 0 && slices.ContainsFunc(hashes, other.hasKey))
	}}
	if err := wanted.await(ctx, Wait); err != nil {
		return err
	}
	o.takeKeys(target, held, hashes)
	return nil
}

// TryKeys is Keys for those that no other owner holds. It returns the indexes of the rest, and never waits.
func (o *Owner) TryKeys(table types.OID, hashes []uint64) (refused []int) {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	target, held := o.enter(table)
	if held.allKeys {
		return nil
	}
	others := o.keyHolders(target)
	free := make([]uint64, 0, len(hashes))
	for i, hash := range hashes {
		if slices.ContainsFunc(others, func(other *holding) bool { return other.allKeys || other.hasKey(hash) }) {
			refused = append(refused, i)
		} else {
			free = append(free, hash)
		}
	}
	if len(free) > 0 {
		o.takeKeys(target, held, free)
	}
	return refused
}

func (o *Owner) keyHolders(target *object) (others []*holding) {
	for owner, held := range target.holdings {
		if owner != o && (held.allKeys || len(held.keys) > 0) {
			others = append(others, held)
		}
	}
	return others
}

func (o *Owner) takeKeys(target *object, held *holding, hashes []uint64) {
	if len(held.keys)+len(hashes) > escalationKeys && len(o.keyHolders(target)) == 0 {
		held.allKeys = true
		o.undo = append(o.undo, func() { held.allKeys = false })
		return
	}
	o.grantKeys(held, slices.DeleteFunc(slices.Clone(hashes), held.hasKey))
}

func (h *holding) hasKey(hash uint64) bool {
	_, found := h.keys[hash]
	return found
}

func (o *Owner) grantKeys(held *holding, added []uint64) {
	if held.keys == nil {
		held.keys = map[uint64]struct{}{}
	}
	for _, hash := range added {
		held.keys[hash] = struct{}{}
	}
	o.undo = append(o.undo, func() {
		for _, hash := range added {
			delete(held.keys, hash)
		}
	})
}
