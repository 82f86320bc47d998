package partition

import (
	"math"
	"strconv"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// autoUnits has the width of each named unit of time that an AUTO range partition can span.
var autoUnits = map[string]datetime.Interval{
	"year": {Months: 12}, "quarter": {Months: 3}, "month": {Months: 1}, "week": {Days: 7}, "day": {Days: 1},
	"hour": {Micros: datetime.Hour}, "minute": {Micros: datetime.Minute}, "second": {Micros: datetime.Second},
}

// IsTime reports whether a key of a type is a point in time.
func IsTime(t *types.Type) bool {
	return t.Is(types.Timestamp) || t.Is(types.TimestampTZ) || t.Is(types.Date)
}

// microsPerWord converts the words of a time to those of a timestamp.
func microsPerWord(t *types.Type) int64 {
	if t.Is(types.Date) {
		return datetime.Day
	}
	return 1
}

// IsAutoUnit reports whether AUTO range partitions on a key of type t can span a unit. For a time that is a name, such
// as month, or an interval of whole months or whole seconds. For an integer it is a number.
func IsAutoUnit(unit string, t *types.Type) bool {
	if t.IsInteger() {
		width, err := strconv.ParseInt(unit, 10, 64)
		return err == nil && width > 0
	}
	return IsTime(t) && timeBinner(unit, t) != nil
}

// timeBinner returns nil for no unit. A timestamptz is cut in UTC, whatever the connection's zone.
func timeBinner(unit string, t *types.Type) *datetime.Binner {
	// 2001-01-01 begins a week as well as a year. Intervals count from 1970, as TimescaleDB's chunks do.
	width, isNamed := autoUnits[unit]
	origin := datetime.DateOf(2001, 1, 1)
	if !isNamed {
		value, err := types.Interval.ParseText(unit, types.DefaultEnv())
		if _, notNumber := strconv.ParseFloat(strings.TrimSpace(unit), 64); err != nil || notNumber == nil {
			return nil
		}
		width.Months, width.Days, width.Micros = value.Interval()
		origin = datetime.DateOf(1970, 1, 1)
	}
	if width.Micros%max(microsPerWord(t), datetime.Second) != 0 ||
		(width.Months != 0 && (width.Days != 0 || width.Micros != 0)) {
		return nil
	}
	binner, err := datetime.NewBinner(width, origin*datetime.Day, nil)
	if err != nil {
		return nil
	}
	return binner
}

// unitAround returns the ends of the unit that a key lies in, or false if there is none.
func (m *Map) unitAround(key types.Value) (from, to position, found bool, err error) {
	t, unit := m.KeyTypes[0], m.Table.Partitioning.Unit
	if key.Null {
		return from, to, false, nil
	}
	if t.IsInteger() {
		width, err := strconv.ParseInt(unit, 10, 64)
		from, to = integerUnit(key.Word, width, t)
		return from, to, true, err
	}
	perWord := microsPerWord(t)
	if key.Word > datetime.Infinity/perWord || key.Word < datetime.NegInfinity/perWord ||
		!datetime.InRange(key.Word*perWord) {
		return from, to, false, nil
	}
	binner := timeBinner(unit, t)
	start, err := binner.Bin(key.Word * perWord)
	if err != nil {
		return from, to, false, err
	}
	end, err := binner.Next(start)
	return wordPosition(start / perWord), wordPosition(end / perWord), true, err
}

// integerUnit leaves open an end that the type cannot hold.
func integerUnit(key, width int64, t *types.Type) (from, to position) {
	greatest, offset := int64(math.MaxInt64)>>(64-8*t.Length), key%width
	if offset < 0 {
		offset += width
	}
	from, to = position{infinite: -1}, position{infinite: 1}
	if key >= -greatest-1+offset {
		from = wordPosition(key - offset)
	}
	if key <= greatest-(width-offset) {
		to = wordPosition(key + (width - offset))
	}
	return from, to
}

func wordPosition(word int64) position { return position{values: []types.Value{types.IntValue(word)}} }

// word returns the one value of a position, or the least or greatest word for MINVALUE or MAXVALUE.
func (p position) word() int64 {
	switch {
	case len(p.values) > 0:
		return p.values[0].Word
	case p.infinite < 0:
		return math.MinInt64
	}
	return math.MaxInt64
}

func (p position) limits() []catalog.RangeLimit {
	if len(p.values) == 0 {
		return []catalog.RangeLimit{{Infinite: p.infinite}}
	}
	return []catalog.RangeLimit{{Value: types.AppendPacked(nil, p.values[0])}}
}
