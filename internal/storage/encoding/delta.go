package encoding

import (
	"math/bits"
	"slices"
)

// delta stores each value's difference from the one before. A jump, as between two series, becomes an exception of
// the inner block. An anchor is the value before each anchorRows rows, so that a read need not begin at the first.
//
// What is summed is the values' codes in the block's frame, if
// those fit 32 bits, since twice as many are then summed at once.
//
//	frame, list of anchors, Words of differences
type delta struct{}

const (
	anchorRows     = 128
	maxSummedWidth = 32
)

func (delta) cost(p *profile, best int) int {
	count := len(p.values)
	// Summing takes about as long as unpacking, which is not worth a small gain.
	fixed := 2*headerBits + count/anchorRows*int(p.full.width) + count/4
	if fixed >= best || p.looksLikeForeignKey() {
		return never
	}
	var sample [sampleRows]int64
	sizes := 0
	for i := range sample {
		place := max(p.sampled(i), 1)
		sample[i] = p.values[place] - p.values[place-1]
		sizes += bits.Len64(uint64(max(sample[i], -sample[i])))
	}
	// Values in no order differ by a third of their range, and need no closer look.
	if sizes > sampleRows*(bits.Len64(uint64(p.high-p.low))-2) {
		return never
	}
	slices.Sort(sample[:])
	f, missed := trim(sample[:], sample[0], sample[sampleRows-1])
	return fixed + count*int(f.width)*9/8 + missed*count/sampleRows*(placeBits+int(p.full.width))
}

// looksLikeForeignKey reports whether a column's integers ascend through a short
// range with a few rows for each, as an order's number does among its lines. Joins
// read such a column whole and then sparsely, and its frame is narrow already.
func (p *profile) looksLikeForeignKey() bool {
	const fewestRows, mostRows, widest = 2, 8, 12
	count := len(p.values)
	return p.isColumn && p.full.step == 1 && p.full.width <= widest &&
		fewestRows*p.changes <= count && count <= mostRows*p.changes && slices.IsSorted(p.values)
}

func (delta) encode(e *Encoder, p *profile) {
	f := p.full
	if f.width > maxSummedWidth {
		f = frame{step: 1, width: 64}
	}
	differences, by, last := resized(&p.derived, len(p.values)), newDivisor(f.step), uint64(0)
	for i, value := range p.values {
		code := by.divide(value - f.base)
		differences[i], last = int64(code-last), code
	}
	// The first is free, and must not be an outlier.
	differences[0], p.marks = differences[1], p.marks[:0]
	for i := 0; i < len(differences); i += anchorRows {
		p.marks = append(p.marks, int64(by.divide(p.values[i]-f.base))-differences[i])
	}
	e.frame(f)
	e.list(p.marks)
	e.choose(differences, p.inner)
}

type deltaBlock struct {
	frame
	anchors codes
	// rest is at the differences.
	rest cursor
}

func (b *deltaBlock) parse(body cursor) {
	body.frame(&b.frame)
	body.codes(&b.anchors, (body.values+anchorRows-1)/anchorRows)
	b.rest = body
}

// around returns the rows from the anchor before some to the end of a group of eight, which are unpacked at once.
func (b *deltaBlock) around(start, count int) (from, to int) {
	return start - start%anchorRows, min((start+count+7)&^7, b.rest.values)
}

// sumCodes sets the codes of at least some rows in room, which has a place for each of the block's.
func (b *deltaBlock) sumCodes(room *[BlockRows]int32, start, count int) {
	from, to := b.around(start, count)
	codes, sum := room[from:to], int32(b.anchors.at(from/anchorRows))
	Words(b.rest.data).readNarrow(codes, Rows{Start: from, End: to}, b.rest.inner&integerKinds)
	done := sumNarrowFast(codes, sum)
	if done > 0 {
		sum = codes[done-1]
	}
	for i := done; i < len(codes); i++ {
		sum += codes[i]
		codes[i] = sum
	}
}

func (delta) decode(body cursor, dst []int64, start int) {
	var b deltaBlock
	b.parse(body)
	room := newScratch()
	if b.width <= maxSummedWidth {
		b.sumCodes(room.narrow(), start, len(dst))
		b.widen(dst, room.narrow()[start:])
	} else {
		from, to := b.around(start, len(dst))
		b.rest.decodeInner(room[from:to], from)
		sum := b.anchors.at(from / anchorRows)
		for _, difference := range room[from:start] {
			sum += difference
		}
		for i, difference := range room[start:][:len(dst)] {
			sum += difference
			dst[i] = sum
		}
	}
	room.free()
}

func (delta) pluck(body cursor, dst []int64, rows Rows) bool {
	var b deltaBlock
	if b.parse(body); b.width > maxSummedWidth || rows.isDense() {
		return false
	}
	room := newScratch()
	for done, stretch := range rows.stretches {
		b.sumCodes(room.narrow(), stretch.first(), stretch.span())
		b.widenListed(dst[done:], room.narrow(), stretch.Rows)
	}
	room.free()
	return true
}
