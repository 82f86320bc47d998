// Package coerce converts bound expressions to other types by PostgreSQL's rules: casts, type modifiers, unknown
// literals and parameters, the common type of a list, and the checks of domains.
package coerce

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/lookup"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Coercer converts the expressions of one text.
type Coercer struct {
	build.Builder
	lookup.Names
	Functions *function.Registry
	Statement Statement
}

// Statement is what a conversion needs of the statement that is being bound.
type Statement interface {
	// InferParameter gives a type to a use of a parameter that has none yet.
	InferParameter(use *plan.Param, t *types.Type, at int32) error
	// DomainChecks binds one domain's own constraints over a value. Their errors name the wanted domain.
	DomainChecks(value plan.Expr, domain, wanted *catalog.Domain) ([]plan.Expr, error)
}

const RewriteOrCastHint = "You will need to rewrite or cast the expression."

// ExplicitCast binds value::t, whose operator or keyword stands at a location.
func (c Coercer) ExplicitCast(value Operand, t *types.Type, at int32) (plan.Expr, error) {
	if !c.Functions.CanCoerce(value.Type(), t, function.Explicit) {
		return nil, CannotCast(value.Type(), t).At(at).At(value.At)
	}
	e, err := c.Coerce(value, t, function.Explicit)
	if err != nil || e.Type().Mod == t.Mod {
		return e, err
	}
	return build.Relabel(e, e.Type().WithMod(t.Mod)), nil
}

func CannotCast(from, to *types.Type) *pgerr.Error {
	return pgerr.New(pgerr.CannotCoerce, "cannot cast type %s to %s", from, to)
}

// Known gives an unknown literal or parameter the type text.
func (c Coercer) Known(value Operand) (plan.Expr, error) {
	if !value.Type().Is(types.Unknown) {
		return value.Expr, nil
	}
	return c.Coerce(value, types.Text, function.Implicit)
}

// Coerce converts a value to a type, and fits it to the type's modifier if there is one.
func (c Coercer) Coerce(value Operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	if to.Domain != nil {
		return c.coerceToDomain(value, to, coercion)
	}
	// Converting a parameter may give it its type.
	from := value.Type()
	e, err := c.Convert(value, to, coercion)
	if err == nil && !from.IsRecord() && !from.IsArray() {
		e, err = c.WithPartsVerified(e)
	}
	if err != nil || ((to.Mod == types.NoMod || e.Type().Mod == to.Mod) &&
		(to.IsPlain() || e.Type().DeclaredOID() == to.DeclaredOID())) {
		return e, err
	}
	if to.IsArray() {
		return c.convertElements(Operand{e, value.At}, to, coercion)
	}
	if sizing := c.Functions.FindSizing(to, coercion); sizing != nil {
		return &plan.Call{Function: sizing, Args: []plan.Expr{e}, DataType: to}, nil
	}
	return build.Relabel(e, to), nil
}

// Convert is Coerce without the type's modifier and the checks of its domains.
func (c Coercer) Convert(value Operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	from := value.Type()
	if !from.IsPlain() && from.DeclaredOID() != to.DeclaredOID() {
		from = from.Plain()
		value.Expr = build.Relabel(value.Expr, from)
	}
	switch {
	case from.IsRecord() && to.IsRecord():
		return c.convertFields(value, to, coercion)
	case from.IsArray() && to.IsArray() && (!from.Is(to) || from.Elem.IsRecord()):
		return c.convertElements(value, to, coercion)
	case from.Is(to):
		return value.Expr, nil
	case from.Is(types.Unknown):
		return c.resolveUnknown(value, to)
	}
	cast := c.Functions.FindCast(from, to, coercion)
	if cast == nil {
		return nil, CannotCast(from, to).At(value.At)
	}
	// An integer gives as many of its last bits as the modifier asks for, so that cannot be applied afterwards.
	if !from.IsInteger() || !to.Is(types.Bit) {
		to = to.Base()
	}
	return &plan.Call{Function: cast, Args: []plan.Expr{value.Expr}, DataType: to.Plain()}, nil
}

func (c Coercer) resolveUnknown(value Operand, to *types.Type) (plan.Expr, error) {
	switch e := value.Expr.(type) {
	case *plan.Param:
		if to.IsPlain() {
			to = to.Base()
		}
		return e, c.Statement.InferParameter(e, to, value.At)
	case *plan.Const:
		if e.Value.Null {
			return plan.NullConst(to.Base()), nil
		}
		// Only an interval's fields change how its text is read. Other modifiers are applied after.
		if !to.Is(types.Interval) {
			to = to.Base()
		}
		parsed, err := c.ReadLiteral(e.Value.Bytes, to, value.At)
		return &plan.Const{Value: parsed, DataType: to}, tree.Located(err, value.At)
	case *plan.Call:
		if collation := e.Function.Collation; collation != "" {
			resolved, err := c.resolveUnknown(Operand{e.Args[0], value.At}, to)
			if err != nil || to.Collation() == "" {
				return resolved, err
			}
			return build.Collated(resolved, collation), nil
		}
	}
	return &plan.Call{
		Function: function.ViaText(types.Unknown, to), Args: []plan.Expr{value.Expr}, DataType: to.Base(),
	}, nil
}

func (c Coercer) convertElements(array Operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	element := c.Columns.New("", array.Type().Elem)
	body, err := c.Coerce(Operand{element, array.At}, to.Elem, coercion)
	switch {
	case err != nil:
		return nil, err
	case body == plan.Expr(element) && array.Type().IsVector():
		return build.Relabel(array.Expr, to), nil
	case body == plan.Expr(element):
		return array.Expr, nil
	}
	return &plan.MapArray{Array: array.Expr, Element: element, Body: body, DataType: to}, nil
}

