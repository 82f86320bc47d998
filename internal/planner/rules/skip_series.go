package rules

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// skipSeries reads only the first rows of each series of an index, where the others cannot change the answer:
//
//	SELECT DISTINCT ON (device) * FROM r ORDER BY device, ts DESC
//	SELECT device, max(ts), last(v, ts) FROM r GROUP BY device
//	... row_number() OVER (PARTITION BY device ORDER BY ts DESC) <= 3
//	SELECT DISTINCT device FROM r
//
// The operator stays as it is, and only its input is cut. A series is the rows that agree on the first columns of
// the index. If each group is made of whole series, its first n rows are among the first n of those series.
func skipSeries(c *Context, root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *plan.Aggregate:
			if d, ok := demandOfAggregate(n); ok && !c.callsVolatile(n) {
				return withInput(n, c.cut(n.Input, d))
			}
		case *plan.DistinctOn:
			if sort, ok := n.Input.(*plan.Sort); ok && !c.callsVolatile(n) && !c.callsVolatile(sort) {
				d := seriesDemand{groups: n.Keys, order: sort.Keys, count: int8Const(1), rowWork: sortedRows}
				return withInput(n, withInput(sort, c.cut(sort.Input, d)))
			}
		case *plan.Filter:
			if window, ok := n.Input.(*plan.Window); ok && !c.callsVolatile(n) && !c.callsVolatile(window) {
				if d, ok := demandOfRanks(n, window); ok {
					return withInput(n, withInput(window, c.cut(window.Input, d)))
				}
			}
		}
		return n
	})
}

// seriesDemand says that an operator needs only the first rows of each group of its input.
type seriesDemand struct {
	// groups must not tell the rows of a series apart. They are the operator's keys, and the conditions beneath.
	groups []plan.Expr
	order  []plan.SortKey
	count  plan.Expr
	// ties asks for the rows that equal the last in order too, and bothEnds for as many from the other end.
	ties, bothEnds bool
	// rowWork is what the operator spends on a row, as so many rows of a scan.
	rowWork float64
}

// demandOfAggregate succeeds if each call takes its answer from a row at one end of the same order, or ignores repeats.
func demandOfAggregate(n *plan.Aggregate) (d seriesDemand, ok bool) {
	const groupedRows = 2
	d = seriesDemand{count: int8Const(1), rowWork: groupedRows}
	for _, key := range n.Keys {
		d.groups = append(d.groups, key.Value)
	}
	for _, call := range n.Calls {
		key, isExtreme := extremeOf(call)
		switch {
		case isExtreme && d.order == nil:
			d.order = []plan.SortKey{key}
		case isExtreme && plan.Equal(key.Value, d.order[0].Value):
			d.bothEnds = d.bothEnds || key.Descending != d.order[0].Descending
		case isExtreme && len(call.Args) > 1:
			d.groups = append(d.groups, key.Value)
		case call.Distinct || isMinOrMax(call):
			if d.groups = append(d.groups, call.Args...); call.Filter != nil {
				d.groups = append(d.groups, call.Filter)
			}
		default:
			return d, false
		}
	}
	// The summaries of a table's blocks have its least and greatest values.
	return d, len(n.Keys) > 0 || !isScan(n.Input) || !all(n.Calls, isMinOrMax)
}

func isMinOrMax(call plan.AggregateCall) bool {
	return call.Function.Intrinsic == function.Min || call.Function.Intrinsic == function.Max
}

// demandOfRanks succeeds if a filter bounds a window's ranks, and no call looks far past the row that it is for.
func demandOfRanks(n *plan.Filter, window *plan.Window) (d seriesDemand, ok bool) {
	d = seriesDemand{groups: window.PartitionBy, order: window.OrderBy, rowWork: sortedRows}
	var ahead int64
	for _, call := range window.Calls {
		switch which := call.Function.Intrinsic; which {
		case function.RowNumber, function.Rank, function.DenseRank:
			bound := upperBound(n, call.Output)
			if most, _ := rowCount(bound); bound == nil || (which == function.DenseRank && most != 1) {
				continue
			}
			if d.count == nil || which == function.RowNumber {
				d.count, d.ties = bound, which != function.RowNumber
			}
		case function.Lag, function.Lead:
			offset, isKnown := int64(1), true
			if len(call.Args) > 1 {
				offset, isKnown = rowCount(call.Args[1])
			}
			if !isKnown || call.IgnoreNulls {
				return d, false
			}
			if which == function.Lead {
				ahead = max(ahead, offset)
			}
		default:
			return d, false
		}
	}
	if d.count == nil || !isSmallCount(d.count) {
		return d, false
	}
	if ahead > 0 {
		count, isKnown := rowCount(d.count)
		d.count = int8Const(count + ahead)
		return d, isKnown && !d.ties && isSmallCount(d.count)
	}
	return d, true
}

