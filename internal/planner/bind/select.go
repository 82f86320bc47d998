package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// maxOutputs is PostgreSQL's limit on a select list.
const maxOutputs = 1664

// block is a SELECT whose clauses have been bound, and not yet made into nodes.
type block struct {
	stmt  *pg.SelectStmt
	scope *scope
	input plan.Node
	// order is that of the rows as built so far.
	order         rowOrder
	where, having plan.Expr
	// targets has the select list, of shown entries, and then what only other clauses need.
	targets []*target
	shown   int
	// written has the entry of the select list that a target came from, unless that was a star.
	written  map[*target]*pg.Node
	grouping grouping
	orderBy  []ordering
	// distinctOn are the keys of DISTINCT ON.
	distinctOn []*target
	filling    gapFilling
}

func (b *Binder) selectBlock(stmt *pg.SelectStmt, outer *scope, mode unknowns) (*query, error) {
	k := &block{stmt: stmt, scope: NewScope(outer, InFrom)}
	var err error
	if k.input, k.order, err = b.from(stmt.FromClause, k.scope); err != nil {
		return nil, err
	}
	if err := k.scope.windows.declare(stmt.WindowClause); err != nil {
		return nil, err
	}
	if err := b.selectList(k, stmt.TargetList, inSelectList); err != nil {
		return nil, err
	}
	if k.where, err = b.optionalCondition(stmt.WhereClause, k.scope, InWhere); err != nil {
		return nil, err
	}
	if k.having, err = b.optionalCondition(stmt.HavingClause, k.scope, inHaving); err != nil {
		return nil, err
	}
	for _, bindClause := range []func(*block) error{b.orderBy, b.groupBy, b.distinct, b.namedWindows} {
		if err := bindClause(k); err != nil {
			return nil, err
		}
	}
	return b.build(k, mode)
}

// finishResult applies FILL, ORDER BY and LIMIT to the rows of VALUES or a set operation, which it names.
func (b *Binder) finishResult(stmt *pg.SelectStmt, q *query, it *item, outer *scope) (*query, error) {
	if len(stmt.SortClause) == 0 && stmt.LimitCount == nil && stmt.LimitOffset == nil && b.statement.Fill(stmt) == nil {
		return q, nil
	}
	k := &block{stmt: stmt, scope: NewScope(outer, inSelectList), input: q.node, order: q.order, shown: len(q.outputs)}
	k.scope.items = []*item{it}
	for i, t := range b.allColumns(it, k.scope, tree.Nowhere) {
		t.At = q.outputs[i].at
		k.targets = append(k.targets, &t)
	}
	if err := b.orderBy(k); err != nil {
		return nil, err
	}
	if tree.IsSetOperation(stmt) && len(k.targets) > k.shown {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause").
			WithDetail("Only result column names can be used, not expressions or functions.").
			WithHint("Add the expression/function to every SELECT, or move the UNION into a FROM clause.").
			At(k.targets[k.shown].At)
	}
	return b.build(k, unknownsAreText)
}

func (b *Binder) selectList(k *block, list []*pg.Node, in *clause) error {
	k.scope.clause, k.written = in, map[*target]*pg.Node{}
	for _, node := range list {
		entry := node.GetResTarget()
		targets, err := b.targetsOf(entry.Val, k.scope)
		if err != nil {
			return err
		}
		if !tree.Starred(entry.Val) {
			k.written[&targets[0]] = entry.Val
			targets[0].name = entry.Name
			if entry.Name == "" {
				targets[0].name = b.subqueryNames.OutputName(entry.Val)
			}
		}
		for i := range targets {
			k.targets = append(k.targets, &targets[i])
		}
	}
	k.shown = len(k.targets)
	if k.shown > maxOutputs {
		return pgerr.New(pgerr.TooManyColumns, "target lists can have at most %d entries", maxOutputs)
	}
	return nil
}

func (b *Binder) optionalCondition(node *pg.Node, s *scope, in *clause) (plan.Expr, error) {
	if node == nil {
		return nil, nil
	}
	defer s.Enter(in)()
	return b.condition(node, s, in.name)
}

