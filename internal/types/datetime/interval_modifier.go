package datetime

import (
	"fmt"

	"qserver/internal/pgerr"
)

// IntervalModifier is the modifier of an interval type, as PostgreSQL encodes it:
// a mask of fields above a precision. It is negative for a type without one.
type IntervalModifier int32

// The bits of the mask, which are also those that the grammar hands over.
const (
	monthBit  = 1 << 1
	yearBit   = 1 << 2
	dayBit    = 1 << 3
	hourBit   = 1 << 10
	minuteBit = 1 << 11
	secondBit = 1 << 12

	allFields    = 0x7fff
	anyPrecision = 0xffff
)

// intervalFields has the words of each mask that is allowed, and its smallest field.
var intervalFields = map[int32]struct {
	words string
	least Unit
}{
	allFields:                                {"", UnitSecond},
	yearBit:                                  {" year", UnitYear},
	monthBit:                                 {" month", UnitMonth},
	dayBit:                                   {" day", UnitDay},
	hourBit:                                  {" hour", UnitHour},
	minuteBit:                                {" minute", UnitMinute},
	secondBit:                                {" second", UnitSecond},
	yearBit | monthBit:                       {" year to month", UnitMonth},
	dayBit | hourBit:                         {" day to hour", UnitHour},
	dayBit | hourBit | minuteBit:             {" day to minute", UnitMinute},
	dayBit | hourBit | minuteBit | secondBit: {" day to second", UnitSecond},
	hourBit | minuteBit:                      {" hour to minute", UnitMinute},
	hourBit | minuteBit | secondBit:          {" hour to second", UnitSecond},
	minuteBit | secondBit:                    {" minute to second", UnitSecond},
}

// NoIntervalModifier is the modifier of plain interval.
const NoIntervalModifier IntervalModifier = -1

// NewIntervalModifier encodes the grammar's list: a mask of fields, and perhaps a precision.
func NewIntervalModifier(args []int32) (IntervalModifier, error) {
	switch {
	case len(args) == 0 || len(args) > 2 || intervalFields[args[0]].least == 0:
		return 0, pgerr.New(pgerr.InvalidParameterValue, "invalid INTERVAL type modifier")
	case len(args) == 1 && args[0] == allFields:
		return NoIntervalModifier, nil
	case len(args) == 1:
		return IntervalModifier(args[0]<<16 | anyPrecision), nil
	case args[1] < 0:
		return 0, pgerr.New(pgerr.InvalidParameterValue, "INTERVAL(%d) precision must not be negative", args[1])
	}
	return IntervalModifier(args[0]<<16 | min(args[1], MaxPrecision)), nil
}

func (m IntervalModifier) fields() int32 { return int32(m) >> 16 & allFields }

func (m IntervalModifier) precision() int32 { return int32(m) & anyPrecision }

func (m IntervalModifier) leastUnit() Unit {
	if m < 0 {
		return UnitSecond
	}
	return intervalFields[m.fields()].least
}

// String returns what follows the word interval in the type's name.
func (m IntervalModifier) String() string {
	if m.precision() == anyPrecision {
		return intervalFields[m.fields()].words
	}
	return fmt.Sprintf("%s(%d)", intervalFields[m.fields()].words, m.precision())
}

// Apply drops the fields below the modifier's smallest, and rounds to its precision.
func (m IntervalModifier) Apply(iv Interval) (Interval, error) {
	if m < 0 || !iv.IsFinite() {
		return iv, nil
	}
	if least := m.leastUnit(); least != UnitSecond {
		return iv.Truncate(least), nil
	}
	if m.precision() < MaxPrecision {
		half := precisionSteps[m.precision()] / 2
		if iv.Micros > Infinity-half || iv.Micros < NegInfinity+half {
			return Interval{}, ErrIntervalRange
		}
	}
	iv.Micros = Round(iv.Micros, m.precision())
	return iv, nil
}

// Truncate drops the fields of a finite interval that are smaller than a unit of time other than the week.
func (iv Interval) Truncate(unit Unit) Interval {
	switch {
	case unit >= UnitMonth:
		return Interval{Months: iv.Months - iv.Months%int32(unit.Months())}
	case unit == UnitDay:
		iv.Micros = 0
	default:
		iv.Micros -= iv.Micros % unit.Micros()
	}
	return iv
}
