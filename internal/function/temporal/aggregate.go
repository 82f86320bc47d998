package temporal

import (
	"unsafe"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

func registerAggregates(r *function.Registry) {
	r.Aggregate("sum", types.Interval, func(*function.Call) function.Accumulator {
		return &intervalSums{}
	}, types.Interval)
	r.Aggregate("avg", types.Interval, func(*function.Call) function.Accumulator {
		return &intervalSums{isMean: true}
	}, types.Interval)
}

// intervalSums is the state of sum and avg over intervals.
type intervalSums struct {
	groups []intervalSum
	isMean bool
}

type intervalSum struct {
	total datetime.Interval
	count int64
}

func (s *intervalSum) add(other intervalSum) (err error) {
	s.count += other.count
	s.total, err = s.total.Add(other.total)
	return err
}

func (a *intervalSums) Grow(groups int) {
	a.groups = append(a.groups, make([]intervalSum, max(groups-len(a.groups), 0))...)
}

func (a *intervalSums) Update(groups []int32, args []*vector.Vector, rows int) error {
	for row := range rows {
		var group int32
		if groups != nil {
			group = groups[row]
		}
		if err := a.groups[group].add(intervalSum{intervalAt(args[0], row), 1}); err != nil {
			return err
		}
	}
	return nil
}

func (a *intervalSums) Merge(other function.Accumulator, from, to []int32) error {
	source := other.(*intervalSums)
	for i, group := range from {
		if err := a.groups[to[i]].add(source.groups[group]); err != nil {
			return err
		}
	}
	return nil
}

func (a *intervalSums) Result(first int, out *vector.Vector) (err error) {
	for row, sum := range a.groups[first : first+out.Len()] {
		if sum.count == 0 {
			out.SetNull(row)
			continue
		}
		if a.isMean {
			if sum.total, err = sum.total.Divide(float64(sum.count)); err != nil {
				return err
			}
		}
		out.Set(row, types.FromInterval(sum.total))
	}
	return nil
}

func (a *intervalSums) Reset() { a.groups = a.groups[:0] }

func (a *intervalSums) Size() int { return cap(a.groups) * int(unsafe.Sizeof(intervalSum{})) }
