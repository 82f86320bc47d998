package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

// Retyped binds the values of a column that has been given a new type, over row, which has
// the columns of its table as they were. using is the expression after USING, or nil.
func (d Definer) Retyped(
	using *pg.Node, old *catalog.Relation, row []*plan.Column, column *catalog.Column,
) (value plan.Expr, err error) {
	position := slices.IndexFunc(old.Columns, func(each *catalog.Column) bool { return each.ID == column.ID })
	convert := func(b *Binder, value operand) (plan.Expr, error) {
		switch {
		case b.Functions.CanCoerce(value.Type(), column.Type, function.Assignment):
			return b.coercer().Coerce(value, column.Type, function.Assignment)
		case using != nil:
			return nil, cannotRetype("result of USING clause for ", column).
				WithHint("You might need to add an explicit cast.")
		case column.Generated != nil:
			return nil, cannotRetype("", column)
		}
		return nil, cannotRetype("", column).
			WithHint("You might need to specify \"USING %s::%s\".",
				parser.QuoteIdentifier(column.Name), column.Type.Format())
	}
	if using == nil {
		value, err = convert(d.b, coerce.Unlocated(row[position]))
	} else {
		value, err = d.b.tableExpr(using, tableExpr{old, inTransform, convert}, row)
	}
	if err != nil {
		return nil, err
	}
	return value, d.checkRetypedSource(old, row, old.Columns[position].Type, column)
}

func cannotRetype(what string, column *catalog.Column) *pgerr.Error {
	return pgerr.New(pgerr.DatatypeMismatch,
		"%scolumn \"%s\" cannot be cast automatically to type %s", what, column.Name, column.Type)
}

// checkRetypedSource fails unless a column's default or generation expression suits its new type.
func (d Definer) checkRetypedSource(
	old *catalog.Relation, row []*plan.Column, was *types.Type, column *catalog.Column,
) error {
	if column.Generated != nil {
		if _, err := d.b.Generated(column, old, row); err != nil {
			return cannotRetype("generation expression for ", column)
		}
	}
	if column.Default == nil {
		return nil
	}
	_, err := readStored(d.b, column.Default, false, func(b *Binder, query *pg.SelectStmt) (plan.Expr, error) {
		value, err := b.operand(storedExpr(query), NewScope(nil, inDefault))
		if err != nil {
			return nil, err
		}
		if value.Type().Is(types.Unknown) && !b.Functions.CanCoerce(was, column.Type, function.Assignment) {
			return nil, coerce.CannotCast(was, column.Type)
		}
		return b.coercer().AssignDefault(column, value)
	})
	if err != nil {
		return cannotRetype("default for ", column)
	}
	return nil
}
