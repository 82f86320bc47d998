package executor

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// term compares a column of a left row with the same column of a right row.
type term struct {
	column int
	op     types.CompareOp
}

func randomTerms(random *rand.Rand) []term {
	terms := make([]term, random.IntN(3))
	for i := range terms {
		terms[i] = term{random.IntN(joinWidth), []types.CompareOp{types.Equal, types.Equal, types.NotDistinct, types.Less}[random.IntN(4)]}
	}
	return terms
}

func conjunction(terms []term, left, right plan.Node) plan.Expr {
	exprs := make([]plan.Expr, len(terms))
	for i, t := range terms {
		exprs[i] = compare(left.Columns()[t.column], t.op, right.Columns()[t.column])
	}
	return plan.AllOf(exprs...)
}

// truth returns 1, 0 or null.
func truth(terms []term, left, right row) int64 {
	result := int64(1)
	for _, t := range terms {
		switch a, b := left[t.column], right[t.column]; {
		case t.op.Strict() && (a == null || b == null):
			result = null
		case !t.op.Holds(cmp.Compare(a, b)):
			return 0
		}
	}
	return result
}

const joinWidth = 3

// loopJoin is the definition of each kind of join. It reports false where a SingleJoin must fail.
func loopJoin(kind plan.JoinKind, left, right []row, condition, test []term) (out []row, ok bool) {
	padding, matched := slices.Repeat(row{null}, joinWidth), make([]bool, len(right))
	for _, l := range left {
		var pairs []row
		mark := int64(0)
		for i, r := range right {
			if truth(condition, l, r) == 1 {
				pairs, matched[i] = append(pairs, slices.Concat(l, r)), true
				if outcome := truth(test, l, r); outcome != 0 && mark != 1 {
					mark = outcome
				}
			}
		}
		switch {
		case kind == plan.MarkJoin:
			out = append(out, append(slices.Clip(l), mark))
		case kind == plan.SemiJoin || kind == plan.AntiJoin:
			if (pairs != nil) == (kind == plan.SemiJoin) {
				out = append(out, l)
			}
		case kind == plan.SingleJoin && len(pairs) > 1:
			return nil, false
		case pairs == nil && kind != plan.InnerJoin && kind != plan.RightJoin:
			out = append(out, slices.Concat(l, padding))
		default:
			out = append(out, pairs...)
		}
	}
	for i, r := range right {
		if !matched[i] && (kind == plan.RightJoin || kind == plan.FullJoin) {
			out = append(out, slices.Concat(padding, r))
		}
	}
	return out, true
}

func TestJoinsAgreeWithNestedLoops(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			left, right := randomRows(random, random.IntN(20), 3, 12), randomRows(random, random.IntN(20), 4, 12)
			checkJoins(t, left, right, []int{1, 3, 0}[seed%3], func() []term { return randomTerms(random) })
		})
	}
}

func TestJoinsOnRangesAgreeWithNestedLoops(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 2))
			ranges := func() []row {
				rows, longest := make([]row, 40+random.IntN(60)), []int64{1, 6, 60}[random.IntN(3)]
				for i := range rows {
					start := random.Int64N(100)
					rows[i] = row{random.Int64N(2), start, start + random.Int64N(longest+1) - 1}
					if random.IntN(10) == 0 {
						rows[i][random.IntN(joinWidth)] = null
					}
				}
				return rows
			}
			left, right := ranges(), ranges()
			// With its ends swapped, a right row is compared start to end and end to start.
			for _, r := range right {
				r[1], r[2] = r[2], r[1]
			}
			checkJoins(t, left, right, []int{7, 0}[seed%2], func() []term {
				terms := []term{{1, types.Less + types.CompareOp(random.IntN(2))}, {2, types.Greater + types.CompareOp(random.IntN(2))}, {0, types.Equal}}
				return slices.DeleteFunc(terms, func(term) bool { return random.IntN(4) == 0 })
			})
		})
	}
}

