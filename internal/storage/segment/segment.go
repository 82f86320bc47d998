// Package segment holds runs of rows as immutable, compressed columns, in
// memory or in files, and reads, filters and indexes them.
//
// Whatever reads values may meet a damaged file, and so runs under disk.Guard.
package segment

import (
	"cmp"
	"iter"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/encoding"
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

// Segment is some columns of at least one row. It serves for a table's rows and for patches to them, whether of
// one row or of a million. Each column is in memory or in a file, not all the same.
//
// A row has a position in the segment, and an ID that outlasts it. Commits write rows in the order of their IDs, and
// patches always stay so. Compaction may sort a table's rows by a key, which leaves the segment shuffled unless they
// arrived in that order.
type Segment struct {
	// First and Last are the least and greatest row ID.
	First, Last int64
	Rows        int
	// gaps has each row's ID less First and its position. It is nil if all are 0, and so is numbering.
	gaps       *Column
	numbering  *numbering
	clusterKey []catalog.ColumnID
	// placements serves a patch.
	placements *Placements
	// columns are in the order of their IDs.
	columns []*Column
	// indexes, by hash, and sorted are stored with the segment. Others are made on demand.
	indexes []*Index
	sorted  []*sortedIndex
	made    *indexCache
}

// New copies values into a segment in memory. The rows have consecutive IDs from first.
func New(first int64, columns []catalog.ColumnID, values *vector.Batch) *Segment {
	s := &Segment{First: first, Last: first + int64(values.Rows) - 1, Rows: values.Rows, made: new(indexCache)}
	s.columns, s.placements = make([]*Column, len(columns)), new(Placements)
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

// OfRows returns a segment with no columns yet, whose rows have some distinct IDs, in any order.
func OfRows(ids []int64) *Segment { return New(0, nil, &vector.Batch{Rows: len(ids)}).withIDs(ids) }

// All selects every row.
func (s *Segment) All() Selection { return Selection{End: s.Rows} }

// ClusterKey returns the columns by whose stored values the rows are sorted, with ties in the order of ID, or nil.
func (s *Segment) ClusterKey() []catalog.ColumnID { return s.clusterKey }

// WithClusterKey returns the segment with a record that its rows are sorted by a key.
func (s *Segment) WithClusterKey(key []catalog.ColumnID) *Segment {
	sorted := *s
	sorted.clusterKey = key
	return &sorted
}

// Column returns a column, or nil if the segment lacks it.
func (s *Segment) Column(id catalog.ColumnID) *Column {
	if i, found := slices.BinarySearchFunc(s.columns, id, func(c *Column, id catalog.ColumnID) int {
		return int(c.id) - int(id)
	}); found {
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
	narrowed.indexes = slices.DeleteFunc(slices.Clone(s.indexes), func(x *Index) bool {
		return slices.ContainsFunc(x.key, lost)
	})
	narrowed.sorted = slices.DeleteFunc(slices.Clone(s.sorted), func(x *sortedIndex) bool {
		return slices.ContainsFunc(x.key, lost)
	})
	if slices.ContainsFunc(s.clusterKey, lost) {
		narrowed.clusterKey = nil
	}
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

// WithConstant returns the segment with one more column, which has the same integer in every row.
func (s *Segment) WithConstant(id catalog.ColumnID, word int64) *Segment {
	added := &Column{id: id, rep: types.RepInt, rows: s.Rows, used: 1 << encoding.Constant}
	added.low, added.high = word, word
	place, _ := slices.BinarySearchFunc(s.columns, added, compareColumns)
	changed := *s
	changed.columns = slices.Insert(slices.Clip(s.columns), place, added)
	return &changed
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
		for _, index := range s.sorted {
			for _, part := range index.parts() {
				more = more && yield(part)
			}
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

// DecodedSize returns about the bytes that the values of the segment's columns take once they are read.
func (s *Segment) DecodedSize() (bytes int) {
	for _, c := range s.columns {
		bytes += 8*c.rows + c.width
	}
	return bytes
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
