package partition

import (
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// autoUnits has the width of each unit of time that an AUTO range partition can span.
var autoUnits = map[string]datetime.Interval{
	"year": {Months: 12}, "quarter": {Months: 3}, "month": {Months: 1}, "week": {Days: 7}, "day": {Days: 1},
	"hour": {Micros: datetime.Hour}, "minute": {Micros: datetime.Minute}, "second": {Micros: datetime.Second},
}

// IsAutoUnit reports whether AUTO range partitions on a key of type t can span a unit.
func IsAutoUnit(unit string, t *types.Type) bool {
	width, known := autoUnits[unit]
	return known && (t.Is(types.Timestamp) || t.Is(types.TimestampTZ) || (t.Is(types.Date) && width.Micros == 0))
}

// AutoBound returns the bound of the partition that AUTO makes for a key, or nil
// for a key that lies in no unit of time.
func (m *Map) AutoBound(key types.Value) (*catalog.Bound, error) {
	t := m.KeyTypes[0]
	if m.strategy == catalog.ByList {
		return &catalog.Bound{
			Parent: m.Table.ID, Name: "p" + escaped(key, t), Values: types.AppendPacked(nil, key),
		}, nil
	}
	perWord := int64(1)
	if t.Is(types.Date) {
		perWord = datetime.Day
	}
	if key.Null || key.Word > datetime.Infinity/perWord ||
		key.Word < datetime.NegInfinity/perWord || !datetime.InRange(key.Word*perWord) {
		return nil, nil
	}
	// 2001-01-01 begins a week as well as a year. A timestamptz is cut in UTC, whatever the connection's zone.
	binner, err := datetime.NewBinner(autoUnits[m.Table.Partitioning.Unit],
		datetime.DateOf(2001, 1, 1)*datetime.Day, nil)
	if err != nil {
		return nil, err
	}
	from, err := binner.Bin(key.Word * perWord)
	if err != nil {
		return nil, err
	}
	to, err := binner.Next(from)
	limit := func(timestamp int64) []catalog.RangeLimit {
		return []catalog.RangeLimit{{Value: types.AppendPacked(nil, types.IntValue(timestamp/perWord))}}
	}
	name := strings.ReplaceAll(datetime.ToTime(from).UTC().Format("p20060102150405"), "-", "_")
	return &catalog.Bound{Parent: m.Table.ID, Name: name, From: limit(from), To: limit(to)}, err
}

// escaped spells a value in letters, digits and underscores. Equal values are spelled alike, and no others.
func escaped(value types.Value, t *types.Type) string {
	switch {
	case value.Null:
		return "_null"
	case t.Rep == types.RepNumeric:
		value = types.NumericValue(value.Decimal().Trim())
	case t.Rep == types.RepFloat && value.Float() == 0:
		value = types.FloatValue(0)
	case t.Is(types.Bpchar):
		value = types.TextValue(strings.TrimRight(value.Bytes, " "))
	case t.Rep != types.RepFloat && !t.EqualIsIdentical():
		return fmt.Sprintf("_h%x", xxh3.Hash128(t.AppendKey(nil, value)).Bytes())
	}
	var name strings.Builder
	for _, c := range []byte(t.FormatText(value, types.DefaultEnv())) {
		if (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') {
			name.WriteByte(c)
		} else {
			fmt.Fprintf(&name, "_%02x", c)
		}
	}
	return name.String()
}
