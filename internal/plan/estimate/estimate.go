// Package estimate guesses how many rows each node of a plan puts out, and at
// what cost. The guesses choose between plans and are shown by EXPLAIN; no
// answer rests on them.
//
// Columns are taken to be uniform and independent. Each keeps the domain that
// it had where it was defined: a filter thins out the rows, and a later join
// still draws its keys from the whole domain.
package estimate

import (
	"math"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
)

// Guesses for what no statistic covers.
const (
	unknownRows    = 1000
	setRows        = 100
	recursiveGrows = 10
	// MostRows keeps the products of many joins finite.
	MostRows = 1e100
)

// Estimator remembers its estimates for the nodes of one statement.
type Estimator struct {
	statistics catalog.Statistics
	rows       map[plan.Node]float64
	costs      map[plan.Node]Cost
	origins    map[*plan.Column]origin
	domains    map[*plan.Column]domain
	// filtered has the rows that a table's own filter leaves, for each of its columns.
	filtered map[*plan.Column]float64
	shared   map[plan.SharedID]plan.Arm
}

// New returns an estimator. Without statistics it takes all tables to be alike.
func New(statistics catalog.Statistics) *Estimator {
	return &Estimator{
		statistics: statistics,
		rows:       map[plan.Node]float64{},
		costs:      map[plan.Node]Cost{},
		origins:    map[*plan.Column]origin{},
		domains:    map[*plan.Column]domain{},
		filtered:   map[*plan.Column]float64{},
		shared:     map[plan.SharedID]plan.Arm{},
	}
}

// Scratch returns an estimator that knows the same of columns, and whose own findings can be thrown away.
func (e *Estimator) Scratch() *Estimator {
	scratch := New(e.statistics)
	scratch.origins, scratch.domains, scratch.shared = e.origins, e.domains, e.shared
	return scratch
}

// Rows returns the number of rows that one run of n puts out, which is at least 1.
// It also learns about the columns beneath n, which the other methods then know.
func (e *Estimator) Rows(n plan.Node) float64 {
	rows, ok := e.rows[n]
	if !ok {
		rows = min(max(e.count(n), 1), MostRows)
		e.rows[n] = rows
	}
	return rows
}

// Share tells the estimator what the SharedScans with an ID read.
func (e *Estimator) Share(id plan.SharedID, definition plan.Arm) { e.shared[id] = definition }

func (e *Estimator) count(n plan.Node) float64 {
	switch n := n.(type) {
	case *plan.Scan:
		return e.scan(n)
	case *plan.SourceScan:
		return e.sourceScan(n)
	case *plan.Values:
		return e.define(n.Output, float64(len(n.Rows)))
	case *plan.Filter:
		return e.filter(n)
	case *plan.Project:
		return e.assign(n.Assignments, e.Rows(n.Input))
	case *plan.Expand:
		return e.expand(n)
	case *plan.Join:
		return e.join(n)
	case *plan.IndexJoin:
		return e.Rows(n.AsJoin())
	case *plan.AsOfJoin:
		e.Rows(n.Right)
		return e.Rows(n.Left)
	case *plan.Aggregate:
		return e.aggregate(n)
	case *plan.DistinctOn:
		return e.Groups(n.Keys, e.Rows(n.Input))
	case *plan.Limit:
		return e.limit(n)
	case *plan.Append:
		return e.define(n.Output, e.inputRows(n))
	case *plan.SetOp:
		if n.Except {
			return e.define(n.Output, e.Rows(n.Left.Input))
		}
		return e.define(n.Output, min(e.Rows(n.Left.Input), e.Rows(n.Right.Input)))
	case *plan.With:
		e.Share(n.ID, n.Definition)
		return e.Rows(n.Input)
	case *plan.Recursive:
		e.Share(n.ID, n.Start)
		return e.define(n.Output, e.Rows(n.Start.Input)+recursiveGrows*e.Rows(n.Step.Input))
	case *plan.SharedScan:
		return e.sharedScan(n)
	}
	return e.inputRows(n)
}

func (e *Estimator) inputRows(n plan.Node) float64 {
	inputs := plan.Inputs(n)
	if len(inputs) == 0 {
		return unknownRows
	}
	rows := 0.0
	for _, input := range inputs {
		rows += e.Rows(input)
	}
	return rows
}

func (e *Estimator) scan(n *plan.Scan) float64 {
	if e.statistics == nil {
		return e.define(n.Output, unknownRows)
	}
	rows := float64(e.statistics.RowCount(n.Table))
	for i, column := range n.Output {
		e.origins[column] = origin{rows: rows, table: n.Table, stored: n.Stored[i]}
	}
	return rows
}

