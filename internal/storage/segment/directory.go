package segment

import (
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"

	"qserver/internal/storage/cache"
	"qserver/internal/storage/encoding"
	"qserver/internal/storage/record"
	"qserver/internal/vector"
)

// directory says where a column's blocks are and what they hold, and has what they share.
type directory struct {
	blocks []block
	// entryBlocks are the Texts of the dictionary, which follow the blocks of rows.
	entryBlocks []extent
	// symbols is the table for the strings of the rows, or else of the dictionary.
	symbols *encoding.SymbolTable
	// sketch is made on demand if it is not stored.
	sketch atomic.Pointer[Sketch]

	dictionary cache.Slot[vector.Vector]
	// pages has the decompressed pages of a column of Zstd, each block's after those of the one before.
	pages []cache.Slot[[]byte]
	// expansions has one for each block of a column of Symbols.
	expansions []expansion
}

type block struct {
	summary
	extent
	firstPage int
}

// extent is some of a column's bytes.
type extent struct {
	start, end int
	checksum   uint32
	verified   atomic.Bool
}

func checksumOf(data []byte) uint32 { return uint32(xxh3.Hash(data)) }

// checked returns an extent of the column's bytes. One in a file is verified the first time that it is used.
func (c *Column) checked(data []byte, e *extent) []byte {
	data = data[e.start:e.end]
	if c.file != nil && !e.verified.Load() {
		if checksumOf(data) != e.checksum {
			c.file.Fail("a block does not match its checksum")
		}
		e.verified.Store(true)
	}
	return data
}

// directory returns that of a column that is neither uniform nor raw.
func (c *Column) directory() *directory {
	if c.file == nil {
		return c.resident
	}
	if d := c.cached.Peek(); d != nil {
		return d
	}
	return c.cached.Get(c.loadDirectory)
}

func (c *Column) loadDirectory() (d *directory, bytes int) {
	stored := c.hold()[c.blockBytes:]
	defer c.release()
	if checksumOf(stored) != c.checksum {
		c.file.Fail("a directory does not match its checksum")
	}
	r := record.NewReader(stored)
	if d = c.readDirectory(r, true); r.Err() != nil {
		c.file.Fail("a directory is malformed")
	}
	bytes = int(unsafe.Sizeof(*d)) + len(Sketch{}) + len(d.blocks)*int(unsafe.Sizeof(block{}))
	if d.symbols != nil {
		bytes += int(unsafe.Sizeof(*d.symbols))
	}
	return d, bytes + len(d.pages)*int(unsafe.Sizeof(d.pages[0])) + len(d.expansions)*int(unsafe.Sizeof(expansion{}))
}

// write stores the directory. For a file it is given the column's blocks, to store their checksums.
func (d *directory) write(w *record.Writer, data []byte) {
	writeExtent := func(e *extent) {
		if w.Count(e.end - e.start); data != nil {
			w.Int(int64(int32(checksumOf(data[e.start:e.end]))))
		}
	}
	var before int64
	for i := range d.blocks {
		b := &d.blocks[i]
		// A lone block's summary is the column's.
		if len(d.blocks) > 1 {
			b.writeSummary(w, before)
		}
		writeExtent(&b.extent)
		before = b.low
	}
	for i := range d.entryBlocks {
		writeExtent(&d.entryBlocks[i])
	}
	if w.Bool(d.symbols != nil); d.symbols != nil {
		w.Bytes(d.symbols.Append(nil))
	}
	sketch := d.sketch.Load()
	hasSketch := sketch != nil && len(d.blocks)*BlockRows >= minSketchedRows
	if w.Bool(hasSketch); hasSketch {
		sketch.write(w)
	}
}

func (c *Column) readDirectory(r *record.Reader, withChecksums bool) *directory {
	d := &directory{blocks: make([]block, c.blockCount()), entryBlocks: make([]extent, blocksFor(c.entries))}
	end := 0
	readExtent := func(e *extent) {
		e.start, e.end = end, end+r.Count(c.blockBytes-end)
		if end = e.end; withChecksums {
			e.checksum = uint32(r.Int())
		}
	}
	var before int64
	for i := range d.blocks {
		b := &d.blocks[i]
		if b.summary = c.summary; len(d.blocks) > 1 {
			b.readSummary(r, before, BlockRows)
		}
		readExtent(&b.extent)
		before = b.low
	}
	for i := range d.entryBlocks {
		readExtent(&d.entryBlocks[i])
	}
	if r.Bool() {
		r.Require(encoding.Try(func() { d.symbols = encoding.ParseSymbolTable(r.Bytes()) }))
	}
	if r.Bool() {
		d.sketch.Store(readSketch(r))
	}
	switch {
	case c.file == nil || c.entries > 0:
	case c.used.Has(encoding.Zstd):
		d.makePageSlots()
	case c.used.Has(encoding.Symbols):
		d.expansions = make([]expansion, len(d.blocks))
	}
	return d
}

func (d *directory) makePageSlots() {
	pages := 0
	for i := range d.blocks {
		d.blocks[i].firstPage = pages
		pages += encoding.Pages(d.blocks[i].width)
	}
	d.pages = make([]cache.Slot[[]byte], pages)
}

func (d *directory) textSource(number int) encoding.TextSource {
	return encoding.TextSource{Symbols: d.symbols, Pages: d.pages[d.blocks[number].firstPage:]}
}

// writeSummary stores the low bound as its distance from that of the rows before, which is often small.
func (s *summary) writeSummary(w *record.Writer, before int64) {
	w.Int(s.low - before)
	w.Int(s.high - s.low)
	w.Count(s.nulls)
	w.Count(s.width)
}

func (s *summary) readSummary(r *record.Reader, before int64, rows int) {
	s.low = before + r.Int()
	s.high, s.nulls, s.width = s.low+r.Int(), r.Count(rows), r.Count(rows*vector.MaxValueBytes)
}
