package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// reach says which rows get to a part of an expression.
type reach struct {
	// guards are true for those rows. Each may be tested only where those before it are true.
	guards []plan.Expr
	// unknown says that there are further conditions, which cannot be written down.
	unknown bool
}

func (r reach) isAll() bool { return len(r.guards) == 0 && !r.unknown }

func (r reach) where(guard plan.Expr) reach {
	return reach{guards: append(slices.Clip(r.guards), guard), unknown: r.unknown}
}

// condition returns the guards as one term that no rule takes apart.
func (r reach) condition() plan.Expr {
	var condition plan.Expr = plan.BoolConst(true)
	for _, guard := range slices.Backward(r.guards) {
		condition = when(guard, condition, plan.BoolConst(false))
	}
	return condition
}

func when(condition, value, otherwise plan.Expr) plan.Expr {
	return &plan.Case{
		Branches: []plan.Branch{{When: condition, Then: value}}, Else: otherwise, DataType: otherwise.Type(),
	}
}

func isNot(e plan.Expr, truth bool) plan.Expr {
	return &plan.Compare{Op: types.Distinct, Left: e, Right: plan.BoolConst(truth)}
}

// hoist joins the subqueries of e to the rows, and returns e reading their columns instead.
func (u *unnester) hoist(e plan.Expr, r reach) plan.Expr {
	if !plan.HasSubquery(e) {
		return e
	}
	switch e := e.(type) {
	case *plan.Subquery:
		return u.hoistSubquery(e, r)
	case *plan.Case:
		return u.hoistCase(e, r)
	case *plan.And:
		return u.hoistInTurn(e, r, func(term plan.Expr) plan.Expr { return isNot(term, false) })
	case *plan.Or:
		return u.hoistInTurn(e, r, func(term plan.Expr) plan.Expr { return isNot(term, true) })
	case *plan.Coalesce:
		return u.hoistInTurn(e, r, isNull)
	case *plan.Let, *plan.AnyElement, *plan.MapArray:
		return u.hoistOutsideBody(e, r)
	case *plan.In:
		return u.hoistInTurn(e, r, nil)
	}
	return plan.MapArgs(e, func(arg plan.Expr) plan.Expr { return u.hoist(arg, r) })
}

// hoistInTurn handles the arguments of e, of which each is reached only by the
// rows for which goesOn is true of the one before. Without it they are unknown.
func (u *unnester) hoistInTurn(e plan.Expr, r reach, goesOn func(plan.Expr) plan.Expr) plan.Expr {
	return plan.MapArgs(e, func(arg plan.Expr) plan.Expr {
		arg = u.hoist(arg, r)
		if goesOn == nil || len(r.guards) >= mostGuards {
			r.unknown = true
		} else {
			r = r.where(goesOn(arg))
		}
		return arg
	})
}

// mostGuards bounds the terms of a long AND or OR that are repeated as guards.
const mostGuards = 32

// hoistOutsideBody handles the first argument of an expression that defines a column for its second.
func (u *unnester) hoistOutsideBody(e plan.Expr, r reach) plan.Expr {
	first := plan.Args(e)[0]
	return plan.MapArgs(e, func(arg plan.Expr) plan.Expr {
		if arg == first {
			return u.hoist(arg, r)
		}
		return arg
	})
}

func (u *unnester) hoistCase(e *plan.Case, r reach) plan.Expr {
	hoisted := &plan.Case{DataType: e.DataType}
	for _, branch := range e.Branches {
		condition := u.hoist(branch.When, r)
		hoisted.Branches = append(hoisted.Branches,
			plan.Branch{When: condition, Then: u.hoist(branch.Then, r.where(condition))})
		r = r.where(isNot(condition, true))
	}
	hoisted.Else = u.hoist(e.Else, r)
	return hoisted
}

func (u *unnester) hoistSubquery(original *plan.Subquery, r reach) plan.Expr {
	if !u.canJoin(original) {
		return original
	}
	var value plan.Expr
	switch s := bare(original); {
	case isSingleRow(s.Query):
		value = u.singleRow(s, r)
	case s.Kind == plan.ScalarSubquery:
		value = u.scalar(s, r)
	default:
		value = u.mark(s, r)
	}
	if value == nil {
		return original
	}
	return u.hoist(retyped(value, original.DataType), r)
}

// mark joins EXISTS or IN, and returns its answer, or nil.
func (u *unnester) mark(s *plan.Subquery, r reach) plan.Expr {
	if !r.isAll() && canFail(s) {
		return nil
	}
	l := u.newLifter(s)
	join := &plan.Join{
		Kind: plan.MarkJoin, Mark: u.statement.Source.New("mark", types.Bool),
		Test: plan.AllOf(plan.Conjuncts(s.Value)...),
	}
	if !u.join(l, l.lift(s.Query), join) {
		return nil
	}
	return join.Mark
}

// scalar joins a subquery that gives a value, and returns that, or nil. The join
// repeats the guards, so that a row that does not reach it cannot have two matches.
func (u *unnester) scalar(s *plan.Subquery, r reach) plan.Expr {
	join := &plan.Join{Kind: plan.LeftJoin}
	if !hasAtMostOneRow(s.Query) {
		join.Kind, join.Condition = plan.SingleJoin, r.condition()
		if r.unknown || plan.HasSubquery(join.Condition) || u.isVolatile(join.Condition) {
			return nil
		}
	}
	if !r.isAll() && treeCanFail(s.Query) {
		return nil
	}
	l := u.newLifter(s)
	right, value := l.lift(s.Query), s.Value
	if !isNullWhenPadded(value, outputOf(right.node)) {
		matched := u.statement.Source.New("matched", types.Bool)
		right.node = extended(right.node, plan.Assignment{Column: matched, Value: plan.BoolConst(true)})
		value = when(matched, value, plan.NullConst(s.DataType))
	}
	if !u.join(l, right, join) {
		return nil
	}
	return value
}

// isSingleRow reports whether n is an aggregate without keys or a SELECT without FROM, perhaps filtered.
func isSingleRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Filter:
		return isSingleRow(n.Input)
	case *plan.Aggregate:
		return len(n.Keys) == 0
	}
	return isOneRow(n)
}

// singleRow returns the value of a subquery for which isSingleRow holds, or nil.
// Its filters become branches. An outer row that matches no group still has an
// aggregate's row, in which count is 0.
func (u *unnester) singleRow(s *plan.Subquery, r reach) plan.Expr {
	value, noRow := plan.AllOf(), plan.Expr(plan.BoolConst(false))
	if s.Kind != plan.ExistsSubquery {
		value = s.Value
	}
	if s.Kind == plan.ScalarSubquery {
		noRow = plan.NullConst(s.DataType)
	}
	n := s.Query
	for filter, ok := n.(*plan.Filter); ok; filter, ok = n.(*plan.Filter) {
		value, n = when(plan.AllOf(exprsOf(u.orderedTerms(filter.Condition))...), value, noRow), filter.Input
	}
	aggregate, ok := n.(*plan.Aggregate)
	if !ok {
		return value
	}
	if !r.isAll() && treeCanFail(aggregate) {
		return nil
	}
	l := u.newLifter(&plan.Subquery{Query: aggregate})
	groups, results := l.groups(aggregate)
	if !u.join(l, groups, &plan.Join{Kind: plan.LeftJoin}) {
		return nil
	}
	return results.into(value)
}
