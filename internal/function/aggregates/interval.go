package aggregates

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

type intervalTotal struct {
	total datetime.Interval
	rows  int64
}

func (t *intervalTotal) add(other intervalTotal) (err error) {
	t.rows += other.rows
	t.total, err = t.total.Add(other.total)
	return err
}

// intervalSum is the state of sum and avg over intervals.
type intervalSum struct {
	table[intervalTotal]
	isAverage bool
}

func newIntervalSum(isAverage bool) constructor {
	return func(*function.Call) function.Accumulator { return &intervalSum{isAverage: isAverage} }
}

func (s *intervalSum) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row, word := range args[0].Words[:rows] {
		interval := types.Value{Word: word, High: args[0].High[row]}.AsInterval()
		if err := s.states[groupOf(groups, row)].add(intervalTotal{interval, 1}); err != nil {
			return err
		}
	}
	return nil
}

func (s *intervalSum) Merge(other function.Accumulator, from, to []int32) error {
	others := other.(*intervalSum).states
	for i, group := range to {
		if err := s.states[group].add(others[from[i]]); err != nil {
			return err
		}
	}
	return nil
}

func (s *intervalSum) Result(first int, out *vector.Vector) error {
	return s.emit(first, out, func(state *intervalTotal) (types.Value, error) {
		switch {
		case state.rows == 0:
			return types.Null(), nil
		case s.isAverage:
			average, err := state.total.Divide(float64(state.rows))
			return types.FromInterval(average), err
		}
		return types.FromInterval(state.total), nil
	})
}
