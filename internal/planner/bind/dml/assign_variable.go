package dml

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

// WithPart returns a named whole with a new value for the element, slice or field that some steps lead to, as SET
// would give a column. valueAs gives the value, as the type of that part.
func WithPart(
	queries bind.Queries, name string, whole coerce.Operand, steps []*pg.Node,
	valueAs func(*types.Type) (plan.Expr, error),
) (_ plan.Expr, err error) {
	b := &binder{queries}
	a := assignee{column: &catalog.Column{Name: name, Type: whole.Type()}, name: name, at: whole.At}
	if a.parts, err = b.assignedParts(a, steps, bind.NewScope(nil, bind.InUpdate)); err != nil {
		return nil, err
	}
	value, err := valueAs(a.valueType())
	if err != nil {
		return nil, err
	}
	return b.WithPartsVerified(b.withPart(whole.Expr, a.parts, value))
}
