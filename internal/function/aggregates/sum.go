package aggregates

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

func registerSums(r *function.Registry) {
	exact := func(finish func(decimal.Decimal, int64) (decimal.Decimal, error)) constructor {
		return func(*function.Call) function.Accumulator { return &exactSum{finish: finish} }
	}
	sum := exact(nil)
	average := exact(func(total decimal.Decimal, rows int64) (decimal.Decimal, error) {
		return total.Div(decimal.FromInt(rows))
	})
	r.Aggregate("sum", types.Int8, sum, types.Int2)
	r.Aggregate("sum", types.Int8, sum, types.Int4)
	r.Aggregate("sum", types.Numeric, sum, types.Int8)
	r.Aggregate("sum", types.Numeric, sum, types.Numeric)
	r.Aggregate("sum", types.Money, sum, types.Money)
	for _, t := range exactTypes {
		r.Aggregate("avg", types.Numeric, average, t)
	}
	r.Aggregate("sum", types.Float4, newFloatSum[float32](false), types.Float4)
	r.Aggregate("sum", types.Float8, newFloatSum[float64](false), types.Float8)
	for _, t := range floatTypes {
		r.Aggregate("avg", types.Float8, newFloatSum[float64](true), t)
	}
	r.Aggregate("sum", types.Interval, newIntervalSum(false), types.Interval)
	r.Aggregate("avg", types.Interval, newIntervalSum(true), types.Interval)
}

var (
	// An integer vector reads as a numeric one of scale 0, so these types share their accumulators.
	exactTypes = []*types.Type{types.Int2, types.Int4, types.Int8, types.Numeric}
	floatTypes = []*types.Type{types.Float4, types.Float8}
)

// runningSum is a total at the largest scale so far. Each large term leaves it medium,
// so terms of 64 bits need no check: it would take 2^63 of them to overflow.
type runningSum struct {
	total       decimal.Int128
	rows, scale int64
}

// exactSum adds integers or numerics. What its running sums cannot take, which is rare, it keeps aside.
type exactSum struct {
	table[runningSum]
	aside map[int32]decimal.Decimal
	// finish is nil for a sum.
	finish func(total decimal.Decimal, rows int64) (decimal.Decimal, error)
}

func (s *exactSum) Reset() {
	s.table.Reset()
	clear(s.aside)
}

func (s *exactSum) Update(groups []int32, args []*vector.Vector, rows int) error {
	in := args[0]
	switch {
	case rows == 0:
		return nil
	case in.High != nil:
		return s.addMixedScales(groups, in)
	case groups == nil:
		var total decimal.Int128
		for _, n := range in.Words {
			total = total.Add(decimal.Widen(n))
		}
		return s.addSum(0, runningSum{total: total, rows: int64(rows), scale: in.Scale})
	case len(s.states) <= fewGroups && rows >= 8*fewGroups && rows <= vector.BatchRows:
		if added, err := s.addToFewGroups(groups[:rows], in); added {
			return err
		}
	}
	states, scale, words := s.states, in.Scale, in.Words[:rows]
	for row, group := range groups[:rows] {
		state := &states[group]
		if state.rows == 0 {
			state.scale = scale
		}
		if state.scale != scale {
			if err := s.add(group, decimal.New(words[row], scale)); err != nil {
				return err
			}
			continue
		}
		state.total = state.total.Add(decimal.Widen(words[row]))
		state.rows++
	}
	return nil
}

const fewGroups = 32

// addToFewGroups adds a batch of moderate numbers, and reports false for any other.
// With few groups each addition would wait for the last one's store, so rows take
// turns among four sets of totals, each a single word with the count in its low bits.
func (s *exactSum) addToFewGroups(groups []int32, in *vector.Vector) (bool, error) {
	const countBits, valueBits = 10, 43
	var (
		totals     [4][fewGroups]int64
		magnitudes int64
	)
	for row, word := range in.Words[:len(groups)] {
		totals[row%4][uint32(groups[row])%fewGroups] += word<<countBits + 1
		magnitudes |= word ^ word>>63
	}
	if magnitudes >= 1<<valueBits {
		return false, nil
	}
	for group := range s.states {
		var total, rows int64
		for lane := range totals {
			total, rows = total+totals[lane][group]>>countBits, rows+totals[lane][group]&(1<<countBits-1)
		}
		if rows > 0 {
			if err := s.addSum(int32(group),
				runningSum{total: decimal.Widen(total), rows: rows, scale: in.Scale}); err != nil {
				return true, err
			}
		}
	}
	return true, nil
}

// addMixedScales has no branch that depends on which of the usual scales a row has.
func (s *exactSum) addMixedScales(groups []int32, in *vector.Vector) error {
	for row, scale := range in.High {
		group := groupOf(groups, row)
		state := &s.states[group]
		if gained := state.scale - scale; scale >= 0 && uint64(gained) <= decimal.MaxPower {
			if term := decimal.Product(in.Words[row], decimal.Power(gained)); term.IsInt64() {
				state.total = state.total.Add(term)
				state.rows++
				continue
			}
		}
		if err := s.add(group, in.Decimal(row)); err != nil {
			return err
		}
	}
	return nil
}

// add adds one row of any kind.
func (s *exactSum) add(group int32, d decimal.Decimal) error {
	if n, ok := d.Medium(); ok {
		return s.addSum(group, runningSum{total: n, rows: 1, scale: d.DisplayScale()})
	}
	s.states[group].rows++
	return s.setAside(group, d)
}

