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

// deferrableKeys returns the constraints that a name stands for, with those of their tables' partitions.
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

// constraintsNamed returns a schema's deferrable constraints of some name, and whether any other has the name.
func constraintsNamed(objects *catalog.Catalog, schema types.OID, name string) (keys []types.OID, hasOthers bool) {
	for _, object := range objects.Constrained(name, name) {
		if object.Identity().Name.Parent != schema {
			continue
		}
		var all []deferrable
		table, isTable := object.(*catalog.Relation)
		if isTable {
			all = deferrablesOf(objects, table)
		}
		if i := slices.IndexFunc(all, func(each deferrable) bool { return each.name == name }); i >= 0 {
			keys = append(keys, withInherited(objects, table, all[i].id)...)
		} else {
			hasOthers = true
		}
	}
	return keys, hasOthers
}

// deferrable is a constraint that can be deferred. It goes by the ID of its key or trigger.
type deferrable struct {
	name string
	// parent is the one that a partition has it for, or 0.
	id, parent types.OID
}

func deferrablesOf(objects *catalog.Catalog, table *catalog.Relation) (all []deferrable) {
	for _, key := range table.ForeignKeys {
		if key.Deferrable {
			all = append(all, deferrable{key.Name, key.ID, key.Parent})
		}
	}
	for _, key := range table.EnforcingKeys() {
		if key.Deferrable {
			all = append(all, deferrable{key.Name, key.ID, objects.Object(key.ID).(*catalog.Index).Parent})
		}
	}
	for _, t := range table.Triggers {
		if t.Constraint.Deferrable {
			all = append(all, deferrable{t.Constraint.Name, t.ID, t.Parent})
		}
	}
	return all
}

// withInherited returns the ID of a table's constraint, and those of its counterparts in all partitions beneath.
func withInherited(objects *catalog.Catalog, table *catalog.Relation, id types.OID) []types.OID {
	ids := []types.OID{id}
	for _, partition := range objects.Partitions(table.ID) {
		for _, inherited := range deferrablesOf(objects, partition) {
			if inherited.parent == id {
				ids = append(ids, withInherited(objects, partition, inherited.id)...)
			}
		}
	}
	return ids
}

// retime defers some constraints, or all, or else does the work that they have put off.
func (s *Session) retime(keys []types.OID, deferred bool) error {
	s.tx.deferred.Set(keys, deferred)
	if deferred || s.tx.deferred.IsEmpty() {
		return nil
	}
	return s.runner.CheckDeferred(false)
}

func (d definer) AwaitedTables() []types.OID { return d.session.tx.deferred.Tables() }

func (d definer) Truncating(tables []*catalog.Relation, empty func() error) error {
	return d.snap.Truncating(tables, empty)
}
