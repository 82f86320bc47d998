package segment

import (
	"math"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/encoding"
	"qserver/internal/storage/record"
	"qserver/internal/types"
	"qserver/internal/vector"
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

// describe writes the column's summary, and then its place in a file or its bytes.
func (c *Column) describe(w *record.Writer) {
	w.Int(int64(c.id))
	w.Count(int(c.rep))
	w.Count(int(c.form))
	w.Count(int(c.used))
	c.writeSummary(w, 0)
	w.Int(c.scale)
	w.Count(c.entries)
	w.Count(c.longest)
	w.Bool(c.file != nil)
	if c.file != nil {
		w.Int(c.file.ID)
		w.Count(c.offset)
		w.Count(c.blockBytes)
		w.Count(c.directoryBytes)
		w.Int(int64(c.checksum))
		return
	}
	if w.Bytes(c.data); c.resident != nil {
		c.resident.write(w, nil)
	}
}

func readColumn(r *record.Reader, rows int, open func(id int64) *disk.File) *Column {
	const maxBytes = math.MaxInt / 4
	c := &Column{rows: rows, id: catalog.ColumnID(r.Int()), rep: types.Rep(r.Count(int(types.RepBytes)))}
	c.form, c.used = form(r.Count(int(formRaw))), encoding.Kinds(r.Count(math.MaxInt32))
	c.readSummary(r, 0, rows)
	c.scale, c.entries, c.longest = r.Int(), r.Count(rows), r.Count(vector.MaxValueBytes)
	if r.Bool() {
		file := r.Int()
		c.offset, c.blockBytes, c.directoryBytes = r.Count(maxBytes), r.Count(maxBytes), r.Count(maxBytes)
		if c.checksum = uint32(r.Int()); r.OK() {
			c.file = open(file)
		}
		return c
	}
	data := r.Bytes()
	switch c.blockBytes = len(data); {
	case c.form == formRaw:
		c.data = disk.Aligned(len(data))
		copy(c.data, data)
	case !c.isUniform():
		c.data, c.resident = encoding.Padded(data), c.readDirectory(r, false)
	}
	return c
}
