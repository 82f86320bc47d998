package estimate

import (
	"math"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// Cost is the work done before a node's first row and until its last, with that of its inputs.
type Cost struct{ Startup, Total float64 }

// The work for one row, on the scale of PostgreSQL's cpu_tuple_cost.
const (
	rowCost   = 0.01
	buildCost = 3 * rowCost
	// asOfCost is that of placing a row in its series, or of searching one.
	asOfCost = 4 * rowCost
)

// HashJoinCost returns the work of a join that holds build rows and streams probe rows past them.
func HashJoinCost(probe, build, result float64) float64 {
	return (probe+result)*rowCost + build*buildCost
}

// AsOfCost returns the work that an as-of join spends on its right rows, which come from a table.
func (e *Estimator) AsOfCost(right plan.Node, table *plan.Scan) float64 {
	// Blocks are skipped by the table's own filter, though seldom all of those that could be.
	const leastScanned = 0.1
	return ScanCost(max(e.Rows(right), e.Rows(table)*leastScanned)) + e.Rows(right)*asOfCost
}

// LoopJoinCost returns the work of a join that tries every pair.
func LoopJoinCost(probe, build, result float64) float64 { return (probe*build + result) * rowCost }

// Cost returns the cost of one run of n.
func (e *Estimator) Cost(n plan.Node) Cost {
	cost, ok := e.costs[n]
	if !ok {
		cost = e.cost(n)
		e.costs[n] = cost
	}
	return cost
}

func (e *Estimator) cost(n plan.Node) Cost {
	rows := e.Rows(n)
	var inputs Cost
	read := 0.0
	for _, input := range plan.Inputs(n) {
		inputs.Startup += e.Cost(input).Startup
		inputs.Total += e.Cost(input).Total
		read += e.Rows(input)
	}
	afterAll := func(work float64) Cost {
		return Cost{Startup: inputs.Total + work, Total: inputs.Total + work + rows*rowCost}
	}
	switch n := n.(type) {
	case *plan.Scan:
		if n.Path != nil {
			return e.PathCost(n, nil)
		}
	case *plan.Filter:
		if scan, ok := n.Input.(*plan.Scan); ok && scan.Path != nil {
			return e.PathCost(scan, plan.Conjuncts(n.Condition))
		}
	case *plan.IndexJoin:
		return e.indexJoinCost(n)
	case *plan.AsOfJoin:
		first := e.Cost(n.Right).Total + e.Rows(n.Right)*asOfCost
		return Cost{Startup: first + e.Cost(n.Left).Startup, Total: first + e.Cost(n.Left).Total + rows*asOfCost}
	case *plan.Join:
		return e.joinCost(n)
	case *plan.Sort, *plan.Window:
		if window, ok := n.(*plan.Window); ok && window.Presorted {
			break
		}
		return afterAll(read * math.Log2(read+1) * rowCost)
	case *plan.Aggregate, *plan.SetOp:
		return afterAll(read*rowCost + rows*buildCost)
	case *plan.Limit:
		return Cost{Startup: inputs.Startup, Total: inputs.Startup + (inputs.Total-inputs.Startup)*rows/read}
	case *plan.Project, *plan.Barrier, *plan.With:
		return inputs
	}
	return Cost{Startup: inputs.Startup, Total: inputs.Total + max(read, rows)*rowCost}
}

func (e *Estimator) joinCost(n *plan.Join) Cost {
	probe, build := n.Left, n.Right
	if n.BuildLeft {
		probe, build = build, probe
	}
	first, work := e.Cost(build).Total, LoopJoinCost(e.Rows(probe), e.Rows(build), e.Rows(n))
	if n.Lateral {
		work += (e.Rows(probe) - 1) * first
	} else if keys, _ := n.SplitKeys(n.Condition); len(keys) > 0 {
		work = HashJoinCost(e.Rows(probe), e.Rows(build), e.Rows(n))
	}
	return Cost{Startup: first + e.Cost(probe).Startup, Total: first + e.Cost(probe).Total + work}
}

// Width returns the bytes in a row of the columns, with PostgreSQL's guess for those that vary.
func Width(columns []*plan.Column) int {
	width := 0
	for _, column := range columns {
		width += typeWidth(column.DataType)
	}
	return width
}

func typeWidth(t *types.Type) int {
	if t.Length > 0 {
		return int(t.Length)
	}
	return 32
}
