package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// decorrelate turns the subqueries that would run for each row into joins:
//
//	a WHERE EXISTS (b WHERE b.k = a.k)          =>   a SEMI JOIN b ON b.k = a.k
//	a WHERE NOT EXISTS (b WHERE b.k = a.k)      =>   a ANTI JOIN b ON b.k = a.k
//	a WHERE a.k NOT IN (SELECT k FROM b)        =>   (a MARK JOIN b, mark = OR(a.k = b.k)) WHERE NOT mark
//	(SELECT y FROM b WHERE b.k = a.k)           =>   y, over a SINGLE JOIN b ON b.k = a.k
//	(SELECT count(*) FROM b WHERE b.k = a.k)    =>   COALESCE(n, 0), over a LEFT JOIN (b GROUP BY k) ON b.k = a.k
//
// The mark is three-valued, so NOT IN treats NULLs rightly. LATERAL goes the
// same way. lifter says how the correlation is brought to the top of a subquery.
//
// A subquery is left to the executor if it is volatile, makes an array, or can
// fail and stands in a branch that not all rows reach. One that reads no column
// of its input is left too, and runs once.
func decorrelate(c *Context, root plan.Node) plan.Node {
	c.estimator.Rows(root)
	return c.unnest(root, c.order)
}

func (c *Context) unnest(n plan.Node, use orderUse) plan.Node {
	if join, ok := n.(*plan.Join); ok && join.Lateral {
		return c.unnestLateral(join, use)
	}
	n = c.mapOrdered(n, use, c.unnest)
	if !slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery) {
		return n
	}
	switch n := n.(type) {
	case *plan.Filter:
		return c.unnestFilter(n, use)
	case *plan.Join:
		return c.unnestCondition(n, use)
	case *plan.Project, *plan.Aggregate, *plan.Sort, *plan.Window, *plan.Expand:
		input := plan.Inputs(n)[0]
		u := c.newUnnester(input, orderOfInput(n, input, use))
		reach := reach{unknown: filtersCalls(n)}
		n = plan.MapExprs(n, func(e plan.Expr) plan.Expr { return u.hoist(e, reach) })
		return withInput(n, u.rows)
	}
	return n
}

// filtersCalls reports whether n computes some arguments only for the rows that pass a FILTER.
func filtersCalls(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Aggregate:
		return slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool { return call.Filter != nil })
	case *plan.Window:
		return slices.ContainsFunc(n.Calls, func(call plan.WindowCall) bool { return call.Filter != nil })
	}
	return false
}

// unnester joins subqueries, one after another, to the rows that they are computed for.
type unnester struct {
	*Context
	rows plan.Node
	// keepOrder says that the order of the rows is read above.
	keepOrder bool
}

func (c *Context) newUnnester(rows plan.Node, use orderUse) *unnester {
	return &unnester{Context: c, rows: rows, keepOrder: orderShows(rows, use)}
}

// unnestFilter tests the plain terms first, so that they guard the subqueries, as in PostgreSQL.
func (c *Context) unnestFilter(n *plan.Filter, use orderUse) plan.Node {
	nested, plain := partition(c.termsOf(n.Condition), func(t term) bool { return t.perRow })
	if len(nested) == 0 {
		return n
	}
	u := c.newUnnester(filtered(n.Input, exprsOf(plain)...), use)
	for _, t := range keep(nested, func(t term) bool { return !u.filterByJoin(t.expr) }) {
		condition := u.hoist(t.expr, reach{})
		if filter, ok := u.rows.(*plan.Filter); ok && filter != n.Input {
			u.rows = filtered(filter.Input, append(plan.Conjuncts(filter.Condition), condition)...)
		} else {
			u.rows = filtered(u.rows, condition)
		}
	}
	return u.rows
}

// unnestCondition handles the subqueries in an outer join's condition that read one side alone.
func (c *Context) unnestCondition(n *plan.Join, use orderUse) plan.Node {
	left, right := c.newUnnester(n.Left, orderOfInput(n, n.Left, use)), c.newUnnester(n.Right, unread)
	leftColumns, rightColumns := outputOf(n.Left), outputOf(n.Right)
	terms := mapEach(c.termsOf(n.Condition), func(t term) plan.Expr {
		switch {
		case !rightColumns.hasAny(t.columns):
			return left.hoist(t.expr, reach{unknown: true})
		case !leftColumns.hasAny(t.columns):
			return right.hoist(t.expr, reach{unknown: true})
		}
		return t.expr
	})
	join := withInputs(n, left.rows, right.rows)
	join.Condition = plan.AllOf(terms...)
	return join
}

