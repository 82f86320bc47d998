package rules

import (
	"math/rand/v2"
	"testing"

	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/function/builtin"
	"qserver/internal/plan"
	"qserver/internal/plan/sqltext"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// predicates makes random conditions over a few integer columns.
type predicates struct {
	*rand.Rand
	source  plan.ColumnSource
	columns []*plan.Column
}

func newPredicates() *predicates {
	p := &predicates{Rand: rand.New(rand.NewPCG(1, 2))}
	for _, name := range []string{"a", "b", "c"} {
		p.columns = append(p.columns, p.source.New(name, types.Int4))
	}
	return p
}

var someValues = []types.Value{types.Null(), types.IntValue(0), types.IntValue(1)}

func (p *predicates) number(depth int) plan.Expr {
	switch form := p.IntN(8); {
	case form == 0:
		return &plan.Const{Value: someValues[p.IntN(len(someValues))], DataType: types.Int4}
	case depth == 0 || form < 4:
		return p.columns[p.IntN(len(p.columns))]
	case form == 4:
		return &plan.Coalesce{Args: []plan.Expr{p.number(depth - 1), p.number(depth - 1)}, DataType: types.Int4}
	case form == 5:
		return when(p.condition(depth-1), p.number(depth-1), p.number(depth-1))
	}
	for _, plus := range builtin.Registry().Operators("+") {
		if len(plus.Args) == 2 && plus.Args[0].Is(types.Int4) && plus.Args[1].Is(types.Int4) {
			return &plan.Call{Function: plus, Args: []plan.Expr{p.number(depth - 1), p.number(depth - 1)}, DataType: types.Int4}
		}
	}
	panic("no int4 + int4")
}

func (p *predicates) condition(depth int) plan.Expr {
	forms := 10
	if depth == 0 {
		forms = 3
	}
	below := max(depth-1, 0)
	switch p.IntN(forms) {
	case 0:
		return &plan.Compare{Op: types.Equal + types.CompareOp(p.IntN(8)), Left: p.number(below), Right: p.number(below)}
	case 1:
		return &plan.IsNull{Arg: p.number(below)}
	case 2:
		return &plan.In{Arg: p.number(below), List: []plan.Expr{p.number(0), p.number(0)}}
	case 3:
		return plan.AllOf(p.condition(below), p.condition(below))
	case 4:
		return plan.AnyOf(p.condition(below), p.condition(below))
	case 5:
		return &plan.IsNull{Arg: p.condition(below)}
	case 6:
		return &plan.Compare{Op: types.Equal + types.CompareOp(p.IntN(8)), Left: p.condition(below), Right: plan.BoolConst(p.IntN(2) == 0)}
	case 7:
		local := p.source.New("", types.Int4)
		return &plan.Let{Column: local, Value: p.number(below), Body: &plan.Compare{Op: types.Less, Left: local, Right: p.number(0)}}
	}
	return &plan.Not{Arg: p.condition(below)}
}

// everyRow has each combination of someValues for the columns.
func (p *predicates) everyRow() *vector.Batch {
	rows := &vector.Batch{Rows: 27}
	for step := 1; step < rows.Rows; step *= len(someValues) {
		column := vector.New(types.Int4)
		for row := range rows.Rows {
			column.AppendValue(someValues[row/step%len(someValues)])
		}
		rows.Columns = append(rows.Columns, column)
	}
	return rows
}

var testFunctions = &function.Context{Env: types.DefaultEnv()}

func (p *predicates) evaluate(t *testing.T, e plan.Expr, rows *vector.Batch) *vector.Vector {
	out, err := (&eval.Context{Function: testFunctions}).NewProjection([]plan.Expr{e}, p.columns).Eval(rows)
	if err != nil {
		t.Fatal(err)
	}
	return out.Columns[0]
}

func text(e plan.Expr) string { return (&sqltext.Printer{Env: testFunctions.Env}).Expr(e) }

func TestNullRejectionIsSound(t *testing.T) {
	p := newPredicates()
	rows, claims := p.everyRow(), 0
	for range 5000 {
		e := p.condition(4)
		results := p.evaluate(t, e, rows)
		for _, nulls := range [][]int{{0}, {1}, {2}, {0, 1}, {0, 2}, {1, 2}, {0, 1, 2}} {
			side := nullSide{columns: setOf(pick(p.columns, nulls)...)}
			rejects, propagates := side.rejects(e), side.propagates(e)
			claims += vector.Bit(rejects)
			for row := range rows.Rows {
				result := results.Value(row)
				if all(nulls, func(i int) bool { return rows.Columns[i].Value(row).Null }) && ((rejects && result.Bool()) || (propagates && !result.Null)) {
					t.Fatalf("%s gives %v in row %d, where columns %v are NULL", text(e), result, row, nulls)
				}
			}
		}
	}
	if claims < 5000 {
		t.Errorf("only %d rejections were claimed, which shows little", claims)
	}
}

func TestSimplifyingKeepsValues(t *testing.T) {
	p := newPredicates()
	rows, c := p.everyRow(), &Context{functions: testFunctions}
	for range 5000 {
		e := p.condition(4)
		f := folder{Context: c}
		simpler := c.factor(f.expr(e))
		want, got, tested := p.evaluate(t, e, rows), p.evaluate(t, simpler, rows), p.evaluate(t, f.condition(simpler), rows)
		for row := range rows.Rows {
			if want.Value(row) != got.Value(row) || want.Value(row).Bool() != tested.Value(row).Bool() {
				t.Fatalf("in row %d, %s differs from %s", row, text(e), text(simpler))
			}
		}
	}
}
