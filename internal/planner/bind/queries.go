package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
)

// Package dml holds these three, and sees nothing of them but Scope.Enter and the methods in this file.
type (
	// Scope is one query level: the names that its expressions see.
	Scope = scope
	// Item is something in FROM, or a write's target, whose columns can be named.
	Item = item
	// Query is a bound statement: its rows, and the columns of them that it shows.
	Query = query
)

// Queries binds the expressions and queries within a write. It is all that package dml needs of a Binder beyond what
// other callers have.
type Queries struct {
	overload.Resolver
	Binder *Binder
	// Text is the statement that is being bound.
	Text *parser.Statement
}

// QueriesOf returns the Queries that binds parts of b's statement.
func QueriesOf(b *Binder) Queries {
	return Queries{Resolver: b.resolver(), Binder: b, Text: b.statement}
}

// Operand binds an expression.
func (q *Queries) Operand(node *pg.Node, s *Scope) (coerce.Operand, error) {
	return q.Binder.operand(node, s)
}

// SpreadOperands binds a list in which t.* stands for t's columns.
func (q *Queries) SpreadOperands(nodes []*pg.Node, s *Scope) ([]coerce.Operand, error) {
	return q.Binder.spreadOperands(nodes, s)
}

// Condition binds an expression that must be a boolean. keyword names its place in errors.
func (q *Queries) Condition(node *pg.Node, s *Scope, keyword string) (plan.Expr, error) {
	return q.Binder.condition(node, s, keyword)
}

// OptionalCondition binds the condition of a clause, or returns nil if node is nil.
func (q *Queries) OptionalCondition(node *pg.Node, s *Scope, in *clause) (plan.Expr, error) {
	return q.Binder.optionalCondition(node, s, in)
}

// BareName finds a column by its name alone.
func (q *Queries) BareName(name string, s *Scope, at int32) (plan.Expr, error) {
	return q.Binder.bareName(name, s, at)
}

// Subscripted binds the subscripts of an array or a jsonb value.
func (q *Queries) Subscripted(value coerce.Operand, steps []*pg.Node, s *Scope) (plan.Expr, error) {
	return q.Binder.subscripted(value, steps, s)
}

// WithCollations derives the collations of an expression that is part of no plan.
func (q *Queries) WithCollations(e plan.Expr) (plan.Expr, error) {
	return q.Binder.withCollations(e, nil)
}

// IndexTerm binds an index's stored expression over row, which has a column for each of the table's.
func (q *Queries) IndexTerm(stored *catalog.StoredSQL, table *catalog.Relation, row []*plan.Column) (plan.Expr, error) {
	return q.Binder.readTableExpr(stored, false, indexTermOf(table), row)
}

// IndexPredicate is IndexTerm for an index's WHERE.
func (q *Queries) IndexPredicate(
	stored *catalog.StoredSQL, table *catalog.Relation, row []*plan.Column,
) (plan.Expr, error) {
	return q.Binder.readTableExpr(stored, false, indexPredicateOf(table), row)
}

// WithCTEs binds a WITH clause, which may be nil, and then the statement that it belongs to.
func (q *Queries) WithCTEs(with *pg.WithClause, outer *Scope, bindBody func() (*Query, error)) (*Query, error) {
	return q.Binder.withCTEs(with, outer, bindBody)
}

// Select binds the query of an INSERT. Outputs that are unknown literals or parameters are left for the caller to type.
func (q *Queries) Select(stmt *pg.SelectStmt, outer *Scope) (plan.Node, []coerce.Operand, error) {
	rows, err := q.Binder.queryWith(stmt, outer, unknownsStayOpen)
	if err != nil {
		return nil, nil, err
	}
	return rows.node, lists.Map(rows.outputs, output.operand), nil
}

// RowSubquery binds a subquery of one row, whose value is the record of its columns.
func (q *Queries) RowSubquery(link *pg.SubLink, s *Scope) (plan.Expr, error) {
	rows, err := q.Binder.linkedQuery(link, s)
	if err != nil {
		return nil, err
	}
	fields := lists.Map(rows.outputs, func(out output) target { return target{out.operand(), out.name} })
	return q.Scalar(rows.node, recordOf(fields)), nil
}

