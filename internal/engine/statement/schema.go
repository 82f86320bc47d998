package statement

import (
	"qserver/internal/catalog"
	"qserver/internal/executor"
	"qserver/internal/executor/spill"
	"qserver/internal/executor/write"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/types"
)

// writeSchema implements write.Schema.
type writeSchema struct{ *Snapshot }

// boundConstraints keeps the constraints of the tables that a session writes to, while the catalog stays the same.
type boundConstraints struct {
	catalogVersion uint64
	// role is the one for whom their functions were allowed or refused.
	role   types.OID
	tables map[*catalog.Relation]*plan.Constraints
}

// Constraints binds a table's constraints as the write reaches the table, and not with the write's plan. They must
// follow the latest catalog once the table is locked: a foreign key may have come to refer to it while the statement
// waited, or since the transaction's snapshot. And only the rows tell which partitions are written, or created.
func (w writeSchema) Constraints(table *catalog.Relation) (*plan.Constraints, error) {
	latest, kept := w.runner.Session.Transaction().Catalog(), &w.runner.constraints
	if role := w.Values.Role(); kept.catalogVersion != latest.Version() || kept.role != role {
		*kept = boundConstraints{latest.Version(), role, map[*catalog.Relation]*plan.Constraints{}}
	}
	if constraints := kept.tables[table]; constraints != nil {
		return constraints, nil
	}
	constraints, err := dml.Constraints(w.WithCatalog(latest).Binder(nil), table, latest)
	if err == nil {
		kept.tables[table] = constraints
	}
	return constraints, err
}

// AutoPartition works in a Snapshot of its own, since the statement's other workers are reading this one's names.
func (w writeSchema) AutoPartition(parent *catalog.Relation, bound *catalog.Bound) (*catalog.Relation, error) {
	latest := w.Storage.LatestCatalog()
	own := w.runner.snapshotWith(w.Storage, latest, latest)
	return w.runner.Session.AutoPartition(own, parent, bound)
}

func (w writeSchema) CreatesWhenOverwriting() bool { return w.Values.AutoCreateOnOverwrite }

func (w writeSchema) Deferred() *write.Deferred { return w.runner.Session.Deferred() }

func (w writeSchema) IsRestricted() bool { return w.runner.isRestricted }

func (w writeSchema) IsReplica() bool { return w.Values.IsReplica }

func (w writeSchema) Transaction() *write.Transaction {
	r := w.runner
	if r.writes == nil {
		files := &spill.Space{Create: r.Store.CreateScratch, Quota: r.fileQuota()}
		r.writes = write.NewTransaction(r.Budget, w.Values.WorkMemory, files)
	}
	return r.writes
}

// EndTransaction frees what the transaction's writes have kept.
func (r *Runner) EndTransaction() {
	if r.writes != nil {
		r.writes.Close()
		r.writes = nil
	}
}

// CheckDeferred does the work that the transaction has put off: all of it at the commit, and otherwise that which is no
// longer deferred.
func (r *Runner) CheckDeferred(atCommit bool) error {
	return r.InSnapshot(func(snap *Snapshot) error {
		return executor.Writing(snap.executorOptions(Inputs{}), func(s *write.Statement) error {
			return s.CheckDue(atCommit)
		})
	})
}

// Truncating fires the TRUNCATE triggers of some tables around the work that empties them.
func (snap *Snapshot) Truncating(tables []*catalog.Relation, empty func() error) error {
	return executor.Writing(snap.executorOptions(Inputs{}), func(s *write.Statement) error {
		return s.Truncate(tables, empty)
	})
}
