package engine

import (
	"qserver/internal/catalog"
	"qserver/internal/plan"
)

// boundConstraints keeps the constraints of the tables that a session writes to, while the catalog stays the same.
type boundConstraints struct {
	catalogVersion uint64
	tables         map[*catalog.Relation]*plan.Constraints
}

// Constraints implements write.Schema. It reads the latest catalog, since a foreign
// key may have come to refer to the table while the statement waited to lock it.
func (snap *snapshot) Constraints(table *catalog.Relation) (*plan.Constraints, error) {
	latest, kept := snap.session.tx.storage.Catalog(), &snap.session.constraints
	if kept.catalogVersion != latest.Version() {
		*kept = boundConstraints{catalogVersion: latest.Version(), tables: map[*catalog.Relation]*plan.Constraints{}}
	}
	if constraints := kept.tables[table]; constraints != nil {
		return constraints, nil
	}
	constraints, err := snap.withCatalog(latest).binder(nil, nil, false).Constraints(table, latest)
	if err == nil {
		kept.tables[table] = constraints
	}
	return constraints, err
}

// AutoPartition implements write.Schema. The statement's own names stay as they were, since its other workers read them.
func (snap *snapshot) AutoPartition(parent *catalog.Relation, bound *catalog.Bound) (*catalog.Relation, error) {
	latest := snap.storage.LatestCatalog()
	own := snap.session.snapshotWith(snap.storage, latest, latest)
	return own.definitionContext(nil, &portal{statement: &prepared{}}).AutoPartition(parent, bound)
}

// CreatesWhenOverwriting implements write.Schema.
func (snap *snapshot) CreatesWhenOverwriting() bool { return snap.values.AutoCreateOnOverwrite }
