package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/compound"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

func (b *Binder) compound(s *scope) compound.Forms {
	return compound.Forms{
		Resolver:  b.resolver(),
		Operand:   func(node *pg.Node) (operand, error) { return b.operand(node, s) },
		Condition: func(node *pg.Node, keyword string) (plan.Expr, error) { return b.condition(node, s, keyword) },
	}
}

// indirection binds a value followed by field names and subscripts.
func (b *Binder) indirection(base *pg.Node, steps []*pg.Node, s *scope) (plan.Expr, error) {
	value, err := b.operand(base, s)
	for err == nil && len(steps) > 0 {
		subscripts := tree.LeadingSubscripts(steps)
		switch {
		case subscripts > 0:
			value.Expr, err = b.subscripted(value, steps[:subscripts], s)
		case steps[0].GetAStar() != nil:
			err = pgerr.New(pgerr.FeatureNotSupported, "row expansion via \"*\" is not supported here").At(value.At)
		default:
			value.Expr, err = b.fieldOrCall(value, steps[0].GetString_().Sval, s)
		}
		steps = steps[max(subscripts, 1):]
	}
	return value.Expr, err
}

func (b *Binder) subscripted(value operand, steps []*pg.Node, s *scope) (plan.Expr, error) {
	if value.Type().Is(types.JSONB) {
		return b.json(s).Subscripts(value, steps)
	}
	return b.compound(s).Subscripted(value, steps)
}
