package export

import (
	"math"
	"unsafe"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

// leaf is one column of values in a file.
type leaf struct {
	// column is the name of the exported column that the leaf is, or is in.
	column   string
	physical parquet.Type
	logical  schema.LogicalType
	// length is that of a fixed-length type.
	length int
	write  writeFunc

	// defined and repeated are the levels of the next write. A nested leaf gathers its values too.
	defined, repeated []int16
	values            *vector.Vector
	present           []int32
	// bytes is the size of the values that the row group has been given.
	bytes int

	whyText     string
	hasInfinity bool
}

// writeFunc writes some rows of a flat vector, none of which is NULL, with the levels of all.
type writeFunc func(chunk file.ColumnChunkWriter, v *vector.Vector, rows []int32, defined, repeated []int16) error

// converter sets out[i] to the physical value of rows[i].
type converter[T any] func(out []T, v *vector.Vector, rows []int32) error

func writeWith[T any](convert converter[T]) writeFunc {
	type typedWriter interface {
		WriteBatch(values []T, defined, repeated []int16) (int64, error)
	}
	var buffer []T
	return func(chunk file.ColumnChunkWriter, v *vector.Vector, rows []int32, defined, repeated []int16) error {
		values := vector.Sized(&buffer, len(rows))
		if err := convert(values, v, rows); err != nil {
			return err
		}
		_, err := chunk.(typedWriter).WriteBatch(values, defined, repeated)
		return err
	}
}

// moneyPrecision is how many digits the largest amount has.
const moneyPrecision = 19

// newLeaf is the mapping of types. It uses only those that both Spark and DuckDB read.
func newLeaf(n *node, column string, env *types.Env) *leaf {
	l := &leaf{column: column, logical: schema.NoLogicalType{}, length: -1, values: vector.New(n.t), whyText: n.whyText}
	switch t := n.t; {
	case t.Is(types.Bool):
		l.physical, l.write = parquet.Types.Boolean, writeWith(booleans)
	case t.Is(types.Int2):
		l.physical, l.logical, l.write = parquet.Types.Int32,
			schema.NewIntLogicalType(16, true), writeWith(castWords[int32])
	case t.Is(types.Int4):
		l.physical, l.write = parquet.Types.Int32, writeWith(castWords[int32])
	case t.Is(types.Int8), t.Is(types.Oid):
		l.physical, l.write = parquet.Types.Int64, writeWith(castWords[int64])
	case t.Is(types.Float4):
		l.physical, l.write = parquet.Types.Float, writeWith(floats[float32])
	case t.Is(types.Float8):
		l.physical, l.write = parquet.Types.Double, writeWith(floats[float64])
	case t.Is(types.Numeric) && n.whyText == "":
		l.asDecimal(n.digits.limits(n.surveyed))
	case t.Is(types.Money):
		// The cents are the digits of the decimal as they stand.
		l.asDecimal(moneyPrecision, types.MoneyScale)
		l.write = writeWith(l.wideDecimals(0))
	case t.Is(types.Date):
		l.physical, l.logical, l.write = parquet.Types.Int32, schema.DateLogicalType{}, writeWith(l.dates)
	case t.Is(types.Timestamp), t.Is(types.TimestampTZ):
		l.logical = schema.NewTimestampLogicalType(t.Is(types.TimestampTZ), schema.TimeUnitMicros)
		l.physical, l.write = parquet.Types.Int64, writeWith(l.timestamps)
	case t.Is(types.Bytea):
		l.physical, l.write = parquet.Types.ByteArray, writeWith(l.storedBytes)
	case t.Category == types.CategoryString:
		l.physical, l.logical, l.write = parquet.Types.ByteArray, schema.StringLogicalType{}, writeWith(l.storedBytes)
	case t.Is(types.JSONB):
		// json is left a string, since it may hold escapes for which DuckDB would refuse the file.
		l.physical, l.logical, l.write = parquet.Types.ByteArray, schema.JSONLogicalType{}, writeWith(l.texts(t, env))
	default:
		l.physical, l.logical, l.write = parquet.Types.ByteArray, schema.StringLogicalType{}, writeWith(l.texts(t, env))
	}
	return l
}

func (l *leaf) mark(at levels) {
	l.defined, l.repeated = append(l.defined, at.defined), append(l.repeated, at.repeated)
}

// writeColumn writes a column that is not nested.
func (l *leaf) writeColumn(chunk file.ColumnChunkWriter, v *vector.Vector) error {
	defined, present := vector.Sized(&l.defined, v.Len()), vector.Sized(&l.present, v.Len())[:0]
	for row := range defined {
		defined[row] = 0
		if !v.IsNull(row) {
			defined[row], present = 1, append(present, int32(row))
		}
	}
	l.bytes += 8 * len(defined)
	return l.write(chunk, v, present, defined, nil)
}

// writeShredded writes what a nested leaf has gathered.
func (l *leaf) writeShredded(chunk file.ColumnChunkWriter) error {
	if len(l.present) < l.values.Len() {
		l.present = vector.Sequence(2 * l.values.Len())
	}
	l.bytes += 8 * len(l.defined)
	err := l.write(chunk, l.values, l.present[:l.values.Len()], l.defined, l.repeated)
	l.defined, l.repeated = l.defined[:0], l.repeated[:0]
	l.values.Reset(0)
	return err
}

func booleans(out []bool, v *vector.Vector, rows []int32) error {
	for i, row := range rows {
		out[i] = v.Words[row] != 0
	}
	return nil
}

func castWords[T int32 | int64](out []T, v *vector.Vector, rows []int32) error {
	for i, row := range rows {
		out[i] = T(v.Words[row])
	}
	return nil
}

func floats[T float32 | float64](out []T, v *vector.Vector, rows []int32) error {
	all := v.Floats()
	for i, row := range rows {
		out[i] = T(all[row])
	}
	return nil
}

// dates writes the infinities as DuckDB does: the greatest value, and its negative.
func (l *leaf) dates(out []int32, v *vector.Vector, rows []int32) error {
	for i, row := range rows {
		switch date := v.Words[row]; date {
		case datetime.DateInfinity:
			out[i], l.hasInfinity = math.MaxInt32, true
		case datetime.DateNegInfinity:
			out[i], l.hasInfinity = -math.MaxInt32, true
		default:
			out[i] = int32(date - datetime.UnixEpoch/datetime.Day)
		}
	}
	return nil
}

func (l *leaf) timestamps(out []int64, v *vector.Vector, rows []int32) error {
	for i, row := range rows {
		switch timestamp := v.Words[row]; {
		case timestamp == datetime.Infinity:
			out[i], l.hasInfinity = math.MaxInt64, true
		case timestamp == datetime.NegInfinity:
			out[i], l.hasInfinity = -math.MaxInt64, true
		case timestamp >= math.MaxInt64+datetime.UnixEpoch:
			return pgerr.New(pgerr.DatetimeFieldOverflow, `cannot export "%s" in column "%s" as a TIMESTAMP`,
				v.Type.FormatText(v.Value(int(row)), types.DefaultEnv()), l.column).
				WithDetail("Parquet's timestamps end in January 294247.").
				WithHint("Export a query that casts the column to text.")
		default:
			out[i] = timestamp - datetime.UnixEpoch
		}
	}
	return nil
}

func (l *leaf) storedBytes(out []parquet.ByteArray, v *vector.Vector, rows []int32) error {
	for i, row := range rows {
		text := v.Text(int(row))
		// The library's statistics take a nil slice for no value.
		out[i] = []byte{}
		if text != "" {
			out[i] = unsafe.Slice(unsafe.StringData(text), len(text))
		}
		l.bytes += len(text)
	}
	return nil
}

func (l *leaf) texts(t *types.Type, env *types.Env) converter[parquet.ByteArray] {
	heap := []byte{}
	return func(out []parquet.ByteArray, v *vector.Vector, rows []int32) error {
		heap = heap[:0]
		for i, row := range rows {
			start := len(heap)
			heap = t.AppendText(heap, v.Value(int(row)), env)
			out[i] = heap[start:]
		}
		l.bytes += len(heap)
		return nil
	}
}
