package eval_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/vectortest"
)

func newContext() *eval.Context {
	return &eval.Context{Function: &function.Context{Ctx: context.Background(), Env: types.DefaultEnv()}}
}

func integer(n int64) plan.Expr { return &plan.Const{Value: types.IntValue(n), DataType: types.Int8} }

// counted is a function that fails on an argument of "bad" or 0, and counts the rows that it computes.
type counted struct {
	function.Function
	rows int
}

func newCounted() *counted {
	c := &counted{}
	c.Name, c.NewKernel = "counted", function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		c.rows++
		if args[0] == (types.Value{}) || args[0].Bytes == "bad" {
			return types.Value{}, pgerr.New(pgerr.DivisionByZero, "bad argument")
		}
		return types.IntValue(args[0].Word + int64(len(args[0].Bytes))), nil
	})
	return c
}

func (c *counted) of(arg plan.Expr) plan.Expr {
	return &plan.Call{Function: &c.Function, Args: []plan.Expr{arg}, DataType: types.Int8}
}

func batchOf(columns ...*vector.Vector) *vector.Batch {
	return &vector.Batch{Columns: columns, Rows: columns[0].Len()}
}

func integers(words ...int64) *vector.Vector {
	v := vector.New(types.Int8)
	for _, word := range words {
		v.AppendValue(types.IntValue(word))
	}
	return v
}

func mustEval(t *testing.T, p *eval.Projection, in *vector.Batch) *vector.Batch {
	t.Helper()
	out, err := p.Eval(in)
	if err != nil {
		t.Fatal(err)
	}
	return out.Flatten()
}

func TestConstantIsComputedOnceAndOnlyIfReached(t *testing.T) {
	f, x := newCounted(), &plan.Column{DataType: types.Int8}
	isNegative := &plan.Compare{Op: types.Less, Left: x, Right: integer(0)}
	e := &plan.Case{Branches: []plan.Branch{{When: isNegative, Then: f.of(integer(0))}}, Else: f.of(integer(7)), DataType: types.Int8}
	p := newContext().NewProjection([]plan.Expr{e}, []*plan.Column{x})
	mustEval(t, p, batchOf(integers(1, 2)))
	if got := mustEval(t, p, batchOf(integers(3, 4, 5))).Columns[0].Words; !slices.Equal(got, []int64{7, 7, 7}) || f.rows != 1 {
		t.Errorf("got %v after %d calls", got, f.rows)
	}
	if _, err := p.Eval(batchOf(integers(1, -1))); !pgerr.Is(err, pgerr.DivisionByZero) {
		t.Errorf("a row that reaches the branch gives %v", err)
	}
}

func TestConstantFollowsOuterRow(t *testing.T) {
	f, x, outer := newCounted(), &plan.Column{DataType: types.Int8}, &plan.Column{DataType: types.Int8}
	c := newContext()
	c.Outer = eval.NewOuter([]*plan.Column{outer})
	p := c.NewProjection([]plan.Expr{f.of(outer)}, []*plan.Column{x})
	for row, want := range []int64{5, 6} {
		c.Outer.Bind([]*vector.Vector{integers(5, 6)}, row)
		if got := mustEval(t, p, batchOf(integers(1, 2))).Columns[0].Words; !slices.Equal(got, []int64{want, want}) || f.rows != row+1 {
			t.Errorf("got %v after %d calls", got, f.rows)
		}
	}
}

func TestDictionaryEntriesAreComputedOnce(t *testing.T) {
	for _, test := range []struct {
		unused string
		calls  int
	}{{"fine", 3}, {"bad", 3 + 8}} {
		f, name := newCounted(), &plan.Column{DataType: types.Text}
		dictionary, view := vector.Of(types.Text, types.TextValue("a"), types.TextValue("bb"), types.TextValue(test.unused)), vector.New(types.Text)
		dictionary.MarkDictionary()
		p := newContext().NewProjection([]plan.Expr{f.of(name)}, []*plan.Column{name})
		for range 2 {
			view.Pick(dictionary, []int32{1, 0, 0, 1})
			if got := mustEval(t, p, batchOf(view)).Columns[0].Words; !slices.Equal(got, []int64{2, 1, 1, 2}) {
				t.Errorf("with an entry that is %s: got %v", test.unused, got)
			}
		}
		if f.rows != test.calls {
			t.Errorf("with an entry that is %s: %d calls, want %d", test.unused, f.rows, test.calls)
		}
	}
}

