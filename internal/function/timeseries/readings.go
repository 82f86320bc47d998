package timeseries

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

var timeTypes = []*types.Type{types.Timestamp, types.TimestampTZ}

func registerReadings(r *function.Registry) {
	for _, t := range timeTypes {
		register(r, "time_weighted_avg", types.Float8, timeWeightedAverage, types.Float8, t)
		register(r, "time_weighted_avg", types.Float8, timeWeightedAverage, types.Float8, t, types.Text)
		register(r, "counter_increase", types.Float8, overReadings((*trace).increase), types.Float8, t)
		register(r, "counter_rate", types.Float8, overReadings((*trace).rate), types.Float8, t)
	}
}

type reading struct {
	time  int64
	value float64
}

// compareReadings orders by time, and then by value with NaN last, so that ties have one order too.
func compareReadings(a, b reading) int {
	if a.time != b.time {
		return cmp.Compare(a.time, b.time)
	}
	return cmp.Compare(-b.value, -a.value)
}

// readings are those of one group. All are kept, since a row that comes later may fall between any two.
type readings struct {
	all []reading
	// sorted is how many of the first are known to be in order.
	sorted int
}

func (r *readings) add(more ...reading) error {
	r.all = append(r.all, more...)
	return nil
}

func (r *readings) size() int { return 16 * cap(r.all) }

// sort reports whether the readings that were in order have kept their places.
func (r *readings) sort() (kept bool) {
	if kept = slices.IsSortedFunc(r.all[max(r.sorted-1, 0):], compareReadings); !kept {
		slices.SortFunc(r.all, compareReadings)
	}
	r.sorted = len(r.all)
	return kept
}

// checkTimes refuses sorted readings between which there is no distance to measure.
func (r *readings) checkTimes(name string) error {
	if datetime.IsFinite(r.all[0].time) && datetime.IsFinite(r.all[len(r.all)-1].time) {
		return nil
	}
	return pgerr.New(pgerr.DatetimeFieldOverflow, "%s cannot take an infinite time", name).
		WithHint("Leave such rows out with FILTER (WHERE isfinite(ts)).")
}

func secondsBetween(from, to reading) float64 {
	return float64(uint64(to.time-from.time)) / float64(datetime.Second)
}

// weighting says what a value is between two readings.
type weighting uint8

const (
	linear weighting = iota + 1
	lastObservation
)

// trace is readings with sums over the steps between them. The sums are brought up to date only for a result, and go
// on from where they were if they can, so that a running window does not add up each row's whole frame again.
type trace struct {
	readings
	weighting weighting
	sums
}

type sums struct {
	summed              int
	values, area, rises float64
}

func (t *trace) sum() {
	if !t.sort() {
		t.sums = sums{}
	}
	for ; t.summed < len(t.all); t.summed++ {
		from, to := t.all[max(t.summed-1, 0)], t.all[t.summed]
		t.values += to.value
		switch {
		case to.value < from.value:
			t.rises += to.value
		case to.value != from.value:
			t.rises += to.value - from.value
		}
		height := from.value
		if t.weighting == linear {
			height = from.value/2 + to.value/2
		}
		if to.time != from.time {
			t.area += height * secondsBetween(from, to)
		}
	}
}

func (t *trace) span() float64 { return secondsBetween(t.all[0], t.all[len(t.all)-1]) }

func (t *trace) average() (types.Value, error) {
	if t.span() == 0 {
		return types.FloatValue(t.values / float64(len(t.all))), nil
	}
	return types.FloatValue(t.area / t.span()), t.checkTimes("time_weighted_avg")
}

func (t *trace) increase() (types.Value, error) { return types.FloatValue(t.rises), nil }

func (t *trace) rate() (types.Value, error) {
	if t.span() == 0 {
		return types.Null(), nil
	}
	return types.FloatValue(t.rises / t.span()), t.checkTimes("counter_rate")
}

func (t *trace) weighBy(w weighting) error {
	return agree(&t.weighting, w, "time_weighted_avg", "method")
}

// overReadings makes an aggregate of a value and a time from its result for one reading or more.
func overReadings(result func(*trace) (types.Value, error)) func(*function.Call) aggregate[trace] {
	return func(*function.Call) aggregate[trace] {
		return aggregate[trace]{
			add: func(t *trace, args []*vector.Vector, row int) error {
				return t.add(readingAt(args[1], args[0], row))
			},
			merge: func(t, other *trace) error { return cmp.Or(t.weighBy(other.weighting), t.add(other.all...)) },
			result: func(t *trace) (types.Value, error) {
				if len(t.all) == 0 {
					return types.Null(), nil
				}
				t.sum()
				return result(t)
			},
			size: (*trace).size,
		}
	}
}

func readingAt(times, values *vector.Vector, row int) reading {
	value := floatAt(values, row)
	if value == 0 {
		// The two zeros would sort as a tie.
		value = math.Abs(value)
	}
	return reading{time: times.Words[row], value: value}
}

func timeWeightedAverage(call *function.Call) aggregate[trace] {
	a := overReadings((*trace).average)(call)
	addReading := a.add
	a.add = func(t *trace, args []*vector.Vector, row int) error {
		w := linear
		switch {
		case len(args) == 2, strings.EqualFold(args[2].Text(row), "linear"):
		case strings.EqualFold(args[2].Text(row), "locf"):
			w = lastObservation
		default:
			return invalid(`time_weighted_avg has no method "%s"`, args[2].Text(row)).
				WithHint("Write time_weighted_avg(value, time, 'linear') or time_weighted_avg(value, time, 'locf').")
		}
		if err := t.weighBy(w); err != nil {
			return err
		}
		return addReading(t, args, row)
	}
	return a
}
