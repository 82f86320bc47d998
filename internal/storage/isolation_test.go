package storage

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// bank is a table of accounts 0, 1, 2, ..., whose balances start equal to their keys.
type bank struct {
	t        *testing.T
	store    *Store
	accounts *catalog.Relation
}

func newBank(t *testing.T, accounts int) *bank {
	store := open(t, folderName, Options{InMemory: true, SegmentRows: 64})
	b := &bank{t, store, create(t, store, keyed(store, newTable(store, "accounts", types.Int8, types.Int8)))}
	insert(t, store, b.accounts, counting(b.accounts, 0, accounts))
	return b
}

func (b *bank) begin(isolation Isolation) *Transaction {
	tx := b.store.Begin(isolation)
	b.t.Cleanup(tx.Rollback)
	return tx
}

// run runs a statement as the engine does, again whenever it must restart.
func run(tx *Transaction, statement func(*Statement) error) error {
	for {
		if err := attempt(tx, statement); !errors.Is(err, ErrRestart) {
			return err
		}
	}
}

func (b *bank) add(key, amount int64) func(*Statement) error {
	return func(s *Statement) error {
		ids, err := readWords(s.Table(b.accounts), catalog.RowIDColumn, keyIs(key))
		if err != nil || len(ids) == 0 {
			return err
		}
		balances, err := s.Table(b.accounts).Fetch(ids, []catalog.ColumnID{2})
		if err != nil {
			return err
		}
		return s.Update(b.t.Context(), b.accounts, ids, []catalog.ColumnID{2}, oneWord(balances.Columns[0].Words[0]+amount))
	}
}

func (b *bank) remove(key int64) func(*Statement) error {
	return func(s *Statement) error {
		ids, err := readWords(s.Table(b.accounts), catalog.RowIDColumn, keyIs(key))
		return errors.Join(err, s.Delete(b.t.Context(), b.accounts, ids))
	}
}

func (b *bank) insert(key int64, onConflict OnConflict) func(*Statement) error {
	return func(s *Statement) error {
		row := counting(b.accounts, int(key), 1)
		values := KeyValues{b.accounts.Keys[0], row.Columns[:1]}
		claims, err := s.ClaimKeys(b.t.Context(), b.accounts, onConflict, values)
		switch {
		case err != nil:
			return err
		case claims[0].Existing[0] != 0:
			return pgerr.New(pgerr.UniqueViolation, "key %d is taken", key)
		}
		return s.Append(b.t.Context(), b.accounts, row)
	}
}

// blocked starts a statement that must wait for a lock, and returns a function that gives its result.
func (b *bank) blocked(tx *Transaction, statement func(*Statement) error) func() error {
	b.t.Helper()
	result, waiters := make(chan error, 1), b.store.LockWaiters()
	go func() { result <- run(tx, statement) }()
	for b.store.LockWaiters() == waiters {
		select {
		case err := <-result:
			b.t.Fatalf("the statement did not wait, and gave %v", err)
		case <-time.After(time.Millisecond):
		}
	}
	return func() error { return <-result }
}

func (b *bank) wantBalances(want ...int64) {
	b.t.Helper()
	wantWords(b.t, committedWords(b.t, b.store, b.accounts, 2), want...)
}

func TestReadCommittedLosesNoUpdate(t *testing.T) {
	b := newBank(t, 3)
	first, second := b.begin(ReadCommitted), b.begin(ReadCommitted)
	check(t, run(first, b.add(1, 10)))
	check(t, run(second, b.add(2, 10)))
	wantWords(t, wordsIn(t, second, b.accounts, 2), 0, 1, 12)
	result := b.blocked(second, b.add(1, 100))
	check(t, first.Commit())
	check(t, result())
	check(t, second.Commit())
	b.wantBalances(0, 111, 12)
}

func TestRepeatableReadFailsOnlyForChangedRow(t *testing.T) {
	b := newBank(t, 4)
	tx, undone := b.begin(RepeatableRead), b.begin(ReadCommitted)
	wantWords(t, wordsIn(t, tx, b.accounts, 2), 0, 1, 2, 3)
	check(t, autocommit(b.store, b.add(0, 10)))
	check(t, autocommit(b.store, b.remove(3)))
	check(t, autocommit(b.store, b.insert(4, ConflictFails)))
	check(t, b.store.Vacuum(t.Context()))

	check(t, run(undone, b.add(1, 10)))
	result := b.blocked(tx, b.add(1, 100))
	undone.Rollback()
	check(t, result())
	wantWords(t, wordsIn(t, tx, b.accounts, 2), 0, 101, 2, 3)
	wantCode(t, run(tx, b.insert(4, ConflictFails)), pgerr.UniqueViolation)
	for _, statement := range []func(*Statement) error{b.add(0, 1), b.add(3, 1), b.insert(4, ConflictSkips), b.insert(0, ConflictUpdates)} {
		wantCode(t, run(tx, statement), pgerr.SerializationFailure)
	}
}

