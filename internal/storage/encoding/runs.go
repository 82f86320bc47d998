package encoding

// runs stores a value once for each run of rows that have it.
//
//	number of runs, list of their ends, Words of their values
type runs struct{}

// runHandicap is in bits. Each run costs a mispredicted branch, which is the time to unpack dozens of values.
const runHandicap = 32

func (runs) cost(p *profile, _ int) int {
	if p.looksLikeForeignKey() {
		return never
	}
	return 2*headerBits + (p.changes+1)*(placeBits+int(p.full.width)+runHandicap)
}

func (runs) encode(e *Encoder, p *profile) {
	ends, values := resized(&p.marks, p.changes+1)[:0], resized(&p.derived, p.changes+1)[:0]
	for i, value := range p.values[1:] {
		if value != p.values[i] {
			ends, values = append(ends, int64(i+1)), append(values, p.values[i])
		}
	}
	ends, values = append(ends, int64(len(p.values))), append(values, p.values[len(p.values)-1])
	e.count(len(ends))
	e.list(ends)
	e.choose(values, p.inner)
}

func (runs) decode(body cursor, dst []int64, start int) { decodeRuns(body, dst, start) }

func decodeRuns[T int32 | int64](body cursor, dst []T, start int) {
	count := body.number(body.values)
	var ends codes
	body.codes(&ends, count)
	first := ends.search(count, int64(start+1))
	last := first
	if len(dst) > 1 {
		last = ends.search(count, int64(start+len(dst)))
	}
	require(first <= last && last < count)
	room := newScratch()
	values := room[:last+1-first]
	body.decodeInner(values, first)
	done := 0
	for i, value := range values[:len(values)-1] {
		end := int(ends.at(first+i)) - start
		require(done <= end && end <= len(dst))
		fill(dst[done:end], T(value))
		done = end
	}
	fill(dst[done:], T(values[len(values)-1]))
	room.free()
}
