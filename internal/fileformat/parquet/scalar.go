package parquet

import (
	"encoding/binary"
	"math"
	"math/big"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

// scalar is the SQL type of a leaf, and the way to it.
type scalar struct {
	Type *types.Type
	// interpret turns the words that a valueDecoder left in a vector into values of Type.
	interpret interpreter
	// hasNanos, unless nil, reports whether interpret would round any of the words.
	hasNanos  func(words []int64, heap []byte) bool
	onlyNulls bool
}

type interpreter func(v *vector.Vector, heap []byte) error

// scalarOf returns no Type for an annotation that it does not know. arrow-go has checked that it suits the physical
// type.
func scalarOf(l *leaf, w writer) scalar {
	switch logical := l.logical.(type) {
	case schema.NoLogicalType:
		return plainScalar(l.physical, w)
	case schema.NullLogicalType:
		return scalar{Type: types.Text, interpret: noValues, onlyNulls: true}
	case schema.IntLogicalType:
		return integerScalar(int(logical.BitWidth()), logical.IsSigned())
	case schema.DecimalLogicalType:
		return decimalScalar(l.physical, logical.Precision(), logical.Scale())
	case schema.Float16LogicalType:
		return scalar{Type: types.Float4, interpret: halfFloats}
	case schema.StringLogicalType, schema.EnumLogicalType:
		return scalar{Type: types.Text, interpret: texts}
	case schema.JSONLogicalType:
		return scalar{Type: types.JSON, interpret: documents}
	case schema.UUIDLogicalType:
		return scalar{Type: types.UUID, interpret: binaries}
	case schema.BSONLogicalType, schema.GeometryLogicalType, schema.GeographyLogicalType:
		return scalar{Type: types.Bytea, interpret: binaries}
	case schema.DateLogicalType:
		return scalar{Type: types.Date, interpret: refusingJulian(w.julian, firstGregorianDate, dates)}
	case schema.TimeLogicalType:
		// Arrow's times have no zone, but it long marked them as UTC.
		return timeScalar(logical.TimeUnit(), logical.IsAdjustedToUTC() && !w.arrow)
	case schema.TimestampLogicalType:
		interpret := refusingJulian(w.julian, firstZonedTimestamp, timestamps(logical.TimeUnit()))
		return scalar{
			Type: timestampType(logical.IsAdjustedToUTC()), interpret: interpret, hasNanos: nanosIn(logical.TimeUnit()),
		}
	case schema.IntervalLogicalType:
		return scalar{Type: types.Interval, interpret: intervals}
	}
	return scalar{}
}

func plainScalar(physical parquet.Type, w writer) scalar {
	switch physical {
	case parquet.Types.Boolean:
		return scalar{Type: types.Bool, interpret: unchanged}
	case parquet.Types.Int32:
		return integerScalar(32, true)
	case parquet.Types.Int64:
		return integerScalar(64, true)
	case parquet.Types.Int96:
		interpret := refusingJulian(w.julianInt96, firstZonedTimestamp, int96Timestamps)
		return scalar{Type: timestampType(w.spark), interpret: interpret, hasNanos: nanosInInt96}
	case parquet.Types.Float:
		return scalar{Type: types.Float4, interpret: singleFloats}
	case parquet.Types.Double:
		return scalar{Type: types.Float8, interpret: unchanged}
	case parquet.Types.ByteArray, parquet.Types.FixedLenByteArray:
		return scalar{Type: types.Bytea, interpret: binaries}
	}
	return scalar{}
}

func unchanged(*vector.Vector, []byte) error { return nil }

func noValues(v *vector.Vector, _ []byte) error {
	if v.Len() > 0 {
		return damaged("it has values, but its type allows only NULL")
	}
	return nil
}

func integerScalar(bits int, signed bool) scalar {
	switch {
	case bits == 64 && signed:
		return scalar{Type: types.Int8, interpret: unchanged}
	case bits == 64:
		return scalar{Type: numericType(20, 0), interpret: unsignedLongs}
	case bits == 32 && !signed:
		return scalar{Type: types.Int8, interpret: unsignedInts}
	case bits == 32, bits == 16 && !signed:
		return scalar{Type: types.Int4, interpret: unchanged}
	}
	return scalar{
		Type: types.Int2, interpret: func(v *vector.Vector, _ []byte) error { return checkRange(types.Int2, v.Words) },
	}
}

func checkRange(t *types.Type, words []int64) error {
	for _, word := range words {
		if t.Wrap(word) != word {
			return pgerr.New(pgerr.NumericValueOutOfRange, `value "%d" is out of range for type %s`, word, t)
		}
	}
	return nil
}

func unsignedInts(v *vector.Vector, _ []byte) error {
	for i := range v.Words {
		v.Words[i] &= math.MaxUint32
	}
	return nil
}

func unsignedLongs(v *vector.Vector, _ []byte) error {
	v.SetScale(0)
	for i, word := range v.Words {
		if word < 0 {
			v.SetDecimal(i, decimal.Int128{Low: uint64(word)}.Decimal(0))
		}
	}
	return nil
}

func singleFloats(v *vector.Vector, _ []byte) error {
	floats := v.Floats()
	for i, word := range v.Words {
		floats[i] = float64(math.Float32frombits(uint32(word)))
	}
	return nil
}

// halfFloats does without arrow-go's float16, which misreads subnormal numbers.
func halfFloats(v *vector.Vector, heap []byte) error {
	floats := v.Floats()
	for i := range floats {
		bits := binary.LittleEndian.Uint16(heap[2*i:])
		switch exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff); {
		case exponent == 0:
			floats[i] = math.Ldexp(fraction, -24)
		case exponent < 0x1f:
			floats[i] = math.Ldexp(0x400+fraction, exponent-25)
		case fraction == 0:
			floats[i] = math.Inf(1)
		default:
			floats[i] = math.NaN()
		}
		floats[i] = math.Copysign(floats[i], float64(int16(bits)))
	}
	return nil
}

