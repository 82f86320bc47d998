package segment

import (
	"math"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/record"
	"qserver/internal/types"
)

// Describe writes all that is needed to have the segment again: the values
// that are in memory, and the places of those in files.
func (s *Segment) Describe(w *record.Writer) {
	s.describeRows(w)
	w.Count(len(s.columns))
	w.Count(len(s.indexes))
	for _, index := range s.indexes {
		w.Count(len(index.key))
		for _, id := range index.key {
			w.Int(int64(id))
		}
	}
	describeSorted(w, s.sorted)
	for part := range s.parts() {
		(*part).describe(w)
	}
}

// Read reads what Describe wrote. open returns the file with an ID.
func Read(r *record.Reader, open func(id int64) *disk.File) *Segment {
	s := &Segment{made: new(indexCache)}
	s.readRows(r)
	s.columns = make([]*Column, r.Items())
	for range r.Items() {
		index := new(Index)
		for range r.Items() {
			index.key = append(index.key, catalog.ColumnID(r.Int()))
		}
		s.indexes = append(s.indexes, index)
	}
	s.sorted = readSorted(r)
	for part := range s.parts() {
		*part = readColumn(r, s.Rows, open)
	}
	return s
}

func (c *Column) lanes() [4]*lane { return [...]*lane{&c.words, &c.high, &c.nulls, &c.offsets} }

func (c *Column) describe(w *record.Writer) {
	w.Int(int64(c.id))
	w.Count(int(c.rep))
	w.Count(c.entries)
	w.Bool(c.file != nil)
	for _, l := range c.lanes() {
		w.Count(l.width)
		w.Int(l.base)
	}
	for _, b := range c.blocks {
		w.Int(b.low)
		w.Int(b.high - b.low)
		w.Count(b.nulls)
	}
	if c.file == nil {
		for _, b := range c.buffers() {
			w.Bytes(b.data)
		}
		return
	}
	w.Int(c.file.ID)
	for _, b := range c.buffers() {
		w.Count(b.offset)
		w.Count(b.size)
	}
	for _, b := range c.blocks {
		w.Int(int64(b.checksum))
	}
	w.Int(int64(c.dictionaryChecksum))
	if c.sketch == nil {
		w.Bytes(nil)
	} else {
		w.Bytes(c.sketch[:])
	}
}

func readColumn(r *record.Reader, rows int, open func(id int64) *disk.File) *Column {
	c := &Column{rows: rows, id: catalog.ColumnID(r.Int()), rep: types.Rep(r.Count(int(types.RepBytes))), entries: r.Count(rows)}
	inFile := r.Bool()
	for _, l := range c.lanes() {
		l.width, l.base = r.Count(8), r.Int()
	}
	for start := 0; r.OK() && start < rows; start += BlockRows {
		low := r.Int()
		c.blocks = append(c.blocks, block{low: low, high: low + r.Int(), nulls: r.Count(BlockRows)})
	}
	if inFile {
		c.readPlaces(r, open)
		return c
	}
	for _, b := range c.buffers() {
		data := r.Bytes()
		b.data = disk.Aligned(len(data))
		copy(b.data, data)
	}
	return c
}

func (c *Column) readPlaces(r *record.Reader, open func(id int64) *disk.File) {
	file := r.Int()
	for _, b := range c.buffers() {
		b.offset, b.size = r.Count(math.MaxInt), r.Count(math.MaxInt)
	}
	for i := range c.blocks {
		c.blocks[i].checksum = uint64(r.Int())
	}
	c.dictionaryChecksum = uint64(r.Int())
	if sketch := r.Bytes(); len(sketch) > 0 && r.Require(len(sketch) == len(Sketch{})) {
		c.sketch = new(Sketch(sketch))
	}
	if r.OK() {
		c.attach(open(file))
	}
}
