package fill

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function/axis"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// Order says what order the rows of a query have as it is written, from which FILL's input order follows.
type Order uint8

// The orders.
const (
	// Unordered rows come from a join, grouping, DISTINCT, a window or a set operation.
	Unordered Order = iota
	// GivenOrder is that of an ORDER BY, VALUES, a function or a file.
	GivenOrder
	// tableOrder is the insertion order of one table.
	tableOrder
	// partitionOrder is for the rows of a partitioned table, which keeps no order of insertion across its partitions.
	partitionOrder
)

// StoredOrder returns the order of a table's rows.
func StoredOrder(table *catalog.Relation) Order {
	if table.Partitioning != nil {
		return partitionOrder
	}
	return tableOrder
}

func (o Order) isStored() bool { return o == tableOrder || o == partitionOrder }

// leftmostTime returns the position of the first timestamp or timestamptz, or else of the first date, or -1.
func leftmostTime[T any](items []T, typeOf func(T) *types.Type) int {
	if i := slices.IndexFunc(items, func(item T) bool { return axis.IsTimestamp(typeOf(item)) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(items, func(item T) bool { return axis.IsTime(typeOf(item)) })
}

// timeExposer brings a table's time column up through the subqueries, views and CTEs that leave it out.
// It adds the column to nodes in place, which is sound only while they are being bound.
type timeExposer struct {
	build.Builder
	definitions map[plan.SharedID]*plan.Arm
}

// expose returns the column of n that has the time of the one table whose rows it puts out, or nil if that has none.
func (x timeExposer) expose(n plan.Node) *plan.Column {
	switch n := n.(type) {
	case nil:
		return nil
	case *plan.Scan:
		if i := leftmostTime(n.Table.Columns, func(column *catalog.Column) *types.Type { return column.Type }); i >= 0 {
			return x.HiddenColumn(n, n.Table.Columns[i])
		}
		return nil
	case *plan.Project:
		return x.throughProject(n)
	case *plan.SharedScan:
		return x.throughSharedScan(n)
	case *plan.With:
		x.definitions[n.ID] = &n.Definition
	}
	return x.expose(plan.KeepsOrder(n))
}

func (x timeExposer) throughProject(n *plan.Project) *plan.Column {
	time := x.expose(n.Input)
	if time == nil {
		return nil
	}
	showsTime := func(a plan.Assignment) bool { return a.Value == plan.Expr(time) }
	if i := slices.IndexFunc(n.Assignments, showsTime); i >= 0 {
		return n.Assignments[i].Column
	}
	n.Assignments = append(slices.Clip(n.Assignments), plan.Assignment{Column: time, Value: time})
	return time
}

func (x timeExposer) throughSharedScan(n *plan.SharedScan) *plan.Column {
	definition := x.definitions[n.ID]
	if definition == nil {
		return nil
	}
	time := x.expose(definition.Input)
	if time == nil {
		return nil
	}
	if !slices.Contains(definition.From, time) {
		definition.From = append(slices.Clip(definition.From), time)
	}
	position := slices.Index(definition.From, time)
	if !slices.Contains(n.Positions, position) {
		n.Output = append(slices.Clip(n.Output), x.Columns.New(time.Name, time.Type()))
		n.Positions = append(slices.Clip(n.Positions), position)
	}
	return n.Output[slices.Index(n.Positions, position)]
}
