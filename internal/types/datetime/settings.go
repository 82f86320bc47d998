package datetime

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
)

// Settings are what reading and writing dates and times depends on.
type Settings struct {
	Zone  *Zone
	Style DateStyle
	Order DateOrder
	// Now is the timestamptz that 'now' reads as.
	Now int64
}

// DateStyle is the output half of the DateStyle setting.
type DateStyle uint8

// The output styles of dates.
const (
	DateStyleISO DateStyle = iota
	DateStylePostgres
	DateStyleSQL
	DateStyleGerman
)

func (style DateStyle) String() string { return [...]string{"ISO", "Postgres", "SQL", "German"}[style] }

// DateOrder is the half of the DateStyle setting that orders ambiguous fields.
type DateOrder uint8

// The orders of day, month and year.
const (
	DateOrderMDY DateOrder = iota
	DateOrderDMY
	DateOrderYMD
)

func (order DateOrder) String() string { return [...]string{"MDY", "DMY", "YMD"}[order] }

// IntervalStyle is the setting of that name.
type IntervalStyle uint8

// The output styles of intervals.
const (
	IntervalStylePostgres IntervalStyle = iota
	IntervalStylePostgresVerbose
	IntervalStyleSQLStandard
	IntervalStyleISO8601
)

var intervalStyleNames = []string{"postgres", "postgres_verbose", "sql_standard", "iso_8601"}

func (style IntervalStyle) String() string { return intervalStyleNames[style] }

func invalidSetting(name, value string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, name, value)
}

// ParseIntervalStyle reads a value of the IntervalStyle setting.
func ParseIntervalStyle(value string) (IntervalStyle, error) {
	index := slices.Index(intervalStyleNames, strings.ToLower(value))
	if index < 0 {
		return 0, invalidSetting("intervalstyle", value).
			WithHint("Available values: %s.", strings.Join(intervalStyleNames, ", "))
	}
	return IntervalStyle(index), nil
}

// FormatDateStyle returns the DateStyle setting as SHOW prints it.
func FormatDateStyle(style DateStyle, order DateOrder) string {
	return style.String() + ", " + order.String()
}

// ParseDateStyle reads a value of the DateStyle setting. A half that it leaves out stays as given.
func ParseDateStyle(value string, style DateStyle, order DateOrder) (DateStyle, DateOrder, error) {
	if strings.TrimSpace(value) == "" {
		return style, order, nil
	}
	var styles []DateStyle
	var orders []DateOrder
	for word := range strings.SplitSeq(strings.ToLower(value), ",") {
		word = strings.Trim(strings.TrimSpace(word), `"`)
		switch {
		case word == "" || strings.ContainsAny(word, " \t\n"):
			return 0, 0, invalidSetting("DateStyle", value).WithDetail("List syntax is invalid.")
		case word == "iso":
			styles = append(styles, DateStyleISO)
		case word == "sql":
			styles = append(styles, DateStyleSQL)
		case strings.HasPrefix(word, "postgres"):
			styles = append(styles, DateStylePostgres)
		case word == "german":
			styles, order = append(styles, DateStyleGerman), DateOrderDMY
		case word == "ymd":
			orders = append(orders, DateOrderYMD)
		case word == "dmy", strings.HasPrefix(word, "euro"):
			orders = append(orders, DateOrderDMY)
		case word == "mdy", word == "us", strings.HasPrefix(word, "noneuro"):
			orders = append(orders, DateOrderMDY)
		case word == "default":
			style, order = DateStyleISO, DateOrderMDY
		default:
			return 0, 0, invalidSetting("DateStyle", value).WithDetail(`Unrecognized key word: "%s".`, word)
		}
	}
	styles, orders = slices.Compact(styles), slices.Compact(orders)
	if len(styles) > 1 || len(orders) > 1 {
		return 0, 0, invalidSetting("DateStyle", value).WithDetail(`Conflicting "datestyle" specifications.`)
	}
	return append(styles, style)[0], append(orders, order)[0], nil
}

// LoadZone reads a value of the TimeZone setting: a name, a POSIX rule, hours
// east of Greenwich, or INTERVAL and a quoted offset.
func LoadZone(value string) (*Zone, error) {
	if quoted, ok := strings.CutPrefix(strings.ToLower(value), "interval"); ok {
		return intervalSetting(value, strings.TrimSpace(quoted))
	}
	if hours, err := strconv.ParseFloat(strings.TrimLeft(value, " "), 64); err == nil {
		return offsetSetting(value, hours*3600)
	}
	zone := FindZone(value)
	switch {
	case zone == nil:
		return nil, invalidSetting("TimeZone", value)
	case zone.At(0).Offset%Minute != 0:
		return nil, pgerr.New(pgerr.InvalidParameterValue, `time zone "%s" appears to use leap seconds`, value).
			WithDetail("PostgreSQL does not support leap seconds.")
	}
	return zone, nil
}

func intervalSetting(value, quoted string) (*Zone, error) {
	if len(quoted) < 2 || quoted[0] != '\'' || quoted[len(quoted)-1] != '\'' {
		return nil, invalidSetting("TimeZone", value)
	}
	offset, err := ParseInterval(quoted[1:len(quoted)-1], NoIntervalModifier, IntervalStylePostgres)
	switch {
	case err != nil:
		return nil, err
	case offset.Months != 0:
		return nil, invalidSetting("TimeZone", value).WithDetail("Cannot specify months in time zone interval.")
	case offset.Days != 0:
		return nil, invalidSetting("TimeZone", value).WithDetail("Cannot specify days in time zone interval.")
	}
	return offsetSetting(value, float64(offset.Micros/Second))
}

// offsetSetting returns the zone that is some seconds east of Greenwich, named as a POSIX rule.
func offsetSetting(value string, seconds float64) (*Zone, error) {
	if math.IsNaN(seconds) || math.Abs(seconds) >= float64(MaxZoneOffset/Second) {
		return nil, invalidSetting("TimeZone", value).WithDetail("UTC timezone offset is out of range.")
	}
	offset := int64(seconds) * Second
	east, westSign := string(appendOffset(nil, offset)), "-"
	if offset < 0 {
		westSign = "+"
	}
	return fixedZone("<"+east+">"+westSign+east[1:], Period{Offset: offset, Abbreviation: east}), nil
}
