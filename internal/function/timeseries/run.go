package timeseries

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"qserver/internal/pgerr"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

type reading struct {
	time  int64
	value float64
}

const readingBytes, runBytes = int(unsafe.Sizeof(reading{})), int(unsafe.Sizeof(run{}))

func readingAt(times, values *vector.Vector, row int) reading {
	value := floatAt(values, row)
	if value == 0 {
		// The two zeros would sort as a tie.
		value = math.Abs(value)
	}
	return reading{time: times.Words[row], value: value}
}

// compareReadings orders by time, and then by value with NaN last, so that ties have one order too.
func compareReadings(a, b reading) int {
	if a.time != b.time {
		return cmp.Compare(a.time, b.time)
	}
	return cmp.Compare(-b.value, -a.value)
}

func secondsBetween(from, to reading) float64 {
	return float64(uint64(to.time-from.time)) / float64(datetime.Second)
}

// run is one reading or more in order, with sums over the steps between them. It is a sorted slice, or two runs of
// which one ends before the other starts. Its readings never change, so states share it: a window that is ordered
// by time joins the runs of a frame, and reads none of their rows.
type run struct {
	readings       []reading
	earlier, later *run

	count       int
	first, last reading
	sums
	// chargedTo is the last accumulator that counted the run's memory as its own.
	chargedTo *account
}

// account stands for one accumulator.
type account struct{ _ byte }

// sums has the sum of the values, the areas beneath them by each method, and the sum of a counter's rises.
type sums struct{ values, linear, level, rises float64 }

func (s *sums) addStep(from, to reading) {
	switch {
	case to.value < from.value:
		s.rises += to.value
	case to.value != from.value:
		s.rises += to.value - from.value
	}
	if to.time != from.time {
		seconds := secondsBetween(from, to)
		s.linear += (from.value/2 + to.value/2) * seconds
		s.level += from.value * seconds
	}
}

// newRun sorts some readings, and keeps them.
func newRun(readings []reading) *run {
	slices.SortFunc(readings, compareReadings)
	r := &run{readings: readings, count: len(readings), first: readings[0], last: readings[len(readings)-1]}
	r.values = r.first.value
	for i, to := range readings[1:] {
		r.values += to.value
		r.addStep(readings[i], to)
	}
	return r
}

func joinRuns(a, b *run) *run {
	r := &run{earlier: a, later: b, count: a.count + b.count, first: a.first, last: b.last, sums: sums{
		values: a.values + b.values, linear: a.linear + b.linear, level: a.level + b.level, rises: a.rises + b.rises,
	}}
	r.addStep(a.last, b.first)
	return r
}

// readingsOf returns a copy of the readings of some runs, each in turn.
func readingsOf(runs ...*run) []reading {
	count := 0
	for _, r := range runs {
		count += r.count
	}
	all, waiting := make([]reading, count), slices.Clone(runs)
	// A running window makes a tree as deep as it has rows, so this does not recurse.
	for len(waiting) > 0 {
		r := waiting[len(waiting)-1]
		if waiting = waiting[:len(waiting)-1]; r.readings == nil {
			waiting = append(waiting, r.earlier, r.later)
			continue
		}
		count -= r.count
		copy(all[count:], r.readings)
	}
	return all
}

func (r *run) span() float64 { return secondsBetween(r.first, r.last) }

// checkTimes refuses readings between which there is no distance to measure.
func (r *run) checkTimes(name string) error {
	if datetime.IsFinite(r.first.time) && datetime.IsFinite(r.last.time) {
		return nil
	}
	return pgerr.New(pgerr.DatetimeFieldOverflow, "%s cannot take an infinite time", name).
		WithHint("Leave such rows out with FILTER (WHERE isfinite(ts)).")
}

// readings are those of one group. All are kept, since a row that comes later may fall between any two.
type readings struct {
	// loose have come as rows, in any order, and runs from other states.
	loose []reading
	runs  []*run
	home  *account
	// bytes never falls, since a run may outlive its place here.
	bytes int
}

func (r *readings) add(home *account, added reading) {
	before := cap(r.loose)
	r.home, r.loose = home, append(r.loose, added)
	r.bytes += (cap(r.loose) - before) * readingBytes
}

func (r *readings) merge(home *account, other *readings) {
	whole, made := other.whole()
	if whole == nil {
		return
	}
	if other.home == home {
		r.bytes += made
	} else if whole.chargedTo != home {
		r.bytes, whole.chargedTo = r.bytes+runBytes+whole.count*readingBytes, home
	}
	other.runs = append(other.runs[:0], whole)
	r.home, r.runs, r.bytes = home, append(r.runs, whole), r.bytes+int(unsafe.Sizeof(whole))
}

// whole returns all the readings as one run, or nil if there are none, and the bytes that it took to make.
func (r *readings) whole() (whole *run, made int) {
	if len(r.loose) > 0 {
		r.runs, r.loose, made = append(r.runs, newRun(r.loose)), nil, runBytes
	}
	slices.SortFunc(r.runs, func(a, b *run) int { return compareReadings(a.first, b.first) })
	for _, next := range r.runs {
		switch {
		case whole == nil:
			whole = next
		case compareReadings(whole.last, next.first) <= 0:
			whole, made = joinRuns(whole, next), made+runBytes
		default:
			whole = newRun(readingsOf(r.runs...))
			return whole, made + runBytes + whole.count*readingBytes
		}
	}
	return whole, made
}
