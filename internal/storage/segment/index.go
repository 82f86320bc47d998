package segment

import (
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Index finds the rows of a segment whose key columns have a given hash. The
// caller compares the values. An index follows from the segment's values alone,
// so one that was not stored can be made when it is first needed.
type Index struct {
	key []catalog.ColumnID
	// entries has, in ascending order, each row's hash with its position in the low bits.
	entries *Column
	// bloom is a Bloom filter of 16 bits a row, in which a hash sets four bits of one word.
	bloom *Column
}

const positionMask = MaxRows - 1

// Hash returns a hash of each row of some columns. Equal values have the same
// hash, as have NULLs. Indexes store it, so it must not change.
func Hash(columns []*vector.Vector) []uint64 {
	hashes := make([]uint64, columns[0].Len())
	var key []byte
	for _, v := range columns {
		v.Flatten()
		hasKey := v.Type.HasKey()
		for row := range hashes {
			var word uint64
			switch {
			case v.IsNull(row):
				word = 1 << 63
			case v.Type.Rep == types.RepInt:
				word = uint64(v.Words[row])
			case hasKey:
				key = v.Type.AppendStoredKey(key[:0], v.Value(row))
				word = xxh3.Hash(key)
			default:
				word = xxh3.HashString(v.Text(row))
			}
			hashes[row] = mix(hashes[row] ^ word)
		}
	}
	return hashes
}

func findIndex(indexes []*Index, key []*catalog.Column) *Index {
	for _, index := range indexes {
		if isKey(index.key, key) {
			return index
		}
	}
	return nil
}

// Index returns the index on some columns.
func (s *Segment) Index(key []*catalog.Column) *Index {
	if index := findIndex(s.indexes, key); index != nil {
		return index
	}
	return s.derivedFor(key).hashed.Get(func() (*Index, int) { return s.makeIndex(key), indexRowBytes * s.Rows })
}

// indexRowBytes is the size of a row's entry and of its share of the Bloom filter.
const indexRowBytes = 10

// HasIndex reports whether the hash index on some columns is stored.
func (s *Segment) HasIndex(key []*catalog.Column) bool { return findIndex(s.indexes, key) != nil }

// HasIndexes reports whether WithIndexes would change nothing. It reads no file.
func (s *Segment) HasIndexes(keys [][]*catalog.Column) bool {
	needed := 0
	for _, key := range keys {
		if s.isInOrder(key) {
			continue
		}
		if needed++; !s.HasIndex(key) {
			return false
		}
	}
	return needed == len(s.indexes)
}

// WithIndexes returns the segment with a hash index to store for each unique key, and no others.
// It needs none for a key that it is in the order of, since its columns can then be searched.
func (s *Segment) WithIndexes(keys [][]*catalog.Column) *Segment {
	if s.HasIndexes(keys) {
		return s
	}
	indexed := *s
	indexed.indexes, indexed.made = nil, new(indexCache)
	for _, key := range keys {
		switch {
		case indexed.isInOrder(key):
		case s.HasIndex(key):
			indexed.indexes = append(indexed.indexes, findIndex(s.indexes, key))
		case s.findOrder(key):
			indexed.sorted = append(slices.Clip(indexed.sorted), &sortedIndex{key: idsOf(key)})
		default:
			indexed.indexes = append(indexed.indexes, s.Index(key))
		}
	}
	return &indexed
}

func (s *Segment) makeIndex(key []*catalog.Column) *Index {
	index := &Index{entries: rawColumn(8, s.Rows), bloom: rawColumn(2, s.Rows)}
	values := make([]*vector.Vector, len(key))
	for i, column := range key {
		index.key = append(index.key, column.ID)
		values[i] = NewDecoder(column.Type).ReadOrMissing(s, column, s.All())
	}
	hashes := Hash(values)
	sortEntries(asWords(index.entries.data), hashes)
	if words := asWords(index.bloom.data); len(words) > 0 {
		for _, hash := range hashes {
			word, pattern := bloomBits(hash, 0, len(words))
			words[word] |= pattern
		}
	}
	return index
}

// ReadOrMissing is Read for a column of the catalog, which may be newer than the segment.
func (d *Decoder) ReadOrMissing(s *Segment, column *catalog.Column, rows Selection) *vector.Vector {
	if stored := s.Column(column.ID); stored != nil {
		return d.Read(stored, rows)
	}
	d.SetConstant(column.MissingValue(), rows.Len())
	return &d.Vector
}

// sortEntries deals the entries into buckets by their top bits, which leaves few in each to sort.
func sortEntries(entries, hashes []uint64) {
	bucketBits := bits.Len(uint(len(hashes) / 4))
	next := make([]int32, 1<<bucketBits+1)
	for _, hash := range hashes {
		next[hash>>(64-bucketBits)+1]++
	}
	for bucket := range next[1:] {
		next[bucket+1] += next[bucket]
	}
	for row, hash := range hashes {
		place := &next[hash>>(64-bucketBits)]
		entries[*place] = hash&^positionMask | uint64(row)
		*place++
	}
	start := int32(0)
	for _, end := range next {
		slices.Sort(entries[start:end])
		start = end
	}
}

const bitsPerPattern = 4

// bloomBits picks a word by a hash's top bits, and a pattern by its lowest but for some that are ignored.
func bloomBits(hash uint64, ignoredBits uint8, words int) (word int, pattern uint64) {
	low := hash >> (ignoredBits & 63)
	return int(hash >> 32 * uint64(words) >> 32), 1<<(low&63) | 1<<(low>>6&63) | 1<<(low>>12&63) | 1<<(low>>18&63)
}

// Sieve returns the places of those hashes that some row may have, in room, which has space for all.
func (x *Index) Sieve(hashes []uint64, room []int32) []int32 {
	words := x.bloom.holdWords()
	defer x.bloom.release()
	return sieve(words, 0, hashes, room)
}

// sieve passes every hash if the filter has no words. It has no branch, so that the cache misses overlap.
func sieve(words []uint64, ignoredBits uint8, hashes []uint64, room []int32) []int32 {
	if len(words) == 0 {
		return vector.AllRows(len(hashes))
	}
	kept := 0
	for i, hash := range hashes {
		word, pattern := bloomBits(hash, ignoredBits, len(words))
		room[kept] = int32(i)
		kept += count(words[word]&pattern == pattern)
	}
	return room[:kept]
}

// AppendRows appends the position of each row that may have a hash.
func (x *Index) AppendRows(rows []int32, hash uint64) []int32 {
	entries := x.entries.holdWords()
	defer x.entries.release()
	for i := searchEven(entries, hash&^positionMask); i < len(entries) && (entries[i]^hash)&^positionMask == 0; i++ {
		rows = append(rows, int32(entries[i]&positionMask))
	}
	return rows
}

// searchEven returns where a target belongs among ascending entries. Hashes are spread evenly,
// so two guesses come within a cache line or so, where halving would touch a dozen.
func searchEven(entries []uint64, target uint64) int {
	if len(entries) == 0 {
		return 0
	}
	placeOf := func(hash uint64) int { return int(hash >> 32 * uint64(len(entries)) >> 32) }
	guess := placeOf(target)
	guess = min(max(2*guess-placeOf(entries[guess]), 0), len(entries)-1)
	low, high := guess, guess
	for step := 8; low > 0 && entries[low] >= target; step *= 2 {
		low, high = max(low-step, 0), low
	}
	for step := 8; high < len(entries) && entries[high] < target; step *= 2 {
		low, high = high, min(high+step, len(entries))
	}
	i, _ := slices.BinarySearch(entries[low:high], target)
	return low + i
}
