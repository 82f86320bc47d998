package segment

import (
	"math"
	"unsafe"

	"qserver/internal/storage/disk"
)

// buffer is some bytes of a column, in memory or in its file.
type buffer struct {
	data []byte
	// offset and size place the bytes in a file. They are kept apart from
	// data, which is nil if the file turns out to be too short.
	offset, size int
}

// lane is a list of integers, each held as its distance from base in width
// bytes. Width 0 means that all equal base. At width 8 base is 0, so that the
// lane can be lent to a vector as it is.
type lane struct {
	buffer
	width int
	base  int64
}

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// as reads aligned bytes as a slice of another type.
func as[T unsigned | int64 | bool](data []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(zero)))
}

func newLane(width, length int) lane {
	return lane{buffer: buffer{data: disk.Aligned(width * length)}, width: width}
}

// narrowLane holds words from low to high in the least width. A NULL row gets low.
func narrowLane(words []int64, nulls []bool, low, high int64) lane {
	switch span := uint64(high - low); {
	case span == 0:
		return lane{base: low}
	case span <= math.MaxUint8:
		return packLane[uint8](words, nulls, low, 0)
	case span <= math.MaxUint16:
		return packLane[uint16](words, nulls, low, 0)
	case span <= math.MaxUint32:
		return packLane[uint32](words, nulls, low, 0)
	}
	return packLane(words, nulls, 0, uint64(low))
}

func packLane[T unsigned](words []int64, nulls []bool, base int64, underNull T) lane {
	l := newLane(int(unsafe.Sizeof(underNull)), len(words))
	l.base = base
	packed := as[T](l.data)[:len(words)]
	for i, word := range words {
		packed[i] = T(word - base)
	}
	for i, null := range nulls {
		if null {
			packed[i] = underNull
		}
	}
	return l
}

func (l *lane) at(row int) int64 {
	switch l.width {
	case 1:
		return l.base + int64(l.data[row])
	case 2:
		return l.base + int64(as[uint16](l.data)[row])
	case 4:
		return l.base + int64(as[uint32](l.data)[row])
	case 8:
		return as[int64](l.data)[row]
	}
	return l.base
}

// bytes returns the memory of the rows from start up to end.
func (l *lane) bytes(start, end int) []byte { return l.data[start*l.width : end*l.width] }

// widen sets dst to the lane's values at the selected rows.
func widen[W int32 | int64](l *lane, dst []W, rows Selection) {
	switch l.width {
	case 0:
		for i := range dst {
			dst[i] = W(l.base)
		}
	case 1:
		widenFrom(dst, l.data, W(l.base), rows)
	case 2:
		widenFrom(dst, as[uint16](l.data), W(l.base), rows)
	case 4:
		widenFrom(dst, as[uint32](l.data), W(l.base), rows)
	default:
		widenFrom(dst, as[uint64](l.data), 0, rows)
	}
}

func widenFrom[W int32 | int64, T unsigned](dst []W, src []T, base W, rows Selection) {
	done := widenFast(dst, src, base, rows)
	dst = dst[done:rows.Len()]
	if rows.Rows != nil {
		for i, row := range rows.Rows[done:][:len(dst)] {
			dst[i] = base + W(src[row])
		}
		return
	}
	for i, value := range src[rows.Start+done:][:len(dst)] {
		dst[i] = base + W(value)
	}
}
