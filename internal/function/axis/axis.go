// Package axis has the arithmetic that filling does along a column of times or numbers: steps, the ends of buckets,
// and linear interpolation. Its functions are put into plans, and have no names that a query can call.
package axis

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// IsTimestamp reports whether a type is timestamp or timestamptz.
func IsTimestamp(t *types.Type) bool { return t.Is(types.Timestamp) || t.Is(types.TimestampTZ) }

// IsTime reports whether a type can be the time of a series: a timestamp, timestamptz or date.
func IsTime(t *types.Type) bool { return IsTimestamp(t) || t.Is(types.Date) }

// IsNumber reports whether a type is an integer, a float or numeric.
func IsNumber(t *types.Type) bool {
	return t.IsInteger() || t.Rep == types.RepFloat || t.Rep == types.RepNumeric
}

// Ends returns the least and the greatest word of a time or integer type. Those of a time are its infinities.
func Ends(t *types.Type) (least, greatest int64) {
	greatest = math.MaxInt64 >> (64 - 8*t.Length)
	return -greatest - 1, greatest
}

// IsFinite reports whether a word of a time or integer type is no infinity.
func IsFinite(t *types.Type, word int64) bool {
	least, greatest := Ends(t)
	return (word != least && word != greatest) || t.IsInteger()
}

// Step returns the word that is one step up or down from another. It stays at an infinity or at the type's end.
func Step(t *types.Type, word, step int64) int64 {
	least, greatest := Ends(t)
	if !IsFinite(t, word) || (step > 0 && word == greatest) || (step < 0 && word == least) {
		return word
	}
	return word + step
}

var (
	// After and Before give the nearest other value of a time or integer type.
	After, Before = stepping("AFTER", +1), stepping("BEFORE", -1)
	// Farther gives the time that is four times as far from its first argument as the second is, or the type's end.
	// It may lie outside the type's range, so it serves only to be compared with.
	Farther = &function.Function{Name: "FARTHER", NewKernel: function.PerRow(farther)}
)

func stepping(name string, step int64) *function.Function {
	compute := func(call *function.Call, args []types.Value) (types.Value, error) {
		return types.IntValue(Step(call.Result, args[0].Word, step)), nil
	}
	return &function.Function{Name: name, NewKernel: function.PerRow(compute)}
}

func farther(call *function.Call, args []types.Value) (types.Value, error) {
	const added = 3
	from, to := args[0].Word, args[1].Word
	least, greatest := Ends(call.Result)
	switch {
	case to < from && uint64(from-to) > uint64(to-least)/added:
		return types.IntValue(least), nil
	case to > from && uint64(to-from) > uint64(greatest-to)/added:
		return types.IntValue(greatest), nil
	}
	return types.IntValue(to + added*(to-from)), nil
}

// Reach returns the function that moves a time up or down by at least an interval, whatever the calendar does.
// Where that is very far, it gives an infinity.
func Reach(direction int64) *function.Function {
	compute := func(call *function.Call, args []types.Value) (types.Value, error) {
		const longestMonth, mostDays = 31, 1_000_000
		least, end := Ends(call.Result)
		if direction < 0 {
			end = least
		}
		time, bound, day := args[0].Word, args[1].AsInterval(), datetime.Day
		if call.Result.Is(types.Date) {
			day = 1
		}
		micros := max(bound.Micros, 0)
		days := longestMonth*max(int64(bound.Months), 0) + max(int64(bound.Days), 0) + micros/datetime.Day
		if time/day < -mostDays || time/day > mostDays || days > mostDays {
			return types.IntValue(end), nil
		}
		if bound.Months != 0 {
			// The clocks may change on the way.
			days++
		}
		return types.IntValue(time + direction*(days*day+micros%day)), nil
	}
	return &function.Function{Name: "REACH", NewKernel: function.PerRow(compute)}
}

// BucketEnd returns the function that takes the arguments of one with a Grid, and gives the last time in the bucket.
func BucketEnd(binning *function.Function) *function.Function {
	compute := func(call *function.Call, args []types.Value) (types.Value, error) {
		time := args[1]
		buckets, err := binning.Grid.Buckets(call, args)
		switch {
		case buckets == nil || err != nil:
			return types.Null(), err
		case time.Null || !IsFinite(call.Result, time.Word):
			return time, nil
		}
		next, err := buckets.Next(time.Word)
		if next == datetime.Infinity {
			_, greatest := Ends(call.Result)
			return types.IntValue(greatest), err
		}
		return types.IntValue(next - 1), err
	}
	return &function.Function{
		Name: "BUCKET_END", Volatility: binning.Volatility, SeesNulls: true, NewKernel: function.PerRow(compute),
	}
}