func (e *Estimator) sourceScan(n *plan.SourceScan) float64 {
	rows := e.define(n.Output, float64(n.Table.Rows()))
	for _, column := range n.Output {
		if distinct := n.KeyValues(column); distinct > 0 {
			e.domains[column] = domain{distinct: float64(distinct), counted: true, rows: rows}
		}
	}
	return rows
}

func (e *Estimator) filter(n *plan.Filter) float64 {
	rows := e.Rows(n.Input) * e.Selectivity(n.Condition)
	if scan, ok := n.Input.(*plan.Scan); ok {
		for _, column := range scan.Output {
			e.filtered[column] = max(rows, 1)
		}
	}
	return rows
}

func (e *Estimator) sharedScan(n *plan.SharedScan) float64 {
	definition, ok := e.shared[n.ID]
	if !ok {
		return e.define(n.Output, unknownRows)
	}
	rows := e.Rows(definition.Input)
	for i, column := range n.Output {
		e.origins[column] = origin{rows: rows, value: definition.From[n.Positions[i]]}
	}
	return rows
}

func (e *Estimator) expand(n *plan.Expand) float64 {
	rows, each := e.Rows(n.Input), 1.0
	for _, call := range n.Calls {
		each = max(each, setSize(call.Value))
	}
	for _, call := range n.Calls {
		e.define(call.Output, each)
	}
	return rows * each
}

// setSize reads the length of a series of integers from its constant bounds.
func setSize(value plan.Expr) float64 {
	call, ok := value.(*plan.Call)
	if !ok || call.Function.NewGenerator == nil {
		return 1
	}
	if call.Function.Intrinsic != function.Series {
		return setRows
	}
	bounds := [3]float64{2: 1}
	for i, arg := range call.Args {
		c, ok := arg.(*plan.Const)
		if !ok || !c.DataType.IsInteger() {
			return unknownRows
		}
		bounds[i] = float64(c.Value.Word)
	}
	if bounds[2] == 0 {
		return 1
	}
	return math.Floor((bounds[1]-bounds[0])/bounds[2]) + 1
}

func (e *Estimator) aggregate(n *plan.Aggregate) float64 {
	rows := e.assign(n.Keys, e.Rows(n.Input))
	keys := make([]plan.Expr, len(n.Keys))
	for i, key := range n.Keys {
		keys[i] = key.Value
	}
	return e.Groups(keys, rows)
}

// Groups returns the number of combinations that keys take in so many rows.
func (e *Estimator) Groups(keys []plan.Expr, rows float64) float64 {
	combinations := 1.0
	for _, key := range keys {
		combinations = min(combinations*e.remaining(key), MostRows)
	}
	return min(combinations, rows)
}

func (e *Estimator) limit(n *plan.Limit) float64 {
	rows := e.Rows(n.Input)
	if offset, ok := n.Offset.(*plan.Const); ok && !offset.Value.Null {
		rows -= float64(offset.Value.Word)
	}
	switch count := n.Count.(type) {
	case nil:
		return rows
	case *plan.Const:
		if count.Value.Null {
			return rows
		}
		return min(rows, float64(count.Value.Word))
	}
	return rows * unknownEquality
}

func (e *Estimator) join(n *plan.Join) float64 {
	left, right := e.Rows(n.Left), e.Rows(n.Right)
	if n.Kind == plan.MarkJoin || n.Kind == plan.SingleJoin {
		return left
	}
	keys, rest := n.SplitKeys(n.Condition)
	others := e.Selectivity(plan.AllOf(rest...))
	pairs := left * right * e.KeySelectivity(keys) * others
	switch n.Kind {
	case plan.LeftJoin:
		return max(pairs, left)
	case plan.RightJoin:
		return max(pairs, right)
	case plan.FullJoin:
		return max(pairs, left, right)
	case plan.SemiJoin:
		return left * e.matched(keys, right*others)
	case plan.AntiJoin:
		return left * max(1-e.matched(keys, right*others), unknownRange)
	}
	return pairs
}

// matched returns the share of left rows that find a match among so many right rows.
func (e *Estimator) matched(keys []*plan.Compare, rows float64) float64 {
	if len(keys) == 0 {
		return unknownTruth
	}
	values := make([]plan.Expr, len(keys))
	for i, key := range keys {
		values[i] = key.Right
	}
	return min(e.Groups(values, rows)*e.KeySelectivity(keys), 1)
}
