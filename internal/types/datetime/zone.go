package datetime

import (
	"math"
	"slices"
	"time"
)

// Zone is a time zone: a table of the periods in which it keeps one offset.
// It never changes, so goroutines share it.
//
// The table runs through one whole 400-year cycle of the zone's last rule for
// daylight saving, and instants past it are moved back into that cycle.
type Zone struct {
	name string
	// periods[i] starts at starts[i], and the first has no beginning.
	starts  []int64
	periods []Period
	// timeless marks a POSIX rule, which also holds before the tabulated cycle.
	timeless bool
}

// Period is what a zone's clocks show for a while.
type Period struct {
	// Offset is in microseconds east of Greenwich.
	Offset       int64
	Abbreviation string
	IsDaylight   bool
}

// The tabulated cycle runs from 2400, long after the last transition that any zone lists.
const (
	cycleLength = daysPerCycle * Day
	cycleStart  = cycleLength
	cycleEnd    = cycleStart + cycleLength
)

// UTC is the zone of that name.
var UTC = fixedZone("UTC", Period{Abbreviation: "UTC"})

func fixedZone(name string, period Period) *Zone {
	return &Zone{name: name, starts: []int64{math.MinInt64}, periods: []Period{period}}
}

// FixedZone returns a nameless zone with one offset, in microseconds east of Greenwich.
func FixedZone(offset int64) *Zone { return fixedZone("", Period{Offset: offset}) }

// tabulate lists the periods of a location from an instant to the end of the cycle.
func tabulate(name string, location *time.Location, from int64) *Zone {
	zone := &Zone{name: name}
	for at := ToTime(from).In(location); FromTime(at) < cycleEnd; {
		abbreviation, offset := at.Zone()
		period := Period{Offset: int64(offset) * Second, Abbreviation: abbreviation, IsDaylight: at.IsDST()}
		if len(zone.periods) == 0 || period != zone.periods[len(zone.periods)-1] {
			zone.starts, zone.periods = append(zone.starts, FromTime(at)), append(zone.periods, period)
		}
		_, end := at.ZoneBounds()
		if end.IsZero() {
			break
		}
		if !end.After(at) {
			// ZoneBounds ends each year after 365 days, so it stalls on the last day of a leap year.
			end = at.Add(time.Hour)
		}
		at = end
	}
	zone.starts[0] = math.MinInt64
	return zone
}

// Name returns the zone's name, as SHOW TimeZone prints it.
func (z *Zone) Name() string { return z.name }

// IsFixed reports whether the zone has only ever had one offset.
func (z *Zone) IsFixed() bool {
	return !slices.ContainsFunc(z.periods, func(p Period) bool { return p.Offset != z.periods[0].Offset })
}

// find returns the period that holds an instant, and how far it surely reaches before and after it.
func (z *Zone) find(instant int64) (index int, before, after int64) {
	low, high := int64(math.MinInt64/2), cycleEnd
	if instant >= cycleEnd || z.timeless {
		instant, low = cycleStart+FloorMod(instant, cycleLength), cycleStart
	}
	index, exact := slices.BinarySearch(z.starts, instant)
	if !exact {
		index--
	}
	if index+1 < len(z.starts) {
		high = z.starts[index+1]
	}
	return index, instant - max(low, z.starts[index]), high - instant
}

// At returns the period that holds a finite instant.
func (z *Zone) At(instant int64) Period {
	if len(z.periods) == 1 {
		return z.periods[0]
	}
	index, _, _ := z.find(instant)
	return z.periods[index]
}

// Local returns what the zone's clocks show at a finite instant. A nil zone leaves it as it is.
func (z *Zone) Local(instant int64) int64 {
	if z == nil {
		return instant
	}
	return instant + z.At(instant).Offset
}

// OffsetOfLocal returns the offset that turns a reading of the zone's clocks into an instant.
// A reading that they skip has the offset from before the change, and one that they repeat the offset from after.
func (z *Zone) OffsetOfLocal(local int64) int64 {
	if len(z.periods) == 1 {
		return z.periods[0].Offset
	}
	index, _, reach := z.find(local - Day)
	before := z.periods[index].Offset
	if reach > 9*Day {
		return before
	}
	change := local - Day + reach
	if after := z.At(change).Offset; local-after >= change {
		return after
	}
	return before
}

// InstantsOf returns the first and the last instant at which the zone's clocks show a finite reading. They differ
// only where the clocks repeat it. Where they skip it, both are the instant at which they do.
func (z *Zone) InstantsOf(local int64) (first, last int64) {
	last = local - z.OffsetOfLocal(local)
	if len(z.periods) == 1 {
		return last, last
	}
	index, sinceChange, _ := z.find(last)
	if last+z.periods[index].Offset != local {
		return last - sinceChange, last - sinceChange
	}
	if earlier := local - z.At(last-Day).Offset; earlier < last && z.Local(earlier) == local {
		return earlier, last
	}
	return last, last
}

// Cursor converts instants that tend to be near each other. It remembers the
// period of the last, so that most cost two comparisons. It serves one goroutine.
type Cursor struct {
	zone             *Zone
	from, to, offset int64
}

// Cursor returns a cursor over the zone.
func (z *Zone) Cursor() *Cursor { return &Cursor{zone: z} }

// Offset returns the zone's offset at a finite instant.
func (c *Cursor) Offset(instant int64) int64 {
	if instant < c.from || instant >= c.to {
		c.seek(instant)
	}
	return c.offset
}

func (c *Cursor) seek(instant int64) {
	index, before, after := c.zone.find(instant)
	c.from, c.to, c.offset = instant-before, instant+min(after, Infinity-max(instant, 0)), c.zone.periods[index].Offset
}

// Local returns the timestamp that the zone's clocks show at any timestamptz.
func (c *Cursor) Local(instant int64) (int64, error) {
	if !IsFinite(instant) {
		return instant, nil
	}
	return inRange(instant + c.Offset(instant))
}

// Instant returns the timestamptz at which the zone's clocks show any timestamp.
func (c *Cursor) Instant(local int64) (int64, error) {
	if !IsFinite(local) {
		return local, nil
	}
	return inRange(local - c.OffsetOfLocal(local))
}

// OffsetOfLocal is Zone.OffsetOfLocal.
func (c *Cursor) OffsetOfLocal(local int64) int64 {
	if offset := c.Offset(local); local-Day >= c.from && local-offset < c.to-Day {
		return offset
	}
	return c.zone.OffsetOfLocal(local)
}
