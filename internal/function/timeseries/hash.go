package timeseries

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
)

// newHash returns the hash by which a hyperloglog knows the values of a type: XXH64 of a form that equal values share.
// Stored sketches are merged with new ones, so neither may ever change. TestHashesAreStable holds them.
func newHash(t *types.Type) func(types.Value) (uint64, error) {
	if !t.Ordered() {
		return func(types.Value) (uint64, error) {
			return 0, pgerr.New(pgerr.UndefinedFunction, "could not identify an equality operator for type %s", t)
		}
	}
	var form []byte
	return func(v types.Value) (uint64, error) {
		form = appendForm(form[:0], t, v)
		return xxhash.Sum64(form), nil
	}
}

// appendForm appends bytes of which no other value's are a prefix.
func appendForm(dst []byte, t *types.Type, v types.Value) []byte {
	switch {
	case v.Null:
		return append(dst, 'N')
	case t.Category == types.CategoryEnum:
		// Unlike its label, an enum's word changes with a dump and restore.
		return appendBytes(dst, t.FormatText(v, nil))
	case t.Rep == types.RepFloat:
		return appendFloat(dst, v.Float())
	case t.Rep == types.RepNumeric:
		return appendNumeric(dst, v.Decimal())
	case t.IsRecord():
		for i, field := range types.DecodeRecord(nil, v) {
			dst = appendForm(dst, t.Fields[i].Type, field)
		}
		return dst
	case t.Category == types.CategoryArray:
		var array types.Array
		array.Decode(v)
		dst = appendWord(dst, 'A', int64(len(array.Dims)))
		for _, dim := range array.Dims {
			dst = appendWord(dst, 'D', int64(dim.Lower)<<32|int64(dim.Length))
		}
		for _, element := range array.Elems {
			dst = appendForm(dst, t.Elem, element)
		}
		return dst
	case t.HasKey():
		return t.AppendStoredKey(append(dst, 'K'), v)
	case t.Rep == types.RepInt:
		return appendWord(dst, 'I', v.Word)
	}
	return appendBytes(dst, v.Bytes)
}

func appendWord(dst []byte, kind byte, word int64) []byte {
	return binary.LittleEndian.AppendUint64(append(dst, kind), uint64(word))
}

func appendBytes(dst []byte, bytes string) []byte {
	return append(binary.AppendUvarint(append(dst, 'B'), uint64(len(bytes))), bytes...)
}

func appendFloat(dst []byte, f float64) []byte {
	const nan = 0x7FF8 << 48
	switch {
	case math.IsNaN(f):
		return appendWord(dst, 'F', nan)
	case f == math.Trunc(f) && math.Abs(f) < 1<<63:
		return appendWord(dst, 'I', int64(f))
	}
	return appendWord(dst, 'F', int64(math.Float64bits(f)))
}

// appendNumeric gives a number the form of the integer that it is, or of the float that no other so short rounds to.
func appendNumeric(dst []byte, d decimal.Decimal) []byte {
	const floatsTellApart, mostScale = 1e15, 300
	if d.IsFinite() && d.IsInteger() {
		if n, fits := d.Int64(); fits {
			return appendWord(dst, 'I', n)
		}
	}
	d = d.Trim()
	if !d.IsFinite() || (d.IsNarrow() && math.Abs(float64(d.Coefficient)) < floatsTellApart && d.Scale < mostScale) {
		return appendFloat(dst, d.Float(64))
	}
	return appendBytes(dst, d.String())
}
