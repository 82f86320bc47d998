package types

import (
	"encoding/binary"
	"fmt"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/datetime"
)

// The date and time types. Package datetime says what their words mean.
var (
	Date = builtin(Type{
		OID: 1082, ArrayOID: 1182, Name: "date", SQLName: "date", Rep: RepInt,
		Category: CategoryDateTime, Length: 4, codec: dateCodec{},
	})
	Time = builtin(Type{
		OID: 1083, ArrayOID: 1183, Name: "time", SQLName: "time without time zone",
		Rep: RepInt, Category: CategoryDateTime, Length: 8, codec: timeCodec{},
	})
	TimeTZ = builtin(Type{
		OID: 1266, ArrayOID: 1270, Name: "timetz", SQLName: "time with time zone",
		Rep: RepInt, Category: CategoryDateTime, Length: 12, codec: timeTZCodec{},
	})
	Timestamp = builtin(Type{
		OID: 1114, ArrayOID: 1115, Name: "timestamp", SQLName: "timestamp without time zone",
		Rep: RepInt, Category: CategoryDateTime, Length: 8, codec: timestampCodec{},
	})
	TimestampTZ = builtin(Type{
		OID: 1184, ArrayOID: 1185, Name: "timestamptz", SQLName: "timestamp with time zone",
		Rep: RepInt, Category: CategoryDateTime, Length: 8, Preferred: true, codec: timestampTZCodec{},
	})
	Interval = builtin(Type{
		OID: 1186, ArrayOID: 1187, Name: "interval", SQLName: "interval", Rep: RepInterval,
		Category: CategoryTimespan, Length: 16, Preferred: true, codec: intervalCodec{},
	})
)

// FromInterval returns an interval as a value.
func FromInterval(iv datetime.Interval) Value { return IntervalValue(iv.Months, iv.Days, iv.Micros) }

// AsInterval returns a value of the interval type in the form that has its arithmetic.
func (v Value) AsInterval() datetime.Interval {
	months, days, micros := v.Interval()
	return datetime.Interval{Months: months, Days: days, Micros: micros}
}

type dateCodec struct{ integerCodec }

func (dateCodec) parseText(_ *Type, text string, env *Env) (Value, error) {
	date, err := datetime.ParseDate(text, env.DateSettings())
	return IntValue(date), err
}

func (dateCodec) appendText(_ *Type, dst []byte, v Value, env *Env) []byte {
	return datetime.AppendDate(dst, v.Word, env.DateSettings())
}

func (c dateCodec) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	v, err := c.integerCodec.parseBinary(t, data, env)
	if datetime.IsFiniteDate(v.Word) && !datetime.DateInRange(v.Word) {
		return Value{}, datetime.ErrDateRange
	}
	return v, err
}

// secondsPrecision is the modifier of the times and timestamps: the digits of a second that they keep.
type secondsPrecision struct{}

func (secondsPrecision) encodeMod(t *Type, args []int32) (int32, error) {
	if len(args) != 1 {
		return 0, pgerr.New(pgerr.InvalidParameterValue, "invalid type modifier")
	}
	if args[0] < 0 {
		name, zone, _ := strings.Cut(strings.ToUpper(t.SQLName), " ")
		zone = strings.TrimPrefix(" "+zone, " WITHOUT TIME ZONE")
		return 0, pgerr.New(pgerr.InvalidParameterValue, "%s(%d)%s precision must not be negative", name, args[0], zone)
	}
	return min(args[0], datetime.MaxPrecision), nil
}

func (secondsPrecision) formatMod(t *Type) string {
	name, zone, _ := strings.Cut(t.SQLName, " ")
	return fmt.Sprintf("%s(%d) %s", name, t.Mod, zone)
}

type timeCodec struct {
	integerCodec
	secondsPrecision
}

func (timeCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	clock, err := datetime.ParseTime(text, env.DateSettings())
	return IntValue(datetime.Round(clock, t.Mod)), err
}

func (timeCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return datetime.AppendTime(dst, v.Word)
}

func (timeCodec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	if err := requireSize(data, int(t.Length)); err != nil {
		return Value{}, err
	}
	clock := int64(binary.BigEndian.Uint64(data))
	if clock < 0 || clock > datetime.Day {
		return Value{}, pgerr.New(pgerr.DatetimeFieldOverflow, "time out of range")
	}
	return IntValue(datetime.Round(clock, t.Mod)), nil
}

