package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/function/sequence"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// source is a bound element of FROM.
type source struct {
	node plan.Node
	// items are the names that it brings. The last has the columns that * lists.
	items []*item
	order rowOrder
	// isFunction is set for a function, and isLateral if it or anything else in FROM reads the items to its left.
	isFunction, isLateral bool
}

func (src *source) top() *item { return src.items[len(src.items)-1] }

// from binds a FROM clause, and leaves its items in s.
func (b *Binder) from(nodes []*pg.Node, s *scope) (node plan.Node, order rowOrder, err error) {
	var all *source
	for _, element := range nodes {
		next, err := b.fromElement(element, s)
		if err != nil {
			return nil, unordered, err
		}
		if err := checkNames(s.items, next.items); err != nil {
			return nil, unordered, err
		}
		s.items = append(s.items, next.items...)
		setLateral(next.items, true, false)
		if all == nil {
			all = next
		} else {
			all = joinSources(all, next, plan.InnerJoin, plan.BoolConst(true))
		}
	}
	setLateral(s.items, false, false)
	if all == nil {
		return plan.OneRow(), givenOrder, nil
	}
	return all.node, all.order, nil
}

func setLateral(items []*item, only, barred bool) {
	for _, it := range items {
		it.lateralOnly, it.lateralBarred = only, barred
	}
}

func (b *Binder) fromElement(node *pg.Node, s *scope) (src *source, err error) {
	readsBefore := s.lateralReads
	switch n := node.Node.(type) {
	case *pg.Node_RangeVar:
		src, err = b.namedSource(n.RangeVar)
	case *pg.Node_RangeSubselect:
		src, err = b.subquerySource(n.RangeSubselect, s)
	case *pg.Node_RangeFunction:
		src, err = b.functionSource(n.RangeFunction, s)
	case *pg.Node_JsonTable:
		src, err = b.jsonTableSource(n.JsonTable, s)
	case *pg.Node_RangeTableSample:
		src, err = b.sampledSource(n.RangeTableSample, s)
	case *pg.Node_JoinExpr:
		src, err = b.join(n.JoinExpr, s)
	default:
		err = tree.UnsupportedNode(node)
	}
	if err != nil {
		return nil, err
	}
	src.top().rows, s.seen = src.node, append(s.seen, src.top())
	src.isLateral = s.lateralReads > readsBefore
	return src, nil
}

func (b *Binder) subquerySource(sub *pg.RangeSubselect, s *scope) (*source, error) {
	s.lateral = sub.Lateral
	defer func() { s.lateral = false }()
	q, err := b.query(sub.Subquery.GetSelectStmt(), s)
	if err != nil {
		return nil, err
	}
	return querySource(q, "", sub.Alias)
}

func querySource(q *query, name string, alias *pg.Alias) (*source, error) {
	it := q.item(name)
	return &source{node: q.node, items: []*item{it}, order: q.order}, it.applyAlias(alias, "table")
}

// namedSource binds a name in FROM: that of a CTE, a table or a view.
func (b *Binder) namedSource(name *pg.RangeVar) (*source, error) {
	if cte := b.ctes.find(name); cte != nil && b.statement.Partitions(name) == nil {
		q, err := b.readCTE(cte, name.Location)
		if err != nil {
			return nil, err
		}
		return querySource(q, name.Relname, name.Alias)
	}
	if transition := transitionOf(b, name); transition != nil {
		return transitionSource(b, transition, name)
	}
	relation, err := b.names().Relation(name)
	if err != nil {
		return nil, err
	}
	alias := name.Relname
	if name.Alias != nil {
		alias = name.Alias.Aliasname
	}
	access := b.need(relation, b.through, privilege.Select)
	q, err := b.readNamed(access, alias)
	if err != nil {
		return nil, err
	}
	if err := b.selectPartitions(q.node, relation, name); err != nil {
		return nil, err
	}
	it := b.relationItem(relation, name.Relname, name.Location, q.arm().From)
	if scan, ok := q.node.(*plan.Scan); ok && scan.Table == relation {
		it.system = b.builder().SystemColumns(scan)
	} else if system.Holds(relation.ID) && relation.Kind == catalog.Table {
		it.system = q.node.Columns()[len(relation.Columns):]
	}
	it.readAs(access)
	if q.node, err = visible(b, access, q.node, catalog.ForSelect); err != nil {
		return nil, err
	}
	return &source{node: q.node, items: []*item{it}, order: q.order}, it.applyAlias(name.Alias, "table")
}

