package plpgsql

import (
	"slices"
	"strconv"

	"qserver/internal/parser/plsyntax"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// references are the variables that one piece of SQL names. It implements statement.Variables.
type references struct {
	in    *Interpreter
	scope *plsyntax.Scope
	// list has one for each parameter of the plan.
	list []reference
}

// reference is a variable, or one of its fields.
type reference struct {
	*plsyntax.Variable
	// field is -1 for the whole.
	field int
	// holder is the type that the variable had when the SQL was bound.
	holder *types.Type
}

// unassignedRecord stands for the type of a record that has no fields yet. With none, IS NOT NULL would be true of it.
var unassignedRecord = types.RecordOf([]types.Field{{Name: "f1", Type: types.Text}})

// frame returns the one that the SQL is being bound or started for, which is always the innermost.
func (r *references) frame() *frame { return r.in.Stack[len(r.in.Stack)-1].(*frame) }

func (r *references) Named(parts []string, isStarred bool) (plan.Expr, error) {
	if isStarred {
		parts = append(slices.Clip(parts), "*")
	}
	if len(parts) == 0 {
		return nil, nil
	}
	f := r.frame()
	v, used := r.scope.Find(parts, func(v *plsyntax.Variable) bool { return f.variables[v.Index].t.IsRecord() })
	switch {
	case v == nil || len(parts) > used+1:
		return nil, nil
	case len(parts) == used || (isStarred && f.variables[v.Index].t != types.Record):
		return r.parameter(v, -1), nil
	}
	return r.target(plsyntax.Target{Variable: v, Field: parts[used]})
}

func (r *references) target(target plsyntax.Target) (plan.Expr, error) {
	if target.Field == "" {
		return r.parameter(target.Variable, -1), nil
	}
	field, err := r.frame().findField(target.Variable, target.Field)
	if err != nil {
		return nil, err
	}
	return r.parameter(target.Variable, field), nil
}

func (r *references) Numbered(n int) plan.Expr {
	variable, _ := r.Named([]string{"$" + strconv.Itoa(n)}, false)
	return variable
}

func (r *references) parameter(v *plsyntax.Variable, field int) plan.Expr {
	index := slices.IndexFunc(r.list, func(known reference) bool { return known.Variable == v && known.field == field })
	t := r.frame().variables[v.Index].t
	if index < 0 {
		index, r.list = len(r.list), append(r.list, reference{v, field, t})
	}
	if field >= 0 {
		t = t.Fields[field].Type
	} else if t == types.Record {
		t = unassignedRecord
	}
	return &plan.Param{Index: index, DataType: t}
}

func (r *references) Declaration(param *plan.Param) (collation types.Collation, record *types.Type, field int) {
	known := r.list[param.Index]
	if known.field >= 0 {
		return "", known.holder, known.field
	}
	return r.frame().Collations[known.Index], nil, 0
}

func (r *references) Precedence() bind.Precedence { return r.frame().precedence }

func (r *references) Collation() types.Collation { return r.frame().Collation }

func (r *references) Values() []types.Value {
	values := make([]types.Value, len(r.list))
	for i := range r.list {
		values[i] = r.list[i].valueIn(r.frame())
	}
	return values
}

func (r *reference) valueIn(f *frame) types.Value {
	if r.field >= 0 {
		return f.variables[r.Index].field(r.field)
	}
	return f.variables[r.Index].whole()
}

// fit reports whether a frame's variables have the types that the SQL was bound for.
func (r *references) fit(f *frame) bool {
	for i := range r.list {
		known := &r.list[i]
		if t := f.variables[known.Index].t; t != known.holder {
			if t == nil || known.holder == nil || !t.IsSameShape(known.holder) {
				return false
			}
			known.holder = t
		}
	}
	return true
}