// timeTZCodec's binary format is a time, and then seconds west of Greenwich.
type timeTZCodec struct{ secondsPrecision }

func (timeTZCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	word, err := datetime.ParseTimeTZ(text, env.DateSettings())
	return IntValue(datetime.RoundTimeTZ(word, t.Mod)), err
}

func (timeTZCodec) appendText(_ *Type, dst []byte, v Value, _ *Env) []byte {
	return datetime.AppendTimeTZ(dst, v.Word)
}

func (timeTZCodec) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	clock, err := timeCodec{}.parseBinary(t, data, env)
	if err != nil {
		return Value{}, err
	}
	offset := -int64(int32(binary.BigEndian.Uint32(data[8:]))) * datetime.Second
	if max(offset, -offset) >= datetime.MaxInputOffset {
		return Value{}, datetime.ErrOffsetRange
	}
	return IntValue(datetime.PackTimeTZ(clock.Word, offset)), nil
}

func (timeTZCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	clock, offset := datetime.UnpackTimeTZ(v.Word)
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(dst, uint64(clock)),
		uint32(-offset/datetime.Second))
}

type timestampCodec struct {
	integerCodec
	secondsPrecision
}

func (timestampCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	timestamp, err := datetime.ParseTimestamp(text, env.DateSettings())
	return IntValue(datetime.Round(timestamp, t.Mod)), err
}

func (timestampCodec) appendText(_ *Type, dst []byte, v Value, env *Env) []byte {
	return datetime.AppendTimestamp(dst, v.Word, env.DateSettings())
}

func (c timestampCodec) parseBinary(t *Type, data []byte, env *Env) (Value, error) {
	v, err := c.integerCodec.parseBinary(t, data, env)
	if datetime.IsFinite(v.Word) && !datetime.InRange(v.Word) {
		return Value{}, datetime.ErrTimestampRange
	}
	return IntValue(datetime.Round(v.Word, t.Mod)), err
}

type timestampTZCodec struct{ timestampCodec }

func (timestampTZCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	instant, err := datetime.ParseTimestampTZ(text, env.DateSettings())
	return IntValue(datetime.Round(instant, t.Mod)), err
}

func (timestampTZCodec) appendText(_ *Type, dst []byte, v Value, env *Env) []byte {
	return datetime.AppendTimestampTZ(dst, v.Word, env.DateSettings())
}

// intervalCodec's binary format is microseconds, days and months.
type intervalCodec struct{}

func (intervalCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	iv, err := datetime.ParseInterval(text, datetime.IntervalModifier(t.Mod), env.IntervalStyle)
	return FromInterval(iv), err
}

func (intervalCodec) appendText(_ *Type, dst []byte, v Value, env *Env) []byte {
	return datetime.AppendInterval(dst, v.AsInterval(), env.IntervalStyle)
}

func (intervalCodec) parseBinary(t *Type, data []byte, _ *Env) (Value, error) {
	if err := requireSize(data, int(t.Length)); err != nil {
		return Value{}, err
	}
	iv, err := datetime.IntervalModifier(t.Mod).Apply(datetime.Interval{
		Micros: int64(binary.BigEndian.Uint64(data)),
		Days:   int32(binary.BigEndian.Uint32(data[8:])),
		Months: int32(binary.BigEndian.Uint32(data[12:])),
	})
	return FromInterval(iv), err
}

func (intervalCodec) appendBinary(_ *Type, dst []byte, v Value, _ *Env) []byte {
	iv := v.AsInterval()
	dst = binary.BigEndian.AppendUint64(dst, uint64(iv.Micros))
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(dst, uint32(iv.Days)), uint32(iv.Months))
}

func (intervalCodec) appendKey(_ *Type, dst []byte, v Value) []byte {
	days, micros := v.AsInterval().Span()
	return appendIntKey(appendIntKey(dst, days), micros)
}

func (intervalCodec) compare(a, b Value) int { return a.AsInterval().Compare(b.AsInterval()) }

func (intervalCodec) encodeMod(_ *Type, args []int32) (int32, error) {
	modifier, err := datetime.NewIntervalModifier(args)
	return int32(modifier), err
}

func (intervalCodec) formatMod(t *Type) string {
	return t.SQLName + datetime.IntervalModifier(t.Mod).String()
}
