package coerce

import (
	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// ColumnMismatch returns the error for a value that cannot be stored in a column. what names the value.
func ColumnMismatch(column string, t *types.Type, value Operand, what string) *pgerr.Error {
	return pgerr.New(pgerr.DatatypeMismatch,
		`column "%s" is of type %s but %s is of type %s`, column, t, what, value.Type()).
		WithHint(RewriteOrCastHint).At(value.At)
}

// AssignDefault converts a default or a generation expression to its column's type.
func (c Coercer) AssignDefault(column *catalog.Column, value Operand) (plan.Expr, error) {
	if !c.Functions.CanCoerce(value.Type(), column.Type, function.Assignment) {
		// PostgreSQL gives this mismatch no position.
		value.At = -1
		return nil, ColumnMismatch(column.Name, column.Type, value, "default expression")
	}
	return c.Coerce(value, column.Type, function.Assignment)
}
