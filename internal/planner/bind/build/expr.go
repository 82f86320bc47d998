package build

import (
	"math"
	"slices"

	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Relabel gives e a type in which its values mean the same.
func Relabel(e plan.Expr, t *types.Type) plan.Expr {
	if e.Type().Equal(t) {
		return e
	}
	return &plan.Call{Function: construct.Relabel, Args: []plan.Expr{e}, DataType: t}
}

// Collated returns e COLLATE collation.
func Collated(e plan.Expr, collation types.Collation) plan.Expr {
	return &plan.Call{Function: construct.Collate(collation), Args: []plan.Expr{e}, DataType: e.Type()}
}

// IntConst returns an int4, or an int8 if n does not fit.
func IntConst(n int64) *plan.Const {
	if n < math.MinInt32 || n > math.MaxInt32 {
		return &plan.Const{Value: types.IntValue(n), DataType: types.Int8}
	}
	return &plan.Const{Value: types.IntValue(n), DataType: types.Int4}
}

// UnknownConst returns a quoted literal, whose type its use decides.
func UnknownConst(text string) *plan.Const {
	return &plan.Const{Value: types.TextValue(text), DataType: types.Unknown}
}

func NegatedIf(negate bool, e plan.Expr) plan.Expr {
	if negate {
		return &plan.Not{Arg: e}
	}
	return e
}

func IsConstant(e plan.Expr) bool {
	_, ok := e.(*plan.Const)
	return ok
}

// OppositeIf is NegatedIf, but turns a comparison round, so that <> ALL becomes NOT = ANY.
func OppositeIf(negate bool, test plan.Expr) plan.Expr {
	if !negate {
		return test
	}
	switch test := test.(type) {
	case *plan.Compare:
		return &plan.Compare{Op: test.Op.Negated(), Left: test.Left, Right: test.Right}
	case *plan.Or:
		terms := lists.Map(test.Terms, func(term plan.Expr) plan.Expr { return OppositeIf(true, term) })
		return plan.AllOf(terms...)
	}
	return &plan.Not{Arg: test}
}

// OnlyIf returns an expression that computes a value just for the rows that pass a test, and is NULL for the rest.
func OnlyIf(test, value plan.Expr) plan.Expr {
	return &plan.Case{
		Branches: []plan.Branch{{When: test, Then: value}}, Else: plan.NullConst(value.Type()), DataType: value.Type(),
	}
}

func IsRowConstructor(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Function == construct.Row
}

// FieldOf returns a record's field by its position, from 0.
func FieldOf(record plan.Expr, index int) plan.Expr {
	if IsRowConstructor(record) {
		return plan.Args(record)[index]
	}
	return fieldCall(record, index)
}

// SelectedField is FieldOf for a field that a query names, which has the collation that a composite type declares.
func SelectedField(record plan.Expr, index int) plan.Expr {
	if t := record.Type(); t.Category == types.CategoryComposite && t.Fields[index].Type.Collation() != "" {
		return fieldCall(record, index)
	}
	return FieldOf(record, index)
}

func fieldCall(record plan.Expr, index int) plan.Expr {
	return &plan.Call{
		Function: construct.Field, Args: []plan.Expr{record, IntConst(int64(index))},
		DataType: record.Type().Fields[index].Type,
	}
}

// FirstUnequalDecides orders two rows by the first pair of fields that is not
// known to be equal, so a NULL in that pair gives NULL.
func (b Builder) FirstUnequalDecides(pairs []plan.Expr) plan.Expr {
	last := len(pairs) - 1
	ordered := &plan.Case{Else: pairs[last], DataType: types.Bool}
	for i, pair := range pairs[:last] {
		if compare := pair.(*plan.Compare); plan.VolatilityOf(pair) == function.Volatile {
			// The sides are read twice, and must be computed once.
			left, right := b.Columns.New("", compare.Left.Type()), b.Columns.New("", compare.Right.Type())
			rest := b.FirstUnequalDecides(
				slices.Concat([]plan.Expr{&plan.Compare{Op: compare.Op, Left: left, Right: right}}, pairs[i+1:]))
			ordered.Else = (&plan.Let{Column: left, Value: compare.Left,
				Body: &plan.Let{Column: right, Value: compare.Right, Body: rest}})
			if i == 0 {
				return ordered.Else
			}
			break
		}
		again := plan.CloneExpr(pair, b.Columns).(*plan.Compare)
		equal := &plan.Compare{Op: types.Equal, Left: again.Left, Right: again.Right}
		decides := &plan.Compare{Op: types.Distinct, Left: equal, Right: plan.BoolConst(true)}
		ordered.Branches = append(ordered.Branches, plan.Branch{When: decides, Then: pair})
	}
	return ordered
}

func IsSubquery(e plan.Expr) bool {
	_, ok := e.(*plan.Subquery)
	return ok
}
