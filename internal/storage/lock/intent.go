package lock

import (
	"context"
	"slices"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// Intent is some values that an owner has given an exclusion constraint. It never changes, and is held as a lock is.
// The manager only lists intents in the order in which they came. Of two that clash, the later one's owner sees that
// and waits, so the comparing is done outside the manager's mutex.
type Intent struct {
	Constraint types.OID
	// Values is nil once an owner has announced too many. The intent then stands for all that it has yet to write.
	Values *vector.Batch
	// Hashes has one for each row. Rows that clash have the same.
	Hashes []uint64

	number uint64
}

// An owner's intents for one table are bounded, since they stay in memory and others compare their rows with each.
const (
	maxIntentRows  = 8 << 10
	maxIntentBytes = 4 << 20
)

// intents is those of one holding.
type intents struct {
	list        []*Intent
	rows, bytes int
	// unlisted are the constraints for which an intent stands for all values.
	unlisted []types.OID
}

// Announce adds an intent. It returns its number, and the other owners' intents for its constraint.
func (o *Owner) Announce(table types.OID, intent Intent) (number uint64, earlier []*Intent) {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	target, held := o.enter(table)
	o.manager.lastIntent++
	intent.number = o.manager.lastIntent
	if before := held.intents; !slices.Contains(before.unlisted, intent.Constraint) {
		held.intents.rows += intent.Values.Rows
		held.intents.bytes += intent.Values.Size()
		if held.intents.rows > maxIntentRows || held.intents.bytes > maxIntentBytes {
			intent.Values, intent.Hashes = nil, nil
			held.intents.unlisted = append(held.intents.unlisted, intent.Constraint)
		}
		held.intents.list = append(held.intents.list, &intent)
		o.undo = append(o.undo, func() { held.intents = before })
	}
	return intent.number, o.intentsBefore(target, intent.Constraint, intent.number)
}

// IntentsBefore returns the other owners' intents for a constraint that have lesser numbers.
func (o *Owner) IntentsBefore(table, constraint types.OID, number uint64) []*Intent {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	target, _ := o.enter(table)
	return o.intentsBefore(target, constraint, number)
}

func (o *Owner) intentsBefore(target *object, constraint types.OID, number uint64) (earlier []*Intent) {
	for owner, held := range target.holdings {
		if owner == o {
			continue
		}
		for _, intent := range held.intents.list {
			if intent.Constraint == constraint && intent.number < number {
				earlier = append(earlier, intent)
			}
		}
	}
	return earlier
}

// AwaitIntent waits until no owner holds an intent.
func (o *Owner) AwaitIntent(ctx context.Context, table types.OID, intent *Intent) error {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	target, _ := o.enter(table)
	wanted := &request{owner: o, object: target, conflicts: func(other *holding) bool {
		return slices.Contains(other.intents.list, intent)
	}}
	return wanted.await(ctx, Wait)
}
