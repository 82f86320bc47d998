package engine

import (
	"errors"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/engine/settings"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// snapshot is the world as one statement sees it: the catalog, the rows, the
// settings and the clock. It is the binder's catalog and the kernels' session.
type snapshot struct {
	// namesMutex lets kernels look names up, one worker at a time.
	namesMutex sync.Mutex

	session *Session
	storage *storage.Statement
	values  *settings.Values
	names   names.Scope
	env     types.Env
	kernels function.Context
	// inspector is made when the statement first reads a system catalog.
	inspector     *system.Inspector
	inspectorOnce sync.Once
	rights        *catalog.Rights
	// accesses are those of the running plan, which have been authorized.
	accesses []*plan.Access
	caller   caller
	// isStreaming says that a running query has taken the snapshot over, and will end it.
	isStreaming bool
	// onlyDescribes is set by describing.
	onlyDescribes bool
}

var isolationLevels = map[string]storage.Isolation{
	"read uncommitted": storage.ReadCommitted, "read committed": storage.ReadCommitted,
	"repeatable read": storage.RepeatableRead, "serializable": storage.Serializable,
}

func (s *Session) newSnapshot() *snapshot {
	if s.settings.NoteQuery() {
		s.tx.storage.Isolation = isolationLevels[s.settings.Modes().Isolation]
	}
	s.tx.storage.LockTimeout = s.settings.Current().LockTimeout
	statement := s.tx.storage.Statement()
	return s.snapshotWith(statement, statement.Catalog(), statement.CatalogAtStart())
}

// snapshotWith returns a statement's snapshot, which finds objects in one catalog and privileges in another.
func (s *Session) snapshotWith(statement *storage.Statement, objects, latest *catalog.Catalog) *snapshot {
	values := s.settings.Current()
	snap := &snapshot{session: s, storage: statement, values: values, env: values.Env, names: s.scope(objects)}
	if latest != objects {
		snap.names.Latest = latest
	}
	snap.env.Names, snap.rights = &snap.names, snap.names.Rights()
	snap.env.TransactionStart, snap.env.StatementStart = s.tx.start, s.statementStart
	snap.kernels = function.Context{
		Ctx: s.interrupts.ctx, Env: &snap.env, Session: snap, Sequences: sequences{snap},
		AdvisoryLocks: advisoryLocks{snap}, Random: &s.random, Memory: s.engine.budget,
	}
	return snap
}

// withCatalog returns the snapshot with a newer catalog, for work that reads none of its rows.
func (snap *snapshot) withCatalog(objects *catalog.Catalog) *snapshot {
	if objects == snap.names.Catalog {
		return snap
	}
	return snap.session.snapshotWith(snap.storage, objects, objects)
}

// resolving does some work that looks names up. If that fails only because the snapshot is older than
// a table, column or function, the error says so: the client can then retry, and is not told that it is wrong.
func resolving[T any](snap *snapshot, work func(*snapshot) (T, error)) (T, error) {
	found, err := work(snap)
	if err != nil && snap.names.Latest != nil {
		if _, stillFails := work(snap.withCatalog(snap.names.Latest)); stillFails == nil {
			err = snap.storage.Outdated()
		}
	}
	return found, err
}

func (s *Session) scope(objects *catalog.Catalog) names.Scope {
	values := s.settings.Current()
	return names.Scope{
		Catalog: objects, Database: s.database, Role: values.Role(), SessionRole: values.SessionRole(),
		SearchPath: values.SearchPath, TemporarySchema: s.temporarySchema,
	}
}

// inSnapshot does some work in a snapshot of its own. Work that meets a newer
// change is undone and done again, so it must not have sent the client anything.
func (s *Session) inSnapshot(work func(*snapshot) error) error {
	return s.restarting(func() error { return s.attempt(work) })
}

func (s *Session) attempt(work func(*snapshot) error) error {
	snap := s.newSnapshot()
	defer func() {
		if !snap.isStreaming {
			snap.storage.Discard()
		}
	}()
	switch err := work(snap); {
	case errors.Is(err, storage.ErrRestart):
		snap.storage.Restart()
		return err
	case err != nil || snap.isStreaming || snap.onlyDescribes:
		return snap.conceal(err)
	}
	return snap.storage.Finish()
}

// describing is inSnapshot for work that only binds a statement. The client reads no row
// from it, so the statement can still restart with a newer snapshot when it is run.
func (s *Session) describing(work func(*snapshot) error) error {
	return s.inSnapshot(func(snap *snapshot) error {
		snap.onlyDescribes = true
		return work(snap)
	})
}

// binder returns a binder for a statement that has some parameters. If infer, it may have more.
func (snap *snapshot) binder(parsed *parser.Statement, params []*types.Type, infer bool) *bind.Binder {
	return bind.New(parsed, bind.Options{
		Catalog: snap, Definitions: &snap.names, Files: snap, Functions: system.Functions(), Context: &snap.kernels,
		Params: params, AllowParams: infer, Database: snap.session.database,
		PartialUpdate: snap.values.PartialUpdate, PartialUpdateRefusesNewKeys: snap.values.PartialUpdateRefusesNewKeys,
	})
}

// Relation implements bind.Catalog.
func (snap *snapshot) Relation(schema, name string) (*catalog.Relation, error) {
	if err := snap.names.CheckUsage(schema); err != nil {
		return nil, err
	}
	return snap.admit(snap.names.Relation(schema, name))
}

// RelationByID implements bind.Catalog.
func (snap *snapshot) RelationByID(id types.OID) (*catalog.Relation, error) {
	return snap.admit(catalog.AsRelation(snap.names.Object(id)))
}

// Partitions implements bind.Catalog.
func (snap *snapshot) Partitions(table types.OID) []*catalog.Relation {
	return snap.names.Catalog.Partitions(table)
}

func (snap *snapshot) admit(relation *catalog.Relation) (*catalog.Relation, error) {
	switch {
	case relation == nil || system.Holds(relation.ID):
	case relation.Kind == catalog.IndexRelation || relation.Kind == catalog.CompositeType:
		return nil, relation.CannotOpen()
	case relation.Schema != snap.names.OwnSchema() && snap.names.Catalog.IsTemporary(relation):
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot access temporary tables of other sessions")
	case relation.Kind == catalog.View && snap.values.RestrictViews:
		return nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState, `access to non-system view "%s" is restricted`, relation.Name)
	}
	return relation, nil
}

