package storage

import (
	"context"

	"qserver/internal/catalog"
	"qserver/internal/storage/lock"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// Values clash under an exclusion constraint without being equal, so no lock on a hash can keep them apart.
// A writer announces its values instead, and compares them with those that others announced earlier: see lock.Intent.
// Then it looks in Current, which by then has the rows of each transaction whose intents were already gone.

// Intent is some values that a transaction has given an exclusion constraint, and has not yet committed.
type Intent = lock.Intent

// Announcement is what a writer learns as it announces some values.
type Announcement struct {
	// Number orders it among all others, and Earlier are the intents of other transactions.
	Number  uint64
	Earlier []*Intent
	mark    int
}

// Hash returns a hash of each row of some columns, which is the same for equal values.
func Hash(columns []*vector.Vector) []uint64 { return segment.Hash(columns) }

// Announce tells other transactions of values that are about to be written, and that must not change afterwards.
func (s *Statement) Announce(relation *catalog.Relation, intent Intent) Announcement {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	a := Announcement{mark: s.tx.locks.Mark()}
	a.Number, a.Earlier = s.tx.owner().Announce(relation.ID, intent)
	return a
}

// Withdraw takes back an announcement, since which the transaction has taken no lock.
func (s *Statement) Withdraw(a Announcement) {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	s.tx.locks.ReleaseTo(a.mark)
}

// IntentsBefore returns those of other transactions that are older than the announcement with a number.
func (s *Statement) IntentsBefore(relation *catalog.Relation, key *catalog.Key, number uint64) []*Intent {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.tx.owner().IntentsBefore(relation.ID, key.ID, number)
}

// AwaitIntent waits until another transaction's intent has been committed or taken back.
func (s *Statement) AwaitIntent(ctx context.Context, relation *catalog.Relation, intent *Intent) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.tx.owner().AwaitIntent(ctx, relation.ID, intent)
}

// AwaitVacated waits for any other transaction that has deleted a row, or changed its values in a constraint.
func (s *Statement) AwaitVacated(ctx context.Context, relation *catalog.Relation, id int64) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.tx.owner().AwaitVacated(ctx, relation.ID, committedRows([]int64{id}))
}

// RequireSeen is for a row of Current on whose account the statement does nothing. Above ReadCommitted, it gives 40001
// unless the snapshot has the row as it is.
func (s *Statement) RequireSeen(relation *catalog.Relation, id int64) error {
	s.Table(relation)
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.requireSeen(relation, []Match{{ID: id}}, lock.ForNoKeyUpdate)
}