func (s *exactSum) addSum(group int32, other runningSum) error {
	state := &s.states[group]
	if state.rows == 0 && other.total.IsMedium() {
		*state = other
		return nil
	}
	if other.scale > state.scale {
		*state, other = other, *state
	}
	state.rows += other.rows
	if term, ok := other.total.Shift(state.scale - other.scale); ok && state.total.IsMedium() {
		if total := state.total.Add(term); total.IsMedium() {
			state.total = total
			return nil
		}
	}
	return s.setAside(group, other.total.Decimal(other.scale))
}

// asideEntryBytes is about what a map entry takes, with a number of ordinary size.
const asideEntryBytes = 80

func (s *exactSum) setAside(group int32, d decimal.Decimal) (err error) {
	if s.aside == nil {
		s.aside = map[int32]decimal.Decimal{}
	}
	// A sum is a new value, so it shares no memory with the input.
	s.aside[group], err = s.aside[group].Add(d)
	s.heldBytes = len(s.aside) * asideEntryBytes
	return err
}

func (s *exactSum) asideOf(group int32) (d decimal.Decimal, found bool) {
	if len(s.aside) > 0 {
		d, found = s.aside[group]
	}
	return d, found
}

func (s *exactSum) Merge(accumulator function.Accumulator, from, to []int32) error {
	other := accumulator.(*exactSum)
	for i, group := range to {
		err := s.addSum(group, other.states[from[i]])
		if aside, found := other.asideOf(from[i]); found && err == nil {
			err = s.setAside(group, aside)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *exactSum) total(group int) (decimal.Decimal, error) {
	total := s.states[group].total.Decimal(s.states[group].scale)
	if aside, found := s.asideOf(int32(group)); found {
		return total.Add(aside)
	}
	return total, nil
}

func (s *exactSum) Result(first int, out *vector.Vector) error {
	scale := int64(-1)
	for row := range out.Len() {
		state := &s.states[first+row]
		rows := state.rows
		if rows == 0 {
			out.SetNull(row)
			continue
		}
		// A plain sum of the scale that those before it have is just a word.
		if s.finish == nil && state.total.IsInt64() && state.scale == scale && out.High == nil && len(s.aside) == 0 {
			out.Words[row] = int64(state.total.Low)
			continue
		}
		result, err := s.total(first + row)
		if err == nil && s.finish != nil {
			result, err = s.finish(result, rows)
		}
		switch {
		case err != nil:
			return err
		case out.Type.Rep == types.RepInt && !result.IsNarrow():
			return out.Type.OutOfRange()
		}
		out.SetDecimal(row, result)
		scale = state.scale
	}
	return nil
}

type floatTotal[F float32 | float64] struct {
	total F
	rows  int64
}

// floatSum adds in the order of the input, so that it rounds as PostgreSQL does.
type floatSum[F float32 | float64] struct {
	table[floatTotal[F]]
	isAverage bool
}

func newFloatSum[F float32 | float64](isAverage bool) constructor {
	return func(*function.Call) function.Accumulator {
		s := &floatSum[F]{isAverage: isAverage}
		if !isAverage {
			// Only -0 leaves every number as it is, -0 included.
			s.empty.total = F(math.Copysign(0, -1))
		}
		return s
	}
}

func isInf(f float64) bool { return math.Abs(f) > math.MaxFloat64 }

// overflowed reports whether finite numbers gave an infinite result.
func overflowed(result, a, b float64) bool { return isInf(result) && !isInf(a) && !isInf(b) }

// addFinite adds some values, unless the total would not be finite. Adding them one by one then finds out why.
func (t *floatTotal[F]) addFinite(values []float64) bool {
	total := t.total
	for _, f := range values {
		total += F(f)
	}
	if !(math.Abs(float64(total)) <= math.MaxFloat64) {
		return false
	}
	*t = floatTotal[F]{total: total, rows: t.rows + int64(len(values))}
	return true
}

// firstRun returns the number of leading rows that are of one group, or 0 if the rows do not seem to come in runs.
func firstRun(groups []int32) int {
	const sample = 8
	end := 0
	for end < len(groups) && groups[end] == groups[0] {
		end++
	}
	if end < sample && (end+sample > len(groups) || groups[end] != groups[end+sample-1]) {
		return 0
	}
	return end
}

func (s *floatSum[F]) Update(groups []int32, args []*vector.Vector, rows int) error {
	states, values := s.states, args[0].Floats()[:rows]
	if groups == nil && states[0].addFinite(values) {
		return nil
	}
	// A sum that stays in a register is several times quicker, so neighbours of one group are added together.
	for end := firstRun(groups); end > 0 && states[groups[0]].addFinite(values[:end]); end = firstRun(groups) {
		groups, values = groups[end:], values[end:]
	}
	for row, f := range values {
		state := &states[groupOf(groups, row)]
		total := state.total + F(f)
		if overflowed(float64(total), float64(state.total), f) {
			return types.ErrFloatOverflow
		}
		state.total = total
		state.rows++
	}
	return nil
}

func (s *floatSum[F]) Merge(other function.Accumulator, from, to []int32) error {
	others := other.(*floatSum[F]).states
	for i, group := range to {
		a, b := s.states[group], others[from[i]]
		s.states[group] = floatTotal[F]{total: a.total + b.total, rows: a.rows + b.rows}
		if overflowed(float64(s.states[group].total), float64(a.total), float64(b.total)) {
			return types.ErrFloatOverflow
		}
	}
	return nil
}

func (s *floatSum[F]) Result(first int, out *vector.Vector) error {
	return s.emit(first, out, func(state *floatTotal[F]) (types.Value, error) {
		switch {
		case state.rows == 0:
			return types.Null(), nil
		case s.isAverage:
			return types.FloatValue(float64(state.total) / float64(state.rows)), nil
		}
		return types.FloatValue(float64(state.total)), nil
	})
}
