package encoding

import "math"

// packed is frame of reference with bit packing. Outliers are exceptions, so that they do not widen the frame.
//
//	exceptions, codes
type packed struct{}

func (packed) cost(p *profile, _ int) int {
	count := len(p.values)
	cost := headerBits + count*int(p.full.width)
	if p.trimmed = p.full; p.sample == nil {
		return cost
	}
	trimmed, missed := trim(p.sample, p.low, p.high)
	// Some outliers are likely to have escaped the sample.
	outliers := (2*missed + 1) * count / (2 * sampleRows)
	if trimmed.width < p.full.width {
		p.trimmed = trimmed
	}
	return min(cost, p.trimmedCost(trimmed, outliers))
}

// trimmedCost has a handicap, since a block with exceptions is decoded to be filtered.
func (p *profile) trimmedCost(f frame, outliers int) int {
	return 3*headerBits + len(p.values)*int(f.width)*9/8 + outliers*(placeBits+int(p.full.width))
}

// trim returns the frame in which the values from low to high that a sorted sample stands for take
// least room, if those outside it are exceptions. It also returns how many of the sample are outside.
func trim(sample []int64, low, high int64) (best frame, missed int) {
	step := commonStep(sample, sample[0], sample[len(sample)-1])
	exceptionBits, least := placeBits+int(widthOf(uint64(high-low)/step)), never
	for _, dropped := range [...]int{0, 1, 2, 4, 7, 12} {
		from, span := int64(0), uint64(math.MaxUint64)
		for i, top := range sample[len(sample)-1-dropped:] {
			if uint64(top-sample[i]) <= span {
				from, span = sample[i], uint64(top-sample[i])
			}
		}
		f := frame{step: step, width: widthOf(span / step)}
		if cost := len(sample)*int(f.width) + dropped*exceptionBits; cost < least {
			// The codes to spare go to both sides, unless one side has no values for them.
			spare, above := f.mask()-span/step, (uint64(high-from)-span)/step
			f.base = from - int64(step*min(spare-min(spare/2, above), uint64(from-low)/step))
			best, missed, least = f, dropped, cost
		}
	}
	return best, missed
}

func (packed) encode(e *Encoder, p *profile) {
	if f := p.trimmed; f != p.full {
		inside := p.separate(&f)
		if p.trimmedCost(f, len(p.marks)) < headerBits+len(p.values)*int(p.full.width) {
			e.exceptions(p.marks, p.rest)
			e.pack(inside, f)
			return
		}
	}
	e.exceptions(nil, nil)
	e.pack(p.values, p.full)
}

// separate lists the places of the values outside a frame in marks, and those values in rest. It returns
// all values with the base in their stead. First it moves the frame up to the least value that is in it.
func (p *profile) separate(f *frame) (inside []int64) {
	by := newDivisor(f.step)
	limit := min(f.mask(), by.limit)
	least := limit
	for i := 0; i < len(p.values) && least > 0; i++ {
		least = min(least, by.divide(p.values[i]-f.base))
	}
	f.base += int64(least * f.step)
	inside, p.marks, p.rest = resized(&p.derived, len(p.values)), p.marks[:0], p.rest[:0]
	copy(inside, p.values)
	base := f.base
	for i, value := range inside {
		if by.divide(value-base) > limit {
			p.marks, p.rest, inside[i] = append(p.marks, int64(i)), append(p.rest, value), base
		}
	}
	return inside
}

type packedBlock struct {
	outliers exceptions
	codes
}

func (b *packedBlock) parse(body cursor) {
	body.exceptions(&b.outliers)
	body.codes(&b.codes, body.values)
}

func (b *packedBlock) isNarrow() bool { return b.width <= maxNarrowWidth }

func (b *packedBlock) decodeNarrow(dst []int32, start int) {
	b.unpackNarrow(dst, start, int32(b.base), int32(b.step))
	patch(dst, &b.outliers, start)
}

func (packed) decode(body cursor, dst []int64, start int) {
	var b packedBlock
	b.parse(body)
	b.unpack(dst, start)
	patch(dst, &b.outliers, start)
}

func (packed) pluck(body cursor, dst []int64, rows Rows) bool {
	var b packedBlock
	switch b.parse(body); {
	case b.outliers.count > 0:
		return false
	case rows.isSparse():
		pluck(dst, &b.codes, rows.Rows)
	case rows.isDense() || b.width > maxNarrowWidth:
		return false
	default:
		room := newScratch()
		b.unpackAround(room.narrow(), rows, body.values)
		b.widenListed(dst, room.narrow(), rows.Rows)
		room.free()
	}
	return true
}

// unpackAround sets the codes of at least some rows in room, which has a place for each of a block's values.
func (p *codes) unpackAround(room *[BlockRows]int32, rows Rows, values int) {
	from, to := rows.groups(values)
	p.unpackNarrow(room[from:to], from, 0, 1)
}