// readRelation returns the rows of a table or sequence, with an output for each of its columns.
func (b *Binder) readRelation(relation *catalog.Relation, alias string) (*query, error) {
	if system.Holds(relation.ID) {
		return b.readSystem(relation, alias), nil
	}
	if relation.Unpopulated && !b.isDefining {
		return nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			"materialized view \"%s\" has not been populated", relation.Name).
			WithHint("Use the REFRESH MATERIALIZED VIEW command.")
	}
	if relation.Kind == catalog.SequenceRelation {
		return b.readSequence(relation, alias), nil
	}
	scan := &plan.Scan{Table: relation, Alias: alias, Output: b.builder().ColumnsFor(relation, alias)}
	// Whoever runs CLUSTER expects its order wherever one shows. Only FILL is promised that of insertion; see finish.
	scan.AnyOrder = b.Catalog.IsClustered(relation.ID)
	q := &query{node: scan, order: storedOrder(relation)}
	b.readsRollups = b.readsRollups || relation.Rollup != nil
	for i, column := range relation.Columns {
		scan.Stored = append(scan.Stored, column.ID)
		q.outputs = append(q.outputs, output{name: column.Name, column: scan.Output[i]})
	}
	if err := b.noteStoredExpressions(scan); err != nil {
		return nil, err
	}
	return q, b.noteKeyExpressions(scan, relation)
}

// readSequence returns the one row that shows where a sequence stands.
func (b *Binder) readSequence(relation *catalog.Relation, alias string) *query {
	id := &plan.Const{Value: types.IntValue(int64(relation.ID)), DataType: types.RegClass}
	state := plan.SetCall{
		Value: &plan.Call{
			Function: sequence.State, Args: []plan.Expr{id}, DataType: types.RecordOf(relation.Fields()),
		},
		Output: b.builder().ColumnsFor(relation, alias), Spread: true,
	}
	q := &query{node: &plan.Expand{Input: plan.OneRow(), Calls: []plan.SetCall{state}}, order: givenOrder}
	for _, column := range state.Output {
		q.outputs = append(q.outputs, output{name: column.Name, column: column})
	}
	return q
}

// relationItem names columns, which stand for those of a relation, as the text at a location knows them.
func (b *Binder) relationItem(relation *catalog.Relation, name string, at int32, columns []*plan.Column) *item {
	it := &item{name: name, relation: relation}
	for i, stored := range relation.Columns {
		b.origins[columns[i]] = origin{table: relation, column: stored.ID}
		b.needsCollations = b.needsCollations || stored.Collation != "" || stored.Type.MayBringCollation()
		it.attributes = append(it.attributes, attribute{name: stored.Name, column: columns[i], stored: stored.ID})
	}
	b.applyPins(it, at)
	return it
}

// joinSources joins two sources. The result has no items.
func joinSources(left, right *source, kind plan.JoinKind, condition plan.Expr) *source {
	join := &plan.Join{Kind: kind, Left: left.node, Right: right.node, Condition: condition}
	if right.isLateral {
		available := left.node.Columns()
		join.Lateral = slices.ContainsFunc(plan.OuterColumns(right.node), func(c *plan.Column) bool {
			return slices.Contains(available, c)
		})
	}
	if !join.Lateral || !right.isFunction {
		return &source{node: join}
	}
	// A lateral function keeps the order of the rows that it is applied to.
	join.KeepOrder = true
	calls, isBare := right.node.(*plan.Expand)
	if isBare && (kind == plan.InnerJoin || alwaysOneRow(calls) && plan.Conjuncts(condition) == nil) {
		expand := *calls
		expand.Input = left.node
		return &source{node: build.Filtered(&expand, nonTrivial(condition)), order: left.order}
	}
	return &source{node: join, order: left.order}
}

func alwaysOneRow(expand *plan.Expand) bool {
	return !slices.ContainsFunc(expand.Calls, func(call plan.SetCall) bool { return build.IsSetCall(call.Value) })
}

// nonTrivial returns nil for TRUE.
func nonTrivial(condition plan.Expr) plan.Expr {
	if plan.Conjuncts(condition) == nil {
		return nil
	}
	return condition
}