func TestSerializableRefusesWriteSkew(t *testing.T) {
	b := newBank(t, 2)
	first, second, reader := b.begin(Serializable), b.begin(Serializable), b.begin(Serializable)
	wantWords(t, wordsIn(t, reader, b.accounts, 2), 0, 1)
	check(t, run(first, b.add(0, 10)))
	check(t, run(second, b.add(1, 10)))
	check(t, b.store.Vacuum(t.Context()))
	check(t, first.Commit())
	wantCode(t, second.Commit(), pgerr.SerializationFailure)
	check(t, reader.Commit())
	b.wantBalances(10, 1)
}

func TestDeadlockTimeoutAndCancel(t *testing.T) {
	b := newBank(t, 2)
	first, second := b.begin(ReadCommitted), b.begin(ReadCommitted)
	point := second.Savepoint()
	check(t, run(first, b.add(0, 10)))
	check(t, run(second, b.add(1, 100)))

	first.LockTimeout = time.Millisecond
	wantCode(t, run(first, b.add(1, 10)), pgerr.LockNotAvailable)
	first.LockTimeout = 0
	ctx, cancel := context.WithCancel(t.Context())
	result := b.blocked(first, func(s *Statement) error { return s.Truncate(ctx, b.accounts) })
	cancel()
	wantCode(t, result(), pgerr.QueryCanceled)

	result = b.blocked(first, b.add(1, 10))
	wantCode(t, run(second, b.add(0, 100)), pgerr.DeadlockDetected)
	second.RollbackTo(point)
	check(t, result())
	check(t, first.Commit())
	b.wantBalances(10, 11)
}

func TestKeyWaitsForItsWriter(t *testing.T) {
	for name, c := range map[string]struct {
		key             int64
		commits, clears bool
	}{
		"insert commits": {5, true, false}, "insert rolls back": {5, false, true},
		"delete commits": {1, true, true}, "delete rolls back": {1, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBank(t, 2)
			first, second := b.begin(ReadCommitted), b.begin(ReadCommitted)
			check(t, run(first, map[int64]func(*Statement) error{5: b.insert(5, ConflictFails), 1: b.remove(1)}[c.key]))
			check(t, run(second, b.insert(6, ConflictFails)))
			result := b.blocked(second, b.insert(c.key, ConflictFails))
			if c.commits {
				check(t, first.Commit())
			}
			first.Rollback()
			if err := result(); (err == nil) != c.clears || (err != nil && !pgerr.Is(err, pgerr.UniqueViolation)) {
				t.Fatalf("got %v", err)
			}
		})
	}
}

func TestRowLockModes(t *testing.T) {
	b := newBank(t, 3)
	child, parent := b.begin(ReadCommitted), b.begin(ReadCommitted)
	check(t, run(child, func(s *Statement) error {
		matches, err := s.LockMatches(t.Context(), b.accounts, []catalog.ColumnID{1}, oneWord(1).Columns, lock.ForKeyShare)
		wantWords(t, []int64{int64(len(matches))}, 1)
		return err
	}))
	check(t, run(parent, b.add(1, 10)))
	s := parent.Statement()
	ids := must(readWords(s.Table(b.accounts), catalog.RowIDColumn))(t)
	_, err := s.LockRows(t.Context(), b.accounts, ids, lock.ForUpdate, lock.NoWait)
	wantCode(t, err, pgerr.LockNotAvailable)
	if locked := must(s.LockRows(t.Context(), b.accounts, ids, lock.ForUpdate, lock.SkipLocked))(t); len(locked) != 2 || locked[1] != 2 {
		t.Fatalf("locked %v", locked)
	}
	result := b.blocked(parent, b.remove(1))
	child.Rollback()
	check(t, result())
}

func TestStatementKnowsItsOwnWrites(t *testing.T) {
	b := newBank(t, 1)
	s := b.begin(ReadCommitted).Statement()
	check(t, b.insert(7, ConflictFails)(s))
	keys := vector.Of(types.Int8, types.IntValue(7), types.Null(), types.IntValue(0), types.Null(), types.IntValue(7))
	values := KeyValues{b.accounts.Keys[0], []*vector.Vector{keys}}
	claim := must(s.ClaimKeys(t.Context(), b.accounts, ConflictUpdates, values))(t)[0]
	if !s.HasWritten(b.accounts, claim.Existing[0]) || s.HasWritten(b.accounts, claim.Existing[2]) || claim.Existing[1] != 0 || claim.Twin[3] != -1 || claim.Twin[4] != 0 {
		t.Fatalf("got %v", claim)
	}
	s.FirstWrites(b.accounts, []int64{1})
	if first := s.FirstWrites(b.accounts, []int64{1, 2, 2}); len(first) != 1 || first[0] != 1 {
		t.Fatalf("first writes are %v", first)
	}
}

