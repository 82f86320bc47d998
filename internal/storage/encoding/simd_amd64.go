package encoding

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The loops that every scanned row goes through have AVX2 forms. Each does as many whole
// groups of eight as there are and returns how many rows that is. The plain loop does the rest.

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

func groups(rows int) int {
	if !hasAVX2 {
		return 0
	}
	return rows &^ 7
}

// setBits lists the positions of the bits that are set in each byte.
var setBits = func() (table [256][8]uint8) {
	for mask := range table {
		for i, rest := 0, uint(mask); rest != 0; i, rest = i+1, rest&(rest-1) {
			table[mask][i] = uint8(bits.TrailingZeros(rest))
		}
	}
	return table
}()

// spreading tells how eight codes of one width get a lane each. Each half of a
// register is loaded from the byte in which its first code begins. A shuffle gives
// each lane the bytes of its code, and a shift brings that to the lowest bit.
type spreading struct{ shuffle, shift [64]uint8 }

func spreadingOf(width, laneBytes int) (s spreading) {
	perHalf := 16 / laneBytes
	for code := range 8 {
		place := code*width - code/perHalf*perHalf*width&^7
		s.shift[code*laneBytes] = uint8(place % 8)
		for i := range laneBytes {
			s.shuffle[code*laneBytes+i] = uint8(place/8 + i)
		}
	}
	return s
}

var wideSpreadings, narrowSpreadings = func() (wide [65]spreading, narrow [maxNarrowWidth + 1]spreading) {
	for width := range wide {
		wide[width] = spreadingOf(width, 8)
	}
	for width := range narrow {
		narrow[width] = spreadingOf(width, 4)
	}
	return wide, narrow
}()

//go:noescape
func unpackAVX2(dst *int64, src unsafe.Pointer, count int, width uint, how *spreading, mask, step uint64, base int64)

//go:noescape
func unpackNarrowAVX2(
	dst *int32, src unsafe.Pointer, count int, width uint, how *spreading, mask uint32, base, step int32,
)

//go:noescape
func sumNarrowAVX2(values *int32, count int, before int32)

//go:noescape
func widenAVX2(dst *int64, codes *int32, count int, step uint64, base int64)

//go:noescape
func pluckBMI2(dst *int64, rows *int32, count int, p *codes, mask uint32)

//go:noescape
func toFloatsAVX2(words *int64, count int, power, rounder float64, single bool)

//go:noescape
func pickAVX2(dst, values unsafe.Pointer, rows *int32, count, size int, mask uint32)

//go:noescape
func keepNarrowAVX2(values *int32, count int, from, span, first uint32, room *int32, table *[256][8]uint8) (kept int)

//go:noescape
func keepAVX2(values *int64, count int, low, high int64, first uint32, room *int32, table *[256][8]uint8) (kept int)

//go:noescape
func surveyAVX2(values *int64, count int, lanes unsafe.Pointer)

func unpackFast(dst []int64, p *codes, start int) (done int) {
	if done = groups(len(dst)); done == 0 {
		return 0
	}
	src, how := unsafe.Add(p.data, uint(start/8)*p.width), &wideSpreadings[p.width]
	// AVX2 multiplies only halves of words.
	if p.step == 1 || (p.step <= math.MaxUint32 && p.width <= 32) {
		unpackAVX2(&dst[0], src, done, p.width, how, p.mask(), p.step, p.base)
		return done
	}
	unpackAVX2(&dst[0], src, done, p.width, how, p.mask(), 1, 0)
	base, step := p.base, int64(p.step)
	for i, code := range dst[:done] {
		dst[i] = base + step*code
	}
	return done
}

func unpackNarrowFast(dst []int32, p *codes, start int, base, step int32) (done int) {
	if done = groups(len(dst)); done > 0 {
		src := unsafe.Add(p.data, uint(start/8)*p.width)
		unpackNarrowAVX2(&dst[0], src, done, p.width, &narrowSpreadings[p.width], uint32(p.mask()), base, step)
	}
	return done
}

func sumNarrowFast(values []int32, before int32) (done int) {
	if done = groups(len(values)); done > 0 {
		sumNarrowAVX2(&values[0], done, before)
	}
	return done
}

func widenFast(dst []int64, codes []int32, f *frame) (done int) {
	if done = groups(len(dst)); done == 0 || f.step > math.MaxUint32 {
		return 0
	}
	widenAVX2(&dst[0], &codes[:done][0], done, f.step, f.base)
	return done
}

// pluckFast does all of the rows or none.
func pluckFast[T int32 | int64](dst []T, p *codes, rows []int32) (done int) {
	if !hasAVX2 || unsafe.Sizeof(dst[0]) != 8 {
		return 0
	}
	pluckBMI2((*int64)(unsafe.Pointer(&dst[0])), &rows[0], len(rows), p, rowMask)
	return len(rows)
}

func toFloatsFast(words []int64, power float64, single bool) (done int) {
	if done = groups(len(words)); done > 0 {
		toFloatsAVX2(&words[0], done, power, rounder, single)
	}
	return done
}

func pickFast[T int32 | int64](dst []T, values *[BlockRows]T, rows Rows) (done int) {
	if done = groups(len(rows.Rows)); done == 0 || !rows.isDense() {
		return 0
	}
	size := int(unsafe.Sizeof(dst[0]))
	pickAVX2(unsafe.Pointer(&dst[:done][0]), unsafe.Pointer(values), &rows.Rows[0], done, size, rowMask)
	return done
}

func keepNarrowFast(codes []int32, r codeRange, first int, room []int32) (done, kept int) {
	if done = groups(len(codes)); done > 0 {
		kept = keepNarrowAVX2(&codes[0], done, r.from, r.span, uint32(first), &room[:done][0], &setBits)
	}
	return done, kept
}

func keepFast(values []int64, low, high int64, first int, room []int32) (done, kept int) {
	if done = groups(len(values)); done > 0 {
		kept = keepAVX2(&values[0], done, low, high, uint32(first), &room[:done][0], &setBits)
	}
	return done, kept
}

// surveyFast does the first value, and so many after it.
func surveyFast(values []int64) (done int, low, high int64, changes int) {
	if done = groups(len(values) - 1); done == 0 {
		return 0, values[0], values[0], 0
	}
	var lanes struct {
		low, high [8]int64
		repeats   [4]int64
	}
	surveyAVX2(&values[0], done, unsafe.Pointer(&lanes))
	repeats := lanes.repeats[0] + lanes.repeats[1] + lanes.repeats[2] + lanes.repeats[3]
	return done, slices.Min(lanes.low[:]), slices.Max(lanes.high[:]), done - int(repeats)
}
