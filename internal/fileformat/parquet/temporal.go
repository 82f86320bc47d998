package parquet

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

const nanosPerMicro = 1000

// Before these, Spark's two calendars give different dates and timestamps.
var (
	firstGregorianDate  = datetime.DateOf(1582, 10, 15)
	firstZonedTimestamp = datetime.DateOf(1900, 1, 1) * datetime.Day
)

func refusingJulian(julian bool, first int64, interpret interpreter) interpreter {
	if !julian {
		return interpret
	}
	return func(v *vector.Vector, heap []byte) error {
		err := interpret(v, heap)
		if err == nil && slices.ContainsFunc(v.Words, func(word int64) bool { return word < first }) {
			return pgerr.Unsupported("a date before 1582 or a timestamp before 1900 in Spark's legacy calendar")
		}
		return err
	}
}

// dates and timestamps take the greatest number and its negative for the infinities, as DuckDB does.
func dates(v *vector.Vector, _ []byte) error {
	for i, days := range v.Words {
		switch date := days + datetime.UnixEpoch/datetime.Day; {
		case days == math.MaxInt32:
			v.Words[i] = datetime.DateInfinity
		case datetime.DateInRange(date):
			v.Words[i] = date
		case days == -math.MaxInt32:
			v.Words[i] = datetime.DateNegInfinity
		default:
			return datetime.ErrDateRange
		}
	}
	return nil
}

func timestampType(isInstant bool) *types.Type {
	if isInstant {
		return types.TimestampTZ
	}
	return types.Timestamp
}

// micros rounds nanoseconds down, so that no value moves into the next second or day.
func micros(count int64, unit schema.TimeUnitType) (_ int64, fits bool) {
	switch unit {
	case schema.TimeUnitMillis:
		return count * datetime.Millisecond, count == count*datetime.Millisecond/datetime.Millisecond
	case schema.TimeUnitNanos:
		return datetime.FloorDiv(count, nanosPerMicro), true
	}
	return count, true
}

// nanosIn returns the hasNanos of a scalar that counts in a unit.
func nanosIn(unit schema.TimeUnitType) func([]int64, []byte) bool {
	if unit != schema.TimeUnitNanos {
		return nil
	}
	return func(counts []int64, _ []byte) bool { return slices.ContainsFunc(counts, isBetweenMicros) }
}

func isBetweenMicros(nanos int64) bool {
	return nanos%nanosPerMicro != 0 && nanos != math.MaxInt64 && nanos != -math.MaxInt64
}

const int96Bytes = 12

func nanosInInt96(words []int64, heap []byte) bool {
	for i := range words {
		if isBetweenMicros(int64(binary.LittleEndian.Uint64(heap[int96Bytes*i:]))) {
			return true
		}
	}
	return false
}

func timestamps(unit schema.TimeUnitType) interpreter {
	return func(v *vector.Vector, _ []byte) error {
		for i, count := range v.Words {
			since, fits := micros(count, unit)
			switch timestamp := since + datetime.UnixEpoch; {
			case count == math.MaxInt64:
				v.Words[i] = datetime.Infinity
			case count == -math.MaxInt64:
				v.Words[i] = datetime.NegInfinity
			case fits && timestamp < since && datetime.InRange(timestamp):
				v.Words[i] = timestamp
			default:
				return datetime.ErrTimestampRange
			}
		}
		return nil
	}
}

// int96Timestamps reads nanoseconds, and the Julian day from whose midnight they count.
func int96Timestamps(v *vector.Vector, heap []byte) error {
	const maxDays = math.MaxInt64 / datetime.Day
	for i := range v.Words {
		stored := heap[int96Bytes*i:]
		clock := datetime.FloorDiv(int64(binary.LittleEndian.Uint64(stored)), nanosPerMicro)
		day := int64(int32(binary.LittleEndian.Uint32(stored[8:])))
		date := day - datetime.JulianEpoch + datetime.FloorDiv(clock, datetime.Day)
		v.Words[i] = date*datetime.Day + datetime.FloorMod(clock, datetime.Day)
		// Spark counts microseconds from Julian day 0 in 64 bits, which wrap around in the year 287564 and give a
		// negative day. The product above then wraps back.
		wrapped := day >= -maxDays && date <= -maxDays
		if (!wrapped && (date >= maxDays || date <= -maxDays)) || !datetime.InRange(v.Words[i]) {
			return datetime.ErrTimestampRange
		}
	}
	return nil
}

func timeScalar(unit schema.TimeUnitType, inUTC bool) scalar {
	t := types.Time
	if inUTC {
		t = types.TimeTZ
	}
	return scalar{Type: t, hasNanos: nanosIn(unit), interpret: func(v *vector.Vector, _ []byte) error {
		for i, count := range v.Words {
			clock, fits := micros(count, unit)
			if !fits || clock < 0 || clock > datetime.Day {
				return pgerr.New(pgerr.DatetimeFieldOverflow, "time out of range")
			}
			v.Words[i] = clock
			if inUTC {
				v.Words[i] = datetime.PackTimeTZ(clock, 0)
			}
		}
		return nil
	}}
}

// intervals reads months, days and milliseconds, all unsigned.
func intervals(v *vector.Vector, heap []byte) error {
	for i := range v.Words {
		part := func(n int) int64 { return int64(binary.LittleEndian.Uint32(heap[12*i+4*n:])) }
		interval, err := datetime.NewInterval(part(0), part(1), part(2)*datetime.Millisecond)
		if err != nil {
			return err
		}
		v.Set(i, types.FromInterval(interval))
	}
	return nil
}
