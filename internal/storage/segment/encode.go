package segment

import (
	"math"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/storage/encoding"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Finding how to compress strings takes a millisecond or so. A column that may stay
// in memory is spared that, and is encoded again if it goes to a file after all.
const (
	minCompressedBytes      = 256 << 10
	minCompressedSavedBytes = 4 << 10
)

// encodeColumn copies a vector of at least one row into a column in memory.
func encodeColumn(id catalog.ColumnID, v *vector.Vector) *Column {
	return encodeCompressing(id, v, minCompressedBytes)
}

// columnEncoder makes one column.
type columnEncoder struct {
	*Column
	*encoding.Encoder
	values *vector.Vector
	// isNull is nil if no row is.
	isNull []bool
	plan   encoding.TextPlan
	room   []int64
}

// encodeCompressing is encodeColumn with a choice of the fewest bytes of strings that are compressed.
func encodeCompressing(id catalog.ColumnID, v *vector.Vector, minBytes int) *Column {
	c := &Column{id: id, rep: v.Flatten().Type.Rep, rows: v.Len()}
	e := columnEncoder{Column: c, values: v}
	if slices.Contains(v.Nulls, true) {
		e.isNull = v.Nulls
	}
	e.chooseForm()
	blocks := e.summarize()
	if c.isUniform() {
		c.used = 1 << encoding.Constant
		return c
	}
	c.resident, e.Encoder = &directory{blocks: blocks}, encoding.NewEncoder()
	if blocks == nil {
		c.resident.blocks = []block{{summary: c.summary}}
	}
	if entries, codes := e.findEntries(); entries != nil {
		e.writeCoded(entries, codes)
	} else {
		e.writeBlocks(minBytes)
	}
	if symbols := e.plan.Symbols(); symbols != nil {
		c.resident.symbols = new(*symbols)
	}
	e.plan.Close()
	c.used = e.Used
	c.data = e.Finish()
	c.blockBytes = len(c.data)
	return c
}

func textOf(v *vector.Vector, row int) string {
	if v.IsNull(row) {
		return ""
	}
	return v.Text(row)
}

func (e *columnEncoder) chooseForm() {
	v := e.values
	if e.scale = v.Scale; v.High == nil {
		return
	}
	low, high := boundsOf(v.High, e.isNull)
	switch {
	case low > high:
	case low == high && (low >= 0 || e.rep != types.RepNumeric):
		e.scale = low
	case e.rep == types.RepNumeric && slices.Contains(v.High, types.NumericWide):
		e.form = formWithWide
	default:
		e.form = formWithHigh
	}
}

// summarize sets the column's summary, and returns the blocks with theirs if there are several.
func (e *columnEncoder) summarize() (blocks []block) {
	if e.rows <= BlockRows {
		e.summary = e.summaryOf(e.all())
		return nil
	}
	e.low, e.high, blocks = math.MaxInt64, math.MinInt64, make([]block, e.blockCount())
	for number := range blocks {
		b := e.summaryOf(e.block(number))
		blocks[number].summary = b
		e.summary = summary{min(e.low, b.low), max(e.high, b.high), e.nulls + b.nulls, e.width + b.width}
	}
	return blocks
}

func (e *columnEncoder) summaryOf(rows Selection) (s summary) {
	nulls := e.nullsOf(rows)
	for _, null := range nulls {
		s.nulls += count(null)
	}
	s.low, s.high = boundsOf(orderKeys(e.values, rows.Start, rows.End, &e.room), nulls)
	if e.rep == types.RepBytes || e.form == formWithWide {
		for row := rows.Start; row < rows.End; row++ {
			s.width += len(e.text(row))
		}
	}
	return s
}

func (e *columnEncoder) nullsOf(rows Selection) []bool {
	if e.isNull == nil {
		return nil
	}
	return e.isNull[rows.Start:rows.End]
}

// text returns a row's string, or its bytes if it is a wide numeric.
func (e *columnEncoder) text(row int) string {
	if e.form == formWithWide && e.values.High[row] != types.NumericWide {
		return ""
	}
	return textOf(e.values, row)
}

func (e *columnEncoder) writeBlocks(minBytes int) {
	if e.rep == types.RepBytes && e.width >= minBytes {
		e.plan = encoding.PlanTexts(e.rows, e.width, e.text)
	}
	for number := range e.resident.blocks {
		b := &e.resident.blocks[number]
		if b.start = len(e.Data); b.low <= b.high {
			e.writeBlock(e.block(number), b.summary)
		} else {
			e.Used |= 1 << encoding.Constant
		}
		b.end = len(e.Data)
	}
	if e.rows >= minSketchedRows && e.id != catalog.RowIDColumn && e.id != catalog.XminColumn {
		sketch := new(Sketch)
		sketch.addAll(e.values)
		e.resident.sketch.Store(sketch)
	}
}

// writeBlock writes the blockParts of some rows, of which not all are NULL.
func (e *columnEncoder) writeBlock(rows Selection, s summary) {
	var nulls []bool
	if s.nulls > 0 {
		nulls = e.nullsOf(rows)
		e.Section(func() { e.Flags(nulls) })
	}
	writeTexts := func() { e.Texts(rows.Len(), func(i int) string { return e.text(rows.Start + i) }, e.plan) }
	if e.form >= formWithHigh {
		e.Section(func() { e.Integers(e.zeroed(e.values.High[rows.Start:rows.End], nulls)) })
	}
	if e.form == formWithWide {
		e.Section(writeTexts)
	}
	switch words := e.values.Words[rows.Start:rows.End]; {
	case e.rep == types.RepBytes:
		writeTexts()
	case e.rep == types.RepFloat:
		e.Floats(e.bridged(words, nulls))
	case s.low < s.high:
		e.Integers(e.bridged(words, nulls))
	default:
		e.Used |= 1 << encoding.Constant
	}
}

// bridged returns some words with a neighbour's beneath each NULL, which so ends no run and widens no frame.
func (e *columnEncoder) bridged(words []int64, nulls []bool) []int64 {
	if nulls == nil {
		return words
	}
	bridged, last := vector.Sized(&e.room, len(words)), words[slices.Index(nulls, false)]
	for i, word := range words {
		if !nulls[i] {
			last = word
		}
		bridged[i] = last
	}
	return bridged
}

// zeroed returns some Highs with 0 beneath each NULL, since a neighbour's might be a mark.
func (e *columnEncoder) zeroed(high []int64, nulls []bool) []int64 {
	zeroed := vector.Sized(&e.room, len(high))
	copy(zeroed, high)
	for i, null := range nulls {
		if null {
			zeroed[i] = 0
		}
	}
	return zeroed
}

const (
	// A dictionary pays if each entry stands for this many rows.
	rowsPerEntry = 4
	// Below this many short rows it is not worth the search.
	dictionaryMinRows = 64
)

// findEntries returns the distinct strings and each row's among them, or nil if there are too many.
func (e *columnEncoder) findEntries() (entries []string, codes []uint16) {
	if e.rep != types.RepBytes || (e.rows < dictionaryMinRows && e.width < vector.BatchBytes) {
		return nil, nil
	}
	v, limit := e.values, min(e.rows/rowsPerEntry, math.MaxUint16)
	// slots is an open-addressed table of each entry's code plus one.
	slots := make([]uint16, 2<<bits.Len(uint(limit)))
	mask := uint64(len(slots) - 1)
	codes = make([]uint16, e.rows)
	for row := range codes {
		if v.IsNull(row) {
			continue
		}
		text := v.Text(row)
		slot := xxh3.HashString(text) & mask
		for slots[slot] != 0 && entries[slots[slot]-1] != text {
			slot = (slot + 1) & mask
		}
		if slots[slot] == 0 {
			if len(entries) == limit {
				return nil, nil
			}
			entries = append(entries, text)
			slots[slot] = uint16(len(entries))
		}
		codes[row] = slots[slot] - 1
	}
	for row, null := range e.isNull {
		if null {
			codes[row] = uint16(len(entries))
		}
	}
	return entries, codes
}

func (e *columnEncoder) writeCoded(entries []string, codes []uint16) {
	d := e.resident
	for number := range d.blocks {
		b, rows := &d.blocks[number], e.block(number)
		words := vector.Sized(&e.room, rows.Len())
		for i, code := range codes[rows.Start:rows.End] {
			words[i] = int64(code)
		}
		b.start = len(e.Data)
		e.Integers(words)
		b.end = len(e.Data)
	}
	sketch, bytes := new(Sketch), 0
	for _, entry := range entries {
		sketch.add(xxh3.HashString(entry))
		e.longest, bytes = max(e.longest, len(entry)), bytes+len(entry)
	}
	d.sketch.Store(sketch)
	if e.entries, e.Used = len(entries), e.Used|1<<encoding.Dictionary; bytes >= minCompressedBytes/8 {
		e.plan = encoding.PlanTexts(len(entries), bytes, func(i int) string { return entries[i] })
	}
	d.entryBlocks = make([]extent, (len(entries)+BlockRows-1)/BlockRows)
	for done, part := range (Selection{End: len(entries)}).byBlock {
		b := &d.entryBlocks[done/BlockRows]
		b.start = len(e.Data)
		e.Texts(part.Len(), func(i int) string { return entries[done+i] }, e.plan)
		b.end = len(e.Data)
	}
	e.Used &^= 1 << encoding.Plain
}
