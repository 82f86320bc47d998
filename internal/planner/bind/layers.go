package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/fileargs"
	"qserver/internal/planner/bind/lookup"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/types"
)

// The packages beneath the binder see no scope and no query. Each is given just the state that it needs, afresh for
// each use, since a binder's pins may change after it is made.

type (
	// Catalog finds schema objects for one statement.
	Catalog = lookup.Catalog
	// Definitions finds the types and functions that users have made.
	Definitions = lookup.Definitions
	// FileAccess gives the files that a statement may read.
	FileAccess = fileargs.FileAccess

	operand  = coerce.Operand
	callSite = overload.Call
)

func (b *Binder) builder() build.Builder { return build.Builder{Columns: &b.columns} }

func (b *Binder) names() lookup.Names {
	return lookup.Names{
		Catalog: b.Catalog, Definitions: b.Definitions, Context: b.Context, Database: b.Database,
		Pinned: b.pinned, Pinning: b.pinning,
	}
}

func (b *Binder) coercer() coerce.Coercer {
	return coerce.Coercer{Builder: b.builder(), Names: b.names(), Functions: b.Functions, Statement: coercing{b}}
}

func (b *Binder) resolver() overload.Resolver {
	return overload.Resolver{
		Coercer: b.coercer(), UserFunctions: b.userFunctions, NeedsCollations: &b.needsCollations, Defaults: b,
	}
}

// coercing implements coerce.Statement.
type coercing struct{ b *Binder }

func (c coercing) InferParameter(use *plan.Param, t *types.Type, at int32) error {
	return c.b.params.infer(use, t, at)
}

// TypeName returns the type that a name stands for.
func (b *Binder) TypeName(name *pg.TypeName) (*types.Type, error) { return b.names().TypeName(name) }
