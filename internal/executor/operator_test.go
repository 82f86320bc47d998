package executor

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"qserver/internal/function"
	"qserver/internal/function/builtin"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

const manyRows = 3*vector.TaskRows + 17

func aggregateCall(name string, args ...plan.Expr) plan.AggregateCall {
	overloads := builtin.Registry().Functions(name)
	i := slices.IndexFunc(overloads, func(f *function.Function) bool {
		return len(f.Args) == len(args) && (len(args) == 0 || f.Args[0].Is(types.Int8) || f.Args[0].Is(types.Any))
	})
	return plan.AggregateCall{Output: newColumn(), Function: overloads[i], Args: args}
}

func TestAggregateOnManyWorkers(t *testing.T) {
	for _, test := range []struct{ groups, spread int64 }{{7, 1}, {40_000, 1}, {40_000, 1 << 30}} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			rows := randomRows(rand.New(rand.NewPCG(1, 0)), manyRows, test.groups, 5)
			totals, distinct := map[int64]row{}, map[[2]int64]bool{}
			for _, r := range rows {
				if r[1] != null {
					r[1] *= test.spread
				}
				if totals[r[1]] == nil {
					totals[r[1]] = row{r[1], 0, r[0], 0}
				}
				total, pair := totals[r[1]], [2]int64{r[1], r[2]}
				total[1] += int64(vector.Bit(r[2] == 3))
				total[3] += int64(vector.Bit(r[2] != null && !distinct[pair]))
				distinct[pair] = true
			}
			input := inMorsels(rows, 3)
			columns := input.Columns()
			calls := []plan.AggregateCall{aggregateCall("count"), aggregateCall("min", columns[0]), aggregateCall("count", columns[2])}
			calls[0].Filter, calls[2].Distinct = compare(columns[2], types.Equal, integer(3)), true
			// These take the merged, the two-step and the serial path.
			for _, chosen := range [][2]int{{0, 2}, {2, 3}, {0, 3}} {
				var want []row
				for total := range maps.Values(totals) {
					want = append(want, slices.Concat(total[:1], total[1+chosen[0]:1+chosen[1]]))
				}
				expect(t, &plan.Aggregate{Input: input, Keys: plan.PassOn(columns[1:2]), Calls: calls[chosen[0]:chosen[1]]}, Options{Workers: 4}, false, want)
			}
		})
	}
}

func TestTopRowsAreThoseOfStableSort(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(2, 0)), manyRows, 3000, 3)
	input := inMorsels(rows, 3)
	for i, direction := range []function.Direction{{}, {NullsFirst: true}, {Descending: true}, {Descending: true, NullsFirst: true}} {
		keys, sorted := 1+i%2, slices.Clone(rows)
		rank := func(n int64) int64 {
			switch {
			case n == null && !direction.NullsFirst:
				return -null
			case n != null && direction.Descending:
				return -n
			}
			return n
		}
		slices.SortStableFunc(sorted, func(a, b row) int {
			return cmp.Or(cmp.Compare(rank(a[1]), rank(b[1])), cmp.Compare(rank(a[keys]), rank(b[keys])))
		})
		sort := &plan.Sort{Input: input}
		for _, column := range input.Columns()[1 : 1+keys] {
			sort.Keys = append(sort.Keys, plan.SortKey{Value: column, Direction: direction})
		}
		for _, count := range []int{50, manyRows - 5} {
			expect(t, &plan.Limit{Input: sort, Offset: integer(5), Count: integer(int64(count))}, Options{Workers: 3}, true, sorted[5:5+count])
		}
	}
}

func TestRunsCrossBatches(t *testing.T) {
	rows := []row{{0, 1}, {1, 1}, {2, 2}, {3, 2}, {4, 2}, {5, 2}, {6, null}, {7, null}}
	for batchRows := range 5 {
		input, options := inMorsels(rows, 2), Options{BatchRows: batchRows}
		key := []plan.Expr{input.Columns()[1]}
		expect(t, &plan.DistinctOn{Input: input, Keys: key}, options, true, []row{rows[0], rows[2], rows[6]})
		for count, end := range []int{1, 2, 6, 6, 6, 6, 8, 8} {
			expect(t, &plan.Limit{Input: input, Offset: integer(1), Count: integer(int64(count)), Ties: key}, options, true, rows[1:end])
		}
	}
}

