package types

import (
	"math"
	"unsafe"

	"qserver/internal/types/decimal"
)

// Value is one value of any type, in the fields that the type's Rep names.
// The fields that a Rep leaves out are zero. A Value does not know its type.
type Value struct {
	Word, High int64
	Bytes      string
	Null       bool
}

// NumericWide stands in Value.High for a numeric that has its digits and scale in Value.Bytes. A numeric is wide only
// when its coefficient, at its display scale, does not fit an int64. Package decimal has the marks of NaN and infinity.
const NumericWide = decimal.MarkWide

// Null returns the NULL of any type.
func Null() Value { return Value{Null: true} }

// IntValue returns a value of a RepInt type.
func IntValue(n int64) Value { return Value{Word: n} }

// BoolValue returns a boolean, which is held as 0 or 1.
func BoolValue(b bool) Value {
	if b {
		return Value{Word: 1}
	}
	return Value{}
}

// FloatValue returns a value of a RepFloat type.
func FloatValue(f float64) Value { return Value{Word: int64(math.Float64bits(f))} }

// AsText returns a string that shares the memory of some bytes, which must not change while it is in use.
func AsText(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// TextValue returns a value of a RepBytes type.
func TextValue(s string) Value { return Value{Bytes: s} }

// IntervalValue returns an interval.
func IntervalValue(months, days int32, micros int64) Value {
	return Value{Word: micros, High: int64(months)<<32 | int64(uint32(days))}
}

// Bool reports whether a boolean is true. NULL is not.
func (v Value) Bool() bool { return !v.Null && v.Word != 0 }

// Float returns a value of a RepFloat type.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.Word)) }

// Interval returns the parts of an interval.
func (v Value) Interval() (months, days int32, micros int64) {
	return int32(v.High >> 32), int32(v.High), v.Word
}
