package eval

import (
	"cmp"
	"slices"
	"time"

	"qserver/internal/plan"
	"qserver/internal/vector"
)

// negation is NOT, as a value.
type negation struct {
	arg node
	out *vector.Vector
}

func (n *negation) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	arg, err := n.arg.eval(in, rows)
	if err != nil {
		return nil, err
	}
	n.out.Reset(len(rows))
	for i, word := range arg.Flatten().Words {
		n.out.Words[i] = word ^ 1
	}
	n.out.AddNulls(arg)
	return n.out, nil
}

// connective is AND or OR, as a value.
type connective struct {
	terms []node
	// decisive is the value of a term that settles the answer: true for OR.
	decisive bool
	out      *vector.Vector
	// positions are the places in out that are not settled, and rows their rows in the batch.
	positions, rows []int32
}

func (c *connective) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	c.out.Reset(len(rows))
	decisive := int64(vector.Bit(c.decisive))
	for i := range c.out.Words {
		c.out.Words[i] = decisive ^ 1
	}
	open, openRows := vector.AllRows(len(rows)), rows
	for _, term := range c.terms {
		value, err := term.eval(in, openRows)
		if err != nil {
			return nil, err
		}
		open = c.absorb(value.Flatten(), open, decisive)
		if len(open) == 0 {
			break
		}
		openRows = vector.Gather(&c.rows, rows, open)
	}
	return c.out, nil
}

// absorb takes in a term's values for the open positions, and returns those that are still open.
func (c *connective) absorb(value *vector.Vector, open []int32, decisive int64) []int32 {
	words, still, n := c.out.Words, vector.Sized(&c.positions, len(open)), 0
	if value.Nulls == nil && c.out.Nulls == nil {
		for i, position := range open {
			words[position], still[n] = value.Words[i], position
			n += vector.Bit(value.Words[i] != decisive)
		}
		return still[:n]
	}
	nulls := c.out.NullMask()
	for i, position := range open {
		switch {
		case value.IsNull(i):
			nulls[position] = true
		case value.Words[i] == decisive:
			words[position], nulls[position] = decisive, false
			continue
		}
		still[n] = position
		n++
	}
	return still[:n]
}

// truthTest chooses the rows at which a boolean has one value.
type truthTest struct {
	arg    node
	want   bool
	chosen []int32
}

func (t *truthTest) choose(in *vector.Batch, rows []int32) ([]int32, error) {
	value, err := t.arg.eval(in, rows)
	if err != nil {
		return nil, err
	}
	return vector.SelectBool(value, t.want, rows, vector.Sized(&t.chosen, len(rows))), nil
}

// junction compiles the choice of the rows at which all of the terms are want, or any is.
func (c *compiler) junction(terms []plan.Expr, want, all bool) selector {
	if !all {
		union := &anyOf{}
		for _, term := range terms {
			union.terms = append(union.terms, c.condition(term, want))
		}
		return union
	}
	intersection := &allOf{terms: make([]measuredTerm, len(terms))}
	for i, term := range terms {
		t := c.traitsOf(term)
		intersection.terms[i] = measuredTerm{selector: c.condition(term, want), movable: !t.mayFail && !t.unrepeatable}
	}
	return intersection
}

// anyOf chooses the rows that pass any term.
type anyOf struct {
	terms        []selector
	open, chosen []int32
}

func (a *anyOf) choose(in *vector.Batch, rows []int32) ([]int32, error) {
	open := rows
	for _, term := range a.terms {
		passed, err := term.choose(in, open)
		if err != nil {
			return nil, err
		}
		if len(passed) == len(open) {
			return rows, nil
		}
		open = vector.Subtract(open, passed, vector.Sized(&a.open, len(open)))
	}
	return vector.Subtract(rows, open, vector.Sized(&a.chosen, len(rows))), nil
}

// allOf chooses the rows that pass every term. Now and then it times the terms,
// and puts first those that drop the most rows for their cost. Only neighbours
// that cannot fail change places, so a term that guards another still does.
type allOf struct {
	terms   []measuredTerm
	batches int
}

type measuredTerm struct {
	selector
	movable bool
	spent   time.Duration
	dropped int
}

const batchesPerMeasurement = 16

func (a *allOf) choose(in *vector.Batch, rows []int32) (_ []int32, err error) {
	a.batches++
	if a.batches%batchesPerMeasurement == 0 {
		return a.measure(in, rows)
	}
	for i := 0; i < len(a.terms) && len(rows) > 0; i++ {
		if rows, err = a.terms[i].choose(in, rows); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (a *allOf) measure(in *vector.Batch, rows []int32) ([]int32, error) {
	for i := 0; i < len(a.terms) && len(rows) > 0; i++ {
		term, start := &a.terms[i], time.Now()
		passed, err := term.choose(in, rows)
		if err != nil {
			return nil, err
		}
		// Older measurements fade, as the data may change along the table.
		term.spent += time.Since(start) - term.spent/4
		term.dropped += len(rows) - len(passed) - term.dropped/4
		rows = passed
	}
	a.reorder()
	return rows, nil
}

func (a *allOf) reorder() {
	costPerDrop := func(t measuredTerm) float64 { return float64(t.spent) / float64(t.dropped+1) }
	for start := 0; start < len(a.terms); start++ {
		end := start
		for end < len(a.terms) && a.terms[end].movable {
			end++
		}
		slices.SortStableFunc(a.terms[start:end], func(x, y measuredTerm) int {
			return cmp.Compare(costPerDrop(x), costPerDrop(y))
		})
		start = end
	}
}
