package encoding

import (
	"math"
	"slices"
)

// Words is a block of 64-bit words: integers, or the bits of floats.
type Words []byte

// wordEncoding is one way to store Words. Its bytes follow the block's header.
type wordEncoding interface {
	// cost estimates the bits that the values would take, with a handicap if they would be slow to read.
	// It may give up, and return never, once that is sure to be more than the best so far.
	cost(p *profile, best int) int
	encode(e *Encoder, p *profile)
	// decode sets dst to the values from start on.
	decode(body cursor, dst []int64, start int)
}

const never = math.MaxInt

var wordEncodings = [...]wordEncoding{
	Constant: constant{}, Sequence: sequence{}, Packed: packed{}, Delta: delta{}, Runs: runs{},
	Dictionary: dictionary{}, Decimal: decimal{}, Folded: folded{},
}

const (
	integerKinds Kinds = 1<<Constant | 1<<Sequence | 1<<Packed | 1<<Delta | 1<<Runs | 1<<Dictionary
	wordKinds          = integerKinds | 1<<Decimal | 1<<Folded
	// directKinds are read with no search, and are chosen with no sample.
	directKinds Kinds = 1<<Constant | 1<<Sequence | 1<<Packed
)

// Integers appends Words of at least one integer.
func (e *Encoder) Integers(values []int64) { e.choose(values, integerKinds) }

// Floats appends Words of the bits of at least one float.
func (e *Encoder) Floats(words []int64) { e.choose(words, wordKinds) }

// choose appends values in the cheapest of some encodings, of which Packed is one.
func (e *Encoder) choose(values []int64, allowed Kinds) {
	if e.depth == len(e.levels) {
		e.levels = append(e.levels, new(profile))
	}
	p := e.levels[e.depth]
	if len(values) < minSampledRows {
		allowed &= directKinds
	}
	p.take(values, allowed)
	p.isColumn = e.depth == 0
	kind, best := Packed, never
	for k := Constant; int(k) < len(wordEncodings) && best > 0; k++ {
		if !allowed.Has(k) {
			continue
		}
		if cost := wordEncodings[k].cost(p, best); cost < best {
			kind, best = k, cost
		}
	}
	start, used := len(e.Data), e.Used
	e.encodeAs(kind, p)
	// A sample can mislead, but no block is left much larger than plain packing would make it.
	if !directKinds.Has(kind) && len(e.Data)-start > len(values)*int(p.full.width)/8+2*headerBits/8 {
		e.Data, e.Used = e.Data[:start], used
		e.encodeAs(Packed, p)
	}
	p.values = nil
}

func (e *Encoder) encodeAs(kind Kind, p *profile) {
	e.begin(kind, len(p.values))
	p.inner = p.allowed &^ (1 << kind) & integerKinds
	e.depth++
	wordEncodings[kind].encode(e, p)
	e.depth--
}

// Read sets dst to the values of some rows.
func (w Words) Read(dst []int64, rows Rows) { w.read(dst[:rows.len()], rows, wordKinds) }

func (w Words) read(dst []int64, rows Rows, allowed Kinds) {
	kind, body := open(w, allowed, rows)
	if rows.Rows == nil {
		wordEncodings[kind].decode(body, dst, rows.first())
		return
	}
	if plucker, ok := wordEncodings[kind].(plucker); ok && plucker.pluck(body, dst, rows) {
		return
	}
	room := newScratch()
	for done, stretch := range rows.stretches {
		from, to := stretch.groups(body.values)
		wordEncodings[kind].decode(body, room[from:to], from)
		pick(dst[done:], (*[BlockRows]int64)(room[:]), stretch)
	}
	room.free()
}

// plucker is a wordEncoding that can often read listed rows without those between them.
type plucker interface {
	pluck(body cursor, dst []int64, rows Rows) (done bool)
}

// decodeInner sets dst to the values from start on of the block that a body ends with.
func (c *cursor) decodeInner(dst []int64, start int) {
	kind, body := open(c.data, c.inner&integerKinds, Rows{End: start + len(dst)})
	wordEncodings[kind].decode(body, dst, start)
}

// ReadNarrow is Read for values that fit 32 bits, such as the codes of a dictionary.
func (w Words) ReadNarrow(dst []int32, rows Rows) { w.readNarrow(dst[:rows.len()], rows, integerKinds) }

func (w Words) readNarrow(dst []int32, rows Rows, allowed Kinds) {
	kind, body := open(w, allowed, rows)
	var block packedBlock
	if kind == Constant {
		fill(dst, int32(body.integer()))
		return
	}
	if kind == Packed {
		block.parse(body)
	}
	switch {
	case kind == Packed && block.outliers.count == 0 && rows.isSparse():
		pluck(dst, &block.codes, rows.Rows)
	case kind == Packed && block.isNarrow() && rows.Rows == nil:
		block.decodeNarrow(dst, rows.first())
	case kind == Runs && rows.Rows == nil:
		decodeRuns(body, dst, rows.first())
	case kind == Packed && block.isNarrow() && !rows.isSparse():
		room := newScratch()
		from, to := rows.groups(body.values)
		block.decodeNarrow(room.narrow()[from:to], from)
		pick(dst, room.narrow(), rows)
		room.free()
	default:
		room := newScratch()
		w.read(room[:len(dst)], rows, allowed)
		for i, value := range room[:len(dst)] {
			dst[i] = int32(value)
		}
		room.free()
	}
}

const (
	sampleRows = 64
	// minSampledRows keeps the smallest commits from paying for a sample that could save only a few bytes.
	minSampledRows = sampleRows
	// headerBits is about what a frame takes, and placeBits what a row's place in a block does.
	headerBits, placeBits = 80, 11
)

// profile is what the encodings know of the values that they compete for, and their working memory.
type profile struct {
	values         []int64
	allowed, inner Kinds
	// isColumn says that the values are a column's own, and not what another encoding made of them.
	isColumn  bool
	low, high int64
	// changes counts the values that differ from the one before.
	changes int
	// full is the frame that holds all values.
	full frame
	// sample is in ascending order. It is empty if there are few values.
	sample []int64

	// What an encoding's cost works out for its encode.
	trimmed frame
	scaling scaling
	entries []int64

	sampleRoom           [sampleRows]int64
	derived, marks, rest []int64
}

// survey returns the least and greatest of some values, and how many differ from the one before.
func survey(values []int64) (low, high int64, changes int) {
	done, low, high, changes := surveyFast(values)
	for i, value := range values[done+1:] {
		low, high, changes = min(low, value), max(high, value), changes+bit(value != values[done+i])
	}
	return low, high, changes
}

// Bounds returns the least and greatest of at least one value.
func Bounds(values []int64) (low, high int64) {
	low, high, _ = survey(values)
	return low, high
}

func (p *profile) take(values []int64, allowed Kinds) {
	low, high, changes := survey(values)
	p.values, p.allowed, p.low, p.high, p.changes = values, allowed, low, high, changes
	p.full, p.sample = frameOf(values, low, high), nil
	if len(values) >= minSampledRows && changes > 0 {
		p.sample = p.sampleRoom[:]
		for i := range p.sample {
			p.sample[i] = values[p.sampled(i)]
		}
		slices.Sort(p.sample)
	}
}

// sampled returns the place of a sample's i'th value. The places are uneven, lest they keep step with a pattern.
func (p *profile) sampled(i int) int {
	const golden = 0x9e3779b1
	return (i<<8 + int(uint32(i*i)*golden>>24)) * len(p.values) / (sampleRows << 8)
}
