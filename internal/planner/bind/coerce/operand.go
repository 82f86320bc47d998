package coerce

import (
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Operand is a bound expression with the place where it begins, for errors.
type Operand struct {
	plan.Expr
	At int32
}

func TypesOf(operands []Operand) []*types.Type {
	return lists.Map(operands, Operand.Type)
}

func IsString(t *types.Type) bool { return t.Category == types.CategoryString }

// SelectField binds (record).name.
func SelectField(record Operand, name string) (plan.Expr, error) {
	t := record.Type()
	if !t.IsRecord() {
		return nil, pgerr.New(pgerr.WrongObjectType,
			"column notation .%s applied to type %s, which is not a composite type", name, t).At(record.At)
	}
	index := types.FieldIndex(t.Fields, name)
	if index < 0 {
		return nil, pgerr.New(pgerr.UndefinedColumn, "could not identify column \"%s\" in record data type", name).
			At(record.At)
	}
	return build.SelectedField(record.Expr, index), nil
}

// Unlocated returns the operand for an expression that does not stand in the text.
func Unlocated(e plan.Expr) Operand { return Operand{e, tree.Nowhere} }
