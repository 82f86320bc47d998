// Package contrib is the registry of the extensions that CREATE EXTENSION can create. All are built in.
//
// An extension is a Definition here, and the entries that some family adds to the function registry's part of that
// name (function.Registry.Of). A database sees those only once it has a catalog.Extension, in that one's schema.
package contrib

import (
	"slices"
	"strings"

	"qserver/internal/types"
)

// The names of the extensions.
const (
	BtreeGist      = "btree_gist"
	Citext         = types.CitextExtension
	Hstore         = types.HstoreExtension
	StatStatements = "pg_stat_statements"
	Trigram        = "pg_trgm"
	Crypto         = "pgcrypto"
	PLpgSQL        = "plpgsql"
	TableFunc      = "tablefunc"
	TimescaleDB    = "timescaledb"
	Toolkit        = "timescaledb_toolkit"
	UUIDOSSP       = "uuid-ossp"
)

// Definition is what PostgreSQL would read from an extension's control file and script, but for its functions.
type Definition struct {
	Name, Comment string
	// Versions are those that may be asked for, oldest first. All have the members of the last, which is the default.
	Versions []string
	// NeedsSuperuser is set unless the extension is trusted, when the CREATE privilege on the database is enough.
	NeedsSuperuser bool
	// IsFixed is set for one that cannot move to another schema. Schema is set if it can be created in just one.
	IsFixed bool
	Schema  string

	Types           []*types.Type
	Relations       []Relation
	OperatorClasses []OperatorClass
	// Absent names the functions that the extension has elsewhere, and not here.
	Absent []Absence
}

// Absence is some functions that an extension lacks, with a hint at what serves in their place, if anything does.
type Absence struct {
	Names []string
	Hint  string
}

// Relation is a composite type of an extension or, if it has a Function, a view of what that returns.
type Relation struct {
	Name   string
	Fields []types.Field
	// Function is a call of one of the extension's functions.
	Function string
}

// OperatorClass is a name that an index may give. Every index works alike, whatever its class.
type OperatorClass struct {
	Method, Name string
	// Input is the catalog's name of the type that it takes.
	Input     string
	IsDefault bool
}

// DefaultVersion returns the version that CREATE EXTENSION takes if it names none.
func (d *Definition) DefaultVersion() string { return d.Versions[len(d.Versions)-1] }

// Named returns the definition of an extension, or nil if it is not built in.
func Named(name string) *Definition {
	if i := slices.IndexFunc(All, func(d *Definition) bool { return d.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// All has the extensions in the order of their names.
var All = []*Definition{
	{
		Name: BtreeGist, Versions: strings.Fields("1.2 1.3 1.4 1.5 1.6 1.7"),
		Comment: "support for indexing common datatypes in GiST", OperatorClasses: gistClasses(),
	},
	{
		Name: Citext, Versions: strings.Fields("1.4 1.5 1.6"),
		Comment: "data type for case-insensitive character strings", Types: []*types.Type{types.Citext},
		OperatorClasses: []OperatorClass{
			{"btree", "citext_ops", "citext", true}, {"hash", "citext_ops", "citext", true},
			{"btree", "citext_pattern_ops", "citext", false},
		},
	},
	{
		Name: Hstore, Versions: strings.Fields("1.4 1.5 1.6 1.7 1.8"),
		Comment: "data type for storing sets of (key, value) pairs", Types: []*types.Type{types.Hstore},
		OperatorClasses: []OperatorClass{
			{"btree", "btree_hstore_ops", "hstore", true}, {"hash", "hash_hstore_ops", "hstore", true},
			{"gist", "gist_hstore_ops", "hstore", true}, {"gin", "gin_hstore_ops", "hstore", true},
		},
	},
	{
		Name: StatStatements, Versions: strings.Fields("1.4 1.5 1.6 1.7 1.8 1.9 1.10 1.11"), NeedsSuperuser: true,
		Comment: "track planning and execution statistics of all SQL statements executed",
		Relations: []Relation{
			{"pg_stat_statements", StatementFields, "pg_stat_statements(true)"},
			{"pg_stat_statements_info", StatementsInfoFields, "pg_stat_statements_info()"},
		},
	},
	{
		Name: Trigram, Versions: strings.Fields("1.3 1.4 1.5 1.6"),
		Comment: "text similarity measurement and index searching based on trigrams",
		OperatorClasses: []OperatorClass{
			{"gist", "gist_trgm_ops", "text", false}, {"gin", "gin_trgm_ops", "text", false},
		},
	},
	{Name: Crypto, Versions: []string{"1.3"}, Comment: "cryptographic functions"},
	{
		Name: PLpgSQL, Versions: []string{"1.0"}, IsFixed: true, Schema: "pg_catalog",
		Comment: "PL/pgSQL procedural language",
	},
	{
		Name: TableFunc, Versions: []string{"1.0"},
		Comment: "functions that manipulate whole tables, including crosstab", Relations: Crosstabs,
	},
	{
		Name: TimescaleDB, Versions: []string{"2.17.2"}, IsFixed: true,
		Comment: "TimescaleDB's names for qserver's time-series features",
		Absent:  absentFromTimescaleDB,
	},
	{
		// Its aggregates that qserver has need no extension, but scripts create it first.
		Name: Toolkit, Versions: []string{"1.19.0"}, IsFixed: true,
		Comment: "TimescaleDB Toolkit's name for qserver's time-series aggregates", Absent: absentFromToolkit,
	},
	{Name: UUIDOSSP, Versions: []string{"1.1"}, Comment: "generate universally unique identifiers (UUIDs)"},
}

// gistClasses returns btree_gist's classes, most of which are named after their types.
func gistClasses() (classes []OperatorClass) {
	otherNames := map[string]string{"money": "cash", "varbit": "vbit", "anyenum": "enum"}
	for input := range strings.FieldsSeq(`oid int2 int4 int8 float4 float8 timestamp timestamptz time timetz date
		interval money macaddr text bpchar bytea numeric bit varbit inet cidr uuid macaddr8 anyenum bool`) {
		name := input
		if other, ok := otherNames[input]; ok {
			name = other
		}
		classes = append(classes, OperatorClass{"gist", "gist_" + name + "_ops", input, true})
	}
	return classes
}