func TestSetOperations(t *testing.T) {
	arm := func(values ...int64) plan.Arm {
		var rows []row
		for i, n := range values {
			rows = append(rows, row{int64(i), n})
		}
		input := inMorsels(rows, 2)
		return plan.Arm{Input: input, From: input.Columns()[1:]}
	}
	left, right, options := arm(1, 1, 1, 2, 2, null, null), arm(1, 1, 3, null), Options{BatchRows: 2}
	setOp := func(except, all bool) plan.Node {
		return &plan.SetOp{Output: newColumns(1), Left: left, Right: right, Except: except, All: all}
	}
	expect(t, setOp(false, false), options, false, []row{{1}, {null}})
	expect(t, setOp(false, true), options, false, []row{{1}, {1}, {null}})
	expect(t, setOp(true, false), options, false, []row{{2}})
	expect(t, setOp(true, true), options, false, []row{{1}, {2}, {2}, {null}})
}

// countingUp returns the recursion that starts at 0 and applies a function for ever.
func countingUp(step func(int64) (int64, error)) *plan.Recursive {
	first, last := inMorsels([]row{{0}}, 1), &plan.SharedScan{ID: 1, Output: newColumns(1), Positions: []int{0}}
	next := &plan.Project{Input: last, Assignments: []plan.Assignment{{Column: newColumn(), Value: apply(step, last.Output[0])}}}
	return &plan.Recursive{ID: 1, Output: newColumns(1), Start: plan.Arm{Input: first, From: first.Columns()}, Step: plan.Arm{Input: next, From: next.Columns()}}
}

func TestRecursionGoesNoFurtherThanItIsRead(t *testing.T) {
	steps := 0
	recursion := countingUp(func(n int64) (int64, error) { steps++; return n + 1, nil })
	scan := func(count int64) plan.Arm {
		input := &plan.Limit{Input: &plan.SharedScan{ID: 2, Output: newColumns(1), Positions: []int{0}}, Count: integer(count)}
		return plan.Arm{Input: input, From: input.Columns()}
	}
	both := &plan.Append{Output: newColumns(1), Arms: []plan.Arm{scan(2), scan(4)}}
	expectOnce(t, &plan.With{ID: 2, Definition: plan.Arm{Input: recursion, From: recursion.Output}, Input: both}, Options{}, true, []row{{0}, {1}, {0}, {1}, {2}, {3}})
	if steps != 3 {
		t.Errorf("%d steps were taken", steps)
	}
}

func TestDistinctRecursionEndsOnCycle(t *testing.T) {
	recursion := countingUp(func(n int64) (int64, error) { return (n + 1) % 3, nil })
	recursion.Distinct = true
	expect(t, recursion, Options{}, true, []row{{0}, {1}, {2}})
}

func TestSubqueryRunsOnceForEachOuterValue(t *testing.T) {
	for _, test := range []struct {
		correlated, volatile bool
		runs                 int
	}{{false, false, 1}, {false, true, 1}, {true, false, 2}, {true, true, 4}} {
		input, runs := inMorsels([]row{{0, 7}, {1, 8}, {2, 7}, {3, 8}}, 2), 0
		arg := integer(0)
		if test.correlated {
			arg = input.Columns()[1]
		}
		value := apply(func(int64) (int64, error) { runs++; return 5, nil }, arg)
		if test.volatile {
			value.(*plan.Call).Function.Volatile()
		}
		subquery := &plan.Subquery{Query: plan.OneRow(), Value: value, DataType: types.Int8}
		expectOnce(t, &plan.Project{Input: input, Assignments: []plan.Assignment{{Column: newColumn(), Value: subquery}}}, Options{BatchRows: 1}, true, slices.Repeat([]row{{5}}, 4))
		if runs != test.runs {
			t.Errorf("%+v: ran %d times", test, runs)
		}
	}
}
