package overload

import (
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/temporal"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// NullIf binds NULLIF, whose result is its first argument in the type that = takes it in.
func (r Resolver) NullIf(left, right coerce.Operand, at int32) (plan.Expr, error) {
	_, args, _, err := r.ResolveOperator("=", at, left, right)
	if err != nil {
		return nil, err
	}
	return r.Once(args[0], func(value plan.Expr) (plan.Expr, error) {
		equal, err := r.Operator("=", at, coerce.Operand{Expr: value, At: left.At},
			coerce.Operand{Expr: args[1], At: right.At})
		if err != nil {
			return nil, err
		}
		return &plan.Case{
			Branches: []plan.Branch{{When: equal, Then: plan.NullConst(value.Type())}}, Else: value,
			DataType: value.Type(),
		}, nil
	})
}

// Operator applies an operator to one or two operands.
func (r Resolver) Operator(name string, at int32, operands ...coerce.Operand) (plan.Expr, error) {
	f, args, result, err := r.ResolveOperator(name, at, operands...)
	if err != nil {
		return nil, err
	}
	if f.Comparison == 0 {
		return r.Populated(&plan.Call{Function: f, Args: args, DataType: result}, at)
	}
	return r.Comparison(f.Comparison, args[0], args[1], at)
}

// ResolveOperator picks the operator for some operands, and converts them for it.
func (r Resolver) ResolveOperator(
	name string, at int32, operands ...coerce.Operand,
) (*function.Function, []plan.Expr, *types.Type, error) {
	given := coerce.TypesOf(operands)
	candidate, err := r.pickOperator(name, given, at)
	if err != nil {
		return nil, nil, nil, err
	}
	args, result, err := r.arguments(candidate, operands)
	return candidate.Function, args, result, err
}

// operators returns those that a name, as OperatorName gives it, can mean at a location.
func (r Resolver) operators(name string, at int32) []*function.Function {
	dot := strings.LastIndexByte(name, '.')
	schema, name := name[:max(dot, 0)], name[dot+1:]
	members := r.Installed(r.Functions.ExtensionOperators(name), schema, at)
	if schema != "" && schema != tree.SystemSchema {
		return members
	}
	return append(slices.Clip(r.Functions.Operators(name)), members...)
}

func (r Resolver) pickOperator(name string, given []*types.Type, at int32) (function.Candidate, error) {
	candidates := function.Candidates(r.operators(name, at), len(given), nil)
	// An unknown operand is first taken to be of the other's type.
	assumed := slices.Clone(given)
	for i, t := range given {
		if t.Is(types.Unknown) {
			assumed[i] = given[len(given)-1-i]
		}
	}
	matches := function.ExactMatches(candidates, assumed)
	if len(matches) == 0 {
		matches = r.Functions.BestMatches(candidates, given)
	}
	if len(matches) == 1 {
		r.PinExtension(matches[0].Function, at)
		return matches[0], nil
	}
	if err := refuseCatalogOnly("operator", name, given, at); err != nil {
		return function.Candidate{}, err
	}
	written := name + " " + given[len(given)-1].String()
	hint := "No operator matches the given name and argument type. You might need to add an explicit type cast."
	if len(given) == 2 {
		written = given[0].String() + " " + written
		hint = "No operator matches the given name and argument types. You might need to add explicit type casts."
	}
	if len(matches) == 0 {
		return function.Candidate{}, pgerr.New(pgerr.UndefinedFunction, "operator does not exist: %s", written).
			WithHint("%s", hint).At(at)
	}
	return function.Candidate{}, pgerr.New(pgerr.AmbiguousFunction, "operator is not unique: %s", written).
		WithHint("Could not choose a best candidate operator. You might need to add explicit type casts.").At(at)
}

// Comparison compares two values for which a comparison operator has been found.
func (r Resolver) Comparison(op types.CompareOp, left, right plan.Expr, at int32) (*plan.Compare, error) {
	sides := []plan.Expr{left, right}
	if left.Type().Category == types.CategoryDateTime && !left.Type().Is(right.Type()) {
		var err error
		if sides, _, err = r.Unify("comparison",
			[]coerce.Operand{{Expr: left, At: at}, {Expr: right, At: at}}); err != nil {
			return nil, err
		}
		for i, original := range []plan.Expr{left, right} {
			if cast, ok := sides[i].(*plan.Call); ok && sides[i] != original {
				cast.Function = temporal.ForComparison(cast.Function)
			}
		}
	}
	return &plan.Compare{Op: op, Left: sides[0], Right: sides[1]}, checkComparable(op, sides[0].Type(), sides[1].Type())
}

// checkComparable looks inside arrays and records, whose operators take any.
func checkComparable(op types.CompareOp, left, right *types.Type) error {
	switch {
	case left.IsArray():
		return checkComparable(op, left.Elem, right.Elem)
	case !left.IsRecord() && left.Ordered():
		return nil
	case !left.IsRecord() && (op == types.Equal || op == types.NotEqual || !op.Strict()):
		return pgerr.New(pgerr.UndefinedFunction, "could not identify an equality operator for type %s", left)
	case !left.IsRecord():
		return pgerr.New(pgerr.UndefinedFunction, "could not identify a comparison function for type %s", left)
	case len(left.Fields) != len(right.Fields):
		return pgerr.New(pgerr.DatatypeMismatch, "cannot compare record types with different numbers of columns")
	}
	for i, field := range left.Fields {
		other := right.Fields[i].Type
		if !field.Type.Is(other) {
			return pgerr.New(pgerr.DatatypeMismatch,
				"cannot compare dissimilar column types %s and %s at record column %d", field.Type, other, i+1)
		}
		if err := checkComparable(op, field.Type, other); err != nil {
			return err
		}
	}
	return nil
}

// CompareFields applies an operator to two rows of the same length.
func (r Resolver) CompareFields(name string, left, right []coerce.Operand, at int32) (plan.Expr, error) {
	if len(left) == 0 {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot compare rows of zero length").At(at)
	}
	terms := make([]plan.Expr, len(left))
	for i := range left {
		var err error
		if terms[i], err = r.fieldOperator(name, at, len(left), left[i], right[i]); err != nil {
			return nil, err
		}
		if !terms[i].Type().Is(types.Bool) {
			return nil, pgerr.New(pgerr.DatatypeMismatch,
				"row comparison operator must yield type boolean, not type %s", terms[i].Type()).At(at)
		}
	}
	first, isComparison := terms[0].(*plan.Compare)
	switch {
	case slices.ContainsFunc(terms, build.ReturnsSet):
		return nil, pgerr.New(pgerr.DatatypeMismatch, "row comparison operator must not return a set").At(at)
	case len(terms) == 1:
		return terms[0], nil
	case !isComparison:
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"could not determine interpretation of row comparison operator %s", name).
			WithHint("Row comparison operators must be associated with btree operator families.").At(at)
	case first.Op == types.Equal:
		return plan.AllOf(terms...), nil
	case first.Op == types.NotEqual:
		return plan.AnyOf(terms...), nil
	}
	return r.FirstUnequalDecides(terms), nil
}

// fieldOperator applies a row comparison's operator to one pair of its fields. A dump can name just one schema for them
// all, which is an extension's if any pair needs that. So, unlike in PostgreSQL, the others get the built-in operator.
func (r Resolver) fieldOperator(name string, at int32, fields int, left, right coerce.Operand) (plan.Expr, error) {
	term, err := r.Operator(name, at, left, right)
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && fields > 1 && pgerr.Is(err, pgerr.UndefinedFunction) {
		if builtin, failure := r.Operator(tree.SystemSchema+name[dot:], at, left, right); failure == nil {
			return builtin, nil
		}
	}
	return term, err
}
