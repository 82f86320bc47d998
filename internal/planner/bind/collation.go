package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/collate"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Collation returns the collation that a clause gives to values of a type.
func Collation(clause *pg.CollateClause, t *types.Type) (types.Collation, error) {
	if t.Collation() == "" && !t.Is(types.Unknown) {
		return "", pgerr.New(pgerr.DatatypeMismatch, "collations are not supported by type %s", t).At(clause.Location)
	}
	names := tree.Words(clause.Collname)
	collation := types.CollationNamed(names[len(names)-1])
	if collation == "" {
		return "", pgerr.Unsupported("collation \"%s\"", names[len(names)-1]).At(clause.Location)
	}
	return collation, nil
}

func (b *Binder) collate(clause *pg.CollateClause, s *scope) (plan.Expr, error) {
	arg, err := b.expr(clause.Arg, s)
	if err != nil {
		return nil, err
	}
	collation, err := Collation(clause, arg.Type())
	b.needsCollations = true
	return build.Collated(arg, collation), err
}

// withCollations derives the collations of an expression that is part of no plan.
func (s *shared) withCollations(e plan.Expr, err error) (plan.Expr, error) {
	if err == nil && s.needsCollations {
		err = collate.Derive(&plan.Filter{Input: &plan.Values{}, Condition: e}, nil, collationFacts{s}, s.Context.Env)
	}
	return e, err
}

// collationFacts implements collate.Facts.
type collationFacts struct{ s *shared }

func (f collationFacts) ParameterList(c *plan.Column) []*plan.Column { return f.s.parameterLists[c] }
func (f collationFacts) ParameterCollation() types.Collation         { return f.s.parameterCollation }
func (f collationFacts) IsRoutine(entry *function.Function) bool     { return f.s.isRoutine(entry) }
func (f collationFacts) Object(id types.OID) catalog.Object          { return f.s.Definitions.Object(id) }

func (f collationFacts) StoredColumn(c *plan.Column) *catalog.Column {
	if from, isStored := f.s.origins[c]; isStored {
		return from.table.ColumnByID(from.column)
	}
	return nil
}
