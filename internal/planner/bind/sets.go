package bind

import (
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/build"
)

const moveToLateralHint = "You might be able to move the set-returning function into a LATERAL FROM item."

// refuseSets refuses set-returning calls in the arguments of a conditional expression.
func refuseSets(keyword string, args ...operand) error {
	for _, arg := range args {
		if build.ReturnsSet(arg.Expr) {
			return pgerr.New(pgerr.FeatureNotSupported, "set-returning functions are not allowed in %s", keyword).
				WithHint(moveToLateralHint).At(arg.At)
		}
	}
	return nil
}
