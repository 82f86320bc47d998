package segment

import (
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The loops that every scanned row goes through have AVX2 forms. Each does
// as many whole groups of eight as there are, and the plain loop does the rest.

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// setBits lists the positions of the bits that are set in each byte.
var setBits = func() (table [256][8]uint8) {
	for mask := range table {
		for i, rest := 0, uint(mask); rest != 0; i, rest = i+1, rest&(rest-1) {
			table[mask][i] = uint8(bits.TrailingZeros(rest))
		}
	}
	return table
}()

//go:noescape
func keepRangeAVX2(values unsafe.Pointer, width, count int, low, span, first uint32, room *int32, table *[256][8]uint8) (kept int)

//go:noescape
func widenAVX2(dst, src unsafe.Pointer, dstWidth, srcWidth, count int, base int64)

//go:noescape
func gatherAVX2(dst, src unsafe.Pointer, dstWidth, srcWidth, count int, base int64, rows *int32)

// keepRangeFast starts on keepRange's work for the rows from first. It returns how many it tested and kept.
func keepRangeFast[T unsigned](values []T, low, span T, first int, room []int32) (done, kept int) {
	width := int(unsafe.Sizeof(low))
	if done = len(values) &^ 7; !hasAVX2 || width == 8 || done == 0 {
		return 0, 0
	}
	return done, keepRangeAVX2(unsafe.Pointer(&values[0]), width, done, uint32(low), uint32(span), uint32(first), &room[:done][0], &setBits)
}

// widenFast starts on widenFrom's work, and returns how many rows it did.
func widenFast[W int32 | int64, T unsigned](dst []W, src []T, base W, rows Selection) (done int) {
	var value T
	dstWidth, srcWidth := int(unsafe.Sizeof(base)), int(unsafe.Sizeof(value))
	if done = rows.Len() &^ 7; !hasAVX2 || srcWidth >= dstWidth || done == 0 {
		return 0
	}
	to, from := unsafe.Pointer(&dst[:done][0]), src[:rows.End:len(src)]
	switch {
	case rows.Rows == nil:
		widenAVX2(to, unsafe.Pointer(&from[rows.Start]), dstWidth, srcWidth, done, int64(base))
	// It pays only if most groups have no hole.
	case 16*rows.Len() >= 15*(rows.End-rows.Start):
		gatherAVX2(to, unsafe.Pointer(&from[0]), dstWidth, srcWidth, done, int64(base), &rows.Rows[0])
	default:
		return 0
	}
	return done
}
