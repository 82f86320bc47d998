package statement

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// Variables are those of a statement in a body.
type Variables interface {
	bind.Variables
	// Values returns the value of each parameter that binding has made, in a list that is the caller's.
	Values() []types.Value
	// Collation is that of their texts, unless it is the default.
	Collation() types.Collation
}

// Arguments are Variables that never change, such as those of USING.
type Arguments struct {
	Types []*types.Type
	List  []types.Value
	// Names may be nil. A column hides an argument of its name.
	Names    []string
	Collated types.Collation
}

// Named implements bind.Variables.
func (a *Arguments) Named(parts []string, isStarred bool) (plan.Expr, error) {
	if len(parts) != 1 || isStarred {
		return nil, nil
	}
	return a.Numbered(slices.Index(a.Names, parts[0]) + 1), nil
}

// Numbered implements bind.Variables.
func (a *Arguments) Numbered(n int) plan.Expr {
	if n < 1 || n > len(a.Types) {
		return nil
	}
	return &plan.Param{Index: n - 1, DataType: a.Types[n-1]}
}

// Precedence implements bind.Variables.
func (*Arguments) Precedence() bind.Precedence { return bind.ColumnFirst }

// Values implements Variables.
func (a *Arguments) Values() []types.Value { return slices.Clone(a.List) }

// Collation implements Variables.
func (a *Arguments) Collation() types.Collation { return a.Collated }

// Expression returns the value of a query that is nothing but one expression with no subquery, and otherwise nil.
// It is the same for as long as the plan is.
func (snap *Snapshot) Expression(statement *Prepared) (plan.Expr, error) {
	cached, err := snap.Bound(statement)
	switch {
	case err != nil:
		return nil, err
	case cached.expression != nil || len(cached.bound.Accesses) > 0 || bareValue(cached.bound) == nil:
		return cached.expression, nil
	}
	if cached, err = snap.Plan(statement); err != nil {
		return nil, err
	}
	if cached.expression = bareValue(cached.Optimized); cached.expression == nil {
		cached.expression = bareValue(cached.bound)
	}
	return cached.expression, nil
}

func bareValue(statement *plan.Statement) plan.Expr {
	if len(statement.Results) != 1 {
		return nil
	}
	var value plan.Expr = statement.Results[0].Column
	define := func(column *plan.Column, as plan.Expr) {
		if value == plan.Expr(column) {
			value = as
		} else if as != plan.Expr(column) {
			value = &plan.Let{Column: column, Value: as, Body: value}
		}
	}
	for node := statement.Root; ; {
		switch n := node.(type) {
		case *plan.Project:
			for _, each := range slices.Backward(n.Assignments) {
				define(each.Column, each.Value)
			}
			node = n.Input
		case *plan.Values:
			if len(n.Rows) != 1 {
				return nil
			}
			for i, column := range slices.Backward(n.Output) {
				define(column, n.Rows[0][i])
			}
			if plan.HasSubquery(value) {
				return nil
			}
			return value
		default:
			return nil
		}
	}
}

// Dependent is something that was made from the catalog, and is kept while that gives the same answers.
type Dependent struct{ validity validity }

// Record returns the snapshot in which to make it.
func (d *Dependent) Record(snap *Snapshot) *Snapshot {
	d.validity = snap.newValidity(true)
	return d.validity.recording(snap)
}

// Holds reports whether it is still good.
func (d *Dependent) Holds(snap *Snapshot) bool { return d.validity.holds(snap) }
