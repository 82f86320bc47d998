// Package system is pg_catalog and information_schema, and the functions that describe schema objects.
//
// The relations have PostgreSQL's names, columns and OIDs, which are recorded
// in facts/. They store nothing: each has a producer that makes its rows from
// the statement's own catalog, once for a statement, and a plan reads it as a
// rowsource.Table. A predicate on one of its keys (keys.go) limits that to the rows of a few objects.
//
// A relation without a producer is about a
// feature that qserver lacks, and so is empty.
package system

import (
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/catalog/timescale"
	"qserver/internal/function"
	"qserver/internal/function/builtin"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The schemas that every database has and no catalog holds.
var (
	Schema            = &catalog.Schema{ID: catalog.SystemSchema, Name: "pg_catalog"}
	InformationSchema = &catalog.Schema{ID: 13318, Name: "information_schema"}
)

// Objects returns the built-in schemas and relations.
var Objects = sync.OnceValue(func() *catalog.Catalog {
	objects := []catalog.Object{Schema, InformationSchema, plpgsqlExtension}
	for _, relation := range builtinRelations() {
		objects = append(objects, relation.Relation)
	}
	return catalog.Of(objects...)
})

// Holds reports whether an ID is that of a built-in schema or relation.
func Holds(id types.OID) bool { return id < catalog.FirstUserOID && id != catalog.PublicSchema }

// Object returns the object with an ID, built in or not, or nil.
func Object(objects *catalog.Catalog, id types.OID) catalog.Object {
	if Holds(id) {
		objects = Objects()
	}
	return objects.Object(id)
}

// Named returns the object with a name, built in or not, or nil.
func Named(objects *catalog.Catalog, name catalog.Name) catalog.Object {
	if object := objects.Named(name); object != nil || !Holds(name.Parent) {
		return object
	}
	return Objects().Named(name)
}

// Protected returns the error for changing a built-in relation.
func Protected(relation *catalog.Relation) *pgerr.Error {
	return pgerr.New(pgerr.InsufficientPrivilege, `permission denied: "%s" is a system catalog`, relation.Name)
}

// Functions returns every built-in function, with this package's. Those need a Session that is a Host.
func Functions() *function.Registry {
	registry.once.Do(func() {
		registry.functions = builtin.NewRegistry()
		for _, register := range []func(*function.Registry){
			registerCounters, registerStatistics,
			registerTriggers, registerPolicies,
			registerDefinitions, registerInquiries, registerPrivileges, registerServer,
			timescale.Register, registerSubscriptions,
		} {
			register(registry.functions)
		}
	})
	return registry.functions
}

// registry is what sync.OnceValue would keep, were it not that these functions describe the registry itself.
var registry struct {
	once      sync.Once
	functions *function.Registry
}

// Host is a statement's function.Session, as this package needs it.
type Host interface {
	// Inspector returns the same one throughout a statement.
	Inspector() *Inspector
	// TriggerDepth counts the triggers that are running.
	TriggerDepth() int
	// CatalogXID returns the last transaction to have changed the catalogs, which is the xmin of all their rows.
	CatalogXID() (uint64, error)
}

// Server is what the catalog alone does not tell. Workers call it concurrently.
type Server interface {
	// Expression returns an expression of a table as SQL, with its type. If column is set, it gives that column's
	// value.
	Expression(
		stored *catalog.StoredSQL, table *catalog.Relation, column *catalog.Column, pretty bool,
	) (string, *types.Type, error)
	// Query returns a query as SQL, whose columns have the names of a view's, if one is given.
	Query(stored *catalog.StoredSQL, view *catalog.Relation) (string, error)
	IsUpdatable(view *catalog.Relation) bool
	// Extent returns the number of a stored table's rows, and the bytes that they take, or those of the pages that
	// their ctids name if that is more.
	Extent(table *catalog.Relation) (rows, bytes int64)
	Footprint(table *catalog.Relation) Footprint
	// DatabaseBytes returns the size of all the tables in a database.
	DatabaseBytes(id types.OID) int64
	Settings() []Setting
	Activities() []Activity
	Locks() []Lock
	Jobs(of *catalog.Relation) []Job
	Statements() []PreparedStatement
	Cursors() []Cursor
	// DatabaseCounts returns the figures of a database, and ResetCounts clears those of this one.
	DatabaseCounts(id types.OID) DatabaseCounts
	ResetCounts()
	// Signal cancels the statement of a connection, or ends the connection. It reports whether there is one.
	Signal(processID int32, terminate bool) (bool, error)
	// ExportSnapshot returns the name by which SET TRANSACTION SNAPSHOT finds what this transaction sees.
	ExportSnapshot() (string, error)
	// Started returns the time at which the server started.
	Started() int64
}

// Inspector describes the database as one statement sees it.
type Inspector struct {
	Namer
	// Role is the current one.
	Role types.OID
	// RightsOf returns what a role may do now, however old the snapshot is.
	RightsOf func(role types.OID) *catalog.Rights
	Server   Server
	Context  *function.Context

	made madeRows
}

func inspector(call *function.Call) *Inspector { return call.Session.(Host).Inspector() }

// describer is the kernel of a function of this package.
type describer func(in *Inspector, args []types.Value) (types.Value, error)

// describe adds a stable function.
func describe(
	r *function.Registry, name string, result *types.Type, compute describer, args ...*types.Type,
) *function.Function {
	return r.Func(name, result, function.PerRow(func(call *function.Call, values []types.Value) (types.Value, error) {
		return compute(inspector(call), values)
	}), args...).Stable()
}

// list adds a stable set-returning function.
func list(
	r *function.Registry, name string, fields []types.Field,
	compute func(*Inspector, []types.Value) ([]types.Value, error), args ...*types.Type,
) *function.Function {
	result := types.RecordOf(fields)
	if len(fields) == 1 {
		result = fields[0].Type
	}
	f := r.SetReturning(name, result, function.Listed(func(call *function.Call) function.ListFunc {
		return func(_, values []types.Value) ([]types.Value, error) { return compute(inspector(call), values) }
	}), args...).Stable()
	if len(fields) == 1 {
		f.ResultName = fields[0].Name
	}
	return f
}
