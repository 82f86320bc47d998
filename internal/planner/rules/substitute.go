package rules

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// definitions maps columns to the expressions that compute them.
type definitions map[*plan.Column]plan.Expr

// mostCopied bounds the nodes that one substitution may copy. Without it, a
// chain of projections that each use a column twice would double a plan at each.
const mostCopied = 256

func passesOn(a plan.Assignment) bool { return a.Value == plan.Expr(a.Column) }

func definitionsOf(assignments []plan.Assignment) definitions {
	var defined definitions
	for _, a := range assignments {
		if !passesOn(a) {
			if defined == nil {
				defined = definitions{}
			}
			defined[a.Column] = retyped(a.Value, a.Column.DataType)
		}
	}
	return defined
}

// armDefinitions maps the columns of a set operation to those of one arm.
func armDefinitions(output []*plan.Column, arm plan.Arm) definitions {
	defined := make(definitions, len(output))
	for i, column := range output {
		defined[column] = retyped(arm.From[i], column.DataType)
	}
	return defined
}

// retyped relabels e, where need be, so that it can stand for a value of type t.
func retyped(e plan.Expr, t *types.Type) plan.Expr {
	from := e.Type()
	if from.Is(t) && slices.EqualFunc(from.Fields, t.Fields, func(a, b types.Field) bool { return a.Name == b.Name }) {
		return e
	}
	if constant, ok := e.(*plan.Const); ok {
		return &plan.Const{Value: constant.Value, DataType: t}
	}
	return &plan.Call{Function: construct.Relabel, Args: []plan.Expr{e}, DataType: t}
}

// asRelabel returns the argument of a cast that leaves its value as it is.
func asRelabel(e plan.Expr) (plan.Expr, bool) {
	if call, ok := e.(*plan.Call); ok && call.Function.Kind == function.Conversion && call.Function.NewKernel == nil {
		return call.Args[0], true
	}
	return nil, false
}

// isTrivial reports whether e costs nothing to compute.
func isTrivial(e plan.Expr) bool {
	switch e.(type) {
	case *plan.Column, *plan.Const, *plan.Param:
		return true
	}
	arg, ok := asRelabel(e)
	return ok && isTrivial(arg)
}

// into returns e with the definitions in place of their columns.
func (d definitions) into(e plan.Expr) plan.Expr {
	if len(d) == 0 {
		return e
	}
	return plan.Substitute(e, d)
}

// canCopyInto reports whether the definitions can be put in exprs while they also stay where they are.
func (d definitions) canCopyInto(exprs ...plan.Expr) bool { return d.fit(exprs, 0) }

// canMoveInto reports whether the definitions can be put in exprs, which are their only readers.
func (d definitions) canMoveInto(exprs ...plan.Expr) bool { return d.fit(exprs, 1) }

// fit checks the copies that are made beyond the first few of each definition.
// A subquery is never copied, as its columns would then be defined twice.
func (d definitions) fit(exprs []plan.Expr, free int) bool {
	var uses map[*plan.Column]int
	for column, value := range d {
		if !isTrivial(value) {
			if uses == nil {
				uses = map[*plan.Column]int{}
			}
			uses[column] = 0
		}
	}
	if uses == nil {
		return true
	}
	copied := 0
	for _, e := range exprs {
		eachRead(e, func(column *plan.Column) {
			count, ok := uses[column]
			if !ok {
				return
			}
			if uses[column]++; count >= free {
				plan.Contains(d[column], func(e plan.Expr) bool {
					if copied++; is[*plan.Subquery](e) {
						copied += mostCopied
					}
					return copied > mostCopied
				})
			}
		})
	}
	return copied <= mostCopied
}

// eachRead calls visit for each place where e reads a column, in subqueries too.
func eachRead(e plan.Expr, visit func(*plan.Column)) {
	eachExpr(e, func(e plan.Expr) {
		if column, ok := e.(*plan.Column); ok {
			visit(column)
		}
	})
}

// eachExpr calls visit for e and each expression within it, in subqueries too.
func eachExpr(e plan.Expr, visit func(plan.Expr)) {
	plan.Contains(e, func(e plan.Expr) bool {
		visit(e)
		if s, ok := e.(*plan.Subquery); ok {
			plan.ReplaceIn(s.Query, func(e plan.Expr) plan.Expr { visit(e); return nil })
		}
		return false
	})
}