func TestOverwriteAndTruncateBesideOlderSnapshot(t *testing.T) {
	b := newBank(t, 2)
	reader, writer := b.begin(RepeatableRead), b.begin(ReadCommitted)
	wantWords(t, wordsIn(t, reader, b.accounts, 1), 0, 1)
	check(t, run(writer, b.insert(2, ConflictFails)))
	overwriter := b.begin(ReadCommitted)
	result := b.blocked(overwriter, func(s *Statement) error {
		if err := s.Overwrite(t.Context(), b.accounts); err != nil {
			return err
		}
		return s.Append(t.Context(), b.accounts, counting(b.accounts, int(s.Table(b.accounts).RowCount()), 1))
	})
	check(t, writer.Commit())
	check(t, result())
	check(t, overwriter.Commit())
	b.wantBalances(3)
	wantWords(t, wordsIn(t, reader, b.accounts, 1), 0, 1)
	check(t, autocommit(b.store, func(s *Statement) error { return s.Truncate(t.Context(), b.accounts) }))
	wantWords(t, wordsIn(t, reader, b.accounts, 1), 0, 1)
}

func TestConcurrentDDL(t *testing.T) {
	b := newBank(t, 1)
	put := func(object catalog.Object) func(*Statement) error {
		return func(s *Statement) error { return s.Put(t.Context(), object) }
	}
	schema := create(t, b.store, &catalog.Schema{ID: b.store.NewOID(), Name: "s"})
	inSchema := newTable(b.store, "c")
	inSchema.Schema = schema.ID
	first, second, dropper := b.begin(ReadCommitted), b.begin(RepeatableRead), b.begin(ReadCommitted)
	check(t, run(first, put(newTable(b.store, "a"))))
	check(t, run(first, put(inSchema)))
	check(t, run(second, put(newTable(b.store, "b"))))
	sameName := b.blocked(second, put(newTable(b.store, "a")))
	drop := b.blocked(dropper, func(s *Statement) error {
		if len(s.Catalog().Dependents(schema.ID)) > 0 {
			return pgerr.New(pgerr.DependentObjectsStillExist, "not empty")
		}
		return s.Drop(t.Context(), schema.ID)
	})
	check(t, first.Commit())
	wantCode(t, sameName(), pgerr.DuplicateTable)
	wantCode(t, drop(), pgerr.DependentObjectsStillExist)
	check(t, second.Commit())
	if latest := b.store.Catalog(); latest.Relation(catalog.PublicSchema, "a") == nil || latest.Relation(catalog.PublicSchema, "b") == nil {
		t.Fatal("a table was lost")
	}

	stale := b.begin(ReadCommitted).Statement()
	create(t, b.store, b.accounts.Clone())
	if err := b.insert(9, ConflictFails)(stale); !errors.Is(err, ErrRestart) {
		t.Fatalf("writing to an altered table gave %v", err)
	}
}

func TestTransfersKeepTheTotal(t *testing.T) {
	const accounts, total = 100, 99 * 100 / 2
	b := newBank(t, accounts)
	var clients sync.WaitGroup
	for client := range 8 {
		clients.Go(func() {
			random := rand.New(rand.NewPCG(uint64(client), 0))
			for range 150 {
				tx := b.store.Begin(Isolation(client % 3))
				err := run(tx, b.add(random.Int64N(accounts), -5))
				if err == nil {
					err = run(tx, b.add(random.Int64N(10), 5))
				}
				if err == nil {
					err = tx.Commit()
				}
				if tx.Rollback(); err != nil && !pgerr.Is(err, pgerr.SerializationFailure) && !pgerr.Is(err, pgerr.DeadlockDetected) {
					t.Error(err)
				}
			}
		})
	}
	ctx, done := context.WithCancel(t.Context())
	go func() { clients.Wait(); done() }()
	for last := false; !last; {
		last = ctx.Err() != nil
		sum := int64(0)
		for _, balance := range committedWords(t, b.store, b.accounts, 2) {
			sum += balance
		}
		if err := b.store.Vacuum(t.Context()); sum != total || err != nil {
			t.Errorf("total is %d, want %d; vacuum gave %v", sum, total, err)
		}
	}
}