// From binds the FROM of an UPDATE or the USING of a DELETE, which may not read the target that s has already.
func (q *Queries) From(nodes []*pg.Node, s *Scope) (plan.Node, error) {
	setLateral(s.items, true, true)
	rows, _, err := q.Binder.from(nodes, s)
	if err == nil {
		q.Binder.addAllPresences(s)
	}
	return rows, err
}

// MergeSource binds the USING of a MERGE, which may not read the target. The last item has the source's own name.
func (q *Queries) MergeSource(node *pg.Node, target *Item, s *Scope) (plan.Node, []*Item, error) {
	s.seen = []*item{target}
	src, err := q.Binder.fromElement(node, s)
	if err != nil {
		return nil, nil, err
	}
	q.Binder.addAllPresences(s)
	return src.node, src.items, nil
}

// Scan returns the rows of a table, with an output for each of its columns.
func (q *Queries) Scan(table *catalog.Relation, alias string) (*plan.Scan, error) {
	rows, err := q.Binder.readRelation(table, alias)
	if err != nil {
		return nil, err
	}
	return rows.node.(*plan.Scan), nil
}

// SelectPartitions applies ONLY and PARTITION to a scan.
func (q *Queries) SelectPartitions(scan plan.Node, relation *catalog.Relation, name *pg.RangeVar) error {
	return q.Binder.selectPartitions(scan, relation, name)
}

// EnterView guards against a view that is defined by itself, until leave is called.
func (q *Queries) EnterView(view *catalog.Relation) (leave func(), err error) {
	return q.Binder.enterView(view)
}

// ViewLevel binds a view's query over one row of the relation beneath it.
func (q *Queries) ViewLevel(view *catalog.Relation) (ViewLevel, error) {
	return q.Binder.viewLevel(view)
}

// TableItem names columns that stand for those of a table.
func (q *Queries) TableItem(table *catalog.Relation, columns []*plan.Column) *Item {
	return q.Binder.relationItem(table, table.Name, tree.Nowhere, columns)
}

// TargetItem names columns that stand for those of a write's relation. To read one needs the SELECT privilege.
func (q *Queries) TargetItem(
	t *Target, relation *catalog.Relation, name *pg.RangeVar, columns []*plan.Column,
) (*Item, error) {
	it := q.Binder.relationItem(relation, name.Relname, name.Location, columns)
	it.readAs(t.named)
	return it, it.applyAlias(name.Alias, "table")
}

// Returning binds a RETURNING list over the written rows.
func (q *Queries) Returning(list []*pg.Node, rows plan.Node, s *Scope) (*Query, error) {
	k := &block{stmt: &pg.SelectStmt{}, scope: s, input: rows}
	if err := q.Binder.selectList(k, list, InReturning); err != nil {
		return nil, err
	}
	return q.Binder.build(k, unknownsAreText)
}

// NoRows returns a write that has no RETURNING.
func NoRows(write plan.Node) *Query { return &query{node: write, returnsNothing: true} }

// Finish makes a whole statement of a write that Binder.Statement did not lead to.
func (q *Queries) Finish(write *Query) (*plan.Statement, error) { return q.Binder.finish(write) }

// Add brings an item into reach.
func (s *scope) Add(it *Item) { s.items, s.seen = append(s.items, it), append(s.seen, it) }

// Show leaves just some items in reach.
func (s *scope) Show(items ...*Item) { s.items = items }

// Replace puts an item in the place of another and reports true, or if that is not in reach, in the place of all.
func (s *scope) Replace(old, it *Item) bool {
	s.seen = append(s.seen, it)
	i := slices.Index(s.items, old)
	if i < 0 {
		s.Show(it)
	} else {
		s.items[i] = it
	}
	return i >= 0
}

// SetMergeAction gives merge_action() its value.
func (s *scope) SetMergeAction(value plan.Expr) { s.mergeAction = value }

// Name returns the name that qualifies the item's columns.
func (it *item) Name() string { return it.name }

// Rename gives the item an alias.
func (it *item) Rename(alias string) { it.name, it.aliased = alias, true }

// SetSystem gives the item its system columns.
func (it *item) SetSystem(columns []*plan.Column) { it.system = columns }

// MarkPadded says that an outer join may make up the rows of some items, and that present is then NULL.
func MarkPadded(items []*Item, present *plan.Column) { (&padding{present: present}).cover(items) }
