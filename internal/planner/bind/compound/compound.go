// Package compound binds the expressions that only put others together: CASE, COALESCE, GREATEST and LEAST, ARRAY[...]
// and subscripts. Their parts are left to package bind.
package compound

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
)

// Forms binds such expressions in one scope.
type Forms struct {
	overload.Resolver
	Operand func(*pg.Node) (coerce.Operand, error)
	// Condition binds an expression that must be a boolean. keyword names its place in errors.
	Condition func(node *pg.Node, keyword string) (plan.Expr, error)
}

// MoveToLateralHint goes with an error about a set-returning call in the wrong place.
const MoveToLateralHint = "You might be able to move the set-returning function into a LATERAL FROM item."

// refuseSets refuses set-returning calls in the arguments of a conditional expression.
func refuseSets(keyword string, args ...coerce.Operand) error {
	for _, arg := range args {
		if build.ReturnsSet(arg.Expr) {
			return pgerr.New(pgerr.FeatureNotSupported, "set-returning functions are not allowed in %s", keyword).
				WithHint(MoveToLateralHint).At(arg.At)
		}
	}
	return nil
}
