package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// A value is checked where it is converted to a domain, and again by its table's Constraints,
// which also see the values that come by COPY or through a cascade. A parameter is checked where it is used.

// coerceToDomain converts a value to what a domain constrains, and then checks it.
func (b *Binder) coerceToDomain(value operand, to *types.Type, coercion function.Coercion) (plan.Expr, error) {
	if value.Type().DeclaredOID() == to.Domain.OID {
		return value.Expr, nil
	}
	if param, ok := value.Expr.(*plan.Param); ok && param.Type().Is(types.Unknown) {
		if err := b.params.infer(param, to, value.at); err != nil {
			return nil, err
		}
		return b.withPartsVerified(param)
	}
	e, err := b.coerce(value, beneathDomains(to), coercion)
	if err != nil {
		return nil, err
	}
	return b.verified(e, to, func(value plan.Expr) ([]plan.Expr, error) { return b.meetsAll(value, to, b.domain) })
}

// beneathDomains returns the type that a domain constrains in the end. Unlike Plain, it keeps the domain of an array's elements.
func beneathDomains(t *types.Type) *types.Type {
	for t.Domain != nil {
		t = t.Domain.Over
	}
	return t
}

// withPartsVerified checks the domains within a value that has been put together with no regard for them.
func (b *Binder) withPartsVerified(e plan.Expr) (plan.Expr, error) {
	if !e.Type().HasDomain() {
		return e, nil
	}
	return b.verified(e, e.Type(), func(value plan.Expr) ([]plan.Expr, error) { return b.conforms(value, e.Type(), b.domain) })
}

func (b *Binder) verified(e plan.Expr, t *types.Type, requirements func(plan.Expr) ([]plan.Expr, error)) (plan.Expr, error) {
	return b.once(e, func(value plan.Expr) (plan.Expr, error) {
		terms, err := requirements(value)
		if len(terms) == 0 {
			return relabel(value, t), err
		}
		return &plan.Call{Function: construct.Verified, Args: []plan.Expr{value, plan.AllOf(terms...)}, DataType: t}, err
	})
}

// domain returns nil if the type is that of a prepared statement's parameter, and has since been dropped.
func (b *Binder) domain(t *types.Type) *catalog.Domain {
	domain, _ := b.Definitions.Object(t.Domain.OID).(*catalog.Domain)
	return domain
}

// Conforms returns an expression that fails unless a column's value meets the constraints of each domain in
// its type. If only is set, it stands for the domain with its ID, and the other domains are passed over.
func (b *Binder) Conforms(column *plan.Column, only *catalog.Domain) (plan.Expr, error) {
	terms, err := b.conforms(column, column.Type(), func(t *types.Type) *catalog.Domain {
		switch {
		case only == nil:
			return b.domain(t)
		case only.ID == t.Domain.OID:
			return only
		}
		return nil
	})
	return plan.AllOf(terms...), err
}

// conforms returns the requirements on a value of a type and on its parts. find may give nil for a domain to pass over.
func (b *Binder) conforms(value plan.Expr, t *types.Type, find func(*types.Type) *catalog.Domain) (terms []plan.Expr, err error) {
	switch {
	case !t.HasDomain():
		return nil, nil
	case t.Domain != nil:
		if terms, err = b.conforms(value, beneathDomains(t), find); err != nil {
			return nil, err
		}
		own, err := b.meetsAll(value, t, find)
		return append(terms, own...), err
	case t.IsArray():
		element := b.columns.New("", t.Elem)
		terms, err = b.conforms(element, t.Elem, find)
		return []plan.Expr{&plan.Not{Arg: &plan.AnyElement{Array: value, Element: element, Test: &plan.Not{Arg: plan.AllOf(terms...)}}}}, err
	}
	for i, field := range t.Fields {
		ofField, err := b.conforms(fieldOf(value, i), field.Type, find)
		if err != nil {
			return nil, err
		}
		terms = append(terms, ofField...)
	}
	return []plan.Expr{plan.AnyOf(&plan.IsNull{Arg: value}, plan.AllOf(terms...))}, nil
}

// meetsAll returns the requirements of a domain, after those of the domains beneath it.
func (b *Binder) meetsAll(value plan.Expr, t *types.Type, find func(*types.Type) *catalog.Domain) (terms []plan.Expr, _ error) {
	for level := t; level.Domain != nil; level = level.Domain.Over {
		if domain := find(level); domain != nil {
			own, err := b.meets(value, domain, cmp.Or(b.domain(t), domain))
			if err != nil {
				return nil, err
			}
			terms = append(own, terms...)
		}
	}
	return terms, nil
}

