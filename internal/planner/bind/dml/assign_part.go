package dml

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/function/contrib/hstore"
	"qserver/internal/function/json"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// part is one step into an assigned column: a field, or a run of subscripts.
type part struct {
	// read takes the part from its first argument, which is a placeholder.
	read *plan.Call
	// write takes read's arguments and a new value, and gives the changed whole.
	write *function.Function
	field string
}

// field returns the name of the field that is assigned, or "" if it is no field.
func (a assignee) field() string {
	if a.parts == nil {
		return ""
	}
	return a.parts[len(a.parts)-1].field
}

// lastName returns the name of the innermost field on the way to what is assigned, or else the column's.
func (a assignee) lastName() string {
	for _, p := range slices.Backward(a.parts) {
		if p.field != "" {
			return p.field
		}
	}
	return a.name
}

func (b *binder) assignedParts(a assignee, steps []*pg.Node, s *bind.Scope) (_ []part, err error) {
	for len(steps) > 0 {
		subscripts := tree.LeadingSubscripts(steps)
		whole := coerce.Operand{Expr: plan.NullConst(a.valueType()), At: a.at}
		var next part
		switch {
		case subscripts > 0 && whole.Type().Is(types.JSONB):
			next, err = b.assignedMember(whole, steps[:subscripts], s)
		case subscripts > 0:
			next, err = b.assignedElements(whole, steps[:subscripts], s)
		default:
			next, err = assignedField(whole, a.lastName(), steps[0])
		}
		if err != nil {
			return nil, err
		}
		a.parts, steps = append(a.parts, next), steps[max(subscripts, 1):]
	}
	return a.parts, nil
}

func assignedField(whole coerce.Operand, owner string, step *pg.Node) (part, error) {
	t, name := whole.Type(), step.GetString_().GetSval()
	index := types.FieldIndex(t.Fields, name)
	const refusal = `cannot assign to field "%s" of column "%s" because `
	switch {
	case step.GetAStar() != nil:
		return part{}, pgerr.New(pgerr.FeatureNotSupported, "row expansion via \"*\" is not supported here").
			At(whole.At)
	case !t.IsRecord():
		return part{}, pgerr.New(pgerr.DatatypeMismatch, refusal+"its type %s is not a composite type", name, owner, t).
			At(whole.At)
	case index < 0:
		return part{}, pgerr.New(pgerr.UndefinedColumn, refusal+"there is no such column in data type %s", name, owner,
			t).At(whole.At)
	}
	return part{read: build.FieldOf(whole.Expr, index).(*plan.Call), write: construct.AssignField, field: name}, nil
}

func (b *binder) assignedElements(array coerce.Operand, steps []*pg.Node, s *bind.Scope) (part, error) {
	read, err := b.Subscripted(array, steps, s)
	if err != nil {
		return part{}, err
	}
	if t := array.Type(); t.IsVector() {
		return part{}, coerce.CannotCast(types.ArrayOf(t.Elem), t).At(array.At)
	}
	elements := part{read: read.(*plan.Call), write: construct.AssignSlice}
	switch elements.read.Function {
	case construct.Subscript:
		elements.write = construct.AssignElement
	case hstore.Subscript:
		elements.write = hstore.AssignSubscript
	case construct.Coordinate:
		elements.write = construct.AssignCoordinate
	}
	return elements, nil
}

// assignedMember binds a part of a jsonb value. Nothing lies within it, so it is never read.
func (b *binder) assignedMember(doc coerce.Operand, steps []*pg.Node, s *bind.Scope) (part, error) {
	path, err := b.Subscripted(doc, steps, s)
	if err != nil {
		return part{}, err
	}
	first, err := b.Operand(steps[0].GetAIndices().Uidx, s)
	if err != nil {
		return part{}, err
	}
	empty := "{}"
	if first.Type().IsInteger() {
		empty = "[]"
	}
	standIn, err := b.Coerce(coerce.Operand{Expr: build.UnknownConst(empty), At: doc.At}, types.JSONB,
		function.Implicit)
	read := &plan.Call{Args: slices.Insert(slices.Clone(plan.Args(path)), 1, standIn), DataType: types.JSONB}
	return part{read: read, write: json.AssignSubscript}, err
}

// withPart returns whole with a new value for what the parts lead to.
func (b *binder) withPart(whole plan.Expr, parts []part, value plan.Expr) plan.Expr {
	if len(parts) == 0 {
		return value
	}
	p, held := parts[0], b.Columns.New("", parts[0].read.Args[0].Type())
	args := slices.Concat([]plan.Expr{held}, p.read.Args[1:])
	if len(parts) > 1 {
		before := plan.CloneExpr(&plan.Call{Function: p.read.Function, Args: args, DataType: p.read.DataType},
			b.Columns)
		value = b.withPart(before, parts[1:], value)
	}
	return &plan.Let{
		Column: held, Value: whole, Body: &plan.Call{
			Function: p.write, Args: append(slices.Clip(args), value), DataType: held.Type(),
		},
	}
}
