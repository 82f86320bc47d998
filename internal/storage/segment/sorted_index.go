package segment

import (
	"slices"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/storage/cache"
	"qserver/internal/storage/record"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// sortedIndex is what a B-tree index keeps for one segment: the key's columns again, in sorted order, and the
// position of each row. A row's place in that order is its rank. Equal keys rank by row ID, and NULLs last.
//
// The copies are ordinary columns. Sorted values compress well, and the blocks' summaries serve as the upper level
// of the tree. Where the segment is in the key's order already, ranks are positions, and nothing is kept but that fact.
//
// An index follows from the segment's stored values alone, so one that is not stored can be made when it is needed.
// Patches and deletes are the reader's concern.
type sortedIndex struct {
	key []catalog.ColumnID
	// columns and positions are nil if the segment is in order.
	columns   []*Column
	positions *Column
}

// derived is what has been worked out about a segment's values in one key. Each part may be evicted.
type derived struct {
	hashed cache.Slot[Index]
	sorted cache.Slot[sortedIndex]
	// series has an entry for each length of a prefix of the key, less one.
	series []seriesCache
}

// indexCache is shared by the segments that have the same values. It stays small: there is an entry for each key.
type indexCache struct {
	mu   sync.Mutex
	keys map[string]*derived
}

func (s *Segment) derivedFor(key []*catalog.Column) *derived {
	// A column that the segment lacks is not known by its ID alone: ADD COLUMN may be
	// rolled back, and the ID then given to a column with another value.
	name := record.Writer{Data: make([]byte, 0, 32)}
	for _, column := range key {
		if name.Int(int64(column.ID)); s.Column(column.ID) == nil {
			name.Int(int64(column.Type.OID))
			name.Bytes(column.Missing)
		}
	}
	s.made.mu.Lock()
	defer s.made.mu.Unlock()
	found := s.made.keys[string(name.Data)]
	if found == nil {
		if s.made.keys == nil {
			s.made.keys = map[string]*derived{}
		}
		found = &derived{series: make([]seriesCache, len(key))}
		s.made.keys[string(name.Data)] = found
	}
	return found
}

func isKey(ids []catalog.ColumnID, key []*catalog.Column) bool {
	return slices.EqualFunc(ids, key, func(id catalog.ColumnID, c *catalog.Column) bool { return id == c.ID })
}

func idsOf(key []*catalog.Column) []catalog.ColumnID {
	ids := make([]catalog.ColumnID, len(key))
	for i, column := range key {
		ids[i] = column.ID
	}
	return ids
}

// inOrder stands for the index on a segment's clustering key.
var inOrder = new(sortedIndex)

// storedSorted returns nil if the index on a key would have to be made.
func (s *Segment) storedSorted(key []*catalog.Column) *sortedIndex {
	if isKey(s.clusterKey, key) {
		return inOrder
	}
	for _, index := range s.sorted {
		if isKey(index.key, key) {
			return index
		}
	}
	return nil
}

func (s *Segment) sortedOn(key []*catalog.Column) *sortedIndex {
	if index := s.storedSorted(key); index != nil {
		return index
	}
	return s.derivedFor(key).sorted.Get(func() (*sortedIndex, int) {
		index, bytes := s.makeSorted(key), 0
		for _, part := range index.parts() {
			bytes += (*part).size()
		}
		return index, bytes
	})
}

// IsSortedOn reports whether the index on a key is stored, so that a Finder has nothing to make.
func (s *Segment) IsSortedOn(key []*catalog.Column) bool { return s.storedSorted(key) != nil }

// SortedKeyFrom returns the key of a stored index that begins with some columns, or nil.
func (s *Segment) SortedKeyFrom(prefix []*catalog.Column) []catalog.ColumnID {
	begins := func(key []catalog.ColumnID) bool { return len(key) >= len(prefix) && isKey(key[:len(prefix)], prefix) }
	if begins(s.clusterKey) {
		return s.clusterKey
	}
	for _, index := range s.sorted {
		if begins(index.key) {
			return index.key
		}
	}
	return nil
}

// isInOrder reports whether the rows are known to be in the order of a key.
func (s *Segment) isInOrder(key []*catalog.Column) bool {
	index := s.storedSorted(key)
	return index != nil && index.positions == nil
}

// findOrder is isInOrder that reads the rows if it must. Most that are out of order show that in their first block.
func (s *Segment) findOrder(key []*catalog.Column) bool {
	if index := s.storedSorted(key); index != nil {
		return index.positions == nil
	}
	if s.IsShuffled() || slices.ContainsFunc(key, func(c *catalog.Column) bool { return s.Column(c.ID) == nil }) {
		return false
	}
	decoders, values := make([]*Decoder, len(key)), make([]*vector.Vector, len(key))
	for i, column := range key {
		decoders[i] = NewDecoder(column.Type)
	}
	for start := 0; start < s.Rows; start += BlockRows {
		// Each block begins with the last row of the one before.
		rows := Selection{Start: max(start-1, 0), End: min(start+BlockRows, s.Rows)}
		for i, column := range key {
			values[i] = decoders[i].Read(s.Column(column.ID), rows).Flatten()
		}
		if !ascends(values) {
			return false
		}
	}
	return true
}

func ascends(key []*vector.Vector) bool {
	if first := key[0]; len(key) == 1 && first.Nulls == nil && first.WordsOrder() {
		return slices.IsSorted(first.Words)
	}
	for row := 1; row < key[0].Len(); row++ {
		order := 0
		for i := 0; i < len(key) && order == 0; i++ {
			order = key[i].Type.CompareNullsLast(key[i].Value(row-1), key[i].Value(row))
		}
		if order > 0 {
			return false
		}
	}
	return true
}

func (s *Segment) makeSorted(key []*catalog.Column) *sortedIndex {
	index := &sortedIndex{key: idsOf(key)}
	if s.findOrder(key) {
		return index
	}
	values := make([]*vector.Vector, len(key), len(key)+1)
	for i, column := range key {
		values[i] = NewDecoder(column.Type).ReadOrMissing(s, column, s.All()).Flatten()
	}
	if s.IsShuffled() {
		ids := vector.New(types.Int8)
		ids.Borrow(s.AppendIDs(nil, s.All()), nil)
		values = append(values, ids)
	}
	order := SortOrder(values)
	for i, column := range key {
		sorted := vector.New(column.Type)
		sorted.Pick(values[i], order)
		index.columns = append(index.columns, encodeColumn(column.ID, sorted))
	}
	positions := vector.New(types.Int8)
	positions.Reset(s.Rows)
	for rank, row := range order {
		positions.Words[rank] = int64(row)
	}
	index.positions = encodeColumn(catalog.RowIDColumn, positions)
	return index
}

// HasSortedIndexes reports whether WithSortedIndexes would change nothing. It reads no file.
func (s *Segment) HasSortedIndexes(keys [][]*catalog.Column) bool {
	return !slices.ContainsFunc(keys, func(key []*catalog.Column) bool { return !s.IsSortedOn(key) }) &&
		!slices.ContainsFunc(s.sorted, func(index *sortedIndex) bool { return s.isSpare(index, keys) })
}

// isSpare reports whether an index takes room and serves none of some keys.
func (s *Segment) isSpare(index *sortedIndex, keys [][]*catalog.Column) bool {
	return index.positions != nil &&
		!slices.ContainsFunc(keys, func(key []*catalog.Column) bool { return s.storedSorted(key) == index })
}

// WithSortedIndexes returns the segment with a sorted index to store for each key, and for no other.
func (s *Segment) WithSortedIndexes(keys [][]*catalog.Column) *Segment {
	if s.HasSortedIndexes(keys) {
		return s
	}
	indexed := *s
	indexed.sorted = slices.DeleteFunc(slices.Clone(s.sorted), func(x *sortedIndex) bool { return s.isSpare(x, keys) })
	for _, key := range keys {
		if indexed.IsSortedOn(key) {
			continue
		}
		index := s.derivedFor(key).sorted.Peek()
		if index == nil {
			index = s.makeSorted(key)
		}
		indexed.sorted = append(indexed.sorted, index)
	}
	return &indexed
}

// parts returns the place of each Column that the index is made of.
func (x *sortedIndex) parts() (parts []**Column) {
	if x.columns == nil {
		return nil
	}
	for i := range x.columns {
		parts = append(parts, &x.columns[i])
	}
	return append(parts, &x.positions)
}

// cloneSorted returns indexes whose parts can be replaced.
func cloneSorted(indexes []*sortedIndex) (clones []*sortedIndex) {
	for _, x := range indexes {
		clones = append(clones, &sortedIndex{key: x.key, columns: slices.Clone(x.columns), positions: x.positions})
	}
	return clones
}

// describeSorted writes all but the indexes' parts.
func describeSorted(w *record.Writer, indexes []*sortedIndex) {
	w.Count(len(indexes))
	for _, index := range indexes {
		w.Count(len(index.key))
		for _, id := range index.key {
			w.Int(int64(id))
		}
		w.Bool(index.columns != nil)
	}
}

func readSorted(r *record.Reader) (indexes []*sortedIndex) {
	for range r.Items() {
		index := new(sortedIndex)
		for range r.Items() {
			index.key = append(index.key, catalog.ColumnID(r.Int()))
		}
		if r.Require(len(index.key) > 0); r.Bool() {
			index.columns = make([]*Column, len(index.key))
		}
		indexes = append(indexes, index)
	}
	return indexes
}
