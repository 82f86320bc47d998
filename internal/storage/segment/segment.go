// Package segment encodes runs of rows as immutable, narrow columns, in memory
// or in Arrow IPC files, and reads, filters and indexes them.
//
// Whatever reads values may meet a damaged file, and so runs under disk.Guard.
package segment

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
	"qserver/internal/vector"
)

const (
	// BlockRows is the number of rows that share a checksum, a minimum and a maximum.
	BlockRows = vector.BatchRows
	// MaxRows is the most rows that a segment can have.
	MaxRows      = 1 << positionBits
	positionBits = 20
)

// Segment is some columns of at least one row, in ascending order of row ID. It
// serves for a table's rows and for patches to them, whether of one row or of
// a hundred thousand. Each column is in memory or in a file, not all the same.
type Segment struct {
	// First and Last are the IDs of the first and last row.
	First, Last int64
	Rows        int
	// gaps has the number of IDs skipped before each row, or is nil if none are.
	gaps *Column
	// columns are in the order of their IDs.
	columns []*Column
	// indexes were made with the segment, and are stored with it. Others are made on demand.
	indexes []*Index
	made    *indexCache
}

// New copies values into a segment in memory. The rows have consecutive IDs from first.
func New(first int64, columns []catalog.ColumnID, values *vector.Batch) *Segment {
	s := &Segment{First: first, Last: first + int64(values.Rows) - 1, Rows: values.Rows, made: new(indexCache)}
	s.columns = make([]*Column, len(columns))
	for i, id := range columns {
		s.columns[i] = encodeColumn(id, values.Columns[i])
	}
	slices.SortFunc(s.columns, compareColumns)
	return s
}

func compareColumns(a, b *Column) int { return cmp.Compare(a.id, b.id) }

// NewSparse is New for rows with any ascending IDs.
func NewSparse(ids []int64, columns []catalog.ColumnID, values *vector.Batch) *Segment {
	return New(0, columns, values).withIDs(ids)
}

func (s *Segment) withIDs(ids []int64) *Segment {
	changed := *s
	changed.First, changed.Last, changed.gaps = ids[0], ids[len(ids)-1], nil
	if changed.Last-changed.First >= int64(len(ids)) {
		gaps := vector.New(types.Int8)
		gaps.Reset(len(ids))
		for i, id := range ids {
			gaps.Words[i] = id - ids[0] - int64(i)
		}
		changed.gaps = encodeColumn(catalog.RowIDColumn, gaps)
	}
	return &changed
}

// Renumbered returns the segment with shift added to each row ID that is from or greater.
func (s *Segment) Renumbered(from, shift int64) *Segment {
	switch {
	case s.Last < from:
		return s
	case s.First >= from:
		shifted := *s
		shifted.First, shifted.Last = s.First+shift, s.Last+shift
		return &shifted
	}
	ids := s.AppendIDs(nil, s.All())
	for i := s.Search(from); i < len(ids); i++ {
		ids[i] += shift
	}
	return s.withIDs(ids)
}

// All selects every row.
func (s *Segment) All() Selection { return Selection{End: s.Rows} }

// ID returns the ID of the row at a position.
func (s *Segment) ID(row int) int64 {
	if s.gaps == nil {
		return s.First + int64(row)
	}
	s.gaps.verifyAll()
	return s.First + int64(row) + s.gaps.words.at(row)
}

// AppendIDs appends the IDs of some rows.
func (s *Segment) AppendIDs(ids []int64, rows Selection) []int64 {
	ids = slices.Grow(ids, rows.Len())
	added := ids[len(ids):][:rows.Len()]
	if s.gaps == nil {
		clear(added)
	} else {
		s.gaps.verifyAll()
		widen(&s.gaps.words, added, rows)
	}
	for i := range added {
		added[i] += s.First + int64(rows.At(i))
	}
	return ids[:len(ids)+len(added)]
}

