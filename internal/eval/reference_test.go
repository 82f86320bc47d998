package eval_test

import (
	"math/rand/v2"
	"slices"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/vectortest"
)

// rowFunctions has the definition of each function that the generator calls.
var rowFunctions = map[*function.Function]func([]types.Value) types.Value{}

func define(compute func([]types.Value) types.Value) *function.Function {
	f := &function.Function{}
	f.NewKernel = function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		if !f.SeesNulls && slices.Contains(args, types.Null()) {
			return types.Value{}, pgerr.New(pgerr.InternalError, "a strict kernel got a NULL")
		}
		return compute(args), nil
	})
	rowFunctions[f] = compute
	return f
}

var (
	subtract = define(func(args []types.Value) types.Value { return types.IntValue(args[0].Word - args[1].Word) }).Cheap()
	length   = define(func(args []types.Value) types.Value { return types.IntValue(int64(len(args[0].Bytes))) })
	concat   = define(func(args []types.Value) types.Value { return types.TextValue(args[0].Bytes + args[1].Bytes) })
	list     = define(func(args []types.Value) types.Value { return types.ListOf(args).Value() }).OnNulls()
	nullIf   = define(func(args []types.Value) types.Value {
		if args[0] == args[1] {
			return types.Null()
		}
		return args[0]
	})
	intArray = types.ArrayOf(types.Int8)

	integerDomain = vectortest.Integers(4, 1)
	textDomain    = vectortest.Domain{Type: types.Text, Values: []types.Value{types.TextValue(""), types.TextValue("a"), types.TextValue("bc")}}
)

// generator makes random expressions over two integer and two text columns.
type generator struct {
	*rand.Rand
	columns []*plan.Column
	// locals are the integer columns that enclosing expressions define.
	locals []*plan.Column
}

func newGenerator(random *rand.Rand) *generator {
	return &generator{Rand: random, columns: []*plan.Column{{DataType: types.Int8}, {DataType: types.Int8}, {DataType: types.Text}, {DataType: types.Text}}}
}

func (g *generator) batch() *vector.Batch {
	batch := &vector.Batch{Rows: 1 + g.IntN(12)}
	for _, d := range []vectortest.Domain{integerDomain, integerDomain, textDomain, textDomain} {
		batch.Columns = append(batch.Columns, vectortest.InAnyForm(g.Rand, d.Type, d.Draw(g.Rand, batch.Rows)))
	}
	return batch
}

func (g *generator) row(in *vector.Batch, row int) map[*plan.Column]types.Value {
	values := map[*plan.Column]types.Value{}
	for i, column := range g.columns {
		values[column] = in.Columns[i].Value(row)
	}
	return values
}

func (g *generator) leaf(d vectortest.Domain, columns []*plan.Column) plan.Expr {
	if g.IntN(3) == 0 {
		return &plan.Const{Value: d.Draw(g.Rand, 1)[0], DataType: d.Type}
	}
	return columns[g.IntN(len(columns))]
}

func (g *generator) some(depth int, generate func(int) plan.Expr) []plan.Expr {
	exprs := make([]plan.Expr, 1+g.IntN(4))
	for i := range exprs {
		exprs[i] = generate(depth - 1 - g.IntN(2))
	}
	return exprs
}

// within makes an expression that may read a new column.
func (g *generator) within(depth int, generate func(int) plan.Expr) (*plan.Column, plan.Expr) {
	local := &plan.Column{DataType: types.Int8}
	g.locals = append(g.locals, local)
	defer func() { g.locals = g.locals[:len(g.locals)-1] }()
	return local, generate(depth - 1)
}

func (g *generator) conditional(depth int, t *types.Type, generate func(int) plan.Expr) plan.Expr {
	switch g.IntN(3) {
	case 0:
		return &plan.Coalesce{Args: g.some(depth, generate), DataType: t}
	case 1:
		local, body := g.within(depth, generate)
		return &plan.Let{Column: local, Value: g.integer(depth - 1), Body: body}
	}
	e := &plan.Case{Else: generate(depth - 1), DataType: t}
	for _, when := range g.some(depth, g.boolean) {
		e.Branches = append(e.Branches, plan.Branch{When: when, Then: generate(depth - 2)})
	}
	return e
}

func call(f *function.Function, t *types.Type, args ...plan.Expr) plan.Expr {
	return &plan.Call{Function: f, Args: args, DataType: t}
}

func (g *generator) integer(depth int) plan.Expr {
	switch choice := g.IntN(5); {
	case depth <= 0 || choice == 0:
		return g.leaf(integerDomain, slices.Concat(g.columns[:2], g.locals))
	case choice == 1:
		return call(subtract, types.Int8, g.integer(depth-1), g.integer(depth-1))
	case choice == 2:
		return call(length, types.Int8, g.text(depth-1))
	case choice == 3:
		return call(nullIf, types.Int8, g.integer(depth-1), g.integer(0))
	}
	return g.conditional(depth, types.Int8, g.integer)
}

func (g *generator) text(depth int) plan.Expr {
	switch choice := g.IntN(3); {
	case depth <= 0 || choice == 0:
		return g.leaf(textDomain, g.columns[2:])
	case choice == 1:
		return call(concat, types.Text, g.text(depth-1), g.text(depth-1))
	}
	return g.conditional(depth, types.Text, g.text)
}

