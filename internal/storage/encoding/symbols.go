package encoding

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"
)

// SymbolTable gives a one-byte code to each of up to 255 common strings of up to
// eight bytes, as FSST does (Boncz, Neumann and Leis, 2020). Any other byte follows
// an escape. Each string is coded by itself, so one can be read without the rest.
type SymbolTable struct {
	// words has each symbol's bytes, the first lowest.
	words   [256]uint64
	lengths [256]uint8
	count   int
}

const (
	escape         = 255
	maxSymbolBytes = 8
)

func (t *SymbolTable) add(s symbol) {
	t.words[t.count], t.lengths[t.count] = s.word, s.length
	t.count++
}

// Append appends the stored form: each symbol's length and bytes.
func (t *SymbolTable) Append(data []byte) []byte {
	for code, length := range t.lengths[:t.count] {
		data = binary.LittleEndian.AppendUint64(append(data, length), t.words[code])
		data = data[:len(data)-maxSymbolBytes+int(length)]
	}
	return data
}

// ParseSymbolTable reads what Append wrote.
func ParseSymbolTable(data []byte) *SymbolTable {
	t := new(SymbolTable)
	for c := (cursor{data: data}); len(c.data) > 0; {
		var word [maxSymbolBytes]byte
		length := copy(word[:], c.take(c.number(maxSymbolBytes)))
		require(t.count < escape)
		t.add(symbol{binary.LittleEndian.Uint64(word[:]), uint8(length)})
	}
	return t
}

// chunkBytes is the most codes that are expanded at once. Room is made for the longest symbol for each.
const chunkBytes = 2*BlockRows - 1

// symbolEnds has the number of bytes that the first i codes gave, for each i at which a symbol ends.
type symbolEnds [chunkBytes + 1]int32

// expand appends the bytes that at most chunkBytes codes stand for, and sets their ends.
func (t *SymbolTable) expand(heap, coded []byte, ends *symbolEnds) []byte {
	heap, ends[0] = slices.Grow(heap, maxSymbolBytes*len(coded)), 0
	to, size := unsafe.Pointer(unsafe.SliceData(heap[len(heap):cap(heap)])), 0
	for i := 0; i < len(coded); {
		if len(coded)-i >= 8 && !hasEscape(binary.LittleEndian.Uint64(coded[i:])) {
			size = t.expandEight(to, size, binary.LittleEndian.Uint64(coded[i:]), (*[8]int32)(ends[i+1:]))
			i += 8
			continue
		}
		for ; i < len(coded) && coded[i] != escape; i++ {
			putWord(to, size, t.words[coded[i]])
			size += int(t.lengths[coded[i]])
			ends[i+1] = int32(size)
		}
		if i < len(coded) {
			require(i+1 < len(coded))
			*(*byte)(unsafe.Add(to, size)) = coded[i+1]
			size, i = size+1, i+2
			ends[i] = int32(size)
		}
	}
	return heap[:len(heap)+size]
}

// putWord stores a symbol as a whole word. The next overwrites what was too much.
func putWord(to unsafe.Pointer, at int, word uint64) { *(*uint64)(unsafe.Add(to, at)) = word }