// Notify implements function.Session.
func (snap *snapshot) Notify(notice *pgerr.Error) { snap.session.notify(notice) }

// Setting implements function.Session.
func (snap *snapshot) Setting(name string) (string, error) {
	shown, err := snap.session.settings.Show(name)
	return shown.Value, err
}

// Configure implements function.Session.
func (snap *snapshot) Configure(name string, value types.Value, local bool) error {
	if value.Null {
		return snap.session.settings.Reset(name, local)
	}
	return snap.session.settings.Set(name, value.Bytes, local)
}

// Identity implements function.Session.
func (snap *snapshot) Identity() function.Identity {
	s := snap.session
	return function.Identity{
		Database: s.database, User: snap.rights.Name, SessionUser: snap.names.RightsOf(snap.names.SessionRole).Name,
		ProcessID: s.id, ServerVersion: s.engine.version,
	}
}

// TypeNamed implements function.Session.
func (snap *snapshot) TypeNamed(text string) (*types.Type, error) {
	name, err := parser.ParseTypeName(text)
	if err != nil {
		return nil, err
	}
	snap.namesMutex.Lock()
	defer snap.namesMutex.Unlock()
	t, err := snap.binder(&parser.Statement{}, nil, false).TypeName(name)
	if err != nil {
		return nil, pgerr.From(err).Unlocated()
	}
	return t, nil
}

// SchemaPath implements function.Session.
func (snap *snapshot) SchemaPath(withImplicit bool) []string {
	scope := snap.session.scope(snap.names.Catalog)
	scope.Latest = snap.names.Latest
	var path []string
	for _, schema := range scope.Path(withImplicit) {
		path = append(path, schema.Name)
	}
	return path
}