// build makes the nodes of a block, in the order in which SQL evaluates its clauses.
func (b *Binder) build(k *block, mode unknowns) (*query, error) {
	fill := b.statement.Fill(k.stmt)
	outputs, err := b.describeOutputs(k, mode == unknownsStayOpen && fill == nil)
	if err != nil {
		return nil, err
	}
	node, gaps, err := b.aggregate(k, build.Filtered(k.input, k.where))
	if err != nil {
		return nil, err
	}
	if node, err = b.fillGapsAndComputeWindows(k, gaps, build.Filtered(node, k.having)); err != nil {
		return nil, err
	}
	setsWait := fill == nil && k.setsWaitForDistinctOn()
	node, postponed := b.project(k, node, outputs, setsWait)
	if fill != nil {
		if node, err = b.fill(fill, k, node); err != nil {
			return nil, err
		}
	}
	order := sortKeys(k.orderBy)
	if node, err = b.lock(k, b.deduplicateAndSort(k, node, order)); err != nil {
		return nil, err
	}
	if setsWait {
		var values []*plan.Expr
		for i := range postponed {
			values = append(values, &postponed[i].Value)
		}
		node = b.builder().ExpandSets(node, values...)
	}
	if k.stmt.LimitOffset != nil {
		// The rows that OFFSET skips are computed too.
		node, postponed = build.Extended(node, postponed), nil
	}
	if node, err = b.limit(node, k.stmt, order, k.scope); err != nil {
		return nil, err
	}
	node = build.Extended(node, postponed)
	q := &query{node: node, outputs: outputs, order: k.order}
	for i := range outputs {
		outputs[i].column = k.targets[i].column()
	}
	if len(node.Columns()) > k.shown {
		q.node = &plan.Project{Input: node, Assignments: plan.PassOn(q.arm().From)}
	}
	return q, nil
}

// describeOutputs settles the types of unknown literals, and makes the columns that the select list is computed into.
func (b *Binder) describeOutputs(k *block, leaveOpen bool) ([]output, error) {
	outputs := make([]output, k.shown)
	for i, t := range k.targets[:k.shown] {
		outputs[i] = output{name: t.name, at: t.At}
		_, isColumn := t.Expr.(*plan.Column)
		if leaveOpen && t.Type().Is(types.Unknown) && !isColumn {
			outputs[i].open, t.Expr = t.Expr, plan.NullConst(types.Text)
		}
		var err error
		if t.Expr, err = b.coercer().Known(t.operand); err != nil {
			return nil, err
		}
		outputs[i].column = b.columns.New(t.name, t.Type())
		if isColumn {
			b.inheritOrigin(outputs[i].column, t.column())
		}
	}
	return outputs, nil
}

func (b *Binder) inheritOrigin(column, source *plan.Column) {
	if from, ok := b.origins[source]; ok {
		b.origins[column] = from
	}
}

// waitsForSort reports whether a target is computed only once the rows are in order, as a volatile one
// is unless they are sorted by it. So nextval numbers them in that order.
func (b *Binder) waitsForSort(k *block, t *target) bool {
	// As in PostgreSQL, the calls in a subquery do not count.
	isVolatile := func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && call.Function.Volatility == function.Volatile
	}
	return len(k.orderBy) > 0 && len(k.stmt.DistinctClause) == 0 &&
		b.statement.Fill(k.stmt) == nil && plan.Contains(t.Expr, isVolatile) &&
		!slices.ContainsFunc(k.orderBy, func(o ordering) bool { return o.target == t })
}

// setsWaitForDistinctOn reports whether set-returning calls are made only for the rows that DISTINCT ON keeps.
// As in PostgreSQL, they are if there is an ORDER BY, and no key has one.
func (k *block) setsWaitForDistinctOn() bool {
	returnsSet := func(t *target) bool { return build.ReturnsSet(t.Expr) }
	return len(k.distinctOn) > 0 && len(k.orderBy) > 0 && !slices.ContainsFunc(k.distinctOn, returnsSet) &&
		!slices.ContainsFunc(k.orderBy, func(o ordering) bool { return returnsSet(o.target) })
}

// project computes the targets, each of which then is the column that holds it. For those that
// wait for the sort it only keeps what they read, and returns their assignments.
func (b *Binder) project(
	k *block, input plan.Node, outputs []output, setsWait bool,
) (_ plan.Node, postponed []plan.Assignment) {
	if !setsWait {
		input = b.builder().ExpandSets(input, lists.Map(k.targets, func(t *target) *plan.Expr { return &t.Expr })...)
	}
	project := &plan.Project{Input: input}
	for i, t := range k.targets {
		var column *plan.Column
		if i < k.shown {
			column = outputs[i].column
		} else {
			column = b.columns.New("", t.Type())
		}
		assignment := plan.Assignment{Column: column, Value: t.Expr}
		if build.ReturnsSet(t.Expr) || b.waitsForSort(k, t) {
			postponed = append(postponed, assignment)
		} else {
			project.Assignments = append(project.Assignments, assignment)
		}
		t.Expr = column
	}
	for _, assignment := range postponed {
		for _, read := range plan.FreeColumns(assignment.Value) {
			if slices.Contains(project.Input.Columns(), read) && !slices.Contains(project.Columns(), read) {
				project.Assignments = append(project.Assignments, plan.Assignment{Column: read, Value: read})
			}
		}
	}
	return project, postponed
}

// column returns the column of a target that has been computed.
func (t *target) column() *plan.Column { return t.Expr.(*plan.Column) }

func columnsOf(targets []*target) []*plan.Column {
	return lists.Map(targets, (*target).column)
}