// expandEight finds all the places before it stores any symbol, so that no load waits to learn a store's address.
func (t *SymbolTable) expandEight(to unsafe.Pointer, at int, codes uint64, ends *[8]int32) (end int) {
	at1 := at + int(t.lengths[byte(codes)])
	at2 := at1 + int(t.lengths[byte(codes>>8)])
	at3 := at2 + int(t.lengths[byte(codes>>16)])
	at4 := at3 + int(t.lengths[byte(codes>>24)])
	at5 := at4 + int(t.lengths[byte(codes>>32)])
	at6 := at5 + int(t.lengths[byte(codes>>40)])
	at7 := at6 + int(t.lengths[byte(codes>>48)])
	end = at7 + int(t.lengths[byte(codes>>56)])
	ends[0], ends[1], ends[2], ends[3] = int32(at1), int32(at2), int32(at3), int32(at4)
	ends[4], ends[5], ends[6], ends[7] = int32(at5), int32(at6), int32(at7), int32(end)
	putWord(to, at, t.words[byte(codes)])
	putWord(to, at1, t.words[byte(codes>>8)])
	putWord(to, at2, t.words[byte(codes>>16)])
	putWord(to, at3, t.words[byte(codes>>24)])
	putWord(to, at4, t.words[byte(codes>>32)])
	putWord(to, at5, t.words[byte(codes>>40)])
	putWord(to, at6, t.words[byte(codes>>48)])
	putWord(to, at7, t.words[byte(codes>>56)])
	return end
}

// hasEscape reports whether any byte of a word is the escape.
func hasEscape(codes uint64) bool {
	const ones = 0x0101010101010101
	return (^codes-ones)&codes&(0x80*ones) != 0
}

type symbol struct {
	word   uint64
	length uint8
}

func (s symbol) then(next symbol) symbol {
	return symbol{s.word | next.word<<(8*s.length), min(s.length+next.length, maxSymbolBytes)}
}

// match is a code in the low byte, and the number of bytes that it stands for above that.
type match uint16

const escaped = match(1<<8 | escape)

// matcher finds the longest symbol that a string begins with, with no loop.
type matcher struct {
	table SymbolTable
	// long has symbols of three bytes or more, by a hash of those
	// three. Of two that collide, the less useful is left out.
	long [1 << longBits]longSymbol
	// pairs has the best match of at most two bytes for each two bytes, and singles that for one.
	pairs   [1 << 16]match
	singles [1 << 8]match
}

const longBits = 11

// longSymbol matches a word that has its bits under the mask. An empty one matches none.
type longSymbol struct {
	word, mask uint64
	match      match
}

func longSlot(word uint64) uint32 { return uint32(word) << 8 * 0x9e3779b1 >> (32 - longBits) }

// use makes the table of the first symbols that there is room for.
func (m *matcher) use(symbols []candidate) {
	m.table = SymbolTable{}
	for i := range m.long {
		m.long[i] = longSymbol{word: 1}
	}
	for i := range m.singles {
		m.singles[i] = escaped
	}
	for _, s := range symbols {
		found, slot := match(s.length)<<8|match(m.table.count), &m.long[longSlot(s.word)]
		switch {
		case m.table.count == escape, s.length > 2 && slot.mask != 0:
			continue
		case s.length > 2:
			*slot = longSymbol{word: s.word, mask: 1<<(8*s.length) - 1, match: found}
		case s.length == 1:
			m.singles[s.word] = found
		}
		m.table.add(s.symbol)
	}
	for i := 0; i < len(m.pairs); i += len(m.singles) {
		copy(m.pairs[i:], m.singles[:])
	}
	for code, length := range m.table.lengths {
		if length == 2 {
			m.pairs[m.table.words[code]] = 2<<8 | match(code)
		}
	}
}

// find returns the match for a string that begins with a word's bytes, and has so many left.
func (m *matcher) find(word uint64, left int) match {
	found, single, long := m.pairs[uint16(word)], m.singles[uint8(word)], &m.long[longSlot(word)]
	longMatch := long.match
	if left < 2 {
		found = single
	}
	if int(longMatch>>8) > left {
		longMatch = found
	}
	if word&long.mask == long.word {
		found = longMatch
	}
	return found
}

// shorten appends the codes of a string, which has maxSymbolBytes of capacity after its end.
func (m *matcher) shorten(coded, text []byte) []byte {
	coded = slices.Grow(coded, 2*len(text))
	from, to := unsafe.Pointer(&text[:len(text)+maxSymbolBytes][0]), unsafe.Pointer(unsafe.SliceData(coded))
	size := len(coded)
	for at := 0; at < len(text); {
		word := *(*uint64)(unsafe.Add(from, at))
		found := m.find(word, len(text)-at)
		// The byte after the code counts only if that is an escape.
		*(*uint16)(unsafe.Add(to, size)) = uint16(found&0xff) | uint16(word)<<8
		size += 1 + int(found&0xff+1)>>8
		at += int(found >> 8)
	}
	return coded[:size]
}