func (c *Context) unnestLateral(n *plan.Join, use orderUse) plan.Node {
	left := c.unnest(n.Left, use)
	// A hash join does not keep the order of one row's matches.
	if !orderShows(n.Right, use) && !c.hasEffects(n.Right) && !plan.HasSubquery(n.Condition) {
		u := c.newUnnester(left, use)
		l := u.newLifter(&plan.Subquery{Query: n.Right, Value: n.Test})
		join := *n
		join.Lateral, join.KeepOrder = false, join.KeepOrder || u.keepOrder
		if u.join(l, l.lift(n.Right), &join) {
			return u.rows
		}
	}
	return withInputs(n, left, c.unnest(n.Right, use))
}

// join completes a join of the rows with a lifted subquery, and reports whether it could be lifted.
func (u *unnester) join(l *lifter, right lifted, join *plan.Join) bool {
	if l.failed {
		return false
	}
	u.has |= unnested | joins | outerJoins | filters
	for _, term := range plan.Conjuncts(join.Condition) {
		right.terms = appendGuarded(right.terms, term)
	}
	join.Left, join.Right, join.Condition = u.rows, u.unnest(right.node, unread), plan.AllOf(right.terms...)
	join.KeepOrder = join.KeepOrder || u.keepOrder
	u.rows = l.sharingOuterRows(join)
	return true
}

// canJoin reports whether a subquery depends on the rows, and may be run once for them all.
func (u *unnester) canJoin(s *plan.Subquery) bool {
	return s.Kind != plan.ArraySubquery && outputOf(u.rows).isReadBy(s) && !u.isVolatile(s) && !u.hasEffects(s.Query)
}

// filterByJoin applies a term as a semi or anti join, if it is EXISTS, IN or the negation of one.
func (u *unnester) filterByJoin(e plan.Expr) bool {
	kind := plan.SemiJoin
	if not, ok := e.(*plan.Not); ok {
		kind, e = plan.AntiJoin, not.Arg
	}
	s, ok := e.(*plan.Subquery)
	if !ok || s.Kind == plan.ScalarSubquery || !u.canJoin(s) {
		return false
	}
	if s = bare(s); isSingleRow(s.Query) || (kind == plan.AntiJoin && !u.isTwoValued(s)) {
		return false
	}
	l := u.newLifter(s)
	return u.join(l, l.filter(l.lift(s.Query), s.Value), &plan.Join{Kind: kind})
}

// isTwoValued reports whether the test of a subquery is never NULL.
func (u *unnester) isTwoValued(s *plan.Subquery) bool {
	return all(plan.Conjuncts(s.Value), func(term plan.Expr) bool {
		return is[*plan.Compare](term) && all(plan.Args(term), func(side plan.Expr) bool {
			column, ok := side.(*plan.Column)
			return ok && (isNeverNull(u.rows, column) || isNeverNull(s.Query, column))
		})
	})
}

// bare takes off the top of a subquery what makes no difference to it, or can go into its Value.
func bare(s *plan.Subquery) *plan.Subquery {
	simpler := *s
	switch n := s.Query.(type) {
	case *plan.Sort:
		simpler.Query = n.Input
	case *plan.Project:
		defined := definitionsOf(n.Assignments)
		if s.Value != nil {
			// A test that is hashed on would be computed for the rows of all outer rows.
			if !defined.canMoveInto(s.Value) || (s.Kind == plan.AnySubquery && nodeCanFail(n)) {
				return s
			}
			simpler.Value = defined.into(s.Value)
		}
		simpler.Query = n.Input
	case *plan.Limit:
		if count, _ := rowCount(n.Count); s.Kind == plan.ExistsSubquery && count > 0 && n.Offset == nil {
			simpler.Query = n.Input
		}
	case *plan.Aggregate:
		if s.Kind == plan.ExistsSubquery && len(n.Keys) > 0 {
			simpler.Query = n.Input
		}
	}
	if simpler.Query == s.Query {
		return s
	}
	return bare(&simpler)
}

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
	return &plan.Case{Branches: []plan.Branch{{When: condition, Then: value}}, Else: otherwise, DataType: otherwise.Type()}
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
		if arg = u.hoist(arg, r); goesOn == nil || len(r.guards) >= mostGuards {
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
		hoisted.Branches = append(hoisted.Branches, plan.Branch{When: condition, Then: u.hoist(branch.Then, r.where(condition))})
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
	join := &plan.Join{Kind: plan.MarkJoin, Mark: u.statement.Source.New("mark", types.Bool), Test: plan.AllOf(plan.Conjuncts(s.Value)...)}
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
