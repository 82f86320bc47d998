package encoding

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// frame is a frame of reference: each value is base + step*code, and each code takes width bits.
type frame struct {
	base  int64
	step  uint64
	width uint
}

const (
	// maxShiftedWidth is the widest code that one load of a word can take from any bit. Wider ones take a whole word.
	maxShiftedWidth = 56
	// maxNarrowWidth is the same for a load of 32 bits.
	maxNarrowWidth = 25
	// hasStep is set in a stored width if the step is not 1.
	hasStep = 0x80
)

func widthOf(code uint64) uint {
	if width := uint(bits.Len64(code)); width <= maxShiftedWidth {
		return width
	}
	return 64
}

func (f frame) mask() uint64 { return 1<<f.width - 1 }

// divisor divides by multiplying with an inverse. A number that is no multiple gives more than limit.
type divisor struct {
	inverse, limit uint64
	shift          int
}

func newDivisor(step uint64) divisor {
	if step == 1 {
		return divisor{inverse: 1, limit: math.MaxUint64}
	}
	shift := bits.TrailingZeros64(step)
	odd := step >> shift
	// Each of Newton's steps doubles the bits that are right, of which there are three at first.
	inverse := odd
	for range 5 {
		inverse *= 2 - odd*inverse
	}
	return divisor{inverse: inverse, limit: math.MaxUint64 / step, shift: shift}
}

func (d divisor) divide(n int64) uint64 { return bits.RotateLeft64(uint64(n)*d.inverse, -d.shift) }

// commonStep returns the greatest common divisor of the values' distances from low, or 1 if there are none.
func commonStep(values []int64, low, high int64) uint64 {
	step := max(uint64(high-low), 1)
	by := newDivisor(step)
	for i := 0; i < len(values) && step > 1; i++ {
		if by.divide(values[i]-low) <= by.limit {
			continue
		}
		for rest := uint64(values[i] - low); rest != 0; {
			step, rest = rest, step%rest
		}
		by = newDivisor(step)
	}
	return step
}

// frameOf returns the narrowest frame for all of some values, which lie from low to high.
func frameOf(values []int64, low, high int64) frame {
	step := commonStep(values, low, high)
	return frame{base: low, step: step, width: widthOf(uint64(high-low) / step)}
}

// list appends a short list of at least one integer. The reader must know its length.
func (e *Encoder) list(values []int64) {
	low, high := Bounds(values)
	e.pack(values, frameOf(values, low, high))
}

func (e *Encoder) frame(f frame) {
	if f.step == 1 {
		e.Data = append(e.Data, byte(f.width))
	} else {
		e.Data = binary.AppendUvarint(append(e.Data, byte(f.width)|hasStep), f.step)
	}
	e.integer(f.base)
}

func (c *cursor) frame(f *frame) {
	width := c.byte()
	if f.width, f.step = uint(width&^hasStep), 1; width&hasStep != 0 {
		f.step = c.unsigned()
	}
	require(f.step > 0 && (f.width <= maxShiftedWidth || f.width == 64))
	f.base = c.integer()
}

// widen sets dst to the values of some codes of 32 bits.
func (f *frame) widen(dst []int64, codes []int32) {
	base, step := f.base, f.step
	for i := widenFast(dst, codes, f); i < len(dst); i++ {
		dst[i] = base + int64(step*uint64(uint32(codes[i])))
	}
}

// widenListed is widen for some rows of a block's codes.
func (f *frame) widenListed(dst []int64, codes *[BlockRows]int32, rows []int32) {
	base, step := f.base, f.step
	for dst = dst[:len(rows)]; len(rows) >= 4 && len(dst) >= 4; dst, rows = dst[4:], rows[4:] {
		dst[0] = base + int64(step*uint64(uint32(codes[rows[0]&rowMask])))
		dst[1] = base + int64(step*uint64(uint32(codes[rows[1]&rowMask])))
		dst[2] = base + int64(step*uint64(uint32(codes[rows[2]&rowMask])))
		dst[3] = base + int64(step*uint64(uint32(codes[rows[3]&rowMask])))
	}
	for i, row := range rows {
		dst[i] = base + int64(step*uint64(uint32(codes[row&rowMask])))
	}
}

// pack appends a frame and the codes of some values that all lie in it, the first in the lowest bits.
func (e *Encoder) pack(values []int64, f frame) {
	e.frame(f)
	if f.width == 0 {
		return
	}
	start, size := len(e.Data), (len(values)*int(f.width)+7)/8
	e.Data = slices.Grow(e.Data, size+8)[:start+size]
	packCodes(e.Data[start:start+size+8], values, f.base, newDivisor(f.step), f.width)
}

