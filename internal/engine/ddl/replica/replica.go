// Package replica runs ALTER TABLE ... REPLICA IDENTITY. qserver publishes nothing, so it is only shown and dumped.
package replica

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
)

// SetIdentity changes a clone of a table.
func SetIdentity(scope *names.Scope, table *catalog.Relation, stmt *pg.ReplicaIdentityStmt) error {
	table.ReplicaIdentity, table.ReplicaIndex = stmt.IdentityType, 0
	if stmt.Name == "" {
		return nil
	}
	named := scope.RelationIn(table.Schema, stmt.Name)
	if named == nil {
		return pgerr.New(pgerr.UndefinedObject, `index "%s" for table "%s" does not exist`, stmt.Name, table.Name)
	}
	index, isIndex := scope.Catalog.Object(named.ID).(*catalog.Index)
	if !isIndex {
		return catalog.NotA(named, catalog.IndexRelation)
	}
	table.ReplicaIndex = index.ID
	return checkIndex(table, index)
}

func checkIndex(table *catalog.Relation, index *catalog.Index) error {
	cannotUse := func(code pgerr.Code, kind string) error {
		return pgerr.New(code, `cannot use %s index "%s" as replica identity`, kind, index.Name)
	}
	switch key := table.KeyByID(index.ID); {
	case index.Table != table.ID:
		return pgerr.New(pgerr.WrongObjectType, `"%s" is not an index for table "%s"`, index.Name, table.Name)
	case key == nil:
		return cannotUse(pgerr.WrongObjectType, "non-unique")
	case key.Deferrable:
		return cannotUse(pgerr.FeatureNotSupported, "non-immediate")
	case slices.ContainsFunc(index.Terms, func(term catalog.IndexTerm) bool { return term.Expression != nil }):
		return cannotUse(pgerr.FeatureNotSupported, "expression")
	case index.Predicate != nil:
		return cannotUse(pgerr.FeatureNotSupported, "partial")
	}
	for _, term := range index.Terms {
		if column := table.ColumnByID(term.Column); !column.NotNull {
			return pgerr.New(pgerr.WrongObjectType,
				`index "%s" cannot be used as replica identity because column "%s" is nullable`,
				index.Name, column.Name)
		}
	}
	return nil
}

// CheckNullable fails if a column must stay NOT NULL for the sake of its table's replica identity.
func CheckNullable(table *catalog.Relation, column *catalog.Column) error {
	if key := table.KeyByID(table.ReplicaIndex); key != nil && slices.Contains(key.Columns, column.ID) {
		return pgerr.New(pgerr.InvalidTableDefinition, `column "%s" is in index used as replica identity`, column.Name)
	}
	return nil
}