func (c Coercer) convertFields(record Operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	from := record.Type()
	if to.Fields == nil || from.Equal(to) {
		return record.Expr, nil
	}
	if len(from.Fields) != len(to.Fields) {
		detail := "Input has too few columns."
		if len(from.Fields) > len(to.Fields) {
			detail = "Input has too many columns."
		}
		return nil, CannotCast(from, to).WithDetail("%s", detail).At(record.At)
	}
	if build.IsRowConstructor(record.Expr) {
		return c.convertRow(record, to, coercion)
	}
	return c.Once(record.Expr, func(value plan.Expr) (plan.Expr, error) {
		fields := make([]plan.Expr, len(to.Fields))
		for i := range to.Fields {
			var err error
			if fields[i], err = c.convertField(Operand{build.FieldOf(value, i), record.At}, to, i,
				coercion); err != nil {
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
func (c Coercer) convertField(
	value Operand, record *types.Type, index int, coercion function.Coercion,
) (plan.Expr, error) {
	from, to := value.Type(), record.Fields[index].Type
	isExact := func(t *types.Type) bool { return t.IsInteger() || t.Is(types.Numeric) }
	if coercion != function.Implicit || !record.Is(types.Record) || from.Is(to) || from.Is(types.Unknown) ||
		from.IsRecord() || (isExact(from) && isExact(to)) {
		return c.Coerce(value, to, coercion)
	}
	return c.Once(value.Expr, func(original plan.Expr) (plan.Expr, error) {
		converted, err := c.Coerce(Operand{original, value.At}, to, coercion)
		return &plan.Call{Function: construct.SameField, Args: []plan.Expr{original, converted}, DataType: to}, err
	})
}

// convertRow converts a row constructor, whose literals are read as their fields' types.
func (c Coercer) convertRow(row Operand, to *types.Type, coercion function.Coercion) (_ plan.Expr, err error) {
	fields := slices.Clone(plan.Args(row.Expr))
	for i, field := range fields {
		if literal, ok := field.(*plan.Const); ok && literal.Type().Is(types.Text) {
			field = &plan.Const{Value: literal.Value, DataType: types.Unknown}
		}
		wanted := to.Fields[i].Type
		if !c.Functions.CanCoerce(field.Type(), wanted, coercion) {
			return nil, CannotCast(row.Type(), to).
				WithDetail("Cannot cast type %s to %s in column %d.", field.Type(), wanted, i+1).At(row.At)
		}
		if fields[i], err = c.convertField(Unlocated(field), to, i, coercion); err != nil {
			return nil, err
		}
	}
	return &plan.Call{Function: construct.Row, Args: fields, DataType: to}, nil
}

// Unify converts values to their common type, which has a modifier only if all have the same.
func (c Coercer) Unify(keyword string, values []Operand) ([]plan.Expr, *types.Type, error) {
	common, err := c.commonType(keyword, values)
	if err != nil {
		return nil, nil, err
	}
	unified := make([]plan.Expr, len(values))
	for i, value := range values {
		if !c.Functions.CanCoerce(value.Type(), common, function.Implicit) {
			return nil, nil, pgerr.New(pgerr.CannotCoerce, "%s could not convert type %s to %s", keyword, value.Type(),
				common).At(value.At)
		}
		if unified[i], err = c.Coerce(value, common, function.Implicit); err != nil {
			return nil, nil, err
		}
	}
	mod := unified[0].Type().Mod
	if !slices.ContainsFunc(unified, func(e plan.Expr) bool { return e.Type().Mod != mod }) && common.IsPlain() {
		common = common.WithMod(mod)
	}
	return unified, common, nil
}

func (c Coercer) commonType(keyword string, values []Operand) (*types.Type, error) {
	if len(values) > 0 && !values[0].Type().IsPlain() &&
		!slices.ContainsFunc(values, func(other Operand) bool { return !other.Type().Equal(values[0].Type()) }) {
		return values[0].Type(), nil
	}
	common, clash := c.Functions.CommonType(TypesOf(values))
	if clash >= 0 {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "%s types %s and %s cannot be matched", keyword, common,
			values[clash].Type()).At(values[clash].At)
	}
	if !common.Is(types.Record) {
		return common, nil
	}
	// A column holds records of one shape, so their fields need common types too.
	fields := slices.Clone(common.Fields)
	for i := range fields {
		var parts []Operand
		for _, value := range values {
			if i < len(value.Type().Fields) {
				part := build.FieldOf(value.Expr, i)
				if null, ok := part.(*plan.Const); ok && null.Value.Null && null.Type().Is(types.Text) {
					// ROW(NULL) gave it a type only for want of another.
					part = plan.NullConst(types.Unknown)
				}
				parts = append(parts, Operand{part, value.At})
			}
		}
		var err error
		if fields[i].Type, err = c.commonType(keyword, parts); err != nil {
			return nil, err
		}
	}
	return types.RecordOf(fields), nil
}

// ArgumentOf converts the argument of a clause or keyword to the one type that it takes.
func (c Coercer) ArgumentOf(keyword string, value Operand, t *types.Type) (plan.Expr, error) {
	if !c.Functions.CanCoerce(value.Type(), t, function.Assignment) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "argument of %s must be type %s, not type %s", keyword, t,
			value.Type()).At(value.At)
	}
	if build.ReturnsSet(value.Expr) {
		return nil, MustNotReturnSet(keyword, value.At)
	}
	return c.Coerce(value, t, function.Assignment)
}

func MustNotReturnSet(keyword string, at int32) error {
	return pgerr.New(pgerr.DatatypeMismatch, "argument of %s must not return a set", keyword).At(at)
}
