// Package build puts plan nodes and expressions together from parts that are bound already. It knows nothing of
// names or of the parse tree, and cannot fail on a user's input.
package build

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/plan"
)

// Builder makes the pieces of a plan that need new columns.
type Builder struct {
	Columns *plan.ColumnSource
}

// Once builds an expression that may use value many times and evaluates it once.
func (b Builder) Once(value plan.Expr, build func(plan.Expr) (plan.Expr, error)) (plan.Expr, error) {
	switch value.(type) {
	case *plan.Column, *plan.Const, *plan.Param:
		return build(value)
	}
	column := b.Columns.New("", value.Type())
	body, err := build(column)
	return &plan.Let{Column: column, Value: value, Body: body}, err
}

// ColumnsFor makes a column for each of a relation's.
func (b Builder) ColumnsFor(relation *catalog.Relation, alias string) []*plan.Column {
	columns := make([]*plan.Column, len(relation.Columns))
	for i, stored := range relation.Columns {
		columns[i] = b.Columns.New(stored.Name, stored.Type)
		columns[i].Table = alias
	}
	return columns
}

// ScanAgain returns a scan of a With's rows, with columns of its own.
func (b Builder) ScanAgain(with *plan.With) *plan.SharedScan {
	columns := lists.Map(with.Definition.From, func(column *plan.Column) *plan.Column {
		return b.Columns.New(column.Name, column.Type())
	})
	return SharedScan(with.ID, with.Name, columns)
}

// Computed returns a projection that passes on the columns of input and adds one for each of exprs.
func (b Builder) Computed(input plan.Node, exprs []plan.Expr) (plan.Node, []*plan.Column) {
	project := &plan.Project{Input: input, Assignments: plan.PassOn(input.Columns())}
	columns := make([]*plan.Column, len(exprs))
	for i, e := range exprs {
		columns[i] = b.Columns.New("", e.Type())
		project.Assignments = append(project.Assignments, plan.Assignment{Column: columns[i], Value: e})
	}
	return project, columns
}

// Inlined returns an expression that reads the stored row where e reads the item's columns.
func (b Builder) Inlined(e plan.Expr, definitions []plan.Assignment) plan.Expr {
	if e == nil || len(definitions) == 0 {
		return e
	}
	return plan.Replace(e, func(e plan.Expr) plan.Expr {
		if i := slices.IndexFunc(definitions, func(a plan.Assignment) bool {
			return plan.Expr(a.Column) == e
		}); i >= 0 {
			return plan.CloneExpr(definitions[i].Value, b.Columns)
		}
		return nil
	})
}

// Projected returns exprs, computed over input, as an arm. It adds no node where they are its columns already.
func (b Builder) Projected(input plan.Node, exprs []plan.Expr) plan.Arm {
	arm, project := plan.Arm{Input: input}, &plan.Project{Input: input}
	for _, e := range exprs {
		if column, ok := e.(*plan.Column); ok {
			arm.From = append(arm.From, column)
		}
	}
	if len(arm.From) == len(exprs) {
		return arm
	}
	for _, e := range exprs {
		project.Assignments = append(project.Assignments, plan.Assignment{
			Column: b.Columns.New("", e.Type()), Value: e,
		})
	}
	return plan.Arm{Input: project, From: plan.Assigned(project.Assignments)}
}

// Scalar returns the subquery that gives a value for the one row of some rows.
func (b Builder) Scalar(rows plan.Node, value plan.Expr) *plan.Subquery {
	row := b.Projected(rows, []plan.Expr{value})
	return &plan.Subquery{Kind: plan.ScalarSubquery, Query: row.Input, Value: row.From[0], DataType: value.Type()}
}
