package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

const rewriteOrCastHint = "You will need to rewrite or cast the expression."

func (b *Binder) typeCast(cast *pg.TypeCast, s *scope) (plan.Expr, error) {
	t, err := b.TypeName(cast.TypeName)
	if err != nil {
		return nil, err
	}
	value := operand{at: start(cast.Arg)}
	if constructor := cast.Arg.GetAArrayExpr(); constructor != nil && t.IsArray() {
		value.Expr, err = b.array(constructor, s, beneathDomains(t))
	} else {
		value.Expr, err = b.expr(cast.Arg, s)
	}
	if err != nil {
		return nil, err
	}
	return b.explicitCast(value, t, cast.Location)
}

func (b *Binder) explicitCast(value operand, t *types.Type, at int32) (plan.Expr, error) {
	if !b.Functions.CanCoerce(value.Type(), t, function.Explicit) {
		return nil, cannotCast(value.Type(), t).At(at).At(value.at)
	}
	e, err := b.coerce(value, t, function.Explicit)
	if err != nil || e.Type().Mod == t.Mod {
		return e, err
	}
	return relabel(e, e.Type().WithMod(t.Mod)), nil
}

func cannotCast(from, to *types.Type) *pgerr.Error {
	return pgerr.New(pgerr.CannotCoerce, "cannot cast type %s to %s", from, to)
}

// relabel gives e a type in which its values mean the same.
func relabel(e plan.Expr, t *types.Type) plan.Expr {
	if e.Type().Equal(t) {
		return e
	}
	return &plan.Call{Function: construct.Relabel, Args: []plan.Expr{e}, DataType: t}
}

// known gives an unknown literal or parameter the type text.
func (b *Binder) known(value operand) (plan.Expr, error) {
	if !value.Type().Is(types.Unknown) {
		return value.Expr, nil
	}
	return b.coerce(value, types.Text, function.Implicit)
}

// coerce converts a value to a type, and fits it to the type's modifier if there is one.
func (b *Binder) coerce(value operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	if to.Domain != nil {
		return b.coerceToDomain(value, to, coercion)
	}
	// Converting a parameter may give it its type.
	from := value.Type()
	e, err := b.convert(value, to, coercion)
	if err == nil && !from.IsRecord() && !from.IsArray() {
		e, err = b.withPartsVerified(e)
	}
	if err != nil || ((to.Mod == types.NoMod || e.Type().Mod == to.Mod) && (to.IsPlain() || e.Type().DeclaredOID() == to.DeclaredOID())) {
		return e, err
	}
	if to.IsArray() {
		return b.convertElements(operand{e, value.at}, to, coercion)
	}
	if sizing := b.Functions.FindSizing(to, coercion); sizing != nil {
		return &plan.Call{Function: sizing, Args: []plan.Expr{e}, DataType: to}, nil
	}
	return relabel(e, to), nil
}

func (b *Binder) convert(value operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	from := value.Type()
	if !from.IsPlain() && from.DeclaredOID() != to.DeclaredOID() {
		from = from.Plain()
		value.Expr = relabel(value.Expr, from)
	}
	switch {
	case from.IsRecord() && to.IsRecord():
		return b.convertFields(value, to, coercion)
	case from.IsArray() && to.IsArray() && (!from.Is(to) || from.Elem.IsRecord()):
		return b.convertElements(value, to, coercion)
	case from.Is(to):
		return value.Expr, nil
	case from.Is(types.Unknown):
		return b.resolveUnknown(value, to)
	}
	cast := b.Functions.FindCast(from, to, coercion)
	if cast == nil {
		return nil, cannotCast(from, to).At(value.at)
	}
	return &plan.Call{Function: cast, Args: []plan.Expr{value.Expr}, DataType: to.Base()}, nil
}

func (b *Binder) resolveUnknown(value operand, to *types.Type) (plan.Expr, error) {
	switch e := value.Expr.(type) {
	case *plan.Param:
		if to.IsPlain() {
			to = to.Base()
		}
		return e, b.params.infer(e, to, value.at)
	case *plan.Const:
		if e.Value.Null {
			return plan.NullConst(to.Base()), nil
		}
		// Only an interval's fields change how its text is read. Other modifiers are applied after.
		if !to.Is(types.Interval) {
			to = to.Base()
		}
		parsed, err := b.readLiteral(e.Value.Bytes, to, value.at)
		return &plan.Const{Value: parsed, DataType: to}, located(err, value.at)
	case *plan.Call:
		if collation := e.Function.Collation; collation != "" {
			resolved, err := b.resolveUnknown(operand{e.Args[0], value.at}, to)
			if err != nil || to.Collation() == "" {
				return resolved, err
			}
			return collated(resolved, collation), nil
		}
	}
	return &plan.Call{Function: function.ViaText(types.Unknown, to), Args: []plan.Expr{value.Expr}, DataType: to.Base()}, nil
}

func (b *Binder) convertElements(array operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	element := b.columns.New("", array.Type().Elem)
	body, err := b.coerce(operand{element, array.at}, to.Elem, coercion)
	switch {
	case err != nil:
		return nil, err
	case body == plan.Expr(element) && array.Type().IsVector():
		return relabel(array.Expr, to), nil
	case body == plan.Expr(element):
		return array.Expr, nil
	}
	return &plan.MapArray{Array: array.Expr, Element: element, Body: body, DataType: to}, nil
}

