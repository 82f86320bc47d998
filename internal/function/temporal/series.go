package temporal

import (
	"cmp"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

func registerSeries(r *function.Registry) {
	add := func(t *types.Type, findZone zoneSource, more ...*types.Type) *function.Function {
		return r.SetReturning("generate_series", t, func(call *function.Call) function.Generator {
			return &series{call: call, findZone: findZone}
		}, append([]*types.Type{t, t, types.Interval}, more...)...)
	}
	add(types.Timestamp, noZone)
	add(types.TimestampTZ, sessionZone).Stable()
	add(types.TimestampTZ, zoneNamedBy(3), types.Text)
}

// series adds its step to each timestamp in turn, so months from January 31 stay on the 28th after February.
type series struct {
	call     *function.Call
	findZone zoneSource

	next, last int64
	step       datetime.Interval
	zone       *datetime.Zone
}

func (s *series) Start(args []types.Value) (err error) {
	s.next, s.last, s.step = args[0].Word, args[1].Word, args[2].AsInterval()
	s.zone, err = s.findZone(s.call, args)
	switch {
	case err != nil:
		return err
	case s.step.Sign() == 0:
		return pgerr.New(pgerr.InvalidParameterValue, "step size cannot equal zero")
	case !s.step.IsFinite():
		return pgerr.New(pgerr.InvalidParameterValue, "step size cannot be infinite")
	}
	return nil
}

func (s *series) Next(out []*vector.Vector, limit int) (count int, err error) {
	first, sign := out[0].Grow(limit), s.step.Sign()
	for words := out[0].Words[first:]; count < limit && err == nil && cmp.Compare(s.next, s.last) != sign; count++ {
		words[count] = s.next
		s.next, err = datetime.AddInterval(s.next, s.step, s.zone)
	}
	out[0].Truncate(first + count)
	return count, err
}
