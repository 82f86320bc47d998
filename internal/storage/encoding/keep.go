package encoding

// The functions here list the rows that pass a test in room, which has space for all and may be the rows' own list.
// They write each row and advance only past those that pass, so they have no branch to mispredict.

// KeepBetween returns the rows whose integer is from low to high, which is not less.
func (w Words) KeepBetween(low, high int64, rows Rows, room []int32) []int32 {
	if kind, body := open(w, integerKinds, rows); kind == Packed {
		var b packedBlock
		if b.parse(body); b.outliers.count == 0 && b.width <= maxNarrowWidth && !b.wraps() {
			return b.keepBetween(low, high, rows, room)
		}
	}
	s := newScratch()
	defer s.free()
	values := s[:rows.len()]
	w.read(values, rows, integerKinds)
	return keepBetween(values, low, high, rows, room)
}

// wraps reports whether the values of some codes would pass the greatest integer, and so not ascend with them.
func (f frame) wraps() bool {
	return f.step >= 1<<(62-maxNarrowWidth) || f.base+int64(f.step*f.mask()) < f.base
}

// keepBetween tests the codes themselves, eight at a time.
func (p *codes) keepBetween(low, high int64, rows Rows, room []int32) []int32 {
	top := p.base + int64(p.step*p.mask())
	if high < p.base || low > top {
		return room[:0]
	}
	from, to := (uint64(max(low, p.base)-p.base)+p.step-1)/p.step, uint64(min(high, top)-p.base)/p.step
	if from > to {
		return room[:0]
	}
	kept := 0
	if rows.isSparse() {
		data, width, mask := p.data, p.width, p.mask()
		for _, row := range rows.Rows {
			room[kept] = row
			kept += bit(codeAt(data, width, mask, int(row&rowMask))-from <= to-from)
		}
		return room[:kept]
	}
	s := newScratch()
	defer s.free()
	all, span := s.narrow(), uint32(to-from)
	distances := all[rows.first():][:rows.span()]
	p.unpackNarrow(distances, rows.first(), -int32(from))
	if rows.Rows != nil {
		for _, row := range rows.Rows {
			room[kept] = row
			kept += bit(uint32(all[row&rowMask]) <= span)
		}
		return room[:kept]
	}
	done, kept := keepNarrowFast(distances, span, rows.Start, room)
	for i := done; i < len(distances); i++ {
		room[kept] = int32(rows.Start + i)
		kept += bit(uint32(distances[i]) <= span)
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
