package fill

import (
	"math"

	"qserver/internal/function/axis"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
)

// Method gives the value for a NULL from the anchors around it.
type Method struct {
	looksAhead bool
	// value returns NULL where there is nothing to fill with.
	value func(around *gap, time types.Value, t *types.Type) (types.Value, error)
}

// Previous copies the anchor before, if it is within bound, which may be nil.
func Previous(bound *Bound) Method {
	return Method{value: func(around *gap, time types.Value, _ *types.Type) (types.Value, error) {
		return bound.copyOf(&around.before, time.Word), nil
	}}
}

// Next copies the anchor after, if it is within bound, which may be nil.
func Next(bound *Bound) Method {
	return Method{looksAhead: true, value: func(around *gap, time types.Value, _ *types.Type) (types.Value, error) {
		return bound.copyOf(&around.after, time.Word), nil
	}}
}

// Linear gives the value on the line through both anchors, if they are within bound of each other, which may be nil.
func Linear(timeType *types.Type, bound *Bound) Method {
	line := axis.NewLine(timeType)
	return Method{looksAhead: true, value: func(around *gap, time types.Value, t *types.Type) (types.Value, error) {
		if !around.after.found || bound.copyOf(&around.before, around.after.Time.Word).Null {
			return types.Null(), nil
		}
		return line.At(time, &around.before.Point, &around.after.Point, t)
	}}
}

// Bound is a TIME_BOUND.
type Bound struct {
	// months go by the calendar of zone, which may be nil. The rest is a plain distance, in micros.
	months datetime.Interval
	micros int64
	clock  clock
	zone   *datetime.Zone
}

// NewBound returns a bound on distances in a time column of type t, or nil for an infinite limit. The limit is not
// negative.
func NewBound(limit datetime.Interval, t *types.Type, env *types.Env) *Bound {
	if !limit.IsFinite() {
		return nil
	}
	distance := decimal.Product(int64(limit.Days), datetime.Day).Add(decimal.Widen(limit.Micros))
	micros, fits := distance.Decimal(0).Int64()
	if !fits {
		micros = math.MaxInt64
	}
	return &Bound{
		months: datetime.Interval{Months: limit.Months}, micros: micros, clock: clockOf(t), zone: zoneOf(t, env),
	}
}

func zoneOf(t *types.Type, env *types.Env) *datetime.Zone {
	if t.Is(types.TimestampTZ) {
		return env.TimeZone
	}
	return nil
}

func (b *Bound) copyOf(source *anchor, time int64) types.Value {
	if !source.found || (b != nil && !b.reaches(min(source.Time.Word, time), max(source.Time.Word, time))) {
		return types.Null()
	}
	return source.Value
}

func (b *Bound) reaches(earlier, later int64) bool {
	switch {
	case earlier == later:
		return true
	case !b.clock.isFinite(earlier) || !b.clock.isFinite(later):
		return false
	}
	earlier, later = b.clock.micros(earlier), b.clock.micros(later)
	if b.months.Months != 0 {
		var err error
		if earlier, err = datetime.AddInterval(earlier, b.months, b.zone); err != nil {
			// A bound that ends past the last timestamp reaches them all.
			return true
		}
	}
	if later < earlier {
		return later-earlier <= b.micros
	}
	return b.micros >= 0 && uint64(later-earlier) <= uint64(b.micros)
}

// clock is the unit of a time column.
type clock struct{ countsDays bool }

func clockOf(t *types.Type) clock { return clock{countsDays: t.Is(types.Date)} }

func (c clock) isFinite(time int64) bool {
	if c.countsDays {
		return datetime.IsFiniteDate(time)
	}
	return datetime.IsFinite(time)
}

// micros returns a finite time as a timestamp. Dates past the last timestamp count as that.
func (c clock) micros(time int64) int64 {
	if c.countsDays {
		return min(time, datetime.Infinity/datetime.Day) * datetime.Day
	}
	return time
}
