// Package prune finds the partitions that a filtered scan must read. It runs each
// time that the scan does, so parameters and outer columns prune as constants do.
package prune

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Pruner picks partitions for one scan.
type Pruner struct {
	Catalog *catalog.Catalog
	Scan    *plan.Scan
	// Value computes an expression that reads none of the scan's columns. One that fails prunes nothing.
	Value func(plan.Expr) (types.Value, error)
	// Context, unless nil, gives the sets of the functions that have Spans.
	Context *function.Context
}

// Leaves returns the stored tables that can have a row for which a condition is true.
func (p *Pruner) Leaves(condition plan.Expr) []*catalog.Relation {
	return p.appendLeaves(nil, p.Scan.Table, condition)
}

func (p *Pruner) appendLeaves(
	leaves []*catalog.Relation, table *catalog.Relation, condition plan.Expr,
) []*catalog.Relation {
	if table.Partitioning == nil {
		return append(leaves, table)
	}
	partitions := p.partitionsOf(table)
	keys := make([]partition.Set, len(partitions.KeyTypes))
	for i := range keys {
		keys[i] = partition.Anything(partitions.Order(i))
		if key := p.keyOf(table, i); key != nil {
			keys[i] = keyAnalysis{p, key, partitions.Order(i)}.giving(true, condition)
		}
	}
	for _, child := range partitions.Select(keys) {
		leaves = p.appendLeaves(leaves, child, condition)
	}
	return leaves
}

// partitionsOf leaves out those that the scan's PARTITION clause does not name.
func (p *Pruner) partitionsOf(table *catalog.Relation) *partition.Map {
	if table != p.Scan.Table || p.Scan.Partitions == nil {
		return partition.Of(p.Catalog, table)
	}
	var named []*catalog.Relation
	for _, id := range p.Scan.Partitions {
		if child := p.Catalog.RelationByID(id); child != nil && child.Bound != nil && child.Bound.Parent == table.ID {
			named = append(named, child)
		}
	}
	return partition.New(table, named)
}

// keyOf returns a table's key as a condition on the scan would have it, or nil if the scan lacks a column of it.
func (p *Pruner) keyOf(table *catalog.Relation, index int) plan.Expr {
	scanned := func(id catalog.ColumnID) plan.Expr {
		if position := slices.Index(p.Scan.Stored, table.Counterpart(id, p.Scan.Table)); position >= 0 {
			return p.Scan.Output[position]
		}
		return nil
	}
	if key := table.Partitioning.Keys[index]; key.Expression == nil {
		return scanned(key.Column)
	}
	bound, columns := p.Scan.Keyed[table.ID], map[*plan.Column]plan.Expr{}
	if bound == nil {
		return nil
	}
	for _, read := range plan.FreeColumns(bound.Keys[index]) {
		columns[read] = scanned(table.Columns[slices.Index(bound.Row, read)].ID)
		if columns[read] == nil {
			return nil
		}
	}
	return plan.Substitute(bound.Keys[index], columns)
}

// keyAnalysis works out what conditions say about one key.
type keyAnalysis struct {
	*Pruner
	key plan.Expr
	// order is the type by which the partitions order the key.
	order *types.Type
}

// isKey reports whether an expression is the key, whether or not the rules have folded its constants.
func (a keyAnalysis) isKey(e plan.Expr) bool {
	if _, isColumn := a.key.(*plan.Column); isColumn {
		return plan.Bare(e) == a.key
	}
	return plan.Equal(a.folded(plan.Bare(e)), a.folded(plan.Bare(a.key)))
}

func (a keyAnalysis) folded(e plan.Expr) plan.Expr {
	return plan.Replace(e, func(part plan.Expr) plan.Expr {
		if call, ok := part.(*plan.Call); ok && len(plan.FreeColumns(call)) == 0 {
			if value, ok := a.fixed(call); ok {
				return &plan.Const{Value: value, DataType: call.Type()}
			}
		}
		return nil
	})
}

// giving returns a set that has every value of the key for which e can give the wanted truth.
func (a keyAnalysis) giving(truth bool, e plan.Expr) partition.Set {
	switch e := e.(type) {
	case *plan.Not:
		return a.giving(!truth, e.Arg)
	case *plan.And:
		return a.combined(truth, truth, e.Terms)
	case *plan.Or:
		return a.combined(truth, !truth, e.Terms)
	case *plan.In:
		terms := make([]plan.Expr, len(e.List))
		for i, item := range e.List {
			terms[i] = &plan.Compare{Op: types.Equal, Left: e.Arg, Right: item}
		}
		return a.combined(truth, !truth, terms)
	case *plan.AnyElement:
		return a.anyElement(truth, e)
	case *plan.IsNull:
		return a.compared(truth, types.NotDistinct, e.Arg, plan.NullConst(e.Arg.Type()))
	case *plan.Column, *plan.Call:
		if call, ok := e.(*plan.Call); ok && truth && call.Function.Spans != nil {
			return a.within(call)
		}
		return a.compared(truth, types.Equal, e, plan.BoolConst(true))
	case *plan.Compare:
		e, collated := e.AsWritten()
		if e.Op.Holds(-1) != e.Op.Holds(1) && !a.order.OrdersTextLike(cmp.Or(collated, a.key.Type())) {
			break
		}
		if a.isKey(e.Right) {
			return a.compared(truth, e.Op.Flipped(), e.Right, e.Left)
		}
		return a.compared(truth, e.Op, e.Left, e.Right)
	}
	return partition.Anything(a.order)
}

// combined is giving for terms of which all, or else any, must have the truth.
func (a keyAnalysis) combined(truth, all bool, terms []plan.Expr) partition.Set {
	combine, sets := partition.Union, []partition.Set{partition.Nothing(a.order)}
	if all {
		combine, sets[0] = partition.Intersection, partition.Anything(a.order)
	}
	for _, term := range terms {
		sets = append(sets, a.giving(truth, term))
	}
	return combine(sets...)
}

func (a keyAnalysis) anyElement(truth bool, e *plan.AnyElement) partition.Set {
	value, ok := a.fixed(e.Array)
	if !ok || value.Null || !plan.Contains(e.Test, a.isKey) {
		return partition.Anything(a.order)
	}
	var array types.Array
	array.Decode(value)
	terms := make([]plan.Expr, len(array.Elems))
	for i, element := range array.Elems {
		terms[i] = plan.Substitute(e.Test,
			map[*plan.Column]plan.Expr{e.Element: &plan.Const{Value: element, DataType: e.Element.Type()}})
	}
	return a.combined(truth, !truth, terms)
}

func (a keyAnalysis) compared(truth bool, op types.CompareOp, left, right plan.Expr) partition.Set {
	if !truth {
		op = op.Negated()
	}
	if a.isKey(left) {
		if value, ok := a.fixed(right); ok {
			return partition.Where(a.order, op, value)
		}
	}
	return partition.Anything(a.order)
}

// fixed computes an expression, if it is the same for all rows of the scan.
func (a keyAnalysis) fixed(e plan.Expr) (types.Value, bool) {
	if constant, ok := e.(*plan.Const); ok {
		return constant.Value, true
	}
	if plan.VolatilityOf(e) == function.Volatile || slices.ContainsFunc(plan.FreeColumns(e), func(c *plan.Column) bool {
		return slices.Contains(a.Scan.Output, c)
	}) {
		return types.Value{}, false
	}
	value, err := a.Value(e)
	return value, err == nil
}
