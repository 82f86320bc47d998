package encoding

import (
	"math"
	"math/bits"
	"sort"
)

// decimal stores floats that were once written with few digits as those digits, after ALP (Afroozeh, Kuffó and
// Boncz, 2023). Where ALP multiplies by two inexact factors, this divides by one exact power of ten. That
// rounds as a parser does, so every short decimal fits. Other values, such as NaN and -0, are exceptions.
//
//	scaling, exceptions, Words of digits
type decimal struct{}

// scaling is the power of ten by which digits are divided, with isSingle if the result is rounded to a float4.
type scaling uint8

const isSingle scaling = 0x80

const (
	maxExponent = 18
	// maxDigits bounds the integers that adding rounder turns into floats and back.
	maxDigits = 1<<51 - 1
	rounder   = 1<<52 + 1<<51
)

func (s scaling) power() float64 { return math.Pow10(int(s &^ isSingle)) }

func floatOf(digits int64, power float64, single bool) float64 {
	if single {
		return float64(float32(float64(digits) / power))
	}
	return float64(digits) / power
}

// digitsOf returns the digits of a float, if it has them.
func digitsOf(word int64, power float64, single bool) (digits int64, ok bool) {
	digits = int64(math.Float64bits(math.Float64frombits(uint64(word))*power+rounder) - math.Float64bits(rounder))
	fits := uint64(digits+maxDigits) <= 2*maxDigits
	return digits, fits && int64(math.Float64bits(floatOf(digits, power, single))) == word
}

func (decimal) cost(p *profile, best int) int {
	const stride = 2
	single := isSingle
	for i := 0; i < sampleRows; i += stride {
		if f := math.Float64frombits(uint64(p.sample[i])); float64(float32(f)) != f && !math.IsNaN(f) {
			single = 0
		}
	}
	least := never
	for s := single; s <= single+maxExponent; s++ {
		power, missed := s.power(), 0
		low, high := int64(math.MaxInt64), int64(math.MinInt64)
		for i := 0; i < sampleRows && missed < sampleRows/2; i += stride {
			if digits, ok := digitsOf(p.sample[i], power, single != 0); ok {
				low, high = min(low, digits), max(high, digits)
			} else {
				missed += stride
			}
		}
		cost := sampleRows*bits.Len64(uint64(high-low)) + missed*(placeBits+64)
		if missed < sampleRows/2 && cost < least {
			p.scaling, least = s, cost
		}
		if missed == 0 {
			break
		}
	}
	switch {
	case least == never:
		return never
	case least < sampleRows*int(p.full.width)/2:
		// Whatever suits the floats, such as runs, suits their much smaller digits better.
		return min(best-1, least*len(p.values)/sampleRows)
	}
	return 2*headerBits + least*len(p.values)/sampleRows
}

func (decimal) encode(e *Encoder, p *profile) {
	power, single := p.scaling.power(), p.scaling&isSingle != 0
	all, last := resized(&p.derived, len(p.values)), int64(0)
	p.marks, p.rest = p.marks[:0], p.rest[:0]
	for i, word := range p.values {
		if digits, ok := digitsOf(word, power, single); ok {
			last = digits
		} else {
			p.marks, p.rest = append(p.marks, int64(i)), append(p.rest, word)
		}
		all[i] = last
	}
	e.Data = append(e.Data, byte(p.scaling))
	e.exceptions(p.marks, p.rest)
	e.choose(all, p.inner)
}

func (c *cursor) decimal(others *exceptions) scaling {
	s := scaling(c.byte())
	require(s&^isSingle <= maxExponent)
	c.exceptions(others)
	return s
}

func (decimal) decode(body cursor, dst []int64, start int) {
	var others exceptions
	s := body.decimal(&others)
	body.decodeInner(dst, start)
	s.toFloats(dst)
	patch(dst, &others, start)
}

func (decimal) pluck(body cursor, dst []int64, rows Rows) bool {
	var others exceptions
	if s := body.decimal(&others); others.count == 0 {
		Words(body.data).read(dst, rows, integerKinds)
		s.toFloats(dst)
	}
	return others.count == 0
}

func (s scaling) toFloats(words []int64) {
	power, single := s.power(), s&isSingle != 0
	for i := toFloatsFast(words, power, single); i < len(words); i++ {
		words[i] = int64(math.Float64bits(floatOf(words[i], power, single)))
	}
}

// firstDigits returns the least digits whose float is at least
// a bound, or is above it. Floats ascend with their digits.
func (s scaling) firstDigits(bound float64, above bool) int64 {
	power, single := s.power(), s&isSingle != 0
	guess := int64(max(min(bound*power, maxDigits), -maxDigits))
	// Many digits may round to one float4.
	margin := 2 + max(guess, -guess)>>22
	return guess - margin + int64(sort.Search(int(2*margin), func(i int) bool {
		f := floatOf(guess-margin+int64(i), power, single)
		return f > bound || (f == bound && !above)
	}))
}

// folded moves a float's sign to the lowest bit, and drops the low bits that are zero in all. Floats of like size
// then lie close together whatever their sign.
//
//	bits dropped, Words of the rest
type folded struct{}

func fold(word int64, dropped int) int64 {
	return (word&math.MaxInt64)>>dropped<<1 | int64(uint64(word)>>63)
}

func unusedBits(words []int64) int {
	used := int64(1) << 62
	for _, word := range words {
		used |= word
	}
	return bits.TrailingZeros64(uint64(used))
}

func (folded) cost(p *profile, _ int) int {
	if p.low >= 0 || p.high < 0 {
		return never
	}
	dropped := unusedBits(p.sample)
	low, high := int64(math.MaxInt64), int64(0)
	for _, word := range p.sample {
		low, high = min(low, word&math.MaxInt64), max(high, word&math.MaxInt64)
	}
	// One bit is for the sign, and one for what the sample missed.
	return 2*headerBits + len(p.values)*(bits.Len64(uint64(high-low)>>dropped)+2)
}

func (folded) encode(e *Encoder, p *profile) {
	dropped, rest := unusedBits(p.values), resized(&p.derived, len(p.values))
	for i, word := range p.values {
		rest[i] = fold(word, dropped)
	}
	e.count(dropped)
	e.choose(rest, p.inner)
}

func (folded) decode(body cursor, dst []int64, start int) {
	dropped := uint(body.number(63))
	body.decodeInner(dst, start)
	for i, rest := range dst {
		dst[i] = int64(uint64(rest)>>1<<(dropped&63)) | rest<<63
	}
}
