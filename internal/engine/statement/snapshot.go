package statement

import (
	"context"
	"errors"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/engine/settings"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// Snapshot is the world as one statement sees it: the catalog, the rows, the settings and the clock.
type Snapshot struct {
	Storage *storage.Statement
	// Values are the settings as the statement began, and Rights those of its role.
	Values *settings.Values
	Rights *catalog.Rights
	Names  names.Scope
	// Kernels is what functions are called with. Its Ctx ends when the statement is cancelled.
	Kernels function.Context

	runner *Runner
	env    types.Env
	// namesMutex lets kernels look names up, one worker at a time.
	namesMutex sync.Mutex
	// inspector is made when the statement first reads a system catalog.
	inspector     *system.Inspector
	inspectorOnce sync.Once
	// accesses are those of the running plan, which have been authorized.
	accesses  []*plan.Access
	caller    caller
	divisions divisions
	// views are for the bodies that the statement calls, and isView marks one. sets are theirs that it is reading.
	views  []*Snapshot
	isView bool
	sets   []*routineSet
	// unwatched is the running plan, unless that is ready for the writes of statements within it.
	unwatched *plan.Statement
	// rewritten has the table that DDL is writing again, and those that it is a partition of.
	rewritten []types.OID
	// sharesStorage says that Storage is a calling statement's, which will end it.
	sharesStorage bool
	// isStreaming says that a running query has taken the snapshot over, and will end it.
	isStreaming bool
	// onlyDescribes is set by describing.
	onlyDescribes bool
}

func (r *Runner) newSnapshot() *Snapshot {
	tx := r.Session.Transaction()
	if r.Settings.NoteQuery() {
		tx.Isolation = r.Isolation()
	}
	tx.LockTimeout = r.Settings.Current().LockTimeout
	r.TakeSavepoints()
	statement := tx.Statement()
	snap := r.snapshotWith(statement, statement.Catalog(), statement.CatalogAtStart())
	if r.body != nil {
		r.body.enclose(snap)
	}
	return snap
}

// snapshotWith returns a statement's snapshot, which finds objects in one catalog and privileges in another.
func (r *Runner) snapshotWith(statement *storage.Statement, objects, latest *catalog.Catalog) *Snapshot {
	values := r.Settings.Current()
	snap := &Snapshot{runner: r, Storage: statement, Values: values, env: values.Env, Names: r.Scope(objects)}
	if latest != objects {
		snap.Names.Latest = latest
	}
	snap.env.TransactionStart, snap.env.StatementStart = r.Session.Clock()
	snap.connect(r.Session.Context())
	return snap
}

// connect completes a new snapshot with the parts that lead back to it.
func (snap *Snapshot) connect(ctx context.Context) {
	snap.env.Names, snap.Rights = &snap.Names, snap.Names.Rights()
	snap.Kernels = function.Context{
		Ctx: ctx, Env: &snap.env, Session: connection{snap}, Sequences: sequences{snap},
		AdvisoryLocks: advisoryLocks{snap}, Random: &snap.runner.random, Memory: snap.runner.Budget,
	}
}

// WithCatalog returns the snapshot with a newer catalog, for work that reads none of its rows.
func (snap *Snapshot) WithCatalog(objects *catalog.Catalog) *Snapshot {
	if objects == snap.Names.Catalog {
		return snap
	}
	return snap.runner.snapshotWith(snap.Storage, objects, objects)
}

// Resolving does some work that looks names up. If that fails only because the snapshot is older than
// a table, column or function, the error says so: the client can then retry, and is not told that it is wrong.
func Resolving[T any](snap *Snapshot, work func(*Snapshot) (T, error)) (T, error) {
	found, err := work(snap)
	if err != nil && snap.Names.Latest != nil {
		if _, stillFails := work(snap.WithCatalog(snap.Names.Latest)); stillFails == nil {
			err = snap.Storage.Outdated()
		}
	}
	return found, err
}

// InSnapshot does some work in a snapshot of its own. Work that meets a newer
// change is undone and done again, so it must not have sent the client anything.
func (r *Runner) InSnapshot(work func(*Snapshot) error) error {
	return r.Restarting(func() error { return r.attempt(work) })
}

func (r *Runner) attempt(work func(*Snapshot) error) error {
	snap := r.newSnapshot()
	defer func() {
		if !snap.isStreaming {
			snap.closeSets()
			snap.Storage.Discard()
		}
	}()
	switch err := work(snap); {
	case errors.Is(err, storage.ErrRestart):
		snap.Storage.Restart()
		return err
	case err != nil || snap.isStreaming || snap.onlyDescribes:
		return snap.redactDetail(err)
	}
	return snap.Storage.Finish()
}

// describing is InSnapshot for work that only binds a statement. The client reads no row
// from it, so the statement can still restart with a newer snapshot when it is run.
func (r *Runner) describing(work func(*Snapshot) error) error {
	return r.InSnapshot(func(snap *Snapshot) error {
		snap.onlyDescribes = true
		return work(snap)
	})
}

var isolationLevels = map[string]storage.Isolation{
	"read uncommitted": storage.ReadCommitted, "read committed": storage.ReadCommitted,
	"repeatable read": storage.RepeatableRead, "serializable": storage.Serializable,
}

// Isolation returns the level that the session's settings ask for.
func (r *Runner) Isolation() storage.Isolation { return isolationLevels[r.Settings.Modes().Isolation] }

// Inspector returns what describes the database to the system catalogs. It is the same throughout the statement.
func (snap *Snapshot) Inspector() *system.Inspector {
	snap.inspectorOnce.Do(func() {
		snap.inspector = &system.Inspector{
			Namer: snap.Names.Namer(), Role: snap.Names.Role, RightsOf: snap.Names.RightsOf,
			Server: snap.runner.Session.Inspect(snap), Context: &snap.Kernels,
		}
	})
	return snap.inspector
}
