package aggregates

import (
	"cmp"
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// dispersion says which of the measures of spread is wanted.
type dispersion struct {
	// lostDegrees is 1 for a sample and 0 for a population.
	lostDegrees int64
	isRoot      bool
}

func registerVariances(r *function.Registry) {
	for name, d := range map[string]dispersion{
		"var_pop": {0, false}, "var_samp": {1, false}, "variance": {1, false},
		"stddev_pop": {0, true}, "stddev_samp": {1, true}, "stddev": {1, true},
	} {
		for _, t := range exactTypes {
			r.Aggregate(name, types.Numeric, func(*function.Call) function.Accumulator {
				return &exactVariance{dispersion: d}
			}, t)
		}
		for _, t := range floatTypes {
			r.Aggregate(name, types.Float8, func(*function.Call) function.Accumulator {
				return &floatVariance{dispersion: d}
			}, t)
		}
	}
}

// exactVariance keeps the exact sums of the values and of their squares.
type exactVariance struct {
	dispersion
	values, squares exactSum
}

func (v *exactVariance) Grow(groups int) {
	v.values.Grow(groups)
	v.squares.Grow(groups)
}

func (v *exactVariance) Reset() {
	v.values.Reset()
	v.squares.Reset()
}

func (v *exactVariance) Size() int { return v.values.Size() + v.squares.Size() }

func (v *exactVariance) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		d := args[0].Decimal(row)
		square, err := d.Mul(d)
		if err := cmp.Or(err, v.squares.add(groupOf(groups, row), square)); err != nil {
			return err
		}
	}
	return v.values.Update(groups, args, rows)
}

func (v *exactVariance) Merge(accumulator function.Accumulator, from, to []int32) error {
	other := accumulator.(*exactVariance)
	return cmp.Or(v.values.Merge(&other.values, from, to), v.squares.Merge(&other.squares, from, to))
}

func (v *exactVariance) Result(first int, out *vector.Vector) error {
	for row := range out.Len() {
		rows := v.values.states[first+row].rows
		if rows <= v.lostDegrees {
			out.SetNull(row)
			continue
		}
		sum, sumErr := v.values.total(first + row)
		squares, squaresErr := v.squares.total(first + row)
		result, err := v.compute(rows, sum, squares)
		if err := cmp.Or(sumErr, squaresErr, err); err != nil {
			return err
		}
		out.SetDecimal(row, result)
	}
	return nil
}

// compute returns (n * squares - sum^2) / (n * degrees of freedom), or its root at the same scale.
func (d dispersion) compute(rows int64, sum, squares decimal.Decimal) (decimal.Decimal, error) {
	scaled, scaledErr := squares.Mul(decimal.FromInt(rows))
	squared, squaredErr := sum.Mul(sum)
	excess, err := scaled.Sub(squared)
	if err := cmp.Or(scaledErr, squaredErr, err); err != nil || excess.Compare(decimal.Zero) <= 0 {
		return decimal.Zero, err
	}
	variance, err := excess.Div(decimal.Product(rows, rows-d.lostDegrees).Decimal(0))
	if err != nil || !d.isRoot || variance.IsNaN() {
		return variance, err
	}
	return variance.SqrtToScale(variance.DisplayScale()), nil
}

// moments holds a sum, and the sum of squared deviations from the mean. They
// are updated by the method of Youngs and Cramer, which does not cancel.
type moments struct{ sum, squares float64 }

// add takes in the nth value, and returns n times its distance from the new mean.
func (m *moments) add(x, n float64) (deviation float64, err error) {
	before := m.sum
	m.sum += x
	deviation = float64(x*n) - m.sum
	if n == 1 {
		// This is NaN unless x is finite.
		m.squares = math.Abs(deviation)
	} else {
		m.squares += deviation * deviation / (n * (n - 1))
	}
	return deviation, m.settle(before, x)
}

// settle fails if finite inputs overflowed, and gives infinite ones no variance.
func (m *moments) settle(a, b float64) error {
	if !isInf(m.sum) && !isInf(m.squares) {
		return nil
	}
	m.squares = math.NaN()
	if isInf(a) || isInf(b) {
		return nil
	}
	return types.ErrFloatOverflow
}

// merge takes in the moments of other rows, and returns the difference of the means. Neither count is 0.
func (m *moments) merge(n float64, other moments, otherN float64) (difference float64, err error) {
	before := m.sum
	difference = m.sum/n - other.sum/otherN
	m.sum += other.sum
	m.squares += other.squares + n*otherN*difference*difference/(n+otherN)
	return difference, m.settle(before, other.sum)
}

type sample struct {
	moments
	n float64
}

type floatVariance struct {
	table[sample]
	dispersion
}

func (v *floatVariance) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row, x := range args[0].Floats()[:rows] {
		state := &v.states[groupOf(groups, row)]
		state.n++
		if _, err := state.add(x, state.n); err != nil {
			return err
		}
	}
	return nil
}

func (v *floatVariance) Merge(accumulator function.Accumulator, from, to []int32) error {
	for i, group := range to {
		state, other := &v.states[group], accumulator.(*floatVariance).states[from[i]]
		if state.n == 0 {
			*state = other
		} else if other.n > 0 {
			if _, err := state.merge(state.n, other.moments, other.n); err != nil {
				return err
			}
			state.n += other.n
		}
	}
	return nil
}

func (v *floatVariance) Result(first int, out *vector.Vector) error {
	return v.emit(first, out, func(state *sample) (types.Value, error) {
		degrees := state.n - float64(v.lostDegrees)
		switch {
		case degrees <= 0:
			return types.Null(), nil
		case v.isRoot:
			return types.FloatValue(math.Sqrt(state.squares / degrees)), nil
		}
		return types.FloatValue(state.squares / degrees), nil
	})
}
