package segment

import (
	"strings"

	"qserver/internal/storage/encoding"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Decoder reads columns into a vector that it reuses.
type Decoder struct {
	vector.Vector
	codes []int32
	spans []int64
	// window has some words or codes of the column windowed, for Value.
	windowed *Column
	window   encoding.Window
}

// NewDecoder returns a decoder of columns of a type.
func NewDecoder(t *types.Type) *Decoder { return &Decoder{Vector: vector.Vector{Type: t}} }

// Read returns some rows of a column. They are good until the next call, and so are their strings.
func (d *Decoder) Read(c *Column, rows Selection) *vector.Vector {
	if c.entries > 0 {
		d.readCoded(c, rows)
		return &d.Vector
	}
	d.Reset(rows.Len())
	switch {
	case c.rep == types.RepNumeric && c.hasOneScale():
		d.SetScale(c.scale)
	case c.rep == types.RepNumeric:
		d.RowScales()
	case c.rep == types.RepInterval:
		fill(d.High, c.scale)
	}
	if c.isUniform() {
		d.readUniform(c.summary, 0, rows.Len())
	} else {
		d.readBlocks(c, rows)
	}
	return &d.Vector
}

// Value returns one row of a column. Its bytes stay good after later calls. Rows near the last are the quickest.
func (d *Decoder) Value(c *Column, row int) types.Value {
	if (d.windowed != c || !d.window.Has(row)) && !d.moveWindow(c, row) {
		value := d.Read(c, Selection{Start: row, End: row + 1}).Value(0)
		value.Bytes = strings.Clone(value.Bytes)
		return value
	}
	if c.entries > 0 {
		return c.dictionaryOf(c.directory(), d.Type).Value(int(d.window.At(row)))
	}
	return types.Value{Word: d.window.At(row), High: c.scale}
}

// moveWindow reports false if a row's value takes more than a word or a code.
func (d *Decoder) moveWindow(c *Column, row int) bool {
	number := row / BlockRows
	b := c.blockSummary(number)
	switch {
	case c.entries > 0:
	case c.rep == types.RepBytes || c.form != formSimple || b.nulls > 0:
		return false
	case b.low == b.high && c.wordsAreKeys():
		d.window.Fill(encoding.Rows(c.block(number)), b.low)
		d.windowed = c
		return true
	}
	directory, data := c.directory(), c.hold()
	defer c.release()
	d.window.Move(c.blockData(data, directory, number), row)
	d.windowed = c
	return true
}

func fill[T int64 | bool](dst []T, value T) {
	if len(dst) > 0 {
		dst[0] = value
	}
	for done := 1; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}

// readUniform sets the vector's rows from start up to end, where they are all NULL or all have one word.
func (d *Decoder) readUniform(rows summary, start, end int) {
	if rows.low <= rows.high {
		fill(d.Words[start:end], rows.low)
		return
	}
	clear(d.Words[start:end])
	fill(d.NullMask()[start:end], true)
	if d.High != nil {
		clear(d.High[start:end])
	}
}

func (d *Decoder) readBlocks(c *Column, rows Selection) {
	directory, data := c.directory(), c.hold()
	defer c.release()
	if number := rows.Start / BlockRows; rows.isInOneBlock() && c.hasOnlyWords(&directory.blocks[number].summary) {
		encoding.Words(c.blockData(data, directory, number)).Read(d.Words, encoding.Rows(rows))
		return
	}
	for done, part := range rows.byBlock {
		b := c.openBlock(data, directory, part.Start/BlockRows)
		d.readBlock(c, directory, &b, encoding.Rows(part), done, done+part.Len())
	}
}

// readBlock sets the vector's rows from start up to end to some rows of one block.
func (d *Decoder) readBlock(c *Column, directory *directory, b *blockParts, rows encoding.Rows, start, end int) {
	switch {
	case b.words != nil:
		b.words.Read(d.Words[start:end], rows)
	case b.texts != nil && c.rep == types.RepBytes:
		if directory.expansions == nil || end-start < d.Len() || !d.readExpanded(b.texts, rows, c, directory) {
			d.readTexts(d.Words[start:end], b.texts, rows, directory)
		}
	default:
		d.readUniform(directory.blocks[rows.Start/BlockRows].summary, start, end)
	}
	if b.nulls != nil {
		b.nulls.Read(d.NullMask()[start:end], rows)
	}
	if b.high != nil {
		b.high.Read(d.High[start:end], rows)
	}
	if b.texts == nil || c.form != formWithWide {
		return
	}
	spans := vector.Sized(&d.spans, end-start)
	d.readTexts(spans, b.texts, rows, directory)
	for i, mark := range d.High[start:end] {
		if mark == types.NumericWide {
			d.Words[start+i] = spans[i]
		}
	}
}

func (d *Decoder) readTexts(spans []int64, texts encoding.Texts, rows encoding.Rows, directory *directory) {
	const keptBytes = 4 * vector.BatchBytes
	heap := texts.Read(spans, d.Heap, rows, directory.textSource(rows.Start/BlockRows))
	// A large heap is not kept for the next use, which an idle reader may never have.
	if cap(heap) > keptBytes && cap(d.Heap) <= keptBytes {
		d.BorrowHeap(nil)
	}
	d.Heap = heap
}

func (d *Decoder) readCoded(c *Column, rows Selection) {
	directory, data := c.directory(), c.hold()
	defer c.release()
	codes := vector.Sized(&d.codes, rows.Len())
	for done, part := range rows.byBlock {
		encoding.Words(c.blockData(data, directory, part.Start/BlockRows)).ReadNarrow(codes[done:], encoding.Rows(part))
	}
	d.Pick(c.dictionaryOf(directory, d.Type), codes)
}

// dictionaryOf returns the dictionary as a vector of a type. It is the same one
// for as long as it stays in the cache, so that operators can keep work by its address.
func (c *Column) dictionaryOf(d *directory, t *types.Type) *vector.Vector {
	v := d.dictionary.Peek()
	if v == nil {
		v = d.dictionary.Get(func() (*vector.Vector, int) { return c.loadDictionary(d, t) })
	}
	if v.Type != t && !v.Type.Equal(t) {
		var bytes int
		v, bytes = c.loadDictionary(d, t)
		d.dictionary.Put(v, bytes)
	}
	return v
}

func (c *Column) loadDictionary(d *directory, t *types.Type) (v *vector.Vector, bytes int) {
	data := c.hold()
	defer c.release()
	v = vector.New(t)
	v.Reset(c.entries + min(c.nulls, 1))
	for done, part := range (Selection{End: c.entries}).byBlock {
		texts := encoding.Texts(c.checked(data, &d.entryBlocks[done/BlockRows]))
		v.Heap = texts.Read(v.Words[done:], v.Heap, encoding.Rows(part), encoding.TextSource{Symbols: d.symbols})
	}
	if c.nulls > 0 {
		v.SetNull(c.entries)
	}
	// An operator would hold on to a large one outside the cache's budget.
	const longEntryBytes = 1 << 10
	if len(v.Heap) > min(vector.BatchBytes, longEntryBytes*c.entries) {
		v.Measure()
	} else {
		v.MarkDictionary()
	}
	return v, v.Size()
}

// typeOfRep has a type that can carry the values of each Rep, for work that only moves them.
var typeOfRep = [...]*types.Type{
	types.RepInt: types.Int8, types.RepFloat: types.Float8, types.RepNumeric: types.Numeric,
	types.RepInterval: types.Interval, types.RepBytes: types.Bytea,
}

// carrier returns a type for work that only moves the values: that
// of the cached dictionary if there is one, so that it stays.
func (c *Column) carrier() *types.Type {
	if c.entries > 0 {
		if cached := c.directory().dictionary.Peek(); cached != nil {
			return cached.Type
		}
	}
	return typeOfRep[c.rep]
}

// decodeWith returns all the values, for work that only moves them.
func (c *Column) decodeWith(decoder *Decoder) *vector.Vector {
	decoder.Type = c.carrier()
	return decoder.Read(c, c.all())
}