func packCodes(out []byte, values []int64, base int64, by divisor, width uint) {
	if width == 64 {
		for i, value := range values {
			binary.LittleEndian.PutUint64(out[8*i:], by.divide(value-base))
		}
		return
	}
	// Storing after each code, whether or not a byte is full, leaves no branch.
	var pending uint64
	var filled, at uint
	to := unsafe.Pointer(unsafe.SliceData(out))
	if by.shift == 0 && by.inverse == 1 && 4*width <= maxShiftedWidth {
		// Narrow codes are joined in fours, which shortens the chain of steps that wait for one another.
		for scale := int64(1) << width; len(values) >= 4; values = values[4:] {
			four := values[0] - base + (values[1]-base)*scale + (values[2]-base+(values[3]-base)*scale)*scale*scale
			pending |= uint64(four) << (filled & 63)
			*(*uint64)(unsafe.Add(to, at)) = pending
			filled += 4 * width
			at, pending, filled = at+filled/8, pending>>(filled&56), filled%8
		}
	}
	for _, value := range values {
		pending |= by.divide(value-base) << (filled & 63)
		*(*uint64)(unsafe.Add(to, at)) = pending
		filled += width
		at, pending, filled = at+filled/8, pending>>(filled&56), filled%8
	}
}

// codes is what pack wrote. Its data is followed by Padding.
type codes struct {
	frame
	data unsafe.Pointer
}

func (c *cursor) codes(p *codes, count int) {
	c.frame(&p.frame)
	p.data = unsafe.Pointer(unsafe.SliceData(c.take((count*int(p.width) + 7) / 8)))
}

func codeAt(data unsafe.Pointer, width uint, mask uint64, i int) uint64 {
	place := uint(i) * width
	return *(*uint64)(unsafe.Add(data, place/8)) >> (place % 8) & mask
}

func (p *codes) at(i int) int64 { return p.base + int64(p.step*codeAt(p.data, p.width, p.mask(), i)) }

// search returns the place of the first of count ascending values that is at least target, or count.
func (p *codes) search(count int, target int64) (place int) {
	for target > p.base && count > 0 {
		if half := count / 2; p.at(place+half) < target {
			place, count = place+half+1, count-half-1
		} else {
			count = half
		}
	}
	return place
}

// unpack sets dst to the values from start on.
func (p *codes) unpack(dst []int64, start int) {
	if p.width == 0 {
		fill(dst, p.base)
		return
	}
	head := min(-start&7, len(dst))
	for i := range head {
		dst[i] = p.at(start + i)
	}
	for i := head + unpackFast(dst[head:], p, start+head); i < len(dst); i++ {
		dst[i] = p.at(start + i)
	}
}

// unpackNarrow sets dst to base + step*code for the codes from start on, which have at most maxNarrowWidth bits.
func (p *codes) unpackNarrow(dst []int32, start int, base, step int32) {
	head, mask := min(-start&7, len(dst)), p.mask()
	for i := range head {
		dst[i] = base + step*int32(codeAt(p.data, p.width, mask, start+i))
	}
	for i := head + unpackNarrowFast(dst[head:], p, start+head, base, step); i < len(dst); i++ {
		dst[i] = base + step*int32(codeAt(p.data, p.width, mask, start+i))
	}
}

// pluck sets dst to the values of some rows.
func pluck[T int32 | int64](dst []T, p *codes, rows []int32) {
	data, width, mask, base, step := p.data, p.width, p.mask(), p.base, p.step
	done := pluckFast(dst[:len(rows)], p, rows)
	dst = dst[done:len(rows)]
	for i, row := range rows[done:] {
		dst[i] = T(base + int64(step*codeAt(data, width, mask, int(row&rowMask))))
	}
}

// exceptions are the few values of a block that its encoding does not fit, each with its place.
type exceptions struct {
	count          int
	places, values codes
}

func (e *Encoder) exceptions(places, values []int64) {
	if e.count(len(places)); len(places) > 0 {
		e.list(places)
		e.list(values)
	}
}

func (c *cursor) exceptions(x *exceptions) {
	if x.count = c.number(c.values); x.count > 0 {
		c.codes(&x.places, x.count)
		c.codes(&x.values, x.count)
	}
}

// patch puts the exceptions into the values from start on.
func patch[T int32 | int64](dst []T, x *exceptions, start int) {
	const many = 16
	if x.count >= many && len(dst) > BlockRows/2 {
		patchMany(dst, x, start)
		return
	}
	for i := x.places.search(x.count, int64(start)); i < x.count; i++ {
		place := uint64(x.places.at(i) - int64(start))
		if place >= uint64(len(dst)) {
			return
		}
		dst[place] = T(x.values.at(i))
	}
}

func patchMany[T int32 | int64](dst []T, x *exceptions, start int) {
	var places, values [64]int64
	for done := 0; done < x.count; done += len(places) {
		count := min(x.count-done, len(places))
		x.places.unpack(places[:count], done)
		x.values.unpack(values[:count], done)
		for i, place := range places[:count] {
			if at := uint64(place - int64(start)); at < uint64(len(dst)) {
				dst[at] = T(values[i])
			}
		}
	}
}
