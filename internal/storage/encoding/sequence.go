package encoding

// constant is one value in every row.
//
//	value
type constant struct{}

func (constant) cost(p *profile, _ int) int {
	if p.changes > 0 {
		return never
	}
	return 0
}

func (constant) encode(e *Encoder, p *profile) { e.integer(p.low) }

func (constant) decode(body cursor, dst []int64, _ int) { fill(dst, body.integer()) }

func (constant) pluck(body cursor, dst []int64, _ Rows) bool {
	fill(dst, body.integer())
	return true
}

// sequence is values with one stride, such as serial numbers, regular times and the ends of strings of one length.
//
//	first value, stride
type sequence struct{}

func (sequence) cost(p *profile, _ int) int {
	if p.changes == 0 {
		return never
	}
	stride := p.values[1] - p.values[0]
	for i, value := range p.values[1:] {
		if value-p.values[i] != stride {
			return never
		}
	}
	return 0
}

func (sequence) encode(e *Encoder, p *profile) {
	e.integer(p.values[0])
	e.integer(p.values[1] - p.values[0])
}

func (sequence) decode(body cursor, dst []int64, start int) {
	value, stride := body.integer(), body.integer()
	value += int64(start) * stride
	for ; len(dst) >= 4; dst, value = dst[4:], value+4*stride {
		dst[0], dst[1], dst[2], dst[3] = value, value+stride, value+2*stride, value+3*stride
	}
	for i := range dst {
		dst[i] = value + int64(i)*stride
	}
}

func (sequence) pluck(body cursor, dst []int64, rows Rows) bool {
	first, stride := body.integer(), body.integer()
	for i, row := range rows.Rows {
		dst[i] = first + int64(row&rowMask)*stride
	}
	return true
}