// numericType returns nil for limits past PostgreSQL's.
func numericType(precision, scale int32) *types.Type {
	t, err := types.Numeric.Modified([]int32{precision, scale})
	if err != nil || scale < 0 {
		return nil
	}
	return t
}

func decimalScalar(physical parquet.Type, precision, scale int32) scalar {
	inBytes := physical == parquet.Types.ByteArray || physical == parquet.Types.FixedLenByteArray
	return scalar{Type: numericType(precision, scale), interpret: func(v *vector.Vector, heap []byte) error {
		v.SetScale(int64(scale))
		if inBytes {
			if err := bigEndianDecimals(v, heap); err != nil {
				return err
			}
		}
		if precision > decimal.MaxPower && v.High == nil {
			return nil
		}
		bound := decimal.Power(min(int64(precision), decimal.MaxPower))
		for i, word := range v.Words {
			if word >= bound || word <= -bound || v.High != nil {
				if _, err := v.Decimal(i).Fit(int64(precision), int64(scale)); err != nil {
					return err
				}
			}
		}
		return nil
	}}
}

// bigEndianDecimals reads coefficients in two's complement.
func bigEndianDecimals(v *vector.Vector, heap []byte) error {
	var stored vector.Vector
	stored.Borrow(v.Words, heap)
	for i := range v.Words {
		digits := stored.Text(i)
		if digits == "" {
			return damaged("a decimal has no digits")
		}
		if len(digits) > 16 {
			n := new(big.Int).SetBytes([]byte(digits))
			if int8(digits[0]) < 0 {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
			}
			d, err := decimal.FromBig(n, v.Scale)
			if err != nil {
				return err
			}
			v.SetDecimal(i, d)
			continue
		}
		n := decimal.Widen(int64(int8(digits[0])))
		for _, digit := range []byte(digits[1:]) {
			n.High, n.Low = n.High<<8|int64(n.Low>>56), n.Low<<8|uint64(digit)
		}
		v.Words[i] = int64(n.Low)
		if !n.IsInt64() {
			v.SetDecimal(i, n.Decimal(v.Scale))
		}
	}
	return nil
}

func binaries(v *vector.Vector, heap []byte) error {
	v.BorrowHeap(heap)
	return nil
}

func texts(v *vector.Vector, heap []byte) error {
	v.BorrowHeap(heap)
	if all := types.AsText(heap); types.ASCIIPrefix(all) == len(all) && pgerr.CheckEncoding(all) == nil {
		return nil
	}
	for i := range v.Words {
		if err := pgerr.CheckEncoding(v.Text(i)); err != nil {
			return err
		}
	}
	return nil
}

func documents(v *vector.Vector, heap []byte) error {
	err := texts(v, heap)
	for i := 0; i < v.Len() && err == nil; i++ {
		_, err = types.JSON.ParseText(v.Text(i), nil)
	}
	return err
}