func TestCommonCallsAreSharedUnlessVolatile(t *testing.T) {
	for volatility, want := range map[function.Volatility]int{function.Immutable: 2, function.Volatile: 3} {
		f, x := newCounted(), &plan.Column{DataType: types.Int8}
		f.Volatility = volatility
		mustEval(t, newContext().NewProjection([]plan.Expr{f.of(x), f.of(f.of(x))}, []*plan.Column{x}), batchOf(integers(1)))
		if f.rows != want {
			t.Errorf("volatility %d: %d calls, want %d", volatility, f.rows, want)
		}
	}
}

func TestGuardStaysBeforeWhatItGuards(t *testing.T) {
	x := &plan.Column{DataType: types.Int8}
	guard := &plan.Compare{Op: types.NotEqual, Left: x, Right: integer(0)}
	selective := &plan.Compare{Op: types.Equal, Left: newCounted().of(x), Right: integer(3)}
	p := newContext().NewPredicate(plan.AllOf(guard, selective), []*plan.Column{x})
	for range 200 {
		if rows, err := p.Select(batchOf(integers(0, 1, 2, 3, 4, 5, 6, 7))); err != nil || !slices.Equal(rows, []int32{3}) {
			t.Fatalf("got %v, %v", rows, err)
		}
	}
}

func TestConstantReportsPanickedError(t *testing.T) {
	f := &function.Function{NewKernel: function.Batch(func([]*vector.Vector, *vector.Vector) error {
		panic(pgerr.New(pgerr.ProgramLimitExceeded, "too long"))
	})}
	if _, err := eval.Constant(&plan.Call{Function: f, DataType: types.Text}, newContext().Function, nil); !pgerr.Is(err, pgerr.ProgramLimitExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestBatchesAgreeWithRowAtATime(t *testing.T) {
	for seed := range uint64(1000) {
		g := newGenerator(rand.New(rand.NewPCG(seed, 0)))
		condition := g.boolean(4)
		exprs := []plan.Expr{condition, g.integer(4), g.text(3)}
		projection, predicate := newContext().NewProjection(exprs, g.columns), newContext().NewPredicate(condition, g.columns)
		for range 3 {
			in := g.batch()
			var passing []int32
			for i, column := range mustEval(t, projection, in).Columns {
				for row, got := range vectortest.Values(column) {
					if want := interpret(exprs[i], g.row(in, row)); got != want {
						t.Fatalf("seed %d: expression %d of row %d is %v, want %v", seed, i, row, got, want)
					}
					if i == 0 && got.Bool() {
						passing = append(passing, int32(row))
					}
				}
			}
			if rows, err := predicate.Select(in); err != nil || !slices.Equal(rows, passing) {
				t.Fatalf("seed %d: rows %v pass, with error %v; want %v", seed, rows, err, passing)
			}
		}
	}
}

func TestEvaluationAllocatesNothing(t *testing.T) {
	x := &plan.Column{DataType: types.Int8}
	small := &plan.In{Arg: x, List: []plan.Expr{integer(1), integer(2), integer(3)}}
	large := &plan.Compare{Op: types.Greater, Left: x, Right: integer(4)}
	e := &plan.Case{Branches: []plan.Branch{{When: plan.AnyOf(small, large), Then: x}}, Else: plan.NullConst(types.Int8), DataType: types.Int8}
	p, in := newContext().NewProjection([]plan.Expr{&plan.Compare{Op: types.Less, Left: e, Right: x}}, []*plan.Column{x}), batchOf(integers(1, 4, 5))
	if allocations := testing.AllocsPerRun(10, func() { mustEval(t, p, in) }); allocations > 0 {
		t.Errorf("%v allocations a batch", allocations)
	}
}
