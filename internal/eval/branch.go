package eval

import (
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// merger joins the values that several branches gave for different rows of a batch.
type merger struct{ merged, out *vector.Vector }

func (c *compiler) newMerger(t *types.Type) merger {
	return merger{merged: c.newOutput(t), out: vector.New(t)}
}

// add computes a branch for its rows.
func (m merger) add(branch node, in *vector.Batch, rows []int32) error {
	if len(rows) == 0 {
		return nil
	}
	values, err := branch.eval(in, rows)
	if err == nil {
		m.merged.Scatter(rows, values)
	}
	return err
}

// result returns the values of the given rows, each of which some branch has had.
func (m merger) result(rows []int32) *vector.Vector {
	if len(rows) == m.merged.Len() {
		return m.merged
	}
	m.out.Pick(m.merged, rows)
	return m.out
}

// only gives a branch that has all the rows the type of the whole.
func (m merger) only(values *vector.Vector, err error) (*vector.Vector, error) {
	if err != nil {
		return nil, err
	}
	m.out.Slice(values, 0, values.Len())
	return m.out, nil
}

// choice is CASE.
type choice struct {
	conditions []selector
	results    []node
	otherwise  node
	open       []int32
	merger
}

func (c *compiler) choice(e *plan.Case) node {
	compiled := &choice{otherwise: c.value(e.Else), merger: c.newMerger(e.DataType)}
	for _, branch := range e.Branches {
		compiled.conditions = append(compiled.conditions, c.condition(branch.When, true))
		compiled.results = append(compiled.results, c.value(branch.Then))
	}
	return compiled
}

func (c *choice) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	c.merged.Reset(in.Rows)
	open := rows
	for i := 0; i < len(c.conditions) && len(open) > 0; i++ {
		chosen, err := c.conditions[i].choose(in, open)
		if err != nil {
			return nil, err
		}
		if len(chosen) == len(rows) {
			return c.only(c.results[i].eval(in, rows))
		}
		if err := c.add(c.results[i], in, chosen); err != nil {
			return nil, err
		}
		open = vector.Subtract(open, chosen, vector.Sized(&c.open, len(open)))
	}
	if len(open) == len(rows) {
		return c.only(c.otherwise.eval(in, rows))
	}
	if err := c.add(c.otherwise, in, open); err != nil {
		return nil, err
	}
	return c.result(rows), nil
}

// coalesce is COALESCE.
type coalesce struct {
	args []node
	// open has two lists, since an argument's values may be a view through the last one.
	open [2][]int32
	merger
}

func (c *coalesce) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	c.merged.Reset(in.Rows)
	open := rows
	for i := 0; i < len(c.args) && len(open) > 0; i++ {
		values, err := c.args[i].eval(in, open)
		if err != nil {
			return nil, err
		}
		nulls := vector.SelectNulls(values, true, open, vector.Sized(&c.open[i%2], len(open)))
		if len(nulls) == 0 && len(open) == len(rows) {
			return c.only(values, nil)
		}
		c.merged.Scatter(open, values)
		open = nulls
	}
	return c.result(rows), nil
}
