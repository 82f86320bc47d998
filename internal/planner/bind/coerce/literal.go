package coerce

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Literal binds a constant. A quoted one has the type unknown until it is converted.
func (c Coercer) Literal(literal *pg.A_Const) (plan.Expr, error) {
	switch value := literal.Val.(type) {
	case *pg.A_Const_Ival:
		return build.IntConst(int64(value.Ival.Ival)), nil
	case *pg.A_Const_Fval:
		return c.numberLiteral(value.Fval.Fval, literal.Location)
	case *pg.A_Const_Boolval:
		return plan.BoolConst(value.Boolval.Boolval), nil
	case *pg.A_Const_Sval:
		return build.UnknownConst(value.Sval.Sval), nil
	case *pg.A_Const_Bsval:
		bits, err := types.Bit.ParseText(value.Bsval.Bsval, c.Context.Env)
		return &plan.Const{Value: bits, DataType: types.Bit}, tree.Located(err, literal.Location)
	}
	return plan.NullConst(types.Unknown), nil
}

// numberLiteral reads a number that the grammar did not take for an int4.
func (c Coercer) numberLiteral(text string, at int32) (plan.Expr, error) {
	if !strings.Contains(text, ".") {
		if value, err := types.Int8.ParseText(text, c.Context.Env); err == nil {
			return build.IntConst(value.Word), nil
		}
	}
	value, err := types.Numeric.ParseText(text, c.Context.Env)
	return &plan.Const{Value: value, DataType: types.Numeric}, tree.Located(err, at)
}