func (g *generator) array(depth int) plan.Expr {
	switch g.IntN(5) {
	case 0:
		return &plan.Const{Value: []types.Value{types.Null(), types.ListOf(nil).Value()}[g.IntN(2)], DataType: intArray}
	case 1:
		element, body := g.within(depth, g.integer)
		return &plan.MapArray{Array: g.array(depth - 1), Element: element, Body: body, DataType: intArray}
	}
	return call(list, intArray, g.some(depth, g.integer)...)
}

func (g *generator) boolean(depth int) plan.Expr {
	operand := []func(int) plan.Expr{g.integer, g.text}[g.IntN(2)]
	switch choice := g.IntN(10); {
	case depth <= 0 || choice == 0:
		return &plan.Compare{Op: types.Equal + types.CompareOp(g.IntN(8)), Left: operand(depth - 1), Right: operand(depth - 1)}
	case choice == 1:
		return &plan.And{Terms: g.some(depth, g.boolean)}
	case choice == 2:
		return &plan.Or{Terms: g.some(depth, g.boolean)}
	case choice == 3:
		return &plan.Not{Arg: g.boolean(depth - 1)}
	case choice == 4:
		return &plan.IsNull{Arg: operand(depth - 1)}
	case choice == 5:
		return &plan.In{Arg: operand(depth - 1), List: g.some(0, operand)}
	case choice == 6:
		return &plan.In{Arg: g.integer(depth - 1), List: []plan.Expr{integer(0), integer(2), &plan.Const{Value: integerDomain.Draw(g.Rand, 1)[0], DataType: types.Int8}}}
	case choice == 7:
		element, test := g.within(depth, g.boolean)
		return &plan.AnyElement{Array: g.array(depth - 1), Element: element, Test: test}
	case choice == 8:
		element := &plan.Column{DataType: types.Int8}
		return &plan.AnyElement{Array: g.array(0), Element: element, Test: &plan.Compare{Op: types.Equal, Left: g.integer(depth - 1), Right: element}}
	}
	return g.conditional(depth, types.Bool, g.boolean)
}

// interpret computes an expression for one row, as package plan defines it.
func interpret(e plan.Expr, row map[*plan.Column]types.Value) types.Value {
	var args []types.Value
	switch e := e.(type) {
	case *plan.Column:
		return row[e]
	case *plan.Const:
		return e.Value
	case *plan.Let:
		row[e.Column] = interpret(e.Value, row)
		return interpret(e.Body, row)
	case *plan.AnyElement:
		return overElements(e.Array, e.Element, e.Test, row, func(tests []types.Value) types.Value { return connect(tests, true) })
	case *plan.MapArray:
		return overElements(e.Array, e.Element, e.Body, row, func(mapped []types.Value) types.Value { return types.ListOf(mapped).Value() })
	}
	for _, arg := range plan.Args(e) {
		args = append(args, interpret(arg, row))
	}
	return apply(e, args)
}

func apply(e plan.Expr, args []types.Value) types.Value {
	switch e := e.(type) {
	case *plan.Call:
		if e.Function.SeesNulls || !slices.Contains(args, types.Null()) {
			return rowFunctions[e.Function](args)
		}
	case *plan.Compare:
		return compare(e.Left.Type(), e.Op, args[0], args[1])
	case *plan.And:
		return connect(args, false)
	case *plan.Or:
		return connect(args, true)
	case *plan.Not:
		return compare(types.Bool, types.Equal, args[0], types.BoolValue(false))
	case *plan.IsNull:
		return types.BoolValue(args[0].Null)
	case *plan.In:
		for i, item := range args[1:] {
			args[1+i] = compare(e.Arg.Type(), types.Equal, args[0], item)
		}
		return connect(args[1:], true)
	case *plan.Case:
		for len(args) > 1 && !args[0].Bool() {
			args = args[2:]
		}
		return args[min(1, len(args)-1)]
	case *plan.Coalesce:
		return append(slices.DeleteFunc(args, func(v types.Value) bool { return v.Null }), types.Null())[0]
	}
	return types.Null()
}

func overElements(array plan.Expr, element *plan.Column, body plan.Expr, row map[*plan.Column]types.Value, combine func([]types.Value) types.Value) types.Value {
	value := interpret(array, row)
	if value.Null {
		return value
	}
	var decoded types.Array
	decoded.Decode(value)
	for i := range decoded.Elems {
		row[element] = decoded.Elems[i]
		decoded.Elems[i] = interpret(body, row)
	}
	return combine(decoded.Elems)
}

func compare(t *types.Type, op types.CompareOp, a, b types.Value) types.Value {
	switch {
	case !a.Null && !b.Null:
		return types.BoolValue(op.Holds(t.Compare(a, b)))
	case op.Strict():
		return types.Null()
	}
	return types.BoolValue(op.Holds(vector.Bit(a.Null != b.Null)))
}

// connect is OR if decisive is true, and otherwise AND.
func connect(terms []types.Value, decisive bool) types.Value {
	switch {
	case slices.Contains(terms, types.BoolValue(decisive)):
		return types.BoolValue(decisive)
	case slices.Contains(terms, types.Null()):
		return types.Null()
	}
	return types.BoolValue(!decisive)
}
