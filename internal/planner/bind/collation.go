package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/collate"
	"qserver/internal/types"
)

// Collation returns the collation that a clause gives to values of a type.
func (b *Binder) Collation(clause *pg.CollateClause, t *types.Type) (types.Collation, error) {
	return b.names().Collation(clause, t)
}

func (b *Binder) collate(clause *pg.CollateClause, s *scope) (plan.Expr, error) {
	arg, err := b.expr(clause.Arg, s)
	if err != nil {
		return nil, err
	}
	collation, err := b.Collation(clause, arg.Type())
	b.needsCollations = true
	return build.Collated(arg, collation), err
}

func (s *shared) derivesCollations() bool {
	return s.needsCollations || s.parameterCollation != "" || s.Context.Env.Order != nil
}

// withCollations derives the collations of an expression that is part of no plan.
func (s *shared) withCollations(e plan.Expr, err error) (plan.Expr, error) {
	if err == nil && s.derivesCollations() {
		_, err = collate.OfExpr(e, &s.columns, collationFacts{s}, s.Context.Env)
	}
	return e, err
}

// collationFacts implements collate.Facts.
type collationFacts struct{ s *shared }

func (f collationFacts) ParameterList(c *plan.Column) []*plan.Column { return f.s.parameterLists[c] }
func (f collationFacts) IsOfAtomicBody(c *plan.Column) bool {
	return slices.Contains(f.s.atomicParameters, c)
}

func (f collationFacts) ParameterCollation(param *plan.Param) types.Collation {
	return cmp.Or(f.s.variableCollations[param.Index], f.s.parameterCollation)
}

func (f collationFacts) Object(id types.OID) catalog.Object { return f.s.Definitions.Object(id) }

func (f collationFacts) StoredColumn(c *plan.Column) *catalog.Column {
	if from, isStored := f.s.origins[c]; isStored {
		stored := from.table.ColumnByID(from.column)
		if from.table.Kind == catalog.DomainRelation {
			// As in PostgreSQL, VALUE has the collation of the type beneath the domain.
			return &catalog.Column{}
		}
		if stored != nil && from.table.ID < catalog.FirstUserOID && from.table.Kind == catalog.Table &&
			f.s.Context.Env.Order != nil {
			// The system catalogs sort alike in every database.
			return &catalog.Column{Collation: types.CCollation}
		}
		return stored
	}
	return nil
}
