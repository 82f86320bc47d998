package maths

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

func registerSeries(r *function.Registry) {
	add := func(t *types.Type, impl func(*function.Call) function.Generator) {
		r.SetReturning("generate_series", t, impl, t, t)
		r.SetReturning("generate_series", t, impl, t, t, t)
	}
	integers := func(*function.Call) function.Generator { return &integerSeries{} }
	add(types.Int4, integers)
	add(types.Int8, integers)
	add(types.Numeric, func(*function.Call) function.Generator { return &numericSeries{} })
}

var errZeroStep = pgerr.New(pgerr.InvalidParameterValue, "step size cannot equal zero")

type integerSeries struct {
	next, step int64
	// steps counts those after next, since the number of values may not fit 64 bits.
	steps uint64
	done  bool
}

func (s *integerSeries) Start(args []types.Value) error {
	start, stop, step := args[0].Word, args[1].Word, int64(1)
	if len(args) == 3 {
		step = args[2].Word
	}
	*s = integerSeries{next: start, step: step}
	switch {
	case step > 0:
		s.steps, s.done = uint64(stop-start)/uint64(step), start > stop
	case step < 0:
		s.steps, s.done = uint64(start-stop)/uint64(-step), start < stop
	default:
		return errZeroStep
	}
	return nil
}

func (s *integerSeries) Next(out []*vector.Vector, limit int) (int, error) {
	if s.done {
		return 0, nil
	}
	if s.steps < uint64(limit) {
		limit, s.done = int(s.steps)+1, true
	}
	first := out[0].Grow(limit)
	next, step, words := s.next, s.step, out[0].Words[first:]
	for i := range words {
		words[i] = next
		next += step
	}
	s.next, s.steps = next, s.steps-uint64(limit)
	return limit, nil
}

type numericSeries struct{ next, stop, step decimal.Decimal }

func (s *numericSeries) Start(args []types.Value) error {
	for i, arg := range args {
		role := [...]string{"start value", "stop value", "step size"}[i]
		switch {
		case arg.Decimal().IsNaN():
			return pgerr.New(pgerr.InvalidParameterValue, "%s cannot be NaN", role)
		case arg.Decimal().IsInf():
			return pgerr.New(pgerr.InvalidParameterValue, "%s cannot be infinity", role)
		}
	}
	s.next, s.stop, s.step = args[0].Decimal(), args[1].Decimal(), decimal.One
	if len(args) == 3 {
		s.step = args[2].Decimal()
	}
	if s.step.IsZero() {
		return errZeroStep
	}
	return nil
}

func (s *numericSeries) Next(out []*vector.Vector, limit int) (rows int, err error) {
	for ; err == nil && rows < limit && s.next.Compare(s.stop) != s.step.Sign(); rows++ {
		out[0].AppendValue(types.NumericValue(s.next))
		s.next, err = s.next.Add(s.step)
	}
	return rows, err
}
