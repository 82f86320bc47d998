package coerce

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/contrib/hstore"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// HstoreSubscript binds h[key]. bind binds an expression where the subscript stands.
func (c Coercer) HstoreSubscript(h Operand, steps []*pg.Node, bind func(*pg.Node) (Operand, error)) (plan.Expr, error) {
	indices := steps[0].GetAIndices()
	if len(steps) > 1 || indices.IsSlice {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "hstore allows only one subscript").
			At(tree.Start(indices.Uidx))
	}
	key, err := bind(indices.Uidx)
	if err != nil {
		return nil, err
	}
	text, err := c.Coerce(key, types.Text, function.Assignment)
	return &plan.Call{Function: hstore.Subscript, Args: []plan.Expr{h.Expr, text}, DataType: types.Text}, err
}
