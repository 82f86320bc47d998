package temporal

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// registerZones adds timezone(), which AT TIME ZONE and AT LOCAL call.
func registerZones(r *function.Registry) {
	for _, each := range []struct{ from, to *types.Type }{
		{types.Timestamp, types.TimestampTZ}, {types.TimestampTZ, types.Timestamp}, {types.TimeTZ, types.TimeTZ},
	} {
		r.Func("timezone", each.to, atZone(0, sessionZone), each.from).Stable()
		r.Func("timezone", each.to, atZone(1, zoneOfInterval), types.Interval, each.from)
		if named := r.Func("timezone", each.to, atZone(1, zoneOfName),
			types.Text, each.from); each.from.Is(types.TimeTZ) {
			named.Stable()
		}
	}
}

func atZone(subject int, findZone zoneSource) function.Implementation {
	return looping(subject, func(call *function.Call, args []types.Value) (loop, error) {
		zone, err := findZone(call, args)
		switch {
		case call.Result.Is(types.TimeTZ):
			return eachWord(func(word int64) (int64, error) {
				clock, oldOffset := datetime.UnpackTimeTZ(word)
				offset := zone.At(call.Env.TransactionStart).Offset
				return datetime.PackTimeTZ(datetime.FloorMod(clock-oldOffset+offset, datetime.Day), offset), nil
			}), err
		case err != nil:
			return failIfFinite(err), nil
		case call.Result.Is(types.Timestamp):
			return locals(zone), nil
		}
		return instants(zone), nil
	})
}

func zoneOfName(_ *function.Call, args []types.Value) (*datetime.Zone, error) {
	return datetime.ResolveOffsets(args[0].Bytes)
}

// zoneOfInterval finds the zone that is the first argument east of Greenwich.
func zoneOfInterval(call *function.Call, args []types.Value) (*datetime.Zone, error) {
	fault := func(problem string) error {
		return pgerr.New(pgerr.InvalidParameterValue, `interval time zone "%s" %s`,
			types.Interval.FormatText(args[0], call.Env), problem)
	}
	switch offset := args[0].AsInterval(); {
	case !offset.IsFinite():
		return nil, fault("must be finite")
	case offset.Months != 0 || offset.Days != 0:
		return nil, fault("must not include months or days")
	case offset.Micros <= -datetime.MaxZoneOffset || offset.Micros >= datetime.MaxZoneOffset:
		return nil, datetime.ErrOffsetRange
	default:
		return datetime.FixedZone(offset.Micros / datetime.Second * datetime.Second), nil
	}
}