// Search returns the position of the first row whose ID is at least id, or Rows.
func (s *Segment) Search(id int64) int {
	switch {
	case id <= s.First:
		return 0
	case id > s.Last:
		return s.Rows
	case s.gaps == nil:
		return int(id - s.First)
	}
	return sort.Search(s.Rows, func(row int) bool { return s.ID(row) >= id })
}

// Between selects the rows whose IDs are from low to high.
func (s *Segment) Between(low, high int64) Selection {
	return Selection{Start: s.Search(low), End: s.Search(high + 1)}
}

// Column returns a column, or nil if the segment lacks it.
func (s *Segment) Column(id catalog.ColumnID) *Column {
	if i, found := slices.BinarySearchFunc(s.columns, id, func(c *Column, id catalog.ColumnID) int { return int(c.id) - int(id) }); found {
		return s.columns[i]
	}
	return nil
}

// ColumnIDs returns the IDs of the columns, in ascending order.
func (s *Segment) ColumnIDs() []catalog.ColumnID {
	ids := make([]catalog.ColumnID, len(s.columns))
	for i, c := range s.columns {
		ids[i] = c.id
	}
	return ids
}

// SameColumns reports whether two segments have the same columns.
func (s *Segment) SameColumns(other *Segment) bool {
	return slices.EqualFunc(s.columns, other.columns, func(a, b *Column) bool { return a.id == b.id && a.rep == b.rep })
}

// Only returns the segment with just the columns that are kept, and the indexes on them alone.
func (s *Segment) Only(kept func(catalog.ColumnID) bool) *Segment {
	lost := func(id catalog.ColumnID) bool { return !kept(id) }
	narrowed := *s
	narrowed.columns = slices.DeleteFunc(slices.Clone(s.columns), func(c *Column) bool { return lost(c.id) })
	narrowed.indexes = slices.DeleteFunc(slices.Clone(s.indexes), func(x *Index) bool { return slices.ContainsFunc(x.key, lost) })
	if len(narrowed.columns) < len(s.columns) {
		narrowed.made = new(indexCache)
	}
	return &narrowed
}

// WithColumn returns the segment with new values in a column.
func (s *Segment) WithColumn(id catalog.ColumnID, values *vector.Vector) *Segment {
	changed := s.Only(func(other catalog.ColumnID) bool { return other != id })
	changed.columns, changed.made = append(changed.columns, encodeColumn(id, values)), new(indexCache)
	slices.SortFunc(changed.columns, compareColumns)
	return changed
}

// parts yields the place of each Column that the segment is made of.
func (s *Segment) parts() iter.Seq[**Column] {
	return func(yield func(**Column) bool) {
		more := s.gaps == nil || yield(&s.gaps)
		for i := range s.columns {
			more = more && yield(&s.columns[i])
		}
		for _, index := range s.indexes {
			more = more && yield(&index.entries) && yield(&index.bloom)
		}
	}
}

// Size returns the bytes that the segment's values take, and how many of them are in files.
func (s *Segment) Size() (total, inFiles int) {
	for part := range s.parts() {
		total += (*part).size()
		if (*part).file != nil {
			inFiles += (*part).size()
		}
	}
	return total, inFiles
}

// Files returns the files that the segment reads, each once.
func (s *Segment) Files() []*disk.File {
	var files []*disk.File
	for part := range s.parts() {
		if file := (*part).file; file != nil && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// Decode returns the rows of several segments with the same columns, one after
// another. The vectors have types that are good only for encoding them again.
func Decode(segments []*Segment) (ids []int64, values *vector.Batch) {
	values = new(vector.Batch)
	for _, s := range segments {
		ids = s.AppendIDs(ids, s.All())
	}
	values.Rows = len(ids)
	for i, c := range segments[0].columns {
		joined, decoder := vector.New(typeOfRep[c.rep]), NewDecoder(typeOfRep[c.rep])
		joined.Grow(len(ids))
		joined.Reset(0)
		for _, s := range segments {
			joined.Append(s.columns[i].decodeWith(decoder))
		}
		values.Columns = append(values.Columns, joined)
	}
	return ids, values
}
