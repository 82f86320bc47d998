package encoding

import "math/bits"

// dictionary suits a few values that lie far apart, such as status codes or floats that are no decimals.
//
//	number of entries, list of them, Words of each row's entry
type dictionary struct{}

const maxEntries = 256

func (dictionary) cost(p *profile, best int) int {
	count, distinct := len(p.values), 1
	for i, value := range p.sample[1:] {
		distinct += bit(value != p.sample[i])
	}
	costOf := func(entries int) int {
		// The handicap, for the look-up, is a quarter and one bit.
		return 2*headerBits + entries*int(p.full.width) + count*(4+5*bits.Len(uint(entries-1)))/4
	}
	if distinct > sampleRows*15/16 || costOf(distinct+distinct*distinct/sampleRows) >= best || !p.findEntries() {
		return never
	}
	return costOf(len(p.entries))
}

// findEntries lists the distinct values in entries and each row's among them in derived, unless there are too many.
func (p *profile) findEntries() bool {
	const slotBits = 10
	// slots is an open-addressed table of each entry's number plus one.
	var slots [1 << slotBits]uint16
	numbers := resized(&p.derived, len(p.values))
	p.entries = p.entries[:0]
	for i, value := range p.values {
		slot := uint64(value^value>>32) * 0x9e3779b97f4a7c15 >> (64 - slotBits)
		for slots[slot] != 0 && p.entries[slots[slot]-1] != value {
			slot = (slot + 1) % uint64(len(slots))
		}
		if slots[slot] == 0 {
			if len(p.entries) == maxEntries {
				return false
			}
			p.entries = append(p.entries, value)
			slots[slot] = uint16(len(p.entries))
		}
		numbers[i] = int64(slots[slot] - 1)
	}
	return true
}

func (dictionary) encode(e *Encoder, p *profile) {
	e.count(len(p.entries))
	e.list(p.entries)
	e.choose(p.derived[:len(p.values)], p.inner)
}

func (dictionary) decode(body cursor, dst []int64, start int) {
	count := body.number(maxEntries)
	var entries codes
	body.codes(&entries, count)
	body.decodeInner(dst, start)
	if len(dst) < count {
		for i, number := range dst {
			require(uint64(number) < uint64(count))
			dst[i] = entries.at(int(number))
		}
		return
	}
	var table [maxEntries]int64
	entries.unpack(table[:count], 0)
	for i, number := range dst {
		dst[i] = table[uint8(number)]
	}
}