// candidate is a symbol with the bytes of a sample that it would cover.
type candidate struct {
	symbol
	gain int32
}

// trainer makes a table for a sample. A token is a code, or 256 plus an escaped byte.
type trainer struct {
	matcher
	uses  [tokens]int32
	pairs [tokens * tokens]uint16
	// seen lists the pairs whose count is not zero.
	seen       []int32
	candidates []candidate
	places     map[symbol]int
}

const tokens = 512

var trainers = sync.Pool{New: func() any { return &trainer{places: map[symbol]int{}} }}

// train begins with no symbols. In each round it codes the sample, and keeps the symbols, and the
// joins of two neighbours, that cover most of it. So symbols can double in length with each round.
func (t *trainer) train(sample [][]byte) {
	const rounds = 5
	t.use(nil)
	for round := 1; round <= rounds; round++ {
		// Early rounds only find the short symbols, which a part of the sample shows well enough.
		for i, text := range sample {
			if i%rounds <= round {
				t.count(text)
			}
		}
		t.use(t.best(round < rounds))
	}
}

func (t *trainer) count(text []byte) {
	last := -1
	for at := 0; at < len(text); {
		found := t.find(binary.LittleEndian.Uint64(text[at:at+maxSymbolBytes]), len(text)-at)
		token, first := int(found&0xff), 256+int(text[at])
		if found == escaped {
			token = first
		} else if found>>8 > 1 {
			// The byte alone must stay a candidate, or a string that ends sooner would need an escape.
			t.uses[first]++
			t.countPair(last, first)
		}
		t.uses[token]++
		t.countPair(last, token)
		last, at = token, at+int(found>>8)
	}
}

func (t *trainer) countPair(left, right int) {
	if left < 0 {
		return
	}
	pair := left*tokens + right
	if t.pairs[pair]++; t.pairs[pair] == 1 {
		t.seen = append(t.seen, int32(pair))
	}
}

func (t *trainer) symbolOf(token int32) symbol {
	if token >= 256 {
		return symbol{uint64(token - 256), 1}
	}
	return symbol{t.table.words[token], t.table.lengths[token]}
}

// best returns the candidates, the most useful first, and clears the counts.
func (t *trainer) best(withJoins bool) []candidate {
	const minUses, singleWeight = 3, 8
	t.candidates = t.candidates[:0]
	clear(t.places)
	for token, uses := range t.uses {
		// A byte with no symbol takes two, so it is worth more than its length.
		if s := t.symbolOf(int32(token)); uses > 0 && s.length == 1 {
			t.propose(s, uses*singleWeight)
		} else if uses >= minUses {
			t.propose(s, uses)
		}
	}
	for _, pair := range t.seen {
		if left := t.symbolOf(pair / tokens); withJoins && t.pairs[pair] >= minUses && left.length < maxSymbolBytes {
			t.propose(left.then(t.symbolOf(pair%tokens)), int32(t.pairs[pair]))
		}
		t.pairs[pair] = 0
	}
	t.uses, t.seen = [tokens]int32{}, t.seen[:0]
	slices.SortFunc(t.candidates, func(a, b candidate) int { return cmp.Compare(b.gain, a.gain) })
	return t.candidates
}

func (t *trainer) propose(s symbol, uses int32) {
	place, known := t.places[s]
	if !known {
		place = len(t.candidates)
		t.places[s], t.candidates = place, append(t.candidates, candidate{symbol: s})
	}
	t.candidates[place].gain += uses * int32(s.length)
}
