package storage

import (
	"context"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
)

// names is the object whose keys are the names of all objects.
const names types.OID = 0

// Put creates an object, or replaces the one with its ID, which it locks exclusively.
// A name in use gives 42P07 or its like, after waiting for a transaction that has just taken it.
// Adding and dropping a relation's columns and keys needs nothing more; see Overwrite for retyping.
func (s *Statement) Put(ctx context.Context, object catalog.Object) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	identity := object.Identity()
	if err := s.lockForChange(ctx, identity.ID); err != nil {
		return err
	}
	for _, id := range object.Dependencies() {
		if err := s.lockObject(ctx, id, lock.AccessShare); err != nil {
			return err
		}
	}
	if err := s.claimName(ctx, identity, homeOf(object, s.tx.database)); err != nil {
		return err
	}
	if err := s.requireVisiblyFree(identity); err != nil {
		return err
	}
	change := objectChange{id: identity.ID, object: object}
	if err := s.logObjectChange(ctx, change); err != nil {
		return err
	}
	s.changeObject(change)
	return nil
}

// Drop removes an object, its rows and its grants. The caller sees to the other objects that depend on it.
func (s *Statement) Drop(ctx context.Context, id types.OID) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.lockForChange(ctx, id); err != nil {
		return err
	}
	if err := s.logObjectChange(ctx, objectChange{id: id}); err != nil {
		return err
	}
	for _, record := range s.tx.catalogOver(s.tx.committed()).AccessRecords(id) {
		s.changeObject(objectChange{id: record.Identity().ID})
	}
	s.changeObject(objectChange{id: id})
	return nil
}

func (s *Statement) changeObject(change objectChange) {
	// Buffered rows have the table's old columns.
	s.tx.flushTable(change.id)
	s.wrote, s.tx.writes.objects = true, append(s.tx.writes.objects, change)
}

func (s *Statement) claimName(ctx context.Context, identity catalog.Identity, home types.OID) error {
	requireFree := func() error {
		if other := s.tx.catalogOver(s.tx.committed()).Named(identity.Name); other != nil &&
			other.Identity().ID != identity.ID {
			if identity.Name.Space == catalog.AccessNames {
				// The statement meant to change the grants, whether or not any were stored.
				return ErrRestart
			}
			s.lostName = s.committed().Named(identity.Name) != other && s.tx.committed().Named(identity.Name) == other
			return identity.Name.Taken()
		}
		return nil
	}
	if err := requireFree(); err != nil {
		return err
	}
	if err := s.lockName(ctx, identity.Name, home); err != nil {
		return err
	}
	return requireFree()
}

// LockName holds a name until the transaction ends, whether or not an object has it or could have.
func (s *Statement) LockName(ctx context.Context, name catalog.Name) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.lockName(ctx, name, s.tx.database)
}

func (s *Statement) lockName(ctx context.Context, name catalog.Name, home types.OID) error {
	return s.tx.owner().Keys(ctx, names, []uint64{xxh3.Hash(name.AppendKey(oidKey(nil, home)))})
}

// WasOvertaken reports whether the statement has waited while others committed DDL, or has lost a name to one.
// Any fault that it has found in its catalog may then be out of date.
func (s *Statement) WasOvertaken() bool {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.lostName || (s.tx.locks.Waits > s.earlierWaits && s.tx.committed() != s.committed())
}

// lockObject locks an object, and makes sure that no other transaction has changed it since the statement's snapshot.
// Under ReadCommitted, one that another has created since is taken as it is: the caller found it in
// Transaction.Catalog.
func (s *Statement) lockObject(ctx context.Context, id types.OID, mode lock.Mode) error {
	if err := s.tx.owner().Object(ctx, s.tx.lockID(id), mode, lock.Wait); err != nil {
		return err
	}
	if seen := s.committed().Object(id); seen != nil && seen != s.tx.committed().Object(id) {
		return ErrRestart
	}
	return s.requireVisible(id)
}

// lockForChange also makes sure that the statement knows of all that depends on the object.
func (s *Statement) lockForChange(ctx context.Context, id types.OID) error {
	// DDL may change thousands of partitions, and waits for none of them.
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := s.lockObject(ctx, id, lock.AccessExclusive); err != nil {
		return err
	}
	if latest := s.tx.committed(); latest != s.committed() && latest.Object(id) != nil {
		for _, dependent := range latest.Dependents(id) {
			if s.committed().Object(dependent.Identity().ID) != dependent {
				return ErrRestart
			}
		}
	}
	return s.requireVisibleDependents(id)
}

// LockTable locks a table until the transaction ends. Each write takes the lock that it needs by itself.
func (s *Statement) LockTable(
	ctx context.Context, relation *catalog.Relation, mode lock.Mode, policy lock.Policy,
) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.lockTable(ctx, relation, mode, policy)
}

// LockUnlessDropped is LockTable, but under ReadCommitted it reports false for a table that another has dropped.
func (s *Statement) LockUnlessDropped(ctx context.Context, relation *catalog.Relation, mode lock.Mode) (bool, error) {
	err := s.LockTable(ctx, relation, mode, lock.Wait)
	if errors.Is(err, ErrRestart) && s.tx.Isolation == ReadCommitted && s.LatestCatalog().Object(relation.ID) == nil {
		return false, nil
	}
	return true, err
}

func (s *Statement) lockTable(
	ctx context.Context, relation *catalog.Relation, mode lock.Mode, policy lock.Policy,
) error {
	isCurrent, err := s.tx.lockTable(ctx, relation, mode, policy)
	if err != nil || isCurrent {
		return err
	}
	// The relation may be out of date by this statement's own doing, which a restart would only repeat.
	own := s.tx.writes.objects[min(len(s.start.objects), len(s.tx.writes.objects)):]
	if slices.ContainsFunc(own, func(change objectChange) bool { return change.id == relation.ID }) {
		return nil
	}
	// A restart with the same snapshot would find the same relation.
	if s.catalog.RelationByID(relation.ID) == relation {
		return s.outdated()
	}
	return ErrRestart
}

// lockTableToWrite locks a table whose rows the statement is to change.
func (s *Statement) lockTableToWrite(ctx context.Context, relation *catalog.Relation, mode lock.Mode) error {
	if err := s.lockTable(ctx, relation, mode, lock.Wait); err != nil {
		return err
	}
	return s.requireWritable(relation)
}

// HoldIfFree takes a relation's AccessShare lock, unless that would mean a wait.
func (s *Statement) HoldIfFree(ctx context.Context, relation *catalog.Relation) error {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	if err := s.tx.owner().Object(ctx, relation.ID, lock.AccessShare,
		lock.NoWait); !errors.Is(err, lock.ErrUnavailable) {
		return err
	}
	return nil
}
