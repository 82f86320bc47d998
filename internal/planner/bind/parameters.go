package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// maxParameters is the most that a Bind message can carry.
const maxParameters = 65535

// parameters infers the types of $1, $2 and so on. A parameter takes the type
// that its first use is converted to, as an unknown literal would.
type parameters struct {
	types []*types.Type
	// open are the uses that were bound before their parameter had a type.
	open []operand
}

func (b *Binder) parameter(ref *pg.ParamRef) (plan.Expr, error) {
	number := int(ref.Number)
	variables := b.inReach()
	if variables != nil {
		if variable := variables.Numbered(number); variable != nil {
			return b.noteVariable(variable), nil
		}
	}
	if variables != nil || number < 1 || number > maxParameters || (number > len(b.params.types) && !b.AllowParams) {
		return nil, pgerr.New(pgerr.UndefinedParameter, "there is no parameter $%d", number).At(ref.Location)
	}
	for len(b.params.types) < number {
		b.params.types = append(b.params.types, nil)
	}
	param := &plan.Param{Index: number - 1, DataType: b.params.types[number-1]}
	if param.DataType == nil || param.DataType.Is(types.Unknown) {
		param.DataType, b.params.types[number-1] = types.Unknown, nil
		b.params.open = append(b.params.open, operand{Expr: param, At: ref.Location})
	}
	return b.coercer().WithPartsVerified(param)
}

// infer gives an open use its type.
func (p *parameters) infer(use *plan.Param, t *types.Type, at int32) error {
	if known := p.types[use.Index]; known != nil && !known.Is(t) {
		return pgerr.New(pgerr.AmbiguousParameter, "inconsistent types deduced for parameter $%d", use.Index+1).
			WithDetail("%s versus %s", known, t).At(at)
	}
	use.DataType, p.types[use.Index] = t, t
	return nil
}

func (p *parameters) resolved() ([]*types.Type, error) {
	const message = "could not determine data type of parameter $%d"
	for _, use := range p.open {
		if param := use.Expr.(*plan.Param); param.DataType.Is(types.Unknown) && p.types[param.Index] != nil {
			return nil, pgerr.New(pgerr.AmbiguousParameter, message, param.Index+1).At(use.At)
		}
	}
	if index := slices.Index(p.types, nil); index >= 0 {
		return nil, pgerr.New(pgerr.IndeterminateDatatype, message, index+1)
	}
	return p.types, nil
}