// upperBound returns a positive number that a filter lets no value of an integer column exceed, or nil.
func upperBound(n *plan.Filter, column *plan.Column) plan.Expr {
	for _, term := range plan.Conjuncts(n.Condition) {
		simple, ok := plan.SimpleTermOf(n, term)
		isBound := simple.Op == types.Less || simple.Op == types.LessOrEqual || simple.Op == types.Equal
		if !ok || simple.Column != column || (simple.Kind != plan.InTerm && !isBound) {
			continue
		}
		if parameter := plan.Bare(simple.Operands[0]); isBound && is[*plan.Param](parameter) {
			one, bound := int8Const(1), retyped(parameter, types.Int8)
			return when(&plan.Compare{Op: types.Greater, Left: bound, Right: one}, bound, one)
		}
		if all(simple.Operands, is[*plan.Const]) {
			most := slices.Max(mapEach(simple.Operands, func(e plan.Expr) int64 {
				value, _ := rowCount(e)
				return value
			}))
			if simple.Op == types.Less {
				most--
			}
			return int8Const(max(most, 1))
		}
	}
	return nil
}

// cut returns n, or a node with fewer rows that meets a demand as well.
func (c *Context) cut(n plan.Node, d seriesDemand) plan.Node {
	if c.callsVolatile(n) {
		return n
	}
	switch n := n.(type) {
	case *plan.Scan:
		return c.skipScan(n, n, nil, d)
	case *plan.Filter:
		if scan, ok := n.Input.(*plan.Scan); ok {
			return c.skipScan(n, scan, c.termsOf(n.Condition), d)
		}
		return withInput(n, c.cut(n.Input, d.alsoBy(n)))
	case *plan.Barrier:
		return withInput(n, c.cut(n.Input, d))
	case *plan.Project:
		if beneath, ok := d.rephrased(definitionsOf(n.Assignments)); ok {
			return withInput(n, c.cut(n.Input, beneath))
		}
	case *plan.Append:
		union := *n
		union.Arms = mapEach(n.Arms, func(arm plan.Arm) plan.Arm {
			if beneath, ok := d.rephrased(armDefinitions(n.Output, arm)); ok {
				arm.Input = c.cut(arm.Input, beneath)
			}
			return arm
		})
		return &union
	case *plan.Join:
		// All rows of a series have the same partners, and a series keeps a row, so no other row is padded.
		return plan.MapInputs(n, func(input plan.Node) plan.Node {
			if n.Lateral || (input == n.Right && (n.Kind == plan.SingleJoin || !outputOf(n).hasAny(input.Columns()))) {
				return input
			}
			return c.cut(input, d.alsoBy(n))
		})
	}
	return n
}

// alsoBy returns the demand on the input of a node that keeps or drops rows by its expressions.
func (d seriesDemand) alsoBy(n plan.Node) seriesDemand {
	d.groups = slices.Concat(d.groups, plan.Exprs(n))
	return d
}

func (d seriesDemand) rephrased(defined definitions) (_ seriesDemand, ok bool) {
	sorted := mapEach(d.order, func(key plan.SortKey) plan.Expr { return key.Value })
	if !defined.canCopyInto(slices.Concat(d.groups, sorted)...) {
		return d, false
	}
	d.groups = mapEach(d.groups, defined.into)
	d.order = mapEach(d.order, func(key plan.SortKey) plan.SortKey {
		return plan.SortKey{Value: defined.into(key.Value), Direction: key.Direction}
	})
	return d, true
}
