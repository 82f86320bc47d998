// Package format1 reads the tables of a data folder of format 1, so that they can be written again in the present
// format. That format no longer changes, so this package shares no layout with package segment.
//
// A table is its records applied in order. Numbers are zigzag varints, bytes is a length and that many bytes,
// and x* is a count and that many x:
//
//	record   next row ID, segment* of rows, (column ID, segment* of patches)*, 0 | 1 bytes (64-bit Roaring)
//	segment  first ID, last - first, rows, column count, (column ID*)* for the indexes,
//	         [column of gaps, if last - first >= rows], each column, two columns for each index
//	column   ID, representation, dictionary entries, 1 if in a file,
//	         width and base of the lanes: words, high, nulls, offsets,
//	         for each block: minimum, maximum - minimum, NULLs,
//	         inline:     bytes of each lane, and of the strings
//	         in a file:  file number, offset and size of those five, each block's checksum,
//	                     the dictionary's checksum, bytes of a sketch
//
// The files are Arrow IPC files, but the record places each buffer, so their own metadata is not read. Nor are the
// indexes, bounds and sketches, which are made again from the values.
package format1

import (
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/record"
	"qserver/internal/types"
)

const (
	maxRows   = 1 << 20
	blockRows = 2048
)

// Table is what some records of a table come to. The zero value is what none do.
type Table struct {
	NextRow int64
	// Segments has the rows in the order of their IDs, and among them the patches, of which the last wins.
	Segments []*Segment
	Deleted  roaring64.Bitmap
}

// Segment is some columns of at least one row, in ascending order of row ID.
type Segment struct {
	// IsPatch says that it gives new values to rows of earlier segments.
	IsPatch     bool
	First, Last int64
	Rows        int
	// Files are the numbers of the files that it names, each once.
	Files []int64

	// gaps has the number of IDs skipped before each row, or is nil if none are.
	gaps    *column
	columns []*column
}

// Add applies the table's next record, whose memory it keeps.
func (t *Table) Add(data []byte) error {
	r := record.NewReader(data)
	readSegments := func(arePatches bool) {
		for left := r.Items(); left > 0 && r.OK(); left-- {
			t.Segments = append(t.Segments, readSegment(r, arePatches))
		}
	}
	t.NextRow = r.Int()
	readSegments(false)
	for range r.Items() {
		r.Int() // The segments name their column too.
		readSegments(true)
	}
	if r.Bool() {
		if deleted := roaring64.New(); r.Require(readBitmap(deleted, r.Bytes())) {
			t.Deleted.Or(deleted)
		}
	}
	return r.Err()
}

// readBitmap checks the count of parts first, since Roaring allocates for whatever that says.
func readBitmap(into *roaring64.Bitmap, data []byte) bool {
	count := lane{width: 8, buffer: buffer{data: data}}
	return len(data) >= count.width && uint64(count.at(0)) <= uint64(len(data)) &&
		into.UnmarshalBinary(data) == nil && into.Validate() == nil
}

func readSegment(r *record.Reader, isPatch bool) *Segment {
	s := &Segment{IsPatch: isPatch, First: r.Int()}
	s.Last, s.Rows = s.First+r.Int(), r.Count(maxRows)
	r.Require(s.Rows > 0 && s.First > 0 && s.Last >= s.First && s.Last-s.First+1 >= int64(s.Rows))
	columns, indexes := r.Items(), r.Items()
	for range indexes {
		for range r.Items() {
			r.Int()
		}
	}
	if s.Last-s.First >= int64(s.Rows) {
		s.gaps = s.readColumn(r)
	}
	for ; columns > 0 && r.OK(); columns-- {
		s.columns = append(s.columns, s.readColumn(r))
	}
	for left := 2 * indexes; left > 0 && r.OK(); left-- {
		s.readColumn(r)
	}
	return s
}

func (s *Segment) readColumn(r *record.Reader) *column {
	c := &column{rows: s.Rows, id: catalog.ColumnID(r.Int())}
	c.rep, c.entries, c.inFile = reps[r.Count(len(reps)-1)], r.Count(s.Rows), r.Bool()
	for _, l := range []*lane{&c.words, &c.high, &c.nulls, &c.offsets} {
		l.width, l.base = r.Count(8), r.Int()
		r.Require(l.width&(l.width-1) == 0)
	}
	blocks := (s.Rows + blockRows - 1) / blockRows
	for range 3 * blocks {
		r.Int()
	}
	if !c.inFile {
		for _, b := range c.buffers() {
			b.data = r.Bytes()
			b.size = len(b.data)
		}
		return c
	}
	if c.file = r.Int(); !slices.Contains(s.Files, c.file) {
		s.Files = append(s.Files, c.file)
	}
	for _, b := range c.buffers() {
		b.offset, b.size = r.Count(math.MaxInt), r.Count(math.MaxInt)
	}
	for range blocks {
		c.checksums = append(c.checksums, uint64(r.Int()))
	}
	c.dictionaryChecksum = uint64(r.Int())
	r.Bytes()
	return c
}

// reps has the representations by their numbers in a record.
var reps = [...]types.Rep{types.RepInt, types.RepFloat, types.RepNumeric, types.RepInterval, types.RepBytes}

// LiveRows returns the number of rows that are not deleted.
func (t *Table) LiveRows() (rows int64) {
	for _, s := range t.Segments {
		if !s.IsPatch {
			rows += int64(s.Rows)
		}
	}
	return rows - int64(t.Deleted.GetCardinality())
}