func (b *Binder) convertFields(record operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	from := record.Type()
	if to.Fields == nil || from.Equal(to) {
		return record.Expr, nil
	}
	if len(from.Fields) != len(to.Fields) {
		detail := "Input has too few columns."
		if len(from.Fields) > len(to.Fields) {
			detail = "Input has too many columns."
		}
		return nil, cannotCast(from, to).WithDetail("%s", detail).At(record.at)
	}
	if isRowConstructor(record.Expr) {
		return b.convertRow(record, to, coercion)
	}
	return b.once(record.Expr, func(value plan.Expr) (plan.Expr, error) {
		fields := make([]plan.Expr, len(to.Fields))
		for i := range to.Fields {
			var err error
			if fields[i], err = b.convertField(operand{fieldOf(value, i), record.at}, to, i, coercion); err != nil {
				return nil, err
			}
		}
		return &plan.Case{
			Branches: []plan.Branch{{When: &plan.IsNull{Arg: value}, Then: plan.NullConst(to)}},
			Else:     &plan.Call{Function: construct.Row, Args: fields, DataType: to},
			DataType: to,
		}, nil
	})
}

// convertField converts a value to a field of a record. Where anonymous records only come to share a column, no value
// may change.
func (b *Binder) convertField(
	value operand, record *types.Type, index int, coercion function.Coercion,
) (plan.Expr, error) {
	from, to := value.Type(), record.Fields[index].Type
	isExact := func(t *types.Type) bool { return t.IsInteger() || t.Is(types.Numeric) }
	if coercion != function.Implicit || !record.Is(types.Record) || from.Is(to) || from.Is(types.Unknown) ||
		from.IsRecord() || (isExact(from) && isExact(to)) {
		return b.coerce(value, to, coercion)
	}
	return b.once(value.Expr, func(original plan.Expr) (plan.Expr, error) {
		converted, err := b.coerce(operand{original, value.at}, to, coercion)
		return &plan.Call{Function: construct.SameField, Args: []plan.Expr{original, converted}, DataType: to}, err
	})
}

// convertRow converts a row constructor, whose literals are read as their fields' types.
func (b *Binder) convertRow(row operand, to *types.Type, coercion function.Coercion) (_ plan.Expr, err error) {
	fields := slices.Clone(plan.Args(row.Expr))
	for i, field := range fields {
		if literal, ok := field.(*plan.Const); ok && literal.Type().Is(types.Text) {
			field = &plan.Const{Value: literal.Value, DataType: types.Unknown}
		}
		wanted := to.Fields[i].Type
		if !b.Functions.CanCoerce(field.Type(), wanted, coercion) {
			return nil, cannotCast(row.Type(), to).WithDetail("Cannot cast type %s to %s in column %d.", field.Type(), wanted, i+1).At(row.at)
		}
		if fields[i], err = b.convertField(operand{field, nowhere}, to, i, coercion); err != nil {
			return nil, err
		}
	}
	return &plan.Call{Function: construct.Row, Args: fields, DataType: to}, nil
}

// unify converts values to their common type, which has a modifier only if all have the same.
func (b *Binder) unify(keyword string, values []operand) ([]plan.Expr, *types.Type, error) {
	common, err := b.commonType(keyword, values)
	if err != nil {
		return nil, nil, err
	}
	unified := make([]plan.Expr, len(values))
	for i, value := range values {
		if !b.Functions.CanCoerce(value.Type(), common, function.Implicit) {
			return nil, nil, pgerr.New(pgerr.CannotCoerce, "%s could not convert type %s to %s", keyword, value.Type(), common).At(value.at)
		}
		if unified[i], err = b.coerce(value, common, function.Implicit); err != nil {
			return nil, nil, err
		}
	}
	mod := unified[0].Type().Mod
	if !slices.ContainsFunc(unified, func(e plan.Expr) bool { return e.Type().Mod != mod }) && common.IsPlain() {
		common = common.WithMod(mod)
	}
	return unified, common, nil
}

func (b *Binder) commonType(keyword string, values []operand) (*types.Type, error) {
	if len(values) > 0 && !values[0].Type().IsPlain() &&
		!slices.ContainsFunc(values, func(other operand) bool { return !other.Type().Equal(values[0].Type()) }) {
		return values[0].Type(), nil
	}
	common, clash := b.Functions.CommonType(typesOf(values))
	if clash >= 0 {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "%s types %s and %s cannot be matched", keyword, common, values[clash].Type()).At(values[clash].at)
	}
	if !common.Is(types.Record) {
		return common, nil
	}
	// A column holds records of one shape, so their fields need common types too.
	fields := slices.Clone(common.Fields)
	for i := range fields {
		var parts []operand
		for _, value := range values {
			if i < len(value.Type().Fields) {
				part := fieldOf(value.Expr, i)
				if null, ok := part.(*plan.Const); ok && null.Value.Null && null.Type().Is(types.Text) {
					// ROW(NULL) gave it a type only for want of another.
					part = plan.NullConst(types.Unknown)
				}
				parts = append(parts, operand{part, value.at})
			}
		}
		var err error
		if fields[i].Type, err = b.commonType(keyword, parts); err != nil {
			return nil, err
		}
	}
	return types.RecordOf(fields), nil
}
