package temporal

import (
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// registerOverlaps adds the function that OVERLAPS calls. Each period is a start and an end or a length.
func registerOverlaps(r *function.Registry) {
	impl := function.PerRow(overlaps)
	r.Func("overlaps", types.Bool, impl, types.TimeTZ, types.TimeTZ, types.TimeTZ, types.TimeTZ).OnNulls()
	for _, t := range []*types.Type{types.Time, types.Timestamp, types.TimestampTZ} {
		r.Func("overlaps", types.Bool, impl, t, t, t, t).OnNulls()
		for _, ends := range [][2]*types.Type{
			{t, types.Interval}, {types.Interval, t}, {types.Interval, types.Interval},
		} {
			stableIfZoned(r.Func("overlaps", types.Bool, impl, t, ends[0], t, ends[1]).OnNulls(), t)
		}
	}
}

// overlaps holds if the period that starts later does so before the other ends, or if the two start together.
// An end that is NULL may be any time after its start.
func overlaps(call *function.Call, args []types.Value) (types.Value, error) {
	first, err := newPeriod(call, args, 0)
	if err != nil {
		return types.Value{}, err
	}
	second, err := newPeriod(call, args, 2)
	if err != nil || first.start.Null || second.start.Null {
		return types.Null(), err
	}
	if second.start.Word < first.start.Word {
		first, second = second, first
	}
	switch together := first.start == second.start; {
	case !together && !first.end.Null && second.start.Word < first.end.Word:
		return types.BoolValue(true), nil
	case first.end.Null || second.end.Null:
		return types.Null(), nil
	default:
		return types.BoolValue(together), nil
	}
}

// period has its ends in order. Its start is NULL only if both are.
type period struct{ start, end types.Value }

func newPeriod(call *function.Call, args []types.Value, at int) (_ period, err error) {
	start, end := args[at], args[at+1]
	switch {
	case !call.Args[at+1].Is(types.Interval):
	case start.Null || end.Null:
		end = types.Null()
	case call.Args[at].Is(types.Time):
		end, err = wordResult(shiftTime(start.Word, end.AsInterval(), forward))
	default:
		end, err = wordResult(datetime.AddInterval(start.Word, end.AsInterval(), zoneOfType(call, call.Args[at])))
	}
	if start.Null || (!end.Null && end.Word < start.Word) {
		start, end = end, start
	}
	return period{start, end}, err
}
