package engine

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (s *Session) setConstraints(set *pg.ConstraintsSetStmt) error {
	s.warnOutsideBlock("SET CONSTRAINTS")
	scope := s.runner.Scope(s.tx.storage.Catalog())
	var keys []types.OID
	for _, node := range set.Constraints {
		found, err := deferrableKeys(&scope, node.GetRangeVar(), set.Deferred)
		if err != nil {
			return err
		}
		keys = append(keys, found...)
	}
	if len(keys) == 0 && len(set.Constraints) > 0 {
		return nil
	}
	return s.retime(keys, set.Deferred)
}

// deferrableKeys returns the foreign keys that a name stands for, with those of their tables' partitions.
// Names are unique only in a table, so it stands for all in the first schema that has any constraint so named.
func deferrableKeys(scope *names.Scope, name *pg.RangeVar, allMustBe bool) ([]types.OID, error) {
	if err := scope.CheckDatabase(name); err != nil {
		return nil, err
	}
	if name.Schemaname != "" && scope.Schema(name.Schemaname) == nil {
		return nil, names.NoSuchSchema(name.Schemaname)
	}
	if err := scope.CheckUsage(name.Schemaname); err != nil {
		return nil, err
	}
	for _, schema := range scope.Searched(name.Schemaname) {
		keys, hasOthers := constraintsNamed(scope.Catalog, schema.ID, name.Relname)
		switch {
		case hasOthers && allMustBe:
			return nil, pgerr.New(pgerr.WrongObjectType, `constraint "%s" is not deferrable`, name.Relname)
		case hasOthers || len(keys) > 0:
			return keys, nil
		}
	}
	return nil, pgerr.New(pgerr.UndefinedObject, `constraint "%s" does not exist`, name.Relname)
}

// constraintsNamed returns a schema's deferrable keys of some name, and whether any other constraint has the name.
func constraintsNamed(objects *catalog.Catalog, schema types.OID, name string) (keys []types.OID, hasOthers bool) {
	for _, object := range objects.Constrained(name, name) {
		if object.Identity().Name.Parent != schema {
			continue
		}
		table, isTable := object.(*catalog.Relation)
		if !isTable {
			hasOthers = true
			continue
		}
		index := slices.IndexFunc(table.ForeignKeys, func(key *catalog.ForeignKey) bool { return key.Name == name })
		if index < 0 || !table.ForeignKeys[index].Deferrable {
			hasOthers = true
			continue
		}
		keys = append(keys, withInherited(objects, table, table.ForeignKeys[index])...)
	}
	return keys, hasOthers
}

// withInherited returns the IDs of a table's foreign key and of its counterparts in all partitions beneath.
func withInherited(objects *catalog.Catalog, table *catalog.Relation, key *catalog.ForeignKey) []types.OID {
	ids := []types.OID{key.ID}
	for _, partition := range objects.Partitions(table.ID) {
		for _, inherited := range partition.ForeignKeys {
			if inherited.Parent == key.ID {
				ids = append(ids, withInherited(objects, partition, inherited)...)
			}
		}
	}
	return ids
}

// retime defers some foreign keys, or all, or else makes the checks that they have put off.
func (s *Session) retime(keys []types.OID, deferred bool) error {
	s.tx.deferred.Set(keys, deferred)
	if deferred || s.tx.deferred.IsEmpty() {
		return nil
	}
	return s.runner.CheckDeferred()
}
