package timeseries

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

var timeTypes = []*types.Type{types.Timestamp, types.TimestampTZ}

func registerReadings(r *function.Registry) {
	for _, t := range timeTypes {
		register(r, "time_weighted_avg", types.Float8, overReadings(average), types.Float8, t)
		register(r, "time_weighted_avg", types.Float8, overReadings(average), types.Float8, t, types.Text)
		register(r, "counter_increase", types.Float8, overReadings(increase), types.Float8, t)
		register(r, "counter_rate", types.Float8, overReadings(rate), types.Float8, t)
	}
}

// weighting says what a value is between two readings. Zero, for a call that names none, is linear.
type weighting uint8

const (
	linear weighting = iota + 1
	lastObservation
)

func weightingNamed(name string) (weighting, error) {
	switch {
	case strings.EqualFold(name, "linear"):
		return linear, nil
	case strings.EqualFold(name, "locf"):
		return lastObservation, nil
	}
	return 0, invalid(`time_weighted_avg has no method "%s"`, name).
		WithHint("Write time_weighted_avg(value, time, 'linear') or time_weighted_avg(value, time, 'locf').")
}

func average(r *run, w weighting) (types.Value, error) {
	if r.span() == 0 {
		return types.FloatValue(r.values / float64(r.count)), nil
	}
	area := r.linear
	if w == lastObservation {
		area = r.level
	}
	return types.FloatValue(area / r.span()), r.checkTimes("time_weighted_avg")
}

func increase(r *run, _ weighting) (types.Value, error) { return types.FloatValue(r.rises), nil }

func rate(r *run, _ weighting) (types.Value, error) {
	if r.span() == 0 {
		return types.Null(), nil
	}
	return types.FloatValue(r.rises / r.span()), r.checkTimes("counter_rate")
}

type trace struct {
	readings
	weighting weighting
}

func (t *trace) weighBy(w weighting) error {
	return agree(&t.weighting, w, "time_weighted_avg", "method")
}

// overReadings makes an aggregate of a value, a time and maybe a method from its result for one reading or more.
func overReadings(result func(*run, weighting) (types.Value, error)) func(*function.Call) aggregate[trace] {
	return func(*function.Call) aggregate[trace] {
		home := new(account)
		return aggregate[trace]{
			add: func(t *trace, args []*vector.Vector, row int) error {
				if t.add(home, readingAt(args[1], args[0], row)); len(args) == 2 {
					return nil
				}
				w, err := weightingNamed(args[2].Text(row))
				if err != nil {
					return err
				}
				return t.weighBy(w)
			},
			merge: func(t, other *trace) error {
				t.merge(home, &other.readings)
				return t.weighBy(other.weighting)
			},
			result: func(t *trace) (types.Value, error) {
				if whole, _ := t.whole(); whole != nil {
					return result(whole, t.weighting)
				}
				return types.Null(), nil
			},
			size: func(t *trace) int { return t.bytes },
		}
	}
}
