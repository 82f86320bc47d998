package export

import (
	"encoding/binary"
	"fmt"
	"math/big"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// The most digits of a DECIMAL in an INT32, in an INT64, and in Spark and DuckDB.
const (
	int32Precision = 9
	int64Precision = 18
	maxPrecision   = 38
	wideBytes      = 16
)

// digits is the room that the values of a numeric need.
type digits struct {
	// whole is before the point. After it, shown counts trailing zeros and needed does not.
	whole, shown, needed int64
}

// declaredDigits returns the room that a type's modifier promises, or else the least from which a survey starts.
func declaredDigits(t *types.Type) (_ digits, surveyed bool) {
	if t.Mod == types.NoMod {
		return digits{}, true
	}
	precision, scale := t.NumericLimits()
	room := digits{whole: max(precision-scale, 0), shown: max(scale, 0), needed: max(scale, 0)}
	if room.whole+room.needed > maxPrecision {
		room.whole = 0
		return room, true
	}
	return room, false
}

// admit makes room for a number, or says why a DECIMAL has none.
func (room *digits) admit(number decimal.Decimal) (whyNot string) {
	if !number.IsFinite() {
		return fmt.Sprintf("A DECIMAL cannot hold %s.", number)
	}
	scale := number.DisplayScale()
	room.shown = max(room.shown, scale)
	if scale > room.needed {
		room.needed = max(room.needed, number.Trim().DisplayScale())
	}
	if !number.IsZero() {
		room.whole = max(room.whole, number.Exponent())
	}
	return room.excess()
}

func (room *digits) excess() (whyNot string) {
	if room.whole+room.needed > maxPrecision {
		return fmt.Sprintf("Its numbers need a DECIMAL of more than %d digits.", maxPrecision)
	}
	return ""
}

// limits rounds a surveyed precision up, so that exports of like rows have like schemas.
func (room *digits) limits(surveyed bool) (precision, scale int64) {
	scale = min(room.shown, maxPrecision-room.whole)
	precision = room.whole + scale
	switch {
	case !surveyed:
		return precision, scale
	case precision <= int64Precision:
		return int64Precision, scale
	}
	return maxPrecision, scale
}

func (l *leaf) asDecimal(precision, scale int64) {
	l.logical = schema.NewDecimalLogicalType(int32(precision), int32(scale))
	switch {
	case precision <= int32Precision:
		l.physical, l.write = parquet.Types.Int32, writeWith(narrowDecimals[int32](l, scale))
	case precision <= int64Precision:
		l.physical, l.write = parquet.Types.Int64, writeWith(narrowDecimals[int64](l, scale))
	default:
		l.physical, l.length, l.write = parquet.Types.FixedLenByteArray, wideBytes, writeWith(l.wideDecimals(scale))
	}
}

func narrowDecimals[T int32 | int64](l *leaf, scale int64) converter[T] {
	return func(out []T, v *vector.Vector, rows []int32) error {
		if v.High == nil && v.Scale == scale {
			return castWords(out, v, rows)
		}
		for i, row := range rows {
			coefficient, err := l.coefficient(v.Decimal(int(row)), scale)
			if err != nil {
				return err
			}
			out[i] = T(coefficient.Low)
		}
		return nil
	}
}

func (l *leaf) wideDecimals(scale int64) converter[parquet.FixedLenByteArray] {
	var heap []byte
	return func(out []parquet.FixedLenByteArray, v *vector.Vector, rows []int32) error {
		free := vector.Sized(&heap, wideBytes*len(rows))
		for i, row := range rows {
			coefficient, err := l.coefficient(v.Decimal(int(row)), scale)
			if err != nil {
				return err
			}
			out[i], free = free[:wideBytes], free[wideBytes:]
			binary.BigEndian.PutUint64(out[i], uint64(coefficient.High))
			binary.BigEndian.PutUint64(out[i][8:], coefficient.Low)
		}
		return nil
	}
}

// coefficient returns the digits of a number at a scale that is known to hold it.
func (l *leaf) coefficient(number decimal.Decimal, scale int64) (decimal.Int128, error) {
	if !number.IsFinite() {
		return decimal.Int128{}, pgerr.New(pgerr.NumericValueOutOfRange,
			`cannot export %s in column "%s" as a DECIMAL`, number, l.column).
			WithHint("Export a query that casts the column to text or double precision, or that replaces the value.")
	}
	if number.DisplayScale() > scale {
		number = number.Trim()
	}
	if medium, ok := number.Medium(); ok {
		if shifted, ok := medium.Shift(scale - number.DisplayScale()); ok {
			return shifted, nil
		}
	}
	// Only the largest numbers of 38 digits come this far.
	whole, shown := number.Big()
	whole.Mul(whole, new(big.Int).Exp(big.NewInt(10), big.NewInt(scale-shown), nil))
	size := new(big.Int).Abs(whole).FillBytes(make([]byte, wideBytes))
	wide := decimal.Int128{High: int64(binary.BigEndian.Uint64(size)), Low: binary.BigEndian.Uint64(size[8:])}
	if whole.Sign() < 0 {
		wide = wide.Neg()
	}
	return wide, nil
}
