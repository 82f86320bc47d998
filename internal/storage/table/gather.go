package table

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/segment"
	"qserver/internal/vector"
)

// gatherer reads a batch of rows that were picked from anywhere in a view, in any order and perhaps more than once.
// It reads them in the order in which they are stored, with one call for each segment and column where it can.
type gatherer struct {
	view    *View
	columns []*columnReader
	// reversed says that the rows of each range were picked from the last to the first.
	reversed bool

	picks []pick
	rows  int
	// rowBytes is the mean width of a row's strings in the widest segment so far, and mostRows so many as fit a batch.
	rowBytes, mostRows int
	// measured has the segments that count in rowBytes. It is nil if no column has strings.
	measured map[int]bool

	order         []uint64
	listed, ranks []int32
	stored, out   vector.Batch
	copies        *vector.Batch
	picker        vector.Picker
}

// pick is the rows from start up to end of a segment. Once it is read, offset is the first one's place in what was.
type pick struct{ segment, start, end, offset int32 }

// init keeps any readers that the gatherer has, which must be of the same columns.
func (g *gatherer) init(view *View, columns []catalog.ColumnID, reversed bool) {
	g.view, g.reversed, g.mostRows = view, reversed, vector.BatchRows
	for i, id := range columns {
		if i < len(g.columns) {
			g.columns[i].attach(view)
		} else {
			g.columns = append(g.columns, view.newColumnReader(id))
		}
		if view.column(id).Type.HasHeap() && g.measured == nil {
			g.measured, g.mostRows = map[int]bool{}, firstEffort
		}
	}
	g.stored.Columns = make([]*vector.Vector, len(columns))
}

func (g *gatherer) reset() { g.picks, g.rows = g.picks[:0], 0 }

// addRange picks some neighbouring rows of a segment.
func (g *gatherer) addRange(number, start, end int) {
	g.rows += end - start
	added := pick{segment: int32(number), start: int32(start), end: int32(end)}
	if len(g.picks) > 0 && g.picks[len(g.picks)-1].segment == added.segment {
		switch last := &g.picks[len(g.picks)-1]; {
		case !g.reversed && last.end == added.start:
			last.end = added.end
			return
		case g.reversed && last.start == added.end:
			last.start = added.start
			return
		}
	} else if g.measured != nil && !g.measured[number] {
		g.measure(number)
	}
	g.picks = append(g.picks, added)
}

func (g *gatherer) measure(number int) {
	s, width := g.view.layer.rows[number], 0
	for _, column := range g.columns {
		if column.column.Type.HasHeap() {
			width += s.Column(column.column.ID).Width(s.All()) + column.patchedWidth(s, s.All())
		}
	}
	g.measured[number], g.rowBytes = true, max(g.rowBytes, width/s.Rows)
	g.mostRows = max(vector.BatchBytes/(g.rowBytes+1), 1)
}

// read returns the rows that were picked, of which there is at least one. They are good until the next call.
func (g *gatherer) read() *vector.Batch {
	if len(g.columns) == 0 {
		g.out.Rows = g.rows
		return &g.out
	}
	const indexBits, positionBits = 12, 21
	g.order = g.order[:0]
	for i, p := range g.picks {
		g.order = append(g.order, (uint64(p.segment)<<positionBits|uint64(p.start))<<indexBits|uint64(i))
	}
	slices.Sort(g.order)
	for i := range g.order {
		g.order[i] &= 1<<indexBits - 1
	}
	all := &g.stored
	for left, offset := g.order, 0; len(left) > 0; offset += g.stored.Rows {
		s := g.view.layer.rows[g.picks[left[0]].segment]
		var rows segment.Selection
		rows, left = g.nextRead(left, offset)
		for i, column := range g.columns {
			g.stored.Columns[i] = column.read(s, rows)
		}
		if g.stored.Rows = rows.Len(); offset == 0 && len(left) > 0 {
			all = g.emptyCopies()
		}
		if all != &g.stored {
			all.Append(&g.stored)
		}
	}
	return g.inPickedOrder(all)
}

func (g *gatherer) emptyCopies() *vector.Batch {
	if g.copies == nil {
		g.copies = new(vector.Batch)
		for _, column := range g.columns {
			g.copies.Columns = append(g.copies.Columns, vector.New(column.column.Type))
		}
	}
	g.copies.Reset(0)
	return g.copies
}

// nextRead selects the rows of the first of some sorted picks, and of as many more as can be read with it.
// It sets their offsets, counting from one, and returns the picks that are left.
func (g *gatherer) nextRead(picks []uint64, offset int) (segment.Selection, []uint64) {
	// A list is read a value at a time, so a range this long is worth a call of its own.
	const longRange = 32
	first := &g.picks[picks[0]]
	first.offset = int32(offset)
	if len(picks) == 1 || first.end-first.start >= longRange {
		return segment.Selection{Start: int(first.start), End: int(first.end)}, picks[1:]
	}
	g.listed = g.listed[:0]
	for last := (pick{}); len(picks) > 0; picks = picks[1:] {
		p := &g.picks[picks[0]]
		if p.segment != first.segment || p.end-p.start >= longRange {
			break
		}
		// Picks that overlap share their rows. The listed rows from last.start up to last.end have no gap.
		shared := max(last.end-p.start, 0)
		p.offset = int32(offset+len(g.listed)) - shared
		for row := p.start + shared; row < p.end; row++ {
			g.listed = append(g.listed, row)
		}
		last.end = max(last.end, p.end)
	}
	return segment.Listed(g.listed), picks
}

func (g *gatherer) inPickedOrder(all *vector.Batch) *vector.Batch {
	isInOrder, next := true, int32(0)
	for _, p := range g.picks {
		isInOrder = isInOrder && p.offset == next && (!g.reversed || p.end-p.start == 1)
		next += p.end - p.start
	}
	if isInOrder {
		return all
	}
	g.ranks = g.ranks[:0]
	for _, p := range g.picks {
		for i := range p.end - p.start {
			if g.reversed {
				i = p.end - p.start - 1 - i
			}
			g.ranks = append(g.ranks, p.offset+i)
		}
	}
	return g.picker.Pick(all, g.ranks)
}