// checkJoins compares every kind of join, in each of its variants, with loopJoin.
func checkJoins(t *testing.T, leftRows, rightRows []row, batchRows int, newTerms func() []term) {
	t.Helper()
	d := newDatabase(t)
	left, right := d.table(t, leftRows, joinWidth), d.table(t, rightRows, joinWidth)
	options := Options{Storage: d.tx.Statement(), BatchRows: batchRows}
	for kind := plan.InnerJoin; kind <= plan.SingleJoin; kind++ {
		condition, test := newTerms(), newTerms()
		join := plan.Join{Kind: kind, Left: left, Right: right, Condition: conjunction(condition, left, right)}
		if kind == plan.MarkJoin {
			join.Mark, join.Test = &plan.Column{DataType: types.Bool}, conjunction(test, left, right)
		}
		want, ok := loopJoin(kind, leftRows, rightRows, condition, test)
		for _, variant := range variantsOf(join) {
			if ok {
				expect(t, variant, options, plan.KeepsOrder(variant) != nil, want)
				continue
			}
			for _, options.WorkMemory = range []int{1, 0} {
				if _, err := execute(t, variant, options); !pgerr.Is(err, pgerr.CardinalityViolation) {
					t.Errorf("two matches give %v", err)
				}
			}
		}
	}
}

// variantsOf returns the plans that must give the same rows as a join.
func variantsOf(join plan.Join) []plan.Node {
	swapped, lateral := join, join
	join.KeepOrder, swapped.BuildLeft, lateral.Lateral = true, true, true
	variants := []plan.Node{&join, &swapped}
	if join.Kind != plan.RightJoin && join.Kind != plan.FullJoin {
		variants = append(variants, &lateral)
	}
	if join.Kind == plan.MarkJoin && len(plan.Conjuncts(join.Condition)) == 0 {
		mark := plan.Assignment{Column: join.Mark, Value: &plan.Subquery{Kind: plan.AnySubquery, Query: join.Right, Value: join.Test, DataType: types.Bool}}
		variants = append(variants, &plan.Project{Input: join.Left, Assignments: append(plan.PassOn(join.Left.Columns()), mark)})
	}
	return variants
}

// The keys of an upper join filter the scans beneath a lower one, which must not show.
func TestJoinFiltersChangeNoAnswer(t *testing.T) {
	for seed := range uint64(60) {
		random, d := rand.New(rand.NewPCG(seed, 1)), newDatabase(t)
		a, b, c := randomRows(random, 12, 4, 4), randomRows(random, 12, 4, 4), randomRows(random, 2, 4, 4)
		left, right, top := d.table(t, a, joinWidth), d.table(t, b, joinWidth), d.table(t, c, joinWidth)
		for kind := plan.InnerJoin; kind <= plan.AntiJoin; kind++ {
			terms := []term{{1, types.Equal}}
			lower := &plan.Join{Kind: kind, Left: left, Right: right, Condition: conjunction(terms, left, right), BuildLeft: random.IntN(2) == 0}
			key := random.IntN(len(lower.Columns()))
			want, _ := loopJoin(kind, a, b, terms, nil)
			want = slices.DeleteFunc(want, func(r row) bool { return r[key] == null || (r[key] != c[0][2] && r[key] != c[1][2]) })
			upper := &plan.Join{Kind: plan.SemiJoin, Left: lower, Right: top, Condition: compare(lower.Columns()[key], types.Equal, top.Output[2])}
			expect(t, upper, Options{Storage: d.tx.Statement()}, false, want)
		}
	}
}

func TestFullJoinOnManyWorkers(t *testing.T) {
	const count, shift = 100_000, 40_000
	rows := randomRows(nil, count)
	left, right := inMorsels(rows, 1), inMorsels(rows, 1)
	sparse := func(offset int64, column *plan.Column) plan.Expr {
		return apply(func(n int64) (int64, error) { return (n + offset) << 30, nil }, column)
	}
	var want []row
	for i := int64(-shift); i < count; i++ {
		want = append(want, row{i + shift, i})
		if i < 0 {
			want[len(want)-1][1] = null
		} else if i+shift >= count {
			want[len(want)-1][0] = null
		}
	}
	condition := compare(sparse(0, left.Columns()[0]), types.Equal, sparse(shift, right.Columns()[0]))
	expect(t, &plan.Join{Kind: plan.FullJoin, Left: left, Right: right, Condition: condition}, Options{Workers: 4}, false, want)
}
