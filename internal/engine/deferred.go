package engine

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/executor"
	"qserver/internal/executor/write"
	"qserver/internal/pgerr"
)

// Deferred implements write.Schema.
func (snap *snapshot) Deferred() *write.Deferred { return &snap.session.tx.deferred }

func (s *Session) setConstraints(set *pg.ConstraintsSetStmt) error {
	s.warnOutsideBlock("SET CONSTRAINTS")
	var names []string
	for _, node := range set.Constraints {
		name := node.GetRangeVar().Relname
		switch exists, deferrable := findConstraint(s.tx.storage.Catalog(), name); {
		case !exists:
			return pgerr.New(pgerr.UndefinedObject, `constraint "%s" does not exist`, name)
		case set.Deferred && !deferrable:
			return pgerr.New(pgerr.WrongObjectType, `constraint "%s" is not deferrable`, name)
		}
		names = append(names, name)
	}
	return s.retime(names, set.Deferred)
}

func findConstraint(objects *catalog.Catalog, name string) (exists, deferrable bool) {
	for table := range catalog.All[*catalog.Relation](objects) {
		exists = exists || table.HasConstraint(name)
		for _, key := range table.ForeignKeys {
			deferrable = deferrable || (key.Name == name && key.Deferrable)
		}
	}
	return exists, deferrable
}

// retime defers the named foreign keys, or all, or else makes the checks that they have put off.
func (s *Session) retime(names []string, deferred bool) error {
	s.tx.deferred.Set(names, deferred)
	if deferred || s.tx.deferred.IsEmpty() {
		return nil
	}
	return s.inSnapshot(func(snap *snapshot) error { return executor.CheckDeferred(snap.executorOptions(inputs{})) })
}