// meets returns the requirements of one domain, in the order in which PostgreSQL tests them. Errors name the wanted one.
func (b *Binder) meets(value plan.Expr, domain, wanted *catalog.Domain) (terms []plan.Expr, _ error) {
	if slices.Contains(b.openViews, domain.ID) {
		return nil, pgerr.New(pgerr.InvalidObjectDefinition, "domain %s is used in its own check", domain.Name)
	}
	b.openViews = append(b.openViews, domain.ID)
	defer func() { b.openViews = b.openViews[:len(b.openViews)-1] }()
	require := func(condition plan.Expr, check string) {
		args := []plan.Expr{condition}
		for _, name := range []string{b.Definitions.Object(wanted.Schema).Identity().Name.Text, wanted.Name, check} {
			args = append(args, &plan.Const{Value: types.TextValue(name), DataType: types.Text})
		}
		terms = append(terms, &plan.Call{Function: construct.RequireOfDomain, Args: args, DataType: types.Bool})
	}
	if domain.Value.NotNull {
		require(&plan.Not{Arg: &plan.IsNull{Arg: value}}, "")
	}
	table := domain.AsTable()
	for _, check := range checksInOrder(table) {
		row := b.Row(table)
		condition, err := b.Check(check, table, row)
		if err != nil {
			return nil, err
		}
		require(&plan.Let{Column: row[0], Value: relabel(value, row[0].Type()), Body: condition}, check.Name)
	}
	return terms, nil
}

// typeWithoutDomain is TypeName for a place whose values would not be checked.
func (b *Binder) typeWithoutDomain(name *pg.TypeName, place string) (*types.Type, error) {
	t, err := b.TypeName(name)
	if err == nil && t.HasDomain() {
		return nil, pgerr.Unsupported("a domain in %s", place).At(name.Location)
	}
	return t, err
}

// populated checks the records that one of JSON's functions fills in. Any other call is returned as it is.
func (b *Binder) populated(call *plan.Call, at int32) (plan.Expr, error) {
	switch f := call.Function; {
	case !f.FillsRecord || !call.Args[0].Type().HasDomain():
		return call, nil
	case !f.Result.IsPolymorphic():
		return nil, pgerr.Unsupported("%s on a type with a domain", f.Name).At(at)
	case f.Kind != function.SetReturning:
		return b.withPartsVerified(call)
	}
	// A call that returns a set cannot lie within another in FROM, so its rows are checked as an array:
	//
	//	unnest(LET $1 = a, $2 = b IN VERIFIED(ARRAY(SELECT * FROM f($1, $2))))
	arrayType, err := function.ArrayTypeOf(call.Type())
	if err != nil {
		return nil, err
	}
	args, record := call.Args, b.columns.New("", call.Type())
	inputs := make([]*plan.Column, len(args))
	for i, arg := range args {
		inputs[i] = b.columns.New("", arg.Type())
	}
	call.Args = plan.AsExprs(inputs)
	rows := &plan.Expand{Input: plan.OneRow(), Calls: []plan.SetCall{{Value: call, Output: []*plan.Column{record}}}}
	records, err := b.withPartsVerified(
		&plan.Subquery{Kind: plan.ArraySubquery, Query: rows, Value: record, DataType: arrayType})
	if err != nil {
		return nil, err
	}
	for i, input := range slices.Backward(inputs) {
		records = &plan.Let{Column: input, Value: args[i], Body: records}
	}
	return b.callBuiltin("unnest", at, operand{records, at})
}

// preferringDomains chooses among overloads that differ only in domains: that of the arguments' own, or else that of none.
func preferringDomains(matches []function.Candidate, given []*types.Type) []function.Candidate {
	for _, suits := range []func(declared, arg *types.Type) bool{
		func(declared, arg *types.Type) bool { return declared.DeclaredOID() == arg.DeclaredOID() },
		func(declared, _ *types.Type) bool { return declared.IsPlain() },
	} {
		suited := slices.DeleteFunc(slices.Clone(matches), func(c function.Candidate) bool { return !slices.EqualFunc(c.Args, given, suits) })
		if len(suited) == 1 {
			return suited
		}
	}
	return matches
}
