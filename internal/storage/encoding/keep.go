package encoding

import (
	"math"
	"math/bits"
)

// The functions here list the rows that pass a test in room, which has space for all and may be the rows' own list.
// They write each row and advance only past those that pass, so they have no branch to mispredict.

// KeepBetween returns the rows whose integer is from low to high, which is not less.
func (w Words) KeepBetween(low, high int64, rows Rows, room []int32) []int32 {
	s := newScratch()
	defer s.free()
	switch kind, body := open(w, integerKinds, rows); kind {
	case Packed:
		var b packedBlock
		if b.parse(body); b.outliers.count > 0 || b.width > maxNarrowWidth || b.wraps() {
			break
		}
		wanted, some := b.codesBetween(low, high)
		switch {
		case !some:
			return room[:0]
		case rows.isSparse():
			return wanted.keepPacked(&b.codes, rows.Rows, room)
		}
		b.unpackAround(s.narrow(), rows, body.values)
		return wanted.keep(s.narrow(), rows, room)
	case Delta:
		var b deltaBlock
		if b.parse(body); b.width > maxSummedWidth || b.wraps() || rows.isSparse() {
			break
		}
		wanted, some := b.codesBetween(low, high)
		if !some {
			return room[:0]
		}
		b.sumCodes(s.narrow(), rows.first(), rows.span())
		return wanted.keep(s.narrow(), rows, room)
	default:
	}
	values := s[:rows.len()]
	w.read(values, rows, integerKinds)
	return keepBetween(values, low, high, rows, room)
}

// wraps reports whether the values of some codes would pass the greatest integer, and so not ascend with them.
func (f *frame) wraps() bool {
	over, span := bits.Mul64(f.step, f.mask())
	return over > 0 || span > math.MaxInt64 || f.base+int64(span) < f.base
}

// codeRange is the codes from one to span more than that.
type codeRange struct{ from, span uint32 }

// codesBetween returns the codes of the values from low to high, if there are some, in a frame of at most 32 bits.
func (f *frame) codesBetween(low, high int64) (_ codeRange, some bool) {
	top := f.base + int64(f.step*f.mask())
	if high < f.base || low > top {
		return codeRange{}, false
	}
	from, to := uint64(max(low, f.base)-f.base), uint64(min(high, top)-f.base)
	if f.step > 1 {
		from, to = from/f.step+uint64(bit(from%f.step > 0)), to/f.step
	}
	return codeRange{uint32(from), uint32(to - from)}, from <= to
}

func (r codeRange) keepPacked(p *codes, rows, room []int32) []int32 {
	data, width, mask, kept := p.data, p.width, p.mask(), 0
	for _, row := range rows {
		room[kept] = row
		kept += bit(uint32(codeAt(data, width, mask, int(row&rowMask)))-r.from <= r.span)
	}
	return room[:kept]
}

func (r codeRange) keep(codes *[BlockRows]int32, rows Rows, room []int32) []int32 {
	if rows.Rows != nil {
		kept := 0
		for _, row := range rows.Rows {
			room[kept] = row
			kept += bit(uint32(codes[row&rowMask])-r.from <= r.span)
		}
		return room[:kept]
	}
	tested := codes[rows.first():][:rows.span()]
	done, kept := keepNarrowFast(tested, r, rows.Start, room)
	for i := done; i < len(tested); i++ {
		room[kept] = int32(rows.Start + i)
		kept += bit(uint32(tested[i])-r.from <= r.span)
	}
	return room[:kept]
}

// keepBetween tests values that have been decoded, one for each row.
func keepBetween(values []int64, low, high int64, rows Rows, room []int32) []int32 {
	span, kept := uint64(high-low), 0
	if rows.Rows != nil {
		for i, row := range rows.Rows {
			room[kept] = row
			kept += bit(uint64(values[i]-low) <= span)
		}
		return room[:kept]
	}
	done, kept := keepFast(values, low, high, rows.Start, room)
	for i := done; i < len(values); i++ {
		room[kept] = int32(rows.Start + i)
		kept += bit(uint64(values[i]-low) <= span)
	}
	return room[:kept]
}

// KeepFloatsBetween returns the rows whose float is from low to high, neither of which is NaN, by testing their digits.
// If the block does not hold all its floats as digits it reports false, and the caller must decode them.
func (w Words) KeepFloatsBetween(low, high float64, rows Rows, room []int32) (kept []int32, ok bool) {
	kind, body := open(w, wordKinds, rows)
	if kind != Decimal {
		return nil, false
	}
	var others exceptions
	s := body.decimal(&others)
	if others.count > 0 {
		return nil, false
	}
	from, to := s.firstDigits(low, false), s.firstDigits(high, true)-1
	if from > to {
		return room[:0], true
	}
	return Words(body.data).KeepBetween(from, to, rows, room), true
}

// KeepMarked returns the rows whose integer is the place of a 1 in marks. The others there are 0.
func (w Words) KeepMarked(marks []uint8, rows Rows, room []int32) []int32 {
	s := newScratch()
	defer s.free()
	places, kept := s.narrow()[:rows.len()], 0
	w.ReadNarrow(places, rows)
	if rows.Rows != nil {
		for i, row := range rows.Rows {
			room[kept] = row
			kept += int(marks[places[i]])
		}
		return room[:kept]
	}
	for i, place := range places {
		room[kept] = int32(rows.Start + i)
		kept += int(marks[place])
	}
	return room[:kept]
}
