package segment

import (
	"sync/atomic"

	"qserver/internal/catalog"
	"qserver/internal/storage/cache"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/encoding"
	"qserver/internal/types"
)

// Column is the values of one column of a segment, as encoded blocks of BlockRows rows.
//
// Its bytes are in memory or in a file. Those in a file are followed by their directory, which is read when
// first needed and may be evicted, so the Column itself has the same small size however many rows it has.
// Every byte of a file is checked before it is used: the record has the directory's checksum, and the
// directory has each block's. No slice of a file is kept past release, since the file may then be unmapped.
type Column struct {
	id   catalog.ColumnID
	rep  types.Rep
	form form
	used encoding.Kinds
	rows int
	summary
	// scale is the High of every row, if the form is formSimple: a numeric's scale, or an interval's months and days.
	scale int64
	// entries is the length of the dictionary, or 0 if there is none, and longest that of its longest string.
	// NULL has the code after the last.
	entries, longest int

	blockBytes int
	// data and resident are the blocks and directory of a column in memory.
	data     []byte
	resident *directory

	file                   *disk.File
	offset, directoryBytes int
	checksum               uint32
	cached                 cache.Slot[directory]

	// verified is for a raw column, which has one checksum.
	verified atomic.Bool
	// order is found when AscendsFrom first needs it.
	order atomic.Uint32
}

// form says what a column's blocks hold besides NULLs and words or strings.
type form uint8

const (
	formSimple form = iota
	// formWithHigh has each row's High.
	formWithHigh
	// formWithWide also has a string for each row, which is empty but for the numerics that do not fit a word.
	formWithWide
	// formRaw is an array of words that is searched in place. It has no blocks.
	formRaw
)

// summary sums up some rows of a column.
type summary struct {
	// low and high bound the order keys of the values; see orderKeys. With no value, low > high.
	low, high int64
	nulls     int
	// width is the total length of the strings.
	width int
}

// Bounds returns the least and greatest order key in the column. With no value, low > high. It reads no file.
func (c *Column) Bounds() (low, high int64) { return c.low, c.high }

// Nulls returns the number of NULLs in the column. It reads no file.
func (c *Column) Nulls() int { return c.nulls }

// BlockBounds is Bounds and Nulls for one block. It may read the file.
func (c *Column) BlockBounds(number int) (low, high int64, nulls int) {
	b := c.blockSummary(number)
	return b.low, b.high, b.nulls
}

func (c *Column) blockSummary(number int) summary {
	switch {
	case c.rows <= BlockRows:
		return c.summary
	case c.isUniform():
		return summary{low: c.low, high: c.high, nulls: min(c.nulls, c.block(number).Len())}
	}
	return c.directory().blocks[number].summary
}

func (c *Column) all() Selection  { return Selection{End: c.rows} }
func (c *Column) blockCount() int { return blocksFor(c.rows) }

func blocksFor(rows int) int { return (rows + BlockRows - 1) / BlockRows }

// block returns the rows of a block.
func (c *Column) block(number int) Selection {
	return Selection{Start: number * BlockRows, End: min((number+1)*BlockRows, c.rows)}
}

// hasOneScale reports whether a numeric column's words compare as its values do.
func (c *Column) hasOneScale() bool { return c.form == formSimple }

// wordsAreKeys reports whether the order keys are the words, so that rows whose bounds are equal need store none.
func (c *Column) wordsAreKeys() bool { return c.rep != types.RepFloat && c.rep != types.RepBytes }

// isUniform reports whether the summary tells every value. Such a column has no bytes, and no directory.
func (c *Column) isUniform() bool {
	return c.nulls == c.rows || (c.form == formSimple && c.wordsAreKeys() && c.nulls == 0 && c.low == c.high)
}

// CopiesStrings reports whether a read of the column, which may be nil, makes a copy of each row's string.
func (c *Column) CopiesStrings() bool { return c != nil && c.width > 0 && c.entries == 0 }

// size returns the bytes that the values take. Strings in memory count in full, since merging them decodes them.
func (c *Column) size() int {
	if c.file == nil && c.entries == 0 {
		return max(c.blockBytes, c.width)
	}
	return c.blockBytes + c.directoryBytes
}

// Width returns the total length of the strings in a range of rows, or a bound on it. A nil column has none.
// For all of the rows it is exact, and reads no file.
func (c *Column) Width(rows Selection) (width int) {
	switch {
	case c == nil || c.width == 0 || rows.Len() == 0:
		return 0
	case rows.Len() == c.rows:
		return c.width
	case c.entries > 0:
		return min(c.longest*rows.Len(), c.width)
	}
	for _, part := range (Selection{Start: rows.Start, End: rows.End}).byBlock {
		width += c.widthInBlock(part)
	}
	return width
}

func (c *Column) widthInBlock(rows Selection) int {
	number := rows.Start / BlockRows
	whole := c.blockSummary(number).width
	if whole == 0 || rows.Len() == c.block(number).Len() {
		return whole
	}
	data := c.hold()
	defer c.release()
	return min(c.openBlock(data, c.directory(), number).texts.Width(encoding.Rows(rows)), whole)
}

// hold returns the column's bytes, which are good until release.
func (c *Column) hold() []byte {
	if c.file == nil {
		return c.data
	}
	data, end := c.file.Hold(), c.offset+c.blockBytes+c.directoryBytes
	if end+encoding.Padding > len(data) {
		c.file.Release()
		c.file.Fail("it is too short")
	}
	return data[c.offset:end]
}

func (c *Column) release() {
	if c.file != nil {
		c.file.Release()
	}
}

// blockParts are the parts of a block, in the order in which they are stored. All but the last are Sections. A
// part is nil, and takes no room, if the column's form has no use for it or the block's summary tells it all.
type blockParts struct {
	nulls encoding.Flags
	high  encoding.Words
	texts encoding.Texts
	// words has codes, NULL's among them, if the column has a dictionary.
	words encoding.Words
}

// blockData returns the bytes of a block, checked.
func (c *Column) blockData(data []byte, d *directory, number int) []byte {
	return c.checked(data, &d.blocks[number].extent)
}

// hasOnlyWords reports whether the whole of a block's bytes are its Words, as most are.
func (c *Column) hasOnlyWords(b *summary) bool {
	hasWords := c.rep == types.RepFloat || (c.wordsAreKeys() && b.low < b.high)
	return c.entries > 0 || (hasWords && b.nulls == 0 && c.form == formSimple)
}

func (c *Column) openBlock(data []byte, d *directory, number int) (parts blockParts) {
	b := &d.blocks[number]
	data = c.blockData(data, d, number)
	switch {
	case c.hasOnlyWords(&b.summary):
		return blockParts{words: data}
	case b.low > b.high:
		return blockParts{}
	case b.nulls > 0:
		parts.nulls, data = encoding.CutSection(data)
	}
	if c.form >= formWithHigh {
		parts.high, data = encoding.CutSection(data)
	}
	if c.form == formWithWide {
		parts.texts, data = encoding.CutSection(data)
	}
	if c.rep == types.RepBytes {
		parts.texts = data
	} else if len(data) > 0 {
		parts.words = data
	}
	return parts
}
