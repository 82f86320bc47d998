package engine

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/engine/statement"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
)

// lockTables takes no snapshot, so that a transaction can lock first and then see all that was committed.
func (s *Session) lockTables(stmt *pg.LockStmt) error {
	if err := s.requireBlock("LOCK TABLE"); err != nil {
		return err
	}
	s.tx.storage.LockTimeout = s.settings.Current().LockTimeout
	// The grammar numbers the modes as storage does.
	mode, policy := lock.Mode(stmt.Mode), lock.Wait
	if stmt.Nowait {
		policy = lock.NoWait
	}
	if mode == lock.AccessShare && s.tx.storage.HasSnapshot() {
		return s.runner.InSnapshot(func(snap *statement.Snapshot) error { return lockToRead(snap, stmt.Relations) })
	}
	take := func(relation *catalog.Relation) error {
		return s.tx.storage.LockTable(s.interrupts.ctx, relation, mode, policy)
	}
	for _, name := range stmt.Relations {
		err := s.runner.Restarting(func() error {
			scope := s.runner.Scope(s.tx.storage.Catalog())
			return lockNamed(&scope, name.GetRangeVar(), mode, take)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// lockToRead is ACCESS SHARE in a transaction that has its snapshot, as pg_dump's has. That mode promises
// that the tables will stay as they are, and the snapshot sees to it already. So it holds up later DDL,
// but neither waits for DDL that is under way nor fails for a table that has been dropped since.
func lockToRead(snap *statement.Snapshot, tables []*pg.Node) error {
	take := func(relation *catalog.Relation) error {
		return snap.Storage.HoldIfFree(snap.Kernels.Ctx, relation)
	}
	for _, name := range tables {
		_, err := statement.Resolving(snap, func(snap *statement.Snapshot) (struct{}, error) {
			return struct{}{}, lockNamed(&snap.Names, name.GetRangeVar(), lock.AccessShare, take)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// lockNamed locks a table, or a view and all that it reads.
func lockNamed(scope *names.Scope, name *pg.RangeVar, mode lock.Mode, take func(*catalog.Relation) error) error {
	named, err := scope.Existing(name)
	if err != nil {
		return err
	}
	if named.Kind != catalog.Table && named.Kind != catalog.PartitionedTable && named.Kind != catalog.View {
		return pgerr.New(pgerr.WrongObjectType, `cannot lock relation "%s"`, named.Name).
			WithDetail("%s", named.Kind.Refusal())
	}
	if err := mayLock(scope.Rights(), named, mode); err != nil {
		return err
	}
	relations := []*catalog.Relation{named}
	for i := 0; i < len(relations); i++ {
		if err := take(relations[i]); err != nil {
			return err
		}
		for _, id := range relations[i].Query.AppendDependencies(nil) {
			if read := scope.Catalog.RelationByID(id); read != nil && !slices.Contains(relations, read) {
				viewOwner := scope.RightsOf(scope.Rights().AccessTo(relations[i]).Owner)
				if err := mayLock(viewOwner, read, mode); err != nil {
					return err
				}
				relations = append(relations, read)
			}
		}
		if relations[i].Partitioning != nil && (name.Inh || i > 0 || relations[i].IsHypertable()) {
			relations = append(relations, scope.Catalog.Partitions(relations[i].ID)...)
		}
	}
	return nil
}
