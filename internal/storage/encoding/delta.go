package encoding

import (
	"math/bits"
	"slices"
)

// delta stores each value's difference from the one before. A jump, as between two series, becomes an exception of
// the inner block. An anchor is the value before each anchorRows rows, so that a read need not begin at the first.
//
//	list of anchors, Words of differences
type delta struct{}

const anchorRows = 128

func (delta) cost(p *profile, best int) int {
	count := len(p.values)
	// Summing takes about as long as unpacking, which is not worth a small gain.
	fixed := 2*headerBits + count/anchorRows*int(p.full.width) + count/4
	if fixed >= best {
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

func (delta) encode(e *Encoder, p *profile) {
	differences := resized(&p.derived, len(p.values))
	for i, value := range p.values[1:] {
		differences[i+1] = value - p.values[i]
	}
	// The first is free, and must not be an outlier.
	differences[0], p.marks = differences[1], p.marks[:0]
	for i := 0; i < len(differences); i += anchorRows {
		p.marks = append(p.marks, p.values[i]-differences[i])
	}
	e.list(p.marks)
	e.choose(differences, p.inner)
}

func (delta) decode(body cursor, dst []int64, start int) {
	anchors := body.codes((body.values + anchorRows - 1) / anchorRows)
	before, lead := anchors.at(start/anchorRows), start%anchorRows
	if lead == 0 {
		body.decodeInner(dst, start)
		accumulate(dst, before)
		return
	}
	room := newScratch()
	// Whole groups of eight are unpacked at once.
	values := room[:min((lead+len(dst)+7)&^7, body.values-(start-lead))]
	body.decodeInner(values, start-lead)
	accumulate(values, before)
	copy(dst, values[lead:])
	room.free()
}

// accumulate turns differences into values.
func accumulate(values []int64, before int64) {
	done := accumulateFast(values, before)
	if done > 0 {
		before = values[done-1]
	}
	for i := done; i < len(values); i++ {
		before += values[i]
		values[i] = before
	}
}
