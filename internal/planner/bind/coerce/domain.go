package coerce

import (
	"cmp"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// A value is checked where it is converted to a domain, and again by its table's Constraints,
// which also see the values that come by COPY or through a cascade. A parameter is checked where it is used.

// coerceToDomain converts a value to what a domain constrains, and then checks it.
func (c Coercer) coerceToDomain(value Operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	if value.Type().DeclaredOID() == to.Domain.OID {
		return value.Expr, nil
	}
	if param, ok := value.Expr.(*plan.Param); ok && param.Type().Is(types.Unknown) {
		if err := c.Statement.InferParameter(param, to, value.At); err != nil {
			return nil, err
		}
		return c.WithPartsVerified(param)
	}
	e, err := c.Coerce(value, BeneathDomains(to), coercion)
	if err != nil {
		return nil, err
	}
	return c.verified(e, to, func(value plan.Expr) ([]plan.Expr, error) { return c.meetsAll(value, to, c.domain) })
}

// BeneathDomains returns the type that a domain constrains in the end. Unlike Plain, it keeps the domain of an
// array's elements.
func BeneathDomains(t *types.Type) *types.Type {
	for t.Domain != nil {
		t = t.Domain.Over
	}
	return t
}

// WithPartsVerified checks the domains within a value that has been put together with no regard for them.
func (c Coercer) WithPartsVerified(e plan.Expr) (plan.Expr, error) {
	if !e.Type().HasDomain() {
		return e, nil
	}
	return c.verified(e, e.Type(), func(value plan.Expr) ([]plan.Expr, error) {
		return c.conforms(value, e.Type(), c.domain)
	})
}

func (c Coercer) verified(
	e plan.Expr, t *types.Type, requirements func(plan.Expr) ([]plan.Expr, error),
) (plan.Expr, error) {
	return c.Once(e, func(value plan.Expr) (plan.Expr, error) {
		terms, err := requirements(value)
		if len(terms) == 0 {
			return build.Relabel(value, t), err
		}
		return &plan.Call{
			Function: construct.Verified, Args: []plan.Expr{value, plan.AllOf(terms...)}, DataType: t,
		}, err
	})
}

// domain returns nil if the type is that of a prepared statement's parameter, and has since been dropped.
func (c Coercer) domain(t *types.Type) *catalog.Domain {
	domain, _ := c.Definitions.Object(t.Domain.OID).(*catalog.Domain)
	return domain
}

// Conforms returns an expression that fails unless a column's value meets the constraints of each domain in
// its type. If only is set, it stands for the domain with its ID, and the other domains are passed over.
func (c Coercer) Conforms(column *plan.Column, only *catalog.Domain) (plan.Expr, error) {
	terms, err := c.conforms(column, column.Type(), func(t *types.Type) *catalog.Domain {
		switch {
		case only == nil:
			return c.domain(t)
		case only.ID == t.Domain.OID:
			return only
		}
		return nil
	})
	return plan.AllOf(terms...), err
}

// conforms returns the requirements on a value of a type and on its parts. find may give nil for a domain to pass over.
func (c Coercer) conforms(
	value plan.Expr, t *types.Type, find func(*types.Type) *catalog.Domain,
) (terms []plan.Expr, err error) {
	switch {
	case !t.HasDomain():
		return nil, nil
	case t.Domain != nil:
		if terms, err = c.conforms(value, BeneathDomains(t), find); err != nil {
			return nil, err
		}
		own, err := c.meetsAll(value, t, find)
		return append(terms, own...), err
	case t.IsArray():
		element := c.Columns.New("", t.Elem)
		terms, err = c.conforms(element, t.Elem, find)
		return []plan.Expr{
			&plan.Not{
				Arg: &plan.AnyElement{Array: value, Element: element, Test: &plan.Not{Arg: plan.AllOf(terms...)}},
			},
		}, err
	}
	for i, field := range t.Fields {
		ofField, err := c.conforms(build.FieldOf(value, i), field.Type, find)
		if err != nil {
			return nil, err
		}
		terms = append(terms, ofField...)
	}
	return []plan.Expr{plan.AnyOf(&plan.IsNull{Arg: value}, plan.AllOf(terms...))}, nil
}

// meetsAll returns the requirements of a domain, after those of the domains beneath it.
func (c Coercer) meetsAll(
	value plan.Expr, t *types.Type, find func(*types.Type) *catalog.Domain,
) (terms []plan.Expr, _ error) {
	for level := t; level.Domain != nil; level = level.Domain.Over {
		if domain := find(level); domain != nil {
			own, err := c.Statement.DomainChecks(value, domain, cmp.Or(c.domain(t), domain))
			if err != nil {
				return nil, err
			}
			terms = append(own, terms...)
		}
	}
	return terms, nil
}
