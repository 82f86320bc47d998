package eval

import (
	"slices"

	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// flags turns a list of rows into booleans.
type flags struct{ out *vector.Vector }

// of returns n booleans, which are true at the listed positions.
func (f *flags) of(n int, positions []int32) *vector.Vector {
	if f.out == nil {
		f.out = vector.New(types.Bool)
	}
	f.out.Reset(n)
	words := f.out.Words
	clear(words)
	for _, i := range positions {
		words[i] = 1
	}
	return f.out
}

// comparison is a Compare, as a value or a condition.
type comparison struct {
	op       types.CompareOp
	sides    [2]node
	values   [2]*vector.Vector
	comparer vector.Comparer
	chosen   []int32
	flags    flags
}

func (c *compiler) comparison(op types.CompareOp, left, right plan.Expr) *comparison {
	return &comparison{op: op, sides: [2]node{c.value(left), c.value(right)}}
}

func (c *comparison) test(in *vector.Batch, rows, labels []int32) ([]int32, error) {
	if err := evalAll(c.sides[:], in, rows, c.values[:]); err != nil {
		return nil, err
	}
	return c.comparer.Select(c.op, c.values[0], c.values[1], labels, vector.Sized(&c.chosen, len(rows))), nil
}

func (c *comparison) choose(in *vector.Batch, rows []int32) ([]int32, error) {
	return c.test(in, rows, rows)
}

func (c *comparison) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	held, err := c.test(in, rows, vector.AllRows(len(rows)))
	if err != nil {
		return nil, err
	}
	out := c.flags.of(len(rows), held)
	if c.op.Strict() {
		out.AddNulls(c.values[:]...)
	}
	return out, nil
}

// nullTest is IS NULL, or IS NOT NULL if want is false.
type nullTest struct {
	arg    node
	want   bool
	chosen []int32
	flags  flags
}

func (t *nullTest) test(in *vector.Batch, rows, labels []int32) ([]int32, error) {
	arg, err := t.arg.eval(in, rows)
	if err != nil {
		return nil, err
	}
	return vector.SelectNulls(arg, t.want, labels, vector.Sized(&t.chosen, len(rows))), nil
}

func (t *nullTest) choose(in *vector.Batch, rows []int32) ([]int32, error) {
	return t.test(in, rows, rows)
}

func (t *nullTest) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	held, err := t.test(in, rows, vector.AllRows(len(rows)))
	return t.flags.of(len(rows), held), err
}

// in compiles a list of constants to a table, and any other to the OR that it stands for.
func (c *compiler) in(e *plan.In) node {
	const fewestHashed = 3
	varies := func(item plan.Expr) bool {
		t := c.traitsOf(item)
		return !t.isConstant() || t.readsOuter
	}
	if len(e.List) >= fewestHashed && !slices.ContainsFunc(e.List, varies) {
		return &inSet{arg: c.value(e.Arg), items: func() ([]types.Value, error) { return c.Values(e.List) }}
	}
	arg := &plan.Column{DataType: e.Arg.Type()}
	terms := lists.Map(e.List, func(item plan.Expr) plan.Expr {
		return &plan.Compare{Op: types.Equal, Left: arg, Right: item}
	})
	return c.let(&plan.Let{Column: arg, Value: e.Arg, Body: plan.AnyOf(terms...)})
}

// inSet looks values up in a list of constants, which it indexes when a row first reaches it.
type inSet struct {
	arg   node
	items func() ([]types.Value, error)

	index            *hashtable.Index
	isEmpty, hasNull bool
	prober           hashtable.Prober
	key              [1]*vector.Vector
	flags            flags
}

func (s *inSet) build(t *types.Type) error {
	values, err := s.items()
	if err != nil {
		return err
	}
	items := vector.New(t)
	for _, value := range values {
		if !value.Null {
			items.AppendValue(value)
		}
	}
	s.isEmpty, s.hasNull = len(values) == 0, items.Len() < len(values)
	s.index = hashtable.NewIndex([]*vector.Vector{items}, vector.AllRows(items.Len()), vector.Serially)
	return nil
}

func (s *inSet) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	arg, err := s.arg.eval(in, rows)
	if err == nil && s.index == nil {
		err = s.build(arg.Type)
	}
	if err != nil {
		return nil, err
	}
	s.key[0] = arg.Flatten()
	found, _ := s.prober.Find(s.index, s.key[:], vector.AllRows(len(rows)))
	out := s.flags.of(len(rows), found)
	switch {
	case s.hasNull:
		nulls := out.NullMask()
		for i, word := range out.Words {
			nulls[i] = word == 0
		}
	case !s.isEmpty:
		out.AddNulls(arg)
	}
	return out, nil
}
